; LOOP$ and the functions that it stands for. All rest on (%map variable list form), the values of
; the form for each element, which the translator supplies along with APPLY$.

; Stands for the warrant of F. The loader requires it among a conjecture's hypotheses.
(defun %warranted (f) t)

; APPLY$, TAMEP-FUNCTIONP and BADGE. The loader gives them values on the functions that a term may apply.
(defun %apply (fn args) (%undetermined apply$))
(defun %tame (fn) (%undetermined tamep-functionp))
(defun %badge (fn) (%undetermined badge))

; For loops with DO.
(defun %decreases (new old) (l< (lex-fix new) (lex-fix old)))
(defun %returned (exit) (and (eq (car exit) :return) (cadr exit)))

(defun %latest-values (kinds alist)
  (and (consp kinds)
       (cons (if (eq (car kinds) :df) 0 (and (car kinds) (cdr (hons-assoc-equal (car kinds) alist))))
             (%latest-values (cdr kinds) alist))))

(defun %default-values (kinds alist)
  (if (cdr kinds) (%latest-values kinds alist) (car (%latest-values kinds alist))))

(defun %warrant-name (f) (packn-pos (list "APPLY$-WARRANT-" f) f))
(defun %warrants (names)
  (and (consp names) (cons (list (%warrant-name (car names))) (%warrants (cdr names)))))
(defmacro warrant (&rest names) `(and ,@(%warrants names)))
(defmacro defwarrant (f) (%logic-defun (%warrant-name f) nil `(%warranted ',f)))
(defmacro defun$ (name &rest rest) `(progn (defun ,name ,@rest) (defwarrant ,name)))

(defun tails (x) (if (consp x) (cons x (tails (cdr x))) nil))

(defun from-to-by (from to step)
  (and (integerp from) (integerp to) (posp step) (<= from to)
       (cons from (from-to-by (+ from step) to step))))

(defun empty-loop$-as-tuplep (lists)
  (and (consp lists) (or (atom (car lists)) (empty-loop$-as-tuplep (cdr lists)))))

(defun car-loop$-as-tuple (lists) (strip-cars lists))
(defun cdr-loop$-as-tuple (lists) (strip-cdrs lists))

(defun loop$-as (lists)
  (and (consp lists)
       (not (empty-loop$-as-tuplep lists))
       (cons (strip-cars lists) (loop$-as (strip-cdrs lists)))))

(defun %sum (x) (if (consp x) (+ (car x) (%sum (cdr x))) 0))
(defun %always (x) (if (consp x) (and (car x) (%always (cdr x))) t))
(defun %thereis (x) (and (consp x) (or (car x) (%thereis (cdr x)))))
(defun %append (x) (and (consp x) (append (car x) (%append (cdr x)))))

(defun %until (x flags)
  (and (consp x) (not (car flags)) (cons (car x) (%until (cdr x) (cdr flags)))))

(defun %when (x flags)
  (cond ((atom x) nil)
        ((car flags) (cons (car x) (%when (cdr x) (cdr flags))))
        (t (%when (cdr x) (cdr flags)))))

(defmacro collect$ (f x) `(%map %item ,x (apply$ ,f (list %item))))
(defmacro sum$ (f x) `(%sum (collect$ ,f ,x)))
(defmacro always$ (f x) `(%always (collect$ ,f ,x)))
(defmacro thereis$ (f x) `(%thereis (collect$ ,f ,x)))
(defmacro append$ (f x) `(%append (collect$ ,f ,x)))
(defmacro until$ (f x) `(let ((%items ,x)) (%until %items (collect$ ,f %items))))
(defmacro when$ (f x) `(let ((%items ,x)) (%when %items (collect$ ,f %items))))

(defmacro collect$+ (f shared x)
  `(let ((%shared ,shared) (%items ,x)) (%map %item %items (apply$ ,f (list %shared %item)))))

(defmacro sum$+ (f shared x) `(%sum (collect$+ ,f ,shared ,x)))
(defmacro always$+ (f shared x) `(%always (collect$+ ,f ,shared ,x)))
(defmacro thereis$+ (f shared x) `(%thereis (collect$+ ,f ,shared ,x)))
(defmacro append$+ (f shared x) `(%append (collect$+ ,f ,shared ,x)))
(defmacro until$+ (f shared x) `(let ((%items ,x)) (%until %items (collect$+ ,f ,shared %items))))
(defmacro when$+ (f shared x) `(let ((%items ,x)) (%when %items (collect$+ ,f ,shared %items))))

(defun %loop-word (words) (intern (symbol-name (car words)) "KEYWORD"))

; The values of FORM as VARIABLES go through %ITEMS, which are tuples if there are several.
(defun %loop-values (variables form)
  (if (cdr variables)
      `(%map %item %items (mv-let ,variables %item (%applied ,form)))
    `(%map ,(car variables) %items (%applied ,form))))

; WORDS are what follows the ranges. Each clause is a word, perhaps :guard and a term, and a term.
(defun %loop-clauses (variables words)
  (let* ((word (%loop-word words))
         (rest (if (eq (cadr words) :guard) (cdddr words) (cdr words)))
         (values (%loop-values variables (car rest)))
         (filter (cdr (assoc-equal word '((:until . %until) (:when . %when)))))
         (total (cdr (assoc-equal word '((:collect . identity) (:sum . %sum) (:always . %always)
                                         (:thereis . %thereis) (:append . %append))))))
    (cond (filter
           `(let ((%items (,filter %items ,values))) ,(%loop-clauses variables (cdr rest))))
          ((and total (consp rest) (null (cdr rest))) (list total values))
          (t '(%refuse "a LOOP$ must end in COLLECT, SUM, APPEND, ALWAYS or THEREIS")))))

; WORDS begin with a variable. VARIABLES and RANGES are those before it.
(defun %loop-ranges (words variables ranges)
  (let* ((rest (if (eq (%loop-word (cdr words)) :of-type) (cdddr words) (cdr words)))
         (has-step (eq (%loop-word (cddddr rest)) :by))
         (parsed (case (%loop-word rest)
                   (:in (cdr rest))
                   (:on (cons `(tails ,(cadr rest)) (cddr rest)))
                   (:from (and (eq (%loop-word (cddr rest)) :to)
                               (cons `(from-to-by ,(nth 1 rest) ,(nth 3 rest)
                                                  ,(if has-step (nth 5 rest) 1))
                                     (nthcdr (if has-step 6 4) rest))))))
         (variables (append variables (list (car words))))
         (ranges (append ranges (list (car parsed)))))
    (cond ((atom parsed) '(%refuse "a LOOP$ variable ranges IN or ON a list, or FROM ... TO ..."))
          ((eq (%loop-word (cdr parsed)) :as) (%loop-ranges (cddr parsed) variables ranges))
          (t `(let ((%items ,(if (cdr ranges) `(loop$-as (list ,@ranges)) (car ranges))))
                ,(%loop-clauses variables (cdr parsed)))))))

(defmacro loop$ (&rest words)
  (case (%loop-word words)
    (:for (%loop-ranges (cdr words) nil nil))
    ((:with :do) (cons '%do-loop words))
    (otherwise '(%refuse "a LOOP$ begins with FOR or WITH"))))
