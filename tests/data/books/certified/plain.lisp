(in-package "ACL2")

(make-event
 `(defun perimeter (x) (list ',(formals 'car (w state)) (shape::length x))))

(progn (local (defun unseen (x) x))
       (make-event '(defun checked (x) x) :check-expansion t))
