//! Functions as relations over nodes, each defined by its own body.
//!
//! A body calls its own function before anyone knows what that returns. So each definition starts
//! with a hopeful assumption, weakened whenever the body does not bear it out.

use std::mem;

use super::call::weight;
use super::formula::PartialFormula;
use super::syntax::{AlloyExpr, Definiens};
use super::translate::{ModelTranslator, TermContext};
use super::value::{BoundedInt, NodeExpr, TermValue};
use crate::lisp::Object;
use crate::logic::{FunctionId, Primitive, Term, TermKind, World};

/// Stops an accumulator from making a definition for each of its values.
const MOST_SPECIALISATIONS: usize = 8;

/// A function, with what is known of its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Specialisation {
    pub function: FunctionId,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Node,
    Constant(Object),
    Unknown,
}

/// What a definition says of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Boolean,
    /// Holds at least wherever the function returns `t`.
    BooleanBound,
    Int,
    /// Empty where the value is unknown.
    PartialInt,
    Node,
    /// Only whether the value is other than `nil`.
    Truth,
    /// Holds at least wherever the value is other than `nil`.
    TruthBound,
    /// There is no definition, and calls are expanded.
    Expanded,
}

#[derive(Clone, Debug)]
pub struct AssumedDefinition {
    pub kind: DefinitionKind,
    /// The node parameters, by index, that no recursive call makes larger.
    pub measured: Vec<usize>,
}

/// A call adds at most `step` to the values of at most `fanout` recursive calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IntGrowth {
    step: u64,
    fanout: u64,
}

pub struct EmittedDefinition {
    pub name: String,
    /// The call that it stands for.
    pub form: String,
    pub parameters: Vec<NodeExpr>,
    pub is_recursive: bool,
    pub kind: DefinitionKind,
    pub body: Definiens,
    /// What the body leaves out.
    pub gaps: Vec<String>,
}

impl ModelTranslator<'_> {
    pub fn assumption(&mut self, key: &Specialisation) -> Option<&AssumedDefinition> {
        if !self.assumptions.contains_key(key) {
            let siblings = self.assumptions.keys().filter(|other| other.function == key.function);
            if siblings.count() >= MOST_SPECIALISATIONS {
                return None;
            }
            let kind = match likely_kind(self.world, key.function) {
                kind if self.world.recursion_of(key.function).is_some() => kind,
                DefinitionKind::Boolean => DefinitionKind::Boolean,
                _ => DefinitionKind::Expanded,
            };
            let nodes = key.arguments.iter().filter(|argument| **argument == Argument::Node);
            let measured = (0..nodes.count()).collect();
            self.assumptions.insert(key.clone(), AssumedDefinition { kind, measured });
        }
        self.assumptions.get(key)
    }

    pub fn measure_only(&mut self, key: &Specialisation, kept: &[usize]) {
        if let Some(AssumedDefinition { measured, .. }) = self.assumptions.get_mut(key) {
            self.pass.revised |= measured.iter().any(|index| !kept.contains(index));
            measured.retain(|index| kept.contains(index));
        }
    }

    pub fn parameters(&mut self, key: &Specialisation) -> Vec<NodeExpr> {
        let formals = self.world.function(key.function).formals.iter().zip(&key.arguments);
        let nodes = formals.filter(|(_, argument)| **argument == Argument::Node);
        nodes.map(|(formal, _)| self.pass.names.variable(*formal)).collect()
    }

    /// The name of the definition, which is translated if it is new to this pass.
    pub fn define(&mut self, key: &Specialisation) -> String {
        if let Some(definition) = self.pass.definitions.get(key) {
            return definition.name.clone();
        }
        let function = self.world.function(key.function);
        let name = self.pass.names.fresh(function.name);
        let (values, forms): (Vec<_>, Vec<_>) = (function.formals.iter().zip(&key.arguments))
            .map(|(formal, argument)| match argument {
                Argument::Node => {
                    (TermValue::Node(self.pass.names.variable(*formal)), (*formal).into())
                }
                Argument::Constant(c) => (TermValue::Constant(c.clone()), c.as_constant_form()),
                Argument::Unknown => {
                    let formal = Object::from(*formal);
                    (TermValue::Unknown(format!("the argument {}", self.print(&formal))), formal)
                }
            })
            .unzip();
        let is_recursive = self.world.recursion_of(key.function).is_some();
        let definition = EmittedDefinition {
            name: name.clone(),
            form: self.print(&Object::form(function.name, forms)),
            parameters: self.parameters(key),
            is_recursive,
            kind: self.assumptions[key].kind,
            body: Definiens::Truth(PartialFormula::Constant(true)),
            gaps: Vec::new(),
        };
        let (index, _) = self.pass.definitions.insert_full(key.clone(), definition);

        let expanding =
            vec![(key.function, values.iter().map(weight).fold(0, u64::saturating_add))];
        let inner =
            TermContext { enclosing: Some(key.clone()), expanding, ..TermContext::default() };
        let outer = mem::replace(&mut self.context, inner);
        let mut environment = function.formals.iter().copied().zip(values).collect();
        let value = match function.body() {
            Some(body) => self.term(body, &mut environment),
            None => TermValue::Unknown(self.print(&function.name.into())),
        };
        let (mut kind, body, mut gaps) = self.conclude(key, &value);
        let own = self.print(&function.name.into());
        gaps.retain(|gap| *gap != own);
        let descended = mem::replace(&mut self.context, outer).descended;
        if is_recursive && descended.is_empty() {
            kind = DefinitionKind::Expanded;
        }
        if is_recursive {
            self.measure_only(key, &descended);
        }
        self.assumptions.entry(key.clone()).and_modify(|assumption| assumption.kind = kind);
        let definition = &mut self.pass.definitions[index];
        self.pass.revised |= definition.kind != kind;
        (definition.body, definition.gaps) = (body, gaps);
        name
    }

    /// The strongest kind, from the assumed one on, that `value` bears out; its body; its gaps.
    fn conclude(
        &mut self,
        key: &Specialisation,
        value: &TermValue,
    ) -> (DefinitionKind, Definiens, Vec<String>) {
        let assumed = self.assumptions[key].kind;
        if let DefinitionKind::Int | DefinitionKind::PartialInt = assumed {
            let mut gaps = Vec::new();
            let int = self.partial_int(value, &mut gaps);
            if self.grow(key.function, &int) {
                let kind = if gaps.is_empty() { assumed } else { DefinitionKind::PartialInt };
                return (kind, Definiens::Value(int.expr), gaps);
            }
        }
        if let Some(node) = value.as_node().filter(|_| assumed == DefinitionKind::Node)
            && self.parameters(key).len() < 3
        {
            return (DefinitionKind::Node, Definiens::Value(node.0), Vec::new());
        }
        let truth = value.truth();
        let gaps = truth.gaps();
        let is_boolean = matches!(assumed, DefinitionKind::Boolean | DefinitionKind::BooleanBound)
            && value.is_boolean();
        let is_exact = gaps.is_empty()
            && !matches!(assumed, DefinitionKind::BooleanBound | DefinitionKind::TruthBound);
        let kind = match (is_boolean, is_exact) {
            (true, true) => DefinitionKind::Boolean,
            (true, false) => DefinitionKind::BooleanBound,
            (false, true) => DefinitionKind::Truth,
            (false, false) => DefinitionKind::TruthBound,
        };
        (kind, Definiens::Truth(truth.bound(true)), gaps)
    }

    /// The value where it is an Alloy integer, and `none` elsewhere.
    fn partial_int(&mut self, value: &TermValue, gaps: &mut Vec<String>) -> BoundedInt {
        match (self.as_int(value), value) {
            (Some(int), _) => return int,
            (None, TermValue::If(test, arms)) if test.gaps().is_empty() => {
                let then = self.partial_int(&arms[0], gaps);
                return BoundedInt::choice(test, then, self.partial_int(&arms[1], gaps));
            }
            (None, TermValue::If(test, _)) => gaps.extend(test.gaps()),
            (None, TermValue::Unknown(cause) | TermValue::Something(cause)) => {
                gaps.push(cause.clone())
            }
            (None, _) => gaps.push("results that may be no integers".to_owned()),
        }
        BoundedInt::within(AlloyExpr::name("none"), 0)
    }

    /// Lets the recursion of `function` grow as `body` does. False if that could overflow.
    fn grow(&mut self, function: FunctionId, body: &BoundedInt) -> bool {
        let recursion = self.world.recursion_of(function);
        let growth = self.growth.entry(recursion).or_default();
        let needed = IntGrowth {
            step: growth.step.max(body.constant),
            fanout: growth.fanout.max(body.fanout),
        };
        self.pass.revised |= mem::replace(growth, needed) != needed;
        self.magnitude_of(function) <= self.atoms.limit
            && self.context.enclosing.clone().is_some_and(|key| self.parameters(&key).len() < 3)
    }

    /// A bound on an integer function. The calls whose values add up descend to disjoint nodes, so
    /// each cons of a measured argument accounts for at most `fanout` calls.
    pub fn magnitude_of(&self, function: FunctionId) -> u64 {
        let growth =
            self.growth.get(&self.world.recursion_of(function)).copied().unwrap_or_default();
        let siblings = self.assumptions.iter().filter(|(key, _)| key.function == function);
        let measured = siblings.map(|(_, assumed)| assumed.measured.len()).max().unwrap_or(0);
        let calls = (growth.fanout * measured as u64).saturating_mul(self.conses);
        growth.step.saturating_mul(calls.saturating_add(1))
    }

    /// A bound on a recursive call from here.
    pub fn recursive_magnitude(&self) -> u64 {
        self.context.enclosing.as_ref().map_or(0, |key| self.magnitude_of(key.function))
    }
}

/// A guess, from the terms whose values the function can return.
fn likely_kind(world: &World, function: FunctionId) -> DefinitionKind {
    let mut seen = vec![function];
    let mut results: Vec<&Term> = world.function(function).body().into_iter().collect();
    let mut kind = DefinitionKind::Boolean;
    while let Some(term) = results.pop() {
        match term.kind() {
            TermKind::If([_, then, otherwise]) | TermKind::Or([then, otherwise]) => {
                results.extend([then, otherwise]);
            }
            TermKind::Let(_, body) => results.push(body),
            TermKind::Call(callee, _) if seen.contains(callee) => {}
            TermKind::Call(callee, _) => {
                seen.push(*callee);
                results.extend(world.function(*callee).body());
            }
            TermKind::Quote(Object::Int(_))
            | TermKind::Primitive(Primitive::Add | Primitive::Multiply | Primitive::Negate, _) => {
                return DefinitionKind::Int;
            }
            TermKind::Quote(_) if term.is_nil() || term.is_t() => {}
            TermKind::Primitive(Primitive::Equal | Primitive::Less, _) => {}
            TermKind::Primitive(primitive, _) if primitive.is_recogniser() => {}
            _ => kind = DefinitionKind::Node,
        }
    }
    kind
}
