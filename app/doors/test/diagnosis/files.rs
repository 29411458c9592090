//! Picking the missing file that made a door fail, if one did. Most doors look for many files that they can
//! do without.

use doorwright_formats::door_config::is_drop_file_name;

use doorwright_formats::DosPath;

use super::{Cause, Diagnosis, RepairClue, crashes, line_with, mentions, printed};
use crate::board::{Board, disk};
use crate::dosbox::{Evidence, FileAction, FileRequest};
use crate::software::existing_path;

/// What a door opens on its way out, even after an error.
const OPENED_WHILE_LEAVING: [&str; 5] = [".LOG", ".ERR", ".OVR", ".OVL", ".EXE"];
/// How the names begin of the files that a language needs beside its programs.
const RUNTIMES: [&str; 8] = ["BRUN", "BRT7", "VBDRT", "DOS4GW", "RTM.", "DPMI16BI", "32RTM", "CWSDPMI"];
const COMPLAINTS: [&str; 9] =
    ["not found", "cannot", "can't", "could not", "couldn't", "unable", "error", "missing", "not exist"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    /// The door has failed, and the question is why.
    Certain,
    /// The door may have ended in good order.
    Possible,
    /// The door has stopped at an error message, and may still be running.
    ErrorShown,
}

pub(super) fn is_drop_file(request: &FileRequest) -> bool {
    is_drop_file_name(request.name())
}

pub fn is_runtime(request: &FileRequest) -> bool {
    RUNTIMES.iter().any(|name| request.name().starts_with(name))
}

pub fn is_read_only(board: &Board, path: &DosPath) -> bool {
    let file = disk::find_on_disk(board, path).and_then(|host| host.metadata().ok());
    file.is_some_and(|file| file.is_file() && file.permissions().readonly())
}

/// A file that the door was not allowed to change, and that is read-only on the board.
pub fn read_only_file<'a>(board: &Board, evidence: &'a Evidence) -> Option<&'a DosPath> {
    let denied = evidence.recording.requests.iter().rev().filter(|request| request.is_denied);
    denied.map(|request| &request.path).find(|path| is_read_only(board, path))
}

pub(super) fn read_only(board: &Board, evidence: &Evidence) -> Option<Diagnosis> {
    let message = format!(
        "The door must write to {}, which is read-only, as files are after a copy from a CD. Take that mark off.{}",
        read_only_file(board, evidence)?,
        printed(evidence).find_map(crashes::meaning_of_number).unwrap_or_default()
    );
    Some(Diagnosis::new(Cause::ReadOnlyFile, message))
}

/// Says where on the board a missing runtime or program is.
fn found_elsewhere(board: &Board, miss: &FileRequest) -> Option<String> {
    let name = miss.name();
    if !is_runtime(miss) && miss.action != FileAction::Start {
        return None;
    }
    let folder = board.folders().find(|folder| board.find(folder, name).is_some());
    Some(match folder.and_then(|folder| board.dos_path(folder)) {
        Some(folder) => format!(
            " {name} is in {folder}, where the door does not look. Copy it to the door's folder, or put {folder} \
             on the PATH."
        ),
        None => format!(" The door cannot run without {name}, and no folder of the board has it."),
    })
}

pub(super) fn missing(board: &Board, evidence: &Evidence, failure: Failure) -> Option<Diagnosis> {
    let programs = &evidence.recording.programs;
    let has_stopped = |program: usize| {
        let code = programs.get(program).and_then(|program| program.exit_code);
        match failure {
            Failure::Possible => {
                code.is_some_and(|code| code != 0) && line_with(evidence, &COMPLAINTS).is_some()
            }
            Failure::Certain => code.is_some() || !evidence.has_shown,
            Failure::ErrorShown => true,
        }
    };
    // The earliest program comes first, because later ones may fail only for lack of its output.
    let sure = (0..programs.len()).find_map(|program| {
        let misses = never_found(evidence, program);
        let named = misses.iter().copied().rfind(|miss| is_named_on_screen(evidence, miss));
        let runtime = misses.iter().copied().find(|miss| is_runtime(miss) && failure != Failure::Possible);
        let named = runtime.or(named);
        let drop_files = wanted_drop_files(evidence, program, &misses);
        match named {
            Some(named) if !is_drop_file(named) => Some(vec![named.clone()]),
            _ if drop_files.is_empty() => named.map(|named| vec![named.clone()]),
            _ => (named.is_some() || has_stopped(program)).then_some(drop_files),
        }
    });
    let requests = sure.or_else(|| {
        let last = last_request(evidence)?;
        let is_last = last.program + 1 == programs.len() || programs.get(last.program)?.exit_code != Some(0);
        (is_last && has_stopped(last.program) && gave_up(evidence, last)).then(|| vec![last.clone()])
    })?;
    Some(describe(board, evidence, requests))
}

/// The files that a program did not find, and did not find or create under the same name later.
fn never_found(evidence: &Evidence, program: usize) -> Vec<&FileRequest> {
    let mut met = std::collections::HashSet::new();
    let mut misses = Vec::new();
    let requests = evidence.recording.requests.iter().rev();
    for request in
        requests.filter(|request| request.program == program && request.action != FileAction::Delete)
    {
        if !request.is_missing {
            met.insert(request.name());
        } else if !met.contains(request.name()) {
            misses.push(request);
        }
    }
    misses.reverse();
    misses
}

fn is_named_on_screen(evidence: &Evidence, miss: &FileRequest) -> bool {
    // A name without an ending, such as MAIL, may be any word of the door's.
    let name = if miss.name().contains('.') { miss.name().to_owned() } else { miss.path.to_string() };
    printed(evidence).any(|line| line.to_ascii_uppercase().contains(&name))
}

/// The drop files that a program looked for, if it found none. Those that the board writes come first.
fn wanted_drop_files(evidence: &Evidence, program: usize, misses: &[&FileRequest]) -> Vec<FileRequest> {
    let has_one =
        |request: &FileRequest| request.program == program && request.opens_file() && is_drop_file(request);
    if evidence.recording.requests.iter().any(has_one) {
        return Vec::new();
    }
    let mut wanted: Vec<_> = misses.iter().copied().filter(|miss| is_drop_file(miss)).cloned().collect();
    let written = &evidence.plan.drop_files;
    wanted
        .sort_by_key(|miss| written.iter().position(|file| file.name() == miss.name()).unwrap_or(usize::MAX));
    wanted
}

/// The last file that any program asked for, if it was not found.
fn last_request(evidence: &Evidence) -> Option<&FileRequest> {
    let counts = |request: &&FileRequest| {
        let is_leaving = OPENED_WHILE_LEAVING.iter().any(|ending| request.name().ends_with(ending));
        match request.is_missing {
            _ if request.action == FileAction::Delete => false,
            true => !is_leaving || request.action != FileAction::Look,
            false => request.action == FileAction::Open && !is_leaving,
        }
    };
    let last = evidence.recording.requests.iter().rfind(counts);
    last.filter(|last| never_found(evidence, last.program).contains(last))
}

/// Whether a door that asked for nothing after `miss` seems to have stopped because of it.
fn gave_up(evidence: &Evidence, miss: &FileRequest) -> bool {
    let complains = line_with(evidence, &COMPLAINTS).is_some();
    let program = evidence.recording.programs.get(miss.program);
    match program.and_then(|program| program.exit_code) {
        _ if complains => true,
        // If it printed something that is not an error, it had another reason, such as that the game is
        // closed.
        Some(code) => code != 0 || printed(evidence).all(str::is_empty),
        None => evidence.recording.is_repeating,
    }
}

fn describe(board: &Board, evidence: &Evidence, requests: Vec<FileRequest>) -> Diagnosis {
    let Some(miss) = requests.first() else { return Diagnosis::new(Cause::Unknown, "") };
    if let Some(name) = &miss.misspelt {
        let message = format!(
            "The door tried to open \"{name}\", which is not a DOS path. Check its config and its command \
             line."
        );
        return Diagnosis::new(Cause::FileNotFound, message);
    }
    let (verb, cause) = match miss.action {
        FileAction::MakeFolder => ("make the folder", Cause::FileNotFound),
        FileAction::Open | FileAction::Look | FileAction::Delete => ("open", Cause::FileNotFound),
        FileAction::Create => ("write", Cause::FileNotFound),
        FileAction::Enter => ("use the folder", Cause::FileNotFound),
        FileAction::Start => ("start", Cause::ProgramMissing),
    };
    let why = if miss.action != FileAction::Enter && existing_path(board, &miss.path.parent()).is_none() {
        "and that folder is not there".to_owned()
    } else if is_drop_file(miss) && miss.path.parent() != evidence.plan.drop_folder() {
        format!("but the board writes its drop files in {}", evidence.plan.drop_folder())
    } else {
        "which is not there".to_owned()
    };
    let message = format!("The door tried to {verb} {}, {why}.", miss.path);
    let mut diagnosis =
        Diagnosis::new(cause, message).mentioned("path", mentions::of_path(board, evidence, miss));
    if let Some(file) =
        mentions::in_binary_file(board, evidence, miss).filter(|_| diagnosis.mention.is_none())
    {
        diagnosis.message +=
            &format!(" That path is inside {file}, which only the door's setup program can change.");
    }
    diagnosis.message += &found_elsewhere(board, miss).unwrap_or_default();
    diagnosis.message += &printed(evidence).find_map(crashes::meaning_of_number).unwrap_or_default();
    Diagnosis { clue: RepairClue::MissingFile(requests), ..diagnosis }
}
