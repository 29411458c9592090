//! What Big State Trivia has beyond its kind: configs to compare between nodes, and a crash log.

use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::config::TriviaConfig;

use crate::board::{Board, BoardPath, Change, Program, Refusal};

/// Each of a folder's configs that can be read, with its node and path.
pub fn node_configs(board: &Board, folder: &BoardPath) -> Vec<(Option<u8>, BoardPath, TriviaConfig)> {
    let configs = board.install(Program::Trivia, folder.clone()).configs.into_iter();
    configs
        .filter_map(|(node, path)| Some((node, path.clone(), TriviaConfig::parse(board.bytes(&path)?))))
        .collect()
}

/// Takes everything now in a folder's BSTRIVIA.ERR as seen, so that the doctor reports only later lines.
pub fn mark_errors_seen(board: &Board, log: &BoardPath) -> Result<Change, Refusal> {
    // DOS programs append over a final Ctrl-Z.
    let bytes = board.read(log)?;
    let length = bytes.strip_suffix(b"\x1A").unwrap_or(bytes).len();
    board.change_settings(format!("Marked the errors in {} as seen", log.name()), |settings| {
        settings.folder_mut(&log.parent()).errors_seen = Some(length);
    })
}

/// The lines of a BSTRIVIA.ERR that the sysop has not marked as seen, each with its number.
pub fn unseen_errors(board: &Board, log: &BoardPath) -> Vec<(usize, String)> {
    let bytes = board.bytes(log).map_or(&[][..], |bytes| bytes.as_slice());
    let marked = board.settings().folder(&log.parent()).and_then(|folder| folder.errors_seen);
    // A log shorter than the mark was deleted and begun again.
    let (seen, _) = marked.and_then(|length| bytes.split_at_checked(length)).unwrap_or_default();
    let seen_lines = memchr::memchr_iter(b'\n', seen).count();
    let new = cp437::decode(bytes.get(seen.len()..).unwrap_or_default()).replace('\x1A', "");
    let lines = (seen_lines + 1..).zip(new.lines().map(|line| line.trim().to_owned()));
    lines.filter(|(_, line)| !line.is_empty()).collect()
}
