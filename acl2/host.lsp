; What the book needs of the host Lisp: child processes, temporary files, and a view of the prover.
; Loaded in raw Lisp by pythia.lisp, whose stubs PYTHIA-EXCHANGE and PYTHIA-LAST-FAILURE it replaces.

(in-package "ACL2")

; Child processes

(defun pythia-getenv (name)
  (let ((value (getenv$-raw name)))
    (and value (plusp (length value)) value)))

(defun pythia-find-file (path)
  (let ((found (ignore-errors (probe-file path))))
    (and found (pathname-name found) (namestring found))))

(defun pythia-find-on-path (name)
  (loop with path = (or (pythia-getenv "PATH") "")
        for start = 0 then (1+ end)
        for end = (position #\: path :start start)
        thereis (pythia-find-file (concatenate 'string (subseq path start end) "/" name))
        while end))

(defun pythia-find-binary ()
  (let ((chosen (pythia-getenv "PYTHIA")))
    (cond ((null chosen) (or (pythia-find-file *pythia-binary*) (pythia-find-on-path "pythia")))
          ((find #\/ chosen) (pythia-find-file chosen))
          (t (pythia-find-on-path chosen)))))

; GCL splits a command at spaces, and hands it to a shell if it holds one of "'$<>. So there a command
; is made of plain words only, and runs in FOLDER so that it needs no path.
#+gcl
(defun pythia-spawn (folder words)
  (assert (notany (lambda (word) (find-if (lambda (c) (or (char<= c #\Space) (find c "\"'$<>"))) word))
                  words))
  (let ((home (namestring (truename "./"))))
    (unwind-protect
        (progn (assert (si::chdir folder))
               (multiple-value-bind (status signal) (si::system (format nil "~{~a~^ ~}" words))
                 (if (eql signal 0) status (+ 128 signal))))
      (si::chdir home))))

; Returns a new folder that only the user can read.
(defun pythia-make-folder ()
  (let* ((parent (concatenate 'string (string-right-trim "/" (or (pythia-getenv "TMPDIR") "/tmp")) "/"))
         (name (format nil "pythia-~d-~d" (getpid$) (get-internal-real-time)))
         (folder (concatenate 'string parent name "/")))
    (and (eql 0 #+gcl (ignore-errors (pythia-spawn parent (list "mkdir" "-m" "700" name)))
                #-gcl (system-call "mkdir" (list "-m" "700" folder)))
         folder)))

(defun pythia-remove-folder (folder)
  #+gcl (let* ((path (string-right-trim "/" folder))
               (start (1+ (position #\/ path :from-end t))))
          (pythia-spawn (subseq path 0 start) (list "rm" "-rf" (subseq path start))))
  #-gcl (system-call "rm" (list "-rf" folder)))

; Returns the exit status. The program timeout ends a child that outlasts SECONDS or ignores Ctrl-C.
(defun pythia-run-binary (binary flags seconds folder)
  (let* ((here #+gcl "./" #-gcl folder)
         (words (append (and (pythia-find-on-path "timeout")
                             (list "timeout" "--foreground" "-k" "1" (format nil "~d" seconds)))
                        (list #+gcl "./pythia" #-gcl binary
                              "check" (concatenate 'string here "export.lisp")
                              "--answer" (concatenate 'string here "answer.lisp"))
                        flags)))
    #-gcl (system-call (car words) (cdr words))
    ; A link gives the binary a plain name, and xargs passes on its real one untouched.
    #+gcl (progn (with-open-file (out (concatenate 'string folder "link") :direction :output)
                   (write-string (concatenate 'string binary (string (code-char 0)) "pythia") out))
                 (pythia-spawn folder '("xargs" "-0" "-a" "link" "ln" "-s"))
                 (pythia-spawn folder words))))

(defun pythia-write-export (goals path state)
  (mv-let (channel state)
    (state-free-global-let* ((writes-okp t)) (open-output-channel path :character state))
    (unwind-protect (pythia-export-goals goals nil channel (pythia-export-begin channel state))
      (close-output-channel channel state))))

(defun pythia-read-answer (path)
  (ignore-errors
    (with-open-file (in path)
      (let ((*package* (find-package "ACL2")) (*readtable* *acl2-readtable*) (*read-eval* nil))
        (let ((answer (read in)))
          (and (not (bad-lisp-objectp answer)) answer))))))

(defun pythia-exchange (goals flags seconds state)
  (let ((binary (pythia-find-binary)) (folder nil) (result nil))
    (unwind-protect
        (setq result
              (cond ((null binary) (list :missing (or (pythia-getenv "PYTHIA") *pythia-binary*)))
                    ((null (setq folder (pythia-make-folder))) (list :no-folder))
                    (t (pythia-write-export goals (concatenate 'string folder "export.lisp") state)
                       (finish-output *standard-output*)
                       (list (pythia-run-binary binary flags seconds folder)
                             binary
                             (pythia-read-answer (concatenate 'string folder "answer.lisp"))))))
      (when folder (pythia-remove-folder folder))
      (unless result (format t "~&Pythia: stopped before it had an answer.~%")))
    (mv result state)))

; Confirming

(let ((original (symbol-function 'pythia-run)))
  (setf (symbol-function 'pythia-run)
        (lambda (&rest arguments) (values (ignore-errors (apply original arguments))))))

; Watching the prover
;
; ACL2's hook FINALIZE-EVENT-USER is told neither the conjecture nor the goals that come of
; generalising, so a few of the prover's functions are wrapped, as TRACE$ does. Every wrapper returns
; just what the original returned.

(defvar *pythia-originals* nil)
(defvar *pythia-attempt* nil) ; the PYTHIA-FAILURE of the proof under way, or just ended
(defvar *pythia-failure* nil) ; the last one; :UNPROVED if an event failed outside the prover since

(defun pythia-last-failure (state)
  (mv *pythia-failure* state))

(defun pythia-wrap (name wrapper)
  (unless (assoc name *pythia-originals*)
    (push (cons name (symbol-function name)) *pythia-originals*))
  (let ((original (cdr (assoc name *pythia-originals*))))
    (setf (symbol-function name)
          (lambda (&rest arguments)
            ; The wrappers outlast an undoing of the book.
            (if (getpropc 'pythia-after-failure 'formals nil (w *the-live-state*))
                (funcall wrapper original arguments)
              (apply original arguments))))))

; An attempt counts as failed until it succeeds, so that an interrupted one can be checked too.
(defun pythia-watch-proof (describe)
  (lambda (original arguments)
    (let ((earlier *pythia-failure*)
          (attempt (ignore-errors (apply describe arguments))))
      (setq *pythia-attempt* attempt *pythia-failure* (or attempt earlier))
      (mv-let (erp value state) (apply original arguments)
        (progn (cond ((not erp) (setq *pythia-attempt* nil *pythia-failure* earlier))
                     ((eq describe 'pythia-builder-failure)
                      (setq *pythia-failure* attempt *pythia-attempt* attempt))
                     (attempt (ignore-errors
                                (setq *pythia-failure* (pythia-add-checkpoints *pythia-attempt* state)
                                      *pythia-attempt* *pythia-failure*))))
               (mv erp value state))))))

(defun pythia-watch-step (how)
  (lambda (original arguments)
    (mv-let (signal clauses ttree pspv) (apply original arguments)
      (progn (when (and *pythia-attempt* (eq signal 'hit))
               (ignore-errors
                 (setq *pythia-attempt* (pythia-add-leap how clauses pspv *pythia-attempt*))))
             (mv signal clauses ttree pspv)))))

(defun pythia-watch-summary (original arguments)
  (let ((failure (shiftf *pythia-attempt* nil))
        (state (apply original arguments)))
    (when (and (car arguments) (not failure) (pythia-theorem-ctx-p (fourth arguments)))
      (setq *pythia-failure* :unproved))
    (when (and failure (car arguments))
      (unless (ignore-errors
                (let ((*hard-error-returns-nilp* nil))
                  (eq :done (catch 'raw-ev-fncall (pythia-after-failure failure state) :done))))
        (format t "~&Pythia: the automatic check met an error, and was skipped.~%")))
    state))

(pythia-wrap 'prove (pythia-watch-proof 'pythia-prover-failure))
(pythia-wrap 'proof-builder (pythia-watch-proof 'pythia-builder-failure))
(pythia-wrap 'print-summary 'pythia-watch-summary)
(pythia-wrap 'generalize-clause (pythia-watch-step "generalising"))
(pythia-wrap 'fertilize-clause (pythia-watch-step "using an equality and dropping it"))
(pythia-wrap 'eliminate-irrelevance-clause (pythia-watch-step "dropping hypotheses"))
