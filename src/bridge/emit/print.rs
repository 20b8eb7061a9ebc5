//! Alloy's syntax as text: all parentheses, indentation and line breaks.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::formula::PartialFormula;
use super::syntax::{AlloyExpr, Block, Definiens, INTEGER, Joint, Paragraph, Statement};
use crate::budget::deep;

const LINE_WIDTH: usize = 96;
const NAMES_PER_LINE: usize = 8;
const PAIRS_PER_LINE: usize = 5;

impl Joint {
    /// Its text, and how tightly it binds.
    fn spelling(self) -> (&'static str, u8) {
        match self {
            Joint::And => (" and ", 0),
            Joint::In => (" in ", 1),
            Joint::Equal => (" = ", 1),
            Joint::Less => (" < ", 1),
            Joint::AtMost => (" <= ", 1),
            Joint::AtLeast => (" >= ", 1),
            Joint::Union => (" + ", 2),
            Joint::Difference => (" - ", 2),
            Joint::Intersection => (" & ", 3),
            Joint::Product => (" -> ", 4),
            Joint::Pair => ("->", 4),
        }
    }
}

impl Display for AlloyExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        deep(|| match self {
            AlloyExpr::Name(name) => f.write_str(name),
            AlloyExpr::Number(n) => write!(f, "{n}"),
            AlloyExpr::Path(start, fields) => write!(f, "{start}.{}", fields.iter().format(".")),
            AlloyExpr::Call(callee, parts) => write!(f, "{callee}[{}]", parts.iter().format(", ")),
            AlloyExpr::Counted(multiplicity, set) => write!(f, "{multiplicity} {set}"),
            AlloyExpr::Chain(joint, operands) => chain(*joint, operands, f),
            AlloyExpr::Choice(parts) => {
                let (test, then, otherwise) = &**parts;
                write!(f, "({} implies {then} else {otherwise})", test.operand(None))
            }
            AlloyExpr::Integers(condition) => write!(f, "{{ {INTEGER}: Int | {condition} }}"),
        })
    }
}

fn chain(joint: Joint, operands: &[AlloyExpr], f: &mut Formatter<'_>) -> fmt::Result {
    let (text, strength) = joint.spelling();
    operands.iter().enumerate().try_for_each(|(at, operand)| {
        let is_pair = matches!(operand, AlloyExpr::Chain(Joint::Pair, _));
        let before = match at {
            0 => "",
            _ if is_pair && joint == Joint::Union && at % PAIRS_PER_LINE == 0 => "\n    + ",
            _ => text,
        };
        // Operators group to the left. Among sets, a sign could be read as a difference.
        let is_loose = match operand {
            AlloyExpr::Chain(inner, _) => inner.spelling().1 < strength + u8::from(at > 0),
            AlloyExpr::Number(n) => *n < 0 && strength >= Joint::Union.spelling().1,
            _ => false,
        };
        if is_loose { write!(f, "{before}({operand})") } else { write!(f, "{before}{operand}") }
    })
}

/// These require that there are no gaps. Without an indent, the text is on one line.
impl PartialFormula {
    fn layout(&self, indent: usize) -> String {
        let line = self.write(None);
        if indent + line.len() + "implies ".len() <= LINE_WIDTH {
            return line;
        }
        self.write(Some(indent))
    }

    fn operand(&self, indent: Option<usize>) -> String {
        if let PartialFormula::Test(_) | PartialFormula::Not(_) = self {
            return self.write(indent);
        }
        match indent.map_or_else(|| self.write(None), |indent| self.layout(indent + 2)) {
            text if text.contains('\n') => format!("({0}  {text}{0})", space(indent)),
            text => format!("({text})"),
        }
    }

    fn write(&self, indent: Option<usize>) -> String {
        let (gap, operand) = (space(indent), |part: &PartialFormula| part.operand(indent));
        match self {
            PartialFormula::Constant(false) => "some none".to_owned(),
            PartialFormula::Constant(true) | PartialFormula::Unknown(_) => "no none".to_owned(),
            PartialFormula::Test(test) => test.expr.to_string(),
            PartialFormula::Not(inner)
                if let PartialFormula::Test(test) = &**inner
                    && let AlloyExpr::Counted("some", set) = &test.expr =>
            {
                format!("no {set}")
            }
            PartialFormula::Not(inner) => format!("not {}", operand(inner)),
            PartialFormula::And(parts) => parts.iter().map(operand).join(&format!("{gap}and ")),
            PartialFormula::Or(parts) => parts.iter().map(operand).join(&format!("{gap}or ")),
            PartialFormula::If(parts) => {
                let [test, then, otherwise] = &**parts;
                let rest = match otherwise {
                    PartialFormula::If(_) => otherwise.write(indent),
                    _ => operand(otherwise),
                };
                format!("{} implies {}{gap}else {rest}", operand(test), operand(then))
            }
        }
    }
}

fn space(indent: Option<usize>) -> String {
    indent.map_or(" ".to_owned(), |indent| format!("\n{:indent$}", ""))
}

fn comment(text: &str) -> String {
    format!("-- {}", text.replace(char::is_control, " "))
}

fn nodes(parameters: &[AlloyExpr]) -> String {
    parameters.iter().join(", ") + if parameters.is_empty() { "" } else { ": Node" }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Statement::Comment(text) => f.write_str(&comment(text)),
            Statement::Plain(expr, None) => write!(f, "{expr}"),
            Statement::Plain(expr, Some(remark)) => write!(f, "{expr} {}", comment(remark)),
            // Braces keep a formula that starts with `(` or `-` from continuing the one before.
            Statement::Formula(formula) => match formula.layout(4) {
                lines if lines.contains('\n') => write!(f, "{{\n    {lines}\n  }}"),
                line if line.starts_with(['(', '-']) => write!(f, "{{ {line} }}"),
                line => f.write_str(&line),
            },
            Statement::Defines { name, parameters, body } => {
                let call = AlloyExpr::call(name, parameters.clone());
                write!(f, "all {} | {call} ", nodes(parameters))?;
                match body {
                    Definiens::Value(value) => write!(f, "=\n    {value}"),
                    Definiens::Truth(formula) => write!(f, "iff (\n    {}\n  )", formula.layout(4)),
                }
            }
        }
    }
}

impl Display for Block {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Block::Short(expr) => write!(f, "{{ {expr} }}"),
            Block::Lines(lines) if let [Statement::Formula(only)] = &lines[..] => {
                write!(f, "{{\n  {}\n}}", only.layout(4).replace("\n  ", "\n"))
            }
            Block::Lines(lines) => {
                write!(f, "{{\n{}}}", lines.iter().map(|line| format!("  {line}\n")).format(""))
            }
        }
    }
}

impl Display for Paragraph {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Paragraph::Blank => writeln!(f),
            Paragraph::Comment(text) => writeln!(f, "{}", comment(text)),
            Paragraph::Open(module) => writeln!(f, "open {module}"),
            Paragraph::Atoms(names, parent) => {
                let lines = names.chunks(NAMES_PER_LINE).map(|line| line.join(", "));
                writeln!(f, "one sig {} extends {parent} {{}}", lines.format(",\n  "))
            }
            Paragraph::Holder(name, field, bound) => {
                writeln!(f, "one sig {name} {{ {field}: {bound} }}")
            }
            Paragraph::Fact(body) => writeln!(f, "fact {body}"),
            Paragraph::Function { name, parameters, result, body } => match result {
                Some(result) => writeln!(f, "fun {name}[{}]: {result} {body}", nodes(parameters)),
                None => writeln!(f, "pred {name}[{}] {body}", nodes(parameters)),
            },
            Paragraph::Run { label, goal, scopes } => {
                let scope = |(count, sig): &(usize, &str)| format!("{count} {sig}");
                let lines = scopes.iter().map(|line| line.iter().map(scope).join(", "));
                writeln!(f, "{label}: run {{ {goal} }}\n  for {}", lines.format(",\n    "))
            }
        }
    }
}
