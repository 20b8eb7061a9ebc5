; What ACL2 8.5 defines differently from 8.6, or alone.

; Letter case is for standard characters.
(defun upper-case-p (x) (%code-within x 65 90))
(defun lower-case-p (x) (%code-within x 97 122))
(defun char-upcase (x) (code-char (if (lower-case-p x) (- (char-code x) 32) (char-code x))))
(defun char-downcase (x) (code-char (if (upper-case-p x) (+ (char-code x) 32) (char-code x))))

(defconst *maximum-positive-32-bit-integer* (1- (expt 2 31)))
(defmacro %longest-array () *maximum-positive-32-bit-integer*)
(defun %is-index (x size) (and (integerp size) (integer-range-p 0 size x)))

(defun 32-bit-integerp (x) (signed-byte-p 32 x))

(defun 32-bit-integer-listp (x)
  (if (consp x) (and (32-bit-integerp (car x)) (32-bit-integer-listp (cdr x))) (eq x nil)))

(defun good-atom-listp (x)
  (if (consp x)
      (and (or (eqlablep (car x)) (stringp (car x))) (good-atom-listp (cdr x)))
    (eq x nil)))

(defun standard-string-alistp (x)
  (if (consp x)
      (and (stringp (caar x)) (standard-string-p (caar x)) (standard-string-alistp (cdr x)))
    (eq x nil)))

(defmacro %name-of-no-atom () "")

(defmacro %largest-fixnum () (1- (expt 2 29)))

(defun %state-fields ()
  '(:inputs :outputs :globals :stack :integers :clock :dates :oracle :file-clock :readable :written
    :read :writeable :packages :stobjs))

(defun %globals-of-release ()
  '(brr-evisc-tuple-initialized slow-apply$-action system-books-dir))

(defun t-stack (st) (%field :stack st))
(defun 32-bit-integer-stack (st) (%field :integers st))
(defun big-clock-entry (st) (%field :clock st))
(defun list-all-package-names-lst (st) (%field :packages st))

(defmacro %has-older-fields (x)
  `(and (true-listp (t-stack ,x))
        (32-bit-integer-listp (32-bit-integer-stack ,x))
        (integerp (big-clock-entry ,x))
        (true-list-listp (list-all-package-names-lst ,x))))

(defmacro %is-base-of-state (x) t)

(defun read-object (channel state)
  (if (cddr (%input channel state)) (cons nil (read-char$ channel state)) (mv t nil state)))
