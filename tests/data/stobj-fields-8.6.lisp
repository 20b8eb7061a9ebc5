; The fields that ACL2 8.6 adds, for tools/equations.py.

(defstobj twig (weight :type integer :initially 2))

(defstobj tables
  (naturals :type (hash-table eql nil (integer 0 *)) :initially 0)
  (choices :type (hash-table equal 20 (member a b)) :initially b)
  (anything :type (hash-table eq) :initially 7)
  (twigs :type (hash-table eq nil twig))
  (amount :type number :initially 0)
  (nibbles :type (array (unsigned-byte 4) (2)) :element-type t :initially 3))
