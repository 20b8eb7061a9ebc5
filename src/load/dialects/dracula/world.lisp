; The events of a window.

(defun key-eventp (x) (or (symbolp x) (characterp x)))
(defun mouse-eventp (x) (and (member-equal x '(move drag enter leave button-up button-down)) t))
