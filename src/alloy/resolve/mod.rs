//! From source text to a [`Model`]: modules, names and types.

use std::path::Path;
use std::sync::Arc;

use super::model::Model;
use crate::lisp::{Diagnostic, SourceFile, Sources};

/// Reads the model in `file`. `open` looks in `folder`, then in the embedded library. `legacy`
/// accepts calls written `f(x)`.
pub fn load(
    file: Arc<SourceFile>,
    _folder: Option<&Path>,
    _sources: &Sources,
    _legacy: bool,
) -> Result<Model, Diagnostic> {
    Err(Diagnostic::new("Alloy models cannot be read yet", file.place(0)))
}
