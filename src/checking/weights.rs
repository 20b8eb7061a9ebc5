//! What each claim of a course is worth.

use super::{Fatal, Input, Settings, agenda};
use crate::budget::Cancel;
use crate::lisp::latin1;
use crate::record::Label;
use crate::source::{Location, files};

const KEYS: [&str; 2] = ["weight", "points"];

/// The number in a comment such as `; weight: 2.5`, among the comment lines just above the form, or at
/// the end of its first or last line. Without one it is 1.
pub fn weight(form: &Location) -> Result<f64, Fatal> {
    let text = |bytes: &[u8]| latin1::or_utf8(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let (bytes, start) = (&form.file.bytes, form.offset - form.column);
    let (before, first) = (text(&bytes[..start]), text(form.line_bytes()));
    let after = text(form.after_form());
    let above = before.lines().rev().take_while(|it| it.trim_start().starts_with(';'));
    let lines = [&*first, &after].into_iter().chain(above);
    let stated = |comment: &str| {
        let comment = comment.trim().to_ascii_lowercase();
        let rest = KEYS.iter().find_map(|key| comment.strip_prefix(key))?;
        let value = rest.trim_start_matches([' ', '\t', ':', '=']);
        // A comment may well speak of weights or points, and give none.
        let is_labelled = rest.trim_start().starts_with([':', '=']);
        let is_number = value.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it));
        (is_number && (is_labelled || value.parse::<f64>().is_ok())).then(|| value.to_owned())
    };
    let Some(value) = lines.flat_map(|it| it.split(';').skip(1)).find_map(stated) else {
        return Ok(1.0);
    };
    value.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0).ok_or_else(|| {
        Fatal::Usage(format!("{form}: a weight is a number such as 2 or 0.5, not `{value}`"))
    })
}

/// The conjectures and tests of the file of `--against`, as far as they show without a submission.
pub fn course_claims(settings: &Settings) -> Vec<Label> {
    let Some(Ok((path, text))) =
        settings.against.as_ref().map(|it| files::read(it).map(|text| (it, text)))
    else {
        return Vec::new();
    };
    let mut loader = settings.loading.loader(&Cancel::default());
    settings.loading.load.iter().for_each(|it| _ = Input::named(it).load(&mut loader, None));
    let course = loader.load_text(&path.to_string_lossy(), text);
    agenda::tasks(&course, Vec::new(), &loader.world().sources)
        .iter()
        .map(|it| it.label(None))
        .collect()
}
