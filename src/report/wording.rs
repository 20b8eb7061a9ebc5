//! Writes forms, values and places as the file's author would.

use std::sync::Arc;

use itertools::Itertools;

use super::lists::with_lists;
use crate::lisp::{Object, Package, Printer, Symbol, form_length, number};
use crate::logic::{Conjecture, Native, Term, World};
use crate::source::{Place, is_export};

/// Forms and values in explanations are cut off here. Bindings never are, since users paste them.
pub const MAX_SHOWN: usize = 200;

const MAX_COMPUTED: usize = 10_000;

const WIDTH: usize = 88;

#[derive(Clone)]
pub struct Wording {
    pub world: Arc<World>,
    pub package: Package,
    /// What the values are those of.
    pub formula: Option<Term>,
}

impl Wording {
    pub fn of(conjecture: &Conjecture) -> Wording {
        Wording {
            world: conjecture.world.clone(),
            package: conjecture.package.clone(),
            formula: Some(conjecture.formula.clone()),
        }
    }

    pub fn is_acl2s(&self) -> bool {
        self.package.is_acl2s()
    }

    /// For people to read.
    pub fn printer(&self) -> Printer {
        self.package.printer().lower_case().abbreviated(MAX_SHOWN)
    }

    pub fn form(&self, form: &Object) -> String {
        self.printer().print(&with_lists(form))
    }

    /// In full, on lines of at most about `width` characters.
    pub fn lay_out(&self, form: &Object, width: usize) -> Vec<String> {
        self.package.printer().lower_case().lay_out(&with_lists(form), width)
    }

    pub fn name(&self, name: Symbol) -> String {
        self.form(&name.into())
    }

    /// Quoted if need be, and with constructor calls for records.
    pub fn value(&self, value: &Object) -> String {
        self.data(&self.world.records.form_of(value))
    }

    /// `(f '(1 2) 3)`.
    pub fn call(&self, function: Symbol, arguments: &[Object]) -> String {
        self.data(&Object::form(
            function,
            arguments.iter().map(|it| self.world.records.form_of(it)),
        ))
    }

    fn data(&self, form: &Object) -> String {
        self.in_base(self.printer(), form).print(&with_lists(form))
    }

    /// `x = '(0)`, in full.
    pub fn binding(&self, name: Symbol, value: &Object) -> String {
        let form = self.world.records.form_of(value);
        let printer = self.in_base(self.package.printer().lower_case(), &form);
        format!("{} = {}", self.name(name), printer.print(&form))
    }

    /// Likewise with a form that builds the value. Steps come one to a line, and then what they give.
    pub fn construction(&self, name: Symbol, form: &Object, value: &Object) -> Vec<String> {
        let (printer, start) =
            (self.in_base(self.package.printer().lower_case(), form), self.name(name) + " = ");
        let mut lines = match form.car().as_symbol().map(Symbol::acl2_name) {
            Some("LET*") => {
                let steps = form.nth(1).iter().map(|it| printer.print(it)).join("\n       ");
                format!("(let* ({steps})\n  {})", printer.print(form.nth(2)))
                    .lines()
                    .map(str::to_owned)
                    .collect()
            }
            _ => printer.lay_out(form, WIDTH),
        };
        if matches!(form.car().as_symbol().map(Symbol::acl2_name), Some("LET" | "LET*")) {
            lines.push(format!("; which is {}", self.value(value)));
        }
        let starts = [start.clone()].into_iter().chain(std::iter::repeat(" ".repeat(start.len())));
        starts.zip(lines).map(|(start, line)| start + &line).collect()
    }

    /// Hexadecimal suits the numbers in `form` if the code works on bits, or is written in it.
    fn in_base(&self, printer: Printer, form: &Object) -> Printer {
        let widest = form
            .leaves()
            .take(MAX_COMPUTED)
            .filter(|it| it.is_integer())
            .map(number::size_in_bits)
            .max();
        let Some((formula, bits)) = self.formula.as_ref().zip(widest).filter(|it| it.1 > 8) else {
            return printer;
        };
        let reached = self
            .world
            .reachable(formula)
            .into_iter()
            .map(|id| self.world.function(id))
            .collect_vec();
        let is_bitwise = reached.iter().any(|it| match it.native {
            Some(
                Native::Logand | Native::Logior | Native::Logxor | Native::Logbitp | Native::Ash,
            ) => true,
            native => {
                native == Some(Native::Expt) && bits > 32 || it.name.name() == "UNSIGNED-BYTE-P"
            }
        });
        let mut places = reached
            .iter()
            .filter_map(|it| it.place)
            .chain(formula.source().and_then(Object::place));
        let is_written_so = |place| {
            let location = self.world.sources.locate(place);
            let text = &location.file.bytes[location.offset..];
            text[..form_length(text).unwrap_or(0)]
                .windows(2)
                .any(|it| it.eq_ignore_ascii_case(b"#x"))
        };
        if is_bitwise || places.any(is_written_so) { printer.hexadecimal() } else { printer }
    }

    /// `, at file:line`, or nothing.
    pub fn at(&self, place: Option<Place>) -> String {
        let location = place.map(|place| self.world.sources.locate(place));
        let location = location.filter(|it| !is_export(&it.file.bytes));
        location.map(|it| format!(", at {it}")).unwrap_or_default()
    }

    /// As ACL2 prints it, for JSON.
    pub fn exact(&self, object: &Object) -> String {
        self.package.printer().print(object)
    }

    /// Likewise for what a run computed, which no scope bounds.
    pub fn computed(&self, value: &Object) -> String {
        self.package.printer().abbreviated(MAX_COMPUTED).print(value)
    }
}
