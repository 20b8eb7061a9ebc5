; Each way to read an open function. The names say which conjectures are false.
(in-package "ACL2")

; A constant.
(encapsulate (((width) => *))
  (local (defun width () 0))
  (defthm width-is-a-byte (unsigned-byte-p 8 (width))))
(defthm false-constant (< (width) 200) :rule-classes nil)
(defthm true-constant (< (* 2 (width)) 512) :rule-classes nil)

; A constraint on each value alone, which no constant meets.
(encapsulate (((next *) => *))
  (local (defun next (x) (+ 1 (ifix x))))
  (defthm next-grows (implies (integerp x) (and (integerp (next x)) (< x (next x))))))
(defthm false-pointwise (implies (and (natp x) (natp y) (< x y)) (< (next x) (next y))) :rule-classes nil)
(defthm false-by-witness (implies (natp x) (< (+ x 1) (next x))) :rule-classes nil)
(defthm true-pointwise (implies (natp x) (< (+ x 1) (next (next x)))) :rule-classes nil)

; No finite table is monotone on all numbers, but for a constant one.
(encapsulate (((scale *) => *))
  (local (defun scale (x) (* 0 x)))
  (defthm scale-is-monotone (implies (and (natp x) (natp y) (<= x y)) (<= (scale x) (scale y)))))
(defthm false-term (implies (natp x) (< (scale x) 100)) :rule-classes nil)
(defthm true-term (implies (natp x) (<= (scale 0) (scale x))) :rule-classes nil)

; A lattice.
(encapsulate (((pointp *) => *) ((meet * *) => *) ((join * *) => *))
  (local (defun pointp (x) (integerp x)))
  (local (defun meet (x y) (min x y)))
  (local (defun join (x y) (max x y)))
  (defthm lattice
    (implies (and (pointp x) (pointp y) (pointp z))
             (and (pointp (meet x y)) (pointp (join x y))
                  (equal (meet x y) (meet y x)) (equal (join x y) (join y x))
                  (equal (meet (meet x y) z) (meet x (meet y z)))
                  (equal (join (join x y) z) (join x (join y z)))
                  (equal (meet x (join x y)) x) (equal (join x (meet x y)) x)))
    :rule-classes nil))
(defthm false-distributive
  (implies (and (pointp x) (pointp y) (pointp z))
           (equal (meet x (join y z)) (join (meet x y) (meet x z))))
  :rule-classes nil)
(defthm true-idempotent (implies (pointp x) (equal (meet x x) x)) :rule-classes nil)

; A partial order on all objects, stated through a function that is defined inside.
(encapsulate (((under * *) => *))
  (local (defun under (x y) (equal x y)))
  (defun tied (x y) (and (under x y) (under y x)))
  (defthm under-is-an-order
    (and (iff (tied x y) (equal x y)) (implies (and (under x y) (under y z)) (under x z)))
    :rule-classes nil))
(defthm false-symmetric (implies (under x y) (under y x)) :rule-classes nil)
(defthm true-reflexive (under x x) :rule-classes nil)

; A witness that only its own proofs show to be legal.
(encapsulate (((flip *) => *))
  (local (defun flip (x) (if (consp x) (cons (flip (cdr x)) (flip (car x))) x)))
  (defthm flip-twice (equal (flip (flip x)) x))
  (defthm flip-moves (not (equal (flip '(0 . 1)) '(0 . 1)))))
(defthm false-recursive-witness (implies (true-listp x) (true-listp (flip x))) :rule-classes nil)
(defthm true-injective (implies (equal (flip x) (flip y)) (equal x y)) :rule-classes nil)

; A choice may be any value that will do, and anything at all where none will.
(defchoose partner y (x) (and (integerp y) (member y (list x (- x)))))
(defthm false-choice (implies (posp x) (equal (partner x) x)) :rule-classes nil)
(defthm false-choice-of-nothing (not (partner 1/2)) :rule-classes nil)
(defthm true-choice (implies (natp x) (equal (abs (partner x)) x)) :rule-classes nil)

; Quantifiers: over a stub, over divisors, and one's own witness.
(defstub marked (x) t)
(defun-sk all-marked () (forall x (marked x)))
(defthm false-forall-of-a-stub (implies (and (marked 0) (marked 1)) (all-marked)) :rule-classes nil)
(defthm false-none-marked (not (all-marked)) :rule-classes nil)
(defthm true-forall-of-a-stub (implies (all-marked) (marked y)) :rule-classes nil)

(defun-sk divides (d n) (exists k (and (integerp k) (equal (* k d) n))))
(defthm false-divides
  (implies (and (posp d) (posp a) (posp b) (divides d (* a b))) (or (divides d a) (divides d b)))
  :rule-classes nil)
(defthm true-divides (implies (and (posp d) (natp a)) (divides d (* a d))) :rule-classes nil)

(defun-sk composite (n) (exists d (and (integerp d) (< 1 d) (< d n) (equal (mod n d) 0))))
(defthm false-prime (implies (and (natp n) (< 8 n) (oddp n)) (composite n)) :rule-classes nil)

(defun-sk has-number (x) (exists e (and (member-equal e x) (integerp e))))
(defthm false-witness
  (implies (and (integer-listp x) (has-number x)) (equal (has-number-witness x) (car x)))
  :rule-classes nil)
(defthm true-witness (implies (has-number x) (integerp (has-number-witness x))) :rule-classes nil)
