; Checks Pythia's counterexamples again: by evaluation, or else by the proofs that come with them.

(in-package "ACL2")
(include-book "witness" :load-compiled-file nil)
(program)
(set-state-ok t)

; DEFINITIONS are those to unfold. IS-LIVE if they are all in force, so that they have executable code.
; READINGS are the open functions among them. Unless IS-PATIENT, a run ends when its fuel is spent.
(defrec pythia-model (definitions is-live readings is-patient) t)

(defun pythia-unfolded (definitions world)
  (let ((fn (caar definitions)))
    (cond ((endp definitions) nil)
          ((and (cddar definitions)
                (or (warrant-function-namep fn world) (not (getpropc fn 'predefined nil world))))
           (cons (car definitions) (pythia-unfolded (cdr definitions) world)))
          (t (pythia-unfolded (cdr definitions) world)))))

(defun pythia-in-force-p (definitions world)
  (or (endp definitions)
      (and (equal (pythia-definition (caar definitions) world) (cdar definitions))
           (pythia-in-force-p (cdr definitions) world))))

(defun pythia-readings (fns world)
  (cond ((endp fns) nil)
        ((getpropc (car fns) 'pythia-witness nil world) (cons (car fns) (pythia-readings (cdr fns) world)))
        (t (pythia-readings (cdr fns) world))))

(defun pythia-new-model (fns world is-patient state)
  (let ((reached (pythia-reached fns world)))
    (make pythia-model
          :definitions (pythia-unfolded reached world)
          :is-live (pythia-in-force-p reached (w state))
          :readings (pythia-readings (strip-cars reached) world)
          :is-patient is-patient)))

; The user's functions are unfolded by their logical definitions, on fuel. That is sure to end soon, and
; it works on stobjs and on what has been undone. FUEL is nil to run their executable code instead.
(defconst *pythia-fuel* 50000)
(defconst *pythia-depth* 300)

(mutual-recursion
 ; Returns (mv STUCK VALUE FUEL), where STUCK is nil, or the function that gave no value.
 (defun pythia-value (term alist fuel depth definitions state)
   (cond ((variablep term) (mv nil (cdr (assoc-eq term alist)) fuel))
         ((fquotep term) (mv nil (unquote term) fuel))
         ((eq (ffn-symb term) 'return-last) (pythia-value (fargn term 3) alist fuel depth definitions state))
         ((member-eq (ffn-symb term) '(if implies))
          (mv-let (stuck test fuel) (pythia-value (fargn term 1) alist fuel depth definitions state)
            (if stuck
                (mv stuck nil fuel)
              (pythia-value (cond ((eq (ffn-symb term) 'if) (nth (if test 2 3) term))
                                  (test (fcons-term* 'if (fargn term 2) *t* *nil*))
                                  (t *t*))
                            alist fuel depth definitions state))))
         (t (mv-let (stuck values fuel) (pythia-values (fargs term) alist fuel depth definitions state)
              (if stuck
                  (mv stuck nil fuel)
                (pythia-apply (ffn-symb term) values (and fuel (1- fuel)) depth definitions state))))))
 ; Missing VALUES are nil, and extra ones are ignored, as by APPLY$.
 (defun pythia-apply (fn values fuel depth definitions state)
   (let ((definition (and fuel
                          (symbolp fn)
                          (if (member-eq fn *pythia-appliers*)
                              (pythia-definition fn (w state))
                            (cdr (assoc-eq fn definitions))))))
     (cond ((consp fn)
            (pythia-value (car (last fn)) (pairlis$ (cadr fn) values) fuel depth definitions state))
           ((eq fn 'apply$)
            (pythia-apply (car values) (true-list-fix (cadr values)) fuel depth definitions state))
           ((not (or definition (function-symbolp fn (w state)))) (mv fn nil fuel))
           ((not definition)
            (mv-let (erp value) (magic-ev-fncall fn (take (arity fn (w state)) values) state t (not fuel))
              (mv (and erp fn) value fuel)))
           ((or (< fuel 0) (< depth 0)) (mv fn nil -1))
           (t (pythia-value (cdr definition) (pairlis$ (car definition) values)
                            fuel (1- depth) definitions state)))))
 (defun pythia-values (terms alist fuel depth definitions state)
   (if (endp terms)
       (mv nil nil fuel)
     (mv-let (stuck first fuel) (pythia-value (car terms) alist fuel depth definitions state)
       (if stuck
           (mv stuck nil fuel)
         (mv-let (stuck rest fuel) (pythia-values (cdr terms) alist fuel depth definitions state)
           (mv stuck (cons first rest) fuel)))))))

; Returns (STUCK VALUE FUEL). host.lsp makes that nil on an error in raw Lisp, such as a full stack.
(defun pythia-run (term alist fuel depth model state)
  (mv-list 3 (pythia-value term alist fuel depth (access pythia-model model :definitions) state)))

; Returns (mv OBSTACLE VALUE), where OBSTACLE is nil or a message.
(defun pythia-evaluate (term alist model state)
  (let* ((brief (pythia-run term alist *pythia-fuel* *pythia-depth* model state))
         (is-long (and (car brief) (< (caddr brief) 0)))
         (is-patient (access pythia-model model :is-patient))
         (plenty (expt 2 60))
         (run (if (and is-long is-patient)
                  (pythia-run term alist (if (access pythia-model model :is-live) nil plenty) plenty
                              model state)
                brief)))
    (mv (cond ((null run) "ACL2 ran out of stack or memory on these values.")
              ((and is-long (not is-patient)) "that would take long.  (PYTHIA-LAST) waits for it.")
              ((car run) (msg "ACL2 cannot run ~x0 on these values." (car run)))
              (t nil))
        (cadr run))))

; :CONFIRMED if TERM is nil on each of ALISTS, :WRONG if it holds on one, and otherwise a message.
(defun pythia-confirm (term alists model state)
  (if (endp alists)
      :confirmed
    (mv-let (obstacle value) (pythia-evaluate term (car alists) model state)
      (let ((others (pythia-confirm term (cdr alists) model state)))
        (cond ((or (eq others :wrong) (and value (not obstacle))) :wrong)
              (t (or obstacle others)))))))

; Proofs

; Whether ACL2 accepts EVENT within these limits. It prints nothing, and leaves the world as it was.
; watch.lsp keeps it from counting as the user's last proof.
(defun pythia-prove (event steps seconds state)
  (mv-let (erp result state)
    (revert-world
     (state-global-let*
      ((inhibit-output-lst *valid-output-names*) (gag-mode nil) (print-clause-ids nil) (ld-skip-proofsp nil))
      (trans-eval-no-warning
       `(with-prover-time-limit ,seconds (with-prover-step-limit! ,steps (encapsulate () (logic) ,event)))
       'pythia state t)))
    (value (and (not erp) (not (cadr result))))))

; :PROVED if ACL2 accepts each of REPLAYS, and otherwise a message. They speak of WORLD.
(defun pythia-replay (replays world is-patient state)
  (cond ((endp replays) (value :proved))
        ((not (equal world (w state))) (value "a proof would need definitions that have been undone."))
        ((null (car replays)) (value "Pythia has no proof of it to offer ACL2."))
        (t (er-let* ((is-proved (if is-patient
                                    (pythia-prove (car replays) 20000000 60 state)
                                  (pythia-prove (car replays) 500000 2 state))))
             (if is-proved
                 (pythia-replay (cdr replays) world is-patient state)
               (value (if is-patient
                          "ACL2 did not find the proof that it fails on these values."
                        "ACL2 found no quick proof of it.  (PYTHIA-LAST) tries for longer.")))))))
