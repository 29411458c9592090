//! Rejected uploads: `.doorwright/rejected.jsonl`, one a line, each readable and with its own bytes.

use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::questions::Layout;
use doorwright_formats::{Category, Question};
use serde::{Deserialize, Serialize};

use super::{Queue, quoted};
use crate::board::settings::{OWN_FOLDER, folder_key};
use crate::board::{Board, BoardPath, Change, Refusal, with_last_line_ended};
use crate::games::trivia::duplicates::{DuplicateIndex, Likeness};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rejected {
    #[serde(flatten)]
    pub question: Question,
    /// The install's folder, in capitals.
    folder: String,
    /// The record, each byte as its character in code page 437.
    record: String,
    /// It was rejected as a copy of an upload that was left waiting, so that one is not flagged for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) second_copy: bool,
}

pub fn path() -> BoardPath {
    BoardPath::new(OWN_FOLDER).join("rejected.jsonl")
}

/// An install's rejected uploads, the latest first.
pub fn list(board: &Board, folder: &BoardPath) -> Vec<Rejected> {
    let key = folder_key(folder);
    lines(board).rev().filter_map(parse).filter(|rejected| rejected.folder == key).collect()
}

pub(super) fn add(
    board: &Board,
    folder: &BoardPath,
    layout: &Layout,
    records: &[&[u8]],
    waiting: &[Question],
) -> Result<Change, Refusal> {
    let mut bytes = board.bytes(&path()).map(|bytes| with_last_line_ended(bytes)).unwrap_or_default();
    let waiting = DuplicateIndex::new(waiting);
    for record in records {
        let question = layout.decode(record);
        let second_copy = waiting.find(&question).is_some_and(|found| found.likeness == Likeness::Duplicate);
        let rejected =
            Rejected { question, folder: folder_key(folder), record: cp437::decode(record), second_copy };
        serde_json::to_writer(&mut bytes, &rejected).map_err(|error| Refusal::at(path(), error))?;
        bytes.push(b'\n');
    }
    Ok(Change::default().write(&path(), bytes))
}

/// Puts a rejected upload at the end of the queue: its own bytes, unless the layout has changed since.
pub fn bring_back(board: &Board, folder: &BoardPath, rejected: &Rejected) -> Result<Change, Refusal> {
    let queue = Queue::open(board, folder)?;
    let (layout, question) = (queue.file.layout(), &rejected.question);
    let still_fits = |record: &Vec<u8>| {
        layout.record_size().is_none_or(|size| size == record.len()) && layout.decode(record) == *question
    };
    let record = match cp437::encode(&rejected.record).ok().filter(still_fits) {
        Some(record) => record,
        None => layout.encode(question, None)?,
    };
    let mut kept: Vec<_> = lines(board).collect();
    let place = kept.iter().rposition(|line| parse(line).as_ref() == Some(rejected));
    kept.remove(place.ok_or_else(|| Refusal::at(path(), "The upload is no longer among the rejected."))?);
    let records: Vec<_> = queue.file.records().chain([record.as_slice()]).collect();
    let change = Change::new(format!("Brought back {}", quoted(question)));
    Ok(change.write(&queue.path, queue.file.rebuild(records)?).write(&path(), kept.concat()))
}

/// Gives an install's rejected uploads the new numbers of their categories.
pub(crate) fn renumber(
    board: &Board,
    folder: &BoardPath,
    new_place: impl Fn(Category) -> Category,
) -> Result<Change, Refusal> {
    let (key, mut bytes) = (folder_key(folder), Vec::new());
    let uploads_layout = board.settings().layout_of(&super::uploads_path(board, folder));
    for line in lines(board) {
        let moved = parse(line).filter(|rejected| rejected.folder == key).and_then(|rejected| {
            let category = rejected.question.category?;
            Some((new_place(category), rejected)).filter(|(to, _)| *to != category)
        });
        let Some((to, mut rejected)) = moved else {
            bytes.extend(line);
            continue;
        };
        let record = cp437::encode(&rejected.record).ok().zip(uploads_layout);
        if let Some(record) = record.and_then(|(record, layout)| layout.with_category(&record, to).ok()) {
            rejected.record = cp437::decode(&record);
        }
        rejected.question.category = Some(to);
        serde_json::to_writer(&mut bytes, &rejected).map_err(|error| Refusal::at(path(), error))?;
        bytes.push(b'\n');
    }
    Ok(if bytes.is_empty() { Change::default() } else { Change::default().write(&path(), bytes) })
}

fn lines(board: &Board) -> impl DoubleEndedIterator<Item = &[u8]> {
    board.bytes(&path()).map_or(&[][..], |bytes| bytes.as_slice()).split_inclusive(|byte| *byte == b'\n')
}

fn parse(line: &[u8]) -> Option<Rejected> {
    serde_json::from_slice(line).ok()
}
