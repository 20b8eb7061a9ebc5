; What an ACL2s user has without asking. Read in the ACL2S package; each definition starts a line.

; Connectives.

(defmacro == (x y) `(equal ,x ,y))
(defmacro != (x y) `(not (equal ,x ,y)))
(defmacro =/= (x y) `(not (equal ,x ,y)))
(defmacro ! (x) `(not ,x))
(defmacro ^ (&rest terms) (cons 'and terms))
(defmacro v (&rest terms) (cons 'or terms))
(defmacro => (x y) `(implies ,x ,y))
(defmacro impliez (x y) `(if ,x ,y t))
(defmacro <=> (x y) `(iff ,x ,y))

; True lists.

(defun tl-fix (x) (true-list-fix x))
(definec bin-app (x y :tl) :tl (append x y))

(defmacro app (&rest lists)
  (cond ((atom lists) nil)
        ((atom (cdr lists)) (car lists))
        ((atom (cddr lists)) (cons 'bin-app lists))
        (t `(bin-app ,(car lists) (app ,@(cdr lists))))))

(defun rev (x) (revappend x nil))
(defun %in (e l) (and (consp l) (or (equal e (car l)) (%in e (cdr l)))))
(definec in (e :all l :tl) :bool (%in e l))
(definec nin (e :all l :tl) :bool (not (%in e l)))
(definec lendp (l :tl) :bool (atom l))
(definec llen (l :tl) :nat (len l))
(definec lrev (l :tl) :tl (rev l))
(definec lcons (e :all l :tl) :ne-tl (cons e l))
(definec head (l :ne-tl) :all (car l))
(definec tail (l :ne-tl) :tl (cdr l))
(definec lcar (l :ne-tl) :all (car l))
(definec lcdr (l :ne-tl) :tl (cdr l))
(definec lfirst (l :ne-tl) :all (car l))
(definec lrest (l :ne-tl) :tl (cdr l))
(definec lnth (n :nat l :tl) :all :ic (< n (len l)) (nth n l))
(definec lnthcdr (n :nat l :tl) :tl :ic (<= n (len l)) (nthcdr n l))
(definec snoc (l :tl e :all) :ne-tl (append l (list e)))
(definec lsnoc (l :tl e :all) :ne-tl (append l (list e)))
(definec snocl (l :ne-tl) :tl (butlast l 1))
(definec snocr (l :ne-tl) :all (car (last l)))
(defmacro lsecond (l) `(lcar (lcdr ,l)))
(defmacro lthird (l) `(lcar (lcddr ,l)))
(defmacro lfourth (l) `(lcar (lcdddr ,l)))
(defmacro lfifth (l) `(lcar (lcdr (lcdddr ,l))))
(defmacro lcaar (l) `(lcar (lcar ,l)))
(defmacro lcadr (l) `(lcar (lcdr ,l)))
(defmacro lcdar (l) `(lcdr (lcar ,l)))
(defmacro lcddr (l) `(lcdr (lcdr ,l)))
(defmacro lcaaar (l) `(lcar (lcaar ,l)))
(defmacro lcaadr (l) `(lcar (lcadr ,l)))
(defmacro lcadar (l) `(lcar (lcdar ,l)))
(defmacro lcaddr (l) `(lcar (lcddr ,l)))
(defmacro lcdaar (l) `(lcdr (lcaar ,l)))
(defmacro lcdadr (l) `(lcdr (lcadr ,l)))
(defmacro lcddar (l) `(lcdr (lcdar ,l)))
(defmacro lcdddr (l) `(lcdr (lcddr ,l)))

; Pairs.

(definec left (x :cons) :all (car x))
(definec right (x :cons) :all (cdr x))

; The lists of the std library that ACL2s brings along.

(defun list-fix (x) (true-list-fix x))
(defun flatten (x) (if (consp x) (append (car x) (flatten (cdr x))) nil))

; Orders and measures.

(defun n< (x y) (< x y))
(defun cons-size (x) (if (consp x) (+ 1 (cons-size (car x)) (cons-size (cdr x))) 0))

(defun acl2s-size (x)
  (cond ((consp x) (+ 1 (acl2s-size (car x)) (acl2s-size (cdr x))))
        ((stringp x) (length x))
        (t (abs (numerator x)))))
