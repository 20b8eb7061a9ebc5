; Has `pythia check --acl2` export the functions of one book, with a list of them. It is loaded
; before the book, and (ld (catalogue-commands depth (w state))) is run after it.

(in-package "ACL2")

; Replaced in raw Lisp, whose loops need no stack.
(defun catalogue-commands (depth wrld)
  (declare (xargs :mode :program))
  (list depth wrld))

(defttag :catalogue)
(progn!
 (set-raw-mode t)

 ; The functions since CATALOGUE-START that were defined within DEPTH levels of INCLUDE-BOOK.
 (defun catalogue-names (depth wrld)
   (let (pending found)
     (dolist (triple wrld)
       (case (car triple)
         (catalogue-start (return (if (= depth 0) (append pending found) found)))
         (include-book-path (when (<= (length (cddr triple)) depth)
                              (setq found (append pending found)))
                            (setq pending nil))
         (t (when (eq (cadr triple) 'formals) (push (car triple) pending)))))))

 (defun catalogue-small (term)
   (if (< (cons-count-bounded-ac term 0 3000) 3000) term *t*))

 ; Each is (name formals guard body).
 (defun catalogue-entries (depth wrld)
   (loop for name in (remove-duplicates (catalogue-names depth wrld))
         for body = (getpropc name 'unnormalized-body nil wrld)
         when (and body (logicp name wrld))
         collect (list name
                       (formals name wrld)
                       (catalogue-small (pythia-guard name wrld))
                       (catalogue-small (pythia-logical body)))))

 (defun catalogue-packages (x found)
   (loop while (consp x) do (setq found (catalogue-packages (pop x) found)))
   (if (symbolp x) (add-to-set-equal (symbol-package-name x) found) found))

 ; An export defines a package only for a conjecture that is stated in it.
 (defun catalogue-commands (depth wrld)
   (let ((entries (catalogue-entries depth wrld)))
     `((logic)
       (defun catalogue () ',entries)
       ,@(loop for name in (catalogue-packages entries nil)
               unless (member-equal name '("ACL2" "COMMON-LISP" "KEYWORD"))
               append `((in-package ,name) (thm t)))
       (in-package "ACL2")
       (thm (list (catalogue) ,@(loop for (name formals) in entries
                                      collect (cons name formals))))))))
(defttag nil)

(deflabel catalogue-start)
