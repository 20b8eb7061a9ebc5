; The logical part of a term, and the functions that it calls.

(in-package "ACL2")
(include-book "names" :load-compiled-file nil)
(program)

(defun pythia-lambda-object-p (object)
  (and (true-listp object)
       (eq (car object) 'lambda)
       (member (length object) '(3 4))
       (pseudo-termp (car (last object)))))

; The object that TERM applies, if it is a call of APPLY$ or of a loop on a constant.
(defun pythia-applied (term)
  (and (member-eq (car term) *pythia-appliers*) (quotep (cadr term)) (unquote (cadr term))))

(mutual-recursion
 ; TERM without what has no logical meaning and may reach much: the first arguments of RETURN-LAST, and
 ; the declarations of a lambda object that is applied.
 (defun pythia-logical (term)
   (cond ((or (atom term) (eq (car term) 'quote)) term)
         ((eq (car term) 'return-last) (pythia-logical (cadddr term)))
         ((consp (car term))
          (cons (list 'lambda (cadar term) (pythia-logical (caddar term)))
                (pythia-logical-list (cdr term) nil)))
         ((pythia-lambda-object-p (pythia-applied term))
          (let ((object (pythia-applied term)))
            (list* (car term)
                   (kwote (list 'lambda (cadr object) (pythia-logical (car (last object)))))
                   (pythia-logical-list (cddr term) nil))))
         (t (cons (car term) (pythia-logical-list (cdr term) nil)))))
 (defun pythia-logical-list (terms done)
   (if terms
       (pythia-logical-list (cdr terms) (cons (pythia-logical (car terms)) done))
     (revappend done nil))))

; Adds the names that TERMS call or apply to FOUND.
(defun pythia-callees (terms found)
  (let ((term (car terms)))
    (cond ((endp terms) found)
          ((and (quotep term) (pythia-lambda-object-p (unquote term)))
           (pythia-callees (cons (pythia-logical (car (last (unquote term)))) (cdr terms)) found))
          ((or (atom term) (eq (car term) 'quote)) (pythia-callees (cdr terms) found))
          ((consp (car term)) (pythia-callees (cons (caddar term) (append (cdr term) (cdr terms))) found))
          (t (let ((object (pythia-applied term))
                   (others (append (cdr term) (cdr terms)))
                   (found (add-to-set-eq (car term) found)))
               (pythia-callees others (if (and object (symbolp object)) (add-to-set-eq object found) found)))))))
