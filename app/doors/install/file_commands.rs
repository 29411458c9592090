//! Finding the commands that delete or overwrite files, wherever in a line they stand.

use doorwright_formats::dos::batch::{Command, program_name};

const CHANGE_FILES: &[&str] = &[
    "COPY", "DEL", "ERASE", "REN", "RENAME", "MD", "MKDIR", "RD", "RMDIR", "MOVE", "XCOPY", "DELTREE",
    "ATTRIB", "REPLACE",
];

/// A line has room for no more FORs and shells than this inside each other.
const MOST_NESTED: usize = 8;

pub(super) fn is_conditional(line: &str) -> bool {
    line.trim_start_matches([' ', '\t', '@']).get(..2).is_some_and(|start| start.eq_ignore_ascii_case("IF"))
        && !matches!(Command::of_line(line), Command::Run { program, .. } if line.trim_start_matches([' ', '\t', '@']).starts_with(&program))
}

/// The commands of a line: each side of a pipe, and what FOR, CALL or another COMMAND.COM is given to run.
pub(super) fn simple_commands(line: &str) -> Vec<Command> {
    if matches!(Command::of_line(line), Command::Nothing | Command::Label(_)) {
        return vec![Command::of_line(line)];
    }
    let innermost =
        |part| std::iter::successors(Some(Command::of_line(part)), inner).take(MOST_NESTED).last();
    line.split(['|', '&']).filter_map(innermost).collect()
}

fn inner(command: &Command) -> Option<Command> {
    let text = match command {
        Command::Internal("FOR", arguments) => {
            let text = arguments.join(" ");
            text.split_once(')')?.1.trim_start().get("DO".len()..)?.to_owned()
        }
        Command::Run { program, arguments, .. }
            if ["COMMAND", "CMD", "%COMSPEC%"].contains(&program_name(program).as_str()) =>
        {
            let text = arguments.join(" ");
            text.get(text.to_ascii_uppercase().find("/C")? + "/C".len()..)?.to_owned()
        }
        Command::Run { program, arguments, .. } => {
            let text = format!("{program} {}", arguments.join(" "));
            return Some(Command::of_line(&text))
                .filter(|command| matches!(command, Command::Internal(..) | Command::Cd(_)));
        }
        _ => return None,
    };
    Some(Command::of_line(&text))
}

/// The name and arguments of a command that changes files.
pub(super) fn file_change(command: &Command) -> Option<(String, &[String])> {
    let (name, arguments) = match command {
        Command::Internal(name, arguments) => ((*name).to_owned(), arguments),
        Command::Run { program, arguments, .. } => (program_name(program), arguments),
        _ => return None,
    };
    CHANGE_FILES.contains(&name.as_str()).then_some((name, arguments.as_slice()))
}

/// Whether a line that changes files could reach outside the folder in which it runs.
pub(super) fn may_reach_out(line: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        text.split([' ', '\t', '(', ')', ',', ';', '=', '+', '"', '<', '>', '|', '&', '/'])
            .map(str::to_owned)
            .collect()
    };
    let is_foreign = |word: &String| {
        let word = word.to_ascii_uppercase();
        let word = CHANGE_FILES
            .iter()
            .find_map(|name| word.strip_prefix(name).filter(|rest| rest.starts_with('\\')))
            .unwrap_or(&word);
        word.contains(':') || word.contains("..") || word.starts_with('\\')
    };
    // A variable in front can hold any folder. FOR's own holds a member of its set, and `%1.TMP` has a node's number.
    let starts_with_folder = |word: &String| {
        word.starts_with('%')
            && !word.starts_with("%%")
            && (word.contains('\\') || !word.contains('.') || {
                let after = word.rsplit('%').next().unwrap_or_default();
                !after.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('.')
            })
    };
    let set = line.split_once('(').and_then(|(_, rest)| rest.split_once(')')).map(|(set, _)| set.to_owned());
    let commands = simple_commands(line);
    let arguments = commands.iter().filter_map(file_change).map(|(_, arguments)| arguments.join(" "));
    words(line).iter().any(is_foreign)
        || arguments.chain(set).any(|text| words(&text).iter().any(starts_with_folder))
}

/// The file that a line's output is written to, and the line without that.
pub(super) fn redirection(line: &str) -> Option<(&str, &str)> {
    let (command, rest) = line.split_once('>')?;
    Some((rest.trim_start_matches('>').split_whitespace().next()?, command.trim_end()))
}
