//! Times `pythia check` on the suites in this folder: `cargo bench -- [FLAG]...`.
//!
//! The flags go to `pythia check`; without any, each conjecture has 10 s.

use std::error::Error;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const SUITES: [&str; 9] =
    ["novice", "deep", "acl2s", "puzzles", "abstract", "frontier", "held-out", "words", "hardware"];

#[derive(Default)]
struct Totals {
    seconds_to_refute: Vec<f64>,
    false_ones: usize,
    true_ones: usize,
    /// True ones covered to at least 3 conses and 3 bits.
    covered: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut flags: Vec<String> =
        std::env::args().skip(1).filter(|flag| flag != "--bench").collect();
    if !flags.iter().any(|flag| flag.starts_with("--timeout") || flag.starts_with("--rlimit")) {
        flags.push("--timeout=10".to_owned());
    }
    for suite in SUITES {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(suite);
        let Totals { seconds_to_refute: mut times, false_ones, true_ones, covered } =
            run(&folder, &flags)?;
        times.sort_by(f64::total_cmp);
        let median = times.get(times.len() / 2).unwrap_or(&f64::NAN);
        println!("{suite}: {} of {false_ones} refuted, median {median:.6} s", times.len());
        println!("{suite}: {covered} of {true_ones} true ones covered to 3 conses and 3 bits\n");
    }
    Ok(())
}

fn run(folder: &Path, flags: &[String]) -> Result<Totals, Box<dyn Error>> {
    let expected: Value = serde_json::from_slice(&std::fs::read(folder.join("expected.json"))?)?;
    let mut totals = Totals::default();
    for (file, cases) in expected.as_object().into_iter().flatten() {
        let mut check = Command::new(env!("CARGO_BIN_EXE_pythia"));
        let output = check
            .args(["check", "--format=json", "--no-repair"])
            .arg(folder.join(file))
            .args(flags)
            .output()?;
        if output.stdout.is_empty() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        for result in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
            let result = result?;
            if cases.get(result["name"].as_str().unwrap_or_default()).is_none()
                || result.get("verdict").is_none()
            {
                continue;
            }
            let text = |key: &str| result[key].as_str().unwrap_or_default();
            let (seconds, scope) =
                (result["seconds"].as_f64().unwrap_or_default(), &result["scope"]);
            let is_refuted = text("verdict") == "counterexample";
            let detail = match scope {
                Value::Null => text("engine").to_owned(),
                _ if scope["complete"] == true => "complete".to_owned(),
                _ => format!("{} conses, {} bits", scope["conses"], scope["bitwidth"]),
            };
            println!("{:44} {:15} {seconds:10.6} s  {detail}", text("name"), text("verdict"));
            if cases[text("name")]["truth"] == "false" {
                totals.false_ones += 1;
                totals.seconds_to_refute.extend(is_refuted.then_some(seconds));
            } else if is_refuted {
                return Err(format!("{} is listed as true", text("name")).into());
            } else {
                let is_wide =
                    ["conses", "bitwidth"].iter().all(|key| scope[key].as_u64() >= Some(3));
                totals.true_ones += 1;
                totals.covered += usize::from(is_wide || scope["complete"] == true);
            }
        }
    }
    Ok(totals)
}
