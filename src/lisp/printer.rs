//! Prints objects as ACL2 does, so that the reader reads them back.

use itertools::Itertools;

use super::reader::{CHARACTER_NAMES, is_constituent};
use super::{Object, Package, Symbol, latin1, sym};
use crate::budget::deep;

/// Shared structure can make a value far larger to print than it was to compute.
const MAX_WHOLE_CONSES: usize = 1 << 22;
const VAST_VALUE_CHARACTERS: usize = 200;

/// Prints on one line, relative to a package.
#[derive(Clone, Debug)]
pub struct Printer {
    package: Package,
    lower_case: bool,
    /// In characters. Without one, only a value that is too large to write out is abbreviated.
    limit: Option<usize>,
    hides_acl2s: bool,
    is_hexadecimal: bool,
}

/// Whether it lists the variables of a `defproperty`, as `(x :value ... :where ...)` does.
fn is_clause_list(form: &Object) -> bool {
    form.iter().any(|it| *it == Symbol::keyword("WHERE").into())
}

impl Printer {
    pub(super) fn new(package: Package) -> Printer {
        Printer {
            package,
            lower_case: false,
            limit: None,
            hides_acl2s: false,
            is_hexadecimal: false,
        }
    }

    /// Writes symbols as people type them.
    pub fn lower_case(self) -> Printer {
        Printer { lower_case: true, ..self }
    }

    /// Writes naturals of more than 8 bits in base 16.
    pub fn hexadecimal(self) -> Printer {
        Printer { is_hexadecimal: true, ..self }
    }

    /// Writes `...` for the rest of each open list after about `limit` characters.
    pub fn abbreviated(self, limit: usize) -> Printer {
        Printer { limit: Some(limit), ..self }
    }

    /// For messages, which do not know the reader's package: ACL2s's symbols get no prefix.
    pub fn for_messages() -> Printer {
        Printer { hides_acl2s: true, ..Printer::new(Package::acl2()) }
    }

    pub fn print(&self, object: &Object) -> String {
        if self.limit.is_none() && object.conses() > MAX_WHOLE_CONSES {
            return self.clone().abbreviated(VAST_VALUE_CHARACTERS).print(object);
        }
        let mut out = String::new();
        self.write(object, &mut out);
        out
    }

    /// Lines of at most about `width` characters, indented as Lisp is.
    pub fn lay_out(&self, form: &Object, width: usize) -> Vec<String> {
        let flat = self.print(form);
        let head = form.car().as_symbol().map_or("", Symbol::acl2_name);
        let head = if head.starts_with("DEFPROPERTY-") { "DEFPROPERTY" } else { head };
        let always_breaks = matches!(head, "DEFTHM" | "DEFTHMD" | "DEFPROPERTY" | "IMPLIES");
        if flat.len() <= width && !always_breaks
            || !form.is_true_list()
            || !form.cdr().is_cons()
            || head == "QUOTE"
            || form.conses() > MAX_WHOLE_CONSES
        {
            return vec![flat];
        }
        if is_clause_list(form) {
            return self.lay_out_clauses(form);
        }
        let mut parts = form.iter();
        let opening = match head {
            _ if form.car().as_symbol().is_some_and(|it| it.name() == "PROPERTY") => {
                // Its name and its variables, as far as it has them.
                let is_named = form.nth(1).as_symbol().is_some_and(|it| !it.is_keyword());
                let start = parts.by_ref().take(2 + usize::from(is_named));
                format!("({}", start.map(|part| self.print(part)).join(" "))
            }
            "DEFUN" | "DEFUN-SK" | "DEFUN-NX" => {
                format!("({}", parts.by_ref().take(3).map(|part| self.print(part)).join(" "))
            }
            "LOCAL" | "PROGN" => format!("({}", self.print(parts.next().unwrap_or(form))),
            "DEFTHM" | "DEFTHMD" | "DEFPROPERTY" | "LET" | "LET*" | "CASE" | "ENCAPSULATE" => {
                format!("({}", parts.by_ref().take(2).map(|part| self.print(part)).join(" "))
            }
            _ if form.car().is_cons() => "(".to_owned(),
            _ => format!("({} ", self.print(parts.next().unwrap_or(form))),
        };
        let hangs = opening.ends_with([' ', '(']);
        let indent = if hangs { opening.len() } else { 2 };
        let mut lines: Vec<String> = Vec::from_iter((!hangs).then(|| opening.clone()));
        while let Some(part) = parts.next() {
            let mut inner = deep(|| self.lay_out(part, width.saturating_sub(indent)));
            let is_maker = form.car().as_symbol().is_some_and(|it| it.name().starts_with("MAKE-"));
            if is_maker
                && part.as_symbol().is_some_and(Symbol::is_keyword)
                && let Some(value) = parts.next()
            {
                let key = self.print(part);
                let lines =
                    deep(|| self.lay_out(value, width.saturating_sub(indent + key.len() + 1)));
                let starts = [&key[..]].into_iter().chain(std::iter::repeat(""));
                inner = starts
                    .zip(lines)
                    .map(|(start, it)| format!("{start:0$} {it}", key.len()))
                    .collect();
            } else if part.as_symbol().is_some_and(Symbol::is_keyword) && !hangs {
                inner.extend(parts.next().map(|value| self.print(value)));
                inner = vec![inner.join(" ")];
            }
            for line in inner {
                lines.push(format!(
                    "{:indent$}{line}",
                    if lines.is_empty() { opening.as_str() } else { "" }
                ));
            }
        }
        lines.last_mut().into_iter().for_each(|last| last.push(')'));
        lines
    }

    /// A line for each option of each variable.
    fn lay_out_clauses(&self, form: &Object) -> Vec<String> {
        let (mut lines, mut parts) = (Vec::<String>::new(), form.iter().peekable());
        while let Some(variable) = parts.next() {
            let mut line =
                format!("{}{}", if lines.is_empty() { '(' } else { ' ' }, self.print(variable));
            let (indent, mut is_first) = (" ".repeat(line.len()), true);
            while let Some(key) = parts.next_if(|it| it.as_symbol().is_some_and(Symbol::is_keyword))
            {
                if !std::mem::take(&mut is_first) {
                    lines.push(std::mem::replace(&mut line, indent.clone()));
                }
                line.extend(
                    [key].into_iter().chain(parts.next()).map(|it| format!(" {}", self.print(it))),
                );
            }
            lines.push(line);
        }
        lines.last_mut().into_iter().for_each(|last| last.push(')'));
        lines
    }

    fn write(&self, object: &Object, out: &mut String) {
        match object {
            _ if self.is_hexadecimal
                && let Some(n) = object.as_integer().filter(|n| *n > 255.into()) =>
            {
                out.push_str(&format!("#x{n:x}"))
            }
            Object::Int(n) => out.push_str(&n.to_string()),
            Object::BigInt(n) => out.push_str(&n.to_string()),
            Object::Ratio(n) => out.push_str(&n.to_string()),
            Object::Complex(n) => {
                let prefix = if self.lower_case { "#c" } else { "#C" };
                out.push_str(&format!("{prefix}({} {})", n.re, n.im));
            }
            Object::Char(code) => {
                out.push_str("#\\");
                match CHARACTER_NAMES.iter().find(|(_, named)| named == code) {
                    Some((name, _)) => out.push_str(name),
                    None => out.push(char::from(*code)),
                }
            }
            Object::String(bytes) => write_delimited(&latin1::decode(bytes), '"', out),
            Object::Symbol(symbol) => self.write_symbol(*symbol, out),
            Object::Cons(_) => deep(|| self.write_list(object, out)),
        }
    }

    fn write_list(&self, list: &Object, out: &mut String) {
        let rest = list.cdr();
        if list.car().as_symbol() == Some(sym!("QUOTE")) && rest.is_cons() && rest.cdr().is_nil() {
            out.push('\'');
            return self.write(rest.car(), out);
        }
        let mut separator = '(';
        for item in list.iter() {
            out.push(separator);
            separator = ' ';
            if self.limit.is_some_and(|limit| out.len() > limit) {
                return out.push_str("...)");
            }
            self.write(item, out);
        }
        if !list.is_true_list() {
            out.push_str(" . ");
            self.write(list.final_cdr(), out);
        }
        out.push(')');
    }

    fn write_symbol(&self, symbol: Symbol, out: &mut String) {
        let is_hidden = self.hides_acl2s && Package::is_of_acl2s(symbol.package_name());
        if symbol.is_keyword() {
            out.push(':');
        } else if !is_hidden && !self.package.sees(symbol) {
            self.write_name(symbol.package_name(), out);
            out.push_str("::");
        }
        self.write_name(symbol.name(), out);
    }

    fn write_name(&self, name: &str, out: &mut String) {
        if needs_bars(name) {
            write_delimited(name, '|', out);
        } else if self.lower_case {
            out.push_str(&name.to_ascii_lowercase());
        } else {
            out.push_str(name);
        }
    }
}

fn write_delimited(text: &str, delimiter: char, out: &mut String) {
    out.push(delimiter);
    for c in text.chars() {
        if c == delimiter || c == '\\' {
            out.push('\\');
        }
        out.push(c);
    }
    out.push(delimiter);
}

fn needs_bars(name: &str) -> bool {
    let is_plain = |byte: u8| {
        byte.is_ascii_graphic()
            && is_constituent(byte)
            && !byte.is_ascii_lowercase()
            && !b"|\\:#".contains(&byte)
    };
    name.bytes().all(|byte| byte == b'.')
        || !name.bytes().all(is_plain)
        || is_potential_number(name.as_bytes())
}

/// Common Lisp reserves these tokens for numbers, so ACL2 puts them in bars.
fn is_potential_number(name: &[u8]) -> bool {
    name.iter().any(u8::is_ascii_digit)
        && name.first().is_some_and(|c| c.is_ascii_digit() || b"+-.^_".contains(c))
        && !name.last().is_some_and(|c| b"+-".contains(c))
        && name.iter().all(|c| c.is_ascii_alphanumeric() || b"+-/.^_".contains(c))
        && !name.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic))
}
