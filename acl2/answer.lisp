; Goals, and the printing of what Pythia says of them.

(in-package "ACL2")
(include-book "obligation" :load-compiled-file nil)
(program)
(set-state-ok t)

; A conjecture has a TITLE, and perhaps a NAME. A goal from a failed proof has an ORIGIN instead, which
; tells how the proof came to it. A guard or measure conjecture also has a MARKED term, and MEASURES.
; DRAWN maps the variables of :WITH to their terms, which FORM binds and TERM does not.
(defrec pythia-goal (name title origin form term marked measures drawn) t)

; What the binary says of one goal; src/report/answer.rs writes it.
(defrec pythia-result (verdict summary counterexamples lines worth replays) t)

(defun pythia-under (drawn term)
  (if (endp drawn)
      term
    (make-lambda-application (list (caar drawn)) (pythia-under (cdr drawn) term) (list (cdar drawn)))))

(defun pythia-whole-term (goal)
  (pythia-under (access pythia-goal goal :drawn) (access pythia-goal goal :term)))

(defun pythia-goal-terms (goals)
  (and (consp goals)
       (append (cons (access pythia-goal (car goals) :term)
                     (strip-cdrs (access pythia-goal (car goals) :drawn)))
               (pythia-goal-terms (cdr goals)))))

(defun pythia-goal-callees (goals)
  (pythia-callees (pythia-logical-list (pythia-goal-terms goals) nil) nil))

; The conjectures, which come first.
(defun pythia-own-goals (goals)
  (and (consp goals)
       (access pythia-goal (car goals) :title)
       (cons (car goals) (pythia-own-goals (cdr goals)))))

(defun pythia-print-lines (lines state)
  (if (endp lines)
      state
    (pprogn (princ$ (car lines) (standard-co state) state)
            (newline (standard-co state) state)
            (pythia-print-lines (cdr lines) state))))

(defmacro pythia-say (string &rest arguments)
  `(fms "Pythia: ~@0~|" (list (cons #\0 (msg ,string ,@arguments))) (standard-co state) state nil))

; Prints a line that is as wide as those of the binary around it.
(defun pythia-add (message state)
  (mv-let (erp column state)
    (state-global-let* ((fmt-soft-right-margin 150 set-fmt-soft-right-margin)
                        (fmt-hard-right-margin 160 set-fmt-hard-right-margin))
                       (mv-let (column state)
                         (fmt1 "  ~@0~|" (list (cons #\0 message)) 0 (standard-co state) state nil)
                         (value column)))
    (declare (ignore erp column))
    state))

; Counterexamples

; Adds the values of the variables that are DRAWN to ALIST, as far as ACL2 can compute them.
(defun pythia-with-drawn (drawn alist model state)
  (if (endp drawn)
      alist
    (mv-let (obstacle value) (pythia-evaluate (cdar drawn) alist model state)
      (if obstacle alist (pythia-with-drawn (cdr drawn) (acons (caar drawn) value alist) model state)))))

; In lower case, like the lines around them.
(defun pythia-print-drawn (variables alist state)
  (if (or (endp variables) (not (assoc-eq (car variables) alist)))
      state
    (let ((form (maybe-kwote (cdr (assoc-eq (car variables) alist)))))
      (mv-let (erp value state)
        (state-global-let* ((print-case :downcase set-print-case))
                           (pprogn (pythia-add (msg "  ~x0 = ~Y12" (car variables) form nil) state)
                                   (value nil)))
        (declare (ignore erp value))
        (pythia-print-drawn (cdr variables) alist state)))))

(defun pythia-print-counterexamples (counterexamples goal model state)
  (let* ((drawn (access pythia-goal goal :drawn))
         (alist (pythia-with-drawn drawn (caar counterexamples) model state))
         (culprit (and (access pythia-goal goal :marked)
                       (subsetp-eq (strip-cars drawn) (strip-cars alist))
                       (pythia-culprit (access pythia-goal goal :marked) (access pythia-goal goal :measures)
                                       alist model state))))
    (pprogn (if culprit (pythia-add culprit state) state)
            (pythia-print-drawn (strip-cars drawn) alist state)
            (pythia-print-lines (cdar counterexamples) state)
            (if (cdr counterexamples)
                (pprogn (newline (standard-co state) state)
                        (pythia-print-counterexamples (cdr counterexamples) goal model state))
              state))))

; Prints that GOAL is false, unless ACL2 disagrees. CHECK is what PYTHIA-CONFIRM or PYTHIA-REPLAY said.
; Returns :FALSE, :UNCONFIRMED or :BUG.
(defun pythia-print-refutation (goal result check model state)
  (let ((found (access pythia-result result :counterexamples))
        (form (access pythia-goal goal :form)))
    (if (eq check :wrong)
        (pprogn (pythia-say "*** THIS IS A BUG IN PYTHIA. ***~|It offered ~X01 against ~X21, but ACL2 ~
                             does not get NIL.  Nothing is known of the conjecture.  Please report this."
                            (strip-cars found) nil form)
                (value :bug))
      (pprogn
       (if (access pythia-goal goal :title)
           (pythia-say "~@0 is false." (access pythia-goal goal :title))
         (pythia-say "~@0, is false:~|~%~Y12~|" (access pythia-goal goal :origin) form nil))
       (pythia-print-counterexamples found goal model state)
       (pythia-print-lines (access pythia-result result :lines) state)
       (if (access pythia-goal goal :measures)
           (pythia-add "Either the recursion may not end, or it needs another measure." state)
         state)
       (case check
         (:confirmed
          (pprogn (pythia-add (msg "Confirmed: ACL2 evaluates it to NIL on these values~#0~[~/, given ~
                                    that reading of ~&1~]."
                                   (if (access pythia-model model :readings) 1 0)
                                   (access pythia-model model :readings))
                              state)
                  (value :false)))
         (:proved (pprogn (pythia-add "Confirmed: ACL2 proved that it fails as shown." state) (value :false)))
         (otherwise (pprogn (pythia-say "not confirmed, since ~@0" check) (value :unconfirmed))))))))

; WITNESSED is WORLD with local witnesses. Where replays come, the readings may be others, so neither
; those nor attachments are run.
(defun pythia-refute (goal result world witnessed is-patient state)
  (let* ((replays (access pythia-result result :replays))
         (model (pythia-new-model (pythia-goal-callees (list goal)) (if replays world witnessed)
                                  (and is-patient (not replays)) state)))
    (er-let* ((check (if replays
                         (pythia-replay replays world is-patient state)
                       (value (pythia-confirm (pythia-whole-term goal)
                                              (strip-cars (access pythia-result result :counterexamples))
                                              model state)))))
      (pythia-print-refutation goal result check model state))))

; No counterexample

; A scope that was covered under :WITH is none of the conjecture's.
(defun pythia-print-summaries (goals results state)
  (if (or (endp goals) (endp results))
      state
    (let ((drawn (strip-cars (access pythia-goal (car goals) :drawn))))
      (pprogn (pythia-say "~@0~#1~[~/ with ~&2 drawn as asked~]~S3" (access pythia-goal (car goals) :title)
                          (if drawn 1 0) drawn (access pythia-result (car results) :summary))
              (pythia-print-lines (access pythia-result (car results) :lines) state)
              (if drawn (pythia-add (msg "That says nothing of other values of ~&0." drawn) state) state)
              (pythia-print-summaries (cdr goals) (cdr results) state)))))

; The verdict that says least.
(defun pythia-weakest (goals results)
  (let ((verdicts (strip-cars (take (length goals) results))))
    (cond ((member-eq :unsupported verdicts) :unsupported)
          ((or (member-eq :unknown verdicts) (access pythia-goal (car goals) :drawn)) :unknown)
          (t :none-in-scope))))

; Nil if each of GOALS was really searched, and otherwise why one was not.
(defun pythia-flaw (goals results)
  (and (consp goals)
       (let ((worth (access pythia-result (car results) :worth)))
         (cond ((stringp worth) worth)
               ((not (eq worth t)) "it was not searched")
               ((access pythia-goal (car goals) :drawn) "only the values of :WITH were tried")
               (t (pythia-flaw (cdr goals) (cdr results)))))))

(defun pythia-print-outlook (goals results state)
  (let* ((own (pythia-own-goals goals))
         (flaw (pythia-flaw own results)))
    (if flaw
        (pythia-say "that does not tell why the proof failed, since ~@0." flaw)
      (pythia-say "nothing false was found~#0~[~/ in it or its checkpoints~], so a lemma is probably missing."
                  (if (or (equal own goals) (pythia-flaw goals results)) 0 1)))))

; The binary stops at the first false goal, so only the last result can be one.
(defun pythia-print-results (goals results after-failure world witnessed is-patient state)
  (let* ((own (pythia-own-goals goals))
         (last-goal (nth (1- (length results)) goals))
         (last-result (car (last results)))
         (is-false (eq (access pythia-result last-result :verdict) :false)))
    (if (and is-false (access pythia-goal last-goal :title))
        (pythia-refute last-goal last-result world witnessed is-patient state)
      (pprogn
       (pythia-print-summaries own results state)
       (if is-false
           (er-let* ((outcome (pythia-refute last-goal last-result world witnessed is-patient state)))
             (value (if (eq outcome :bug) :bug :false-checkpoint)))
         (pprogn (if after-failure (pythia-print-outlook goals results state) state)
                 (value (pythia-weakest own results))))))))
