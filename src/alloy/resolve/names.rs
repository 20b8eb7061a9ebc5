//! Every meaning that a name in an expression can have.

use std::rc::Rc;

use itertools::Itertools;

use super::check::NameContext;
use super::modules::{ModuleMember, builtin_sig};
use super::node::{Draft, DraftState, NameMeaning};
use super::types::{AlloyType, short};
use super::{Resolved, Resolver};
use crate::alloy::model::{
    AlloyFunctionId, AlloySetOp, AlloyVariable, FieldId, Parent, SigId, TypedExprKind, TypedIntKind,
};
use crate::source::{Diagnostic, Place};

impl Resolver<'_> {
    /// Variables hide macros, which hide sigs, functions and fields.
    pub(super) fn name(
        &self,
        name: &Rc<str>,
        place: Place,
        context: &NameContext,
    ) -> Resolved<Draft> {
        if let Some(local) = context.local(name) {
            return Ok(Draft { place, ..local.clone() });
        }
        let pairs = |kind, sig| Ok(Draft::set(kind, AlloyType::of(&[sig; 2]), place));
        match &**name {
            "none" => return Ok(Draft::set(TypedExprKind::None, AlloyType::empty(1), place)),
            "iden" => return pairs(TypedExprKind::Iden, SigId::UNIV),
            "fun/next" => return pairs(TypedExprKind::Successor, SigId::INT),
            "fun/min" => return Ok(Draft::int(TypedIntKind::Min, place)),
            "fun/max" => return Ok(Draft::int(TypedIntKind::Max, place)),
            "this" => {
                let cause = "`this` has a meaning only in a sig, or in a function with a receiver";
                return Err(Diagnostic::new(cause, place));
            }
            _ => {}
        }
        if let Some(sig) = builtin_sig(name) {
            return Ok(self.sig(sig, place));
        }
        let as_macro = |member| if let ModuleMember::Macro(id) = member { Some(id) } else { None };
        match self.modules.find(context.module, name, as_macro)[..] {
            [] => self.global(name, true, place, context),
            [id] => {
                Ok(Draft::new(DraftState::Macro(id, Rc::default()), AlloyType::default(), place))
            }
            _ => Err(Diagnostic::new(format!("several modules have a macro `{name}`"), place)
                .with_help("qualify it, as in `module/name`")),
        }
    }

    pub(super) fn sig(&self, sig: SigId, place: Place) -> Draft {
        Draft::set(TypedExprKind::Sig(sig), self.sig_types[sig.0].clone(), place)
    }

    /// The sigs, functions and fields of that name. `expand` is false after `@`.
    pub(super) fn global(
        &self,
        name: &Rc<str>,
        expand: bool,
        place: Place,
        context: &NameContext,
    ) -> Resolved<Draft> {
        let this =
            context.sig.and(context.local("this")).map(|this| Draft { place, ..this.clone() });
        let unlikely = |node: Draft| Draft { weight: node.weight + 1, ..node };
        let as_meaning = |member| match member {
            ModuleMember::Sig(sig) => Some(NameMeaning::Sig(sig)),
            ModuleMember::Function(id) if id.0 < self.signatures.len() => {
                Some(NameMeaning::Function(id))
            }
            _ => None,
        };
        let mut meanings = Vec::new();
        for meaning in self.modules.find(context.module, name, as_meaning) {
            if let NameMeaning::Sig(sig) = meaning {
                meanings.push((meaning, self.sig(sig, place)));
            } else if let NameMeaning::Function(id) = meaning {
                if let Some(this) = this.as_ref().filter(|this| self.can_receive(id, this)) {
                    meanings.push((meaning, unlikely(self.call(id, vec![this.clone()], place)?)));
                }
                meanings.push((meaning, self.call(id, Vec::new(), place)?));
            }
        }
        for id in self.visible_fields(name, context) {
            let field = Draft::set(TypedExprKind::Field(id), self.field_types[id.0].clone(), place);
            let is_own = context.sig.is_some_and(|sig| self.inherits(sig, self.model[id].sig));
            let node = match &this {
                Some(this) if is_own && expand => self.join(this.clone(), &field, place)?,
                Some(_) if !is_own && context.is_field_bound => continue,
                Some(_) if !is_own => unlikely(field),
                _ => field,
            };
            meanings.push((NameMeaning::Field(id), node));
        }
        if meanings.is_empty() {
            let of_instance = context.is_query.then(|| self.of_instance(name, place)).flatten();
            return of_instance.ok_or_else(|| self.unknown(name, place, context));
        }
        Ok(self.choice(name, meanings, place))
    }

    /// An atom is named after its sig, and a witness after its variable.
    fn of_instance(&self, name: &str, place: Place) -> Option<Draft> {
        let ty = match name.rsplit_once('$')? {
            ("", witness) => {
                let unnumbered = witness.rsplit_once('_').filter(|it| it.1.parse::<u32>().is_ok());
                let witness = unnumbered.map_or(witness, |it| it.0);
                let is_meant = |(variable, ty): &(&AlloyVariable, &AlloyType)| {
                    let owner = witness.strip_suffix(&variable.name).filter(|_| ty.is_set());
                    owner.is_some_and(|owner| owner.is_empty() || owner.ends_with('_'))
                };
                let variables = self.model.variables.iter().zip(&self.variable_types);
                let types = variables.filter(is_meant).map(|(_, ty)| ty.clone());
                types.reduce(|a, b| self.hierarchy.binary(AlloySetOp::Union, &a, &b))?
            }
            (label, number) => {
                number.parse::<u32>().ok()?;
                let sig = self.model.sigs.iter().position(|sig| short(&sig.label) == label)?;
                self.sig_types[sig].clone()
            }
        };
        ty.is_set().then(|| Draft::set(TypedExprKind::OfInstance(name.into()), ty, place))
    }

    fn can_receive(&self, function: AlloyFunctionId, this: &Draft) -> bool {
        let first = self.signatures[function.0].parameters.first();
        first.is_some_and(|id| self.hierarchy.intersects(&self.variable_types[id.0], &this.ty))
    }

    fn visible_fields(&self, name: &str, context: &NameContext) -> impl Iterator<Item = FieldId> {
        let from = context.module;
        self.fields_named.get(name).into_iter().flatten().copied().filter(move |&id| {
            let field = &self.model[id];
            let (home, sig) = self.modules.sig(field.sig);
            home == from
                || !field.is_private
                    && !sig.is_private
                    && self.modules[from].visible.contains(&home)
        })
    }

    /// Through `extends` and `in`.
    fn inherits(&self, sig: SigId, ancestor: SigId) -> bool {
        let mut reached = indexmap::IndexSet::from([sig]);
        let mut next = 0;
        while let Some(&sig) = reached.get_index(next) {
            match &self.model[sig].parent {
                _ if sig == ancestor => return true,
                Parent::None => {}
                Parent::Extends(parent) => reached.extend([parent]),
                Parent::Subset { of, .. } => reached.extend(of),
            }
            next += 1;
        }
        false
    }

    fn unknown(&self, name: &str, place: Place, context: &NameContext) -> Diagnostic {
        let error = Diagnostic::new(format!("the name `{name}` cannot be found"), place);
        let is_function = |member| matches!(member, ModuleMember::Function(_)).then_some(());
        if !self.modules.find(context.module, name, is_function).is_empty() {
            return error.with_help("the bound of a field or a parameter cannot call a function");
        }
        if context.is_field_bound && self.modules.declares_field(name) {
            return error.with_help("a field's bound can name only earlier and inherited fields");
        }
        if self.modules.declares_field(name) || self.modules.declares(name) {
            return error.with_help("it is private, or its module is not open here");
        }
        let locals = context.locals.iter().map(|(name, _)| name);
        let known =
            locals.chain(self.fields_named.keys()).chain(self.modules.names(context.module));
        let near = known.map(|known| (strsim::osa_distance(name, known), known)).sorted().next();
        match near {
            Some((distance, known)) if distance * 3 <= name.len() => {
                error.with_help(format!("did you mean `{known}`?"))
            }
            _ => error,
        }
    }
}
