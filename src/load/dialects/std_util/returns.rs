//! Conjectures about a function's named results: `:returns`, `more-returns` and `defret`.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::formals::Formal;
use crate::lisp::{Object, Symbol};
use crate::load::definition::Kind;
use crate::load::dialects::Naming;
use crate::load::dialects::arguments::{Arguments, fault, symbol};
use crate::load::dialects::recorded;
use crate::load::dialects::sections::claim_at;
use crate::load::syntax::{head, keyword_value, name_of, show};
use crate::load::template::{PRIVATE, all, form, forwarding_macro, substitute};
use crate::load::{Result, guards};

pub struct DefineSignature {
    pub name: Symbol,
    /// The function, when `name` is a macro.
    pub inner: Symbol,
    pub formals: Vec<Symbol>,
    pub results: Vec<Symbol>,
}

#[derive(Clone, Default)]
pub struct Signatures {
    pub(super) functions: FxHashMap<Symbol, Rc<DefineSignature>>,
    /// The function that `defret` speaks of by default.
    current: Option<Symbol>,
}

impl Signatures {
    /// Takes a signature from the record that the real `define` made.
    pub fn note(&mut self, record: &Object) {
        let name = |record: &Object, field| recorded(record, field).as_symbol();
        let names = |key| recorded(record, key).iter().filter_map(|it| name(it, "NAME")).collect();
        if let (Some(name), Some(inner)) = (name(record, "NAME"), name(record, "NAME-FN")) {
            let (formals, results) = (names("FORMALS"), names("RETURNSPECS"));
            self.functions.insert(name, Rc::new(DefineSignature { name, inner, formals, results }));
            self.current = Some(name);
        }
    }
}

pub fn set_current(known: &mut Signatures, _: Naming, arguments: &Object) -> Result<Object> {
    known.current = arguments.car().as_symbol();
    Ok(form!("(progn)"))
}

/// What stands inside the `declare`s of a definition.
pub fn declarations(definition: &Object) -> Vec<Object> {
    let declares = definition.iter().skip(3).filter(|it| head(it) == "DECLARE");
    declares.flat_map(|it| it.cdr().iter().cloned()).collect()
}

/// A term that makes whatever needs it fail with `message`.
fn faulty(message: &str) -> Object {
    form!("(%fault $message)", message = Object::string(message))
}

/// What a type declaration says of `x`.
fn type_test(spec: &Object, x: &Object) -> Object {
    let message = || format!("the type {} is not supported in `:hyp :guard`", show(spec));
    guards::type_test(spec, x).unwrap_or_else(|| faulty(&message()))
}

impl DefineSignature {
    fn call(&self) -> Object {
        form!("($inner @formals)", inner = self.inner, formals = self.formals)
    }

    fn takes_stobjs(&self, naming: Naming, declarations: &[Object]) -> bool {
        let has_creator = |name| naming.is_defined(naming.affixed("CREATE-", name, ""));
        self.formals.iter().any(|it| it.name() == "STATE" || has_creator(*it))
            || declarations.iter().any(|it| keyword_value(it.cdr(), "STOBJS").is_some())
    }

    fn guard(&self, naming: Naming, declarations: &[Object]) -> Object {
        if self.takes_stobjs(naming, declarations) {
            return faulty("`:hyp :guard` is not supported for a function on stobjs");
        }
        all(declarations.iter().flat_map(|it| match head(it) {
            "TYPE" => it.iter().skip(2).map(|x| type_test(it.nth(1), x)).collect(),
            "XARGS" => Vec::from_iter(keyword_value(it.cdr(), "GUARD").cloned()),
            _ => Vec::new(),
        }))
    }

    /// `conclusion`, with the results bound, under the hypothesis that `options` give.
    fn formula(
        &self,
        naming: Naming,
        conclusion: &Object,
        options: &Arguments,
        declarations: &[Object],
    ) -> Object {
        let (call, results) = (self.call(), &self.results);
        let binding = match &results[..] {
            _ if options.is_on("NO-BIND") => Object::NIL,
            [only] => form!("(($only $call))", only, call),
            _ => form!("(((mv @results) $call))", results, call),
        };
        let earlier = options.get("PRE-BIND");
        let bound = form!("(b* (@earlier @binding) $conclusion)", earlier, binding, conclusion);
        let hypothesis = match options.or("HYP", Object::T) {
            it if it == form!(":guard") || it == form!(":fguard") => {
                self.guard(naming, declarations)
            }
            it => it,
        };
        let formula = match hypothesis == Object::T {
            true => bound,
            false => form!("(implies $hypothesis $bound)", hypothesis, bound),
        };
        substitute(&formula, &|name| match name.name() {
            "<CALL>" => Some(call.clone()),
            "<FN>" => Some(self.name.into()),
            "<FN!>" => Some(self.inner.into()),
            "<VALUES>" => Some(form!("$results", results)),
            _ => None,
        })
    }

    /// A theorem for each of `specifications` that says something.
    pub fn claims(
        &self,
        naming: Naming,
        specifications: &[Formal],
        declarations: &[Object],
    ) -> Vec<Object> {
        let claim = |Formal { name, guard, options, source }: &Formal| {
            let is_test = guard.cdr() == &Object::list([(*name).into()]) && !guard.car().is_cons();
            let prefix = if is_test { name_of(guard.car()) } else { "RETURN-TYPE" };
            let suffix =
                if self.results.len() > 1 { format!(".{}", name.name()) } else { String::new() };
            let default = naming.affixed(&format!("{prefix}-OF-"), self.name, &suffix);
            let formula = self.formula(naming, guard, options, declarations);
            claim_at(
                source,
                options.given("NAME").cloned().unwrap_or(default.into()),
                formula,
                options,
            )
        };
        // The real macro claims nothing of a function outside the logic.
        let mode = declarations.iter().find_map(|it| keyword_value(it.cdr(), "MODE"));
        if mode.is_some_and(|it| name_of(it) == "PROGRAM") {
            return Vec::new();
        }
        specifications.iter().filter(|it| it.guard != Object::T).map(claim).collect()
    }

    /// The macro behind `((ret name) (function ...))`.
    pub fn binder(&self, naming: Naming, definition: &Object) -> Object {
        let name = naming.affixed("PATBIND-", self.name, "-RET");
        if self.takes_stobjs(naming, &declarations(definition)) {
            let message =
                Object::string("the binder RET is not supported for a function on stobjs");
            return forwarding_macro(name, "FAULT", message);
        }
        forwarding_macro(name, "BIND-RETURNS", form!("$results", results = self.results))
    }
}

pub fn bind_returns(_: Naming, arguments: &Object) -> Result<Object> {
    let [results, pattern, forms, rest] = [0, 1, 2, 3].map(|index| arguments.nth(index));
    let prefix =
        Arguments::split(pattern)?.positional.first().map(|it| format!("{}.", name_of(it)));
    let variable = |result: &Object| {
        let name = format!("{}{}", prefix.as_deref().unwrap_or_default(), name_of(result));
        let used = rest
            .leaves()
            .filter_map(Object::as_symbol)
            .find(|it| it.name() == name && !it.is_keyword());
        used.unwrap_or_else(|| Symbol::with_home(PRIVATE, &name))
    };
    Ok(match &results.iter().map(variable).collect_vec()[..] {
        [name] => form!("(let (($name @forms)) $rest)", name, forms, rest),
        names => form!("(mv-let $names @forms $rest)", names, forms, rest),
    })
}

/// The function called `name`, or else the current one, with its declarations.
fn find(
    known: &Signatures,
    naming: Naming,
    name: Option<&Object>,
) -> Result<(Rc<DefineSignature>, Vec<Object>)> {
    let name = name.map(symbol).transpose()?.or(known.current);
    let name = name.ok_or_else(|| fault("no function has been introduced by DEFINE"))?;
    let signature = known.functions.get(&name).filter(|it| !it.results.is_empty());
    let signature = signature.ok_or_else(|| fault(format!("{name} has no :returns")))?;
    match naming.names.current(signature.inner).map(|it| &it.kind) {
        Some(Kind::Function(defun)) => Ok((signature.clone(), defun.body.declarations.clone())),
        _ => Ok((
            signature.clone(),
            vec![form!("(xargs :guard $it)", it = faulty("the guard is not known"))],
        )),
    }
}

pub fn more_returns(known: &mut Signatures, naming: Naming, arguments: &Object) -> Result<Object> {
    let name = Some(arguments.car()).filter(|it| !it.is_cons());
    let specifications =
        Formal::parse_all(if name.is_some() { arguments.cdr() } else { arguments })?;
    let (signature, declarations) = find(known, naming, name)?;
    Ok(form!("(progn @claims)", claims = signature.claims(naming, &specifications, &declarations)))
}

pub fn defret(known: &mut Signatures, naming: Naming, arguments: &Object) -> Result<Object> {
    let name = symbol(arguments.car())?;
    let stated = || {
        let options = Arguments::parse(arguments.cdr(), &["HYP FN PRE-BIND NO-BIND SKIP"])?;
        let [conclusion] = options.exactly("one formula")?;
        let (signature, declarations) = find(known, naming, options.given("FN"))?;
        let text = name.name().replace("<FN>", signature.name.name());
        let name = naming.symbol_beside(name, &text.replace("<FN!>", signature.inner.name()));
        let formula = signature.formula(naming, conclusion, &options, &declarations);
        Ok(claim_at(&Object::NIL, name.into(), formula, &options))
    };
    // A malformed one stays a claim, so that its fault is reported as that claim's.
    let stated: Result<_> = stated();
    Ok(stated.unwrap_or_else(|it| form!("(defthm $name $it)", name, it = faulty(&it.message))))
}

pub fn defret_mutual(_: Naming, arguments: &Object) -> Result<Object> {
    let mut parts = Arguments::split(arguments.cdr())?.positional;
    parts.retain(|part| !Arguments::split(part).is_ok_and(|it| it.is_on("SKIP")));
    Ok(form!("(progn @parts)", parts))
}
