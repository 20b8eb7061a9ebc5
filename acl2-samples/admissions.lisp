; ACL2 rejects the first definition of each pair, and admits the second.
; `pythia check --termination` says why.

(in-package "ACL2")

; Counting down misses 0 from below.
(defun fact (n)
  (if (= n 0) 1 (* n (fact (- n 1)))))

(defun fact-repaired (n)
  (if (zp n) 1 (* n (fact-repaired (- n 1)))))

; This one ends, since the cdr of an atom is nil, but ACL2 cannot tell.
(defun size (x)
  (if (null x) 0 (+ 1 (size (cdr x)))))

(defun size-repaired (x)
  (if (endp x) 0 (+ 1 (size-repaired (cdr x)))))

; Counting up needs a measure.
(defun range (i n)
  (if (and (natp i) (natp n) (< i n))
      (cons i (range (+ i 1) n))
    nil))

(defun range-repaired (i n)
  (declare (xargs :measure (nfix (- n i))))
  (if (and (natp i) (natp n) (< i n))
      (cons i (range-repaired (+ i 1) n))
    nil))

; The second call leaves x as it is.
(defun interleave (x y)
  (declare (xargs :measure (len x)))
  (cond ((endp x) y)
        ((endp y) x)
        ((< (car x) (car y)) (cons (car x) (interleave (cdr x) y)))
        (t (cons (car y) (interleave x (cdr y))))))

(defun interleave-repaired (x y)
  (declare (xargs :measure (+ (len x) (len y))))
  (cond ((endp x) y)
        ((endp y) x)
        ((< (car x) (car y)) (cons (car x) (interleave-repaired (cdr x) y)))
        (t (cons (car y) (interleave-repaired x (cdr y))))))

; A measure must be an ordinal on every input, whatever the guard.
(defun sum-to (n)
  (declare (xargs :guard (natp n) :measure n))
  (if (zp n) 0 (+ n (sum-to (- n 1)))))

(defun sum-to-repaired (n)
  (declare (xargs :guard (natp n) :measure (nfix n)))
  (if (zp n) 0 (+ n (sum-to-repaired (- n 1)))))

; Subtracting 0 changes nothing.
(defun divide (n d)
  (if (or (zp n) (not (natp d)) (< n d)) 0 (+ 1 (divide (- n d) d))))

(defun divide-repaired (n d)
  (if (or (zp n) (zp d) (< n d)) 0 (+ 1 (divide-repaired (- n d) d))))
