-- The hypotheses of FLAT, translated by Pythia.

open acl2/constree
open acl2/atoms
open acl2/preorder

one sig Var_X extends Tree {}

one sig Sym_A, Sym_B, Sym_C, Sym_D extends Symbol {}

-- The scope. Leaves have 4-bit integers; the command's wider ones keep arithmetic exact.
fact {
  Occupies[Var_X, 1, 7] -- conses: at most 3
  Node.value in Atom + { i: Int | i >= -8 and i <= 7 }
  IntroducedInOrder[Sym_A->Sym_B + Sym_B->Sym_C + Sym_C->Sym_D]
}

-- (true-listp x)
one sig Def_true_listp { table: set Node }
pred true_listp[x: Node] { x in Def_true_listp.table }
fact {
  all x: Node | true_listp[x] iff (
    consp[x] implies true_listp[x.cdr] else null[x]
  )
}

pred hypotheses[x: Node] {
  -- (true-listp x)
  true_listp[x]
}

Instances: run { hypotheses[Var_X.root] }
  for 8 Node, 1 Tree, 5 Int, 0 seq,
    5 Symbol, 0 Character, 0 Text, 0 Big, 0 Ratio, 0 Complex
