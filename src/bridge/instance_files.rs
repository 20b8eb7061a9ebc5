//! Bindings as an instance of `alloy-lib`'s cons-tree model, in XML and as tuples.

use indexmap::IndexMap;

use super::emit::{atom_name, kind_name, tree_name};
use crate::alloy::instance::{AlloyInstance, InstanceField, InstanceSigId};
use crate::lisp::{Object, Symbol, number};
use crate::source::printable;

const USUAL_BITWIDTH: u32 = 4;
const USUAL_MAX_SEQ: usize = 7;
/// The Analyzer makes an atom of every integer of the bit width, so wider ones get names.
const WIDEST_BITWIDTH: u32 = 10;

/// A file for the Analyzer's visualiser, which shows `title` as the command.
pub fn xml(title: &str, bindings: &[(Symbol, Object)]) -> String {
    instance(title, bindings).xml()
}

/// The bindings as comments, then each relation on a line.
pub fn tuples(title: &str, bindings: &[(Symbol, Object)]) -> String {
    let values = bindings.iter().map(|(name, value)| format!("{name} = {value}"));
    let heading = [title.to_owned()].into_iter().chain(values);
    let comments: String = heading.map(|line| format!("-- {}\n", printable(&line))).collect();
    format!("{comments}{}", instance(title, bindings))
}

fn instance(title: &str, bindings: &[(Symbol, Object)]) -> AlloyInstance {
    let mut instance = AlloyInstance::new(title, USUAL_BITWIDTH, USUAL_MAX_SEQ);
    let node = instance.declare("Node", InstanceSigId::Univ);
    let tree = instance.declare("Tree", InstanceSigId::Univ);
    let atom = instance.declare("Atom", InstanceSigId::Univ);
    let field = |name: &str, from, to: &[InstanceSigId]| InstanceField {
        name: name.to_owned(),
        types: to.iter().map(|to| vec![from, *to]).collect(),
        is_variable: false,
        tuples: Vec::new(),
    };
    // Each object waits with the field, and the atom, that point to it.
    const LEFT: usize = 0;
    const RIGHT: usize = 1;
    const VALUE: usize = 2;
    const ROOT: usize = 3;
    let mut fields = vec![
        field("left", node, &[node]),
        field("right", node, &[node]),
        field("value", node, &[InstanceSigId::Int, atom]),
        field("root", tree, &[node]),
    ];
    let mut labels = Labels { atom, kinds: IndexMap::new(), named: IndexMap::new() };
    let mut nodes = Vec::new();
    for (variable, value) in bindings {
        let mut pending = vec![(ROOT, instance.declare_one(&tree_name(*variable), tree), value)];
        while let Some((pointer, parent, object)) = pending.pop() {
            let label = format!("Node${}", nodes.len());
            fields[pointer].tuples.push(vec![parent, label.clone()]);
            if object.is_cons() {
                pending.push((RIGHT, label.clone(), object.cdr()));
                pending.push((LEFT, label.clone(), object.car()));
            } else if !object.is_nil() {
                fields[VALUE].tuples.push(vec![label.clone(), labels.of(object, &mut instance)]);
            }
            nodes.push(label);
        }
    }
    if let [node, tree, ..] = &mut instance.sigs[..] {
        tree.fields = fields.split_off(ROOT);
        (node.atoms, node.fields) = (nodes, fields);
    }
    instance
}

/// The signatures declared so far for atoms that Alloy lacks.
struct Labels {
    atom: InstanceSigId,
    kinds: IndexMap<&'static str, InstanceSigId>,
    named: IndexMap<Object, String>,
}

impl Labels {
    fn of(&mut self, leaf: &Object, instance: &mut AlloyInstance) -> String {
        let bits = leaf.as_integer().map(|n| number::integer_length(&n) + 1);
        if let Some(bits) = bits.filter(|bits| *bits <= WIDEST_BITWIDTH.into()) {
            instance.bitwidth = instance.bitwidth.max(bits as u32);
            return leaf.to_string();
        }
        let kind = kind_name(leaf);
        let kind = *self.kinds.entry(kind).or_insert_with(|| instance.declare(kind, self.atom));
        let label = self.named.entry(leaf.clone());
        label.or_insert_with(|| instance.declare_one(&atom_name(leaf), kind)).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bindings() -> Vec<(Symbol, Object)> {
        let wide = Object::Int(1 << 40);
        let symbol = Object::from(Symbol::acl2("A-B"));
        let ratio = number::reciprocal(&Object::Int(-2));
        let atoms = [Object::Int(-9), wide, Object::string("<\"&\n"), Object::Char(0), ratio];
        let others = Object::dotted([Object::T, symbol.clone()], symbol);
        vec![(Symbol::acl2("X"), Object::list(atoms)), (Symbol::acl2("Y*"), others)]
    }

    #[test]
    fn xml_names_what_alloy_lacks_and_escapes_the_title() {
        insta::assert_snapshot!(xml("A<B&\"C\"\u{1}", &bindings()));
    }

    #[test]
    fn tuples_list_each_relation() {
        let list = Object::list([Object::Int(0), Symbol::keyword("K").into()]);
        let bindings = [(Symbol::acl2("X"), list), (Symbol::acl2("Y"), Object::NIL)];
        insta::assert_snapshot!(tuples("REV-REV", &bindings));
    }
}
