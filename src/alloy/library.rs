//! `alloy-lib`, embedded.

/// A module of the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LibraryModule {
    /// What follows `open`. With `.als`, it is also the file's path from the model's folder.
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! module {
    ($name:literal) => {
        LibraryModule {
            name: $name,
            text: include_str!(concat!("../../alloy-lib/", $name, ".als")),
        }
    };
}

pub const MODULES: &[LibraryModule] = &[
    module!("acl2/alists"),
    module!("acl2/atoms"),
    module!("acl2/constree"),
    module!("acl2/equality"),
    module!("acl2/lists"),
    module!("acl2/preorder"),
    module!("acl2/sets"),
    module!("util/boolean"),
    module!("util/graph"),
    module!("util/integer"),
    module!("util/natural"),
    module!("util/ordering"),
    module!("util/relation"),
    module!("util/seqrel"),
    module!("util/sequence"),
    module!("util/sequniv"),
    module!("util/ternary"),
    module!("util/time"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_have_their_names_and_open_only_each_other() {
        for module in MODULES {
            assert!(module.text.contains(&format!("\nmodule {}", module.name)));
            for opened in module.text.lines().filter_map(|line| line.strip_prefix("open ")) {
                assert!(MODULES.iter().any(|other| opened.starts_with(other.name)), "{opened}");
            }
        }
    }
}
