(defpkg "APP" (append '(a b *from-constant* *from-macro* *own* *pair-formals* *spare-formals* *gate*
                        settings formals)
                      *acl2-exports* *common-lisp-symbols-from-main-lisp-package*))
(defconst *gate* 6)
