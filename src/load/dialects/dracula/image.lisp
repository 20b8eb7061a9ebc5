; Positions. The logic knows the images themselves only by constraints.

(defun make-posn (x y) (list 'make-posn x y))
(defun posn-x (p) (second p))
(defun posn-y (p) (third p))
(defun weak-posn? (p) (equal p (make-posn (posn-x p) (posn-y p))))
(defun posn? (p) (and (weak-posn? p) (integerp (posn-x p)) (integerp (posn-y p))))
(defun bytep (x) (and (natp x) (< x 256)))
(defun font-size? (x) (and (posp x) (< x 256)))
