//! Expressions, by precedence climbing, and declarations.

use nom::Parser;
use nom::combinator::cut;
use nom::multi::{many_till, separated_list1};
use nom::sequence::{delimited, preceded, terminated};

use super::lexer::Class;
use super::tokens::{Parsed, Stop, Tokens, fault, key, name, new_name, number};
use super::tree::{Binder, Decl, Expr, Kind, MAX_HEIGHT, Operator, too_deep};
use crate::alloy::model::{Comparison, IntOp, Multiplicity, Quantifier, SetOp};
use crate::budget::deep;
use crate::source::{Diagnostic, Place};

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    Iff,
    Implies,
    And,
    Compare,
    Shift,
    Add,
    Multiply,
    Override,
    Intersect,
    Arrow,
    Domain,
    Range,
    Join,
    Unary,
}

struct Infix {
    operator: Operator,
    level: Level,
    /// The loosest operator that its right operand may have outside parentheses.
    right: Level,
    negated: bool,
}

type Built = Result<Expr, nom::Err<Stop>>;

fn node(kind: Kind, place: Place, operands: impl IntoIterator<Item = Expr>) -> Built {
    operands.into_iter().try_fold(Expr::leaf(kind, place), Expr::with).map_err(fault)
}

fn apply(operator: Operator, place: Place, operands: impl IntoIterator<Item = Expr>) -> Built {
    node(Kind::Apply(operator), place, operands)
}

fn join(left: Expr, right: Expr, place: Place) -> Built {
    match right.operator() {
        Some(Operator::Disjoint | Operator::TotalOrder) => right.with(left).map_err(fault),
        _ => apply(Operator::Set(SetOp::Join), place, [left, right]),
    }
}

pub fn expr(input: Tokens) -> Parsed<Expr> {
    expr_from(Level::Or, input)
}

/// Runs a parser one level further in. Nothing else could stand there, so its errors are final.
fn nested<'a>(
    input: Tokens<'a>,
    parser: impl Fn(Tokens<'a>) -> Parsed<'a, Expr>,
) -> Parsed<'a, Expr> {
    if input.depth > MAX_HEIGHT {
        return Err(fault(too_deep(input.first().place)));
    }
    let (rest, expr) = deep(|| cut(parser).parse(input.at_depth(input.depth + 1)))?;
    Ok((rest.at_depth(input.depth), expr))
}

fn expr_from(loosest: Level, input: Tokens) -> Parsed<Expr> {
    nested(input, |input| {
        let (mut input, mut left) = operand(input)?;
        loop {
            let token = input.first();
            (input, left) = match infix(input) {
                Some((rest, infix)) if infix.level >= loosest => {
                    binary(left, &infix, token.place, rest)?
                }
                _ if loosest > Level::Join => return Ok((input, left)),
                _ if token.text == "[" => arguments(left, "]", input.skip(1))?,
                _ if token.class == Class::Call => arguments(left, ")", input.skip(1))?,
                _ => return Ok((input, left)),
            };
        }
    })
}

fn arguments<'a>(callee: Expr, close: &'static str, input: Tokens<'a>) -> Parsed<'a, Expr> {
    if let (rest, true) = input.flag(close) {
        return Ok((rest, callee));
    }
    let (rest, arguments) = terminated(separated_list1(key(","), expr), key(close)).parse(input)?;
    let place = callee.place;
    Ok((rest, arguments.into_iter().try_fold(callee, |callee, next| join(next, callee, place))?))
}

fn binary<'a>(left: Expr, infix: &Infix, place: Place, input: Tokens<'a>) -> Parsed<'a, Expr> {
    let operator = infix.operator;
    if infix.level == Level::Join && matches!(input.first().text, "int" | "sum") {
        return Ok((input.skip(1), apply(Operator::ToInt, place, [left])?));
    }
    let (rest, right) = expr_from(infix.right, input)?;
    let whole = match operator {
        Operator::Implies if rest.first().text == "else" => {
            let (rest, otherwise) = expr_from(Level::Implies, rest.skip(1))?;
            return Ok((rest, apply(Operator::If, place, [left, right, otherwise])?));
        }
        Operator::And | Operator::Or if left.operator() == Some(operator) => {
            left.with(right).map_err(fault)?
        }
        Operator::Set(SetOp::Join) => join(left, right, place)?,
        Operator::In => apply(operator, place, [left, as_bound(right)])?,
        _ => apply(operator, place, [left, right])?,
    };
    Ok((rest, if infix.negated { apply(Operator::Not, place, [whole])? } else { whole }))
}

pub fn multiplicity(text: &str) -> Option<Multiplicity> {
    Some(match text {
        "set" => Multiplicity::Set,
        "lone" => Multiplicity::Lone,
        "one" => Multiplicity::One,
        "some" => Multiplicity::Some,
        _ => return None,
    })
}

fn quantifier(text: &str) -> Option<Quantifier> {
    Some(match text {
        "all" => Quantifier::All,
        "no" => Quantifier::No,
        "lone" => Quantifier::Lone,
        "one" => Quantifier::One,
        "some" => Quantifier::Some,
        _ => return None,
    })
}

/// Where a bound is wanted, `lone e` is not the formula.
fn as_bound(mut expr: Expr) -> Expr {
    let multiplicity = match expr.operator() {
        Some(Operator::Has(Quantifier::Lone)) => Multiplicity::Lone,
        Some(Operator::Has(Quantifier::One)) => Multiplicity::One,
        Some(Operator::Has(Quantifier::Some)) => Multiplicity::Some,
        _ => return expr,
    };
    expr.kind = Kind::Apply(Operator::Within(multiplicity));
    expr
}

fn arrow(input: Tokens) -> Option<(Tokens, Operator)> {
    fn side(input: Tokens) -> (Tokens, Multiplicity) {
        let written = multiplicity(input.first().text);
        (input.skip(written.is_some().into()), written.unwrap_or(Multiplicity::Set))
    }
    let (input, left) = side(input);
    let (input, _) = key("->")(input).ok()?;
    let (input, right) = side(input);
    Some((input, Operator::Arrow(left, right)))
}

fn infix(input: Tokens) -> Option<(Tokens, Infix)> {
    use Operator::{Arithmetic, Compare, Set};
    if let Some((rest, operator)) = arrow(input) {
        let level = Level::Arrow;
        return Some((rest, Infix { operator, level, right: level, negated: false }));
    }
    let negated = matches!(input.first().text, "!" | "not");
    let input = input.skip(negated.into());
    let comparison = |operator| (operator, Level::Compare, Level::Shift);
    let (operator, level, right) = match input.first().text {
        "in" => comparison(Operator::In),
        "=" => comparison(Operator::Equal),
        "<" => comparison(Compare(Comparison::Less)),
        ">" => comparison(Compare(Comparison::Greater)),
        "=<" | "<=" => comparison(Compare(Comparison::LessOrEqual)),
        ">=" => comparison(Compare(Comparison::GreaterOrEqual)),
        _ if negated => return None,
        "or" | "||" => (Operator::Or, Level::Or, Level::Iff),
        "iff" | "<=>" => (Operator::Iff, Level::Iff, Level::Implies),
        "implies" | "=>" => (Operator::Implies, Level::Implies, Level::Implies),
        "and" | "&&" => (Operator::And, Level::And, Level::Compare),
        "<<" => (Arithmetic(IntOp::ShiftLeft), Level::Shift, Level::Add),
        ">>" => (Arithmetic(IntOp::ShiftRightSigned), Level::Shift, Level::Add),
        ">>>" => (Arithmetic(IntOp::ShiftRightUnsigned), Level::Shift, Level::Add),
        "+" => (Set(SetOp::Union), Level::Add, Level::Multiply),
        "-" => (Set(SetOp::Difference), Level::Add, Level::Multiply),
        "fun/add" => (Arithmetic(IntOp::Add), Level::Add, Level::Multiply),
        "fun/sub" => (Arithmetic(IntOp::Subtract), Level::Add, Level::Multiply),
        "fun/mul" => (Arithmetic(IntOp::Multiply), Level::Multiply, Level::Override),
        "fun/div" => (Arithmetic(IntOp::Divide), Level::Multiply, Level::Override),
        "fun/rem" => (Arithmetic(IntOp::Remainder), Level::Multiply, Level::Override),
        "++" => (Set(SetOp::Override), Level::Override, Level::Intersect),
        "&" => (Set(SetOp::Intersection), Level::Intersect, Level::Arrow),
        "<:" => (Set(SetOp::Domain), Level::Domain, Level::Range),
        ":>" => (Set(SetOp::Range), Level::Range, Level::Join),
        "." | "::" => (Set(SetOp::Join), Level::Join, Level::Unary),
        _ => return None,
    };
    Some((input.skip(1), Infix { operator, level, right, negated }))
}

/// Whether `x, y:` is next, which tells a quantifier from a multiplicity and a comprehension from
/// a block.
fn starts_decl(input: Tokens) -> bool {
    let (mut input, _) = input.flag("disj");
    while input.first().class == Class::Name && input.ahead(1).text == "," {
        input = input.skip(2);
    }
    input.first().class == Class::Name && input.ahead(1).text == ":"
}

/// A prefix operator with its operands, or a primary expression.
fn operand(input: Tokens) -> Parsed<Expr> {
    let token = input.first();
    let place = token.place;
    let leaf = |rest, kind| Ok((rest, Expr::leaf(kind, place)));
    match token.class {
        Class::End => return input.expected("an expression"),
        Class::Name => return leaf(input.skip(1), Kind::Name(token.text.into())),
        Class::String => return leaf(input.skip(1), Kind::String(unquote(token.text, place)?)),
        Class::Number => {
            return number(input).and_then(|(rest, n)| leaf(rest, Kind::Number(n.into())));
        }
        Class::Key | Class::Call => {}
    }
    let rest = input.skip(1);
    let prefix = |operator, level| {
        let (rest, operand) = expr_from(level, rest)?;
        Ok((rest, apply(operator, place, [operand])?))
    };
    match (token.text, quantifier(token.text)) {
        (_, Some(quantifier)) if quantifier == Quantifier::All || starts_decl(rest) => {
            binder(Binder::Quantifier(quantifier), place, rest)
        }
        (_, Some(quantifier)) => prefix(Operator::Has(quantifier), Level::Shift),
        ("sum", _) if starts_decl(rest) => binder(Binder::Sum, place, rest),
        ("int" | "sum", _) if rest.first().text == "[" => {
            let (rest, set) = delimited(key("["), expr, key("]")).parse(rest)?;
            Ok((rest, apply(Operator::ToInt, place, [set])?))
        }
        ("int" | "sum", _) => prefix(Operator::ToInt, Level::Override),
        ("#", _) => prefix(Operator::Count, Level::Override),
        ("!" | "not", _) => prefix(Operator::Not, Level::Compare),
        ("set", _) => prefix(Operator::Within(Multiplicity::Set), Level::Shift),
        ("~", _) => prefix(Operator::Transpose, Level::Unary),
        ("^", _) => prefix(Operator::Closure, Level::Unary),
        ("*", _) => prefix(Operator::ReflexiveClosure, Level::Unary),
        ("seq", _) => {
            let (rest, elements) = expr_from(Level::Shift, rest)?;
            let indices = Expr::leaf(Kind::Name("seq/Int".into()), place);
            Ok((rest, apply(Operator::Sequence, place, [indices, elements])?))
        }
        ("let", _) => bindings(rest),
        ("(", _) => terminated(expr, key(")")).parse(rest),
        ("{", _) if starts_decl(rest) => comprehension(place, rest),
        ("{", _) => block(input),
        ("@", _) => name(rest).and_then(|(rest, name)| leaf(rest, Kind::Unexpanded(name.text))),
        ("-", _) if rest.first().class == Class::Number => {
            number(rest).and_then(|(rest, n)| leaf(rest, Kind::Number(-i64::from(n))))
        }
        ("disj", _) => leaf(rest, Kind::Apply(Operator::Disjoint)),
        ("pred/totalOrder", _) => leaf(rest, Kind::Apply(Operator::TotalOrder)),
        ("this" | "univ" | "none" | "iden" | "Int" | "seq/Int" | "String", _)
        | ("fun/min" | "fun/max" | "fun/next", _) => leaf(rest, Kind::Name(token.text.into())),
        _ => input.expected("an expression"),
    }
}

fn unquote(literal: &str, place: Place) -> Result<String, nom::Err<Stop>> {
    let mut chars = literal[1..literal.len() - 1].chars();
    let mut text = String::new();
    while let Some(c) = chars.next() {
        text.push(match (c == '\\').then(|| chars.next()).flatten() {
            None => c,
            Some('n') => '\n',
            Some(escaped @ ('\\' | '"')) => escaped,
            Some(_) => {
                let cause = r#"the only escapes in a string are `\n`, `\\` and `\"`"#;
                return Err(fault(Diagnostic::new(cause, place)));
            }
        });
    }
    Ok(text)
}

/// A conjunction. With one part it is that part, which may be a set or an integer.
pub fn block(input: Tokens) -> Parsed<Expr> {
    fn part(input: Tokens) -> Parsed<Expr> {
        let token = input.first();
        let starts_paragraph =
            matches!(token.text, "sig" | "fact" | "pred" | "fun" | "assert" | "run" | "check");
        if starts_paragraph || token.class == Class::End {
            input.expected("}")
        } else {
            expr(input)
        }
    }
    let (input, place) = key("{")(input)?;
    let (rest, (parts, _)) = cut(many_till(part, key("}"))).parse(input)?;
    match <[Expr; 1]>::try_from(parts) {
        Ok([only]) => Ok((rest, only)),
        Err(parts) => Ok((rest, apply(Operator::And, place, parts)?)),
    }
}

fn body(input: Tokens) -> Parsed<Expr> {
    match input.first().text {
        "|" => expr(input.skip(1)),
        "{" => block(input),
        _ => input.expected("`|` or `{`"),
    }
}

fn bindings(input: Tokens) -> Parsed<Expr> {
    let (input, (name, value)) = (new_name, preceded(key("="), expr)).parse(input)?;
    let (rest, body) = match input.flag(",") {
        (input, true) => nested(input, bindings)?,
        _ => body(input)?,
    };
    let place = name.place;
    Ok((rest, node(Kind::Let(name), place, [value, body])?))
}

fn binder(binder: Binder, place: Place, input: Tokens) -> Parsed<Expr> {
    let (rest, (decls, body)) = (variables, body).parse(input)?;
    Ok((rest, node(Kind::Bind(binder, decls), place, [body])?))
}

fn comprehension(place: Place, input: Tokens) -> Parsed<Expr> {
    let (input, decls) = variables(input)?;
    let (rest, body) = match input.flag("}") {
        (rest, true) => (rest, apply(Operator::And, place, [])?),
        _ => terminated(body, key("}")).parse(input)?,
    };
    Ok((rest, node(Kind::Bind(Binder::Comprehension, decls), place, [body])?))
}

fn variables(input: Tokens) -> Parsed<Vec<Decl>> {
    separated_list1(key(","), cut(variable_decl)).parse(input)
}

pub fn variable_decl(input: Tokens) -> Parsed<Decl> {
    let (rest, decl) = field_decl(input)?;
    if decl.is_private || decl.is_definition || decl.disjoint_values {
        let cause = "only a field can be declared with `private`, with `=` or with `: disj`";
        return Err(fault(Diagnostic::new(cause, input.first().place)));
    }
    Ok((rest, decl))
}

pub fn field_decl(input: Tokens) -> Parsed<Decl> {
    let (input, is_private) = input.flag("private");
    let (input, disjoint) = input.flag("disj");
    let (input, names) = separated_list1(key(","), new_name).parse(input)?;
    let (input, is_definition) = input.flag("=");
    let input = if is_definition { input } else { cut(key(":")).parse(input)?.0 };
    let (input, disjoint_values) = input.flag("disj");
    if is_definition && (disjoint || disjoint_values) {
        return Err(fault(Diagnostic::new("a defined field cannot be `disj`", names[0].place)));
    }
    let (rest, bound) = bound(input)?;
    Ok((rest, Decl { names, bound, is_private, is_definition, disjoint, disjoint_values }))
}

/// What follows a colon. In `f: one A, g: B` the `one` starts no quantifier.
pub fn bound(input: Tokens) -> Parsed<Expr> {
    let token = input.first();
    let Some(multiplicity) = multiplicity(token.text) else {
        return expr.map(as_bound).parse(input);
    };
    let (rest, set) = expr_from(Level::Shift, input.skip(1))?;
    Ok((rest, apply(Operator::Within(multiplicity), token.place, [set])?))
}
