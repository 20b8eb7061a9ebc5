; Characters, strings and symbols. Anything but a character has code 0.

(defun %code-within (x low high) (and (<= low (char-code x)) (<= (char-code x) high)))
(defun standard-char-p (x) (or (%code-within x 32 126) (eql x #\Newline)))
(defun alpha-char-p (x) (or (upper-case-p x) (lower-case-p x)))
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
                     ((%code-within x 65 90) (- (char-code x) 55))
                     ((%code-within x 97 122) (- (char-code x) 87)))))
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
        (t (coerce (if (symbolp x) (symbol-name x) (%name-of-no-atom)) 'list))))

(defun packn1 (x) (if (consp x) (append (explode-atom (car x) 10) (packn1 (cdr x))) nil))
(defun packn-pos (x witness) (intern-in-package-of-symbol (coerce (packn1 x) 'string) witness))

(defun %packing-witness (x)
  (cond ((atom x) 'witness)
        ((and (symbolp (car x)) (not (equal (symbol-package-name (car x)) "COMMON-LISP"))) (car x))
        (t (%packing-witness (cdr x)))))

(defun packn (x) (packn-pos x (%packing-witness x)))

(defun add-suffix (symbol suffix)
  (intern-in-package-of-symbol (string-append (symbol-name symbol) suffix) symbol))

(defun add-suffix-to-fn (symbol suffix)
  (if (equal (symbol-package-name symbol) "COMMON-LISP")
      (intern (string-append (symbol-name symbol) suffix) "ACL2")
    (add-suffix symbol suffix)))

(defun pack-to-string (x) (coerce (packn1 x) 'string))
(defun pack2 (x y)
  (declare (xargs :mode :program))
  (packn (list x y)))
(defun fix-pkg (name) (if (and name (not (equal name "COMMON-LISP"))) name "ACL2"))
(defun symbol-name-equal (x name) (and (symbolp x) (equal (symbol-name x) name)))
(defun symbol-name-lst (x)
  (if (consp x) (cons (symbol-name (car x)) (symbol-name-lst (cdr x))) nil))

(defun member-symbol-name (name x)
  (cond ((atom x) nil)
        ((equal name (symbol-name (car x))) x)
        (t (member-symbol-name name (cdr x)))))

(defun make-var-lst1 (root witness count tail)
  (if (zp count)
      tail
    (let ((name (append root (explode-nonnegative-integer (1- count) 10 nil))))
      (make-var-lst1 root witness (1- count)
                     (cons (intern-in-package-of-symbol (coerce name 'string) witness) tail)))))

(defun make-var-lst (symbol count)
  (make-var-lst1 (coerce (symbol-name symbol) 'list) symbol count nil))

(defun %numbered-variable (home stem index taken)
  (let ((name (packn-pos (list stem index) home)))
    (if (member-equal name taken) (%numbered-variable home stem (1+ index) taken) name)))

(defun genvar (witness prefix index taken)
  (let* ((home (if (or (keywordp witness) (%is-from-lisp witness)) 'genvar witness))
         (plain (intern-in-package-of-symbol prefix home))
         (letters (coerce prefix 'list))
         (is-safe (and letters (not (member-equal (car letters) '(#\* #\&))))))
    (if (and (null index) (legal-variablep plain) (not (member-equal plain taken)))
        plain
      (and (symbolp home) (true-listp taken) (natp (or index 0))
           (%numbered-variable home (string-append (if is-safe "" "V") prefix) (or index 0) taken)))))

(defun %characters (low high)
  (if (< high low) nil (cons (code-char low) (%characters (1+ low) high))))
(defconst *standard-chars* (cons #\Newline (%characters 32 126)))
(defconst *base-10-chars* (%characters 48 57))
(defun standard-char-p+ (x) (standard-char-p x))
(defun standard-string-p (x) (standard-char-listp (take (length x) (coerce x 'list))))

(defun standard-string-listp (x)
  (if (consp x)
      (and (stringp (car x)) (standard-string-p (car x)) (standard-string-listp (cdr x)))
    (eq x nil)))

(defun string-equal1 (x y index end)
  (or (<= (nfix end) (nfix index))
      (and (char-equal (char x index) (char y index)) (string-equal1 x y (1+ (nfix index)) end))))

; Messages. Printing one has no logical effect.

(defun make-fmt-bindings (keys forms)
  (and (consp forms)
       `(cons (cons ,(car keys) ,(car forms)) ,(make-fmt-bindings (cdr keys) (cdr forms)))))

(defmacro msg (text &rest values) `(cons ,text ,(make-fmt-bindings *base-10-chars* values)))
(defun msgp (x) (or (stringp x) (and (stringp (car x)) (character-alistp (cdr x)))))
(defun fmt-to-comment-window (text values column abbreviation base) nil)
(defun fmt-to-comment-window! (text values column abbreviation base) nil)
(defmacro cw! (text &rest values) nil)
(defmacro fmx-cw (text &rest values) nil)
(defmacro observation-cw (context text &rest values) nil)

; Whether a symbol's name must be printed between bars.

(defun %has-special-character (characters)
  (and (consp characters)
       (let ((c (car characters)))
         (or (%code-within c 0 32)
             (%code-within c 97 122)
             (%code-within c 127 160)
             (and (%code-within c 224 255) (not (eql (char-code c) 247)))
             (if (member-equal (char-code c) '(34 35 39 40 41 44 58 59 92 96 124 168 170 175 178 179
                                               180 181 184 185 186 188 189 190))
                 (characterp c)
               (%has-special-character (cdr characters)))))))

(defun %is-letter (c) (or (%code-within c 65 90) (%code-within c 97 122)))

; A letter that is no digit may not follow another letter.
(defun %continues-number (characters allowed is-after-letter)
  (or (atom characters)
      (let ((c (car characters)))
        (and (or (member-equal c allowed) (and (%is-letter c) (not is-after-letter)))
             (%continues-number (cdr characters) allowed (%is-letter c))))))

(defun may-need-slashes-fn (name base)
  (let* ((characters (coerce name 'list))
         (is-hex (and (eql base 16) (not (member-equal #\. characters))))
         (digits (coerce (if is-hex "0123456789ABCDEFabcdef" "0123456789") 'list))
         (starts (append '(#\+ #\- #\. #\^ #\_) digits)))
    (or (subsetp-equal characters '(#\.))
        (and (member-equal (car characters) starts)
             (intersectp-equal characters digits)
             (not (member-equal (car (last characters)) '(#\+ #\-)))
             (%continues-number (cdr characters) (cons #\/ starts) nil))
        (%has-special-character characters))))
