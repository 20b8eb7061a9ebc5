; Arrays: alists from indices to values, with a header that gives their size and default.

(defun header (name array) (assoc-equal :header array))
(defun %header-value (key array) (cadr (assoc-keyword key (cdr (assoc-equal :header array)))))
(defun dimensions (name array) (%header-value :dimensions array))
(defun maximum-length (name array) (%header-value :maximum-length array))
(defun default (name array) (%header-value :default array))

(defun bounded-integer-alistp (x size)
  (if (consp x)
      (and (consp (car x))
           (or (eq (caar x) :header) (%is-index (caar x) size))
           (bounded-integer-alistp (cdr x) size))
    (eq x nil)))

(defun bounded-integer-alistp2 (x rows columns)
  (if (consp x)
      (and (consp (car x))
           (or (eq (caar x) :header)
               (and (%is-index (caaar x) rows) (%is-index (cdaar x) columns)))
           (bounded-integer-alistp2 (cdr x) rows columns))
    (eq x nil)))

(defun %has-header (name array rank)
  (let ((sizes (dimensions name array)) (room (maximum-length name array)))
    (and (symbolp name)
         (keyword-value-listp (cdr (header name array)))
         (pos-listp sizes)
         (eql (len sizes) rank)
         (integerp room)
         (< (if (cdr sizes) (* (car sizes) (cadr sizes)) (car sizes)) room)
         (<= room (%longest-array)))))

(defun array1p (name array)
  (and (%has-header name array 1) (bounded-integer-alistp array (car (dimensions name array)))))

(defun array2p (name array)
  (let ((sizes (dimensions name array)))
    (and (%has-header name array 2) (bounded-integer-alistp2 array (car sizes) (cadr sizes)))))

(defun assoc2 (row column array) (hons-assoc-equal (cons row column) array))
(defun %entry-value (entry array) (if entry (cdr entry) (%header-value :default array)))

(defun aref1 (name array index)
  (%entry-value (if (eq index :header) nil (assoc-equal index array)) array))

(defun aref2 (name array row column) (%entry-value (assoc2 row column array) array))

(defun %keep-entry (entry default entries)
  (if (and entry (not (equal (cdr entry) default))) (cons entry entries) entries))

(defun compress11 (name array from below default)
  (and (posp (- below from))
       (%keep-entry (assoc-equal from array) default
                    (compress11 name array (1+ from) below default))))

(defun compress1 (name array)
  (let* ((header (header name array))
         (given (assoc-keyword :order (cdr header)))
         (order (if given (cadr given) '<)))
    (if (or (eq order nil) (eq order :none))
        array
      (let ((entries (compress11 name array 0 (car (dimensions name array)) (default name array))))
        (cons header (if (eq order '>) (revappend entries nil) entries))))))

(defun compress211 (name array row from below default)
  (and (posp (- below from))
       (%keep-entry (assoc2 row from array) default
                    (compress211 name array row (1+ from) below default))))

(defun compress21 (name array row rows columns default)
  (and (posp (- rows row))
       (append (compress211 name array row 0 columns default)
               (compress21 name array (1+ row) rows columns default))))

(defun compress2 (name array)
  (let ((sizes (dimensions name array)))
    (cons (header name array)
          (compress21 name array 0 (car sizes) (cadr sizes) (default name array)))))

(defun %is-overfull (array) (< (%header-value :maximum-length array) (len array)))

(defun aset1 (name array index value)
  (let ((longer (acons index value array)))
    (if (%is-overfull longer) (compress1 name longer) longer)))

(defun aset2 (name array row column value)
  (let ((longer (acons (cons row column) value array)))
    (if (%is-overfull longer) (compress2 name longer) longer)))

(defmacro flush-compress (name) nil)
(defmacro maybe-flush-and-compress1 (name array) `(compress1 ,name ,array))
