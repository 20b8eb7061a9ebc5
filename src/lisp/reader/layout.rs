//! What the layout of a file tells where its tokens do not: where to go on after an unbalanced
//! form, and where the editor's header and prose end.

use super::lexer::{self, Token, form_length, is_constituent};

/// Commands that change the meaning of what follows them, and are no option of any event.
const WEIGHTY_COMMANDS: [&str; 5] = [":u", ":ubt", ":ubt!", ":program", ":logic"];

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn is_indent(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The offset of the first byte from `at` on that is no space or comment.
pub fn after_blank(text: &[u8], at: usize) -> usize {
    text.len() - lexer::skip_blank(&text[at..]).len()
}

/// The column of `at`, if only spaces stand before it on its line.
pub fn indentation(text: &[u8], at: usize) -> Option<usize> {
    let width = text[..at].iter().rev().take_while(|byte| is_indent(**byte)).count();
    let before = &text[..at - width];
    let starts_line = before.last().is_none_or(|byte| is_line_end(*byte));
    (starts_line || before == super::BYTE_ORDER_MARK).then_some(width)
}

/// Whether only spaces and comments stand between `at` and the end of its line.
pub fn ends_line(text: &[u8], at: usize) -> bool {
    let next = after_blank(text, at);
    next == text.len() || text[at..next].iter().copied().any(is_line_end)
}

fn word_at(text: &[u8], at: usize) -> &[u8] {
    let is_end = |byte: &u8| !is_constituent(*byte) || !byte.is_ascii() || *byte == b'#';
    text[at..].split(is_end).next().unwrap_or_default()
}

/// The first word of the list at `at`, whatever was pasted around it.
pub fn head_at(text: &[u8], at: usize) -> Option<&[u8]> {
    let inside = text[at..].strip_prefix(b"(")?;
    Some(word_at(inside, inside.iter().position(u8::is_ascii_graphic)?))
}

/// Whether the list at `next` is an event, and the one at `start` is of no kind that holds others.
pub fn runs_into(text: &[u8], start: usize, next: usize) -> bool {
    let is_one_of = |at, kinds: &[&str]| {
        head_at(text, at).is_some_and(|head| kinds.iter().any(|kind| find(head, kind).is_some()))
    };
    is_one_of(next, &["def", "thm", "property", "check", "test?"])
        && !is_one_of(start, &["encapsulate", "progn", "section", "mutual", "local", "defines"])
}

/// The end of the string at `at`. One that runs over a form in the first column, up to a quote that
/// seems to open another string, has lost its own.
pub fn string_end(text: &[u8], at: usize) -> Option<usize> {
    let Ok((rest, Token::String(inside))) = lexer::token(&text[at..]) else { return None };
    let holds_form = inside.windows(2).any(|pair| is_line_end(pair[0]) && pair[1] == b'(');
    let opens_another = rest.first().is_some_and(|byte| is_constituent(*byte) && *byte != b'#');
    (!(holds_form && opens_another)).then_some(text.len() - rest.len())
}

/// The next form after the one at `start` that begins a line, at most `indent` columns in. Comments
/// and headings are passed over, since they may hold old code.
pub fn next_line_form(text: &[u8], start: usize, indent: usize) -> usize {
    let mut at = start + 1;
    while at < text.len() {
        at = after_blank(text, at);
        let is_outermost = || indentation(text, at).is_some_and(|width| width <= indent);
        let is_command = |word: &&str| word.as_bytes().eq_ignore_ascii_case(word_at(text, at));
        at = match text.get(at) {
            Some(b'(') if is_outermost() => return at,
            Some(b':') if is_outermost() && WEIGHTY_COMMANDS.iter().any(is_command) => return at,
            Some(b'"') if is_outermost() => string_end(text, at).unwrap_or(at + 1),
            _ => at + 1,
        };
    }
    text.len()
}

/// Where `mark` first stands in `text`, in any letter case.
fn find(text: &[u8], mark: &str) -> Option<usize> {
    text.windows(mark.len()).position(|it| it.eq_ignore_ascii_case(mark.as_bytes()))
}

/// If the comments at `at` open the header that Eclipse writes: where its last `in-package` starts,
/// and where the line that ends it does.
pub fn header(text: &[u8], at: usize) -> Option<(Option<usize>, usize)> {
    let first_form = after_blank(text, at);
    let begin = at + find(&text[at..first_form], "* BEGIN INITIALIZATION FOR ")?;
    let mark = begin + find(&text[begin..], "* END INITIALIZATION FOR ")?;
    let end = text[..mark].iter().rposition(|byte| is_line_end(*byte))?;
    let selects_package = |at: &usize| {
        is_line_end(text[at - 1])
            && head_at(text, *at).is_some_and(|it| find(it, "in-package").is_some())
    };
    (first_form < end).then(|| ((first_form..end).rfind(selects_package), end))
}

/// If `#reader(...)` comes next, and names Dracula as the language: where it ends.
pub fn language_line(text: &[u8], at: usize) -> Option<usize> {
    let rest = text[after_blank(text, at)..].strip_prefix(b"#reader")?;
    let length = form_length(rest)?;
    find(&rest[..length], "dracula").map(|_| text.len() - rest.len() + length)
}

/// Where the prose at `start` ends: at a heading or a command that starts a line, at a list in the
/// first column, or at an event that starts or ends a line. Nothing else in it need be Lisp.
pub fn prose_end(text: &[u8], start: usize, is_event: &dyn Fn(&[u8]) -> bool) -> usize {
    let (mut at, mut depth) = (start, usize::from(text[start] == b'('));
    loop {
        let end = at + 1;
        at = after_blank(text, end);
        let Some(byte) = text.get(at) else { return end };
        let indent = indentation(text, at);
        let is_last = || form_length(&text[at..]).is_some_and(|it| ends_line(text, at + it));
        let is_code = match byte {
            b'(' if head_at(text, at).is_some_and(is_event) => {
                indent.is_some() || (is_last() && !b"'`".contains(&text[at - 1]))
            }
            b'(' => indent == Some(0) && depth == 0,
            b'"' => indent == Some(0),
            b':' => indent.is_some() && text.get(at + 1).is_some_and(u8::is_ascii_alphabetic),
            b'\'' | b'`' => indent == Some(0) && text.get(at + 1) == Some(&b'('),
            b'#' => matches!(text.get(at + 1), Some(b'|')) || is_conditional(text, at),
            _ => false,
        };
        match byte {
            _ if is_code => return end,
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
}

/// Whether `#+`, `#-` or `#!` and a name or list start the line at `at`.
pub fn is_conditional(text: &[u8], at: usize) -> bool {
    matches!(text[at..], [b'#', b'+' | b'-' | b'!', next, ..] if next.is_ascii_alphabetic() || b"(:".contains(&next))
        && indentation(text, at).is_some()
}

/// If the text after a form that ends at `end` is the rest of that form, cut off by a `)` too many:
/// the `)` that was to close it. Such text is indented, and follows without an empty line.
pub fn surplus_close(text: &[u8], end: usize) -> Option<usize> {
    let mut at = end;
    loop {
        let next = after_blank(text, at);
        let gap = &text[at..next];
        let line_ends = |end| gap.iter().filter(|byte| **byte == end).count();
        let has_empty_line = line_ends(b'\n').max(line_ends(b'\r')) > 1 && !gap.contains(&b';');
        if has_empty_line || indentation(text, next) == Some(0) {
            return None;
        }
        if text.get(next) == Some(&b')') {
            let closers = text[next..].iter().take_while(|byte| **byte == b')').count();
            let is_smile = b":-".contains(&text[next - 1]);
            return (ends_line(text, next + closers) && !is_smile).then_some(next);
        }
        at = next + form_length(&text[next..])?;
    }
}
