//! One JSON object for each conjecture. Scripts rely on these keys, so none may be renamed.

use serde_json::{Value, json};

use super::Study;
use crate::report::json::merge;
use crate::spread::{Measured, Outcome, Spread};

impl Study<'_> {
    /// In the order of the files.
    pub fn json(&self) -> Vec<Value> {
        let (by_cost, by_span) = (self.by_cost(), self.by_span());
        let line = |measured: &Measured| {
            let rank = |ranked: &[&Measured]| {
                ranked.iter().position(|it| std::ptr::eq(*it, measured)).map(|at| at + 1)
            };
            let Measured { name, file, line, runs, .. } = measured;
            let mut line = json!({"name": name, "file": file, "line": line});
            merge(&mut line, self.figures(runs));
            merge(&mut line, json!({"cost_rank": rank(&by_cost), "span_rank": rank(&by_span)}));
            merge(&mut line, self.isolation(measured));
            if let Some(old) = self.earlier_runs(measured) {
                merge(
                    &mut line,
                    json!({"before": self.figures(old), "change": runs.change_since(old)}),
                );
            }
            line
        };
        self.survey.conjectures.iter().map(line).collect()
    }

    fn figures(&self, runs: &Spread) -> Value {
        let (least, most) = (runs.cheapest(), runs.dearest());
        json!({
            "min": least.units, "max": most.units, "span": runs.span(),
            "min_seed": least.seed, "max_seed": most.seed,
            "outcome": runs.outcome(), "out_of_resources": runs.count(Outcome::OutOfResources),
            "warnings": runs.warnings(&self.thresholds), "runs": runs,
        })
    }

    fn isolation(&self, measured: &Measured) -> Value {
        let Some(split) = Spread::of_parts(&measured.parts) else { return json!({}) };
        let parts = measured.parts.iter().map(|part| {
            let mut keys = json!({"term": part.term});
            merge(&mut keys, self.figures(&part.runs));
            keys
        });
        json!({
            "parts": parts.collect::<Value>(),
            "dearest_part": measured.dearest_part().map(|at| at + 1),
            "split": self.figures(&split),
            "splitting_steadies": split.is_steadier_than(&measured.runs),
        })
    }
}
