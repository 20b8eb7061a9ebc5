open util/time

one sig Counter { count: dynamic[Int] }

pred isPositive[t: Time] { Counter.count.t > 0 }
pred decrement[t, u: Time] { Counter.count.u = minus[Counter.count.t, 1] }

run { Counter.count.first = 3 and while[isPositive, decrement, first, last] } for 4 expect 1
run { Counter.count.first = 4 and while[isPositive, decrement, first, last] } for 5 expect 0
check { then[decrement, decrement, first, last] implies Counter.count.first != Counter.count.last } expect 0
