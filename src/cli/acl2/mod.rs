//! Work that the installed ACL2 does for us.

pub mod leftovers;
pub mod process;
