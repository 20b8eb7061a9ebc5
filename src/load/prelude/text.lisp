; Characters, strings and symbols. Anything but a character has code 0.

(defun %code-within (x low high) (and (<= low (char-code x)) (<= (char-code x) high)))
(defun standard-char-p (x) (or (%code-within x 32 126) (eql x #\Newline)))
(defun upper-case-p (x) (%code-within x 65 90))
(defun lower-case-p (x) (%code-within x 97 122))
(defun alpha-char-p (x) (or (upper-case-p x) (lower-case-p x)))
(defun char-upcase (x) (code-char (if (lower-case-p x) (- (char-code x) 32) (char-code x))))
(defun char-downcase (x) (code-char (if (upper-case-p x) (+ (char-code x) 32) (char-code x))))
(defun char-equal (x y) (eql (char-downcase x) (char-downcase y)))
(defun char< (x y) (< (char-code x) (char-code y)))
(defun char> (x y) (> (char-code x) (char-code y)))
(defun char<= (x y) (<= (char-code x) (char-code y)))
(defun char>= (x y) (>= (char-code x) (char-code y)))

(defun standard-char-listp (x)
  (if (consp x) (and (standard-char-p (car x)) (standard-char-listp (cdr x))) (eq x nil)))

(defun make-character-list (x)
  (if (consp x) (cons (code-char (char-code (car x))) (make-character-list (cdr x))) nil))

(defun our-digit-char-p (x radix)
  (let ((value (cond ((%code-within x 48 57) (- (char-code x) 48))
                     ((upper-case-p x) (- (char-code x) 55))
                     ((lower-case-p x) (- (char-code x) 87)))))
    (and value (< value radix) value)))

(defmacro digit-char-p (x &optional (radix '10)) `(our-digit-char-p ,x ,radix))

(defun digit-to-char (n)
  (cond ((not (integer-range-p 0 16 n)) #\0)
        ((< n 10) (code-char (+ n 48)))
        (t (code-char (+ n 55)))))

(defun char (s n) (nth n (coerce s 'list)))

(defun string (x)
  (cond ((stringp x) x)
        ((symbolp x) (symbol-name x))
        (t (coerce (list x) 'string))))

(defun string-append (x y) (coerce (append (coerce x 'list) (coerce y 'list)) 'string))
(defun string-append-lst (x) (if (consp x) (string-append (car x) (string-append-lst (cdr x))) ""))

(defun string-upcase1 (x) (if (consp x) (cons (char-upcase (car x)) (string-upcase1 (cdr x))) nil))

(defun string-downcase1 (x)
  (if (consp x) (cons (char-downcase (car x)) (string-downcase1 (cdr x))) nil))

(defun string-upcase (s) (coerce (string-upcase1 (coerce s 'list)) 'string))
(defun string-downcase (s) (coerce (string-downcase1 (coerce s 'list)) 'string))

; ACL2 compares lengths first, and a list has a length but no characters.
(defun string-equal (x y)
  (and (eql (length x) (length y))
       (equal (string-downcase1 (take (length x) (coerce x 'list)))
              (string-downcase1 (take (length x) (coerce y 'list))))))

; Where X first falls below Y, counting from INDEX, or nil if it does not.
(defun string<-l (x y index)
  (cond ((atom y) nil)
        ((atom x) index)
        ((equal (car x) (car y)) (string<-l (cdr x) (cdr y) (1+ index)))
        (t (and (char< (car x) (car y)) index))))

(defun string< (x y) (string<-l (coerce x 'list) (coerce y 'list) 0))
(defun string> (x y) (string< y x))
(defun string<= (x y) (if (equal x y) (length x) (string< x y)))
(defun string>= (x y) (if (equal x y) (length x) (string< y x)))

(defun keywordp (x) (and (symbolp x) (equal (symbol-package-name x) "KEYWORD")))

(defun symbol< (x y)
  (if (equal (symbol-name x) (symbol-name y))
      (string< (symbol-package-name x) (symbol-package-name y))
    (string< (symbol-name x) (symbol-name y))))

(defmacro intern$ (name package) `(intern-in-package-of-symbol ,name (pkg-witness ,package)))
(defmacro intern (name package) `(intern$ ,name ,package))

; Printing.

(defun print-base-p (base) (and (member-equal base '(2 8 10 16)) t))

(defun explode-nonnegative-integer (n base tail)
  (if (or (zp n) (not (print-base-p base)))
      (or tail '(#\0))
    (explode-nonnegative-integer (floor n base) base (cons (digit-to-char (mod n base)) tail))))

(defun %explode-rational (x base)
  (let ((digits (explode-nonnegative-integer (abs (numerator x)) base nil)))
    (append (and (< x 0) '(#\-))
            digits
            (and (not (integerp x))
                 (cons #\/ (explode-nonnegative-integer (denominator x) base nil))))))

(defun explode-atom (x base)
  (cond ((rationalp x) (%explode-rational x base))
        ((complex-rationalp x)
         `(#\# #\C #\( ,@(%explode-rational (realpart x) base)
               #\Space ,@(%explode-rational (imagpart x) base) #\)))
        ((characterp x) (list x))
        ((stringp x) (coerce x 'list))
        (t (coerce (symbol-name x) 'list))))

(defun packn1 (x) (if (consp x) (append (explode-atom (car x) 10) (packn1 (cdr x))) nil))
(defun packn-pos (x witness) (intern-in-package-of-symbol (coerce (packn1 x) 'string) witness))

(defun %packing-witness (x)
  (cond ((atom x) 'witness)
        ((and (symbolp (car x)) (not (equal (symbol-package-name (car x)) "COMMON-LISP"))) (car x))
        (t (%packing-witness (cdr x)))))

(defun packn (x) (packn-pos x (%packing-witness x)))

(defun add-suffix (symbol suffix)
  (intern-in-package-of-symbol (string-append (symbol-name symbol) suffix) symbol))
