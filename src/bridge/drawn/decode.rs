//! Reads the tree at a node of an instance as an object.

use indexmap::IndexSet;
use itertools::Itertools;

use super::predicate::lineage;
use super::{Predicate, Surroundings, atoms};
use crate::alloy::model::{AlloyMultiplicity, FieldId, SigId};
use crate::alloy::translate::CommandProblem;
use crate::lisp::Object;
use crate::relational::{Expr, Formula, Instance, UniverseAtom};

/// Nodes may be shared, so a tree can be much larger than its instance.
const MAX_LEAVES: usize = 10_000;

/// The fields of all kinds of node.
pub struct Links {
    pub left: Expr,
    pub right: Expr,
    pub value: Expr,
}

pub struct TreeDecoder<'a> {
    predicate: &'a Predicate,
    problem: &'a CommandProblem<'a>,
    links: &'a Links,
    instance: &'a Instance,
    surroundings: Surroundings<'a>,
    names: Vec<(String, SigId)>,
    ancestors: Vec<UniverseAtom>,
    /// The values that no `one sig` names, in the order in which they are printed.
    anonymous: IndexSet<UniverseAtom>,
    /// One for each leaf. Together they hold only of instances that give this object.
    pub description: Vec<Formula>,
}

impl<'a> TreeDecoder<'a> {
    pub fn new(
        predicate: &'a Predicate,
        problem: &'a CommandProblem,
        links: &'a Links,
        instance: &'a Instance,
        surroundings: Surroundings<'a>,
    ) -> Self {
        let (names, (ancestors, anonymous, description)) =
            (problem.names(instance), Default::default());
        TreeDecoder {
            predicate,
            problem,
            links,
            instance,
            surroundings,
            names,
            ancestors,
            anonymous,
            description,
        }
    }

    /// The object of `subject`, whose root is at `path`. An error says why it is no cons tree.
    pub fn tree(&mut self, subject: UniverseAtom, path: &Expr) -> Result<Object, String> {
        let root = match self.predicate.root {
            Some(root) => self.follow(subject, &[root])?,
            None => Some(subject),
        };
        self.node(root.ok_or_else(|| format!("{} has no `root`", self.name(subject)))?, path)
    }

    fn node(&mut self, node: UniverseAtom, path: &Expr) -> Result<Object, String> {
        let Predicate { left, right, value, .. } = self.predicate;
        let (car, cdr) = (self.follow(node, left)?, self.follow(node, right)?);
        let fault = match (car, cdr, self.follow(node, value)?) {
            _ if self.ancestors.contains(&node) => "is inside itself",
            _ if self.description.len() > MAX_LEAVES => "is shared too often",
            (None, None, value) => return Ok(self.leaf(value, path)),
            (Some(car), Some(cdr), None) => {
                self.ancestors.push(node);
                let car = self.node(car, &path.join(&self.links.left))?;
                let cdr = self.node(cdr, &path.join(&self.links.right))?;
                self.ancestors.pop();
                return Ok(Object::cons(car, cdr));
            }
            (Some(_), None, _) => "has a `left` but no `right`",
            (None, Some(_), _) => "has a `right` but no `left`",
            (Some(_), Some(_), Some(_)) => "has a `value` as well as a `left` and a `right`",
        };
        Err(format!("{} {fault}", self.name(node)))
    }

    fn leaf(&mut self, value: Option<UniverseAtom>, path: &Expr) -> Object {
        let Links { left, right, value: values } = self.links;
        let held = path.join(values);
        let holds = value.map_or(held.no(), |atom| {
            let kind = self.problem.sig(self.names[atom.index()].1).expr();
            held.equals(&Expr::atom(atom)).and(&held.subset_of(&kind))
        });
        let is_leaf = [path.one(), path.join(left).no(), path.join(right).no()];
        self.description.push(Formula::and_all(is_leaf).and(&holds));
        value.map_or(Object::NIL, |atom| self.atom(atom))
    }

    fn atom(&mut self, atom: UniverseAtom) -> Object {
        let (model, (name, sig)) = (self.surroundings.model, &self.names[atom.index()]);
        let Surroundings { conjecture, alphabet, .. } = self.surroundings;
        let short = |sig: SigId| model[sig].label.rsplit('/').next().unwrap_or_default();
        if let Some(integer) = self.instance.universe().value(atom) {
            return integer.clone().into();
        } else if *sig == SigId::STRING {
            return Object::string(&name[1..name.len() - 1]);
        } else if matches!(
            model[*sig].multiplicity,
            AlloyMultiplicity::One | AlloyMultiplicity::Lone
        ) {
            return atoms::named(short(*sig), conjecture);
        }
        let number = self.anonymous.insert_full(atom).0;
        let sample =
            lineage(model, *sig).find_map(|kind| atoms::sample(short(kind), number, conjecture));
        sample
            .or_else(|| alphabet.fresh_symbols().nth(number).map(Object::from))
            .unwrap_or(Object::NIL)
    }

    fn follow(
        &self,
        from: UniverseAtom,
        fields: &[FieldId],
    ) -> Result<Option<UniverseAtom>, String> {
        let tuples = fields.iter().map(|&field| self.instance.tuples(self.problem.field(field)));
        let targets = tuples.flat_map(|tuples| tuples.image(from)).map(|target| target[0]);
        targets.at_most_one().map_err(|_| {
            format!(
                "{} has more than one `{}`",
                self.name(from),
                self.surroundings.model[fields[0]].name
            )
        })
    }

    fn name(&self, atom: UniverseAtom) -> &str {
        self.names[atom.index()].0.rsplit('/').next().unwrap_or_default()
    }
}
