(in-package "ACL2")
(defun spare (a b) (cons a b))
