; Candidates for the bound variables of a DEFCHOOSE or a DEFUN-SK.

(defun %naturals-below (n rest)
  (if (zp n) rest (%naturals-below (- n 1) (cons (- n 1) rest))))

; Every part of X, and the neighbours of its integers.
(defun %parts (x rest)
  (cond ((consp x) (cons x (%parts (car x) (%parts (cdr x) rest))))
        ((integerp x) (list* x (+ x 1) (- x 1) rest))
        (t (cons x rest))))

(defun %cons-each (first tuples rest)
  (if (atom tuples) rest (cons (cons first (car tuples)) (%cons-each first (cdr tuples) rest))))

(defun %extend-tuples (firsts tuples)
  (if (atom firsts) nil (%cons-each (car firsts) tuples (%extend-tuples (cdr firsts) tuples))))

(defun %tuples (count objects)
  (if (zp count) '(nil) (%extend-tuples objects (%tuples (- count 1) objects))))

(defun %witness-candidates (count arguments)
  (if (equal count 1)
      (%naturals-below 12 (%parts arguments '(-1 t (0))))
    (%tuples count (remove-duplicates-equal (%naturals-below 4 (%parts arguments nil))))))
