//! The `pythia` program.

// The allocator is the system's: mimalloc saves under a tenth, and takes a small run from 12 MB to 46.
fn main() -> std::process::ExitCode {
    pythia::run()
}
