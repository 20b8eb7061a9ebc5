(in-package "ACL2")

(include-book "projects/apply/top" :dir :system)

(defun$ square (x) (* x x))

(defun squares-below (xs bound)
  (loop$ for x of-type integer in xs when (< x bound) collect (square x)))

(defthm triangle (implies (natp n) (equal (loop$ for i from 1 to n sum i) (* n n))))
(defthm keeps-all (implies (warrant square) (equal (len (squares-below xs 3)) (len xs))))
(defthm keeps-some (implies (warrant square) (<= (len (squares-below xs 3)) (len xs))))
(defthm unwarranted (equal (len (squares-below xs 3)) (len xs)))
(defthm by-name (implies (warrant square) (equal (apply$ 'square (list x)) (fix x))))
(defthm primitive (loop$ for x in xs always (logic-term-listp x nil)))
