//! Reads the type expressions of one `defdata`.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{DataType, NumberRange, RecordField};
use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::load::dialects::acl2s::Host;
use crate::load::syntax::{self, name_of, show};
use crate::load::{Result, unknown};
use crate::source::{Diagnostic, Place};

/// Types that are defined together, and may mention each other.
pub struct TypeGroup {
    /// First those that head a definition, then those that are parts of one.
    pub members: Vec<GroupMember>,
    pub definitions: usize,
    pub place: Place,
    /// Whether a constant such as `*c*` stands as a type.
    pub names_constant: bool,
}

pub struct GroupMember {
    pub name: Symbol,
    pub recogniser: Symbol,
    pub of: DataType,
    /// False of a part of another member that only needed a function of its own.
    pub is_named: bool,
}

struct TypeParser<'a> {
    host: &'a mut dyn Host,
    members: Vec<GroupMember>,
    names_constant: bool,
}

impl TypeGroup {
    pub fn parse(host: &mut dyn Host, event: &Object, place: Place) -> Result<TypeGroup> {
        let definitions = match event.nth(1).is_cons() {
            true => {
                let rest = event.cdr().tails().find(|tail| !tail.car().is_cons());
                check_options(rest.unwrap_or(&Object::NIL), place)?;
                event.cdr().iter().take_while(|it| it.is_cons()).collect()
            }
            false => vec![event.cdr()],
        };
        let mut parser = TypeParser { host, members: Vec::new(), names_constant: false };
        for definition in &definitions {
            let place = definition.place().unwrap_or(place);
            if !definition.cdr().is_cons() {
                return Err(Diagnostic::new("a name and a type were expected", place));
            }
            check_options(definition.cdr().cdr(), place)?;
            parser.declare(type_name(definition.car(), place)?, true, place)?;
        }
        for (index, definition) in definitions.iter().enumerate() {
            parser.members[index].of = parser.whole(definition.cdr(), place)?;
        }
        let TypeParser { members, names_constant, .. } = parser;
        let group = TypeGroup { members, definitions: definitions.len(), place, names_constant };
        match (0..definitions.len()).find(|&index| group.is_circular(index)) {
            Some(index) => {
                let message = format!("{} is defined as itself", group.members[index].name);
                Err(Diagnostic::new(message, definitions[index].place().unwrap_or(place))
                    .with_help("a type may mention itself only inside a cons, list or record"))
            }
            None => Ok(group),
        }
    }

    /// Whether its recogniser would call itself on the same object.
    fn is_circular(&self, index: usize) -> bool {
        let (mut pending, mut seen) =
            (vec![&self.members[index].of], vec![false; self.members.len()]);
        while let Some(next) = pending.pop() {
            match next {
                DataType::Union(parts) => pending.extend(parts),
                DataType::Sibling(other) if !std::mem::replace(&mut seen[*other], true) => {
                    pending.push(&self.members[*other].of)
                }
                _ => {}
            }
        }
        seen[index]
    }
}

pub fn type_name(form: &Object, place: Place) -> Result<Symbol> {
    let is_legal = |it: &Symbol| !syntax::is_self_evaluating(*it) && !syntax::is_constant_name(*it);
    let fault = || Diagnostic::new(format!("{} cannot be the name of a type", show(form)), place);
    form.as_symbol().filter(is_legal).ok_or_else(fault)
}

pub fn unknown_type(
    form: &Object,
    names: impl Iterator<Item = &'static str>,
    place: Place,
) -> Diagnostic {
    let fault = Diagnostic::new(format!("{} is not a type", show(form)), place);
    let Some(name) = form.as_symbol() else { return fault };
    fault.with_help(match unknown::nearest(name.name(), names.sorted()) {
        Some(guess) => format!("did you mean {guess}?"),
        None => "define it first, or quote it if it is a constant".to_owned(),
    })
}

/// Options steer only testing and proofs.
fn check_options(options: &Object, place: Place) -> Result<()> {
    let place = options.place().unwrap_or(place);
    if !syntax::is_keyword_list(options) {
        let message = format!("a definition has one type, but {} follows", show(options.car()));
        return Err(Diagnostic::new(message, place).with_help("join alternatives with `oneof`"));
    }
    Ok(())
}

fn cons(car: DataType, cdr: DataType) -> DataType {
    match (car, cdr) {
        (DataType::Constant(car), DataType::Constant(cdr)) => {
            DataType::Constant(Object::cons(car, cdr))
        }
        (car, cdr) => DataType::Cons(Box::new([car, cdr])),
    }
}

/// Of equal alternatives the last stays, which decides the enumerator's order.
fn union(parts: Vec<DataType>) -> DataType {
    let is_last = |(i, part): &(usize, &DataType)| !parts[i + 1..].contains(part);
    let kept = parts.iter().enumerate().filter(is_last).map(|(_, part)| part.clone());
    kept.exactly_one().unwrap_or_else(|kept| DataType::Union(kept.collect()))
}

impl TypeParser<'_> {
    fn declare(&mut self, name: Symbol, is_named: bool, place: Place) -> Result<usize> {
        if self.members.iter().any(|member| member.name == name) {
            return Err(Diagnostic::new(format!("{name} is defined twice"), place));
        }
        let recogniser = self.host.derived_name("", name, "P");
        self.members.push(GroupMember {
            name,
            recogniser,
            of: DataType::Union(Vec::new()),
            is_named,
        });
        Ok(self.members.len() - 1)
    }

    /// The type that `holder` starts with, as a part of another.
    fn part(&mut self, holder: &Object, place: Place) -> Result<DataType> {
        let whole = deep(|| self.whole(holder, place))?;
        if !matches!(
            whole,
            DataType::List(_) | DataType::Set(_) | DataType::Map(_) | DataType::Record(_)
        ) {
            return Ok(whole);
        }
        let place = holder.place().unwrap_or(place);
        if matches!(whole, DataType::Record(_)) {
            let fault = Diagnostic::new("a record inside another type needs a name", place);
            return Err(fault.with_help("write its name in place of `record`"));
        }
        // The space and the lower case keep the name from any of the user's.
        let suffix = format!(" part {}", self.members.len());
        let name = self.host.derived_name("", self.members[0].name, &suffix);
        let index = self.declare(name, false, place)?;
        self.members[index].of = whole;
        Ok(DataType::Sibling(index))
    }

    fn parts(&mut self, form: &Object, place: Place) -> Result<Vec<DataType>> {
        form.cdr().tails().map(|tail| self.part(tail, place)).collect()
    }

    fn exactly<const N: usize>(&mut self, form: &Object, place: Place) -> Result<[DataType; N]> {
        require_arguments(form, N, N, place)?;
        Ok(self.parts(form, place)?.try_into().expect("the arguments were counted"))
    }

    /// The type that `holder` starts with. An atom has no place but its holder's.
    fn whole(&mut self, holder: &Object, place: Place) -> Result<DataType> {
        let form = holder.car();
        let place = form.place().or(holder.place()).unwrap_or(place);
        if !form.is_cons() {
            return self.atom(form, place);
        }
        if !form.is_true_list() && form.car().as_symbol().is_some() && !form.cdr().is_cons() {
            // `(label . type)`
            return self.atom(form.cdr(), place);
        }
        Ok(match name_of(form.car()) {
            "QUOTE" => {
                require_arguments(form, 1, 1, place)?;
                DataType::Constant(form.nth(1).clone())
            }
            "ENUM" | "MEMBER" => self.enumeration(form, place)?,
            "RANGE" => self.range(form, place)?,
            "ONEOF" | "ANYOF" | "OR" | "V" => {
                require_arguments(form, 1, usize::MAX, place)?;
                union(self.parts(form, place)?)
            }
            "CONS" => self.exactly(form, place).map(|[car, cdr]| cons(car, cdr))?,
            "ACONS" => self.exactly(form, place).map(|[k, v, rest]| cons(cons(k, v), rest))?,
            head @ ("LIST" | "LIST*") => {
                require_arguments(form, usize::from(head == "LIST*"), usize::MAX, place)?;
                let mut parts = self.parts(form, place)?;
                let end =
                    parts.pop_if(|_| head == "LIST*").unwrap_or(DataType::Constant(Object::NIL));
                parts.into_iter().rfold(end, |rest, part| cons(part, rest))
            }
            "LISTOF" => self.exactly(form, place).map(|[it]| DataType::List(it.into()))?,
            "ALISTOF" => {
                self.exactly(form, place).map(|[k, v]| DataType::List(cons(k, v).into()))?
            }
            "SET" => self.exactly(form, place).map(|[it]| DataType::Set(it.into()))?,
            "MAP" => DataType::Map(self.exactly(form, place)?.into()),
            "RECORD" => DataType::Record(self.fields(form, place)?),
            _ => self.constructor(form, place)?,
        })
    }

    fn atom(&mut self, form: &Object, place: Place) -> Result<DataType> {
        let Some(name) = form.as_symbol().filter(|it| !syntax::is_self_evaluating(*it)) else {
            return Ok(DataType::Constant(form.clone()));
        };
        if syntax::is_constant_name(name) {
            self.names_constant = true;
            return self.host.evaluate(form, place).map(DataType::Constant);
        }
        let sibling = self.members.iter().position(|member| member.name == name);
        let known = || self.host.known_type(name, self.host.now()).map(DataType::Known);
        sibling.map(DataType::Sibling).or_else(known).ok_or_else(|| {
            let own = self.members.iter().map(|member| member.name.name());
            unknown_type(form, self.host.type_names(self.host.now()).chain(own), place)
        })
    }

    fn enumeration(&mut self, form: &Object, place: Place) -> Result<DataType> {
        require_arguments(form, 1, 1, place)?;
        let list = self.host.evaluate(form.nth(1), place)?;
        if !list.is_cons() || !list.is_true_list() {
            let message = format!("an enumeration needs a non-empty list, not {}", show(&list));
            return Err(Diagnostic::new(message, place));
        }
        let members = list.iter().collect_vec().into_iter().rev().unique().collect_vec();
        let members = members.into_iter().rev().cloned().map(DataType::Constant);
        Ok(members.exactly_one().unwrap_or_else(|members| DataType::Union(members.collect())))
    }

    fn range(&mut self, form: &Object, place: Place) -> Result<DataType> {
        require_arguments(form, 2, 2, place)?;
        let malformed = |message: String| {
            Diagnostic::new(message, place).with_help("write it like (range integer (0 <= _ < 10))")
        };
        let is_integer = match name_of(form.nth(1)) {
            "INTEGER" | "INT" => true,
            "RATIONAL" => false,
            _ => return Err(malformed(format!("there is no range of {}", show(form.nth(1))))),
        };
        let words = form.nth(2).iter().collect_vec();
        let is_blank = |it: &Object| name_of(it) == "_";
        let sides = match words[..] {
            [a, left, it, right, b] if is_blank(it) => vec![(a, left, true), (b, right, false)],
            [a, left, it] if is_blank(it) => vec![(a, left, true)],
            [it, right, b] if is_blank(it) => vec![(b, right, false)],
            _ => return Err(malformed(format!("{} gives no bounds", show(form.nth(2))))),
        };
        let mut range = NumberRange { is_integer, low: None, high: None };
        for (bound, relation, is_left) in sides {
            let end = match name_of(relation) {
                "<" | "<=" if is_left => &mut range.low,
                ">" | ">=" if !is_left => &mut range.low,
                "<" | "<=" | ">" | ">=" => &mut range.high,
                _ => return Err(malformed(format!("{} is not a comparison", show(relation)))),
            };
            let bound = self.host.evaluate(bound, place)?;
            if end.is_some() {
                return Err(malformed("both bounds are on the same side".to_owned()));
            } else if bound.is_integer() || (bound.is_rational() && !is_integer) {
                *end = Some((bound, !name_of(relation).ends_with('=')));
            } else if !bound.is_nil() {
                return Err(malformed(format!("{} cannot bound this range", show(&bound))));
            }
        }
        Ok(DataType::Range(range))
    }

    fn fields(&mut self, form: &Object, place: Place) -> Result<Vec<RecordField>> {
        require_arguments(form, 0, usize::MAX, place)?;
        let (mut fields, mut names) = (Vec::new(), FxHashSet::from_iter([super::record::TAG]));
        for tail in form.cdr().tails() {
            let (field, place) = (tail.car(), tail.place().unwrap_or(place));
            let name = field.car().as_symbol().filter(|it| !syntax::is_self_evaluating(*it));
            let Some(name) = name.filter(|_| is_label(field) || field.cdr().cdr().is_cons()) else {
                let fault = Diagnostic::new(format!("{} is not a field", show(field)), place);
                return Err(fault.with_help("write it like (name . type), with a dot"));
            };
            if !names.insert(name.name()) {
                return Err(Diagnostic::new(format!("the field {name} is there twice"), place));
            }
            fields.push(RecordField {
                name,
                of: self.part(&Object::list([field.cdr().clone()]), place)?,
            });
        }
        Ok(fields)
    }

    /// `(name (field . type) ...)`, a record with a name of its own.
    fn constructor(&mut self, form: &Object, place: Place) -> Result<DataType> {
        if !form.cdr().is_cons() || !form.cdr().iter().all(is_label) {
            let fault = Diagnostic::new(format!("{} is not a type", show(form)), place);
            return Err(fault.with_help(
                "types are built with oneof, enum, range, cons, list, listof, alistof, map and record",
            ));
        }
        let name = type_name(form.car(), place)?;
        let own = self.members.iter().position(|member| member.name == name);
        if own.is_some() {
            return Ok(DataType::Record(self.fields(form, place)?));
        }
        let index = self.declare(name, true, place)?;
        self.members[index].of = DataType::Record(self.fields(form, place)?);
        Ok(DataType::Sibling(index))
    }
}

/// Whether it has the form `(name . type-name)`.
fn is_label(form: &Object) -> bool {
    form.is_cons() && !form.cdr().is_cons() && !form.cdr().is_nil()
}

fn require_arguments(form: &Object, least: usize, most: usize, place: Place) -> Result<()> {
    let given = form.cdr().iter().count();
    match form.car().as_symbol() {
        _ if !form.is_true_list() => {
            Err(Diagnostic::new(format!("{} has a stray dot", show(form)), place))
        }
        Some(head) if !(least..=most).contains(&given) => {
            let head = Symbol::acl2(head.name());
            Err(Diagnostic::new(syntax::wrong_arity(head, least, most, given), place))
        }
        _ => Ok(()),
    }
}
