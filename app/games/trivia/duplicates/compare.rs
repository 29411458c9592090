//! Judges two questions word by word.
//!
//! A shared answer is strong evidence, so then nearly any slip is forgiven. Without it, only slips
//! that cannot change the meaning are. One real word in the place of another is never a slip.

use doorwright_formats::Question;
use strsim::osa_distance;

use super::unmatched_words::{UnmatchedWords, Word, digits, middles};
use super::words::{self, answer_words};
use super::{Likeness, english};

/// Whether a word occurs often enough in the bank to be a real one.
type IsKnown<'a> = &'a dyn Fn(&str) -> bool;

/// A question made ready for comparing.
pub struct QuestionWords<'a> {
    question: &'a Question,
    words: Vec<Word>,
    answer: Vec<String>,
}

impl<'a> QuestionWords<'a> {
    pub fn of(question: &'a Question) -> Self {
        let mut list = Vec::new();
        words::each_word(&question.text, |word, capital| {
            let is_name = capital && !list.is_empty() && (word.len() == 1 || !english::is_filler(word));
            list.push(Word { text: String::from_utf8_lossy(word).into_owned(), is_name });
        });
        Self { question, words: list, answer: answer_words(question.answer()) }
    }

    fn letters(&self) -> impl Iterator<Item = u8> {
        self.words.iter().flat_map(|word| word.text.bytes())
    }

    fn content(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| word.is_name || !word.is_filler())
    }

    fn offers(&self, choice: &str) -> bool {
        let choice = answer_words(choice).concat();
        self.question.choices.iter().any(|own| answer_words(own).concat() == choice)
    }

    fn shared_choices(&self, other: &Self) -> usize {
        self.question.choices.iter().filter(|choice| !choice.is_empty() && other.offers(choice)).count()
    }

    /// "Which of these is a fruit?" is another question with other choices.
    fn depends_on_choices(&self) -> bool {
        self.question.wrong().next().is_some()
            && self.words.iter().any(|word| matches!(word.text.as_str(), "these" | "following"))
    }
}

pub fn likeness(a: &QuestionWords, b: &QuestionWords, is_known: IsKnown) -> Option<Likeness> {
    if a.words.is_empty() || b.words.is_empty() {
        return None;
    }
    let same_letters = a.letters().eq(b.letters());
    let same_signs = || signs(&a.question.text).eq(signs(&b.question.text));
    if a.answer.concat() == b.answer.concat() && !are_other_numbers(a.question.answer(), b.question.answer())
    {
        // Signs may be left out like any punctuation, but 2+2 is not 2*2.
        let unsigned = |wording: &QuestionWords| signs(&wording.question.text).next().is_none();
        let repeats =
            (same_letters || repeats_loosely(a, b, is_known)) && (unsigned(a) || unsigned(b) || same_signs());
        return repeats.then_some(Likeness::Duplicate);
    }
    if !(same_letters || repeats_strictly(a, b, is_known)) || !same_signs() {
        None
    } else if answers_agree(a, b) {
        Some(Likeness::Duplicate)
    } else {
        (!(a.depends_on_choices() && b.depends_on_choices()) || a.shared_choices(b) > 0)
            .then_some(Likeness::Conflict)
    }
}

/// Whether the same digits make two numbers, as in 3.14 and 31.4, or -196 and 196.
fn are_other_numbers(a: &str, b: &str) -> bool {
    let value = |answer: &str| answer.split(' ').next()?.trim_end_matches('.').parse::<f64>().ok();
    value(a).zip(value(b)).is_some_and(|(a, b)| a != b)
}

/// The signs of arithmetic in a text, decimal points, and those of "C++" and "C#".
fn signs(text: &str) -> impl Iterator<Item = char> {
    let before = std::iter::once(' ').chain(text.chars());
    let is_minus = |after: Option<char>| after.is_some_and(|next| next.is_ascii_digit());
    text.char_indices().zip(before).filter_map(move |((at, sign), before)| {
        let counts = match sign {
            '+' | '*' | '=' | '<' | '>' | '^' | '#' | '÷' => true,
            '-' | '/' => !before.is_alphabetic() && is_minus(text[at + 1..].trim_start().chars().next()),
            '.' => before.is_ascii_digit() && text[at + 1..].starts_with(|next: char| next.is_ascii_digit()),
            _ => false,
        };
        counts.then_some(sign)
    })
}

/// For questions with the same answer.
fn repeats_loosely(a: &QuestionWords, b: &QuestionWords, is_known: IsKnown) -> bool {
    let weak = english::is_common_answer(&a.answer.concat());
    let is_typo = |x: &Word, y: &Word, distance| {
        let (names, x, y) = (x.is_name && y.is_name, x.text.as_str(), y.text.as_str());
        let both_real = is_known(x) && is_known(y) && x.trim_end_matches('s') != y.trim_end_matches('s');
        match (x.len().max(y.len()), distance) {
            (1, _) => !names && (x == "a" || y == "a"),
            (_, 1) if x.len() != y.len() => true,
            (2, 2) => false,
            (3 | 4, 2) => !weak && !both_real,
            _ => !(both_real && (names || weak || distance == 2)),
        }
    };
    let Some(rest) = UnmatchedWords::of(&a.words, &b.words, &is_typo) else { return false };
    let content = |words: &[&Word]| words.iter().filter(|word| !word.is_filler()).count();
    let (only_a, only_b) = (content(&rest.a), content(&rest.b));
    let shared = a.content().count().saturating_sub(only_a).max(b.content().count().saturating_sub(only_b));
    // A word with a hyphen counts as two.
    let droppable = if shared >= 4 { 2 } else { 1 };
    (only_a == 0 || only_b == 0)
        && only_a + only_b <= droppable
        && rest.a.len() + rest.b.len() <= 4
        && !rest.a.iter().chain(&rest.b).any(|word| english::is_negation(&word.text))
        && shared >= 1
}

/// For questions with different answers.
fn repeats_strictly(a: &QuestionWords, b: &QuestionWords, is_known: IsKnown) -> bool {
    let is_typo = |x: &Word, y: &Word, distance| {
        let (name, filler) = (x.is_name || y.is_name, x.is_filler() != y.is_filler());
        let (x, y) = (x.text.as_str(), y.text.as_str());
        let (one_real, length) = (is_known(x) != is_known(y), x.len().max(y.len()));
        let slip = if has_swapped_or_doubled_letters(x, y) {
            length > 3 || filler
        } else if name {
            length > 7 && one_real
        } else {
            (filler && length > 2) || (length > 4 && (one_real || x.len() != y.len()))
        };
        slip && distance == 1 && !(is_known(x) && is_known(y)) && digits(x).is_empty() && digits(y).is_empty()
    };
    let Some(rest) = UnmatchedWords::of(&a.words, &b.words, &is_typo) else { return false };
    let is_what = |word: &&Word| matches!(word.text.as_str(), "what" | "which");
    rest.a.iter().chain(&rest.b).all(|word| word.is_filler() && !word.is_name)
        && (rest.a.iter().all(is_what) || rest.b.iter().all(is_what))
        && a.content().count() > 1
        && (in_same_order(a, b) || a.shared_choices(b) > 2 && is_one_move(a, b))
}

/// Those of `words` that `other` has too, in the singular.
fn shared<'a>(words: impl Iterator<Item = &'a Word>, other: &QuestionWords) -> Vec<&'a str> {
    words.map(Word::singular).filter(|text| other.words.iter().any(|word| word.singular() == *text)).collect()
}

/// Whether the words that both have come in the same order: "dot dash" is not "dash dot".
fn in_same_order(a: &QuestionWords, b: &QuestionWords) -> bool {
    shared(a.content(), b) == shared(b.content(), a)
}

/// Whether one word has moved. Two that change places ask something else: 2 divided by 10, 10 divided by 2.
fn is_one_move(a: &QuestionWords, b: &QuestionWords) -> bool {
    let (a, b) = (shared(a.words.iter(), b), shared(b.words.iter(), a));
    let (a, b) = middles(&a, &b, |x, y| x == y);
    a.split_first() == b.split_last() || b.split_first() == a.split_last()
}

/// Whether two words differ only by swapped or doubled letters.
fn has_swapped_or_doubled_letters(a: &str, b: &str) -> bool {
    let letters = |word: &str| word.bytes().fold(0_u128, |set, letter| set | 1 << (letter % 128));
    let sum = |word: &str| word.bytes().map(u32::from).sum::<u32>();
    letters(a) == letters(b) && (a.len() != b.len() || sum(a) == sum(b))
}

/// Whether two answers are one in other words: a misspelling, or a surname for a full name.
fn answers_agree(a: &QuestionWords, b: &QuestionWords) -> bool {
    let (x, y) = (a.answer.concat(), b.answer.concat());
    let is_plain =
        |answer: &str| answer.len() > 4 && answer.bytes().all(|letter| letter.is_ascii_alphabetic());
    let last = |wording: &QuestionWords| wording.answer.last().cloned().unwrap_or_default();
    let (x_last, y_last) = (last(a), last(b));
    let misspelt =
        osa_distance(&x, &y) == 1 && (x_last == y_last || !english::are_confusable(&x_last, &y_last));
    let surname =
        x == y_last || y == x_last || a.answer.ends_with(&b.answer) || b.answer.ends_with(&a.answer);
    let told_apart = a.offers(b.question.answer()) || b.offers(a.question.answer());
    is_plain(&x) && is_plain(&y) && (misspelt || surname) && !told_apart
}
