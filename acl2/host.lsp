; What the book needs of the host Lisp: child processes and temporary files.
; Loaded in raw Lisp by pythia.lisp, whose stub PYTHIA-EXCHANGE it replaces.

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
    #-(or gcl sbcl) (system-call (car words) (cdr words))
    ; Unless a child shares SBCL's input, it gets a process group of its own, which Ctrl-C misses.
    #+sbcl (sb-ext:process-exit-code
            (sb-ext:run-program (car words) (cdr words) :search t :input t :output t))
    ; A link gives the binary a plain name, and xargs passes on its real one untouched.
    #+gcl (progn (with-open-file (out (concatenate 'string folder "link") :direction :output)
                   (write-string (concatenate 'string binary (string (code-char 0)) "pythia") out))
                 (pythia-spawn folder '("xargs" "-0" "-a" "link" "ln" "-s"))
                 (pythia-spawn folder words))))

(defun pythia-write-export (goals world path state)
  (mv-let (channel state)
    (state-free-global-let* ((writes-okp t)) (open-output-channel path :character state))
    (unwind-protect (pythia-export-goals goals nil world channel (pythia-export-begin channel state))
      (close-output-channel channel state))))

(defun pythia-read-answer (path)
  (ignore-errors
    (with-open-file (in path)
      (let ((*package* (find-package "ACL2")) (*readtable* *acl2-readtable*) (*read-eval* nil))
        (let ((answer (read in)))
          (and (not (bad-lisp-objectp answer)) answer))))))

(defun pythia-exchange (goals world flags seconds state)
  (let ((binary (pythia-find-binary)) (folder nil) (result nil))
    (unwind-protect
        (setq result
              (cond ((null binary) (list :missing (or (pythia-getenv "PYTHIA") *pythia-binary*)))
                    ((null (setq folder (pythia-make-folder))) (list :no-folder))
                    (t (pythia-write-export goals world (concatenate 'string folder "export.lisp") state)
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
