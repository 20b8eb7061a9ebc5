//! A function under suspicion, and the subterms of it that its author wrote.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::budget::{Meter, deep};
use crate::lisp::{Object, Symbol, form_length, sym};
use crate::load::{Loader, OwnFunction};
use crate::logic::{Term, TermKind};
use crate::source::{Place, Span};

/// A bit for each subject of a diagnosis.
pub type InspectedSet = u128;

pub struct Inspected {
    pub function: OwnFunction,
    /// The body as written.
    pub form: Object,
    /// Its translation, in which every site has a placed source.
    pub body: Term,
    pub sites: IndexMap<Place, Subterm>,
    /// The whole event.
    pub span: Span,
    /// How much less likely than another function it is to be at fault, as a logarithm.
    pub trust: f64,
}

#[derive(Clone)]
pub struct Subterm {
    pub place: Place,
    pub form: Object,
    pub term: Term,
    /// The variables that it may use.
    pub scope: Vec<Symbol>,
    /// The nearest site around it.
    pub parent: Option<Place>,
    pub position: Position,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// Only its truth counts.
    Test,
    /// The body, or what a conditional gives.
    Arm,
    Operand,
}

impl Inspected {
    /// `None` if the text of its body cannot be found.
    pub fn new(
        function: OwnFunction,
        trust: f64,
        loader: &mut Loader,
        meter: &Meter,
    ) -> Option<Inspected> {
        let location = loader.world().sources.locate(function.place);
        let length = form_length(&location.file.bytes[location.offset..])?;
        let span =
            Span { start: function.place, end: location.file.place(location.offset + length) };
        let (form, formals) = function.body()?;
        let body = loader.body_term(&function, &form)?;
        let mut subject = Inspected { function, form, body, sites: IndexMap::new(), span, trust };
        subject.find_sites(&formals);
        // An atom has no place of its own, so each is wrapped in a form that does, and means it.
        let mut atoms = FxHashSet::default();
        for site in subject.sites.values() {
            let is_plain = matches!(site.term.kind(), TermKind::Call(_, parts) | TermKind::Primitive(_, parts)
                if parts.iter().map(Term::source).eq(site.form.cdr().iter().map(Some)));
            for place in subject.atoms_in(&site.form) {
                let size = site.term.subterms().count();
                meter.spend(if is_plain { 1 } else { 10 + size as u64 }).ok()?;
                let is_term = || {
                    let marked = marked(&site.form, &|it| it == place);
                    let term = loader.term_within(&subject.function, &site.scope, &marked)?;
                    let is_mark = |it: &Term| it.source().and_then(Object::place) == Some(place);
                    Some(term.subterms().count() == size && term.subterms().any(is_mark))
                };
                if (is_plain && site.form.tails().any(|it| it.place() == Some(place)))
                    || Some(true) == { is_term }()
                {
                    atoms.insert(place);
                }
            }
        }
        let marked = marked(&subject.form, &|place| atoms.contains(&place));
        subject.body = loader.body_term(&subject.function, &marked)?;
        meter.spend(2 * subject.body.subterms().count() as u64).ok()?;
        subject.find_sites(&formals);
        (!subject.sites.is_empty()).then_some(subject)
    }

    fn find_sites(&mut self, formals: &[Symbol]) {
        let mut written = IndexMap::new();
        collect_written(&self.form, self.form.place(), &mut written);
        written.retain(|place, _| self.span.contains(*place));
        self.sites.clear();
        let mut pending = vec![(self.body.clone(), formals.to_vec(), None, Position::Arm)];
        while let Some((term, scope, mut parent, position)) = pending.pop() {
            let place = term.source().and_then(Object::place);
            if let Some((&place, form)) = place.and_then(|it| written.get_key_value(&it)) {
                let (form, term, scope) = (form.clone(), term.clone(), scope.clone());
                self.sites.entry(place).or_insert(Subterm {
                    place,
                    form,
                    term,
                    scope,
                    parent,
                    position,
                });
                parent = Some(place);
            }
            let arm = if position == Position::Test { position } else { Position::Arm };
            for (index, child) in term.children().collect_vec().into_iter().enumerate().rev() {
                let mut scope = scope.clone();
                let position = match term.kind() {
                    TermKind::If(_) if index == 0 => Position::Test,
                    TermKind::If(_) | TermKind::Or(_) => arm,
                    TermKind::Let(bindings, _) if index == bindings.len() => {
                        scope.retain(|name| bindings.iter().all(|it| it.0 != *name));
                        scope.extend(bindings.iter().map(|it| it.0));
                        position
                    }
                    _ => Position::Operand,
                };
                pending.push((child.clone(), scope, parent, position));
            }
        }
    }

    /// The places of the atoms in `form` that are in no site within it.
    fn atoms_in(&self, form: &Object) -> Vec<Place> {
        let tails = form.tails().enumerate().filter(|_| form.car() != &sym!("QUOTE").into());
        let within = |(index, tail): (usize, &Object)| match tail.car() {
            part if part.place().is_some_and(|it| self.sites.contains_key(&it)) => Vec::new(),
            part if part.is_cons() => deep(|| self.atoms_in(part)),
            _ => {
                tail.place().filter(|it| index > 0 && self.span.contains(*it)).into_iter().collect()
            }
        };
        tails.flat_map(within).collect()
    }

    /// The body with `new` for the site at `place`.
    pub fn body_with(&self, place: Place, new: &Term) -> Term {
        let outer = std::iter::successors(Some(place), |it| self.sites[it].parent).collect_vec();
        exchanged(&self.body, &|site| match site {
            _ if site == place => Some(Some(new.clone())),
            _ => (self.sites.contains_key(&site) && !outer.contains(&site)).then_some(None),
        })
    }
}

/// `change` gives a new term for a place, or says to leave all of it, or else nothing.
fn exchanged(term: &Term, change: &dyn Fn(Place) -> Option<Option<Term>>) -> Term {
    match term.source().and_then(Object::place).and_then(change) {
        Some(new) => new.unwrap_or_else(|| term.clone()),
        None => term.map_children(|child| exchanged(child, change)),
    }
}

fn collect_written(form: &Object, place: Option<Place>, written: &mut IndexMap<Place, Object>) {
    written.extend(
        form.place().or(place).filter(|it| !written.contains_key(it)).map(|it| (it, form.clone())),
    );
    for (index, tail) in form.tails().enumerate() {
        deep(|| {
            collect_written(
                tail.car(),
                tail.place().filter(|_| index > 0 && !tail.car().is_cons()),
                written,
            )
        });
    }
}

fn marked(form: &Object, is_marked: &dyn Fn(Place) -> bool) -> Object {
    changed(form, true, &|place, old| {
        let mark = || Object::cons_at(sym!("AND").into(), Object::list([old.clone()]), Some(place));
        (!old.is_cons() && is_marked(place)).then(mark)
    })
}

/// `form` with its parts replaced where `change` gives something for their places. The lists
/// around them keep their own places only if `keeps_places`.
pub fn changed(
    form: &Object,
    keeps_places: bool,
    change: &dyn Fn(Place, &Object) -> Option<Object>,
) -> Object {
    fn within(
        form: &Object,
        keeps: bool,
        change: &dyn Fn(Place, &Object) -> Option<Object>,
    ) -> Option<Object> {
        if let Some(new) = form.place().and_then(|place| change(place, form)) {
            return Some(new);
        }
        let part = |(index, tail): (usize, &Object)| match tail.car() {
            part if part.is_cons() => deep(|| within(part, keeps, change)),
            atom => change(tail.place().filter(|_| index > 0)?, atom),
        };
        let parts = form.tails().enumerate().map(part).collect_vec();
        parts.iter().any(Option::is_some).then(|| {
            let tails = form.tails().zip(parts).collect_vec();
            tails.into_iter().rfold(form.final_cdr().clone(), |rest, (tail, new)| {
                let part = new.unwrap_or_else(|| tail.car().clone());
                Object::cons_at(part, rest, tail.place().filter(|_| keeps))
            })
        })
    }
    within(form, keeps_places, change).unwrap_or_else(|| form.clone())
}
