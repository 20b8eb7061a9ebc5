//! Follows a false conclusion down to the test that made it false.

use itertools::Itertools;

use crate::budget::{Limits, Meter};
use crate::eval::Machine;
use crate::lisp::{Object, Symbol};
use crate::logic::{Conjecture, FunctionId, Primitive, Term, TermKind, World};

/// Explaining evaluates parts again and again, and must stay quick beside the search.
const UNITS: u64 = 2_000_000;

/// A larger value most likely shares its parts.
const MAX_CHARGED_CONSES: usize = 100_000;

/// A part of the user's text that has the wrong truth value.
#[derive(Clone, Debug)]
pub struct Blame {
    /// The call whose body the part is in, with its arguments. `None` for the conclusion itself.
    pub within: Option<(FunctionId, Vec<Object>)>,
    pub form: Object,
    pub value: Object,
    /// The forms directly inside it that are no constants, with their values.
    pub operands: Vec<(Object, Object)>,
    /// The values of both sides, if it is an equation.
    pub sides: Option<(Object, Object)>,
}

/// The deepest such part in the conclusion, then, if that is a call of the user's, the deepest in
/// the functions that it leads to.
pub fn blame(conjecture: &Conjecture, values: &[Object]) -> Vec<Blame> {
    let world = &*conjecture.world;
    let meter = Meter::new(Limits::of_units(UNITS));
    let machine = Machine::new(conjecture.world.clone(), meter.clone());
    let (variables, values) = (conjecture.variables.clone(), values.to_vec());
    let mut walker = BlameWalker {
        world,
        machine,
        meter,
        frame: BlameFrame { within: None, variables, values },
    };
    let mut deepest: [Option<(&Term, BlameFrame)>; 2] = [None, None];
    let mut next = Some(&conjecture.conclusion);
    while let Some(term) = next {
        if is_written_call(term) {
            deepest[usize::from(walker.frame.within.is_some())] =
                Some((term, walker.frame.clone()));
        }
        next = walker.step(term);
    }
    deepest.into_iter().flatten().filter_map(|(term, frame)| walker.describe(term, frame)).collect()
}

/// Whether the user wrote this term, as opposed to a macro, and it is no variable or constant.
fn is_written_call(term: &Term) -> bool {
    term.as_constant().is_none() && term.source().is_some_and(|form| form.place().is_some())
}

#[derive(Clone)]
struct BlameFrame {
    within: Option<(FunctionId, Vec<Object>)>,
    /// Later ones shadow earlier ones.
    variables: Vec<Symbol>,
    values: Vec<Object>,
}

struct BlameWalker<'a> {
    world: &'a World,
    machine: Machine,
    meter: Meter,
    frame: BlameFrame,
}

impl<'a> BlameWalker<'a> {
    fn value(&mut self, term: &Term) -> Option<Object> {
        let (BlameFrame { variables, values, .. }, free) = (&self.frame, term.free_variables());
        let value = |name| Some(values[variables.iter().rposition(|it| it == name)?].clone());
        let values: Vec<Object> = free.iter().map(value).collect::<Option<_>>()?;
        // Copying the values in is work too, at every step of a long recursion.
        let size: usize = values.iter().map(|it| it.conses().min(MAX_CHARGED_CONSES)).sum();
        self.meter.spend(1 + size as u64 / 4).ok()?;
        self.machine.evaluate(term, &free, &values, u64::MAX).ok()
    }

    /// The one subterm that decides the truth of `term`, if there is just one.
    fn step(&mut self, term: &'a Term) -> Option<&'a Term> {
        match term.kind() {
            TermKind::If([test, then, otherwise]) => {
                let taken = if self.value(test)?.is_nil() { otherwise } else { then };
                Some(if taken.as_constant().is_some() { test } else { taken })
            }
            TermKind::Or([first, _]) if !self.value(first)?.is_nil() => Some(first),
            // In a definition, the disjunct that applies is the first to get past its first test.
            TermKind::Or([first, second]) if self.frame.within.is_some() => {
                let applies = match first.kind() {
                    TermKind::If([test, then, _]) if !then.is_nil() => !self.value(test)?.is_nil(),
                    _ => false,
                };
                Some(if applies && self.value(second)?.is_nil() { first } else { second })
            }
            TermKind::Or([_, second]) if !self.value(second)?.is_nil() => Some(second),
            TermKind::Let(bindings, body) => {
                let values: Vec<_> =
                    bindings.iter().map(|(_, v)| self.value(v)).collect::<Option<_>>()?;
                self.frame.variables.extend(bindings.iter().map(|(name, _)| *name));
                self.frame.values.extend(values);
                Some(body)
            }
            TermKind::Call(id, arguments) => {
                let function = self.world.function(*id);
                let body = function.body().filter(|_| !function.built_in)?;
                let values: Vec<_> =
                    arguments.iter().map(|a| self.value(a)).collect::<Option<_>>()?;
                let within = Some((*id, values.clone()));
                self.frame = BlameFrame { within, variables: function.formals.clone(), values };
                Some(body)
            }
            _ => None,
        }
    }

    fn describe(&mut self, term: &Term, frame: BlameFrame) -> Option<Blame> {
        self.frame = frame;
        let (mut pending, mut operands) = (vec![term], Vec::new());
        while let Some(next) = pending.pop() {
            let is_inner = !std::ptr::eq(next, term);
            match next.kind() {
                _ if !next.free_variables().iter().all(|it| self.frame.variables.contains(it)) => {}
                TermKind::Var(_) => operands.push(next),
                _ if is_inner && is_written_call(next) => operands.push(next),
                // A clause that a macro's own test passes over plays no part.
                TermKind::If([test, then, otherwise])
                    if !is_written_call(test) && test.children().next().is_some() =>
                {
                    pending.push(test);
                    pending.extend(
                        self.value(test).map(|it| if it.is_nil() { otherwise } else { then }),
                    );
                }
                _ => pending.extend(next.children()),
            }
        }
        operands.sort_by_key(|operand| operand.source().and_then(Object::place));
        let shown = |operand: &Term| Some((self.world.form_of(operand), self.value(operand)?));
        Some(Blame {
            operands: operands.into_iter().filter_map(shown).unique().collect(),
            sides: match term.kind() {
                TermKind::Primitive(Primitive::Equal, sides) => {
                    self.value(&sides[0]).zip(self.value(&sides[1]))
                }
                _ => None,
            },
            form: term.source()?.clone(),
            value: self.value(term)?,
            within: self.frame.within.take(),
        })
    }
}
