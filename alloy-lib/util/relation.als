// Properties of binary relations.
module util/relation

fun dom[r: univ -> univ]: set (r.univ) { r.univ }
fun ran[r: univ -> univ]: set (univ.r) { univ.r }

// How many images each member of `s` has.
pred total[r: univ -> univ, s: set univ] { s in r.univ }
pred functional[r: univ -> univ, s: set univ] { all from: s | lone from.r }
pred function[r: univ -> univ, s: set univ] { all from: s | one from.r }

// How many sources each member of `s` has.
pred surjective[r: univ -> univ, s: set univ] { s in univ.r }
pred injective[r: univ -> univ, s: set univ] { all to: s | lone r.to }
pred bijective[r: univ -> univ, s: set univ] { all to: s | one r.to }

pred bijection[r: univ -> univ, d, c: set univ] { this/function[r, d] and this/bijective[r, c] }

pred reflexive[r: univ -> univ, s: set univ] { all e: s | e in e.r }
pred irreflexive[r: univ -> univ] { no r & iden }
pred symmetric[r: univ -> univ] { r in ~r }
pred antisymmetric[r: univ -> univ] { r & ~r in iden }
pred transitive[r: univ -> univ] { r.r in r }
pred acyclic[r: univ -> univ, s: set univ] { no (s <: iden) & ^r }
pred complete[r: univ -> univ, s: univ] { s -> s in r + ~r + iden }

pred preorder[r: univ -> univ, s: set univ] { this/reflexive[r, s] and this/transitive[r] }
pred equivalence[r: univ -> univ, s: set univ] { this/preorder[r, s] and this/symmetric[r] }
pred partialOrder[r: univ -> univ, s: set univ] { this/preorder[r, s] and this/antisymmetric[r] }
pred totalOrder[r: univ -> univ, s: set univ] { this/partialOrder[r, s] and this/complete[r, s] }
