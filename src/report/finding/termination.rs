//! Words for a fault of termination.

use serde_json::json;

use super::Account;
use crate::audit::termination::Fault;
use crate::report::Voice;

pub fn account<'a>(fault: &'a Fault, _voice: &Voice) -> Account<'a> {
    Account {
        headline: "fails".to_owned(),
        inputs: &fault.inputs,
        lines: Vec::new(),
        keys: json!({}),
    }
}
