; Booleans, and forms that only matter to the prover or to execution.

(defun iff (p q) (if p (if q t nil) (if q nil t)))
(defun xor (p q) (if p (if q nil t) (if q t nil)))
(defun booleanp (x) (if (eq x t) t (eq x nil)))
(defun identity (x) x)
(defun eqlablep (x) (or (acl2-numberp x) (symbolp x) (characterp x)))
(defun hons (x y) (cons x y))
(defun hons-copy (x) x)
(defun hons-equal (x y) (equal x y))
(defun cons-with-hint (x y hint) (cons x y))
(defun mv-list (count values) values)
(defmacro time$ (form &rest options) form)
(defmacro mbt* (test) t)
(defmacro assert* (test form) form)
(defmacro with-guard-checking (setting form) form)

; The loader supplies this list.
(defconst *acl2-exports* nil)
(defconst *common-lisp-symbols-from-main-lisp-package* (pkg-imports "ACL2"))

; (f a (f b c)), for two arguments or more.
(defun xxxjoin (f arguments)
  (if (cddr arguments)
      (list f (car arguments) (xxxjoin f (cdr arguments)))
    (cons f arguments)))

; The same for any number: none gives UNIT, and one gives itself.
(defun %join (f unit arguments)
  (cond ((atom arguments) unit)
        ((atom (cdr arguments)) (car arguments))
        (t (list f (car arguments) (%join f unit (cdr arguments))))))
