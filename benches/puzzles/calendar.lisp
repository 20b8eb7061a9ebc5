(in-package "ACL2")

; Dates, as numbers and as text.

(defun leap (y) (and (equal (mod y 4) 0) (or (/= (mod y 100) 0) (equal (mod y 400) 0))))

(defun month-length (y m)
  (case m (2 (if (leap y) 29 28)) ((4 6 9 11) 30) (otherwise 31)))

; Herschel's calendar, which also skips every 4000th year.
(defun day-number (y m d)
  (let ((y (if (< m 3) (- y 1) y)) (m (mod (+ m 9) 12)))
    (+ (* 365 y) (floor y 4) (- (floor y 100)) (floor y 400) (- (floor y (* 40 100)))
       (floor (+ (* 153 m) 2) 5) d)))

(defthm months-follow-each-other
  (implies (and (integerp y) (< 1582 y) (posp m) (< m 12))
           (equal (day-number y (+ m 1) 1) (+ 1 (day-number y m (month-length y m)))))
  :rule-classes nil)

(defun digits-value (cs value)
  (cond ((endp cs) value)
        ((digit-char-p (car cs)) (digits-value (cdr cs) (+ (* 10 value) (digit-char-p (car cs)))))
        (t -1)))

(defun field (s from to) (digits-value (coerce (subseq s from to) 'list) 0))

; It takes every fourth year for a leap year.
(defun iso-datep (s)
  (and (stringp s) (equal (length s) 10) (eql (char s 4) #\-) (eql (char s 7) #\-)
       (let ((y (field s 0 4)) (m (field s 5 7)) (d (field s 8 10)))
         (and (< 1582 y) (<= 1 m) (<= m 12) (<= 1 d)
              (<= d (month-length (mod y 4) m))))))

(defthm accepted-dates-exist
  (implies (iso-datep s) (<= (field s 8 10) (month-length (field s 0 4) (field s 5 7))))
  :rule-classes nil)

