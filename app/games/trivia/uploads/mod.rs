//! Reviewing callers' questions. A decision moves a record out of UPLOAD.DAT: to the end of
//! BSDATA.DAT, or among the rejected. So it is undone, merged and saved like any other change.

#[cfg(test)]
mod accuracy;
mod choices;
mod flag;
mod flags;
mod junk;
pub mod rejected;
mod suggestions;
#[cfg(test)]
pub(super) mod tests;
pub mod word_list;

use std::collections::{HashMap, HashSet};

use doorwright_formats::Question;
use doorwright_formats::trivia::questions::{Layout, QuestionFile, Role};

pub use flag::{Flag, Remedy, RepeatedQuestion, SWITCHES, switch};
pub use flags::{flags, repeated_by};

use super::categories::unnamed;
use super::questions::{append, bank_path, read_through, uploads_path, writable};
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::words::count;

/// Names an upload by its bytes, so that it stays the same one when others come and go.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct UploadId {
    record: Vec<u8>,
    /// How many uploads with the very same bytes stand before it.
    twin: usize,
}

/// The id of each upload in `file`.
pub fn ids(file: &QuestionFile) -> Vec<UploadId> {
    let mut seen = HashMap::new();
    let id = |record: &[u8]| {
        // A text file's last record gains its line end when another is added.
        let record = if file.layout().record_size().is_some() { record } else { record.trim_ascii_end() };
        let twins = seen.entry(record.to_vec()).or_insert(0);
        *twins += 1;
        UploadId { record: record.to_vec(), twin: *twins - 1 }
    };
    file.records().map(id).collect()
}

/// Whether a caller of this alias uploaded `question`. Boards ignore the case of names.
pub fn is_by(question: &Question, alias: &str) -> bool {
    question.author.to_lowercase() == alias.trim().to_lowercase()
}

/// An install's UPLOAD.DAT.
pub struct Queue<'a> {
    board: &'a Board,
    folder: BoardPath,
    path: BoardPath,
    pub file: QuestionFile<'a>,
}

impl<'a> Queue<'a> {
    /// Refused unless its layout is confirmed and still fits.
    pub fn open(board: &'a Board, folder: &BoardPath) -> Result<Self, Refusal> {
        let path = uploads_path(board, folder);
        Ok(Self { board, folder: folder.clone(), file: writable(board, &path)?, path })
    }

    /// The queue through a proposed layout, to look at. Every decision is refused.
    pub fn through(board: &'a Board, folder: &BoardPath, layout: &Layout) -> Self {
        let path = uploads_path(board, folder);
        let file = read_through(board, &path, layout);
        Self { board, folder: folder.clone(), file, path }
    }

    /// How many fewer uploads wait than on disk.
    pub fn decided(&self) -> usize {
        let saved = self
            .board
            .saved_bytes(&self.path)
            .map(|bytes| QuestionFile::parse(bytes, self.file.layout()).without_holes().len());
        saved.unwrap_or(0).saturating_sub(self.file.len())
    }

    /// The BSDATA.DAT beside it.
    pub fn bank(&self) -> Result<QuestionFile<'a>, Refusal> {
        writable(self.board, &bank_path(self.board, &self.folder))
    }

    /// Moves uploads to the end of the bank, byte for byte where the two layouts match.
    pub fn approve(&self, chosen: &[UploadId]) -> Result<Change, Refusal> {
        let bank = self.bank()?;
        let (taken, change) = self.take(chosen, "Approved")?;
        let layouts = (self.file.layout(), bank.layout());
        let records = taken.iter().map(|record| for_bank(record, layouts)).collect::<Result<Vec<_>, _>>()?;
        let change = change.and(append(&bank_path(self.board, &self.folder), &bank, &records)?);
        let used = taken.iter().filter_map(|record| self.file.layout().category(record));
        let unreachable =
            unnamed(self.board.category_names(&self.folder).as_ref(), used).into_iter().map(|category| {
                format!(
                    "Category {category} has no name, so callers will not see the questions that you approved for it."
                )
            });
        Ok(losses(layouts).into_iter().chain(unreachable).fold(change, Change::warn))
    }

    /// Files uploads where [`rejected::bring_back`] finds them.
    pub fn reject(&self, chosen: &[UploadId]) -> Result<Change, Refusal> {
        let (taken, change) = self.take(chosen, "Rejected")?;
        let chosen: HashSet<_> = chosen.iter().collect();
        let others = ids(&self.file).into_iter().zip(self.file.questions());
        let waiting: Vec<_> =
            others.filter(|(id, _)| !chosen.contains(id)).map(|(_, upload)| upload).collect();
        Ok(change.and(rejected::add(self.board, &self.folder, self.file.layout(), &taken, &waiting)?))
    }

    /// Rewrites an upload where it stands. Fields that do not differ keep their bytes.
    pub fn edit(&self, id: &UploadId, question: &Question) -> Result<Change, Refusal> {
        let place = ids(&self.file).iter().position(|other| other == id).ok_or_else(|| self.gone())?;
        let old = self.file.record(place).filter(|old| !self.file.layout().is_damaged(old));
        let edited = self.file.layout().encode(question, old)?;
        let records =
            self.file.records().enumerate().map(|(at, old)| if at == place { &edited } else { old });
        Ok(Change::new("Edited an upload").write(&self.path, self.rebuild(records)?))
    }

    /// The chosen records in the file's order, and the change that removes them.
    fn take(&self, chosen: &[UploadId], verb: &str) -> Result<(Vec<&'a [u8]>, Change), Refusal> {
        let chosen: HashSet<_> = chosen.iter().collect();
        let (mut taken, mut kept) = (Vec::new(), Vec::new());
        for (id, record) in ids(&self.file).iter().zip(self.file.records()) {
            if chosen.contains(id) { &mut taken } else { &mut kept }.push(record);
        }
        if taken.len() < chosen.len() {
            return Err(self.gone());
        }
        let what = match taken.as_slice() {
            [] => return Err(Refusal::new("There is no such upload.")),
            [only] => quoted(&self.file.layout().decode(only)),
            many => count(many.len(), "upload"),
        };
        Ok((taken, Change::new(format!("{verb} {what}")).write(&self.path, self.rebuild(kept)?)))
    }

    fn rebuild<'r>(&self, records: impl IntoIterator<Item = &'r [u8]>) -> Result<Vec<u8>, Refusal> {
        Ok(writable(self.board, &self.path)?.rebuild(records)?)
    }

    fn gone(&self) -> Refusal {
        Refusal::at(&self.path, "The upload is no longer in the file.")
    }
}

/// An upload's record as the bank stores it.
fn for_bank(record: &[u8], (uploads, bank): (&Layout, &Layout)) -> Result<Vec<u8>, Refusal> {
    let question = uploads.decode(record);
    let refusal =
        |reason: &dyn std::fmt::Display| Refusal::at(quoted(&question), format!("{reason} Edit it first."));
    if let Some(gap) = flags::unplayable(&question) {
        Err(refusal(&gap))
    } else if question.category.is_none() {
        Err(refusal(&"It has no valid category."))
    } else if uploads.is_damaged(record) {
        Err(refusal(&flags::DAMAGED))
    } else if uploads.shares_records_with(bank) {
        Ok(record.to_vec())
    } else {
        bank.encode(&question, None).map_err(|invalid| refusal(&invalid))
    }
}

/// What the bank's layout has no place for.
fn losses((uploads, bank): (&Layout, &Layout)) -> Vec<String> {
    let mut losses = Vec::new();
    if uploads.capacity(Role::Alias) > 0 && bank.capacity(Role::Alias) == 0 {
        losses.push("BSDATA.DAT has no field for an alias, so approved uploads lose theirs.".to_owned());
    }
    if uploads.count_of(Role::SecondAnswer) > bank.count_of(Role::SecondAnswer) {
        losses.push(
            "BSDATA.DAT has less room for second answers, so approved uploads may lose theirs.".to_owned(),
        );
    }
    if uploads.choice_count() > bank.choice_count() {
        let room = count(bank.choice_count(), "answer");
        losses.push(format!(
            "BSDATA.DAT has room for {room} per question, so approved uploads lose some wrong choices."
        ));
    }
    losses
}

/// The start of a question, to name it in a message.
fn quoted(question: &Question) -> String {
    let start: String = question.text.chars().take(48).collect();
    format!("“{}{}”", visible(start.trim_end()), if start.len() < question.text.len() { "…" } else { "" })
}
