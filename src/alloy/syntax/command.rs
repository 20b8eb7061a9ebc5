//! `run` and `check`, and their scopes.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, opt};
use nom::multi::separated_list1;
use nom::sequence::{preceded, terminated};

use super::expr::block;
use super::lexer::TokenClass;
use super::tokens::{ParseResult, Tokens, fault, key, name, number, sig_name};
use super::tree::{CommandSubject, Name, ParsedCommand, ParsedScope, ScopeTarget};
use crate::alloy::model::CommandKind;
use crate::source::Diagnostic;

pub fn starts_command(input: Tokens) -> bool {
    matches!(input.first().text, "run" | "check") || is_label(input)
}

/// One command, or several with `=>` between them.
pub fn chain(input: Tokens) -> ParseResult<ParsedCommand> {
    let ((mut input, mut last), mut earlier) = (command(input)?, Vec::new());
    while matches!(input.first().text, "=>" | "implies") {
        if !starts_command(input.skip(1)) {
            return input.skip(1).expected("`run` or `check`");
        }
        earlier.push(last);
        (input, last) = command(input.skip(1))?;
    }
    Ok((input, ParsedCommand { earlier, ..last }))
}

/// Whether `name: run` or `name: check` is next.
fn is_label(input: Tokens) -> bool {
    input.first().class == TokenClass::Name
        && input.ahead(1).text == ":"
        && matches!(input.ahead(2).text, "run" | "check")
}

/// A name, unless it is the label of the next command.
fn own_name(input: Tokens) -> ParseResult<Name> {
    if is_label(input) { input.expected("a name") } else { name(input) }
}

fn command(input: Tokens) -> ParseResult<ParsedCommand> {
    let (input, label) = opt(terminated(name, key(":"))).parse(input)?;
    let token = input.first();
    let kind = if token.text == "run" { CommandKind::Run } else { CommandKind::Check };
    let subject = alt((block.map(CommandSubject::Block), own_name.map(CommandSubject::Named)));
    let (input, written) = (opt(own_name), opt(subject)).parse(input.skip(1))?;
    let (label, subject) = match written {
        (name, Some(subject)) => (label.or(name), subject),
        (Some(name), None) => (label, CommandSubject::Named(name)),
        (None, None) => return input.expected("a name or `{`"),
    };
    let expect = preceded(key("expect"), cut(number)).map(|count| count > 0);
    let (rest, (scopes, expect)) =
        (opt(preceded(key("for"), cut(scopes))), opt(expect)).parse(input)?;
    let (overall, scopes) = scopes.unwrap_or_default();
    let (earlier, place) = (Vec::new(), token.place);
    Ok((rest, ParsedCommand { kind, label, subject, overall, scopes, expect, earlier, place }))
}

fn scopes(input: Tokens) -> ParseResult<(Option<usize>, Vec<ParsedScope>)> {
    let list = || separated_list1(key(","), cut(scope));
    match number(input) {
        Ok((rest, overall))
            if scope_target(rest).is_err() && !matches!(rest.first().text, "." | ":") =>
        {
            let (rest, scopes) = opt(preceded(key("but"), list())).parse(rest)?;
            Ok((rest, (Some(overall as usize), scopes.unwrap_or_default())))
        }
        _ => list().map(|scopes| (None, scopes)).parse(input),
    }
}

fn scope(input: Tokens) -> ParseResult<ParsedScope> {
    let place = input.first().place;
    let (input, exactly) = input.flag("exactly");
    let (input, count) = number(input)?;
    let range = preceded((key("."), cut(key("."))), opt(number));
    let increment = preceded(key(":"), cut(number));
    let (rest, (range, increment, target)) =
        (opt(range), opt(increment), scope_target).parse(input)?;
    let end = range.unwrap_or(increment.is_none().then_some(count));
    if end.is_some_and(|end| end < count) || increment == Some(0) {
        return Err(fault(Diagnostic::new("a range of scopes must go upwards", place)));
    }
    let scope = ParsedScope {
        target,
        count: count as usize,
        exactly: exactly || range == Some(Some(count)),
        end: end.map(|end| end as usize),
        increment: increment.unwrap_or(1) as usize,
        place,
    };
    Ok((rest, scope))
}

fn scope_target(input: Tokens) -> ParseResult<ScopeTarget> {
    match input.first().text {
        "Int" | "int" => Ok((input.skip(1), ScopeTarget::Bitwidth)),
        "seq" => Ok((input.skip(1), ScopeTarget::Seq)),
        _ if input.keyword("steps").1 => Ok((input.skip(1), ScopeTarget::Steps)),
        _ if is_label(input) => input.expected("the name of a sig"),
        _ => sig_name.map(ScopeTarget::Sig).parse(input),
    }
}
