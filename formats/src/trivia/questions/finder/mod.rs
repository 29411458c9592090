//! Learns a layout from the bytes of the files themselves.
//!
//! 1. `period` finds how many bytes or lines make a record.
//! 2. `header` finds where the first record starts, and any count before it.
//! 3. `segment` and `column` cut a sample of records into columns, around `landmarks` and `leftovers`.
//! 4. `roles` and `numbers` say what each column holds.
//! 5. `widths` shares out the bytes that no record uses.

mod column;
mod grid;
mod header;
mod landmarks;
mod leftovers;
mod numbers;
mod period;
mod reading;
mod related;
mod roles;
mod segment;
#[cfg(test)]
mod tests;
mod widths;

use super::fit::{is_sound, structural_faults};
use super::{Description, Field, Layout, QuestionFile, Role, Shape, Storage};
use crate::Invalid;

/// Below this many questions, chance can mislead the finder.
const ENOUGH_QUESTIONS: usize = 60;

/// A layout that fits a file, for the sysop to confirm.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Proposal {
    pub layout: Layout,
    /// What the bytes could not settle, each in a sentence or two.
    pub doubts: Vec<String>,
}

impl Proposal {
    /// The doubt that ends once the sysop has said what the field behind the answer is.
    pub const SECOND_ANSWER_DOUBT: &str = "The field behind the answer is read as a second answer that the door \
        also accepts. Check that it holds no wrong answers.";
}

/// A proposal for each of the two files, or the reason why there is none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Proposals {
    /// For BSDATA.DAT.
    pub bank: Result<Proposal, Invalid>,
    /// For UPLOAD.DAT.
    pub uploads: Result<Proposal, Invalid>,
}

/// What is known besides a file's own bytes.
#[derive(Clone, Copy)]
struct Evidence<'a> {
    /// Callers' questions, which may share the layout.
    uploads: &'a [u8],
    /// The category names in order, blank where unused.
    names: &'a [String],
    /// The other file's layout. Of two equally good readings, the one more like it wins.
    other_layout: Option<&'a Layout>,
}

/// Proposes layouts for BSDATA.DAT and UPLOAD.DAT, given their bytes (none if missing) and the
/// category names in order (blank where unused). It reads a sample, so size hardly matters.
pub fn find_layouts(bank: &[u8], uploads: &[u8], names: &[String]) -> Proposals {
    let evidence = Evidence { uploads, names, other_layout: None };
    let found = find(bank, evidence);
    let for_uploads = match &found {
        Ok(found) => find_for_uploads(uploads, &found.layout, names),
        Err(_) => find(uploads, Evidence { uploads: &[], ..evidence }),
    };
    let borrowed = for_uploads.as_ref().ok().filter(|proposal| {
        let file = QuestionFile::parse(bank, &proposal.layout);
        file.is_empty() && file.tail().is_empty()
    });
    let doubt = "BSDATA.DAT has no questions to learn from, so this is the layout of UPLOAD.DAT.";
    let bank = match borrowed {
        Some(proposal) if found.is_err() => {
            Ok(Proposal { layout: proposal.layout.clone(), doubts: vec![doubt.to_owned()] })
        }
        _ => found,
    };
    Proposals { bank, uploads: for_uploads }
}

fn find(bytes: &[u8], evidence: Evidence<'_>) -> Result<Proposal, Invalid> {
    if bytes.is_empty() {
        return Err(Invalid::new("It has no questions to learn a layout from."));
    }
    let found = period::candidates(bytes).find_map(|period| header::best_start(bytes, &period, evidence));
    let mut proposal = found.ok_or_else(|| Invalid::new(why_none(bytes)))?;
    let count = QuestionFile::parse(bytes, &proposal.layout).len();
    if count < ENOUGH_QUESTIONS {
        let doubt =
            format!("There are few records to learn from ({count}), so check every column and its width.");
        proposal.doubts.push(doubt);
    }
    Ok(proposal)
}

/// Names the cause where it shows, such as what a modern editor or a spreadsheet did to a text file.
fn why_none(bytes: &[u8]) -> &'static str {
    let start = bytes.get(..4096).unwrap_or(bytes);
    let count = |wanted| memchr::memchr_iter(wanted, start).count();
    let is_text = start.iter().all(|byte| *byte >= b' ' || byte.is_ascii_whitespace() || *byte == 0x1A);
    let splits_every_line = |separator| count(b'\n') > 0 && count(separator) >= 2 * count(b'\n');
    if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
        "It was saved as UTF-16, which DOS cannot read. Save it again as plain text."
    } else if is_text && count(b'\r') > 1 && count(b'\n') == 0 {
        "Its lines end in CR alone, which DOS does not take for a line end. Save it again with CR LF."
    } else if is_text && (splits_every_line(b'\t') || splits_every_line(b';')) {
        "Its fields are separated by tabs or semicolons, as a spreadsheet saves them, where BASIC reads \
         commas. Put back the door's own file, and import this one."
    } else {
        "No records with a category, a question and an answer were found in it. It may be compressed, \
         scrambled or damaged, or name categories that the config does not have."
    }
}

/// A few uploads say little by themselves, so the bank's layout and its near relations come first.
fn find_for_uploads(bytes: &[u8], bank: &Layout, names: &[String]) -> Result<Proposal, Invalid> {
    let plainly = |layout: &Layout| Proposal { layout: layout.clone(), doubts: Vec::new() };
    let as_bank = QuestionFile::parse(bytes, bank).without_holes();
    if as_bank.header_is_a_question()
        && let Ok(headless) = Layout::new(headless(bank))
    {
        return find_for_uploads(bytes, &headless, names);
    }
    if as_bank.is_empty() && as_bank.tail().is_empty() && as_bank.check_fit().is_ok() {
        let doubt = "UPLOAD.DAT has no questions to learn from, so it is taken to be like BSDATA.DAT.";
        return Ok(Proposal { layout: bank.clone(), doubts: vec![doubt.to_owned()] });
    }
    let relations: Vec<_> = relations(bank).filter_map(|description| Layout::new(description).ok()).collect();
    let files = || relations.iter().map(|layout| QuestionFile::parse(bytes, layout).without_holes());
    let suits = |file: &QuestionFile<'_>| reads_well(file) && asks_questions(file);
    let whole = files().find(|file| file.tail().is_empty() && suits(file));
    // What callers typed may be untidy in every record, while all that the door wrote is in its place.
    let is_in_step = |file: &QuestionFile<'_>| {
        let in_place = |record| structural_faults(file.layout(), record) == 0;
        file.tail().is_empty() && !file.is_empty() && file.records().all(in_place) && file.check_fit().is_ok()
    };
    let untidy = || files().take(2).find(|file| is_in_step(file) && !reads_well(file));
    if let Some(file) = whole.or_else(untidy).or_else(|| files().find(suits)) {
        return Ok(plainly(file.layout()));
    }
    match find(bytes, Evidence { uploads: &[], names, other_layout: Some(bank) }) {
        // The start of one record is no ground for a layout of its own.
        Ok(own) if as_bank.is_empty() && own.layout.shape() == bank.shape() => {
            let several = QuestionFile::parse(bytes, &own.layout).len() > 1;
            Ok(if several { own } else { plainly(bank) })
        }
        Err(_) if as_bank.check_fit().is_ok() => Ok(plainly(bank)),
        own => own,
    }
}

fn headless(layout: &Layout) -> Description {
    Description { header: 0, count: None, ..layout.description().clone() }
}

/// The bank's layout; then without its header; then, if it has no alias, with one at either end.
fn relations(bank: &Layout) -> impl Iterator<Item = Description> {
    let storage = bank.with_role(Role::Question).next().map_or(Storage::Padded, |(_, field)| field.storage);
    let widths = if bank.shape() == Shape::Fixed { 8..42 } else { 79..80 };
    let bases = [bank.description().clone(), headless(bank)];
    let header_is_a_record = bank.record_size() == Some(bank.description().header);
    let with_alias = bases.clone().into_iter().flat_map(move |base| {
        let places = widths.clone().flat_map(|width| [(width, true), (width, false)]);
        places.map(move |(width, last)| {
            let mut description = base.clone();
            let place = if last { description.fields.len() } else { 0 };
            description.fields.insert(place, Field::new(Role::Alias, storage, width));
            if header_is_a_record && description.header > 0 {
                description.header += width;
            }
            description
        })
    });
    bases.into_iter().chain(with_alias)
}

/// Whether a file fits, and most of its first records are questions with nothing wrong.
fn reads_well(file: &QuestionFile<'_>) -> bool {
    let sound = |record: &&[u8]| is_sound(file.layout(), record);
    let checked = file.len().min(40);
    file.records().take(checked).filter(sound).count() * 2 > checked && file.check_fit().is_ok()
}

/// Lines in the wrong order have no faults, but their questions are not sentences. A few may be junk.
fn asks_questions(file: &QuestionFile<'_>) -> bool {
    file.len() < 5 || share(file.questions().take(40), |question| question.text.split(' ').count() > 3) > 0.3
}

/// The fraction of `items` that pass a test; 0 of none.
fn share<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> bool) -> f64 {
    mean(items.into_iter().map(|item| f64::from(test(item))))
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}

/// The item with the highest score; the first of equals.
fn best<T>(scored: impl IntoIterator<Item = (f64, T)>) -> Option<(f64, T)> {
    scored.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best })
}
