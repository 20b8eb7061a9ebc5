//! Assertions, and the goals and scopes of commands.

use rustc_hash::FxHashMap;

use super::check::NameContext;
use super::modules::{ModuleId, ModuleMember, only};
use super::node::{Decls, Draft, DraftOp, DraftState, DraftValue, NameMeaning};
use super::reach::UsedItem;
use super::typing::Sort;
use super::{Resolved, Resolver};
use crate::alloy::model::{
    AlloyCommand, AlloyFunctionId, AlloyQuantifier, CommandKind, Parent, Query, Scopes, Sig, SigId,
    SigScope, Steps,
};
use crate::alloy::syntax::{
    self, AlloyOperator, Binder, CommandSubject, Name, ParsedScope, ScopeTarget,
};
use crate::source::{Diagnostic, Place, SourceFile};

type Assertions = FxHashMap<(ModuleId, usize), Draft>;

impl Resolver<'_> {
    pub(super) fn add_commands(&mut self) -> Resolved<()> {
        let modules = self.modules;
        let mut assertions = Assertions::default();
        for module in modules.ids() {
            for (index, assertion) in modules[module].syntax.assertions.iter().enumerate() {
                let node = self.check_whole(
                    &assertion.body,
                    Sort::Formula,
                    &mut NameContext::new(module),
                )?;
                assertions.insert((module, index), node);
            }
        }
        let main = &modules[ModuleId::MAIN].syntax;
        for (index, written) in main.commands.iter().enumerate() {
            let command = self.command(written, index, &assertions)?;
            self.model.commands.push(command);
        }
        if main.commands.is_empty() {
            let truth =
                self.apply(DraftOp::Plain(AlloyOperator::And), Vec::new(), modules.start)?;
            self.model.commands.push(self.plain_run("Default".into(), &truth)?);
        }
        Ok(())
    }

    fn command(
        &mut self,
        written: &syntax::ParsedCommand,
        index: usize,
        assertions: &Assertions,
    ) -> Resolved<AlloyCommand> {
        let earlier = written.earlier.iter().map(|it| self.command(it, index, assertions));
        let earlier = earlier.collect::<Resolved<Vec<_>>>()?;
        // The Analyzer counts a chain as soon as its first command is read.
        let number = index + 1 + usize::from(!earlier.is_empty());
        let label = match (&written.label, &written.subject, written.kind) {
            (Some(name), ..) | (None, CommandSubject::Named(name), _) => name.text.to_string(),
            (.., CommandKind::Run) => format!("run${number}"),
            (.., CommandKind::Check) => format!("check${number}"),
        };
        let (goal, subject) = self.goal(written, assertions)?;
        Ok(AlloyCommand {
            kind: written.kind,
            subject,
            scopes: self.scopes(written)?,
            expect: written.expect,
            earlier,
            place: Some(written.place),
            ..self.plain_run(label, &goal)?
        })
    }

    pub(super) fn add_query(&mut self, file: &SourceFile) -> Resolved<()> {
        let mut context = NameContext::new(ModuleId::MAIN);
        context.is_query = true;
        let query = syntax::parse_query(file, self.modules[ModuleId::MAIN].syntax.old)?;
        let node = self.check_whole(&query, Sort::Any, &mut context)?;
        self.uses.reach(node.uses()).refusal().map_or(Ok(()), Err)?;
        let text = String::from_utf8_lossy(&file.bytes).into_owned();
        self.model.queries.push(Query { text, term: node.to_term()? });
        Ok(())
    }

    fn plain_run(&self, label: String, goal: &Draft) -> Resolved<AlloyCommand> {
        let reach = self.uses.reach(goal.uses());
        let recursive = match reach.cycle {
            Some(UsedItem::Call(id)) => {
                Some((NameMeaning::Function(id), self.modules.function(id).1.name.place))
            }
            Some(UsedItem::Field(id)) => Some((NameMeaning::Field(id), self.model[id].place)),
            _ => None,
        };
        let recursion = recursive.map(|(meaning, place)| {
            let cause = format!("{} is recursive", self.name_of(meaning));
            Diagnostic::new(cause, place)
                .with_help("unroll it with `--recursion DEPTH`, or use a closure (`^r`)")
        });
        Ok(AlloyCommand {
            label,
            kind: CommandKind::Run,
            goal: goal.to_formula()?,
            scopes: Scopes::default(),
            expect: None,
            strings: reach.strings(),
            subject: None,
            refusal: reach.refusal(),
            recursion,
            earlier: Vec::new(),
            place: None,
        })
    }

    fn goal(
        &mut self,
        command: &syntax::ParsedCommand,
        assertions: &Assertions,
    ) -> Resolved<(Draft, Option<AlloyFunctionId>)> {
        let subject = match (&command.subject, command.kind) {
            (CommandSubject::Block(body), _) => {
                self.check_whole(body, Sort::Formula, &mut NameContext::new(ModuleId::MAIN))?
            }
            (CommandSubject::Named(name), CommandKind::Check) => {
                let pick = |member| match member {
                    ModuleMember::Assertion(module, index) => Some((module, index)),
                    _ => None,
                };
                assertions[&self.subject(name, "assertion", pick)?].clone()
            }
            (CommandSubject::Named(name), CommandKind::Run) => {
                let pick =
                    |member| if let ModuleMember::Function(id) = member { Some(id) } else { None };
                let function = self.subject(name, "predicate or function", pick)?;
                return Ok((self.example_of(function, name.place)?, Some(function)));
            }
        };
        let goal = match command.kind {
            CommandKind::Run => subject,
            CommandKind::Check => {
                self.apply(DraftOp::Plain(AlloyOperator::Not), vec![subject], command.place)?
            }
        };
        Ok((goal, None))
    }

    /// The main module's own comes first.
    fn subject<T: PartialEq>(
        &self,
        name: &Name,
        what: &str,
        pick: impl Fn(ModuleMember) -> Option<T>,
    ) -> Resolved<T> {
        only(self.modules.find(ModuleId::MAIN, &format!("this/{}", name.text), pick), what, name)
    }

    /// Some arguments satisfy the predicate, or give the function a result within its bound.
    fn example_of(&self, function: AlloyFunctionId, place: Place) -> Resolved<Draft> {
        let signature = &self.signatures[function.0];
        let mut body = self.bodies[function.0].clone();
        if let Some(result) = &signature.result {
            let state = DraftState::Settled(
                DraftValue::Bound(result.to_declared_bound()?),
                result.uses().into(),
            );
            body = self.apply(
                DraftOp::Plain(AlloyOperator::In),
                vec![body, Draft { state, ..result.clone() }],
                place,
            )?;
        }
        let Decls { groups, bounds: mut operands } = signature.decls.clone();
        if groups.is_empty() {
            return Ok(body);
        }
        operands.push(body);
        self.apply(
            DraftOp::Bind(Binder::Quantifier(AlloyQuantifier::Some), groups.into()),
            operands,
            place,
        )
    }

    fn scopes(&self, command: &syntax::ParsedCommand) -> Resolved<Scopes> {
        let mut scopes = Scopes { overall: command.overall, ..Scopes::default() };
        for scope in &command.scopes {
            let ParsedScope { count, exactly, end, increment, place, .. } = *scope;
            let refuse = |cause: &str| Err(Diagnostic::new(cause, place));
            let (name, is_repeated) = match &scope.target {
                ScopeTarget::Bitwidth | ScopeTarget::Seq if end != Some(count) => {
                    return refuse("`Int` and `seq` cannot have a range of scopes");
                }
                ScopeTarget::Steps if count == 0 => return refuse("a trace has at least 1 step"),
                ScopeTarget::Steps if increment != 1 => {
                    return refuse("`steps` can only grow by 1");
                }
                ScopeTarget::Steps => {
                    let (least, most) = match end {
                        _ if exactly => (count, Some(count)),
                        Some(end) if end == count => (1, Some(count)),
                        _ => (count, end),
                    };
                    ("steps", scopes.steps.replace(Steps { least, most, place }).is_some())
                }
                ScopeTarget::Bitwidth => ("Int", scopes.bitwidth.replace(count).is_some()),
                ScopeTarget::Seq => ("seq", scopes.seq.replace(count).is_some()),
                ScopeTarget::Sig(name) => {
                    let sig = self.modules.find_sig(ModuleId::MAIN, name)?;
                    if sig.is_builtin() && sig != SigId::STRING {
                        let cause = format!("`{}` cannot be given a scope", name.text);
                        return Err(Diagnostic::new(cause, place));
                    }
                    let Sig { is_variable, parent, .. } = &self.model[sig];
                    if *is_variable && *parent != Parent::Extends(SigId::UNIV) {
                        return refuse(
                            "a `var` sig can have a scope only if it is at the top level",
                        );
                    }
                    if *is_variable && exactly {
                        return refuse("the scope of a `var` sig cannot be exact");
                    }
                    scopes.sigs.push(SigScope { sig, count, exactly, end, increment, place });
                    continue;
                }
            };
            if is_repeated {
                return Err(Diagnostic::new(format!("`{name}` already has a scope"), place));
            }
        }
        Ok(scopes)
    }
}
