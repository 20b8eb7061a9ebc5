//! Alloy formulas with gaps where a term could not be translated.

use super::syntax::AlloyExpr;
use super::value::NodeExpr;

#[derive(Clone, Debug, PartialEq)]
pub enum PartialFormula {
    Constant(bool),
    Test(AtomicTest),
    /// True or false, for all that the model knows. Holds what is to blame.
    Unknown(String),
    Not(Box<PartialFormula>),
    And(Vec<PartialFormula>),
    Or(Vec<PartialFormula>),
    If(Box<[PartialFormula; 3]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct AtomicTest {
    pub expr: AlloyExpr,
    /// A node that is a cons whenever the test has this outcome.
    pub shows_cons: Option<(NodeExpr, bool)>,
}

impl PartialFormula {
    pub fn test(expr: AlloyExpr) -> PartialFormula {
        PartialFormula::Test(AtomicTest { expr, shows_cons: None })
    }

    pub fn negated(self) -> PartialFormula {
        match self {
            PartialFormula::Constant(truth) => PartialFormula::Constant(!truth),
            PartialFormula::Not(inner) => *inner,
            other => PartialFormula::Not(Box::new(other)),
        }
    }

    pub fn and(self, other: PartialFormula) -> PartialFormula {
        PartialFormula::join([self, other], true)
    }

    pub fn or(self, other: PartialFormula) -> PartialFormula {
        PartialFormula::join([self, other], false)
    }

    /// The conjunction of `parts` if `unit` is true, else their disjunction.
    fn join(parts: impl IntoIterator<Item = PartialFormula>, unit: bool) -> PartialFormula {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                PartialFormula::Constant(truth) if truth == unit => {}
                PartialFormula::Constant(_) => return part,
                PartialFormula::And(inner) if unit => flat.extend(inner),
                PartialFormula::Or(inner) if !unit => flat.extend(inner),
                _ => flat.push(part),
            }
        }
        match flat.len() {
            0 => PartialFormula::Constant(unit),
            1 => flat.remove(0),
            _ if unit => PartialFormula::And(flat),
            _ => PartialFormula::Or(flat),
        }
    }

    pub fn branch(
        test: PartialFormula,
        then: PartialFormula,
        otherwise: PartialFormula,
    ) -> PartialFormula {
        match (test, then, otherwise) {
            (PartialFormula::Constant(true), taken, _)
            | (PartialFormula::Constant(false), _, taken) => taken,
            (_, then, otherwise) if then == otherwise => then,
            (PartialFormula::Not(test), then, otherwise) => {
                PartialFormula::branch(*test, otherwise, then)
            }
            (test, PartialFormula::Constant(true), otherwise) => test.or(otherwise),
            (test, PartialFormula::Constant(false), otherwise) => test.negated().and(otherwise),
            (test, then, PartialFormula::Constant(true)) => test.negated().or(then),
            (test, then, PartialFormula::Constant(false)) => test.and(then),
            (test, then, otherwise) => PartialFormula::If(Box::new([test, then, otherwise])),
        }
    }

    fn children(&self) -> &[PartialFormula] {
        match self {
            PartialFormula::Constant(_) | PartialFormula::Test(_) | PartialFormula::Unknown(_) => {
                &[]
            }
            PartialFormula::Not(inner) => std::slice::from_ref(inner),
            PartialFormula::And(parts) | PartialFormula::Or(parts) => parts,
            PartialFormula::If(parts) => &parts[..],
        }
    }

    /// Roughly the length of its text.
    pub fn size(&self) -> usize {
        let own =
            if let PartialFormula::Test(test) = self { test.expr.to_string().len() } else { 4 };
        own + self.children().iter().map(PartialFormula::size).sum::<usize>()
    }

    /// What each unknown part blames.
    pub fn gaps(&self) -> Vec<String> {
        match self {
            PartialFormula::Unknown(cause) => vec![cause.clone()],
            _ => self.children().iter().flat_map(PartialFormula::gaps).collect(),
        }
    }

    /// A formula without gaps that this one implies if `upper`, and that implies it otherwise.
    pub fn bound(&self, upper: bool) -> PartialFormula {
        let bound = |part: &PartialFormula| part.bound(upper);
        match self {
            PartialFormula::Constant(_) | PartialFormula::Test(_) => self.clone(),
            PartialFormula::Unknown(_) => PartialFormula::Constant(upper),
            PartialFormula::Not(inner) => inner.bound(!upper).negated(),
            PartialFormula::And(parts) => PartialFormula::join(parts.iter().map(bound), true),
            PartialFormula::Or(parts) => PartialFormula::join(parts.iter().map(bound), false),
            PartialFormula::If(parts) => {
                let [test, then, otherwise] = &**parts;
                if test.gaps().is_empty() {
                    return PartialFormula::branch(test.clone(), bound(then), bound(otherwise));
                }
                let fails = test.bound(!upper).negated();
                bound(test).and(bound(then)).or(fails.and(bound(otherwise)))
            }
        }
    }

    /// The tests, with their outcomes, that follow when this formula is `truth`.
    pub fn consequences(&self, truth: bool) -> Vec<(AtomicTest, bool)> {
        let of_all =
            |parts: &[PartialFormula]| parts.iter().flat_map(|p| p.consequences(truth)).collect();
        match self {
            PartialFormula::Test(test) => vec![(test.clone(), truth)],
            PartialFormula::Not(inner) => inner.consequences(!truth),
            PartialFormula::And(parts) if truth => of_all(parts),
            PartialFormula::Or(parts) if !truth => of_all(parts),
            _ => Vec::new(),
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        match self {
            PartialFormula::Test(test) => test.expr.mentions(name),
            _ => self.children().iter().any(|part| part.mentions(name)),
        }
    }
}
