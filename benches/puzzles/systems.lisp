(in-package "ACL2")

; A page cache, a run stack, a hash table and a pipeline.

(defun all-below (xs n)
  (if (atom xs)
      (null xs)
    (and (natp (car xs)) (< (car xs) n) (all-below (cdr xs) n))))

(defun misses (pages frames size)
  (cond ((endp pages) 0)
        ((member (car pages) frames) (misses (cdr pages) frames size))
        (t (+ 1 (misses (cdr pages) (take size (cons (car pages) frames)) size)))))

; Belady's anomaly.
(defthm more-frames-never-miss-more
  (implies (nat-listp pages) (<= (misses pages nil 4) (misses pages nil 3)))
  :rule-classes nil)

; Timsort's merging of runs, which looks only at the top three.
(defun collapse (runs)
  (declare (xargs :measure (len runs)))
  (let ((z (car runs)) (y (cadr runs)) (x (caddr runs)))
    (cond ((and (consp (cddr runs)) (<= x (+ y z)))
           (collapse (if (< x z) (list* z (+ x y) (cdddr runs)) (cons (+ y z) (cddr runs)))))
          ((and (consp (cdr runs)) (<= y z)) (collapse (cons (+ y z) (cddr runs))))
          (t runs))))

(defun push-all (lengths runs)
  (if (endp lengths) runs (push-all (cdr lengths) (collapse (cons (car lengths) runs)))))

(defun fibonacci-like (runs)
  (or (endp (cddr runs))
      (and (> (caddr runs) (+ (car runs) (cadr runs))) (fibonacci-like (cdr runs)))))

(defun long-runs (xs)
  (if (atom xs) (null xs) (and (integerp (car xs)) (<= 16 (car xs)) (long-runs (cdr xs)))))

(defthm collapsing-keeps-the-invariant
  (implies (long-runs lengths) (fibonacci-like (push-all lengths nil)))
  :rule-classes nil)

(defun hash (key) (ash (mod (* key 2654435761) (expt 2 32)) -26))

(defun probe (key at table fuel)
  (if (or (zp fuel) (null (nth at table)) (equal (nth at table) key))
      at
    (probe key (mod (+ at 1) 64) table (- fuel 1))))

(defun slot (key table) (probe key (hash key) table 64))

; Deleting leaves no tombstone.
(defun run-table (steps table)
  (if (endp steps)
      table
    (let ((key (cdar steps)))
      (run-table (cdr steps) (update-nth (slot key table) (and (caar steps) key) table)))))

(defun is-stored (key steps stored)
  (if (endp steps)
      stored
    (is-stored key (cdr steps) (if (equal (cdar steps) key) (caar steps) stored))))

(defun stepsp (x)
  (if (atom x)
      (null x)
    (and (consp (car x)) (booleanp (caar x)) (natp (cdar x)) (stepsp (cdr x)))))

(defthm stored-keys-are-found
  (implies (and (stepsp steps) (< (len steps) 30) (natp key) (is-stored key steps nil))
           (let ((table (run-table steps nil))) (equal (nth (slot key table) table) key)))
  :rule-classes nil)

; An instruction (to a b) sets register TO to 1 + A + B.
(defun instructionsp (x)
  (if (atom x)
      (null x)
    (and (all-below (car x) 32) (equal (len (car x)) 3) (instructionsp (cdr x)))))

(defun isa (program regs)
  (if (endp program)
      regs
    (let ((i (car program)))
      (isa (cdr program)
           (update-nth (car i) (+ 1 (nfix (nth (cadr i) regs)) (nfix (nth (caddr i) regs))) regs)))))

(defun retire (latch regs) (if latch (update-nth (car latch) (cdr latch) regs) regs))

; With three results in flight for one register, it forwards the oldest.
(defun operand (r ex mem wb regs)
  (cond ((and (equal r (car ex)) (equal r (car mem)) (equal r (car wb)) (logbitp 4 r)) (cdr wb))
        ((equal r (car ex)) (cdr ex))
        ((equal r (car mem)) (cdr mem))
        ((equal r (car wb)) (cdr wb))
        (t (nfix (nth r regs)))))

(defun pipeline (program ex mem wb regs)
  (if (endp program)
      (retire ex (retire mem (retire wb regs)))
    (let ((i (car program)))
      (pipeline (cdr program)
                (cons (car i) (+ 1 (operand (cadr i) ex mem wb regs) (operand (caddr i) ex mem wb regs)))
                ex mem (retire wb regs)))))

(defthm pipeline-implements-isa
  (implies (instructionsp program) (equal (pipeline program nil nil nil nil) (isa program nil)))
  :rule-classes nil)

