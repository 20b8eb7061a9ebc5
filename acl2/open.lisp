; What ACL2's world says of quantifiers, choices and constrained functions, and what it assumes unproved.

(in-package "ACL2")
(include-book "terms" :load-compiled-file nil)
(program)

; Events

(defun pythia-event (number wrld)
  (cddar (lookup-world-index 'event number wrld)))

(defun pythia-event-names (event)
  (let ((names (access-event-tuple-namex event)))
    (cond ((symbolp names) (list names))
          ((symbol-listp names) names)
          (t nil))))

; Adds the axioms and skipped proofs among the events FROM one number TO another. Halving keeps the stack low.
(defun pythia-unproved-between (from to found wrld)
  (cond ((> from to) found)
        ((< from to)
         (let ((middle (floor (+ from to) 2)))
           (pythia-unproved-between from middle (pythia-unproved-between (1+ middle) to found wrld) wrld)))
        (t (let ((event (pythia-event from wrld)))
             (if (or (eq (access-event-tuple-type event) 'defaxiom) (access-event-tuple-skipped-proofs-p event))
                 (cons event found)
               found)))))

(defun pythia-unproved-since (number wrld)
  (pythia-unproved-between number (max-absolute-event-number wrld) nil wrld))

; Adds the events that end with that of this NUMBER, as far back as they lie deeper than DEPTH.
(defun pythia-deeper-events (number depth found wrld)
  (let ((event (pythia-event number wrld)))
    (if (> (access-event-tuple-depth event) depth)
        (pythia-deeper-events (1- number) depth (cons event found) wrld)
      found)))

; The event that introduced FN, after those inside it.
(defun pythia-events-of (fn wrld)
  (let* ((number (getpropc fn 'absolute-event-number nil wrld))
         (event (pythia-event number wrld)))
    (pythia-deeper-events (1- number) (access-event-tuple-depth event) (list event) wrld)))

(defun pythia-start (fn wrld)
  (access-event-tuple-number (car (pythia-events-of fn wrld))))

; Quantifiers and choices

; (BOUND . MATRIX), if TERM is MATRIX with the variables BOUND at the values of WITNESS on FORMALS.
(defun pythia-binder (term witness formals wrld)
  (let ((call (cons witness formals))
        (count (len (getpropc witness 'stobjs-out nil wrld))))
    (case-match term
      ((('lambda (variable . others) body) !call . given)
       (cond ((not (equal others given)) nil)
             ((= count 1) (cons (list variable) body))
             (t (case-match body
                  ((('lambda inner matrix) . actuals)
                   (and (<= count (len inner))
                        (equal (nthcdr count inner) (nthcdr count actuals))
                        (cons (take count inner) matrix))))))))))

; (BOUND . MATRIX) of a DEFCHOOSE that is not strengthened.
(defun pythia-choice (fn wrld)
  (let* ((axiom (getpropc fn 'defchoose-axiom nil wrld))
         (chosen (case-match axiom
                   (('implies & chosen) chosen)
                   (('if ('true-listp &) ('implies & chosen) ''nil) chosen))))
    (pythia-binder (pythia-logical chosen) fn (formals fn wrld) wrld)))

; RULE is the name of the theorem that defines it, if it was made with :CONSTRAIN.
(defrec pythia-quantifier (name kind bound matrix witness theorem rule is-strengthened) t)

(defun pythia-option (key form)
  (cadr (member-eq key form)))

(defun pythia-kind-among (parts)
  (cond ((atom parts) nil)
        ((and (consp (car parts)) (member-eq (caar parts) '(forall exists))) (caar parts))
        (t (pythia-kind-among (cdr parts)))))

(defun pythia-defun-sk-among (entries fn)
  (let ((form (cdar entries)))
    (cond ((atom entries) nil)
          ((and (true-listp form) (eq (car form) 'defun-sk) (eq (cadr form) fn)) form)
          (t (pythia-defun-sk-among (cdr entries) fn)))))

; Only the table of :PE keeps the form of a DEFUN-SK. It counts if the definition has the right shape.
(defun pythia-as-quantifier (fn wrld)
  (let ((form (pythia-defun-sk-among (cdr (assoc-eq fn (table-alist 'pe-table wrld))) fn)))
    (and form
         (let* ((kind (pythia-kind-among (cdddr form)))
                (witness (or (pythia-option :skolem-name form) (add-suffix fn "-WITNESS")))
                (constrain (pythia-option :constrain form))
                (rule (if (eq constrain t) (add-suffix fn "-DEFINITION") constrain))
                (body (if rule
                          (caddr (getpropc rule 'theorem nil wrld))
                        (getpropc fn 'unnormalized-body nil wrld)))
                (binder (pythia-binder (pythia-logical body) witness (formals fn wrld) wrld)))
           (and kind
                binder
                (make pythia-quantifier
                      :name fn :kind kind :bound (car binder) :matrix (cdr binder) :witness witness :rule rule
                      :theorem (or (pythia-option :thm-name form)
                                   (add-suffix fn (if (eq kind 'exists) "-SUFF" "-NECC")))
                      :is-strengthened (pythia-option :strengthen form)))))))

; (OWNER . FORMULAS), where OWNER is the same for all that one ENCAPSULATE constrains. Nil unless all are known.
(defun pythia-constraints (fn wrld)
  (mv-let (owner formulas) (constraint-info fn wrld)
    (and owner (true-listp formulas) (not (unknown-constraints-p formulas)) (cons owner formulas))))

(defun pythia-witnessed (witness fns wrld)
  (and (consp fns)
       (let ((quantifier (pythia-as-quantifier (car fns) wrld)))
         (if (and quantifier (eq (access pythia-quantifier quantifier :witness) witness))
             quantifier
           (pythia-witnessed witness (cdr fns) wrld)))))

; The quantifier that FN is, or is the witness of.
(defun pythia-quantifier-of (fn wrld)
  (or (pythia-as-quantifier fn wrld)
      (and (getpropc fn 'constrainedp nil wrld)
           (pythia-witnessed fn (all-fnnames-lst (cdr (pythia-constraints fn wrld))) wrld))))

; Constrained functions

; Those of FNS that are constrained together with OWNER.
(defun pythia-owned (fns owner wrld)
  (cond ((endp fns) nil)
        ((eq (car (pythia-constraints (car fns) wrld)) owner)
         (cons (car fns) (pythia-owned (cdr fns) owner wrld)))
        (t (pythia-owned (cdr fns) owner wrld))))

; What defines FN, whatever the functions that it calls may be.
(defun pythia-defining-formulas (fn wrld)
  (let ((quantifier (pythia-quantifier-of fn wrld))
        (body (getpropc fn 'unnormalized-body nil wrld)))
    (append (and body `((equal (,fn ,@(formals fn wrld)) ,body)))
            (and (pythia-choice fn wrld) (list (getpropc fn 'defchoose-axiom nil wrld)))
            (and quantifier
                 (let* ((name (access pythia-quantifier quantifier :name))
                        (call (cons name (formals name wrld)))
                        (matrix (access pythia-quantifier quantifier :matrix))
                        (rule (access pythia-quantifier quantifier :rule)))
                   (append (and rule (list (getpropc rule 'theorem nil wrld)))
                           (if (eq (access pythia-quantifier quantifier :kind) 'exists)
                               `((implies ,matrix ,call))
                             `((implies ,call ,matrix) (implies (not ,matrix) (not ,call))))))))))

(defun pythia-all-defining-formulas (fns wrld)
  (and (consp fns)
       (append (pythia-defining-formulas (car fns) wrld) (pythia-all-defining-formulas (cdr fns) wrld))))

(defun pythia-undefined (fns wrld)
  (cond ((endp fns) nil)
        ((pythia-defining-formulas (car fns) wrld) (pythia-undefined (cdr fns) wrld))
        (t (cons (car fns) (pythia-undefined (cdr fns) wrld)))))

(defun pythia-conjuncts (formulas wrld)
  (flatten-ands-in-lit-lst (remove-guard-holders-lst formulas wrld)))

; Maps the conjuncts of the theorems among EVENTS to their names.
(defun pythia-theorem-names (events wrld)
  (and (consp events)
       (let* ((name (car (pythia-event-names (car events))))
              (formula (and name (getpropc name 'theorem nil wrld))))
         (append (and formula (pairlis-x2 (pythia-conjuncts (list formula) wrld) name))
                 (pythia-theorem-names (cdr events) wrld)))))

(defun pythia-named (formulas names)
  (and (consp formulas)
       (cons (list (cdr (assoc-equal (car formulas) names)) (pythia-logical (car formulas)))
             (pythia-named (cdr formulas) names))))

; CONSTRAINTS lists (THEOREM FORMULA). It is :UNKNOWN if a recursion may end only for the local witnesses.
(defrec pythia-group (members constraints start) t)

; The functions that are constrained together with FN, which has no definition.
(defun pythia-group-of (fn wrld)
  (let ((stated (pythia-constraints fn wrld)))
    (and stated
         (let* ((owner (car stated))
                (fns (append (getpropc owner 'siblings nil wrld) (list owner fn) (all-fnnames-lst (cdr stated))))
                (owned (pythia-owned (reverse (remove-duplicates-eq (reverse fns))) owner wrld))
                (formulas (set-difference-equal
                           (remove-duplicates-equal (pythia-conjuncts (cdr stated) wrld))
                           (pythia-conjuncts (pythia-all-defining-formulas owned wrld) wrld))))
           (make pythia-group
                 :members (pythia-undefined owned wrld)
                 :constraints (if (get-subversives owned wrld)
                                  :unknown
                                (pythia-named formulas (pythia-theorem-names (pythia-events-of owner wrld) wrld)))
                 :start (pythia-start owner wrld))))))
