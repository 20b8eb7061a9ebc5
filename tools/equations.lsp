; Run by ACL2 for equations.py: writes ACL2's definitions as conjectures about Pythia's functions.
;
; In an equation, the function itself and the prelude's functions are Pythia's. Every other callee
; is a copy of ACL2's, under a new name.

(in-package "ACL2")
(set-state-ok t)
(program)

(defun eqn-name (prefix symbol)
  (intern (concatenate 'string prefix (symbol-package-name symbol) "." (symbol-name symbol)) "ACL2"))

(defun eqn-variables (variables)
  (and variables (cons (eqn-name "V." (car variables)) (eqn-variables (cdr variables)))))

(defun eqn-body (fn wrld) (getpropc fn 'unnormalized-body nil wrld))

(defun eqn-is-kept (fn kept)
  (or (member-eq fn kept) (assoc-eq fn *primitive-formals-and-guards*)))

; Pythia knows an inlined function by its macro's name.
(defun eqn-public-name (fn)
  (let* ((name (symbol-name fn)) (at (search "$INLINE" name)))
    (if at (intern-in-package-of-symbol (subseq name 0 at) fn) fn)))

; A host prints some characters by names that ACL2 does not read.
(defun eqn-constant (x)
  (cond ((characterp x) `(code-char ,(char-code x)))
        ((and x (character-listp x)) `(cons ,(eqn-constant (car x)) ,(eqn-constant (cdr x))))
        (t (kwote x))))

(mutual-recursion
 ; Gives the new term, and adds the functions that it needs copies of.
 (defun eqn-term (term kept needed)
   (cond ((atom term) (mv (eqn-name "V." term) needed))
         ((quotep term) (mv (eqn-constant (cadr term)) needed))
         ((eq (car term) 'return-last) (eqn-term (cadddr term) kept needed))
         (t (mv-let (arguments needed)
              (eqn-terms (cdr term) kept needed)
              (cond ((consp (car term))
                     (mv-let (body needed)
                       (eqn-term (caddar term) kept needed)
                       (mv `((lambda ,(eqn-variables (cadar term)) ,body) ,@arguments) needed)))
                    ((eqn-is-kept (car term) kept)
                     (mv (cons (eqn-public-name (car term)) arguments) needed))
                    (t (mv (cons (eqn-name "COPY." (car term)) arguments)
                           (add-to-set-eq (car term) needed))))))))
 (defun eqn-terms (terms kept needed)
   (if (null terms)
       (mv nil needed)
     (mv-let (first needed)
       (eqn-term (car terms) kept needed)
       (mv-let (rest needed)
         (eqn-terms (cdr terms) kept needed)
         (mv (cons first rest) needed))))))

; By their codes, the characters below CODE with FN's values, each a form.
(defun eqn-cases (fn code state)
  (and (posp code)
       (mv-let (failed value)
         (magic-ev-fncall fn (list (code-char (1- code))) state t nil)
         (cons (list (1- code) (if (characterp value) `(code-char ,(char-code value)) value))
               (assert$ (not failed) (eqn-cases fn (1- code) state))))))

; A constrained function is open, so that any value that Pythia gives it shows as a difference. Those
; for letter case have the host's values on ASCII, and their tests hold only of characters.
(defun eqn-open-body (fn formals state)
  (let* ((open `(eqn-open (list ',(eqn-name "" fn) ,@formals)))
         (name (symbol-name fn))
         (at (search "-NON-STANDARD" name)))
    (if at
        `(if (characterp ,@formals)
             (case (char-code ,@formals)
               ,@(eqn-cases (intern (subseq name 0 at) "ACL2") 128 state)
               (t ,open))
           ,(if (search "-P-" name) nil open))
      open)))

; An attachment stands for its function, as it does in Pythia.
(defun eqn-meaning (fn wrld)
  (let ((attached (cdr (attachment-pair fn wrld))))
    (if (and attached (not (eqn-body fn wrld))) (cons attached (formals fn wrld)) (eqn-body fn wrld))))

(defun eqn-copies (needed done kept copies state)
  (cond ((null needed) copies)
        ((member-eq (car needed) done) (eqn-copies (cdr needed) done kept copies state))
        (t (let* ((fn (car needed))
                  (formals (eqn-variables (formals fn (w state)))))
             (mv-let (body needed)
               (if (eqn-meaning fn (w state))
                   (eqn-term (eqn-meaning fn (w state)) kept (cdr needed))
                 (mv (eqn-open-body fn formals state) (cdr needed)))
               (eqn-copies needed (cons fn done) kept
                           (cons `(defun ,(eqn-name "COPY." fn) ,formals ,body) copies) state))))))

; Outside its guard, a function in :program mode has no meaning.
(defun eqn-of-functions (fns kept equations needed wrld)
  (cond ((null fns) (mv (reverse equations) needed))
        ((not (eqn-body (car fns) wrld)) (eqn-of-functions (cdr fns) kept equations needed wrld))
        (t (let* ((fn (car fns))
                  (same `(equal (,fn ,@(formals fn wrld)) ,(eqn-body fn wrld)))
                  (claim (if (logicp fn wrld) same `(if ,(guard fn nil wrld) ,same 't))))
             (mv-let (term needed)
               (eqn-term claim (cons fn kept) needed)
               (eqn-of-functions (cdr fns) kept (acons (eqn-public-name fn) term equations)
                                 needed wrld))))))

(defun eqn-bindings (variables)
  (and variables
       (cons (list (car variables) (eqn-name "V." (car variables))) (eqn-bindings (cdr variables)))))

; A call of macros equals its translation. What APPLY$ gives rests on warrants, so it is left out.
(defun eqn-of-forms (forms kept equations needed wrld)
  (if (null forms)
      (mv equations needed)
    (mv-let (failed translation)
      (translate-cmp (car forms) t nil t 'equations wrld (default-state-vars nil))
      (if (or failed (intersectp-eq '(apply$ apply$-userfn)
                                    (canonical-ancestors-lst (all-fnnames translation) wrld)))
          (eqn-of-forms (cdr forms) kept equations needed wrld)
        (mv-let (term needed)
          (eqn-term translation kept needed)
          (eqn-of-forms (cdr forms) kept
                        (acons 'form
                               `(equal (let ,(eqn-bindings (all-vars translation)) ,(car forms)) ,term)
                               equations)
                        needed wrld))))))

; By halves, since GCL's interpreter has too short a stack for a world's many triples.
(defun eqn-functions-in (triples count found)
  (if (< 1 count)
      (let ((half (floor count 2)))
        (eqn-functions-in (nthcdr half triples) (- count half) (eqn-functions-in triples half found)))
    (if (and (= count 1) (eq (cadar triples) 'formals)) (add-to-set-eq (caar triples) found) found)))

(defun eqn-functions-since (label wrld)
  (eqn-functions-in wrld (- (length wrld) (length (decode-logical-name label wrld))) nil))

(defun eqn-print (objects channel state)
  (if (null objects)
      state
    (pprogn (print-object$ (car objects) channel state) (eqn-print (cdr objects) channel state))))

(defun eqn-conjectures (equations)
  (and equations
       (cons `(test? (prog2$ ',(caar equations) ,(cdar equations))) (eqn-conjectures (cdr equations)))))

; The subjects are the prelude's functions if OF-PRELUDE, and those defined since the label.
(defun eqn-write (file prelude of-prelude forms state)
  (let* ((wrld (w state))
         (subjects (append (and of-prelude prelude) (eqn-functions-since 'eqn-start wrld))))
    (mv-let (equations needed)
      (eqn-of-functions subjects prelude nil nil wrld)
      (mv-let (equations needed)
        (eqn-of-forms forms prelude equations needed wrld)
        (mv-let (channel state)
          (open-output-channel file :object state)
          (pprogn (eqn-print `((defstub eqn-open (x) t)
                               (mutual-recursion ,@(eqn-copies needed nil prelude nil state))
                               ,@(eqn-conjectures equations))
                             channel state)
                  (close-output-channel channel state)
                  (value :written)))))))

(logic)
