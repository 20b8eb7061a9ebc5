-- A `check` grows until it is refuted. A `run` needs its first step.
sig Peg { above: lone Peg }
pred tall { some above.above - iden }
pred flat { no above }
assert low { no above.above - iden }

check { #Peg < 3 } for 1..3 Peg expect 1
check { #Peg < 3 } for 1..2 Peg expect 0
check { #Peg != 2 } for exactly 1..3:2 Peg expect 0
check { #Peg = 2 } for 2..2 Peg expect 0
run { #Peg = 2 } for 1..3 Peg expect 0
run tall for 1 => run flat for 4 expect 0
run flat for 2 => check low for 3 expect 1
check low for 1 => check low for 3 expect 1
run { lone Peg } for 2 Peg, exactly 2 Peg expect 0
