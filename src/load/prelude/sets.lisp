; Lists as sets. In the logic EQ and EQL are EQUAL, so each :test means the same function.

(defun member-equal (item x)
  (if (consp x) (if (equal item (car x)) x (member-equal item (cdr x))) nil))

(defun subsetp-equal (x y)
  (if (consp x) (and (member-equal (car x) y) (subsetp-equal (cdr x) y)) t))

(defun no-duplicatesp-equal (x)
  (if (consp x) (and (not (member-equal (car x) (cdr x))) (no-duplicatesp-equal (cdr x))) t))

(defun intersectp-equal (x y)
  (and (consp x) (if (member-equal (car x) y) t (intersectp-equal (cdr x) y))))

(defun add-to-set-equal (item x) (if (member-equal item x) x (cons item x)))

(defun union-equal (x y)
  (cond ((atom x) y)
        ((member-equal (car x) y) (union-equal (cdr x) y))
        (t (cons (car x) (union-equal (cdr x) y)))))

(defun intersection-equal (x y)
  (cond ((atom x) nil)
        ((member-equal (car x) y) (cons (car x) (intersection-equal (cdr x) y)))
        (t (intersection-equal (cdr x) y))))

(defun set-difference-equal (x y)
  (cond ((atom x) nil)
        ((member-equal (car x) y) (set-difference-equal (cdr x) y))
        (t (cons (car x) (set-difference-equal (cdr x) y)))))

(defun remove-equal (item x)
  (cond ((atom x) nil)
        ((equal item (car x)) (remove-equal item (cdr x)))
        (t (cons (car x) (remove-equal item (cdr x))))))

(defun remove1-equal (item x)
  (cond ((atom x) nil)
        ((equal item (car x)) (cdr x))
        (t (cons (car x) (remove1-equal item (cdr x))))))

(defun remove-duplicates-equal (x)
  (cond ((atom x) nil)
        ((member-equal (car x) (cdr x)) (remove-duplicates-equal (cdr x)))
        (t (cons (car x) (remove-duplicates-equal (cdr x))))))

(defun %remove-duplicates (x)
  (if (stringp x)
      (coerce (remove-duplicates-equal (coerce x 'list)) 'string)
    (remove-duplicates-equal x)))

(defun position-equal-ac (item x index)
  (cond ((atom x) nil)
        ((equal item (car x)) (fix index))
        (t (position-equal-ac item (cdr x) (1+ index)))))

(defun position-equal (item x) (position-equal-ac item (if (stringp x) (coerce x 'list) x) 0))

(defun %without-test (arguments)
  (cond ((atom arguments) nil)
        ((eq (car arguments) :test) (cddr arguments))
        (t (cons (car arguments) (%without-test (cdr arguments))))))

(defmacro union$ (&rest lists) (%join 'union-equal nil (%without-test lists)))
(defmacro union-eq (&rest lists) (%join 'union-equal nil lists))
(defmacro intersection$ (x &rest lists)
  (%join 'intersection-equal nil (cons x (%without-test lists))))
(defmacro intersection-eq (x &rest lists) (%join 'intersection-equal nil (cons x lists)))
(defmacro remove-duplicates (x &key test) `(%remove-duplicates ,x))
(defmacro remove-duplicates-eq (x) `(%remove-duplicates ,x))
(defmacro member (item x &key test) `(member-equal ,item ,x))
(defmacro member-eq (item x) `(member-equal ,item ,x))
(defmacro subsetp (x y &key test) `(subsetp-equal ,x ,y))
(defmacro subsetp-eq (x y) `(subsetp-equal ,x ,y))
(defmacro no-duplicatesp (x &key test) `(no-duplicatesp-equal ,x))
(defmacro no-duplicatesp-eq (x) `(no-duplicatesp-equal ,x))
(defmacro intersectp (x y &key test) `(intersectp-equal ,x ,y))
(defmacro intersectp-eq (x y) `(intersectp-equal ,x ,y))
(defmacro add-to-set (item x &key test) `(add-to-set-equal ,item ,x))
(defmacro add-to-set-eq (item x) `(add-to-set-equal ,item ,x))
(defmacro set-difference$ (x y &key test) `(set-difference-equal ,x ,y))
(defmacro set-difference-eq (x y) `(set-difference-equal ,x ,y))
(defmacro remove (item x &key test) `(remove-equal ,item ,x))
(defmacro remove-eq (item x) `(remove-equal ,item ,x))
(defmacro remove1 (item x &key test) `(remove1-equal ,item ,x))
(defmacro remove1-eq (item x) `(remove1-equal ,item ,x))
(defmacro position (item x &key test) `(position-equal ,item ,x))
(defmacro position-eq (item x) `(position-equal ,item ,x))
(defmacro add-to-set-eql (item x) `(add-to-set-equal ,item ,x))
(defmacro position-ac (item x index &key test) `(position-equal-ac ,item ,x ,index))

(defun set-equalp-equal (x y) (and (subsetp-equal x y) (subsetp-equal y x)))

(defun duplicates (x)
  (cond ((atom x) nil)
        ((member-equal (car x) (cdr x)) (add-to-set-equal (car x) (duplicates (cdr x))))
        (t (duplicates (cdr x)))))
