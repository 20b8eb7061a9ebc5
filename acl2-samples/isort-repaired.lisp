(in-package "ACL2")

; Insertion sort.

(defun insert (e x)
  (cond ((endp x) (list e))
        ((<= e (car x)) (cons e x))
        (t (cons (car x) (insert e (cdr x))))))

(defun isort (x)
  (if (endp x)
      nil
    (insert (car x) (isort (cdr x)))))

(defthm isort-keeps-length
  (equal (len (isort x)) (len x)))
