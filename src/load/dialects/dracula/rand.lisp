; Lehmer's generator, with the multiplier 7^5 and the modulus 2^31 - 1.

(defun initial-seed () 1382728371)

(defun next-seed (seed)
  (declare (xargs :guard (posp seed)))
  (max (mod (* seed (expt 7 5)) (1- (expt 2 31))) 1))

(defun rand (limit seed) (declare (xargs :guard (and (posp limit) (posp seed)))) (mod seed limit))
