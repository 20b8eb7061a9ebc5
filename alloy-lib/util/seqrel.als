// Sequences as relations from a prefix of the ordered `SeqIdx` to elements.
module util/seqrel[elem]

open util/ordering[SeqIdx] as ord

sig SeqIdx {}

fun firstIdx: SeqIdx { ord/first }
fun finalIdx: SeqIdx { ord/last }

pred isSeq[s: SeqIdx -> elem] {
  s in SeqIdx -> lone elem
  (ord/next).(s.elem) in s.elem
}

pred isEmpty[s: SeqIdx -> elem] { no s }
pred hasDups[s: SeqIdx -> elem] { #(SeqIdx.s) < #(s.elem) }

fun elems[s: SeqIdx -> elem]: set elem { SeqIdx.s }
fun first[s: SeqIdx -> elem]: lone elem { (ord/first).s }
fun last[s: SeqIdx -> elem]: lone elem { this/lastIdx[s].s }

fun inds[s: SeqIdx -> elem]: set SeqIdx { s.elem }
fun lastIdx[s: SeqIdx -> elem]: lone SeqIdx { ord/max[s.elem] }
fun afterLastIdx[s: SeqIdx -> elem]: lone SeqIdx { ord/min[SeqIdx - s.elem] }

fun indsOf[s: SeqIdx -> elem, e: elem]: set SeqIdx { s.e }
fun idxOf[s: SeqIdx -> elem, e: elem]: lone SeqIdx { ord/min[s.e] }
fun lastIdxOf[s: SeqIdx -> elem, e: elem]: lone SeqIdx { ord/max[s.e] }

fun rest[s: SeqIdx -> elem]: SeqIdx -> elem { (ord/next).s }
fun butlast[s: SeqIdx -> elem]: SeqIdx -> elem { (SeqIdx - this/lastIdx[s]) <: s }

fun add[s: SeqIdx -> elem, e: elem]: SeqIdx -> elem { s ++ this/afterLastIdx[s] -> e }
fun setAt[s: SeqIdx -> elem, i: SeqIdx, e: elem]: SeqIdx -> elem { s ++ i -> e }

fun insert[s: SeqIdx -> elem, i: SeqIdx, e: elem]: SeqIdx -> elem {
  (ord/prevs[i] <: s) + i -> e + (ord/nexts[i] <: (ord/prev).s)
}

fun delete[s: SeqIdx -> elem, i: SeqIdx]: SeqIdx -> elem {
  (ord/prevs[i] <: s) + (ord/next).(ord/nexts[i] <: s)
}

// Pairs each index with the one that lies as far behind `origin` as it lies behind the first.
private fun shift[origin: SeqIdx]: SeqIdx -> SeqIdx {
  { near: SeqIdx, far: origin + ord/nexts[origin] |
    #ord/prevs[near] = #(ord/prevs[far] - ord/prevs[origin]) }
}

// As in the Analyzer, `s1` must not be empty.
fun append[s1, s2: SeqIdx -> elem]: SeqIdx -> elem {
  s1 + ~(this/shift[this/lastIdx[s1].(ord/next)]).s2
}

fun subseq[s: SeqIdx -> elem, from, to: SeqIdx]: SeqIdx -> elem {
  this/shift[from].((SeqIdx - ord/nexts[to]) <: s)
}
