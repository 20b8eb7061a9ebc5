-- Sets as lists without duplicates.
module acl2/sets

open acl2/equality
open acl2/lists

-- `member-equal`
pred Member[n: Node, t: Tree] {
  some e: elements[t] | equal[n, e]
}

-- `subsetp-equal`
pred Subset[s, t: Tree] {
  all e: elements[s] | Member[e, t]
}

-- `true-listp` and `no-duplicatesp-equal`
pred SetAsList[t: Tree] {
  ProperCons[t]
  no disj a, b: elements[t] | equal[a, b]
}

SetAsListExample: run {
  some t: Tree | SetAsList[t] and #elements[t] = 3
} for 1 but 7 Node expect 1
MemberExample: run {
  some t: Tree | SetAsList[t] and Member[Nil, t]
} for 1 but 5 Node expect 1
SubsetExample: run {
  some s, t: Tree | SetAsList[s] and SetAsList[t] and consp[s.root] and Subset[s, t]
    and not Subset[t, s]
} for 2 but 8 Node expect 1
