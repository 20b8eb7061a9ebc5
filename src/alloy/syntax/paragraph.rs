//! A module's header, its `open`s and its paragraphs.

use std::rc::Rc;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, opt};
use nom::multi::{many0, many0_count, separated_list0, separated_list1};
use nom::sequence::{delimited, preceded, terminated};

use super::command::{chain, starts_command};
use super::decl::{field_decl, variable_decl};
use super::expr::{block, bound, expr, multiplicity};
use super::lexer::TokenClass;
use super::tokens::{ParseResult, Tokens, fault, key, name, new_name, sig_name};
use super::tree::{
    Assertion, Inheritance, Name, Open, ParsedDecl, ParsedExpr, ParsedFunction, ParsedKind,
    ParsedMacro, ParsedModule, ParsedSig,
};
use crate::alloy::model::AlloyMultiplicity;
use crate::source::{Diagnostic, Place};

pub fn module(start: Tokens) -> ParseResult<ParsedModule> {
    let parameter = (opt(key("exactly")), new_name).map(|(exact, name)| (name, exact.is_some()));
    let parameters =
        preceded(key("["), cut(terminated(separated_list1(key(","), parameter), key("]"))));
    let header = opt(preceded(key("module"), cut((name, opt(parameters)))));
    let (mut input, (mut opens, header, later)) =
        (many0(open), header, many0(open)).parse(start)?;
    opens.extend(later);
    let (name, parameters) = header.unzip();
    let parameters = parameters.flatten().unwrap_or_default();
    let mut module = ParsedModule { name, parameters, opens, ..ParsedModule::default() };
    while input.first().class != TokenClass::End {
        (input, ()) = paragraph(input, &mut module)?;
    }
    if let Some(place) = start.first_seq() {
        module
            .opens
            .push(Open { alias: Some("seq".into()), ..implied_open("util/sequniv", place) });
    }
    Ok((input, module))
}

fn implied_open(path: &str, place: Place) -> Open {
    let path = Name { text: path.into(), place };
    Open { path, arguments: Vec::new(), alias: None, is_private: false }
}

fn open(input: Tokens) -> ParseResult<Open> {
    let (input, is_private) = input.flag("private");
    let arguments =
        preceded(key("["), cut(terminated(separated_list0(key(","), sig_name), key("]"))));
    let alias = preceded(key("as"), cut(new_name));
    let (rest, (path, arguments, alias)) =
        preceded(key("open"), cut((name, opt(arguments), opt(alias)))).parse(input)?;
    let (arguments, alias) = (arguments.unwrap_or_default(), alias.map(|alias| alias.text));
    Ok((rest, Open { path, arguments, alias, is_private }))
}

fn paragraph<'a>(input: Tokens<'a>, module: &mut ParsedModule) -> ParseResult<'a, ()> {
    fn keep<'a, T>(list: &mut Vec<T>, parsed: ParseResult<'a, T>) -> ParseResult<'a, ()> {
        parsed.map(|(rest, item)| (rest, list.push(item)))
    }
    let (visible, is_private) = input.flag("private");
    let token = visible.first();
    let misplaced = |cause| Err(fault(Diagnostic::new(cause, token.place)));
    match token.text {
        "sig" | "abstract" | "lone" | "one" | "some" | "var" => sigs(input, module),
        "enum" => enumeration(visible.skip(1), is_private, module),
        "pred" | "fun" => keep(&mut module.functions, function(visible, is_private)),
        "let" => keep(&mut module.macros, macro_definition(visible.skip(1), is_private)),
        "open" => misplaced("`open` must come before all sigs, facts, functions and commands"),
        "module" => misplaced("`module` must come before all but `open`, and only once"),
        _ if is_private => visible.expected("`sig`, `enum`, `pred`, `fun` or `let`"),
        "fact" => keep(&mut module.facts, assertion(input.skip(1))),
        "assert" => keep(&mut module.assertions, assertion(input.skip(1))),
        _ if starts_command(input) => keep(&mut module.commands, chain(input)),
        _ => input.expected("a paragraph such as `sig`, `fact`, `pred` or `run`"),
    }
}

fn assertion(input: Tokens) -> ParseResult<Assertion> {
    (title, block).map(|(name, body)| Assertion { name, body }).parse(input)
}

/// What may follow `fact` or `assert`. A string there is only a comment.
fn title(input: Tokens) -> ParseResult<Option<Name>> {
    if input.first().class == TokenClass::String {
        Ok((input.skip(1), None))
    } else {
        opt(new_name).parse(input)
    }
}

/// Commas may be doubled, lead or trail.
fn decls<'a>(
    decl: fn(Tokens<'a>) -> ParseResult<'a, ParsedDecl>,
    close: &'static str,
    input: Tokens<'a>,
) -> ParseResult<'a, Vec<ParsedDecl>> {
    let commas = || many0_count(key(","));
    let list = separated_list0((key(","), commas()), decl);
    cut(delimited(commas(), list, (commas(), key(close)))).parse(input)
}

fn sigs<'a>(mut input: Tokens<'a>, module: &mut ParsedModule) -> ParseResult<'a, ()> {
    let (mut is_abstract, mut is_private, mut is_variable, mut count) = (false, false, false, None);
    loop {
        let token = input.first();
        let repeated = match token.text {
            "abstract" => std::mem::replace(&mut is_abstract, true),
            "private" => std::mem::replace(&mut is_private, true),
            "var" => std::mem::replace(&mut is_variable, true),
            "lone" | "one" | "some" => {
                std::mem::replace(&mut count, multiplicity(token.text)).is_some()
            }
            _ => break,
        };
        if repeated {
            let cause = format!("`{}` repeats or contradicts an earlier qualifier", token.text);
            return Err(fault(Diagnostic::new(cause, token.place)));
        }
        input = input.skip(1);
    }
    let names = preceded(key("sig"), separated_list1(key(","), cut(new_name)));
    let fields = preceded(key("{"), |input| decls(field_decl, "}", input));
    let (rest, (names, inheritance, fields, fact)) =
        (names, inheritance, fields, opt(block)).parse(input)?;
    let (fields, fact) = (Rc::<[ParsedDecl]>::from(fields), fact.map(Rc::new));
    module.sigs.extend(names.into_iter().map(|name| ParsedSig {
        name,
        inheritance: inheritance.clone(),
        multiplicity: count.unwrap_or(AlloyMultiplicity::Set),
        is_abstract,
        is_enum: false,
        is_private,
        is_variable,
        fields: fields.clone(),
        fact: fact.clone(),
    }));
    Ok((rest, ()))
}

fn inheritance(input: Tokens) -> ParseResult<Inheritance> {
    match input.first().text {
        "extends" => sig_name.map(Inheritance::Extends).parse(input.skip(1)),
        word @ ("in" | "=") => separated_list1(key("+"), cut(sig_name))
            .map(|of| Inheritance::Subset { of, exact: word == "=" })
            .parse(input.skip(1)),
        _ => Ok((input, Inheritance::None)),
    }
}

/// An abstract sig, a `one sig` for each member, and an ordering.
fn enumeration<'a>(
    input: Tokens<'a>,
    is_private: bool,
    module: &mut ParsedModule,
) -> ParseResult<'a, ()> {
    let members = delimited(key("{"), separated_list1(key(","), cut(new_name)), key("}"));
    let (rest, (name, members)) = (new_name, members).parse(input)?;
    let parent = Name { text: format!("this/{}", name.text).into(), place: name.place };
    module.sigs.push(ParsedSig {
        is_abstract: true,
        is_enum: true,
        is_private,
        ..ParsedSig::plain(name)
    });
    module.sigs.extend(members.into_iter().map(|member| ParsedSig {
        inheritance: Inheritance::Extends(parent.clone()),
        multiplicity: AlloyMultiplicity::One,
        is_private,
        ..ParsedSig::plain(member)
    }));
    let ordering = implied_open("util/ordering", parent.place);
    module.opens.push(Open { arguments: vec![parent], ..ordering });
    Ok((rest, ()))
}

/// The bracket that closes a list of parameters, if one opens here.
fn closer(input: Tokens) -> Option<&'static str> {
    match input.first().text {
        "[" => Some("]"),
        "(" => Some(")"),
        _ => None,
    }
}

fn function(input: Tokens, is_private: bool) -> ParseResult<ParsedFunction> {
    let is_predicate = input.first().text == "pred";
    let receiver = opt(terminated(sig_name, alt((key("."), key("::")))));
    let (input, (receiver, name)) = (receiver, new_name).parse(input.skip(1))?;
    let (input, written) = match closer(input) {
        Some(close) => decls(variable_decl, close, input.skip(1))?,
        None => (input, Vec::new()),
    };
    if let Some(decl) = written.iter().find(|decl| decl.disjoint_values) {
        let error =
            Diagnostic::new("a parameter cannot be declared with `: disj`", decl.bound.place);
        return Err(fault(error.with_help("for parameters that differ, write `disj a, b: e`")));
    }
    let receiver = receiver.map(|Name { text, place }| ParsedDecl {
        names: vec![Name { text: "this".into(), place }],
        bound: ParsedExpr::leaf(ParsedKind::Name(text), place),
        is_private: false,
        is_variable: false,
        is_definition: false,
        disjoint: false,
        disjoint_values: false,
    });
    let parameters = receiver.into_iter().chain(written).collect();
    let (input, result) = if is_predicate {
        (input, None)
    } else {
        preceded(key(":"), bound).map(Some).parse(input)?
    };
    let (rest, body) = block(input)?;
    Ok((rest, ParsedFunction { name, parameters, result, body, is_private }))
}

fn macro_definition(input: Tokens, is_private: bool) -> ParseResult<ParsedMacro> {
    let (input, name) = new_name(input)?;
    let (input, parameters) = match closer(input) {
        Some(close) => {
            terminated(separated_list0(key(","), new_name), key(close)).parse(input.skip(1))?
        }
        None => (input, Vec::new()),
    };
    let (rest, body) = alt((block, preceded(key("="), expr))).parse(input)?;
    Ok((rest, ParsedMacro { name, parameters, body, is_private }))
}
