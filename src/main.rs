//! The `pythia` program.

fn main() -> std::process::ExitCode {
    pythia::run()
}
