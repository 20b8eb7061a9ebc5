; Three workloads for comparing the evaluator with ACL2's compiled code.
; docs/performance.md has the method and the figures.

(in-package "ACL2")

(defun randoms (n seed)
  (if (zp n)
      nil
    (cons seed (randoms (- n 1) (mod (+ (* 75 seed) 74) 65537)))))

; Sorting: insertion sort of 1,500 numbers, merge sort of 20,000.

(defun insert (e x)
  (cond ((endp x) (list e))
        ((<= e (car x)) (cons e x))
        (t (cons (car x) (insert e (cdr x))))))

(defun isort (x)
  (if (endp x) nil (insert (car x) (isort (cdr x)))))

(defun merge-two (x y)
  (declare (xargs :measure (+ (len x) (len y))))
  (cond ((endp x) y)
        ((endp y) x)
        ((<= (car x) (car y)) (cons (car x) (merge-two (cdr x) y)))
        (t (cons (car y) (merge-two x (cdr y))))))

(defun alternate (x)
  (if (endp x) nil (cons (car x) (alternate (cddr x)))))

(defun msort (depth x)
  (if (or (zp depth) (endp (cdr x)))
      x
    (merge-two (msort (- depth 1) (alternate x))
               (msort (- depth 1) (alternate (cdr x))))))

(defun sort-many (n)
  (if (zp n)
      0
    (+ (nth 1000 (msort 32 (randoms 2000 n))) (sort-many (- n 1)))))

(defun sorting ()
  (+ (nth 750 (isort (randoms 1500 1))) (sort-many 10)))

; Trees: build search trees of 2,000 keys, look keys up, mirror and measure them.

(defun tree-insert (k tree)
  (cond ((atom tree) (list k nil nil))
        ((< k (car tree)) (list (car tree) (tree-insert k (cadr tree)) (caddr tree)))
        ((< (car tree) k) (list (car tree) (cadr tree) (tree-insert k (caddr tree))))
        (t tree)))

(defun tree-from (keys tree)
  (if (endp keys) tree (tree-from (cdr keys) (tree-insert (car keys) tree))))

(defun tree-has (k tree)
  (cond ((atom tree) nil)
        ((< k (car tree)) (tree-has k (cadr tree)))
        ((< (car tree) k) (tree-has k (caddr tree)))
        (t t)))

(defun count-present (keys tree)
  (cond ((endp keys) 0)
        ((tree-has (car keys) tree) (+ 1 (count-present (cdr keys) tree)))
        (t (count-present (cdr keys) tree))))

(defun mirror (tree)
  (if (atom tree) tree (list (car tree) (mirror (caddr tree)) (mirror (cadr tree)))))

(defun height (tree)
  (if (atom tree) 0 (+ 1 (max (height (cadr tree)) (height (caddr tree))))))

(defun trees-many (n)
  (if (zp n)
      0
    (let ((tree (tree-from (randoms 2000 n) nil)))
      (+ (count-present (randoms 2000 (+ n 100)) tree)
         (height (mirror tree))
         (trees-many (- n 1))))))

(defun trees () (trees-many 10))

; An interpreter: a stack machine sums squares for 200,000 steps.
; A state is (pc stack variables).

(defun execute (instruction state-of-run)
  (let ((pc (car state-of-run)) (stack (cadr state-of-run)) (variables (caddr state-of-run))
        (operand (cadr instruction)))
    (case (car instruction)
      (push (list (+ pc 1) (cons operand stack) variables))
      (load (list (+ pc 1) (cons (cdr (assoc-equal operand variables)) stack) variables))
      (store (list (+ pc 1) (cdr stack) (put-assoc-equal operand (car stack) variables)))
      (add (list (+ pc 1) (cons (+ (cadr stack) (car stack)) (cddr stack)) variables))
      (mul (list (+ pc 1) (cons (mod (* (cadr stack) (car stack)) 1009) (cddr stack)) variables))
      (jump (list operand stack variables))
      (otherwise state-of-run))))

(defun run-steps (n program s)
  (if (zp n) s (run-steps (- n 1) program (execute (nth (car s) program) s))))

(defconst *squares*
  '((load i) (load i) (mul) (load sum) (add) (store sum)
    (load i) (push 1) (add) (store i) (jump 0)))

(defun interpreter ()
  (caddr (run-steps 200000 *squares* '(0 nil ((i . 0) (sum . 0))))))
