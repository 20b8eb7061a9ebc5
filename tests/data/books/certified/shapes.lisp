(in-package "SHAPE")

(defun length (side) (* 4 side))

(local (defun hidden (x) x))

#+nowhere (defun counts-as-no-form (x) x)

; Only ACL2 can run these, since they ask its world.
(make-event `(defconst *arity* ,(len (acl2::formals 'length (w state)))))

(make-event
 `(defconst *atoms*
    '(,(acl2::formals 'cons (w state)) 12345678901234567890123 -3/4 #c(1 -2) #\a "text" :key)))

(encapsulate ()
  (local (defun helper (x) x))
  (make-event `(defun area (side) (* side side ,(len (acl2::formals 'length (w state))))))
  (defthm area-of-two (equal (area 2) 4)))

(encapsulate (((corners *) => *))
  (local (defun corners (x) (if x 4 3)))
  (make-event '(defthm corners-is-positive (< 0 (corners x)))))
