-- What `var` means for signatures and fields.
var sig Job { var owner: one Worker, var disj a, b: set Worker }
var sig Quick, Slow extends Job {}
var one sig Turn {}
sig Worker { var load: set Job } { lone load }
sig Busy = Job {}
abstract sig Shell {}
var sig Core extends Shell {}

check { always all j: Job | one j.owner } expect 0
check { always owner.Worker in Job } expect 0
check { always no a & b } expect 0
check { always all w: Worker | lone w.load } expect 0
check { always Busy = Job } expect 0
run { Busy' != Busy } expect 1
run { Shell' != Shell } expect 1
run { Worker' != Worker } expect 0
run { some j: Job | after j not in univ } expect 1
run { iden' != iden } expect 1

-- An atom may come and go, but stays of its kind.
run { some j: Quick | after (j not in Job; j in Quick) } expect 1
run { some j: Quick | eventually j in Slow } expect 0
run { some j: Quick | eventually j in Job - Quick } expect 0
run { some j: Job - Quick - Slow | eventually j in Slow } expect 0

-- A scope counts all the atoms of a trace.
check { always one Turn } expect 0
run { Turn' != Turn } expect 1
run { Turn' != Turn } for 3 but 1 Turn expect 0
run { one Job and one Job' and Job != Job' } for 3 but 1 Job expect 0
