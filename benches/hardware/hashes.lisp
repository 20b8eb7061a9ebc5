(in-package "ACL2")

; Hashes and mixers.

(defun bits (x low n) (logand (ash x (- low)) (1- (ash 1 n))))

(defun word-listp (n xs)
  (if (atom xs)
      (null xs)
    (and (unsigned-byte-p n (car xs)) (word-listp n (cdr xs)))))

(defun rotate (x n) (logior (bits (ash x n) 0 32) (ash x (- n 32))))
(defun spread (x n) (logxor x (ash x (- n))))

(defun mix-64 (x)
  (let* ((x (bits (* (spread x 30) #xBF58476D1CE4E5B9) 0 64))
         (x (bits (* (spread x 27) #x94D049BB133111EB) 0 64)))
    (spread x 31)))

(defun absorb (h k)
  (let ((k (bits (* (rotate (bits (* k #xCC9E2D51) 0 32) 15) #x1B873593) 0 32)))
    (bits (+ (* 5 (rotate (logxor h k) 13)) #xE6546B64) 0 32)))

(defun hash-words (h ks) (if (endp ks) h (hash-words (absorb h (car ks)) (cdr ks))))

(defun hash-bytes (h bytes)
  (if (endp bytes) h (hash-bytes (bits (* (logxor h (car bytes)) 16777619) 0 32) (cdr bytes))))

(defun quarter (a b c d)
  (let* ((a (bits (+ a b) 0 32)) (d (rotate (logxor d a) 16))
         (c (bits (+ c d) 0 32)) (b (rotate (logxor b c) 12))
         (a (bits (+ a b) 0 32)) (d (rotate (logxor d a) 8))
         (c (bits (+ c d) 0 32)) (b (rotate (logxor b c) 7)))
    (list a b c d)))

(defun quarters (n s)
  (if (zp n) s (quarters (1- n) (quarter (second s) (third s) (fourth s) (first s)))))

(defun step-generator (x)
  (let* ((x (logxor x (bits (ash x 13) 0 64))) (x (spread x 7)))
    (logxor x (bits (ash x 17) 0 64))))

(defun run-generator (n x) (if (zp n) x (run-generator (1- n) (step-generator x))))

(defthm mixer-avoids-the-sentinel
  (implies (unsigned-byte-p 64 x) (not (equal (mix-64 x) #xDEADBEEFCAFEF00D)))
  :rule-classes nil)

(defthm two-words-never-collide
  (implies (and (word-listp 32 xs) (word-listp 32 ys) (equal (len xs) 2) (equal (len ys) 2)
                (equal (hash-words 7 xs) (hash-words 7 ys)))
           (equal xs ys))
  :rule-classes nil)

(defthm six-bytes-never-hash-to-zero
  (implies (and (word-listp 8 bytes) (equal (len bytes) 6))
           (not (equal (hash-bytes 2166136261 bytes) 0)))
  :rule-classes nil)

(defthm four-quarters-avoid-a-state
  (implies (and (word-listp 32 s) (equal (len s) 4))
           (not (equal (quarters 4 s) '(1 2 3 4))))
  :rule-classes nil)

(defthm generator-avoids-one
  (implies (unsigned-byte-p 64 x) (not (equal (run-generator 20 x) 1)))
  :rule-classes nil)
