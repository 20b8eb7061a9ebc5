//! `defbitstruct`: an integer whose slices are fields. Only built-ins do the slicing, so that no
//! book is needed.

use std::rc::Rc;

use itertools::Itertools;
use num_bigint::BigInt;

use super::fixtype::Fixtypes;
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::arguments::{Arguments, fault, symbol};
use crate::load::dialects::std_util::record;
use crate::load::dialects::{Naming, recorded};
use crate::load::syntax::show;
use crate::load::template::{all, form};

/// Masks are spelt out, so a width is limited.
const MAX_WIDTH: usize = 1 << 16;

#[derive(Clone)]
pub struct BitType {
    name: Symbol,
    pred: Symbol,
    width: usize,
    is_signed: bool,
    /// The fixer, if some integers of this width are not of the type.
    partial_fix: Option<Symbol>,
    /// The accessor and the updater of each field.
    fields: Vec<[Symbol; 2]>,
}

struct BitField {
    name: Symbol,
    accessor: Symbol,
    updater: Symbol,
    kind: Rc<BitType>,
    low: usize,
    options: Arguments,
}

/// The bitstructs so far, oldest first.
#[derive(Clone, Default)]
pub struct BitTypes(Vec<Rc<BitType>>);

fn width(form: &Object) -> Option<usize> {
    usize::try_from(form.as_integer()?).ok().filter(|it| (1..=MAX_WIDTH).contains(it))
}

fn ones(count: usize) -> BigInt {
    (BigInt::from(1) << count) - 1
}

fn shifted(term: Object, by: i64) -> Object {
    if by == 0 { term } else { form!("(ash $term $by)", term, by = Object::Int(by)) }
}

impl BitTypes {
    /// Takes a type from the record that the real macro made.
    pub fn note(&mut self, record: &Object) {
        let name = |record, key| recorded(record, key).as_symbol();
        let fields = recorded(record, "FIELDS").iter();
        let fields = fields.filter(|it| recorded(it, "SUBFIELD-HIERARCHY").is_nil());
        let field = |it| Some([name(it, "ACCESSOR")?, name(it, "UPDATER")?]);
        let noted = || {
            Some(Rc::new(BitType {
                name: name(record, "NAME")?,
                pred: name(record, "PRED")?,
                width: width(recorded(record, "WIDTH"))?,
                is_signed: !recorded(record, "SIGNEDP").is_nil(),
                partial_fix: name(record, "FIX").filter(|_| recorded(record, "FULLP").is_nil()),
                fields: fields.map(field).collect::<Option<_>>()?,
            }))
        };
        self.0.extend(noted());
    }

    /// The type with this name or recogniser.
    fn find(&self, wanted: Symbol) -> Result<Rc<BitType>> {
        let base = [["BIT", "BITP"], ["BOOLEAN", "BOOLEANP"]].map(|names| {
            let ([name, pred], fields) = (names.map(Symbol::acl2), Vec::new());
            Rc::new(BitType { name, pred, width: 1, is_signed: false, partial_fix: None, fields })
        });
        let found = base.iter().chain(&self.0).rfind(|it| it.name == wanted || it.pred == wanted);
        found.cloned().ok_or_else(|| fault(format!("{wanted} is not a known bitstruct")))
    }
}

impl BitType {
    fn is_boolean(&self) -> bool {
        self.pred.acl2_name() == "BOOLEANP"
    }

    fn low_bits(&self, term: Object) -> Object {
        form!("(logand $term $mask)", term, mask = Object::from(ones(self.width)))
    }

    /// The object that the low bits of `term` stand for.
    fn decoded(&self, term: Object) -> Object {
        let bits = self.low_bits(term);
        if self.is_boolean() {
            form!("(equal $bits 1)", bits)
        } else if self.is_signed {
            let sign = Object::from(ones(self.width - 1) + 1);
            form!("(- (logxor $bits $sign) $sign)", bits, sign)
        } else {
            bits
        }
    }

    /// The bits of `term`, once it is fixed to this type.
    fn encoded(&self, term: Object) -> Object {
        match (self.pred.acl2_name(), self.partial_fix) {
            ("BOOLEANP", _) => form!("(if $term 1 0)", term),
            ("BITP", _) => form!("(if (equal $term 1) 1 0)", term),
            (_, Some(fix)) => self.low_bits(form!("($fix $term)", fix, term)),
            (_, None) => self.low_bits(term),
        }
    }
}

impl BitField {
    fn read(&self, whole: Object) -> Object {
        self.kind.decoded(shifted(whole, -(self.low as i64)))
    }

    fn placed(&self, value: Object) -> Object {
        shifted(self.kind.encoded(value), self.low as i64)
    }
}

/// A bitstruct that is being defined.
struct BitLayout<'a> {
    naming: Naming<'a>,
    whole: BitType,
    fields: Vec<BitField>,
    fix: Symbol,
    x: Symbol,
}

fn field_functions(naming: Naming, owner: Symbol, field: Symbol) -> (Symbol, Symbol) {
    let suffix = format!("->{}", field.name());
    (naming.affixed("", owner, &suffix), naming.affixed("!", owner, &suffix))
}

fn parse_fields(
    known: &BitTypes,
    naming: Naming,
    owner: Symbol,
    forms: Vec<&Object>,
) -> Result<Vec<BitField>> {
    let mut next = 0;
    let field = |form: &Object| {
        let (name, kind) = (symbol(form.car())?, known.find(symbol(form.nth(1))?)?);
        let options = Arguments::parse(form.cdr().cdr(), &["ACCESSOR UPDATER DEFAULT SUBFIELDS"])?;
        let (accessor, updater) = field_functions(naming, owner, name);
        let accessor = options.name_or("ACCESSOR", accessor)?;
        let (updater, low) = (options.name_or("UPDATER", updater)?, next);
        next += kind.width;
        Ok(BitField { name, accessor, updater, kind, low, options })
    };
    forms.into_iter().map(field).collect()
}

pub fn defbitstruct(fixtypes: &mut Fixtypes, naming: Naming, event: &Object) -> Result<Object> {
    let known = "PRED FIX EQUIV XVAR SIGNEDP INLINE FULLP MSB-FIRST EXTRA-BINDER-NAMES";
    // The real macro too drops what follows `///`.
    let (name, options) = (symbol(event.nth(1))?, Arguments::parse(event.cdr().cdr(), &[known])?);
    let [shape] = options.exactly("a width or a list of fields")?;
    let mut forms = shape.iter().collect_vec();
    if options.is_on("MSB-FIRST") {
        forms.reverse();
    }
    let fields = parse_fields(&fixtypes.bitstructs, naming, name, forms)?;
    let total = fields.last().map_or(shape.clone(), |it| form!("$n", n = it.low + it.kind.width));
    let bad_width = || fault(format!("a width is from 1 to {MAX_WIDTH}, not {}", show(&total)));
    let derived = |key, suffix| options.name_or(key, naming.affixed("", name, suffix));
    let (pred, fix) = (derived("PRED", "-P")?, derived("FIX", "-FIX")?);
    let whole = BitType {
        name,
        pred,
        width: width(&total).ok_or_else(bad_width)?,
        is_signed: options.is_on("SIGNEDP"),
        partial_fix: fields.iter().any(|it| it.kind.partial_fix.is_some()).then_some(fix),
        fields: fields.iter().map(|it| [it.accessor, it.updater]).collect(),
    };
    let x = options.name_or("XVAR", naming.symbol_beside(name, "X"))?;
    let (layout, equiv) =
        (BitLayout { naming, whole, fields, fix, x }, derived("EQUIV", "-EQUIV")?);
    let parts = match layout.fields.is_empty() {
        true => Object::NIL,
        false => layout.parts(equiv, &options)?,
    };
    fixtypes.bitstructs.0.push(Rc::new(layout.whole.clone()));
    Ok(form!(
        "(encapsulate () (logic)
           (defun $pred ($x) $test)
           (defun $fix ($x) $fixed)
           (%deffixtype $name :pred $pred :fix $fix :equiv $equiv :define t)
           @parts)",
        name,
        pred,
        fix,
        equiv,
        x,
        test = layout.recogniser(),
        fixed = layout.fixer(),
        parts,
    ))
}

impl BitLayout<'_> {
    fn recogniser(&self) -> Object {
        let (x, width) = (self.x, self.whole.width);
        let range = match self.whole.is_signed {
            true => form!("(signed-byte-p $width $x)", width, x),
            false => form!("(unsigned-byte-p $width $x)", width, x),
        };
        let test = |it: &BitField| form!("($p $part)", p = it.kind.pred, part = it.read(x.into()));
        let partial = self.fields.iter().filter(|it| it.kind.partial_fix.is_some());
        all([range].into_iter().chain(partial.map(test)))
    }

    fn fixer(&self) -> Object {
        match self.whole.partial_fix {
            Some(_) => self.joined(|it| it.read(self.x.into())),
            None => self.whole.decoded(self.x.into()),
        }
    }

    fn joined(&self, value: impl Fn(&BitField) -> Object) -> Object {
        let parts = self.fields.iter().map(|it| it.placed(value(it))).collect_vec();
        self.whole.decoded(form!("(logior @parts)", parts))
    }

    /// The functions and macros that only a type with fields has.
    fn parts(&self, equiv: Symbol, options: &Arguments) -> Result<Object> {
        let BitLayout { naming, fix, x, .. } = *self;
        let (name, fixed) = (self.whole.name, form!("($fix $x)", fix, x));
        let (mut events, mut slots, mut all_slots) = (Vec::new(), Vec::new(), Vec::new());
        let mut define = |field: Symbol, (get, set): (Symbol, Symbol), old: Object, new: Object| {
            events.push(form!("(defun $get ($x) $old)", get, x, old));
            events.push(form!("(defun $set ($field $x) $new)", set, field, x, new));
            all_slots.push(record::slot(field, get, None));
        };
        for field in &self.fields {
            let BitField { accessor, updater, kind, .. } = field;
            let others = Object::from(!(ones(kind.width) << field.low));
            let value = field.placed(field.name.into());
            let new = form!("(logior (logand $fixed $others) $value)", fixed, others, value);
            let (old, new) = (field.read(fixed.clone()), self.whole.decoded(new));
            define(field.name, (*accessor, *updater), old, new);
            let zero = if kind.is_boolean() { Object::NIL } else { Object::Int(0) };
            let default = field.options.given("DEFAULT").unwrap_or(&zero);
            slots.push(record::slot(field.name, *accessor, Some(default)));

            let names = field.options.or("SUBFIELDS", Object::NIL);
            if names.iter().count() > kind.fields.len() {
                return Err(fault(format!("{} has more subfields than fields", field.name)));
            }
            let part = form!("($accessor $x)", accessor, x);
            for (inner, [get, set]) in names.iter().zip(&kind.fields) {
                if inner.is_nil() {
                    continue;
                }
                let inner = symbol(inner)?;
                let new = form!("($updater ($set $inner $part) $x)", updater, set, inner, part, x);
                let old = form!("($get $part)", get, part);
                define(inner, field_functions(naming, name, inner), old, new);
            }
        }
        let pair =
            |it: &Object| form!("(cons '$key ($get $x))", key = it.car(), get = it.nth(1), x);
        let extra = record::extra_slots(naming, name, options)?;
        Ok(form!(
            "((defun $name $formals $built) @events $maker $changer $binder
              (defun $masked ($x %other %mask)
                (equal (logand (logxor $fixed ($fix %other)) %mask) 0))
              (defun $debug ($x) (list @pairs)))",
            name,
            formals = self.fields.iter().map(|it| it.name).collect_vec(),
            built = self.joined(|it| it.name.into()),
            events,
            maker = record::maker(naming, name, &slots),
            changer = record::changer(naming, name, &slots),
            binder = record::binder(naming, name, &all_slots, &extra),
            masked = naming.symbol_beside(name, &format!("{}-UNDER-MASK", equiv.name())),
            x,
            fixed,
            fix,
            debug = naming.affixed("", name, "-DEBUG"),
            pairs = all_slots.iter().map(pair).collect_vec(),
        ))
    }
}
