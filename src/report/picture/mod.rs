//! Pictures of cons trees and of Alloy instances: for the terminal, as DOT and as SVG.

mod boxes;
mod canvas;
mod dot;
mod graph;
mod instance;
mod layered;
mod terminal;
mod trace;
mod tree;

pub use canvas::STYLE;
use graph::Graph;
pub use trace::Filmstrip;
pub use tree::Forest;

use crate::source::printable;

/// A longer label is cut off.
const MAX_LABEL: usize = 40;

pub trait Picture {
    /// For Graphviz.
    fn dot(&self) -> String;

    fn canvas(&self) -> canvas::Canvas;
}

/// `text` as the content of an element or of a quoted attribute, in HTML or XML.
pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(legible(text)).into_owned()
}

/// Spells out control codes, and the two other characters that XML forbids.
fn legible(text: &str) -> String {
    printable(text).replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}

fn label(text: &str) -> String {
    cut(&legible(text), MAX_LABEL)
}

/// At most `most` characters, of which the last is `…` if any are left out.
pub fn cut(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
