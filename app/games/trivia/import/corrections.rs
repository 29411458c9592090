//! Rows that were exported with ids, and come back to correct their questions where they stand.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};

use doorwright_formats::Question;
use doorwright_formats::trivia::banks::{Fingerprint, QuestionCorrection};
use doorwright_formats::trivia::questions::QuestionFile;

use super::{Row, RowOutcome, fitting};

const CHANGED_SINCE: &str = "has changed on the board since the export, or is gone. Export again, or clear the \
                             row's id to add it as a new question.";

/// Gives a verdict to each row that has a correction, given with the name of its category.
/// Returns each one's place at the export, with its place now if its question was found.
pub(super) fn judge<'a>(
    bank: &QuestionFile,
    names: &[String; 16],
    rows: impl Iterator<Item = (&'a mut Row, &'a QuestionCorrection, &'a str)>,
) -> BTreeMap<usize, Option<usize>> {
    let mut traced = BTreeMap::new();
    let places = LazyCell::new(|| places_by_fingerprint(bank));
    let mut by_place = HashMap::<usize, Vec<&mut Row>>::new();
    for (row, correction, category) in rows {
        let is_at = |place| {
            bank.question(place).is_some_and(|found| Fingerprint::of(&found) == correction.fingerprint)
        };
        // It has moved up if an earlier question was deleted.
        let found = match is_at(correction.place) {
            true => Some(correction.place),
            false => places
                .get(&correction.fingerprint)
                .copied()
                .flatten()
                .filter(|place| *place < correction.place),
        };
        let place = found.unwrap_or(correction.place);
        let stored = bank.question(place).unwrap_or_default();
        let stored_name = stored.category.map_or("", |category| &names[category.index()]);
        let keeps_category = category.is_empty() || category == stored_name;
        let category = if keeps_category { stored.category } else { row.question.category };
        row.question = correction.apply(&stored, &Question { category, ..row.question.clone() });
        row.verdict = if row.question == stored {
            RowOutcome::Unchanged
        } else if found.is_none() {
            RowOutcome::Clash(format!("Question {} {CHANGED_SINCE}", place + 1))
        } else if category.is_none() && !keeps_category {
            RowOutcome::LeftOut
        } else {
            match fitting::record(bank.layout(), &row.question, bank.record(place)) {
                Ok(record) if bank.record(place) == Some(&record) => RowOutcome::Unchanged,
                Ok(record) => RowOutcome::Changed { place, before: stored, record },
                Err(reason) => RowOutcome::Misfit(reason),
            }
        };
        let is_same = row.question == bank.question(place).unwrap_or_default();
        traced.insert(correction.place, found.or(is_same.then_some(place)));
        if found.is_some() {
            by_place.entry(place).or_default().push(row);
        }
    }
    // A row that was copied to start a new question still has the old one's id.
    for (place, rows) in by_place {
        if rows.iter().any(|row| row.question != rows[0].question) {
            for row in rows.into_iter().filter(|row| row.verdict != RowOutcome::Unchanged) {
                row.verdict = RowOutcome::Clash(format!(
                    "Another row also has the id of question {}. Clear the id of a row that is a new question.",
                    place + 1
                ));
            }
        }
    }
    traced
}

/// `None` where several questions are exactly alike.
fn places_by_fingerprint(bank: &QuestionFile) -> HashMap<Fingerprint, Option<usize>> {
    let mut places = HashMap::new();
    for (place, question) in bank.questions().enumerate() {
        places.entry(Fingerprint::of(&question)).and_modify(|known| *known = None).or_insert(Some(place));
    }
    places
}
