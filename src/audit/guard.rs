//! Calls outside a guard or an input contract, and values outside an output contract.

use super::{Auditor, Inputs};
use crate::lisp::Object;
use crate::load::{Claim, OwnFunction, Test};

pub struct Fault {
    pub inputs: Inputs,
}

/// `all` are the functions of the file, in order.
pub fn is_audited(_function: &OwnFunction, _all: &[OwnFunction], _auditor: &Auditor) -> bool {
    true
}

pub fn of_function(_auditor: &mut Auditor, _function: &OwnFunction) -> Vec<Fault> {
    Vec::new()
}

pub fn of_claim(_auditor: &mut Auditor, _claim: &Claim) -> Option<Fault> {
    None
}

pub fn in_run(_auditor: &mut Auditor, _form: &Object, _test: &Test) -> Option<Fault> {
    None
}
