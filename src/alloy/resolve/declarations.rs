//! Fields, functions and facts.

use super::check::NameContext;
use super::modules::ModuleId;
use super::node::{Draft, NameMeaning};
use super::reach::UsedItem;
use super::types::{AlloyType, short};
use super::typing::Sort;
use super::{FunctionType, Resolved, Resolver, distinct};
use crate::alloy::model::{
    AlloyFunction, AlloyMultiplicity, AlloySetOp, Fact, FieldId, FieldValue, Ordering, SigField,
    SigId, TypedExpr, TypedExprKind, TypedFormula, TypedFormulaKind, TypedTerm, VariableId,
};
use crate::alloy::syntax::{self, Name, ParsedDecl};
use crate::source::Diagnostic;

impl Resolver<'_> {
    /// Either those with a bound, or those with a definition.
    pub(super) fn declare_fields(
        &mut self,
        parents_first: &[SigId],
        defined: bool,
    ) -> Resolved<()> {
        for &sig in parents_first {
            let (module, syntax) = self.modules.sig(sig);
            distinct(syntax.fields.iter().flat_map(|decl| &decl.names), "a field")?;
            for decl in syntax.fields.iter().filter(|decl| decl.is_definition == defined) {
                self.declare_field(module, sig, decl)?;
            }
        }
        Ok(())
    }

    pub(super) fn new_this(&mut self, sig: SigId) -> VariableId {
        self.new_variable("this", &self.sig_types[sig.0].clone())
    }

    fn declare_field(&mut self, module: ModuleId, sig: SigId, decl: &ParsedDecl) -> Resolved<()> {
        let this = self.new_this(sig);
        let mut context = NameContext::of_sig(module, sig, self.variable(this, decl.bound.place));
        context.is_field_bound = !decl.is_definition;
        let bound = self.check_whole(&decl.bound, Sort::Set, &mut context)?;
        let ty = self.hierarchy.binary(AlloySetOp::Product, &self.sig_types[sig.0], &bound.ty);
        let first = self.model.fields.len();
        for name in &decl.names {
            self.refuse_clash(sig, name)?;
            let id = FieldId(self.model.fields.len());
            let value = if decl.is_definition {
                self.uses.define(UsedItem::Field(id), bound.uses());
                FieldValue::Defined(bound.to_set()?)
            } else {
                FieldValue::Within(bound.to_declared_bound()?)
            };
            let field = SigField {
                name: name.text.to_string(),
                sig,
                arity: ty.arity(),
                columns: ty.columns(),
                this,
                value,
                disjoint_from: (first..id.0).filter(|_| decl.disjoint).map(FieldId).collect(),
                disjoint_values: decl.disjoint_values,
                is_private: decl.is_private,
                is_variable: decl.is_variable,
                place: name.place,
            };
            self.add_field(field, &ty);
        }
        self.warn_of_static_field(sig, decl, &bound);
        self.uses.always(bound.uses());
        Ok(())
    }

    pub(super) fn add_field(&mut self, field: SigField, ty: &AlloyType) {
        let id = FieldId(self.model.fields.len());
        self.model.sigs[field.sig.0].fields.push(id);
        self.field_types.push(ty.clone());
        self.fields_named.entry(field.name[..].into()).or_default().push(id);
        self.uses.always(&[UsedItem::Field(id)]);
        self.model.fields.push(field);
    }

    /// No type could tell two such fields apart.
    fn refuse_clash(&self, sig: SigId, name: &Name) -> Resolved<()> {
        let overlaps = |id: &&FieldId| {
            let other = self.model[**id].sig;
            self.hierarchy.intersects(&self.sig_types[sig.0], &self.sig_types[other.0])
        };
        let Some(&other) = self.fields_named.get(&name.text).into_iter().flatten().find(overlaps)
        else {
            return Ok(());
        };
        let cause = format!("two sigs that overlap cannot both have a field `{}`", name.text);
        Err(Diagnostic::new(cause, name.place)
            .with_related(Some(self.model[other].place), self.name_of(NameMeaning::Field(other))))
    }

    /// No function is visible until all are declared.
    pub(super) fn declare_functions(&mut self) -> Resolved<()> {
        let mut signatures = Vec::new();
        for id in self.modules.function_ids() {
            let (module, function) = self.modules.function(id);
            distinct(parameter_names(function), "a parameter")?;
            let mut context = NameContext::new(module);
            let decls = self.declare(&function.parameters, &mut context)?;
            decls.bounds.iter().for_each(|bound| self.inspect(bound, module));
            let result =
                function.result.as_ref().map(|e| self.check_whole(e, Sort::Set, &mut context));
            let parameters =
                decls.groups.iter().flat_map(|group| group.variables.clone()).collect();
            signatures.push(FunctionType { parameters, decls, result: result.transpose()? });
        }
        self.signatures = signatures;
        Ok(())
    }

    pub(super) fn define_functions(&mut self) -> Resolved<()> {
        for id in self.modules.function_ids() {
            let (module, function) = self.modules.function(id);
            let parameters = self.signatures[id.0].parameters.clone();
            let mut context = NameContext::new(module);
            for (name, &variable) in parameter_names(function).zip(&parameters) {
                context.locals.push((name.text.clone(), self.variable(variable, name.place)));
            }
            let sort = if function.result.is_some() { Sort::Set } else { Sort::Formula };
            let node = self.check_whole(&function.body, sort, &mut context)?;
            let body = match &self.signatures[id.0].result {
                None => TypedTerm::Formula(node.to_formula()?),
                Some(result) if result.ty.shares_arity(&node.ty) => TypedTerm::Set(node.to_set()?),
                Some(result) => {
                    let (found, declared) = (self.describe(&node.ty), self.describe(&result.ty));
                    let cause = format!("this body is {found}, but the result is {declared}");
                    return Err(Diagnostic::new(cause, node.place));
                }
            };
            let label = self.modules.function_label(id);
            let result = self.signatures[id.0].result.as_ref().map(|result| result.ty.clone());
            result.iter().for_each(|result| self.warn_of_result(&node, result));
            let gives_int = result.is_some_and(|ty| ty.is_int());
            let is_built_in = self.modules[module].is_built_in;
            self.model.functions.push(AlloyFunction {
                label,
                parameters,
                body,
                gives_int,
                is_built_in,
            });
            self.uses.define(UsedItem::Call(id), node.uses());
            self.bodies.push(node);
        }
        Ok(())
    }

    pub(super) fn add_facts(&mut self) -> Resolved<()> {
        let modules = self.modules;
        for module in modules.ids() {
            for fact in &modules[module].syntax.facts {
                let node =
                    self.check_whole(&fact.body, Sort::Formula, &mut NameContext::new(module))?;
                let title =
                    fact.name.as_ref().map_or("a fact".into(), |it| format!("fact `{}`", it.text));
                self.add_fact(module, title, None, &node)?;
            }
        }
        for sig in modules.sig_ids() {
            let (module, syntax) = modules.sig(sig);
            let Some(fact) = &syntax.fact else { continue };
            // In a `one sig`, `this` is the sig itself, and the fact needs no quantifier.
            let variable =
                (syntax.multiplicity != AlloyMultiplicity::One).then(|| self.new_this(sig));
            let this = match variable {
                Some(variable) => self.variable(variable, fact.place),
                None => self.sig(sig, fact.place),
            };
            let node =
                self.check_whole(fact, Sort::Formula, &mut NameContext::of_sig(module, sig, this))?;
            let title = format!("the fact of `{}`", short(&self.model[sig].label));
            self.add_fact(module, title, variable.map(|variable| (variable, sig)), &node)?;
        }
        Ok(())
    }

    fn add_fact(
        &mut self,
        module: ModuleId,
        title: String,
        this: Option<(VariableId, SigId)>,
        node: &Draft,
    ) -> Resolved<()> {
        let formula = node.to_formula()?;
        let conjuncts = match &*formula.as_written().kind {
            _ if this.is_some() => &[],
            TypedFormulaKind::And(parts) => &parts[..],
            _ => std::slice::from_ref(&formula),
        };
        let orderings: Vec<_> =
            conjuncts.iter().filter_map(|part| self.as_ordering(part, module)).collect();
        self.model.orderings.extend(orderings);
        self.uses.always(node.uses());
        let title = (!self.modules[module].is_built_in).then_some(title);
        self.model.facts.push(Fact { title, this, formula });
        Ok(())
    }

    fn as_ordering(&self, formula: &TypedFormula, module: ModuleId) -> Option<Ordering> {
        let as_sig =
            |e: &TypedExpr| if let TypedExprKind::Sig(sig) = *e.kind { Some(sig) } else { None };
        let as_own_field = |expr: &TypedExpr| {
            let TypedExprKind::Binary(AlloySetOp::Join, left, right) = &*expr.kind else {
                return None;
            };
            let TypedExprKind::Field(id) = *right.kind else { return None };
            let field = &self.model[id];
            let is_free = matches!(field.value, FieldValue::Within(_)) && !field.is_variable;
            (is_free && as_sig(left)? == field.sig).then_some(id)
        };
        let TypedFormulaKind::TotalOrder(set, first, next) = &*formula.as_written().kind else {
            return None;
        };
        let (sig, first, next) = (as_sig(set)?, as_own_field(first)?, as_own_field(next)?);
        let owner = self.model[first].sig;
        let is_static = !self.model[sig].is_variable && !self.model[owner].is_variable;
        (is_static
            && self.model[next].sig == owner
            && self.model[owner].multiplicity == AlloyMultiplicity::One)
            .then_some(Ordering {
                sig,
                owner,
                first,
                next,
                is_built_in: self.modules[module].is_built_in,
            })
    }
}

fn parameter_names(function: &syntax::ParsedFunction) -> impl Iterator<Item = &Name> {
    function.parameters.iter().flat_map(|decl| &decl.names)
}
