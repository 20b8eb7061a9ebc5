//! What a subterm might have been. Each comes with a cost: how unlikely that slip is, as a logarithm.

use itertools::{Itertools, iproduct};

use super::subject::{Inspected, Position, Subterm};
use crate::lisp::{Object, Symbol, sym};
use crate::load::Loader;
use crate::logic::{Term, TermKind};
use crate::repair::slips;

const MAX_FUNCTIONS: usize = 24;
const MAX_CONSTANTS: usize = 16;
const MAX_PIECES: usize = 28;
const MAX_PIECE_CONSES: usize = 16;

pub type Costed = (f64, Object);

/// What the author of a function had at hand.
pub struct Vocabulary {
    own: Symbol,
    formals: Vec<Symbol>,
    /// With their arities; itself too, if it is recursive.
    functions: Vec<(Symbol, usize)>,
    /// As forms.
    pub constants: Vec<Object>,
    ignored: Vec<Symbol>,
    /// For each variable such as `x.left`: the others of that record, with the calls that they stand for.
    fields: Vec<(Symbol, Symbol, Object)>,
}

fn call<const N: usize>(name: &str, arguments: [&Object; N]) -> Object {
    Object::form(Symbol::acl2(name), arguments.map(Object::clone))
}

fn is_constant(site: &Subterm) -> bool {
    site.term.as_constant().is_some()
}

impl Vocabulary {
    pub fn of(subject: &Inspected, all: &[Inspected], loader: &Loader) -> Vocabulary {
        let own = subject.function.name;
        let mentions = |name: Symbol| subject.form.leaves().any(|it| it.as_symbol() == Some(name));
        let mut functions = loader.callable_from(&subject.function);
        functions.retain(|(name, _)| *name != own || mentions(own));
        functions.sort_by_key(|(name, _)| {
            (!mentions(*name), all.iter().all(|it| it.function.name != *name))
        });
        functions.truncate(MAX_FUNCTIONS);
        let sites = [subject].into_iter().chain(all).flat_map(|it| it.sites.values());
        let constants = sites.filter(|it| is_constant(it) && it.form.conses() <= MAX_PIECE_CONSES);
        let usual = [Object::NIL, Object::T, Object::Int(0), Object::Int(1)];
        let constants = usual.into_iter().chain(constants.map(|it| it.form.clone()));
        let formals = subject.function.body().map(|it| it.1).unwrap_or_default();
        Vocabulary {
            own,
            formals,
            functions,
            constants: constants.unique().take(MAX_CONSTANTS).collect(),
            ignored: subject.function.ignored(),
            fields: other_fields(subject, loader),
        }
    }

    /// What `form` means at the site, where it may be a field that nothing has bound yet.
    pub fn meaning<'a>(&'a self, site: &Subterm, form: &'a Object) -> &'a Object {
        let is_meant = |it: &&(Symbol, Symbol, Object)| {
            site.form == it.0.into() && *form == it.1.into() && !site.scope.contains(&it.1)
        };
        self.fields.iter().find(is_meant).map_or(form, |it| &it.2)
    }

    /// The variables in scope that the author named.
    fn variables(&self, subject: &Inspected, site: &Subterm) -> Vec<Object> {
        let is_written = |name: &Object| {
            name.as_symbol().is_some_and(|it| self.formals.contains(&it))
                || subject.sites.values().any(|it| it.form == *name)
        };
        let usable = site.scope.iter().rev().filter(|it| !self.ignored.contains(it));
        usable.map(|it| Object::from(*it)).filter(is_written).take(12).collect()
    }

    /// One slip away from the site.
    pub fn small(&self, subject: &Inspected, site: &Subterm) -> Vec<Costed> {
        let (old, one) = (&site.form, &Object::Int(1));
        let mut found = Vec::new();
        let variables = self.variables(subject, site).into_iter();
        if is_constant(site) {
            found.extend(slips::of_constant(old).into_iter().map(|it| (1.0, it)));
            found.extend(self.constants.iter().map(|it| (1.3, it.clone())));
            found.extend(variables.map(|it| (1.3, it)));
        } else if !old.is_cons() {
            let fields = self.fields.iter().filter(|it| *old == it.0.into());
            found.extend(variables.chain(fields.map(|it| it.1.into())).map(|it| (1.0, it)));
            found.extend(self.constants.iter().take(4).map(|it| (1.4, it.clone())));
        } else {
            let scales =
                |it: &Object| matches!(it.car().as_symbol().map(Symbol::name), Some("*" | "/"));
            let cost = |new: &Object| if scales(old) == scales(new) { 1.0 } else { 1.25 };
            found.extend(slips::of_call(old).into_iter().map(|it| (cost(&it), it)));
            let arity = old.cdr().iter().count();
            let others = self.functions.iter().filter(|it| it.1 == arity);
            found.extend(others.map(|it| (1.4, Object::cons(it.0.into(), old.cdr().clone()))));
            let parts = subject.sites.values().filter(|it| it.parent == Some(site.place));
            let dropped =
                |part: &Subterm| (old.conses() - part.form.conses().min(old.conses())) as f64;
            found.extend(
                parts.map(|it| (1.0 + 0.12 * (dropped(it) - 3.0).max(0.0), it.form.clone())),
            );
            found.extend(shortened(old));
        }
        if site.position == Position::Test {
            found.push((1.3, call("NOT", [old])));
            return distinct(found, old);
        }
        // Nobody forgets a call around a whole conditional.
        let is_choice = matches!(site.term.kind(), TermKind::If(_) | TermKind::Let(..));
        if is_choice && old.conses() > MAX_PIECE_CONSES {
            return distinct(found, old);
        }
        found.extend(["CDR", "CAR", "LIST"].map(|it| (1.3, call(it, [old]))));
        if !is_constant(site) {
            found.extend(["+", "-"].map(|it| (1.3, call(it, [old, one]))));
            found.extend(["REVERSE", "NOT", "IFIX", "NFIX"].map(|it| (1.6, call(it, [old]))));
            found.extend(["-", "LEN", "ABS"].map(|it| (2.5, call(it, [old]))));
            let unary = self.functions.iter().filter(|it| it.1 == 1);
            found.extend(unary.map(|it| (1.3, Object::form(it.0, [old.clone()]))));
            found.extend(self.recursive_calls(old).map(|it| (1.5, it)));
        }
        distinct(found, old)
    }

    /// Calls on the formals, with `argument` for one of them.
    fn recursive_calls(&self, argument: &Object) -> impl Iterator<Item = Object> {
        let is_recursive = self.functions.iter().any(|it| it.0 == self.own);
        (0..self.formals.len()).filter(move |_| is_recursive).map(move |at| {
            let formals = self.formals.iter().enumerate();
            Object::form(
                self.own,
                formals.map(|(i, it)| if i == at { argument.clone() } else { (*it).into() }),
            )
        })
    }

    /// Small terms that may stand at the site: variables, their parts, and the function's other subterms.
    pub fn pieces(&self, subject: &Inspected, site: &Subterm) -> Vec<Object> {
        let variables = self.variables(subject, site);
        let fits = |it: &&Subterm| {
            it.position != Position::Test
                && !is_constant(it)
                && it.form.conses() <= MAX_PIECE_CONSES
                && it.term.free_variables().iter().all(|name| site.scope.contains(name))
        };
        let written = subject.sites.values().filter(fits).map(|it| it.form.clone());
        let written = written.sorted_by_key(Object::conses);
        let parts = iproduct!(&variables, ["CAR", "CDR"]).map(|(it, part)| call(part, [it]));
        variables.iter().cloned().chain(written).chain(parts).unique().take(MAX_PIECES).collect()
    }

    /// Small tests on the pieces. `seen` are constants that they may be compared with besides.
    pub fn tests(&self, subject: &Inspected, site: &Subterm, seen: &[Object]) -> Vec<Costed> {
        let pieces = self.pieces(subject, site);
        let (mut found, few) = (Vec::new(), &pieces[..pieces.len().min(10)]);
        for piece in pieces.iter().take(14) {
            found.extend(["CONSP", "ENDP", "ZP"].map(|it| (0.0, call(it, [piece]))));
            found.extend(["INTEGERP", "SYMBOLP"].map(|it| (0.4, call(it, [piece]))));
            found.push((0.2, call("<", [piece, &Object::Int(0)])));
            found.extend(self.constants.iter().skip(2).map(|it| (0.2, call("EQUAL", [piece, it]))));
            found.extend(seen.iter().map(|it| (0.9, call("EQUAL", [piece, it]))));
            let unary = self.functions.iter().filter(|it| it.1 == 1 && it.0 != self.own).take(6);
            found.extend(unary.map(|it| (0.3, Object::form(it.0, [piece.clone()]))));
        }
        for [a, b] in few.iter().array_combinations() {
            found.extend(
                [call("EQUAL", [a, b]), call("<", [a, b]), call("<", [b, a])].map(|it| (0.3, it)),
            );
            found.extend(
                [call("MEMBER-EQUAL", [a, b]), call("MEMBER-EQUAL", [b, a])].map(|it| (0.6, it)),
            );
        }
        found.into_iter().unique_by(|it| it.1.clone()).collect()
    }

    /// Another term in its place, or the site joined with one.
    pub fn larger(&self, subject: &Inspected, site: &Subterm) -> Vec<Costed> {
        let (old, mut found) = (&site.form, Vec::new());
        if site.position == Position::Test {
            for (cost, test) in self.tests(subject, site, &[]) {
                found.extend(
                    [call("AND", [old, &test]), call("OR", [old, &test])]
                        .map(|it| (2.4 + cost, it)),
                );
                found.extend([
                    (2.6 + cost, call("AND", [old, &call("NOT", [&test])])),
                    (2.6 + cost, test),
                ]);
            }
            return distinct(found, old);
        }
        let pieces = self.pieces(subject, site);
        let size = |it: &Object| 0.03 * it.conses() as f64;
        found.extend(pieces.iter().chain(&self.constants).map(|it| (1.9 + size(it), it.clone())));
        found.extend(pieces.iter().map(|it| (2.2 + size(it), call("LIST", [it]))));
        let built_in = ["CONS", "APPEND", "+", "-", "*", "OR", "MAX"].map(Symbol::acl2);
        let own = self.functions.iter().filter(|it| it.1 == 2).map(|it| it.0).take(4);
        for (name, piece) in iproduct!(
            built_in.into_iter().chain(own).collect_vec(),
            pieces.iter().chain(&self.constants)
        ) {
            let both =
                [[piece, old], [old, piece]].map(|it| Object::form(name, it.map(Object::clone)));
            let orders = if matches!(name.acl2_name(), "+" | "*" | "MAX") { 1 } else { 2 };
            found.extend(both.into_iter().take(orders).map(|it| (2.3 + size(piece), it)));
        }
        distinct(found, old)
    }

    /// What a case that is missing before the arm at `site` might give.
    pub fn values(&self, subject: &Inspected, site: &Subterm) -> Vec<Costed> {
        let pieces = self.pieces(subject, site);
        let mut found =
            pieces.iter().chain(&self.constants).map(|it| (0.0, it.clone())).collect_vec();
        let arms = subject
            .sites
            .values()
            .filter(|it| it.position == Position::Arm && it.parent == site.parent);
        for arm in arms.sorted_by_key(|it| it.place != site.place).take(6) {
            found.push((0.0, arm.form.clone()));
            let is_inside = |it: &&Subterm| {
                std::iter::successors(Some(it.place), |at| subject.sites[at].parent)
                    .contains(&arm.place)
            };
            for inner in subject.sites.values().filter(is_inside).take(10) {
                let slips = self.small(subject, inner).into_iter().filter(|it| it.0 <= 1.3);
                found.extend(slips.map(|(cost, new)| {
                    let change = |place, _: &Object| (place == inner.place).then(|| new.clone());
                    let whole = if inner.place == arm.place {
                        new.clone()
                    } else {
                        super::subject::changed(&arm.form, false, &change)
                    };
                    (cost - 0.8, whole)
                }));
            }
        }
        found.extend(self.larger(subject, site).into_iter().map(|(cost, it)| (cost - 1.4, it)));
        found.extend(self.constants.iter().map(|it| (0.2, call("LIST", [it]))));
        let unary = self.functions.iter().filter(|it| it.1 == 1).map(|it| it.0).take(4);
        found.extend(
            iproduct!(unary.chain([sym!("-")]).collect_vec(), &pieces)
                .map(|(name, it)| (0.4, Object::form(name, [it.clone()]))),
        );
        distinct(found, &site.form)
    }
}

fn other_fields(subject: &Inspected, loader: &Loader) -> Vec<(Symbol, Symbol, Object)> {
    let bindings = subject.body.subterms().flat_map(|it| match it.kind() {
        TermKind::Let(bindings, _) => &bindings[..],
        _ => &[],
    });
    let others = |(name, value): &(Symbol, Term)| {
        let (record, _) = name.name().rsplit_once('.')?;
        let TermKind::Var(whole) = value.children().exactly_one().ok()?.kind() else { return None };
        let accessor = loader.world().function(value.callees().next()?).name;
        let other = |(accessor, field): (Symbol, &str)| {
            let other = subject.function.package.intern(&format!("{record}.{field}"));
            (*name, other, Object::form(accessor, [(*whole).into()]))
        };
        Some(loader.fields_beside(&subject.function, accessor).into_iter().map(other).collect_vec())
    };
    bindings.filter_map(others).flatten().collect()
}

/// Without one of its arguments or clauses.
fn shortened(call: &Object) -> Vec<Costed> {
    let items = call.iter().cloned().collect_vec();
    let is_variadic = matches!(
        call.car().as_symbol().map_or("", Symbol::name),
        "AND"
            | "OR"
            | "+"
            | "*"
            | "APPEND"
            | "LIST"
            | "LIST*"
            | "COND"
            | "LOGAND"
            | "LOGIOR"
            | "^"
            | "V"
    );
    let without = |at: usize| {
        (
            2.0 + 0.06 * items[at].conses() as f64,
            Object::list([&items[..at], &items[at + 1..]].concat()),
        )
    };
    (1..items.len())
        .filter(|_| is_variadic && (4..=40).contains(&items.len()))
        .map(without)
        .collect()
}

/// The cheapest first.
fn distinct(found: Vec<Costed>, old: &Object) -> Vec<Costed> {
    let sorted = found.into_iter().sorted_by(|a, b| a.0.total_cmp(&b.0));
    sorted.filter(|it| it.1 != *old).unique_by(|it| it.1.clone()).collect()
}
