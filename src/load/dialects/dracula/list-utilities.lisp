; Splitting and padding lists. Each definition starts a line, here and in the other teachpacks.

(defun break-at-nth (n x) (let ((n (min (nfix n) (len x)))) (list (take n x) (nthcdr n x))))

(defun take-to-set (marks x)
  (and (consp x) (not (member-equal (car x) marks)) (cons (car x) (take-to-set marks (cdr x)))))

(defun take-to (mark x) (take-to-set (list mark) x))
(defun break-at-set (marks x) (break-at-nth (len (take-to-set marks x)) x))
(defun break-at (mark x) (break-at-set (list mark) x))

(defun drop-set (marks x)
  (cond ((atom x) x) ((member-equal (car x) marks) (drop-set marks (cdr x))) (t x)))

(defun drop-past (mark x) (cdr (member-equal mark x)))
(defun drop-thru (mark x) (drop-past mark x))

(defun drop-past-n-delimiters (n mark x)
  (if (and (posp n) (consp x)) (drop-past-n-delimiters (1- n) mark (drop-past mark x)) x))

(defun drop-thru-n-delimiters (n mark x) (drop-past-n-delimiters n mark x))

(defun packets-set (marks x)
  (if (atom x)
      (list nil)
    (let ((later (packets-set marks (cdr x))))
      (if (member-equal (car x) marks)
          (cons nil later)
        (cons (cons (car x) (car later)) (cdr later))))))

(defun packets (mark x) (packets-set (list mark) x))
(defun tokens (marks x) (remove-equal nil (packets-set marks x)))

(defun rep-append (n item x) (make-list-ac n item x))
(defun replicate (n item) (make-list-ac n item nil))
(defun pad-left (width item x) (make-list-ac (- width (length x)) item x))

(defun chrs->str (characters) (coerce characters 'string))
(defun str->chrs (text) (coerce text 'list))
(defun chrs->str-all (x) (and (consp x) (cons (chrs->str (car x)) (chrs->str-all (cdr x)))))

(defun %coded (codes) (and (consp codes) (cons (code-char (car codes)) (%coded (cdr codes)))))
(defun words (text) (chrs->str-all (tokens (%coded '(9 10 11 12 13 27 32)) (str->chrs text))))
