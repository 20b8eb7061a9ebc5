; The global variables of a state, as the logic sees them, and a few helpers of ACL2's own.

(defun global-table (state) (nth 2 state))
(defun boundp-global1 (name state) (and (assoc-equal name (global-table state)) t))
(defun boundp-global (name state) (boundp-global1 name state))
(defun get-global (name state) (cdr (assoc-equal name (global-table state))))
(defun w (state) (get-global 'current-acl2-world state))

(defun insist (x) nil)
(defun rewrite-equiv (x) x)
(defun or-list (x) (and (consp x) (if (car x) t (or-list (cdr x)))))
(defun and-list (x) (or (atom x) (and (car x) (and-list (cdr x)))))
(defun clauses-result (result) (if (car result) '(nil) (cadr result)))

(defun legal-variable-or-constant-namep (x)
  (cond ((legal-constantp x) 'constant)
        ((legal-variablep x) 'variable)
        (t nil)))
