; Writes conjectures, with the definitions that they reach, in Pythia's export format.
; docs/acl2.md describes it.

(in-package "ACL2")
(include-book "names" :load-compiled-file nil)
(program)
(set-state-ok t)

; Terms.

(defun pythia-lambda-object-p (object)
  (and (true-listp object)
       (eq (car object) 'lambda)
       (member (length object) '(3 4))
       (pseudo-termp (car (last object)))))

; The object that TERM applies, if it is a call of APPLY$ or of a loop on a constant.
(defun pythia-applied (term)
  (and (member-eq (car term) *pythia-appliers*) (quotep (cadr term)) (unquote (cadr term))))

(mutual-recursion
 ; TERM without what has no logical meaning and may reach much: the first arguments of RETURN-LAST, and
 ; the declarations of a lambda object that is applied.
 (defun pythia-logical (term)
   (cond ((or (atom term) (eq (car term) 'quote)) term)
         ((eq (car term) 'return-last) (pythia-logical (cadddr term)))
         ((consp (car term))
          (cons (list 'lambda (cadar term) (pythia-logical (caddar term)))
                (pythia-logical-list (cdr term) nil)))
         ((pythia-lambda-object-p (pythia-applied term))
          (let ((object (pythia-applied term)))
            (list* (car term)
                   (kwote (list 'lambda (cadr object) (pythia-logical (car (last object)))))
                   (pythia-logical-list (cddr term) nil))))
         (t (cons (car term) (pythia-logical-list (cdr term) nil)))))
 (defun pythia-logical-list (terms done)
   (if terms
       (pythia-logical-list (cdr terms) (cons (pythia-logical (car terms)) done))
     (revappend done nil))))

; Adds the names that TERMS call or apply to FOUND.
(defun pythia-callees (terms found)
  (let ((term (car terms)))
    (cond ((endp terms) found)
          ((and (quotep term) (pythia-lambda-object-p (unquote term)))
           (pythia-callees (cons (pythia-logical (car (last (unquote term)))) (cdr terms)) found))
          ((or (atom term) (eq (car term) 'quote)) (pythia-callees (cdr terms) found))
          ((consp (car term)) (pythia-callees (cons (caddar term) (append (cdr term) (cdr terms))) found))
          (t (let ((object (pythia-applied term))
                   (others (append (cdr term) (cdr terms)))
                   (found (add-to-set-eq (car term) found)))
               (pythia-callees others (if (and object (symbolp object)) (add-to-set-eq object found) found)))))))

; Functions.

(defun pythia-built-in-p (fn wrld)
  (let ((entry (assoc-eq fn *pythia-built-ins*)))
    (and (if entry (eql (cdr entry) (arity fn wrld)) (member-eq fn *pythia-appliers*))
         (getpropc fn 'predefined nil wrld))))

; What an export depends on. It is NIL once FN is gone. A warrant is taken to hold, and witness.lisp
; gives other open functions a reading.
(defun pythia-definition (fn wrld)
  (and (function-symbolp fn wrld)
       (cons (formals fn wrld)
             (or (and (warrant-function-namep fn wrld) *t*)
                 (getpropc fn 'unnormalized-body nil wrld)
                 (cadr (getpropc fn 'pythia-reading nil wrld))))))

; KNOWN maps the functions and packages that were written to their definitions. A local function
; that is gone is forgotten. If one has changed, so may have its callers, and all is written again.
(defun pythia-still-known (known kept wrld)
  (cond ((atom known) kept)
        ((stringp (caar known)) (pythia-still-known (cdr known) (cons (car known) kept) wrld))
        (t (let ((now (pythia-definition (caar known) wrld)))
             (cond ((null now) (pythia-still-known (cdr known) kept wrld))
                   ((equal now (cdar known))
                    (pythia-still-known (cdr known) (cons (car known) kept) wrld))
                   (t nil))))))

(defun pythia-guard (fn wrld)
  (if (getpropc fn 'predefined nil wrld)
      *t*
    (pythia-logical (getpropc fn 'guard *t* wrld))))

; What the guards of FNS call. Repairs are drawn from these guards.
(defun pythia-guard-callees (fns wrld)
  (and fns
       (pythia-callees (list (pythia-guard (car fns) wrld)) (pythia-guard-callees (cdr fns) wrld))))

(defun pythia-function-keys (fn body wrld)
  (let ((reading (getpropc fn 'pythia-reading nil wrld)))
    (cond ((warrant-function-namep fn wrld) `(:warrant ,(warrant-name-inverse fn)))
          (reading (list (car reading) body))
          (body `(:guard ,(pythia-guard fn wrld) :body ,body ,@(and (apply$-primp fn) '(:primitive t))))
          (t nil))))

(defun pythia-closure (fns known records wrld)
  (cond ((atom fns) (mv known records))
        ((or (assoc-equal (car fns) known)
             (not (function-symbolp (car fns) wrld))
             (pythia-built-in-p (car fns) wrld))
         (pythia-closure (cdr fns) known records wrld))
        (t (let* ((fn (car fns))
                  (definition (pythia-definition fn wrld))
                  (body (and (cdr definition) (pythia-logical (cdr definition)))))
             (pythia-closure
              (pythia-callees (list body)
                              (if (warrant-function-namep fn wrld) (cons (warrant-name-inverse fn) (cdr fns)) (cdr fns)))
              (acons fn definition known)
              (cons `(:function ,fn :formals ,(car definition) ,@(pythia-function-keys fn body wrld))
                    records)
              wrld)))))

; Maps the functions that FNS reach to their definitions.
(defun pythia-reached (fns wrld)
  (mv-let (known records) (pythia-closure fns nil nil wrld)
    (declare (ignore records))
    known))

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
  (pythia-write `((:pythia-export 1 :pythia ,*pythia-version* :acl2 ,(f-get-global 'acl2-version state)))
                channel state))

; Writes the conjecture FORM, whose translation is TERM, after all that it needs and KNOWN lacks.
; KNOWN is NIL at first. NAME may be NIL. ORIGIN is NIL or (:form-index n).
(defun pythia-export-conjecture (name form term origin known wrld channel state)
  (let* ((package (current-package state))
         (known (pythia-still-known known nil wrld))
         (is-new (not (or (equal package "ACL2") (assoc-equal package known))))
         (callees (pythia-callees (list (pythia-logical term)) nil)))
    (mv-let (known functions)
      (pythia-closure (append callees (pythia-guard-callees callees wrld))
                      (if is-new (acons package nil known) known)
                      nil wrld)
      (pprogn
       (pythia-write `(,@(and is-new `((:package ,package :imports ,(pkg-imports package))))
                       ,@(reverse functions)
                       (:conjecture ,name :package ,package :form ,form
                                    :spellings ,(pythia-all-spellings form term wrld (w state)) ,@origin))
                     channel state)
       (mv known state)))))
