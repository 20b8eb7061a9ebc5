//! All that the command line does differently on Unix and on Windows.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod host;

pub use host::*;

use crate::checking::DEFAULT_MEGABYTES;

/// As a shell reports a process that Ctrl-C has ended.
pub const INTERRUPTED: i32 = 130;

pub fn default_megabytes() -> u64 {
    // Stacks and the allocator's arenas take much address space that holds nothing.
    address_space().map_or(u64::MAX, |bytes| (bytes / 3) >> 20).min(DEFAULT_MEGABYTES)
}
