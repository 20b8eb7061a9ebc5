//! The flags that ask for pictures and for the HTML report, and what they write.

use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::{Format, Output};
use super::emit::{Emitted, FileNames};
use super::output::{self, Kind};
use super::{Console, Fatal, Status};
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::report::html::Page;
use crate::report::picture::{Forest, Picture};
use crate::report::text;

const DOT: Emitted = (Kind::Dot, "dot");
const SVG: Emitted = (Kind::Svg, "svg");

#[derive(Debug, Args)]
pub struct PictureFiles {
    /// Write a picture of each counterexample or instance for Graphviz, NAME.dot
    #[arg(long, value_name = "DIR")]
    emit_dot: Option<PathBuf>,
    /// Write a picture of each counterexample or instance, NAME.svg
    #[arg(long, value_name = "DIR")]
    emit_svg: Option<PathBuf>,
}

impl PictureFiles {
    pub fn wanted(&self) -> [(&Option<PathBuf>, Emitted); 2] {
        [(&self.emit_dot, DOT), (&self.emit_svg, SVG)]
    }

    /// Makes the picture only if a file was asked for.
    pub fn write<P: Picture>(
        &self,
        files: &mut FileNames,
        name: &str,
        picture: impl Fn() -> P,
    ) -> Result<(), Fatal> {
        if let Some(folder) = &self.emit_dot {
            files.write(folder, name, DOT, &picture().dot())?;
        }
        if let Some(folder) = &self.emit_svg {
            files.write(folder, name, SVG, &picture().canvas().document())?;
        }
        Ok(())
    }
}

pub fn forest(title: &str, conjecture: &Conjecture, values: &[Object]) -> Forest {
    let names = conjecture.variables.iter().map(|name| Object::Symbol(*name));
    Forest::new(title, names.zip(values.iter().cloned()), text::printer(conjecture))
}

pub fn refuse_drawing_in_json(output: &Output) -> Result<(), Fatal> {
    if output.draw && output.format == Format::Json {
        let cause = "`--draw` needs `--format text`; with JSON, use `--emit-svg` or `--emit-dot`";
        return Err(Fatal::Usage(cause.to_owned()));
    }
    Ok(())
}

/// Prints the values that are conses, if `--draw` asks for that.
pub fn draw(
    output: &Output,
    conjecture: &Conjecture,
    values: &[Object],
    console: &Console,
) -> Result<(), Fatal> {
    if output.draw
        && let Some(forest) = forest("", conjecture, values).without_atoms()
    {
        let lines = forest.terminal_lines().join("\n    ");
        console.result(&format_args!("\n    {lines}\n"))?;
    }
    Ok(())
}

/// Insists on the extension, so that `--report a.lisp b.lisp` is not taken to name a report.
pub fn page_path(text: &str) -> Result<PathBuf, &'static str> {
    let extension = Path::new(text).extension().map(|it| it.to_ascii_lowercase());
    let is_html = extension.is_some_and(|it| it == "html" || it == "htm");
    is_html.then(|| text.into()).ok_or("expected a file name that ends in .html")
}

pub fn write_page(
    path: &Path,
    page: &Page,
    is_whole: bool,
    console: &Console,
) -> Result<(), Fatal> {
    let mut warnings = Vec::new();
    if !is_whole || console.interrupt().is_raised() {
        warnings.push("The run was cut short, so later conjectures may be missing.");
    }
    if console.status() == Status::BadInput {
        warnings.push("Some input could not be used, so conjectures may be missing. The run's error messages say why.");
    }
    output::write(path, Kind::Page, page.html(&warnings))
}
