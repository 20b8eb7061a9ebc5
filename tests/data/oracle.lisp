; Run by ACL2: prints the logical values of a form on rows of values for its variables.

(set-guard-checking :none)
(set-ignore-ok t)
(set-state-ok t)
(set-slow-alist-action nil)
(assign slow-array-action nil)
(set-fmt-hard-right-margin 1000000 state)
(set-fmt-soft-right-margin 1000000 state)
(program)

; Guards are off and hard errors are nil. The functions of a stobj or of the state are run by their bodies.
(mutual-recursion
 (defun value-of (term bindings state)
   (let ((f (and (consp term) (car term))) (world (w state)))
     (cond ((atom term) (cdr (assoc term bindings)))
           ((eq f 'quote) (cadr term))
           ((eq f 'return-last) (value-of (fourth term) bindings state))
           ((eq f 'if)
            (value-of (nth (if (value-of (cadr term) bindings state) 2 3) term) bindings state))
           ((consp f)
            (value-of (third f) (pairlis$ (second f) (values-of (cdr term) bindings state)) state))
           (t (let ((arguments (values-of (cdr term) bindings state)))
                (if (or (getpropc f 'stobj-function nil world) (member 'state (stobjs-in f world)))
                    (value-of (body f nil world) (pairlis$ (formals f world) arguments) state)
                  (mv-let (failed value) (magic-ev-fncall f arguments state t t)
                    (if failed (list :refused f) value))))))))

 (defun values-of (terms bindings state)
   (and terms (cons (value-of (car terms) bindings state) (values-of (cdr terms) bindings state)))))

(defun on-rows (term variables rows state)
  (and rows
       (cons (value-of term (pairlis$ variables (car rows)) state)
             (on-rows term variables (cdr rows) state))))

(defun answer (number form variables rows state)
  (er-let* ((term (translate form t nil nil 'answer (w state) state)))
    (value (cw "~%<answers>~f0</answers>~%" (cons number (on-rows term variables rows state))))))
