; What a metafunction may ask of the prover, and the facts that it may then assume.

; These are constrained, and their constraints are unknown.
(defun magic-ev-fncall (f arguments state hard-errors attachments) (%undetermined magic-ev-fncall))
(defun canonical-pathname (path is-folder state) (%undetermined canonical-pathname))
(defun mfc-ts-fn (term mfc state force) (%undetermined mfc-ts-fn))
(defun mfc-ap-fn (term mfc state force) (%undetermined mfc-ap-fn))
(defun mfc-rw-fn (term goal equiv mfc state force) (%undetermined mfc-rw-fn))
(defun mfc-rw+-fn (term alist goal equiv mfc state force) (%undetermined mfc-rw+-fn))
(defun mfc-relieve-hyp-fn (term alist rune target n mfc state force)
  (%undetermined mfc-relieve-hyp-fn))

(defun type-set-quote (x)
  (cond ((consp x) (if (true-listp x) 1024 2048))
        ((integerp x) (cond ((< x 0) 16) ((< 1 x) 4) (t (+ x 1))))
        ((rationalp x) (if (< x 0) 32 8))
        ((acl2-numberp x) 64)
        ((symbolp x) (cond ((null x) 128) ((eq x t) 256) (t 512)))
        ((stringp x) 4096)
        (t 8192)))

(defun typespec-check (types x) (if (bad-atom x) (< types 0) (logtest types (type-set-quote x))))

(defun unknown-constraints-p (x) (eq (car x) :unknown-constraints))

(defun constraint-info (f world)
  (let ((constraints (fgetprop f 'constraint-lst t world))
        (body (fgetprop f 'unnormalized-body nil world)))
    (cond ((eq constraints t)
           (mv nil (if body
                       `(equal (,f ,@(formals f world)) ,body)
                     (or (fgetprop f 'defchoose-axiom nil world) *t*))))
          ((and constraints (symbolp constraints))
           (mv constraints
               (fgetprop constraints 'constraint-lst
                         '(:error "See constraint-info:  expected to find a ~
                              'constraint-lst property where we did not.")
                         world)))
          (t (mv f constraints)))))

(defun meta-extract-formula (name state)
  (or (fgetprop name 'theorem nil (w state))
      (mv-let (is-list constraints) (constraint-info name (w state))
        (cond ((or (not (logicp name (w state))) (unknown-constraints-p constraints)) *t*)
              (is-list (conjoin constraints))
              (t constraints)))))

(defun logically-equivalent-states (a b) (equal (w a) (w b)))

(defun rewrite-rule-term (rule)
  (if (eq (nth 7 rule) 'meta)
      *t*
    `(implies ,(conjoin (nth 3 rule)) (,(nth 4 rule) ,(nth 5 rule) ,(nth 6 rule)))))

(defun linear-lemma-term (rule) `(implies ,(conjoin (cdadr rule)) ,(nth 3 rule)))

(defun fncall-term (f arguments state)
  (if (logicp f (w state))
      (mv-let (failed result) (magic-ev-fncall f arguments state t nil)
        (if failed *t* `(equal (,f ,@(kwote-lst arguments)) ',result)))
    *t*))

(defun meta-extract-global-fact+ (request other state)
  (let* ((kind (and (logically-equivalent-states other state)
                    (true-listp request)
                    (equal (len request) (if (eq (car request) :formula) 2 3))
                    (car request)))
         (name (cadr request))
         (n (caddr request))
         (rules (fgetprop name (if (eq kind :lemma) 'lemmas 'linear-lemmas) nil (w other))))
    (cond ((eq kind :formula) (meta-extract-formula name other))
          ((eq kind :fncall) (fncall-term name n other))
          ((<= (len rules) (nfix n)) *t*)
          ((eq kind :lemma) (rewrite-rule-term (nth n rules)))
          ((eq kind :linear-lemma) (linear-lemma-term (nth n rules)))
          (t *t*))))

(defmacro meta-extract-global-fact (request state)
  `(meta-extract-global-fact+ ,request ,state ,state))

(defun meta-extract-rw+-term (term alist equiv result state)
  (let ((relation (case equiv ((nil) 'equal) ((t) 'iff) (otherwise equiv))))
    (if (or (member-equal relation '(equal iff))
            (and (symbolp relation) (fgetprop relation 'coarsenings nil (w state))))
        (list relation (sublis-var alist term) result)
      *t*)))

(defun meta-extract-contextual-fact (request mfc state)
  (let ((term (nth 1 request)) (a (nth 2 request)) (b (nth 3 request)) (c (nth 4 request))
        (kind (car request)) (count (len (cdr request))))
    (cond ((and (eq kind :typeset) (<= 1 count))
           `(typespec-check ',(mfc-ts-fn term mfc state nil) ,term))
          ((and (eq kind :rw+) (<= 4 count))
           (meta-extract-rw+-term term a c (mfc-rw+-fn term a b c mfc state nil) state))
          ((and (eq kind :rw) (<= 3 count))
           (meta-extract-rw+-term term nil b (mfc-rw-fn term a b mfc state nil) state))
          ((and (eq kind :ap) (<= 1 count) (mfc-ap-fn term mfc state nil)) `(not ,term))
          ((and (eq kind :relieve-hyp)
                (<= 5 count)
                (mfc-relieve-hyp-fn term a b c (nth 5 request) mfc state nil))
           (sublis-var a term))
          (t *t*))))

; Its tag, and the conses that hold eleven fields.
(defun weak-rewrite-rule-p (x) (and (eq (car x) 'rewrite-rule) (consp (nthcdr 10 x))))
