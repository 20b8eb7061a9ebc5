; A homework in ACL2s, with one mistake of each kind that Pythia finds.

(defdata score (range integer (0 <= _ <= 100)))
(defdata exam (record (points . score) (late . bool)))
(defdata exams (listof exam))

(definec earned (e :exam) :nat
  (if (exam-late e) (- (exam-points e) 10) (exam-points e)))

(definec total (es :exams) :int
  (if (endp es) 0 (+ (exam-points (first es)) (total (rest es)))))

(definec mean (es :exams) :rational
  (/ (total es) (len es)))

(check= (total (list (exam 90 nil) (exam 70 t))) 160)
(check= (earned (exam 70 t)) 70)

(property total-of-app (a b :exams)
  (== (total (app a b)) (+ (total a) (total b))))

(property (es :exams)
  :hyps (consp es)
  (<= (mean es) (exam-points (first es))))

(definec del (a :all l :tl) :tl
  (cond ((endp l) nil)
        ((== a (first l)) (rest l))
        (t (cons (first l) (del a (rest l))))))

(property del-shortens (a :all l :tl)
  (< (len (del a l)) (len l)))

(test? (== (rev (rev x)) x))
