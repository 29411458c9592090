//! Which records of a question file came late, and where they go.
//!
//! Some doors write by record number: they divide the file's length by a record's, and later write the next
//! record there. If the file has shrunk meanwhile, that leaves holes of NULs. If it has grown, it overwrites.

use std::collections::HashSet;

use doorwright_formats::trivia::questions::{Layout, QuestionFile};
use serde::{Deserialize, Serialize};

/// An upload that Doorwright put in the live file, where a door that counted earlier may write over it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct AddedUpload {
    /// `None` once it is known to be overwritten.
    index: Option<usize>,
    record: Vec<u8>,
}

impl AddedUpload {
    /// The added uploads to keep watching once `new` has replaced `old`.
    pub fn after_save(earlier: &[Self], old: &QuestionFile<'_>, new: &QuestionFile<'_>) -> Vec<Self> {
        let (in_old, in_new): (HashSet<_>, HashSet<_>) = (written(old).collect(), written(new).collect());
        let was_added: HashSet<_> = earlier.iter().map(|added| added.record.as_slice()).collect();
        let grows = written(new).count() > written(old).count();
        let is_added = |record: &[u8]| {
            was_added.contains(record) || (grows && !is_hole(record) && !in_old.contains(record))
        };
        let placed = new.records().enumerate().filter(|(_, record)| is_added(record));
        let lost = Self::overwritten(earlier, old).into_iter().filter(|record| !in_new.contains(record));
        let placed = placed.map(|(index, record)| Self { index: Some(index), record: record.to_vec() });
        placed.chain(lost.map(|record| Self { index: None, record: record.to_vec() })).collect()
    }

    /// Those of `added` that are gone from `live`. A file that no longer reaches one was emptied on purpose.
    pub fn overwritten<'a>(added: &'a [Self], live: &QuestionFile<'_>) -> Vec<&'a [u8]> {
        let in_live: HashSet<_> = live.records().collect();
        let within = added.iter().filter(|added| added.index.is_none_or(|index| index < live.len()));
        within.map(|added| added.record.as_slice()).filter(|record| !in_live.contains(record)).collect()
    }
}

fn is_hole(record: &[u8]) -> bool {
    record.iter().all(|byte| *byte == 0)
}

/// The records that are not holes.
pub(super) fn written<'a>(file: &QuestionFile<'a>) -> impl Iterator<Item = &'a [u8]> {
    file.records().filter(|record| !is_hole(record))
}

/// The records that a door has written in `held` over the part that was `seen`.
pub(super) fn rewritten<'a>(layout: &Layout, seen: &[u8], held: &'a [u8]) -> Vec<&'a [u8]> {
    let (seen, held) = (QuestionFile::parse(seen, layout), QuestionFile::parse(held, layout));
    let known: HashSet<_> = seen.records().collect();
    held.records().take(seen.len()).filter(|record| !is_hole(record) && !known.contains(record)).collect()
}

/// The file with `records` after its own.
pub(super) fn append(layout: &Layout, bytes: &[u8], records: &[&[u8]]) -> Option<Vec<u8>> {
    if records.is_empty() {
        return Some(bytes.to_vec());
    }
    let file = QuestionFile::parse(bytes, layout);
    file.rebuild(file.records().chain(records.iter().copied())).ok()
}

/// The live file with the records that the held one has after byte `taken`, and the new value for `taken`.
/// `seam` is where the last save's bytes end in the live file. A record that the save split is rejoined there.
pub(super) fn join(
    layout: &Layout,
    held: &[u8],
    taken: usize,
    live: &[u8],
    seam: usize,
) -> Option<(Vec<u8>, usize)> {
    let parse = |bytes| QuestionFile::parse(bytes, layout);
    let (known, all, live_file) = (parse(held.get(..taken)?), parse(held), parse(live));
    let end = end_of_records(held, layout);
    let end_of_whole = end - all.tail().len();
    let (saved, since) = live.split_at_checked(seam).unwrap_or((live, &[]));
    let mended_up_to = |end| {
        let mended = [saved, held.get(taken..end)?, since].concat();
        let mended = QuestionFile::parse(&mended, layout);
        Some((mended.rebuild(mended.records()).ok()?, end))
    };
    // The record began in the held file, and the door opened the live one to end it.
    if !all.tail().is_empty() && !live_file.tail().is_empty() && !since.is_empty() {
        let mended =
            mended_up_to(end).filter(|(mended, _)| QuestionFile::parse(mended, layout).tail().is_empty());
        if mended.is_some() {
            return mended;
        }
    }
    if all.len() <= known.len() {
        return None;
    }
    // Its beginning was carried into the live file, and the door ended it in the held one.
    if !known.tail().is_empty() && parse(saved).tail() == known.tail() {
        return mended_up_to(end_of_whole);
    }
    let late: Vec<_> = all.records().skip(known.len()).filter(|record| !is_hole(record)).collect();
    Some((append(layout, live, &late)?, end_of_whole))
}

pub(super) fn end_of_records(bytes: &[u8], layout: &Layout) -> usize {
    bytes.len() - QuestionFile::parse(bytes, layout).trailer().len()
}
