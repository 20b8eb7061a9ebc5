(in-package "ACL2")

; Number theory and rounding.

(defun power-mod (base e n)
  (cond ((zp e) 1)
        ((evenp e) (power-mod (mod (* base base) n) (floor e 2) n))
        (t (mod (* base (power-mod base (- e 1) n)) n))))

(defun passes (n bases)
  (or (endp bases) (and (equal (power-mod (car bases) (- n 1) n) 1) (passes n (cdr bases)))))

(defun has-divisor (n d)
  (declare (xargs :measure (nfix (- n d))))
  (and (posp n) (posp d) (< d n) (<= (* d d) n) (or (equal (mod n d) 0) (has-divisor n (+ d 1)))))

; The least Carmichael number without a factor below 13 is 29341.
(defthm fermats-test-is-exact
  (implies (and (posp n) (passes n '(2 3 5 7 11))) (not (has-divisor n 2)))
  :rule-classes nil)

(defthm sums-of-two-fourth-powers-are-unique
  (implies (and (posp a) (posp b) (posp c) (posp d) (< a c) (<= c d) (< d b))
           (not (equal (+ (expt a 4) (expt b 4)) (+ (expt c 4) (expt d 4)))))
  :rule-classes nil)

(defun round-even (n bits)
  (let* ((unit (expt 2 bits)) (low (mod n unit)) (high (floor n unit)))
    (if (or (> (* 2 low) unit) (and (equal (* 2 low) unit) (oddp high))) (+ high 1) high)))

(defthm rounding-a-square-twice-is-harmless
  (implies (and (unsigned-byte-p 24 x) (logbitp 23 x))
           (equal (round-even (round-even (* x x) 20) 18) (round-even (* x x) 38)))
  :rule-classes nil)

(defconst *coins* '(2500 2000 1000 500 200 100 50 20 10 5 2 1))

(defun greedy (amount coins)
  (if (endp coins)
      0
    (+ (floor amount (car coins)) (greedy (mod amount (car coins)) (cdr coins)))))

(defun total (xs) (if (endp xs) 0 (+ (car xs) (total (cdr xs)))))

(defthm greedy-change-is-best-for-large-purses
  (implies (and (subsetp purse *coins*) (<= 9 (len purse)))
           (<= (greedy (total purse) *coins*) (len purse)))
  :rule-classes nil)

