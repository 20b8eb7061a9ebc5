//! Work that the installed ACL2 does for us.

pub mod install;
pub mod leftovers;
mod loading;
mod log;
pub mod process;
mod script;

pub use loading::{Through, load};
