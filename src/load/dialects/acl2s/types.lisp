; The recognisers of ACL2s's built-in types that ACL2 lacks, and maps.

(defun allp (x) (declare (ignore x)) t)
(defun emptyp (x) (declare (ignore x)) nil)
(defun all-but-nilp (x) (if x t nil))
(defun boolp (x) (booleanp x))

(defun intp (x) (integerp x))
(defun negp (x) (and (integerp x) (< x 0)))
(defun non-neg-integerp (x) (natp x))
(defun non-pos-integerp (x) (and (integerp x) (<= x 0)))
(defun non-0-integerp (x) (and (integerp x) (not (equal x 0))))
(defun pos-rationalp (x) (and (rationalp x) (< 0 x)))
(defun neg-rationalp (x) (and (rationalp x) (< x 0)))
(defun non-neg-rationalp (x) (and (rationalp x) (<= 0 x)))
(defun non-pos-rationalp (x) (and (rationalp x) (<= x 0)))
(defun non-0-rationalp (x) (and (rationalp x) (not (equal x 0))))
(defun ratiop (x) (and (rationalp x) (not (integerp x))))
(defun pos-ratiop (x) (and (ratiop x) (< 0 x)))
(defun neg-ratiop (x) (and (ratiop x) (< x 0)))

(defun standard-stringp (x) (and (stringp x) (standard-char-listp (coerce x 'list))))
(defun non-keyword-symbolp (x) (and (symbolp x) (not (keywordp x))))
(defun proper-symbolp (x) (and (non-keyword-symbolp x) (not (acl2::legal-constantp x))))

(defun %is-variable-name (letters is-first)
  (if (consp letters)
      (let ((code (char-code (car letters))))
        (and (or (and (<= 65 code) (<= code 90))
                 (equal code 45)
                 (and (not is-first) (<= 48 code) (<= code 57)))
             (%is-variable-name (cdr letters) nil)))
    (not is-first)))

(defun varp (x)
  (and (symbolp x)
       (let ((name (symbol-name x)) (home (symbol-package-name x)))
         (and (not (equal name "T"))
              (not (equal name "NIL"))
              (not (equal home "KEYWORD"))
              (%is-variable-name (coerce name 'list) t)
              (or (not (equal home "COMMON-LISP")) (acl2::legal-variablep x))
              t))))

(defun tlp (x) (true-listp x))
(defun ne-tlp (x) (and (consp x) (true-listp x)))
(defun non-empty-true-listp (x) (ne-tlp x))
(defun non-empty-nat-listp (x) (and (consp x) (nat-listp x)))
(defun aconsp (x) (and (consp x) (consp (car x))))
(defun rquotep (x) (and (consp x) (eq (car x) 'quote) (consp (cdr x)) (null (cddr x))))
(defun pos-listp (x) (acl2::pos-listp x))
(defun keyword-listp (x) (acl2::keyword-listp x))

(defun complex-rational-listp (x)
  (if (consp x) (and (complex-rationalp (car x)) (complex-rational-listp (cdr x))) (null x)))

(defun proper-symbol-listp (x)
  (if (consp x) (and (proper-symbolp (car x)) (proper-symbol-listp (cdr x))) (null x)))

(defun sym-aalistp (x)
  (if (consp x)
      (and (consp (car x)) (symbolp (caar x)) (symbol-alistp (cdar x)) (sym-aalistp (cdr x)))
    (null x)))

; A map is an alist with rising keys and no NIL value. MGET and MSET take any other object for the
; map that binds one reserved key to it, which makes their laws hold without hypotheses.

(defun << (x y) (and (not (equal x y)) (lexorder x y)))

(defconst *%reserved-key*
  "unlikely-we-should-ever-encounter-this-particular-string-as-a-key!?!?!?!")

(defun wf-keyp (key) (not (equal key *%reserved-key*)))
(defun %is-map-key (key) (wf-keyp key))

(defun %has-rising-keys (m)
  (if (consp m)
      (and (consp (car m))
           (cdar m)
           (%has-rising-keys (cdr m))
           (or (null (cdr m)) (<< (caar m) (caadr m))))
    (null m)))

(defun good-map (m) (and (%has-rising-keys m) (not (assoc-equal *%reserved-key* m))))

(defun %stands-for-itself (m)
  (if (and (null (cdr m)) (not (wf-keyp (caar m))))
      (and (cdar m) (%stands-for-itself (cdar m)))
    (%has-rising-keys m)))

(defun %put-in-order (key value m)
  (cond ((and (consp m) (<< (caar m) key)) (cons (car m) (%put-in-order key value (cdr m))))
        (t (let ((later (if (equal key (caar m)) (cdr m) m)))
             (if value (cons (cons key value) later) later)))))

(defun mget (key m)
  (declare (xargs :guard (good-map m)))
  (if (%stands-for-itself m) (cdr (assoc-equal key m)) (if (wf-keyp key) nil m)))

(defun mset (key value m)
  (declare (xargs :guard (and (wf-keyp key) (good-map m))))
  (let ((new (%put-in-order key value (if (%stands-for-itself m) m (acons *%reserved-key* m nil)))))
    (if (and (null (cdr new)) (not (wf-keyp (caar new))) (not (%stands-for-itself new)))
        (cdar new)
      new)))

(defmacro msets (m &rest updates)
  (cond ((atom updates) m)
        ((atom (cdr updates)) (er hard 'msets "a key has no value"))
        (t `(msets (mset ,(car updates) ,(cadr updates) ,m) ,@(cddr updates)))))

; The enumerators of the integers.

(definec nth-nat-builtin (n :nat) :nat n)
(definec nth-pos-builtin (n :nat) :pos (+ n 1))
(definec nth-neg-builtin (n :nat) :neg (- -1 n))
(definec nth-integer-builtin (n :nat) :int (if (evenp n) (/ n 2) (/ (+ n 1) -2)))
(definec nth-nat (n :nat) :nat n)
(definec nth-pos (n :nat) :pos (nth-pos-builtin n))
(definec nth-neg (n :nat) :neg (nth-neg-builtin n))
(definec nth-integer (n :nat) :int (nth-integer-builtin n))
