-- The atoms that Alloy lacks. A model names each one it needs: `one sig Ratio_1_2 extends Ratio`.
module acl2/atoms

open acl2/constree

sig Character, Text extends Atom {}

-- `exceeds` holds every smaller number, and is for the model to fix.
abstract sig Number extends Atom { exceeds: set Int + Number }
-- A `Big` is an integer that does not fit the bit width.
sig Big, Ratio, Complex extends Number {}

pred characterp[n: Node] { some n.value & Character }
pred stringp[n: Node] { some n.value & Text }
pred integerp[n: Node] { some n.value & (Int + Big) }
pred rationalp[n: Node] { some n.value & (Int + Big + Ratio) }
pred complex_rationalp[n: Node] { some n.value & Complex }
pred acl2_numberp[n: Node] { some n.value & (Int + Number) }

-- A number itself, or the number at a leaf, or else 0.
fun fix[x: Node + Int + Number]: Int + Number {
  let number = (x + x.value) & (Int + Number) | some number implies number else 0
}

-- ACL2's `<`.
pred less[x, y: Node + Int + Number] {
  let a = fix[x], b = fix[y] |
    b in Number implies a in b.exceeds
    else a in Number implies b not in a.exceeds
    else (a & Int) < (b & Int)
}

LessExample: run {
  some n: Node | rationalp[n] and not integerp[n] and less[0, n] and less[n, 1]
} for 2 expect 1
