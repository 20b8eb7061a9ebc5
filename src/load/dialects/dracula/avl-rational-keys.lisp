; AVL trees with rational keys. A node is (height key datum left right), and any atom is empty.

(defun empty-tree () nil)
(defun empty-tree? (node) (atom node))
(defun height (node) (if (consp node) (first node) 0))
(defun key (node) (second node))
(defun data (node) (third node))
(defun left (node) (fourth node))
(defun right (node) (fifth node))
(defun tree (key datum low high) (list (1+ (max (height low) (height high))) key datum low high))

(defun key? (x) (rationalp x))
(defun data? (x) t)
(defun key< (x y) (< x y))
(defun key> (x y) (< y x))
(defun key= (x y) (not (or (< x y) (< y x))))
(defun key-member (x keys) (and (consp keys) (or (key= x (car keys)) (key-member x (cdr keys)))))
(defun all-keys< (x keys) (or (atom keys) (and (< (car keys) x) (all-keys< x (cdr keys)))))
(defun all-keys> (x keys) (or (atom keys) (and (< x (car keys)) (all-keys> x (cdr keys)))))

; Contents.

(defun %entries (node later)
  (if (consp node)
      (%entries (fourth node) (acons (key node) (data node) (%entries (fifth node) later)))
    later))

(defun avl-flatten (node) (%entries node nil))
(defun keys (node) (strip-cars (avl-flatten node)))
(defun occurs-in-pairs? (x pairs) (key-member x (strip-cars pairs)))
(defun occurs-in-tree? (x node) (and (rationalp x) (tree? node) (key-member x (keys node))))

(defun increasing-pairs? (pairs)
  (if (consp (cdr pairs)) (and (< (caar pairs) (caadr pairs)) (increasing-pairs? (cdr pairs))) t))

(defun avl-retrieve (node x)
  (cond ((atom node) nil)
        ((key= x (key node)) (cons x (data node)))
        (t (avl-retrieve (if (< x (key node)) (fourth node) (fifth node)) x))))

; Invariants.

(defun tree? (node)
  (or (atom node)
      (and (rationalp (key node))
           (tree? (fourth node))
           (tree? (fifth node))
           (equal (first node) (1+ (max (height (fourth node)) (height (fifth node))))))))

(defun ordered? (node) (and (tree? node) (increasing-pairs? (avl-flatten node))))

(defun %is-level (node)
  (or (atom node)
      (and (< (abs (- (height (fourth node)) (height (fifth node)))) 2)
           (%is-level (fourth node))
           (%is-level (fifth node)))))

(defun balanced? (node) (and (tree? node) (%is-level node)))
(defun avl-tree? (node) (and (ordered? node) (%is-level node)))

; Changes. A side is T for the left, so that one function serves for its mirror image too.

(defun %child (side node) (if side (fourth node) (fifth node)))

(defun %node (side entry near far)
  (if side (tree (key entry) (data entry) near far) (tree (key entry) (data entry) far near)))

(defun %lift (side node)
  (let ((child (%child side node)))
    (%node side child
           (%child side child)
           (%node side node (%child (not side) child) (%child (not side) node)))))

(defun %rebalanced (side entry near far)
  (cond ((not (equal (height near) (+ 2 (height far)))) (%node side entry near far))
        ((< (height (%child side near)) (height (%child (not side) near)))
         (%lift side (%node side entry (%lift (not side) near) far)))
        (t (%lift side (%node side entry near far)))))

(defun avl-insert (node x datum)
  (cond ((atom node) (tree x datum nil nil))
        ((key= x (key node)) (tree x datum (fourth node) (fifth node)))
        (t (let ((side (< x (key node))))
             (%rebalanced side node
                          (avl-insert (%child side node) x datum)
                          (%child (not side) node))))))

(defun %last-node (node) (if (consp (fifth node)) (%last-node (fifth node)) node))

(defun %without-last (node)
  (if (consp (fifth node))
      (%rebalanced t node (fourth node) (%without-last (fifth node)))
    (fourth node)))

(defun avl-delete (node x)
  (cond ((atom node) node)
        ((not (key= x (key node)))
         (let ((side (< x (key node))))
           (%rebalanced (not side) node
                        (%child (not side) node)
                        (avl-delete (%child side node) x))))
        ((atom (fourth node)) (fifth node))
        (t (%rebalanced nil (%last-node (fourth node))
                        (fifth node)
                        (%without-last (fourth node))))))
