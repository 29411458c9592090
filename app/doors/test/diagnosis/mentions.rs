//! Where a door got a path or a port from: a config that it read, or its commands.

use doorwright_formats::door_config::{Role, recognise};
use doorwright_formats::dos::Argument;
use doorwright_formats::dos::batch::{Command, Step};
use doorwright_formats::{DosPath, DosText};

use crate::board::{Board, BoardPath};
use crate::dosbox::{Evidence, FileRequest, read_file};
use crate::software::existing_path;

/// A value on one line of a text file.
#[derive(Debug, Clone)]
pub struct Mention {
    pub file: BoardPath,
    /// From 1.
    pub line: usize,
    /// As it is written there.
    pub text: String,
    /// Of a path: whether it names the file itself, and not only its folder.
    pub is_whole: bool,
}

/// The files that were opened, the latest first, since a node's own config is read after the shared one.
fn opened(evidence: &Evidence) -> impl Iterator<Item = &DosPath> {
    evidence
        .recording
        .requests
        .iter()
        .rev()
        .filter(|request| request.opens_file())
        .map(|request| &request.path)
}

/// Each value that can be recognised in the text files that the door read.
fn in_configs(board: &Board, evidence: &Evidence) -> Vec<(Role, Mention)> {
    let mut files: Vec<_> = opened(evidence).filter_map(|path| existing_path(board, path)).collect();
    files.dedup();
    let values = |file: BoardPath| {
        let values =
            board.bytes(&file).filter(|bytes| !bytes.contains(&0)).map(|bytes| recognise(bytes, &[]));
        let mention = move |line, text| Mention { file: file.clone(), line, text, is_whole: false };
        values.into_iter().flatten().map(move |value| (value.role, mention(value.line, value.value)))
    };
    files.into_iter().flat_map(values).collect()
}

/// Each word of the commands that pass something to a program, as written and with its step.
fn in_commands<'a>(board: &Board, evidence: &'a Evidence) -> Vec<(&'a Step, Mention)> {
    let mut words = Vec::new();
    let passes_words = |step: &&Step| matches!(step.command, Command::Run { .. } | Command::Set(..));
    for step in evidence.plan.steps.iter().filter(passes_words) {
        let Some(file) = evidence.plan.file_of(board, step) else { continue };
        let line = board
            .bytes(&file)
            .and_then(|bytes| DosText::parse(bytes).line(step.line - 1))
            .unwrap_or_default();
        for word in line.split([' ', '\t', '=']).skip(1).filter(|word| !word.is_empty()) {
            let text = Argument::parse(word).path.to_owned();
            words.push((step, Mention { file: file.clone(), line: step.line, text, is_whole: false }));
        }
    }
    words
}

pub(super) fn of_path(board: &Board, evidence: &Evidence, miss: &FileRequest) -> Option<Mention> {
    let configs = in_configs(board, evidence).into_iter().map(|(_, mention)| (mention.text.clone(), mention));
    let commands = in_commands(board, evidence).into_iter();
    let commands = commands.map(|(step, mention)| (step.environment.expand(&mention.text), mention));
    let leads_there = |(value, mention): (String, Mention)| {
        let path = miss.folder.join(&value.parse().ok()?);
        let is_whole = path == miss.path;
        // A mention of the door's own folder proves nothing, since configs name it for many reasons.
        (is_whole || path == miss.path.parent() && path != miss.folder)
            .then_some(Mention { is_whole, ..mention })
    };
    configs.chain(commands).filter_map(leads_there).min_by_key(|mention| !mention.is_whole)
}

pub(super) fn of_port(board: &Board, evidence: &Evidence, port: u8) -> Option<Mention> {
    let (name, number) = (format!("COM{port}"), port.to_string());
    let has_name = |mention: &Mention| mention.text.to_ascii_uppercase().contains(&name);
    let in_config = in_configs(board, evidence)
        .into_iter()
        .find(|(role, mention)| *role == Role::ComPort && (has_name(mention) || mention.text == number));
    let in_command = || in_commands(board, evidence).into_iter().map(|(_, mention)| mention).find(has_name);
    in_config.map(|(_, mention)| mention).or_else(in_command)
}

/// The name of a binary file that the door read and that holds the folder of `miss`.
pub(super) fn in_binary_file<'a>(
    board: &Board,
    evidence: &'a Evidence,
    miss: &FileRequest,
) -> Option<&'a str> {
    let folder = miss.path.parent();
    let wanted = format!("\\{}", folder.names().last().filter(|_| folder != miss.folder)?);
    let holds_it = |path: &&DosPath| {
        let is_program = evidence.recording.programs.iter().any(|program| program.path == **path);
        read_file(board, path).filter(|_| !is_program).is_some_and(|bytes| {
            bytes.contains(&0)
                && memchr::memmem::find(&bytes.to_ascii_uppercase(), wanted.as_bytes()).is_some()
        })
    };
    opened(evidence).find(holds_it).map(DosPath::name)
}
