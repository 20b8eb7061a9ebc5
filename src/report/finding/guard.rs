//! Words for a fault of guard.

use serde_json::json;

use super::Account;
use crate::audit::guard::Fault;
use crate::report::Voice;

/// `noun` is "contract" or "guard".
pub fn account<'a>(fault: &'a Fault, _noun: &str, _voice: &Voice) -> Account<'a> {
    Account {
        headline: "fails".to_owned(),
        inputs: &fault.inputs,
        lines: Vec::new(),
        keys: json!({}),
    }
}
