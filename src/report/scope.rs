//! A covered scope in words: conses and bits for ACL2, lengths and ranges for ACL2s.

use indexmap::IndexMap;
use itertools::Itertools;
use num_bigint::BigInt;

use super::Wording;
use crate::budget::Meter;
use crate::lisp::{Object, Symbol};
use crate::load::template::PRIVATE;
use crate::logic::RecastKind;
use crate::search::{Coverage, Goal, ModelScope, Searched};
use crate::shape::{AtomKind, ShapeId, Shapes};

/// Wider ranges are easier to read in bits.
const MAX_SPELLED_BITWIDTH: u32 = 32;

/// As [`words`], with the readings of open functions that it holds for.
pub fn of_search(Searched { goal, findings, .. }: &Searched, coverage: &Coverage) -> String {
    let Some(ModelScope::Carriers { elements, .. }) = findings.models else {
        return words(goal, coverage);
    };
    match coverage.scope.conses.iter().max() {
        None | Some(0) => format!("in models of up to {elements} elements"),
        Some(most) => format!("in models of up to {elements} elements, with lists of up to {most}"),
    }
}

/// What became of open functions in a scope.
pub fn models(Searched { goal, findings, .. }: &Searched, coverage: &Coverage) -> Vec<String> {
    let wording = Wording::of(&goal.conjecture);
    let names = |all: &[Symbol]| all.iter().map(|it| wording.name(*it)).join(", ");
    match &findings.models {
        None => Vec::new(),
        Some(ModelScope::Carriers { functions, .. }) => vec![
            format!(
                "{} ranged over all legal tables on those elements that treat every other object alike",
                names(functions)
            ),
            "the elements were the integers from 0, and atoms that it mentions".to_owned(),
        ],
        Some(ModelScope::Tables { constants, tables }) => {
            let each = constants.iter().map(|it| wording.call(*it, &[])).join(", ");
            let size = if coverage.complete {
                ""
            } else {
                ": 1 cons for the default, and 2 for each entry"
            };
            let lines = [
                (constants, format!("{each} ranged over all legal values, as a variable does")),
                (tables, format!("{} ranged over all legal tables{size}", names(tables))),
            ];
            lines.into_iter().filter(|it| !it.0.is_empty()).map(|it| it.1).collect()
        }
    }
}

/// A variable that stands for an open function has words for a name.
pub fn subject(name: Symbol, otherwise: impl FnOnce(Symbol) -> String) -> String {
    if name.package_name() == PRIVATE { name.name().to_owned() } else { otherwise(name) }
}

/// How far a claim reaches, as in "with up to 3 conses and 4-bit integers".
pub fn words(goal: &Goal, coverage: &Coverage) -> String {
    let (wording, menus) = (Wording::of(&goal.conjecture), functions(goal));
    let mut each = menus.iter().map(|(name, menu)| {
        format!("{} is one of {} small functions", wording.name(*name), menu.len())
    });
    match menus.len() {
        0 => sizes(goal, coverage),
        all if all == goal.conjecture.variables.len() || coverage.complete => {
            format!("where {}", each.join(" and "))
        }
        _ => format!("{}, where {}", sizes(goal, coverage), each.join(" and ")),
    }
}

/// The variables that are applied, each with the functions that it ranged over.
pub fn functions(goal: &Goal) -> &[(Symbol, Vec<Object>)] {
    match goal.conjecture.hints.as_ref().and_then(|it| it.replacement.as_ref()).map(|it| &it.kind) {
        Some(RecastKind::Functions(menus)) => menus,
        _ => &[],
    }
}

fn sizes(goal: &Goal, coverage: &Coverage) -> String {
    let wording = Wording::of(&goal.conjecture);
    if coverage.complete {
        return "of any size".to_owned();
    }
    if wording.is_acl2s() && !has_sparse_arrays(goal) {
        return in_lengths(goal, coverage, &wording);
    }
    let sizes = match coverage.scope.conses.iter().all_equal_value() {
        Ok(count) => conses(*count),
        Err(_) => {
            let each = goal.conjecture.variables.iter().zip(&coverage.scope.conses);
            each.map(|(name, count)| {
                format!("{} in {}", conses(*count), subject(*name, |it| wording.name(it)))
            })
            .join(", ")
        }
    };
    format!("with up to {sizes} and {}-bit integers", coverage.scope.bitwidth)
}

pub fn has_sparse_arrays(goal: &Goal) -> bool {
    sparse_arrays(goal).is_some()
}

fn sparse_arrays(goal: &Goal) -> Option<&[Object]> {
    match &goal.conjecture.hints.as_ref()?.replacement.as_ref()?.kind {
        RecastKind::Sparse { arrays, .. } => Some(arrays),
        _ => None,
    }
}

/// How the scope counts large arrays. It names them, since others may count in full.
pub fn arrays(goal: &Goal, coverage: &Coverage) -> Option<String> {
    let arrays = sparse_arrays(goal).filter(|_| !coverage.complete)?;
    let printer = goal.conjecture.package.printer().lower_case();
    Some(format!(
        "{} {} counts as 1 cons, and 2 for each cell that differs from its other cells",
        if arrays.len() == 1 { "the array" } else { "each of the arrays" },
        arrays.iter().map(|it| printer.print(it)).join(", ")
    ))
}

/// What the scope holds besides integers and symbols, if it is not complete.
pub fn other_atoms(goal: &Goal) -> Option<String> {
    let (wording, kinds) = (Wording::of(&goal.conjecture), &goal.alphabet.kinds);
    if !wording.is_acl2s() {
        let samples =
            kinds.iter().flat_map(|kind| kind.samples()).map(|it| wording.form(&it)).join(" ");
        return (!kinds.is_empty()).then(|| format!("other atoms covered: {samples}"));
    }
    let shapes = goal.shapes(&Meter::unlimited());
    let atoms = || shapes.reachable().map(|id| &shapes[id].atoms);
    atoms().find(|atoms| atoms.ratios || atoms.integers.is_some())?;
    Some(match atoms().any(|atoms| atoms.ratios) {
        true if kinds.contains(&AtomKind::Ratios) => {
            let is_ratio = |atom: &Object| atom.is_rational() && !atom.is_integer();
            let ratios = goal.alphabet.leaves(&goal.bounds).into_iter().filter(is_ratio);
            format!("rationals were tried too: {}", ratios.map(|it| wording.form(&it)).join(" "))
        }
        true => "no other rationals were tried: nothing here tells them from symbols".to_owned(),
        false => "no other rationals were tried: the hypotheses allow none".to_owned(),
    })
}

fn conses(count: usize) -> String {
    format!("{count} cons{}", if count == 1 { "" } else { "es" })
}

fn in_lengths(goal: &Goal, coverage: &Coverage, wording: &Wording) -> String {
    let shapes = goal.shapes(&Meter::unlimited());
    let mut groups = IndexMap::<String, Vec<String>>::new();
    let variables = goal.conjecture.variables.iter().zip(&shapes.variables);
    for ((name, shape), most) in variables.zip(&coverage.scope.conses) {
        if let Some(size) = size(shapes, *shape, *most) {
            groups.entry(size).or_default().push(subject(*name, |it| wording.name(it)));
        }
    }
    let has_several = groups.len() > 1;
    let sizes = groups.into_iter().map(|(size, names)| match has_several {
        true => format!("{size} ({})", names.join(", ")),
        false => size,
    });
    let has_integers = shapes.reachable().any(|id| shapes[id].atoms.integers.is_some());
    let integers = has_integers.then(|| match coverage.scope.bitwidth {
        bits if bits > MAX_SPELLED_BITWIDTH => format!("integers of {bits} bits"),
        bits => {
            let half = BigInt::from(1) << bits.saturating_sub(1);
            format!("integers from {} to {}", -&half, &half - 1)
        }
    });
    match sizes.chain(integers).collect_vec().split_last() {
        None => "with the constants that it mentions, and a few others".to_owned(),
        Some((only, [])) => format!("with {only}"),
        Some((last, others)) => format!("with {} and {last}", others.join(", ")),
    }
}

/// The values of `shape` that surely have at most `most` conses; `None` if all do.
fn size(shapes: &Shapes, shape: ShapeId, most: usize) -> Option<String> {
    if shapes.max_conses(shape).is_some_and(|all| all <= most) {
        return None;
    }
    let lists = |length: usize, noun: &str| {
        format!("lists of up to {length} {noun}{}", if length == 1 { "" } else { "s" })
    };
    let Some(elements) = shapes.list_elements(shape).filter(|_| shapes[shape].is_list_like) else {
        return Some(format!("values of up to {}", conses(most)));
    };
    let largest =
        elements.iter().try_fold(0, |so_far, id| Some(shapes.max_conses(*id)?.max(so_far)));
    Some(match largest {
        Some(largest) if most > largest => lists(most / (1 + largest), "element"),
        None if elements.contains(&Shapes::ANY) => lists(most, "atom"),
        _ => format!("lists of up to {} in all", conses(most)),
    })
}
