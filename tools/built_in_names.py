#!/usr/bin/env python3
"""Print src/load/prelude/names.txt: the functions, macros and constants that ACL2 starts with.

A name that only one of the two releases has follows that release's number and a colon.
"""

import argparse
import os
import re
import subprocess
import textwrap

SCRIPT = r"""
(program)
(set-fmt-hard-right-margin 10000 state)
(set-fmt-soft-right-margin 10000 state)
(defun print-each-name (world)
  (loop$ for triple in world
         when (and (member-eq (cadr triple) '(formals macro-body const))
                   (not (eq (cddr triple) *acl2-property-unbound*))
                   (not (eq (car triple) 'print-each-name)))
         collect (cw "~%NAME ~x0~%" (car triple))))
(len (print-each-name (w state)))
"""


def names(acl2: str) -> set[str]:
    environment = {**os.environ, "ACL2_CUSTOMIZATION": "NONE"}
    done = subprocess.run(
        [acl2], input=SCRIPT, capture_output=True, encoding="latin-1", env=environment, check=True
    )
    return set(re.findall(r"^NAME ([^\s|:]+)$", done.stdout, re.MULTILINE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", help="the program of ACL2 8.5")
    parser.add_argument("new", help="the program of ACL2 8.6")
    options = parser.parse_args()
    old, new = names(options.old), names(options.new)
    words = sorted(old & new)
    words += [f"8.5:{it}" for it in sorted(old - new)] + [f"8.6:{it}" for it in sorted(new - old)]
    print(textwrap.fill(" ".join(words), 400, break_long_words=False, break_on_hyphens=False))


if __name__ == "__main__":
    main()
