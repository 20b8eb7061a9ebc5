<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pythia" tests="1" failures="1" errors="0" skipped="0" time="0.003229">
  <testsuite name="a.lisp" tests="1" failures="1" errors="0" skipped="0" time="0.003229">
    <testcase name="FLAT" classname="a.lisp" file="a.lisp" line="1" time="0.003229">
      <failure message="a.lisp:1: FLAT is false at X = (0)">a.lisp:1: FLAT is false at X = (0)</failure>
    </testcase>
  </testsuite>
</testsuites>
