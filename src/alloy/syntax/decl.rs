//! Declarations of variables, parameters and fields.

use nom::Parser;
use nom::combinator::cut;
use nom::multi::separated_list1;

use super::expr::bound;
use super::tokens::{ParseResult, Tokens, fault, key, new_name};
use super::tree::ParsedDecl;
use crate::source::Diagnostic;

pub fn variables(input: Tokens) -> ParseResult<Vec<ParsedDecl>> {
    let (rest, decls) = separated_list1(key(","), cut(variable_decl)).parse(input)?;
    if let Some(decl) = decls.iter().find(|decl| decl.is_definition) {
        let cause = "the variable of a quantifier cannot be declared with `=`";
        let error = Diagnostic::new(cause, decl.names[0].place);
        return Err(fault(
            error.with_help("the Analyzer refuses that too; write `let x = e | ...`"),
        ));
    }
    Ok((rest, decls))
}

pub fn variable_decl(input: Tokens) -> ParseResult<ParsedDecl> {
    let (rest, decl) = field_decl(input)?;
    if decl.is_private || decl.is_variable {
        let cause = "only a field can be `private` or `var`";
        return Err(fault(Diagnostic::new(cause, input.first().place)));
    }
    Ok((rest, decl))
}

pub fn field_decl(input: Tokens) -> ParseResult<ParsedDecl> {
    let (input, is_variable) = input.keyword("var");
    let (input, is_private) = input.flag("private");
    let (input, disjoint) = input.flag("disj");
    let (input, names) = separated_list1(key(","), new_name).parse(input)?;
    let (input, is_definition) = input.flag("=");
    let input = if is_definition { input } else { cut(key(":")).parse(input)?.0 };
    let (input, disjoint_values) = input.flag("disj");
    if is_definition && (disjoint || disjoint_values || is_variable) {
        let cause = "a defined field cannot be `disj` or `var`";
        return Err(fault(Diagnostic::new(cause, names[0].place)));
    }
    let (rest, bound) = bound(input)?;
    Ok((
        rest,
        ParsedDecl {
            names,
            bound,
            is_private,
            is_variable,
            is_definition,
            disjoint,
            disjoint_values,
        },
    ))
}
