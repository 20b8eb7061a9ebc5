//! The places where a run leans on the values that ACL2 gives to ill-typed calls.

use indexmap::IndexMap;

use super::trace::{TraceObserver, Tracer};
use crate::budget::Meter;
use crate::lisp::{Object, Symbol};
use crate::logic::{Conjecture, Native, Primitive, Term, TermKind, World};
use crate::source::Place;

const UNITS: u64 = 200_000;

#[derive(Clone, Debug)]
pub struct Completion {
    /// The call, as written.
    pub form: Object,
    pub argument: Object,
    reading: Reading,
}

#[derive(Clone, Copy, Debug)]
enum Reading {
    Zero,
    EmptyList,
    NoParts,
    Divisor,
    Default(&'static str),
}

impl Completion {
    /// As in "treats 'a as 0", given the argument as it should be shown.
    pub fn describe(&self, argument: &str) -> String {
        match self.reading {
            Reading::Zero => format!("treats {argument} as 0"),
            Reading::EmptyList => format!("treats {argument} as an empty list"),
            Reading::NoParts => format!("takes a part of the atom {argument}, and gets nil"),
            Reading::Divisor => "divides by 0, and the quotient is 0".to_owned(),
            Reading::Default(value) => format!("treats {argument} as {value}"),
        }
    }
}

struct Watch<'a> {
    world: &'a World,
    found: IndexMap<Option<Place>, Completion>,
}

/// One for each place, in the order of evaluation.
pub fn completions(conjecture: &Conjecture, values: &[Object], meter: &Meter) -> Vec<Completion> {
    let mut watch = Watch { world: &conjecture.world, found: IndexMap::new() };
    let mut tracer = Tracer::new(&conjecture.world, &meter.portion(UNITS));
    tracer.run(&conjecture.formula, &conjecture.variables, values, &mut watch);
    watch.found.into_values().collect()
}

impl TraceObserver for Watch<'_> {
    fn apply(&mut self, term: &Term, arguments: &[Object], written: Option<&Object>) {
        let Some(form) = written.filter(|form| !self.found.contains_key(&form.place())) else {
            return;
        };
        if let Some((argument, reading)) = misfit(term, arguments, form, self.world) {
            let completion = Completion { form: form.clone(), argument: argument.clone(), reading };
            self.found.insert(form.place(), completion);
        }
    }
}

type Misfit<'a> = Option<(&'a Object, Reading)>;

/// Whether `term`, a call of a primitive or a built-in function, is ill typed on these arguments.
pub fn is_completed(term: &Term, arguments: &[Object], world: &World) -> bool {
    misfit(term, arguments, term.source().unwrap_or(&Object::NIL), world).is_some()
}

fn misfit<'a>(term: &Term, arguments: &'a [Object], form: &Object, world: &World) -> Misfit<'a> {
    match term.kind() {
        TermKind::Primitive(primitive, _) => of_primitive(*primitive, arguments, form),
        TermKind::Call(id, _) if world.function(*id).built_in => {
            of_built_in(world.function(*id).name, world.function(*id).native, arguments)
        }
        _ => None,
    }
}

fn unless<'a>(
    arguments: &'a [Object],
    fits: impl Fn(&Object) -> bool,
    reading: Reading,
) -> Misfit<'a> {
    arguments.iter().find(|argument| !fits(argument)).map(|argument| (argument, reading))
}

fn is_list(object: &Object) -> bool {
    object.is_cons() || object.is_nil()
}

fn is_natural(object: &Object) -> bool {
    object.as_integer().is_some_and(|n| n >= 0.into())
}

fn of_primitive<'a>(primitive: Primitive, arguments: &'a [Object], form: &Object) -> Misfit<'a> {
    use Primitive::*;
    match primitive {
        Car | Cdr => unless(arguments, is_list, Reading::NoParts),
        Consp if form.car().as_symbol().is_some_and(|head| head.acl2_name() == "ENDP") => {
            unless(arguments, is_list, Reading::EmptyList)
        }
        Add | Multiply | Negate | Less => unless(arguments, Object::is_number, Reading::Zero),
        Reciprocal => {
            unless(arguments, |it| it.is_number() && *it != Object::Int(0), Reading::Divisor)
        }
        Numerator | Denominator => unless(arguments, Object::is_rational, Reading::Zero),
        CharCode => unless(
            arguments,
            |it| matches!(it, Object::Char(_)),
            Reading::Default("the character of code 0"),
        ),
        CodeChar => unless(arguments, |it| matches!(it, Object::Int(0..256)), Reading::Zero),
        SymbolName => unless(
            arguments,
            |it| it.as_symbol().is_some(),
            Reading::Default("having an empty name"),
        ),
        _ => None,
    }
}

fn of_built_in(name: Symbol, native: Option<Native>, arguments: &[Object]) -> Misfit<'_> {
    match (native, name.acl2_name()) {
        (
            Some(Native::Floor | Native::Ceiling | Native::Truncate | Native::Mod | Native::Rem),
            _,
        ) => unless(arguments, Object::is_number, Reading::Zero)
            .or_else(|| unless(&arguments[1..], |it| *it != Object::Int(0), Reading::Divisor)),
        (Some(Native::Expt), _) => unless(&arguments[1..], Object::is_integer, Reading::Zero),
        (Some(Native::Evenp), _) => unless(arguments, Object::is_number, Reading::Zero),
        (Some(_), _) => unless(arguments, Object::is_integer, Reading::Zero),
        (_, "ZP" | "NTHCDR" | "UPDATE-NTH") => unless(&arguments[..1], is_natural, Reading::Zero),
        (_, "NTH" | "TAKE") => unless(&arguments[..1], is_natural, Reading::Zero)
            .or_else(|| unless(&arguments[1..], is_list, Reading::EmptyList)),
        (_, "MEMBER-EQUAL" | "ASSOC-EQUAL" | "REMOVE-EQUAL") => {
            unless(&arguments[1..], is_list, Reading::EmptyList)
        }
        (_, "LEN" | "BINARY-APPEND" | "REVAPPEND") => {
            unless(&arguments[..1], is_list, Reading::EmptyList)
        }
        _ => None,
    }
}
