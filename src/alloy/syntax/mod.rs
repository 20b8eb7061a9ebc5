//! The text of one Alloy module to its syntax tree.

mod expr;
mod lexer;
mod paragraph;
mod tokens;
mod tree;

pub use tree::{
    AlloyOperator, Binder, CommandSubject, Inheritance, MAX_HEIGHT, Name, Open, ParsedCommand,
    ParsedDecl, ParsedExpr, ParsedFunction, ParsedKind, ParsedMacro, ParsedModule, ParsedSig,
    ScopeTarget, too_deep,
};

use crate::source::{Diagnostic, SourceFile};

/// `legacy` accepts calls written `f(x)`.
pub fn parse(file: &SourceFile, legacy: bool) -> Result<ParsedModule, Diagnostic> {
    let text = lexer::decode(&file.bytes);
    let mut tokens = lexer::tokenize(&text, file)?;
    if legacy {
        lexer::mark_calls(&mut tokens);
    }
    tokens::parse_all(&tokens, paragraph::module)
}
