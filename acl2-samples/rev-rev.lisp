(in-package "ACL2")

; Not every object is a list.

(defun rev (x)
  (if (endp x)
      nil
    (append (rev (cdr x)) (list (car x)))))

(defthm rev-rev
  (equal (rev (rev x)) x))
