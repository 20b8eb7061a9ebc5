; The functions of std/lists and std/alists, which ACL2s always has. Read in the ACL2 package; each
; definition starts a line.

; Lists.

(defun list-equiv (x y) (equal (true-list-fix x) (true-list-fix y)))
(defun llist-fix (x) (declare (xargs :guard (true-listp x))) (true-list-fix x))
(defun same-lengthp (x y) (equal (len x) (len y)))
(defun final-cdr (x) (if (consp x) (final-cdr (cdr x)) x))
(defun rcons (item x) (append x (list item)))
(defun binary-append-without-guard (x y) (append x y))
(defun revappend-without-guard (x y) (revappend x y))
(defun first-n (n x) (declare (xargs :guard (natp n))) (take n x))
(defun rest-n (n x) (declare (xargs :guard (natp n))) (nthcdr n x))
(defun repeat (n item) (declare (xargs :guard (natp n))) (make-list-ac n item nil))
(defun replicate (n item) (repeat n item))

(defmacro append-without-guard (x y &rest others)
  `(binary-append-without-guard ,x ,(if others `(append-without-guard ,y ,@others) y)))

(defun all-equalp (item x) (or (atom x) (and (equal (car x) item) (all-equalp item (cdr x)))))

(defun nats-equiv (x y)
  (or (and (atom x) (atom y))
      (and (equal (nfix (car x)) (nfix (car y))) (nats-equiv (cdr x) (cdr y)))))

; Searching.

(defun prefixp (part x)
  (or (atom part) (and (consp x) (equal (car part) (car x)) (prefixp (cdr part) (cdr x)))))

(defun suffixp (part x) (if (equal part x) t (and (consp x) (suffixp part (cdr x)))))

(defun %start-of (part x index)
  (if (prefixp part x) index (and (consp x) (%start-of part (cdr x) (+ index 1)))))

(defun listpos (part x) (%start-of part x 0))
(defun sublistp (part x) (and (listpos part x) t))
(defun index-of (item x) (position-equal-ac item x 0))

(defun duplicity (item x)
  (if (consp x) (+ (if (equal (car x) item) 1 0) (duplicity item (cdr x))) 0))

; Lists as sets.

(defun set-equiv (x y)
  (declare (xargs :guard (and (true-listp x) (true-listp y))))
  (set-equalp-equal x y))

(defun hons-remove-duplicates (x)
  (and (consp x) (cons (car x) (remove-equal (car x) (hons-remove-duplicates (cdr x))))))

; Alists, in which an atom is no entry.

(defun alist-fix (x)
  (and (consp x) (if (consp (car x)) (cons (car x) (alist-fix (cdr x))) (alist-fix (cdr x)))))

(defun alist-keys (x) (strip-cars (alist-fix x)))
(defun alist-vals (x) (strip-cdrs (alist-fix x)))
(defun append-alist-keys (x) (flatten (strip-cars x)))
(defun append-alist-vals (x) (flatten (strip-cdrs x)))
(defun hons-rassoc-equal (value x) (rassoc-equal value (alist-fix x)))
(defun hons-remove-assoc (key x) (remove-assoc-equal key (alist-fix x)))
(defun hons-remove-assocs (keys x) (remove-assocs-equal keys (alist-fix x)))

(defun fal-extract (keys x)
  (and (consp keys)
       (let ((entry (hons-assoc-equal (car keys) x)) (others (fal-extract (cdr keys) x)))
         (if entry (cons entry others) others))))

(defun fal-extract-vals (keys x)
  (and (consp keys) (cons (cdr (hons-assoc-equal (car keys) x)) (fal-extract-vals (cdr keys) x))))

(defun fal-find-any (keys x) (car (fal-extract keys x)))
(defun fal-all-boundp (keys x) (subsetp-equal keys (alist-keys x)))
(defun alists-agree (keys x y) (equal (fal-extract keys x) (fal-extract keys y)))
(defun sub-alistp (x y) (alists-agree (alist-keys x) x y))
(defun alist-equiv (x y) (and (sub-alistp x y) (sub-alistp y x)))

(defun alists-compatible (x y)
  (alists-agree (intersection-equal (alist-keys x) (alist-keys y)) x y))

; Proper alists.

(defun remove-assocs-equal (keys x)
  (declare (xargs :guard (and (true-listp keys) (alistp x))))
  (and (consp x)
       (let ((others (remove-assocs-equal keys (cdr x))))
         (if (member-equal (caar x) keys) others (cons (car x) others)))))

(defun %unshadowed (x)
  (and (consp x) (cons (car x) (remove-assoc-equal (caar x) (%unshadowed (cdr x))))))

(defun alist-map-keys-equal (x) (declare (xargs :guard (alistp x))) (strip-cars (%unshadowed x)))
(defun alist-map-vals-equal (x) (declare (xargs :guard (alistp x))) (strip-cdrs (%unshadowed x)))
(defmacro remove-assocs (keys x &key test) `(remove-assocs-equal ,keys ,x))
(defmacro remove-assocs-eq (keys x) `(remove-assocs-equal ,keys ,x))
(defmacro alist-map-keys (x &key test) `(alist-map-keys-equal ,x))
(defmacro alist-map-keys-eq (x) `(alist-map-keys-equal ,x))
(defmacro alist-map-vals (x &key test) `(alist-map-vals-equal ,x))
(defmacro alist-map-vals-eq (x) `(alist-map-vals-equal ,x))
