//! A few bytes about a question that rule out most others without reading them.

use doorwright_formats::Category;
use doorwright_formats::trivia::questions::Gist;

use super::{english, words};

/// How many letters both of two questions may have that the other lacks: a few typos, "which" for "what".
const LETTERS_CHANGED: u32 = 4;
/// How many more one of them may have: a small word or two, or with the answer as evidence, long ones.
const LETTERS_DROPPED: u32 = 8;
const LETTERS_DROPPED_WITH_SAME_ANSWER: u32 = 24;

/// How many words both of two questions may have that the other lacks, and how many more one of them may have.
const WORDS_CHANGED: u32 = 3;
const WORDS_DROPPED: u32 = 4;

/// One bit for each word that is no filler, and in the lowest byte their number. It is kept apart from the
/// summary, so that a large bank's fit the processor's cache.
#[derive(Clone, Copy, Default)]
pub struct WordSet(u128);

impl WordSet {
    fn of(bits: u128) -> Self {
        let bits = (bits | bits << 120) & !0xFF;
        Self(bits | u128::from(bits.count_ones()))
    }

    /// Most questions that share a word have little else in common. Of a very short one, typos may spoil every word.
    pub fn may_match(self, other: Self) -> bool {
        let shared = ((self.0 & other.0) >> 8).count_ones();
        let (own, others) = (u32::from(self.0 as u8) - shared, u32::from(other.0 as u8) - shared);
        let (fewer, more) = (own.min(others), own.max(others));
        // Without branches, which the processor could not foresee.
        (fewer <= shared.clamp(1, WORDS_CHANGED)) & (more <= fewer + WORDS_DROPPED)
            | (more <= WORDS_CHANGED) & (fewer <= 2)
    }
}

/// What two answers must have in common for one to be a part of the other. It is kept apart as a [`WordSet`] is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct AnswerWords {
    /// The word that a shorter form of the answer would keep.
    main: u32,
    /// One bit for each.
    all: u32,
}

impl AnswerWords {
    pub fn may_match(self, other: Self) -> bool {
        let shared = self.all & other.all;
        self.main == other.main && (shared == self.all || shared == other.all)
    }
}

/// What kind of word each hash stands for, remembered because a bank uses the same few words over and over.
pub struct WordKinds(Vec<(u64, WordKind)>);

#[derive(Clone, Copy, Default)]
struct WordKind {
    is_filler: bool,
    /// What it is known by among a question's [`Topics`], if it is one.
    topic: Option<u16>,
}

impl WordKinds {
    /// With room for about this many questions' words.
    pub fn for_questions(count: usize) -> Self {
        Self(vec![(0, WordKind::default()); (count * 2).next_power_of_two()])
    }

    fn of(&mut self, word: &[u8], hash: u64) -> WordKind {
        let place = (hash >> 24) as usize & (self.0.len() - 1);
        let slot = &mut self.0[place];
        if slot.0 != hash {
            let topic = english::is_topic(word).then(|| Topics::key(english::usual_synonym(word)));
            *slot = (hash, WordKind { is_filler: topic.is_none() && english::is_filler(word), topic });
        }
        slot.1
    }
}

/// The starts of the first words that say what a question is about. Words of one stem start alike.
#[derive(Clone, Default)]
struct Topics {
    keys: [u16; 16],
    count: u8,
}

impl Topics {
    /// Never 0, which marks a free place.
    fn key(word: &[u8]) -> u16 {
        word.iter().take(3).fold(1, |key, letter| key << 5 | u16::from(letter % 32))
    }

    fn has(&self, key: u16) -> bool {
        // Without stopping early, so that all are compared at once.
        self.keys.iter().fold(false, |found, own| found | (*own == key))
    }

    fn add(&mut self, key: u16) {
        if !self.has(key)
            && let Some(free) = self.keys.get_mut(usize::from(self.count))
        {
            (*free, self.count) = (key, self.count + 1);
        }
    }
}

/// The hash of a short word is not well mixed yet.
fn seven_bits(hash: u64) -> u8 {
    (hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 57) as u8
}

#[derive(Clone, Default)]
pub struct QuestionSummary {
    pub category: Option<Category>,
    topics: Topics,
    pub answer_words: AnswerWords,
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
    /// Summarises `question`, and calls `key` with each key to index it by: its words, its answer and, last, its whole text.
    pub fn of(question: &Gist, kinds: &mut WordKinds, mut key: impl FnMut(u64)) -> (Self, WordSet) {
        let mut summary = Self { category: question.category, ..Self::default() };
        let (mut whole, mut set) = (words::hash(b"text:"), 0);
        words::each_word(&question.text, |word, _| {
            let mut hash = words::hash(b"");
            for byte in word {
                summary.count(*byte);
                (whole, hash) = (words::hash_on(whole, &[*byte]), words::hash_on(hash, &[*byte]));
            }
            let kind = kinds.of(word, hash);
            if !kind.is_filler {
                key(hash);
                set |= 1 << seven_bits(hash);
            }
            if let Some(topic) = kind.topic {
                summary.topics.add(topic);
            }
        });
        let AnswerKeys { whole: answer, main_word, words: answer_words } = AnswerKeys::of(&question.answer);
        key(answer);
        if main_word != answer {
            key(main_word);
        }
        key(whole);
        let answer_words = AnswerWords { main: main_word as u32, all: answer_words };
        (Self { answer: answer as u32, answer_words, text: whole as u32, ..summary }, WordSet::of(set))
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

    /// How many topics it shares with a question that may be the same in other words. 0 if it cannot be, or if they
    /// are less than the `least` share of the two questions' topics.
    pub fn shared_topics(&self, other: &Self, least: f64) -> usize {
        let has_other_numbers = self.digit_count == other.digit_count && self.digits != other.digits;
        let Topics { keys, count } = &self.topics;
        let shared = keys.iter().take(usize::from(*count)).filter(|key| other.topics.has(**key)).count();
        let of = (f64::from(*count) * f64::from(other.topics.count)).sqrt();
        if has_other_numbers || (shared as f64) < least * of { 0 } else { shared }
    }

    fn letters_apart(&self, other: &Self) -> u32 {
        (0..32)
            .map(|letter| (i32::from(self.letters[letter]) - i32::from(other.letters[letter])).unsigned_abs())
            .sum()
    }
}

pub struct AnswerKeys {
    pub whole: u64,
    /// "Vinci", "Pacific". For a one-word answer it is the same key.
    pub main_word: u64,
    words: u32,
}

impl AnswerKeys {
    pub fn of(answer: &str) -> Self {
        let start = words::hash(b"answer:");
        let (mut whole, mut main, mut bits) = (start, None, 0);
        words::each_answer_word(answer, |word| {
            let own = words::hash_on(start, word);
            whole = words::hash_on(whole, word);
            bits |= 1 << (seven_bits(own) % 32);
            if !english::is_optional_in_answer(word) {
                main = Some(own);
            }
        });
        Self { whole, main_word: main.unwrap_or(whole), words: bits }
    }
}
