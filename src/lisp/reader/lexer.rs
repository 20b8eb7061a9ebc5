//! Splits bytes into Lisp tokens.

use nom::branch::alt;
use nom::bytes::complete::{
    tag, tag_no_case, take, take_till, take_until, take_while, take_while1,
};
use nom::character::complete::{digit0, u32};
use nom::combinator::{map, opt, recognize, value};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

type Lexed<'a, T> = IResult<&'a [u8], T, ()>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Open,
    Close,
    /// Applies to the form that follows.
    Prefix(Prefix),
    /// A number, a symbol or a dot, with its escapes.
    Word(&'a [u8]),
    /// What stands between the quotes, with its escapes.
    String(&'a [u8]),
    /// `#{"""..."""}`, in which only a backslash between `"""` and `}` is an escape.
    RawString(&'a [u8]),
    /// What follows `#\`.
    Character(&'a [u8]),
    /// `#1#`.
    Reference(u32),
    /// Any other `#`: its digits, and the word after them.
    Sharp(&'a [u8], &'a [u8]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Quote,
    Backquote,
    Comma,
    CommaAt,
    Function,
    Complex,
    Constant,
    /// `#!`, which takes a package name and then a form.
    Package,
    /// `#+` or `#-`, which take a feature and then a form.
    Feature(bool),
    /// `#1=`, which names the form for a later `#1#`.
    Label(u32),
}

/// A token that starts but never ends.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Unfinished {
    #[error("this string is never closed")]
    String,
    #[error("this `#|` comment is never closed")]
    Comment,
    #[error("this `|` or `\\` escape is never finished")]
    Escape,
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

/// Whether `byte` may be part of a word.
pub fn is_constituent(byte: u8) -> bool {
    !is_space(byte) && !matches!(byte, b'(' | b')' | b'\'' | b'"' | b';' | b'`' | b',')
}

/// Skips spaces and whole comments.
pub fn skip_blank(mut input: &[u8]) -> &[u8] {
    loop {
        let blank: Lexed<_> = match input.first() {
            Some(b';') => take_till(|byte| byte == b'\n' || byte == b'\r')(input),
            Some(b'#') => block_comment(input),
            _ => take_while1(is_space)(input),
        };
        match blank {
            Ok((rest, _)) => input = rest,
            Err(_) => return input,
        }
    }
}

/// Nested comments are counted, since recursion could overflow the stack.
fn block_comment(input: &[u8]) -> Lexed<'_, &[u8]> {
    let (mut rest, opener) = tag("#|")(input)?;
    let mut depth = 1;
    while depth > 0 {
        let mark = alt((value(1, tag("#|")), value(-1, tag("|#")), value(0, take(1usize))));
        let (after, change) = preceded(take_till(|b| b == b'#' || b == b'|'), mark).parse(rest)?;
        (rest, depth) = (after, depth + change);
    }
    Ok((rest, opener))
}

fn escape(input: &[u8]) -> Lexed<'_, &[u8]> {
    preceded(tag("\\"), take(1usize)).parse(input)
}

fn between(delimiter: u8, input: &[u8]) -> Lexed<'_, &[u8]> {
    let plain = take_while1(move |byte| byte != delimiter && byte != b'\\');
    let mark = [delimiter];
    let body = recognize(many0_count(alt((plain, escape))));
    delimited(tag(&mark[..]), body, tag(&mark[..])).parse(input)
}

fn word(input: &[u8]) -> Lexed<'_, &[u8]> {
    let plain = take_while1(|byte| is_constituent(byte) && byte != b'|' && byte != b'\\');
    let parts = many1_count(alt((plain, escape, |rest| between(b'|', rest))));
    let (rest, word) = recognize(parts).parse(input)?;
    // Eclipse writes its marker straight after a form, even if that is a word.
    let bare = word.strip_suffix(b"#|ACL2s-ToDo-Line|#");
    Ok(bare.map_or((rest, word), |bare| (&input[bare.len()..], bare)))
}

fn raw_string(input: &[u8]) -> Lexed<'_, &[u8]> {
    const END: &str = "\"\"\"}";
    let (rest, (_, text, _)) = (tag("#{\"\"\""), take_until(END), tag(END)).parse(input)?;
    Ok((rest, text))
}

fn sharp(input: &[u8]) -> Lexed<'_, Token<'_>> {
    let prefix = alt((
        value(Prefix::Function, tag("#'")),
        value(Prefix::Constant, tag("#.")),
        value(Prefix::Package, tag("#!")),
        value(Prefix::Feature(true), tag("#+")),
        value(Prefix::Feature(false), tag("#-")),
        value(Prefix::Complex, tag_no_case("#c")),
        map(delimited(tag("#"), u32, tag("=")), Prefix::Label),
    ));
    let character = recognize((take(1usize), take_while(is_constituent)));
    let delimiter = nom::combinator::verify(take(1usize), |byte: &[u8]| !is_constituent(byte[0]));
    let other = (tag("#"), digit0, opt(word));
    alt((
        map(prefix, Token::Prefix),
        map(delimited(tag("#"), u32, tag("#")), Token::Reference),
        map(preceded(tag("#\\"), alt((delimiter, character))), Token::Character),
        map(other, |(_, digits, word)| Token::Sharp(digits, word.unwrap_or_default())),
    ))
    .parse(input)
}

/// The token that `input` starts with, and what follows. Requires input after [`skip_blank`].
pub fn token(input: &[u8]) -> Result<(&[u8], Token<'_>), Unfinished> {
    match input {
        [b'(', rest @ ..] => Ok((rest, Token::Open)),
        [b')', rest @ ..] => Ok((rest, Token::Close)),
        [b'\'', rest @ ..] => Ok((rest, Token::Prefix(Prefix::Quote))),
        [b'`', rest @ ..] => Ok((rest, Token::Prefix(Prefix::Backquote))),
        [b',', b'@' | b'.', rest @ ..] => Ok((rest, Token::Prefix(Prefix::CommaAt))),
        [b',', rest @ ..] => Ok((rest, Token::Prefix(Prefix::Comma))),
        [b'"', ..] => {
            let string = |rest| between(b'"', rest);
            map(string, Token::String).parse(input).map_err(|_| Unfinished::String)
        }
        [b'#', b'|', ..] => Err(Unfinished::Comment),
        [b'#', b'{', b'"', ..] => {
            map(raw_string, Token::RawString).parse(input).map_err(|_| Unfinished::String)
        }
        [b'#', ..] => sharp(input).map_err(|_| Unfinished::Escape),
        _ => map(word, Token::Word).parse(input).map_err(|_| Unfinished::Escape),
    }
}

/// The bytes that the first form of `input` takes, found without building it.
pub fn form_length(input: &[u8]) -> Option<usize> {
    let (mut rest, mut depth, mut forms_wanted) = (input, 0usize, 1usize);
    while forms_wanted > 0 {
        let (after, next) = token(skip_blank(rest)).ok()?;
        rest = after;
        match next {
            Token::Open => depth += 1,
            Token::Close => depth = depth.checked_sub(1)?,
            Token::Prefix(Prefix::Package | Prefix::Feature(_)) if depth == 0 => forms_wanted += 1,
            _ => {}
        }
        if depth == 0 && !matches!(next, Token::Prefix(_)) {
            forms_wanted -= 1;
        }
    }
    Some(input.len() - rest.len())
}
