//! `pythia completions` and `pythia man`, both made from the flags' own descriptions.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Fatal;
use super::arguments::Arguments;

pub fn completions(shell: Shell) -> Result<(), Fatal> {
    // Written through a buffer, since the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "pythia", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// One page, with a section for each command.
pub fn man() -> Result<(), Fatal> {
    let (mut program, mut page) = (Arguments::command().disable_help_subcommand(true), Vec::new());
    program.build();
    let whole = Man::new(program.clone());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_description_section(&mut page)?;
    for command in program.get_subcommands() {
        let (man, mut section) = (Man::new(command.clone()), Vec::new());
        man.render_description_section(&mut section)?;
        man.render_synopsis_section(&mut section)?;
        man.render_options_section(&mut section)?;
        writeln!(page, ".SH \"PYTHIA {}\"", command.get_name().to_uppercase())?;
        for line in String::from_utf8_lossy(&section).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
        write_verbatim(command, &mut page)?;
    }
    writeln!(page, ".SH NOTES")?;
    write_verbatim(&program, &mut page)?;
    Ok(io::stdout().write_all(&page)?)
}

/// What `--help` says after the flags.
fn write_verbatim(command: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    let Some(text) = command.get_after_help() else { return Ok(()) };
    let text = text.to_string().replace('\\', "\\e").replace('\'', "\\(aq").replace('-', "\\-");
    writeln!(page, ".PP\n.nf\n{text}\n.fi")
}
