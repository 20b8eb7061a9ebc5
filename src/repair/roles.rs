//! Whether a variable is used as a number or as a list. A hypothesis of the other sort, such as
//! that an index is a list, can make a conjecture true only by making it pointless.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::{Meter, deep};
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

const SUBTERMS_PER_UNIT: usize = 256;

/// The `let` bodies that were walked for one of their variables.
type Aliases = FxHashSet<(*const TermKind, Symbol)>;

pub struct Roles {
    of_formals: FxHashMap<(FunctionId, usize), VariableRole>,
    meter: Meter,
}

impl Roles {
    pub fn new(meter: &Meter) -> Roles {
        Roles { of_formals: FxHashMap::default(), meter: meter.clone() }
    }

    /// What `term`, and the functions that it hands the variable to, do with it.
    pub fn of(&mut self, name: Symbol, term: &Term, world: &World) -> VariableRole {
        self.within(name, term, world, &mut Aliases::default())
    }

    fn within(
        &mut self,
        name: Symbol,
        term: &Term,
        world: &World,
        seen: &mut Aliases,
    ) -> VariableRole {
        let mut role = VariableRole::NONE;
        for (part, count) in term.subterms().zip(1..) {
            if self.meter.spend(u64::from(count % SUBTERMS_PER_UNIT == 0)).is_err() {
                break;
            }
            // A conditional only hands on its arms, which are looked at from above it.
            if let TermKind::If(_) | TermKind::Or(_) = part.kind() {
                continue;
            }
            for position in part.children().positions(|child| may_be(child, name)) {
                role = role.or(match part.kind() {
                    TermKind::Primitive(primitive, _) => of_primitive(*primitive),
                    TermKind::Call(id, _) => self.of_formal(*id, position, world),
                    TermKind::Let(bindings, body)
                        if let Some(&(alias, _)) = bindings.get(position)
                            && alias != name
                            && seen.insert((body.kind(), alias)) =>
                    {
                        deep(|| self.within(alias, body, world, seen))
                    }
                    _ => VariableRole::NONE,
                });
            }
        }
        role
    }

    fn of_formal(&mut self, id: FunctionId, position: usize, world: &World) -> VariableRole {
        if let Some(known) = self.of_formals.get(&(id, position)) {
            return *known;
        }
        // A recursive call adds nothing to what the rest of the body does.
        self.of_formals.insert((id, position), VariableRole::NONE);
        let function = world.function(id);
        let role = function.body().map_or(VariableRole::NONE, |body| {
            deep(|| self.of(function.formals[position], body, world))
        });
        self.of_formals.insert((id, position), role);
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
