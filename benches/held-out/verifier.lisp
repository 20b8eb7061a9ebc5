(in-package "ACL2")

; A one-pass bytecode verifier after the JVM's, and the machine that it guards.
; BUG is nil, or names one mistake in the verifier.
;
;   class ::= cell | node          a cell has VAL, an int; a node is a cell that also has NEXT, a cell
;   type  ::= top | int | null | class | (raw class pc)      raw: made at pc, not yet initialized
;   frame ::= (locals stack)       lists of types; there are three locals
;   maps  ::= ((pc . frame) ...)   every jump target needs one
;   instr ::= (push integer) | (null) | (pop) | (dup) | (swap) | (add) | (load index) | (store index)
;           | (new class) | (init) | (get field) | (put field)
;           | (goto pc) | (if-zero pc) | (if-null pc) | (if-node pc) | (return)

(defun tuplep (n x) (and (true-listp x) (equal (len x) n)))
(defun classp (x) (or (eq x 'cell) (eq x 'node)))

(defun slot-typep (ty)
  (if (atom ty)
      (or (eq ty 'top) (eq ty 'int) (eq ty 'null) (classp ty))
    (and (tuplep 3 ty) (eq (car ty) 'raw) (classp (cadr ty)) (natp (caddr ty)))))

(defun slot-typesp (tys)
  (if (atom tys) (null tys) (and (slot-typep (car tys)) (slot-typesp (cdr tys)))))

(defun framep (f)
  (and (tuplep 2 f) (tuplep 3 (car f)) (slot-typesp (car f)) (slot-typesp (cadr f))))

(defun mapsp (maps)
  (if (atom maps)
      (null maps)
    (and (consp (car maps)) (natp (caar maps)) (framep (cdar maps)) (mapsp (cdr maps)))))

(defun instrp (i)
  (and (consp i)
       (case (car i)
         ((null pop dup swap add init return) (tuplep 1 i))
         (push (and (tuplep 2 i) (integerp (cadr i))))
         ((load store) (and (tuplep 2 i) (natp (cadr i)) (< (cadr i) 3)))
         (new (and (tuplep 2 i) (classp (cadr i))))
         ((get put) (and (tuplep 2 i) (or (eq (cadr i) 'val) (eq (cadr i) 'next))))
         ((goto if-zero if-null if-node) (and (tuplep 2 i) (natp (cadr i))))
         (otherwise nil))))

(defun codep (code)
  (if (atom code) (null code) (and (instrp (car code)) (codep (cdr code)))))

; The verifier.

(defun owner (field) (if (eq field 'val) 'cell 'node))
(defun field-type (field) (if (eq field 'val) 'int 'cell))

; HAVE is nil below the bottom of the stack, and then fits nothing.
(defun fits (bug have want)
  (and have
       (or (equal have want)
           (eq want 'top)
           (and (eq have 'null) (classp want))
           (and (eq have 'node) (eq want 'cell))
           (and (eq bug :fits-ignores-site)
                (consp have) (consp want) (eq (cadr have) (cadr want))))))

(defun all-fit (bug haves wants)
  (if (atom wants)
      (atom haves)
    (and (consp haves) (fits bug (car haves) (car wants)) (all-fit bug (cdr haves) (cdr wants)))))

(defun frame-fits (bug have want)
  (and (all-fit bug (car have) (car want)) (all-fit bug (cadr have) (cadr want))))

(defun all-set (haves wants)
  (declare (xargs :measure (len wants)))
  (or (atom wants)
      (and (or (eq (car wants) 'top) (not (eq (car haves) 'top)))
           (all-set (cdr haves) (cdr wants)))))

(defun map-at (pc maps) (cdr (assoc pc maps)))

(defun jump-okp (bug pc target locals stack size maps)
  (let ((want (map-at target maps)))
    (and (< target size)
         want
         (or (and (eq bug :back-jump-unchecked) (<= target pc))
             (and (case bug
                    (:jump-only-asks-if-set (all-set locals (car want)))
                    (:jump-flips-locals (all-fit bug (car want) locals))
                    (otherwise (all-fit bug locals (car want))))
                  (if (eq bug :jump-checks-only-top)
                      (and (equal (len stack) (len (cadr want)))
                           (or (atom stack) (fits bug (car stack) (car (cadr want)))))
                    (all-fit bug stack (cadr want))))))))

; Every copy of the reference is initialized at once.
(defun mark-ready (bug raw tys)
  (if (atom tys)
      nil
    (cons (if (if (eq bug :init-ignores-site)
                  (and (consp (car tys)) (eq (cadr (car tys)) (cadr raw)))
                (equal (car tys) raw))
              (cadr raw)
            (car tys))
          (mark-ready bug raw (cdr tys)))))

; The frame after I, or dead if control never falls through, or nil if I is refused.
(defun check-instr (bug i pc frame size maps)
  (let* ((arg (cadr i))
         (locals (car frame))
         (stack (cadr frame))
         (a (car stack))
         (b (cadr stack)))
    (case (car i)
      (push (list locals (cons 'int stack)))
      (null (list locals (cons 'null stack)))
      (pop (and a (list locals (cdr stack))))
      (dup (and a (list locals (cons a stack))))
      (swap (and b (list locals (list* b a (cddr stack)))))
      (add (and (eq a 'int) (eq b 'int) (list locals (cdr stack))))
      (load (and (not (eq (nth arg locals) 'top)) (list locals (cons (nth arg locals) stack))))
      (store (and a
                  (list (if (and (eq bug :store-keeps-class) (classp a) (classp (nth arg locals)))
                            locals
                          (update-nth arg a locals))
                        (cdr stack))))
      ; No older object can have this type here: none had it on the first visit.
      (new (list locals (cons (list 'raw arg pc) stack)))
      (init (and (consp a)
                 (list (if (eq bug :init-skips-locals) locals (mark-ready bug a locals))
                       (mark-ready bug a stack))))
      (get (and (fits bug a (owner arg)) (list locals (cons (field-type arg) (cdr stack)))))
      (put (and (or (fits bug a (field-type arg))
                    (and (eq bug :put-lets-raw-escape) (consp a) (eq arg 'next)))
                (fits bug b (owner arg))
                (list locals (cddr stack))))
      (goto (and (jump-okp bug pc arg locals stack size maps) 'dead))
      (if-zero (and (eq a 'int)
                    (jump-okp bug pc arg locals (cdr stack) size maps)
                    (list locals (cdr stack))))
      (if-null (and (fits bug a 'cell)
                    (jump-okp bug pc arg locals (if (eq bug :if-null-keeps-operand) stack (cdr stack))
                              size maps)
                    (list locals (cdr stack))))
      ; The reference stays on the stack, so that the target can use it as a node.
      (if-node (and (fits bug a 'cell)
                    (jump-okp bug pc arg locals (cons 'node (cdr stack)) size maps)
                    (if (eq bug :if-node-narrows-both) (list locals (cons 'node (cdr stack))) frame)))
      (otherwise (and (eq a 'int) 'dead)))))

; The frame in which to check the instruction at PC, or nil.
(defun enter (bug pc frame maps)
  (let ((declared (map-at pc maps)))
    (cond ((eq frame 'dead) declared)
          ((not declared) frame)
          ((not (frame-fits bug frame declared)) nil)
          ((eq bug :map-not-adopted) frame)
          (t declared))))

(defun check-from (bug code pc frame size maps)
  (declare (xargs :hints (("Goal" :in-theory (disable enter check-instr)))))
  (if (atom code)
      (eq frame 'dead)
    (let* ((before (enter bug pc frame maps))
           (after (and before (check-instr bug (car code) pc before size maps))))
      (and after (check-from bug (cdr code) (+ pc 1) after size maps)))))

(defun verifiedp (bug code maps)
  (check-from bug code 0 '((top top top) ()) (len code) maps))

; The machine.
;
;   value  ::= integer | null | (ref address) | unset
;   object ::= (class ready val next)
;   state  ::= (pc locals stack heap) | done | thrown | wrong

(defun object (v heap) (and (consp v) (nth (cadr v) heap)))

(defun instancep (v class heap)
  (let ((o (object v heap)))
    (and (cadr o) (or (eq class 'cell) (eq (car o) 'node)))))

(defun referencep (v heap) (or (eq v 'null) (instancep v 'cell heap)))
(defun offset (field) (if (eq field 'val) 2 3))

(defun set-slot (v n new heap)
  (update-nth (cadr v) (update-nth n new (object v heap)) heap))

; Using null throws, as in Java, and that is not going wrong.  PUT trusts the value that it stores.
(defun execute (i pc locals stack heap)
  (let ((arg (cadr i))
        (next (+ pc 1))
        (a (car stack))
        (b (cadr stack)))
    (case (car i)
      (push (list next locals (cons arg stack) heap))
      (null (list next locals (cons 'null stack) heap))
      (pop (if a (list next locals (cdr stack) heap) 'wrong))
      (dup (if a (list next locals (cons a stack) heap) 'wrong))
      (swap (if b (list next locals (list* b a (cddr stack)) heap) 'wrong))
      (add (if (and (integerp a) (integerp b))
               (list next locals (cons (+ a b) (cddr stack)) heap)
             'wrong))
      (load (if (eq (nth arg locals) 'unset)
                'wrong
              (list next locals (cons (nth arg locals) stack) heap)))
      (store (if a (list next (update-nth arg a locals) (cdr stack) heap) 'wrong))
      (new (list next locals (cons (list 'ref (len heap)) stack)
                 (append heap (list (list arg nil 0 'null)))))
      (init (if (and (object a heap) (not (instancep a 'cell heap)))
                (list next locals stack (set-slot a 1 t heap))
              'wrong))
      (get (cond ((eq a 'null) 'thrown)
                 ((instancep a (owner arg) heap)
                  (list next locals (cons (nth (offset arg) (object a heap)) (cdr stack)) heap))
                 (t 'wrong)))
      (put (cond ((eq b 'null) 'thrown)
                 ((instancep b (owner arg) heap)
                  (list next locals (cddr stack) (set-slot b (offset arg) a heap)))
                 (t 'wrong)))
      (goto (list arg locals stack heap))
      (if-zero (if (integerp a) (list (if (equal a 0) arg next) locals (cdr stack) heap) 'wrong))
      (if-null (if (referencep a heap)
                   (list (if (eq a 'null) arg next) locals (cdr stack) heap)
                 'wrong))
      (if-node (if (referencep a heap)
                   (list (if (instancep a 'node heap) arg next) locals stack heap)
                 'wrong))
      (otherwise (if (integerp a) 'done 'wrong)))))

(defun run-from (code s fuel)
  (declare (xargs :measure (nfix fuel) :hints (("Goal" :in-theory (disable execute)))))
  (cond ((or (atom s) (zp fuel)) s)
        ((>= (car s) (len code)) 'wrong)
        (t (run-from code
                     (execute (nth (car s) code) (car s) (cadr s) (caddr s) (cadddr s))
                     (- fuel 1)))))

(defun run (code fuel) (run-from code '(0 (unset unset unset) () ()) fuel))

(defthm verifier-00
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp nil code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-01
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :back-jump-unchecked code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-02
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :jump-flips-locals code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-03
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :if-null-keeps-operand code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-04
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :map-not-adopted code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-05
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :jump-checks-only-top code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-06
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :if-node-narrows-both code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-07
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :fits-ignores-site code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-08
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :init-ignores-site code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-09
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :jump-only-asks-if-set code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-10
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :init-skips-locals code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-11
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :store-keeps-class code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)

(defthm verifier-12
  (implies (and (codep code) (mapsp maps) (natp fuel)
                (verifiedp :put-lets-raw-escape code maps))
           (not (equal (run code fuel) 'wrong)))
  :rule-classes nil)
