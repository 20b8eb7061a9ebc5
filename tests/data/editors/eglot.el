;;; Opens isort.lisp, prints what it shows, and applies the first fix as a user would. -*- lexical-binding: t -*-

(package-initialize)
(require 'eglot)
(require 'seq)

(defun await (look)
  (let ((end (+ (float-time) 60)) found)
    (while (not (setq found (funcall look)))
      (when (> (float-time) end) (error "Nothing came"))
      (accept-process-output nil 0.02))
    found))

(defun shown (type)
  "Emacs is never idle in batch mode, and so must be told to do what it then does."
  (eglot--signal-textDocument/didChange)
  (flymake-start)
  (seq-find (lambda (it) (eq (flymake-diagnostic-type it) type)) (flymake-diagnostics)))

(defun hover-saying (words)
  (let* ((hover (jsonrpc-request (eglot-current-server) :textDocument/hover (eglot--TextDocumentPositionParams)))
         (text (plist-get (plist-get hover :contents) :value)))
    (and text (string-match words text) words)))

(find-file "isort.lisp")
(run-hooks 'post-command-hook)
(await #'eglot-current-server)
(let* ((first (await (lambda () (shown 'eglot-error))))
       (start (flymake-diagnostic-beg first))
       (text (flymake-diagnostic-text first)))
  (princ (format "on: %s\n" (buffer-substring-no-properties start (flymake-diagnostic-end first))))
  (princ (format "error: %s\n" (and (string-match "ISORT.*" text) (match-string 0 text))))

  (search-forward "(insert (car")
  (search-backward "insert")
  (xref-find-definitions (xref-backend-identifier-at-point 'eglot))
  (princ (format "definition: line %d\n" (line-number-at-pos)))

  (goto-char start)
  (let ((completing-read-function
         (lambda (_prompt choices &rest _)
           (princ (format "fix: %s\n" (caar choices)))
           (caar choices)))
        (last-nonmenu-event 13))
    (call-interactively #'eglot-code-actions))
  (await (lambda () (not (shown 'eglot-error))))
  (search-forward "defthm")
  (princ (format "then: %s\n" (await (lambda () (hover-saying "no counterexample")))))
  (save-buffer))
