//! Alloy identifiers for atoms, variables and functions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::AlloyExpr;
use super::value::NodeExpr;
use crate::lisp::{Object, Symbol, latin1};

/// The name of the `one sig` for an atom other than `nil`. The atom can be read back from it.
pub fn atom_name(atom: &Object) -> String {
    let digits = |text: String| text.replace('-', "m").replace('/', "d");
    match atom {
        Object::Symbol(Symbol::T) => "T".to_owned(),
        Object::Symbol(symbol) if symbol.is_keyword() => format!("Key_{}", escape(symbol.name())),
        Object::Char(code) => format!("Char_{}", escape(&latin1::decode(&[*code]))),
        Object::String(bytes) => format!("Text_{}", escape(&latin1::decode(bytes))),
        Object::Int(_) | Object::BigInt(_) => format!("Big_{}", digits(atom.to_string())),
        Object::Ratio(_) => format!("Ratio_{}", digits(atom.to_string())),
        Object::Complex(n) => digits(format!("Complex_{}_{}", n.re, n.im)),
        Object::Symbol(_) | Object::Cons(_) => format!("Sym_{}", escape(&atom.to_string())),
    }
}

/// The library's signature for atoms like this one.
pub fn kind_name(atom: &Object) -> &'static str {
    match atom {
        Object::Char(_) => "Character",
        Object::String(_) => "Text",
        Object::Int(_) | Object::BigInt(_) => "Big",
        Object::Ratio(_) => "Ratio",
        Object::Complex(_) => "Complex",
        Object::Symbol(_) | Object::Cons(_) => "Symbol",
    }
}

/// The name of the `one sig` for a variable's tree.
pub fn tree_name(variable: Symbol) -> String {
    format!("Var_{}", escape(&variable.to_string()))
}

fn escape(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '-' => "__".to_owned(),
        _ if c.is_ascii_alphanumeric() => c.to_string(),
        _ => format!("_{:02X}", u32::from(c)),
    });
    escaped.collect()
}

/// Alloy's keywords, and the lower-case names in `util/integer`, the library and the model's frame.
const RESERVED: &str = "abstract after all always and as assert before but check disj else enum \
    eventually exactly expect extends fact for fun historically iden iff implies in int let lone \
    module no none not once one open or pred private releases run seq set sig since some steps sum \
    this triggered univ until var \
    add div elem2int eq gt gte int2elem larger lt lte max min minus mul neg negate next nexts \
    nonneg nonpos plus pos prev prevs rem signum smaller sub zero \
    acl2_numberp alike beyond car cdr characterp complex_rationalp conses consp equal exceeds fix \
    ifix integerp left less nodes null order rationalp right root stringp symbolp value \
    hypotheses table";

/// Hands out lower-case identifiers that clash with nothing.
#[derive(Default)]
pub struct Identifiers {
    taken: FxHashSet<String>,
    variables: FxHashMap<Symbol, String>,
}

impl Identifiers {
    pub fn fresh(&mut self, symbol: Symbol) -> String {
        let mut stem = symbol.name().to_ascii_lowercase();
        stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
            stem.insert(0, 'f');
        }
        let (mut name, mut number) = (stem.clone(), 1);
        while RESERVED.split(' ').any(|word| word == name) || !self.taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }

    pub fn variable(&mut self, symbol: Symbol) -> NodeExpr {
        if !self.variables.contains_key(&symbol) {
            let name = self.fresh(symbol);
            self.variables.insert(symbol, name);
        }
        NodeExpr(AlloyExpr::name(&self.variables[&symbol]))
    }
}
