//! Runs terms on Alloy expressions.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::atoms::ModelAtoms;
use super::definition::{AssumedDefinition, EmittedDefinition, IntGrowth, Specialisation};
use super::formula::{AtomicTest, PartialFormula};
use super::names::Identifiers;
use super::value::{NodeExpr, TermValue};
use crate::budget::{Meter, deep};
use crate::eval::Machine;
use crate::lisp::{Object, Symbol};
use crate::logic::{Bindings, Conjecture, FunctionId, Term, TermKind, World};

/// For each hypothesis in each pass. What is left when they are spent is unknown.
const UNITS: u64 = 200_000;
const EVALUATION_FUEL: u64 = 100_000;

/// For all the calls on constants in one model.
const EVALUATION_UNITS: u64 = 10_000_000;
/// Nobody would read a longer expression.
const LARGEST_VALUE: usize = 6_000;

pub struct ModelTranslator<'a> {
    pub conjecture: &'a Conjecture,
    pub world: &'a World,
    pub atoms: ModelAtoms,
    machine: Machine,
    /// What is taken for granted of each definition while its callers are translated.
    pub assumptions: FxHashMap<Specialisation, AssumedDefinition>,
    /// For each recursion, named by its first function, how fast its integers are taken to grow.
    pub growth: FxHashMap<Option<FunctionId>, IntGrowth>,
    /// The most conses that a variable has.
    pub conses: u64,
    pub pass: Pass,
    pub context: TermContext,
    meter: Meter,
}

/// One attempt at the whole translation.
#[derive(Default)]
pub struct Pass {
    /// An assumption failed, and was weakened, so this attempt is void.
    pub revised: bool,
    pub names: Identifiers,
    pub definitions: IndexMap<Specialisation, EmittedDefinition>,
    /// The largest absolute value of any integer expression.
    pub largest: u64,
}

/// Where the translator is.
#[derive(Default)]
pub struct TermContext {
    /// The definition whose body this is.
    pub enclosing: Option<Specialisation>,
    /// Which of its parameters some recursive call has made smaller.
    pub descended: Vec<usize>,
    /// The calls being expanded, each with the weight of its constant arguments.
    pub expanding: Vec<(FunctionId, u64)>,
    /// The outcomes of the tests on the way here.
    pub facts: Vec<(AtomicTest, bool)>,
}

impl<'a> ModelTranslator<'a> {
    pub fn new(conjecture: &'a Conjecture, atoms: ModelAtoms, conses: u64) -> Self {
        let evaluating = Meter::unlimited().portion(EVALUATION_UNITS);
        let machine = Machine::new(conjecture.world.clone(), evaluating);
        let (assumptions, growth, pass, context) = Default::default();
        let (world, meter) = (&*conjecture.world, Meter::unlimited());
        ModelTranslator {
            conjecture,
            world,
            atoms,
            machine,
            assumptions,
            growth,
            conses,
            pass,
            context,
            meter,
        }
    }

    /// Each hypothesis as a formula. Passes end, as an assumption can weaken only so often.
    pub fn hypotheses(&mut self) -> Vec<PartialFormula> {
        loop {
            (self.pass, self.context) = Default::default();
            let conjecture = self.conjecture;
            let node = |v: &Symbol| (*v, TermValue::Node(self.pass.names.variable(*v)));
            let mut environment = conjecture.variables.iter().map(node).collect();
            let translate = |hypothesis| {
                self.meter = Meter::unlimited().portion(UNITS);
                let formula = self.term(hypothesis, &mut environment).truth();
                self.context.facts.extend(formula.consequences(true));
                formula
            };
            let formulas = conjecture.hypotheses.iter().map(translate).collect();
            if !self.pass.revised {
                return formulas;
            }
        }
    }

    pub fn term(&mut self, term: &Term, environment: &mut Bindings<TermValue>) -> TermValue {
        let too_large = || TermValue::Unknown("a term too large to write out".to_owned());
        if self.meter.spend(1).is_err() {
            return too_large();
        }
        let value = deep(|| self.translate(term, environment));
        let size = value.size();
        let affordable = self.meter.spend(size as u64 / 64).is_ok();
        if affordable && size <= LARGEST_VALUE { value } else { too_large() }
    }

    fn translate(&mut self, term: &Term, environment: &mut Bindings<TermValue>) -> TermValue {
        match term.kind() {
            TermKind::Var(name) => match environment.get(*name) {
                Some(value) => value.clone(),
                None => TermValue::Unknown(name.to_string()),
            },
            TermKind::Quote(object) => TermValue::Constant(object.clone()),
            TermKind::If([test, then, otherwise]) => {
                let test = self.term(test, environment).truth();
                self.branch(test, |this, holds| {
                    this.term(if holds { then } else { otherwise }, environment)
                })
            }
            TermKind::Or([first, second]) => {
                let first = self.term(first, environment);
                self.branch(first.truth(), |this, holds| match holds {
                    true => unless_nil(&first),
                    false => this.term(second, environment),
                })
            }
            TermKind::Let(bindings, body) => {
                let bound =
                    bindings.iter().map(|(v, it)| (*v, self.term(it, environment))).collect_vec();
                let outer = environment.enter(bound);
                let value = self.term(body, environment);
                environment.leave(outer);
                value
            }
            TermKind::Primitive(_, arguments) | TermKind::Call(_, arguments) => {
                let values = arguments.iter().map(|a| self.term(a, environment)).collect_vec();
                self.apply(term, values)
            }
        }
    }

    /// The function that `term` calls, on `arguments`.
    fn apply(&mut self, term: &Term, arguments: Vec<TermValue>) -> TermValue {
        let constant =
            |v: &TermValue| if let TermValue::Constant(c) = v { Some(c.clone()) } else { None };
        if let Some(constants) = arguments.iter().map(constant).collect::<Option<Vec<_>>>() {
            return self
                .evaluate(term, constants)
                .map_or_else(|| self.unknown(term), TermValue::Constant);
        }
        match term.kind() {
            TermKind::Primitive(primitive, _) => self.primitive(term, *primitive, arguments),
            TermKind::Call(id, _) if self.world.function(*id).native.is_none() => {
                self.call(term, *id, arguments)
            }
            _ => self.by_cases(term, arguments, &|this, values| this.tabulate(term, values)),
        }
    }

    /// The function that `term` calls, on constants.
    pub fn evaluate(&mut self, term: &Term, arguments: Vec<Object>) -> Option<Object> {
        let arguments = arguments.into_iter().map(Term::quote).collect_vec();
        let call = match term.kind() {
            TermKind::Primitive(primitive, _) => Term::primitive(*primitive, arguments),
            TermKind::Call(id, _) => Term::call(*id, arguments),
            _ => return None,
        };
        self.meter.spend(4).ok()?;
        self.machine.evaluate(&call, &[], &[], EVALUATION_FUEL).ok()
    }

    /// Chooses by `test` between the two values of `arm`, each translated knowing the outcome.
    pub fn branch(
        &mut self,
        test: PartialFormula,
        mut arm: impl FnMut(&mut Self, bool) -> TermValue,
    ) -> TermValue {
        if let Some(outcome) = self.outcome(&test) {
            return arm(self, outcome);
        }
        let [then, otherwise] = [true, false].map(|outcome| {
            let known = self.context.facts.len();
            self.context.facts.extend(test.consequences(outcome));
            let value = deep(|| arm(self, outcome));
            self.context.facts.truncate(known);
            value
        });
        TermValue::branch(test, then, otherwise)
    }

    /// The truth of `formula`, if it is plain from the way here.
    pub fn outcome(&self, formula: &PartialFormula) -> Option<bool> {
        match formula {
            PartialFormula::Constant(truth) => Some(*truth),
            PartialFormula::Not(inner) => self.outcome(inner).map(|truth| !truth),
            PartialFormula::Test(test) => {
                self.context.facts.iter().find(|(fact, _)| fact == test).map(|(_, truth)| *truth)
            }
            _ => None,
        }
    }

    pub fn is_known_cons(&self, node: &NodeExpr) -> bool {
        self.context.facts.iter().any(|(test, outcome)| {
            let shown = test.shows_cons.as_ref().filter(|(_, when)| when == outcome);
            shown.is_some_and(|(cons, _)| node.leads_to(cons))
        })
    }

    /// Applies `operation` to each combination of the arguments' alternatives.
    pub fn by_cases(
        &mut self,
        term: &Term,
        arguments: Vec<TermValue>,
        operation: &dyn Fn(&mut Self, &[TermValue]) -> TermValue,
    ) -> TermValue {
        const MOST_CASES: usize = 256;
        if arguments.iter().map(TermValue::cases).fold(1, usize::saturating_mul) > MOST_CASES {
            return self.unknown(term);
        }
        for (index, argument) in arguments.iter().enumerate() {
            if let TermValue::If(test, arms) = argument {
                return self.branch(test.clone(), |this, holds| {
                    let mut arguments = arguments.clone();
                    arguments[index] = arms[usize::from(!holds)].clone();
                    this.by_cases(term, arguments, operation)
                });
            }
        }
        operation(self, &arguments)
    }

    pub fn unknown(&self, term: &Term) -> TermValue {
        TermValue::Unknown(self.quoted(term))
    }

    /// The term as its author wrote it, on one line.
    pub fn quoted(&self, term: &Term) -> String {
        self.print(&self.world.form_of(term))
    }

    pub fn print(&self, object: &Object) -> String {
        let printer = self.conjecture.package.printer().lower_case().abbreviated(70);
        printer.print(object).replace(char::is_control, " ")
    }
}

/// `value`, given that it is not `nil`.
fn unless_nil(value: &TermValue) -> TermValue {
    match value {
        _ if value.is_boolean() => TermValue::Constant(Object::T),
        TermValue::Unknown(cause) => TermValue::Something(cause.clone()),
        TermValue::If(test, arms) => match &**arms {
            [arm, nil] | [nil, arm] if *nil == TermValue::NIL => unless_nil(arm),
            [then, otherwise] => {
                TermValue::branch(test.clone(), unless_nil(then), unless_nil(otherwise))
            }
        },
        _ => value.clone(),
    }
}
