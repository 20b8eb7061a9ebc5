//! Arithmetic on unknowns. It is exact while it is linear in one of them.

use std::rc::Rc;

use super::domain::{self, CHARACTER, INTEGER, Kinds, NUMBER, RATIO, RATIONAL, Side};
use super::partial::{Application, Callee, Linear, Partial};
use super::path::{Path, Result};
use crate::lisp::{Object, number};
use crate::logic::{Native, Primitive};

const ZERO: Object = Object::Int(0);

impl Linear {
    fn constant(offset: Object) -> Linear {
        Linear { unknown: 0, scale: ZERO, offset }
    }

    fn is_constant(&self) -> bool {
        self.scale == ZERO
    }

    fn value_at(&self, unknown: &Object) -> Object {
        number::add(&number::multiply(&self.scale, unknown), &self.offset)
    }

    /// Its value, now that its unknown is an object or another unknown.
    pub fn at(&self, unknown: &Partial) -> Partial {
        match unknown {
            Partial::Unknown(other) => Linear { unknown: *other, ..self.clone() }.into(),
            Partial::Known(object) => Partial::Known(self.value_at(object)),
            _ => unreachable!("a number is bound to no cons, call or sum"),
        }
    }

    fn times(&self, factor: &Object) -> Linear {
        let [scale, offset] = [&self.scale, &self.offset].map(|it| number::multiply(it, factor));
        Linear { unknown: self.unknown, scale, offset }
    }

    fn plus(&self, other: &Linear) -> Option<Linear> {
        let unknown = if self.is_constant() { other.unknown } else { self.unknown };
        (other.is_constant() || other.unknown == unknown).then(|| Linear {
            unknown,
            scale: number::add(&self.scale, &other.scale),
            offset: number::add(&self.offset, &other.offset),
        })
    }

    fn minus(&self, other: &Linear) -> Option<Linear> {
        self.plus(&other.times(&Object::Int(-1)))
    }

    /// Where it is 0.
    fn root(&self) -> Object {
        number::negate(&number::multiply(&self.offset, &number::reciprocal(&self.scale)))
    }

    fn is_rising(&self) -> bool {
        number::compare(&self.scale, &ZERO).is_gt()
    }
}

impl From<Linear> for Partial {
    fn from(linear: Linear) -> Partial {
        match (&linear.scale, &linear.offset) {
            (&ZERO, _) => Partial::Known(linear.offset),
            (Object::Int(1), &ZERO) => Partial::Unknown(linear.unknown),
            _ => Partial::Linear(Rc::new(linear)),
        }
    }
}

impl Path<'_> {
    /// Both as operands of arithmetic. `None` if one is complex.
    fn operands(&mut self, a: &Partial, b: &Partial) -> Result<Option<[Linear; 2]>> {
        for operand in [a, b] {
            if let Partial::Unknown(_) = self.force(operand)? {
                _ = self.is_among(operand, NUMBER)?
                    && (self.is_among(operand, INTEGER)? || self.is_among(operand, RATIO)?);
            }
        }
        let linear = |operand| match self.follow(operand) {
            Partial::Known(Object::Complex(_)) => None,
            Partial::Known(offset) if offset.is_number() => Some(Linear::constant(offset)),
            Partial::Linear(linear) => Some(Linear::clone(&linear)),
            Partial::Unknown(unknown) if self.domains[unknown].kinds & NUMBER != 0 => {
                let is_rational = self.domains[unknown].kinds & RATIONAL != 0;
                is_rational.then_some(Linear { unknown, scale: Object::Int(1), offset: ZERO })
            }
            _ => Some(Linear::constant(ZERO)),
        };
        Ok(linear(a).zip(linear(b)).map(Into::into))
    }

    pub fn linear_result(
        &mut self,
        primitive: Primitive,
        arguments: &[Partial],
    ) -> Result<Option<Partial>> {
        let second = match primitive {
            Primitive::Add | Primitive::Multiply => arguments[1].clone(),
            Primitive::Negate => Partial::Known(Object::Int(-1)),
            _ => return Ok(None),
        };
        let result = self.operands(&arguments[0], &second)?.and_then(|[a, b]| match primitive {
            Primitive::Add => a.plus(&b),
            _ if a.is_constant() => Some(b.times(&a.offset)),
            _ => b.is_constant().then(|| a.times(&b.offset)),
        });
        Ok(result.map(Partial::from))
    }

    fn guess_test(&mut self, primitive: Primitive, arguments: Vec<Partial>) -> Result<bool> {
        let call = Application::new(Callee::Primitive(primitive), arguments);
        let value = self.guess(call)?;
        self.truth(&value)
    }

    pub fn is_linear_among(&mut self, linear: Rc<Linear>, kinds: Kinds) -> Result<bool> {
        match kinds & RATIONAL {
            0 => Ok(false),
            RATIONAL => Ok(true),
            wanted => {
                let is_integer = self.is_whole(&Partial::Linear(linear.clone()))
                    || self.guess_test(Primitive::Integerp, vec![Partial::Linear(linear)])?;
                Ok(is_integer == (wanted == INTEGER))
            }
        }
    }

    /// Whether it is plainly an integer.
    fn is_whole(&self, value: &Partial) -> bool {
        match self.follow(value) {
            Partial::Known(object) => object.is_integer(),
            Partial::Unknown(at) => self.domains[at].kinds == INTEGER,
            Partial::Linear(it) => {
                self.domains[it.unknown].kinds == INTEGER
                    && it.scale.is_integer()
                    && it.offset.is_integer()
            }
            Partial::Applied(_) => false,
        }
    }

    /// Requires that one of them is linear.
    pub fn are_equal_numbers(&mut self, a: &Partial, b: &Partial) -> Result<bool> {
        if !(self.is_among(a, RATIONAL)? && self.is_among(b, RATIONAL)?) {
            return Ok(false);
        }
        match self.operands(a, b)?.and_then(|[a, b]| a.minus(&b)) {
            Some(gap) if gap.is_constant() => Ok(gap.offset == ZERO),
            Some(gap) if self.domains[gap.unknown].kinds == INTEGER && !gap.root().is_integer() => {
                self.decider.floors.push(number::floor(&gap.root(), &Object::Int(1)).into());
                Ok(false)
            }
            Some(gap) => self.equal(&Partial::Unknown(gap.unknown), &Partial::Known(gap.root())),
            None => self.guess_test(Primitive::Equal, vec![a.clone(), b.clone()]),
        }
    }

    pub fn less(&mut self, a: &Partial, b: &Partial) -> Result<bool> {
        let operands = self.operands(a, b)?;
        if let (Partial::Known(a), Partial::Known(b)) = (self.follow(a), self.follow(b)) {
            return Ok(number::compare(&a, &b).is_lt());
        }
        if let Some(gap) = operands.as_ref().and_then(|[a, b]| a.minus(b)) {
            return self.is_negative(&gap);
        }
        if self.are_same(a, b)? {
            return Ok(false);
        }
        let is_less = self.guess_test(Primitive::Less, vec![a.clone(), b.clone()])?;
        let is_greater = |it: &(Rc<Application>, Partial)| {
            it.0.callee == Callee::Primitive(Primitive::Less)
                && matches!(it.1, Partial::Known(Object::T))
        };
        for (call, _) in self.guesses.clone().into_iter().filter(|it| is_less && is_greater(it)) {
            let [x, y] = [&call.arguments[0], &call.arguments[1]];
            self.require(|it| Ok(!(it.are_same(x, b)? && it.are_same(y, a)?)))?;
        }
        if let Some([a, b]) = operands {
            let [small, large] = if is_less { [a, b] } else { [b, a] };
            self.pass_bounds(&small, &large, is_less)?;
        }
        Ok(is_less)
    }

    fn is_negative(&mut self, linear: &Linear) -> Result<bool> {
        if linear.is_constant() {
            return Ok(number::compare(&linear.offset, &ZERO).is_lt());
        }
        let [mut negative, mut other] = [(); 2].map(|()| self.domains[linear.unknown].clone());
        let sides = [Side::Upper, Side::Lower];
        negative.bound(sides[usize::from(!linear.is_rising())], &linear.root(), true);
        other.bound(sides[usize::from(linear.is_rising())], &linear.root(), false);
        if negative.is_empty() || other.is_empty() {
            return Ok(other.is_empty());
        }
        let is_negative = self.either() == linear.is_rising();
        let domain = if is_negative { negative } else { other };
        self.cost += u32::from(domain.size().is_none());
        self.narrow(linear.unknown, domain).map(|()| is_negative)
    }

    /// Keeps `small` below the most that `large` can be, and `large` above the least of `small`.
    fn pass_bounds(&mut self, small: &Linear, large: &Linear, is_strict: bool) -> Result<()> {
        let side_of = |it: &Linear, is_upper: bool| match is_upper == it.is_rising() {
            true => Side::Upper,
            false => Side::Lower,
        };
        for (own, other, is_upper) in [(small, large, true), (large, small, false)] {
            let Some(end) = self.domains[other.unknown].end(side_of(other, is_upper)) else {
                continue;
            };
            let gap = own.minus(&Linear::constant(other.value_at(end)));
            let mut domain = self.domains[own.unknown].clone();
            gap.iter().for_each(|it| domain.bound(side_of(own, is_upper), &it.root(), is_strict));
            self.narrow(own.unknown, domain)?;
        }
        Ok(())
    }

    /// A new unknown, of the kinds that the call can give.
    pub fn unknown_result(&mut self, call: &Application) -> Result<Partial> {
        use {Native as N, Primitive as P};
        let are_whole = call.arguments.iter().all(|it| self.is_whole(it));
        let native = match call.callee {
            Callee::Function(id) => self.decider.world.function(id).native,
            Callee::Primitive(_) => None,
        };
        let value = self.unknown(match (call.callee, native) {
            (Callee::Primitive(P::Add | P::Multiply), _) | (_, Some(N::Mod | N::Rem))
                if are_whole =>
            {
                INTEGER
            }
            (Callee::Primitive(P::Add | P::Multiply | P::Negate | P::Reciprocal), _)
            | (_, Some(N::Mod | N::Rem | N::Expt)) => NUMBER,
            (Callee::Primitive(P::Numerator | P::Denominator | P::CharCode), _) => INTEGER,
            (Callee::Primitive(P::CodeChar), _) => CHARACTER,
            (_, Some(N::Logbitp | N::Evenp) | None) => domain::ANY,
            _ => INTEGER,
        });
        if let (Some(N::Mod), true, Partial::Unknown(at)) = (native, are_whole, &value)
            && let Partial::Known(modulus) = self.follow(&call.arguments[1])
            && number::compare(&ZERO, &modulus).is_lt()
        {
            let mut domain = self.domains[*at].clone();
            domain.bound(Side::Lower, &ZERO, false);
            domain.bound(Side::Upper, &modulus, true);
            self.narrow(*at, domain)?;
        }
        Ok(value)
    }

    /// An integer that is not 0 has no larger factor.
    pub fn bound_factors(&mut self, call: &Application, value: &Partial) -> Result<()> {
        if call.callee == Callee::Primitive(Primitive::Multiply)
            && call.arguments.iter().all(|it| self.is_whole(it))
            && let Partial::Known(product) = self.follow(value)
            && let Some(size) = product.as_integer().filter(|_| product != ZERO)
        {
            let most = Object::from(num_traits::Signed::abs(&size));
            let [least, most] = [number::negate(&most), most].map(Partial::Known);
            for factor in &call.arguments {
                self.require(|it| Ok(!it.less(factor, &least)? && !it.less(&most, factor)?))?;
            }
        }
        Ok(())
    }
}
