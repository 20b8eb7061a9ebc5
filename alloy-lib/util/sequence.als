// Sequences as atoms, no two alike. The scope of `SeqIdx` is their greatest length.
module util/sequence[elem]

open util/ordering[SeqIdx] as ord

sig SeqIdx {}
sig Seq { seqElems: SeqIdx -> lone elem } { (ord/next).(seqElems.elem) in seqElems.elem }

fact canonicalizeSeqs { all disj a, b: Seq | a.seqElems != b.seqElems }

fun firstIdx: SeqIdx { ord/first }
fun finalIdx: SeqIdx { ord/last }

pred noDuplicates { no s: Seq | this/hasDups[s] }

pred allExist {
  some s: Seq | no s.seqElems
  all s: Seq, e: elem | some this/afterLastIdx[s] implies some longer: Seq | this/add[s, e, longer]
}

pred allExistNoDuplicates {
  some s: Seq | no s.seqElems
  this/noDuplicates
  all s: Seq, e: elem - this/elems[s] |
    some this/afterLastIdx[s] implies some longer: Seq | this/add[s, e, longer]
}

pred isEmpty[s: Seq] { no s.seqElems }
pred hasDups[s: Seq] { #this/elems[s] < #this/inds[s] }

fun at[s: Seq, i: SeqIdx]: lone elem { i.(s.seqElems) }
fun elems[s: Seq]: set elem { SeqIdx.(s.seqElems) }
fun first[s: Seq]: lone elem { this/at[s, ord/first] }
fun last[s: Seq]: lone elem { this/at[s, this/lastIdx[s]] }

fun inds[s: Seq]: set SeqIdx { s.seqElems.elem }
fun lastIdx[s: Seq]: lone SeqIdx { ord/max[this/inds[s]] }
fun afterLastIdx[s: Seq]: lone SeqIdx { ord/min[SeqIdx - this/inds[s]] }

fun indsOf[s: Seq, e: elem]: set SeqIdx { s.seqElems.e }
fun idxOf[s: Seq, e: elem]: lone SeqIdx { ord/min[s.seqElems.e] }
fun lastIdxOf[s: Seq, e: elem]: lone SeqIdx { ord/max[s.seqElems.e] }

pred startsWith[s, prefix: Seq] { prefix.seqElems in s.seqElems }

// The predicates below are false where their result would not fit.
pred rest[s, r: Seq] { some s.seqElems and r.seqElems = (ord/next).(s.seqElems) }

pred add[s: Seq, e: elem, added: Seq] {
  some this/afterLastIdx[s]
  added.seqElems = s.seqElems + this/afterLastIdx[s] -> e
}

pred setAt[s: Seq, idx: SeqIdx, e: elem, setted: Seq] { setted.seqElems = s.seqElems ++ idx -> e }

pred insert[s: Seq, idx: SeqIdx, e: elem, inserted: Seq] {
  some this/afterLastIdx[s]
  inserted.seqElems =
    (ord/prevs[idx] <: s.seqElems) + idx -> e + (ord/nexts[idx] <: (ord/prev).(s.seqElems))
}

// Pairs each index with the one that lies as far behind `origin` as it lies behind the first.
private fun shift[origin: SeqIdx]: SeqIdx -> SeqIdx {
  { near: SeqIdx, far: origin + ord/nexts[origin] |
    #ord/prevs[near] = #(ord/prevs[far] - ord/prevs[origin]) }
}

pred copy[source, dest: Seq, destStart: SeqIdx] {
  source.seqElems in this/shift[destStart].(dest.seqElems)
}

pred append[s1, s2, appended: Seq] {
  this/startsWith[appended, s1]
  s2.seqElems = this/shift[this/afterLastIdx[s1]].(appended.seqElems)
}

pred subseq[s, sub: Seq, from, to: SeqIdx] {
  ord/lte[from, to]
  to in this/inds[s]
  sub.seqElems = this/shift[from].((SeqIdx - ord/nexts[to]) <: s.seqElems)
}
