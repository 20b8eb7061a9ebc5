//! The scope of every signature, derived from what a command says by the Analyzer's rules.

use std::ops::RangeInclusive;

use crate::alloy::model::{AlloyMultiplicity, Model, Parent, Scopes, SigId, SigScope};
use crate::source::{Diagnostic, Place};

const DEFAULT_SCOPE: usize = 3;
const DEFAULT_BITWIDTH: usize = 4;
const DEFAULT_STEPS: usize = 10;
const DEFAULT_SEQ: usize = 4;
const MAX_BITWIDTH: usize = 30;

/// The signatures that `extends` arranges in a tree below `univ`, without the built-ins.
#[derive(Clone)]
pub struct SigTree {
    pub children: Vec<Vec<SigId>>,
    /// Parents come before their children.
    pub downwards: Vec<SigId>,
}

impl SigTree {
    pub fn of(model: &Model) -> SigTree {
        let mut children = vec![Vec::new(); model.sigs.len()];
        for sig in (0..model.sigs.len()).map(SigId).filter(|sig| !sig.is_builtin()) {
            if let Parent::Extends(parent) = model[sig].parent {
                children[parent.0].push(sig);
            }
        }
        let (mut pending, mut downwards) = (vec![SigId::UNIV], Vec::new());
        while let Some(sig) = pending.pop() {
            downwards.extend((!sig.is_builtin()).then_some(sig));
            pending.extend(children[sig.0].iter().rev());
        }
        SigTree { children, downwards }
    }

    pub fn top_level(&self) -> &[SigId] {
        &self.children[SigId::UNIV.0]
    }
}

/// How many atoms each signature may have.
#[derive(Clone)]
pub struct Sizes {
    /// By signature; 0 for built-ins and subset signatures.
    pub most: Vec<usize>,
    pub is_exact: Vec<bool>,
    pub bitwidth: u32,
    pub max_seq: usize,
    /// The least number of strings.
    pub strings: usize,
}

/// The scopes of a command, once all is derived.
#[derive(Clone, Debug)]
pub struct UsedScope {
    /// Each name with its most atoms, and whether it has just that many. A `one sig` is left out.
    pub sigs: Vec<(String, usize, bool)>,
    pub bitwidth: u32,
    /// If the model has sequences.
    pub max_seq: Option<usize>,
    pub steps: Option<RangeInclusive<usize>>,
}

impl UsedScope {
    pub fn of(model: &Model, sizes: &Sizes, steps: Option<RangeInclusive<usize>>) -> UsedScope {
        let scoped = (0..model.sigs.len()).map(SigId).filter(|&id| {
            let sig = &model[id];
            let is_one = sig.multiplicity == AlloyMultiplicity::One && !sig.is_variable;
            !id.is_builtin() && !is_one && !sig.is_enum && matches!(sig.parent, Parent::Extends(_))
        });
        let sigs =
            scoped.map(|id| (name(model, id).into(), sizes.most[id.0], sizes.is_exact[id.0]));
        let strings = (sizes.strings > 0).then(|| ("String".into(), sizes.strings, true));
        let max_seq = model.has_sequences.then_some(sizes.max_seq);
        UsedScope { sigs: sigs.chain(strings).collect(), bitwidth: sizes.bitwidth, max_seq, steps }
    }
}

/// How many states a lasso may have.
pub fn steps(scopes: &Scopes) -> Result<RangeInclusive<usize>, Diagnostic> {
    let Some(steps) = scopes.steps else { return Ok(1..=DEFAULT_STEPS) };
    steps.most.map(|most| steps.least..=most).ok_or_else(|| {
        let cause = format!("an unbounded `{}.. steps` is not supported", steps.least);
        Diagnostic::new(cause, steps.place)
            .with_help("it needs a complete model checker; give a bound, as in `20 steps`")
    })
}

pub fn derive(
    model: &Model,
    hierarchy: &SigTree,
    scopes: &Scopes,
    place: Option<Place>,
) -> Result<Sizes, Diagnostic> {
    let mut known = vec![None; model.sigs.len()];
    let mut is_exact: Vec<bool> = model.sigs.iter().map(|sig| sig.is_exact).collect();
    for scope in &scopes.sigs {
        admit(model, scope)?;
        if known[scope.sig.0].replace(scope.count).is_some_and(|other| other != scope.count) {
            let cause = format!("`{}` already has another scope", name(model, scope.sig));
            return Err(Diagnostic::new(cause, scope.place));
        }
        is_exact[scope.sig.0] |= scope.exactly;
    }
    let strings = known[SigId::STRING.0].take().unwrap_or(0);
    // A `var one sig` may be another atom in each state.
    for &sig in hierarchy.downwards.iter().filter(|sig| !model[**sig].is_variable) {
        match model[sig].multiplicity {
            AlloyMultiplicity::One => (known[sig.0], is_exact[sig.0]) = (Some(1), true),
            AlloyMultiplicity::Lone => _ = known[sig.0].get_or_insert(1),
            AlloyMultiplicity::Set | AlloyMultiplicity::Some => {}
        }
    }
    let overall = scopes.overall.or(scopes.sigs.is_empty().then_some(DEFAULT_SCOPE));
    while balance_abstract_sigs(model, hierarchy, &mut known) {}
    for &sig in hierarchy.top_level() {
        let default = if model[sig].is_enum { Some(0) } else { overall };
        known[sig.0] = Some(known[sig.0].or(default).ok_or_else(|| {
            Diagnostic::new(format!("the command gives no scope for `{}`", name(model, sig)), place)
                .with_help("give it one, or give all signatures one with `for N but ...`")
        })?);
    }
    while balance_abstract_sigs(model, hierarchy, &mut known) {}
    for &parent in &hierarchy.downwards {
        for child in &hierarchy.children[parent.0] {
            known[child.0] = known[child.0].or(known[parent.0]);
        }
    }
    let (bitwidth, max_seq) = integers(scopes, place)?;
    let most = known.into_iter().map(|most| most.unwrap_or(0)).collect();
    Ok(Sizes { most, is_exact, bitwidth, max_seq, strings })
}

/// An abstract signature's scope is the sum of its children's. Fills in each such sum that lacks
/// just one number, and says whether there was any.
fn balance_abstract_sigs(model: &Model, hierarchy: &SigTree, known: &mut [Option<usize>]) -> bool {
    let mut changed = false;
    for parent in (0..model.sigs.len()).filter(|&sig| model.sigs[sig].is_abstract) {
        let children = &hierarchy.children[parent];
        let sum = children.iter().filter_map(|child| known[child.0]).fold(0, usize::saturating_add);
        let open: Vec<&SigId> = children.iter().filter(|child| known[child.0].is_none()).collect();
        match (known[parent], &open[..]) {
            (None, []) if !children.is_empty() => known[parent] = Some(sum),
            (Some(whole), [child]) => known[child.0] = Some(whole.saturating_sub(sum)),
            _ => continue,
        }
        changed = true;
    }
    changed
}

fn admit(model: &Model, scope: &SigScope) -> Result<(), Diagnostic> {
    let sig = &model[scope.sig];
    let fault = match (sig.multiplicity, scope.count) {
        _ if scope.sig == SigId::STRING && !scope.exactly => "needs `exactly` in its scope",
        _ if matches!(sig.parent, Parent::Subset { .. }) => {
            "is a subset signature, so it has no scope of its own"
        }
        _ if sig.is_enum => "is an enum, so its members are its scope",
        (AlloyMultiplicity::One, 0) if sig.is_variable => {
            "is a `one sig`, so its scope must be at least 1"
        }
        (AlloyMultiplicity::One | AlloyMultiplicity::Lone, _) if sig.is_variable => return Ok(()),
        (AlloyMultiplicity::One, 0 | 2..) => "is a `one sig`, so its scope must be 1",
        (AlloyMultiplicity::Lone, 2..) => "is a `lone sig`, so its scope must be 0 or 1",
        (AlloyMultiplicity::Some, 0) => "is a `some sig`, so its scope must be at least 1",
        _ => return Ok(()),
    };
    Err(Diagnostic::new(format!("`{}` {fault}", name(model, scope.sig)), scope.place))
}

/// The bit width and the longest sequence.
fn integers(scopes: &Scopes, place: Option<Place>) -> Result<(u32, usize), Diagnostic> {
    let bitwidth = scopes.bitwidth.unwrap_or(DEFAULT_BITWIDTH);
    if bitwidth > MAX_BITWIDTH {
        let cause = format!("a bit width of {bitwidth} is more than the most, {MAX_BITWIDTH}");
        return Err(Diagnostic::new(cause, place));
    }
    let greatest = (1 << bitwidth.saturating_sub(1)) - 1;
    let max_seq = scopes.seq.unwrap_or(scopes.overall.unwrap_or(DEFAULT_SEQ).min(greatest));
    if max_seq > greatest {
        let cause =
            format!("{bitwidth}-bit integers allow sequences of at most {greatest} elements");
        return Err(Diagnostic::new(cause, place).with_help("raise the scope of `Int`"));
    }
    Ok((bitwidth as u32, max_seq))
}

/// As the main module writes it.
pub fn name(model: &Model, sig: SigId) -> &str {
    let label = &model[sig].label;
    label.strip_prefix("this/").unwrap_or(label)
}
