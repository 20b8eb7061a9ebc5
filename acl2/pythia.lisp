; Pythia at the ACL2 prompt: PYTHIA, PYTHIA-LAST and PYTHIA-AUTO. See docs/acl2.md.

(in-package "ACL2")
(include-book "export" :load-compiled-file nil)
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
                       :SYMBOLIC and :CONCRETE; :EXPLAIN and :REPAIR T or NIL."
             (car options) (cadr options)))
        (t (er-let* ((rest (pythia-flags (remove-keyword (car options) (cddr options)) ctx state)))
             (value (append (pythia-option-flags (car options) (cadr options)) rest))))))

; Seconds after which the binary is taken to hang; 0 if the user set no limit on the clock.
(defun pythia-patience (options goals)
  (let ((timeout (cond ((assoc-keyword :timeout options) (cadr (assoc-keyword :timeout options)))
                       ((assoc-keyword :rlimit options) 0)
                       (t 5))))
    (if (= timeout 0) 0 (+ 4 (ceiling (* timeout (+ 1 (/ (length goals) 4))) 1)))))

; Running the binary

(defun pythia-export-goals (goals known channel state)
  (if (endp goals)
      state
    (mv-let (known state)
      (pythia-export-conjecture (access pythia-goal (car goals) :name)
                                (access pythia-goal (car goals) :form)
                                (access pythia-goal (car goals) :term)
                                nil known channel state)
      (pythia-export-goals (cdr goals) known channel state))))

; Replaced by host.lsp. Returns (STATUS BINARY ANSWER), where STATUS is an exit status or a keyword.
(defun pythia-exchange (goals flags seconds state)
  (declare (ignore goals flags seconds))
  (mv nil state))

(defun pythia-fault (status binary answer seconds)
  (let ((is-answer (and (true-listp answer) (eq (car answer) :pythia-answer))))
    (cond ((eq status :missing)
           (msg "cannot find the program ~x0.  Set the environment variable PYTHIA to its path, or run ~
                 `pythia install-book' again." binary))
          ((eq status :no-folder) "cannot make a temporary folder.  Check the environment variable TMPDIR.")
          ((and is-answer (not (and (eql (cadr answer) 1) (equal (caddr answer) *pythia-version*))))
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

; The first of GOALS is the conjecture, and the others are from its proof. Returns a keyword.
(defun pythia-check (goals options after-failure ctx state)
  (er-let* ((flags (pythia-flags options ctx state)))
    (let ((seconds (pythia-patience options goals)))
      (mv-let (reply state) (pythia-exchange goals flags seconds state)
        (let ((fault (pythia-fault (car reply) (cadr reply) (caddr reply) seconds)))
          (if fault
              (pprogn (pythia-say "~@0" fault) (mv t nil state))
            (pythia-print-results goals (cdddr (caddr reply)) after-failure
                                  (not (eq ctx 'pythia-auto)) state)))))))

(defun pythia-fn (form options state)
  (er-let* ((term (translate form t t t 'pythia (w state) state)))
    (pythia-check (list (make pythia-goal :form form :term term)) options nil 'pythia state)))

(defmacro pythia (form &rest options)
  `(pythia-fn ',form ',options state))

; Failed proofs

; Replaced by host.lsp.
(defun pythia-last-failure (state)
  (mv nil state))

(defun pythia-last-fn (options state)
  (mv-let (failure state) (pythia-last-failure state)
    (if (atom failure)
        (er soft 'pythia-last
            "~#0~[No proof of a THM or DEFTHM has failed since Pythia was loaded~/The last THM or ~
             DEFTHM to fail did so outside its proof.  Give its formula to PYTHIA~]."
            (if failure 1 0))
      (let* ((goals (pythia-failure-goals failure (w state)))
             (old (access pythia-failure failure :world))
             (reached (mv-let (known records)
                        (pythia-closure (all-fnnames-lst (pythia-goal-terms goals)) nil nil old)
                        (declare (ignore records))
                        (strip-cars known)))
             (gone (pythia-changed-function reached old (w state))))
        (if gone
            (er soft 'pythia-last
                "The failed proof used ~x0, whose definition has been undone since, as happens when an ~
                 ENCAPSULATE or PROGN fails.  Submit (PYTHIA-AUTO T) and try the event again."
                gone)
          (pythia-check goals options t 'pythia-last state))))))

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
      (mv-let (erp outcome state)
        (pythia-check (pythia-failure-goals failure (w state)) options t 'pythia-auto state)
        (declare (ignore erp outcome))
        state))))

(defun pythia-auto-fn (on options state)
  (er-progn (pythia-flags options 'pythia-auto state)
            (pprogn (f-put-global 'pythia-auto (and on (append options '(:timeout 1))) state)
                    (value (if on :on :off)))))

(defmacro pythia-auto (on &rest options)
  (declare (xargs :guard (booleanp on)))
  `(pythia-auto-fn ,on ',options state))

(defttag :pythia)

(progn! (set-raw-mode t)
        (let ((*load-verbose* nil))
          (load (concatenate 'string (cbd) "host.lsp"))))
