-- ACL2's `equal`: two nodes are equal when their trees look alike.
module acl2/equality

open acl2/constree

-- Alloy has no recursion, so `equal` is a relation that satisfies its own definition. Among
-- acyclic nodes only one relation does.
one sig Equality { alike: Node -> Node }

pred equal[a, b: Node] { b in Equality.alike[a] }

fact {
  let same = Equality.alike, nils = { n: Node | null[n] } |
    same = nils -> nils + value.~value + (left.same.~left & right.same.~right)
}

EqualExample: run {
  some t: Tree | Cons[t] and consp[t.root.car] and equal[t.root.car, t.root.cdr]
} for 1 but 7 Node expect 1
