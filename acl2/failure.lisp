; What is kept of a failed proof, and the goals to check that come of it.

(in-package "ACL2")
(include-book "answer" :load-compiled-file nil)
(program)
(set-state-ok t)

; SUBJECT is what was to be proved:
;   (:FORMULA TITLE NAME FORM TERM), (:GUARDS NAMES), (:MEASURES NAMES MACHINES MEASURES DOMAIN RELATION),
; or (:GOALS GOALS) once they are derived.
; LEAPS are the steps that may turn a true goal into a false one, latest first.
; They and CHECKPOINTS are pairs (ORIGIN . CLAUSE).
(defrec pythia-failure (subject world leaps checkpoints) t)

(defconst *pythia-most-of-a-kind* 3)

; Events

(defun pythia-event-title (ctx)
  (cond ((symbolp ctx) (msg "(~x0 ...)" ctx))
        ((and (consp ctx) (symbolp (car ctx))) (msg "(~x0 ~x1 ...)" (car ctx) (cdr ctx)))
        (t (msg "~@0" ctx))))

(defun pythia-unproved (ctx)
  (msg "The last event to fail, ~@0, did so outside a proof" (pythia-event-title ctx)))

; Also of a form that is meant for an event, but that ACL2 cannot expand.
(defun pythia-event-p (form)
  (and (consp form)
       (symbolp (car form))
       (or (member-eq (car form) (list* 'thm 'local 'verify-termination (primitive-event-macros)))
           (string-prefixp "DEF" (symbol-name (car form))))))

; Subjects

(defun pythia-formula (name form term)
  (list :formula (if name (msg "~x0" name) "the conjecture") name form term))

; The subject of a call of PROVE that proves no guard or measure conjecture.
(defun pythia-prover-subject (term pspv ctx)
  (let ((form (access prove-spec-var pspv :displayed-goal)))
    (cond ((and (consp ctx) (eq (car ctx) 'defthm)) (pythia-formula (cdr ctx) form term))
          ((equal ctx "( THM ...)") (pythia-formula nil form term))
          (t (list :formula (msg "the goal of ~@0" (pythia-event-title ctx)) nil nil term)))))

(defun pythia-corollary-subject (name term)
  (list :formula (msg "the claim that ~x0 implies its corollary" name) nil nil term))

(defun pythia-new-failure (subject world)
  (make pythia-failure :subject subject :world world))

; Goals from the proof

; The prover takes back a leap from before the first induction, unless it is told to go on.
(defun pythia-add-leap (how clauses pspv failure)
  (if (or (access prove-spec-var pspv :otf-flg)
          (assoc-eq 'being-proved-by-induction (access prove-spec-var pspv :pool)))
      (change pythia-failure failure
              :leaps (acons (msg "the prover generalised too far.  This goal, which it reached by ~@0" how)
                            (car clauses)
                            (access pythia-failure failure :leaps)))
    failure))

; The constraints that a :USE or :BY hint brings for a functional instance are further goals.
(defun pythia-add-instance (pspv failure)
  (let* ((hints (access prove-spec-var pspv :hint-settings))
         (hint (or (assoc-eq :use hints) (assoc-eq :by hints)))
         (constraints (and (true-listp hint) (nth 3 hint))))
    (if (and constraints (not (member-equal *t* constraints)))
        (change pythia-failure failure
                :leaps (acons "a functional instance does not meet its constraints.  This goal, which they ~
                               give"
                              constraints
                              (access pythia-failure failure :leaps)))
      failure)))

(defun pythia-first-few (list)
  (take (min (length list) *pythia-most-of-a-kind*) list))

; ACL2 writes <GOAL> for the conjecture itself.
(defun pythia-checkpoints (stack)
  (cond ((endp stack) nil)
        ((equal (access gag-info (car stack) :clause) '(<goal>)) (pythia-checkpoints (cdr stack)))
        (t (acons (let ((id (access gag-info (car stack) :clause-id)))
                    (msg "the prover ~#0~[cannot succeed this way~/forced a hypothesis that need not ~
                          hold~].  This goal, the key checkpoint ~@1"
                         (min 1 (access clause-id id :forcing-round))
                         (tilde-@-clause-id-phrase id)))
                  (access gag-info (car stack) :clause)
                  (pythia-checkpoints (cdr stack))))))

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
       (let ((term (pythia-clause-term (cdar pairs))))
         (cons (make pythia-goal :form (untranslate term t world) :term term :origin (caar pairs))
               (pythia-clause-goals (cdr pairs) world)))))

; Goals of a subject

(defun pythia-obligation-title (source kind names)
  (case-match source
    ((':guard (':guard fn)) (msg "the guard conjecture of the guard of ~@0" (pythia-function-title fn)))
    ((':guard (':type fn)) (msg "the guard conjecture of the types of ~@0" (pythia-function-title fn)))
    ((':measure (':domain fn)) (msg "the domain conjecture of the measure of ~x0" fn))
    ((& (& fn)) (msg "the ~s0 conjecture of ~@1" kind (pythia-function-title fn)))
    (& (msg "the ~s0 conjecture of ~&1" kind names))))

; Only the first goal gets the whole budget, so those of a body come first.
(defun pythia-obligation-goals (groups kind names measures world)
  (and (consp groups)
       (let* ((source (caar groups))
              (term (pythia-obligation (cdar groups)))
              (goal (make pythia-goal
                          :title (pythia-obligation-title source kind names)
                          :form (untranslate term t world)
                          :term term
                          :marked (termify-clause-set (cdar groups))
                          :measures measures))
              (others (pythia-obligation-goals (cdr groups) kind names measures world)))
         (if (and (consp source) (member-eq (caadr source) '(:body :relation)))
             (cons goal others)
           (append others (list goal))))))

(defun pythia-untranslate-values (alist world)
  (pairlis$ (strip-cars alist) (untranslate-lst (strip-cdrs alist) nil world)))

; Without the clauses that ACL2 takes for obvious.
(defun pythia-open-groups (clauses world state)
  (mv-let (open ttree) (clean-up-clause-set clauses (ens state) world nil state)
    (declare (ignore ttree))
    (pythia-by-source (or open clauses) nil)))

(defun pythia-subject-goals (subject world state)
  (case-match subject
    ((':formula title name form term)
     (list (make pythia-goal :title title :name name :form (or form (untranslate term t (w state)))
                 :term term)))
    ((':goals goals) goals)
    ((':guards names)
     (mv-let (clauses ttree) (guard-obligation-clauses names t :do-not-simplify world state)
       (declare (ignore ttree))
       (pythia-obligation-goals (pythia-open-groups clauses world state) "guard" names nil world)))
    ((':measures names machines measures domain relation)
     (pythia-obligation-goals
      (pythia-open-groups (measure-clauses-for-clique names machines measures domain relation t world)
                          world state)
      "measure" names (pythia-untranslate-values measures world) world))))

; This is much faster while the world of the proof is still installed.
(defun pythia-derive-goals (failure state)
  (change pythia-failure failure
          :subject (list :goals (pythia-subject-goals (access pythia-failure failure :subject)
                                                      (access pythia-failure failure :world)
                                                      state))))

(defun pythia-failure-goals (failure state)
  (append (pythia-subject-goals (access pythia-failure failure :subject)
                                (access pythia-failure failure :world)
                                state)
          (pythia-clause-goals (append (pythia-first-few (reverse (access pythia-failure failure :leaps)))
                                       (access pythia-failure failure :checkpoints))
                               (w state))))

; The conjecture of the interactive proof-builder, and its current goal if that is another.
(defun pythia-builder-goals (state)
  (let* ((first (car (access pc-state (car (last (state-stack))) :goals)))
         (current (car (access pc-state (car (state-stack)) :goals))))
    (append (pythia-subject-goals (pythia-formula nil nil (access goal first :conc)) (w state) state)
            (and current
                 (not (equal current first))
                 (pythia-clause-goals
                  (acons "the proof cannot succeed this way.  This goal, the current one"
                         (append (dumb-negate-lit-lst (access goal current :hyps))
                                 (list (access goal current :conc)))
                         nil)
                  (w state))))))

; Those of DEFINITIONS whose names mean other functions in WORLD.
(defun pythia-redefined (definitions world)
  (and (consp definitions)
       (let ((now (pythia-definition (caar definitions) world))
             (others (pythia-redefined (cdr definitions) world)))
         (if (and now (not (equal now (cdar definitions)))) (cons (caar definitions) others) others))))
