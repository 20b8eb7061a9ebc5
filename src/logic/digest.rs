//! A number for what a conjecture means, by which it is known again in another world.
//!
//! It covers every function that the conjecture reaches, and nothing of places or spelling.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use indexmap::IndexSet;

use super::{Conjecture, FunctionId, Meaning, Primitive, Term, TermKind, World};
use crate::budget::deep;
use crate::lisp::Object;

/// A larger constant may share its parts, and be too large to walk.
const MAX_CONSES: usize = 1 << 20;

pub struct Digest {
    pub number: u64,
    /// Another, for the hints that only steer a search.
    pub steering: u64,
    /// Those that it reaches. Conjectures of one number have them in the same order.
    pub functions: IndexSet<FunctionId>,
}

#[derive(Default)]
struct Digester {
    state: DefaultHasher,
    functions: IndexSet<FunctionId>,
    reads_packages: bool,
}

impl Conjecture {
    /// `None` if it holds a huge constant.
    pub fn digest(&self) -> Option<Digest> {
        let mut digester = Digester::default();
        digester.add_conjecture(self)?;
        digester.add_functions(&self.world)?;
        let mut steering = Digester::default();
        let mut hints = self.hints.iter().flat_map(|it| it.guards.iter().chain(&*it.seeds));
        hints.try_for_each(|it| steering.add_term(it))?;
        steering.add_functions(&self.world)?;
        let (number, steering) = (digester.state.finish(), steering.state.finish());
        Some(Digest { number, steering, functions: digester.functions })
    }
}

impl Digester {
    fn add(&mut self, part: impl Hash) {
        part.hash(&mut self.state);
    }

    fn add_conjecture(&mut self, conjecture: &Conjecture) -> Option<()> {
        let Conjecture { package, formula, variables, interpretations, hints, .. } = conjecture;
        self.add((package.name(), variables, interpretations.len()));
        self.add_term(formula)?;
        // A scope or a trace may be told in terms of these.
        for recast in hints.iter().flat_map(|it| [&it.replacement, &it.reached]) {
            self.add(recast.as_ref().map(|it| (discriminant(&it.kind), it.values.len())));
            let Some(recast) = recast else { continue };
            self.add_conjecture(&recast.conjecture)?;
            for (name, value) in &recast.values {
                self.add(name);
                self.add_term(value)?;
            }
        }
        Some(())
    }

    /// All that the terms so far reach.
    fn add_functions(&mut self, world: &World) -> Option<()> {
        let mut done = 0;
        while let Some(id) = self.functions.get_index(done) {
            self.add_function(*id, world)?;
            done += 1;
        }
        if self.reads_packages {
            self.add(&world.packages);
        }
        Some(())
    }

    fn add_function(&mut self, id: FunctionId, world: &World) -> Option<()> {
        let function = world.function(id);
        let meaning = function.meaning.get();
        self.add((function.name, &function.formals, function.role, meaning.map(discriminant)));
        self.add((function.built_in, function.native.is_some(), function.is_outside_contract));
        if let Some(Meaning::Sought(variables, _)) = meaning {
            self.add(variables);
        }
        function.term().map_or(Some(()), |body| self.add_term(body))
    }

    fn add_term(&mut self, term: &Term) -> Option<()> {
        for part in term.subterms() {
            self.add(discriminant(part.kind()));
            match part.kind() {
                TermKind::Var(name) => self.add(name),
                TermKind::Quote(value) if value.conses() > MAX_CONSES => return None,
                TermKind::Quote(value) => self.add_object(value),
                TermKind::If(_) | TermKind::Or(_) => {}
                TermKind::Let(bindings, _) => {
                    self.add(bindings.len());
                    bindings.iter().for_each(|(name, _)| self.add(name));
                }
                TermKind::Primitive(primitive, _) => {
                    use Primitive::{Intern, PkgImports, PkgWitness};
                    self.reads_packages |= matches!(primitive, Intern | PkgImports | PkgWitness);
                    self.add(discriminant(primitive));
                }
                TermKind::Call(id, arguments) => {
                    let (position, _) = self.functions.insert_full(*id);
                    self.add((position, arguments.len()));
                }
            }
        }
        Some(())
    }

    fn add_object(&mut self, object: &Object) {
        for item in object.iter() {
            self.add(true);
            deep(|| self.add_object(item));
        }
        self.add((false, object.final_cdr()));
    }
}
