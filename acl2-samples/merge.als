-- The inputs of merge.lisp, from the library:
--   pythia check merge.lisp --model merge.als --pred x=Input --pred y=Input
open acl2/lists

pred Input[t: Tree] { OrderedListOfIntegers[t] }

run Input for 1 but 5 Node expect 1
