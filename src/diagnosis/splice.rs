//! Writes a changed form into its author's text, and keeps all of that text that it can.

use std::ops::Range;

use itertools::Itertools;

use crate::budget::deep;
use crate::lisp::{Object, Package, Printer, Symbol, form_length, latin1, read_all, sym};
use crate::logic::World;
use crate::source::{Place, SourceFile};

/// Lines of a new form are at most about this long.
const WIDTH: usize = 90;

/// Some bytes of a file, and what replaces them.
pub struct Splice {
    pub range: Range<usize>,
    pub text: Vec<u8>,
    /// As it is read from that text.
    pub form: Object,
}

/// Puts `new` for `old`, which stands at `place`. `None` if the texts do not read as the forms, as
/// within a backquote.
pub fn splice(
    (old, place): (&Object, Place),
    new: &Object,
    package: &Package,
    world: &World,
) -> Option<Splice> {
    let location = world.sources.locate(place);
    let splicer = Splicer { file: &location.file, printer: package.printer().lower_case() };
    let (range, text) =
        (splicer.extent(location.offset)?, splicer.rewritten(old, location.offset, new)?);
    let read = |text: &[u8], form: &Object| {
        let forms = read_all(world.sources.add("<edit>", text.to_vec()), package, &world.packages);
        forms.ok()?.into_iter().exactly_one().ok().filter(|it| it == form)
    };
    read(&location.file.bytes[range.clone()], old)?;
    Some(Splice { form: read(&text, new)?, range, text })
}

struct Splicer<'a> {
    file: &'a SourceFile,
    printer: Printer,
}

impl Splicer<'_> {
    /// Where the form that starts at `start` ends.
    fn extent(&self, start: usize) -> Option<Range<usize>> {
        Some(start..start + form_length(&self.file.bytes[start..])?)
    }

    /// The text for `new`, where `old` stands at `start`.
    fn rewritten(&self, old: &Object, start: usize, new: &Object) -> Option<Vec<u8>> {
        let text = &self.file.bytes[self.extent(start)?];
        if old == new {
            return Some(text.to_vec());
        }
        let is_wrapped = old.is_cons() && new.iter().any(|it| it == old);
        let is_revised =
            text.starts_with(b"(") && new.is_cons() && new.place().is_none() && !is_wrapped;
        let revised = is_revised.then(|| deep(|| self.revised(old, start, new))).flatten();
        Some(revised.unwrap_or_else(|| match (new, text) {
            (Object::Int(n), [b'#', b'x' | b'X', ..]) if *n >= 0 => format!("#x{n:x}").into_bytes(),
            (Object::Int(n), [b'#', b'b' | b'B', ..]) if *n >= 0 => format!("#b{n:b}").into_bytes(),
            _ => self.written(new, self.column(start)),
        }))
    }

    /// For a list of which some elements change, or some are put in, or one is left out.
    fn revised(&self, old: &Object, start: usize, new: &Object) -> Option<Vec<u8>> {
        let bytes = &self.file.bytes;
        let offsets = old.tails().skip(1).map(|it| self.file.offset_of(it.place()?));
        let starts: Vec<usize> =
            [Some(start + 1)].into_iter().chain(offsets).collect::<Option<_>>()?;
        let (olds, news) = (old.iter().collect_vec(), new.iter().collect_vec());
        let at = olds.iter().zip(&news).take_while(|(a, b)| a == b).count();
        let Range { end, .. } = self.extent(start)?;
        if olds.len() == news.len() {
            let (mut text, mut done) = (Vec::new(), start);
            for ((old, new), start) in olds.iter().zip(&news).zip(starts) {
                text.extend([&bytes[done..start], &self.rewritten(old, start, new)?].concat());
                done = self.extent(start)?.end;
            }
            Some([&text, &bytes[done..end]].concat())
        } else if at > 0 && olds.len() == news.len() + 1 && olds[at + 1..] == news[at..] {
            let gone = match starts.get(at + 1) {
                Some(next) => starts[at]..*next,
                None => self.extent(starts[at - 1])?.end..self.extent(starts[at])?.end,
            };
            let has_comment = bytes[gone.clone()].contains(&b';');
            let gone = if has_comment { self.extent(starts[at])? } else { gone };
            Some([&bytes[start..gone.start], &bytes[gone.end..end]].concat())
        } else if at > 0 && at < olds.len() && news[at..].ends_with(&olds[at..]) {
            let column = self.column(starts[at]);
            let (mut added, mut key_width) = (Vec::new(), 0);
            for item in &news[at..at + news.len() - olds.len()] {
                let is_key = item.as_symbol().is_some_and(Symbol::is_keyword);
                let text = self.written(item, column + key_width);
                key_width = if is_key { text.len() + 1 } else { 0 };
                added.extend(text);
                added.extend(if is_key { b" ".to_vec() } else { self.line_break(column) });
            }
            Some([&bytes[start..starts[at]], &added, &bytes[starts[at]..end]].concat())
        } else {
            None
        }
    }

    /// A form that is to start in `column`. Its parts that were written somewhere keep their text.
    fn written(&self, form: &Object, column: usize) -> Vec<u8> {
        let own = form.place().and_then(|it| self.extent(self.file.offset_of(it)?));
        if let Some(range) = own {
            return shifted(&self.file.bytes[range.clone()], self.column(range.start), column);
        }
        if !form.is_cons() || !form.is_true_list() || *form.car() == sym!("QUOTE").into() {
            return latin1::encode(&self.printer.print(form));
        }
        let head = deep(|| self.written(form.car(), column + 1));
        let indent = if form.car().is_cons() { column + 1 } else { column + head.len() + 2 };
        let rest = form.cdr().iter().map(|it| deep(|| self.written(it, indent))).collect_vec();
        let length = column + head.len() + rest.iter().map(|it| it.len() + 1).sum::<usize>();
        let is_flat = length <= WIDTH && !rest.iter().chain([&head]).any(|it| it.contains(&b'\n'));
        let mut text = [b"(", &head[..]].concat();
        for (index, part) in rest.into_iter().enumerate() {
            let is_on_line = is_flat || (index == 0 && !form.car().is_cons());
            text.extend(if is_on_line { b" ".to_vec() } else { self.line_break(indent) });
            text.extend(part);
        }
        [&text[..], b")"].concat()
    }

    fn column(&self, offset: usize) -> usize {
        self.file.bytes[..offset].iter().rev().take_while(|it| !b"\r\n".contains(it)).count()
    }

    fn line_break(&self, indent: usize) -> Vec<u8> {
        let has_returns =
            self.file.bytes.split(|it| *it == b'\n').next().is_some_and(|it| it.ends_with(b"\r"));
        format!("{}\n{:indent$}", if has_returns { "\r" } else { "" }, "").into_bytes()
    }
}

/// `text`, with its later lines moved as its first is. A string might span them, so none is moved then.
fn shifted(text: &[u8], from: usize, to: usize) -> Vec<u8> {
    if text.contains(&b'"') {
        return text.to_vec();
    }
    let mut lines = text.split_inclusive(|it| *it == b'\n');
    let mut moved = lines.next().unwrap_or_default().to_vec();
    for line in lines {
        let indent = line.iter().take_while(|it| **it == b' ').count();
        moved.extend([&vec![b' '; (indent + to).saturating_sub(from)], &line[indent..]].concat());
    }
    moved
}
