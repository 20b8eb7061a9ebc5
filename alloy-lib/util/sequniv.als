// Operations on `seq` fields, which map a prefix of `seq/Int` to elements. The keyword opens this.
// A result that would be longer than the scope of `seq` is cut short.
module util/sequniv

private fun later: Int -> Int { ^(fun/next) }

pred isSeq[s: Int -> univ] {
  s in seq/Int -> lone univ
  (fun/next).(s.univ) & seq/Int in s.univ
}

pred isEmpty[s: Int -> univ] { no s }
pred hasDups[s: Int -> univ] { #(seq/Int.s) < #(s.univ) }

fun elems[s: Int -> univ]: set (Int.s) { seq/Int.s }
fun first[s: Int -> univ]: lone (Int.s) { 0.s }
fun last[s: Int -> univ]: lone (Int.s) { this/lastIdx[s].s }

fun inds[s: Int -> univ]: set Int { s.univ }
fun lastIdx[s: Int -> univ]: lone Int { s.univ - (this/later).(s.univ) }
fun afterLastIdx[s: Int -> univ]: lone Int {
  let free = seq/Int - s.univ | free - free.(this/later)
}

fun indsOf[s: Int -> univ, e: univ]: set Int { s.e }
fun idxOf[s: Int -> univ, e: univ]: lone Int { s.e - s.e.(this/later) }
fun lastIdxOf[s: Int -> univ, e: univ]: lone Int { s.e - (this/later).(s.e) }

fun rest[s: Int -> univ]: s { seq/Int <: (fun/next).s }
fun butlast[s: Int -> univ]: s { (seq/Int - this/lastIdx[s]) <: s }

fun add[s: Int -> univ, e: univ]: s + (seq/Int -> e) { s ++ this/afterLastIdx[s] -> e }
fun setAt[s: Int -> univ, i: Int, e: univ]: s + (seq/Int -> e) { s ++ i -> e }

fun insert[s: Int -> univ, i: Int, e: univ]: s + (seq/Int -> e) {
  seq/Int <: (((this/later).i <: s) + i -> e + (i.(this/later) <: ~(fun/next).s))
}

fun delete[s: Int -> univ, i: Int]: s {
  ((this/later).i <: s) + (fun/next).(i.(this/later) <: s)
}

fun append[s1, s2: Int -> univ]: s1 + s2 {
  s1 + { to, from: seq/Int |
    no s1 implies to = from else to = (int[from] fun/add int[this/lastIdx[s1]] fun/add 1) }.s2
}

fun subseq[s: Int -> univ, from, to: Int]: s {
  { new, old: seq/Int | old = (int[new] fun/add int[from]) and int[old] <= int[to] }.s
}
