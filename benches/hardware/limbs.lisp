(in-package "ACL2")

; Arithmetic on lists of 64-bit limbs, lowest first.

(defun bits (x low n) (logand (ash x (- low)) (1- (ash 1 n))))

(defun word-listp (n xs)
  (if (atom xs)
      (null xs)
    (and (unsigned-byte-p n (car xs)) (word-listp n (cdr xs)))))

(defun joined (xs) (if (endp xs) 0 (+ (car xs) (ash (joined (cdr xs)) 64))))

; The carry is found by comparing.  Unless CAREFUL, only the first addition is looked at.
(defun add-limbs (careful xs ys carry)
  (if (endp xs)
      (list carry)
    (let* ((s (bits (+ (car xs) (car ys)) 0 64))
           (r (bits (+ s carry) 0 64)))
      (cons r (add-limbs careful (cdr xs) (cdr ys)
                         (if (or (< s (car xs)) (and careful (< r s))) 1 0))))))

; XS + D * YS.  A carry keeps WIDTH bits.
(defun add-multiple (width xs d ys carry)
  (if (endp ys)
      (list (+ carry (if (consp xs) (car xs) 0)))
    (let ((s (+ (if (consp xs) (car xs) 0) (* d (car ys)) carry)))
      (cons (bits s 0 64) (add-multiple width (cdr xs) d (cdr ys) (bits s 64 width))))))

(defun multiply (xs ys sum)
  (if (endp xs)
      sum
    (let ((row (add-multiple 64 sum (car xs) ys 0)))
      (cons (car row) (multiply (cdr xs) ys (cdr row))))))

; A square of two limbs doubles the cross product, and loses the carry into its top limb's sum.
(defun square (x0 x1)
  (let* ((low (* x0 x0))
         (cross (* 2 x0 x1))
         (middle (bits (+ (bits cross 0 128) (ash low -64)) 0 128)))
    (+ (bits low 0 64) (ash middle 64) (ash (+ (* x1 x1) (ash (ash cross -128) 64)) 128))))

; Reduction modulo 2^255 - 19 folds twice, and never subtracts the modulus.
(defun fold (x) (+ (bits x 0 255) (* 19 (ash x -255))))

; A Montgomery step for the modulus 2^64 - 59 subtracts only if the sum is above it.
(defconst *modulus* (- (expt 2 64) 59))

(defun montgomery (x)
  (let* ((m (bits (* (bits x 0 64) #xCBEEA4E1A08AD8F3) 0 64))
         (r (ash (+ x (* m *modulus*)) -64)))
    (if (> r *modulus*) (- r *modulus*) r)))

(defthm careless-limbs-add
  (implies (and (word-listp 64 xs) (word-listp 64 ys) (equal (len xs) 4) (equal (len ys) 4))
           (equal (joined (add-limbs nil xs ys 0)) (+ (joined xs) (joined ys))))
  :rule-classes nil)

(defthm careful-limbs-add
  (implies (and (word-listp 64 xs) (word-listp 64 ys) (equal (len xs) 4) (equal (len ys) 4))
           (equal (joined (add-limbs t xs ys 0)) (+ (joined xs) (joined ys))))
  :rule-classes nil)

(defthm limbs-multiply
  (implies (and (word-listp 64 xs) (word-listp 64 ys) (equal (len xs) 4) (equal (len ys) 4))
           (equal (joined (multiply xs ys nil)) (* (joined xs) (joined ys))))
  :rule-classes nil)

(defthm two-limbs-square
  (implies (and (unsigned-byte-p 64 x0) (unsigned-byte-p 64 x1))
           (equal (square x0 x1) (* (joined (list x0 x1)) (joined (list x0 x1)))))
  :rule-classes nil)

(defthm two-folds-reduce-a-product
  (implies (and (unsigned-byte-p 255 x) (unsigned-byte-p 255 y)
                (< x (- (expt 2 255) 19)) (< y (- (expt 2 255) 19)))
           (< (fold (fold (* x y))) (- (expt 2 255) 19)))
  :rule-classes nil)

(defthm montgomery-step-reduces
  (implies (and (unsigned-byte-p 128 x) (< (ash x -64) *modulus*) (< (expt 2 100) x))
           (< (montgomery x) *modulus*))
  :rule-classes nil)
