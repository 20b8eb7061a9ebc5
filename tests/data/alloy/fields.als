sig Key, Lock {}
sig Ring {
  disj front, back: set Key,
  opens: Key lone -> one Lock,
  spare: lone front,
  tag: disj lone Lock,
  keys = front + back,
  order: seq Key,
  name: lone String
} { front != back }

check { all r: Ring | no r.front & r.back } expect 0
check { all r: Ring, k: Key | one r.opens[k] } expect 0
check { all r: Ring, l: Lock | lone r.opens.l } expect 0
run { some Ring and #Key > #Lock } expect 0
check { all r: Ring | r.spare in r.front and some r.keys } expect 0
check { all l: Lock | lone tag.l } expect 0
check { all r: Ring | 1 in r.order.inds implies 0 in r.order.inds } expect 0
run { some r: Ring | #r.order = 3 } for 2 expect 0
run { some r: Ring | #r.order = 3 } for 2 but 3 seq expect 1
run { Ring.name = "a" + "b" } expect 1
run { some Ring.name } expect 0
run { #Ring.name = 2 } for 3 but exactly 2 String expect 1
run { some f: Key -> Lock -> Key | some f and f in Key -> (Lock one -> one Key) } expect 1
check { all r: Ring | r.opens ++ Key -> Lock = Key -> Lock } expect 0
check { all r: Ring | (r.front <: r.opens) :> Lock = r.opens & r.front -> Lock } expect 0
