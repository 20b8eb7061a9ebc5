//! The second pass: relevant types go down the tree and pick the meanings of names.

use itertools::Itertools;

use super::node::{Draft, DraftOp, DraftState, NameMeaning};
use super::types::{AlloyType, SigProduct, is_inhabited, short};
use super::typing::{Sort, common_arities, sort_of_operand};
use super::{Resolved, Resolver};
use crate::alloy::model::{AlloyMultiplicity, AlloySetOp, TypedExprKind};
use crate::alloy::syntax::AlloyOperator;
use crate::budget::deep;
use crate::source::{Diagnostic, Place};

impl Resolver<'_> {
    /// Settles an expression whose context asks only for a sort.
    pub(super) fn settle_as(&mut self, node: &Draft, sort: Sort) -> Resolved<Draft> {
        self.require(node, sort)?;
        let settled = self.settle(node, &all_of_sort(&node.ty, sort))?;
        self.require(&settled, sort)?;
        Ok(settled)
    }

    fn settle(&mut self, node: &Draft, relevant: &AlloyType) -> Resolved<Draft> {
        let relevant = if relevant.is_valid() { relevant } else { &node.ty };
        deep(|| match &node.state {
            DraftState::Settled(..) => Ok(node.clone()),
            DraftState::Pending(op, operands) => {
                let wanted = self.relevant_to_operands(op, operands, relevant);
                let settled = operands.iter().zip(&wanted).map(|(node, ty)| self.settle(node, ty));
                let settled = settled.collect::<Resolved<_>>()?;
                let whole = self.apply(op.clone(), settled, node.place)?;
                // The node's own share of the weight stays.
                let own = node.weight - operands.iter().map(|node| node.weight).sum::<usize>();
                Ok(Draft { weight: whole.weight + own, ..whole })
            }
            DraftState::Choice(name, meanings) => self.choose(name, meanings, relevant, node.place),
            DraftState::Partial(..) | DraftState::Macro(..) => Err(self.explain_meaningless(node)),
        })
    }

    fn choose(
        &mut self,
        name: &str,
        meanings: &[(NameMeaning, Draft)],
        relevant: &AlloyType,
        place: Place,
    ) -> Resolved<Draft> {
        let best = self.best(meanings, relevant);
        if let [(_, only)] = best[..] {
            return self.settle(only, relevant);
        }
        // Settling its operands narrows a meaning's type, which may break the tie.
        self.spend(place)?;
        let (narrowed, errors): (Vec<_>, Vec<_>) = best
            .iter()
            .map(|(meaning, node)| self.settle(node, relevant).map(|node| (*meaning, node)))
            .partition_result();
        self.spend(place)?;
        if let (true, Some(error)) = (narrowed.is_empty(), errors.into_iter().next()) {
            return Err(error);
        }
        let best = self.best(&narrowed, relevant);
        let is_empty = |ty: &AlloyType| ty.is_set() && !ty.is_inhabited();
        let (cause, listed) = match best[..] {
            [] => (format!("no meaning of `{name}` fits here"), meanings.iter().collect()),
            [(_, only)] => return Ok(only.clone()),
            [(_, first), ..]
                if best.iter().all(|(_, n)| is_empty(&n.ty) && n.ty.shares_arity(&first.ty)) =>
            {
                return self.empty_relation(first.ty.arity(), place);
            }
            _ => (format!("`{name}` is ambiguous here"), best),
        };
        let listed =
            listed.iter().map(|(meaning, _)| self.name_of(*meaning)).unique().join(", or ");
        Err(Diagnostic::new(format!("{cause}: it could be {listed}"), place)
            .with_help("pick a field with `Sig <: field`, and anything else with `module/name`"))
    }

    /// The lightest of the meanings that meet the relevant type, or else of those of its arity.
    fn best<'m>(
        &self,
        meanings: &'m [(NameMeaning, Draft)],
        relevant: &AlloyType,
    ) -> Vec<&'m (NameMeaning, Draft)> {
        let meets = |ty: &AlloyType| {
            ty.is_formula && relevant.is_formula || self.hierarchy.intersects(ty, relevant)
        };
        let mut fitting = meanings.iter().filter(|(_, node)| meets(&node.ty)).collect_vec();
        if fitting.is_empty() {
            fitting.extend(meanings.iter().filter(|(_, node)| node.ty.shares_arity(relevant)));
        }
        fitting.into_iter().min_set_by_key(|(_, node)| node.weight)
    }

    fn empty_relation(&self, arity: usize, place: Place) -> Resolved<Draft> {
        let none = Draft::set(TypedExprKind::None, AlloyType::empty(1), place);
        let product =
            DraftOp::Plain(AlloyOperator::Arrow(AlloyMultiplicity::Set, AlloyMultiplicity::Set));
        (1..arity).try_fold(none.clone(), |left, _| {
            self.apply(product.clone(), vec![left, none.clone()], place)
        })
    }

    pub(super) fn name_of(&self, meaning: NameMeaning) -> String {
        match meaning {
            NameMeaning::Sig(sig) => format!("the sig `{}`", short(&self.model[sig].label)),
            NameMeaning::Field(field) => {
                let field = &self.model[field];
                format!("the field `{} <: {}`", short(&self.model[field.sig].label), field.name)
            }
            NameMeaning::Function(id) => {
                let is_predicate = self.modules.function(id).1.result.is_none();
                let kind = if is_predicate { "predicate" } else { "function" };
                format!("the {kind} `{}`", short(&self.modules.function_label(id)))
            }
        }
    }

    pub(super) fn relevant_to_operands(
        &self,
        op: &DraftOp,
        operands: &[Draft],
        relevant: &AlloyType,
    ) -> Vec<AlloyType> {
        let ty = |at: usize| &operands[at].ty;
        let hierarchy = &self.hierarchy;
        let part = |at: usize| {
            let mut part = hierarchy.intersection(ty(at), relevant);
            part.is_formula = relevant.is_formula;
            part
        };
        let operator = match op {
            DraftOp::Plain(operator) => *operator,
            DraftOp::Call(function) => {
                let parameters = self.signatures[function.0].parameters.iter();
                return parameters.map(|id| self.variable_types[id.0].clone()).collect();
            }
            DraftOp::Let(_) | DraftOp::Bind(..) => return vec![relevant.clone(); operands.len()],
        };
        match operator {
            AlloyOperator::If => vec![AlloyType::formula(), part(1), part(2)],
            AlloyOperator::In => {
                vec![ty(0).of_arities_in(ty(1)), hierarchy.intersection(ty(0), ty(1))]
            }
            AlloyOperator::Equal => match hierarchy.intersection(ty(0), ty(1)) {
                common if common.is_inhabited() => vec![common; 2],
                _ => vec![ty(0).of_arities_in(ty(1)), ty(1).of_arities_in(ty(0))],
            },
            AlloyOperator::Disjoint => {
                let common = common_arities(operands);
                operands.iter().map(|operand| operand.ty.of_arities_in(&common)).collect()
            }
            AlloyOperator::TotalOrder => {
                let members = ty(0).of_arity(1);
                let pairs = hierarchy.binary(AlloySetOp::Product, &members, &members);
                vec![members.clone(), members, pairs]
            }
            AlloyOperator::Set(
                AlloySetOp::Union | AlloySetOp::Override | AlloySetOp::Intersection,
            ) => {
                vec![part(0), part(1)]
            }
            AlloyOperator::Set(AlloySetOp::Difference) => vec![relevant.sets(), part(1)],
            AlloyOperator::Set(op) => self.relevant_to_sides(op, ty(0), ty(1), relevant),
            AlloyOperator::Arrow(..) | AlloyOperator::Sequence => {
                self.relevant_to_sides(AlloySetOp::Product, ty(0), ty(1), relevant)
            }
            AlloyOperator::Within(_) | AlloyOperator::Prime => vec![relevant.sets()],
            AlloyOperator::Transpose => vec![hierarchy.intersection(ty(0), &relevant.transpose())],
            AlloyOperator::Closure | AlloyOperator::ReflexiveClosure => {
                // In a sig's fact, `^f` for `^@f` must not come to mean another sig's `f`.
                let steps = self.relevant_steps(ty(0), relevant);
                vec![if steps.is_set() { steps } else { ty(0).sets() }]
            }
            AlloyOperator::ToInt => vec![hierarchy.intersection(ty(0), &AlloyType::int())],
            _ => {
                (0..operands.len()).map(|at| all_of_sort(ty(at), sort_of_operand(op, at))).collect()
            }
        }
    }

    /// The parts of the two sides of a join, product or restriction that make a relevant tuple.
    /// Failing that, those that make any tuple of a relevant arity, or at least have that arity.
    fn relevant_to_sides(
        &self,
        op: AlloySetOp,
        left: &AlloyType,
        right: &AlloyType,
        relevant: &AlloyType,
    ) -> Vec<AlloyType> {
        let hierarchy = &self.hierarchy;
        let [mut exact, mut inhabited, mut any] = [(); 3].map(|()| vec![AlloyType::default(); 2]);
        let add = |sides: &mut [AlloyType], a: SigProduct, b: SigProduct| {
            hierarchy.add(&mut sides[0], a);
            hierarchy.add(&mut sides[1], b);
        };
        for (a, b) in left.products().iter().cartesian_product(right.products()) {
            let whole = hierarchy.combine(op, a, b).filter(|whole| relevant.has_arity(whole.len()));
            let Some(whole) = whole else { continue };
            add(&mut any, a.clone(), b.clone());
            if !is_inhabited(&whole) {
                continue;
            }
            add(&mut inhabited, a.clone(), b.clone());
            let meet =
                |wanted: &SigProduct| hierarchy.combine(AlloySetOp::Intersection, &whole, wanted);
            for mut tuple in relevant.products().iter().filter_map(meet).filter(|t| is_inhabited(t))
            {
                let last = a.len() - 1;
                if op == AlloySetOp::Join {
                    tuple.insert(last, hierarchy.meet(a[last], b[0]));
                }
                // The sides share a column, except in a product.
                add(&mut exact, tuple[..=last].into(), tuple[tuple.len() - b.len()..].into());
            }
        }
        [exact, inhabited].into_iter().find(|sides| sides[0].is_set()).unwrap_or(any)
    }

    /// The steps that lie on some path between the ends of a relevant pair.
    pub(super) fn relevant_steps(&self, steps: &AlloyType, relevant: &AlloyType) -> AlloyType {
        let hierarchy = &self.hierarchy;
        let paths = hierarchy.closure(steps);
        let leads = |from, to| {
            hierarchy.overlap(from, to) || hierarchy.intersects(&paths, &AlloyType::of(&[from, to]))
        };
        let ends = relevant.of_arity(2);
        steps.of_arity(2).filter(|step| {
            ends.products().iter().any(|ends| leads(ends[0], step[0]) && leads(step[1], ends[1]))
        })
    }
}

pub fn all_of_sort(ty: &AlloyType, sort: Sort) -> AlloyType {
    match sort {
        Sort::Formula => AlloyType::formula(),
        Sort::Int => AlloyType::int(),
        Sort::Set => ty.sets(),
        Sort::Any => ty.clone(),
    }
}
