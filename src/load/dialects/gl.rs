//! The theorems of GL and FGL. All their options but two concern only the proof.

use super::Naming;
use super::arguments::{Arguments, fault, is_keyword};
use crate::lisp::Object;
use crate::load::Result;
use crate::load::template::form;

/// `(def-gl-thm name :hyp h :concl c ...)`. With `:test-side-goals`, it claims nothing.
pub fn gl_theorem(_: Naming, arguments: &Object) -> Result<Object> {
    let options = Arguments::split(arguments.cdr())?;
    options.exactly::<0>("only a name")?;
    match options.is_on("TEST-SIDE-GOALS") {
        true => Ok(form!("(progn)")),
        false => claim(form!("(defthm $name)", name = arguments.car()), None, &options),
    }
}

pub fn fgl_theorem(_: Naming, arguments: &Object) -> Result<Object> {
    fgl_claim(form!("(defthm $name)", name = arguments.car()), arguments.cdr())
}

pub fn unnamed_fgl_theorem(_: Naming, arguments: &Object) -> Result<Object> {
    fgl_claim(form!("(thm)"), arguments)
}

/// The conclusion may come first, without its keyword.
fn fgl_claim(start: Object, arguments: &Object) -> Result<Object> {
    let first = Some(arguments.car()).filter(|it| arguments.is_cons() && !is_keyword(it));
    let options = Arguments::split(if first.is_some() { arguments.cdr() } else { arguments })?;
    options.exactly::<0>("at most one formula")?;
    claim(start, first, &options)
}

fn claim(start: Object, conclusion: Option<&Object>, options: &Arguments) -> Result<Object> {
    let conclusion = conclusion.or(options.get("CONCL"));
    let conclusion = conclusion.ok_or_else(|| fault(":CONCL is missing"))?;
    let formula = match options.get("HYP") {
        Some(hypothesis) => form!("(implies $hypothesis $conclusion)", hypothesis, conclusion),
        None => conclusion.clone(),
    };
    let classes = options.pass_on(&["RULE-CLASSES"]);
    Ok(form!("(@start $formula @classes)", start, formula, classes))
}
