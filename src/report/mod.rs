//! Results as text, as JSON, as pictures and as a web page.

pub mod advice;
pub mod alloy;
pub mod answer;
mod diagnostic;
pub mod episode;
mod finding;
pub mod html;
pub mod json;
pub mod junit;
pub mod ledger;
mod lists;
pub mod parts;
pub mod picture;
mod result;
pub mod scope;
pub mod spread;
pub mod summary;
pub mod table;
pub mod text;
mod voice;

pub use crate::source::printable;
pub use diagnostic::{Severity, render};
pub use finding::Audited;
pub use result::{Heading, Label, Report, Searched, Verdict};
pub use voice::Voice;
