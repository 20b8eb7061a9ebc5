//! Follows a false conclusion down to the test that made it false.

use std::rc::Rc;

use itertools::Itertools;

use crate::budget::Meter;
use crate::eval::{FUEL_PER_UNIT, Machine};
use crate::lisp::{Object, Symbol};
use crate::logic::{Bindings, Conjecture, FunctionId, Primitive, Role, Term, TermKind, World};

/// Explaining evaluates parts again and again, and must stay quick beside the search.
const UNITS: u64 = 2_000_000;

/// A larger value most likely shares its parts.
const MAX_CHARGED_CONSES: usize = 100_000;

/// A part of the user's text that has the wrong truth value.
#[derive(Clone, Debug)]
pub struct FalsePart {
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
pub fn false_parts(conjecture: &Conjecture, values: &[Object], meter: &Meter) -> Vec<FalsePart> {
    let machine = Machine::new(conjecture.world.clone(), meter.portion(UNITS));
    let bindings = conjecture.variables.iter().copied().zip(values.iter().cloned()).collect();
    let frame = Rc::new(BlameFrame { within: None, bindings });
    let mut walker = BlameWalker { world: &conjecture.world, machine, frame };
    let mut deepest: [Option<(&Term, Rc<BlameFrame>)>; 2] = [None, None];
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
    bindings: Bindings<Object>,
}

struct BlameWalker<'a> {
    world: &'a World,
    machine: Machine,
    frame: Rc<BlameFrame>,
}

impl<'a> BlameWalker<'a> {
    /// For work outside the machine, which is done again at every step of a long recursion.
    fn charge(&self, steps: usize) -> Option<()> {
        self.machine.meter().spend(steps as u64 / 4).ok()
    }

    /// The free variables of `term` and their values, if it has none but the frame's.
    fn inputs(&self, term: &Term) -> Option<(Vec<Symbol>, Vec<Object>)> {
        self.charge(0)?;
        self.charge(3 + term.subterms().count())?;
        let input = |name| Some((name, self.frame.bindings.get(name)?.clone()));
        term.free_variables().into_iter().map(input).collect()
    }

    fn value(&mut self, term: &Term) -> Option<Object> {
        let (free, values) = self.inputs(term)?;
        self.charge(values.iter().map(|it| it.conses().min(MAX_CHARGED_CONSES)).sum())?;
        self.machine.evaluate(term, &free, &values, UNITS * FUEL_PER_UNIT).ok()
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
            TermKind::Let(bindings, _) if let Some(matrix) = self.enter_quantifier(bindings) => {
                Some(matrix)
            }
            TermKind::Let(bindings, body) => {
                let values: Vec<_> =
                    bindings.iter().map(|(_, v)| self.value(v)).collect::<Option<_>>()?;
                self.charge(self.frame.bindings.pairs.len())?;
                let names = bindings.iter().map(|(name, _)| *name);
                Rc::make_mut(&mut self.frame).bindings.enter(names.zip(values));
                Some(body)
            }
            TermKind::Call(id, arguments) => {
                let function = self.world.function(*id);
                let body = function.body().filter(|_| !function.built_in)?;
                let values: Vec<_> =
                    arguments.iter().map(|a| self.value(a)).collect::<Option<_>>()?;
                let within = Some((*id, values.clone()));
                let bindings = function.formals.iter().copied().zip(values).collect();
                self.frame = Rc::new(BlameFrame { within, bindings });
                Some(body)
            }
            _ => None,
        }
    }

    /// The body of a quantifier, at the values that were found for it, if `bindings` seek those.
    fn enter_quantifier(&mut self, bindings: &[(Symbol, Term)]) -> Option<&'a Term> {
        let (world, [(_, search)]) = (self.world, bindings) else { return None };
        let Role::Search(name) = world.function(search.callees().next()?).role else { return None };
        let functions = world.reachable(search).into_iter().map(|id| world.function(id));
        let matrix = { functions }.find(|it| it.role == Role::Matrix(name))?;
        let found = self.value(search).filter(Object::is_cons)?;
        let bound = matrix.formals.iter().copied().zip(found.iter().cloned());
        Rc::make_mut(&mut self.frame).bindings.enter(bound);
        matrix.body()
    }

    fn describe(&mut self, term: &Term, frame: Rc<BlameFrame>) -> Option<FalsePart> {
        self.frame = frame;
        let (mut pending, mut operands) = (vec![term], Vec::new());
        while let Some(next) = pending.pop() {
            let is_inner = !std::ptr::eq(next, term);
            match next.kind() {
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
                TermKind::Let(bindings, body) => {
                    pending.extend(bindings.iter().map(|(_, value)| value));
                    pending.extend(self.inputs(body).map(|_| body));
                }
                _ => pending.extend(next.children()),
            }
        }
        operands.sort_by_key(|operand| operand.source().and_then(Object::place));
        let shown = |operand: &Term| Some((self.world.form_of(operand), self.value(operand)?));
        Some(FalsePart {
            operands: operands.into_iter().filter_map(shown).unique().collect(),
            sides: match term.kind() {
                TermKind::Primitive(Primitive::Equal, sides) => {
                    self.value(&sides[0]).zip(self.value(&sides[1]))
                }
                _ => None,
            },
            form: term.source()?.clone(),
            value: self.value(term)?,
            within: self.frame.within.clone(),
        })
    }
}
