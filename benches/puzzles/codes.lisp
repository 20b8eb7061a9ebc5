(in-package "ACL2")

; Checksums and encodings.

(defun all-below (xs n)
  (if (atom xs)
      (null xs)
    (and (natp (car xs)) (< (car xs) n) (all-below (cdr xs) n))))

(defun crc-bits (n crc)
  (if (zp n)
      crc
    (crc-bits (- n 1) (logand #xffff (logxor (ash crc 1) (if (logbitp 15 crc) #x1021 0))))))

(defun crc (bytes crc)
  (if (endp bytes) crc (crc (cdr bytes) (crc-bits 8 (logxor crc (ash (car bytes) 8))))))

(defun lower-case-codes (xs)
  (if (atom xs)
      (null xs)
    (and (integerp (car xs)) (<= 97 (car xs)) (<= (car xs) 122) (lower-case-codes (cdr xs)))))

(defthm no-word-has-this-crc
  (implies (lower-case-codes word) (not (equal (crc word #xffff) 3386)))
  :rule-classes nil)

(defun continuation (b) (equal (logand b #xc0) #x80))

; The bound after #xed is one too high.
(defun utf8p (s)
  (let ((a (car s)) (b (cadr s)) (c (caddr s)))
    (cond ((endp s) t)
          ((< a #x80) (utf8p (cdr s)))
          ((< a #xc2) nil)
          ((< a #xe0) (and (consp (cdr s)) (continuation b) (utf8p (cddr s))))
          ((< a #xf0) (and (consp (cddr s)) (continuation b) (continuation c)
                           (or (/= (logand a 15) 0) (>= (logand b 63) 32))
                           (or (/= (logand a 15) 13) (<= (logand b 63) 32))
                           (utf8p (cdddr s))))
          (t nil))))

(defun decode (s)
  (let ((a (car s)) (b (cadr s)) (c (caddr s)))
    (cond ((endp s) nil)
          ((< a #x80) (cons a (decode (cdr s))))
          ((< a #xe0) (cons (+ (* 64 (logand a 31)) (logand b 63)) (decode (cddr s))))
          (t (cons (+ (* 4096 (logand a 15)) (* 64 (logand b 63)) (logand c 63)) (decode (cdddr s)))))))

(defun surrogates (points)
  (if (endp points) 0 (+ (if (equal (ash (car points) -11) 27) 1 0) (surrogates (cdr points)))))

(defthm utf8-holds-at-most-two-surrogates
  (implies (and (all-below s 256) (utf8p s)) (<= (surrogates (decode s)) 2))
  :rule-classes nil)

