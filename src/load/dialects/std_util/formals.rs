//! Extended formals, such as `(x natp "documentation" :type integer)`, and keyword parameters.

use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::arguments::{Arguments, fault, symbol};
use crate::load::syntax::{head, name_of, show};
use crate::load::template::form;

/// A parameter, a field or a return value.
pub struct Formal {
    pub name: Symbol,
    /// A term, which is `t` if nothing is required.
    pub guard: Object,
    pub options: Arguments,
    pub source: Object,
}

impl Formal {
    pub fn parse(source: &Object) -> Result<Formal> {
        let name = symbol(if source.is_cons() { source.car() } else { source })?;
        let options = Arguments::split(source.cdr())?;
        let mut guards = options.positional.iter().filter(|it| !matches!(it, Object::String(_)));
        let guard = match (guards.next(), guards.next()) {
            (None, _) => Object::T,
            (Some(term), None) if term.is_cons() || *term == Object::T => term.clone(),
            (Some(test), None) => form!("($test $name)", test = symbol(test)?, name),
            _ => return Err(fault(format!("{} has more than one guard", show(source)))),
        };
        Ok(Formal { name, guard, options, source: source.clone() })
    }

    pub fn parse_all(list: &Object) -> Result<Vec<Formal>> {
        require_list(list)?;
        list.iter().map(Formal::parse).collect()
    }
}

fn require_list(list: &Object) -> Result<()> {
    match list.is_true_list() {
        true => Ok(()),
        false => Err(fault(format!("a list of names was expected, not {}", show(list)))),
    }
}

pub fn names(formals: &[Formal]) -> Vec<Symbol> {
    formals.iter().map(|it| it.name).collect()
}

pub struct Parameters {
    pub formals: Vec<Formal>,
    /// As a macro has them, with `&key`, `&optional` and defaults.
    lambda_list: Vec<Object>,
}

impl Parameters {
    pub fn parse(list: &Object) -> Result<Parameters> {
        require_list(list)?;
        let mut parsed = Parameters { formals: Vec::new(), lambda_list: Vec::new() };
        for item in list.iter() {
            if matches!(name_of(item), "&KEY" | "&OPTIONAL") {
                parsed.lambda_list.push(item.clone());
                continue;
            }
            let has_default = parsed.need_macro() && head(item.nth(1)) == "QUOTE";
            let formal = Formal::parse(if has_default { item.car() } else { item })?;
            parsed.lambda_list.push(match has_default {
                true => form!("($name $default)", name = formal.name, default = item.nth(1)),
                false => formal.name.into(),
            });
            parsed.formals.push(formal);
        }
        Ok(parsed)
    }

    pub fn need_macro(&self) -> bool {
        self.lambda_list.len() > self.formals.len()
    }

    /// The macro `name` that calls `function`.
    pub fn wrapper(&self, name: Symbol, function: Symbol) -> Object {
        let (list, names) = (&self.lambda_list, names(&self.formals));
        form!("(defmacro $name $list (list '$function @names))", name, list, function, names)
    }

    /// The types and guards, as the contents of a `declare`.
    pub fn declarations(&self) -> Vec<Object> {
        let types = self.formals.iter().filter_map(|it| {
            Some(form!("(type $spec $name)", spec = it.options.get("TYPE")?, name = it.name))
        });
        let guards = self.formals.iter().filter(|it| it.guard != Object::T);
        types.chain(guards.map(|it| form!("(xargs :guard $guard)", guard = it.guard))).collect()
    }
}
