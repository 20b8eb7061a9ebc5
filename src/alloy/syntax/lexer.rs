//! Text to tokens.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_until, take_while, take_while1};
use nom::character::complete::{anychar, char, satisfy};
use nom::combinator::recognize;
use nom::multi::many0_count;
use nom::{IResult, Parser};
use rustc_hash::FxHashSet;

use crate::alloy::model::TemporalOp;
use crate::source::{Diagnostic, Place, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Name,
    /// A keyword or punctuation.
    Key,
    /// The `(` of a call in the older syntax.
    Call,
    Number,
    String,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct AlloyToken<'a> {
    pub class: TokenClass,
    pub text: &'a str,
    /// The blanks and comments before it.
    gap: &'a str,
    pub place: Place,
}

impl AlloyToken<'_> {
    pub fn starts_line(&self) -> bool {
        self.gap.contains(['\n', '\r'])
    }

    pub fn is_prime(&self) -> bool {
        self.class == TokenClass::Key && self.text.starts_with(PRIMES)
    }
}

const PRIMES: [char; 3] = ['\'', '‘', '’'];

/// Stands for a byte that is not UTF-8. It is one byte long, so offsets hold.
const UNDECODED: char = '\u{1a}';

/// Longer ones come before their prefixes.
const PUNCTUATION: [&str; 41] = [
    ".", "[", "]", ",", "{", "}", "(", ")", "::", ":>", ":", "||", "|", "=>", "=<", "=", "->", "-",
    "++", "+", "&&", "&", "!", "#", "*", "^", "~", "@", "<=>", "<=", "<:", "<<", "<", ">>>", ">>",
    ">=", ">", ";", "'", "‘", "’",
];

pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| UNDECODED));
    }
    text
}

/// The last token, and no other, is of class `End`. With `old_names`, a name may have primes, or be
/// a keyword of temporal Alloy.
pub fn tokenize<'a>(
    text: &'a str,
    file: &SourceFile,
    old_names: bool,
) -> Result<Vec<AlloyToken<'a>>, Diagnostic> {
    let mut tokens = Vec::new();
    let mut rest = text;
    loop {
        let (start, gap) = gap(rest).unwrap_or((rest, ""));
        let place = file.place(text.len() - start.len());
        let (class, text) =
            lexeme(start, old_names).map_err(|cause| Diagnostic::new(cause, place))?;
        tokens.push(AlloyToken { class, text, gap, place });
        if class == TokenClass::End {
            return Ok(tokens);
        }
        rest = &start[text.len()..];
    }
}

/// In a block, `p (q)` may also be two formulas. So a `(` opens arguments only if it touches the
/// name, or if it is on the same line and this file declares the name with parameters.
pub fn mark_calls(tokens: &mut [AlloyToken]) {
    let with_parameters: FxHashSet<&str> = tokens
        .windows(4)
        .filter(|four| matches!(four[0].text, "pred" | "fun") && matches!(four[2].text, "(" | "["))
        .filter(|four| !matches!(four[3].text, ")" | "]"))
        .map(|four| four[1].text)
        .collect();
    for at in 1..tokens.len() {
        let (name, token) = (tokens[at - 1], &mut tokens[at]);
        let near =
            token.gap.is_empty() || !token.starts_line() && with_parameters.contains(name.text);
        if token.text == "(" && (name.class == TokenClass::Name || name.text == "Int") && near {
            token.class = TokenClass::Call;
        }
    }
}

fn gap(input: &str) -> IResult<&str, &str> {
    let blanks = take_while1(|c: char| c.is_whitespace() || c == '\u{feff}');
    let line = recognize((alt((tag("--"), tag("//"))), take_till(|c| c == '\n' || c == '\r')));
    let block = recognize((tag("/*"), take_until("*/"), tag("*/")));
    recognize(many0_count(alt((blanks, line, block)))).parse(input)
}

fn continues_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '"')
}

fn word(input: &str, with_primes: bool) -> IResult<&str, &str> {
    let continues = |c| continues_word(c) || with_primes && PRIMES.contains(&c);
    let part = || (satisfy(|c| c.is_alphabetic() || c == '_' || c == '$'), take_while(continues));
    recognize((part(), many0_count((char('/'), part())))).parse(input)
}

fn number(input: &str) -> IResult<&str, &str> {
    recognize((satisfy(|c| c.is_ascii_digit()), take_while(continues_word))).parse(input)
}

fn string(input: &str) -> IResult<&str, &str> {
    let piece = alt((is_not("\\\"\r\n"), recognize((char('\\'), anychar))));
    recognize((char('"'), many0_count(piece), char('"'))).parse(input)
}

fn lexeme(input: &str, old_names: bool) -> Result<(TokenClass, &str), String> {
    let Some(first) = input.chars().next() else { return Ok((TokenClass::End, "")) };
    if let Ok((_, text)) = word(input, old_names) {
        let is_key = is_keyword(text) || !old_names && is_temporal_keyword(text);
        return Ok((if is_key { TokenClass::Key } else { TokenClass::Name }, text));
    }
    if let Ok((_, text)) = number(input) {
        return Ok((TokenClass::Number, text));
    }
    if let Some(text) = PUNCTUATION.into_iter().find(|mark| input.starts_with(mark)) {
        return Ok((TokenClass::Key, text));
    }
    Err(match string(input) {
        Ok((_, text)) if text.contains(UNDECODED) => "this string is not UTF-8".into(),
        Ok((_, text)) => return Ok((TokenClass::String, text)),
        _ if first == '"' => "this string is not closed on its line".into(),
        _ if input.starts_with("/*") => "this comment is never closed".into(),
        _ if first == UNDECODED => "this text is not UTF-8".into(),
        _ => format!("the character `{}` has no meaning in Alloy", first.escape_debug()),
    })
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "abstract" | "all" | "and" | "as" | "assert" | "but" | "check" | "disj" | "else" | "enum"
            | "exactly" | "expect" | "extends" | "fact" | "for" | "fun" | "iden" | "iff"
            | "implies" | "in" | "Int" | "int" | "let" | "lone" | "module" | "no" | "none" | "not"
            | "one" | "open" | "or" | "pred" | "private" | "run" | "seq" | "seq/Int" | "set"
            | "sig" | "some" | "String" | "sum" | "this" | "univ" | "pred/totalOrder" | "fun/add"
            | "fun/sub" | "fun/mul" | "fun/div" | "fun/rem" | "fun/min" | "fun/max" | "fun/next"
    )
}

/// Alloy 6 made keywords of these.
fn is_temporal_keyword(word: &str) -> bool {
    matches!(word, "var" | "steps") || word.parse::<TemporalOp>().is_ok()
}

/// Whether `var` qualifies a sig or a field, which no name could do.
pub fn declares_variable(tokens: &[AlloyToken]) -> bool {
    tokens.windows(3).any(|three| {
        let is_field = three[1].class == TokenClass::Name && matches!(three[2].text, ":" | ",");
        let qualifiers = ["sig", "abstract", "lone", "one", "some", "private", "disj"];
        three[0].text == "var" && (is_field || qualifiers.contains(&three[1].text))
    })
}
