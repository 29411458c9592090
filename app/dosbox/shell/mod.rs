//! Making DOSBox run the batch lines that MS-DOS and cmd.exe run.
//!
//! [`Translator`] rewrites the lines before DOS reads them. Those whose effect depends on the files become calls of
//! ASK.COM, which [`Answerer`] serves while DOS waits.

mod answer;
mod file_commands;
mod translate;
mod wildcards;

use doorwright_formats::dos::batch::{Command, program_name};

pub(super) use answer::Answerer;
pub(super) use translate::Translator;

/// What stands for a FOR's variable in a call of ASK.COM, where DOS would take a percent sign away.
const FOR_VARIABLE: &str = "¿";
/// What ASK.COM is given in place of a command's name, to report a line that cannot be imitated.
const NOT_IMITATED: &str = "!";

/// A line of DOS has room for no more in a FOR.
const MOST_ITEMS: usize = 60;

/// A command's switches in capitals, without their slashes, and its other words without their quotes.
fn switches_and_words(arguments: &str) -> (Vec<String>, Vec<String>) {
    let (mut switches, mut words) = (Vec::new(), Vec::new());
    for word in arguments.split([' ', '\t', ',', ';']).map(|word| word.replace('"', "")) {
        let mut parts = word.split('/');
        words.extend(parts.next().filter(|first| !first.is_empty()).map(str::to_owned));
        switches.extend(parts.map(str::to_ascii_uppercase));
    }
    (switches, words)
}

/// What a FOR or a second shell runs, as near as can be said without the files.
pub(super) fn inner_commands(command: &Command) -> Vec<String> {
    match command {
        Command::Internal("FOR", arguments) => {
            let Some((variable, rest)) = arguments.split_first() else { return Vec::new() };
            let rest = rest.join(" ");
            let (items, body) = for_parts(&rest).unwrap_or_default();
            items.iter().take(MOST_ITEMS).map(|item| body.replace(variable, item)).collect()
        }
        Command::Run { program, arguments, .. } if is_shell(program) => {
            Vec::from_iter(shell_command(&arguments.join(" ")).map(str::to_owned))
        }
        _ => Vec::new(),
    }
}

fn is_shell(program: &str) -> bool {
    ["COMMAND", "CMD", "%COMSPEC%"].contains(&program_name(program).as_str())
}

/// What follows a shell's /C.
fn shell_command(arguments: &str) -> Option<&str> {
    let inner = arguments.get(arguments.to_ascii_uppercase().find("/C")? + 2..)?.trim();
    Some(inner.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(inner))
}

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?'])
}

/// What follows FOR's variable: the items in brackets, and the command.
fn for_parts(text: &str) -> Option<(Vec<&str>, &str)> {
    let (keyword, rest) = text.split_once('(')?;
    let (items, rest) = rest.split_once(')')?;
    let (word, command) = rest.trim_start().split_once([' ', '\t'])?;
    let items = items.split([' ', '\t', ',', ';', '=']).filter(|item| !item.is_empty());
    (keyword.trim().eq_ignore_ascii_case("IN") && word.eq_ignore_ascii_case("DO"))
        .then(|| (items.collect(), command.trim()))
}
