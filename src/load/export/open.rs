//! The records of quantifiers, choices, constrained functions and assumptions.

use std::rc::Rc;

use itertools::Itertools;

use super::sugar::sugar;
use crate::lisp::{Object, Symbol};
use crate::load::definition::Definition;
use crate::load::open::{Constraints, OpenGroup, StandIn};
use crate::load::quantifier::{self, Definer};
use crate::load::syntax::keyword_value;
use crate::load::template::form;
use crate::load::{Loader, Result};
use crate::source::{Diagnostic, Place};

/// The options of `defun-sk` that a record has as its keys.
const OPTIONS: [&str; 4] = ["SKOLEM-NAME", "THM-NAME", "CONSTRAIN", "STRENGTHEN"];

/// The body of a function that came without one.
pub fn no_value(name: Symbol) -> Object {
    form!("(%undetermined $name)", name)
}

struct RecordDefiner<'a>(&'a mut Loader, Place);

impl Definer for RecordDefiner<'_> {
    fn loader(&mut self) -> &mut Loader {
        self.0
    }

    fn place(&self) -> Place {
        self.1
    }

    fn define_function(&mut self, name: Symbol, formals: &[Symbol], body: Object) -> Result<()> {
        let defun = form!("(defun $name $formals $body)", name, formals, body);
        self.0.bind_exported(name, &defun, self.1)
    }
}

impl Loader {
    /// `kind` is `FORALL`, `EXISTS` or `CHOICE`.
    pub(super) fn define_exported_binder(
        &mut self,
        kind: &str,
        name: Symbol,
        [formals, bound, matrix]: [&Object; 3],
        keys: &Object,
        place: Place,
    ) -> Result<()> {
        let (host, matrix) = (&mut RecordDefiner(self, place), sugar(matrix, &[]));
        if kind == "CHOICE" {
            let event =
                form!("(defchoose $name $bound $formals $matrix)", name, bound, formals, matrix);
            return quantifier::defchoose(host, &event);
        }
        let option = |key| Some([Symbol::keyword(key).into(), keyword_value(keys, key)?.clone()]);
        let options = OPTIONS.into_iter().filter_map(option).flatten().collect_vec();
        let formula = Object::form(Symbol::acl2(kind), [bound.clone(), matrix]);
        let event = form!(
            "(defun-sk $name $formals $formula :quant-ok t @options)",
            name,
            formals,
            formula,
            options
        );
        quantifier::defun_sk(host, &event)
    }

    /// Makes one group of functions that have just been defined, each with a witness or each with nothing.
    pub(super) fn group_exported(
        &mut self,
        names: &Object,
        constraints: Option<&Object>,
        place: Place,
    ) -> Result<()> {
        let fault = |what: &str| Diagnostic::new(what, place);
        let member = |name: &Object| {
            let definition = self.names.current(name.as_symbol()?)?;
            (definition.time == self.names.now()).then(|| definition.clone())
        };
        let members = names.iter().map(member).collect::<Option<Vec<_>>>();
        let members = members.ok_or_else(|| fault("a group comes just after its functions"))?;
        let stand_in = |it: &Rc<Definition>| match self.open.group_of(it) {
            Some(own) => (own.stand_in == StandIn::LocalWitness).then_some(own.stand_in),
            None => (it.defun()?.body.form == no_value(it.name)).then_some(StandIn::Lacking),
        };
        let stand_in = members.iter().map(stand_in).all_equal_value().ok().flatten();
        let stand_in =
            stand_in.ok_or_else(|| fault("a group's functions all have a witness, or no body"))?;
        let claim = |it: &Object| {
            let name = it.car().as_symbol().filter(|_| it.iter().count() == 2)?;
            let name = Some(name).filter(|it| *it != Symbol::NIL);
            Some(self.new_claim(name, &sugar(it.nth(1), &[]), place))
        };
        let read = |all: &Object| {
            let claims =
                all.iter().map(claim).collect::<Option<Vec<_>>>().filter(|_| all.is_true_list());
            let claims = claims.ok_or_else(|| fault("a constraint is a name with a formula"))?;
            Result::Ok(Constraints { claims, functions: Vec::new() })
        };
        let constraints = constraints.map(read).transpose()?;
        // These stand for the events inside the `encapsulate`.
        let witnesses =
            members.iter().filter_map(|it| self.open.group_of(it)).map(|it| it.event.car().clone());
        let claims = constraints.iter().flat_map(|it| &it.claims);
        let events = Object::list(
            witnesses.chain(claims.map(|it| form!("(thm $it)", it = it.form))).collect_vec(),
        );
        let group = self.new_group(stand_in, &events, members[0].name, place);
        self.open.add(OpenGroup { members, constraints, ..group });
        Ok(())
    }

    /// It comes after the functions that it mentions, and has a time of its own.
    pub(super) fn assume_exported(
        &mut self,
        name: Symbol,
        formula: &Object,
        is_axiom: bool,
        place: Place,
    ) {
        let formula = sugar(formula, &[]);
        let event = match is_axiom {
            true => form!("(defaxiom $name $formula)", name, formula),
            false => form!("(skip-proofs (defthm $name $formula))", name, formula),
        };
        self.names.tick();
        self.open.assume(&event, place, self.names.now());
    }
}
