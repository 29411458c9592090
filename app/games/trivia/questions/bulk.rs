//! One edit to many questions of a file, worked out first so that it can be shown. No question moves.

use std::collections::{BTreeMap, BTreeSet};

use doorwright_formats::Question;
use rayon::prelude::*;

use super::{replace_records, writable};
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::words::count;

pub struct BulkEdit {
    path: BoardPath,
    revision: u64,
    /// What is done, in the past tense, up to the number of questions.
    verb: String,
    /// In the file's order.
    pub edits: Vec<Edit>,
}

pub struct Edit {
    pub place: usize,
    pub before: Question,
    pub after: Question,
    /// The new record, or why the question does not fit and stays as it is.
    pub record: Result<Vec<u8>, String>,
    /// What the sysop should check in the result.
    pub doubt: Option<String>,
}

impl BulkEdit {
    /// Lists the questions that `edit` changes, of those at `places` or of all.
    pub fn new(
        board: &Board,
        path: &BoardPath,
        places: Option<&BTreeSet<usize>>,
        verb: &str,
        edit: impl Fn(&Question) -> Option<Question> + Sync,
    ) -> Result<Self, Refusal> {
        let file = writable(board, path)?;
        let layout = file.layout();
        let edited = |place: usize| {
            let old = file.record(place).filter(|_| places.is_none_or(|places| places.contains(&place)))?;
            let before = layout.decode(old);
            let after = edit(&before).filter(|after| *after != before)?;
            let record = match layout.is_damaged(old) {
                true => Err("Its record is damaged. Open the question and correct it by hand.".to_owned()),
                false => layout.encode(&after, Some(old)).map_err(|invalid| invalid.to_string()),
            };
            Some(Edit { place, before, after, record, doubt: None })
        };
        let edits = (0..file.len()).into_par_iter().filter_map(edited).collect();
        Ok(Self { path: path.clone(), revision: board.revision_of(path), verb: verb.to_owned(), edits })
    }

    /// Replaces the exact text `from` in questions and their choices.
    pub fn replace(
        board: &Board,
        path: &BoardPath,
        places: Option<&BTreeSet<usize>>,
        (from, to): (&str, &str),
    ) -> Result<Self, Refusal> {
        if from.is_empty() {
            return Err(Refusal::new("Say what text to find."));
        }
        let replaced = |text: &String| text.replace(from, to).trim_matches(' ').to_owned();
        let mut bulk =
            Self::new(board, path, places, &format!("Replaced “{from}” with “{to}” in"), |old| {
                let holds_it = old.all_answers().chain([&old.text]).any(|text| text.contains(from));
                holds_it.then(|| Question {
                    text: replaced(&old.text),
                    choices: old.choices.iter().map(replaced).collect(),
                    second_answers: old.second_answers.iter().map(replaced).collect(),
                    author: old.author.clone(),
                    ..*old
                })
            })?;
        let different = |question: &Question| {
            question.choices.iter().filter(|choice| !choice.is_empty()).collect::<BTreeSet<_>>().len()
        };
        for edit in bulk.edits.iter_mut().filter(|edit| different(&edit.after) < different(&edit.before)) {
            edit.record = Err("A choice would be blank, or the same as another.".to_owned());
        }
        Ok(bulk)
    }

    pub fn misfits(&self) -> usize {
        self.edits.iter().filter(|edit| edit.record.is_err()).count()
    }

    /// Makes the edits that fit, but for those at the places in `left_out`.
    pub fn change(&self, board: &Board, left_out: &BTreeSet<usize>) -> Result<Change, Refusal> {
        if board.revision_of(&self.path) != self.revision {
            return Err(Refusal::at(&self.path, "The file has just changed. Try again."));
        }
        let wanted = self.edits.iter().filter(|edit| !left_out.contains(&edit.place));
        let records: BTreeMap<_, _> =
            wanted.filter_map(|edit| Some((edit.place, edit.record.as_ref().ok()?))).collect();
        let (file, places) = (writable(board, &self.path)?, records.keys().copied().collect());
        let bytes =
            replace_records(board, &self.path, &file, &places, |place, _| Ok(records[&place].clone()))?;
        Ok(Change::new(format!("{} {}", self.verb, count(records.len(), "question")))
            .write(&self.path, bytes))
    }
}
