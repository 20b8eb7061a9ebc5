// Arithmetic and order on `Int`. Every model has this module open.
module util/integer

fun plus[n1, n2: Int]: Int { n1 fun/add n2 }
fun minus[n1, n2: Int]: Int { n1 fun/sub n2 }
fun add[n1, n2: Int]: Int { n1 fun/add n2 }
fun sub[n1, n2: Int]: Int { n1 fun/sub n2 }
fun mul[n1, n2: Int]: Int { n1 fun/mul n2 }
fun negate[n: Int]: Int { 0 fun/sub n }

// Rounds towards zero. Dividing by zero gives the opposite of the sign of `n1`, and leaves all of it.
fun div[n1, n2: Int]: Int { n1 fun/div n2 }
fun rem[n1, n2: Int]: Int { n1 fun/rem n2 }

pred eq[n1, n2: Int] { int[n1] = int[n2] }
pred lt[n1, n2: Int] { n1 < n2 }
pred gt[n1, n2: Int] { n2 < n1 }
pred lte[n1, n2: Int] { not n2 < n1 }
pred gte[n1, n2: Int] { not n1 < n2 }

pred zero[n: Int] { n = 0 }
pred pos[n: Int] { 0 < n }
pred neg[n: Int] { n < 0 }
pred nonpos[n: Int] { not 0 < n }
pred nonneg[n: Int] { not n < 0 }
fun signum[n: Int]: Int { 0 < n implies 1 else (n < 0 implies (0 fun/sub 1) else 0) }

// Between an element and the number of elements before it in the chain `next`.
fun int2elem[i: Int, next: univ -> univ, s: set univ]: lone s { { e: s | #(^next.e) = int[i] } }
fun elem2int[e: univ, next: univ -> univ]: lone Int { #(^next.e) }

fun min: one Int { fun/min }
fun max: one Int { fun/max }
fun next: Int -> Int { fun/next }
fun prev: Int -> Int { ~(fun/next) }

fun nexts[e: Int]: set Int { e.^(fun/next) }
fun prevs[e: Int]: set Int { ^(fun/next).e }
fun min[es: set Int]: lone Int { es - es.^(fun/next) }
fun max[es: set Int]: lone Int { es - ^(fun/next).es }
fun smaller[e1, e2: Int]: Int { e1 < e2 implies int[e1] else int[e2] }
fun larger[e1, e2: Int]: Int { e1 < e2 implies int[e2] else int[e1] }
