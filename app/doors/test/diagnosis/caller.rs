//! Whether a door has learned who is calling.

use doorwright_formats::dos::cp437;

use super::files::is_drop_file;
use super::{Cause, Diagnosis, RepairClue, mentions};
use crate::board::Board;
use crate::doors::test::visit::Visit;
use crate::dosbox::{DropFiles, Evidence, FileAction, FileChange, FileRequest, WrittenFile};

fn reads(evidence: &Evidence) -> impl DoubleEndedIterator<Item = &FileRequest> {
    evidence.recording.requests.iter().filter(|request| request.opens_file() && !request.is_denied)
}

fn written<'a>(evidence: &'a Evidence, request: &FileRequest) -> Option<&'a WrittenFile> {
    evidence.written.iter().find(|file| file.path.eq_ignore_ascii_case(&request.path.to_string()))
}

/// Some drop files have the first and the last name on lines of their own.
fn names_caller(evidence: &Evidence, text: &str) -> bool {
    let letters = |text: &str| text.to_uppercase().replace(|c: char| !c.is_alphabetic(), "");
    letters(text).contains(&letters(&evidence.plan.call.caller))
}

/// Whether the board wrote this file for the call, or the commands made it from one that it wrote.
fn is_for_this_call(evidence: &Evidence, request: &FileRequest) -> bool {
    let is_copy = |file: &WrittenFile| match file.change {
        FileChange::Deleted => is_drop_file(request),
        _ => names_caller(evidence, &cp437::decode(&file.bytes)) && !has_written(evidence, request),
    };
    // What was there neither before the call nor after it has been copied there and deleted again.
    let was_brief = is_drop_file(request) && !evidence.held_at_start(&request.path);
    evidence.plan.drop_files.contains(&request.path) || written(evidence, request).map_or(was_brief, is_copy)
}

/// Whether the program that reads a file has made it itself.
fn has_written(evidence: &Evidence, read: &FileRequest) -> bool {
    let is_own = |other: &FileRequest| {
        other.action == FileAction::Create && other.program == read.program && other.path == read.path
    };
    !is_drop_file(read) && evidence.recording.requests.iter().any(is_own)
}

pub fn has_read_drop_file(evidence: &Evidence) -> bool {
    reads(evidence).any(|request| is_drop_file(request) || is_for_this_call(evidence, request))
}

/// For a door that plays. The last program to ask for a drop file counts, since those before it convert one.
pub(super) fn wrong_caller(board: &Board, visit: &Visit) -> Option<Diagnosis> {
    let evidence = &visit.evidence;
    let is_asking = |request: &&FileRequest| {
        is_drop_file(request)
            && (request.action == FileAction::Open
                || request.action == FileAction::Look && request.is_missing)
    };
    let asked = || evidence.recording.requests.iter().filter(is_asking);
    let program = asked().next_back()?.program;
    let knows_caller = reads(evidence)
        .any(|request| request.program >= program && is_for_this_call(evidence, request))
        || visit.play.screens.iter().any(|screen| names_caller(evidence, screen));
    // Where the board's own place for it is not known, any place may be right.
    if knows_caller || evidence.plan.drop_rule == DropFiles::WhereAsked {
        return None;
    }
    let mut asked: Vec<_> = asked().filter(|request| request.program == program).cloned().collect();
    let is_written = |name: &str| evidence.plan.drop_files.iter().any(|file| file.name() == name);
    asked.sort_by_key(|request| (request.is_missing, !is_written(request.name())));
    let (first, home) = (asked.first()?, &evidence.plan.drop_folder());
    let path = &first.path;
    let what = match first.is_missing {
        true => format!("looked for {path} in vain and played on, so it does not know who is calling"),
        false => format!("read an old copy of {path}, so it takes every caller for the one named there"),
    };
    let instead = match is_written(first.name()) {
        true => format!("The board writes the new {} in {home}.", first.name()),
        false => format!("The board writes no {}.", first.name()),
    };
    let diagnosis = Diagnosis::new(Cause::WrongCaller, format!("The door {what}. {instead}"));
    let diagnosis = diagnosis.mentioned("path", mentions::of_path(board, evidence, first));
    Some(Diagnosis { clue: RepairClue::MissingFile(asked), ..diagnosis })
}
