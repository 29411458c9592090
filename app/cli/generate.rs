//! `generate`: the man page and shell completions, from the same definitions as `--help`.

use std::io::{self, Write};

use clap::{Args, Command, CommandFactory, ValueEnum};
use clap_complete::Shell;

use super::{Arguments, Outcome, Output};

#[derive(Args)]
pub(super) struct Generate {
    what: Generated,
}

#[derive(Clone, Copy, ValueEnum)]
enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
    Powershell,
}

impl Generate {
    pub fn run(self, out: &Output) -> Outcome {
        let (mut command, mut text) = (Arguments::command(), Vec::new());
        let mut complete = |shell| clap_complete::generate(shell, &mut command, "doorwright", &mut text);
        match self.what {
            Generated::Bash => complete(Shell::Bash),
            Generated::Zsh => complete(Shell::Zsh),
            Generated::Fish => complete(Shell::Fish),
            Generated::Powershell => complete(Shell::PowerShell),
            Generated::Man => man_page(command, &mut text)?,
        }
        out.bytes(&text)
    }
}

/// One page for everything, rather than one a command.
fn man_page(command: Command, page: &mut Vec<u8>) -> io::Result<()> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let man = clap_mangen::Man::new(command.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_description_section(page)?;
    man.render_options_section(page)?;
    writeln!(page, ".SH COMMANDS")?;
    command.get_subcommands_mut().try_for_each(|command| describe(command, page))
}

fn describe(command: &mut Command, page: &mut Vec<u8>) -> io::Result<()> {
    if command.has_subcommands() {
        return command.get_subcommands_mut().try_for_each(|command| describe(command, page));
    }
    writeln!(page, ".SS {}\n.nf", command.get_bin_name().unwrap_or_default())?;
    for line in command.render_help().to_string().lines() {
        writeln!(page, "\\&{}", line.replace('\\', "\\e").replace('-', "\\-"))?;
    }
    writeln!(page, ".fi")
}
