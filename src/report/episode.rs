//! An episode as JSON, for the agents of `pythia env` and of `--policy`.

use serde_json::{Value, json};

use super::json::assignment;
use crate::lisp::Object;
use crate::logic::{Conjecture, FunctionId, Term, TermKind};
use crate::search::{Episode, Features, Tactic};

const PROTOCOL_VERSION: u32 = 1;

/// The first line that an agent gets.
pub fn greeting(actions: &[Tactic]) -> Value {
    let (names, shares): (Vec<_>, Vec<_>) =
        actions.iter().map(|it| (it.name(), it.share())).unzip();
    json!({
        "pythia-env": PROTOCOL_VERSION, "actions": names, "shares": shares,
        "features": Features::names(),
    })
}

/// Lists are in the order of `actions`.
pub fn info(episode: &Episode, actions: &[Tactic]) -> Value {
    let each =
        |value: &dyn Fn(Tactic) -> Value| actions.iter().map(|it| value(*it)).collect::<Value>();
    let findings = episode.findings();
    let mut info = json!({
        "units": findings.units,
        "spent": each(&|it| episode.spent(it).into()),
        "available": each(&|it| episode.is_available(it).into()),
    });
    if let Some(first) = findings.counterexamples.first() {
        info["verdict"] = "counterexample".into();
        info["bindings"] = assignment(&episode.goal().conjecture, &first.values).bindings.into();
    } else if episode.is_solved() {
        info["verdict"] = "none-in-scope".into();
    }
    info
}

fn own_functions(conjecture: &Conjecture) -> Vec<FunctionId> {
    let mut reached = conjecture.world.reachable(&conjecture.formula);
    reached.retain(|id| !conjecture.world.function(*id).built_in);
    reached
}

/// The formula, then the user's definitions that it reaches, one a line.
pub fn text(conjecture: &Conjecture) -> String {
    let (world, printer) = (&conjecture.world, conjecture.package.printer());
    let definitions = own_functions(conjecture).into_iter().filter_map(|id| {
        let function = world.function(id);
        let formals = Object::list(function.formals.iter().copied().map(Object::from));
        let parts = [function.name.into(), formals, world.form_of(function.body()?)];
        Some(Object::form(crate::lisp::sym!("DEFUN"), parts))
    });
    let forms = [world.form_of(&conjecture.formula)].into_iter().chain(definitions);
    forms.map(|form| printer.print(&form) + "\n").collect()
}

/// Node 0 is the formula. An edge is `[parent, child, position]`; one of position -1 leads from a
/// call of a user's function to that function's body.
pub fn graph(conjecture: &Conjecture) -> Value {
    let (world, printer) = (&conjecture.world, conjecture.package.printer().abbreviated(80));
    let own = own_functions(conjecture);
    let bodies: Vec<_> =
        own.iter().filter_map(|id| Some((*id, world.function(*id).body()?))).collect();
    let mut terms: Vec<&Term> =
        [&conjecture.formula].into_iter().chain(bodies.iter().map(|it| it.1)).collect();
    let (mut nodes, mut edges) = (Vec::new(), Vec::new());
    while let Some(term) = terms.get(nodes.len()).copied() {
        let at = nodes.len();
        let (kind, label) = match term.kind() {
            TermKind::Var(name) => ("variable", printer.print(&(*name).into())),
            TermKind::Quote(value) => ("constant", printer.print(value)),
            TermKind::If(_) => ("if", "IF".to_owned()),
            TermKind::Or(_) => ("or", "OR".to_owned()),
            TermKind::Let(bound, _) => {
                ("let", printer.print(&Object::list(bound.iter().map(|it| it.0.into()))))
            }
            TermKind::Primitive(primitive, _) => ("primitive", primitive.name().to_owned()),
            TermKind::Call(id, _) => {
                edges.extend(
                    bodies.iter().position(|it| it.0 == *id).map(|body| json!([at, 1 + body, -1])),
                );
                let function = world.function(*id);
                (
                    if function.built_in { "built-in" } else { "call" },
                    printer.print(&function.name.into()),
                )
            }
        };
        nodes.push(json!({"kind": kind, "label": label}));
        for (position, child) in term.children().enumerate() {
            edges.push(json!([at, terms.len(), position]));
            terms.push(child);
        }
    }
    json!({"nodes": nodes, "edges": edges})
}
