-- What is static beside what is `var`.
open util/ordering[Rank]
sig Rank {}
var sig Guest { seat: lone Rank }
sig Host in Guest {}
sig Desk {}
var sig Free, Taken extends Desk {}
one sig Counter { var at: Rank, var total: Int }
fact { Counter.at = first and Counter.total = 0 }
fact { always (Counter.at' = Counter.at.next or Counter.at' = Counter.at) }

run { some g: seat.Rank | eventually g not in Guest } expect 0
run { some g: Host | eventually g not in Guest } expect 0
run { Guest' != Guest } expect 1
run { Free' != Free } expect 0
run { eventually Counter.at = last } for 4 but 3 steps expect 0
run { eventually Counter.at = last } for 4 but 4 steps expect 1
run { always Counter.total' = plus[Counter.total, 1] } for 3 but 2 Int, 3 steps expect 0
run { always Counter.total' = plus[Counter.total, 1] } for 3 but 2 Int, 4 steps expect 1
run { some Free } expect 1
run { some Free } for 3 but exactly 2 Desk expect 0
