-- The states of jvm.lisp, in a model that needs no library:
--   pythia check jvm.lisp --model jvm.als --pred s=State

-- A cons has `left` and `right`. A leaf has a `value`, or else is nil.
sig Node { left, right: lone Node, value: lone Int + Opcode }
sig Tree { root: Node }

-- Each is read as the symbol of its name.
enum Opcode { ICONST, IADD, DUP }

fun spine[n: Node]: set Node { n.*right & left.Node }

pred Object[n: Node] {
  all m: n.*(left + right) {
    m not in m.^(left + right)
    some m.left iff some m.right
    some m.left implies no m.value
  }
}

pred List[n: Node] { no n.*right.value }
pred Integer[n: Node] { some n.value & Int }

pred Instruction[n: Node] {
  some n.value & (IADD + DUP) or n.left.value = ICONST and Integer[n.right]
}

-- (counter stack code)
pred State[t: Tree] {
  Object[t.root] and List[t.root] and #spine[t.root] = 3
  let counter = t.root.left, stack = t.root.right.left, code = t.root.right.right.left {
    List[stack] and all n: spine[stack].left | Integer[n]
    List[code] and all n: spine[code].left | Instruction[n]
    Integer[counter] and (counter.value & Int) >= 0 and (counter.value & Int) <= #spine[code]
  }
}

run State for 1 but 9 Node expect 1
