(in-package "ACL2")

; Claims that some arrangement does not exist.

(defun all-below (xs n)
  (if (atom xs)
      (null xs)
    (and (natp (car xs)) (< (car xs) n) (all-below (cdr xs) n))))

(defun attacks (q distance qs)
  (and (consp qs)
       (or (equal q (car qs)) (equal (abs (- q (car qs))) distance)
           (attacks q (+ distance 1) (cdr qs)))))

(defun peaceful (qs)
  (or (endp qs) (and (not (attacks (car qs) 1 (cdr qs))) (peaceful (cdr qs)))))

(defthm twenty-queens-always-clash
  (implies (and (all-below qs 20) (equal (len qs) 20)) (not (peaceful qs)))
  :rule-classes nil)

(defun weigh (picks weights)
  (if (endp weights) 0 (+ (if (car picks) (car weights) 0) (weigh (cdr picks) (cdr weights)))))

(defconst *weights*
  '(240891 696853 988598 941235 900875 166172 367459 223646 619501 897926 571325
    595185 783244 498055 927036 320153 198418 611554 129724 976363 508744 553789))

(defthm no-subset-has-this-weight
  (implies (boolean-listp picks) (not (equal (weigh picks *weights*) 8308470)))
  :rule-classes nil)

(defun progression-at (xs step)
  (and (not (zp step))
       (or (and (< (* 3 step) (len xs))
                (equal (car xs) (nth step xs))
                (equal (car xs) (nth (* 2 step) xs))
                (equal (car xs) (nth (* 3 step) xs)))
           (progression-at xs (- step 1)))))

(defun has-progression (xs)
  (and (consp xs) (or (progression-at xs (len xs)) (has-progression (cdr xs)))))

; Van der Waerden's number is 35.
(defthm thirty-four-colours-hold-a-progression
  (implies (and (boolean-listp xs) (<= 34 (len xs))) (has-progression xs))
  :rule-classes nil)

