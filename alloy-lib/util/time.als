// An ordered `Time`, and macros for fields that change with it and for actions from one time to another.
module util/time

open util/ordering[Time]

sig Time {}

let dynamic[x] = x one -> Time
let dynamicSet[x] = x -> Time

let then[a, b, start, end] { some middle: Time | a[start, middle] and b[middle, end] }

// `whileN` runs its body at most N times.
let while[cond, body, start, end] = while3[cond, body, start, end]
let while0[cond, body, start, end] { not cond[start] and start = end }
let while1[cond, body, start, end] {
  some middle: Time |
    (cond[start] implies body[start, middle] else start = middle) and while0[cond, body, middle, end]
}
let while2[cond, body, start, end] {
  some middle: Time |
    (cond[start] implies body[start, middle] else start = middle) and while1[cond, body, middle, end]
}
let while3[cond, body, start, end] {
  some middle: Time |
    (cond[start] implies body[start, middle] else start = middle) and while2[cond, body, middle, end]
}
let while4[cond, body, start, end] {
  some middle: Time |
    (cond[start] implies body[start, middle] else start = middle) and while3[cond, body, middle, end]
}
let while5[cond, body, start, end] {
  some middle: Time |
    (cond[start] implies body[start, middle] else start = middle) and while4[cond, body, middle, end]
}
let while6[cond, body, start, end] {
  some middle: Time |
    (cond[start] implies body[start, middle] else start = middle) and while5[cond, body, middle, end]
}
let while7[cond, body, start, end] {
  some middle: Time |
    (cond[start] implies body[start, middle] else start = middle) and while6[cond, body, middle, end]
}
let while8[cond, body, start, end] {
  some middle: Time |
    (cond[start] implies body[start, middle] else start = middle) and while7[cond, body, middle, end]
}
let while9[cond, body, start, end] {
  some middle: Time |
    (cond[start] implies body[start, middle] else start = middle) and while8[cond, body, middle, end]
}
