//! A conjecture split into its conjuncts and cases. It is false exactly when some part is.

use super::{Conjecture, Term, TermKind};
use crate::budget::deep;
use crate::lisp::sym;

/// What would give more parts is left whole.
const MAX_PARTS: usize = 32;

#[derive(Clone, Debug)]
pub struct ConjecturePart {
    /// What sets its case apart from the others.
    pub case: Vec<Term>,
    pub claim: Term,
    /// It assumes the hypotheses, the case, and the conjuncts before the claim.
    pub conjecture: Conjecture,
}

#[derive(Clone, Default)]
struct Premises {
    /// In the order of evaluation, since a later term may have a value only if the earlier ones hold.
    assumed: Vec<Term>,
    case: Vec<Term>,
}

impl Premises {
    fn assuming(mut self, term: &Term) -> Premises {
        self.assumed.push(term.clone());
        self
    }

    fn in_case(&self, term: &Term) -> Premises {
        let mut premises = self.clone().assuming(term);
        premises.case.push(term.clone());
        premises
    }
}

impl Conjecture {
    /// At least one.
    pub fn parts(&self) -> Vec<ConjecturePart> {
        let mut claims = vec![(Premises::default(), self.conclusion.clone())];
        let mut at = 0;
        while at < claims.len() && claims.len() < MAX_PARTS {
            match self.divide(&claims[at].0, &claims[at].1) {
                Some(pieces) => _ = claims.splice(at..=at, pieces),
                None => at += 1,
            }
        }
        let cases = self.cases(MAX_PARTS / claims.len());
        let part = |outer: &Premises, (inner, claim): &(Premises, Term)| {
            let assumed = Term::and(outer.assumed.iter().chain(&inner.assumed).cloned());
            let formula = Term::implies(assumed, claim.clone());
            let conjecture = Conjecture {
                interpretations: self.interpretations.clone(),
                ..Conjecture::new(self.world.clone(), self.package.clone(), formula)
            };
            ConjecturePart {
                case: [&outer.case[..], &inner.case].concat(),
                claim: claim.clone(),
                conjecture,
            }
        };
        cases.iter().flat_map(|case| claims.iter().map(move |claim| part(case, claim))).collect()
    }

    /// The hypotheses, with one disjunct in place of each disjunction.
    fn cases(&self, most: usize) -> Vec<Premises> {
        self.hypotheses.iter().fold(vec![Premises::default()], |cases, hypothesis| {
            let disjuncts = disjuncts(hypothesis);
            if disjuncts.len() == 1 || cases.len() * disjuncts.len() > most {
                return cases.into_iter().map(|case| case.assuming(hypothesis)).collect();
            }
            let mut divided = Vec::new();
            for mut case in cases {
                for disjunct in &disjuncts {
                    divided.push(case.in_case(disjunct));
                    case = case.assuming(&negated(disjunct));
                }
            }
            divided
        })
    }

    /// One step of splitting: one or two claims that together say the same.
    fn divide(&self, context: &Premises, claim: &Term) -> Option<Vec<(Premises, Term)>> {
        let both = |first: &Term, second: &Term| {
            vec![
                (context.clone(), first.clone()),
                (context.clone().assuming(first), second.clone()),
            ]
        };
        let by_cases = |test: &Term, then: &Term, otherwise: &Term| {
            let cases = [(test.clone(), then), (negated(test), otherwise)];
            let open = cases.into_iter().filter(|(_, claim)| !claim.is_t());
            open.map(|(case, claim)| (context.in_case(&case), claim.clone())).collect::<Vec<_>>()
        };
        let pieces = match claim.kind() {
            TermKind::If([test, then, otherwise]) => match (then.is_nil(), otherwise.is_nil()) {
                (false, true) if then.is_t() => vec![(context.clone(), test.clone())],
                (false, true) => both(test, then),
                (true, _) if otherwise.is_t() => match test.kind() {
                    TermKind::Or([first, second]) => both(&negated(first), &negated(second)),
                    _ => return None,
                },
                (true, _) => both(&negated(test), otherwise),
                (false, false) => by_cases(test, then, otherwise),
            },
            TermKind::Call(id, sides)
                if self.world.function(*id).built_in
                    && self.world.function(*id).name == sym!("IFF") =>
            {
                by_cases(&sides[0], &sides[1], &negated(&sides[1]))
            }
            TermKind::Let(bindings, body) => {
                let under = |term: &Term| term.clone().under(bindings);
                let lift = |(inner, claim): (Premises, Term)| {
                    let mut context = context.clone();
                    context.assumed.extend(inner.assumed.iter().map(under));
                    context.case.extend(inner.case.iter().map(under));
                    (context, under(&claim))
                };
                deep(|| self.divide(&Premises::default(), body))?.into_iter().map(lift).collect()
            }
            _ => return None,
        };
        Some(pieces).filter(|pieces: &Vec<_>| !pieces.is_empty())
    }
}

fn disjuncts(term: &Term) -> Vec<Term> {
    deep(|| match term.kind() {
        TermKind::Or(sides) => sides.iter().flat_map(disjuncts).collect(),
        TermKind::Let(bindings, body) => {
            disjuncts(body).into_iter().map(|it| it.under(bindings)).collect()
        }
        _ => vec![term.clone()],
    })
}

/// As a test: a double negation is dropped.
fn negated(term: &Term) -> Term {
    match term.kind() {
        TermKind::If([test, then, otherwise]) if then.is_nil() && otherwise.is_t() => test.clone(),
        _ => Term::negation(term.clone()),
    }
}
