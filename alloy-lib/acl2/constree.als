-- ACL2 objects as cons trees.
module acl2/constree

-- A cons has `left` (its car) and `right` (its cdr). A leaf has a `value`, or else is nil.
sig Node {
  left, right: lone Node,
  value: lone Int + Atom
}

sig Tree { root: one Node }

-- The atoms other than nil and Alloy's integers. acl2/atoms adds more kinds.
abstract sig Atom {}
sig Symbol extends Atom {}
one sig T extends Symbol {}

-- The car and the cdr of every atom. Other leaves may be nil too, so test with `null`.
one sig Nil in Node {}
fact { null[Nil] }

-- Total, as in ACL2: for a leaf `n`, `n.right` is empty but `n.cdr` is nil.
fun car: Node -> Node { left + (Node - left.Node) -> Nil }
fun cdr: Node -> Node { right + (Node - right.Node) -> Nil }

pred consp[n: Node] { some n.left }
pred null[n: Node] { no n.left and no n.right and no n.value }
pred symbolp[n: Node] { null[n] or some n.value & Symbol }

-- Arithmetic takes what is no number for 0.
fun ifix[n: Node]: Int { sum[n.value & Int] }

fun nodes[t: Tree]: set Node { t.root.*(left + right) }
fun conses[t: Tree]: set Node { nodes[t] & left.Node }

pred Acyclic[t: Tree] {
  no n: nodes[t] | n in n.^(left + right)
}

-- The tree is an ACL2 object, perhaps an atom, and no node occurs twice in it.
pred Cons[t: Tree] {
  Acyclic[t]
  all n: nodes[t] {
    some n.left iff some n.right
    consp[n] implies no n.value
    no n.left & n.right
    lone (left + right).n & nodes[t]
  }
}

AcyclicExample: run { some t: Tree | Acyclic[t] and consp[t.root] } for 1 but 3 Node expect 1
ConsExample: run { some t: Tree | Cons[t] and consp[t.root.car] } for 1 but 5 Node expect 1
CdrOfAtomIsNil: check {
  all t: Tree | Cons[t] and not consp[t.root] implies null[t.root.cdr]
} for 1 but 3 Node expect 0
