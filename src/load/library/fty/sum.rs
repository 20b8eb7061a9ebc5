//! Sums of products: `defprod`, `deftagsum`, `defoption`, `defflexsum` and `deftranssum`.

use itertools::Itertools;

use super::product::{Field, Product};
use super::{Bodies, Clique, Header, case};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::library::arguments::{Arguments, fault, name_of, symbol};
use crate::load::library::formals::{self, Formal};
use crate::load::library::layout::{Laid, Layout};
use crate::load::library::record::accessor_name;
use crate::load::library::template::{all, form};
use crate::load::syntax::show;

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
    clique: &mut Clique,
    x: Symbol,
    name: Symbol,
    (layout, tag): (Layout, Option<&Object>),
    fields: &Object,
    options: Arguments,
) -> Result<Product> {
    let formals = Formal::parse_all(fields)?;
    let Laid { checks, paths, construction } =
        Laid::tagged(layout, tag, &formals::names(&formals), x);
    let field = |(it, path): (&Formal, Object)| {
        Arguments::parse(it.source.cdr(), &["DEFAULT REQFIX"])?;
        Ok(Field {
            name: it.name,
            fixtype: clique.fixtype(type_of(it)?)?,
            path,
            accessor: accessor_name(clique.loader, name, it.name),
            default: it.options.get("DEFAULT").cloned(),
            reqfix: it.options.get("REQFIX").cloned(),
        })
    };
    Ok(Product {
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

pub fn defprod(clique: &mut Clique, header: &Header) -> Result<Bodies> {
    let Header { name, x, ref options, .. } = *header;
    let [fields] = options.exactly("a list of fields")?;
    let (layout, tag) =
        (Layout::parse(&options.or("LAYOUT", form!(":alist")))?, options.given("TAG"));
    let product = laid_out(clique, x, name, (layout, tag), fields, options.clone())?;
    let bodies = sum(clique, header, &[product], None)?;
    Ok(Bodies { tags: Vec::from_iter(tag.cloned()), ..bodies })
}

pub fn deftagsum(clique: &mut Clique, header: &Header) -> Result<Bodies> {
    let Header { name, x, options: ref shared, .. } = *header;
    let (mut products, mut base) = (Vec::new(), shared.given("BASE-CASE-OVERRIDE").cloned());
    for (index, form) in shared.positional.iter().enumerate() {
        let kind = form.car();
        let options = Arguments::parse(form.cdr(), &[OF_PRODUCT, "LAYOUT HONS BASE-NAME"])?;
        let [fields] = options.exactly("a list of fields")?.clone();
        let layout = Layout::parse(&options.or("LAYOUT", shared.or("LAYOUT", form!(":list"))))?;
        let name = options.name_or("BASE-NAME", product_name(clique, name, kind)?)?;
        let mut product = laid_out(clique, x, name, (layout, Some(kind)), &fields, options)?;
        let mut types = product.fields.iter().filter_map(|it| it.fixtype.as_ref());
        if base.is_none() && types.all(|it| clique.member(it.name).is_none()) {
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
    let bodies = sum(clique, header, &products, kind_function(clique, header)?)?;
    Ok(Bodies { tags: products.into_iter().map(|it| it.kind).collect(), ..bodies })
}

pub fn defoption(clique: &mut Clique, header: &Header) -> Result<Bodies> {
    let [base] = header.options.exactly("one type")?;
    let (x, val) = (header.x, clique.loader.symbol_beside(Symbol::with_home("FTY", "VAL"), "VAL"));
    let none = form!("(:none :cond (not $x) :ctor-body nil)", x);
    let some =
        form!("(:some :fields (($val :type $base :acc-body $x)) :ctor-body $val)", val, base, x);
    let products = [flexible(clique, header, &none)?, flexible(clique, header, &some)?];
    sum(clique, header, &products, None)
}

pub fn defflexsum(clique: &mut Clique, header: &Header) -> Result<Bodies> {
    let forms = header.options.positional.iter();
    let products: Vec<Product> = forms.map(|it| flexible(clique, header, it)).try_collect()?;
    sum(clique, header, &products, kind_function(clique, header)?)
}

/// A product that spells out its own representation.
fn flexible(clique: &mut Clique, header: &Header, form: &Object) -> Result<Product> {
    let known = "COND SHAPE FIELDS CTOR-BODY CTOR-NAME TYPE-NAME REMAKE-NAME REMAKE-BODY";
    let (kind, options) = (form.car(), Arguments::parse(form.cdr(), &[OF_PRODUCT, known])?);
    let type_name = options.name_or("TYPE-NAME", product_name(clique, header.name, kind)?)?;
    let required = |options: &Arguments, key| {
        options.get(key).cloned().ok_or_else(|| fault(format!("{kind} lacks :{key}")))
    };
    let field = |form: &Object| {
        let name = symbol(form.car())?;
        let options = Arguments::parse(form.cdr(), &["TYPE ACC-BODY ACC-NAME DEFAULT DOC REQFIX"])?;
        Ok(Field {
            name,
            fixtype: clique.fixtype(options.get("TYPE"))?,
            path: required(&options, "ACC-BODY")?,
            accessor: options.name_or("ACC-NAME", accessor_name(clique.loader, type_name, name))?,
            default: options.get("DEFAULT").cloned(),
            reqfix: options.get("REQFIX").cloned(),
        })
    };
    Ok(Product {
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

fn product_name(clique: &Clique, sum: Symbol, kind: &Object) -> Result<Symbol> {
    match kind.as_symbol().filter(|it| it.is_keyword()) {
        Some(_) => Ok(clique.loader.affixed("", sum, &format!("-{}", name_of(kind)))),
        None => Err(fault(format!("a product begins with a keyword, not {}", show(kind)))),
    }
}

/// The name that the option `key` gives or implies. `nil` asks for none.
fn optional_name(clique: &Clique, header: &Header, key: &str) -> Result<Option<Symbol>> {
    let default = clique.loader.affixed("", header.name, &format!("-{key}"));
    let is_wanted = header.options.get(key) != Some(&Object::NIL);
    is_wanted.then(|| header.options.name_or(key, default)).transpose()
}

fn kind_function(clique: &Clique, header: &Header) -> Result<Option<Symbol>> {
    optional_name(clique, header, "KIND")
}

fn sum(
    clique: &Clique,
    header: &Header,
    products: &[Product],
    kind: Option<Symbol>,
) -> Result<Bodies> {
    let by_product = |term: &dyn Fn(&Product) -> Object| {
        let clause = |it: &Product| form!("($test $term)", test = it.condition, term = term(it));
        form!("(cond @clauses)", clauses = products.iter().map(clause).collect_vec())
    };
    let mut before_fix =
        Vec::from_iter(kind.map(|it| header.defun(it, &by_product(&|it| it.kind.clone()))));
    if header.kind != "DEFPROD" {
        let name = optional_name(clique, header, "CASE")?;
        before_fix.extend(name.map(|name| case::define(name, header.x, kind, products)));
    }
    let mut after_fix = Vec::new();
    for (index, product) in products.iter().enumerate() {
        let passed = products[..index].iter().map(|it| form!("(not $test)", test = it.condition));
        let is_chosen = match kind {
            Some(kind) => form!("(eq ($kind $x) $own)", kind, x = header.x, own = product.kind),
            None => all(passed.chain([product.condition.clone()])),
        };
        after_fix.extend(product.events(clique.loader, header, &is_chosen)?);
    }
    Ok(Bodies {
        pred: Some(all([header.options.or("SHAPE", Object::T), by_product(&Product::recogniser)])),
        fix: Some(by_product(&Product::fixer)),
        count: by_product(&|it| it.count(clique, header.x)),
        before_fix,
        after_fix,
        tags: Vec::new(),
    })
}

/// A union of tagged types, which adds no conses of its own.
pub fn deftranssum(clique: &mut Clique, header: &Header) -> Result<Bodies> {
    let [members] = header.options.exactly("a list of types")?;
    let (x, mut preds, mut fixes, mut tags) = (header.x, Vec::new(), Vec::new(), Vec::new());
    for tail in members.tails() {
        let member = clique.fixtype(Some(tail.car()))?.filter(|it| !it.tags.is_empty());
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
