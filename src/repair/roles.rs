//! Whether a variable is used as a number or as a list. A hypothesis of the other sort, such as
//! that an index is a list, can make a conjecture true only by making it pointless.

use rustc_hash::FxHashMap;

use crate::budget::deep;
use crate::lisp::Symbol;
use crate::logic::{FunctionId, Primitive, Term, TermKind, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VariableRole {
    pub is_number: bool,
    pub is_list: bool,
}

impl VariableRole {
    pub const NONE: VariableRole = VariableRole { is_number: false, is_list: false };
    pub const NUMBER: VariableRole = VariableRole { is_number: true, is_list: false };
    pub const LIST: VariableRole = VariableRole { is_number: false, is_list: true };

    fn or(self, other: VariableRole) -> VariableRole {
        VariableRole {
            is_number: self.is_number || other.is_number,
            is_list: self.is_list || other.is_list,
        }
    }

    pub fn overlaps(self, other: VariableRole) -> bool {
        self.is_number && other.is_number || self.is_list && other.is_list
    }
}

#[derive(Default)]
pub struct Roles(FxHashMap<(FunctionId, usize), VariableRole>);

impl Roles {
    /// What `term`, and the functions that it hands the variable to, do with it.
    pub fn of(&mut self, name: Symbol, term: &Term, world: &World) -> VariableRole {
        let mut role = VariableRole::NONE;
        for part in term.subterms() {
            for (position, _) in
                part.children().enumerate().filter(|(_, child)| may_be(child, name))
            {
                role = role.or(match part.kind() {
                    TermKind::Primitive(primitive, _) => of_primitive(*primitive),
                    TermKind::Call(id, _) => self.of_formal(*id, position, world),
                    TermKind::Let(bindings, body) => match bindings.get(position) {
                        Some((alias, _)) if *alias != name => deep(|| self.of(*alias, body, world)),
                        _ => VariableRole::NONE,
                    },
                    _ => VariableRole::NONE,
                });
            }
        }
        role
    }

    fn of_formal(&mut self, id: FunctionId, position: usize, world: &World) -> VariableRole {
        if let Some(known) = self.0.get(&(id, position)) {
            return *known;
        }
        // A recursive call adds nothing to what the rest of the body does.
        self.0.insert((id, position), VariableRole::NONE);
        let function = world.function(id);
        let role = function.body().map_or(VariableRole::NONE, |body| {
            deep(|| self.of(function.formals[position], body, world))
        });
        self.0.insert((id, position), role);
        role
    }
}

fn may_be(term: &Term, name: Symbol) -> bool {
    match term.kind() {
        TermKind::Var(own) => *own == name,
        TermKind::If([_, arms @ ..]) | TermKind::Or(arms) => {
            arms.iter().any(|arm| deep(|| may_be(arm, name)))
        }
        _ => false,
    }
}

fn of_primitive(primitive: Primitive) -> VariableRole {
    use Primitive::*;
    match primitive {
        Car | Cdr | Consp => VariableRole::LIST,
        Add | Multiply | Negate | Reciprocal | Less | Integerp | Rationalp | Numberp | CodeChar => {
            VariableRole::NUMBER
        }
        _ => VariableRole::NONE,
    }
}
