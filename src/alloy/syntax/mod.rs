//! The text of one Alloy module to its syntax tree.

mod command;
mod decl;
mod expr;
mod lexer;
mod markdown;
mod paragraph;
mod tokens;
mod tree;

pub use markdown::is_literate_model;
pub use tree::{
    AlloyOperator, Binder, CommandSubject, Inheritance, MAX_HEIGHT, Name, Open, ParsedCommand,
    ParsedDecl, ParsedExpr, ParsedFunction, ParsedKind, ParsedMacro, ParsedModule, ParsedScope,
    ParsedSig, ScopeTarget, too_deep,
};

use crate::source::{Diagnostic, SourceFile, wide_encoding};
use lexer::{AlloyToken, TokenClass};

/// Which forms of older versions of Alloy are accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OldForms {
    #[default]
    None,
    /// Calls written `f(x)`.
    Calls,
    /// Those, and the names of Alloy 5 in a file that declares nothing `var`.
    CallsAndNames,
}

pub fn parse(file: &SourceFile, old: OldForms) -> Result<ParsedModule, Diagnostic> {
    if let Some(cause) = wide_encoding(&file.bytes) {
        return Err(Diagnostic::new(format!("cannot read {}: {cause}", file.name), None));
    }
    let (text, warnings) = markdown::alloy_text(lexer::decode(&file.bytes), file)?;
    let mut tokens = lexer::tokenize(&text, file, false)?;
    let is_temporal = old == OldForms::CallsAndNames && lexer::declares_variable(&tokens);
    let old = if is_temporal { OldForms::Calls } else { old };
    if old == OldForms::CallsAndNames {
        tokens = lexer::tokenize(&text, file, true)?;
    }
    if old != OldForms::None {
        lexer::mark_calls(&mut tokens);
    }
    let is_meta = |token: &&AlloyToken| token.class == TokenClass::Name && token.text.contains('$');
    let meta = tokens.iter().find(is_meta).map(|token| token.place);
    Ok(ParsedModule { meta, warnings, old, ..tokens::parse_all(&tokens, paragraph::module)? })
}

/// A text that is one expression, with the `old` forms that its module has.
pub fn parse_query(file: &SourceFile, old: OldForms) -> Result<ParsedExpr, Diagnostic> {
    let text = lexer::decode(&file.bytes);
    let mut tokens = lexer::tokenize(&text, file, old == OldForms::CallsAndNames)?;
    if old != OldForms::None {
        lexer::mark_calls(&mut tokens);
    }
    tokens::parse_all(&tokens, |input| {
        let (rest, query) = expr::expr(input)?;
        match rest.first().class {
            TokenClass::End => Ok((rest, query)),
            _ => rest.expected("the end of the expression"),
        }
    })
}
