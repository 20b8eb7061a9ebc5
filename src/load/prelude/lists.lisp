; Lists as sequences.

(defun listp (x) (or (consp x) (eq x nil)))
(defun true-listp (x) (if (consp x) (true-listp (cdr x)) (eq x nil)))
(defun proper-consp (x) (and (consp x) (true-listp x)))
(defun improper-consp (x) (and (consp x) (not (true-listp x))))
(defun true-list-fix (x) (if (consp x) (cons (car x) (true-list-fix (cdr x))) nil))
(defmacro fix-true-list (x) `(true-list-fix ,x))

(defun len (x) (if (consp x) (1+ (len (cdr x))) 0))
(defun length (x) (len (if (stringp x) (coerce x 'list) x)))
(defun binary-append (x y) (if (consp x) (cons (car x) (binary-append (cdr x) y)) y))
(defun revappend (x y) (if (consp x) (revappend (cdr x) (cons (car x) y)) y))

(defun reverse (x)
  (if (stringp x) (coerce (revappend (coerce x 'list) nil) 'string) (revappend x nil)))

(defun nth (n x) (if (consp x) (if (zp n) (car x) (nth (1- n) (cdr x))) nil))
(defun nthcdr (n x) (if (zp n) x (nthcdr (1- n) (cdr x))))
(defun take (n x) (if (zp n) nil (cons (car x) (take (1- n) (cdr x)))))
(defun first-n-ac (n x reversed) (revappend reversed (take n x)))
(defun last (x) (if (consp (cdr x)) (last (cdr x)) x))

(defun butlast (x n)
  (let ((kept (- (len x) (nfix n))))
    (take kept x)))

(defun update-nth (n value x)
  (if (zp n) (cons value (cdr x)) (cons (car x) (update-nth (1- n) value (cdr x)))))

(defun make-list-ac (n value tail) (if (zp n) tail (make-list-ac (1- n) value (cons value tail))))
(defmacro make-list (n &key initial-element) `(make-list-ac ,n ,initial-element nil))

(defun resize-list (x n default)
  (cond ((zp n) nil)
        ((consp x) (cons (car x) (resize-list (cdr x) (1- n) default)))
        (t (cons default (resize-list x (1- n) default)))))

(defun evens (x) (if (consp x) (cons (car x) (evens (cddr x))) nil))
(defun odds (x) (evens (cdr x)))

(defun subseq-list (x start end) (take (- end start) (nthcdr start x)))

(defun subseq (x start end)
  (if (stringp x)
      (coerce (subseq-list (coerce x 'list) start (or end (length x))) 'string)
    (subseq-list x start (or end (len x)))))

(defun subst (new old tree)
  (cond ((equal old tree) new)
        ((consp tree) (cons (subst new old (car tree)) (subst new old (cdr tree))))
        (t tree)))

(defun %replace (new old x)
  (if (consp x) (cons (if (equal (car x) old) new (car x)) (%replace new old (cdr x))) nil))

(defun substitute (new old x)
  (if (stringp x) (coerce (%replace new old (coerce x 'list)) 'string) (%replace new old x)))

(defun %count (item x)
  (if (consp x) (+ (if (equal item (car x)) 1 0) (%count item (cdr x))) 0))

(defmacro count (item x &key (start '0) end)
  `(let ((item ,item) (x ,x) (start ,start) (end ,end))
     (let ((items (if (stringp x) (coerce x 'list) x)))
       (%count item (subseq-list items start (or end (len items)))))))

(defmacro concatenate (type &rest sequences)
  (cond ((equal type ''string) `(string-append-lst (list ,@sequences)))
        ((equal type ''list) `(append ,@sequences nil))
        (t (er hard 'concatenate "The type must be 'string or 'list."))))

; Lists of one kind of element.

(defun integer-listp (x)
  (if (consp x) (and (integerp (car x)) (integer-listp (cdr x))) (eq x nil)))
(defun nat-listp (x)
  (if (consp x) (and (natp (car x)) (nat-listp (cdr x))) (eq x nil)))
(defun pos-listp (x)
  (if (consp x) (and (posp (car x)) (pos-listp (cdr x))) (eq x nil)))
(defun rational-listp (x)
  (if (consp x) (and (rationalp (car x)) (rational-listp (cdr x))) (eq x nil)))
(defun acl2-number-listp (x)
  (if (consp x) (and (acl2-numberp (car x)) (acl2-number-listp (cdr x))) (eq x nil)))
(defun symbol-listp (x)
  (if (consp x) (and (symbolp (car x)) (symbol-listp (cdr x))) (eq x nil)))
(defun boolean-listp (x)
  (if (consp x) (and (booleanp (car x)) (boolean-listp (cdr x))) (eq x nil)))
(defun character-listp (x)
  (if (consp x) (and (characterp (car x)) (character-listp (cdr x))) (eq x nil)))
(defun string-listp (x)
  (if (consp x) (and (stringp (car x)) (string-listp (cdr x))) (eq x nil)))
(defun atom-listp (x)
  (if (consp x) (and (atom (car x)) (atom-listp (cdr x))) (eq x nil)))
(defun eqlable-listp (x)
  (if (consp x) (and (eqlablep (car x)) (eqlable-listp (cdr x))) (eq x nil)))
(defun true-list-listp (x)
  (if (consp x) (and (true-listp (car x)) (true-list-listp (cdr x))) (eq x nil)))
(defun keyword-listp (x)
  (if (consp x) (and (keywordp (car x)) (keyword-listp (cdr x))) (eq x nil)))
