//! Tokens as input for nom, and the parsers of single tokens.

use std::iter::Enumerate;
use std::slice;

use nom::error::{ErrorKind, ParseError};
use nom::{Finish, IResult, Input, Needed};

use super::lexer::{AlloyToken, TokenClass};
use super::tree::Name;
use crate::source::{Diagnostic, Place};

#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    /// No parser consumes the `End` token, so this is never empty.
    rest: &'a [AlloyToken<'a>],
    /// How many expressions are open.
    pub depth: usize,
}

pub enum ParseStop {
    /// What should have been at the place. The message is made only if nothing else fits there.
    Expected(&'static str, Place),
    Fault(Box<Diagnostic>),
}

pub type ParseResult<'a, T> = IResult<Tokens<'a>, T, ParseStop>;

pub fn fault(diagnostic: Diagnostic) -> nom::Err<ParseStop> {
    nom::Err::Failure(ParseStop::Fault(Box::new(diagnostic)))
}

pub fn parse_all<'a, T>(
    tokens: &'a [AlloyToken<'a>],
    parser: fn(Tokens<'a>) -> ParseResult<'a, T>,
) -> Result<T, Diagnostic> {
    match parser(Tokens { rest: tokens, depth: 0 }).finish() {
        Ok((_, result)) => Ok(result),
        Err(ParseStop::Fault(diagnostic)) => Err(*diagnostic),
        Err(ParseStop::Expected(what, place)) => {
            let at = tokens.partition_point(|token| token.place < place);
            let quote = if what.contains(' ') { "" } else { "`" };
            let expected = format!("expected {quote}{what}{quote}");
            Err(if tokens[at].class == TokenClass::End {
                let last = tokens[at.saturating_sub(1)].place;
                Diagnostic::new(format!("{expected}, but the file ends"), last)
                    .with_related(unclosed(tokens), "this is never closed")
            } else {
                Diagnostic::new(format!("{expected}, found `{}`", tokens[at].text), place)
            })
        }
    }
}

fn unclosed(tokens: &[AlloyToken]) -> Option<Place> {
    let mut open = Vec::new();
    for token in tokens {
        match token.text {
            "(" | "[" | "{" => open.push(token.place),
            ")" | "]" | "}" => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}

impl<'a> Tokens<'a> {
    pub fn ahead(self, count: usize) -> AlloyToken<'a> {
        self.rest[count.min(self.rest.len() - 1)]
    }

    pub fn first(self) -> AlloyToken<'a> {
        self.rest[0]
    }

    pub fn skip(self, count: usize) -> Tokens<'a> {
        self.take_from(count)
    }

    pub fn at_depth(self, depth: usize) -> Tokens<'a> {
        Tokens { depth, ..self }
    }

    /// Whether the text is next, and what follows it if so.
    pub fn flag(self, text: &str) -> (Tokens<'a>, bool) {
        let found = self.first().text == text;
        (self.skip(found.into()), found)
    }

    /// Like [`Tokens::flag`], for a word that is a name in older versions of Alloy.
    pub fn keyword(self, text: &str) -> (Tokens<'a>, bool) {
        if self.first().class == TokenClass::Key { self.flag(text) } else { (self, false) }
    }

    /// The first `seq` that makes a sequence, as opposed to ending a scope.
    pub fn first_seq(self) -> Option<Place> {
        let is_use =
            |two: &&[AlloyToken]| two[1].text == "seq" && two[0].class != TokenClass::Number;
        self.rest.windows(2).find(is_use).map(|two| two[1].place)
    }

    pub fn expected<T>(self, what: &'static str) -> ParseResult<'a, T> {
        Err(nom::Err::Error(ParseStop::Expected(what, self.first().place)))
    }
}

/// A keyword or punctuation.
pub fn key<'a>(text: &'static str) -> impl Fn(Tokens<'a>) -> ParseResult<'a, Place> {
    move |input| match input.flag(text) {
        (rest, true) => Ok((rest, input.first().place)),
        _ => input.expected(text),
    }
}

fn any_name(input: Tokens) -> ParseResult<Name> {
    let token = input.first();
    Ok((input.skip(1), Name { text: token.text.into(), place: token.place }))
}

pub fn name(input: Tokens) -> ParseResult<Name> {
    if input.first().class == TokenClass::Name { any_name(input) } else { input.expected("a name") }
}

/// A name that is being declared.
pub fn new_name(input: Tokens) -> ParseResult<Name> {
    let (rest, name) = name(input)?;
    if let Some(mark) = name.text.chars().find(|c| "/$".contains(*c)) {
        let cause = format!("a name being declared cannot have a `{mark}`");
        return Err(fault(Diagnostic::new(cause, name.place)));
    }
    Ok((rest, name))
}

pub fn sig_name(input: Tokens) -> ParseResult<Name> {
    match input.first().text {
        "univ" | "Int" | "seq/Int" | "String" => any_name(input),
        _ => name(input).or_else(|_| input.expected("the name of a sig")),
    }
}

pub fn number(input: Tokens) -> ParseResult<u32> {
    let token = input.first();
    if token.class != TokenClass::Number {
        return input.expected("a number");
    }
    let text = token.text.replace('_', "");
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (&text[..], 10),
    };
    let cause = match i32::from_str_radix(digits, radix) {
        Ok(value) => return Ok((input.skip(1), value.unsigned_abs())),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            "is too large: Alloy's numbers have at most 32 bits"
        }
        Err(_) => "is no number, and a name cannot start with a digit",
    };
    Err(fault(Diagnostic::new(format!("`{}` {cause}", token.text), token.place)))
}

impl<'a> ParseError<Tokens<'a>> for ParseStop {
    fn from_error_kind(input: Tokens<'a>, _: ErrorKind) -> ParseStop {
        ParseStop::Expected("something else", input.first().place)
    }

    fn append(_: Tokens<'a>, _: ErrorKind, other: ParseStop) -> ParseStop {
        other
    }
}

impl<'a> Input for Tokens<'a> {
    type Item = &'a AlloyToken<'a>;
    type Iter = slice::Iter<'a, AlloyToken<'a>>;
    type IterIndices = Enumerate<Self::Iter>;

    fn input_len(&self) -> usize {
        self.rest.len()
    }

    fn take(&self, index: usize) -> Self {
        Tokens { rest: &self.rest[..index], ..*self }
    }

    fn take_from(&self, index: usize) -> Self {
        Tokens { rest: &self.rest[index..], ..*self }
    }

    fn take_split(&self, index: usize) -> (Self, Self) {
        (self.take_from(index), self.take(index))
    }

    fn position<P: Fn(Self::Item) -> bool>(&self, predicate: P) -> Option<usize> {
        self.rest.iter().position(predicate)
    }

    fn iter_elements(&self) -> Self::Iter {
        self.rest.iter()
    }

    fn iter_indices(&self) -> Self::IterIndices {
        self.rest.iter().enumerate()
    }

    fn slice_index(&self, count: usize) -> Result<usize, Needed> {
        if count <= self.rest.len() { Ok(count) } else { Err(Needed::Unknown) }
    }
}
