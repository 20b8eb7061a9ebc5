//! Keyword commands, such as `:program` and `:pe name`.

use super::{Events, inert};
use crate::lisp::{Object, Reader, Symbol};
use crate::load::syntax::is_among;
use crate::load::{Loader, Result, history};

const WITHOUT_ARGUMENTS: &str = "U Q PROGRAM LOGIC OOPS REDEF REDEF! REDEF+ REDEF- PSO PSO! PSOG";

/// Their argument may be a whole event, on the next line.
const TAKING_A_FORM: &str = "TRANS TRANS1 TRANS! TRANS*";

/// They only show something.
const QUERIES: &str = "
    Q DOC XDOC HELP MORE MORE-DOC ARGS PROPS PE PE! PF PL PL2 PR PR! PC PCB PCB! PCS PBT PSO PSO! PSOG
    TRANS TRANS1 TRANS! TRANS*";

/// Takes the arguments of the command `keyword`: most have the rest of their line. Returns what
/// to carry out, which is a list for a command that undoes others.
pub fn read_command(loader: &mut Loader, keyword: Symbol, reader: &mut Reader) -> Object {
    let name = keyword.name();
    if history::undoes(name) {
        let has_argument = name != "U" && !reader.is_at_line_end();
        let argument = has_argument.then(|| reader.read(&loader.package(), loader).ok()?).flatten();
        return Object::form(Symbol::acl2(name), argument.map(|(form, _)| form));
    }
    if (name.starts_with("SET-LD-") || name == "SET-GUARD-CHECKING")
        && !reader.is_at_line_end()
        && let Ok(Some((value, _))) = reader.read(&loader.package(), loader)
    {
        // ACL2 quotes the arguments of a command, and supplies the state.
        while !reader.is_at_line_end() && reader.skip() {}
        return Object::form(Symbol::acl2(name), [value.as_constant_form()]);
    }
    if is_among(TAKING_A_FORM, name) {
        reader.skip();
    } else if !is_among(WITHOUT_ARGUMENTS, name) {
        while !reader.is_at_line_end() && reader.skip() {}
    }
    keyword.into()
}

impl Events<'_> {
    /// An atom in an event's place is a keyword command, or only shows its value.
    pub(super) fn command(&mut self, atom: &Object) -> Result<()> {
        match atom.as_symbol().filter(|it| it.is_keyword()).map(Symbol::name) {
            Some(mode @ ("PROGRAM" | "LOGIC")) => {
                self.loader.scope.is_program_mode = mode == "PROGRAM"
            }
            Some(name) if self.change_setting(name, &Object::NIL) => {}
            Some(name) if !is_among(QUERIES, name) && !inert::is_inert(name) => {
                self.warn(self.fault(format!("the command {atom} is skipped")))
            }
            _ => {}
        }
        Ok(())
    }
}
