; Numbers. Engines compute FLOOR, MOD, EXPT and their kin directly on integers.

(defun natp (x) (and (integerp x) (<= 0 x)))
(defun posp (x) (and (integerp x) (< 0 x)))
(defun bitp (x) (or (eql x 0) (eql x 1)))
(defun zp (x) (if (integerp x) (<= x 0) t))
(defun zip (x) (if (integerp x) (eql x 0) t))
(defun zerop (x) (eql x 0))
(defun plusp (x) (< 0 x))
(defun minusp (x) (< x 0))
(defmacro real/rationalp (x) `(rationalp ,x))
(defmacro complex/complex-rationalp (x) `(complex-rationalp ,x))
(defun integer-range-p (lower upper x) (and (integerp x) (<= lower x) (< x upper)))

(defun fix (x) (if (acl2-numberp x) x 0))
(defun rfix (x) (if (rationalp x) x 0))
(defun realfix (x) (if (rationalp x) x 0))
(defun ifix (x) (if (integerp x) x 0))
(defun nfix (x) (if (and (integerp x) (<= 0 x)) x 0))

(defun abs (x) (if (< x 0) (- x) x))
(defun integer-abs (x) (if (integerp x) (if (< x 0) (- x) x) 0))
(defun max (x y) (if (> x y) x y))
(defun min (x y) (if (< x y) x y))
(defun signum (x) (cond ((eql x 0) 0) ((< x 0) -1) (t 1)))
(defun conjugate (x) (complex (realpart x) (- (imagpart x))))

(defun nonnegative-integer-quotient (i j)
  (if (and (integerp i) (posp j) (<= j i))
      (1+ (nonnegative-integer-quotient (- i j) j))
    0))

; A complex quotient has numerator 0 and denominator 1.
(defun truncate (i j)
  (let* ((q (/ i j)) (n (numerator q)) (d (denominator q)))
    (cond ((eql d 1) n)
          ((< n 0) (- (nonnegative-integer-quotient (- n) d)))
          (t (nonnegative-integer-quotient n d)))))

(defun floor (i j)
  (let* ((q (/ i j)) (n (numerator q)) (d (denominator q)))
    (cond ((eql d 1) n)
          ((< n 0) (- -1 (nonnegative-integer-quotient (- n) d)))
          (t (nonnegative-integer-quotient n d)))))

(defun ceiling (i j) (- (floor (- i) j)))
(defun mod (x y) (- x (* y (floor x y))))
(defun rem (x y) (- x (* y (truncate x y))))

; Halves go to the even neighbour.
(defun round (i j)
  (let* ((q (/ i j)) (low (floor i j)) (excess (- q low)))
    (cond ((< 1/2 excess) (1+ low))
          ((< excess -1/2) (1- low)) ; only for a complex quotient, whose floor is 0
          ((and (eql excess 1/2) (oddp low)) (1+ low))
          (t low))))

(defun evenp (x) (integerp (* x 1/2)))
(defun oddp (x) (not (evenp x)))

(defun expt (base power)
  (cond ((zip power) 1)
        ((eql (fix base) 0) 0)
        ((< power 0) (* (/ base) (expt base (1+ power))))
        (t (* base (expt base (1- power))))))

; Bits. Anything but an integer counts as 0.

(defun ash (i count) (floor (* (ifix i) (expt 2 count)) 1))
(defun lognot (i) (- -1 (ifix i)))

(defun binary-logand (i j)
  (cond ((or (zip i) (zip j)) 0)
        ((eql i -1) j)
        ((eql j -1) i)
        (t (+ (if (or (evenp i) (evenp j)) 0 1)
              (* 2 (binary-logand (floor i 2) (floor j 2)))))))

(defun binary-logior (i j) (lognot (binary-logand (lognot i) (lognot j))))
(defun binary-logxor (i j) (- (binary-logior i j) (binary-logand i j)))
(defun binary-logeqv (i j) (lognot (binary-logxor i j)))
(defun lognand (i j) (lognot (binary-logand i j)))
(defun lognor (i j) (lognot (binary-logior i j)))
(defun logandc1 (i j) (binary-logand (lognot i) j))
(defun logandc2 (i j) (binary-logand i (lognot j)))
(defun logorc1 (i j) (binary-logior (lognot i) j))
(defun logorc2 (i j) (binary-logior i (lognot j)))
(defun logtest (i j) (not (eql (binary-logand i j) 0)))
(defmacro logand (&rest integers) (%join 'binary-logand -1 integers))
(defmacro logior (&rest integers) (%join 'binary-logior 0 integers))
(defmacro logxor (&rest integers) (%join 'binary-logxor 0 integers))
(defmacro logeqv (&rest integers) (%join 'binary-logeqv -1 integers))

(defun logbitp (index i) (not (evenp (ash i (- (nfix index))))))

(defun logcount (i)
  (cond ((zip i) 0)
        ((< i 0) (logcount (lognot i)))
        (t (+ (mod i 2) (logcount (floor i 2))))))

(defun integer-length (i)
  (if (or (zip i) (eql i -1)) 0 (1+ (integer-length (floor i 2)))))

(defun unsigned-byte-p (bits x)
  (and (integerp bits) (<= 0 bits) (integerp x) (<= 0 x) (< x (expt 2 bits))))

(defun signed-byte-p (bits x)
  (and (integerp bits) (< 0 bits)
       (integerp x) (<= (- (expt 2 (1- bits))) x) (< x (expt 2 (1- bits)))))

(defun zpf (x) (zp x))
(defun mod-expt (base power modulus) (mod (expt base power) modulus))

(defun power-eval (digits base)
  (if (consp digits) (+ (car digits) (* base (power-eval (cdr digits) base))) 0))

(defmacro the-fixnum (x) x)
(defmacro the-fixnum! (x context) `(%fixnum-or-zero ,x))
(defun %fixnum-or-zero (x) (if (or (< (%largest-fixnum) x) (< x (- -1 (%largest-fixnum)))) 0 x))

(defun boole$ (operation i j)
  (case operation
    (0 i) (1 j) (2 (logand i j)) (3 (logandc1 i j)) (4 (logandc2 i j)) (5 (lognot i))
    (6 (lognot j)) (7 0) (8 (logeqv i j)) (9 (logior i j)) (10 (lognand i j)) (11 (lognor i j))
    (12 (logorc1 i j)) (13 (logorc2 i j)) (14 1) (15 (logxor i j))
    (otherwise 0)))

(defconst *boole-1* 0)
(defconst *boole-2* 1)
(defconst *boole-and* 2)
(defconst *boole-andc1* 3)
(defconst *boole-andc2* 4)
(defconst *boole-c1* 5)
(defconst *boole-c2* 6)
(defconst *boole-clr* 7)
(defconst *boole-eqv* 8)
(defconst *boole-ior* 9)
(defconst *boole-nand* 10)
(defconst *boole-nor* 11)
(defconst *boole-orc1* 12)
(defconst *boole-orc2* 13)
(defconst *boole-set* 14)
(defconst *boole-xor* 15)
