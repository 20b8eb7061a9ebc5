//! Writes an instance in the XML that the Alloy Analyzer loads.

use std::io;

use quick_xml::Writer;

use super::instance::{AlloyInstance, InstanceField, InstanceSigId, Solution};

type InstanceXml = Writer<Vec<u8>>;

/// The signatures that every file declares, with their parents. An index is an ID.
const BUILT_IN: [(&str, Option<InstanceSigId>); 4] = [
    ("seq/Int", Some(InstanceSigId::Int)),
    ("Int", Some(InstanceSigId::Univ)),
    ("univ", None),
    ("String", Some(InstanceSigId::Univ)),
];

impl Solution {
    pub fn xml(&self) -> String {
        document(&self.states, self.loop_start)
    }
}

fn document(states: &[AlloyInstance], loop_start: Option<usize>) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    let write =
        |xml: &mut _| states.iter().try_for_each(|it| it.write(xml, states.len(), loop_start));
    xml.create_element("alloy").write_inner_content(write).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
}

impl AlloyInstance {
    pub fn xml(&self) -> String {
        document(std::slice::from_ref(self), None)
    }

    /// As one of the `length` states of a trace.
    fn write(
        &self,
        xml: &mut InstanceXml,
        length: usize,
        loop_start: Option<usize>,
    ) -> io::Result<()> {
        let [least, most] =
            loop_start.map_or([-1; 2], |_| [1, length as i64]).map(|it| it.to_string());
        // XML has no way to write most control characters.
        let command = self.command.replace(char::is_control, " ");
        let element = xml.create_element("instance").with_attributes([
            ("bitwidth", self.bitwidth.to_string().as_str()),
            ("maxseq", &self.max_seq.to_string()),
            ("mintrace", &least),
            ("maxtrace", &most),
            ("command", &command),
            ("filename", ""),
            ("tracelength", &length.to_string()),
            ("looplength", &(length - loop_start.unwrap_or(0)).to_string()),
        ]);
        element.write_inner_content(|xml| self.write_sigs(xml)).map(drop)
    }

    fn write_sigs(&self, xml: &mut InstanceXml) -> io::Result<()> {
        for (number, (label, parent)) in BUILT_IN.into_iter().enumerate() {
            let element = xml
                .create_element("sig")
                .with_attributes([("label", label), ("ID", &number.to_string())])
                .with_attributes(parent.map(id).as_deref().map(|parent| ("parentID", parent)))
                .with_attribute(("builtin", "yes"));
            if label == "String" && !self.strings.is_empty() {
                element.write_inner_content(|xml| write_atoms(xml, &self.strings))?;
            } else {
                element.write_empty()?;
            }
        }
        let mut field_ids = BUILT_IN.len() + self.sigs.len()..;
        for (index, sig) in self.sigs.iter().enumerate() {
            let own = id(InstanceSigId::Declared(index));
            let module = if sig.name.contains('/') { "" } else { "this/" };
            let (parent, supersets) = (id(sig.parent), ids(&sig.supersets));
            xml.create_element("sig")
                .with_attribute(("label", format!("{module}{}", sig.name).as_str()))
                .with_attribute(("ID", own.as_str()))
                .with_attributes(supersets.is_empty().then_some(("parentID", parent.as_str())))
                .with_attributes(sig.is_one.then_some(("one", "yes")))
                .with_attributes(sig.is_private.then_some(("private", "yes")))
                .with_attributes(sig.is_variable.then_some(("var", "yes")))
                .write_inner_content(|xml| {
                    write_atoms(xml, &sig.atoms)?;
                    write_each(xml, "type", "ID", &supersets)
                })?;
            for (field, number) in sig.fields.iter().zip(&mut field_ids) {
                xml.create_element("field")
                    .with_attribute(("label", field.name.as_str()))
                    .with_attributes([("ID", number.to_string().as_str()), ("parentID", &own)])
                    .with_attributes(field.is_variable.then_some(("var", "yes")))
                    .write_inner_content(|xml| write_field(xml, field))?;
            }
        }
        for (witness, number) in self.witnesses.iter().zip(field_ids) {
            xml.create_element("skolem")
                .with_attributes([("label", witness.name.as_str()), ("ID", &number.to_string())])
                .write_inner_content(|xml| write_field(xml, witness))?;
        }
        Ok(())
    }
}

fn ids(sigs: &[InstanceSigId]) -> Vec<String> {
    sigs.iter().copied().map(id).collect()
}

fn id(sig: InstanceSigId) -> String {
    match sig {
        InstanceSigId::SeqInt => 0,
        InstanceSigId::Int => 1,
        InstanceSigId::Univ => 2,
        InstanceSigId::String => 3,
        InstanceSigId::Declared(index) => BUILT_IN.len() + index,
    }
    .to_string()
}

fn write_field(xml: &mut InstanceXml, field: &InstanceField) -> io::Result<()> {
    for tuple in &field.tuples {
        xml.create_element("tuple").write_inner_content(|xml| write_atoms(xml, tuple))?;
    }
    for columns in &field.types {
        xml.create_element("types")
            .write_inner_content(|xml| write_each(xml, "type", "ID", &ids(columns)))?;
    }
    Ok(())
}

fn write_atoms(xml: &mut InstanceXml, atoms: &[String]) -> io::Result<()> {
    write_each(xml, "atom", "label", atoms)
}

fn write_each(
    xml: &mut InstanceXml,
    element: &str,
    attribute: &str,
    values: &[String],
) -> io::Result<()> {
    values.iter().try_for_each(|value| {
        let element = xml.create_element(element).with_attribute((attribute, &*writable(value)));
        element.write_empty().map(drop)
    })
}

/// Spells out the characters of a string atom that XML has no way to write.
fn writable(text: &str) -> String {
    let is_forbidden =
        |c: char| c.is_control() && !"\t\n\r".contains(c) || "\u{fffe}\u{ffff}".contains(c);
    let spell = |c: char| if is_forbidden(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}
