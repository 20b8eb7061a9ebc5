; ACL2's state, as the logic sees it: a list of fields, whose places depend on the release.

(defmacro %field (name state) `(nth ,(position-equal name (%state-fields)) ,state))
(defmacro %with-field (name x state) `(update-nth ,(position-equal name (%state-fields)) ,x ,state))

(defun open-input-channels (st) (%field :inputs st))
(defun open-output-channels (st) (%field :outputs st))
(defun global-table (st) (%field :globals st))
(defun idates (st) (%field :dates st))
(defun acl2-oracle (st) (%field :oracle st))
(defun file-clock (st) (%field :file-clock st))
(defun readable-files (st) (%field :readable st))
(defun written-files (st) (%field :written st))
(defun read-files (st) (%field :read st))
(defun writeable-files (st) (%field :writeable st))
(defun user-stobj-alist1 (st) (%field :stobjs st))

(defun update-open-input-channels (x st) (%with-field :inputs x st))
(defun update-open-output-channels (x st) (%with-field :outputs x st))
(defun update-global-table (x st) (%with-field :globals x st))
(defun update-idates (x st) (%with-field :dates x st))
(defun update-acl2-oracle (x st) (%with-field :oracle x st))
(defun update-file-clock (x st) (%with-field :file-clock x st))
(defun update-written-files (x st) (%with-field :written x st))
(defun update-read-files (x st) (%with-field :read x st))
(defun update-user-stobj-alist1 (x st) (%with-field :stobjs x st))

(defun state-p (state) (state-p1 state))

(defun state-p1 (x)
  (and (true-listp x)
       (equal (len x) (%state-length))
       (open-channels-p (open-input-channels x))
       (open-channels-p (open-output-channels x))
       ; The first test implies the second, and is much cheaper.
       (or (equal (global-table x) (%least-globals)) (%is-global-table (global-table x)))
       (%has-older-fields x)
       (integer-listp (idates x))
       (true-listp (acl2-oracle x))
       (file-clock-p (file-clock x))
       (readable-files-p (readable-files x))
       (written-files-p (written-files x))
       (read-files-p (read-files x))
       (writeable-files-p (writeable-files x))
       (symbol-alistp (user-stobj-alist1 x))))

(defmacro %state-length () (len (%state-fields)))

(defun %bind-globals (names table)
  (if (consp names)
      (add-pair (car names) (and (eq (car names) 'print-base) 10) (%bind-globals (cdr names) table))
    table))

(defmacro %least-globals ()
  (kwote (%bind-globals (%globals-of-release) (%bind-globals (%shared-globals) nil))))

; A search cannot guess a table of globals, but it can guess the arguments of this.
(defmacro %state-with (oracle inputs outputs)
  (cons 'list (sublis `((:oracle . ,oracle) (:inputs . ,inputs) (:outputs . ,outputs)
                        (:globals %least-globals) (:clock . 0) (:file-clock . 0)
                        ,@(pairlis$ (%state-fields) nil))
                      (%state-fields))))

(defun %is-global-table (table)
  (let ((world (cdr (assoc-equal 'current-acl2-world table))))
    (and (ordered-symbol-alistp table)
         (all-boundp (%least-globals) table)
         (plist-worldp world)
         (symbol-alistp (fgetprop 'acl2-defaults-table 'table-alist nil world))
         (timer-alistp (cdr (assoc-equal 'timer-alist table)))
         (%is-base-of-state (cdr (assoc-equal 'print-base table)))
         (known-package-alistp (fgetprop 'known-package-alist 'global-value nil world)))))

(defun ordered-symbol-alistp (x)
  (if (consp x)
      (and (consp (car x))
           (symbolp (caar x))
           (or (atom (cdr x))
               (and (consp (cadr x)) (symbolp (caadr x)) (symbol< (caar x) (caadr x))))
           (ordered-symbol-alistp (cdr x)))
    (eq x nil)))

(defun all-boundp (wanted table)
  (or (atom wanted) (and (assoc-equal (caar wanted) table) (all-boundp (cdr wanted) table))))

(defun known-package-alistp (x)
  (if (consp x)
      (and (true-listp (car x))
           (stringp (caar x))
           (symbol-listp (cadar x))
           (known-package-alistp (cdr x)))
    (eq x nil)))

(defun timer-alistp (x)
  (if (consp x)
      (and (consp (car x)) (symbolp (caar x)) (rational-listp (cdar x)) (timer-alistp (cdr x)))
    (eq x nil)))

; Globals.

(defun add-pair (key value alist)
  (cond ((atom alist) (list (cons key value)))
        ((equal key (caar alist)) (acons key value (cdr alist)))
        ((symbol< key (caar alist)) (acons key value alist))
        (t (cons (car alist) (add-pair key value (cdr alist))))))

(defun boundp-global1 (name state) (and (assoc-equal name (global-table state)) t))
(defun boundp-global (name state) (boundp-global1 name state))
(defun get-global (name state) (cdr (assoc-equal name (global-table state))))

(defun put-global (name value state)
  (update-global-table (add-pair name value (global-table state)) state))

(defun makunbound-global (name state)
  (update-global-table (remove1-assoc-equal name (global-table state)) state))

(defun w (state) (get-global 'current-acl2-world state))
(defun current-package (state) (get-global 'current-package state))

(defmacro f-boundp-global (name state) `(boundp-global ,name ,state))
(defmacro f-get-global (name state) `(get-global ,name ,state))
(defmacro f-put-global (name value state) `(put-global ,name ,value ,state))
(defmacro @ (name) `(get-global ',name state))
(defmacro assign (name value) `(pprogn (put-global ',name ,value state) (value (@ ,name))))

; The oracle, and what reads it.

(defun read-acl2-oracle (state)
  (let ((oracle (acl2-oracle state)))
    (mv (null oracle) (car oracle) (update-acl2-oracle (cdr oracle) state))))

(defun getenv$ (name state) (read-acl2-oracle state))
(defun setenv$ (name value) nil)

(defun random$ (limit state)
  (mv-let (is-empty n state) (read-acl2-oracle state)
    (mv (if (and (natp n) (< n limit)) n 0) state)))

(defun read-run-time (state)
  (mv-let (is-empty time state) (read-acl2-oracle state)
    (mv (rfix time) state)))

(defun read-idate (state)
  (mv (if (idates state) (car (idates state)) 0) (update-idates (cdr (idates state)) state)))

; The globals that every release requires.
(defun %shared-globals ()
  '(abbrev-evisc-tuple abort-soft accumulated-ttree acl2-raw-mode-p acl2-sources-dir acl2-version
    acl2-world-alist acl2p-checkpoints-for-summary axiomsp bddnotes book-hash-alistp boot-strap-flg
    cert-data certify-book-info check-invariant-risk check-sum-weirdness checkpoint-forced-goals
    checkpoint-processors checkpoint-summary-limit compiled-file-extension compiler-enabled
    connected-book-directory current-acl2-world current-package debug-pspv debugger-enable
    defaxioms-okp-cert deferred-ttag-notes deferred-ttag-notes-saved dmrp evisc-hitp-without-iprint
    eviscerate-hide-terms fmt-hard-right-margin fmt-soft-right-margin gag-mode gag-mode-evisc-tuple
    gag-state gag-state-saved get-internal-time-as-realtime global-ctx global-enabled-structure
    gstackp guard-checking-on host-lisp ignore-cert-files illegal-to-certify-message in-local-flg
    in-prove-flg in-verify-flg including-uncertified-p inhibit-er-hard inhibit-output-lst
    inhibit-output-lst-stack inhibited-summary-types inside-skip-proofs iprint-ar iprint-fal
    iprint-hard-bound iprint-soft-bound keep-tmp-files last-event-data last-make-event-expansion
    last-step-limit ld-history ld-level ld-okp ld-redefinition-action ld-skip-proofsp
    logic-fns-with-raw-code macros-with-raw-code main-timer make-event-debug make-event-debug-depth
    match-free-error modifying-include-book-dir-alist parallel-execution-enabled
    parallelism-hazards-action pc-erp pc-info pc-output pc-ss-alist pc-val port-file-enabled
    ppr-flat-right-margin print-base print-case print-circle print-circle-files print-clause-ids
    print-escape print-gv-defaults print-length print-level print-lines print-pretty print-radix
    print-readably print-right-margin program-fns-with-raw-code prompt-function prompt-memo
    proof-tree proof-tree-buffer-width proof-tree-ctx proof-tree-indent proof-tree-start-printed
    proofs-co protect-memoize-statistics raw-guard-warningp raw-include-book-dir!-alist
    raw-include-book-dir-alist raw-proof-format raw-warning-format redo-flat-fail redo-flat-succ
    redundant-with-raw-code-okp retrace-p safe-mode save-expansion-file saved-output-p
    saved-output-reversed saved-output-token-lst script-mode serialize-character
    serialize-character-system show-custom-keyword-hint-expansion skip-notify-on-defttag
    skip-proofs-by-system skip-proofs-okp-cert skip-reset-prehistory slow-array-action
    splitter-output standard-co standard-oi step-limit-record system-attachments-cache
    temp-touchable-fns temp-touchable-vars term-evisc-tuple timer-alist tmp-dir
    total-parallelism-work-limit total-parallelism-work-limit-error trace-co trace-specs
    triple-print-prefix ttags-allowed undone-worlds-kill-ring useless-runes user-home-dir
    verbose-theory-warning verify-termination-on-raw-program-okp walkabout-alist
    waterfall-parallelism waterfall-parallelism-timing-threshold waterfall-printing
    waterfall-printing-when-finished window-interface-postlude window-interface-prelude
    window-interfacep wormhole-name wormhole-status write-acl2x write-bookdata write-for-read
    writes-okp))
