//! Words, JSON and pictures for records, and a sink for each format. Nothing here decides an outcome.

pub mod advice;
pub mod alloy;
pub mod answer;
pub mod diagnosis;
mod diagnostic;
pub mod episode;
pub mod finding;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod lines;
mod lists;
pub mod parts;
pub mod patch;
pub mod picture;
pub mod prose;
mod reading;
pub mod scope;
pub mod spread;
pub mod summary;
pub mod table;
pub mod text;
mod wording;

pub use diagnostic::{Diagnostics, Severity, render};
pub use wording::Wording;
