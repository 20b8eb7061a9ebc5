#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pythia::fuzzing::export(bytes));
