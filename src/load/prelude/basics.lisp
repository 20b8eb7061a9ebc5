; Booleans, and forms that only matter to the prover or to execution.

(defun iff (p q) (if p (if q t nil) (if q nil t)))
(defun xor (p q) (if p (if q nil t) (if q t nil)))
(defun booleanp (x) (if (eq x t) t (eq x nil)))
(defun identity (x) x)
(defun eqlablep (x) (or (acl2-numberp x) (symbolp x) (characterp x)))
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

(defun if* (test then else) (if test then else))
(defun synp (variables form term) t)
(defun the-check (test type value) value)
(defun extra-info (label value) t)
(defmacro must-be-equal (logic exec) `(mbe :logic ,logic :exec ,exec))
(defmacro comment (remark form) form)
(defmacro check-vars-not-free (variables form) form)
(defmacro the-mv (count types form &optional state-index) form)
(defmacro er-hard-val (value &rest message) value)
(defmacro let-mbe (bindings &key logic exec guardp)
  `(let ,bindings (mbe :logic ,logic :exec ,exec)))
(defmacro mv? (&rest values) (if (cdr values) `(mv ,@values) (car values)))

(defmacro mv?-let (variables form &rest body)
  (if (cdr variables) `(mv-let ,variables ,form ,@body) `(let ((,(car variables) ,form)) ,@body)))

; Parallel forms, which may begin with a declaration.

(defun %undeclared (forms) (if (eq (caar forms) 'declare) (cdr forms) forms))
(defmacro plet (&rest forms) `(let ,@(%undeclared forms)))
(defmacro pargs (&rest forms) (car (%undeclared forms)))
(defmacro pand (&rest forms) `(if (and ,@(%undeclared forms)) t nil))
(defmacro por (&rest forms) `(if (or ,@(%undeclared forms)) t nil))

; Forms that pass on STATE, or an error with a value.

(defmacro value (form) `(mv nil ,form state))

(defmacro pprogn (form &rest forms)
  (if forms `(let ((state ,form)) (pprogn ,@forms)) form))

(defmacro er-let* (bindings body)
  (if bindings
      `(mv-let (%error ,(caar bindings) state) ,(cadar bindings)
         (if %error (mv %error ,(caar bindings) state) (er-let* ,(cdr bindings) ,body)))
    body))

(defmacro er-progn (form &rest forms)
  (if forms `(er-let* ((%value ,form)) (er-progn ,@forms)) form))

(defmacro value-cmp (form) `(mv nil ,form))

(defmacro er-let*-cmp (bindings body)
  (if bindings
      `(mv-let (%error ,(caar bindings)) ,(cadar bindings)
         (if %error (mv %error ,(caar bindings)) (er-let*-cmp ,(cdr bindings) ,body)))
    body))

(defmacro er-progn-cmp (form &rest forms)
  (if forms `(er-let*-cmp ((%value ,form)) (er-progn-cmp ,@forms)) form))

(defconst *main-lisp-package-name* "COMMON-LISP")
(defconst *standard-co* 'acl2-output-channel::standard-character-output-0)
(defconst *standard-ci* 'acl2-input-channel::standard-character-input-0)
(defconst *standard-oi* 'acl2-input-channel::standard-object-input-0)
