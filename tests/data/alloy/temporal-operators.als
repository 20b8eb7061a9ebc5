-- Lassos, their lengths, and how the operators bind.
sig Lamp {}
var sig Lit in Lamp {}
fun dark: set Lamp { Lamp - Lit }
pred flips[s: set Lamp] { s' != s }
pred blinks { no Lit and always Lit' = dark and some Lamp }

run blinks for 3 but 1 steps expect 0
run blinks for 3 but 2 steps expect 1
run blinks for 3 but exactly 3 steps expect 1
run { no Lit; one Lit; #Lit = 2; #Lit = 3 } for 3 but 3 steps expect 0
run { no Lit; one Lit; #Lit = 2; #Lit = 3 } for 3 but 2..4 steps expect 1
check { blinks implies always Lit'' = Lit } expect 0
check { blinks implies always eventually some Lit } expect 0
check { blinks implies eventually always some Lit } expect 1

-- Arguments and `let` are put in where they stand, while a quantifier's variable keeps its atom.
run { flips[Lit] } expect 1
run { let s = Lit | some s and after no s } expect 1
run { some l: Lit | after l not in Lit } expect 1
run { some l: Lit | l' != l } expect 0
run { some s: set Lamp | s = Lit and always Lit = s and eventually Lit' != Lit } expect 0

-- The past, which differs between rounds of the loop.
run { before no none } expect 0
check { after before some Lit iff some Lit } expect 0
run { blinks and eventually (no Lit and before before before some Lit) } for 3 but 2 steps expect 1
run { blinks and always (no Lit implies historically no Lit) } for 3 but 2 steps expect 0
check { always (some Lit implies once some Lit) } expect 0
check { always ((some Lit since no Lit) iff not (no Lit triggered some Lit)) } expect 0
check { (some Lit until no Lit) iff not (no Lit releases some Lit) } expect 0

-- `not` and `always` bind tighter than `until`, that than `and`, and all than `;`.
check { (not some Lit until one Lit) iff ((no Lit) until one Lit) } expect 0
check { (no Lit and some Lit until one Lit) implies no Lit } expect 0
check { (always some Lit or no Lit) iff ((always some Lit) or no Lit) } expect 0
check { (no Lit or one Lit; some Lit) implies after some Lit } expect 0
run { no Lit and all l: Lit | no l; some Lit } expect 1
