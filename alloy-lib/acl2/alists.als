-- Association lists.
module acl2/alists

open acl2/equality
open acl2/lists

fun keys[t: Tree]: set Node { elements[t].car }

-- `alistp`
pred Alist[t: Tree] {
  ProperCons[t]
  all e: elements[t] | consp[e]
}

-- An association list in which no pair hides another.
pred AlistWithUniqueKeys[t: Tree] {
  Alist[t]
  no disj a, b: keys[t] | equal[a, b]
}

-- `assoc-equal`: the first pair with this key, or nil.
fun assoc[key: Node, t: Tree]: Node {
  let hits = { n: spine[t] | equal[key, n.left.car] } |
    some hits implies (hits - hits.^right).left else Nil
}

AlistExample: run {
  some t: Tree | Alist[t] and not AlistWithUniqueKeys[t]
} for 1 but 9 Node expect 1
AlistWithUniqueKeysExample: run {
  some t: Tree | AlistWithUniqueKeys[t] and #keys[t] = 2
} for 1 but 9 Node expect 1
AssocFindsEveryKey: check {
  all t: Tree, key: keys[t] | Alist[t] implies equal[key, assoc[key, t].car]
} for 1 but 6 Node expect 0
