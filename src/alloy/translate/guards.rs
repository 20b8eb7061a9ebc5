//! Puts each line of the facts and of a goal under a switch, so that a solver can tell which conflict.

use indexmap::IndexMap;

use super::AlloyFailure;
use super::translator::{CommandTranslator, last_part};
use crate::alloy::model::{
    AlloyCommand, AlloyFunctionId, AlloyQuantifier, TemporalOp, TypedFormula, TypedFormulaKind,
    TypedTerm,
};
use crate::alloy::temporal;
use crate::relational::Formula;
use crate::source::{Place, Sources};

#[derive(Clone, Debug)]
pub struct GuardedLine {
    pub place: Place,
    /// For people: the facts, predicates or fields on it.
    pub owners: Vec<String>,
}

pub struct Guards<'a> {
    sources: &'a Sources,
    /// By the start of the line.
    pub lines: IndexMap<Place, (GuardedLine, Formula)>,
    /// Of the formula at hand.
    owner: String,
}

impl<'a> Guards<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Guards { sources, lines: IndexMap::new(), owner: String::new() }
    }
}

type Translation = Result<Formula, AlloyFailure>;

impl CommandTranslator<'_> {
    /// The formula of a fact or a goal. One without a title is never switched off.
    pub fn paragraph(&mut self, title: Option<String>, formula: &TypedFormula) -> Translation {
        match title.filter(|_| self.guards.is_some()) {
            Some(title) => self.owned_by(title, |this| this.line(formula)),
            None => self.formula(formula),
        }
    }

    pub fn goal(&mut self, command: &AlloyCommand) -> Translation {
        let own = || "the command".to_owned();
        let Some(function) = command.subject.filter(|_| self.guards.is_some()) else {
            return self.paragraph(Some(own()), &command.goal);
        };
        let title = self.function_title(function);
        match &*command.goal.kind {
            // It is the command that asks for some arguments.
            TypedFormulaKind::Quantified(how, decls, body)
                if !self.model[function].parameters.is_empty() =>
            {
                let inner =
                    self.owned_by(title, |it| it.quantified(*how, decls, body, Self::line))?;
                Ok(self.owned_by(own(), |it| it.guard(command.goal.place, inner)))
            }
            _ => self.paragraph(Some(title), &command.goal),
        }
    }

    pub fn owned_by<T>(&mut self, mut owner: String, translate: impl FnOnce(&mut Self) -> T) -> T {
        self.guards.iter_mut().for_each(|it| std::mem::swap(&mut it.owner, &mut owner));
        let result = translate(self);
        self.guards.iter_mut().for_each(|it| std::mem::swap(&mut it.owner, &mut owner));
        result
    }

    fn function_title(&self, function: AlloyFunctionId) -> String {
        let function = &self.model[function];
        let keyword = if let TypedTerm::Formula(_) = function.body { "pred" } else { "fun" };
        format!("{keyword} `{}`", last_part(&function.label))
    }

    /// That the formula holds if the line of `place` is switched on.
    pub fn guard(&mut self, place: Place, formula: Formula) -> Formula {
        let Some(Guards { sources, lines, owner }) = &mut self.guards else { return formula };
        let location = sources.locate(place);
        let start = location.file.place(location.offset - location.column);
        let new = || (GuardedLine { place, owners: Vec::new() }, Formula::unknown());
        let (line, switch) = lines.entry(start).or_insert_with(new);
        if !line.owners.contains(owner) {
            line.owners.push(owner.clone());
        }
        switch.implies(&formula)
    }

    /// Switching off a part only ever weakens the whole, since no part of these forms is negated.
    fn line(&mut self, formula: &TypedFormula) -> Translation {
        use TemporalOp::{After, Always, Eventually};
        let inner = self.step(formula.place, |this| match &*formula.kind {
            TypedFormulaKind::And(parts) => parts
                .iter()
                .map(|it| this.line(it))
                .collect::<Result<Vec<_>, _>>()
                .map(Formula::and_all),
            TypedFormulaKind::Implies(a, b) => Ok(this.negated(a)?.implies(&this.line(b)?)),
            TypedFormulaKind::Let(binding) => this.enter(binding).and_then(|body| this.line(body)),
            TypedFormulaKind::Quantified(
                how @ (AlloyQuantifier::All | AlloyQuantifier::Some),
                decls,
                body,
            ) => this.quantified(*how, decls, body, Self::line),
            TypedFormulaKind::Temporal(op @ (After | Always | Eventually), operands) => {
                Ok(temporal::apply(*op, &[this.line(&operands[0])?]))
            }
            TypedFormulaKind::Call(function, arguments)
                if let TypedTerm::Formula(body) = &this.model[*function].body
                    && !this.model[*function].is_built_in
                    && !this.is_within(*function) =>
            {
                let (arguments, title) =
                    (this.arguments(arguments)?, this.function_title(*function));
                this.within_call(*function, &arguments, |this| this.paragraph(Some(title), body))
            }
            _ => this.formula(formula),
        })?;
        let is_block = matches!(*formula.kind, TypedFormulaKind::And(_));
        Ok(if is_block { inner } else { self.guard(start_of(formula), inner) })
    }
}

/// The place of a connective may be some lines below its first operand.
fn start_of(mut formula: &TypedFormula) -> Place {
    use TypedFormulaKind::{And, If, Iff, Implies, Or, Temporal};
    loop {
        let first = match &*formula.kind {
            Implies(first, _) | Iff(first, _) | If(first, ..) => Some(first),
            And(parts) | Or(parts) | Temporal(_, parts) => parts.first(),
            _ => None,
        };
        match first.filter(|first| first.place < formula.place) {
            Some(first) => formula = first,
            None => return formula.place,
        }
    }
}
