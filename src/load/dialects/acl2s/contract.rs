//! `definec`, `defunc` and their kin: functions with contracts.

use super::TypeSite;
use super::{KeyedArguments, list_in_place};
use crate::lisp::Object;
use crate::load::definition::{Contract, Kind};
use crate::load::syntax::name_of;
use crate::load::template::form;
use crate::load::{Result, syntax};

const INPUT: &[&str] = &["IC", "PRE", "INPUT-CONTRACT", "PRE-CONDITION", "REQUIRE", "ASSUME"];
const OUTPUT: &[&str] = &["OC", "POST", "OUTPUT-CONTRACT", "POST-CONDITION", "ENSURE", "GUARANTEE"];

/// Whether an event with this head defines a function with contracts.
pub fn is_definer(head: &str) -> bool {
    let stem = head.strip_suffix("-NO-TEST").unwrap_or(head);
    matches!(stem.strip_suffix('D').unwrap_or(stem), "DEFINEC" | "DEFINEDC" | "DEFUNC" | "DEFUNDC")
}

/// Parses the event. Other options concern only proofs.
pub fn function(event: &Object, site: TypeSite, default_is_program: bool) -> Result<Kind> {
    let (name, mut rest, place) = (event.nth(1), event.cdr().cdr().cdr(), site.place);
    let (formals, mut input, mut output) = if name_of(event.car()).starts_with("DEFINE") {
        let (formals, input) = site.typed_variables(event.nth(2))?;
        let call = form!("($name @formals)", name, formals);
        let site = TypeSite { place: rest.place().unwrap_or(place), ..site };
        let output = site.type_test(rest.car(), call).map_err(|fault| {
            let help = "the type of the result, such as :nat, follows the parameters";
            if fault.help.is_some() { fault } else { fault.with_help(help) }
        })?;
        rest = rest.cdr();
        (formals, input, Vec::from_iter(output))
    } else {
        (syntax::variables(event.nth(2), place)?, Vec::new(), Vec::new())
    };
    let arguments = KeyedArguments::split(rest);
    input.extend(arguments.conjuncts(INPUT));
    output.extend(arguments.conjuncts(OUTPUT));
    let body = list_in_place(arguments.positional.into_iter());
    let plain = form!("(defun $name $formals @body)", name, formals, body);
    let mut kind = Kind::function(&plain, place, default_is_program)?;
    if let Kind::Function(defun) = &mut kind {
        defun.contract = Some(Contract { input, output });
    }
    Ok(kind)
}
