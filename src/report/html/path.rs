//! The calls that lead to the suspect, each folded inside its caller.

use super::markup::{listing, paragraph};
use crate::diagnosis::TracedCall;
use crate::logic::Conjecture;
use crate::report::Wording;
use crate::report::picture::escape;

/// A longer path keeps this many calls at each end.
const KEPT: usize = 6;

pub fn folded(conjecture: &Conjecture, path: &[TracedCall]) -> String {
    let (mut inner, hidden) = (String::new(), KEPT..path.len().saturating_sub(KEPT));
    for (depth, call) in path.iter().enumerate().rev() {
        if !hidden.contains(&depth) {
            let name = conjecture.world.function(call.function).name;
            let form = escape(&Wording::of(conjecture).call(name, &call.arguments));
            let site = call.place.map(|it| conjecture.world.sources.locate(it)).map(|it| {
                format!(
                    "<p class=\"place\">{}</p>\n{}",
                    escape(&it.to_string()),
                    listing(&it, "excerpt")
                )
            });
            let site = site.unwrap_or_default();
            inner = format!(
                "<details open><summary><code>{form}</code></summary>\n{site}{inner}</details>\n"
            );
        } else if depth == hidden.start {
            inner = paragraph(&format!("… {} more …", hidden.len())) + &inner;
        }
    }
    format!("<details><summary>The calls that lead there</summary>\n{inner}</details>\n")
}
