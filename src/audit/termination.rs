//! Recursion that does not decrease its measure, or never ends.

use super::{Auditor, Inputs};
use crate::load::OwnFunction;

pub struct Fault {
    pub inputs: Inputs,
}

pub fn of_function(_auditor: &mut Auditor, _function: &OwnFunction) -> Option<Fault> {
    None
}
