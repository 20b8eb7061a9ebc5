(in-package "ACL2")

; Red-black sets of integers, with Kahrs's insertion and deletion.  BUG is nil, or names one mistake.
;
;   tree ::= nil | (red tree key tree) | (black tree key tree)

(defun node (color l k r) (list color l k r))
(defun left (tr) (cadr tr))
(defun key (tr) (caddr tr))
(defun right (tr) (cadddr tr))
(defun redp (tr) (and (consp tr) (eq (car tr) 'red)))
(defun blackp (tr) (and (consp tr) (eq (car tr) 'black)))
(defun paint (color tr) (if (consp tr) (cons color (cdr tr)) nil))

(defun treep (tr)
  (if (atom tr)
      (null tr)
    (and (true-listp tr) (equal (len tr) 4) (or (redp tr) (blackp tr))
         (treep (left tr)) (integerp (key tr)) (treep (right tr)))))

; A bound of nil is no bound.
(defun orderedp (lo hi tr)
  (or (atom tr)
      (and (or (null lo) (< lo (key tr)))
           (or (null hi) (< (key tr) hi))
           (orderedp lo (key tr) (left tr))
           (orderedp (key tr) hi (right tr)))))

(defun no-red-redp (tr)
  (or (atom tr)
      (and (not (and (redp tr) (or (redp (left tr)) (redp (right tr)))))
           (no-red-redp (left tr))
           (no-red-redp (right tr)))))

(defun black-height (tr)
  (if (atom tr) 0 (+ (if (blackp tr) 1 0) (black-height (left tr)))))

(defun levelp (tr)
  (or (atom tr)
      (and (equal (black-height (left tr)) (black-height (right tr)))
           (levelp (left tr))
           (levelp (right tr)))))

(defun validp (tr)
  (and (treep tr) (not (redp tr)) (orderedp nil nil tr) (no-red-redp tr) (levelp tr)))

(defun lookup (x tr)
  (cond ((atom tr) nil)
        ((< x (key tr)) (lookup x (left tr)))
        ((> x (key tr)) (lookup x (right tr)))
        (t t)))

(defun red-over-blacks (a x b y c z d)
  (node 'red (node 'black a x b) y (node 'black c z d)))

; Builds a black node, but mends a red child that has a red child.
(defun balance (bug l k r)
  (cond ((and (redp l) (redp r)) (node 'red (paint 'black l) k (paint 'black r)))
        ((and (redp l) (redp (left l)))
         (let ((m (left l)))
           (red-over-blacks (left m) (key m) (right m) (key l) (right l) k r)))
        ((and (redp l) (redp (right l)))
         (let ((m (right l)))
           (if (eq bug :balance-swaps-subtrees)
               (red-over-blacks (left l) (key l) (right m) (key m) (left m) k r)
             (red-over-blacks (left l) (key l) (left m) (key m) (right m) k r))))
        ((and (redp r) (redp (right r)))
         (let ((m (right r)))
           (red-over-blacks l k (left r) (key r) (left m) (key m) (right m))))
        ((and (redp r) (redp (left r)) (not (eq bug :balance-misses-right-left)))
         (let ((m (left r)))
           (red-over-blacks l k (left m) (key m) (right m) (key r) (right r))))
        (t (node 'black l k r))))

(defun ins (bug x tr)
  (cond ((atom tr) (node 'red nil x nil))
        ((equal x (key tr)) tr)
        (t (let ((l (if (< x (key tr)) (ins bug x (left tr)) (left tr)))
                 (r (if (< x (key tr)) (right tr) (ins bug x (right tr)))))
             (if (redp tr) (node 'red l (key tr) r) (balance bug l (key tr) r))))))

(defun insert-key (bug x tr) (paint 'black (ins bug x tr)))

; L is one black node shorter than R.
(defun mend-left (bug l k r)
  (cond ((redp l) (node 'red (paint 'black l) k r))
        ((blackp r)
         (if (eq bug :mend-left-only-recolors)
             (node 'black l k (paint 'red r))
           (balance bug l k (paint 'red r))))
        (t (let ((near (left r))
                 (far (if (eq bug :mend-left-keeps-far-black) (right r) (paint 'red (right r)))))
             (node 'red
                   (node 'black (if (eq bug :mend-left-drops-short) nil l) k (left near))
                   (key near)
                   (if (eq bug :mend-left-skips-balance)
                       (node 'black (right near) (key r) far)
                     (balance bug (right near) (key r) far)))))))

; R is one black node shorter than L.
(defun mend-right (bug l k r)
  (cond ((redp r) (node (if (eq bug :mend-right-stays-black) 'black 'red) l k (paint 'black r)))
        ((blackp l) (balance bug (paint 'red l) k r))
        (t (let* ((near (right l))
                  (far (paint 'red (left l)))
                  (a (if (eq bug :mend-right-swaps-subtrees) (right near) (left near)))
                  (b (if (eq bug :mend-right-swaps-subtrees) (left near) (right near))))
             (node 'red
                   (balance bug far (key l) a)
                   (key near)
                   (node 'black b k r))))))

; Joins the two children of a deleted node.
(defun fuse (bug l r)
  (declare (xargs :measure (+ (acl2-count l) (acl2-count r))
                  :hints (("Goal" :in-theory (disable mend-left node)))))
  (cond ((atom l) r)
        ((atom r) l)
        ((and (redp r) (not (redp l))) (node 'red (fuse bug l (left r)) (key r) (right r)))
        ((and (redp l) (not (redp r)))
         (node 'red (left l) (key l) (fuse bug (right l) r)))
        (t (let ((m (fuse bug (right l) (left r))))
             (cond ((and (redp m) (not (and (redp l) (eq bug :fuse-reds-never-splits))))
                    (node 'red
                          (node (car l) (left l) (key l) (left m))
                          (key m)
                          (node (car r) (right m) (key r) (right r))))
                   ((redp l) (node 'red (left l) (key l) (node 'red m (key r) (right r))))
                   (t (let ((tall (node 'black (if (eq bug :fuse-drops-middle) nil m) (key r) (right r))))
                        (if (eq bug :fuse-skips-mend)
                            (node 'red (left l) (key l) tall)
                          (mend-left bug (left l) (key l) tall)))))))))

; A black tree comes back one black node shorter, even when X is absent.
(defun del (bug x tr)
  (declare (xargs :hints (("Goal" :in-theory (disable mend-left mend-right fuse node)))))
  (cond ((atom tr) nil)
        ((< x (key tr))
         (let ((l (del bug x (left tr))))
           (if (if (eq bug :del-mends-after-red) (consp (left tr)) (blackp (left tr)))
               (mend-left bug l (key tr) (right tr))
             (node 'red l (key tr) (right tr)))))
        ((> x (key tr))
         (let ((r (del bug x (right tr))))
           (if (blackp (right tr))
               (mend-right bug (left tr) (key tr) r)
             (node (if (eq bug :del-keeps-color) (car tr) 'red) (left tr) (key tr) r))))
        (t (fuse bug (left tr) (right tr)))))

(defun delete-key (bug x tr)
  (if (eq bug :delete-leaves-root-red)
      (del bug x tr)
    (paint 'black (del bug x tr))))

(defthm rb-insert-00
  (implies (and (validp tr) (integerp x))
           (validp (insert-key nil x tr)))
  :rule-classes nil)

(defthm rb-insert-01
  (implies (and (validp tr) (integerp x))
           (validp (insert-key :balance-misses-right-left x tr)))
  :rule-classes nil)

(defthm rb-insert-02
  (implies (and (validp tr) (integerp x))
           (validp (insert-key :balance-swaps-subtrees x tr)))
  :rule-classes nil)

(defthm rb-delete-00
  (implies (and (validp tr) (integerp x))
           (validp (delete-key nil x tr)))
  :rule-classes nil)

(defthm rb-delete-01
  (implies (and (validp tr) (integerp x))
           (validp (delete-key :delete-leaves-root-red x tr)))
  :rule-classes nil)

(defthm rb-delete-02
  (implies (and (validp tr) (integerp x))
           (validp (delete-key :del-mends-after-red x tr)))
  :rule-classes nil)

(defthm rb-delete-03
  (implies (and (validp tr) (integerp x))
           (validp (delete-key :del-keeps-color x tr)))
  :rule-classes nil)

(defthm rb-delete-04
  (implies (and (validp tr) (integerp x))
           (validp (delete-key :fuse-skips-mend x tr)))
  :rule-classes nil)

(defthm rb-delete-05
  (implies (and (validp tr) (integerp x))
           (validp (delete-key :mend-left-only-recolors x tr)))
  :rule-classes nil)

(defthm rb-delete-06
  (implies (and (validp tr) (integerp x))
           (validp (delete-key :mend-left-keeps-far-black x tr)))
  :rule-classes nil)

(defthm rb-delete-07
  (implies (and (validp tr) (integerp x))
           (validp (delete-key :mend-right-stays-black x tr)))
  :rule-classes nil)

(defthm rb-delete-08
  (implies (and (validp tr) (integerp x))
           (validp (delete-key :mend-left-skips-balance x tr)))
  :rule-classes nil)

(defthm rb-delete-09
  (implies (and (validp tr) (integerp x))
           (validp (delete-key :fuse-reds-never-splits x tr)))
  :rule-classes nil)

(defthm rb-delete-10
  (implies (and (validp tr) (integerp x))
           (validp (delete-key :balance-swaps-subtrees x tr)))
  :rule-classes nil)

(defthm rb-lookup-00
  (implies (and (validp tr) (integerp x) (integerp y))
           (equal (lookup y (delete-key nil x tr))
                  (and (not (equal x y)) (lookup y tr))))
  :rule-classes nil)

(defthm rb-lookup-01
  (implies (and (validp tr) (integerp x) (integerp y))
           (equal (lookup y (delete-key :mend-right-swaps-subtrees x tr))
                  (and (not (equal x y)) (lookup y tr))))
  :rule-classes nil)

(defthm rb-lookup-02
  (implies (and (validp tr) (integerp x) (integerp y))
           (equal (lookup y (delete-key :fuse-drops-middle x tr))
                  (and (not (equal x y)) (lookup y tr))))
  :rule-classes nil)

(defthm rb-lookup-03
  (implies (and (validp tr) (integerp x) (integerp y))
           (equal (lookup y (delete-key :mend-left-drops-short x tr))
                  (and (not (equal x y)) (lookup y tr))))
  :rule-classes nil)
