//! Pythia finds the smallest counterexample to an ACL2 conjecture.

#![allow(dead_code, unused_imports)]

mod budget;

mod lisp;

mod logic;

mod eval;

mod load;

mod shape;

mod circuit;

mod relational;

mod alloy;

mod constree;

mod symbolic;

mod concrete;

mod search;

mod repair;

mod explain;

mod report;

mod cli;

pub use cli::run;
