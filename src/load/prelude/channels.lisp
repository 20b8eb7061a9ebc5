; The files and channels of a state. An open channel is (name header . contents).

(defconst *directory-separator* #\/)
(defconst *file-types* '(:character :byte :object))

(defun %is-file-type (x) (or (eq x :character) (eq x :byte) (eq x :object)))
(defun file-clock-p (x) (natp x))

(defun typed-io-listp (x type)
  (if (consp x)
      (and (case type
             (:character (characterp (car x)))
             (:byte (unsigned-byte-p 8 (car x)))
             (otherwise (eq type :object)))
           (typed-io-listp (cdr x) type))
    (eq x nil)))

; A file's name and type, and then some readings of the clock.
(defmacro %is-file-key (x length)
  `(and (true-listp ,x)
        (equal (len ,x) ,length)
        (stringp (car ,x))
        (%is-file-type (cadr ,x))
        (integer-listp (cddr ,x))))

(defun readable-file (x) (and (%is-file-key (car x) 3) (typed-io-listp (cdr x) (cadar x))))
(defun written-file (x) (and (%is-file-key (car x) 4) (typed-io-listp (cdr x) (cadar x))))
(defun read-file-listp1 (x) (%is-file-key x 4))
(defun writable-file-listp1 (x) (%is-file-key x 3))

(defun readable-files-listp (x)
  (if (consp x) (and (readable-file (car x)) (readable-files-listp (cdr x))) (eq x nil)))
(defun written-file-listp (x)
  (if (consp x) (and (written-file (car x)) (written-file-listp (cdr x))) (eq x nil)))
(defun read-file-listp (x)
  (if (consp x) (and (read-file-listp1 (car x)) (read-file-listp (cdr x))) (eq x nil)))
(defun writable-file-listp (x)
  (if (consp x) (and (writable-file-listp1 (car x)) (writable-file-listp (cdr x))) (eq x nil)))

(defun readable-files-p (x) (readable-files-listp x))
(defun written-files-p (x) (written-file-listp x))
(defun read-files-p (x) (read-file-listp x))
(defun writeable-files-p (x) (writable-file-listp x))

(defun open-channel1 (x)
  (let ((header (car x)))
    (and (true-listp header)
         (equal (len header) 4)
         (eq (first header) :header)
         (%is-file-type (second header))
         (stringp (third header))
         (integerp (fourth header))
         (typed-io-listp (cdr x) (second header)))))

(defun open-channel-listp (x)
  (or (atom x) (and (open-channel1 (cdar x)) (open-channel-listp (cdr x)))))

(defun open-channels-p (x) (and (ordered-symbol-alistp x) (open-channel-listp x)))

(defun %input (channel state) (assoc-equal channel (open-input-channels state)))
(defun %output (channel state) (assoc-equal channel (open-output-channels state)))
(defun %is-open-as (entry type) (and entry (equal (cadadr entry) type)))

(defun open-input-channel-p1 (channel type state) (%is-open-as (%input channel state) type))
(defun open-output-channel-p1 (channel type state) (%is-open-as (%output channel state) type))
(defun open-input-channel-p (channel type state) (open-input-channel-p1 channel type state))
(defun open-output-channel-p (channel type state) (open-output-channel-p1 channel type state))
(defun open-input-channel-any-p1 (channel state) (%is-file-type (cadadr (%input channel state))))
(defun open-output-channel-any-p1 (channel state) (%is-file-type (cadadr (%output channel state))))
(defun open-input-channel-any-p (channel state) (open-input-channel-any-p1 channel state))
(defun open-output-channel-any-p (channel state) (open-output-channel-any-p1 channel state))

(defun %with-input (channel header contents state)
  (update-open-input-channels
   (add-pair channel (cons header contents) (open-input-channels state)) state))

(defun %with-output (channel header contents state)
  (update-open-output-channels
   (add-pair channel (cons header contents) (open-output-channels state)) state))

; Reading and writing. Output is kept newest first.

(defun peek-char$ (channel state) (caddr (%input channel state)))

(defun read-char$ (channel state)
  (let ((entry (%input channel state)))
    (mv (caddr entry) (%with-input channel (cadr entry) (cdddr entry) state))))

(defun read-byte$ (channel state) (read-char$ channel state))

(defun %write (items channel state)
  (let ((entry (%output channel state)))
    (%with-output channel (cadr entry) (revappend items (cddr entry)) state)))

(defun write-byte$ (x channel state) (%write (list x) channel state))

(defun explode-atom+ (x base with-radix)
  (cond ((not (and with-radix (acl2-numberp x))) (explode-atom x base))
        ((not (rationalp x))
         `(#\# #\C #\( ,@(explode-atom+ (realpart x) base t)
           #\Space ,@(explode-atom+ (imagpart x) base t) #\)))
        ((and (eql base 10) (integerp x)) (append (explode-atom x 10) '(#\.)))
        (t (append (coerce (case base (2 "#b") (8 "#o") (10 "#10r") (otherwise "#x")) 'list)
                   (explode-atom x base)))))

(defun princ$ (x channel state)
  (%write (if (and (symbolp x) (eq (@ print-case) :downcase))
              (coerce (string-downcase (symbol-name x)) 'list)
            (explode-atom+ x (@ print-base) (@ print-radix)))
          channel state))

(defun newline (channel state) (princ$ #\Newline channel state))

; Opening and closing, each of which advances the clock.

(defun %tick (state) (update-file-clock (+ 1 (file-clock state)) state))

(defun %channel-name (file clock)
  (coerce (append (coerce file 'list) '(#\-) (explode-atom clock 10)) 'string))

(defun make-input-channel (file clock)
  (intern-in-package-of-symbol (%channel-name file clock) *standard-ci*))

(defun make-output-channel (file clock)
  (intern-in-package-of-symbol
   (if (eq file :string) (coerce (explode-atom clock 10) 'string) (%channel-name file clock))
   *standard-co*))

(defun open-input-channel (file type state)
  (let* ((state (%tick state))
         (clock (file-clock state))
         (found (assoc-equal (list file type clock) (readable-files state)))
         (channel (and found (make-input-channel file clock))))
    (mv channel
        (if found (%with-input channel (list :header type file clock) (cdr found) state) state))))

(defun open-output-channel (file type state)
  (let* ((state (%tick state))
         (clock (file-clock state))
         (found (member-equal (list file type clock) (writeable-files state)))
         (channel (and found (make-output-channel file clock))))
    (mv channel (if found (%with-output channel (list :header type file clock) nil state) state))))

(defun %closed-key (header state)
  (list (third header) (second header) (fourth header) (file-clock state)))

(defun close-input-channel (channel state)
  (let* ((state (%tick state))
         (key (%closed-key (cadr (%input channel state)) state)))
    (update-open-input-channels (remove1-assoc-equal channel (open-input-channels state))
                                (update-read-files (cons key (read-files state)) state))))

(defun close-output-channel (channel state)
  (let* ((state (%tick state))
         (entry (%output channel state))
         (files (acons (%closed-key (cadr entry) state) (cddr entry) (written-files state))))
    (update-open-output-channels (remove1-assoc-equal channel (open-output-channels state))
                                 (update-written-files files state))))
