; Watches ACL2's events, to keep the last failure and the local witnesses of each ENCAPSULATE.
; Loaded in raw Lisp by pythia.lisp, whose stubs PYTHIA-LAST-FAILURE and PYTHIA-ENCAPSULATES it replaces.
;
; ACL2's hook FINALIZE-EVENT-USER is told neither the conjecture nor the goals that come of
; generalising, so some of ACL2's functions are wrapped, as TRACE$ does. Every wrapper returns just what
; the original returned.

(in-package "ACL2")

(defvar *pythia-originals* nil)

(defun pythia-wrap (name wrapper)
  (unless (assoc name *pythia-originals*)
    (push (cons name (symbol-function name)) *pythia-originals*))
  (let ((original (cdr (assoc name *pythia-originals*))))
    (setf (symbol-function name)
          (lambda (&rest arguments)
            ; The wrappers outlast an undoing of the book.
            (if (getpropc 'pythia-after-failure 'formals nil (w *the-live-state*))
                (funcall wrapper original arguments)
              (apply original arguments))))))

; Proofs

(defvar *pythia-failure* nil)  ; what PYTHIA-LAST-FAILURE gives
(defvar *pythia-attempt* nil)  ; the PYTHIA-FAILURE of the proof under way, or of one that just failed
(defvar *pythia-proofs* 0)     ; how many proofs are under way, since a hint may run the prover
(defvar *pythia-purpose* nil)  ; gives the subject of the next proof, from its term

(defun pythia-last-failure (state)
  (mv (or *pythia-attempt* *pythia-failure*) state))

; PURPOSE takes the term, and then the arguments of a function that calls the prover.
(defun pythia-watch-purpose (purpose)
  (lambda (original arguments)
    (let ((*pythia-purpose* (lambda (term) (apply purpose term arguments))))
      (apply original arguments))))

; An attempt counts as failed until it succeeds, so that an interrupted one can be checked too.
(defun pythia-attempt (term subject world original arguments)
  (let ((*pythia-proofs* (1+ *pythia-proofs*)))
    (when (= *pythia-proofs* 1)
      (setq *pythia-attempt*
            (pythia-new-failure (if *pythia-purpose* (funcall *pythia-purpose* term) subject) world)))
    (mv-let (erp value state) (apply original arguments)
      (progn (when (and (= *pythia-proofs* 1) (not erp)) (setq *pythia-attempt* nil))
             (mv erp value state)))))

(defun pythia-update-attempt (update)
  (when *pythia-attempt* (ignore-errors (setq *pythia-attempt* (funcall update *pythia-attempt*)))))

(defun pythia-watch-prover (original arguments)
  (destructuring-bind (term pspv hints ens world ctx state) arguments
    (declare (ignore hints ens state))
    (mv-let (erp value state) (pythia-attempt term (pythia-prover-subject term pspv ctx) world
                                              original arguments)
      (progn (when (and erp (= *pythia-proofs* 0))
               (pythia-update-attempt (lambda (attempt) (pythia-add-checkpoints attempt state)))
               (pythia-update-attempt (lambda (attempt) (pythia-derive-goals attempt state))))
             (mv erp value state)))))

; This runs :INSTRUCTIONS, of an event or of a hint.
(defun pythia-watch-builder (original arguments)
  (destructuring-bind (name form term classes instructions world state) arguments
    (declare (ignore classes instructions state))
    (pythia-attempt term (pythia-formula name form term) world original arguments)))

(defun pythia-watch-step (how)
  (lambda (original arguments)
    (mv-let (signal clauses ttree pspv) (apply original arguments)
      (progn (when (and (= *pythia-proofs* 1) (eq signal 'hit))
               (pythia-update-attempt (lambda (attempt) (pythia-add-leap how clauses pspv attempt))))
             (mv signal clauses ttree pspv)))))

(defun pythia-watch-hints (original arguments)
  (when (= *pythia-proofs* 1)
    (pythia-update-attempt (lambda (attempt) (pythia-add-instance (fourth arguments) attempt))))
  (apply original arguments))

(pythia-wrap 'prove 'pythia-watch-prover)
(pythia-wrap 'proof-builder 'pythia-watch-builder)
(pythia-wrap 'prove-guard-clauses
             (pythia-watch-purpose (lambda (term names &rest more)
                                     (declare (ignore term more))
                                     (list :guards names))))
(pythia-wrap 'prove-termination
             (pythia-watch-purpose (lambda (term &rest arguments)
                                     (declare (ignore term))
                                     (cons :measures (take 5 arguments)))))
(pythia-wrap 'prove-corollaries
             (pythia-watch-purpose (lambda (term name &rest more)
                                     (declare (ignore more))
                                     (pythia-corollary-subject name term))))
(pythia-wrap 'generalize-clause (pythia-watch-step "generalising"))
(pythia-wrap 'fertilize-clause (pythia-watch-step "using an equality and dropping it"))
(pythia-wrap 'eliminate-irrelevance-clause (pythia-watch-step "dropping hypotheses"))
(pythia-wrap 'apply-top-hints-clause 'pythia-watch-hints)

; Events

(defvar *pythia-is-fresh* nil) ; whether *PYTHIA-FAILURE* is why the events around it are about to fail
(defvar *pythia-begun* nil)    ; the LD level of an event that has begun, until one ends
(defvar *pythia-seen* nil)     ; the last entry of LD's history that was looked at

(defun pythia-settle (failure)
  (setq *pythia-failure* failure *pythia-attempt* nil *pythia-is-fresh* t))

(defun pythia-watch-start (original arguments)
  (when (= *pythia-proofs* 0)
    (when *pythia-attempt* (pythia-settle *pythia-attempt*))
    (setq *pythia-is-fresh* nil *pythia-begun* (f-get-global 'ld-level *the-live-state*)))
  (apply original arguments))

(defun pythia-watch-summary (original arguments)
  (let ((state (apply original arguments))
        (attempt *pythia-attempt*))
    (when (= *pythia-proofs* 0)
      (setq *pythia-begun* nil)
      (cond ((not (car arguments)) (setq *pythia-attempt* nil *pythia-is-fresh* nil))
            (attempt
             (pythia-settle attempt)
             (unless (ignore-errors
                       (let ((*hard-error-returns-nilp* nil))
                         (eq :done (catch 'raw-ev-fncall (pythia-after-failure attempt state) :done))))
               (format t "~&Pythia: the automatic check met an error, and was skipped.~%")))
            ((not *pythia-is-fresh*) (pythia-settle (pythia-unproved (car (last arguments 2)))))))
    state))

(defun pythia-failed-event-p (entry)
  (and (pythia-event-p (ld-history-entry-input entry))
       (or (ld-history-entry-error-flg entry)
           (and (equal (ld-history-entry-stobjs-out entry) *error-triple-sig*)
                (car (ld-history-entry-value entry))))))

; An event has no summary if it is cut short, or if ACL2 cannot expand it.
(defun pythia-watch-command (original arguments)
  (let* ((state *the-live-state*)
         (entry (car (ld-history state))))
    (when (= *pythia-proofs* 0)
      (cond (*pythia-attempt* (pythia-settle *pythia-attempt*))
            ((and *pythia-begun* (<= (f-get-global 'ld-level state) *pythia-begun*))
             (pythia-settle "The last event to fail was cut short outside a proof"))
            ((and (not *pythia-is-fresh*) (not (eq entry *pythia-seen*)) (pythia-failed-event-p entry))
             (pythia-settle (pythia-unproved (car (ld-history-entry-input entry))))))
      (setq *pythia-seen* entry *pythia-is-fresh* nil *pythia-begun* nil))
    (apply original arguments)))

; :PSO begins as an event does, and prints a summary again.
(defun pythia-watch-replay (original arguments)
  (let ((*pythia-proofs* (1+ *pythia-proofs*)))
    (apply original arguments)))

(pythia-wrap 'print-saved-output 'pythia-watch-replay)
(pythia-wrap 'initialize-summary-accumulators 'pythia-watch-start)
(pythia-wrap 'print-summary 'pythia-watch-summary)
(pythia-wrap 'ld-read-command 'pythia-watch-command)

; Witnesses

(defvar *pythia-encapsulates* nil)
(defvar *pythia-inside* nil) ; the world after a first pass that was proved, until the second begins

(defun pythia-encapsulates (state)
  (mv *pythia-encapsulates* state))

(defun pythia-keep-passes (before inside after)
  (let ((names (loop for tail on after
                     until (eq tail before)
                     when (eq (cadar tail) 'constrainedp) collect (caar tail))))
    (when names
      (push (make pythia-passes :names names :before before :inside inside :after after)
            *pythia-encapsulates*))))

(defun pythia-watch-pass (original arguments)
  (let ((caller (first arguments))
        (is-proved (not (third arguments)))
        (follows-first-pass (eighth arguments))
        (before (w *the-live-state*))
        (inside (shiftf *pythia-inside* nil)))
    (mv-let (erp value state) (apply original arguments)
      (progn (cond (erp)
                   ((and (eq caller 'encapsulate-pass-1) is-proved) (setq *pythia-inside* (w state)))
                   ((and (eq caller 'encapsulate-pass-2) follows-first-pass inside)
                    (pythia-keep-passes before inside (w state))))
             (mv erp value state)))))

(pythia-wrap 'process-embedded-events 'pythia-watch-pass)

; Replays

; What :PSO and the like show of the user's last proof, and what an event around this one counts on.
(defparameter *pythia-kept-globals*
  '(saved-output-reversed saved-output-p gag-state gag-state-saved proof-tree accumulated-ttree
    accumulated-warnings last-event-data last-step-limit ld-redefinition-action))

(defun pythia-watch-own-proof (original arguments)
  (let ((symbols (remove-if-not #'boundp (mapcar (lambda (it) (global-symbol it)) *pythia-kept-globals*)))
        (*pythia-encapsulates* *pythia-encapsulates*)
        (*pythia-inside* nil))
    (progv symbols (mapcar #'symbol-value symbols)
      (f-put-global 'ld-redefinition-action nil *the-live-state*)
      (pythia-watch-replay original arguments))))

(pythia-wrap 'pythia-prove 'pythia-watch-own-proof)
