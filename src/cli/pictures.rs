//! The flags that ask for pictures and for the HTML report, and what they write.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Fatal;
use super::arguments::{Format, Output};
use super::emit::{Emitted, FileNames};
use super::output::Kind;
use crate::report::picture::Picture;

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

pub fn refuse_drawing_in_json(output: &Output) -> Result<(), Fatal> {
    if output.draw && output.format == Format::Json {
        let cause = "`--draw` needs `--format text`; with JSON, use `--emit-svg` or `--emit-dot`";
        return Err(Fatal::Usage(cause.to_owned()));
    }
    Ok(())
}

/// Insists on the extension, so that `--report a.lisp b.lisp` is not taken to name a report.
pub fn page_path(text: &str) -> Result<PathBuf, &'static str> {
    let extension = Path::new(text).extension().map(|it| it.to_ascii_lowercase());
    let is_html = extension.is_some_and(|it| it == "html" || it == "htm");
    is_html.then(|| text.into()).ok_or("expected a file name that ends in .html")
}
