//! The objects of a predicate, roughly smallest first: each round opens a larger scope, and takes a
//! few more objects from every scope that has any left.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::decode::{Links, TreeDecoder};
use super::predicate::{Predicate, top};
use crate::alloy::model::{FieldId, Model, Scopes, SigId, SigScope};
use crate::alloy::translate::{AlloyFailure, AlloySettings, CommandProblem};
use crate::budget::{Meter, Stop};
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::relational::{BoundVariable, Expr, Formula, IntExpr, Relation};
use crate::shape::Alphabet;
use crate::source::Diagnostic;

/// Where growth ends if the user sets no bound. A closure over the nodes is cubic.
const MAX_CONSES: usize = 40;

/// The bit width grows for the conjecture's sake up to this; Alloy has an atom for each integer.
const MAX_BITWIDTH: u32 = 8;
const LEAST_BITWIDTH: u32 = 4;

const CONS_TREE: &str = "require that the nodes below the root form no cycle, and that each has \
                         either `left` and `right` or at most a `value`";

const OBJECTS_PER_ROUND: usize = 24;

/// A scope is given up once it has cost this much, so that a hard one does not hold up the others.
const SCOPE_UNITS: u64 = 5_000_000;

/// What the objects are for.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub model: &'a Model,
    pub conjecture: &'a Conjecture,
    pub alphabet: &'a Alphabet,
    pub most_conses: Option<usize>,
    /// The width of the integers that are worth trying.
    pub bitwidth: u32,
    pub settings: AlloySettings,
}

pub struct Stream<'a> {
    predicate: &'a Predicate,
    surroundings: Surroundings<'a>,
    meter: Meter,
    /// The conses of the scope to open next.
    conses: usize,
    /// The rest of this round, and the start of the next.
    due: VecDeque<OpenScope<'a>>,
    later: VecDeque<OpenScope<'a>>,
    seen: FxHashSet<Object>,
}

/// The trees of one number of conses.
struct OpenScope<'a> {
    problem: CommandProblem<'a>,
    subject: Relation,
    root: Expr,
    links: Links,
    /// Ever weaker limits on the integers, the strictest last.
    limits: Vec<Formula>,
    turns: usize,
}

impl<'a> Stream<'a> {
    pub fn new(predicate: &'a Predicate, surroundings: Surroundings<'a>, meter: &Meter) -> Self {
        let (due, later, seen) = Default::default();
        Stream { predicate, surroundings, meter: meter.clone(), conses: 0, due, later, seen }
    }

    /// An object that has not come before.
    pub fn next(&mut self) -> Result<Option<Object>, AlloyFailure> {
        loop {
            let drawn = match self.due.pop_front() {
                Some(scope) => self.draw(scope),
                None if self.conses <= self.surroundings.most_conses.unwrap_or(MAX_CONSES) => {
                    self.due.append(&mut self.later);
                    self.conses += 1;
                    self.open(self.conses - 1).map(|scope| self.due.push_back(scope)).map(|()| None)
                }
                None if self.later.is_empty() => return Ok(None),
                None => {
                    self.due.append(&mut self.later);
                    continue;
                }
            };
            match drawn {
                Ok(Some(object)) if self.seen.insert(object.clone()) => return Ok(Some(object)),
                Ok(_) | Err(AlloyFailure::Stopped(Stop::Units)) => self.meter.spend(1)?,
                Err(AlloyFailure::Stopped(Stop::Memory)) => self.conses = usize::MAX,
                Err(failure) => return Err(failure),
            }
        }
    }

    /// Puts the scope back unless it is used up.
    fn draw(&mut self, mut scope: OpenScope<'a>) -> Result<Option<Object>, AlloyFailure> {
        let Some(limit) = scope.limits.last() else { return Ok(None) };
        let finder = &mut scope.problem.finder;
        let solved = finder.assumption(limit).and_then(|limit| finder.solve_assuming(&[limit]));
        let Some(instance) = solved.map_err(|error| scope.problem.explain(error))? else {
            scope.limits.pop();
            self.due.push_front(scope);
            return Ok(None);
        };
        let OpenScope { problem, subject, root, links, .. } = &mut scope;
        let mut decoder =
            TreeDecoder::new(self.predicate, problem, links, &instance, self.surroundings);
        let subject = instance.tuples(subject).atoms().next().expect("the subject is one atom");
        let object = decoder.tree(subject, root).map_err(|cause| {
            let name = &self.predicate.name;
            let cause = format!("an instance of `{name}` is no cons tree: {cause}");
            Diagnostic::new(cause, self.predicate.place).with_help(CONS_TREE)
        })?;
        let is_other = Formula::and_all(decoder.description).not();
        problem.finder.require(&is_other).map_err(|error| problem.explain(error))?;
        scope.turns += 1;
        if scope.turns.is_multiple_of(OBJECTS_PER_ROUND) {
            self.later.push_back(scope);
        } else {
            self.due.push_front(scope);
        }
        Ok(Some(object))
    }

    fn open(&self, conses: usize) -> Result<OpenScope<'a>, AlloyFailure> {
        let (model, Predicate { function, left, right, value, .. }) =
            (self.surroundings.model, self.predicate);
        let (nodes, subject) = (2 * conses + 1, Relation::new("subject", 1));
        let (scopes, bitwidth) = self.scopes(nodes);
        let (settings, meter) = (self.surroundings.settings, self.meter.portion(SCOPE_UNITS));
        let argument = (&subject, self.predicate.subject);
        let mut problem =
            CommandProblem::of_predicate(model, *function, argument, &scopes, settings, &meter)?;
        let link = |fields: &[FieldId]| {
            let relations = fields.iter().map(|&field| problem.field(field).expr());
            relations.fold(Expr::none(2), |all, relation| all.union(&relation))
        };
        let links = Links { left: link(left), right: link(right), value: link(value) };
        let root =
            self.predicate.root.map_or(subject.expr(), |root| subject.expr().join(&link(&[root])));
        let reached = root.union(&root.join(&links.left.union(&links.right).closure()));
        let is_new = nodes.checked_sub(2).map(|fewer| reached.at_most(fewer).not());
        let fits = Formula::and_all(is_new).and(&reached.at_most(nodes));
        problem.finder.require(&fits).map_err(|error| problem.explain(error))?;

        let (integer, half) = (BoundVariable::new("integer"), (1i64 << bitwidth) / 2);
        let integers = reached.join(&links.value).intersection(&problem.sig(SigId::INT).expr());
        let limits = (0..=bitwidth).rev().map(|bits| {
            let (most, value) = ((1i64 << bits) / 2, integer.expr().sum());
            let [low, high] = [-most, most.min(half - 1)].map(IntExpr::constant);
            Formula::for_all([integer.one_of(&integers)], &low.le(&value).and(&value.le(&high)))
        });
        Ok(OpenScope { limits: limits.collect(), problem, subject, root, links, turns: 0 })
    }

    /// The scopes of the model's own command for the predicate, if it has one, but with enough
    /// nodes; and the width of the leaves. One node is spare, for a model that keeps a `nil`.
    fn scopes(&self, nodes: usize) -> (Scopes, u32) {
        let (model, Predicate { name, nodes: sig, .. }) = (self.surroundings.model, self.predicate);
        let own = model.commands.iter().find(|command| command.label == *name);
        let mut scopes = own.map(|command| command.scopes.clone()).unwrap_or_default();
        scopes.sigs.retain(|scope| top(model, scope.sig) != *sig);
        let place = model[*sig].place;
        scopes.sigs.extend(place.map(|place| SigScope::fixed(*sig, nodes + 1, false, place)));
        scopes.overall.get_or_insert(3 + nodes / 8);
        let wanted = self.surroundings.bitwidth.min(MAX_BITWIDTH);
        let enough = (nodes + 2).next_power_of_two().ilog2() + 1;
        let bitwidth =
            *scopes.bitwidth.get_or_insert(wanted.max(LEAST_BITWIDTH).max(enough) as usize);
        (scopes, wanted.min(bitwidth as u32))
    }
}
