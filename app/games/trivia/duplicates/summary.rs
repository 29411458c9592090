//! A few bytes about a question that rule out most others without reading them.

use doorwright_formats::{Category, Question};

use super::{english, words};

/// How many letters both of two questions may have that the other lacks: a few typos, "which" for "what".
const LETTERS_CHANGED: u32 = 4;
/// How many more one of them may have: a small word or two, or with the answer as evidence, long ones.
const LETTERS_DROPPED: u32 = 8;
const LETTERS_DROPPED_WITH_SAME_ANSWER: u32 = 24;

#[derive(Default)]
pub struct QuestionSummary {
    pub category: Option<Category>,
    /// One bit for the start of each word that says what the question is about.
    topics: u64,
    /// The word that a shorter form of the answer would keep.
    answer_word: u32,
    /// How often each letter occurs, which no moved word or changed space alters.
    letters: [u8; 32],
    letter_count: u32,
    /// How often each digit occurs, in six bits each.
    digits: u64,
    digit_count: u32,
    answer: u32,
    text: u32,
}

impl QuestionSummary {
    /// Summarises `question`, and calls `key` with each key to index it by: its words, its answer and its whole text.
    pub fn of(question: &Question, mut key: impl FnMut(u64)) -> Self {
        let mut summary = Self { category: question.category, ..Self::default() };
        let mut whole = words::hash(b"text:");
        words::each_word(&question.text, |word, _| {
            word.iter().for_each(|byte| summary.count(*byte));
            whole = words::hash_on(whole, word);
            if !english::is_filler(word) {
                key(words::hash(word));
            }
            if english::is_topic(word) {
                let usual = english::usual_synonym(word);
                summary.topics |= 1 << (words::hash(&usual[..usual.len().min(3)]) >> 20 & 63);
            }
        });
        let (answer, answer_word) = answer_keys(question.answer());
        key(whole);
        key(answer);
        if answer_word != answer {
            key(answer_word);
        }
        Self { answer: answer as u32, answer_word: answer_word as u32, text: whole as u32, ..summary }
    }

    fn count(&mut self, byte: u8) {
        if byte.is_ascii_digit() {
            self.digits = self.digits.wrapping_add(1 << (6 * (byte - b'0')));
            self.digit_count += 1;
        } else {
            let count = &mut self.letters[usize::from(byte % 32)];
            *count = count.saturating_add(1);
            self.letter_count += 1;
        }
    }

    pub fn may_match(&self, other: &Self) -> bool {
        let same_answer = self.answer == other.answer;
        let numbers_agree =
            self.digits == other.digits || (same_answer && self.digit_count != other.digit_count);
        let droppable = if same_answer { LETTERS_DROPPED_WITH_SAME_ANSWER } else { LETTERS_DROPPED };
        let dropped = self.letter_count.abs_diff(other.letter_count);
        numbers_agree && dropped <= droppable && self.letters_apart(other) <= dropped + 2 * LETTERS_CHANGED
    }

    /// The smaller, the likelier that `other` is the question that this one repeats.
    pub fn distance(&self, other: &Self) -> u32 {
        let other_answer = u32::from(self.answer != other.answer);
        if self.text == other.text {
            return other_answer;
        }
        let other_numbers = u32::from(self.digits != other.digits);
        2 + self.letters_apart(other) + 2 * LETTERS_CHANGED * (other_answer + other_numbers)
    }

    /// How many topics it seems to share with a question that may be the same in other words. 0 if it cannot be.
    pub fn shared_topics(&self, other: &Self) -> u32 {
        let has_other_numbers = self.digit_count == other.digit_count && self.digits != other.digits;
        if self.answer_word != other.answer_word || has_other_numbers {
            return 0;
        }
        (self.topics & other.topics).count_ones()
    }

    fn letters_apart(&self, other: &Self) -> u32 {
        (0..32)
            .map(|letter| (i32::from(self.letters[letter]) - i32::from(other.letters[letter])).unsigned_abs())
            .sum()
    }
}

/// The keys of a whole answer and of its main word: "Vinci", "Pacific". A one-word answer has one key for both.
pub fn answer_keys(answer: &str) -> (u64, u64) {
    let start = words::hash(b"answer:");
    let (mut whole, mut main) = (start, None);
    words::each_answer_word(answer, |word| {
        whole = words::hash_on(whole, word);
        if !english::is_optional_in_answer(word) {
            main = Some(words::hash_on(start, word));
        }
    });
    (whole, main.unwrap_or(whole))
}
