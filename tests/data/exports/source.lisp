; Conjectures whose meaning only a running ACL2 knows. version-1.export was written from this file.

(in-package "ACL2")

(make-event (value `(defun twice (x) (* ,(len (list (w state) 0)) x))))
(defmacro same (a b) `(equal ,a ,b))
(defun bin-join (x y) (if (endp x) y (cons (car x) (bin-join (cdr x) y))))
(defmacro join (x &rest others) (if others `(bin-join ,x (join ,@others)) x))
(defconst *odd* '(#\Space #\a "a\"b\\" |a b| :k 1/2 #c(0 1)))
(defun sortedp (x)
  (cond ((endp (cdr x)) t)
        (t (and (<= (car x) (cadr x)) (not (member (car x) (cdr x))) (sortedp (cdr x))))))
(defstub unknown (x) t)

(defthm twice-grows (implies (natp n) (< n (twice n))))
(defthm join-nil (same (join x nil nil) x))
(defthm not-odd (not (equal x *odd*)))
(defthm join-sorted
  (let ((both (join x y)))
    (implies (and (nat-listp both) (sortedp x) (sortedp y)) (sortedp both))))
(defthm floor-halves (implies (natp n) (same (floor (twice n) 2) n)))
(defthm unknown-is-nil (not (unknown x)))
