//! The ACL2 atom that an Alloy atom stands for.

use crate::lisp::{Object, Package, Symbol, latin1, read_all};
use crate::logic::Conjecture;
use crate::source::Sources;

/// What a `one sig` is named after. The inverse of [`crate::bridge::emit::atom_name`], and any
/// other name is a symbol of the conjecture's package.
pub fn named(name: &str, conjecture: &Conjecture) -> Object {
    let read = |text: &str| read(text, conjecture);
    let number = |digits: &str| digits.replace('m', "-").replace('d', "/");
    let special = name.split_once('_').and_then(|(kind, rest)| match kind {
        "Sym" => read(&unescape(rest)?),
        "Key" => Some(Symbol::keyword(&unescape(rest)?).into()),
        "Text" => Some(Object::string(&unescape(rest)?)),
        "Char" => {
            <[u8; 1]>::try_from(latin1::encode(&unescape(rest)?)).ok().map(|[c]| Object::Char(c))
        }
        "Big" | "Ratio" => read(&number(rest)).filter(Object::is_number),
        "Complex" => read(&format!("#c({})", number(rest).replace('_', " "))),
        _ => None,
    });
    special.unwrap_or_else(|| {
        conjecture.package.intern(&name.replace("__", "-").to_uppercase()).into()
    })
}

/// A different atom for each `number`, if `kind` is one of the library's that is not for symbols.
pub fn sample(kind: &str, number: usize, conjecture: &Conjecture) -> Option<Object> {
    match kind {
        "Character" => Some(Object::Char(b'a'.wrapping_add(number as u8))),
        "Text" => Some(Object::string(&"a".repeat(number))),
        "Big" => Some(Object::Int((1 << 32) + number as i64)),
        "Ratio" => read(&format!("1/{}", number + 2), conjecture),
        "Complex" => read(&format!("#c({number} 1)"), conjecture),
        _ => None,
    }
}

fn read(text: &str, conjecture: &Conjecture) -> Option<Object> {
    let file = Sources::default().add("", latin1::encode(text));
    let objects = read_all(file, &Package::acl2(), &conjecture.world.packages).ok()?;
    <[Object; 1]>::try_from(objects).ok().map(|[atom]| atom).filter(|atom| !atom.is_cons())
}

fn unescape(mut text: &str) -> Option<String> {
    let mut plain = String::new();
    while let Some((before, after)) = text.split_once('_') {
        plain.push_str(before);
        let (code, rest) = match after.strip_prefix('_') {
            Some(rest) => (b'-', rest),
            None => (u8::from_str_radix(after.get(..2)?, 16).ok()?, &after[2..]),
        };
        plain.push(code.into());
        text = rest;
    }
    Some(plain + text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bridge::emit::atom_name;
    use crate::load::testing::conjecture;

    #[test]
    fn every_name_is_read_back() {
        let conjecture = conjecture("(thm x)");
        let atoms = r#"t a-b |a_ é| :k :|-| #\a #\Space "a b" "" -5000 -1/2 #c(-1 1/2) acl2-pc::x"#;
        let file = Sources::default().add("", latin1::encode(atoms));
        for atom in read_all(file, &Package::acl2(), &conjecture.world.packages).unwrap() {
            assert_eq!(named(&atom_name(&atom), &conjecture), atom);
        }
        assert_eq!(named("Load__const", &conjecture), Symbol::acl2("LOAD-CONST").into());
    }
}
