; Bitstructs, ordered sets and maps, and bytes. `tools/equations.py` compares what they define.

(fty::defbitstruct u3 3)
(fty::defbitstruct s4 4 :signedp t :pred s4p :fix fix-s4 :equiv same-s4)
(fty::defbitstruct flags ((carry booleanp :default t) (zero bitp) (level u3 :default 5)) :inline t)
(fty::defbitstruct offset ((near boolean) (by s4p "how far")) :signedp t :xvar o)
(fty::defbitstruct signed-top ((by s4) (top u3 :updater with-top)) :signedp t)
(fty::defbitstruct word ((flags flags :subfields (c z lvl)) (jump offset) (last bit)))
(fty::defbitstruct reversed ((high u3) (low s4)) :msb-first t)
(fty::defbitstruct cautious ((a u3) (b bit)) :fullp nil)
(fty::defbitstruct u70 70)
(fty::defbitstruct wide ((a cautious) (b u70) (c s4)))

(defun fresh-flags (z) (make-flags :zero z))
(defun raised (w) (b* (((word w))) (change-word w :flags (make-flags :level w.lvl) :last w.z)))

(fty::defset nat-set :elt-type nat)
(fty::defset u3-set :elt-type u3 :pred u3-setp :count u3-set-size)
(fty::defomap scores :key-type symbol :val-type integerp)
(fty::defomap counted :key-type nat :val-type nat-set :count counted-size)

(defconst *nibble-size* 4)
(fty::defbyte nibble :size *nibble-size* :pred nibblep)
(fty::defbyte tiny :size 2 :signed t)
(fty::defbytelist nibbles :elt-type nibble)
(fty::deflist-of-len two-nibbles :list-type nibbles :length 2)
