//! Sums of products: `defprod`, `deftagsum`, `defoption`, `defflexsum` and `deftranssum`.

use itertools::Itertools;

use super::product::{FtyField, FtyProduct};
use super::{Bodies, FtyGroup, FtyHeader, case};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::arguments::{Arguments, fault, symbol};
use crate::load::dialects::std_util::formals::{self, Formal};
use crate::load::dialects::std_util::layout::{Laid, Layout};
use crate::load::dialects::std_util::record::accessor_name;
use crate::load::syntax::{name_of, show};
use crate::load::template::{all, form};

const OF_PRODUCT: &str = "INLINE REQUIRE COUNT-INCR EXTRA-BINDER-NAMES NO-CTOR-MACROS";

/// The type in `(name type)` or `(name (type name))`.
fn type_of(field: &Formal) -> Result<Option<&Object>> {
    match &field.guard {
        guard if *guard == Object::T => Ok(None),
        guard if *guard.cdr() == Object::list([field.name.into()]) => Ok(Some(guard.car())),
        other => Err(fault(format!("a field's type must be a name, not {}", show(other)))),
    }
}

/// A product whose `fields` are placed by a layout. Its condition is `t`.
fn laid_out(
    group: &mut FtyGroup,
    x: Symbol,
    name: Symbol,
    (layout, tag): (Layout, Option<&Object>),
    fields: &Object,
    options: Arguments,
) -> Result<FtyProduct> {
    let formals = Formal::parse_all(fields)?;
    let Laid { checks, paths, construction } =
        Laid::tagged(layout, tag, &formals::names(&formals), x);
    let field = |(it, path): (&Formal, Object)| {
        Arguments::parse(it.source.cdr(), &["DEFAULT REQFIX"])?;
        Ok(FtyField {
            name: it.name,
            fixtype: group.fixtype(type_of(it)?)?,
            path,
            accessor: accessor_name(group.naming, name, it.name),
            default: it.options.get("DEFAULT").cloned(),
            reqfix: it.options.get("REQFIX").cloned(),
        })
    };
    Ok(FtyProduct {
        kind: tag.cloned().unwrap_or(Object::NIL),
        condition: Object::T,
        shape: all(checks),
        fields: formals.iter().zip(paths).map(field).collect::<Result<_>>()?,
        type_name: name,
        constructor: name,
        construction,
        options,
    })
}

pub fn defprod(group: &mut FtyGroup, header: &FtyHeader) -> Result<Bodies> {
    let FtyHeader { name, x, ref options, .. } = *header;
    let [fields] = options.exactly("a list of fields")?;
    let (layout, tag) =
        (Layout::parse(&options.or("LAYOUT", form!(":alist")))?, options.given("TAG"));
    let product = laid_out(group, x, name, (layout, tag), fields, options.clone())?;
    let bodies = sum(group, header, &[product], None)?;
    Ok(Bodies { tags: Vec::from_iter(tag.cloned()), ..bodies })
}

pub fn deftagsum(group: &mut FtyGroup, header: &FtyHeader) -> Result<Bodies> {
    let FtyHeader { name, x, options: ref shared, .. } = *header;
    let (mut products, mut base) = (Vec::new(), shared.given("BASE-CASE-OVERRIDE").cloned());
    for (index, form) in shared.positional.iter().enumerate() {
        let kind = form.car();
        let options = Arguments::parse(form.cdr(), &[OF_PRODUCT, "LAYOUT HONS BASE-NAME"])?;
        let [fields] = options.exactly("a list of fields")?.clone();
        let layout = Layout::parse(&options.or("LAYOUT", shared.or("LAYOUT", form!(":list"))))?;
        let name = options.name_or("BASE-NAME", product_name(group, name, kind)?)?;
        let mut product = laid_out(group, x, name, (layout, Some(kind)), &fields, options)?;
        let mut types = product.fields.iter().filter_map(|it| it.fixtype.as_ref());
        if base.is_none() && types.all(|it| group.member(it.name).is_none()) {
            base = Some(kind.clone());
        }
        // Atoms count as the first product without recursion, and unknown tags as the last one.
        if index + 1 < shared.positional.len() {
            product.condition = match base.as_ref() == Some(kind) {
                true => form!("(or (atom $x) (eq (car $x) $kind))", x, kind),
                false => form!("(eq (car $x) $kind)", x, kind),
            };
        }
        products.push(product);
    }
    if base.is_none() {
        let message = format!("every product of {name} is recursive");
        return Err(fault(message).with_help("name the base case with :base-case-override"));
    }
    let bodies = sum(group, header, &products, kind_function(group, header)?)?;
    Ok(Bodies { tags: products.into_iter().map(|it| it.kind).collect(), ..bodies })
}

pub fn defoption(group: &mut FtyGroup, header: &FtyHeader) -> Result<Bodies> {
    let [base] = header.options.exactly("one type")?;
    let (x, val) = (header.x, group.naming.symbol_beside(Symbol::with_home("FTY", "VAL"), "VAL"));
    let none = form!("(:none :cond (not $x) :ctor-body nil)", x);
    let some =
        form!("(:some :fields (($val :type $base :acc-body $x)) :ctor-body $val)", val, base, x);
    let products = [flexible(group, header, &none)?, flexible(group, header, &some)?];
    sum(group, header, &products, None)
}

pub fn defflexsum(group: &mut FtyGroup, header: &FtyHeader) -> Result<Bodies> {
    let forms = header.options.positional.iter();
    let products: Vec<FtyProduct> = forms.map(|it| flexible(group, header, it)).try_collect()?;
    sum(group, header, &products, kind_function(group, header)?)
}

/// A product that spells out its own representation.
fn flexible(group: &mut FtyGroup, header: &FtyHeader, form: &Object) -> Result<FtyProduct> {
    let known = "COND SHAPE FIELDS CTOR-BODY CTOR-NAME TYPE-NAME REMAKE-NAME REMAKE-BODY";
    let (kind, options) = (form.car(), Arguments::parse(form.cdr(), &[OF_PRODUCT, known])?);
    let type_name = options.name_or("TYPE-NAME", product_name(group, header.name, kind)?)?;
    let required = |options: &Arguments, key| {
        options.get(key).cloned().ok_or_else(|| fault(format!("{kind} lacks :{key}")))
    };
    let field = |form: &Object| {
        let name = symbol(form.car())?;
        let options = Arguments::parse(form.cdr(), &["TYPE ACC-BODY ACC-NAME DEFAULT DOC REQFIX"])?;
        Ok(FtyField {
            name,
            fixtype: group.fixtype(options.get("TYPE"))?,
            path: required(&options, "ACC-BODY")?,
            accessor: options.name_or("ACC-NAME", accessor_name(group.naming, type_name, name))?,
            default: options.get("DEFAULT").cloned(),
            reqfix: options.get("REQFIX").cloned(),
        })
    };
    Ok(FtyProduct {
        kind: kind.clone(),
        condition: options.or("COND", Object::T),
        shape: options.or("SHAPE", Object::T),
        fields: options.or("FIELDS", Object::NIL).iter().map(field).collect::<Result<_>>()?,
        type_name,
        constructor: options.name_or("CTOR-NAME", type_name)?,
        construction: required(&options, "CTOR-BODY")?,
        options,
    })
}

fn product_name(group: &FtyGroup, sum: Symbol, kind: &Object) -> Result<Symbol> {
    match kind.as_symbol().filter(|it| it.is_keyword()) {
        Some(_) => Ok(group.naming.affixed("", sum, &format!("-{}", name_of(kind)))),
        None => Err(fault(format!("a product begins with a keyword, not {}", show(kind)))),
    }
}

/// The name that the option `key` gives or implies. `nil` asks for none.
fn optional_name(group: &FtyGroup, header: &FtyHeader, key: &str) -> Result<Option<Symbol>> {
    let default = group.naming.affixed("", header.name, &format!("-{key}"));
    let is_wanted = header.options.get(key) != Some(&Object::NIL);
    is_wanted.then(|| header.options.name_or(key, default)).transpose()
}

fn kind_function(group: &FtyGroup, header: &FtyHeader) -> Result<Option<Symbol>> {
    optional_name(group, header, "KIND")
}

fn sum(
    group: &FtyGroup,
    header: &FtyHeader,
    products: &[FtyProduct],
    kind: Option<Symbol>,
) -> Result<Bodies> {
    let by_product = |term: &dyn Fn(&FtyProduct) -> Object| {
        let clause = |it: &FtyProduct| form!("($test $term)", test = it.condition, term = term(it));
        form!("(cond @clauses)", clauses = products.iter().map(clause).collect_vec())
    };
    let mut before_fix =
        Vec::from_iter(kind.map(|it| header.defun(it, &by_product(&|it| it.kind.clone()))));
    if header.kind != "DEFPROD" {
        let name = optional_name(group, header, "CASE")?;
        before_fix.extend(name.map(|name| case::define(name, header.x, kind, products)));
    }
    let mut after_fix = Vec::new();
    for (index, product) in products.iter().enumerate() {
        let passed = products[..index].iter().map(|it| form!("(not $test)", test = it.condition));
        let is_chosen = match kind {
            Some(kind) => form!("(eq ($kind $x) $own)", kind, x = header.x, own = product.kind),
            None => all(passed.chain([product.condition.clone()])),
        };
        after_fix.extend(product.events(group.naming, header, &is_chosen)?);
    }
    Ok(Bodies {
        pred: Some(all([
            header.options.or("SHAPE", Object::T),
            by_product(&FtyProduct::recogniser),
        ])),
        fix: Some(by_product(&FtyProduct::fixer)),
        count: by_product(&|it| it.count(group, header.x)),
        before_fix,
        after_fix,
        tags: Vec::new(),
    })
}

/// A union of tagged types, which adds no conses of its own.
pub fn deftranssum(group: &mut FtyGroup, header: &FtyHeader) -> Result<Bodies> {
    let [members] = header.options.exactly("a list of types")?;
    let (x, mut preds, mut fixes, mut tags) = (header.x, Vec::new(), Vec::new(), Vec::new());
    for tail in members.tails() {
        let member = group.fixtype(Some(tail.car()))?.filter(|it| !it.tags.is_empty());
        let member =
            member.ok_or_else(|| fault(format!("the tags of {} are not known", tail.car())))?;
        let keys =
            if tail.cdr().is_cons() { form!("$tags", tags = member.tags) } else { Object::T };
        preds.push(form!("($keys ($pred $x))", keys, pred = member.pred, x));
        fixes.push(form!("($keys ($fix $x))", keys, fix = member.fix, x));
        tags.extend(member.tags.iter().cloned());
    }
    Ok(Bodies {
        pred: Some(form!("(case (car $x) @preds)", x, preds)),
        fix: Some(form!("(case (car $x) @fixes)", x, fixes)),
        count: form!(r#"(%fault "a transparent sum has no count")"#),
        before_fix: Vec::new(),
        after_fix: Vec::new(),
        tags,
    })
}
