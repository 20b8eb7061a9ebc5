//! Characters that come with text pasted from a handout, and look like Lisp's own.

/// Each character, its byte in Windows-1252 if it has one, its name, and what to type instead.
const LOOKALIKES: [(char, Option<u8>, &str, &str); 14] = [
    ('‘', Some(0x91), "a curly quote", "a straight quote, `'`"),
    ('’', Some(0x92), "a curly quote", "a straight quote, `'`"),
    ('“', Some(0x93), "a curly double quote", "a straight one, `\"`"),
    ('”', Some(0x94), "a curly double quote", "a straight one, `\"`"),
    ('´', Some(0xb4), "an acute accent", "a straight quote, `'`"),
    ('′', None, "a prime", "a straight quote, `'`"),
    ('−', None, "a Unicode minus sign", "a hyphen, `-`"),
    ('–', Some(0x96), "an en dash", "a hyphen, `-`"),
    ('—', Some(0x97), "an em dash", "a hyphen, `-`"),
    ('…', Some(0x85), "an ellipsis", "the code that it stands for"),
    ('\u{a0}', Some(0xa0), "a no-break space", "an ordinary space"),
    ('\u{202f}', None, "a narrow no-break space", "an ordinary space"),
    ('\u{200b}', None, "a zero-width space", "the word again"),
    ('\u{feff}', None, "a byte-order mark", "the word again"),
];

pub struct Lookalike {
    /// Counted from the start of the word.
    pub offset: usize,
    pub message: String,
    pub help: String,
}

/// The first one in `word`. ACL2 lets a name hold them, so unless `anywhere`, one that is visible
/// counts only at the start. Escapes show that the name is meant.
pub fn lookalike(word: &[u8], anywhere: bool) -> Option<Lookalike> {
    if word.is_ascii() || word.iter().any(|byte| b"|\\".contains(byte)) {
        return None;
    }
    let utf8 = str::from_utf8(word).ok();
    let found = LOOKALIKES.iter().filter_map(|entry @ (character, byte, ..)| {
        let offset = match utf8 {
            Some(text) => text.find(*character),
            None => word.iter().position(|it| Some(*it) == *byte),
        }?;
        (anywhere || offset == 0 || character.is_whitespace()).then_some((offset, entry))
    });
    let (offset, (character, _, name, instead)) = found.min_by_key(|(offset, _)| *offset)?;
    let message = format!("this is {name} (U+{:04X}), which is not Lisp", u32::from(*character));
    Some(Lookalike { offset, message, help: format!("type {instead}") })
}
