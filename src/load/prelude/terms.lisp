; Translated terms as data: connectives, variables, substitution and order.

(defconst *t* ''t)
(defconst *nil* ''nil)
(defconst *0* ''0)
(defconst *1* ''1)
(defconst *-1* ''-1)
(defconst *true-clause* (list *t*))
(defconst *false-clause* nil)

(defun fn-symb (x) (if (quotep x) nil (car x)))
(defmacro ffn-symb-p (x name) `(let ((x ,x) (name ,name)) (and (consp x) (eq (car x) name))))
(defmacro lambda-applicationp (x) `(consp (car ,x)))
(defmacro make-lambda (formals body) `(list 'lambda ,formals ,body))

(defun pseudo-term-list-listp (x)
  (if (consp x) (and (pseudo-term-listp (car x)) (pseudo-term-list-listp (cdr x))) (eq x nil)))

(defun conjoin2 (p q)
  (cond ((or (equal p *nil*) (equal q *nil*)) *nil*)
        ((equal p *t*) q)
        ((equal q *t*) p)
        (t (list 'if p q *nil*))))

(defun disjoin2 (p q)
  (cond ((or (equal p *t*) (equal q *t*)) *t*)
        ((equal p *nil*) q)
        ((equal q *nil*) p)
        (t (list 'if p *t* q))))

(defun conjoin (x)
  (cond ((atom x) *t*) ((atom (cdr x)) (car x)) (t (conjoin2 (car x) (conjoin (cdr x))))))

(defun disjoin (x)
  (cond ((atom x) *nil*) ((atom (cdr x)) (car x)) (t (disjoin2 (car x) (disjoin (cdr x))))))

(defun disjoin-lst (x) (if (consp x) (cons (disjoin (car x)) (disjoin-lst (cdr x))) nil))
(defun conjoin-clauses (x) (conjoin (disjoin-lst x)))

(defun implicate (p q)
  (cond ((equal p *t*) q)
        ((or (equal p *nil*) (equal q *t*)) *t*)
        ((equal q *nil*) (dumb-negate-lit p))
        (t (list 'implies p q))))

(defun dumb-negate-lit (x)
  (cond ((quotep x) (if (equal x *nil*) *t* *nil*))
        ((eq (car x) 'not) (cadr x))
        ((and (eq (car x) 'equal) (equal (caddr x) *nil*)) (cadr x))
        ((and (eq (car x) 'equal) (equal (cadr x) *nil*)) (caddr x))
        (t (list 'not x))))

(defun ffnnamep (f x)
  (and (consp x)
       (not (quotep x))
       (or (equal f (car x))
           (and (consp (car x)) (ffnnamep f (caddar x)))
           (ffnnamep-lst f (cdr x)))))

(defun ffnnamep-lst (f x) (and (consp x) (or (ffnnamep f (car x)) (ffnnamep-lst f (cdr x)))))

(defun all-vars1 (x found)
  (cond ((atom x) (add-to-set-equal x found))
        ((quotep x) found)
        (t (all-vars1-lst (cdr x) found))))

(defun all-vars1-lst (x found)
  (if (consp x) (all-vars1-lst (cdr x) (all-vars1 (car x) found)) found))

(defun all-vars (x) (all-vars1 x nil))
(defun dumb-occur-var (variable x) (or (equal variable x) (%occurs-below variable x)))
(defun %occurs-below (part x) (and (not (quotep x)) (dumb-occur-var-lst part (cdr x))))

(defun dumb-occur-var-lst (variable x)
  (and (consp x) (or (dumb-occur-var variable (car x)) (dumb-occur-var-lst variable (cdr x)))))

(defun %constantsp (x) (if (consp x) (and (quotep (car x)) (%constantsp (cdr x))) (eq x nil)))

(defun %meets-guard (primitive x y)
  (case primitive
    ((car cdr) (listp x))
    ((binary-+ binary-*) (and (acl2-numberp x) (acl2-numberp y)))
    ((unary-- realpart imagpart) (acl2-numberp x))
    (unary-/ (not (eql (fix x) 0)))
    ((< complex) (and (rationalp x) (rationalp y)))
    ((numerator denominator) (rationalp x))
    (char-code (characterp x))
    (code-char (integer-range-p 0 256 x))
    (coerce (if (eq y 'list) (stringp x) (and (eq y 'string) (character-listp x))))
    ((symbol-name symbol-package-name) (symbolp x))
    (intern-in-package-of-symbol (and (stringp x) (symbolp y)))
    (otherwise t)))

; A call, or its value if it applies a primitive to constants within its guard.
(defun cons-term (f arguments)
  (let ((x (cadar arguments)) (y (cadadr arguments)))
    (case (and (%constantsp arguments) (%meets-guard f x y) f)
      (if (kwote (if x y (cadr (caddr arguments)))))
      (not (kwote (not x)))
      (equal (kwote (equal x y)))
      (cons (kwote (cons x y)))
      (car (kwote (car x)))
      (cdr (kwote (cdr x)))
      (consp (kwote (consp x)))
      (acl2-numberp (kwote (acl2-numberp x)))
      (complex-rationalp (kwote (complex-rationalp x)))
      (rationalp (kwote (rationalp x)))
      (integerp (kwote (integerp x)))
      (characterp (kwote (characterp x)))
      (stringp (kwote (stringp x)))
      (symbolp (kwote (symbolp x)))
      (binary-+ (kwote (+ x y)))
      (binary-* (kwote (* x y)))
      (unary-- (kwote (- x)))
      (unary-/ (kwote (/ x)))
      (< (kwote (< x y)))
      (numerator (kwote (numerator x)))
      (denominator (kwote (denominator x)))
      (complex (kwote (complex x y)))
      (realpart (kwote (realpart x)))
      (imagpart (kwote (imagpart x)))
      (char-code (kwote (char-code x)))
      (code-char (kwote (code-char x)))
      (coerce (kwote (coerce x y)))
      (symbol-name (kwote (symbol-name x)))
      (symbol-package-name (kwote (symbol-package-name x)))
      (intern-in-package-of-symbol (kwote (intern-in-package-of-symbol x y)))
      (otherwise (cons f arguments)))))

(defun subcor-var1 (variables terms variable)
  (cond ((atom variables) variable)
        ((eq variable (car variables)) (car terms))
        (t (subcor-var1 (cdr variables) (cdr terms) variable))))

(defun subcor-var (variables terms x)
  (cond ((atom x) (subcor-var1 variables terms x))
        ((quotep x) x)
        (t (cons-term (car x) (subcor-var-lst variables terms (cdr x))))))

(defun subcor-var-lst (variables terms x)
  (and (consp x)
       (cons (subcor-var variables terms (car x)) (subcor-var-lst variables terms (cdr x)))))

(defun sublis-var (alist x)
  (cond ((atom x) (sublis alist x))
        ((quotep x) x)
        (t (let ((arguments (sublis-var-lst alist (cdr x))))
             (cons-term (car x) arguments)))))

(defun sublis-var-lst (alist x)
  (if (consp x) (cons (sublis-var alist (car x)) (sublis-var-lst alist (cdr x))) x))

; What a constant adds to the size of a term. Past a certain depth, all are as heavy as can be.
(defun %weight (x depth)
  (cond ((<= 1000 depth) 200000)
        ((consp x) (+ 1 (%weight (car x) (+ depth 1)) (%weight (cdr x) (+ depth 2))))
        ((integerp x) (if (< x 0) (- 2 x) (+ 1 x)))
        ((rationalp x) (%weight (cons (denominator x) (numerator x)) depth))
        ((complex-rationalp x) (%weight (cons (imagpart x) (realpart x)) depth))
        ((symbolp x) (+ 2 (* 2 (length (symbol-name x)))))
        ((stringp x) (+ 1 (* 2 (length x))))
        (t 1)))

; Adds the variables, the calls and the weights of the constants in TERMS to those three totals.
(defun %term-sizes (terms variables calls weight)
  (let ((x (car terms)))
    (cond ((atom terms) (list variables calls weight))
          ((atom x) (%term-sizes (cdr terms) (1+ variables) calls weight))
          ((quotep x)
           (%term-sizes (cdr terms) variables calls (+ weight (min 200000 (%weight (cadr x) 0)))))
          (t (%term-sizes (append (cdr x) (cdr terms)) variables (1+ calls) weight)))))

(defun term-order (x y)
  (lexorder (cons (%term-sizes (list x) 0 0 0) x) (cons (%term-sizes (list y) 0 0 0) y)))

; Worlds, which are lists of (symbol property . value).

(defun plist-worldp (x)
  (if (consp x)
      (and (symbolp (caar x)) (consp (cdar x)) (symbolp (cadar x)) (plist-worldp (cdr x)))
    (eq x nil)))

(defun putprop (symbol property value world) (cons (list* symbol property value) world))

(defun fgetprop (symbol property default world)
  (cond ((atom world) default)
        ((not (and (eq symbol (caar world)) (eq property (cadar world))))
         (fgetprop symbol property default (cdr world)))
        ((eq (cddar world) :acl2-property-unbound) default)
        (t (cddar world))))

(defun sgetprop (symbol property default name world) (fgetprop symbol property default world))
(defmacro getprop (symbol property default name world)
  `(fgetprop ,symbol ,property ,default ,world))

(defmacro getpropc (symbol property &optional default (world '(w state)))
  `(fgetprop ,symbol ,property ,default ,world))

(defun table-alist (name world) (fgetprop name 'table-alist nil world))
(defun function-symbolp (name world) (not (eq (fgetprop name 'formals t world) t)))

(defun formals (f world) (and (function-symbolp f world) (fgetprop f 'formals t world)))

(defun arity (f world)
  (if (consp f) (length (cadr f)) (and (function-symbolp f world) (length (formals f world)))))
