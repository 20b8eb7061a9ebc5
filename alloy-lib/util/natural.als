// The numbers from 0 up to, but without, the scope of `Natural`. A result beyond them is empty.
module util/natural

private open util/ordering[Natural] as ord

sig Natural {}
one sig Zero in Natural {}
lone sig One in Natural {}

fact { Zero = ord/first and One = Zero.(ord/next) }

private fun size[n: Natural]: Int { #ord/prevs[n] }

fun inc[n: Natural]: lone Natural { n.(ord/next) }
fun dec[n: Natural]: lone Natural { n.(ord/prev) }

fun add[n1, n2: Natural]: lone Natural {
  { n: Natural | this/size[n] = (this/size[n1] fun/add this/size[n2]) }
}
fun sub[n1, n2: Natural]: lone Natural {
  { n: Natural | this/size[n1] = (this/size[n] fun/add this/size[n2]) }
}
fun mul[n1, n2: Natural]: lone Natural {
  { n: Natural | this/size[n] = #(ord/prevs[n1] -> ord/prevs[n2]) }
}
// Empty unless the division is exact.
fun div[n1, n2: Natural]: lone Natural {
  { n: Natural | this/size[n1] = #(ord/prevs[n] -> ord/prevs[n2]) }
}

pred lt[n1, n2: Natural] { ord/lt[n1, n2] }
pred gt[n1, n2: Natural] { ord/gt[n1, n2] }
pred lte[n1, n2: Natural] { ord/lte[n1, n2] }
pred gte[n1, n2: Natural] { ord/gte[n1, n2] }

fun min[ns: set Natural]: lone Natural { ord/min[ns] }
fun max[ns: set Natural]: lone Natural { ord/max[ns] }
