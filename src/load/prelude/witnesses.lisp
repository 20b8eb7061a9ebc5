; For the values that a quantifier or a choice has to try.

; Every integer that is less than X is less than this.
(defun %above (x) (if (integerp x) x (+ 1 (floor (realpart x) 1))))

(defun %integers-below (from limit)
  (if (< from limit) (cons from (%integers-below (+ from 1) limit)) nil))
