; Forms as data: taking terms apart, and matching patterns.

(defun quotep (x) (and (consp x) (eq (car x) 'quote)))
(defun kwote (x) (list 'quote x))
(defun kwote-lst (x) (if (consp x) (cons (kwote (car x)) (kwote-lst (cdr x))) nil))
(defmacro unquote (x) `(cadr ,x))
(defmacro variablep (x) `(atom ,x))
(defmacro nvariablep (x) `(consp ,x))
(defmacro fquotep (x) `(eq (car ,x) 'quote))
(defmacro ffn-symb (x) `(car ,x))
(defmacro fargs (x) `(cdr ,x))
(defmacro fargn (x n) `(nth ,n ,x))
(defmacro flambdap (f) `(consp ,f))
(defmacro flambda-applicationp (x) `(consp (car ,x)))
(defmacro lambda-formals (f) `(cadr ,f))
(defmacro lambda-body (f) `(caddr ,f))
(defmacro fcons-term (f arguments) `(cons ,f ,arguments))
(defmacro fcons-term* (&rest parts) `(list ,@parts))

(defun pseudo-termp (x)
  (cond ((atom x) (symbolp x))
        ((eq (car x) 'quote) (and (consp (cdr x)) (null (cddr x))))
        ((not (pseudo-term-listp (cdr x))) nil)
        ((atom (car x)) (symbolp (car x)))
        (t (let ((f (car x)))
             (and (true-listp f)
                  (eql (len f) 3)
                  (eq (car f) 'lambda)
                  (symbol-listp (cadr f))
                  (pseudo-termp (caddr f))
                  (eql (len (cadr f)) (len (cdr x))))))))

(defun pseudo-term-listp (x)
  (if (consp x) (and (pseudo-termp (car x)) (pseudo-term-listp (cdr x))) (eq x nil)))

; Adds what it takes for SUBJECT to match PATTERN to FOUND, a pair of the tests (last first) and
; the bindings.
(defun %match (pattern subject found)
  (let* ((name (coerce (symbol-name pattern) 'list))
         (earlier (assoc-equal pattern (cdr found)))
         (expected
          (cond ((and (quotep pattern) (%doubletp pattern)) (list pattern))
                ((consp pattern) nil)
                ((or (not (symbolp pattern)) (booleanp pattern) (keywordp pattern)) (list pattern))
                ((%is-starred pattern) (list pattern))
                ((eql (car name) #\!)
                 (list (intern-in-package-of-symbol (coerce (cdr name) 'string) pattern)))
                (t (cdr earlier)))))
    (cond (expected (cons (cons `(equal ,subject ,(car expected)) (car found)) (cdr found)))
          ((eq pattern '&) found)
          ((and (eq (car pattern) 'quote~) (%doubletp pattern) (symbolp (cadr pattern)))
           (cons (cons `(symbol-name-equal ,subject ,(symbol-name (cadr pattern))) (car found))
                 (cdr found)))
          ((atom pattern) (list* (car found) (list pattern subject) (cdr found)))
          (t (%match (cdr pattern) `(cdr ,subject)
                     (%match (car pattern) `(car ,subject)
                             (cons (cons `(consp ,subject) (car found)) (cdr found))))))))

(defun %match-clauses (subject clauses)
  (and (consp clauses)
       (let ((found (%match (caar clauses) subject nil)))
         `(if (and ,@(revappend (car found) nil))
              (let ,(cdr found) ,@(cdar clauses))
            ,(%match-clauses subject (cdr clauses))))))

(defmacro case-match (subject &rest clauses) (%match-clauses subject clauses))

; What ACL2's own macros expand to, for macros that build on them.

(defun and-macro (forms)
  (cond ((atom forms) t)
        ((atom (cdr forms)) (car forms))
        (t `(if ,(car forms) ,(and-macro (cdr forms)) nil))))

(defun or-macro (forms)
  (if (consp (cdr forms)) `(if ,(car forms) ,(car forms) ,(or-macro (cdr forms))) (car forms)))

(defun cdrn (form count) (if (zp count) form (cdrn `(cdr ,form) (1- count))))
(defun list-macro (forms) (if (consp forms) `(cons ,(car forms) ,(list-macro (cdr forms))) nil))

(defun make-mv-nths (variables form index)
  (and (consp variables)
       (cons `(,(car variables) (mv-nth ,index ,form))
             (make-mv-nths (cdr variables) form (1+ index)))))

; What ACL2s's `match` gives when no clause fits.
(defun %no-match (value) nil)
