//! The files whose mere presence may keep a caller out: lock files, and data files that are empty.

use doorwright_formats::door_config::is_drop_file_name;
use doorwright_formats::dos::batch::Command;
use doorwright_formats::{DosPath, DosText};

use crate::board::{Board, BoardPath};
use crate::dosbox::{Evidence, FileAction, FileChange, WrittenFile, read_file};

const LOCK_WORDS: [&str; 14] = [
    "LOCK", "LCK", "FLG", "FLAG", "BUSY", "BSY", "USE", "SEM", "ONLINE", "ACTIVE", "RUNNING", "PLAYING",
    "INPLAY", "INGAME",
];
const LARGEST_LOCK: usize = 512;

/// The strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Suspicion {
    TestedByBatch,
    NamedLikeLock,
    Empty,
    Small,
}

pub(super) struct Suspect {
    pub path: DosPath,
    pub suspicion: Suspicion,
    /// The line of a batch file that tests for it.
    pub place: Option<(BoardPath, usize)>,
}

pub(super) fn is_named_like_lock(name: &str) -> bool {
    let name = name.replace("USER", "");
    LOCK_WORDS.iter().any(|word| name.contains(word))
}

/// Among the board's own files.
pub(super) fn on_board(board: &Board, evidence: &Evidence) -> Vec<Suspect> {
    ranked(board, evidence, |path| read_file(board, path).map(|bytes| bytes.len()))
}

/// Among the files that an earlier call has made.
pub(super) fn left_behind(board: &Board, evidence: &Evidence, files: &[WrittenFile]) -> Vec<Suspect> {
    ranked(board, evidence, |path| {
        let file =
            files.iter().find(|file| file.path.parse().is_ok_and(|written: DosPath| written == *path))?;
        (file.change == FileChange::Created).then_some(file.bytes.len())
    })
}

/// The likeliest first, and among equals the one that was asked for last.
fn ranked(board: &Board, evidence: &Evidence, size_of: impl Fn(&DosPath) -> Option<usize>) -> Vec<Suspect> {
    let mut suspects = tested_by_batch(board, evidence);
    suspects.retain(|suspect| size_of(&suspect.path).is_some_and(|size| size <= LARGEST_LOCK));
    let mut seen = std::collections::HashSet::new();
    for request in evidence.recording.requests.iter().rev().filter(|request| !request.is_missing) {
        let is_asked = matches!(request.action, FileAction::Open | FileAction::Look) || request.is_denied;
        if !is_asked || is_drop_file_name(request.name()) || !seen.insert(&request.path) {
            continue;
        }
        let suspicion = match size_of(&request.path) {
            Some(..=LARGEST_LOCK) if is_named_like_lock(request.name()) => Suspicion::NamedLikeLock,
            Some(0) => Suspicion::Empty,
            Some(..=LARGEST_LOCK) => Suspicion::Small,
            _ => continue,
        };
        suspects.push(Suspect { path: request.path.clone(), suspicion, place: None });
    }
    suspects.sort_by_key(|suspect| suspect.suspicion);
    suspects
}

/// DOS's shell is not recorded, so its IF EXIST lines are read from the batch files. A trace has no step for
/// a jump, so the lines above each step are read too.
pub(super) fn tested_by_batch(board: &Board, evidence: &Evidence) -> Vec<Suspect> {
    let plan = &evidence.plan;
    let mut suspects = Vec::new();
    for step in &plan.steps {
        let Some(file) = plan.file_of(board, step) else { continue };
        let text = DosText::parse(board.bytes(&file).map_or(&[], |bytes| bytes.as_slice()));
        // The step's own line, and the jumps just above it.
        for line in (1..=step.line).rev() {
            let written =
                step.environment.expand(&text.line(line - 1).unwrap_or_default()).to_ascii_uppercase();
            let is_jump =
                matches!(Command::of_line(&written), Command::Goto(_) | Command::Nothing | Command::Label(_));
            if line < step.line && !is_jump {
                break;
            }
            let words: Vec<_> = written.trim_start_matches('@').split_whitespace().collect();
            let (["IF", "EXIST", name, ..] | ["IF", "NOT", "EXIST", name, ..]) = words[..] else { continue };
            let Some(path) = step.environment.resolve(name).map(|path| path.in_capitals()) else { continue };
            let is_new = !suspects.iter().any(|known: &Suspect| known.path == path);
            if is_new && !is_drop_file_name(path.name()) {
                let place = Some((file.clone(), line));
                suspects.push(Suspect { path, suspicion: Suspicion::TestedByBatch, place });
            }
        }
    }
    suspects
}
