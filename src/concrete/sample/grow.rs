//! Random inputs from the shapes. Each sample has a style of its own, since a failure that needs
//! many of one thing and none of another is out of reach of any fixed distribution.
//!
//! A style says which alternatives and kinds of atom are favoured, how few different atoms are
//! used, whether integers rise, whether lengths are equal, and how often a part is a copy.

use itertools::Itertools;

use super::atoms::{AtomSource, Menu, pick};
use super::{InputNode, subtree};
use crate::budget::{Stop, deep};
use crate::concrete::ConcreteProblem;
use crate::lisp::Object;
use crate::logic::Term;
use crate::shape::{ShapeId, Shapes};

/// Past this many nodes, an input grows only as its shapes force it to.
const AMPLE_NODES: usize = 1_500;

/// No sample is drawn of a shape that forces more conses.
const MAX_FORCED_CONSES: usize = 100_000;

/// Many parts may each force that many. An input is cut off here, and its test is wasted.
const MAX_NODES: usize = 4 * MAX_FORCED_CONSES;

const MAX_QUOTED: usize = 64;
const MAX_SEEDED: usize = 16;
const SEED_FUEL: u64 = 2_000;

struct Rule {
    menu: Menu,
    /// The alternatives that lead back to the shape, and the others.
    recursive: Vec<(ShapeId, ShapeId)>,
    closing: Vec<(ShapeId, ShapeId)>,
    smallest: Option<(ShapeId, ShapeId)>,
}

#[derive(Default)]
struct Style {
    size: usize,
    /// The most size of an element.
    inner: usize,
    /// Whether lists are equally long, and trees balanced.
    is_even: bool,
    /// Whether what may be a list or a tree is a list.
    is_flat: bool,
    /// Whether some alternatives are left out.
    is_picky: bool,
    /// Out of 64, the chance that a part is a copy.
    copying: u8,
}

pub struct Sampler<'a> {
    problem: &'a ConcreteProblem<'a>,
    pub atoms: AtomSource,
    rules: Vec<Option<Rule>>,
    /// The lists in the conjecture and the user's definitions.
    quoted: Vec<Object>,
    /// For each variable, the file's own constants and test inputs that have its shape.
    seeds: Vec<Vec<Object>>,
    style: Style,
    /// Whether every variable has a value to draw.
    pub is_fertile: bool,
}

impl<'a> Sampler<'a> {
    pub fn new(problem: &'a ConcreteProblem) -> Result<Self, Stop> {
        let ConcreteProblem { conjecture, shapes, .. } = problem;
        let functions = conjecture.world.reachable(&conjecture.formula).into_iter();
        let own = functions.map(|id| conjecture.world.function(id)).filter(|f| !f.built_in);
        let bodies = [&conjecture.formula].into_iter().chain(own.filter_map(|f| f.body()));
        let quoted = bodies.flat_map(Term::subterms).filter_map(Term::as_constant);
        let quoted = quoted.flat_map(|list| [list].into_iter().chain(list.iter().take(8)));
        let quoted = quoted.filter(|list| (1..AMPLE_NODES).contains(&list.conses()));
        let quoted = quoted.take(MAX_QUOTED).cloned().collect_vec();
        let menus = shapes.reachable().map(|id| {
            problem.meter.spend(4)?;
            Ok((id, Menu::new(&shapes[id].atoms, problem)))
        });
        let menus: Vec<(ShapeId, Menu)> = menus.collect::<Result<_, Stop>>()?;
        let fewest = fewest_conses(shapes, &menus);
        let least = |(car, cdr): &(ShapeId, ShapeId)| fewest[car.index()] + fewest[cdr.index()];
        let mut rules = Vec::from_iter((0..shapes.len()).map(|_| None));
        for (id, menu) in menus {
            let conses = shapes[id].conses.iter().copied();
            let conses = conses.filter(|pair| least(pair) < MAX_FORCED_CONSES);
            let smallest = conses.clone().min_by_key(least);
            let (recursive, closing) = conses
                .partition(|&(car, cdr)| shapes.same_cycle(id, car) || shapes.same_cycle(id, cdr));
            rules[id.index()] = Some(Rule { menu, recursive, closing, smallest });
        }
        Ok(Sampler {
            problem,
            atoms: AtomSource::new(problem, &quoted),
            rules,
            quoted,
            seeds: seeds(problem)?,
            style: Style::default(),
            is_fertile: shapes.variables.iter().all(|id| fewest[id.index()] < MAX_FORCED_CONSES),
        })
    }

    fn rule(rules: &[Option<Rule>], id: ShapeId) -> &Rule {
        rules[id.index()].as_ref().expect("the variables reach this shape")
    }

    pub fn menu(&self, id: ShapeId) -> &Menu {
        &Sampler::rule(&self.rules, id).menu
    }

    pub fn menu_mut(&mut self, id: ShapeId) -> &mut Menu {
        &mut self.rules[id.index()].as_mut().expect("the variables reach this shape").menu
    }

    pub fn shapes(&self) -> &'a Shapes {
        self.problem.shapes
    }

    /// Requires that the shape has atoms.
    pub fn draw_atom(&mut self, id: ShapeId) -> Object {
        self.atoms.atom(&Sampler::rule(&self.rules, id).menu, self.style.size)
    }

    /// `size` bounds the lengths of lists and the nodes of trees.
    pub fn restyle(&mut self, size: usize, is_wild: bool) {
        self.atoms.restyle(size, is_wild);
        let rng = &mut self.atoms.rng;
        self.style = Style {
            size,
            inner: pick(rng, &[0, 0, 1, 2, 3, 5]).min(size),
            is_even: rng.u8(..3) == 0,
            is_flat: rng.u8(..4) > 0,
            is_picky: rng.bool(),
            copying: pick(rng, &[0, 0, 4, 16]),
        };
    }

    /// Overwrites `input` with a value for each variable.
    pub fn sample(&mut self, input: &mut Vec<InputNode>) {
        input.clear();
        let even = self.atoms.rng.usize(self.style.size / 2..=self.style.size);
        let variables = &self.problem.shapes.variables;
        // A fault in how one argument is handled may drown in what the others bring in.
        let is_lean = variables.len() > 2 && self.atoms.bias(1 << 40).is_multiple_of(4);
        for (at, (id, most)) in variables.iter().zip(&self.problem.bounds.conses).enumerate() {
            if !self.seeds[at].is_empty() && self.atoms.rng.u8(..16) == 0 {
                let seed = pick(&mut self.atoms.rng, &self.seeds[at]);
                self.parse(*id, &seed, input);
                continue;
            }
            // What nothing types is often a key, an element or a node of another variable.
            if *id == Shapes::ANY && input.len() > at && self.atoms.bias(1 << 41).is_multiple_of(3)
            {
                let part = &input[self.atoms.rng.usize(..input.len())..];
                if let Some(atom) =
                    part.iter().filter_map(|it| it.atom.clone()).find(|it| !it.is_nil())
                {
                    input.push(InputNode { shape: *id, atom: Some(atom) });
                    continue;
                }
            }
            let size =
                if self.style.is_even { even } else { self.atoms.rng.usize(..=self.style.size) };
            let size = if is_lean && self.atoms.rng.u8(..3) > 0 { 0 } else { size };
            match self.is_fertile {
                true => self.grow(*id, size.min(most.unwrap_or(size)), input),
                false => input.push(InputNode { shape: *id, atom: Some(Object::NIL) }),
            }
        }
    }

    /// Appends an object of shape `id` in which about `size` recursive alternatives are chosen.
    pub fn grow(&mut self, mut id: ShapeId, mut size: usize, input: &mut Vec<InputNode>) {
        let (shapes, mut is_tail) = (self.problem.shapes, false);
        loop {
            if input.len() > MAX_NODES {
                return input.push(InputNode { shape: id, atom: Some(Object::NIL) });
            }
            let is_ample = input.len() > AMPLE_NODES;
            if is_ample {
                size = 0;
            } else if size > 0
                && self.atoms.rng.u8(..64) < self.style.copying
                && self.copy(id, input)
            {
                return;
            }
            let rule = Sampler::rule(&self.rules, id);
            let Some((car, cdr)) = choose(rule, id, size, is_ample, &self.style, &mut self.atoms)
            else {
                let ends_list = is_tail && id == Shapes::ANY && self.atoms.rng.u8(..8) > 0;
                // A quoted list may lead into a shape that has nothing within the user's bounds.
                let atom = match ends_list || rule.menu.is_empty() {
                    true => Object::NIL,
                    false => self.atoms.atom(&rule.menu, size),
                };
                return input.push(InputNode { shape: id, atom: Some(atom) });
            };
            input.push(InputNode { shape: id, atom: None });
            let is_forced = rule.menu.is_empty() && rule.closing.len() + rule.recursive.len() == 1;
            if !rule.recursive.is_empty() {
                size = size.saturating_sub(usize::from(!is_forced));
            }
            let (style, rng) = (&self.style, &mut self.atoms.rng);
            let mut part = |most: usize| if style.is_even { most } else { rng.usize(..=most) };
            let inner = if is_ample { 0 } else { style.inner };
            let (in_car, in_cdr) = match (shapes.same_cycle(id, car), shapes.same_cycle(id, cdr)) {
                (true, true) if id == Shapes::ANY && style.is_flat => {
                    (part(inner.min(size) / 2), size)
                }
                (true, true) => {
                    let half = if style.is_even {
                        (size + rng.usize(..2)) / 2
                    } else {
                        rng.usize(..=size)
                    };
                    (half, size - half)
                }
                (false, true) if car == Shapes::ANY => (part(inner), size),
                (false, true) => {
                    (part(if is_ample { 0 } else { inner + style.inner / 2 + 1 }), size)
                }
                (true, false) => (size, part(inner)),
                (false, false) if rule.recursive.is_empty() => (part(size), size),
                (false, false) => (part(inner), part(inner)),
            };
            match shapes[car].conses.is_empty() {
                true => self.grow(car, in_car, input),
                false => deep(|| self.grow(car, in_car, input)),
            }
            (id, size, is_tail) = (cdr, in_cdr, true);
        }
    }

    /// Appends a finished part of `input`, or one of the conjecture's lists, if it has shape `id`.
    fn copy(&mut self, id: ShapeId, input: &mut Vec<InputNode>) -> bool {
        let rng = &mut self.atoms.rng;
        if !self.quoted.is_empty() && rng.u8(..4) == 0 {
            let list = &self.quoted[rng.usize(..self.quoted.len())];
            return self.problem.shapes.contains(id, list) && self.parse(id, &list.clone(), input);
        }
        let from = if rng.bool() { 0 } else { rng.usize(..=input.len()) };
        let start = (from..input.len()).take(32).find(|at| input[*at].shape == id);
        let part = start.and_then(|start| subtree(input, start));
        part.map(|part| input.extend_from_within(part)).is_some()
    }

    /// Requires that `object` has shape `id`.
    fn parse(&self, id: ShapeId, object: &Object, input: &mut Vec<InputNode>) -> bool {
        let shapes = self.problem.shapes;
        let fits = |(car, cdr): &&(ShapeId, ShapeId)| {
            shapes[id].conses.len() == 1
                || shapes.contains(*car, object.car()) && shapes.contains(*cdr, object.cdr())
        };
        let parts = object.is_cons().then(|| shapes[id].conses.iter().find(fits)).flatten();
        input.push(InputNode { shape: id, atom: parts.is_none().then(|| object.clone()) });
        parts.is_none_or(|&(car, cdr)| {
            deep(|| self.parse(car, object.car(), input) && self.parse(cdr, object.cdr(), input))
        })
    }
}

fn seeds(problem: &ConcreteProblem) -> Result<Vec<Vec<Object>>, Stop> {
    let (terms, mut machine) =
        (problem.conjecture.hints.iter().flat_map(|it| &*it.seeds), problem.machine());
    let values = terms.filter_map(|it| machine.evaluate(it, &[], &[], SEED_FUEL).ok());
    let values = values.filter(|it| (1..AMPLE_NODES).contains(&it.conses())).unique().collect_vec();
    let fitting = |(at, id): (usize, &ShapeId)| {
        problem.meter.spend(values.iter().map(Object::conses).sum::<usize>() as u64 / 8)?;
        let fits = |it: &&Object| at < MAX_SEEDED && problem.shapes.contains(*id, it);
        Ok(values.iter().filter(fits).cloned().collect())
    };
    problem.shapes.variables.iter().enumerate().map(fitting).collect()
}

/// By shape, the conses of its smallest object whose atoms are on the `menus`, up to
/// [`MAX_FORCED_CONSES`]. The user's bit width may leave a shape only larger objects, or none.
fn fewest_conses(shapes: &Shapes, menus: &[(ShapeId, Menu)]) -> Vec<usize> {
    let (mut fewest, mut has_fallen) = (vec![MAX_FORCED_CONSES; shapes.len()], true);
    while std::mem::take(&mut has_fallen) {
        for (id, menu) in menus.iter().rev() {
            let conses = shapes[*id].conses.iter();
            let sizes = conses.map(|(car, cdr)| 1 + fewest[car.index()] + fewest[cdr.index()]);
            let least = sizes.chain((!menu.is_empty()).then_some(0)).min();
            if let Some(least) = least.filter(|least| *least < fewest[id.index()]) {
                (fewest[id.index()], has_fallen) = (least, true);
            }
        }
    }
    fewest
}

/// The alternative to take, or `None` for an atom.
fn choose(
    rule: &Rule,
    id: ShapeId,
    size: usize,
    is_ample: bool,
    style: &Style,
    atoms: &mut AtomSource,
) -> Option<(ShapeId, ShapeId)> {
    let has_atoms = !rule.menu.is_empty();
    let options = match () {
        _ if size > 0 && !rule.recursive.is_empty() => &rule.recursive,
        _ if is_ample || rule.closing.is_empty() => return rule.smallest.filter(|_| !has_atoms),
        _ => {
            // A shape without recursion may be the start of a long list, so size counts there too.
            let odds =
                1 + if rule.recursive.is_empty() { size.max(1) } else { rule.closing.len().max(2) };
            if has_atoms && atoms.rng.usize(..odds) == 0 {
                return None;
            }
            &rule.closing
        }
    };
    let mut at = atoms.rng.usize(..options.len());
    for _ in 0..if style.is_picky && options.len() > 1 { 4 } else { 0 } {
        if atoms.bias((id.index() << 16 | at) as u64) & 1 == 0 {
            at = atoms.rng.usize(..options.len());
        }
    }
    Some(options[at])
}
