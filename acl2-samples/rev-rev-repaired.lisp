(in-package "ACL2")

; Reversing a true list twice gives it back.

(defun rev (x)
  (if (endp x)
      nil
    (append (rev (cdr x)) (list (car x)))))

(defthm rev-rev
  (implies (true-listp x)
           (equal (rev (rev x)) x)))
