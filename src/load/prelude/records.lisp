; DEFREC. A record's layout is kept in a macro, which MAKE, ACCESS and CHANGE call.

; A name for our own use beside NAME. Its space and lower case keep it from any of the user's.
(defun %companion (name role) (packn-pos (list name " " role) name))

(defun %field-value (field values) (assoc-keyword (intern (symbol-name field) "KEYWORD") values))

(defun %mentions-field (layout values)
  (if (consp layout)
      (or (%mentions-field (car layout) values) (%mentions-field (cdr layout) values))
    (and layout (%field-value layout values))))

; A form for OLD with the fields in VALUES replaced.
(defun %fill-record (layout values old)
  (cond ((and old (not (%mentions-field layout values))) old)
        ((consp layout)
         `(cons ,(%fill-record (car layout) values (and old `(car ,old)))
                ,(%fill-record (cdr layout) values (and old `(cdr ,old)))))
        (t (and layout (cadr (%field-value layout values))))))

(defun %field-path (layout key record)
  (if (consp layout)
      (or (%field-path (car layout) key `(car ,record))
          (%field-path (cdr layout) key `(cdr ,record)))
    (and layout (equal (symbol-name layout) (symbol-name key)) record)))

(defun %are-fields (keys layout)
  (or (atom keys) (and (%field-path layout (car keys) t) (%are-fields (cdr keys) layout))))

(defun %layout-test (layout record)
  (or (atom layout)
      `(and (consp ,record)
            ,(%layout-test (car layout) `(car ,record))
            ,(%layout-test (cdr layout) `(cdr ,record)))))

; TAG is the record's name if that stands before its fields.
(defun %record-form (tag layout operation record values)
  (let ((fields (if tag '(cdr %record) '%record)))
    (cond ((not (%are-fields (evens values) layout)) '(%refuse "the record has no such field"))
          ((eq operation :access)
           `(let ((%record ,record)) ,(%field-path layout (car values) fields)))
          (t (let ((new (%fill-record layout values (and (eq operation :change) fields))))
               `(let ((%record ,record)) ,(if tag `(cons ',tag ,new) new)))))))

(defmacro defrec (name layout cheap &optional recognizer)
  `(progn
     (defmacro ,(%companion name "record") (operation record &rest values)
       (%record-form ',(and (not cheap) name) ',layout operation record values))
     (defun ,(or recognizer (packn-pos (list "WEAK-" name "-P") name)) (x)
       (declare (xargs :mode :logic))
       ,(if cheap
            (%layout-test layout 'x)
          `(and (eq (car x) ',name) ,(%layout-test layout '(cdr x)))))))

(defmacro make (name &rest values) `(,(%companion name "record") :make nil ,@values))
(defmacro access (name record field) `(,(%companion name "record") :access ,record ,field))
(defmacro change (name record &rest values) `(,(%companion name "record") :change ,record ,@values))
