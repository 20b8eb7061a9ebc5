; What is kept of a failed proof, and the goals to check that come of it.

(in-package "ACL2")
(include-book "answer" :load-compiled-file nil)
(program)
(set-state-ok t)

; LEAPS are the steps that may turn a true goal into a false one, latest first.
; They and CHECKPOINTS are pairs (ORIGIN . CLAUSE).
(defrec pythia-failure (goal world leaps checkpoints) t)

(defconst *pythia-most-of-a-kind* 3)

(defun pythia-theorem-ctx-p (ctx)
  (or (and (consp ctx) (eq (car ctx) 'defthm)) (equal ctx "( THM ...)")))

(defun pythia-new-failure (name form term world)
  (make pythia-failure
        :goal (make pythia-goal :name name :form (or form (untranslate term t world)) :term term)
        :world world))

; Takes the arguments of PROVE. Nil unless that proves a THM or DEFTHM.
(defun pythia-prover-failure (term pspv hints ens world ctx state)
  (declare (ignore hints ens state))
  (and (pythia-theorem-ctx-p ctx)
       (pythia-new-failure (and (consp ctx) (cdr ctx)) (access prove-spec-var pspv :displayed-goal)
                           term world)))

; Takes the arguments of PROOF-BUILDER, which runs :INSTRUCTIONS.
(defun pythia-builder-failure (name form term classes instructions world state)
  (declare (ignore classes instructions state))
  (pythia-new-failure name form term world))

; The prover takes back a leap from before the first induction, unless it is told to go on.
(defun pythia-add-leap (how clauses pspv failure)
  (if (or (access prove-spec-var pspv :otf-flg)
          (assoc-eq 'being-proved-by-induction (access prove-spec-var pspv :pool)))
      (change pythia-failure failure
              :leaps (acons (msg "the prover generalised too far.  This goal, which it reached by ~@0" how)
                            (car clauses)
                            (access pythia-failure failure :leaps)))
    failure))

(defun pythia-first-few (list)
  (take (min (length list) *pythia-most-of-a-kind*) list))

(defun pythia-checkpoints (stack)
  (and (consp stack)
       (acons (let ((id (access gag-info (car stack) :clause-id)))
                (msg "the prover ~#0~[generalised too far~/forced a hypothesis that need not hold~].  This ~
                      goal, the key checkpoint ~@1"
                     (min 1 (access clause-id id :forcing-round))
                     (tilde-@-clause-id-phrase id)))
              (access gag-info (car stack) :clause)
              (pythia-checkpoints (cdr stack)))))

(defun pythia-add-checkpoints (failure state)
  (let ((gag (f-get-global 'gag-state state)))
    (change pythia-failure failure
            :checkpoints (and gag
                              (pythia-checkpoints
                               (pythia-first-few
                                (revappend (access gag-state gag :sub-stack)
                                           (reverse (access gag-state gag :top-stack)))))))))

(defun pythia-clause-goals (pairs world)
  (and (consp pairs)
       (let* ((clause (cdar pairs))
              (term (if (cdr clause)
                        (fcons-term* 'implies
                                     (conjoin (dumb-negate-lit-lst (butlast clause 1)))
                                     (car (last clause)))
                      (disjoin clause))))
         (cons (make pythia-goal :form (untranslate term t world) :term term :origin (caar pairs))
               (pythia-clause-goals (cdr pairs) world)))))

(defun pythia-failure-goals (failure world)
  (let ((leaps (reverse (access pythia-failure failure :leaps))))
    (cons (access pythia-failure failure :goal)
          (pythia-clause-goals (append (pythia-first-few leaps)
                                       (access pythia-failure failure :checkpoints))
                               world))))

(defun pythia-changed-function (fns old new)
  (cond ((endp fns) nil)
        ((and (function-symbolp (car fns) new)
              (equal (getpropc (car fns) 'unnormalized-body nil old)
                     (getpropc (car fns) 'unnormalized-body nil new)))
         (pythia-changed-function (cdr fns) old new))
        (t (car fns))))

(defun pythia-goal-terms (goals)
  (and (consp goals)
       (cons (access pythia-goal (car goals) :term) (pythia-goal-terms (cdr goals)))))
