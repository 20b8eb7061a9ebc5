//! Alloy formulas with gaps where a term could not be translated, and their layout.

use itertools::Itertools;

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Constant(bool),
    Test(Test),
    /// True or false, for all that the model knows. Holds what is to blame.
    Unknown(String),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    If(Box<[Formula; 3]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub text: String,
    /// A node that is a cons whenever the test has this outcome.
    pub shows_cons: Option<(String, bool)>,
}

const LINE_WIDTH: usize = 96;

impl Formula {
    pub fn test(text: String) -> Formula {
        Formula::Test(Test { text, shows_cons: None })
    }

    pub fn negated(self) -> Formula {
        match self {
            Formula::Constant(truth) => Formula::Constant(!truth),
            Formula::Not(inner) => *inner,
            other => Formula::Not(Box::new(other)),
        }
    }

    pub fn and(self, other: Formula) -> Formula {
        Formula::join([self, other], true)
    }

    pub fn or(self, other: Formula) -> Formula {
        Formula::join([self, other], false)
    }

    /// The conjunction of `parts` if `unit` is true, else their disjunction.
    fn join(parts: impl IntoIterator<Item = Formula>, unit: bool) -> Formula {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Formula::Constant(truth) if truth == unit => {}
                Formula::Constant(_) => return part,
                Formula::And(inner) if unit => flat.extend(inner),
                Formula::Or(inner) if !unit => flat.extend(inner),
                _ => flat.push(part),
            }
        }
        match flat.len() {
            0 => Formula::Constant(unit),
            1 => flat.remove(0),
            _ if unit => Formula::And(flat),
            _ => Formula::Or(flat),
        }
    }

    pub fn branch(test: Formula, then: Formula, otherwise: Formula) -> Formula {
        match (test, then, otherwise) {
            (Formula::Constant(true), taken, _) | (Formula::Constant(false), _, taken) => taken,
            (_, then, otherwise) if then == otherwise => then,
            (Formula::Not(test), then, otherwise) => Formula::branch(*test, otherwise, then),
            (test, Formula::Constant(true), otherwise) => test.or(otherwise),
            (test, Formula::Constant(false), otherwise) => test.negated().and(otherwise),
            (test, then, Formula::Constant(true)) => test.negated().or(then),
            (test, then, Formula::Constant(false)) => test.and(then),
            (test, then, otherwise) => Formula::If(Box::new([test, then, otherwise])),
        }
    }

    fn children(&self) -> &[Formula] {
        match self {
            Formula::Constant(_) | Formula::Test(_) | Formula::Unknown(_) => &[],
            Formula::Not(inner) => std::slice::from_ref(inner),
            Formula::And(parts) | Formula::Or(parts) => parts,
            Formula::If(parts) => &parts[..],
        }
    }

    /// Roughly the length of its text.
    pub fn size(&self) -> usize {
        let own = if let Formula::Test(test) = self { test.text.len() } else { 4 };
        own + self.children().iter().map(Formula::size).sum::<usize>()
    }

    /// What each unknown part blames.
    pub fn gaps(&self) -> Vec<String> {
        match self {
            Formula::Unknown(cause) => vec![cause.clone()],
            _ => self.children().iter().flat_map(Formula::gaps).collect(),
        }
    }

    /// A formula without gaps that this one implies if `upper`, and that implies it otherwise.
    pub fn bound(&self, upper: bool) -> Formula {
        let bound = |part: &Formula| part.bound(upper);
        match self {
            Formula::Constant(_) | Formula::Test(_) => self.clone(),
            Formula::Unknown(_) => Formula::Constant(upper),
            Formula::Not(inner) => inner.bound(!upper).negated(),
            Formula::And(parts) => Formula::join(parts.iter().map(bound), true),
            Formula::Or(parts) => Formula::join(parts.iter().map(bound), false),
            Formula::If(parts) => {
                let [test, then, otherwise] = &**parts;
                if test.gaps().is_empty() {
                    return Formula::branch(test.clone(), bound(then), bound(otherwise));
                }
                let fails = test.bound(!upper).negated();
                bound(test).and(bound(then)).or(fails.and(bound(otherwise)))
            }
        }
    }

    /// The tests, with their outcomes, that follow when this formula is `truth`.
    pub fn consequences(&self, truth: bool) -> Vec<(Test, bool)> {
        let of_all = |parts: &[Formula]| parts.iter().flat_map(|p| p.consequences(truth)).collect();
        match self {
            Formula::Test(test) => vec![(test.clone(), truth)],
            Formula::Not(inner) => inner.consequences(!truth),
            Formula::And(parts) if truth => of_all(parts),
            Formula::Or(parts) if !truth => of_all(parts),
            _ => Vec::new(),
        }
    }

    /// The text on one line. Requires that there are no gaps.
    pub fn line(&self) -> String {
        self.write(None)
    }

    /// The text, for a line that is indented by `indent`. Requires that there are no gaps.
    pub fn layout(&self, indent: usize) -> String {
        let line = self.line();
        if indent + line.len() + "implies ".len() <= LINE_WIDTH {
            return line;
        }
        self.write(Some(indent))
    }

    fn write(&self, indent: Option<usize>) -> String {
        let gap = indent.map_or(" ".to_owned(), |indent| format!("\n{:indent$}", ""));
        let operand = |part: &Formula| {
            if let Formula::Test(_) | Formula::Not(_) = part {
                return part.write(indent);
            }
            match indent.map_or_else(|| part.line(), |indent| part.layout(indent + 2)) {
                text if text.contains('\n') => format!("({gap}  {text}{gap})"),
                text => format!("({text})"),
            }
        };
        match self {
            Formula::Constant(false) => "some none".to_owned(),
            Formula::Constant(true) | Formula::Unknown(_) => "no none".to_owned(),
            Formula::Test(test) => test.text.clone(),
            Formula::Not(inner) => match operand(inner) {
                text if text.starts_with("some ") => text.replacen("some", "no", 1),
                text => format!("not {text}"),
            },
            Formula::And(parts) => parts.iter().map(operand).join(&format!("{gap}and ")),
            Formula::Or(parts) => parts.iter().map(operand).join(&format!("{gap}or ")),
            Formula::If(parts) => {
                let [test, then, otherwise] = &**parts;
                let rest = match otherwise {
                    Formula::If(_) => otherwise.write(indent),
                    _ => operand(otherwise),
                };
                format!("{} implies {}{gap}else {rest}", operand(test), operand(then))
            }
        }
    }
}
