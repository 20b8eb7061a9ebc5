-- Lists. As in ACL2, nil is the empty list.
module acl2/lists

open acl2/constree

fun spine[t: Tree]: set Node { t.root.*right & left.Node }
fun elements[t: Tree]: set Node { spine[t].left }

-- `true-listp`
pred ProperCons[t: Tree] {
  Cons[t]
  null[t.root.*right - spine[t]]
}

-- `atom-listp`
pred TrueListOfAtoms[t: Tree] {
  ProperCons[t]
  no e: elements[t] | consp[e]
}

-- `integer-listp`
pred TrueListOfIntegers[t: Tree] {
  ProperCons[t]
  all e: elements[t] | some e.value & Int
}

-- Each element is `<=` the next. What is no integer counts as 0.
pred Ordered[t: Tree] {
  all n: spine[t] | consp[n.right] implies ifix[n.left] <= ifix[n.right.left]
}

pred OrderedListOfIntegers[t: Tree] {
  TrueListOfIntegers[t]
  Ordered[t]
}

ProperConsExample: run {
  some t: Tree | ProperCons[t] and consp[t.root.car]
} for 1 but 5 Node expect 1
TrueListOfAtomsExample: run {
  some t: Tree | TrueListOfAtoms[t] and #spine[t] = 2 and T in elements[t].value
} for 1 but 5 Node expect 1
TrueListOfIntegersExample: run {
  some t: Tree | TrueListOfIntegers[t] and not Ordered[t]
} for 1 but 5 Node expect 1
OrderedExample: run {
  some t: Tree | Cons[t] and Ordered[t] and #spine[t] = 2 and not ProperCons[t]
} for 1 but 6 Node expect 1
OrderedListOfIntegersExample: run {
  some t: Tree | OrderedListOfIntegers[t] and #spine[t] = 3
} for 1 but 7 Node expect 1
EmptyListIsOrdered: check {
  all t: Tree | null[t.root] implies OrderedListOfIntegers[t]
} for 1 but 3 Node expect 0
EqualNeighboursAreOrdered: check {
  all t: Tree | TrueListOfIntegers[t] and one elements[t].value implies OrderedListOfIntegers[t]
} for 1 but 5 Node expect 0
