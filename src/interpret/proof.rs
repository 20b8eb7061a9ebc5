//! Events by which ACL2 follows a run through quantifiers: a theorem for each call of one, inner
//! calls first.

use itertools::Itertools;

use super::trace::Trace;
use crate::eval::CallPattern;
use crate::lisp::{Object, Symbol};
use crate::load::template::{all, form};
use crate::load::{Loader, Quantifier};
use crate::logic::{FunctionId, Role, World};

/// With more values than this to try, ACL2 is left to find its own cases.
const MAX_CASES: usize = 400;

pub struct Prover<'a> {
    pub loader: &'a Loader,
    pub trace: &'a Trace,
    /// That open functions are as the model has them.
    pub hypotheses: Vec<Object>,
    /// For the names of the theorems.
    pub name: &'a dyn Fn(&str) -> Symbol,
}

pub fn ground_call(name: Symbol, arguments: &[Object]) -> Object {
    Object::form(name, arguments.iter().map(Object::as_constant_form))
}

fn tests(subject: Object, pattern: &CallPattern) -> Vec<Object> {
    match pattern {
        CallPattern::Any => Vec::new(),
        CallPattern::Is(value) => {
            vec![form!("(equal $subject $value)", subject, value = value.as_constant_form())]
        }
        CallPattern::Cons(parts) => {
            let car = tests(form!("(car $subject)", subject), &parts[0]);
            let cdr = tests(form!("(cdr $subject)", subject), &parts[1]);
            [vec![form!("(consp $subject)", subject)], car, cdr].concat()
        }
    }
}

impl Prover<'_> {
    fn world(&self) -> &World {
        self.loader.world()
    }

    pub fn assuming(&self, more: Option<Object>, formula: Object) -> Object {
        match all(self.hypotheses.iter().cloned().chain(more)) {
            Object::Symbol(Symbol::T) => formula,
            hypotheses => form!("(implies $hypotheses $formula)", hypotheses, formula),
        }
    }

    pub fn facts(&self) -> Vec<Object> {
        let (mut events, mut proved_before) = (Vec::new(), 0);
        for (at, ((id, arguments), value)) in self.trace.calls.iter().enumerate() {
            let Some(quantifier) = self.loader.quantifier(*id) else { continue };
            let due = self.trace.lemmas.iter().filter(|it| (proved_before..=at).contains(it.1));
            let due = due.map(|it| it.0).filter(|it| !self.world().function(it.0).built_in);
            for (function, forms) in due.sorted_by_key(|it| it.0).chunk_by(|it| it.0).into_iter() {
                let name = (self.name)(&format!("LEMMA-{}", events.len() + 1));
                events.push(self.induction(name, function, forms.map(|it| &it.1[..])));
            }
            proved_before = at + 1;
            let name = (self.name)(&format!("FACT-{}", events.len() + 1));
            let call = ground_call(self.world().function(*id).name, arguments);
            let hints = self.hints(*id, arguments, quantifier);
            let fact =
                self.assuming(None, if value.is_nil() { form!("(not $call)", call) } else { call });
            events.push(form!(
                "(defthm $name $fact :hints ((\"Goal\" @hints)))",
                name,
                fact,
                hints
            ));
        }
        events
    }

    fn induction<'p>(
        &self,
        name: Symbol,
        id: FunctionId,
        forms: impl Iterator<Item = &'p [CallPattern]>,
    ) -> Object {
        let function = self.world().function(id);
        let call = form!("($name @formals)", name = function.name, formals = function.formals);
        let case = |patterns: &[CallPattern]| {
            all(function
                .formals
                .iter()
                .zip(patterns)
                .flat_map(|(formal, it)| tests((*formal).into(), it)))
        };
        let cases = form!("(or @cases)", cases = forms.map(case).collect_vec());
        let lemma = self.assuming(Some(cases), form!("(not $call)", call));
        form!("(defthm $name $lemma :hints ((\"Goal\" :induct $call)))", name, lemma, call)
    }

    /// An instance of its theorem if values were found. Otherwise its definition, by the values tried.
    fn hints(&self, id: FunctionId, arguments: &[Object], quantifier: &Quantifier) -> Object {
        let (function, Quantifier { bound, witness, theorem, .. }) =
            (self.world().function(id), quantifier);
        let calls = |role: Role| {
            let own = self
                .trace
                .calls
                .iter()
                .filter(move |it| self.world().function(it.0.0).role == role);
            own.filter(|it| it.0.1.ends_with(arguments))
        };
        if let Some((_, found)) = calls(Role::Search(function.name)).find(|it| it.1.is_cons()) {
            let names = bound.iter().chain(&function.formals);
            let pairs = names.zip(found.iter().chain(arguments));
            let pairs =
                pairs.map(|(name, it)| Object::form(*name, [it.as_constant_form()])).collect_vec();
            return form!("(:use (:instance $theorem @pairs))", theorem, pairs);
        }
        let choice = ground_call(*witness, arguments);
        let part = |at: usize| {
            if bound.len() == 1 {
                choice.clone()
            } else {
                form!("(mv-nth $at $choice)", at, choice)
            }
        };
        let case = |values: &[Object]| {
            all(values
                .iter()
                .enumerate()
                .flat_map(|(at, it)| tests(part(at), &CallPattern::Is(it.clone()))))
        };
        let tried = calls(Role::Matrix(function.name)).map(|it| case(&it.0.1[..bound.len()]));
        let floors = self.trace.floors.iter().filter(|((id, given), _)| {
            self.world().function(*id).name == function.name && given.starts_with(arguments)
        });
        let sides = floors.map(|it| &it.1).unique().cartesian_product(0..bound.len());
        let sides = sides.map(|(floor, at)| form!("(<= $part $floor)", part = part(at), floor));
        let cases = tried.chain(sides).collect_vec();
        let cases = (1..=MAX_CASES).contains(&cases.len()).then(|| form!("(:cases $cases)", cases));
        form!("(:expand ($call) @cases)", call = ground_call(function.name, arguments), cases)
    }
}
