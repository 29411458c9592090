//! Choosing the batch file that comes with a door, and making it fit this board.

use doorwright_formats::DosText;
use doorwright_formats::dos::batch::{Command, program_name};

use super::archive::{extension, stem};
use super::arguments::{
    ArgumentKind, DOOR_FOLDER, DROP_FOLDER, NODE, Translator, is_for_sysop, is_node_variable,
    split_foreign_path,
};
use super::authors_folders::{AuthorsFolders, LineId, SampleBatch, started};
use super::documents::{self, Document};
use super::file_commands::{file_change, is_conditional, may_reach_out, redirection, simple_commands};
use super::programs::{commands, is_for_upkeep};
use super::{drop_files, is_plain_name};
use crate::board::FileGroup;
use crate::software::is_dos_tool;

/// Where a batch file goes in place of leaving DOS or starting its author's board.
const END_LABEL: &str = "TO_BOARD";

/// The batch file that starts the game for a caller, if the archive has one that DOS can run.
pub(super) fn choose(translator: Translator<'_>) -> Option<Document> {
    let is_usable = |file: &Document| {
        let is_to_fill_in = file.text.lines().any(has_blank_to_fill);
        is_plain_name(&file.path)
            && !is_for_upkeep(&file.path)
            && !file.path.contains("LOCAL")
            && starts_game_for_caller(&file.text, translator.program)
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

fn starts_game_for_caller(text: &str, game: &str) -> bool {
    commands(text).iter().any(|command| {
        matches!(command, Command::Run { program, arguments, .. }
            if is_game(program, game) && !arguments.iter().any(|argument| is_for_sysop(argument)))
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

/// The archive's batch files that `start` leads to, with their lines as templates. Lines keep their numbers, and a
/// label may follow the last. Files that `is_passed_over` are not followed.
pub(super) fn adapt(
    translator: Translator<'_>,
    start: &str,
    is_passed_over: impl Fn(&str) -> bool,
) -> Vec<SampleBatch> {
    let archive = &translator.package.archive;
    let sample = |path: &str, text: &str| SampleBatch {
        path: path.to_owned(),
        lines: text.lines().map(str::to_owned).collect(),
    };
    let (mut files, mut read) = (vec![sample("", start)], 0);
    let is_own_program = |program: &str| {
        archive
            .files
            .keys()
            .any(|path| stem(path) == program_name(program) && FileGroup::of(path) == FileGroup::Program)
    };
    while let Some(file) = files.get(read) {
        read += 1;
        for command in file.lines.iter().flat_map(|line| simple_commands(line)).collect::<Vec<_>>() {
            // DOS prefers a program to a batch file of the same name.
            let Command::Run { program, called, .. } = command else { continue };
            let is_program = is_own_program(&program) && !called && extension(&program).is_empty();
            let path = started(&program, archive.files.keys().map(String::as_str)).filter(|path| {
                !is_program && !is_passed_over(path) && files.iter().all(|file| file.path != *path)
            });
            files.extend(path.and_then(|path| {
                Some(sample(
                    path,
                    &DosText::parse(archive.files.get(path)?).lines().collect::<Vec<_>>().join("\n"),
                ))
            }));
        }
    }
    let is_the_game = |program: &str| match translator.program {
        "" => is_own_program(program),
        game => is_game(program, game),
    };
    let folders = AuthorsFolders::trace(&files, is_the_game, |program| is_available(translator, program));
    let adapted = |(number, file): (usize, &SampleBatch)| {
        let adapter = BatchAdapter {
            translator,
            folders: &folders,
            may_number_nodes: !takes_arguments(&file.lines.join("\n")),
        };
        SampleBatch { path: file.path.clone(), lines: adapter.lines(number, &file.lines) }
    };
    files.iter().enumerate().skip(1).map(adapted).collect()
}

fn is_available(translator: Translator<'_>, program: &str) -> bool {
    let name = program_name(program);
    let is_it = |path: &String| stem(path) == name && FileGroup::of(path).can_be_run();
    name.contains('%') || is_dos_tool(&name) || translator.package.archive.files.keys().any(is_it)
}

struct BatchAdapter<'a> {
    translator: Translator<'a>,
    folders: &'a AuthorsFolders,
    /// Whether `%1` is free to carry the node.
    may_number_nodes: bool,
}

impl BatchAdapter<'_> {
    fn lines(&self, file: usize, old: &[String]) -> Vec<String> {
        let commands: Vec<_> = old.iter().map(|line| Command::of_line(line)).collect();
        let runs_game = |command: &Command| matches!(command, Command::Run { program, .. } if is_game(program, self.translator.program));
        let game_line = commands.iter().position(runs_game).unwrap_or(commands.len());
        let last_command =
            commands.iter().rposition(|command| !matches!(command, Command::Nothing | Command::Label(_)));
        let mut lines = Vec::new();
        for (index, (line, command)) in old.iter().zip(&commands).enumerate() {
            let at = (file, index);
            let is_elsewhere = self.folders.within_door(at, "").is_none();
            let line = self.without_misdirected_output(line, command, at);
            let (line, parts) = (line.as_str(), simple_commands(&line));
            let leave = |word: &str| match Some(index) == last_command {
                true => remark(line),
                false => with_command(line, word, &format!("GOTO {END_LABEL}")),
            };
            lines.push(match &Command::of_line(line) {
                Command::Nothing | Command::Label(_) | Command::Goto(_) => line.to_owned(),
                _ if parts.iter().any(|part| file_change(part).is_some()) => {
                    file_command(line, command, is_elsewhere)
                }
                Command::Cd(path) if parts.len() == 1 => self.cd(line, path, at),
                // The door's block has already gone to its drive.
                _ if parts.iter().any(|part| matches!(part, Command::Cd(_) | Command::Drive(_))) => {
                    remark(line)
                }
                Command::Internal("PAUSE", _) => remark(line),
                Command::Set(name, _) if name == "PATH" => remark(line),
                Command::Internal("EXIT", _) => leave("EXIT"),
                Command::Run { program, .. } if program_name(program) == "POPD" => remark(line),
                Command::Run { program, called, .. } if !is_available(self.translator, program) => {
                    match index > game_line {
                        // The game writes such a file when it wants an add-on to run.
                        true if *called && split_foreign_path(program).is_none() && !is_elsewhere => {
                            line.to_owned()
                        }
                        true if !*called => leave(program),
                        _ => remark(line),
                    }
                }
                Command::Run { program, .. } => self.program_line(line, program),
                _ => self.other_line(line),
            });
        }
        if lines.iter().any(|line| line.ends_with(&format!("GOTO {END_LABEL}"))) {
            lines.push(format!(":{END_LABEL}"));
        }
        lines
    }

    /// A CD never leaves the door's folder, and leads where it led within it.
    fn cd(&self, line: &str, path: &str, at: LineId) -> String {
        let is_from_inside = self.folders.within_door(at, "").is_some()
            && !path.contains(':')
            && !path.starts_with(['\\', '%']);
        let word = ["CHDIR", "PUSHD"]
            .into_iter()
            .find(|word| line.to_ascii_uppercase().contains(word))
            .unwrap_or("CD");
        match self.folders.within_door(at, path) {
            None => remark(line),
            Some(_) if is_from_inside && (path == ".." || !path.contains("..")) => line.to_owned(),
            Some(inside) if inside.is_empty() => with_command(line, word, &format!("CD {DOOR_FOLDER}")),
            Some(inside) => with_command(line, word, &format!(r"CD {DOOR_FOLDER}\{inside}")),
        }
    }

    /// Output that went to a file of the author's board must not land on the door's file or the drop file of that name.
    fn without_misdirected_output(&self, line: &str, command: &Command, at: LineId) -> String {
        let Some((target, rest)) = redirection(line) else { return line.to_owned() };
        let name = target.rsplit(['\\', ':']).next().unwrap_or_default().to_ascii_uppercase();
        let is_named_so = |path: &String| path.rsplit('\\').next() == Some(&name);
        let is_taken = drop_files::of_name(&name).is_some()
            || self.translator.package.archive.files.keys().any(is_named_so);
        let is_drop_file_by_path =
            drop_files::of_name(&name).is_some() && split_foreign_path(target).is_some();
        match command {
            _ if !is_taken || self.folders.within_door(at, target).is_some() && !is_drop_file_by_path => {
                line.to_owned()
            }
            Command::Run { .. } => format!("{rest} > NUL"),
            _ => remark(line),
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

/// Files outside the door's folder are the board's, so only fetching the drop file is kept.
fn file_command(line: &str, command: &Command, is_elsewhere: bool) -> String {
    let (name, arguments) = file_change(command).unwrap_or_default();
    let mut names = arguments.iter().filter(|argument| !argument.starts_with('/'));
    let drop_file = |path: &String| drop_files::of_name(path.rsplit(['\\', ':']).next()?);
    match names.next().and_then(drop_file).filter(|_| name.ends_with("COPY") || name == "MOVE") {
        Some(from) => {
            let to = names.next().and_then(drop_file).unwrap_or(from);
            let indent = line.get(..line.len() - line.trim_start().len()).unwrap_or_default();
            format!(r"{indent}COPY {DROP_FOLDER}\{from} {DOOR_FOLDER}\{to} > NUL")
        }
        None if is_elsewhere || may_reach_out(line) => remark(line),
        None if simple_commands(line)
            .iter()
            .any(|part| matches!(part, Command::Cd(_) | Command::Drive(_))) =>
        {
            remark(line)
        }
        None => line.to_owned(),
    }
}

/// With `{node}` for another board's variable, as in `NODE%PCBNODE%.CFG`.
fn with_node(word: &str) -> String {
    let variable =
        word.split('%').nth(1).map(|name| format!("%{name}%")).filter(|variable| is_node_variable(variable));
    variable.map_or_else(|| word.to_owned(), |variable| word.replace(&variable, NODE))
}

/// The line as a comment. DOS obeys `>`, `<` and `|` even there, so none is left.
fn remark(line: &str) -> String {
    let commands =
        line.split(['|', '&']).map(|command| command.split(['<', '>']).next().unwrap_or_default().trim());
    format!("REM {}", commands.collect::<Vec<_>>().join(", then "))
}

/// The line with `command` from its `word` on, keeping any condition in front.
fn with_command(line: &str, word: &str, command: &str) -> String {
    let upper = line.to_ascii_uppercase();
    let start = upper.rfind(&format!(" {}", word.to_ascii_uppercase())).filter(|_| is_conditional(line));
    format!("{}{command}", start.and_then(|start| line.get(..=start)).unwrap_or_default())
}
