; Events that both ACL2 and Pythia load before the calls in built-in-forms.lisp.

(defrec cheap ((x . y) z) t)
(defrec tagged (x (y . z) . w) nil is-tagged)

(defconst *size* 2)
(defstobj inner (count1 :type (integer 0 (8)) :initially 3) :renaming ((create-inner new-inner)))

(defstobj st
  (bytes :type (array (unsigned-byte 3) (3)) :initially 1 :resizable t)
  (pair :type (array (or null character (member a 1/2)) (*size*)))
  (dict :type (hash-table equal))
  (small :type (and (signed-byte 4) (not (satisfies bitp))) :initially -1)
  plain
  (child :type inner)
  (children :type (array inner (1)) :resizable t)
  (others :type (stobj-table))
  :renaming ((bytesi byte-at) (update-bytesi set-byte) (stp is-st))
  :inline t)

(defstobj cell$c item$c)
(defun cell$ap (x) (declare (xargs :guard t)) (consp x))
(defun create-cell$a () (declare (xargs :guard t)) (cons nil 5))
(defun item$a (cell) (declare (xargs :guard (cell$ap cell))) (car cell))
(defun store (v cell) (declare (xargs :guard (cell$ap cell))) (cons v (cdr cell)))
(defun cell$corr (c a) (equal (nth 0 c) (car a)))

(defthm create-cell{correspondence} (cell$corr (create-cell$c) (create-cell$a)) :rule-classes nil)
(defthm create-cell{preserved} (cell$ap (create-cell$a)) :rule-classes nil)

(defthm item{correspondence}
  (implies (and (cell$corr cell$c cell) (cell$ap cell)) (equal (item$c cell$c) (item$a cell)))
  :rule-classes nil)

(defthm update-item{correspondence}
  (implies (and (cell$corr cell$c cell) (cell$ap cell))
           (cell$corr (update-item$c v cell$c) (store v cell)))
  :rule-classes nil)

(defthm update-item{preserved} (implies (cell$ap cell) (cell$ap (store v cell))) :rule-classes nil)
(defabsstobj cell :exports (item (update-item :logic store :exec update-item$c)))

(defun$ twice (x) (list x x))
(defun swap (x y) (mv y x))
(defwarrant swap)
