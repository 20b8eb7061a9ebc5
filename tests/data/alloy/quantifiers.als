sig A { r: set A }

run { one x, y: A | x -> y in r and x != y } for 2 expect 1
check { (one x, y: A | x -> y in r) iff one r } expect 0
check { (lone x: A | some x.r) iff lone r.A } expect 0
check { (some disj x, y: A | x.r = y.r) implies #A > 1 } expect 0
run { some disj s, t: some A | s + t = A and #A = 1 } expect 0
run { all x: A | some s: set A | s = x.r and #s = 2 } expect 1
check { all x: A | x.*r = x + x.^r and *r.x = x.*(~r) } expect 0
check { { x: A, y: x.r | x != y } = r - iden } expect 0
check { (sum disj x, y: A | 1) = mul[#A, minus[#A, 1]] } expect 0
run { disj[A.r, r.A, A - A.r] and some r } expect 0
check { let loops = some r & iden | loops implies some A } expect 0
