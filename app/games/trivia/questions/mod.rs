//! Editing the bank of trivia questions. Questions are named by their place in the file, from 0.

pub mod bulk;
pub mod layout_text;
mod layouts;
pub mod repairs;
pub mod search;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use doorwright_formats::trivia::questions::{MOST_QUESTIONS_IN_16_BITS, QuestionFile};
use doorwright_formats::{Category, Invalid, Question};

pub use layouts::{
    LayoutStatus, UNCONFIRMED, bank_path, check_confirmable, confirm, layout_status, propose, read_through,
    readable, uploads_path, writable,
};

use crate::board::{Board, BoardPath, Change, Refusal};
use crate::words::count;

/// What the sysop is told before any question changes its place.
pub const POSITIONS_SHIFT: &str = "Later questions move up and get new numbers. The door probably remembers \
    answered questions by number, so until the month ends callers may see some again and miss others.";

/// How many questions each of the sixteen categories holds.
pub fn counts(file: &QuestionFile) -> [usize; 16] {
    let mut counts = [0; 16];
    (0..file.len())
        .filter_map(|place| file.category(place))
        .for_each(|category| counts[category.index()] += 1);
    counts
}

pub fn in_category(file: &QuestionFile, category: Category) -> BTreeSet<usize> {
    (0..file.len()).filter(|place| file.category(*place) == Some(category)).collect()
}

/// Creates a question file with no questions, and with a header if its confirmed layout has one.
pub fn create(board: &Board, path: &BoardPath) -> Result<Change, Refusal> {
    if board.exists(path) {
        return Err(Refusal::at(path, "The file is already there."));
    }
    let header = board.settings().layout_of(path).map(|layout| QuestionFile::parse(&[], layout).rebuild([]));
    Ok(Change::new(format!("Created {}", path.name())).write(path, header.transpose()?.unwrap_or_default()))
}

/// Adds a question at the end, where it moves no other.
pub fn add(board: &Board, path: &BoardPath, question: &Question) -> Result<Change, Refusal> {
    let file = writable(board, path)?;
    let record = file.layout().encode(question, None)?;
    Ok(append(path, &file, &[record])?.described(format!("Added question {}", file.len() + 1)))
}

/// Adds records at the end of the bank, where they move no other question.
pub fn append(
    path: &BoardPath,
    file: &QuestionFile,
    records: &[impl AsRef<[u8]>],
) -> Result<Change, Refusal> {
    let bytes = file.rebuild(file.records().chain(records.iter().map(AsRef::as_ref))).map_err(at(path))?;
    let change = Change::default().write(path, bytes);
    Ok(match file.len() + records.len() > MOST_QUESTIONS_IN_16_BITS {
        true => change
            .warn("The bank holds more than 32,767 questions. A 16-bit door may miss the rest, or fail."),
        false => change,
    })
}

/// Rewrites a question where it stands. Fields that do not differ keep their bytes.
pub fn edit(board: &Board, path: &BoardPath, place: usize, question: &Question) -> Result<Change, Refusal> {
    let file = writable(board, path)?;
    let bytes = rewrite(board, path, &file, &[place].into(), |old| old.clone_from(question))?;
    Ok(Change::new(format!("Edited question {}", place + 1)).write(path, bytes))
}

pub fn set_category(
    board: &Board,
    path: &BoardPath,
    places: &BTreeSet<usize>,
    category: Category,
) -> Result<Change, Refusal> {
    let file = writable(board, path)?;
    let bytes = rewrite(board, path, &file, places, |question| question.category = Some(category))?;
    let description = format!("Moved {} to category {category}", count(places.len(), "question"));
    Ok(Change::new(description).write(path, bytes))
}

pub fn delete(board: &Board, path: &BoardPath, places: &BTreeSet<usize>) -> Result<Change, Refusal> {
    let file = writable(board, path)?;
    places.last().map(|last| span(&file, path, *last)).transpose()?;
    let kept = file.records().enumerate().filter(|(place, _)| !places.contains(place));
    let bytes = file.rebuild(kept.map(|(_, record)| record)).map_err(at(path))?;
    let change = Change::new(format!("Deleted {}", count(places.len(), "question"))).write(path, bytes);
    let shifts = places.first().is_some_and(|first| first + places.len() < file.len());
    Ok(if shifts { change.warn(POSITIONS_SHIFT) } else { change })
}

pub fn move_category(
    board: &Board,
    path: &BoardPath,
    from: Category,
    to: Category,
) -> Result<Change, Refusal> {
    set_category(board, path, &in_category(&writable(board, path)?, from), to)
}

pub fn delete_category(board: &Board, path: &BoardPath, category: Category) -> Result<Change, Refusal> {
    delete(board, path, &in_category(&writable(board, path)?, category))
}

/// The file's bytes with some questions changed, and nothing else: not even a count that is wrong.
pub fn rewrite(
    board: &Board,
    path: &BoardPath,
    file: &QuestionFile,
    places: &BTreeSet<usize>,
    edit: impl Fn(&mut Question),
) -> Result<Vec<u8>, Refusal> {
    replace_records(board, path, file, places, |_, old| {
        let mut question = file.layout().decode(old);
        edit(&mut question);
        file.layout().encode(&question, Some(old))
    })
}

/// As [`rewrite`], with `replace` making each new record from its place and its old bytes.
pub fn replace_records(
    board: &Board,
    path: &BoardPath,
    file: &QuestionFile,
    places: &BTreeSet<usize>,
    replace: impl Fn(usize, &[u8]) -> Result<Vec<u8>, Invalid>,
) -> Result<Vec<u8>, Refusal> {
    let old = board.read(path)?;
    let (mut bytes, mut copied) = (Vec::with_capacity(old.len() + 256), 0);
    for place in places {
        let span = span(file, path, *place)?;
        bytes.extend_from_slice(&old[copied..span.start]);
        copied = span.end;
        bytes.extend(replace(*place, &old[span])?);
    }
    bytes.extend_from_slice(&old[copied..]);
    Ok(bytes)
}

fn span(file: &QuestionFile, path: &BoardPath, place: usize) -> Result<std::ops::Range<usize>, Refusal> {
    file.span(place).ok_or_else(|| Refusal::at(path, format!("There is no question {}.", place + 1)))
}

fn at(path: &BoardPath) -> impl Fn(Invalid) -> Refusal {
    move |reason| Refusal::at(path, reason)
}
