; Gives constrained functions their local witnesses, where ACL2 was seen to prove the constraints of those.
;
; They extend a copy of the world, which is never installed: the property PYTHIA-WITNESS is the body.

(in-package "ACL2")
(include-book "export" :load-compiled-file nil)
(program)

; An ENCAPSULATE that ACL2 proved while it was watched: the constrained functions that it left, and the
; worlds BEFORE it, INSIDE it at the end of its first pass, and AFTER its second.
(defrec pythia-passes (names before inside after) t)

(defun pythia-tail-p (old world)
  (let ((extra (- (length world) (length old))))
    (and (<= 0 extra) (equal (nthcdr extra world) old))))

(defun pythia-define (fn formals body world)
  (putprop fn 'formals formals (putprop fn 'unnormalized-body body world)))

(defun pythia-passes-of (fn world encapsulates)
  (cond ((endp encapsulates) nil)
        ((and (member-eq fn (access pythia-passes (car encapsulates) :names))
              (pythia-tail-p (access pythia-passes (car encapsulates) :after) world))
         (car encapsulates))
        (t (pythia-passes-of fn world (cdr encapsulates)))))

; Adds to WORLD those of DEFINITIONS that were local. Nil if a name has got another meaning since.
(defun pythia-add-locals (definitions inside after world)
  (let* ((fn (caar definitions))
         (witness (and fn (getpropc fn 'pythia-witness nil inside))))
    (cond ((endp definitions) world)
          ((or (function-symbolp fn after)
               (and (cddar definitions) (equal (pythia-definition fn world) (cdar definitions))))
           (pythia-add-locals (cdr definitions) inside after world))
          ((not (new-namep fn world)) nil)
          (t (pythia-add-locals (cdr definitions) inside after
                                (putprop fn 'pythia-witness witness
                                         (pythia-define fn (cadar definitions)
                                                        (getpropc fn 'unnormalized-body nil inside)
                                                        world)))))))

(mutual-recursion
 ; WORLD with a witness for each constrained function that FNS need and that can be given one.
 (defun pythia-interpret (fns world encapsulates)
   (mv-let (known units) (pythia-closure fns nil nil world)
     (declare (ignore units))
     (let ((next (pythia-read-all (strip-cars known) world encapsulates)))
       (if (equal next world) world (pythia-interpret fns next encapsulates)))))
 (defun pythia-read-all (fns world encapsulates)
   (if (endp fns)
       world
     (pythia-read-all (cdr fns)
                      (or (and (null (cdr (pythia-definition (car fns) world)))
                               (not (pythia-quantifier-of (car fns) world))
                               (pythia-read-witness (car fns) world encapsulates))
                          world)
                      encapsulates)))
 (defun pythia-read-witness (fn world encapsulates)
   (let* ((passes (pythia-passes-of fn world encapsulates))
          (inside (and passes (access pythia-passes passes :inside)))
          (before (and passes (access pythia-passes passes :before))))
     (and passes
          ; A PARTIAL-ENCAPSULATE has constraints that no witness is known to meet.
          (equal (table-alist 'unknown-constraints-table inside)
                 (table-alist 'unknown-constraints-table before))
          (not (pythia-unproved-since (1+ (max-absolute-event-number before)) inside))
          (let* ((inside (pythia-interpret (list fn) inside encapsulates))
                 (definition (pythia-definition fn inside))
                 (world (and (cdr definition)
                             (pythia-add-locals (pythia-reached (list fn) inside) inside
                                                (access pythia-passes passes :after) world))))
            (and world
                 (putprop fn 'formals (car definition) (putprop fn 'pythia-witness (cdr definition) world))))))))
