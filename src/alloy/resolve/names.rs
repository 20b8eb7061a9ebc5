//! Every meaning that a name in an expression can have.

use std::rc::Rc;

use itertools::Itertools;

use super::check::Context;
use super::modules::{Member, builtin_sig};
use super::node::{Meaning, Node, State};
use super::types::Type;
use super::{Resolver, Result};
use crate::alloy::model::{ExprKind, FieldId, FunctionId, IntKind, Parent, SigId};
use crate::source::{Diagnostic, Place};

impl Resolver<'_> {
    /// Variables hide macros, which hide sigs, functions and fields.
    pub(super) fn name(&self, name: &Rc<str>, place: Place, context: &Context) -> Result<Node> {
        if let Some(local) = context.local(name) {
            return Ok(Node { place, ..local.clone() });
        }
        let pairs = |kind, sig| Ok(Node::set(kind, Type::of(&[sig; 2]), place));
        match &**name {
            "none" => return Ok(Node::set(ExprKind::None, Type::empty(1), place)),
            "iden" => return pairs(ExprKind::Iden, SigId::UNIV),
            "fun/next" => return pairs(ExprKind::Successor, SigId::INT),
            "fun/min" => return Ok(Node::int(IntKind::Min, place)),
            "fun/max" => return Ok(Node::int(IntKind::Max, place)),
            "this" => {
                let cause = "`this` has a meaning only in a sig, or in a function with a receiver";
                return Err(Diagnostic::new(cause, place));
            }
            _ => {}
        }
        if let Some(sig) = builtin_sig(name) {
            return Ok(self.sig(sig, place));
        }
        let as_macro = |member| if let Member::Macro(id) = member { Some(id) } else { None };
        match self.modules.find(context.module, name, as_macro)[..] {
            [] => self.global(name, true, place, context),
            [id] => Ok(Node::new(State::Macro(id, Rc::default()), Type::default(), place)),
            _ => Err(Diagnostic::new(format!("several modules have a macro `{name}`"), place)
                .with_help("qualify it, as in `module/name`")),
        }
    }

    pub(super) fn sig(&self, sig: SigId, place: Place) -> Node {
        Node::set(ExprKind::Sig(sig), self.sig_types[sig.0].clone(), place)
    }

    /// The sigs, functions and fields of that name. `expand` is false after `@`.
    pub(super) fn global(
        &self,
        name: &Rc<str>,
        expand: bool,
        place: Place,
        context: &Context,
    ) -> Result<Node> {
        let this =
            context.sig.and(context.local("this")).map(|this| Node { place, ..this.clone() });
        let unlikely = |node: Node| Node { weight: node.weight + 1, ..node };
        let as_meaning = |member| match member {
            Member::Sig(sig) => Some(Meaning::Sig(sig)),
            Member::Function(id) if id.0 < self.signatures.len() => Some(Meaning::Function(id)),
            _ => None,
        };
        let mut meanings = Vec::new();
        for meaning in self.modules.find(context.module, name, as_meaning) {
            if let Meaning::Sig(sig) = meaning {
                meanings.push((meaning, self.sig(sig, place)));
            } else if let Meaning::Function(id) = meaning {
                if let Some(this) = this.as_ref().filter(|this| self.can_receive(id, this)) {
                    meanings.push((meaning, unlikely(self.call(id, vec![this.clone()], place)?)));
                }
                meanings.push((meaning, self.call(id, Vec::new(), place)?));
            }
        }
        for id in self.visible_fields(name, context) {
            let field = Node::set(ExprKind::Field(id), self.field_types[id.0].clone(), place);
            let is_own = context.sig.is_some_and(|sig| self.inherits(sig, self.model[id].sig));
            let node = match &this {
                Some(this) if is_own && expand => self.join(this.clone(), &field, place)?,
                Some(_) if !is_own && context.is_field_bound => continue,
                Some(_) if !is_own => unlikely(field),
                _ => field,
            };
            meanings.push((Meaning::Field(id), node));
        }
        if meanings.is_empty() {
            return Err(self.unknown(name, place, context));
        }
        Ok(self.choice(name, meanings, place))
    }

    fn can_receive(&self, function: FunctionId, this: &Node) -> bool {
        let first = self.signatures[function.0].parameters.first();
        first.is_some_and(|id| self.hierarchy.intersects(&self.variable_types[id.0], &this.ty))
    }

    fn visible_fields(&self, name: &str, context: &Context) -> impl Iterator<Item = FieldId> {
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

    fn unknown(&self, name: &str, place: Place, context: &Context) -> Diagnostic {
        let error = Diagnostic::new(format!("the name `{name}` cannot be found"), place);
        let is_function = |member| matches!(member, Member::Function(_)).then_some(());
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
