//! Models that must load, and the errors of those that must not.

use super::*;
use crate::alloy::library::MODULES;

#[test]
fn every_embedded_module_loads() {
    for module in MODULES {
        let sources = Sources::default();
        let file = sources.add(module.name, module.text.into());
        let error = load(file, None, &sources, false).err();
        assert_eq!(error.map(|error| error.summary(&sources)), None);
    }
}
