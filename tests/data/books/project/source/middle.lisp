(in-package "ACL2")
(include-book "parts/base")
(local (include-book "parts/spare"))
(local (table settings :own 5))
(make-event `(defconst *from-constant* ,*size*))
(make-event `(defconst *from-macro* ,(offset)))
(make-event `(defconst *own* ,(cdr (assoc :own (table-alist 'settings (w state))))))

; Only ACL2 can run these, since they ask its world.
(make-event `(defconst *pair-formals* ',(formals 'pair (w state))))
(make-event `(defconst *spare-formals* ',(formals 'spare (w state))))
