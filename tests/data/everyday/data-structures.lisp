(in-package "ACL2")
(include-book "data-structures/deflist" :dir :system)
(include-book "data-structures/defalist" :dir :system)
(include-book "data-structures/structures" :dir :system)

(defstructure job (size (:assert (natp size))) owner (:options :guards))
(deflist job-listp (l) (declare (xargs :guard t)) job-p)
(defalist queuesp (l) (declare (xargs :guard t)) (symbolp . job-listp))

(defthm first-job-is-small
  (implies (and (queuesp q) (consp (cdar q))) (< (job-size (cadar q)) 2)))
