//! What a command reaches through calls and defined fields: string literals, and recursion.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::alloy::model::{FieldId, FunctionId};
use crate::budget::deep;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Call(FunctionId),
    Field(FieldId),
    String(Rc<str>),
}

#[derive(Default)]
pub struct Graph {
    definitions: BTreeMap<Use, Vec<Use>>,
    /// What facts and fields use, and so every command.
    roots: Vec<Use>,
}

#[derive(Default)]
pub struct Reach {
    /// Each with whether all that it uses has been visited.
    visited: BTreeMap<Use, bool>,
    /// Something that uses itself.
    pub cycle: Option<Use>,
}

impl Graph {
    pub fn define(&mut self, defined: Use, uses: &[Use]) {
        self.definitions.insert(defined, uses.to_vec());
    }

    pub fn always(&mut self, uses: &[Use]) {
        self.roots.extend_from_slice(uses);
    }

    pub fn reach(&self, goal: &[Use]) -> Reach {
        let mut reach = Reach::default();
        goal.iter().chain(&self.roots).for_each(|used| self.visit(used, &mut reach));
        reach
    }

    fn visit(&self, used: &Use, reach: &mut Reach) {
        match reach.visited.get(used) {
            Some(true) => {}
            Some(false) => drop(reach.cycle.get_or_insert_with(|| used.clone())),
            None => {
                reach.visited.insert(used.clone(), false);
                for next in self.definitions.get(used).into_iter().flatten() {
                    deep(|| self.visit(next, reach));
                }
                reach.visited.insert(used.clone(), true);
            }
        }
    }
}

impl Reach {
    pub fn strings(&self) -> Vec<String> {
        let as_string =
            |used: &Use| if let Use::String(s) = used { Some(s.to_string()) } else { None };
        self.visited.keys().filter_map(as_string).collect()
    }
}
