; Loads a file with proofs skipped and exports its conjectures, for `pythia check --acl2`.
; This is raw Lisp, which wraps some of ACL2's functions. It is loaded after export.lisp.
; Lines that begin with @pythia tell src/cli/acl2/log.rs how far it has come.

(in-package "ACL2")

(defvar *pythia-channel* nil)   ; of the export
(defvar *pythia-known* nil)     ; what the export holds
(defvar *pythia-exported* nil)  ; (name . term) of each conjecture in it
(defvar *pythia-demoted* nil)   ; (name . formula) of each whose rule classes ACL2 refused
(defvar *pythia-input* nil)     ; the channel of the file being loaded
(defvar *pythia-starts* nil)    ; the offsets of its top-level forms
(defvar *pythia-index* nil)     ; of the form being run
(defvar *pythia-command* nil)   ; that form
(defvar *pythia-end* nil)       ; the offset of its end
(defvar *pythia-stage* nil)     ; :reading, :running or :done, for that form
(defvar *pythia-checked* nil)   ; whether the file's conjectures are wanted
(defvar *pythia-expanding* nil) ; whether a MAKE-EVENT is computing its event
(defvar *pythia-trying* nil)    ; whether a MAKE-EVENT has another event to try if this one fails

; Redefines NAME. In BODY, (original ...) calls what it was.
(defmacro pythia-wrap (name formals &rest body)
  `(let ((old (symbol-function ',name)))
     (setf (symbol-function ',name)
           (lambda ,formals
             (flet ((original (&rest arguments) (apply old arguments)))
               ,@body)))))

(defun pythia-mark (word &optional (number 0))
  (let ((stream (get-output-stream-from-channel *standard-co*)))
    (format stream "~%@pythia ~a ~d~%" word number)
    (finish-output stream)))

(defun pythia-head-p (form names)
  (and (consp form) (symbolp (car form)) (member (symbol-name (car form)) names :test #'equal)))

; Conjectures.

(defun pythia-in-book-p (state)
  (global-val 'include-book-path (w state)))

; False in an included book and in the second pass of an ENCAPSULATE.
(defun pythia-first-pass-p (state)
  (and (member (ld-skip-proofsp state) '(t nil)) (not (pythia-in-book-p state))))

(defun pythia-occurs-p (part form)
  (loop (cond ((equal part form) (return t))
              ((atom form) (return nil))
              ((pythia-occurs-p part (pop form)) (return t)))))

; A macro may try a formula just to choose its expansion, so then only the user's own text counts.
; Likewise with badges and FN-EQUAL, by which DEFWARRANT states what a warrant means.
(defun pythia-wanted-p (form state)
  (and *pythia-checked*
       (pythia-first-pass-p state)
       (or (not (or *pythia-expanding* (some (lambda (it) (pythia-occurs-p it form)) '(badge badge-userfn fn-equal))))
           (pythia-occurs-p form *pythia-command*))))

(defun pythia-export (name form term state &rest keys)
  (unless (and name
               (equal term (getpropc name 'theorem))
               (member (cons name term) *pythia-exported* :test #'equal))
    (push (cons name term) *pythia-exported*)
    (mv-let (known state)
      (pythia-export-conjecture name form term (list* :form-index *pythia-index* keys)
                                *pythia-known* (w state) *pythia-channel* state)
      (setq *pythia-known* known))
    (pythia-flush)))

(defun pythia-flush ()
  (let ((stream (get-output-stream-from-channel *pythia-channel*)))
    (finish-output stream)
    (pythia-mark "exported" (file-position stream))))

; Exports FORM if it is wanted, and says whether it is a term. Only a test may call a program.
(defun pythia-state (name form is-test state)
  (mv-let (erp term state)
    (state-global-let*
     ((inhibit-output-lst (remove 'error (f-get-global 'inhibit-output-lst state))))
     (translate form t (not is-test) t (or name 'thm) (w state) state))
    (cond (erp (when (pythia-first-pass-p state) (pythia-mark "failed")))
          ((pythia-wanted-p form state) (pythia-export name form term state)))
    (not erp)))

; A rule's :COROLLARY must follow from its theorem, and so be true itself.
(defun pythia-state-corollaries (name form classes state)
  (let ((formulas nil))
    (dolist (class (and (true-listp classes) classes))
      (let ((tail (and (consp class) (keyword-value-listp (cdr class))
                       (assoc-keyword :corollary (cdr class)))))
        (when (and tail (not (equal (cadr tail) form)))
          (pushnew (cadr tail) formulas :test #'equal))))
    (loop for formula in (reverse formulas)
          for number from 1
          do (pythia-state (intern-in-package-of-symbol
                            (format nil "~a-COROLLARY~@[-~d~]" (symbol-name name) (and (cdr formulas) number))
                            name)
                           formula nil state))))

(defmacro pythia-quietly (form)
  `(state-global-let* ((inhibit-output-lst *valid-output-names*)
                       (ld-skip-proofsp (or (ld-skip-proofsp state) t)))
                      ,form))

; A rule that never applies, so that theories can still name the theorem.
(defparameter *pythia-idle-rule*
  '((:rewrite :corollary (equal (hide (cons 'pythia x)) (cons 'pythia x)))))

; Whether these are the hints by which DEFUN-SK proves its own theorem.
(defun pythia-skolem-hints-p (hints)
  (case-match hints ((("Goal" ':use (& &) ':in-theory ('theory ''minimal-theory))) t)))

; The event succeeds whatever its hints and rule classes, lest it take an ENCAPSULATE down with it.
(pythia-wrap defthm-fn (name form state classes instructions hints otf-flg event &rest more)
  (flet ((admit (classes)
           (pythia-quietly (apply #'original name form state classes nil nil nil event more))))
    (cond ((or (pythia-in-book-p state) (not *pythia-input*) (eq (default-defun-mode (w state)) :program))
           (apply #'original name form state classes instructions hints otf-flg event more))
          ; Nobody claims this formula until its proof succeeds.
          ((and *pythia-trying* (pythia-first-pass-p state))
           (er-let* ((result (state-global-let*
                              ((inhibit-output-lst *valid-output-names*) (ld-skip-proofsp nil))
                              (apply #'original name form state classes instructions hints otf-flg event
                                     more))))
             (progn (pythia-state name form nil state) (value result))))
          ((not (let ((*pythia-expanding* (or *pythia-expanding* (pythia-skolem-hints-p hints))))
                  (pythia-state name form nil state)))
           (value nil))
          (t (pythia-state-corollaries name form classes state)
             (mv-let (erp result state)
               (if (member (cons name form) *pythia-demoted* :test #'equal)
                   (mv t nil state)
                 (admit classes))
               (cond (erp (push (cons name form) *pythia-demoted*)
                          ; Only the name can be at fault now, which ACL2 will say.
                          (when (and (mv-let (erp result state) (admit *pythia-idle-rule*) erp)
                                     (pythia-first-pass-p state))
                            (apply #'original name form state nil nil nil nil event more)
                            (pythia-mark "failed"))
                          (value name))
                     (t (value result))))))))

(pythia-wrap make-event-fn2-lst (branches &rest more)
  (let ((*pythia-trying* (or *pythia-trying* (cdr branches))))
    (apply #'original branches more)))

(pythia-wrap thm-fn (form state &rest more)
  (when (pythia-first-pass-p state) (pythia-state nil form nil state))
  (value nil))

; With proofs skipped, an assertion is not run. The user's own are marked so that they come to
; VALUE-TRIPLE-FN all the same. Macros make many others, about the world.
(pythia-wrap macroexpand1-cmp (call &rest more)
  (apply #'original
         (if (and (eq (car call) 'value-triple)
                  (consp (cdr call))
                  (keyword-value-listp (cddr call))
                  (cadr (assoc-keyword :check (cddr call)))
                  (pythia-wanted-p (cadr call) *the-live-state*)
                  (pythia-occurs-p (cadr call) *pythia-command*))
             `(value-triple (:pythia-test ,(cadr call)) :on-skip-proofs t :check t)
           call)
         more))

(pythia-wrap value-triple-fn (marked &rest more)
  (case-match marked
    ((':pythia-test form)
     (let ((state *the-live-state*))
       (mv-let (erp term) (translate-cmp form t nil t 'assert-event (w state) (default-state-vars t))
         (cond (erp (pythia-mark "failed"))
               ; What a test of the state would call is of no use to Pythia.
               (t (pythia-export nil form (if (all-vars term) *t* term) state :test t))))
       (value :skipped)))
    (& (apply #'original marked more))))

; No proof is tried, so a theory or a hint that names a refused rule does no harm.
(defun pythia-forgive (function arguments state)
  (if (pythia-in-book-p state)
      (apply function arguments)
    (mv-let (erp result state)
      (pythia-quietly (apply function arguments))
      (value (and (not erp) result)))))

(pythia-wrap in-theory-fn (&rest arguments)
  (pythia-forgive #'original arguments *the-live-state*))
(pythia-wrap translate-hints (&rest arguments)
  (pythia-forgive #'original arguments *the-live-state*))

; With proofs skipped, what must fail would succeed.
(defparameter *pythia-failures*
  '("MUST-FAIL" "MUST-FAIL!" "MUST-FAIL-LOCAL" "MUST-FAIL-WITH-ERROR" "MUST-FAIL-WITH-HARD-ERROR"
    "MUST-FAIL-WITH-SOFT-ERROR" "MUST-NOT-PROVE"))

(defun pythia-thm-p (form)
  (case-match form (('er-progn ('with-output ':stack ':pop ('thm-fn . &)) . &) t)))

(pythia-wrap protected-eval (form on-behalf-of ctx state &rest more)
  (let* ((is-test (pythia-head-p form '("TEST?-FN")))
         (is-idle (and (not (pythia-in-book-p state))
                       (or is-test (pythia-head-p on-behalf-of *pythia-failures*)))))
    (when (and is-test (pythia-first-pass-p state))
      (pythia-state nil (unquote (cadr form)) t state))
    (let ((*pythia-expanding* (or *pythia-expanding* (not (pythia-thm-p form)))))
      (apply #'original (if is-idle ''(value-triple nil) form) on-behalf-of ctx state more))))

; Commands.

(defun pythia-command (form state)
  (cond ((atom form) form)
        ((or (pythia-head-p form '("CERTIFY-BOOK" "CERTIFY-BOOK!"))
             (pythia-head-p form *pythia-failures*))
         '(value-triple nil))
        ((and (eq (car form) 'test?) (consp (cdr form)) (not (getpropc 'test? 'macro-body)))
         (when *pythia-checked* (pythia-state nil (cadr form) t state))
         '(value-triple nil))
        (t form)))

(defun pythia-end-p (form)
  (or (eq form :q)
      (and (consp form) (member (car form) '(good-bye exit quit exit-ld)))
      (equal form '(value :q))))

; Says so if the last form failed. If it could not even be read, the rest of it is passed over.
(defun pythia-close-command (stream state)
  (case *pythia-stage*
    (:reading (pythia-mark "unreadable")
              (file-position stream (or (nth (1+ *pythia-index*) *pythia-starts*)
                                        (file-length stream))))
    (:running (file-position stream *pythia-end*) ; An error in raw Lisp discards the input.
              (let ((entry (car (ld-history state))))
                (when (or (not (eq (ld-history-entry-input entry) *pythia-command*))
                          (ld-history-entry-error-flg entry)
                          (and (equal (ld-history-entry-stobjs-out entry) *error-triple-sig*)
                               (car (ld-history-entry-value entry))))
                  (pythia-mark "failed"))))))

(pythia-wrap ld-read-command (state)
  (if (not (and *pythia-input* (eq (standard-oi state) *pythia-input*)))
      (original state)
    (let ((stream (get-input-stream-from-channel *pythia-input*)))
      (pythia-close-command stream state)
      (f-put-global 'ld-skip-proofsp t state)
      ; So ACL2 marks only the events under the user's own SKIP-PROOFS.
      (f-put-global 'skip-proofs-by-system t state)
      (f-put-global 'ld-error-action :continue state)
      (setq *pythia-stage* :reading
            *pythia-index* (let ((at (file-position stream)))
                             (count-if (lambda (start) (< start at)) *pythia-starts*)))
      (pythia-mark "form" *pythia-index*)
      (mv-let (eofp erp keyp form state)
        (original state)
        (setq *pythia-stage* (if erp :done :running)
              *pythia-end* (file-position stream))
        ; The reader may have passed over forms that are for other hosts.
        (unless (or eofp erp keyp)
          (setq *pythia-index*
                (max *pythia-index*
                     (1- (count-if (lambda (start) (< start *pythia-end*)) *pythia-starts*))))
          (pythia-mark "form" *pythia-index*))
        (cond ((or eofp (pythia-end-p form))
               (setq *pythia-stage* :done)
               (mv t nil nil nil state))
              (t (when erp (pythia-mark "failed"))
                 (setq *pythia-command* (pythia-command form state))
                 (mv nil erp keyp *pythia-command* state)))))))

; Files.

(defun pythia-ld (input folder state)
  (set-cbd-fn folder state)
  (ld-fn `((standard-oi . ,input) (ld-skip-proofsp . t) (ld-error-action . :continue)
           (ld-prompt . nil) (ld-verbose . nil) (ld-post-eval-print . nil)
           (ld-user-stobjs-modified-warning . nil))
         state nil))

(defun pythia-load-text (path folder starts is-checked state)
  (mv-let (channel state)
    (open-input-channel path :object state)
    (let ((*pythia-input* channel) (*pythia-starts* starts) (*pythia-checked* is-checked)
          (*pythia-stage* :done))
      (pythia-ld channel folder state)
      (unless (eq *pythia-stage* :done) (pythia-mark "left")))))

; A certificate marks as hidden the packages that its book brings along, and ACL2 reads no symbol of
; a hidden package.
(defun pythia-unhide (form)
  (case-match form (('defpkg name imports . &) `(defpkg ,name ,imports)) (& form)))

; Each command may define a package that the next needs in order to be read.
(defun pythia-load-certificate (path folder state)
  (mv-let (channel state)
    (open-input-channel path :object state)
    (let ((is-inside nil))
      (loop (mv-let (eofp form state)
              (read-object channel state)
              (cond ((or eofp (eq form :end-portcullis-cmds)) (return))
                    ((eq form :begin-portcullis-cmds) (setq is-inside t))
                    (is-inside (pythia-ld (list (pythia-unhide form)) folder state))))))))

; Each of FILES is (kind path folder starts), where kind is :certificate, :definitions or :checked.
(defun pythia-drive (export files state)
  (mv-let (channel state)
    (open-output-channel export :character state)
    (setq *pythia-channel* channel)
    (pythia-export-begin channel state)
    (pythia-flush)
    (loop for (kind path folder starts) in files
          for number from 0
          do (pythia-mark "file" number)
          (if (eq kind :certificate)
              (pythia-load-certificate path folder state)
            (pythia-load-text path folder starts (eq kind :checked) state)))
    (pythia-mark "end")
    (value :invisible)))
