//! Suggestions that are learned from the bank: a better category, and likely typos.

use std::collections::BTreeSet;

use doorwright_formats::{Category, Question};

use crate::games::trivia::duplicates::words::words;
use crate::games::trivia::duplicates::{DuplicateIndex, english};
use crate::games::trivia::tidy::{Case, common_words, pieces};

/// How many of a word's questions are looked at to learn its categories.
const SAMPLE: usize = 32;
/// The votes that a category needs: more than one word that the bank has used once.
const VOTES_NEEDED: f64 = 0.65;

pub struct BankKnowledge<'a> {
    index: &'a DuplicateIndex<'a>,
    /// Each category's share of the bank.
    shares: [f64; 16],
}

impl<'a> BankKnowledge<'a> {
    pub fn new(index: &'a DuplicateIndex<'a>) -> Self {
        Self { index, shares: shares(index, 0..index.question_count()) }
    }

    pub fn knows(&self, word: &str) -> bool {
        !self.index.questions_with(word).is_empty() || common_words::is_common(word)
    }

    /// Each word votes for the categories that use it more than their size explains.
    pub fn better_category(&self, question: &Question) -> Option<Category> {
        let topics: BTreeSet<_> = words(&question.text).into_iter().collect();
        let mut votes = [0.0; 16];
        for word in topics.iter().filter(|word| english::is_topic(word.as_bytes())) {
            let holders = self.index.questions_with(word);
            let sample = holders.iter().step_by(holders.len() / SAMPLE + 1).map(|at| *at as usize);
            let certainty = holders.len() as f64 / (holders.len() + 1) as f64;
            for ((vote, share), usual) in votes.iter_mut().zip(shares(self.index, sample)).zip(self.shares) {
                if share > usual {
                    *vote += certainty * (share - usual) / (1.0 - usual);
                }
            }
        }
        let best = Category::all().max_by(|a, b| votes[a.index()].total_cmp(&votes[b.index()]))?;
        let own = question.category.map_or(0.0, |own| votes[own.index()]);
        (votes[best.index()] >= VOTES_NEEDED && own * 10.0 < votes[best.index()]).then_some(best)
    }

    /// The question's unknown words that are one slip from a known one, each with that one. Names are left alone.
    pub fn typos(&self, question: &Question) -> Option<Vec<(String, String)>> {
        let is_shouted = Case::of(&question.text) == Case::Capitals;
        let typo = |(place, typed): (usize, &str)| {
            let word = typed.to_lowercase();
            let is_plain = word.len() >= 3 && word.bytes().all(|letter| letter.is_ascii_lowercase());
            let is_name = typed != word && place > 0 && !is_shouted;
            if !is_plain || is_name || self.knows(&word) {
                return None;
            }
            let mut meant = self.meant(&word)?;
            let capitals = typed.bytes().take_while(u8::is_ascii_uppercase).count();
            let capitals = if capitals == typed.len() { meant.len() } else { capitals.min(1) };
            meant[..capitals].make_ascii_uppercase();
            Some((typed.to_owned(), meant))
        };
        let typed = pieces(&question.text).filter(|piece| piece.starts_with(char::is_alphanumeric));
        Some(typed.enumerate().filter_map(typo).collect::<Vec<_>>()).filter(|typos| !typos.is_empty())
    }

    /// Swapped letters are tried in any word. A lost or extra letter often makes another real word, so
    /// those are tried only inside a long one, or one like "wich".
    fn meant(&self, word: &str) -> Option<String> {
        let used = |word: &str| self.index.questions_with(word).len();
        let swapped =
            |at: usize| [&word[..at], &word[at + 1..at + 2], &word[at..at + 1], &word[at + 2..]].concat();
        let is_known =
            |other: &String| common_words::is_common(other) || (other.len() > 4 && used(other) > 0);
        if let Some(meant) = (0..word.len() - 1).map(swapped).find(is_known) {
            return Some(meant);
        }
        let inside = if (6..20).contains(&word.len()) || word.starts_with('w') && word.len() < 6 {
            1..word.len() - 1
        } else {
            0..0
        };
        let slips = |at: usize| {
            let (before, after) = word.split_at(at);
            let joined = move |letter: char, rest| [before, letter.encode_utf8(&mut [0; 4]), rest].concat();
            let without = [before, &after[1..]].concat();
            let with = ('a'..='z').map(move |letter| joined(letter, after));
            let is_unclear_vowel = word.len() > 7 && after.starts_with(['a', 'e', 'i', 'o', 'u']);
            let vowels = "aeiou".chars().filter(move |_| is_unclear_vowel);
            with.chain([without]).chain(vowels.map(move |vowel| joined(vowel, &after[1..])))
        };
        inside.flat_map(slips).find(|other| common_words::spelling(other).is_some() || used(other) >= 3)
    }
}

/// Each category's share of these questions.
fn shares(index: &DuplicateIndex, places: impl ExactSizeIterator<Item = usize>) -> [f64; 16] {
    let (mut counts, total) = ([0.0; 16], places.len().max(1) as f64);
    places.filter_map(|at| index.category(at)).for_each(|category| counts[category.index()] += 1.0);
    counts.map(|count| count / total)
}

pub fn corrected(text: &str, typos: &[(String, String)]) -> String {
    let meant = |piece: &str| typos.iter().find(|(typed, _)| typed == piece).map(|(_, meant)| meant.as_str());
    pieces(text).map(|piece| meant(piece).unwrap_or(piece)).collect()
}
