; Where Beginner mode differs from ACL2s. Read in "ACL2S B", which imports none of these names.

(defun listp (x) (true-listp x))
(defunc endp (l) :ic (listp l) (atom l))
(defunc first (x) :ic (consp x) (car x))
(defunc rest (x) :ic (consp x) (cdr x))
(defunc second (x) :ic (and (consp x) (consp (cdr x))) (cadr x))
(defunc third (x) :ic (and (consp x) (consp (cdr x)) (consp (cddr x))) (caddr x))
(defunc len (l) :ic (listp l) (acl2::len l))
(defunc app (x y) :ic (and (listp x) (listp y)) (append x y))
(defunc rev (l) :ic (listp l) (revappend l nil))
(defunc in (e l) :ic (listp l) (%in e l))
