; Association lists, and lists of keywords with values.

(defun alistp (x) (if (consp x) (and (consp (car x)) (alistp (cdr x))) (eq x nil)))

(defun symbol-alistp (x)
  (if (consp x) (and (consp (car x)) (symbolp (caar x)) (symbol-alistp (cdr x))) (eq x nil)))

(defun eqlable-alistp (x)
  (if (consp x) (and (consp (car x)) (eqlablep (caar x)) (eqlable-alistp (cdr x))) (eq x nil)))

(defun character-alistp (x)
  (if (consp x) (and (consp (car x)) (characterp (caar x)) (character-alistp (cdr x))) (eq x nil)))

(defun acons (key value alist) (cons (cons key value) alist))
(defun pairlis$ (x y) (if (consp x) (acons (car x) (car y) (pairlis$ (cdr x) (cdr y))) nil))
(defun strip-cars (x) (if (consp x) (cons (caar x) (strip-cars (cdr x))) nil))
(defun strip-cdrs (x) (if (consp x) (cons (cdar x) (strip-cdrs (cdr x))) nil))
(defun strip-cadrs (x) (if (consp x) (cons (cadar x) (strip-cadrs (cdr x))) nil))

(defun assoc-equal (key alist)
  (cond ((atom alist) nil)
        ((equal key (caar alist)) (car alist))
        (t (assoc-equal key (cdr alist)))))

(defun rassoc-equal (value alist)
  (cond ((atom alist) nil)
        ((equal value (cdar alist)) (car alist))
        (t (rassoc-equal value (cdr alist)))))

(defun put-assoc-equal (key value alist)
  (cond ((atom alist) (list (cons key value)))
        ((equal key (caar alist)) (acons key value (cdr alist)))
        (t (cons (car alist) (put-assoc-equal key value (cdr alist))))))

(defun remove1-assoc-equal (key alist)
  (cond ((atom alist) nil)
        ((equal key (caar alist)) (cdr alist))
        (t (cons (car alist) (remove1-assoc-equal key (cdr alist))))))

(defun remove-assoc-equal (key alist)
  (cond ((atom alist) nil)
        ((equal key (caar alist)) (remove-assoc-equal key (cdr alist)))
        (t (cons (car alist) (remove-assoc-equal key (cdr alist))))))

(defun sublis (alist tree)
  (if (consp tree)
      (cons (sublis alist (car tree)) (sublis alist (cdr tree)))
    (let ((pair (assoc-equal tree alist)))
      (if pair (cdr pair) tree))))

(defun keyword-value-listp (x)
  (if (consp x)
      (and (keywordp (car x)) (consp (cdr x)) (keyword-value-listp (cddr x)))
    (eq x nil)))

(defun assoc-keyword (key x)
  (if (consp x) (if (equal key (car x)) x (assoc-keyword key (cddr x))) nil))

(defmacro assoc (key alist &key test) `(assoc-equal ,key ,alist))
(defmacro assoc-eq (key alist) `(assoc-equal ,key ,alist))
(defmacro rassoc (value alist &key test) `(rassoc-equal ,value ,alist))
(defmacro rassoc-eq (value alist) `(rassoc-equal ,value ,alist))
(defmacro put-assoc (key value alist &key test) `(put-assoc-equal ,key ,value ,alist))
(defmacro put-assoc-eq (key value alist) `(put-assoc-equal ,key ,value ,alist))
(defmacro remove1-assoc (key alist &key test) `(remove1-assoc-equal ,key ,alist))
(defmacro remove1-assoc-eq (key alist) `(remove1-assoc-equal ,key ,alist))
(defmacro remove-assoc (key alist &key test) `(remove-assoc-equal ,key ,alist))
(defmacro remove-assoc-eq (key alist) `(remove-assoc-equal ,key ,alist))
(defmacro delete-assoc (key alist &key test) `(remove1-assoc-equal ,key ,alist))
(defmacro delete-assoc-eq (key alist) `(remove1-assoc-equal ,key ,alist))
(defmacro delete-assoc-equal (key alist) `(remove1-assoc-equal ,key ,alist))
(defmacro put-assoc-eql (key value alist) `(put-assoc-equal ,key ,value ,alist))

(defun remove-keyword (key x)
  (cond ((atom x) nil)
        ((eq key (car x)) (remove-keyword key (cddr x)))
        (t (list* (car x) (cadr x) (remove-keyword key (cddr x))))))

(defun r-symbol-alistp (x)
  (if (consp x) (and (consp (car x)) (symbolp (cdar x)) (r-symbol-alistp (cdr x))) (eq x nil)))

(defun r-eqlable-alistp (x)
  (if (consp x) (and (consp (car x)) (eqlablep (cdar x)) (r-eqlable-alistp (cdr x))) (eq x nil)))

(defun %doubletp (x) (and (consp (cdr x)) (eq (cddr x) nil)))
(defun doublet-listp (x)
  (if (consp x) (and (%doubletp (car x)) (doublet-listp (cdr x))) (eq x nil)))
(defun symbol-doublet-listp (x) (and (doublet-listp x) (symbol-alistp x)))

(defun alist-to-doublets (x)
  (if (consp x) (cons (list (caar x) (cdar x)) (alist-to-doublets (cdr x))) nil))

(defun listlis (x y)
  (declare (xargs :mode :program))
  (if (consp x) (cons (list (car x) (car y)) (listlis (cdr x) (cdr y))) nil))
(defun pairlis2 (x y) (if (consp y) (acons (car x) (car y) (pairlis2 (cdr x) (cdr y))) nil))
(defun pairlis-x1 (key x) (if (consp x) (acons key (car x) (pairlis-x1 key (cdr x))) nil))
(defun pairlis-x2 (x value) (if (consp x) (acons (car x) value (pairlis-x2 (cdr x) value)) nil))
(defun strip-cddrs (x)
  (declare (xargs :mode :program))
  (if (consp x) (cons (cddar x) (strip-cddrs (cdr x))) nil))
(defun strip-caddrs (x) (if (consp x) (cons (caddar x) (strip-caddrs (cdr x))) nil))
(defun alist-keys-subsetp (alist keys) (subsetp-equal (strip-cars alist) keys))

(defun assoc-string-equal (key alist)
  (cond ((atom alist) nil)
        ((string-equal key (caar alist)) (car alist))
        (t (assoc-string-equal key (cdr alist)))))

(defun assoc-equal-cadr (value alist)
  (cond ((atom alist) nil)
        ((equal value (cadar alist)) (car alist))
        (t (assoc-equal-cadr value (cdr alist)))))

(defun assoc-eq-cadr (value alist) (assoc-equal-cadr value alist))

(defun assoc-eq-equal (first second alist)
  (cond ((atom alist) nil)
        ((and (equal first (caar alist)) (equal second (cadar alist))) (car alist))
        (t (assoc-eq-equal first second (cdr alist)))))

(defun assoc-eq-equal-alistp (x)
  (if (consp x)
      (and (symbolp (caar x)) (consp (cdar x)) (assoc-eq-equal-alistp (cdr x)))
    (eq x nil)))

; Alists in the order of their keys, which are symbols.

(defun ordered-symbol-alistp (x)
  (and (symbol-alistp x) (strict-symbol<-sortedp (strip-cars x))))

(defun add-pair (key value alist)
  (cond ((atom alist) (list (cons key value)))
        ((eq key (caar alist)) (acons key value (cdr alist)))
        ((symbol< key (caar alist)) (acons key value alist))
        (t (cons (car alist) (add-pair key value (cdr alist))))))

(defun all-boundp (keys alist)
  (or (atom keys) (and (assoc-equal (caar keys) alist) (all-boundp (cdr keys) alist))))
