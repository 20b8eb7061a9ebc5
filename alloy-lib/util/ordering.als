// Puts `elem` in a line. It then has as many atoms as its scope allows.
module util/ordering[exactly elem]

private one sig Ord { First: set elem, Next: elem -> elem } { pred/totalOrder[elem, First, Next] }

fun first: one elem { Ord.First }
fun last: one elem { elem - Ord.Next.elem }
fun next: elem -> elem { Ord.Next }
fun prev: elem -> elem { ~(Ord.Next) }

// One node for all uses, so that the closure is computed once.
private fun later: elem -> elem { ^(Ord.Next) }

fun nexts[e: elem]: set elem { e.(this/later) }
fun prevs[e: elem]: set elem { (this/later).e }

pred lt[e1, e2: elem] { e1 in (this/later).e2 }
pred gt[e1, e2: elem] { e1 in e2.(this/later) }
pred lte[e1, e2: elem] { e1 = e2 or this/lt[e1, e2] }
pred gte[e1, e2: elem] { e1 = e2 or this/gt[e1, e2] }

fun smaller[e1, e2: elem]: elem { this/lt[e1, e2] implies e1 else e2 }
fun larger[e1, e2: elem]: elem { this/lt[e1, e2] implies e2 else e1 }
fun min[es: set elem]: lone elem { es - es.(this/later) }
fun max[es: set elem]: lone elem { es - (this/later).es }
