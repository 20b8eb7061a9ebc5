//! The record types of a world, by which values are written as their owners would write them.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Bindings;
use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};

/// A larger value may share its parts, and be too large to walk.
const MAX_BUILT_CONSES: usize = 1 << 22;

/// A list of so many elements, nearly all of them alike, is written by its exceptions.
const LONG_LIST: usize = 32;
const MAX_EXCEPTIONS: usize = 32;

/// A record is an alist from keywords, with `:0tag` bound to its constructor's name.
#[derive(Clone, Debug)]
pub struct RecordType {
    pub constructor: Symbol,
    /// Keywords, in the order of the constructor's arguments.
    pub fields: Vec<Symbol>,
}

#[derive(Clone, Debug, Default)]
pub struct RecordTypes(boxcar::Vec<RecordType>);

impl RecordTypes {
    pub fn add(&self, record: RecordType) {
        self.0.push(record);
    }

    /// Whether `name` is that of a record and one of its fields.
    pub fn has_accessor(&self, name: Symbol) -> bool {
        self.0.iter().any(|(_, record)| {
            let field = name
                .name()
                .strip_prefix(record.constructor.name())
                .and_then(|it| it.strip_prefix('-'));
            record.fields.iter().any(|it| Some(it.name()) == field)
        })
    }

    /// A form whose value is `value`: a constant, but with calls for the records and the long uniform lists
    /// in it, and for the atoms that could not be pasted into ACL2.
    pub fn form_of(&self, value: &Object) -> Object {
        let built = (value.conses() <= MAX_BUILT_CONSES).then(|| self.built(value));
        built.flatten().unwrap_or_else(|| value.as_constant_form())
    }

    /// `None` if `value` needs no call.
    fn built(&self, value: &Object) -> Option<Object> {
        if !value.is_cons() {
            return spelled_out(value);
        }
        if let Some(call) = self.constructed(value).or_else(|| self.by_exceptions(value)) {
            return Some(call);
        }
        // A record in the `cdr` reads like more elements, as in an entry of a map.
        let mut parts = Vec::new();
        let mut rest = value;
        while rest.is_cons() && self.record_of(rest).is_none() {
            parts.push(rest.car());
            rest = rest.cdr();
        }
        parts.extend((!rest.is_nil()).then_some(rest));
        let built: Vec<_> = parts.iter().map(|part| deep(|| self.built(part))).collect();
        built.iter().any(Option::is_some).then(|| {
            let head = match parts.len() {
                _ if rest.is_nil() => sym!("LIST"),
                2 => sym!("CONS"),
                _ => sym!("LIST*"),
            };
            let each = parts.iter().zip(built.iter().cloned());
            Object::form(
                head,
                each.map(|(part, form)| form.unwrap_or_else(|| part.as_constant_form())),
            )
        })
    }

    fn by_exceptions(&self, list: &Object) -> Option<Object> {
        (list.conses() >= LONG_LIST).then_some(())?;
        let most =
            list.iter().take(LONG_LIST).counts().into_iter().find(|it| 2 * it.1 > LONG_LIST)?.0;
        let length = list.iter().count();
        let others =
            list.iter().zip(0..).filter(|it| it.0 != most).take(MAX_EXCEPTIONS + 1).collect_vec();
        (length >= LONG_LIST
            && others.len() <= MAX_EXCEPTIONS.min(length / 8)
            && list.is_true_list())
        .then_some(())?;
        let form = |it| deep(|| self.form_of(it));
        let filling =
            [Object::Int(length as i64), Symbol::keyword("INITIAL-ELEMENT").into(), form(most)];
        Some(
            others.into_iter().rfold(
                Object::form(sym!("MAKE-LIST"), filling),
                |inner, (it, at)| {
                    Object::form(sym!("UPDATE-NTH"), [Object::Int(at), form(it), inner])
                },
            ),
        )
    }

    fn constructed(&self, value: &Object) -> Option<Object> {
        let record = self.record_of(value)?;
        let entries =
            value.iter().filter_map(|entry| Some((entry.car().as_symbol()?, entry.cdr())));
        let entries: Bindings<_> = entries.collect();
        let field =
            |key: &Symbol| entries.get(*key).map_or(Object::NIL, |it| deep(|| self.form_of(it)));
        Some(Object::form(record.constructor, record.fields.iter().map(field)))
    }

    /// The type whose constructor builds exactly `value`: keys rise, and none is bound to `nil`.
    fn record_of(&self, value: &Object) -> Option<&RecordType> {
        let tag = value.car();
        let key = tag.car().as_symbol()?;
        let name = tag.cdr().as_symbol().filter(|_| key.is_keyword() && key.name() == "0TAG")?;
        let record = self.0.iter().map(|(_, it)| it).filter(|it| it.constructor == name).last()?;
        let fields = FxHashSet::from_iter(&record.fields);
        let field = |entry: &Object| {
            entry.car().as_symbol().filter(|key| fields.contains(key) && !entry.cdr().is_nil())
        };
        let keys = value.cdr().iter().map(field).collect::<Option<Vec<_>>>()?;
        let is_sorted = keys.is_sorted_by(|a, b| a.name() < b.name());
        (is_sorted && value.is_true_list()).then_some(record)
    }
}

/// A terminal shows a control code as an escape, and sends a code above 127 as two characters.
fn spelled_out(atom: &Object) -> Option<Object> {
    let is_plain = |code: &u8| (b' '..=b'~').contains(code);
    let character = |code: u8| match code {
        b' '..=b'~' | b'\n' | b'\t' => Object::Char(code),
        _ => Object::form(sym!("CODE-CHAR"), [Object::Int(code.into())]),
    };
    let string = |codes: &[u8]| {
        let characters = Object::form(sym!("LIST"), codes.iter().copied().map(character));
        Object::form(sym!("COERCE"), [characters, Object::from(sym!("STRING")).quoted()])
    };
    match atom {
        Object::Char(code) => Some(character(*code)).filter(Object::is_cons),
        Object::String(codes) if !codes.iter().all(is_plain) => Some(string(codes)),
        Object::Symbol(symbol) if !symbol.name().bytes().all(|code| is_plain(&code)) => {
            let codes: Vec<u8> = symbol.name().chars().map(|c| c as u8).collect();
            let package = symbol.package_name().as_bytes().to_vec().into();
            Some(Object::form(sym!("INTERN$"), [string(&codes), package]))
        }
        _ => None,
    }
}
