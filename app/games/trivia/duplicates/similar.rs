//! The same question in other words: a matching answer, and shared words weighted by their rarity.
//!
//! The numbers here were tuned on half of the pairs that `uploads::accuracy` measures.

use std::cmp::Reverse;

use doorwright_formats::Question;
use rust_stemmers::{Algorithm, Stemmer};

use super::summary::AnswerKeys;
use super::words::{answer_words, words};
use super::{DuplicateIndex, Likeness, LookedUp, Match, candidates, english};

/// How many holders of the answer are looked at, and how many of the likeliest are compared word by word.
const MAX_WITH_ANSWER: usize = 100;
const MAX_COMPARED: usize = 3;
/// Added to the bank's size, so that in a small bank a word does not seem common by being used twice.
const IMAGINED_QUESTIONS: usize = 200;
const MOST_NEEDED: f64 = 0.7;
/// Questions are weighed only if, with all words counting alike, they share this part of what they need.
const UNWEIGHTED_PART: f64 = 0.65;

/// A word that says what a question is about, with its weight.
type Topic = (String, f64);

impl DuplicateIndex<'_> {
    /// The indexed question before `end` that probably asks the same as `question`.
    pub fn find_similar(&self, question: &Question, end: usize) -> Option<Match> {
        self.find_similar_before(&self.look_up(question), end)
    }

    pub(super) fn find_similar_before(&self, new: &LookedUp, end: usize) -> Option<Match> {
        let LookedUp { question, summary, lists, .. } = new;
        let AnswerKeys { whole: whole_answer, main_word, .. } = AnswerKeys::of(question.answer());
        let earlier = |key| {
            let holders = self.by_key.questions_with(key);
            &holders[..holders.partition_point(|holder| (*holder as usize) < end)]
        };
        let with_answer = earlier(main_word);
        let mut likely: Vec<_> = with_answer.iter().take(MAX_WITH_ANSWER).map(|at| *at as usize).collect();
        if with_answer.len() > MAX_WITH_ANSWER {
            likely.extend(candidates(lists, end).flatten().take(MAX_WITH_ANSWER).map(|at| *at as usize));
        }
        likely.retain(|index| summary.answer_words.may_match(self.answer_words[*index]));
        let needed = needed(earlier(whole_answer).len());
        let shared = |index: usize| {
            (Reverse(summary.shared_topics(&self.summaries[index], needed * UNWEIGHTED_PART)), index)
        };
        let mut likely: Vec<_> = likely.into_iter().map(shared).filter(|(shared, _)| shared.0 > 0).collect();
        if likely.is_empty() {
            return None;
        }
        let (asked, answer) = (words(&question.text), answer_words(question.answer()));
        let (topics, needed) = (self.topics(&asked, &answer), for_answer(needed, &answer));
        likely.sort_unstable();
        likely.dedup();
        let is_similar = |other: &Question| {
            let other_asked = words(&other.text);
            answers_match(&answer, &answer_words(other.answer()))
                && is_negative(&asked) == is_negative(&other_asked)
                && !have_other_numerals(&asked, &other_asked)
                && share(&topics, &self.topics(&other_asked, &answer)) >= needed
        };
        let mut compared = likely.into_iter().take(MAX_COMPARED).map(|(_, index)| index);
        let index = compared.find(|index| self.store.get(*index).is_some_and(|other| is_similar(&other)))?;
        Some(Match { index, likeness: Likeness::Similar })
    }

    fn topics(&self, asked: &[String], answer: &[String]) -> Vec<Topic> {
        let mut topics: Vec<Topic> = Vec::new();
        for word in asked.iter().filter(|word| english::is_topic(word.as_bytes()) && !answer.contains(word)) {
            let questions = self.question_count() + IMAGINED_QUESTIONS;
            let rarity = (questions as f64 / (self.questions_with(word).len() + 1) as f64).ln().max(0.1);
            let usual = String::from_utf8_lossy(english::usual_synonym(word.as_bytes())).into_owned();
            let weight = if english::is_sort_of_answer(usual.as_bytes()) { rarity / 2.0 } else { rarity };
            if topics.iter().all(|(known, _)| *known != usual) {
                topics.push((usual, weight));
            }
        }
        topics
    }
}

/// The share of their words that two questions need. The commoner the answer, the less it proves.
fn needed(times_in_bank: usize) -> f64 {
    (0.28 + 0.2 * (times_in_bank.max(1) as f64).ln()).min(MOST_NEEDED)
}

/// Some answers prove little however rare they are.
fn for_answer(needed: f64, answer: &[String]) -> f64 {
    match answer {
        [word] if english::is_two_way(word) => 0.85,
        [word] if word.len() <= 2 && word.parse::<u8>().is_ok() => (needed + 0.2).min(MOST_NEEDED),
        _ => needed,
    }
}

/// Whether one answer is the other or a part of it, as a surname is. "Apollo 11" is not "11".
fn answers_match(a: &[String], b: &[String]) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_only_numbers = short.iter().all(|word| is_number(word));
    !short.is_empty() && short.iter().all(|word| long.contains(word)) && (short == long || !is_only_numbers)
}

fn is_negative(asked: &[String]) -> bool {
    asked.iter().any(|word| english::is_negation(word))
}

/// Whether each has a number that the other lacks, and one of those is Roman: the first and the second of a series.
fn have_other_numerals(a: &[String], b: &[String]) -> bool {
    let value = |word: &String| english::roman_numeral(word).or_else(|| word.parse().ok());
    let own = |these: &[String], those: &[String]| -> Vec<bool> {
        let is_own = |word: &&String| {
            value(word).is_some_and(|own| !those.iter().any(|other| value(other) == Some(own)))
        };
        these.iter().filter(is_own).map(|word| !is_number(word)).collect()
    };
    let (own_a, own_b) = (own(a, b), own(b, a));
    !own_a.is_empty() && !own_b.is_empty() && own_a.iter().chain(&own_b).any(|is_roman| *is_roman)
}

fn is_number(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

/// From 0 to 1, how much of their weight two questions share.
fn share(a: &[Topic], b: &[Topic]) -> f64 {
    let split = |these: &'_ [Topic], those: &[Topic]| -> (Vec<Topic>, Vec<Topic>) {
        these.iter().cloned().partition(|(word, _)| those.iter().any(|(other, _)| same_stem(word, other)))
    };
    let ((shared_a, own_a), (shared_b, own_b)) = (split(a, b), split(b, a));
    let has_number = |topics: &[Topic]| topics.iter().any(|(word, _)| is_number(word));
    let shares_a_subject = shared_a.iter().any(|(word, _)| !english::is_sort_of_answer(word.as_bytes()));
    if !shares_a_subject || (has_number(&own_a) && has_number(&own_b)) {
        return 0.0;
    }
    let weight = |topics: &[Topic]| topics.iter().map(|(_, weight)| weight).sum::<f64>();
    weight(&shared_a).min(weight(&shared_b)) / (weight(a) * weight(b)).sqrt()
}

fn same_stem(a: &str, b: &str) -> bool {
    let common = a.bytes().zip(b.bytes()).take_while(|(x, y)| x == y).count();
    if a == b || common < 3 || is_number(a) || english::are_confusable(a, b) {
        return a == b;
    }
    // The stemmer keeps "inventor" apart from "invented".
    let stemmer = Stemmer::create(Algorithm::English);
    (common >= 5 && a.len().min(b.len()) > 5) || stemmer.stem(a) == stemmer.stem(b)
}
