//! The Alloy in a Markdown file: its blocks that open with a line of three backticks and `alloy`.

use std::path::Path;

use crate::source::{Diagnostic, SourceFile};

const FENCE: &str = "```";
const OPENING: &str = "```alloy";

/// Whether the Analyzer would find a model in this Markdown, for which it needs front matter.
pub fn is_literate_model(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    lines.next() == Some("---") && lines.any(|line| line == OPENING)
}

/// If the file is Markdown, all but its Alloy becomes blanks, so that offsets hold. The warnings
/// are for blocks that look like Alloy and are left out.
pub fn alloy_text(
    text: String,
    file: &SourceFile,
) -> Result<(String, Vec<Diagnostic>), Diagnostic> {
    let is_named =
        Path::new(&file.name).extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
    if !is_named && !is_literate_model(text.as_bytes()) {
        return Ok((text, Vec::new()));
    }
    let help = format!("a block of Alloy starts with a line that is just {OPENING}");
    let (mut alloy, mut warnings) = (String::with_capacity(text.len()), Vec::new());
    let (mut is_inside, mut has_block) = (false, false);
    for whole in text.split_inclusive(['\n', '\r']) {
        let line = whole.trim_end_matches(['\n', '\r']);
        if is_inside && !line.starts_with(FENCE) {
            alloy += whole;
            continue;
        }
        is_inside = !is_inside && line.trim_start_matches('\u{feff}') == OPENING;
        has_block |= is_inside;
        if !is_inside && looks_like_opening(line) {
            let cause = "this block is not read, here or by the Analyzer";
            warnings.push(Diagnostic::new(cause, file.place(alloy.len())).with_help(&help));
        }
        alloy.extend([&*" ".repeat(line.len()), &whole[line.len()..]]);
    }
    if !has_block {
        let cause = format!("{} is Markdown, and has no block of Alloy", file.name);
        return Err(
            Diagnostic::new(cause, warnings.first().and_then(|it| it.place)).with_help(help)
        );
    }
    Ok((alloy, warnings))
}

fn looks_like_opening(line: &str) -> bool {
    let line = line.trim();
    (line.starts_with(FENCE) || line.starts_with("~~~"))
        && line.trim_start_matches(['`', '~', ' ']).eq_ignore_ascii_case("alloy")
}
