"""Splits problem files, trains a policy on one part, and evaluates it on the other."""
