; A few helpers of ACL2's own.

(defun insist (x) nil)
(defun immediate-force-modep () "See :DOC immediate-force-modep.")
(defun true-apply$-warrant () t)
(defun tau-system (x) x)
(defun rewrite-equiv (x) x)
(defun or-list (x) (and (consp x) (if (car x) t (or-list (cdr x)))))
(defun and-list (x) (or (atom x) (and (car x) (and-list (cdr x)))))
(defun clauses-result (result) (if (car result) '(nil) (cadr result)))

(defun legal-variable-or-constant-namep (x)
  (cond ((legal-constantp x) 'constant)
        ((legal-variablep x) 'variable)
        (t nil)))
