//! Values as their owners would write them: a product by its maker, a stobj by the fields that are set.
//!
//! Makers are found by the libraries' conventions for names. One is used only if its constructor gives
//! back the very value from what the accessors read.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::{Meter, deep};
use crate::eval::{EntryPoint, Machine};
use crate::lisp::{Object, Symbol, sym};
use crate::load::dialects::acl2s::Host;
use crate::load::{Claim, Loader};
use crate::logic::{Conjecture, RecordTypes, Term, TermKind};

const MAX_MAKERS: usize = 200;
const MAX_CONSES: usize = 500;
const MAX_CELLS_SET: usize = 64;
const FUEL: u64 = 20_000;

struct Maker {
    name: Symbol,
    fields: Vec<Symbol>,
    /// Gives the list of the fields of its argument, if it builds that of them.
    reader: EntryPoint,
}

impl Loader {
    /// Forms for those of `values` whose variables have a type with a better way to write them.
    pub fn spellings(
        &mut self,
        conjecture: &Conjecture,
        claim: &Claim,
        values: &[Object],
    ) -> Vec<(Symbol, Object)> {
        let guards = conjecture.hints.iter().flat_map(|it| &it.guards);
        let types = conjecture.hypotheses.iter().chain(guards).collect_vec();
        let spell = |(name, value): (&Symbol, &Object)| {
            value.is_cons().then_some(())?;
            let test = types.iter().find(
                |it| matches!(it.kind(), TermKind::Call(_, parts) if *parts == [Term::var(*name)]),
            )?;
            let as_stobj = self.as_stobj(*name, test, value, claim);
            Some((*name, as_stobj.or_else(|| self.with_makers(test, value, claim))?))
        };
        conjecture.variables.iter().zip(values).filter_map(spell).collect()
    }

    /// If `test` calls a stobj's recogniser, or `name` is a stobj's: its creator, and then each field's
    /// updater, initial form, length and resizer.
    pub(super) fn stobj_layout(
        &mut self,
        name: Symbol,
        test: &Term,
        claim: &Claim,
    ) -> Option<Object> {
        let owners = [self.world.function(test.callees().next()?).name, name];
        let companions = owners.map(|it| self.naming().affixed("", it, " layout"));
        let companion =
            companions.into_iter().find(|it| self.names.get(*it, claim.time).is_some())?;
        let layout = self.term_over(&Object::form(companion, []), &[], claim)?;
        layout.as_constant().cloned()
    }

    fn as_stobj(
        &mut self,
        name: Symbol,
        test: &Term,
        value: &Object,
        claim: &Claim,
    ) -> Option<Object> {
        let layout = self.stobj_layout(name, test, claim)?;
        let (creator, fields) = (layout.car(), layout.cdr());
        (value.is_true_list() && value.iter().count() == fields.iter().count()).then_some(())?;
        let mut updates = Vec::new();
        for (field, held) in fields.iter().zip(value.iter()) {
            let (updater, initial, length) =
                (field.car().as_symbol()?, field.nth(1).nth(1), field.nth(2));
            let form = |it| self.world.records.form_of(it);
            // A nested stobj has no constant for its initial value, and a table no updater for all of it.
            (*field.nth(1).car() == sym!("QUOTE").into() || field.nth(1).is_nil() && held.is_nil())
                .then_some(())?;
            if length.is_nil() {
                updates.extend((held != initial).then(|| (updater, vec![form(held)])));
            } else {
                held.is_true_list().then_some(())?;
                let set = held.iter().zip(0..).filter(|it| it.0 != initial).take(MAX_CELLS_SET + 1);
                updates.extend(set.map(|(it, at)| (updater, vec![Object::Int(at), form(it)])));
                let size = Object::Int(held.iter().count() as i64);
                if size != *length {
                    let resizer = field.nth(3).as_symbol().filter(|it| *it != Symbol::NIL)?;
                    updates.push((resizer, vec![size]));
                }
            }
        }
        let update = |inner, (updater, arguments): (Symbol, Vec<Object>)| {
            Object::form(updater, arguments.into_iter().chain([inner]))
        };
        (updates.len() <= MAX_CELLS_SET)
            .then(|| updates.into_iter().rfold(Object::list([creator.clone()]), update))
    }

    fn with_makers(&mut self, test: &Term, value: &Object, claim: &Claim) -> Option<Object> {
        (value.conses() <= MAX_CONSES).then_some(())?;
        let world = self.world.clone();
        let names = world
            .reachable(test)
            .into_iter()
            .map(|id| world.function(id))
            .filter(|it| !it.built_in);
        let stems = names
            .filter_map(|it| it.name.name().strip_suffix("P"))
            .map(|it| it.trim_end_matches('-'));
        let stems: FxHashMap<&str, usize> = stems.unique().zip(0..).collect();
        let rank = |name: &'static str| {
            std::iter::successors(Some(name), |it| Some(it.rsplit_once('-')?.0))
                .find_map(|it| stems.get(it).copied())
        };
        let constructors = self.names.visible(claim.time).filter_map(|it| {
            let name = it.name.name().strip_prefix("MAKE-")?;
            Some((rank(name)?, it.name, world.packages.get(it.name.package_name())?.intern(name)))
        });
        let constructors = constructors.sorted_by_key(|it| it.0).take(MAX_MAKERS).collect_vec();
        let mut machine = Machine::new(world.clone(), Meter::unlimited());
        let makers = constructors.into_iter().filter_map(|(_, name, constructor)| {
            let fields = self.names.get(constructor, claim.time)?.defun()?.formals.clone();
            let accessor =
                |it: &Symbol| self.naming().affixed("", constructor, &format!("->{}", it.name()));
            let parts = fields
                .iter()
                .map(|it| Object::form(accessor(it), [sym!("X").into()]))
                .collect_vec();
            let is_built = Object::form(
                sym!("EQUAL"),
                [Object::form(constructor, parts.clone()), sym!("X").into()],
            );
            let form = Object::form(
                sym!("AND"),
                [is_built, Object::form(sym!("LIST"), [Object::T].into_iter().chain(parts))],
            );
            let reader = self.term_over(&form, &[sym!("X")], claim)?;
            Some(Maker { name, fields, reader: machine.compile(&reader, &[sym!("X")]) })
        });
        made(value, &makers.collect_vec(), &mut machine, &world.records)
    }
}

/// `None` if no part of `value` is a product.
fn made(
    value: &Object,
    makers: &[Maker],
    machine: &mut Machine,
    records: &RecordTypes,
) -> Option<Object> {
    value.is_cons().then_some(())?;
    let read = |it: &Maker| machine.run(it.reader, std::slice::from_ref(value), FUEL).ok();
    let found = makers.iter().map(read).zip(makers).find_map(|(read, it)| {
        // A product of one field may be that very field.
        Some((read.filter(|it| it.is_cons() && !it.cdr().iter().contains(value))?, it))
    });
    let mut part = |it: &Object| deep(|| made(it, makers, machine, records));
    if let Some((read, maker)) = found {
        let fields = maker.fields.iter().zip(read.cdr().iter());
        let pair = |(name, it): (&Symbol, &Object)| {
            [Symbol::keyword(name.name()).into(), part(it).unwrap_or_else(|| records.form_of(it))]
        };
        return Some(Object::form(maker.name, fields.flat_map(pair).collect_vec()));
    }
    let (car, cdr) = (part(value.car()), part(value.cdr()));
    (car.is_some() || cdr.is_some()).then_some(())?;
    let car = car.unwrap_or_else(|| records.form_of(value.car()));
    Some(match cdr {
        Some(rest) if *rest.car() == sym!("LIST").into() => {
            Object::form(sym!("LIST"), [car].into_iter().chain(rest.cdr().iter().cloned()))
        }
        None if value.cdr().is_nil() => Object::form(sym!("LIST"), [car]),
        _ => Object::form(sym!("CONS"), [car, cdr.unwrap_or_else(|| records.form_of(value.cdr()))]),
    })
}
