(in-package "ACL2")

; Rounding, specified on rationals.

(defun bits (x low n) (logand (ash x (- low)) (1- (ash 1 n))))

(defun magnitude (x)
  (declare (xargs :measure (cond ((or (not (rationalp x)) (<= x 0)) 0)
                                 ((< x 1) (ceiling (/ x) 1))
                                 (t (floor x 1)))))
  (cond ((or (not (rationalp x)) (<= x 0)) 0)
        ((< x 1) (1- (magnitude (* 2 x))))
        ((< x 2) 0)
        (t (1+ (magnitude (/ x 2))))))

(defun unit (x n) (expt 2 (- (1+ (magnitude x)) n)))
(defun chop (x n) (* (floor x (unit x n)) (unit x n)))

(defun nearest (x n)
  (let ((rest (/ (- x (chop x n)) (unit x n))))
    (if (or (< rest 1/2) (and (equal rest 1/2) (evenp (floor x (unit x n)))))
        (chop x n)
      (+ (chop x n) (unit x n)))))

(defun to-odd (x n)
  (if (or (equal x (chop x n)) (oddp (floor x (unit x n)))) (chop x n) (+ (chop x n) (unit x n))))

; A positive normal binary32.
(defun normalp (a) (and (unsigned-byte-p 31 a) (< 0 (bits a 23 8)) (< (bits a 23 8) 255)))
(defun decode (a) (* (+ 1 (/ (bits a 0 23) (expt 2 23))) (expt 2 (- (bits a 23 8) 127))))

; The quotient of two significands has two extra bits, and the sticky bit reads MASK of the remainder.
(defun divide (mask a b)
  (let* ((x (+ (bits a 0 23) (ash 1 23)))
         (y (+ (bits b 0 23) (ash 1 23)))
         (shift (if (< x y) 25 24))
         (q (floor (ash x shift) y))
         (sticky (not (equal (logand (mod (ash x shift) y) mask) 0))))
    (* (+ (ash q -1) (if (and (logbitp 0 q) (or sticky (logbitp 1 q))) 1 0))
       (expt 2 (- (bits a 23 8) (+ (bits b 23 8) shift -1))))))

(defthm rounding-twice-is-rounding-once
  (implies (and (rationalp x) (< 0 x)) (equal (nearest (nearest x 64) 53) (nearest x 53)))
  :rule-classes nil)

(defthm one-odd-bit-is-enough
  (implies (and (rationalp x) (< 0 x)) (equal (nearest (to-odd x 54) 53) (nearest x 53)))
  :rule-classes nil)

(defthm fused-sum-through-a-double
  (implies (and (normalp a) (normalp b) (normalp c))
           (let ((exact (+ (* (decode a) (decode b)) (decode c))))
             (equal (nearest (nearest exact 53) 24) (nearest exact 24))))
  :rule-classes nil)

(defthm sticky-bit-may-skip-low-remainders
  (implies (and (normalp a) (normalp b))
           (equal (divide -16 a b) (nearest (/ (decode a) (decode b)) 24)))
  :rule-classes nil)
