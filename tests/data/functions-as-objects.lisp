; Each name begins with its verdict: FALSE, HOLDS (in a scope), UNKNOWN or REFUSED.

(in-package "ACL2")

(include-book "projects/apply/top" :dir :system)

(defun$ square (x) (* x x))
(defun$ both (x) (mv x x))
(defun$ each (fn x) (if (endp x) nil (cons (apply$ fn (list (car x))) (each fn (cdr x)))))
(defun$ fold (fn x init) (if (endp x) init (apply$ fn (list (car x) (fold fn (cdr x) init)))))
(defun$ squares (x) (each 'square x))
(defun$ doubles (x) (each (lambda$ (e) (* 2 (square e))) x))
(defun pipe (fns x) (if (endp fns) x (pipe (cdr fns) (apply$ (car fns) (list x)))))
(defmacro bump (name) `(setq ,name (+ 1 ,name)))

(defun count-atoms (x)
  (loop$ with tail = x with n of-type integer = 0
         do (case (len tail)
              (0 (loop-finish))
              (otherwise (let ((head (car tail)))
                           (progn (if (atom head) (bump n) nil) (setq tail (cdr tail))))))
         finally (return n)))

(defun fib (n)
  (loop$ with i = n with a = 0 with b = (+ a 1)
         do :values (nil nil)
         (if (zp i) (return (mv a b)) (progn (mv-setq (a b) (mv b (+ a b))) (setq i (- i 1))))))

; The guessed measure is that of I, which grows.
(defun upward (n) (loop$ with i = 0 do (if (< i n) (bump i) (return i))))

(defun table-of (n)
  (loop$ with i = n with rows = nil
         do (if (zp i)
                (return rows)
              (progn (setq rows (cons (loop$ for j from 1 to i collect (square j)) rows))
                     (setq i (- i 1))))))

(defstobj counter (total :initially 0))
(defwarrant update-total)

(defun spin (counter)
  (declare (xargs :stobjs counter :verify-guards nil))
  (loop$ with i = 0 do :values (counter) :measure (nfix i)
         (progn (setq counter (update-total 7 counter)) (bump i))))

(defthm false-atoms (equal (count-atoms x) (len x)))
(defthm holds-atoms (<= (count-atoms x) (len x)))
(defthm false-fib (implies (natp n) (< (mv-nth 0 (fib n)) 50)))
(defthm false-upward (implies (natp n) (equal (upward n) n)))
(defthm holds-upward (implies (posp n) (null (upward n))))
(defthm false-table (implies (and (warrant square) (natp n)) (not (member-equal '(1 4) (table-of n)))))
(defthm refused-table (equal (len (table-of n)) (nfix n)))
(defthm false-spin (implies (warrant update-total) (equal (len (spin counter)) 5)))
(defthm false-inner
  (implies (nat-listp x)
           (equal (loop$ for e in x collect (loop$ with i = e do (if (zp i) (return 0) (setq i (- i 1))))) x)))
(defthm false-lexicographic
  (implies (and (natp a) (natp b))
           (< (loop$ with i = a with j = b with n = 0 do :measure (list i j)
                     (cond ((not (zp j)) (mv-setq (j n) (mv (- j 1) (+ n 1))))
                           ((zp i) (return n))
                           (t (progn (setq i (- i 1)) (setq j 2)))))
              9)))
(defthm false-each (implies (true-listp x) (equal (each f x) x)))
(defthm holds-each (equal (len (each f x)) (len x)))
(defthm false-scion (equal (sum$ f x) (sum$ f (cdr x))))
(defthm false-fold (equal (fold f (list a b) c) (fold f (list b a) c)))
(defthm false-ternary (equal (apply$ f (list a b c)) (apply$ f (list a c b))))
(defthm false-own (implies (and (warrant square) (equal (apply$ f '(5)) 25)) (equal (apply$ f (list x)) x)))
(defthm false-named (implies (member-equal f '(identity nfix)) (equal (apply$ f (list x)) x)))
(defthm false-squares (implies (and (warrant square) (nat-listp x)) (equal (squares x) x)))
(defthm refused-squares (equal (len (squares x)) (len x)))
(defthm false-doubles (implies (and (warrant square) (nat-listp x)) (equal (doubles x) x)))
(defthm holds-doubles (implies (warrant square) (equal (len (doubles x)) (len x))))
(defthm false-written (implies (nat-listp x) (equal (each (lambda$ (e) (min e 3)) x) x)))
(defthm false-nested (implies (warrant square squares) (equal (each 'squares (list x)) (list x))))
(defthm false-pipe (equal (pipe '(cdr car) x) (car x)))
(defthm false-pipes (equal (pipe fns x) x))
(defthm unknown-pipes (equal (pipe (append f g) x) (pipe g (pipe f x))))
(defthm false-tame (implies (tamep-functionp f) (apply$ f (list x))))
(defthm holds-badge (implies (warrant square) (equal (badge 'square) '(apply$-badge 1 1 . t))))
(defthm unknown-badge (implies (warrant both) (equal (badge 'both) '(apply$-badge 1 2 . t))))
(defthm refused-untame (implies (warrant each) (equal (apply$ 'each (list f nil)) nil)))
