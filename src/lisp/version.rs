//! The releases of ACL2 that Pythia tells apart.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// Also stands for the releases before it.
    V8_5,
    /// Also stands for the releases after it.
    V8_6,
}

impl Version {
    pub const ALL: [Version; 2] = [Version::V8_5, Version::V8_6];
    pub const NEWEST: Version = Version::V8_6;

    /// The release that `text` names, as in `ACL2 Version 8.5` or `/usr/lib/acl2-8.5dfsg`.
    pub fn named_in(text: &str) -> Option<Version> {
        let text = text.to_ascii_lowercase();
        let after = |mark| text.split(mark).skip(1);
        after("acl2 version ").chain(after("acl2-")).find_map(|rest| {
            let (major, rest) = rest.split_once('.')?;
            let minor = rest.split(|it: char| !it.is_ascii_digit()).next()?;
            let release: (u32, u32) = (major.parse().ok()?, minor.parse().ok()?);
            Some(if release < (8, 6) { Version::V8_5 } else { Version::V8_6 })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Version::{self, V8_5, V8_6};

    #[test]
    fn a_release_counts_as_the_nearest_that_is_known() {
        let texts =
            ["ACL2 Version 7.9(r)", "/a/acl2-x/acl2-8.5dfsg", "ACL2 Version 8.10", "acl2-s"];
        assert_eq!(texts.map(Version::named_in), [Some(V8_5), Some(V8_5), Some(V8_6), None]);
    }
}
