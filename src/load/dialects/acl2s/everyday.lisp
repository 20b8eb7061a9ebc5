; What an ACL2s user has without asking. Read in the ACL2S package; each definition starts a line.

; Connectives.

(defmacro == (x y) `(equal ,x ,y))
(defmacro != (x y) `(not (equal ,x ,y)))
(defmacro =/= (x y) `(not (equal ,x ,y)))
(defmacro ! (x) `(not ,x))
(defmacro ^ (&rest terms) (cons 'and terms))
(defmacro v (&rest terms) (cons 'or terms))
(defmacro => (x y) `(implies ,x ,y))
(defmacro -> (x y) `(implies ,x ,y))
(defmacro <- (x y) `(implies ,y ,x))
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
(definec lsecond (l :ne-tl) :all :ic (ne-tlp (cdr l)) (cadr l))
(definec lthird (l :ne-tl) :all :ic (ne-tlp (cddr l)) (caddr l))
(definec lfourth (l :ne-tl) :all :ic (ne-tlp (cdddr l)) (cadddr l))
(definec lfifth (l :ne-tl) :all :ic (ne-tlp (cddddr l)) (car (cddddr l)))
(definec lcaar (l :ne-tl) :all :ic (ne-tlp (car l)) (caar l))
(definec lcadr (l :ne-tl) :all :ic (ne-tlp (cdr l)) (cadr l))
(definec lcdar (l :ne-tl) :tl :ic (ne-tlp (car l)) (cdar l))
(definec lcddr (l :ne-tl) :tl :ic (ne-tlp (cdr l)) (cddr l))
(definec lcaaar (l :ne-tl) :all :ic (and (ne-tlp (car l)) (ne-tlp (caar l))) (caaar l))
(definec lcaadr (l :ne-tl) :all :ic (and (ne-tlp (cdr l)) (ne-tlp (cadr l))) (caadr l))
(definec lcadar (l :ne-tl) :all :ic (and (ne-tlp (car l)) (ne-tlp (cdar l))) (cadar l))
(definec lcaddr (l :ne-tl) :all :ic (ne-tlp (cddr l)) (caddr l))
(definec lcdaar (l :ne-tl) :tl :ic (and (ne-tlp (car l)) (ne-tlp (caar l))) (cdaar l))
(definec lcdadr (l :ne-tl) :tl :ic (and (ne-tlp (cdr l)) (ne-tlp (cadr l))) (cdadr l))
(definec lcddar (l :ne-tl) :tl :ic (and (ne-tlp (car l)) (ne-tlp (cdar l))) (cddar l))
(definec lcdddr (l :ne-tl) :tl :ic (ne-tlp (cddr l)) (cdddr l))
(defmacro lcaaaar (l) `(lcar (lcaaar ,l)))
(defmacro lcaaadr (l) `(lcar (lcaadr ,l)))
(defmacro lcaadar (l) `(lcar (lcadar ,l)))
(defmacro lcaaddr (l) `(lcar (lcaddr ,l)))
(defmacro lcadaar (l) `(lcar (lcdaar ,l)))
(defmacro lcadadr (l) `(lcar (lcdadr ,l)))
(defmacro lcaddar (l) `(lcar (lcddar ,l)))
(defmacro lcadddr (l) `(lcar (lcdddr ,l)))
(defmacro lcdaaar (l) `(lcdr (lcaaar ,l)))
(defmacro lcdaadr (l) `(lcdr (lcaadr ,l)))
(defmacro lcdadar (l) `(lcdr (lcadar ,l)))
(defmacro lcdaddr (l) `(lcdr (lcaddr ,l)))
(defmacro lcddaar (l) `(lcdr (lcdaar ,l)))
(defmacro lcddadr (l) `(lcdr (lcdadr ,l)))
(defmacro lcdddar (l) `(lcdr (lcddar ,l)))
(defmacro lcddddr (l) `(lcdr (lcdddr ,l)))
(defmacro lsixth (l) `(lcadr (lcddddr ,l)))
(defmacro lseventh (l) `(lcaddr (lcddddr ,l)))
(defmacro leighth (l) `(lcadddr (lcddddr ,l)))
(defmacro lninth (l) `(lfifth (lcddddr ,l)))
(defmacro ltenth (l) `(lsixth (lcddddr ,l)))

(defun remove-dups (l)
  (declare (xargs :guard (true-listp l)))
  (acl2::hons-remove-duplicates l))

; Pairs.

(definec left (x :cons) :all (car x))
(definec right (x :cons) :all (cdr x))

; The rest of the std library is in std.lisp, and needs its package's prefix.

(defun list-fix (x) (true-list-fix x))
(defun flatten (x) (if (consp x) (append (car x) (flatten (cdr x))) nil))

; Orders and measures.

(defun n< (x y) (< x y))
(defmacro llist (&rest terms) (and terms `(cons (nfix ,(car terms)) (llist ,@(cdr terms)))))
(defun cons-size (x) (if (consp x) (+ 1 (cons-size (car x)) (cons-size (cdr x))) 0))

(defun acl2s-size (x)
  (cond ((consp x) (+ 1 (acl2s-size (car x)) (acl2s-size (cdr x))))
        ((stringp x) (length x))
        (t (abs (numerator x)))))

; Functions that exist for their induction schemes.

(definec nat-ind (n :nat) :nat 0)
(definec pos-ind (n :pos) :pos 1)
(definec int-ind (n :int) :nat 0)

; Output.

(defmacro cw? (test &rest arguments) `(and ,test (cw ,@arguments)))
