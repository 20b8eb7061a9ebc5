//! Objects with unknown parts, and calls that wait until their value is needed.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::budget::deep;
use crate::lisp::Object;
use crate::logic::{FunctionId, Primitive};

#[derive(Clone)]
pub enum Partial {
    Known(Object),
    /// An index into the path's unknowns.
    Unknown(usize),
    /// Its unknown is all integers or all ratios.
    Linear(Rc<Linear>),
    /// A cons is an application of `cons`, and needs no more work.
    Applied(Rc<Application>),
}

/// `scale * unknown + offset`, with rational factors. With a scale of 0 the unknown means nothing.
#[derive(Clone, PartialEq)]
pub struct Linear {
    pub unknown: usize,
    pub scale: Object,
    pub offset: Object,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callee {
    Primitive(Primitive),
    Function(FunctionId),
}

pub struct Application {
    pub callee: Callee,
    pub arguments: Vec<Partial>,
    pub value: OnceCell<Partial>,
}

impl Application {
    pub fn new(callee: Callee, arguments: Vec<Partial>) -> Rc<Application> {
        Rc::new(Application { callee, arguments, value: OnceCell::new() })
    }

    pub fn is_cons(&self) -> bool {
        self.callee == Callee::Primitive(Primitive::Cons)
    }
}

impl Drop for Application {
    /// A long run leaves a long chain.
    fn drop(&mut self) {
        let parts = (std::mem::take(&mut self.arguments), self.value.take());
        deep(|| drop(parts));
    }
}

impl Partial {
    pub const NIL: Partial = Partial::Known(Object::NIL);

    pub fn cons(car: Partial, cdr: Partial) -> Partial {
        Partial::Applied(Application::new(Callee::Primitive(Primitive::Cons), vec![car, cdr]))
    }

    /// The `car` and the `cdr`, if it is plainly a cons.
    pub fn parts(&self) -> Option<[Partial; 2]> {
        match self {
            Partial::Known(Object::Cons(pair)) => {
                Some([&pair.car, &pair.cdr].map(|part| Partial::Known(part.clone())))
            }
            Partial::Applied(it) if it.is_cons() => Some([0, 1].map(|at| it.arguments[at].clone())),
            _ => None,
        }
    }
}
