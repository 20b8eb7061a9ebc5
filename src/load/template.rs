//! Builds forms from templates, leaving the conses that are put into them untouched.

use crate::lisp::{Object, Package, Packages, Symbol, read_all};
use crate::source::Sources;

/// The package of the forms and variables that only expansions use. No file can name it.
pub const PRIVATE: &str = "pythia";

/// `form!("(if $test %value @rest)", test, rest = forms)`: `$name` stands for a value, `@name` for
/// the elements of one, and `%name` for a private symbol.
macro_rules! form {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($text:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        use $crate::load::template as t;
        static TEMPLATE: std::sync::LazyLock<$crate::lisp::Object> =
            std::sync::LazyLock::new(|| t::read($text));
        t::fill(&TEMPLATE, &[
            $((stringify!($name), t::Filling::to_form(&form!(@value $name $($value)?)))),*
        ])
    }};
}
pub(crate) use form;

/// What can be put into a template.
pub trait Filling {
    fn to_form(&self) -> Object;
}

impl Filling for Object {
    fn to_form(&self) -> Object {
        self.clone()
    }
}

impl Filling for Symbol {
    fn to_form(&self) -> Object {
        (*self).into()
    }
}

impl Filling for usize {
    fn to_form(&self) -> Object {
        Object::Int(*self as i64)
    }
}

impl<T: Filling + ?Sized> Filling for &T {
    fn to_form(&self) -> Object {
        T::to_form(self)
    }
}

impl<T: Filling> Filling for Option<T> {
    fn to_form(&self) -> Object {
        self.as_ref().map_or(Object::NIL, T::to_form)
    }
}

impl<T: Filling> Filling for [T] {
    fn to_form(&self) -> Object {
        Object::list(self.iter().map(T::to_form))
    }
}

impl<T: Filling> Filling for Vec<T> {
    fn to_form(&self) -> Object {
        self[..].to_form()
    }
}

pub fn read(text: &str) -> Object {
    let file = Sources::default().add("template", text.into());
    let forms = read_all(file, &Package::acl2(), &Packages::default());
    forms.expect("a template can be read").remove(0)
}

/// Every cons is made anew, since the template's places belong to no loaded file.
pub fn fill(template: &Object, values: &[(&str, Object)]) -> Object {
    let marked = |form: &Object, mark: char| form.as_symbol()?.name().strip_prefix(mark);
    let value = |name: &str| {
        let found = values.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        &found.expect("the template is given each of its values").1
    };
    if let Some(name) = marked(template, '$') {
        value(name).clone()
    } else if let Some(name) = marked(template, '%') {
        Symbol::with_home(PRIVATE, name).into()
    } else if !template.is_cons() {
        template.clone()
    } else if let Some(name) = marked(template.car(), '@') {
        match fill(template.cdr(), values) {
            rest if rest.is_nil() => value(name).clone(),
            rest => Object::dotted(value(name).iter().cloned(), rest),
        }
    } else {
        Object::cons(fill(template.car(), values), fill(template.cdr(), values))
    }
}

/// The conjunction of those `terms` that are not `t`.
pub fn all(terms: impl IntoIterator<Item = Object>) -> Object {
    let terms: Vec<Object> = terms.into_iter().filter(|term| *term != Object::T).collect();
    match &terms[..] {
        [] => Object::T,
        [only] => only.clone(),
        _ => form!("(and @terms)", terms),
    }
}

/// Replaces the symbols for which `replacement` has a form. Unchanged conses stay themselves.
pub fn substitute(form: &Object, replacement: &impl Fn(Symbol) -> Option<Object>) -> Object {
    fn changed(form: &Object, new: &impl Fn(Symbol) -> Option<Object>) -> Option<Object> {
        if !form.is_cons() {
            return new(form.as_symbol()?);
        }
        let or_old = |part: Option<Object>, old: &Object| part.unwrap_or_else(|| old.clone());
        match crate::budget::deep(|| (changed(form.car(), new), changed(form.cdr(), new))) {
            (None, None) => None,
            (car, cdr) => Some(Object::cons_at(
                or_old(car, form.car()),
                or_old(cdr, form.cdr()),
                form.place(),
            )),
        }
    }
    changed(form, replacement).unwrap_or_else(|| form.clone())
}

/// A macro `name` that hands `data` and its own arguments on to the private form `head`.
pub fn forwarding_macro(name: Symbol, head: &str, data: Object) -> Object {
    let head = Symbol::with_home(PRIVATE, head);
    form!("(defmacro $name (&rest rest) (list* '$head '$data rest))", name, head, data)
}
