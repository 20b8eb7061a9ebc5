; Evaluates Pythia's counterexamples again, and prints its answers.

(in-package "ACL2")
(program)
(set-state-ok t)

; NAME and ORIGIN may be nil. ORIGIN tells where in a failed proof the goal comes from.
(defrec pythia-goal (name form term origin) t)

; What the binary says of one goal; src/report/answer.rs writes it.
(defrec pythia-result (verdict summary counterexamples lines) t)

(mutual-recursion
 (defun pythia-value (term alist state)
   (cond ((variablep term) (mv nil (cdr (assoc-eq term alist))))
         ((fquotep term) (mv nil (unquote term)))
         ((eq (ffn-symb term) 'return-last) (pythia-value (fargn term 3) alist state))
         ((member-eq (ffn-symb term) '(if implies))
          (mv-let (erp test) (pythia-value (fargn term 1) alist state)
            (cond (erp (mv erp nil))
                  ((eq (ffn-symb term) 'if) (pythia-value (nth (if test 2 3) term) alist state))
                  (test (pythia-value (fcons-term* 'if (fargn term 2) *t* *nil*) alist state))
                  (t (mv nil t)))))
         (t (mv-let (erp values) (pythia-values (fargs term) alist state)
              (let ((fn (ffn-symb term)))
                (cond (erp (mv erp nil))
                      ((flambdap fn)
                       (pythia-value (lambda-body fn) (pairlis$ (lambda-formals fn) values) state))
                      (t (mv-let (erp value) (magic-ev-fncall fn values state t nil)
                           (mv (and erp fn) value)))))))))
 (defun pythia-values (terms alist state)
   (if (endp terms)
       (mv nil nil)
     (mv-let (erp first) (pythia-value (car terms) alist state)
       (if erp
           (mv erp nil)
         (mv-let (erp rest) (pythia-values (cdr terms) alist state)
           (mv erp (cons first rest))))))))

; :CONFIRMED if TERM is nil on each counterexample, :WRONG if it holds on one, and otherwise a list of
; a function that ACL2 could not run.
(defun pythia-confirm (term counterexamples state)
  (if (endp counterexamples)
      :confirmed
    (mv-let (stuck value) (pythia-value term (caar counterexamples) state)
      (let ((others (pythia-confirm term (cdr counterexamples) state)))
        (cond ((or (eq others :wrong) (and value (not stuck))) :wrong)
              (stuck (list stuck))
              (t others))))))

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
(defun pythia-print-refutation (headline goal result state)
  (er-let* ((found (value (access pythia-result result :counterexamples)))
            (check (with-guard-checking-error-triple
                    nil (value (pythia-confirm (access pythia-goal goal :term) found state)))))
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
         (pprogn (pythia-say "not confirmed, since ACL2 cannot run ~x0 on these values." (car check))
                 (value :unconfirmed)))))))

(defun pythia-falsep (result)
  (eq (access pythia-result result :verdict) :false))

; The binary stops at the first false goal, so only the last result can be one.
(defun pythia-print-results (goals results after-failure state)
  (let ((title (pythia-title (car goals)))
        (verdict (access pythia-result (car results) :verdict))
        (last-goal (nth (1- (length results)) goals))
        (last-result (car (last results))))
    (if (eq verdict :false)
        (pythia-print-refutation (msg "~@0 is false." title) (car goals) (car results) state)
      (pprogn
       (pythia-say "~@0~S1" title (access pythia-result (car results) :summary))
       (pythia-print-lines (access pythia-result (car results) :lines) state)
       (cond ((pythia-falsep last-result)
              (er-let* ((outcome
                         (pythia-print-refutation
                          (msg "the prover generalised too far.  This goal, ~@0, is false:~|~%~Y12~|"
                               (access pythia-goal last-goal :origin)
                               (access pythia-goal last-goal :form)
                               nil)
                          last-goal last-result state)))
                (value (if (eq outcome :bug) :bug :false-checkpoint))))
             ((and after-failure (not (eq verdict :unsupported)))
              (pprogn (pythia-say "nothing false was found~#0~[~/ in it or its checkpoints~], so a ~
                                   lemma is probably missing."
                                  (if (cdr goals) 1 0))
                      (value verdict)))
             (t (value verdict)))))))
