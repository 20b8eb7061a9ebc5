; Constants that are hard to print. Each conjecture is true, and has no variables.

(in-package "ACL2")

(defun codes (n) (if (zp n) nil (cons (code-char (1- n)) (codes (1- n)))))
(defun doubled (n) (if (zp n) 0 (let ((half (doubled (1- n)))) (cons half half))))
(defconst *characters* (codes 256))
(defconst *string* (coerce *characters* 'string))
(defconst *symbols* (list (intern *string* "ACL2") '|1| '|.| '|| '|#A| 'acl2-pc::x 'common-lisp::mine))
(defconst *long* (make-list 100000 :initial-element 7))
(defconst *shared* (doubled 20))

(defthm characters (equal *characters* (codes 256)))
(defthm strings (equal (coerce *string* 'list) (codes 256)))
(defthm symbols
  (equal *symbols*
         (list (intern (coerce (codes 256) 'string) "ACL2")
               (intern "1" "ACL2") (intern "." "ACL2") (intern "" "ACL2") (intern "#A" "ACL2")
               (intern$ "X" "ACL2-PC") (intern$ "MINE" "COMMON-LISP"))))
(defthm long (equal (len *long*) 100000))
(defthm shared (equal *shared* (doubled 20)))
