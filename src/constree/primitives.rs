//! The primitives that test, build and take apart objects, on values.

use itertools::Itertools;

use super::guard::GuardId;
use super::translate::HeapTranslator;
use super::value::{GuardedValue, ValueCase};
use crate::budget::{Stop, deep};
use crate::eval::{apply_primitive, surcharge};
use crate::lisp::Object;
use crate::logic::Primitive;

/// The most combinations of cases that a primitive is applied to one by one.
const MOST_COMBINATIONS: usize = 1024;

impl HeapTranslator<'_> {
    pub fn primitive(
        &mut self,
        primitive: Primitive,
        arguments: &[GuardedValue],
    ) -> Result<GuardedValue, Stop> {
        use Primitive::*;
        let world = self.world;
        Ok(match (primitive, arguments) {
            (Car, &[pair]) => self.select(pair, 0),
            (Cdr, &[pair]) => self.select(pair, 1),
            (Cons, &[car, cdr]) => match (self.values.as_object(car), self.values.as_object(cdr)) {
                (Some(car), Some(cdr)) => self.values.constant(&Object::cons(car, cdr)),
                _ => self.values.only(ValueCase::Pair(car, cdr)),
            },
            (Equal, &[a, b]) => {
                let equal = self.equal(a, b)?;
                self.values.boolean(equal)
            }
            (_, &[value]) if primitive.is_recogniser() => {
                let truth = self.values.satisfies(value, |values, case| match case {
                    ValueCase::Constant(constant) => {
                        let object = std::slice::from_ref(values.object(constant));
                        apply_primitive(primitive, object, &world.packages) == Ok(Object::T)
                    }
                    ValueCase::Integer(_) => matches!(primitive, Integerp | Rationalp | Numberp),
                    ValueCase::Fresh(_) => primitive == Symbolp,
                    _ => primitive == Consp,
                });
                self.values.boolean(truth)
            }
            (Add | Multiply | Less | Negate | Reciprocal | Realpart | Imagpart, _)
            | (Numerator | Denominator, _) => {
                let numbers = arguments.iter().map(|&value| self.fix(value));
                let numbers = numbers.collect_vec();
                self.case_by_case(primitive, &numbers)?
            }
            _ => self.case_by_case(primitive, arguments)?,
        })
    }

    fn select(&mut self, pair: GuardedValue, side: usize) -> GuardedValue {
        let cases = self.values.cases(pair);
        let parts = cases.iter().map(|&(guard, case)| (guard, self.values.parts(case)[side]));
        let parts = parts.collect();
        self.values.merge(parts)
    }

    /// Exact on constants and on integer arithmetic, and unknown on the rest.
    fn case_by_case(
        &mut self,
        primitive: Primitive,
        arguments: &[GuardedValue],
    ) -> Result<GuardedValue, Stop> {
        let choices = arguments.iter().map(|&value| self.values.cases(value)).collect_vec();
        if choices.iter().map(|cases| cases.len()).product::<usize>() > MOST_COMBINATIONS {
            return Ok(self.values.unknown_value());
        }
        let mut results = Vec::new();
        for combination in choices.into_iter().multi_cartesian_product() {
            let (guards, cases): (Vec<GuardId>, Vec<ValueCase>) = combination.into_iter().unzip();
            let objects: Option<Vec<Object>> =
                cases.iter().map(|&case| self.values.case_as_object(case)).collect();
            self.meter
                .spend(objects.as_ref().map_or(0, |it| surcharge::for_applying(primitive, it)))?;
            let result = match objects {
                Some(objects) => apply_primitive(primitive, &objects, &self.world.packages)
                    .ok()
                    .map(|object| self.values.constant(&object)),
                None => self.arithmetic(primitive, &cases),
            };
            let result = result.unwrap_or_else(|| self.values.unknown_value());
            results.push((self.values.guards.all(guards), result));
        }
        Ok(self.values.merge(results))
    }

    /// Structural equality: a binary relation on nodes, defined from their children upwards.
    fn equal(&mut self, a: GuardedValue, b: GuardedValue) -> Result<GuardId, Stop> {
        if a == b {
            return Ok(GuardId::TRUE);
        }
        if let Some(&known) = self.equalities.get(&(a, b)) {
            return Ok(known);
        }
        self.charge()?;
        let (left, right) = (self.values.cases(a), self.values.cases(b));
        let mut ways = Vec::new();
        for &(guard, case) in &left {
            let equal = if left.len() > 1 && self.values.is_cons(case) {
                // One side at a time, so that the rows of the relation are shared.
                let one = self.values.only(case);
                self.equal(one, b)?
            } else {
                let mut matches = Vec::new();
                for &(guard, other) in &right {
                    let equal = deep(|| self.equal_cases(case, other))?;
                    matches.push(self.values.guards.and(guard, equal));
                }
                self.values.guards.any(matches)
            };
            ways.push(self.values.guards.and(guard, equal));
        }
        let equal = self.values.guards.any(ways);
        self.equalities.insert((a, b), equal);
        Ok(equal)
    }

    fn equal_cases(&mut self, a: ValueCase, b: ValueCase) -> Result<GuardId, Stop> {
        let values = &mut self.values;
        Ok(match (a, b) {
            _ if a == b => GuardId::TRUE,
            (ValueCase::Unknown(_), _) | (_, ValueCase::Unknown(_)) => values.guess(),
            (ValueCase::Integer(a), ValueCase::Integer(b))
            | (ValueCase::Fresh(a), ValueCase::Fresh(b)) => {
                values.integers.equal(&mut values.guards, a, b)
            }
            (ValueCase::Constant(_), ValueCase::Constant(_)) => GuardId::FALSE,
            _ if values.is_cons(a) && values.is_cons(b) => {
                let ([a_car, a_cdr], [b_car, b_cdr]) = (values.parts(a), values.parts(b));
                let (cars, cdrs) = (self.equal(a_car, b_car)?, self.equal(a_cdr, b_cdr)?);
                self.values.guards.and(cars, cdrs)
            }
            _ => GuardId::FALSE,
        })
    }
}
