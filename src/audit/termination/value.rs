//! Sets of objects, on which a run stands for infinitely many.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::lisp::{Object, number};
use crate::logic::Primitive;

const ZERO: Object = Object::Int(0);

#[derive(Clone, PartialEq)]
pub enum Value {
    Known(Object),
    Rationals(Range),
    /// Any cons, or any that is a true list.
    Cons {
        is_list: bool,
    },
    Any,
}

/// A missing end is infinite.
#[derive(Clone, PartialEq)]
pub struct Range {
    low: Option<End>,
    high: Option<End>,
    integers_only: bool,
}

#[derive(Clone, PartialEq)]
struct End {
    at: Object,
    is_open: bool,
}

fn closed(at: &Object) -> Option<End> {
    Some(End { at: at.clone(), is_open: false })
}

impl Range {
    fn plus(&self, other: &Range) -> Range {
        let add = |a: &Option<End>, b: &Option<End>| {
            let (a, b) = (a.as_ref()?, b.as_ref()?);
            Some(End { at: number::add(&a.at, &b.at), is_open: a.is_open || b.is_open })
        };
        let integers_only = self.integers_only && other.integers_only;
        Range { low: add(&self.low, &other.low), high: add(&self.high, &other.high), integers_only }
    }

    /// Requires a rational other than 0.
    fn scaled(&self, factor: &Object) -> Range {
        let scale = |end: &Option<End>| {
            end.as_ref().map(|end| End { at: number::multiply(&end.at, factor), ..*end })
        };
        let (low, high) = (scale(&self.low), scale(&self.high));
        let is_negative = number::compare(factor, &ZERO).is_lt();
        let (low, high) = if is_negative { (high, low) } else { (low, high) };
        Range { low, high, integers_only: self.integers_only && factor.is_integer() }
    }

    fn times(&self, other: &Range) -> Range {
        let is_natural = |it: &Range| Range::point(&ZERO).is_below(it, false);
        let low = closed(&ZERO).filter(|_| is_natural(self) && is_natural(other));
        Range { low, high: None, integers_only: self.integers_only && other.integers_only }
    }

    fn point(at: &Object) -> Range {
        Range { low: closed(at), high: closed(at), integers_only: at.is_integer() }
    }

    /// Whether each member is less than each of `other`'s or, unless `strictly`, equal to it.
    fn is_below(&self, other: &Range, strictly: bool) -> bool {
        let (Some(high), Some(low)) = (&self.high, &other.low) else { return false };
        match number::compare(&high.at, &low.at) {
            Ordering::Equal => !strictly || high.is_open || low.is_open,
            order => order.is_lt(),
        }
    }

    fn covers(&self, other: &Range) -> bool {
        let reaches = |own: &Option<End>, other: &Option<End>, outward| match (own, other) {
            (Some(own), Some(other)) => match number::compare(&own.at, &other.at) {
                Ordering::Equal => !own.is_open || other.is_open,
                order => order == outward,
            },
            _ => own.is_none(),
        };
        reaches(&self.low, &other.low, Ordering::Less)
            && reaches(&self.high, &other.high, Ordering::Greater)
            && (other.integers_only || !self.integers_only)
    }
}

impl Value {
    /// A set that holds the last of `history` and, by the look of it, all that would follow. With
    /// `converges`, numbers that head for 0 are taken never to get there. It is only a guess.
    pub fn trend(history: &[&Object], converges: bool) -> Value {
        let Some(&last) = history.last() else { return Value::Any };
        if history.iter().all_equal() {
            return Value::Known(last.clone());
        }
        if history.iter().all(|it| it.is_cons()) {
            return Value::Cons { is_list: history.iter().all(|it| it.is_true_list()) };
        }
        if !history.iter().all(|it| it.is_rational()) {
            return Value::Any;
        }
        let mut steps = history.iter().tuple_windows().map(|(a, b)| number::compare(a, b));
        let zero = |side| {
            let is_ahead = converges && number::compare(last, &ZERO) == side;
            is_ahead.then_some(End { at: ZERO, is_open: true })
        };
        let (low, high) = if steps.clone().all(Ordering::is_le) {
            (closed(last), zero(Ordering::Less))
        } else if steps.all(Ordering::is_ge) {
            (zero(Ordering::Greater), closed(last))
        } else {
            (None, None)
        };
        let integers_only = history.iter().all(|it| it.is_integer());
        Value::Rationals(Range { low, high, integers_only })
    }

    pub fn known(&self) -> Option<&Object> {
        if let Value::Known(object) = self { Some(object) } else { None }
    }

    /// Whether its members are other than `nil`, if they agree.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Value::Known(object) => Some(!object.is_nil()),
            Value::Any => None,
            _ => Some(true),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Value::Cons { is_list: true })
            || self.known().is_some_and(Object::is_true_list)
    }

    pub fn covers(&self, other: &Value) -> bool {
        match self {
            Value::Known(_) => self == other,
            Value::Rationals(range) => other.range().is_some_and(|other| range.covers(&other)),
            Value::Cons { is_list } => other.is_cons() && (!is_list || other.is_list()),
            Value::Any => true,
        }
    }

    fn is_cons(&self) -> bool {
        matches!(self, Value::Cons { .. } | Value::Known(Object::Cons(_)))
    }

    fn range(&self) -> Option<Range> {
        match self {
            Value::Rationals(range) => Some(range.clone()),
            _ => self.known().filter(|it| it.is_rational()).map(Range::point),
        }
    }

    /// Whether no member equals one of `other`. Requires that this one is not `Known`.
    fn excludes(&self, other: &Value) -> bool {
        match (self, other.range()) {
            _ if *other == Value::Any => false,
            (Value::Rationals(a), Some(b)) => a.is_below(&b, true) || b.is_below(a, true),
            (Value::Rationals(_), None) => true,
            (Value::Cons { .. }, _) => !other.is_cons(),
            _ => false,
        }
    }

    /// A set that holds every result. Requires that some argument is not `Known`.
    pub fn apply(primitive: Primitive, arguments: &[Value]) -> Value {
        use Primitive::*;
        let truth = |truth: bool| Value::Known(truth.into());
        let (x, y) = (&arguments[0], &arguments[arguments.len() - 1]);
        let (set, other) = if x.known().is_none() { (x, y) } else { (y, x) };
        match (primitive, x.range().zip(y.range())) {
            (Cons, _) => Value::Cons { is_list: y.is_list() },
            (Equal, _) if set.excludes(other) => truth(false),
            (Add, Some((x, y))) => Value::Rationals(x.plus(&y)),
            (Negate, Some((x, _))) => Value::Rationals(x.scaled(&Object::Int(-1))),
            (Multiply, Some((x, y))) => match (set, other.known()) {
                (_, Some(Object::Int(0))) => Value::Known(ZERO),
                (Value::Rationals(range), Some(factor)) => Value::Rationals(range.scaled(factor)),
                _ => Value::Rationals(x.times(&y)),
            },
            (Less, Some((x, y))) if x.is_below(&y, true) => truth(true),
            (Less, Some((x, y))) if y.is_below(&x, false) => truth(false),
            (Integerp, Some((x, _))) if x.integers_only => truth(true),
            (Integerp, Some(_)) => Value::Any,
            (Car | Cdr, Some(_)) => Value::Known(Object::NIL),
            (_, Some(_)) if primitive.is_recogniser() => {
                truth(matches!(primitive, Numberp | Rationalp))
            }
            _ if primitive.is_recogniser() && x.is_cons() => truth(primitive == Consp),
            _ => Value::Any,
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::eval::apply_primitive;
    use crate::lisp::Packages;

    #[test]
    fn a_set_holds_the_result_of_each_primitive_on_its_members() {
        let half = number::reciprocal(&Object::Int(2));
        let mut objects = (-2..=2).map(Object::Int).collect_vec();
        objects.extend([number::negate(&half), half, Object::NIL, Object::T]);
        objects.extend([Object::list([ZERO]), Object::list([ZERO, ZERO])]);
        objects.push(Object::cons(ZERO, ZERO));
        let mut sets = Vec::new();
        for (a, b, converges) in iproduct!(&objects, &objects, [false, true]) {
            let set = Value::trend(&[a, b], converges);
            assert!(set.covers(&Value::Known(b.clone())));
            if !sets.contains(&set) {
                sets.push(set);
            }
        }
        let holds = |set: &Value, object: &Object| set.covers(&Value::Known(object.clone()));
        let members = iproduct!(&sets, &objects).filter(|(set, it)| holds(set, it)).collect_vec();
        let packages = Packages::default();
        for &primitive in Primitive::ALL {
            for choice in (0..primitive.arity()).map(|_| &members).multi_cartesian_product() {
                let (sets, objects): (Vec<_>, Vec<_>) =
                    choice.iter().map(|(set, it)| ((*set).clone(), (*it).clone())).unzip();
                if sets.iter().any(|set| set.known().is_none())
                    && let set = Value::apply(primitive, &sets)
                    && set != Value::Any
                {
                    let result = apply_primitive(primitive, &objects, &packages).unwrap();
                    assert!(holds(&set, &result), "{primitive:?} of {objects:?}");
                }
            }
        }
    }
}
