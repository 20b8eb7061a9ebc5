//! The recursive calls in a body, each with the tests that govern it.

use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::load::{Clique, Member};
use crate::logic::{Primitive, Term, TermKind, World};

/// All its terms are over the caller's formals.
pub struct Site {
    /// The call as written, with its place.
    pub form: Object,
    /// An index into the clique.
    pub callee: usize,
    /// Each with the truth that it has on the way to the call. ACL2's rulers are among them, so a
    /// failure under all of them is a failure of its measure conjecture.
    tests: Vec<(Term, bool)>,
    pub arguments: Vec<Term>,
}

impl Site {
    pub fn conditions(&self) -> Vec<Term> {
        let condition = |(test, truth): &(Term, bool)| match truth {
            true => test.clone(),
            false => Term::negation(test.clone()),
        };
        self.tests.iter().map(condition).collect()
    }

    /// `term`, which is over the callee's formals, on the call's arguments.
    pub fn on_arguments(&self, callee: &Member, term: &Term) -> Term {
        let bindings: Vec<_> = callee.formals.iter().copied().zip(self.arguments.clone()).collect();
        term.clone().under(&bindings)
    }

    pub fn tests(&self, formal: Symbol) -> bool {
        self.tests.iter().any(|(test, _)| test.free_variables().contains(&formal))
    }

    /// Whether `argument` plainly has a smaller count than `formal`, which saves a search.
    pub fn descends(&self, argument: &Term, formal: Symbol, world: &World) -> bool {
        let variable = Term::var(formal);
        let mut facts = self.tests.iter().map(|(test, truth)| without_negations(test, *truth));
        match argument.kind() {
            TermKind::Primitive(Primitive::Car | Primitive::Cdr, parts) => {
                let is_cons = Term::primitive(Primitive::Consp, [variable.clone()]);
                if parts[0] == variable {
                    facts.any(|fact| fact == (&is_cons, true))
                } else {
                    let is_part = |it: &Term| {
                        matches!(it.kind(), TermKind::Primitive(Primitive::Car | Primitive::Cdr, _))
                    };
                    is_part(&parts[0]) && deep(|| self.descends(&parts[0], formal, world))
                }
            }
            TermKind::Primitive(Primitive::Add, parts) => {
                let is_positive = |(test, truth): (&Term, bool)| match test.kind() {
                    TermKind::Call(id, subject) => {
                        let function = world.function(*id);
                        let is_zp = function.built_in && function.name.acl2_name() == "ZP";
                        is_zp && !truth && subject[0] == variable
                    }
                    _ => false,
                };
                parts.contains(&variable)
                    && parts.contains(&Term::quote(Object::Int(-1)))
                    && facts.any(is_positive)
            }
            _ => false,
        }
    }
}

fn without_negations(mut test: &Term, mut truth: bool) -> (&Term, bool) {
    while let TermKind::If([inner, then, otherwise]) = test.kind()
        && then.is_nil()
        && otherwise.is_t()
    {
        (test, truth) = (inner, !truth);
    }
    (test, truth)
}

/// The calls that `caller` makes within `clique`, in the order of evaluation.
pub fn sites(clique: &Clique, caller: &Member, world: &World) -> Vec<Site> {
    let mut walk = Walk { clique, world, scopes: vec![], tests: vec![], sites: vec![] };
    walk.visit(&caller.body, None);
    walk.sites
}

struct Walk<'a> {
    clique: &'a Clique,
    world: &'a World,
    scopes: Vec<&'a [(Symbol, Term)]>,
    tests: Vec<(Term, bool)>,
    sites: Vec<Site>,
}

impl<'a> Walk<'a> {
    fn closed(&self, term: &Term) -> Term {
        self.scopes.iter().rfold(term.clone(), |term, bindings| term.under(bindings))
    }

    fn visit_if(&mut self, test: &Term, truth: bool, term: &'a Term, written: Option<&'a Object>) {
        self.tests.push((self.closed(test), truth));
        self.visit(term, written);
        self.tests.pop();
    }

    fn visit(&mut self, term: &'a Term, written: Option<&'a Object>) {
        let written = term.source().filter(|form| form.place().is_some()).or(written);
        deep(|| match term.kind() {
            TermKind::If([test, then, otherwise]) => {
                self.visit(test, written);
                self.visit_if(test, true, then, written);
                self.visit_if(test, false, otherwise, written);
            }
            TermKind::Or([first, second]) => {
                self.visit(first, written);
                self.visit_if(first, false, second, written);
            }
            TermKind::Let(bindings, body) => {
                bindings.iter().for_each(|(_, value)| self.visit(value, written));
                self.scopes.push(bindings);
                self.visit(body, written);
                self.scopes.pop();
            }
            _ => term.children().for_each(|child| self.visit(child, written)),
        });
        if let TermKind::Call(id, arguments) = term.kind()
            && let Some(callee) = self.clique.members.iter().position(|member| member.id == *id)
        {
            self.sites.push(Site {
                form: call_form(term, written, self.world),
                callee,
                tests: self.tests.clone(),
                arguments: arguments.iter().map(|argument| self.closed(argument)).collect(),
            });
        }
    }
}

/// How to show `call`, which stands in the form `written`.
pub fn call_form(call: &Term, written: Option<&Object>, world: &World) -> Object {
    let form = world.form_of(call);
    let place = form.place().or(written.and_then(Object::place));
    Object::cons_at(form.car().clone(), form.cdr().clone(), place)
}
