//! The calls that lead to the suspect branch, each folded inside its caller.

use super::markup::{listing, paragraph};
use crate::explain::Suspect;
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::report::Wording;
use crate::report::picture::escape;
use crate::report::text::printer;

/// A longer path keeps this many calls at each end.
const KEPT: usize = 6;

pub fn folded(conjecture: &Conjecture, suspect: &Suspect) -> String {
    let printer = printer(conjecture);
    let source = |form: Option<&Object>| {
        let Some(place) = form.and_then(Object::place) else { return String::new() };
        let location = conjecture.world.sources.locate(place);
        let at = escape(&location.to_string());
        format!("<p class=\"place\">{at}</p>\n{}", listing(&location, "excerpt"))
    };
    let outcome = if suspect.truth { "holds" } else { "fails" };
    let (test, arm) = (printer.print(&suspect.test), printer.print(&suspect.arm));
    let mut inner = paragraph(&format!("Here {test} {outcome}, which gives {arm}."));
    inner += &source(Some(&suspect.test));
    let hidden = KEPT..suspect.path.len().saturating_sub(KEPT);
    for (depth, call) in suspect.path.iter().enumerate().rev() {
        if !hidden.contains(&depth) {
            let name = conjecture.world.function(call.function).name;
            let form = escape(&Wording::of(conjecture).call(name, &call.arguments));
            let site = source(call.site.as_ref());
            inner = format!(
                "<details open><summary><code>{form}</code></summary>\n{site}{inner}</details>\n"
            );
        } else if depth == hidden.start {
            inner = paragraph(&format!("… {} more …", hidden.len())) + &inner;
        }
    }
    let summary = "The calls that lead to the branch that failing inputs take most";
    format!("<details><summary>{summary}</summary>\n{inner}</details>\n")
}
