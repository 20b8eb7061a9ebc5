; Which symbols may be variables, and which objects are terms of a given world.

(defconst *common-lisp-specials-and-constants*
  '(* ** *** *break-on-signals* *compile-file-pathname* *compile-file-truename* *compile-print*
    *compile-verbose* *debug-io* *debugger-hook* *default-pathname-defaults* *error-output*
    *features* *gensym-counter* *load-pathname* *load-print* *load-truename* *load-verbose*
    *macroexpand-hook* *modules* *package* *print-array* *print-base* *print-case* *print-circle*
    *print-escape* *print-gensym* *print-length* *print-level* *print-lines* *print-miser-width*
    *print-pprint-dispatch* *print-pretty* *print-radix* *print-readably* *print-right-margin*
    *query-io* *random-state* *read-base* *read-default-float-format* *read-eval* *read-suppress*
    *readtable* *standard-input* *standard-output* *terminal-io* *trace-output* + ++ +++ - / //
    /// array-dimension-limit array-rank-limit array-total-size-limit boole-1 boole-2 boole-and
    boole-andc1 boole-andc2 boole-c1 boole-c2 boole-clr boole-eqv boole-ior boole-nand boole-nor
    boole-orc1 boole-orc2 boole-set boole-xor call-arguments-limit char-code-limit
    double-float-epsilon double-float-negative-epsilon internal-time-units-per-second
    lambda-list-keywords lambda-parameters-limit least-negative-double-float
    least-negative-long-float least-negative-normalized-double-float
    least-negative-normalized-long-float least-negative-normalized-short-float
    least-negative-normalized-single-float least-negative-short-float least-negative-single-float
    least-positive-double-float least-positive-long-float least-positive-normalized-double-float
    least-positive-normalized-long-float least-positive-normalized-short-float
    least-positive-normalized-single-float least-positive-short-float least-positive-single-float
    long-float-epsilon long-float-negative-epsilon most-negative-double-float most-negative-fixnum
    most-negative-long-float most-negative-short-float most-negative-single-float
    most-positive-double-float most-positive-fixnum most-positive-long-float
    most-positive-short-float most-positive-single-float multiple-values-limit nil pi
    short-float-epsilon short-float-negative-epsilon single-float-epsilon
    single-float-negative-epsilon t replace fill character = break prin1))

(defun %is-starred (x)
  (let ((name (coerce (symbol-name x) 'list)))
    (and (eql (car name) #\*) (eql (car (last name)) #\*))))

(defun %is-from-lisp (x) (equal (symbol-package-name x) "COMMON-LISP"))

(defun legal-constantp (x)
  (or (booleanp x) (and (%is-starred x) (not (keywordp x)) (not (%is-from-lisp x)))))

(defun legal-constantp1 (x) (or (booleanp x) (%is-starred x)))

(defun lambda-keywordp (x) (and (symbolp x) (eql (char (symbol-name x) 0) #\&)))

(defun legal-variablep (x)
  (and (symbolp x)
       (not (or (keywordp x) (%is-starred x) (lambda-keywordp x)))
       (or (not (%is-from-lisp x))
           (and (member-equal x *common-lisp-symbols-from-main-lisp-package*)
                (not (member-equal x *common-lisp-specials-and-constants*))))))

(defun arglistp (x)
  (if (consp x)
      (and (legal-variablep (car x)) (not (member-equal (car x) (cdr x))) (arglistp (cdr x)))
    (eq x nil)))

(defun %is-closed-lambda (f world)
  (and (eq (car f) 'lambda)
       (%doubletp (cdr f))
       (arglistp (cadr f))
       (termp (caddr f) world)
       (subsetp-equal (all-vars (caddr f)) (cadr f))))

(defun termp (x world)
  (cond ((atom x) (legal-variablep x))
        ((quotep x) (%doubletp x))
        (t (and (or (symbolp (car x)) (%is-closed-lambda (car x) world))
                (term-listp (cdr x) world)
                (eql (len (cdr x)) (arity (car x) world))))))

(defun term-listp (x world)
  (if (consp x) (and (termp (car x) world) (term-listp (cdr x) world)) (eq x nil)))

(defun term-list-listp (x world)
  (if (consp x) (and (term-listp (car x) world) (term-list-listp (cdr x) world)) (eq x nil)))

(defun logicp (f world) (or (eq f 'cons) (not (eq (fgetprop f 'symbol-class nil world) :program))))

(defmacro programp (f world) `(not (logicp ,f ,world)))

(defun symbol-class (name world)
  (cond ((eq name 'cons) :common-lisp-compliant)
        ((fgetprop name 'symbol-class nil world))
        ((fgetprop name 'theorem nil world) :ideal)
        (t :program)))

(defun logic-fnsp (x world)
  (or (atom x)
      (quotep x)
      (and (if (consp (car x)) (logic-fnsp (caddar x) world) (logicp (car x) world))
           (logic-fns-listp (cdr x) world))))

(defun logic-fns-listp (x world)
  (or (atom x) (and (logic-fnsp (car x) world) (logic-fns-listp (cdr x) world))))

(defun logic-fns-list-listp (x world)
  (or (atom x) (and (logic-fns-listp (car x) world) (logic-fns-list-listp (cdr x) world))))

(defun logic-termp (x world) (and (termp x world) (logic-fnsp x world)))
(defun logic-term-listp (x world) (and (term-listp x world) (logic-fns-listp x world)))

(defun logic-term-list-listp (x world)
  (and (term-list-listp x world) (logic-fns-list-listp x world)))

(defun arities-okp (arities world)
  (or (atom arities)
      (and (equal (arity (caar arities) world) (cdar arities))
           (logicp (caar arities) world)
           (arities-okp (cdr arities) world))))
