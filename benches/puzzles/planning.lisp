(in-package "ACL2")

; Goals that take many exact steps to reach.

(defun pour (moves small big)
  (if (endp moves)
      big
    (let ((up (min small (- 17 big))) (down (min big (- 13 small))))
      (case (car moves)
        (:fill-small (pour (cdr moves) 13 big))
        (:fill-big (pour (cdr moves) small 17))
        (:empty-small (pour (cdr moves) 0 big))
        (:empty-big (pour (cdr moves) small 0))
        (:pour-small (pour (cdr moves) (- small up) (+ big up)))
        (otherwise (pour (cdr moves) (+ small down) (- big down)))))))

(defthm jugs-never-measure-fifteen
  (implies (keyword-listp moves) (not (equal (pour moves 0 0) 15)))
  :rule-classes nil)

(defun movesp (x)
  (if (atom x)
      (null x)
    (and (consp (car x)) (member (caar x) '(0 1 2)) (member (cdar x) '(0 1 2)) (movesp (cdr x)))))

(defun hanoi (moves pegs)
  (if (endp moves)
      pegs
    (let ((from (nth (caar moves) pegs)) (to (nth (cdar moves) pegs)))
      (and (consp from)
           (or (endp to) (< (car from) (car to)))
           (hanoi (cdr moves)
                  (update-nth (caar moves) (cdr from)
                              (update-nth (cdar moves) (cons (car from) to) pegs)))))))

(defthm five-discs-stay-put
  (implies (movesp moves)
           (not (equal (hanoi moves '((1 2 3 4 5) nil nil)) '(nil nil (1 2 3 4 5)))))
  :rule-classes nil)

