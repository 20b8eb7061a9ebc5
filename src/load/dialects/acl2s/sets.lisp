; The ordered sets that come with ACL2s. Read in the SET package; each definition starts a line.
; A set is a list that rises strictly by <<. Anything else counts as the empty set.

(defun setp (x)
  (if (atom x)
      (null x)
    (or (null (cdr x)) (and (consp (cdr x)) (<< (car x) (cadr x)) (setp (cdr x))))))

(defun sfix (x) (if (setp x) x nil))
(defun empty (x) (atom (sfix x)))
(defun emptyp (x) (empty x))
(defun head (x) (car (sfix x)))
(defun tail (x) (cdr (sfix x)))
(defun cardinality (x) (len (sfix x)))
(defun in (a x) (if (member-equal a (sfix x)) t nil))
(defun subset (x y) (subsetp-equal (sfix x) (sfix y)))

(defun %place (a x)
  (cond ((or (atom x) (<< a (car x))) (cons a x))
        ((equal a (car x)) x)
        (t (cons (car x) (%place a (cdr x))))))

(defun %place-all (l x) (if (atom l) x (%place (car l) (%place-all (cdr l) x))))
(defun insert (a x) (%place a (sfix x)))
(defun mergesort (l) (%place-all l nil))
(defun union (x y) (%place-all (sfix x) (sfix y)))
(defun delete (a x) (remove-equal a (sfix x)))
(defun intersect (x y) (intersection-equal (sfix x) (sfix y)))
(defun difference (x y) (set-difference-equal (sfix x) (sfix y)))
