; The size of an object, the total order on objects, and the ordinals.

(defun %rational-count (x)
  (if (integerp x) (integer-abs x) (+ (integer-abs (numerator x)) (denominator x))))

(defun acl2-count (x)
  (cond ((consp x) (+ 1 (acl2-count (car x)) (acl2-count (cdr x))))
        ((rationalp x) (%rational-count x))
        ((complex-rationalp x)
         (+ 1 (%rational-count (realpart x)) (%rational-count (imagpart x))))
        ((stringp x) (len (coerce x 'list)))
        (t 0)))

; Rationals, complex numbers, characters, strings, symbols, then all else.
(defun alphorder (x y)
  (cond ((rationalp x) (or (not (rationalp y)) (<= x y)))
        ((rationalp y) nil)
        ((complex-rationalp x) (or (not (complex-rationalp y)) (<= x y)))
        ((complex-rationalp y) nil)
        ((characterp x) (or (not (characterp y)) (char<= x y)))
        ((characterp y) nil)
        ((stringp x) (or (not (stringp y)) (not (string< y x))))
        ((stringp y) nil)
        ((symbolp x) (or (not (symbolp y)) (not (symbol< y x))))
        ((symbolp y) nil)
        (t (bad-atom<= x y))))

(defun lexorder (x y)
  (cond ((atom x) (or (consp y) (alphorder x y)))
        ((atom y) nil)
        ((equal (car x) (car y)) (lexorder (cdr x) (cdr y)))
        (t (lexorder (car x) (car y)))))

(defun %merge-lexorder (x y)
  (cond ((atom x) y)
        ((atom y) x)
        ((lexorder (car x) (car y)) (cons (car x) (%merge-lexorder (cdr x) y)))
        (t (cons (car y) (%merge-lexorder x (cdr y))))))

(defun merge-sort-lexorder (x)
  (if (consp (cdr x))
      (%merge-lexorder (merge-sort-lexorder (evens x)) (merge-sort-lexorder (odds x)))
    x))

; An ordinal is a natural, or ((exponent . coefficient) . rest) with falling exponents.

(defun o-finp (x) (atom x))
(defmacro o-infp (x) `(consp ,x))
(defun o-first-expt (x) (if (consp x) (caar x) 0))
(defun o-first-coeff (x) (if (consp x) (cdar x) x))
(defun o-rst (x) (cdr x))
(defun make-ord (exponent coefficient rest) (cons (cons exponent coefficient) rest))

(defun o< (x y)
  (cond ((atom x) (or (consp y) (< x y)))
        ((atom y) nil)
        ((not (equal (caar x) (caar y))) (o< (caar x) (caar y)))
        ((not (equal (cdar x) (cdar y))) (< (cdar x) (cdar y)))
        (t (o< (cdr x) (cdr y)))))

(defmacro o> (x y) `(o< ,y ,x))
(defmacro o<= (x y) `(not (o< ,y ,x)))
(defmacro o>= (x y) `(not (o< ,x ,y)))

(defun o-p (x)
  (if (consp x)
      (and (consp (car x))
           (o-p (caar x))
           (not (eql (caar x) 0))
           (posp (cdar x))
           (o-p (cdr x))
           (o< (o-first-expt (cdr x)) (caar x)))
    (natp x)))

; Lists of naturals, as measures.

(defun d< (x y)
  (and (consp x) (consp y)
       (or (< (car x) (car y)) (and (equal (car x) (car y)) (d< (cdr x) (cdr y))))))

(defun l< (x y)
  (or (< (len x) (len y)) (and (eql (len x) (len y)) (if (consp x) (d< x y) (< x y)))))

(defun lexp (x) (if (consp x) (nat-listp x) (natp x)))
(defun lex-fix (x) (if (consp x) (nfix-list x) (nfix x)))

; Symbols in order.

(defun strict-symbol<-sortedp (x)
  (or (atom x) (null (cdr x))
      (and (symbol< (car x) (cadr x)) (strict-symbol<-sortedp (cdr x)))))

(defun %merge-symbols (x y)
  (cond ((atom x) y)
        ((atom y) x)
        ((symbol< (car x) (car y)) (cons (car x) (%merge-symbols (cdr x) y)))
        (t (cons (car y) (%merge-symbols x (cdr y))))))

(defun merge-sort-symbol< (x)
  (if (consp (cdr x))
      (%merge-symbols (merge-sort-symbol< (evens x)) (merge-sort-symbol< (odds x)))
    x))

(defun merge-lexorder (x y reversed) (revappend reversed (%merge-lexorder x y)))

(defun bad-atom (x) (not (or (consp x) (acl2-numberp x) (symbolp x) (characterp x) (stringp x))))
