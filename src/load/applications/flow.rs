//! Which variables and constants end up being applied.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::load::translate::is_written_lambda;
use crate::load::warrants::warranted;
use crate::logic::{FunctionId, Primitive, Term, TermKind, World};

/// What becomes of a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Use {
    /// It is taken as a function.
    pub is_function: bool,
    /// Something that is computed from it is.
    pub holds_functions: bool,
    /// Something other than `apply$` and its kin looks at it.
    pub is_data: bool,
    /// The numbers of arguments, where they are plain to see.
    pub arities: BTreeSet<usize>,
}

impl Use {
    fn add(&mut self, other: &Use) {
        self.is_function |= other.is_function;
        self.holds_functions |= other.holds_functions;
        self.is_data |= other.is_data;
        self.arities.extend(&other.arities);
    }

    fn data() -> Use {
        Use { is_data: true, ..Use::default() }
    }

    /// That of the values from which this one is computed.
    fn of_parts(&self) -> Use {
        Use { holds_functions: self.is_applied(), arities: self.arities.clone(), ..Use::data() }
    }

    pub fn is_applied(&self) -> bool {
        self.is_function || self.holds_functions
    }
}

type Variables = IndexMap<Symbol, Use>;

pub struct Flow<'a> {
    world: &'a World,
    /// The functions whose first argument is a function object.
    takers: &'a [FunctionId],
    formals: FxHashMap<FunctionId, Variables>,
    /// The free variables of the term.
    pub variables: Variables,
    /// Those that are applied, or hold functions, or come of `lambda$`.
    pub constants: IndexMap<Object, Use>,
    /// Whether a body that is itself applied applies what is no constant.
    pub is_untame: bool,
}

impl<'a> Flow<'a> {
    /// `reached` are the functions that `term` reaches.
    pub fn of(
        term: &Term,
        reached: &[FunctionId],
        takers: &'a [FunctionId],
        world: &'a World,
    ) -> Self {
        let (formals, variables, constants) = Default::default();
        let mut flow = Flow { world, takers, formals, variables, constants, is_untame: false };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for id in reached.iter().rev() {
                let Some(body) = world.function(*id).term() else { continue };
                let uses = flow.uses_in(body);
                has_changed |= flow.formals.get(id) != Some(&uses);
                flow.formals.insert(*id, uses);
            }
        }
        flow.variables = flow.uses_in(term);
        flow
    }

    fn uses_in(&mut self, term: &Term) -> Variables {
        let mut uses = Variables::default();
        self.visit(term, &Use::data(), false, &mut uses);
        uses
    }

    /// `must_be_tame` says that `term` lies within a body that is applied.
    fn visit(&mut self, term: &Term, usage: &Use, must_be_tame: bool, uses: &mut Variables) {
        deep(|| match term.kind() {
            TermKind::Var(name) => uses.entry(*name).or_default().add(usage),
            TermKind::Quote(object) if usage.is_applied() || is_written_lambda(object) => {
                self.constants.entry(object.clone()).or_default().add(usage)
            }
            TermKind::If([test, then, otherwise]) => {
                let is_marked = warranted(self.world, test).is_some();
                self.visit(test, &Use::data(), must_be_tame, uses);
                self.visit(then, usage, must_be_tame || is_marked, uses);
                self.visit(otherwise, usage, must_be_tame, uses);
            }
            TermKind::Let(bindings, body) => {
                let mut inner = Variables::default();
                self.visit(body, usage, must_be_tame, &mut inner);
                for (name, value) in bindings {
                    let usage = inner.swap_remove(name).unwrap_or_default();
                    self.visit(value, &usage, must_be_tame, uses);
                }
                inner.iter().for_each(|(name, it)| uses.entry(*name).or_default().add(it));
            }
            TermKind::Call(id, arguments) => {
                for (at, argument) in arguments.iter().enumerate() {
                    let mut own = self.use_of_argument(*id, at, arguments);
                    self.is_untame |=
                        must_be_tame && own.is_applied() && argument.as_constant().is_none();
                    if usage.is_applied() && own.is_data {
                        own.add(&usage.of_parts());
                    }
                    self.visit(argument, &own, must_be_tame, uses);
                }
            }
            _ => {
                term.children().for_each(|it| self.visit(it, &usage.of_parts(), must_be_tame, uses))
            }
        })
    }

    fn use_of_argument(&self, id: FunctionId, at: usize, arguments: &[Term]) -> Use {
        let function = self.world.function(id);
        if at == 0 && self.takers.contains(&id) {
            let arities = arguments.get(1).and_then(length).into_iter().collect();
            return Use { is_function: true, arities, ..Use::default() };
        }
        match function
            .formals
            .get(at)
            .filter(|_| function.term().is_some() && !self.takers.contains(&id))
        {
            Some(formal) => {
                self.formals.get(&id).and_then(|it| it.get(formal)).cloned().unwrap_or_default()
            }
            None => Use::data(),
        }
    }
}

fn length(list: &Term) -> Option<usize> {
    match list.kind() {
        TermKind::Quote(value) => Some(value.iter().count()),
        TermKind::Primitive(Primitive::Cons, parts) => Some(deep(|| length(&parts[1]))? + 1),
        _ => None,
    }
}
