(in-package "ACL2")

; Merging ordered lists, keeping both of two equal heads.

(defun ordered-list-of-intsp (x)
  (cond ((atom x) (null x))
        ((not (integerp (car x))) nil)
        ((atom (cdr x)) (null (cdr x)))
        (t (and (<= (car x) (cadr x))
                (ordered-list-of-intsp (cdr x))))))

(defun my-merge (x y)
  (declare (xargs :measure (+ (len x) (len y))))
  (cond ((endp x) y)
        ((endp y) x)
        ((< (car x) (car y))
         (cons (car x) (my-merge (cdr x) y)))
        (t (cons (car y) (my-merge x (cdr y))))))

(defthm merge-keeps-length
  (implies (and (ordered-list-of-intsp x)
                (ordered-list-of-intsp y))
           (equal (len (my-merge x y))
                  (+ (len x) (len y)))))
