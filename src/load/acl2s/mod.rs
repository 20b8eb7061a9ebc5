//! The ACL2s dialect.

pub mod defdata;
