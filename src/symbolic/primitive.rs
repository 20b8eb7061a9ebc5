//! ACL2's primitives on symbolic objects, completions included.

use itertools::iproduct;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::executor::{Executor, Opened};
use super::node::{Alternatives, GraphNode, NodeId};
use super::number::Number;
use super::view::{NodeView, guard_of};
use crate::budget::Stop;
use crate::circuit::Bit;
use crate::eval::{apply_primitive, surcharge};
use crate::lisp::{Object, sym};
use crate::logic::Primitive;
use crate::word::Word;

/// Arithmetic on guarded constants goes by cases while there are at most this many.
const MAX_CASES: usize = 256;

impl Executor<'_> {
    pub fn apply(&mut self, primitive: Primitive, [a, b]: [NodeId; 2]) -> Result<Opened, Stop> {
        match primitive {
            Primitive::Cons => return Ok(Opened::View(NodeView::cons(a, b))),
            Primitive::Equal => {
                let verdict = self.equal(a, b)?;
                return Ok(self.folded(NodeView {
                    unknown: verdict.unknown,
                    ..NodeView::boolean(verdict.holds)
                }));
            }
            _ => {}
        }
        let (x, y) = (self.open(a)?, self.open(b)?);
        let step = match primitive {
            Primitive::Car => Opened::Same(x.car),
            Primitive::Cdr => Opened::Same(x.cdr),
            _ if primitive.is_recogniser() => Opened::View(
                self.recognise(primitive, &x).map_or_else(NodeView::unknown, NodeView::boolean),
            ),
            Primitive::Coerce => Opened::Same(self.coerce(a, &x, b)?),
            Primitive::CharCode if x.character.is_some() => {
                Opened::View(NodeView::number(self.code_of(&x).into()))
            }
            _ if is_arithmetic(primitive) && !self.has_few_cases(primitive, &x, &y) => {
                Opened::View(self.arithmetic(primitive, [&x, &y]).unwrap_or_else(NodeView::unknown))
            }
            _ => Opened::Same(self.by_cases(primitive, &x, &y)?),
        };
        let unknown = self.doubt_with([x.unknown, y.unknown]);
        Ok(match step {
            Opened::Same(value) => Opened::Same(self.graph.tainted(unknown, value)),
            Opened::View(view) => {
                let unknown = self.circuit.or(unknown, view.unknown);
                self.folded(NodeView { unknown, ..view })
            }
        })
    }

    fn recognise(&mut self, recogniser: Primitive, x: &NodeView) -> Option<Bit> {
        let packages = &self.world.packages;
        let holds = |atom: &Object| {
            apply_primitive(recogniser, std::slice::from_ref(atom), packages) == Ok(Object::T)
        };
        let constants = self.constants(x).filter(|(_, atom)| holds(atom)).map(|(guard, _)| guard);
        let mut guards: Vec<Bit> = constants.collect();
        // If it holds of every alternative, that is simpler said by `truth`.
        let covers_atoms = guards.len() == x.atoms.len();
        let of_number = match (recogniser, &x.number) {
            (Primitive::Numberp, _) => Bit::TRUE,
            (Primitive::Rationalp, Some((_, n))) => self.circuit.is_rational(n),
            (Primitive::ComplexRationalp, Some((_, n))) => !self.circuit.is_rational(n),
            (Primitive::Integerp, Some((_, n))) => self.circuit.as_whole(n)?.0,
            _ => Bit::FALSE,
        };
        let kinds = [
            (guard_of(&x.number), of_number),
            (x.cons, Bit::constant(recogniser == Primitive::Consp)),
            (guard_of(&x.character), Bit::constant(recogniser == Primitive::Characterp)),
            (guard_of(&x.string), Bit::constant(recogniser == Primitive::Stringp)),
        ];
        if covers_atoms
            && kinds.iter().all(|(guard, holds)| *guard == Bit::FALSE || *holds == Bit::TRUE)
        {
            guards = vec![x.truth];
        } else {
            guards.extend(kinds.map(|(guard, holds)| self.circuit.and(guard, holds)));
        }
        guards.extend((recogniser == Primitive::Symbolp).then_some(!x.truth));
        Some(self.circuit.or_all(guards))
    }

    fn constants<'v>(&'v self, view: &'v NodeView) -> impl Iterator<Item = (Bit, &'v Object)> {
        view.atoms.iter().filter_map(|(guard, atom)| Some((*guard, self.graph.as_constant(*atom)?)))
    }

    /// Whether the object is of a kind, as a payload or as a constant.
    pub fn is_of_kind<T>(
        &mut self,
        view: &NodeView,
        payload: &Option<(Bit, T)>,
        is_one: fn(&Object) -> bool,
    ) -> Bit {
        let constants =
            self.constants(view).filter(|(_, atom)| is_one(atom)).map(|(guard, _)| guard);
        let guards: Vec<Bit> = constants.chain([guard_of(payload)]).collect();
        self.circuit.or_all(guards)
    }

    pub fn is_character(&mut self, view: &NodeView) -> Bit {
        self.is_of_kind(view, &view.character, |atom| matches!(atom, Object::Char(_)))
    }

    pub fn is_string(&mut self, view: &NodeView) -> Bit {
        self.is_of_kind(view, &view.string, |atom| matches!(atom, Object::String(_)))
    }

    /// The object as a number: 0 if it is none.
    pub fn number_of(&mut self, view: &NodeView) -> Number {
        view.as_number.get_or_init(|| self.select_number(view)).clone()
    }

    fn select_number(&mut self, view: &NodeView) -> Number {
        let constants = self.constants(view).filter(|(_, atom)| atom.is_number());
        let mut cases: Vec<_> =
            constants.map(|(guard, atom)| (guard, Number::constant(atom))).collect();
        cases.extend(view.number.clone());
        let is_always = self.is_always_a_number(view);
        let last =
            cases.pop_if(|_| is_always).map_or_else(|| Word::constant(0).into(), |(_, last)| last);
        cases
            .iter()
            .fold(last, |rest, (guard, value)| self.circuit.ite_number(*guard, value, &rest))
    }

    /// The object's `char-code`.
    pub fn code_of(&mut self, view: &NodeView) -> Word {
        let constants = self.constants(view).filter_map(|(guard, atom)| match atom {
            Object::Char(code) => Some((guard, Word::constant(*code))),
            _ => None,
        });
        let cases: Vec<_> = constants.chain(view.character.clone()).collect();
        cases.iter().fold(Word::constant(0), |rest, (guard, code)| {
            self.circuit.ite_word(*guard, code, &rest)
        })
    }

    /// `(coerce object 'list)`.
    pub fn list_of(&mut self, view: &NodeView) -> NodeId {
        let constants = self.constants(view).filter_map(|(guard, atom)| match atom {
            Object::String(bytes) => {
                Some((guard, Object::list(bytes.iter().copied().map(Object::Char))))
            }
            _ => None,
        });
        let constants: Vec<_> = constants.collect();
        let constants =
            constants.into_iter().map(|(guard, list)| (guard, self.graph.constant(list)));
        let mut cases: Alternatives = constants.chain(view.string).collect();
        cases.push((!self.is_string(view), NodeId::NIL));
        self.choice(cases)
    }

    fn coerce(&mut self, object: NodeId, view: &NodeView, target: NodeId) -> Result<NodeId, Stop> {
        let list = self.graph.constant(sym!("LIST").into());
        let to_list = self.equal(target, list)?.holds;
        let characters = self.graph.share(GraphNode::Characters(object));
        let (list, string) = (self.list_of(view), self.graph.ready(NodeView::string(characters)));
        Ok(self.either(to_list, list, string))
    }

    /// Opens a [`GraphNode::Characters`].
    pub fn characters(&mut self, list: NodeId) -> Result<NodeId, Stop> {
        let view = self.open(list)?;
        let code = self.primitive(Primitive::CharCode, view.car, view.car);
        let first = self.primitive(Primitive::CodeChar, code, code);
        let rest = self.graph.share(GraphNode::Characters(view.cdr));
        let pair = self.primitive(Primitive::Cons, first, rest);
        let value = self.either(view.cons, pair, NodeId::NIL);
        Ok(self.graph.tainted(view.unknown, value))
    }

    fn has_few_cases(&self, primitive: Primitive, x: &NodeView, y: &NodeView) -> bool {
        let cases =
            (x.atoms.len() + 1) * if primitive.arity() == 2 { y.atoms.len() + 1 } else { 1 };
        x.number.is_none() && y.number.is_none() && cases <= MAX_CASES
    }

    /// Runs the primitive on each combination of constants. It takes no cons apart, and to it a
    /// cons or a payload is of the wrong type, as 0 is. A symbolic string is the exception.
    fn by_cases(
        &mut self,
        primitive: Primitive,
        x: &NodeView,
        y: &NodeView,
    ) -> Result<NodeId, Stop> {
        let mut cases_of = |view: &NodeView| {
            let rest = [
                view.cons,
                guard_of(&view.number),
                guard_of(&view.character),
                guard_of(&view.string),
            ];
            let rest = [(!view.truth, Object::NIL), (self.circuit.or_all(rest), Object::Int(0))];
            let cases = self.constants(view).map(|(guard, atom)| (guard, atom.clone())).chain(rest);
            cases.filter(|(guard, _)| *guard != Bit::FALSE).collect::<Vec<_>>()
        };
        let xs = cases_of(x);
        let ys = if primitive.arity() == 2 { cases_of(y) } else { vec![(Bit::TRUE, Object::NIL)] };
        self.charge(2 * (xs.len() * ys.len()) as u64)?;
        let mut alternatives = Alternatives::new();
        for ((g, a), (h, b)) in iproduct!(&xs, &ys) {
            let operands = [a.clone(), b.clone()];
            self.circuit.meter().spend(surcharge::for_applying(primitive, &operands))?;
            let value = match apply_primitive(primitive, &operands, &self.world.packages) {
                Ok(value) => self.graph.constant(value),
                Err(_) => self.graph.unknown(),
            };
            alternatives.push((self.circuit.and(*g, *h), value));
        }
        let reads_text =
            matches!(primitive, Primitive::Intern | Primitive::PkgWitness | Primitive::PkgImports);
        let value = self.choice(alternatives);
        Ok(self.graph.tainted(if reads_text { guard_of(&x.string) } else { Bit::FALSE }, value))
    }

    /// Every value of an atom, if it has no payload but a word of at most `most_words` values.
    pub fn values(&mut self, view: &NodeView, most_words: usize) -> Option<Vec<(Bit, Object)>> {
        if view.cons != Bit::FALSE || view.character.is_some() || view.string.is_some() {
            return None;
        }
        let mut values: Vec<_> =
            self.constants(view).map(|(guard, atom)| (guard, atom.clone())).collect();
        values.push((!view.truth, Object::NIL));
        if let Some((guard, number)) = &view.number {
            for (is_it, value) in self.word_values(number.as_word()?, most_words)? {
                values.push((self.circuit.and(*guard, is_it), value.into()));
            }
        }
        values.retain(|(guard, _)| *guard != Bit::FALSE);
        Some(values)
    }

    pub fn word_values(&mut self, word: &Word, most: usize) -> Option<Vec<(Bit, BigInt)>> {
        let last = (word.hi() - word.lo()).to_usize().filter(|last| *last < most)?;
        let values = (0..=last).map(|step| word.lo() + step);
        Some(
            values
                .map(|value| (self.circuit.equal(word, &Word::constant(value.clone())), value))
                .collect(),
        )
    }

    fn arithmetic(&mut self, primitive: Primitive, views: [&NodeView; 2]) -> Option<NodeView> {
        let [a, b] = views.map(|view| self.number_of(view));
        let circuit = &mut self.circuit;
        Some(match primitive {
            Primitive::Add => NodeView::number(circuit.add_numbers(&a, &b)?),
            Primitive::Multiply => NodeView::number(circuit.multiply_numbers(&a, &b)?),
            Primitive::Negate => NodeView::number(circuit.negate_number(&a)),
            Primitive::Reciprocal => NodeView::number(circuit.invert_number(&a)?),
            Primitive::Less => NodeView::boolean(circuit.less_numbers(&a, &b)?),
            Primitive::Complex => {
                NodeView::number(Number::complex(circuit.as_rational(&a), circuit.as_rational(&b)))
            }
            Primitive::Realpart => NodeView::number(a.real.into()),
            Primitive::Imagpart => NodeView::number(a.imaginary().into()),
            Primitive::CodeChar => {
                let code = circuit.as_integer(&a)?;
                let (is_code, byte) = (circuit.between(&code, 0, 255), circuit.low_bits(&code, 8));
                NodeView::character(circuit.ite_word(is_code, &byte, &Word::constant(0)))
            }
            _ => {
                let fraction = circuit.as_rational(&a);
                let (unknown, [top, bottom]) = circuit.lowest_terms(&fraction)?;
                let part = if primitive == Primitive::Numerator { top } else { bottom };
                NodeView { unknown, ..NodeView::number(part.into()) }
            }
        })
    }
}

fn is_arithmetic(primitive: Primitive) -> bool {
    use Primitive::*;
    matches!(
        primitive,
        Add | Multiply
            | Negate
            | Reciprocal
            | Less
            | Complex
            | Realpart
            | Imagpart
            | Numerator
            | Denominator
            | CodeChar
    )
}
