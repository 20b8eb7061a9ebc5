//! A fault in the user's input, with its place and cause.

use super::{Place, Sources};

#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    /// The cause, in lower case and without a full stop.
    pub message: String,
    /// The start of the offending form.
    pub place: Option<Place>,
    /// Other places that bear on it, each with a label.
    pub related: Vec<(Place, String)>,
    /// What would fix it.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>, place: impl Into<Option<Place>>) -> Diagnostic {
        Diagnostic { message: message.into(), place: place.into(), related: Vec::new(), help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    pub fn with_related(mut self, place: Option<Place>, label: impl Into<String>) -> Diagnostic {
        self.related.extend(place.map(|place| (place, label.into())));
        self
    }

    /// Place, cause and fix on one line.
    pub fn summary(&self, sources: &Sources) -> String {
        let place = self.place.map(|place| format!("{}: ", sources.locate(place)));
        let help = self.help.as_ref().map(|help| format!("; {help}"));
        format!("{}{}{}", place.unwrap_or_default(), self.message, help.unwrap_or_default())
    }
}
