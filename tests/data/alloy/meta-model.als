-- The atoms that stand for signatures and fields.
sig Box { var items: set Item, lid: lone Item }
sig Crate extends Box { var spare: set Item }
sig Item {}
var sig Open in Box {}
pred rests { all v: var$ | v.value' = v.value }

check { Box$.value = Box and Box$items.value = items } expect 0
check { Box$.fields = Box$items + Box$lid and Box$.subfields = Box$.fields + Crate$spare } expect 0
check { Crate$.parent = Box$ and no Box$.parent } expect 0
check { #sig$ = 4 and #field$ = 3 and var$ = Box$items + Crate$spare + Open$ } expect 0
check { static$ = sig$ + field$ - var$ } expect 0
check { rests implies items' = items and Open' = Open } expect 0
run { (all v: var$ - Open$ | v.value' = v.value) and Open' != Open } expect 1
run { (some f: Box$.fields | some f.value) and no items and no lid } expect 0
run { { f: field$ | some f.value } = Box$lid } expect 1
