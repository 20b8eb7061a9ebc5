; Guard and measure conjectures: as goals to check, and the call at which one fails.
;
; ACL2 derives them with its debugging marks, which are literals (NOT (EXTRA-INFO 'SOURCE 'CALL)).

(in-package "ACL2")
(include-book "confirm" :load-compiled-file nil)
(program)
(set-state-ok t)

; Returns (SOURCE CALL) if TERM is a mark.
(defun pythia-mark-of (term)
  (case-match term
    (('not ('extra-info ('quote source) ('quote call))) (list source call))
    (& nil)))

(mutual-recursion
 (defun pythia-unmarked (term)
   (cond ((or (variablep term) (fquotep term)) term)
         ((pythia-mark-of term) *nil*)
         ((and (eq (ffn-symb term) 'if) (pythia-mark-of (fargn term 1))) (pythia-unmarked (fargn term 3)))
         ((flambda-applicationp term)
          (make-lambda-application (lambda-formals (ffn-symb term))
                                   (pythia-unmarked (lambda-body (ffn-symb term)))
                                   (fargs term)))
         ((eq (ffn-symb term) 'if) (cons 'if (pythia-unmarked-list (fargs term))))
         (t term)))
 (defun pythia-unmarked-list (terms)
   (and terms (cons (pythia-unmarked (car terms)) (pythia-unmarked-list (cdr terms))))))

; Goals

; The source of the first mark in TERMS, such as (:GUARD (:BODY F)).
(defun pythia-source (terms)
  (let ((term (car terms)))
    (cond ((endp terms) nil)
          ((pythia-mark-of term) (car (pythia-mark-of term)))
          (t (or (and (consp term) (consp (car term)) (pythia-source (list (lambda-body (car term)))))
                 (and (ffn-symb-p term 'if) (pythia-source (fargs term)))
                 (pythia-source (cdr terms)))))))

; Maps each source to its clauses. Those of one source share their hypotheses, which steer the search.
(defun pythia-by-source (clauses groups)
  (if (endp clauses)
      groups
    (let ((source (pythia-source (car clauses))))
      (pythia-by-source (cdr clauses)
                        (put-assoc-equal source
                                         (append (cdr (assoc-equal source groups)) (list (car clauses)))
                                         groups)))))

(defun pythia-clause-term (clause)
  (if (cdr clause)
      (fcons-term* 'implies (conjoin (dumb-negate-lit-lst (butlast clause 1))) (car (last clause)))
    (disjoin clause)))

(defun pythia-literals (clause)
  (remove-equal *nil* (pythia-unmarked-list clause)))

(defun pythia-shared-hypotheses (clauses)
  (let ((own (butlast (pythia-literals (car clauses)) 1)))
    (if (cdr clauses) (intersection-equal own (pythia-shared-hypotheses (cdr clauses))) own)))

(defun pythia-conclusions (clauses shared)
  (and clauses
       (cons (pythia-clause-term (set-difference-equal (pythia-literals (car clauses)) shared))
             (pythia-conclusions (cdr clauses) shared))))

; The conjunction of CLAUSES, unmarked, as an implication.
(defun pythia-obligation (clauses)
  (let ((shared (pythia-shared-hypotheses clauses)))
    (pythia-clause-term (append shared (list (conjoin (pythia-conclusions clauses shared)))))))

; Blame

; The innermost mark of a clause of TERM that fails, given that TERM is nil on ALIST. BOUND gives the
; variables of the nearest LET their terms. Returns (SOURCE CALL BOUND).
(defun pythia-blame (term alist bound found model state)
  (cond ((or (variablep term) (fquotep term)) found)
        ((pythia-mark-of term) (append (pythia-mark-of term) (list bound)))
        ((flambda-applicationp term)
         (mv-let (obstacle values) (pythia-evaluate (xxxjoin 'cons (append (fargs term) (list *nil* *nil*)))
                                                    alist model state)
           (let ((formals (lambda-formals (ffn-symb term))))
             (and (not obstacle)
                  (pythia-blame (lambda-body (ffn-symb term)) (pairlis$ formals values)
                                (pairlis$ formals (fargs term)) found model state)))))
        ((not (eq (ffn-symb term) 'if)) found)
        ((pythia-mark-of (fargn term 1))
         (pythia-blame (fargn term 3) alist bound (pythia-blame (fargn term 1) alist bound found model state)
                       model state))
        (t (mv-let (obstacle test) (pythia-evaluate (fargn term 1) alist model state)
             (and (not obstacle)
                  (pythia-blame (nth (cond (test 2) ((equal (fargn term 3) *nil*) 1) (t 3)) term)
                                alist bound found model state))))))

(defun pythia-function-title (fn)
  (if (symbolp fn) (msg "~x0" fn) "a LOOP$ or lambda object"))

(defun pythia-broken-guard (call bound world)
  (case-match call
    (('the-check & ('quote type) variable)
     (let ((term (cdr (assoc-equal variable bound))))
       (msg "~x0 is not of the type ~x1" (if term (untranslate term nil world) variable) type)))
    (('mbe . &) (msg "the two arms of ~x0 differ" call))
    (('mbt test) (msg "~x0, which MBT takes for T, is not T" test))
    (& (msg "the call ~x0 breaks its guard" call))))

; What fails in the MARKED conjecture on ALIST, as a message; nil if that is not known. MEASURES maps
; functions to their measures.
(defun pythia-culprit (marked measures alist model state)
  (let* ((blame (pythia-blame marked alist nil nil model state))
         (source (car blame))
         (call (cadr blame)))
    (case-match source
      ((':measure (':domain fn))
       (msg "The measure ~x0 of ~x1 is not in the domain of the well-founded relation."
            (cdr (assoc-eq fn measures)) fn))
      ((':measure (':relation fn))
       (msg "In ~x0, whose measure is ~x1, the call ~x2 does not lower the measure."
            fn (cdr (assoc-eq fn measures)) call))
      ((':guard (':type fn))
       (msg "The guard of ~@0 does not imply its type declarations." (pythia-function-title fn)))
      ((':guard (part fn))
       (msg "In the ~s0 of ~@1, ~@2." (if (eq part :guard) "guard" "body") (pythia-function-title fn)
            (pythia-broken-guard call (caddr blame) (w state))))
      (& (and blame (msg "In ~x0, ~@1." source (pythia-broken-guard call (caddr blame) (w state))))))))
