//! Whether a file gives good reason to believe that a layout is its own. A wrong layout can fit, and even read
//! well, and then damage the file when it is written through.

use super::field::{Number, trim};
use super::fit::{faults, is_answered, too_many_odd_records};
use super::record::Record;
use super::{Field, QuestionFile, Role, Storage};
use crate::Invalid;

/// With fewer records, any pattern may be chance.
const FEWEST_FOR_A_PATTERN: usize = 8;

impl QuestionFile<'_> {
    /// Checks that the file fits, that most of its records are tidy, and that it shows nothing which the
    /// layout fails to explain. Ask this before confirming a layout, and before a repair that removes bytes.
    pub fn check_evidence(&self) -> Result<(), Invalid> {
        self.check_fit()?;
        let (layout, checked) = (self.layout(), self.sample().count());
        let untidy = self.sample().filter(|record| faults(layout, record) > 0).count();
        if untidy * 2 > checked {
            return Err(too_many_odd_records(untidy, checked));
        }
        let nameless = self.sample().filter(|record| layout.category(record).is_none()).count();
        let reason = if layout.description().names_categories() && nameless * 2 > checked {
            "Most of its records name a category that the config does not have."
        } else if self.ends_in_its_count() {
            "The file ends with a count of its questions, which no layout can describe."
        } else if checked == 0 && self.tail_has_every_answer() {
            "The file holds one question, which is shorter than the layout's record."
        } else if self.tail_may_end_the_last_record() {
            "Some bytes are left over at the end. They may be part of the last question, if the header is longer \
             than the layout says."
        } else if self.questions_start_in_mid_word() {
            "Its questions start in the middle of a word, so the header is wrong, or the file ends in \
             something that no layout can describe."
        } else if self.has_unknown_lengths() {
            "An unknown field holds the length of the text behind it, and would be wrong after an edit."
        } else if self.marks_one_choice() {
            "A sign in each record's text marks the right choice, which no layout can describe."
        } else if self.flags_one_choice() {
            "A field beside each choice says whether it is the right one, which no layout can describe."
        } else {
            return Ok(());
        };
        Err(Invalid::new(reason))
    }

    fn ends_in_its_count(&self) -> bool {
        let is_count = |storage| {
            Field::new(Role::Category, storage, 4).number(self.tail()) == Number::Value(self.len() as u64)
        };
        // A smaller number could be the category of a record that was cut short.
        self.len() > 16
            && self.tail().len() <= 8
            && [Storage::Binary, Storage::Plain].into_iter().any(is_count)
    }

    fn tail_has_every_answer(&self) -> bool {
        let layout = self.layout();
        let mut missing = layout.fields().iter().skip(layout.spans(self.tail()).len());
        missing.all(|field| matches!(field.role, Role::Alias | Role::Unknown))
            && is_answered(layout, self.tail())
    }

    /// With too short a header, each record's last fields pass for the first of the next, and the last
    /// record's are left over. Only a question's text, or a count that takes it in, shows a record cut short.
    fn tail_may_end_the_last_record(&self) -> bool {
        let layout = self.layout();
        let before_question = layout.fields().iter().take_while(|field| field.role != Role::Question);
        layout.header_size().is_some_and(|size| size > 0)
            && (1..=before_question.map(|field| field.width).sum::<usize>()).contains(&self.tail().len())
            && self.stated_count() != Some(self.len() + 1)
    }

    /// Bytes behind the last record make the start of the first one pass for a header.
    fn questions_start_in_mid_word(&self) -> bool {
        let (layout, checked) = (self.layout(), self.sample().count());
        let Some((first, _)) = layout.with_role(Role::Question).next() else { return false };
        let previous = first.checked_sub(1).unwrap_or(layout.fields().len() - 1);
        let splits_a_word = |bytes: &&[u8]| {
            let record = Record::new(layout, bytes);
            matches!((record.raw(previous), record.raw(first)), ([_, .., b'a'..=b'z'], [b'a'..=b'z', ..]))
        };
        layout.header_size().is_some_and(|size| size > 0)
            && checked >= FEWEST_FOR_A_PATTERN
            && self.sample().filter(splits_a_word).count() * 3 > checked
    }

    fn has_unknown_lengths(&self) -> bool {
        let layout = self.layout();
        layout.fields().windows(2).enumerate().any(|(index, pair)| {
            let gives_length = |bytes: &[u8]| {
                let record = Record::new(layout, bytes);
                let length = trim(pair[1].content(record.raw(index + 1))).len();
                length > 0 && record.raw(index).iter().rev().take(4).any(|byte| usize::from(*byte) == length)
            };
            (pair[0].role, pair[1].role) == (Role::Unknown, Role::Question) && self.nearly_all(gives_length)
        })
    }

    fn marks_one_choice(&self) -> bool {
        let layout = self.layout();
        let is_marked =
            |choice: &str| choice.starts_with(['*', '+', '>', '=', '!', '^']) || choice.ends_with('*');
        layout.count_of(Role::Wrong) > 0
            && self.nearly_all(|record| {
                layout.decode(record).choices.iter().filter(|choice| is_marked(choice)).count() == 1
            })
            && !self.nearly_all(|record| is_marked(layout.decode(record).answer()))
    }

    /// Whether every choice has an unknown field after it, or before it, and just one of them differs in each record.
    fn flags_one_choice(&self) -> bool {
        let layout = self.layout();
        let is_unknown =
            |index: &usize| layout.fields().get(*index).is_some_and(|field| field.role == Role::Unknown);
        [1, -1].into_iter().any(|side| {
            let beside =
                layout.choice_fields().map(|(index, _)| index.checked_add_signed(side).filter(is_unknown));
            let Some(flags) = beside.collect::<Option<Vec<_>>>().filter(|flags| flags.len() > 2) else {
                return false;
            };
            self.nearly_all(|bytes| {
                let record = Record::new(layout, bytes);
                let alike = |flag: &usize| {
                    flags.iter().filter(|other| record.raw(**other) == record.raw(*flag)).count()
                };
                flags.iter().any(|flag| alike(flag) == flags.len() - 1)
            })
        })
    }

    fn nearly_all(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        let checked = self.sample().count();
        let mut failing = self.sample().filter(|record| !test(record));
        checked >= FEWEST_FOR_A_PATTERN && failing.nth(checked / 10).is_none()
    }
}
