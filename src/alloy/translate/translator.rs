//! What the translation of one command remembers. Calls and `let`s are expanded, and equal
//! expressions become one node, which the model finder then translates once.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::AlloyFailure;
use super::fixed::Fixed;
use super::frame::SigFrame;
use super::guards::Guards;
use super::int::IntegerUses;
use crate::alloy::model::{
    self, AlloyFunctionId, AlloySetOp, Let, Model, SigId, TypedTerm, VariableId,
};
use crate::budget::{Meter, deep};
use crate::relational::{Expr, Formula, IntExpr, Relation};
use crate::source::{Diagnostic, Place};

/// Expansion is refused beyond this many terms, about a gigabyte of them.
const MAX_TERMS: usize = 4_000_000;

type Arguments = SmallVec<[Expr; 2]>;

#[derive(Clone)]
pub enum Translated {
    Formula(Formula),
    Set(Expr),
    Int(IntExpr),
}

/// How an expression was made, with its operands by their identity.
#[derive(PartialEq, Eq, Hash)]
pub enum Recipe {
    Binary(AlloySetOp, usize, usize),
    Successor,
    Transpose(usize),
    Prime(usize),
    Closure(usize),
    /// With whether a predicate is negated.
    Call(AlloyFunctionId, bool, SmallVec<[usize; 3]>),
}

pub struct CommandTranslator<'a> {
    pub model: &'a Model,
    pub frame: SigFrame,
    pub sigs: Vec<Expr>,
    pub fields: Vec<Expr>,
    /// Every atom of the universe, whether or not a signature has it.
    pub anything: Expr,
    pub iden: Expr,
    /// The place of each quantifier over sets, with its variable's name for the finder and the user.
    pub higher_order: Vec<(String, VariableId, Place)>,
    pub integers: IntegerUses,
    /// Set if lines are to be switched on and off.
    pub guards: Option<Guards<'a>>,
    /// How often a function may call itself.
    pub recursion: Option<usize>,
    /// For a query, the atoms and witnesses that it may name.
    pub of_instance: FxHashMap<String, Expr>,
    /// What the witnesses of the command's own variables are named after.
    label: &'a str,
    /// Binders that nest never share a variable, so a binding is undone only after recursion.
    values: Vec<Option<Translated>>,
    calls: Vec<AlloyFunctionId>,
    /// Each result with its operands, whose identities must not be used again.
    made: FxHashMap<Recipe, (Translated, Arguments)>,
    /// By identity.
    fixed: FxHashMap<usize, (Fixed, Expr)>,
    /// Whether the solver will mostly have to make the formula at hand false. Only a hint.
    pub is_negated: bool,
    terms: usize,
    meter: Meter,
}

impl<'a> CommandTranslator<'a> {
    pub fn new(model: &'a Model, frame: SigFrame, label: &'a str, meter: &Meter) -> Self {
        let mut sigs: Vec<Expr> = frame.sigs.iter().map(Relation::expr).collect();
        let roots = frame.hierarchy.top_level().iter().chain(&[SigId::STRING]);
        let univ = roots.fold(sigs[SigId::INT.0].clone(), |all, sig| all.union(&sigs[sig.0]));
        let anything = Expr::univ();
        let iden = Expr::iden().intersection(&univ.product(&anything));
        sigs[SigId::UNIV.0] = univ;
        CommandTranslator {
            model,
            sigs,
            fields: frame.fields.iter().map(Relation::expr).collect(),
            frame,
            anything,
            iden,
            higher_order: Vec::new(),
            integers: IntegerUses::default(),
            guards: None,
            recursion: None,
            of_instance: FxHashMap::default(),
            label,
            values: vec![None; model.variables.len()],
            calls: Vec::new(),
            made: FxHashMap::default(),
            fixed: FxHashMap::default(),
            is_negated: false,
            terms: 0,
            meter: meter.clone(),
        }
    }

    /// Translates one term, which is at `place`.
    pub fn step<T>(
        &mut self,
        place: Place,
        translate: impl FnOnce(&mut Self) -> Result<T, AlloyFailure>,
    ) -> Result<T, AlloyFailure> {
        self.count_terms(1, place)?;
        deep(|| translate(self))
    }

    pub fn count_terms(&mut self, count: usize, place: Place) -> Result<(), AlloyFailure> {
        self.meter.spend(count as u64)?;
        self.terms += count;
        if self.terms > MAX_TERMS {
            let cause = format!("expanding the calls gives more than {MAX_TERMS} terms");
            return Err(Diagnostic::new(cause, place).into());
        }
        Ok(())
    }

    pub fn term(&mut self, term: &TypedTerm) -> Result<Translated, AlloyFailure> {
        Ok(match term {
            TypedTerm::Formula(formula) => Translated::Formula(self.formula(formula)?),
            TypedTerm::Set(expr) => Translated::Set(self.expr(expr)?),
            TypedTerm::Int(int) => Translated::Int(self.int(int)?),
        })
    }

    pub fn bind(&mut self, variable: VariableId, value: Translated) {
        self.values[variable.0] = Some(value);
    }

    pub fn value(&self, variable: VariableId) -> Translated {
        self.values[variable.0].clone().expect("a variable is used under its binder")
    }

    /// Binds the variable of a `let`, and returns its body.
    pub fn enter<'b, Body>(&mut self, binding: &'b Let<Body>) -> Result<&'b Body, AlloyFailure> {
        let value = self.term(&binding.value)?;
        self.bind(binding.variable, value);
        Ok(&binding.body)
    }

    pub fn call(
        &mut self,
        function: AlloyFunctionId,
        arguments: &[model::TypedExpr],
        place: Place,
    ) -> Result<Translated, AlloyFailure> {
        let arguments = self.arguments(arguments)?;
        let depth = self.calls.iter().filter(|caller| **caller == function).count();
        let definition = &self.model[function];
        match (self.recursion, &definition.body) {
            _ if depth <= self.recursion.unwrap_or(0) => self.apply(function, arguments),
            (None, _) => {
                let cause = format!("`{}` calls itself", last_part(&definition.label));
                let help = "use a closure `^r`, or a field that a fact defines";
                Err(Diagnostic::new(cause, place).with_help(help).into())
            }
            // As in the Analyzer, a call that is too deep is false, 0 or empty.
            (_, TypedTerm::Set(_)) if definition.gives_int => {
                Ok(Translated::Set(IntExpr::constant(0).to_atom()))
            }
            (_, TypedTerm::Set(body)) => Ok(Translated::Set(Expr::none(body.arity))),
            _ => Ok(Translated::Formula(Formula::constant(false))),
        }
    }

    pub fn arguments(&mut self, written: &[model::TypedExpr]) -> Result<Arguments, AlloyFailure> {
        written.iter().map(|argument| self.expr(argument)).collect()
    }

    pub fn apply(
        &mut self,
        function: AlloyFunctionId,
        arguments: Arguments,
    ) -> Result<Translated, AlloyFailure> {
        let body = &self.model[function].body;
        let is_negated = self.is_negated && matches!(body, TypedTerm::Formula(_));
        let recipe =
            Recipe::Call(function, is_negated, arguments.iter().map(Expr::identity).collect());
        if let Some((known, _)) = self.made.get(&recipe) {
            return Ok(known.clone());
        }
        let result = self.within_call(function, &arguments, |this| this.term(body))?;
        // Where recursion is cut off, a result depends on the calls around it.
        if self.recursion.is_none() {
            self.made.insert(recipe, (result.clone(), arguments));
        }
        Ok(result)
    }

    pub fn is_within(&self, function: AlloyFunctionId) -> bool {
        self.calls.contains(&function)
    }

    pub fn within_call<T>(
        &mut self,
        function: AlloyFunctionId,
        arguments: &[Expr],
        translate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.is_within(function).then(|| self.values.clone());
        for (&parameter, argument) in self.model[function].parameters.iter().zip(arguments) {
            self.bind(parameter, Translated::Set(argument.clone()));
        }
        self.calls.push(function);
        let result = translate(self);
        self.calls.pop();
        if let Some(outer) = outer {
            self.values = outer;
        }
        result
    }

    /// The expression that was made by this recipe before, or else a new one.
    pub fn shared(
        &mut self,
        recipe: Recipe,
        operands: &[&Expr],
        make: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        if let Some((known, _)) = self.made.get(&recipe) {
            return known.clone().set();
        }
        let expr = make(self);
        self.made.insert(
            recipe,
            (Translated::Set(expr.clone()), operands.iter().copied().cloned().collect()),
        );
        expr
    }

    pub fn fixed(&self, expr: &Expr) -> Fixed {
        self.fixed.get(&expr.identity()).map_or(Fixed::default(), |known| known.0)
    }

    pub fn note_fixed(&mut self, expr: &Expr, fixed: Fixed) {
        if fixed != Fixed::default() {
            self.fixed.insert(expr.identity(), (fixed, expr.clone()));
        }
    }

    /// Whether it is a set of at most one atom.
    pub fn is_scalar(&self, expr: &Expr) -> bool {
        expr.arity() == 1 && (expr.as_integer().is_some() || self.fixed(expr).has(0))
    }

    /// Notes that it has at most one tuple.
    pub fn note_lone(&mut self, expr: &Expr) {
        self.note_fixed(expr, Fixed::all(expr.arity()));
    }

    /// As the Analyzer names witnesses: after the function or command that declares them.
    pub fn full_name(&self, variable: VariableId) -> String {
        let name = &self.model[variable].name;
        match self.calls.last().map_or(self.label, |&call| last_part(&self.model[call].label)) {
            owner if owner.is_empty() || owner.contains('$') => name.clone(),
            owner => format!("{owner}_{name}"),
        }
    }
}

pub fn last_part(label: &str) -> &str {
    label.rsplit('/').next().unwrap_or(label)
}

/// The type checker gives every use the sort of what it names.
impl Translated {
    pub fn formula(self) -> Formula {
        let Translated::Formula(formula) = self else { unreachable!("no formula") };
        formula
    }

    pub fn set(self) -> Expr {
        let Translated::Set(set) = self else { unreachable!("no set") };
        set
    }

    pub fn int(self) -> IntExpr {
        let Translated::Int(int) = self else { unreachable!("no integer") };
        int
    }
}
