(in-package "ACL2")

; Elections, consensus and shared editing.

; The counts are of the rankings ABC, ACB, BAC, BCA, CAB and CBA.
(defun margin-of-a (abc acb bac bca cab cba)
  (let ((a (+ abc acb)) (b (+ bac bca)) (c (+ cab cba)))
    (cond ((and (< c a) (< c b)) (- (+ a cab) (+ b cba)))
          ((and (< b a) (< b c)) (- (+ a bac) (+ c bca)))
          (t 0))))

(defthm more-support-never-loses-a-runoff
  (implies (and (nat-listp (list abc acb bac bca cab cba moved)) (<= moved bac)
                (< 0 (margin-of-a abc acb bac bca cab cba)))
           (<= 0 (margin-of-a (+ abc moved) acb (- bac moved) bca cab cba)))
  :rule-classes nil)

; Paxos with three acceptors, each (promised voted-ballot value). A proposal is
; (promisers value voters). A proposer adopts the last value that it hears of, not the highest ballot's.
(defun paxos-stepsp (x)
  (if (atom x)
      (null x)
    (and (true-listp (car x)) (equal (len (car x)) 3)
         (member (caar x) '(:prepare :accept))
         (member (cadar x) '(1 2 3))
         (member (caddar x) '(0 1 2))
         (paxos-stepsp (cdr x)))))

(defun paxos (steps acceptors proposals)
  (if (endp steps)
      proposals
    (let* ((ballot (cadar steps)) (who (caddar steps))
           (a (nth who acceptors)) (p (nth ballot proposals))
           (has-quorum (<= 2 (len (car p)))))
      (cond ((and (eq (caar steps) :prepare) (not has-quorum) (< (car a) ballot))
             (paxos (cdr steps)
                    (update-nth who (cons ballot (cdr a)) acceptors)
                    (update-nth ballot (list (cons who (car p)) (or (caddr a) (cadr p) ballot) nil)
                                proposals)))
            ((and (eq (caar steps) :accept) has-quorum (<= (car a) ballot))
             (paxos (cdr steps)
                    (update-nth who (list ballot ballot (cadr p)) acceptors)
                    (update-nth ballot (list (car p) (cadr p) (add-to-set who (caddr p))) proposals)))
            (t (paxos (cdr steps) acceptors proposals))))))

(defun chosen (proposals)
  (cond ((endp proposals) nil)
        ((<= 2 (len (caddar proposals))) (add-to-set (cadar proposals) (chosen (cdr proposals))))
        (t (chosen (cdr proposals)))))

(defthm one-value-is-chosen
  (implies (paxos-stepsp steps)
           (<= (len (chosen (paxos steps '((0 0 nil) (0 0 nil) (0 0 nil)) nil))) 1))
  :rule-classes nil)

; An edit is (:insert position site), (:delete position site), or nil for none.
(defun editp (e site)
  (and (member (car e) '(:insert :delete)) (natp (cadr e)) (equal (cddr e) (list site))))

(defun transform (e past)
  (let ((at (cadr e)) (was (cadr past)))
    (cond ((or (null e) (null past) (< at was)) e)
          ((eq (car past) :insert)
           (if (and (equal at was) (eq (car e) :insert) (< (caddr e) (caddr past)))
               e
             (list (car e) (+ at 1) (caddr e))))
          ((< was at) (list (car e) (- at 1) (caddr e)))
          ((eq (car e) :delete) nil)
          (t e))))

(defthm far-edits-transform-alike-on-both-paths
  (implies (and (editp a 1) (editp b 2) (editp c 3) (< 1000 (+ (cadr a) (cadr b) (cadr c))))
           (equal (transform (transform a b) (transform c b))
                  (transform (transform a c) (transform b c))))
  :rule-classes nil)

