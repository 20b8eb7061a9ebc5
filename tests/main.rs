//! The tests that run the program, or use the library from outside. They are one binary, since
//! each would otherwise compile and link the same code again.

mod alloy;
mod certificates;
mod check;
mod commands;
mod common;
mod env;
mod everyday_events;
mod explanations;
mod exports;
mod functions_as_objects;
mod guards;
mod large_runs;
mod layers;
mod library;
mod limits;
mod live_acl2;
mod marking;
mod measure;
mod mends;
mod models;
mod open_functions;
mod outputs;
mod pictures;
mod prompt;
mod random_theories;
mod real_work;
mod records;
mod samples;
mod saved_files;
mod students;
mod suites;
mod termination;
mod through_acl2;
mod unread_events;
mod versions;
