; Hash-consing, fast alists and memoization, none of which the logic can see.

(defun hons (x y) (cons x y))
(defun hons-copy (x) x)
(defun hons-equal (x y) (equal x y))

(defun hons-assoc-equal (key alist)
  (cond ((atom alist) nil)
        ((and (consp (car alist)) (equal key (caar alist))) (car alist))
        (t (hons-assoc-equal key (cdr alist)))))

(defun hons-get (key alist) (hons-assoc-equal key alist))
(defun hons-acons (key value alist) (acons key value alist))
(defun make-fast-alist (alist) alist)
(defun fast-alist-free (alist) alist)
(defmacro with-fast-alist (alist form) form)

(defun hons-acons! (key value alist) (acons key value alist))
(defun hons-copy-persistent (x) x)
(defun hons-equal-lite (x y) (equal x y))
(defun flush-hons-get-hash-table-link (alist) alist)
(defmacro with-stolen-alist (alist form) form)
(defmacro fast-alist-free-on-exit (alist form) form)

(defun hons-remove-assoc (key alist)
  (cond ((atom alist) nil)
        ((or (atom (car alist)) (equal key (caar alist))) (hons-remove-assoc key (cdr alist)))
        (t (cons (car alist) (hons-remove-assoc key (cdr alist))))))

(defun count-keys (alist)
  (cond ((atom alist) 0)
        ((or (atom (car alist)) (hons-assoc-equal (caar alist) (cdr alist)))
         (count-keys (cdr alist)))
        (t (1+ (count-keys (cdr alist))))))

(defun fast-alist-fork (alist onto)
  (if (consp alist)
      (fast-alist-fork (cdr alist)
                       (if (or (atom (car alist)) (hons-assoc-equal (caar alist) onto))
                           onto
                         (cons (car alist) onto)))
    onto))

(defun %final-cdr (x) (if (consp x) (%final-cdr (cdr x)) x))
(defun fast-alist-fork! (alist onto) (fast-alist-fork alist onto))
(defun fast-alist-clean (alist) (fast-alist-fork alist (%final-cdr alist)))
(defun fast-alist-clean! (alist) (fast-alist-clean alist))
(defun fast-alist-len (alist) (count-keys alist))
(defmacro hons-shrink-alist (alist onto) `(fast-alist-fork ,alist ,onto))
(defmacro hons-shrink-alist! (alist onto) `(fast-alist-fork ,alist ,onto))

(defun cons-subtrees (x seen)
  (if (and (consp x) (not (hons-assoc-equal x seen)))
      (cons-subtrees (car x) (cons-subtrees (cdr x) (acons x t seen)))
    seen))

(defun number-subtrees (x) (len (cons-subtrees x nil)))

(defun clear-memoize-table (name) name)
(defun clear-memoize-tables () nil)
(defun clear-memoize-statistics () nil)
