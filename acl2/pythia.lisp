; Pythia at the ACL2 prompt: PYTHIA, PYTHIA-LAST and PYTHIA-AUTO. See docs/acl2.md.

(in-package "ACL2")
(include-book "failure" :load-compiled-file nil)
(include-book "binary" :load-compiled-file nil)
(program)
(set-state-ok t)

; Options

(defun pythia-decimal (n)
  (coerce (explode-nonnegative-integer n 10 nil) 'string))

(defun pythia-scope-flags (pairs)
  (cond ((atom pairs) (if pairs :bad nil))
        ((and (true-listp (car pairs))
              (= (length (car pairs)) 2)
              (symbolp (caar pairs))
              (natp (cadar pairs))
              (subsetp (coerce (symbol-name (caar pairs)) 'list)
                       (coerce "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_+*/.?!%" 'list)))
         (let ((rest (pythia-scope-flags (cdr pairs))))
           (if (eq rest :bad)
               :bad
             (cons (concatenate 'string "--scope=" (symbol-name (caar pairs)) "="
                                (pythia-decimal (cadar pairs)))
                   rest))))
        (t :bad)))

; The flags for one option, or :BAD.
(defun pythia-option-flags (key value)
  (cond ((or (and (member-eq key '(:scope :rlimit :seed :count)) (natp value))
             (and (member-eq key '(:bitwidth :jobs)) (posp value) (<= value 4096)))
         (list (concatenate 'string "--" (string-downcase (symbol-name key))) (pythia-decimal value)))
        ((eq key :scope) (pythia-scope-flags value))
        ((and (eq key :timeout) (rationalp value) (<= 0 value))
         (list "--timeout" (concatenate 'string (pythia-decimal (ceiling (* 1000 value) 1)) "e-3")))
        ((and (eq key :engine)
              (symbolp value)
              (member-equal (symbol-name value) '("AUTO" "RELATIONAL" "SYMBOLIC" "CONCRETE")))
         (list "--engine" (string-downcase (symbol-name value))))
        ((and (eq key :explain) (booleanp value)) (and value '("--explain")))
        ((and (eq key :repair) (booleanp value)) (and (not value) '("--no-repair")))
        ((and (eq key :with) (doublet-listp value) (arglistp (strip-cars value))) nil)
        (t :bad)))

; Of two options with one key, the first counts.
(defun pythia-flags (options ctx state)
  (cond ((not (keyword-value-listp options))
         (er soft ctx "Options are keywords, each with a value, unlike ~x0." options))
        ((endp options) (value nil))
        ((eq (pythia-option-flags (car options) (cadr options)) :bad)
         (er soft ctx "~x0 ~x1 is not an option.  :SCOPE takes a natural number or a list such as ((X ~
                       2) (Y 3)); :RLIMIT, :SEED and :COUNT a natural number; :BITWIDTH and :JOBS ~
                       one from 1 to 4096; ~
                       :TIMEOUT seconds, such as 2 or 1/2; :ENGINE one of :AUTO, :RELATIONAL, ~
                       :SYMBOLIC and :CONCRETE; :EXPLAIN and :REPAIR T or NIL; :WITH a list such as ((X ~
                       (CONS A B))), with each variable once."
             (car options) (cadr options)))
        (t (er-let* ((rest (pythia-flags (remove-keyword (car options) (cddr options)) ctx state)))
             (value (append (pythia-option-flags (car options) (cadr options)) rest))))))

; Seconds after which the binary is taken to hang; 0 if the user set no limit on the clock.
(defun pythia-patience (options goals)
  (let ((timeout (cond ((assoc-keyword :timeout options) (cadr (assoc-keyword :timeout options)))
                       ((assoc-keyword :rlimit options) 0)
                       (t 5))))
    (if (= timeout 0) 0 (+ 4 (ceiling (* timeout (+ 1 (/ (length goals) 4))) 1)))))

; Drawing variables from terms

(defun pythia-variables (goals)
  (all-vars1-lst (pythia-goal-terms goals) nil))

; Translates the terms of BINDINGS. Each variable must be one of USED, or be needed by a later term.
(defun pythia-translate-drawn (bindings used world ctx state)
  (if (endp bindings)
      (value nil)
    (er-let* ((term (translate (cadar bindings) t t t ctx world state))
              (early (value (intersection-eq (all-vars term) (strip-cars bindings))))
              (later (if early
                         (er soft ctx "The term for ~x0 uses ~&1, which :WITH has not drawn before it."
                             (caar bindings) early)
                       (pythia-translate-drawn (cdr bindings) used world ctx state))))
      (if (member-eq (caar bindings) (all-vars1-lst (strip-cdrs later) used))
          (value (acons (caar bindings) term later))
        (er soft ctx ":WITH draws ~x0, which is no variable of the conjecture." (caar bindings))))))

(defun pythia-closed-terms (terms)
  (cond ((endp terms) nil)
        ((all-vars (car terms)) (pythia-closed-terms (cdr terms)))
        (t (cons (car terms) (pythia-closed-terms (cdr terms))))))

; The binary looks for warrants among the outermost hypotheses, so those without variables are repeated.
(defun pythia-drawn-form (goal bindings world)
  (let* ((term (access pythia-goal goal :term))
         (closed (and (ffn-symb-p term 'implies) (pythia-closed-terms (flatten-ands-in-lit (fargn term 1)))))
         (form `(,(if (cdr bindings) 'let* 'let) ,bindings ,(access pythia-goal goal :form))))
    (if closed `(implies ,(untranslate (conjoin closed) t world) ,form) form)))

(defun pythia-draw (goals bindings drawn state)
  (and (consp goals)
       (cons (change pythia-goal (car goals)
                     :name nil :form (pythia-drawn-form (car goals) bindings (w state)) :drawn drawn)
             (pythia-draw (cdr goals) bindings drawn state))))

; The goals from a proof have variables of their own, and so are left out.
(defun pythia-drawn-goals (goals options world ctx state)
  (let ((bindings (cadr (assoc-keyword :with options)))
        (own (pythia-own-goals goals)))
    (if bindings
        (er-let* ((drawn (pythia-translate-drawn bindings (pythia-variables own) world ctx state)))
          (value (pythia-draw own bindings drawn state)))
      (value goals))))

; Running the binary

(defun pythia-export-goals (goals known world channel state)
  (if (endp goals)
      state
    (mv-let (known state)
      (pythia-export-conjecture (access pythia-goal (car goals) :name)
                                (access pythia-goal (car goals) :form)
                                (pythia-whole-term (car goals))
                                nil known world channel state)
      (pythia-export-goals (cdr goals) known world channel state))))

; Replaced by host.lsp. Returns (STATUS BINARY ANSWER), where STATUS is an exit status or a keyword.
(defun pythia-exchange (goals world flags seconds state)
  (declare (ignore goals world flags seconds))
  (mv nil state))

; Replaced by watch.lsp. Returns a list of PYTHIA-PASSES.
(defun pythia-encapsulates (state)
  (mv nil state))

(defun pythia-fault (status binary answer seconds)
  (let ((is-answer (and (true-listp answer) (eq (car answer) :pythia-answer))))
    (cond ((eq status :missing)
           (msg "cannot find the program ~x0.  Set the environment variable PYTHIA to its path, or run ~
                 `pythia install-book' again." binary))
          ((eq status :no-folder) "cannot make a temporary folder.  Check the environment variable TMPDIR.")
          ((and is-answer (not (and (eql (cadr answer) 2) (equal (caddr answer) *pythia-version*))))
           (msg "this book is of version ~s0, but ~x1 is of version ~s2.  Run `pythia install-book' ~
                 again, and restart ACL2." *pythia-version* binary (caddr answer)))
          ((eql status 124) (msg "~x0 gave no answer in ~x1 seconds, and was stopped." binary seconds))
          ((member status '(126 127)) (msg "cannot run ~x0." binary))
          ((eql status 130) "interrupted.")
          ((eql status 137)
           (msg "~x0 was killed, having run out of time or memory." binary))
          ((eql status 2)
           (msg "~x0 refused the request~#1~[~/, or is too old for this book~]." binary (if is-answer 0 1)))
          ((not (and (member status '(0 1 3)) is-answer (cdddr answer)))
           (msg "~x0 ended without an answer (exit status ~x1)." binary status))
          (t nil))))

; A repair restates a theorem. It makes no sense of what ACL2 derived, or of a theorem under :WITH.
(defun pythia-options-for (goal options)
  (if (or (access pythia-goal goal :marked) (access pythia-goal goal :drawn))
      (list* :repair nil options)
    options))

; GOALS are conjectures about WORLD, and then goals from their proof. Returns a keyword.
(defun pythia-check (goals world options after-failure ctx state)
  (er-let* ((goals (er-progn (pythia-flags options ctx state)
                             (pythia-drawn-goals goals options world ctx state)))
            (flags (pythia-flags (pythia-options-for (car goals) options) ctx state)))
    (mv-let (encapsulates state) (pythia-encapsulates state)
      (let ((witnessed (pythia-interpret (pythia-goal-callees goals) world encapsulates))
            (seconds (pythia-patience options goals)))
        (mv-let (reply state) (pythia-exchange goals witnessed flags seconds state)
          (let ((fault (pythia-fault (car reply) (cadr reply) (caddr reply) seconds)))
            (if fault
                (pprogn (pythia-say "~@0" fault) (mv t nil state))
              (with-guard-checking-error-triple
               nil
               (pythia-print-results goals (cdddr (caddr reply)) after-failure world witnessed
                                     (not (eq ctx 'pythia-auto)) state)))))))))

(defun pythia-fn (form options state)
  (er-let* ((term (translate form t t t 'pythia (w state) state)))
    (pythia-check (list (make pythia-goal :title "the conjecture" :form form :term term))
                  (w state) options nil 'pythia state)))

(defmacro pythia (form &rest options)
  `(pythia-fn ',form ',options state))

; Failed proofs

; Replaced by watch.lsp. Returns NIL, a PYTHIA-FAILURE, or a message that says why there is no goal.
(defun pythia-last-failure (state)
  (mv nil state))

; A failure is checked in the world of its proof. Where that is still in force, the present world will
; do, which is faster, and has what the user has defined for :WITH since.
(defun pythia-check-failure (failure options ctx state)
  (let* ((goals (pythia-failure-goals failure state))
         (old (access pythia-failure failure :world))
         (changed (pythia-redefined (pythia-reached (pythia-goal-callees goals) old) (w state))))
    (pprogn (if changed
                (pythia-say "the proof used an earlier definition of ~&0, and so does this check." changed)
              state)
            (pythia-check goals (if (and (not changed) (pythia-tail-p old (w state))) (w state) old)
                          options t ctx state))))

(defun pythia-last-fn (options state)
  (mv-let (failure state) (pythia-last-failure state)
    (cond ((f-get-global 'in-verify-flg state)
           (pythia-check (pythia-builder-goals state) (w state) options nil 'pythia-last state))
          ((null failure) (er soft 'pythia-last "No event has failed since Pythia was loaded."))
          ((msgp failure)
           (er soft 'pythia-last "~@0, so it left no goal to check.  PYTHIA takes any formula." failure))
          (t (pythia-check-failure failure options 'pythia-last state)))))

(defmacro pythia-last (&rest options)
  `(pythia-last-fn ',options state))

; Keeps quiet where the failure itself is not shown, as when a tool tries one proof after another.
(defun pythia-after-failure (failure state)
  (let ((options (and (f-boundp-global 'pythia-auto state) (f-get-global 'pythia-auto state))))
    (if (or (null options)
            (f-get-global 'certify-book-info state)
            (global-val 'include-book-path (w state))
            (ld-skip-proofsp state)
            (subsetp-eq '(error summary) (f-get-global 'inhibit-output-lst state)))
        state
      (mv-let (erp outcome state) (pythia-check-failure failure options 'pythia-auto state)
        (declare (ignore erp outcome))
        state))))

(defun pythia-auto-fn (on options state)
  (er-progn (pythia-flags options 'pythia-auto state)
            (if (assoc-keyword :with options)
                (er soft 'pythia-auto ":WITH is about one conjecture.  Give it to PYTHIA or PYTHIA-LAST.")
              (value nil))
            (pprogn (f-put-global 'pythia-auto (and on (append options '(:timeout 1))) state)
                    (value (if on :on :off)))))

(defmacro pythia-auto (on &rest options)
  (declare (xargs :guard (booleanp on)))
  `(pythia-auto-fn ,on ',options state))

(defttag :pythia)

(progn! (set-raw-mode t)
        (let ((*load-verbose* nil))
          (load (concatenate 'string (cbd) "host.lsp"))
          (load (concatenate 'string (cbd) "watch.lsp"))))
