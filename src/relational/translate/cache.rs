//! Remembers what a node came to under the bindings of its free variables.

use std::any::Any;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{MatrixTranslator, Partial};
use crate::circuit::{Bit, Bus};
use crate::relational::FinderError;
use crate::relational::ast::AstNode;
use crate::relational::matrix::{Matrix, MatrixEntry};

const SLOT_BYTES: usize = 160;

/// Results by node address and bindings. Each holds its node, so that no address is reused.
pub type CacheTable<T> = FxHashMap<(usize, SmallVec<[u64; 3]>), (T, Rc<dyn Any>)>;

#[derive(Default)]
pub struct Tables {
    pub formulas: CacheTable<Partial<Bit>>,
    pub exprs: CacheTable<Partial<Matrix>>,
    pub ints: CacheTable<Partial<Bus>>,
    /// For making a formula false, and true.
    pub witnessed: [CacheTable<Bit>; 2],
}

pub struct Cache {
    tables: Tables,
    bytes: usize,
    capacity: usize,
    /// The free variables of the node being translated, plus those that it has bound so far.
    pub varying: usize,
}

impl Cache {
    pub fn new(capacity: usize) -> Self {
        Cache { tables: Tables::default(), bytes: 0, capacity, varying: 0 }
    }
}

pub trait Cacheable: Clone {
    /// How many bits the value is made of.
    fn size(&self) -> usize;
}

impl Cacheable for Bit {
    fn size(&self) -> usize {
        1
    }
}

impl Cacheable for Matrix {
    fn size(&self) -> usize {
        self.len()
    }
}

impl Cacheable for Bus {
    fn size(&self) -> usize {
        self.width()
    }
}

impl<T: Cacheable> Cacheable for Partial<T> {
    fn size(&self) -> usize {
        self.value.size()
    }
}

impl MatrixTranslator {
    /// Translates `node` at most once for each binding of its free variables. A node with one parent
    /// and all of that parent's variables is met only once anyway, so it is not stored.
    pub(super) fn cached<K: 'static, T: Cacheable>(
        &mut self,
        node: &Rc<AstNode<K>>,
        table: impl Fn(&mut Tables) -> &mut CacheTable<T>,
        translate: impl FnOnce(&mut Self) -> Result<T, FinderError>,
    ) -> Result<T, FinderError> {
        let free = &node.summary.free;
        let mut key = None;
        if Rc::strong_count(node) > 1 || free.len() < self.cache.varying {
            let bindings = free.iter().map(|variable| Ok(self.binding(variable)?.identity));
            let bindings = bindings.collect::<Result<_, FinderError>>()?;
            let key = key.insert((Rc::as_ptr(node).addr(), bindings));
            if let Some((known, _)) = table(&mut self.cache.tables).get(key) {
                return Ok(known.clone());
            }
        }
        let outer = std::mem::replace(&mut self.cache.varying, free.len());
        let result = stacker::maybe_grow(64 << 10, 1 << 20, || translate(self));
        self.cache.varying = outer;
        let value = result?;
        self.circuit.charge(1 + value.size() as u64 / 16)?;
        if let Some(key) = key {
            let cache = &mut self.cache;
            if cache.bytes > cache.capacity {
                (cache.tables, cache.bytes) = (Tables::default(), 0);
            }
            cache.bytes += SLOT_BYTES + value.size() * size_of::<MatrixEntry>();
            table(&mut cache.tables).insert(key, (value.clone(), node.clone()));
        }
        Ok(value)
    }
}
