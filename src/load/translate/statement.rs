//! The statements of a `loop$` with `do`.
//!
//! They are first translated as calls of a marker, so that macros and binding forms work as they do
//! anywhere, and are then read back from the term.

use itertools::Itertools;

use super::binding::bind;
use super::{FormTranslator, MANY, operators};
use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::load::{Result, meaning, syntax};
use crate::logic::{FunctionId, Meaning, Term, TermKind};

const MISPLACED: &str = "SETQ, PROGN, RETURN and their kin are statements, and have no value";

/// What the statements being translated belong to.
pub struct Block {
    /// A call of it that is not read back is a fault.
    marker: FunctionId,
    settable: Vec<Symbol>,
}

pub enum Statement {
    Nothing,
    /// With several variables, the term is a list of their values.
    Set(Vec<Symbol>, Term),
    Return(Term),
    Finish,
    If(Term, Box<[Statement; 2]>),
    Let(Vec<(Symbol, Term)>, Box<Statement>),
    Sequence(Box<[Statement; 2]>),
}

impl FormTranslator<'_> {
    /// The statement, and a term with all that it mentions.
    pub(super) fn block(
        &mut self,
        form: &Object,
        settable: &[Symbol],
    ) -> Result<(Statement, Term)> {
        let fault = self.fault(MISPLACED);
        let marker = meaning::internal(Symbol::NIL, fault.place, Meaning::Faulty(fault).into());
        let marker = self.loader.world.add(marker);
        let outer = self.block.replace(Block { marker, settable: settable.to_vec() });
        // A faulty statement would pass for one that does nothing.
        let was_strict = std::mem::replace(&mut self.context.is_strict, true);
        let term = self.term(form);
        (self.block, self.context.is_strict) = (outer, was_strict);
        let term = term?;
        Ok((Statement::read(&term, marker).ok_or_else(|| self.fault(MISPLACED))?, term))
    }

    /// The marked term, if `name` begins a statement.
    pub(super) fn statement(&mut self, name: Symbol, rest: &Object) -> Result<Option<Term>> {
        let Some(Block { marker, .. }) = self.block else { return Ok(None) };
        let (least, most) = match name.acl2_name() {
            "SETQ" | "MV-SETQ" | "PROG2" => (2, 2),
            "RETURN" => (1, 1),
            "LOOP-FINISH" => (0, 0),
            "PROGN" => (0, MANY),
            _ => return Ok(None),
        };
        self.check_arity(name, least, most, rest)?;
        Ok(Some(match name.acl2_name() {
            "SETQ" => self.assignment(marker, &Object::list([rest.car().clone()]), rest.cdr())?,
            "MV-SETQ" if rest.car().cdr().is_cons() => {
                self.assignment(marker, rest.car(), rest.cdr())?
            }
            "MV-SETQ" => return Err(self.fault("MV-SETQ sets two variables or more")),
            "RETURN" | "LOOP-FINISH" => marked(marker, name.acl2_name(), self.terms(rest)?),
            _ => {
                let join = |later, first| marked(marker, "PROG2", vec![first, later]);
                self.terms(rest)?
                    .into_iter()
                    .rev()
                    .reduce(join)
                    .unwrap_or_else(|| Term::quote(false))
            }
        }))
    }

    fn assignment(&mut self, marker: FunctionId, names: &Object, value: &Object) -> Result<Term> {
        let names = syntax::variables(names, self.context.place)?;
        let is_settable = |name| self.block.iter().any(|it| it.settable.contains(name));
        if let Some(name) = names.iter().find(|it| !is_settable(*it)) {
            let fault = self.fault(format!("this LOOP$ may not set {name}"));
            return Err(fault.with_help("declare it in a WITH clause"));
        }
        let parts = [self.first(value)?].into_iter().chain(names.into_iter().map(Term::var));
        Ok(marked(marker, "SETQ", parts.collect()))
    }

    /// `term`, unless it holds a statement.
    pub(super) fn valued(&self, term: Term) -> Result<Term> {
        match self.block {
            Some(Block { marker, .. }) if term.callees().contains(&marker) => {
                Err(self.fault(MISPLACED))
            }
            _ => Ok(term),
        }
    }
}

fn marked(marker: FunctionId, kind: &str, parts: Vec<Term>) -> Term {
    Term::call(marker, [vec![Term::quote(Symbol::acl2(kind))], parts].concat())
}

impl Statement {
    /// `None` if a statement stands where a value is needed.
    fn read(term: &Term, marker: FunctionId) -> Option<Statement> {
        let is_value = |term: &Term| !term.callees().contains(&marker);
        let value = |term: &Term| is_value(term).then(|| term.clone());
        let read = |term| deep(|| Statement::read(term, marker));
        Some(match term.kind() {
            TermKind::If([test, then, otherwise]) => {
                Statement::If(value(test)?, [read(then)?, read(otherwise)?].into())
            }
            TermKind::Or([test, otherwise]) => {
                Statement::If(value(test)?, [Statement::Nothing, read(otherwise)?].into())
            }
            _ if is_value(term) => Statement::Nothing,
            TermKind::Let(bindings, body) if bindings.iter().all(|it| is_value(&it.1)) => {
                let changed = bindings.iter().filter(|(name, value)| Term::var(*name) != *value);
                Statement::Let(changed.cloned().collect(), read(body)?.into())
            }
            TermKind::Call(id, parts) if *id == marker => {
                match (syntax::name_of(parts[0].as_constant()?), &parts[1..]) {
                    ("SETQ", [values, names @ ..]) => Statement::Set(
                        names.iter().flat_map(Term::free_variables).collect(),
                        value(values)?,
                    ),
                    ("RETURN", [result]) => Statement::Return(value(result)?),
                    ("PROG2", [first, later]) => {
                        Statement::Sequence([read(first)?, read(later)?].into())
                    }
                    _ => Statement::Finish,
                }
            }
            _ => return None,
        })
    }

    /// A bound on the ways through it, each of which gets its own copy of what follows.
    pub fn paths(&self) -> usize {
        deep(|| match self {
            Statement::If(_, arms) => arms[0].paths().saturating_add(arms[1].paths()),
            Statement::Sequence(parts) => parts[0].paths().saturating_mul(parts[1].paths()),
            Statement::Let(_, inner) => inner.paths(),
            _ => 1,
        })
    }

    /// The value of running it and then `next`, where `finish` is what `loop-finish` leads to.
    /// An error says what ACL2 forbids.
    pub fn before(
        &self,
        next: &Term,
        finish: Option<&Term>,
        outer: &[Symbol],
    ) -> Result<Term, String> {
        let before = |it: &Statement, next: &Term| deep(|| it.before(next, finish, outer));
        Ok(match self {
            Statement::Nothing => next.clone(),
            Statement::Set(names, value) if let [name] = names[..] => {
                bind(vec![(name, value.clone())], next.clone())
            }
            Statement::Set(names, values) => {
                let list = Symbol::with_home("pythia", "VALUES");
                let each =
                    |(at, name): (_, &Symbol)| (*name, operators::element(at, Term::var(list)));
                let body = bind(names.iter().enumerate().map(each).collect(), next.clone());
                bind(vec![(list, values.clone())], body)
            }
            Statement::Return(value) => value.clone(),
            Statement::Finish => finish.ok_or("LOOP-FINISH may not stand in FINALLY")?.clone(),
            Statement::If(test, arms) => {
                Term::branch(test.clone(), before(&arms[0], next)?, before(&arms[1], next)?)
            }
            Statement::Let(bindings, body) => {
                let later = next.free_variables();
                match bindings.iter().find(|it| outer.contains(&it.0) || later.contains(&it.0)) {
                    Some((name, _)) => {
                        return Err(format!("this LOOP$ binds {name} again around a statement"));
                    }
                    None => bind(bindings.clone(), before(body, next)?),
                }
            }
            Statement::Sequence(parts) => before(&parts[0], &before(&parts[1], next)?)?,
        })
    }

    /// The variables that each way round tests and then changes, in ACL2's order, since it measures
    /// the first. `None` if no way goes round.
    pub fn driving_variables(&self) -> Option<Vec<Symbol>> {
        self.driving(None, &[], &[])
    }

    /// `later` is the statement that follows. As in ACL2, a test is seen through the
    /// nearest `bindings` only.
    fn driving(
        &self,
        later: Option<&Statement>,
        tested: &[Symbol],
        bindings: &[(Symbol, Term)],
    ) -> Option<Vec<Symbol>> {
        let own = deep(|| match self {
            Statement::If(test, arms) => {
                let sources = |name| match bindings.iter().find(|it| it.0 == name) {
                    Some((_, value)) => value.free_variables(),
                    None => vec![name],
                };
                let more = test.free_variables().into_iter().flat_map(sources);
                let tested = more.chain(tested.iter().copied()).collect_vec();
                let each = arms.iter().filter_map(|it| it.driving(later, &tested, bindings));
                each.reduce(|a, b| a.into_iter().filter(|it| b.contains(it)).collect())
            }
            Statement::Set(names, value)
                if let [name] = names[..]
                    && may_be(value, name) =>
            {
                Some(Vec::new())
            }
            Statement::Set(names, _) => {
                Some(names.iter().copied().filter(|it| tested.contains(it)).collect())
            }
            Statement::Return(_) | Statement::Finish => None,
            Statement::Let(nearer, body) => body.driving(None, tested, nearer),
            Statement::Sequence(parts) => parts[0].driving(Some(&parts[1]), tested, bindings),
            Statement::Nothing => Some(Vec::new()),
        })?;
        match later.filter(|_| !matches!(self, Statement::If(..))) {
            Some(next) => {
                let others = deep(|| next.driving(None, tested, bindings))?;
                let own = own.into_iter().filter(|it| !others.contains(it)).collect();
                Some([own, others].concat())
            }
            None => Some(own),
        }
    }
}

/// Whether some branch of `term` is just the variable.
fn may_be(term: &Term, name: Symbol) -> bool {
    match term.kind() {
        TermKind::If([_, a, b]) | TermKind::Or([a, b]) => {
            deep(|| may_be(a, name) || may_be(b, name))
        }
        _ => *term == Term::var(name),
    }
}
