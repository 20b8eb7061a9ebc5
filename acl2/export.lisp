; Writes conjectures, with the definitions that they reach, in Pythia's export format.
; docs/acl2.md describes it.

(in-package "ACL2")
(include-book "open" :load-compiled-file nil)
(program)
(set-state-ok t)

; Functions.

(defun pythia-built-in-p (fn wrld)
  (let ((entry (assoc-eq fn *pythia-built-ins*)))
    (and (if entry (eql (cdr entry) (arity fn wrld)) (member-eq fn *pythia-appliers*))
         (getpropc fn 'predefined nil wrld))))

; It is NIL once FN is gone. A warrant is taken to hold, and witness.lisp adds local witnesses.
(defun pythia-definition (fn wrld)
  (and (function-symbolp fn wrld)
       (cons (formals fn wrld)
             (or (and (warrant-function-namep fn wrld) *t*)
                 (getpropc fn 'unnormalized-body nil wrld)
                 (getpropc fn 'pythia-witness nil wrld)))))

; What an export of FN depends on.
(defun pythia-stamp (fn wrld)
  (let ((definition (pythia-definition fn wrld)))
    (if (or (null definition) (getpropc fn 'unnormalized-body nil wrld))
        definition
      (cons definition (mv-list 2 (constraint-info fn wrld))))))

; KNOWN maps what was written: functions to their stamps, packages to nil, and the numbers of unproved
; events to those. A local function that is gone is forgotten. If anything has changed, so may have what
; rests on it, and all is written again.
(defun pythia-still-known (known kept wrld)
  (let ((key (caar known)))
    (cond ((atom known) kept)
          ((and (symbolp key) (not (function-symbolp key wrld))) (pythia-still-known (cdr known) kept wrld))
          ((equal (cdar known)
                  (cond ((symbolp key) (pythia-stamp key wrld))
                        ((natp key) (and (<= key (max-absolute-event-number wrld)) (pythia-event key wrld)))))
           (pythia-still-known (cdr known) (cons (car known) kept) wrld))
          (t nil))))

(defun pythia-guard (fn wrld)
  (if (getpropc fn 'predefined nil wrld)
      *t*
    (pythia-logical (getpropc fn 'guard *t* wrld))))

; What the guards of FNS call. Repairs are drawn from these guards.
(defun pythia-guard-callees (fns wrld)
  (and fns
       (pythia-callees (list (pythia-guard (car fns) wrld)) (pythia-guard-callees (cdr fns) wrld))))

; The RECORDS that introduce the functions NAMES, and the TERMS in those. START is the number of the first
; event behind them if they are open.
(defrec pythia-unit (start names records terms) t)

(defun pythia-function-unit (fn wrld)
  (let* ((definition (pythia-definition fn wrld))
         (body (and (cdr definition) (pythia-logical (cdr definition))))
         (warranted (and (warrant-function-namep fn wrld) (warrant-name-inverse fn)))
         (keys (cond (warranted `(:warrant ,warranted))
                     ((getpropc fn 'pythia-witness nil wrld) `(:witness ,body))
                     (body `(:guard ,(pythia-guard fn wrld) :body ,body
                                    ,@(and (apply$-primp fn) '(:primitive t)))))))
    (make pythia-unit
          :names (list fn)
          :records `((:function ,fn :formals ,(car definition) ,@keys))
          :terms (list (if warranted (list warranted) body)))))

(defun pythia-quantifier-unit (quantifier wrld)
  (let* ((name (access pythia-quantifier quantifier :name))
         (witness (access pythia-quantifier quantifier :witness))
         (matrix (access pythia-quantifier quantifier :matrix))
         (is-strengthened (and (access pythia-quantifier quantifier :is-strengthened) t)))
    (make pythia-unit
          :start (pythia-start witness wrld)
          :names (list name witness)
          :records `(,@(and is-strengthened `((:function ,witness :formals ,(formals witness wrld))))
                     (,(if (eq (access pythia-quantifier quantifier :kind) 'exists) :exists :forall) ,name
                      :formals ,(formals name wrld) :bound ,(access pythia-quantifier quantifier :bound)
                      :matrix ,matrix :skolem-name ,witness
                      :thm-name ,(access pythia-quantifier quantifier :theorem)
                      :constrain ,(access pythia-quantifier quantifier :rule) :strengthen ,is-strengthened))
          :terms (list matrix))))

(defun pythia-choice-unit (fn choice wrld)
  (make pythia-unit
        :start (pythia-start fn wrld)
        :names (list fn)
        :records `((:choice ,fn :formals ,(formals fn wrld) :bound ,(car choice) :matrix ,(cdr choice)))
        :terms (list (cdr choice))))

(defun pythia-witnesses (fns wrld)
  (and (consp fns)
       (cons (pythia-logical (getpropc (car fns) 'pythia-witness nil wrld)) (pythia-witnesses (cdr fns) wrld))))

(defun pythia-member-records (fns witnesses wrld)
  (and (consp fns)
       (cons `(:function ,(car fns) :formals ,(formals (car fns) wrld)
                         ,@(and witnesses `(:witness ,(car witnesses))))
             (pythia-member-records (cdr fns) (cdr witnesses) wrld))))

; A witness is legal only beside those of the whole group.
(defun pythia-group-unit (group wrld)
  (let* ((members (access pythia-group group :members))
         (constraints (access pythia-group group :constraints))
         (witnesses (pythia-witnesses members wrld))
         (witnesses (and (not (member-eq nil witnesses)) witnesses)))
    (make pythia-unit
          :start (- (access pythia-group group :start) 1/2)
          :names members
          :records `(,@(pythia-member-records members witnesses wrld)
                     (:group ,members ,@(and (listp constraints) `(:constraints ,constraints))))
          :terms (append witnesses (and (listp constraints) (strip-cadrs constraints))))))

; ACL2's own open functions have axioms of their own, and so get no value.
(defun pythia-unit-of (fn wrld)
  (if (or (getpropc fn 'predefined nil wrld) (warrant-function-namep fn wrld))
      (pythia-function-unit fn wrld)
    (let* ((quantifier (pythia-quantifier-of fn wrld))
           (choice (pythia-choice fn wrld))
           (group (and (not (or quantifier choice (getpropc fn 'unnormalized-body nil wrld)))
                       (pythia-group-of fn wrld))))
      (cond (quantifier (pythia-quantifier-unit quantifier wrld))
            (choice (pythia-choice-unit fn choice wrld))
            (group (pythia-group-unit group wrld))
            (t (pythia-function-unit fn wrld))))))

(defun pythia-is-settled-p (fn known wrld)
  (or (assoc-equal fn known) (not (function-symbolp fn wrld)) (pythia-built-in-p fn wrld)))

(defun pythia-stamp-all (fns known wrld)
  (if (endp fns) known (pythia-stamp-all (cdr fns) (acons (car fns) (pythia-stamp (car fns) wrld) known) wrld)))

; Adds to KNOWN and UNITS what FNS need, constraints included.
(defun pythia-closure (fns known units wrld)
  (cond ((atom fns) (mv known units))
        ((pythia-is-settled-p (car fns) known wrld) (pythia-closure (cdr fns) known units wrld))
        (t (let ((unit (pythia-unit-of (car fns) wrld)))
             (pythia-closure (pythia-callees (access pythia-unit unit :terms) (cdr fns))
                             (pythia-stamp-all (access pythia-unit unit :names) known wrld)
                             (cons unit units)
                             wrld)))))

; Adds to FOUND the functions that running FNS may reach, with their definitions.
(defun pythia-reach (fns found wrld)
  (cond ((atom fns) found)
        ((pythia-is-settled-p (car fns) found wrld) (pythia-reach (cdr fns) found wrld))
        (t (pythia-reach (pythia-callees (access pythia-unit (pythia-function-unit (car fns) wrld) :terms) (cdr fns))
                         (acons (car fns) (pythia-definition (car fns) wrld) found)
                         wrld))))

(defun pythia-reached (fns wrld)
  (pythia-reach fns nil wrld))

; Adds the records of UNITS, those of open functions last and in the order of their events.
(defun pythia-records (units plain open)
  (let ((start (access pythia-unit (car units) :start))
        (records (access pythia-unit (car units) :records)))
    (cond ((endp units) (append plain (append-lst (strip-cdrs (merge-sort-car-< open)))))
          (start (pythia-records (cdr units) plain (acons start records open)))
          (t (pythia-records (cdr units) (append records plain) open)))))

; Assumptions.

; The number of the first event that may assume something of an open function in KNOWN, if below LEAST.
(defun pythia-first-open (known least wrld)
  (let ((fn (caar known)))
    (if (endp known)
        least
      (pythia-first-open (cdr known)
                         (if (and (symbolp fn)
                                  (not (getpropc fn 'predefined nil wrld))
                                  (not (warrant-function-namep fn wrld))
                                  (or (getpropc fn 'constrainedp nil wrld) (getpropc fn 'defchoose-axiom nil wrld))
                                  (getpropc fn 'absolute-event-number nil wrld))
                             (min least (pythia-start fn wrld))
                           least)
                         wrld))))

; For each of NAMES its formula, or a call of it.
(defun pythia-subjects (names wrld)
  (and (consp names)
       (let ((term (if (function-symbolp (car names) wrld)
                       (cons (car names) (formals (car names) wrld))
                     (getpropc (car names) 'theorem nil wrld))))
         (append (and term (list (pythia-logical term))) (pythia-subjects (cdr names) wrld)))))

; Adds those of EVENTS that KNOWN lacks to it, and to RECORDS.
(defun pythia-assumptions (events known records wrld)
  (if (endp events)
      (mv known records)
    (let* ((event (car events))
           (number (access-event-tuple-number event))
           (names (pythia-event-names event))
           (terms (and (not (assoc number known)) (pythia-subjects names wrld))))
      (pythia-assumptions (cdr events)
                          (if terms (acons number event known) known)
                          (if terms
                              (cons `(,(if (eq (access-event-tuple-type event) 'defaxiom) :axiom :skipped)
                                      ,(car names) :formula ,(conjoin terms))
                                    records)
                            records)
                          wrld))))

(defun pythia-formulas (records)
  (and (consp records) (cons (cadr (assoc-keyword :formula (car records))) (pythia-formulas (cdr records)))))

; Returns KNOWN, and the records that FNS need. An assumption may bring in further open functions.
(defun pythia-needs (fns known units assumed wrld)
  (mv-let (known units) (pythia-closure fns known units wrld)
    (mv-let (known more)
      (pythia-assumptions
       (pythia-unproved-since (pythia-first-open known (1+ (max-absolute-event-number wrld)) wrld) wrld)
       known nil wrld)
      (if more
          (pythia-needs (pythia-callees (pythia-formulas more) nil) known units (revappend more assumed) wrld)
        (mv known (append (pythia-records units nil nil) assumed))))))

; The user's spelling.

; Macros of which Pythia takes each argument as a term, and gives the same meaning as ACL2.
(defconst *pythia-plain-macros*
  '(and or + - * / 1+ 1- <= >= > list list* append first second third rest
        caar cadr cdar cddr caddr cdddr cadddr))

(mutual-recursion
 ; Adds (form term) for each part of FORM that Pythia could not expand by itself. A macro's
 ; arguments need be no terms, so a part that does not translate is passed over.
 (defun pythia-spellings (form found wrld)
   (cond ((and (consp form) (or (eq (car form) 'quote) (not (true-listp form)))) found)
         ((and (atom form) (not (and (symbolp form) (defined-constant form wrld)))) found)
         ((and (consp form)
               (symbolp (car form))
               (or (function-symbolp (car form) wrld) (member-eq (car form) *pythia-plain-macros*)))
          (pythia-spellings-list (cdr form) found wrld))
         ((or (member-eq form '(t nil)) (assoc-equal form found)) found)
         (t (mv-let (erp term)
              (translate-cmp form t nil t 'pythia wrld (default-state-vars nil))
              (pythia-spellings-list (and (consp form) form)
                                     (if erp found (cons (list form (pythia-logical term)) found))
                                     wrld)))))
 (defun pythia-spellings-list (forms found wrld)
   (if forms
       (pythia-spellings-list (cdr forms) (pythia-spellings (car forms) found wrld) wrld)
     found)))

; Macros can be expanded only in the PRESENT world. If FORM means something else there than it did in
; WRLD, it is spelt as a whole.
(defun pythia-all-spellings (form term wrld present)
  (let ((parts (pythia-spellings form nil present)))
    (if (or (equal wrld present)
            (mv-let (erp now) (translate-cmp form t nil t 'pythia present (default-state-vars nil))
              (and (not erp) (equal now term))))
        parts
      (put-assoc-equal form (list (pythia-logical term)) parts))))

; Writing.

; What is left of FUEL after a unit for each cons of X; NIL if it runs out, or if Lisps differ in
; how they print some atom of X.
(defun pythia-plain (x fuel)
  (cond ((consp x)
         (let ((fuel (and (posp fuel) (pythia-plain (car x) (1- fuel)))))
           (and fuel (pythia-plain (cdr x) fuel))))
        ((characterp x) (and (standard-char-p x) fuel))
        ((stringp x) (and (standard-char-listp (coerce x 'list)) fuel))
        ((symbolp x) (pythia-plain (symbol-name x) fuel))
        (t fuel)))

; The binary format keeps every character, and shared structure. The user's settings play no part.
(defun pythia-write-record (record channel state)
  (mv-let (erp val state)
    (state-global-let*
     ((current-package "ACL2" set-current-package-state)
      (serialize-character (if (pythia-plain record 5000) nil #\Z) set-serialize-character)
      (print-base 10 set-print-base) (print-radix nil set-print-radix)
      (print-case :upcase set-print-case) (print-escape t set-print-escape)
      (print-pretty nil set-print-pretty) (print-readably nil set-print-readably)
      (print-length nil set-print-length) (print-level nil set-print-level)
      (print-lines nil set-print-lines))
     (pprogn (print-object$ record channel state) (value nil)))
    (declare (ignore erp val))
    state))

(defun pythia-write (records channel state)
  (if records
      (pprogn (pythia-write-record (car records) channel state)
              (pythia-write (cdr records) channel state))
    state))

(defun pythia-export-begin (channel state)
  (pythia-write `((:pythia-export 2 :pythia ,*pythia-version* :acl2 ,(f-get-global 'acl2-version state)))
                channel state))

; Writes the conjecture FORM, whose translation is TERM, after all that it needs and KNOWN lacks.
; KNOWN is NIL at first. NAME may be NIL. ORIGIN is NIL or (:form-index n).
(defun pythia-export-conjecture (name form term origin known wrld channel state)
  (let* ((package (current-package state))
         (known (pythia-still-known known nil wrld))
         (is-new (not (or (equal package "ACL2") (assoc-equal package known))))
         (callees (pythia-callees (list (pythia-logical term)) nil)))
    (mv-let (known records)
      (pythia-needs (append callees (pythia-guard-callees callees wrld))
                    (if is-new (acons package nil known) known)
                    nil nil wrld)
      (pprogn
       (pythia-write `(,@(and is-new `((:package ,package :imports ,(pkg-imports package))))
                       ,@records
                       (:conjecture ,name :package ,package :form ,form
                                    :spellings ,(pythia-all-spellings form term wrld (w state)) ,@origin))
                     channel state)
       (mv known state)))))
