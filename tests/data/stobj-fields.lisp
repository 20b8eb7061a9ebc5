; A stobj's field of each type, for tools/equations.py.

(defstobj kinds
  (k-atom :type atom) (k-bit :type bit :initially 1) (k-character :type character :initially #\a)
  (k-standard :type standard-char :initially #\a) (k-complex :type complex :initially #c(0 1))
  (k-cons :type cons :initially (1))
  (k-list :type list) (k-null :type null)
  (k-signed :type signed-byte :initially 0) (k-unsigned :type unsigned-byte :initially 0)
  (k-ratio :type ratio :initially 1/2) (k-real :type (real (0) 1) :initially 1)
  (k-rational :type (rational * (1/2)) :initially 0) (k-mod :type (mod 5) :initially 0)
  (k-open :type (integer (-2) (3)) :initially 0) (k-symbol :type symbol)
  (k-string :type string :initially "")
  (k-member :type (member a b 1) :initially a) (k-counted :type (satisfies len))
  (k-or :type (or (member a b) nil (member 1 2)) :initially a)
  (k-and :type (and symbol (member a b)) :initially a) (k-any :type (and))
  (k-not :type (not (or)))
  (k-members :type (array (member a b) (2)) :initially b)
  (k-by-eq :type (hash-table eq 10)) (k-sized :type (stobj-table 5)))
