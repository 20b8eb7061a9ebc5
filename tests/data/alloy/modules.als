open util/ordering[Step] as line
open util/relation
open util/graph[Step] as g
open util/boolean
open util/ternary as three
open util/natural as nat
open util/seqrel[Bool] as rel
open util/sequence[Step] as atoms

sig Step { edge: set Step, trail: seq Bool, cube: Step -> Step }

check { #Step = 3 and line/first.^(line/next) = Step - line/first } expect 0
check { all a, b: Step | line/lt[a, b] iff line/max[a + b] != a } expect 0
check { totalOrder[Step <: *(line/next), Step] and g/tree[line/next] } expect 0
check { g/dag[edge] iff acyclic[edge, Step] } expect 0
check { g/ring[edge] implies bijection[edge, Step, Step] } expect 0
check { all a, b: Bool | Nand[a, b] = Or[Not[a], Not[b]] and Xor[a, a] = False } expect 0
check { three/flip13[cube] = three/flip12[three/flip23[three/flip12[cube]]] } expect 0
check { nat/add[nat/One, nat/One] = nat/inc[nat/One] and no nat/dec[nat/Zero] } expect 0
check { all s: Step | #s.trail < 3 implies s.trail.add[True].butlast = s.trail } expect 0
check { all s: Step | #s.trail < 3 implies s.trail.insert[0, True].rest = s.trail } expect 0
check { all s: Step | some s.trail implies s.trail.subseq[0, 0].append[s.trail.rest] = s.trail } expect 0
check { all s: rel/SeqIdx -> Bool | rel/isSeq[s] implies rel/delete[s, rel/firstIdx] = rel/rest[s] } expect 0
check { all a, b: Seq | atoms/startsWith[a, b] and atoms/startsWith[b, a] implies a = b } expect 0
