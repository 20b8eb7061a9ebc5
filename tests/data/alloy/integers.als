one sig N { a, b: Int, many: set Int, maybe: lone Int }

check { plus[7, 1] = -8 and mul[4, 4] = 0 and negate[-8] = -8 } expect 0
check { div[7, -2] = -3 and rem[-7, 2] = -1 and div[-8, -1] = -8 } expect 0
check { div[5, 0] = -1 and div[-5, 0] = 1 and div[0, 0] = 0 and rem[N.a, 0] = N.a } expect 0
check { N.a = plus[mul[div[N.a, N.b], N.b], rem[N.a, N.b]] } expect 0
check { (1 << 3) = -8 and (1 << 4) = 1 and (1 << -1) = -8 } expect 0
check { (-8 >> 1) = -4 and (-8 >>> 1) = 4 and (-1 >>> 4) = -1 } expect 0
check { (1 << 5) = 0 and (-1 >> 7) = -1 and (-1 >>> 7) = 0 } for 5 Int expect 0
check { N.many = 1 + 2 implies plus[N.many, 0] = 3 } expect 0
check { no N.maybe implies N.maybe >= 0 and N.maybe <= 0 and N.maybe != 0 } expect 0
check { #Int = 0 and max = 7 and min = -8 } expect 0
check { no Int and #N > 0 } for 0 Int expect 0
