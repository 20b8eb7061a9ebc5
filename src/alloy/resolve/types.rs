//! Types: unions of products of sigs.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use crate::alloy::model::{AlloySetOp, Parent, Sig, SigId};

/// Below every sig. A product is empty if all its columns are this; otherwise none is.
const NOTHING: SigId = SigId(usize::MAX);

/// A larger union is widened to one product for each arity.
const MAX_PRODUCTS: usize = 512;

pub type SigProduct = SmallVec<[SigId; 3]>;

/// Until overloading is resolved, it may mix arities and be a formula as well. The default value
/// is the type of what has no meaning.
#[derive(Clone, Debug, Default)]
pub struct AlloyType {
    pub is_formula: bool,
    /// None is within another. An empty one only records an arity.
    products: SmallVec<[SigProduct; 1]>,
}

impl AlloyType {
    pub fn formula() -> AlloyType {
        AlloyType { is_formula: true, ..AlloyType::default() }
    }

    pub fn of(columns: &[SigId]) -> AlloyType {
        AlloyType { is_formula: false, products: smallvec![columns.into()] }
    }

    pub fn int() -> AlloyType {
        AlloyType::of(&[SigId::INT])
    }

    pub fn empty(arity: usize) -> AlloyType {
        AlloyType::of(&vec![NOTHING; arity])
    }

    pub fn products(&self) -> &[SigProduct] {
        &self.products
    }

    pub fn is_set(&self) -> bool {
        !self.products.is_empty()
    }

    pub fn is_valid(&self) -> bool {
        self.is_formula || self.is_set()
    }

    pub fn is_int(&self) -> bool {
        self.products.iter().any(|product| matches!(product[..], [SigId::INT | SigId::SEQ_INT]))
    }

    pub fn is_inhabited(&self) -> bool {
        self.products.iter().any(|product| is_inhabited(product))
    }

    /// Of its first product, or 0.
    pub fn arity(&self) -> usize {
        self.products.first().map_or(0, SigProduct::len)
    }

    pub fn has_arity(&self, arity: usize) -> bool {
        self.products.iter().any(|product| product.len() == arity)
    }

    pub fn shares_arity(&self, other: &AlloyType) -> bool {
        self.products.iter().any(|product| other.has_arity(product.len()))
    }

    pub fn filter(&self, keep: impl Fn(&SigProduct) -> bool) -> AlloyType {
        let products = self.products.iter().filter(|product| keep(product)).cloned().collect();
        AlloyType { is_formula: false, products }
    }

    pub fn sets(&self) -> AlloyType {
        self.filter(|_| true)
    }

    pub fn of_arity(&self, arity: usize) -> AlloyType {
        self.filter(|product| product.len() == arity)
    }

    pub fn of_arities_in(&self, other: &AlloyType) -> AlloyType {
        self.filter(|product| other.has_arity(product.len()))
    }

    pub fn transpose(&self) -> AlloyType {
        let mut binary = self.of_arity(2);
        binary.products.iter_mut().for_each(|product| product.reverse());
        binary
    }

    pub fn columns(&self) -> Vec<Vec<SigId>> {
        self.products.iter().filter(|product| is_inhabited(product)).map(|p| p.to_vec()).collect()
    }

    /// For people: "a formula", or "of type `A -> B`".
    pub fn describe(&self, sigs: &[Sig]) -> String {
        if !self.is_set() {
            return "a formula".into();
        }
        let name = |sig: &SigId| sigs.get(sig.0).map_or("none", |sig| short(&sig.label));
        let mut products =
            self.products.iter().map(|product| product.iter().map(name).join(" -> "));
        format!("of type `{}`", products.join(" + "))
    }
}

/// A label as its own module would write it, if that is the main one.
pub fn short(label: &str) -> &str {
    label.strip_prefix("this/").unwrap_or(label)
}

pub fn is_inhabited(product: &[SigId]) -> bool {
    product[0] != NOTHING
}

fn normal(mut product: SigProduct) -> SigProduct {
    if product.contains(&NOTHING) {
        product.fill(NOTHING);
    }
    product
}

/// The tree of `extends`, and the operations on types that depend on it.
pub struct TypeHierarchy {
    parents: Vec<Option<SigId>>,
}

impl TypeHierarchy {
    pub fn of(sigs: &[Sig]) -> TypeHierarchy {
        let parent = |sig: &Sig| if let Parent::Extends(id) = sig.parent { Some(id) } else { None };
        TypeHierarchy { parents: sigs.iter().map(parent).collect() }
    }

    fn ancestors(&self, sig: SigId) -> impl Iterator<Item = SigId> {
        std::iter::successors(Some(sig), |sig| self.parents[sig.0])
    }

    fn is_within(&self, sig: SigId, other: SigId) -> bool {
        sig == NOTHING || self.ancestors(sig).any(|ancestor| ancestor == other)
    }

    pub fn meet(&self, a: SigId, b: SigId) -> SigId {
        match () {
            () if self.is_within(a, b) => a,
            () if self.is_within(b, a) => b,
            () => NOTHING,
        }
    }

    pub fn overlap(&self, a: SigId, b: SigId) -> bool {
        self.meet(a, b) != NOTHING
    }

    fn covers(&self, outer: &[SigId], inner: &[SigId]) -> bool {
        outer.len() == inner.len() && inner.iter().zip(outer).all(|(&a, &b)| self.is_within(a, b))
    }

    pub fn add(&self, ty: &mut AlloyType, product: SigProduct) {
        if ty.products.iter().any(|old| self.covers(old, &product)) {
            return;
        }
        ty.products.retain(|old| !self.covers(&product, old));
        ty.products.push(product);
        if ty.products.len() > MAX_PRODUCTS {
            self.widen(ty);
        }
    }

    fn widen(&self, ty: &mut AlloyType) {
        for product in std::mem::take(&mut ty.products) {
            let Some(wide) = ty.products.iter_mut().find(|wide| wide.len() == product.len()) else {
                ty.products.push(product);
                continue;
            };
            for (column, sig) in wide.iter_mut().zip(product) {
                let common = self.ancestors(*column).find(|&above| self.is_within(sig, above));
                *column = common.unwrap_or(SigId::UNIV);
            }
        }
    }

    pub fn union(&self, a: &AlloyType, b: &AlloyType) -> AlloyType {
        let mut union = AlloyType { is_formula: a.is_formula || b.is_formula, ..a.clone() };
        b.products.iter().for_each(|product| self.add(&mut union, product.clone()));
        union
    }

    /// The operator on two products. `None` if their arities do not suit it.
    pub fn combine(&self, operator: AlloySetOp, a: &[SigId], b: &[SigId]) -> Option<SigProduct> {
        let last = a.len() - 1;
        let seam = || [self.meet(a[last], b[0])];
        let glue = |parts: &[&[SigId]]| parts.iter().copied().flatten().copied().collect();
        Some(normal(match operator {
            AlloySetOp::Product => glue(&[a, b]),
            AlloySetOp::Join if a.len() + b.len() == 2 => return None,
            AlloySetOp::Join if seam() == [NOTHING] => smallvec![NOTHING; last + b.len() - 1],
            AlloySetOp::Join => glue(&[&a[..last], &b[1..]]),
            AlloySetOp::Domain if a.len() == 1 => glue(&[&seam(), &b[1..]]),
            AlloySetOp::Range if b.len() == 1 => glue(&[&a[..last], &seam()]),
            AlloySetOp::Intersection if a.len() == b.len() => {
                a.iter().zip(b).map(|(&a, &b)| self.meet(a, b)).collect()
            }
            _ => return None,
        }))
    }

    pub fn binary(&self, operator: AlloySetOp, a: &AlloyType, b: &AlloyType) -> AlloyType {
        match operator {
            AlloySetOp::Union | AlloySetOp::Override => {
                self.union(&a.of_arities_in(b), &b.of_arities_in(a))
            }
            AlloySetOp::Difference => a.of_arities_in(b),
            _ => {
                let mut result = AlloyType::default();
                let pairs = a.products.iter().cartesian_product(&b.products);
                for product in pairs.filter_map(|(a, b)| self.combine(operator, a, b)) {
                    self.add(&mut result, product);
                }
                result
            }
        }
    }

    pub fn intersection(&self, a: &AlloyType, b: &AlloyType) -> AlloyType {
        self.binary(AlloySetOp::Intersection, a, b)
    }

    pub fn intersects(&self, a: &AlloyType, b: &AlloyType) -> bool {
        a.products
            .iter()
            .cartesian_product(&b.products)
            .any(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| self.overlap(a, b)))
    }

    pub fn closure(&self, ty: &AlloyType) -> AlloyType {
        let step = ty.of_arity(2);
        let mut closure = step.clone();
        loop {
            let longer = self.union(&closure, &self.binary(AlloySetOp::Join, &closure, &step));
            if longer.products == closure.products {
                return closure;
            }
            closure = longer;
        }
    }
}
