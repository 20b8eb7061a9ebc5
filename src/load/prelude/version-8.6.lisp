; What ACL2 8.6 defines differently from 8.5, or alone.

; The host Lisp decides letter case past ASCII, and what becomes of an object that is no character.
(defun %is-past-ascii (x) (< 127 (char-code x)))
(defun upper-case-p (x) (if (%is-past-ascii x) (%undetermined upper-case-p) (%code-within x 65 90)))
(defun lower-case-p (x) (if (%is-past-ascii x) (%undetermined lower-case-p) (%code-within x 97 122)))

(defun char-upcase (x)
  (cond ((or (not (characterp x)) (%is-past-ascii x)) (%undetermined char-upcase))
        ((%code-within x 97 122) (code-char (- (char-code x) 32)))
        (t x)))

(defun char-downcase (x)
  (cond ((or (not (characterp x)) (%is-past-ascii x)) (%undetermined char-downcase))
        ((%code-within x 65 90) (code-char (+ (char-code x) 32)))
        (t x)))

(defmacro %longest-array () (1- (expt 2 60)))
(defun %is-index (x size) (integer-range-p 0 size x))

(defun the-number (x) (fix x))
(defun the-true-list (x) (true-list-fix x))

(defun string-alistp (x)
  (if (consp x) (and (stringp (caar x)) (string-alistp (cdr x))) (eq x nil)))

(defmacro %name-of-no-atom () "SOME BAD ATOM")

(defmacro %largest-fixnum () (1- (expt 2 60)))

(defun %state-fields ()
  '(:inputs :outputs :globals :dates :oracle :file-clock :readable :written :read :writeable :stobjs))

(defun %globals-of-release ()
  '(brr-evisc-tuple event-data-fal fast-cert-status giant-lambda-object inside-progn-fn1
    ld-always-skip-top-level-locals ld-error-action ld-error-triples ld-evisc-tuple
    ld-missing-input-ok ld-post-eval-print ld-pre-eval-filter ld-pre-eval-print ld-prompt
    ld-query-control-alist ld-user-stobjs-modified-warning ld-verbose warnings-as-errors))

(defmacro %has-older-fields (x) t)
(defmacro %is-base-of-state (x) `(print-base-p ,x))
