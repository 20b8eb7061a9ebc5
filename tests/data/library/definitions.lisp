; Uses of std and fty, for `terms.lisp`. ACL2 admits all of it after including both libraries.

(define clip ((n natp "a count") (top natp :type unsigned-byte))
  :returns (small natp :hyp :guard)
  :inline t
  (if (< n top) n top)
  ///
  (local (define clip-twice ((n natp)) :returns (r) (clip (clip n 5) 3)))
  (defret clip-is-bounded :fn clip (<= small top))
  (more-returns clip (small integerp :hyp (and (integerp n) (integerp top)))))

(define scale (x &optional (by '2) &key ((plus natp) '1) label)
  :verify-guards nil
  :prepwork ((defconst *offset* 10))
  (list __function__ label (+ (* x by) plus *offset*)))

(define split (x)
  :returns (mv (atoms true-listp) (count natp :rule-classes :type-prescription))
  :ret-patbinder t
  :verify-guards nil
  (b* (((when (atom x)) (mv nil 0))
       ((mv atoms count) (split (cdr x)))
       ((unless (atom (car x))) (mv atoms count)))
    (mv (cons (car x) atoms) (1+ count)))
  ///
  (defret len-of-<fn> (equal (len atoms) count))
  (std::defretd <fn>-of-atom (equal <call> '(nil 0)) :hyp (atom x)))

(defines leaves
  (define leaves (x)
    :returns (n posp :rule-classes :type-prescription)
    :measure (+ 1 (* 2 (acl2-count x)))
    (if (consp x) (+ 1 (leaves-all x)) 1))
  (define leaves-all (x)
    :returns (n natp :rule-classes :type-prescription)
    :measure (* 2 (acl2-count x))
    (if (consp x) (+ (leaves (car x)) (leaves-all (cdr x))) 0))
  :verify-guards nil
  ///
  (std::defret-mutual leaves-are-integers
    (defret <fn>-is-an-integer (integerp n) :fn leaves)
    (defret <fn>-is-an-integer (integerp n) :fn leaves-all))
  (defthm-leaves-flag
    (defthm leaves-is-rational (rationalp (leaves x)) :flag leaves)
    (leaves-all (rationalp (leaves-all x)) :name leaves-all-is-rational)))

(defsection doubling
  :short "A section."
  (defun twice (x) (* 2 x))
  (defrule twice-is-a-sum (equal (twice x) (+ x x))
    :prep-lemmas ((defrule twice-of-zero (equal (twice 0) 0)))
    :enable twice)
  (must-fail (defthm twice-is-the-same (equal (twice x) x))))

(defval *limit* :short "A value." (+ 3 4))
(defconsts (*low* *high*) (mv 1 9))
(def-b*-binder doubled :body `(let ((,(car args) (* 2 ,(car forms)))) ,rest-expr))

(std::defenum colour-p (:red :green 3))
(defun above-p (x n) (declare (xargs :guard t)) (and (natp x) (natp n) (< n x)))
(std::deflist loose-nats-p (x) (natp x))
(std::deflist all-above-p (k x) (above-p x k) :true-listp t)
(std::deflist no-symbols-p (x) (symbolp x) :negatedp t)
(std::deflist some-nats-p (x) (natp x) :non-emptyp t :true-listp t)
(std::defalist ages-p (x) :key (symbolp x) :val (natp x))
(std::defalist keyed-p (x) :key (symbolp x) :true-listp t)
(std::defprojection lengths (x) (len x))

(std::defaggregate ga ((a natp :default 7) b) :tag :ga)
(std::defaggregate gl ((a natp) b) :layout :list)
(std::defaggregate gt (a b (c symbolp)) :layout :tree :tag :gt)
(std::defaggregate gf ((a natp) (b natp)) :layout :fulltree
  :require ((gf-is-ordered (<= a b) :rule-classes :linear)))

(fty::defprod pa ((a natp :default 4) (b symbolp)))
(fty::defprod ql ((a integerp) (b stringp) (c booleanp)) :layout :list :tag :pl)
(fty::defprod pt (a (b symbolp) c) :layout :tree)
(fty::defprod qf ((a posp) (b characterp) (c bitp) (d true-listp) (e rationalp) (f acl2-numberp))
  :layout :fulltree :tag :pf :pred qfp)
(fty::defprod qr ((a natp :reqfix (if (<= a b) a b)) (b natp)) :require (<= a b) :layout :fulltree)
(fty::defprod qe ((c colour-p) (d any-p)) :layout :list)
(fty::deftagsum expr
  (:neg ((arg expr)))
  (:num ((val integerp :default 1)))
  (:hole ())
  (:add ((left expr-p) (right expr)) :layout :tree :count-incr t))
(fty::deflist nats :elt-type natp)
(fty::deflist exprs :elt-type expr :true-listp t)
(fty::deflist ints :elt-type integerp :non-emptyp t)
(fty::deflist old-nats :elt-type natp :pred loose-nats-p)
(fty::defalist env :key-type symbolp :val-type natp :true-listp t)
(fty::defalist uniq :key-type natp :unique-keys t)
(fty::defmap dropping :key-type symbolp :val-type integerp)
(fty::defoption maybe-ql ql)
(fty::deftranssum either (ql qf))
(fty::deftypes rose
  (fty::deftagsum rose
    (:node ((kids roses) (named rose-map)))
    (:leaf ((val natp)))
    :measure (acl2-count x))
  (fty::deflist roses :elt-type rose :true-listp t :measure (acl2-count x))
  (fty::defalist rose-map :key-type symbolp :val-type rose :measure (acl2-count x)))
(fty::defflexsum bush
  (:tip :cond (atom x) :fields ((val :type natp :acc-body x)) :ctor-body val)
  (:fork :fields ((left :type bush :acc-body (car x)) (right :type bush :acc-body (cdr x)))
         :ctor-body (cons left right)))
(fty::defsubtype small :supertype nat :restriction (lambda (n) (< (nfix n) 3)) :fix-value 1)
(fty::defsubtype unit :supertype small :restriction posp :fix-value (+ 1 1) :pred unitp)
(fty::deflist units :elt-type unit)
