abstract sig Animal {}
sig Cat, Dog extends Animal {}
one sig Sphinx extends Animal {}
sig Kitten extends Cat {}
sig Pet in Cat + Dog {}
lone sig Ghost {}
some sig Home {}
enum Light { Red, Amber, Green }

run { #Animal = 3 } expect 1
run { #Animal = 4 } expect 0
lastChildGetsTheRest: run { #Dog = 2 } for 5 but 2 Cat expect 1
lastChildGetsNoMore: run { #Dog = 3 } for 5 but 2 Cat expect 0
parentIsTheSum: run { #Animal = 6 } for 1 but 2 Cat, 3 Dog expect 1
childKeepsItsCap: run { #Kitten = 2 } for 5 but 1 Kitten expect 0
exactChildRaisesParent: run { #Animal = 5 } for 2 but exactly 4 Kitten expect 1
exactIsExact: check { #Dog = 2 } for 5 but exactly 2 Dog expect 0
siblingsAreApart: run { some Cat & Dog } expect 0
abstractIsCovered: check { Animal = Cat + Dog + Sphinx } expect 0
subsetSpansParents: run { some Pet & Cat and some Pet & Dog } expect 1
subsetStaysInside: run { Sphinx in Pet } expect 0
multiplicities: check { lone Ghost and some Home } expect 0
enumIsInOrder: check { first = Red and Red.next = Amber and last = Green } expect 0
idenFollowsUniv: check { iden.univ = univ } expect 0
