//! The DOS commands behind an entry that starts NetFoss, DOSEMU or DOSBox, itself or by a shell script.
//!
//! A script is read, never run. Only plain variables, `case` and `echo` into a file are followed. Where anything
//! else decides what DOS runs, the commands are not known.

use std::collections::HashMap;

use doorwright_formats::DosText;
use doorwright_formats::dos::batch::program_name;

use super::{DosDoor, host_paths};
use crate::board::{Board, BoardPath, Located};

/// In place of what cannot be worked out.
const UNKNOWN: char = '\0';

/// The script that `command` starts from `folder`, if the board has it.
pub(in crate::software) fn script_of(board: &Board, folder: &BoardPath, command: &str) -> Option<BoardPath> {
    let mut words = command.split_whitespace().skip_while(|word| is_shell(word));
    let name = words.next().filter(|name| name.ends_with(".sh"))?;
    host_paths::resolve(board, folder, name).filter(|path| board.exists(path))
}

fn is_shell(word: &str) -> bool {
    matches!(word.rsplit('/').next(), Some("sh" | "bash"))
}

/// What follows NetFoss's batch file and its switches, and that beginning.
pub(in crate::software) fn after_netfoss(command: &str) -> Option<(&str, &str)> {
    let (program, mut rest) = command.split_once(' ')?;
    while let Some((_, later)) = rest.split_once(' ').filter(|_| rest.starts_with(['/', ' '])) {
        rest = later;
    }
    (program_name(&program.replace('/', "\\")) == "NF").then_some((command.strip_suffix(rest)?, rest))
}

/// The door that `command` has an emulator run, if that is certain and the door's folder is on the board.
pub(in crate::software) fn dos_door(board: &Board, folder: &BoardPath, command: &str) -> Option<DosDoor> {
    let mut shell = Shell::default();
    match script_of(board, folder, command) {
        Some(script) => {
            let arguments = shell.words(command).into_iter().skip_while(|word| is_shell(word));
            shell.variables =
                arguments.enumerate().map(|(number, word)| (number.to_string(), word)).collect();
            DosText::parse(board.bytes(&script)?).lines().try_for_each(|line| shell.read(line.trim()))?;
        }
        None => shell.read(command)?,
    }
    let mut lines =
        if shell.written.is_empty() { shell.given? } else { shell.given.and(Some(shell.written))? };
    let program = |line: &String| program_name(line.split(' ').next().unwrap_or_default());
    lines.retain(|line| !["", "EXIT", "EXITEMU", "SLEEP"].contains(&program(line).as_str()));
    let maps_a_drive =
        |line: &String| line.to_ascii_uppercase().contains("MOUNT ") || line.contains("lredir");
    if lines.iter().any(|line| line.contains(UNKNOWN) || maps_a_drive(line)) {
        return None;
    }
    let dos =
        DosDoor::of_commands(&lines).or_else(|| of_full_path(lines.first().filter(|_| lines.len() == 1)?))?;
    (!dos.commands.is_empty() && matches!(board.locate(&dos.folder), Located::Found(_))).then_some(dos)
}

/// A command that names its program by a whole DOS path is taken to start in that program's folder.
pub(in crate::software) fn of_full_path(command: &str) -> Option<DosDoor> {
    let program: doorwright_formats::DosPath = command.split(' ').next()?.parse().ok()?;
    let is_whole = program.drive().is_some() && program.names().len() > 1;
    is_whole.then(|| DosDoor::new(program.parent().in_capitals(), vec![command.to_owned()]))
}

#[derive(Default)]
struct Shell {
    variables: HashMap<String, String>,
    /// The word of the open `case`, and whether one of its patterns has matched.
    case: Option<(String, bool)>,
    is_skipping: bool,
    open_conditions: usize,
    /// The lines that it writes into a batch file, and those that it gives to the emulator.
    written: Vec<String>,
    given: Option<Vec<String>>,
}

impl Shell {
    /// Follows one line; `None` if the DOS commands can no longer be known.
    fn read(&mut self, line: &str) -> Option<()> {
        let mut line = line;
        if let Some((word, has_matched)) = &mut self.case
            && let Some((patterns, rest)) =
                line.split_once(')').filter(|(start, _)| !start.replace(" | ", "|").contains([' ', '(', '=']))
        {
            let matches =
                |pattern: &str| ["*", word.as_str()].contains(&pattern.trim_matches([' ', '"', '\'']));
            self.is_skipping = *has_matched || !patterns.split('|').any(matches);
            (*has_matched, line) = (*has_matched || !self.is_skipping, rest);
        }
        let words = self.words(line.trim_end_matches(";;"));
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let program = words.iter().find(|word| !word.contains('=') && !["exec", "env"].contains(word));
        let program = program.and_then(|word| word.rsplit('/').next()).unwrap_or_default();
        match words.as_slice() {
            ["case", word, ..] if self.case.is_none() && !word.contains(UNKNOWN) => {
                self.case = Some(((*word).to_owned(), false))
            }
            ["case", ..] => return None,
            ["esac"] => (self.case, self.is_skipping) = (None, false),
            _ if self.is_skipping => {}
            ["if" | "for" | "while", ..] if !matches!(words.last(), Some(&"fi" | &"done")) => {
                self.open_conditions += 1
            }
            ["fi" | "done", ..] => self.open_conditions = self.open_conditions.saturating_sub(1),
            ["echo" | "printf", text @ .., ">" | ">>", file]
                if file.to_ascii_uppercase().ends_with(".BAT") =>
            {
                let text = text.iter().filter(|word| **word != "-e").copied().collect::<Vec<_>>().join(" ");
                let is_escaped = words.contains(&"-e") || words.first() == Some(&"printf");
                let text = if is_escaped { unescape(&text) } else { text };
                self.written.extend(text.split(['\r', '\n']).map(|line| line.trim().to_owned()));
                return (self.open_conditions == 0).then_some(());
            }
            [assignment] | ["export", assignment] if let Some((name, value)) = assignment.split_once('=') => {
                let value = if self.open_conditions == 0 { value.to_owned() } else { UNKNOWN.to_string() };
                self.variables.insert(name.to_owned(), value);
            }
            _ if program.starts_with("dosemu") || program.starts_with("dosbox") => {
                let pairs = words.windows(2).filter(|pair| matches!(pair[0], "-E" | "-c"));
                let commands = pairs.map(|pair| pair[1].to_owned());
                let is_only_one = self.given.replace(commands.collect()).is_none();
                return (is_only_one && self.open_conditions == 0).then_some(());
            }
            _ => {}
        }
        Some(())
    }

    /// A line's words, without quotes, and with its variables put in.
    fn words(&self, line: &str) -> Vec<String> {
        let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
        let mut characters = line.chars().peekable();
        while let Some(character) = characters.next() {
            let text = match (quote, character) {
                (None, '#') if word.is_none() => break,
                (None, ' ' | '\t') => {
                    words.extend(word.take());
                    continue;
                }
                (None, '>') => {
                    words.extend(word.take());
                    words.push(if characters.next_if_eq(&'>').is_some() { ">>" } else { ">" }.to_owned());
                    continue;
                }
                (None, '"' | '\'') => {
                    quote = Some(character);
                    String::new()
                }
                (Some(open), _) if open == character => {
                    quote = None;
                    String::new()
                }
                (Some('\''), _) => character.to_string(),
                (_, '\\') => characters
                    .next_if(|next| quote.is_none() || "\\\"$`".contains(*next))
                    .unwrap_or('\\')
                    .to_string(),
                (_, '$' | '`') => self.substitution(character, &mut characters),
                _ => character.to_string(),
            };
            word.get_or_insert_default().push_str(&text);
        }
        words.into_iter().chain(word).collect()
    }

    fn substitution(&self, sign: char, rest: &mut std::iter::Peekable<std::str::Chars<'_>>) -> String {
        let close = if sign == '`' {
            Some('`')
        } else {
            rest.next_if(|next| "({".contains(*next)).map(|open| if open == '(' { ')' } else { '}' })
        };
        let inside: String = match close {
            Some(close) => rest.take_while(|one| *one != close).collect(),
            None if let Some(digit) = rest.next_if(char::is_ascii_digit) => digit.to_string(),
            None => std::iter::from_fn(|| rest.next_if(|one| one.is_ascii_alphanumeric() || *one == '_'))
                .collect(),
        };
        let words = if matches!(close, Some(')' | '`')) { self.words(&inside) } else { Vec::new() };
        match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            ["echo", word, "|", "tr", "[:upper:]" | "A-Z", "[:lower:]" | "a-z"] => word.to_lowercase(),
            [] => self.variables.get(&inside).cloned().unwrap_or(UNKNOWN.to_string()),
            _ => UNKNOWN.to_string(),
        }
    }
}

fn unescape(text: &str) -> String {
    let parts = text.split(r"\\").map(|part| part.replace(r"\r", "\r").replace(r"\n", "\n"));
    parts.collect::<Vec<_>>().join("\\")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(script: &str, command: &str) -> Option<String> {
        let board = Board::from_files(&[("run.sh", script), ("GAMES/DARTS/DARTS.EXE", "")]);
        let dos = dos_door(&board, &BoardPath::root(), command)?;
        Some(format!("{}> {}", dos.folder, dos.commands.join("; ")))
    }

    #[test]
    fn a_script_is_followed_to_the_chosen_doors_commands() {
        let script = r#"OUT="/tmp/go$$.bat"
            case "$2" in
              maze) echo 'maze' > $OUT ;;
              darts|pub)
                echo -e 'cd c:\\games\\darts\r' >$OUT
                echo "darts /n${1}" >> $OUT # the game
                echo exitemu >> $OUT ;;
              *) echo 'other' > $OUT ;;
            esac
            dosemu -E "$OUT" 2>/dev/null"#;
        assert_eq!(commands(script, "./run.sh 2 darts").unwrap(), r"C:\GAMES\DARTS> darts /n2");
        assert_eq!(commands(script, "./run.sh 2 maze"), None);
        let direct = r#"dosbox -c "cd \games\darts" -c "darts 1" -c exit"#;
        assert_eq!(commands("", direct).unwrap(), r"C:\GAMES\DARTS> darts 1");
    }

    #[test]
    fn commands_that_depend_on_anything_else_are_not_known() {
        let scripts = [
            "if [ -f x ]; then\ndosemu -E 'c:\\games\\darts\\darts'\nfi",
            "dosemu -E \"c:\\games\\darts\\darts $(cat node)\"",
            "dosbox -c 'cd \\games\\darts' -c 'mount d /other' -c darts",
            "./darts.linux",
        ];
        assert_eq!(scripts.map(|script| commands(script, "sh run.sh")), [None, None, None, None]);
    }
}
