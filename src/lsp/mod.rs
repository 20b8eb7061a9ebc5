//! The language server, a thin client of `checking`.
//!
//! One thread talks to the editor, and knows only plain data: each document's text, and the latest
//! analysis of it. Another checks, and is interrupted by every edit. A request is answered from an
//! analysis of the present text, and waits until that has come far enough.

mod analysis;
mod analyst;
mod answers;
mod document;
mod fixes;
mod interrupt;
mod notes;
mod position;
mod server;
mod worker;

pub use server::{Ending, serve};
