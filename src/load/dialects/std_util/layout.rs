//! How the fields of a product are laid out in conses.

use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::arguments::fault;
use crate::load::syntax::{name_of, show};
use crate::load::template::form;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// The values in order.
    List,
    /// Pairs of name and value, in order.
    Alist,
    /// A balanced tree.
    FullTree,
    /// A balanced tree in which `nil` stands for `(nil . nil)`.
    Tree,
}

/// The terms that deal with one product.
pub struct Laid {
    /// Together they say that the subject has the right conses.
    pub checks: Vec<Object>,
    /// Each field of the subject.
    pub paths: Vec<Object>,
    /// The object, from variables that are named after the fields.
    pub construction: Object,
}

impl Layout {
    pub fn parse(form: &Object) -> Result<Layout> {
        match name_of(form) {
            "LIST" => Ok(Layout::List),
            "ALIST" => Ok(Layout::Alist),
            "FULLTREE" => Ok(Layout::FullTree),
            "TREE" => Ok(Layout::Tree),
            _ => Err(fault(format!("{} is no layout", show(form)))),
        }
    }

    pub fn lay(self, fields: &[Symbol], subject: Object) -> Laid {
        let mut laid = Laid { checks: Vec::new(), paths: Vec::new(), construction: Object::NIL };
        laid.construction = self.place(fields, subject, &mut laid);
        laid
    }

    /// Adds the checks and paths for `fields` at `at`, and returns their construction.
    fn place(self, fields: &[Symbol], at: Object, laid: &mut Laid) -> Object {
        let (car, cdr) = (form!("(car $at)", at), form!("(cdr $at)", at));
        let is_tree = matches!(self, Layout::Tree | Layout::FullTree);
        let (left, right) = match fields {
            [] => {
                laid.checks.push(form!("(eq $at nil)", at));
                return Object::NIL;
            }
            [only] if is_tree => {
                laid.paths.push(at);
                return (*only).into();
            }
            _ => fields.split_at(if is_tree { fields.len() / 2 } else { 1 }),
        };
        laid.checks.push(match self {
            Layout::Tree => {
                form!("(if (consp $at) (and (or $car $cdr) t) (not $at))", at, car, cdr)
            }
            _ => form!("(consp $at)", at),
        });
        let first = match self {
            Layout::Alist => {
                let name = left[0];
                laid.checks.push(form!("(consp $car)", car));
                laid.checks.push(form!("(eq (car $car) '$name)", car, name));
                laid.paths.push(form!("(cdr $car)", car));
                form!("(cons '$name $name)", name)
            }
            Layout::List => Layout::FullTree.place(left, car, laid),
            _ => self.place(left, car, laid),
        };
        let second = crate::budget::deep(|| self.place(right, cdr, laid));
        match self {
            Layout::Tree => form!(
                "(let ((%car $first) (%cdr $second)) (and (or %car %cdr) (cons %car %cdr)))",
                first,
                second
            ),
            _ => form!("(cons $first $second)", first, second),
        }
    }
}

impl Laid {
    /// The fields of `x`, which follow the `tag` if there is one.
    pub fn tagged(layout: Layout, tag: Option<&Object>, fields: &[Symbol], x: Symbol) -> Laid {
        let Some(tag) = tag else { return layout.lay(fields, x.into()) };
        let mut laid = layout.lay(fields, form!("(cdr $x)", x));
        laid.checks.splice(..0, [form!("(consp $x)", x), form!("(eq (car $x) $tag)", x, tag)]);
        laid.construction = form!("(cons $tag $rest)", tag, rest = laid.construction);
        laid
    }
}
