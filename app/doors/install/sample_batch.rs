//! Choosing the batch file that comes with a door, and making it fit this board.

use doorwright_formats::dos::batch::{Command, program_name};

use super::archive::{extension, stem};
use super::arguments::{
    ArgumentKind, DOOR_FOLDER, DROP_FOLDER, NODE, Translator, is_for_sysop, is_node_variable,
    split_foreign_path,
};
use super::documents::{self, Document};
use super::programs::{commands, is_for_upkeep};
use super::{drop_files, is_plain_name};
use crate::board::FileGroup;
use crate::software::spitfire::is_dos_tool;

/// Where a batch file goes in place of leaving DOS or starting its author's board.
const END_LABEL: &str = "TO_BOARD";
const CHANGE_FILES: &[&str] = &[
    "COPY", "DEL", "ERASE", "REN", "RENAME", "MD", "MKDIR", "RD", "RMDIR", "MOVE", "XCOPY", "DELTREE",
    "ATTRIB",
];

/// The batch file that starts the game for a caller, if the archive has one that DOS can run.
pub(super) fn choose(translator: Translator<'_>) -> Option<Document> {
    let is_usable = |file: &Document| {
        let is_to_fill_in = file.text.lines().any(has_blank_to_fill);
        let is_for_callers = game_arguments(&file.text, translator.program).is_some();
        is_plain_name(&file.path)
            && !is_for_upkeep(&file.path)
            && !file.path.contains("LOCAL")
            && is_for_callers
            && !is_to_fill_in
    };
    let score = |file: &Document| {
        let (name, text) = (stem(&file.path), file.text.to_ascii_uppercase());
        let is_for_spitfire = name.starts_with("SF") || name.contains("SPIT");
        let is_for_other_drop_file =
            drop_files::named_in(text.as_bytes()).next().is_some_and(|name| name != drop_files::USUAL);
        (
            is_for_spitfire,
            text.contains("ERRORLEVEL"),
            !is_for_other_drop_file,
            text.contains("%1"),
            ["START", "RUN", "GO"].iter().any(|start| name.starts_with(start)),
        )
    };
    documents::batch_files(&translator.package.archive).into_iter().filter(is_usable).max_by_key(score)
}

/// Whether a line is such as `CD \<your folder>`.
fn has_blank_to_fill(line: &str) -> bool {
    let is_remark = matches!(Command::of_line(line), Command::Nothing | Command::Internal("ECHO", _));
    let has_brackets = |open, close| line.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    // `IF [%1]==[]` is a test.
    let has_blank = has_brackets('<', '>') || has_brackets('[', ']') && !line.contains("==");
    has_blank && (!is_remark || line.starts_with('<'))
}

/// The arguments of the first line that starts the game for a caller.
pub(super) fn game_arguments(text: &str, game: &str) -> Option<Vec<String>> {
    commands(text).into_iter().find_map(|command| match command {
        Command::Run { program, arguments, .. } if is_game(&program, game) => {
            (!arguments.iter().any(|argument| is_for_sysop(argument))).then_some(arguments)
        }
        _ => None,
    })
}

fn is_game(program: &str, game: &str) -> bool {
    program_name(program) == stem(game) && !extension(program).eq_ignore_ascii_case("BAT")
}

/// Whether any command of a batch file uses `%1`, `%2` and so on.
pub(super) fn takes_arguments(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| Command::of_line(line) != Command::Nothing);
    lines.any(|line| line.split('%').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_digit())))
}

/// A batch file's lines as templates. Lines keep their numbers, and a label may follow the last.
pub(super) fn adapt(translator: Translator<'_>, text: &str) -> Vec<String> {
    let commands = commands(text);
    let runs_game = |command: &Command| matches!(command, Command::Run { program, .. } if is_game(program, translator.program));
    let game_line = commands.iter().position(runs_game).unwrap_or(commands.len());
    let authors_folder =
        commands.iter().take(game_line).rev().find_map(|command| foreign_cd(translator, command));
    let last_command =
        commands.iter().rposition(|command| !matches!(command, Command::Nothing | Command::Label(_)));
    let adapter = BatchAdapter { translator, may_number_nodes: !takes_arguments(text) };
    let (mut lines, mut is_elsewhere) = (Vec::new(), false);
    for (index, (line, command)) in text.lines().zip(&commands).enumerate() {
        let folder = foreign_cd(translator, command);
        is_elsewhere = if folder.is_some() { folder != authors_folder } else { is_elsewhere };
        let leave = |word: &str| match Some(index) == last_command {
            true => remark(line),
            false => with_command(line, word, &format!("GOTO {END_LABEL}")),
        };
        lines.push(match command {
            Command::Nothing | Command::Label(_) | Command::Goto(_) => line.to_owned(),
            Command::Cd(_) if folder.is_none() => line.to_owned(),
            Command::Cd(_) if is_elsewhere => remark(line),
            Command::Cd(_) => with_command(line, "CD", &format!("CD {DOOR_FOLDER}")),
            // The door's block has already gone to its drive.
            Command::Drive(_) | Command::Internal("PAUSE", _) => remark(line),
            Command::Set(name, _) if name == "PATH" => remark(line),
            Command::Internal("EXIT", _) => leave("EXIT"),
            Command::Internal(name, arguments) if CHANGE_FILES.contains(name) => {
                adapter.file_command(line, name, arguments, is_elsewhere)
            }
            Command::Run { program, arguments, .. }
                if CHANGE_FILES.contains(&program_name(program).as_str()) =>
            {
                adapter.file_command(line, &program_name(program), arguments, is_elsewhere)
            }
            Command::Run { program, called, .. } if !adapter.is_available(program) => match index > game_line
            {
                // The game writes such a file when it wants an add-on to run.
                true if *called && split_foreign_path(program).is_none() && !is_elsewhere => line.to_owned(),
                true if !*called => leave(program),
                _ => remark(line),
            },
            Command::Run { program, .. } => adapter.program_line(line, program),
            _ => adapter.other_line(line),
        });
    }
    if lines.iter().any(|line| line.ends_with(&format!("GOTO {END_LABEL}"))) {
        lines.push(format!(":{END_LABEL}"));
    }
    lines
}

struct BatchAdapter<'a> {
    translator: Translator<'a>,
    /// Whether `%1` is free to carry the node.
    may_number_nodes: bool,
}

impl BatchAdapter<'_> {
    fn is_available(&self, program: &str) -> bool {
        let name = program_name(program);
        let is_it = |path: &String| stem(path) == name && FileGroup::of(path).can_be_run();
        name.contains('%') || is_dos_tool(&name) || self.translator.package.archive.files.keys().any(is_it)
    }

    /// Files outside the door's folder are the board's, so only fetching the drop file is kept.
    fn file_command(&self, line: &str, name: &str, arguments: &[String], is_elsewhere: bool) -> String {
        let mut names = arguments.iter().filter(|argument| !argument.starts_with('/'));
        let drop_file = |path: &String| drop_files::of_name(path.rsplit(['\\', ':']).next()?);
        match names.next().and_then(drop_file).filter(|_| name.ends_with("COPY") || name == "MOVE") {
            Some(from) => {
                let to = names.next().and_then(drop_file).unwrap_or(from);
                let indent = line.get(..line.len() - line.trim_start().len()).unwrap_or_default();
                format!(r"{indent}COPY {DROP_FOLDER}\{from} {DOOR_FOLDER}\{to} > NUL")
            }
            None if is_elsewhere
                || arguments.iter().any(|word| word.contains(':') || split_foreign_path(word).is_some()) =>
            {
                remark(line)
            }
            None => line.to_owned(),
        }
    }

    /// A line that starts `program`, which is then found in the door's folder.
    fn program_line(&self, line: &str, program: &str) -> String {
        let start = line
            .find(&format!(" {program}"))
            .filter(|_| !line.trim_start_matches([' ', '@']).starts_with(program));
        let (before, rest) = line.split_at_checked(start.unwrap_or(0)).unwrap_or(("", line));
        let Some((blank, arguments)) = rest.split_once(program) else { return line.to_owned() };
        let name = match split_foreign_path(program) {
            Some(_) => program.rsplit('\\').next().unwrap_or(program),
            None => program,
        };
        let mut previous = "";
        let arguments = arguments.split(' ').map(|word| {
            let adapted = self.argument(word, previous).unwrap_or_else(|| self.word(word, true));
            previous = if word.is_empty() { previous } else { word };
            adapted
        });
        format!(
            "{}{blank}{}{}",
            self.other_line(before),
            with_node(name),
            arguments.collect::<Vec<_>>().join(" ")
        )
    }

    /// An argument that names the drop file, a config or the node, unless the batch file's own caller gives it.
    fn argument(&self, word: &str, previous: &str) -> Option<String> {
        let (meaning, template) = self.translator.argument(word, previous)?;
        let may_change = match word.contains('%') {
            true => split_foreign_path(word).is_some() || word.split(['=', ':']).any(is_node_variable),
            false => self.may_number_nodes || !template.contains(NODE),
        };
        (may_change && meaning != ArgumentKind::Switch).then_some(template)
    }

    fn other_line(&self, line: &str) -> String {
        line.split(' ').map(|word| self.word(word, false)).collect::<Vec<_>>().join(" ")
    }

    fn word(&self, word: &str, may_be_drop: bool) -> String {
        match split_foreign_path(word) {
            Some((sign, path)) => format!("{sign}{}", self.translator.path(path, may_be_drop)),
            None => with_node(word),
        }
    }
}

/// With `{node}` for another board's variable, as in `NODE%PCBNODE%.CFG`.
fn with_node(word: &str) -> String {
    let variable =
        word.split('%').nth(1).map(|name| format!("%{name}%")).filter(|variable| is_node_variable(variable));
    variable.map_or_else(|| word.to_owned(), |variable| word.replace(&variable, NODE))
}

/// The folder of a `CD` that leaves the door's own folders.
fn foreign_cd(translator: Translator<'_>, command: &Command) -> Option<String> {
    let Command::Cd(path) = command else { return None };
    let (path, folders) = (path.to_ascii_uppercase(), &translator.package.archive.folders);
    let is_own = path.is_empty() || folders.contains(&path) || path == ".." && !folders.is_empty();
    (!is_own).then_some(path)
}

/// The line as a comment. DOS obeys `>`, `<` and `|` even there, so they end it.
fn remark(line: &str) -> String {
    format!("REM {}", line.split(['<', '>', '|', '&']).next().unwrap_or_default().trim())
}

/// The line with `command` from its `word` on, keeping any condition in front.
fn with_command(line: &str, word: &str, command: &str) -> String {
    let upper = line.to_ascii_uppercase();
    let has_condition = upper.trim_start_matches([' ', '@']).starts_with("IF ");
    let start = upper.rfind(&format!(" {}", word.to_ascii_uppercase())).filter(|_| has_condition);
    format!("{}{command}", start.and_then(|start| line.get(..=start)).unwrap_or_default())
}
