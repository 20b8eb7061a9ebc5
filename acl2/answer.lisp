; Evaluates Pythia's counterexamples again, and prints its answers.

(in-package "ACL2")
(program)
(set-state-ok t)

; NAME and ORIGIN may be nil. ORIGIN tells how a failed proof came to the goal.
(defrec pythia-goal (name form term origin) t)

; What the binary says of one goal; src/report/answer.rs writes it.
(defrec pythia-result (verdict summary counterexamples lines) t)

; The user's functions are unfolded by their logical definitions, on fuel. That is sure to end soon, and
; it works on stobjs too. FUEL is nil to run their executable code instead.
(defconst *pythia-fuel* 50000)
(defconst *pythia-depth* 300)

(mutual-recursion
 ; Returns (mv STUCK VALUE FUEL), where STUCK is nil, or the function that gave no value.
 (defun pythia-value (term alist fuel depth state)
   (cond ((variablep term) (mv nil (cdr (assoc-eq term alist)) fuel))
         ((fquotep term) (mv nil (unquote term) fuel))
         ((eq (ffn-symb term) 'return-last) (pythia-value (fargn term 3) alist fuel depth state))
         ((member-eq (ffn-symb term) '(if implies))
          (mv-let (stuck test fuel) (pythia-value (fargn term 1) alist fuel depth state)
            (cond (stuck (mv stuck nil fuel))
                  ((eq (ffn-symb term) 'if) (pythia-value (nth (if test 2 3) term) alist fuel depth state))
                  (test (pythia-value (fcons-term* 'if (fargn term 2) *t* *nil*) alist fuel depth state))
                  (t (mv nil t fuel)))))
         (t (mv-let (stuck values fuel) (pythia-values (fargs term) alist fuel depth state)
              (if stuck
                  (mv stuck nil fuel)
                (pythia-apply (ffn-symb term) values (and fuel (1- fuel)) depth state))))))
 (defun pythia-apply (fn values fuel depth state)
   (cond ((flambdap fn)
          (pythia-value (lambda-body fn) (pairlis$ (lambda-formals fn) values) fuel depth state))
         ((or (not fuel) (getpropc fn 'predefined) (not (getpropc fn 'unnormalized-body)))
          (mv-let (erp value) (magic-ev-fncall fn values state t nil)
            (mv (and erp fn) value fuel)))
         ((or (< fuel 0) (> depth *pythia-depth*)) (mv fn nil -1))
         (t (pythia-value (getpropc fn 'unnormalized-body) (pairlis$ (formals fn (w state)) values)
                          fuel (1+ depth) state))))
 (defun pythia-values (terms alist fuel depth state)
   (if (endp terms)
       (mv nil nil fuel)
     (mv-let (stuck first fuel) (pythia-value (car terms) alist fuel depth state)
       (if stuck
           (mv stuck nil fuel)
         (mv-let (stuck rest fuel) (pythia-values (cdr terms) alist fuel depth state)
           (mv stuck (cons first rest) fuel)))))))

; Returns (STUCK VALUE FUEL). host.lsp makes that nil on an error in raw Lisp, such as a full stack.
(defun pythia-run (term alist fuel state)
  (mv-list 3 (pythia-value term alist fuel 0 state)))

; :CONFIRMED if TERM is nil on each counterexample, :WRONG if it holds on one, and otherwise a message.
; Only if it is PATIENT does it go on when the fuel is spent.
(defun pythia-confirm (term counterexamples patient state)
  (if (endp counterexamples)
      :confirmed
    (let* ((brief (pythia-run term (caar counterexamples) *pythia-fuel* state))
           (is-long (and (car brief) (< (caddr brief) 0)))
           (run (if (and is-long patient) (pythia-run term (caar counterexamples) nil state) brief))
           (others (pythia-confirm term (cdr counterexamples) patient state)))
      (cond ((or (eq others :wrong) (and (cadr run) (not (car run)))) :wrong)
            ((null run) "ACL2 ran out of stack or memory on these values.")
            ((and is-long (not patient)) "that would take long.  (PYTHIA-LAST) waits for it.")
            ((car run) (msg "ACL2 cannot run ~x0 on these values." (car run)))
            (t others)))))

(defun pythia-print-lines (lines state)
  (if (endp lines)
      state
    (pprogn (princ$ (car lines) (standard-co state) state)
            (newline (standard-co state) state)
            (pythia-print-lines (cdr lines) state))))

(defmacro pythia-say (string &rest arguments)
  `(fms "Pythia: ~@0~|" (list (cons #\0 (msg ,string ,@arguments))) (standard-co state) state nil))

(defun pythia-counterexample-lines (counterexamples)
  (append (cdar counterexamples)
          (and (cdr counterexamples)
               (cons "" (pythia-counterexample-lines (cdr counterexamples))))))

(defun pythia-title (goal)
  (let ((name (access pythia-goal goal :name)))
    (if name (msg "~x0" name) "the conjecture")))

; Prints HEADLINE and the counterexamples, unless ACL2 disagrees. Returns :FALSE, :UNCONFIRMED or :BUG.
(defun pythia-print-refutation (headline goal result patient state)
  (er-let* ((found (value (access pythia-result result :counterexamples)))
            (check (with-guard-checking-error-triple
                    nil (value (pythia-confirm (access pythia-goal goal :term) found patient state)))))
    (if (eq check :wrong)
        (pprogn (pythia-say "*** THIS IS A BUG IN PYTHIA. ***~|It offered ~X01 against ~X21, but ACL2 ~
                             does not get NIL.  Nothing is known of the conjecture.  Please report this."
                            (strip-cars found) nil (access pythia-goal goal :form))
                (value :bug))
      (pprogn
       (pythia-say "~@0" headline)
       (pythia-print-lines (append (pythia-counterexample-lines found)
                                   (access pythia-result result :lines))
                           state)
       (if (eq check :confirmed)
           (pprogn (pythia-print-lines '("  Confirmed: ACL2 evaluates it to NIL on these values.") state)
                   (value :false))
         (pprogn (pythia-say "not confirmed, since ~@0" check)
                 (value :unconfirmed)))))))

(defun pythia-falsep (result)
  (eq (access pythia-result result :verdict) :false))

; The binary stops at the first false goal, so only the last result can be one.
(defun pythia-print-results (goals results after-failure patient state)
  (let ((title (pythia-title (car goals)))
        (verdict (access pythia-result (car results) :verdict))
        (last-goal (nth (1- (length results)) goals))
        (last-result (car (last results))))
    (if (eq verdict :false)
        (pythia-print-refutation (msg "~@0 is false." title) (car goals) (car results) patient state)
      (pprogn
       (pythia-say "~@0~S1" title (access pythia-result (car results) :summary))
       (pythia-print-lines (access pythia-result (car results) :lines) state)
       (cond ((pythia-falsep last-result)
              (er-let* ((outcome
                         (pythia-print-refutation
                          (msg "~@0, is false:~|~%~Y12~|"
                               (access pythia-goal last-goal :origin)
                               (access pythia-goal last-goal :form)
                               nil)
                          last-goal last-result patient state)))
                (value (if (eq outcome :bug) :bug :false-checkpoint))))
             ((and after-failure (not (eq verdict :unsupported)))
              (pprogn (pythia-say "nothing false was found~#0~[~/ in it or its checkpoints~], so a ~
                                   lemma is probably missing."
                                  (if (cdr goals) 1 0))
                      (value verdict)))
             (t (value verdict)))))))
