//! What a command reaches through calls and defined fields: string literals, recursion, and forms
//! that have no meaning.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::alloy::model::{AlloyFunctionId, FieldId};
use crate::budget::deep;
use crate::source::{Diagnostic, Place};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UsedItem {
    Call(AlloyFunctionId),
    Field(FieldId),
    String(Rc<str>),
    /// `x: disj e` among the variables of a quantifier.
    DisjointValues(Place),
    /// `x = e` among parameters.
    DefinedParameter(Place),
}

#[derive(Default)]
pub struct UseGraph {
    definitions: BTreeMap<UsedItem, Vec<UsedItem>>,
    /// What facts and fields use, and so every command.
    roots: Vec<UsedItem>,
}

#[derive(Default)]
pub struct CommandReach {
    /// Each with whether all that it uses has been visited.
    visited: BTreeMap<UsedItem, bool>,
    /// Something that uses itself.
    pub cycle: Option<UsedItem>,
}

impl UseGraph {
    pub fn define(&mut self, defined: UsedItem, uses: &[UsedItem]) {
        self.definitions.insert(defined, uses.to_vec());
    }

    pub fn always(&mut self, uses: &[UsedItem]) {
        self.roots.extend_from_slice(uses);
    }

    pub fn reach(&self, goal: &[UsedItem]) -> CommandReach {
        let mut reach = CommandReach::default();
        goal.iter().chain(&self.roots).for_each(|used| self.visit(used, &mut reach));
        reach
    }

    fn visit(&self, used: &UsedItem, reach: &mut CommandReach) {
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

impl CommandReach {
    /// The Analyzer loads these forms, and refuses a command that reaches one.
    pub fn refusal(&self) -> Option<Diagnostic> {
        self.visited.keys().find_map(|used| match *used {
            UsedItem::DisjointValues(place) => Some(
                Diagnostic::new("only a field can be declared with `: disj`", place)
                    .with_help("for variables that differ, write `disj a, b: e`"),
            ),
            UsedItem::DefinedParameter(place) => Some(
                Diagnostic::new("a parameter that is declared with `=` cannot be run", place)
                    .with_help("call it, as in `run { p[e] }`"),
            ),
            _ => None,
        })
    }

    pub fn strings(&self) -> Vec<String> {
        let as_string = |used: &UsedItem| {
            if let UsedItem::String(s) = used { Some(s.to_string()) } else { None }
        };
        self.visited.keys().filter_map(as_string).collect()
    }
}
