//! Words for a failed `check=` or `check`.

use itertools::Itertools;
use serde_json::json;

use super::{Account, guard};
use crate::audit::Inputs;
use crate::audit::test::Fault;
use crate::report::{Wording, text};

static NO_INPUTS: Inputs = Vec::new();

pub fn account<'a>(fault: &'a Fault, wording: &Wording) -> Account<'a> {
    let sides = match fault {
        Fault::Values(sides) => sides,
        Fault::Breach(breach) => {
            let account = guard::account(breach, "contract", wording);
            return Account { headline: format!("fails: it {}", account.headline), ..account };
        }
    };
    let mut rows =
        sides.iter().map(|(form, it)| (wording.form(form), wording.value(it))).collect_vec();
    for ((form, value), role) in rows.iter_mut().skip(1).zip(["expected value", "tolerance"]) {
        if form == value {
            *form = format!("the {role}");
        }
    }
    let mut lines = text::aligned(&rows);
    match &sides[..] {
        [(_, a), (_, b)] => lines.extend(text::difference(a, b, wording)),
        [(_, value)] if !value.is_nil() => lines.push("note: check needs t itself".to_owned()),
        _ => {}
    }
    let keys = json!({
        "forms": sides.iter().map(|(form, _)| wording.exact(form)).collect_vec(),
        "values": sides.iter().map(|(_, value)| wording.computed(value)).collect_vec(),
    });
    Account { headline: "fails".to_owned(), inputs: &NO_INPUTS, lines, keys }
}
