//! The id that ties a spreadsheet's row to the question it was exported from, such as `q12-kfpwzbad-mmtrqeuv`.
//!
//! It holds the question's number and a fingerprint of its contents, so that a correction is never
//! written over a question that has since changed. It ends with the fingerprint of the last question
//! exported, and the category if there was only one, so that deleted rows can be told from questions that were never there.
//! No spreadsheet takes it for a number or a date.

use super::reader::tidy;
use crate::trivia::question::without_control_codes;
use crate::{Category, Question};

const LETTERS: u32 = 8;

/// What tells one question from another, and from itself after an edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// FNV-1a, because exported files must outlive any one version of a hasher.
    pub fn of(question: &Question) -> Self {
        let numbers =
            [question.category.map_or(0, Category::number), question.right.map_or(0xFF, |right| right as u8)];
        let texts = [&question.text, &question.author].into_iter().chain(question.all_answers());
        let bytes = numbers.into_iter().chain(texts.flat_map(|text| text.bytes().chain([0xFF])));
        let hash = bytes
            .fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
        Self(hash % 26_u64.pow(LETTERS))
    }

    fn letters(self) -> String {
        (0..LETTERS).map(|power| char::from(b'a' + (self.0 / 26_u64.pow(power) % 26) as u8)).collect()
    }

    fn from_letters(letters: &str) -> Option<Self> {
        let is_whole =
            letters.len() == LETTERS as usize && letters.bytes().all(|letter| letter.is_ascii_lowercase());
        is_whole
            .then(|| Self(letters.bytes().rev().fold(0, |hash, letter| hash * 26 + u64::from(letter - b'a'))))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ExportScope {
    /// The last of them.
    pub last: Fingerprint,
    /// Their category, if they had only one.
    pub category: Option<Category>,
}

/// The id of each question that is exported, given with its place from 0.
pub(super) fn ids(questions: &[(usize, &str, &Question)]) -> Vec<String> {
    let Some((.., last)) = questions.last() else { return Vec::new() };
    let only = last.category.filter(|_| questions.iter().all(|(.., other)| other.category == last.category));
    let scope = Fingerprint::of(last).letters() + &only.map(|only| only.to_string()).unwrap_or_default();
    let id =
        |place: usize, question| format!("q{}-{}-{scope}", place + 1, Fingerprint::of(question).letters());
    questions.iter().map(|&(place, _, question)| id(place, question)).collect()
}

/// Says that an entry corrects a question of the board, rather than adding one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct QuestionCorrection {
    /// Where the question stood when it was exported, from 0.
    pub place: usize,
    /// What it was then.
    pub fingerprint: Fingerprint,
    /// `None` in the exports of release 0.1.0.
    pub scope: Option<ExportScope>,
    pub(super) given: GivenColumns,
}

/// Which optional columns a row has. The question keeps its old values for the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct GivenColumns {
    pub author: bool,
    pub wrong: bool,
    pub second_answers: bool,
    pub position: bool,
}

impl QuestionCorrection {
    /// `None` for a blank cell or another program's id.
    pub(super) fn parse(cell: &str, given: GivenColumns) -> Result<Option<Self>, &'static str> {
        let cell = cell.to_ascii_lowercase();
        let parts = cell.strip_prefix('q').and_then(|rest| rest.split_once('-'));
        let Some((Ok(number), letters)) = parts.map(|(number, letters)| (number.parse::<usize>(), letters))
        else {
            return Ok(None);
        };
        let (letters, scope) = letters.split_once('-').unwrap_or((letters, ""));
        if letters.len() < 4 || !letters.bytes().all(|letter| letter.is_ascii_lowercase()) {
            return Ok(None);
        }
        let (place, fingerprint) = (number.checked_sub(1).zip(Fingerprint::from_letters(letters)))
            .ok_or("The id is damaged. Put it back, or clear it to add the row as a new question.")?;
        let scope = scope.split_at_checked(LETTERS as usize).and_then(|(last, category)| {
            Some(ExportScope { last: Fingerprint::from_letters(last)?, category: category.parse().ok() })
        });
        Ok(Some(Self { place, fingerprint, scope, given }))
    }

    /// `stored` with what differs in `row`. Differences that only exporting caused, such as spacing, are ignored.
    pub fn apply(&self, stored: &Question, row: &Question) -> Question {
        let exported = |text: &str| tidy(&without_control_codes(text).replace('\u{A0}', " "));
        let kept = |new: &str| {
            let mut olds = [&stored.text, &stored.author].into_iter().chain(stored.all_answers());
            olds.find(|old| !new.is_empty() && exported(old) == new).map_or(new, String::as_str).to_owned()
        };
        let mut question = Question { category: row.category, text: kept(&row.text), ..stored.clone() };
        if self.given.author && exported(&stored.author) != row.author {
            question.author.clone_from(&row.author);
        }
        if self.given.second_answers {
            question.second_answers = row.second_answers.iter().map(|answer| kept(answer)).collect();
        }
        let old_wrong: Vec<_> = stored.wrong().map(exported).filter(|wrong| !wrong.is_empty()).collect();
        let has_same_wrong = !self.given.wrong || row.wrong().eq(&old_wrong);
        // A blank choice is not exported, so the position of an answer behind one comes back as the last.
        let position = stored.right.map(|right| right.min(old_wrong.len()));
        let is_moved = self.given.position && row.right != position;
        let among_choices = stored.choices.iter().position(|choice| exported(choice) == row.answer());
        match (stored.right, among_choices) {
            _ if has_same_wrong && !is_moved && exported(stored.answer()) == row.answer() => {}
            // The sysop has named another of the choices as the right one.
            (_, Some(right)) if has_same_wrong && !is_moved => question.right = Some(right),
            (Some(right), None) if has_same_wrong && !is_moved && right < stored.choices.len() => {
                question.choices[right] = row.answer().to_owned();
            }
            _ => {
                let mut choices: Vec<_> = if has_same_wrong {
                    stored.wrong().map(str::to_owned).collect()
                } else {
                    row.wrong().map(kept).collect()
                };
                let right = if self.given.position { row.right } else { stored.right };
                let right = right.unwrap_or(0).min(choices.len());
                choices.insert(right, kept(row.answer()));
                (question.choices, question.right) = (choices, Some(right));
            }
        }
        question
    }
}
