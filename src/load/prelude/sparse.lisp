; A large array as the search holds it: (default . writes), with the latest write first. SIZE is its
; length before any write. As in the list, a write past the end leaves nils before it.

(defun %sparse-find (i writes default)
  (cond ((atom writes) default)
        ((equal i (caar writes)) (cdar writes))
        (t (%sparse-find i (cdr writes) default))))

(defun %sparse-nth (size i array)
  (let ((i (nfix i))) (%sparse-find i (cdr array) (and (< i size) (car array)))))

(defun %sparse-update (size i value array)
  (list* (car array) (cons (nfix i) value) (cdr array)))

(defun %sparse-end (size writes)
  (if (atom writes) size (%sparse-end (max size (1+ (caar writes))) (cdr writes))))

(defun %sparse-len (size array) (%sparse-end size (cdr array)))

; The writes that no later one hides.
(defun %sparse-live (writes later)
  (cond ((atom writes) nil)
        ((assoc-equal (caar writes) later) (%sparse-live (cdr writes) later))
        (t (cons (car writes) (%sparse-live (cdr writes) (cons (car writes) later))))))

(defun %sparse-count (size writes)
  (if (atom writes) 0 (+ (if (< (caar writes) size) 1 0) (%sparse-count size (cdr writes)))))

; A short list with the same members.
(defun %sparse-members (size array)
  (let* ((live (%sparse-live (cdr array) nil))
         (within (%sparse-count size live))
         (has-gap (< (- (len live) within) (- (%sparse-end size live) size)))
         (members (if has-gap (cons nil (strip-cdrs live)) (strip-cdrs live))))
    (if (< within size) (cons (car array) members) members)))

(defun %sparse-agree (size writes a b)
  (or (atom writes)
      (and (equal (%sparse-nth size (caar writes) a) (%sparse-nth size (caar writes) b))
           (%sparse-agree size (cdr writes) a b))))

(defun %sparse-equal (size a b)
  (and (%sparse-agree size (cdr a) a b)
       (%sparse-agree size (cdr b) a b)
       (equal (%sparse-len size a) (%sparse-len size b))
       (or (equal (car a) (car b))
           (equal (%sparse-count size (%sparse-live (append (cdr a) (cdr b)) nil)) size))))

(defun %sparse-cells (end size array cells)
  (if (zp end)
      cells
    (%sparse-cells (1- end) size array (cons (%sparse-nth size (1- end) array) cells))))

(defun %sparse-list (size array) (%sparse-cells (%sparse-len size array) size array nil))
