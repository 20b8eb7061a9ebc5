//! Partial evaluation of primitives. Only a test of one value against constants is kept.

use num_bigint::BigInt;

use super::IntRange;
use super::expression::{AtomType, HoleExpr, HoleNode};
use super::unfold::Unfolder;
use crate::budget::deep;
use crate::eval::{apply_primitive, surcharge};
use crate::lisp::Object;
use crate::logic::Primitive as P;

/// A bound on a length costs a state for each cons, so large ones are dropped.
const MAX_LENGTH_BOUND: u64 = 32;
const MAX_EXACT_LENGTH: u64 = 256;

/// The largest `if` whose branches are searched for a common type.
const MAX_JOINED_SIZE: u32 = 500;

impl Unfolder<'_> {
    pub fn apply(&mut self, primitive: P, arguments: &[HoleExpr]) -> HoleExpr {
        if self.meter.spend(1).is_err() {
            return HoleExpr::ANY;
        }
        let key = (primitive, arguments.into());
        if let Some(&known) = self.applied.get(&key) {
            return known;
        }
        let result = deep(|| self.simplify(primitive, arguments));
        self.applied.insert(key, result);
        result
    }

    fn simplify(&mut self, primitive: P, arguments: &[HoleExpr]) -> HoleExpr {
        if let Some(values) = self.constants(arguments) {
            if self.meter.spend(surcharge::for_applying(primitive, &values)).is_err() {
                return HoleExpr::ANY;
            }
            let value = apply_primitive(primitive, &values, &self.world.packages);
            return value.map_or(HoleExpr::ANY, |value| self.exprs.quote(value));
        }
        if primitive == P::Cons {
            return self.keep(primitive, arguments);
        }
        let mut open =
            (0..arguments.len()).filter(|&i| self.exprs.constant(arguments[i]).is_none());
        if let (Some(i), None) = (open.next(), open.next())
            && let HoleNode::If([test, then, otherwise]) = self.exprs[arguments[i]]
        {
            let with = |value| {
                let mut arguments = arguments.to_vec();
                arguments[i] = value;
                move |this: &mut Self| this.apply(primitive, &arguments)
            };
            return self.branch(test, with(then), with(otherwise));
        }
        match (primitive, arguments) {
            (P::Car | P::Cdr, &[x]) => match &self.exprs[x] {
                HoleNode::Primitive(P::Cons, parts) => parts[usize::from(primitive == P::Cdr)],
                HoleNode::Atom(_) => HoleExpr::NIL,
                _ => self.keep_if_open(primitive, arguments),
            },
            (_, &[x]) if primitive.is_recogniser() => self.recognise(primitive, x),
            (P::Equal, &[x, y]) => self.equal(x, y),
            (P::Less, &[x, y]) => self.less(x, y),
            (P::Add, &[x, y]) => self.add(x, y),
            (P::Negate, &[x]) if !self.exprs.is_closed(x) => self.keep(primitive, arguments),
            // A name is kept so that it can be tested once the hole is a certain symbol.
            (P::SymbolName | P::SymbolPackageName, &[x]) if self.exprs.is_exact(x) => {
                match self.exprs[x] {
                    HoleNode::Hole | HoleNode::Head | HoleNode::Atom(AtomType::Symbol) => {
                        self.keep(primitive, arguments)
                    }
                    HoleNode::Primitive(P::Car | P::Cdr, _) => self.keep(primitive, arguments),
                    _ => HoleExpr::ANY,
                }
            }
            (P::Coerce, &[x, kind])
                if matches!(self.exprs[x], HoleNode::Primitive(P::SymbolName, _))
                    && self.exprs.constant(kind).is_some() =>
            {
                self.keep(primitive, arguments)
            }
            (P::Negate | P::Multiply | P::Reciprocal, _) => HoleExpr::NUMBER,
            _ => HoleExpr::ANY,
        }
    }

    fn keep(&mut self, primitive: P, arguments: &[HoleExpr]) -> HoleExpr {
        self.exprs.add(HoleNode::Primitive(primitive, arguments.into()))
    }

    fn keep_if_open(&mut self, primitive: P, arguments: &[HoleExpr]) -> HoleExpr {
        let is_closed = arguments.iter().all(|&argument| self.exprs.is_closed(argument));
        if is_closed { HoleExpr::ANY } else { self.keep(primitive, arguments) }
    }

    /// The narrowest unknown that stands for `expr`.
    pub(super) fn forget(&mut self, expr: HoleExpr) -> HoleExpr {
        match (self.range(expr), &self.exprs[expr]) {
            (Some(range), _) => self.exprs.add(HoleNode::Integer(range)),
            (_, HoleNode::Number | HoleNode::Primitive(P::Add | P::Negate, _)) => HoleExpr::NUMBER,
            (_, HoleNode::Constant(value)) if value.is_number() => HoleExpr::NUMBER,
            (_, &HoleNode::If([_, then, otherwise]))
                if self.exprs.size(expr) <= MAX_JOINED_SIZE =>
            {
                match (self.forget(then), self.forget(otherwise)) {
                    (HoleExpr::ANY, _) | (_, HoleExpr::ANY) => HoleExpr::ANY,
                    (a, b) if a == b => a,
                    _ => HoleExpr::NUMBER,
                }
            }
            _ => HoleExpr::ANY,
        }
    }

    /// Some range if `expr` is surely an integer.
    fn range(&mut self, expr: HoleExpr) -> Option<IntRange> {
        match &self.exprs[expr] {
            HoleNode::Constant(value) => value.as_integer().map(IntRange::only),
            HoleNode::Integer(range) => Some(range.clone()),
            HoleNode::Atom(AtomType::Integer) => Some(IntRange::default()),
            HoleNode::Call(function, _) if self.summaries.of(*function).is_natural => {
                Some(IntRange { lo: Some(BigInt::ZERO), hi: None })
            }
            HoleNode::Primitive(P::Add, parts) => {
                let (x, y) = (parts[0], parts[1]);
                Some(self.range(x)?.plus(&self.range(y)?))
            }
            _ => None,
        }
    }

    fn recognise(&mut self, recogniser: P, x: HoleExpr) -> HoleExpr {
        let unknown = self.forget(x);
        let is_numeric =
            AtomType::Integer.satisfies(recogniser) || AtomType::Complex.satisfies(recogniser);
        let answer = match (&self.exprs[x], &self.exprs[unknown]) {
            (HoleNode::Atom(kind), _) => kind.satisfies(recogniser),
            (HoleNode::Primitive(P::Cons, _), _) => recogniser == P::Consp,
            (_, HoleNode::Integer(_)) => AtomType::Integer.satisfies(recogniser),
            (_, HoleNode::Number) if recogniser == P::Numberp || !is_numeric => is_numeric,
            (_, HoleNode::Number) => return HoleExpr::ANY,
            _ => return self.keep_if_open(recogniser, &[x]),
        };
        self.exprs.quote(answer)
    }

    /// A sum is kept as a number plus something that is no sum.
    fn add(&mut self, x: HoleExpr, y: HoleExpr) -> HoleExpr {
        let (x, y) = if self.exprs.constant(y).is_some() { (y, x) } else { (x, y) };
        if self.exprs.constant(x).is_none() || self.exprs.is_closed(y) {
            let sum = self.range(x).zip(self.range(y)).map(|(x, y)| x.plus(&y));
            return sum.map_or(HoleExpr::NUMBER, |range| self.exprs.add(HoleNode::Integer(range)));
        }
        match self.exprs[y].clone() {
            HoleNode::Primitive(P::Add, parts) => {
                let offset = self.apply(P::Add, &[x, parts[0]]);
                self.apply(P::Add, &[offset, parts[1]])
            }
            _ if self.forget(x) == HoleExpr::ANY => {
                let zero = self.exprs.quote(Object::Int(0));
                self.keep(P::Add, &[zero, y])
            }
            _ => self.keep(P::Add, &[x, y]),
        }
    }

    /// Moves the constant of the sum `parts` over to `bound`, unless that starts a long count.
    fn moved(&mut self, parts: &[HoleExpr], bound: HoleExpr, most: u64) -> HoleExpr {
        let negated = self.apply(P::Negate, &parts[..1]);
        let moved = self.apply(P::Add, &[bound, negated]);
        let is_small =
            matches!(self.exprs.constant(moved), Some(Object::Int(n)) if n.unsigned_abs() <= most);
        if is_small || !matches!(self.exprs[parts[1]], HoleNode::Call(..)) {
            moved
        } else {
            HoleExpr::ANY
        }
    }

    fn both(&mut self, first: HoleExpr, second: HoleExpr) -> HoleExpr {
        self.branch(first, |_| second, |_| HoleExpr::NIL)
    }

    fn not(&mut self, test: HoleExpr) -> HoleExpr {
        self.branch(test, |_| HoleExpr::NIL, |_| HoleExpr::T)
    }

    fn equal(&mut self, x: HoleExpr, y: HoleExpr) -> HoleExpr {
        let (x, y) = if self.exprs.constant(x).is_some() { (y, x) } else { (x, y) };
        let Some(value) = self.exprs.constant(y).cloned() else {
            let (forth, back) = (self.may_equal(x, y), self.may_equal(y, x));
            return self.both(forth, back);
        };
        if value.is_nil() {
            return self.not(x);
        }
        if self.may_equal(y, x) == HoleExpr::NIL {
            return HoleExpr::NIL;
        }
        match self.exprs[x].clone() {
            HoleNode::Atom(kind) if AtomType::of(&value) != Some(kind) => HoleExpr::NIL,
            HoleNode::Primitive(P::Cons, _) => self.may_equal(y, x),
            HoleNode::Primitive(P::Add, parts) => {
                let moved = self.moved(&parts, y, MAX_EXACT_LENGTH);
                let is_number = self.apply(P::Numberp, &parts[1..]);
                // Anything but a number counts as 0.
                self.branch(
                    is_number,
                    |this| this.apply(P::Equal, &[parts[1], moved]),
                    |this| this.apply(P::Equal, &[parts[0], y]),
                )
            }
            _ => self.keep_if_open(P::Equal, &[x, y]),
        }
    }

    /// `(equal x y)`, as far as the outermost form of `y` tells.
    fn may_equal(&mut self, x: HoleExpr, y: HoleExpr) -> HoleExpr {
        let mut tests = Vec::new();
        if let HoleNode::Primitive(P::Cons, parts) = self.exprs[y].clone() {
            tests.push(self.apply(P::Consp, &[x]));
            for (selector, part) in [P::Car, P::Cdr].into_iter().zip(parts) {
                let selected = self.apply(selector, &[x]);
                tests.push(self.apply(P::Equal, &[selected, part]));
            }
        } else if let Some(IntRange { lo, hi }) = self.range(y) {
            tests.push(self.apply(P::Integerp, &[x]));
            let lo = lo.map(|lo| [x, self.exprs.quote(lo)]);
            let hi = hi.map(|hi| [self.exprs.quote(hi), x]);
            for outside in lo.into_iter().chain(hi) {
                let outside = self.apply(P::Less, &outside);
                tests.push(self.not(outside));
            }
            tests.push(HoleExpr::ANY);
        } else if self.forget(y) != HoleExpr::ANY {
            tests.extend([self.apply(P::Numberp, &[x]), HoleExpr::ANY]);
        }
        tests.into_iter().rev().reduce(|rest, test| self.both(test, rest)).unwrap_or(HoleExpr::ANY)
    }

    fn less(&mut self, x: HoleExpr, y: HoleExpr) -> HoleExpr {
        let is_upper = self.exprs.constant(y).is_some();
        if !is_upper && self.exprs.constant(x).is_none() {
            return self.less_by_range(x, y, self.exprs.is_closed(x));
        }
        let (subject, bound) = if is_upper { (x, y) } else { (y, x) };
        let ordered = |subject, bound| if is_upper { [subject, bound] } else { [bound, subject] };
        let by_range = self.less_by_range(x, y, is_upper);
        if by_range != HoleExpr::ANY {
            return by_range;
        }
        let zero = self.exprs.quote(Object::Int(0));
        let simpler = match self.exprs[subject].clone() {
            HoleNode::Atom(kind) if !kind.satisfies(P::Numberp) => ordered(zero, bound),
            HoleNode::Primitive(P::Cons, _) => ordered(zero, bound),
            HoleNode::Primitive(P::Add, parts) => match self.moved(&parts, bound, MAX_LENGTH_BOUND)
            {
                HoleExpr::ANY => return HoleExpr::ANY,
                moved => ordered(parts[1], moved),
            },
            HoleNode::Primitive(P::Negate, parts) => {
                ordered(self.apply(P::Negate, &[bound]), parts[0])
            }
            _ => return self.keep_if_open(P::Less, &[x, y]),
        };
        self.apply(P::Less, &simpler)
    }

    /// `(< x y)`, knowing only the range of `x` (if `forget_x`) or of `y`.
    fn less_by_range(&mut self, x: HoleExpr, y: HoleExpr, forget_x: bool) -> HoleExpr {
        let Some(IntRange { lo, hi }) = self.range(if forget_x { x } else { y }) else {
            return HoleExpr::ANY;
        };
        let mut at = |end: Option<BigInt>, unbounded| {
            let Some(end) = end.map(|end| self.exprs.quote(end)) else { return unbounded };
            self.apply(P::Less, &if forget_x { [end, y] } else { [x, end] })
        };
        let (worst, best) = if forget_x { (hi, lo) } else { (lo, hi) };
        let (surely, possibly) = (at(worst, HoleExpr::NIL), at(best, HoleExpr::T));
        self.branch(surely, |_| HoleExpr::T, |this| this.both(possibly, HoleExpr::ANY))
    }
}
