; Gives open functions one legal definition each, where that is easily had.
;
; A conjecture that fails under it is no theorem. The definitions extend a copy of the world, which is
; never installed: the property PYTHIA-READING is (KEY BODY), with the key that the export uses.

(in-package "ACL2")
(include-book "export" :load-compiled-file nil)
(program)

; An ENCAPSULATE that ACL2 proved while it was watched: the constrained functions that it left, and the
; worlds BEFORE it, INSIDE it at the end of its first pass, and AFTER its second.
(defrec pythia-passes (names before inside after) t)

(defun pythia-tail-p (old world)
  (let ((extra (- (length world) (length old))))
    (and (<= 0 extra) (equal (nthcdr extra world) old))))

; Whether something unproved came after the event of this NUMBER. It might rule out any definition.
(defun pythia-assumes-p (number world)
  (let ((event (and (eq (caar world) 'event-landmark) (cddar world))))
    (cond ((endp world) nil)
          ((null event) (pythia-assumes-p number (cdr world)))
          ((<= (access-event-tuple-number event) number) nil)
          (t (or (eq (access-event-tuple-type event) 'defaxiom)
                 (access-event-tuple-skipped-proofs-p event)
                 (pythia-assumes-p number (cdr world)))))))

(defun pythia-define (fn formals body world)
  (putprop fn 'formals formals (putprop fn 'unnormalized-body body world)))

; Choices

; A list, free of VARIABLE, that holds it whenever TERM is true, or with a SIGN of nil, false.
(defun pythia-range (variable term sign)
  (case-match term
    (('not a) (pythia-range variable a (not sign)))
    (('member-equal !variable list) (and sign (not (member-eq variable (all-vars list))) list))
    (('if a b ''nil) (and sign (or (pythia-range variable a t) (pythia-range variable b t))))
    (('if a a b) (and (not sign) (or (pythia-range variable a nil) (pythia-range variable b nil))))
    (('if a b ''t) (and (not sign) (or (pythia-range variable a t) (pythia-range variable b nil))))
    (('implies a b) (and (not sign) (or (pythia-range variable a t) (pythia-range variable b nil))))
    (& nil)))

; Defines a choice among the members of a list as the first that will do. If none will, any value does.
(defun pythia-read-choice (fn world)
  (let* ((axiom (getpropc fn 'defchoose-axiom nil world))
         ; The axiom of a strengthened choice, or of several variables, is a conjunction.
         (condition (and (ffn-symb-p axiom 'implies) (remove-guard-holders (fargn axiom 1) world)))
         (formals (formals fn world))
         (bound (and condition (set-difference-eq (all-vars condition) formals)))
         (range (and bound (pythia-range (car bound) condition t)))
         (search (add-suffix fn "-AMONG"))
         (list (genvar fn "CANDIDATES" nil (append bound formals))))
    (and range
         (new-namep search world)
         (not (pythia-assumes-p (getpropc fn 'absolute-event-number nil world) world))
         (putprop fn 'pythia-reading `(:choice (,search ,range ,@formals))
                  (pythia-define search (cons list formals)
                                 `(if (consp ,list)
                                      (if ,(make-lambda-application bound condition `((car ,list)))
                                          (car ,list)
                                        (,search (cdr ,list) ,@formals))
                                    'nil)
                                 world)))))

; Local witnesses

(defun pythia-passes-of (fn world encapsulates)
  (cond ((endp encapsulates) nil)
        ((and (member-eq fn (access pythia-passes (car encapsulates) :names))
              (pythia-tail-p (access pythia-passes (car encapsulates) :after) world))
         (car encapsulates))
        (t (pythia-passes-of fn world (cdr encapsulates)))))

; Adds to WORLD those of DEFINITIONS that were local. Nil if a name has got another meaning since.
(defun pythia-add-locals (definitions inside after world)
  (let* ((fn (caar definitions))
         (reading (and fn (getpropc fn 'pythia-reading nil inside))))
    (cond ((endp definitions) world)
          ((or (function-symbolp fn after)
               (and (cddar definitions) (equal (pythia-definition fn world) (cdar definitions))))
           (pythia-add-locals (cdr definitions) inside after world))
          ((not (new-namep fn world)) nil)
          (t (pythia-add-locals (cdr definitions) inside after
                                (putprop fn 'pythia-reading reading
                                         (pythia-define fn (cadar definitions)
                                                        (getpropc fn 'unnormalized-body nil inside)
                                                        world)))))))

(mutual-recursion
 ; WORLD with a reading for each open function that FNS reach and that can be given one.
 (defun pythia-interpret (fns world encapsulates)
   (let ((next (pythia-read-all (pythia-reached fns world) world encapsulates)))
     (if (equal next world) world (pythia-interpret fns next encapsulates))))
 (defun pythia-read-all (definitions world encapsulates)
   (if (endp definitions)
       world
     (pythia-read-all (cdr definitions)
                      (or (and (null (cddar definitions))
                               (or (pythia-read-choice (caar definitions) world)
                                   (pythia-read-witness (caar definitions) world encapsulates)))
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
          (not (pythia-assumes-p (max-absolute-event-number before) inside))
          (not (pythia-assumes-p (max-absolute-event-number before) world))
          (let* ((inside (pythia-interpret (list fn) inside encapsulates))
                 (definition (pythia-definition fn inside))
                 (key (or (car (getpropc fn 'pythia-reading nil inside)) :witness))
                 (world (and (cdr definition)
                             (pythia-add-locals (pythia-reached (list fn) inside) inside
                                                (access pythia-passes passes :after) world))))
            (and world
                 (putprop fn 'formals (car definition)
                          (putprop fn 'pythia-reading (list key (cdr definition)) world))))))))
