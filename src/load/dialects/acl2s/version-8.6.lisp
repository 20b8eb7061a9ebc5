; What ACL2s defines differently since ACL2 8.6: maps have no reserved key, and MGET and MSET treat
; any object as an alist.

(defun recordp (m) (%has-rising-keys m))
(defun %is-map-key (key) t)

(defun mget (key m)
  (declare (xargs :guard (recordp m)))
  (and (consp m)
       (if (<< (caar m) key) (mget key (cdr m)) (and (equal (caar m) key) (cdar m)))))

(defun mset (key value m)
  (declare (xargs :guard (recordp m)))
  (if (and (consp m) (<< (caar m) key))
      (cons (car m) (mset key value (cdr m)))
    (let ((later (if (and (consp m) (equal key (caar m))) (cdr m) m)))
      (if value (acons key value later) later))))
