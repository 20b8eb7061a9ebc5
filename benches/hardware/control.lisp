(in-package "ACL2")

; Controllers, over runs of 30 to 40 cycles.  Each input is a word of signals.

(defun bits (x low n) (logand (ash x (- low)) (1- (ash 1 n))))

(defun word-listp (n xs)
  (if (atom xs)
      (null xs)
    (and (unsigned-byte-p n (car xs)) (word-listp n (cdr xs)))))

; A queue of 16 entries whose pointers have a wrap bit.  It is taken to be full one cycle late
; if a flush of the write side came just as it wrapped.
(defun queue (inputs head tail stale count)
  (if (endp inputs)
      t
    (let* ((i (car inputs))
           (full (and (equal (logxor head tail) 16) (not stale)))
           (push (and (logbitp 0 i) (not full)))
           (pop (and (logbitp 1 i) (not (equal head tail))))
           (count (+ count (if push 1 0) (if pop -1 0))))
      (and (<= count 16)
           (queue (cdr inputs)
                  (bits (+ head (if pop 1 0)) 0 5)
                  (bits (+ tail (if push 1 0)) 0 5)
                  (and push (equal tail 31) (equal (bits i 2 2) 3))
                  count)))))

; A lock opens to a sequence of 8 bytes, each held for 4 cycles.  Anything else resets it.
(defun lock (inputs stage held)
  (cond ((equal stage 8) t)
        ((endp inputs) nil)
        ((not (equal (car inputs) (bits #x5AC3E7198B24F06D (* 8 stage) 8))) (lock (cdr inputs) 0 0))
        ((equal held 3) (lock (cdr inputs) (1+ stage) 0))
        (t (lock (cdr inputs) stage (1+ held)))))

; A round-robin arbiter of 4, whose grant may be held for up to 8 cycles.  WAIT is how long the
; first client has asked in vain.
(defun next-owner (requests owner n)
  (let ((next (bits (1+ owner) 0 2)))
    (if (or (zp n) (logbitp next requests)) next (next-owner requests next (1- n)))))

(defun arbiter (limit inputs owner burst wait)
  (or (endp inputs)
      (let* ((requests (bits (car inputs) 0 4))
             (keeps (and (logbitp owner requests) (logbitp 4 (car inputs)) (< burst 9)))
             (owner (if keeps owner (next-owner requests owner 3)))
             (wait (if (and (logbitp 0 requests) (not (equal owner 0))) (1+ wait) 0)))
        (and (<= wait limit)
             (arbiter limit (cdr inputs) owner (if keeps (1+ burst) 0) wait)))))

(defthm queue-never-overflows
  (implies (and (word-listp 4 inputs) (equal (len inputs) 36)) (queue inputs 0 0 nil 0))
  :rule-classes nil)

(defthm lock-stays-shut
  (implies (word-listp 8 inputs) (not (lock inputs 0 0)))
  :rule-classes nil)

(defthm arbiter-serves-within-29
  (implies (word-listp 5 inputs) (arbiter 29 inputs 0 0 0))
  :rule-classes nil)

(defthm arbiter-serves-within-30
  (implies (and (word-listp 5 inputs) (equal (len inputs) 40)) (arbiter 30 inputs 0 0 0))
  :rule-classes nil)
