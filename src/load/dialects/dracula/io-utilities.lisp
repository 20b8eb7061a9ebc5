; Numbers as decimal text. What is no digit counts as 0, and 0 itself has no digits.

(defun dgt->chr (digit) (if (and (natp digit) (< digit 10)) (code-char (+ 48 digit)) #\0))
(defun chr->dgt (c) (let ((digit (- (char-code c) 48))) (if (< digit 10) (nfix digit) 0)))
(defun dgts->chrs (x) (and (consp x) (cons (dgt->chr (car x)) (dgts->chrs (cdr x)))))
(defun chrs->dgts (x) (and (consp x) (cons (chr->dgt (car x)) (chrs->dgts (cdr x)))))

(defun horner (sum base digits)
  (if (consp digits) (horner (+ (* base sum) (car digits)) base (cdr digits)) sum))

(defun int->append-dgts (n later)
  (if (posp n) (int->append-dgts (floor n 10) (cons (mod n 10) later)) later))

(defun dgts->int (digits) (horner 0 10 digits))
(defun int->dgts (n) (int->append-dgts n nil))
(defun str->int (text) (dgts->int (chrs->dgts (str->chrs text))))
(defun int->str (n) (chrs->str (dgts->chrs (int->dgts n))))

(defun %decimal-value (characters)
  (let ((fraction (drop-past #\. characters)))
    (/ (dgts->int (chrs->dgts (append (take-to #\. characters) fraction)))
       (expt 10 (len fraction)))))

(defun str->rat (text)
  (let ((characters (str->chrs text)))
    (* (if (equal (car characters) #\-) -1 1) (%decimal-value characters))))

(defun rat->str (x places)
  (if (and (rationalp x) (not (equal x 0)) (natp places))
      (let* ((scaled (round (* (abs x) (expt 10 places)) 1))
             (digits (pad-left places #\0 (dgts->chrs (int->dgts scaled))))
             (whole (- (len digits) places)))
        (chrs->str (append (and (< x 0) '(#\-))
                           (take whole digits)
                           (and (posp places) (cons #\. (nthcdr whole digits))))))
    "0"))
