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

(defun hons-assoc-equal (key alist)
  (cond ((atom alist) nil)
        ((and (consp (car alist)) (equal key (caar alist))) (car alist))
        (t (hons-assoc-equal key (cdr alist)))))

(defun hons-get (key alist) (hons-assoc-equal key alist))
(defun hons-acons (key value alist) (acons key value alist))
(defun make-fast-alist (alist) alist)
(defun fast-alist-free (alist) alist)
(defmacro with-fast-alist (alist form) form)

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
