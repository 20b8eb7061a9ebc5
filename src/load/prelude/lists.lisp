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

; Among the first LIMIT elements.
(defun %count (item x limit)
  (if (and (consp x) (posp limit))
      (+ (if (equal item (car x)) 1 0) (%count item (cdr x) (1- limit)))
    0))

(defun %count-characters (item text start end)
  (if (< start end)
      (+ (if (equal item (char text start)) 1 0) (%count-characters item text (1+ start) end))
    0))

(defun count-fn (item x start end)
  (let ((end (or end (length x))))
    (cond ((<= end start) 0)
          ((not (stringp x)) (%count item (nthcdr start x) (- end start)))
          ((and (integerp start) (integerp end)) (%count-characters item x start end))
          (t 0))))

(defmacro count (item x &key (start '0) end) `(count-fn ,item ,x ,start ,end))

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
(defun symbol-list-listp (x)
  (if (consp x) (and (symbol-listp (car x)) (symbol-list-listp (cdr x))) (eq x nil)))
(defun all-nils (x) (or (atom x) (and (eq (car x) nil) (all-nils (cdr x)))))

(defun nfix-list (x) (if (consp x) (cons (nfix (car x)) (nfix-list (cdr x))) nil))
(defun substitute-ac (new old x reversed) (revappend reversed (%replace new old x)))
(defun update-nth-array (n index value x) (update-nth n (update-nth index value (nth n x)) x))
(defun >=-len (x n) (or (eql n 0) (and (consp x) (>=-len (cdr x) (1- n)))))

(defun all->=-len (x n)
  (if (consp x) (and (>=-len (car x) n) (all->=-len (cdr x) n)) (eq x nil)))

(defun remove-strings (x)
  (cond ((atom x) nil)
        ((stringp (car x)) (remove-strings (cdr x)))
        (t (cons (car x) (remove-strings (cdr x))))))

(defun subsequencep (x y)
  (or (atom x)
      (let ((found (member-equal (car x) y)))
        (and found (subsequencep (cdr x) (cdr found))))))

; The indices, from START on, at which PART stands in WHOLE.
(defun %occurrences (part whole start end)
  (let* ((stop (+ start (length part)))
         (later (and (< stop end) (%occurrences part whole (1+ start) end))))
    (if (equal part (subseq whole start stop)) (cons start later) later)))

(defun search-fn (part whole from-end test start1 start2 end1 end2 has-end1 has-end2)
  (let* ((end1 (if has-end1 end1 (length part)))
         (end2 (if has-end2 end2 (length whole)))
         (part (subseq part start1 end1))
         (found (and (integerp start2) (integerp end2) (<= (- end1 start1) (- end2 start2))
                     (if (eq test 'char-equal)
                         (%occurrences (string-downcase part) (string-downcase whole) start2 end2)
                       (%occurrences part whole start2 end2)))))
    (car (if from-end (last found) found))))

(defmacro search (part whole &key from-end (test ''equal) (start1 '0) (start2 '0)
                       (end1 'nil has-end1) (end2 'nil has-end2))
  `(search-fn ,part ,whole ,from-end ,test ,start1 ,start2 ,end1 ,end2 ,has-end1 ,has-end2))

(defun mempos (item x) (if (or (atom x) (equal item (car x))) 0 (+ 1 (mempos item (cdr x)))))

(defun first-keyword (x) (and (consp x) (if (keywordp (car x)) (car x) (first-keyword (cdr x)))))
