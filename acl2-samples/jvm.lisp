(in-package "ACL2")

; A JVM-like machine whose state is (counter stack code).
; DUP forgets that the stack may be empty.

(defun counter (s) (nth 0 s))
(defun stack (s) (nth 1 s))
(defun code (s) (nth 2 s))

(defun instructionp (i)
  (or (member i '(iadd dup))
      (and (consp i) (equal (car i) 'iconst) (integerp (cdr i)))))

(defun codep (p)
  (if (atom p)
      (null p)
    (and (instructionp (car p)) (codep (cdr p)))))

(defun jvm-statep (s)
  (and (true-listp s)
       (equal (len s) 3)
       (natp (counter s))
       (integer-listp (stack s))
       (codep (code s))
       (<= (counter s) (len (code s)))))

(defun execute (i stack)
  (cond ((equal i 'iadd) (cons (+ (car stack) (cadr stack)) (cddr stack)))
        ((equal i 'dup) (cons (car stack) stack))
        (t (cons (cdr i) stack))))

(defun jvm-step (s)
  (if (< (counter s) (len (code s)))
      (list (+ (counter s) 1)
            (execute (nth (counter s) (code s)) (stack s))
            (code s))
    s))

(defthm step-keeps-state
  (implies (jvm-statep s)
           (jvm-statep (jvm-step s))))
