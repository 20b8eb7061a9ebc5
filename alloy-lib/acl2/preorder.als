-- Numbers the nodes in preorder, so that an object is one instance rather than many.
-- It makes the scope of `Node` exact. The nodes that no tree needs are nil.
module acl2/preorder

open acl2/constree
private open util/ordering[Node] as order

-- The tree starts at node number `from`, and ends by number `to`. `Nil` is number 0.
-- The bit width must be enough to number every node.
pred Occupies[t: Tree, from, to: Int] {
  let room = { n: Node | #order/prevs[n] >= from and #order/prevs[n] <= to } |
    t.root = order/min[room] and room.(left + right) in room
}

-- The node after the last one of the tree at `n`.
fun beyond[n: Node]: lone Node { order/next[n.*right - left.Node] }

-- No symbol occurs before the one that it succeeds, which rules out mere renamings.
pred IntroducedInOrder[successor: Symbol -> Symbol] {
  all n: Node | successor.(n.value) in order/prevs[n].value
}

fact {
  Nil = order/first
  all n: Node | consp[n] implies {
    n.left = order/next[n]
    some n.right and n.right in order/nexts[n] and n.right = beyond[n.left]
    no n.value
  } else no n.right
  all n: Node - Tree.root - Node.(left + right) | null[n]
}

PreorderExample: run {
  some t: Tree | Occupies[t, 1, 5] and #conses[t] = 2
} for 1 but 6 Node expect 1
EveryTreeIsAnObject: check { all t: Tree | Cons[t] } for 1 but 6 Node expect 0
