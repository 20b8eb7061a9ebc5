//! Expressions, by precedence climbing.

use nom::Parser;
use nom::combinator::cut;
use nom::multi::{many_till, separated_list1};
use nom::sequence::{delimited, preceded, terminated};

use super::decl::variables;
use super::lexer::{AlloyToken, TokenClass};
use super::tokens::{ParseResult, ParseStop, Tokens, fault, key, name, new_name, number};
use super::tree::{AlloyOperator, Binder, MAX_HEIGHT, ParsedExpr, ParsedKind, too_deep};
use crate::alloy::model::{
    AlloyIntOp, AlloyMultiplicity, AlloyQuantifier, AlloySetOp, Comparison, TemporalOp,
};
use crate::budget::deep;
use crate::source::{Diagnostic, Place};

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    Iff,
    Implies,
    And,
    Until,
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
    operator: AlloyOperator,
    level: Level,
    /// The loosest operator that its right operand may have outside parentheses.
    right: Level,
    negated: bool,
}

type Built = Result<ParsedExpr, nom::Err<ParseStop>>;

fn node(kind: ParsedKind, place: Place, operands: impl IntoIterator<Item = ParsedExpr>) -> Built {
    operands.into_iter().try_fold(ParsedExpr::leaf(kind, place), ParsedExpr::with).map_err(fault)
}

fn apply(
    operator: AlloyOperator,
    place: Place,
    operands: impl IntoIterator<Item = ParsedExpr>,
) -> Built {
    node(ParsedKind::Apply(operator), place, operands)
}

fn join(left: ParsedExpr, right: ParsedExpr, place: Place) -> Built {
    match right.operator() {
        Some(AlloyOperator::Disjoint | AlloyOperator::TotalOrder) => {
            right.with(left).map_err(fault)
        }
        _ => apply(AlloyOperator::Set(AlloySetOp::Join), place, [left, right]),
    }
}

pub fn expr(input: Tokens) -> ParseResult<ParsedExpr> {
    let (rest, first) = expr_from(Level::Or, input)?;
    if rest.first().text != ";" {
        return Ok((rest, first));
    }
    let place = rest.first().place;
    let (rest, later) = nested(rest.skip(1), expr)?;
    let later = apply(AlloyOperator::Temporal(TemporalOp::After), place, [later])?;
    Ok((rest, apply(AlloyOperator::And, place, [first, later])?))
}

fn temporal(token: AlloyToken) -> Option<TemporalOp> {
    token.text.parse().ok().filter(|_| token.class == TokenClass::Key)
}

/// Runs a parser one level further in. Nothing else could stand there, so its errors are final.
fn nested<'a>(
    input: Tokens<'a>,
    parser: impl Fn(Tokens<'a>) -> ParseResult<'a, ParsedExpr>,
) -> ParseResult<'a, ParsedExpr> {
    if input.depth > MAX_HEIGHT {
        return Err(fault(too_deep(input.first().place)));
    }
    let (rest, expr) = deep(|| cut(parser).parse(input.at_depth(input.depth + 1)))?;
    Ok((rest.at_depth(input.depth), expr))
}

fn expr_from(loosest: Level, input: Tokens) -> ParseResult<ParsedExpr> {
    nested(input, |input| {
        let (mut input, mut left) = operand(input)?;
        while input.first().is_prime() {
            left = apply(AlloyOperator::Prime, input.first().place, [left])?;
            input = input.skip(1);
        }
        loop {
            let token = input.first();
            (input, left) = match infix(input) {
                Some((rest, infix)) if infix.level >= loosest => {
                    binary(left, &infix, token.place, rest)?
                }
                _ if token.is_prime() => {
                    let error = Diagnostic::new("a prime cannot follow arguments", token.place);
                    return Err(fault(error.with_help("write `f'[x]`, or `(f[x])'`")));
                }
                _ if loosest > Level::Join => return Ok((input, left)),
                _ if token.text == "[" => arguments(left, "]", input.skip(1))?,
                _ if token.class == TokenClass::Call => arguments(left, ")", input.skip(1))?,
                _ => return Ok((input, left)),
            };
        }
    })
}

fn arguments<'a>(
    callee: ParsedExpr,
    close: &'static str,
    input: Tokens<'a>,
) -> ParseResult<'a, ParsedExpr> {
    if let (rest, true) = input.flag(close) {
        return Ok((rest, callee));
    }
    let (rest, arguments) = terminated(separated_list1(key(","), expr), key(close)).parse(input)?;
    let place = callee.place;
    Ok((rest, arguments.into_iter().try_fold(callee, |callee, next| join(next, callee, place))?))
}

fn binary<'a>(
    left: ParsedExpr,
    infix: &Infix,
    place: Place,
    input: Tokens<'a>,
) -> ParseResult<'a, ParsedExpr> {
    let operator = infix.operator;
    if infix.level == Level::Join && matches!(input.first().text, "int" | "sum") {
        return Ok((input.skip(1), apply(AlloyOperator::ToInt, place, [left])?));
    }
    let (rest, right) = expr_from(infix.right, input)?;
    let whole = match operator {
        AlloyOperator::Implies if rest.first().text == "else" => {
            let (rest, otherwise) = expr_from(Level::Implies, rest.skip(1))?;
            return Ok((rest, apply(AlloyOperator::If, place, [left, right, otherwise])?));
        }
        AlloyOperator::And | AlloyOperator::Or if left.operator() == Some(operator) => {
            left.with(right).map_err(fault)?
        }
        AlloyOperator::Set(AlloySetOp::Join) => join(left, right, place)?,
        AlloyOperator::In => apply(operator, place, [left, as_bound(right)])?,
        _ => apply(operator, place, [left, right])?,
    };
    Ok((rest, if infix.negated { apply(AlloyOperator::Not, place, [whole])? } else { whole }))
}

pub fn multiplicity(text: &str) -> Option<AlloyMultiplicity> {
    Some(match text {
        "set" => AlloyMultiplicity::Set,
        "lone" => AlloyMultiplicity::Lone,
        "one" => AlloyMultiplicity::One,
        "some" => AlloyMultiplicity::Some,
        _ => return None,
    })
}

fn quantifier(text: &str) -> Option<AlloyQuantifier> {
    Some(match text {
        "all" => AlloyQuantifier::All,
        "no" => AlloyQuantifier::No,
        "lone" => AlloyQuantifier::Lone,
        "one" => AlloyQuantifier::One,
        "some" => AlloyQuantifier::Some,
        _ => return None,
    })
}

/// Where a bound is wanted, `lone e` is not the formula.
fn as_bound(mut expr: ParsedExpr) -> ParsedExpr {
    let multiplicity = match expr.operator() {
        Some(AlloyOperator::Has(AlloyQuantifier::Lone)) => AlloyMultiplicity::Lone,
        Some(AlloyOperator::Has(AlloyQuantifier::One)) => AlloyMultiplicity::One,
        Some(AlloyOperator::Has(AlloyQuantifier::Some)) => AlloyMultiplicity::Some,
        _ => return expr,
    };
    expr.kind = ParsedKind::Apply(AlloyOperator::Within(multiplicity));
    expr
}

fn arrow(input: Tokens) -> Option<(Tokens, AlloyOperator)> {
    fn side(input: Tokens) -> (Tokens, AlloyMultiplicity) {
        let written = multiplicity(input.first().text);
        (input.skip(written.is_some().into()), written.unwrap_or(AlloyMultiplicity::Set))
    }
    let (input, left) = side(input);
    let (input, _) = key("->")(input).ok()?;
    let (input, right) = side(input);
    Some((input, AlloyOperator::Arrow(left, right)))
}

fn infix(input: Tokens) -> Option<(Tokens, Infix)> {
    use AlloyOperator::{Arithmetic, Compare, Set};
    if let Some((rest, operator)) = arrow(input) {
        let level = Level::Arrow;
        return Some((rest, Infix { operator, level, right: level, negated: false }));
    }
    let negated = matches!(input.first().text, "!" | "not");
    let input = input.skip(negated.into());
    let comparison = |operator| (operator, Level::Compare, Level::Shift);
    let (operator, level, right) = match input.first().text {
        "in" => comparison(AlloyOperator::In),
        "=" => comparison(AlloyOperator::Equal),
        "<" => comparison(Compare(Comparison::Less)),
        ">" => comparison(Compare(Comparison::Greater)),
        "=<" | "<=" => comparison(Compare(Comparison::LessOrEqual)),
        ">=" => comparison(Compare(Comparison::GreaterOrEqual)),
        _ if negated => return None,
        "or" | "||" => (AlloyOperator::Or, Level::Or, Level::Iff),
        "iff" | "<=>" => (AlloyOperator::Iff, Level::Iff, Level::Implies),
        "implies" | "=>" => (AlloyOperator::Implies, Level::Implies, Level::Implies),
        "and" | "&&" => (AlloyOperator::And, Level::And, Level::Until),
        "<<" => (Arithmetic(AlloyIntOp::ShiftLeft), Level::Shift, Level::Add),
        ">>" => (Arithmetic(AlloyIntOp::ShiftRightSigned), Level::Shift, Level::Add),
        ">>>" => (Arithmetic(AlloyIntOp::ShiftRightUnsigned), Level::Shift, Level::Add),
        "+" => (Set(AlloySetOp::Union), Level::Add, Level::Multiply),
        "-" => (Set(AlloySetOp::Difference), Level::Add, Level::Multiply),
        "fun/add" => (Arithmetic(AlloyIntOp::Add), Level::Add, Level::Multiply),
        "fun/sub" => (Arithmetic(AlloyIntOp::Subtract), Level::Add, Level::Multiply),
        "fun/mul" => (Arithmetic(AlloyIntOp::Multiply), Level::Multiply, Level::Override),
        "fun/div" => (Arithmetic(AlloyIntOp::Divide), Level::Multiply, Level::Override),
        "fun/rem" => (Arithmetic(AlloyIntOp::Remainder), Level::Multiply, Level::Override),
        "++" => (Set(AlloySetOp::Override), Level::Override, Level::Intersect),
        "&" => (Set(AlloySetOp::Intersection), Level::Intersect, Level::Arrow),
        "<:" => (Set(AlloySetOp::Domain), Level::Domain, Level::Range),
        ":>" => (Set(AlloySetOp::Range), Level::Range, Level::Join),
        "." | "::" => (Set(AlloySetOp::Join), Level::Join, Level::Unary),
        _ => {
            let op = temporal(input.first()).filter(|op| op.is_binary())?;
            (AlloyOperator::Temporal(op), Level::Until, Level::Compare)
        }
    };
    Some((input.skip(1), Infix { operator, level, right, negated }))
}

/// Whether `x, y:` is next, which tells a quantifier from a multiplicity and a comprehension from
/// a block.
fn starts_decl(input: Tokens) -> bool {
    let (mut input, _) = input.flag("disj");
    while input.first().class == TokenClass::Name && input.ahead(1).text == "," {
        input = input.skip(2);
    }
    input.first().class == TokenClass::Name && input.ahead(1).text == ":"
}

/// A prefix operator with its operands, or a primary expression.
fn operand(input: Tokens) -> ParseResult<ParsedExpr> {
    let token = input.first();
    let place = token.place;
    let leaf = |rest, kind| Ok((rest, ParsedExpr::leaf(kind, place)));
    match token.class {
        TokenClass::End => return input.expected("an expression"),
        TokenClass::Name => return leaf(input.skip(1), ParsedKind::Name(token.text.into())),
        TokenClass::String => {
            return leaf(input.skip(1), ParsedKind::String(unquote(token.text, place)?));
        }
        TokenClass::Number => {
            return number(input).and_then(|(rest, n)| leaf(rest, ParsedKind::Number(n.into())));
        }
        TokenClass::Key | TokenClass::Call => {}
    }
    let rest = input.skip(1);
    let prefix = |operator, level| {
        let (rest, operand) = expr_from(level, rest)?;
        Ok((rest, apply(operator, place, [operand])?))
    };
    match (token.text, quantifier(token.text)) {
        (_, Some(quantifier)) if quantifier == AlloyQuantifier::All || starts_decl(rest) => {
            binder(Binder::Quantifier(quantifier), place, rest)
        }
        (_, Some(quantifier)) => prefix(AlloyOperator::Has(quantifier), Level::Shift),
        ("sum", _) if starts_decl(rest) => binder(Binder::Sum, place, rest),
        ("int" | "sum", _) if rest.first().text == "[" => {
            let (rest, set) = delimited(key("["), expr, key("]")).parse(rest)?;
            Ok((rest, apply(AlloyOperator::ToInt, place, [set])?))
        }
        ("int" | "sum", _) => prefix(AlloyOperator::ToInt, Level::Override),
        ("#", _) => prefix(AlloyOperator::Count, Level::Override),
        ("!" | "not", _) => prefix(AlloyOperator::Not, Level::Compare),
        ("set", _) => prefix(AlloyOperator::Within(AlloyMultiplicity::Set), Level::Shift),
        ("~", _) => prefix(AlloyOperator::Transpose, Level::Unary),
        ("^", _) => prefix(AlloyOperator::Closure, Level::Unary),
        ("*", _) => prefix(AlloyOperator::ReflexiveClosure, Level::Unary),
        ("seq", _) => {
            let (rest, elements) = expr_from(Level::Shift, rest)?;
            let indices = ParsedExpr::leaf(ParsedKind::Name("seq/Int".into()), place);
            Ok((rest, apply(AlloyOperator::Sequence, place, [indices, elements])?))
        }
        ("let", _) => bindings(rest),
        ("(", _) => terminated(expr, key(")")).parse(rest),
        ("{", _) if starts_decl(rest) => comprehension(place, rest),
        ("{", _) => block(input),
        ("@", _) => {
            name(rest).and_then(|(rest, name)| leaf(rest, ParsedKind::Unexpanded(name.text)))
        }
        ("-", _) if rest.first().class == TokenClass::Number => {
            number(rest).and_then(|(rest, n)| leaf(rest, ParsedKind::Number(-i64::from(n))))
        }
        ("disj", _) => leaf(rest, ParsedKind::Apply(AlloyOperator::Disjoint)),
        ("pred/totalOrder", _) => leaf(rest, ParsedKind::Apply(AlloyOperator::TotalOrder)),
        ("this" | "univ" | "none" | "iden" | "Int" | "seq/Int" | "String", _)
        | ("fun/min" | "fun/max" | "fun/next", _) => {
            leaf(rest, ParsedKind::Name(token.text.into()))
        }
        _ => match temporal(token).filter(|op| !op.is_binary()) {
            Some(op) => prefix(AlloyOperator::Temporal(op), Level::Compare),
            None => input.expected("an expression"),
        },
    }
}

fn unquote(literal: &str, place: Place) -> Result<String, nom::Err<ParseStop>> {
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
pub fn block(input: Tokens) -> ParseResult<ParsedExpr> {
    fn part(input: Tokens) -> ParseResult<ParsedExpr> {
        let token = input.first();
        let starts_paragraph =
            matches!(token.text, "sig" | "fact" | "pred" | "fun" | "assert" | "run" | "check");
        if starts_paragraph || token.class == TokenClass::End {
            input.expected("}")
        } else {
            let unjoined = (!token.starts_line()).then_some(token.place);
            expr(input).map(|(rest, mut part)| {
                part.unjoined = unjoined;
                (rest, part)
            })
        }
    }
    let (input, place) = key("{")(input)?;
    let (rest, (mut parts, _)) = cut(many_till(part, key("}"))).parse(input)?;
    parts.iter_mut().take(1).for_each(|first| first.unjoined = None);
    match <[ParsedExpr; 1]>::try_from(parts) {
        Ok([only]) => Ok((rest, only)),
        Err(parts) => Ok((rest, apply(AlloyOperator::And, place, parts)?)),
    }
}

fn body(input: Tokens) -> ParseResult<ParsedExpr> {
    match input.first().text {
        "|" => expr_from(Level::Or, input.skip(1)),
        "{" => block(input),
        _ => input.expected("`|` or `{`"),
    }
}

fn bindings(input: Tokens) -> ParseResult<ParsedExpr> {
    let (input, (name, value)) = (new_name, preceded(key("="), expr)).parse(input)?;
    let (rest, body) = match input.flag(",") {
        (input, true) => nested(input, bindings)?,
        _ => body(input)?,
    };
    let place = name.place;
    Ok((rest, node(ParsedKind::Let(name), place, [value, body])?))
}

fn binder(binder: Binder, place: Place, input: Tokens) -> ParseResult<ParsedExpr> {
    let (rest, (decls, body)) = (variables, body).parse(input)?;
    Ok((rest, node(ParsedKind::Bind(binder, decls), place, [body])?))
}

fn comprehension(place: Place, input: Tokens) -> ParseResult<ParsedExpr> {
    let (input, decls) = variables(input)?;
    let (rest, body) = match input.flag("}") {
        (rest, true) => (rest, apply(AlloyOperator::And, place, [])?),
        _ => terminated(body, key("}")).parse(input)?,
    };
    Ok((rest, node(ParsedKind::Bind(Binder::Comprehension, decls), place, [body])?))
}

/// What follows a colon. In `f: one A, g: B` the `one` starts no quantifier.
pub fn bound(input: Tokens) -> ParseResult<ParsedExpr> {
    let token = input.first();
    let Some(multiplicity) = multiplicity(token.text) else {
        return expr.map(as_bound).parse(input);
    };
    let (rest, set) = expr_from(Level::Shift, input.skip(1))?;
    Ok((rest, apply(AlloyOperator::Within(multiplicity), token.place, [set])?))
}
