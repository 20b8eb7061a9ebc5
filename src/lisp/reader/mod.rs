//! The reader. It takes one form at a time, since a form can change how the next is read.

mod atom;
mod backquote;
mod feature;
mod layout;
mod lexer;
mod pasted;
mod racket;
mod saved;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use atom::CHARACTER_NAMES;
pub use feature::host_marker;
pub use layout::after_blank;
use lexer::{Prefix, Token};
pub use lexer::{form_length, is_constituent};
pub use saved::Head;

use super::{Complex, Object, Package, Packages, Symbol, Version, number, sym};
use crate::budget::deep;
use crate::source::{Diagnostic, Location, Place, SourceFile};

/// Far above any real book, and low enough that every later pass stays quick.
const MAX_NESTING: usize = 10_000;

/// In one file. Every tactic copies the constants that it meets, so more could fill the memory.
const MAX_CONSES: usize = 5_000_000;

const MAX_SHARED_CONSES: usize = 10_000_000;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// What reading a form depends on.
pub trait ReadContext {
    fn packages(&self) -> &Packages;

    /// The value of the constant in `#.*name*`.
    fn constant(&mut self, _name: Symbol) -> Option<Object> {
        None
    }

    fn release(&self) -> Option<Version> {
        None
    }

    /// Called when a [`host_marker`] is left in a form.
    fn note_host_marker(&mut self) {}
}

impl ReadContext for &Packages {
    fn packages(&self) -> &Packages {
        self
    }
}

/// A position in a file.
#[derive(Clone)]
pub struct Reader {
    file: Arc<SourceFile>,
    offset: usize,
    /// That of the last list that started a line.
    indent: usize,
    /// Those made so far.
    conses: usize,
    /// Whether it has passed the line that starts a file of Modular ACL2.
    is_racket: bool,
}

/// Every form of `file`, read in one package.
pub fn read_all(
    file: Arc<SourceFile>,
    package: &Package,
    mut packages: &Packages,
) -> Result<Vec<Object>, Diagnostic> {
    let mut reader = Reader::new(file);
    let next = || reader.read(package, &mut packages).transpose();
    std::iter::from_fn(next).map(|read| read.map(|(form, _)| form)).collect()
}

impl Reader {
    pub fn new(file: Arc<SourceFile>) -> Reader {
        let offset =
            if file.bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        Reader { file, offset, indent: 0, conses: 0, is_racket: false }
    }

    pub fn at(location: Location) -> Reader {
        Reader { offset: location.offset, ..Reader::new(location.file) }
    }

    /// This reader, gone on to `offset` in a later text of its file.
    pub fn moved_to(&self, file: Arc<SourceFile>, offset: usize) -> Reader {
        Reader { file, offset, ..*self }
    }

    pub fn file(&self) -> &Arc<SourceFile> {
        &self.file
    }

    /// How much has been read.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Where the next form starts.
    pub fn next_place(&mut self) -> Place {
        self.offset = layout::after_blank(&self.file.bytes, self.offset);
        self.file.place(self.offset)
    }

    /// The first word of the next form as it is written, if that form is a list.
    pub fn next_head(&mut self) -> Option<&[u8]> {
        self.next_place();
        let inside = self.file.bytes[self.offset..].strip_prefix(b"(")?;
        inside.split(|byte| !is_constituent(*byte)).next()
    }

    /// Passes over the next form without building it. Fails, and stays, unless it is balanced.
    pub fn skip(&mut self) -> bool {
        form_length(&self.file.bytes[self.offset..]).map(|length| self.offset += length).is_some()
    }

    /// The next form and its place, or `None` at the end. After an error, reading can go on: past
    /// the faulty form if it is balanced, else at the next `(` that starts a line.
    pub fn read(
        &mut self,
        package: &Package,
        context: &mut dyn ReadContext,
    ) -> Result<Option<(Object, Place)>, Diagnostic> {
        let (file, text) = (&*self.file, &self.file.bytes[..]);
        let start = layout::after_blank(text, self.offset);
        if text.get(start) == Some(&b'(') {
            self.indent = layout::indentation(text, start).unwrap_or(self.indent);
        }
        let mut read_up_to = |end: usize| {
            let mut parser = Parser {
                file,
                text: &text[..end],
                rest: &text[start..end],
                context,
                package: package.clone(),
                is_racket: self.is_racket,
                backquotes: 0,
                nesting: 0,
                conses: &mut self.conses,
                labels: FxHashMap::default(),
            };
            match parser.item()? {
                // Labels and constants can spell a tree that no later pass could walk.
                (Item::Form(form), place) if form.conses() > 2 * MAX_SHARED_CONSES => {
                    Err(Diagnostic::new("this form is too large", place))
                }
                (Item::Form(form), place) => Ok((Some((form, place)), parser.offset())),
                (Item::End, _) => Ok((None, end)),
                (Item::Close, place) => Err(surplus_close(place)),
                (Item::Dot, place) => Err(misplaced_dot(place)),
            }
        };
        let (read, end) = match read_up_to(text.len()) {
            Ok((read, end)) => (Ok(read), end),
            Err(fault) => {
                let next = layout::next_line_form(text, start, self.indent);
                let end = form_length(&text[start..]).map(|length| start + length);
                // A fault past the next form most likely comes of a `)` or `"` missing before it.
                let is_far = fault.place.is_some_and(|place| place >= file.place(next));
                match end.filter(|_| !(is_far && layout::runs_into(text, start, next))) {
                    Some(end) => (Err(fault), end),
                    None => (Err(read_up_to(next).err().unwrap_or(fault)), next),
                }
            }
        };
        self.offset = if self.conses > MAX_CONSES && read.is_err() { text.len() } else { end };
        read
    }
}

fn surplus_close(place: Place) -> Diagnostic {
    Diagnostic::new("this `)` closes nothing", place)
}

fn misplaced_dot(place: Place) -> Diagnostic {
    Diagnostic::new("a dot may stand only before the last element of a list", place)
}

enum Item {
    Form(Object),
    Dot,
    Close,
    End,
}

struct Parser<'a> {
    file: &'a SourceFile,
    /// The file's bytes, as far as they are to be read.
    text: &'a [u8],
    rest: &'a [u8],
    context: &'a mut dyn ReadContext,
    package: Package,
    is_racket: bool,
    backquotes: usize,
    nesting: usize,
    conses: &'a mut usize,
    labels: FxHashMap<u32, Object>,
}

impl Parser<'_> {
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn item(&mut self) -> Result<(Item, Place), Diagnostic> {
        loop {
            self.rest = lexer::skip_blank(self.rest);
            let start = self.offset();
            let place = self.file.place(start);
            if self.rest.is_empty() {
                return Ok((Item::End, place));
            }
            let fault = |message: String| Diagnostic::new(message, place);
            let (rest, token) = lexer::token(self.rest).map_err(|e| fault(e.to_string()))?;
            self.rest = rest;
            let form = match token {
                Token::Close => return Ok((Item::Close, place)),
                Token::Word(b".") => return Ok((Item::Dot, place)),
                Token::Word(text)
                    if self.is_racket
                        && let Some(own) = racket::word(text, &self.package).map_err(fault)? =>
                {
                    own
                }
                Token::String(text) if self.is_racket => racket::string(text).map_err(fault)?,
                Token::Word(text) => {
                    self.refuse_lookalike(text, start)?;
                    atom::word(text, &self.package, self.context.packages()).map_err(fault)?
                }
                Token::String(text) => atom::string(text),
                Token::RawString(text) => atom::raw_string(text),
                Token::Character(name) => atom::character(name).map_err(fault)?,
                Token::Sharp(digits, word) => atom::sharp_number(digits, word).map_err(fault)?,
                Token::Reference(label) => self.labels.get(&label).cloned().ok_or_else(|| {
                    fault(format!("no finished form before this is labelled `#{label}=`"))
                })?,
                Token::Open => self.nested(place, |parser| parser.list(start))?,
                Token::Prefix(prefix) => {
                    match self.nested(place, |parser| parser.prefixed(prefix, place))? {
                        Some(form) => form,
                        None => continue,
                    }
                }
            };
            return Ok((Item::Form(form), place));
        }
    }

    fn refuse_lookalike(&self, word: &[u8], start: usize) -> Result<(), Diagnostic> {
        match pasted::lookalike(word, Package::is_of_acl2s(self.package.name())) {
            Some(pasted::Lookalike { offset, message, help }) => {
                Err(Diagnostic::new(message, self.file.place(start + offset)).with_help(help))
            }
            None => Ok(()),
        }
    }

    fn nested<T>(
        &mut self,
        place: Place,
        parse: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        if self.nesting >= MAX_NESTING {
            let message = format!("forms are nested more than {MAX_NESTING} deep");
            return Err(Diagnostic::new(message, place));
        }
        self.nesting += 1;
        let parsed = deep(|| parse(self));
        self.nesting -= 1;
        parsed
    }

    /// The form that the prefix or dot at `after` needs.
    fn form(&mut self, after: Place) -> Result<Object, Diagnostic> {
        match self.item()? {
            (Item::Form(form), _) => Ok(form),
            _ => Err(Diagnostic::new("a form must follow this", after)),
        }
    }

    fn list(&mut self, start: usize) -> Result<Object, Diagnostic> {
        let open = self.file.place(start);
        let mut items = smallvec::SmallVec::<[(Object, Place); 6]>::new();
        let tail = loop {
            if *self.conses + items.len() > MAX_CONSES {
                return Err(self.too_many_conses(open));
            }
            match self.item()? {
                (Item::Form(form), _) if items.is_empty() => items.push((form, open)),
                (Item::Form(form), place) => items.push((form, place)),
                (Item::Close, _) => break Object::NIL,
                (Item::End, _) => return Err(self.left_open(start)),
                (Item::Dot, dot) => match (self.form(dot)?, self.item()?.0) {
                    (_, Item::End) => return Err(self.left_open(start)),
                    (tail, Item::Close) if !items.is_empty() => break tail,
                    _ => return Err(misplaced_dot(dot)),
                },
            }
        };
        *self.conses += items.len();
        let link = |rest, (item, place)| Object::cons_at(item, rest, Some(place));
        Ok(items.into_iter().rfold(tail, link))
    }

    /// Ends the reading of the file.
    fn too_many_conses(&mut self, place: Place) -> Diagnostic {
        *self.conses = MAX_CONSES + 1;
        Diagnostic::new(format!("the file has more than {MAX_CONSES} conses"), place)
    }

    /// Reads a feature expression, and decides it unless the host Lisp does.
    fn feature(&mut self, place: Place) -> Result<Option<bool>, Diagnostic> {
        let feature = self.form(place)?;
        // Labels can make it far longer to walk than it was to read.
        *self.conses += feature.conses();
        if *self.conses > MAX_CONSES {
            Err(self.too_many_conses(place))
        } else {
            Ok(feature::holds(&feature, &|| self.context.release()))
        }
    }

    /// What stands for the form after `#+feature` or `#-feature`, if anything does.
    fn conditional(&mut self, wanted: bool, place: Place) -> Result<Option<Object>, Diagnostic> {
        let start = self.offset() - "#+".len();
        let holds = self.feature(place)?;
        if holds == Some(wanted) {
            return self.form(place).map(Some);
        }
        let test = &self.text[start..self.offset()];
        let length = form_length(self.rest)
            .ok_or_else(|| Diagnostic::new("a form must follow this", place))?;
        let (after, outer) = (&self.rest[length..], (self.backquotes, self.package.clone()));
        let marked = holds.is_none().then(|| {
            self.context.note_host_marker();
            // Code for one host may well name packages that ACL2 lacks.
            let parts = [test.to_vec().into()].into_iter().chain(self.form(place).ok());
            Object::cons_at(host_marker().into(), Object::list(parts), Some(place))
        });
        (self.rest, (self.backquotes, self.package)) = (after, outer);
        Ok(marked)
    }

    fn left_open(&self, start: usize) -> Diagnostic {
        let next = layout::next_line_form(&self.file.bytes, start, 0);
        let next = (next < self.file.bytes.len()).then(|| self.file.place(next));
        Diagnostic::new("this `(` is never closed", self.file.place(start))
            .with_related(next, "a `)` is probably missing before this")
    }

    /// `None` if the prefix says to skip its form.
    fn prefixed(&mut self, prefix: Prefix, place: Place) -> Result<Option<Object>, Diagnostic> {
        let fault = |message: &str| Diagnostic::new(message, place);
        let wrap =
            |head: Symbol, form| Object::cons_at(head.into(), Object::list([form]), Some(place));
        Ok(Some(match prefix {
            Prefix::Quote => wrap(sym!("QUOTE"), self.form(place)?),
            Prefix::Function => wrap(sym!("FUNCTION"), self.form(place)?),
            Prefix::Backquote => {
                self.backquotes += 1;
                let template = self.form(place)?;
                self.backquotes -= 1;
                let mut room = MAX_CONSES.saturating_sub(*self.conses);
                let expansion = backquote::expand(&template, &mut room);
                *self.conses = MAX_CONSES - room;
                expansion.map_err(|cause| match cause {
                    backquote::Fault::NothingToSpliceInto => fault("`,@` needs a list around it"),
                    backquote::Fault::TooLarge => self.too_many_conses(place),
                })?
            }
            Prefix::Comma | Prefix::CommaAt => {
                let outer = self.backquotes.checked_sub(1);
                self.backquotes =
                    outer.ok_or_else(|| fault("a comma needs a backquote around it"))?;
                let form = self.form(place)?;
                self.backquotes += 1;
                wrap(backquote::marker(prefix == Prefix::CommaAt), form)
            }
            Prefix::Label(label) => {
                let form = self.form(place)?;
                // Sharing could otherwise spell a tree that no later pass can walk.
                if form.conses() > MAX_SHARED_CONSES {
                    return Err(fault("this labelled form is too large"));
                }
                self.labels.insert(label, form.clone());
                form
            }
            Prefix::Complex => match self.form(place)?.iter().collect::<Vec<_>>()[..] {
                [re, im] if re.is_rational() && im.is_rational() => {
                    Complex::new(number::rational(re), number::rational(im)).into()
                }
                _ => return Err(fault("`#c` needs a list of two rationals")),
            },
            Prefix::Constant => {
                let name = self.form(place)?.as_symbol();
                let value = name.and_then(|name| self.context.constant(name));
                value.ok_or_else(|| fault("`#.` needs the name of a constant that is defined"))?
            }
            Prefix::Package => {
                let name = self.form(place)?;
                let name = name.as_text().or_else(|| Some(name.as_symbol()?.name().to_owned()));
                let name = name.ok_or_else(|| fault("`#!` needs the name of a package"))?;
                let inner = atom::find_package(&name, self.context.packages());
                let outer = std::mem::replace(&mut self.package, inner.map_err(|e| fault(&e))?);
                let form = self.form(place)?;
                self.package = outer;
                form
            }
            Prefix::Feature(wanted) => return self.conditional(wanted, place),
        }))
    }
}
