//! Questions of one category share words, which tells the category from any number that is drawn at random.

use std::collections::BTreeMap;

use super::{mean, share};

/// Shorter words, and those of more questions, say nothing of the subject.
const SHORTEST_WORD: usize = 4;
const MOST_SHARERS: usize = 8;
/// Fewer pairs than this count for less.
const SURE_PAIRS: f64 = 20.0;

/// Pairs of rows whose questions share an uncommon word.
pub(super) struct RelatedQuestions(Vec<(usize, usize)>);

impl RelatedQuestions {
    pub(super) fn among(questions: &[&[u8]]) -> Self {
        let mut sharers = BTreeMap::<_, Vec<_>>::new();
        for (row, text) in questions.iter().enumerate() {
            for word in
                text.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| word.len() >= SHORTEST_WORD)
            {
                sharers.entry(word.to_ascii_lowercase()).or_default().push(row);
            }
        }
        let uncommon = sharers.values().filter(|rows| rows.len() <= MOST_SHARERS);
        let mut pairs: Vec<_> =
            uncommon.flat_map(|rows| rows.windows(2)).map(|pair| (pair[0], pair[1])).collect();
        pairs.retain(|(first, second)| first != second);
        Self(pairs)
    }

    /// About 0 if related questions have the same value no more often than any two; up to 1 if they always do.
    pub(super) fn cohesion(&self, places: &[Option<usize>]) -> f64 {
        let by_chance = mean(places.iter().map(|place| share(places, |other| other == place)));
        let alike = share(&self.0, |(first, second)| places.get(*first) == places.get(*second));
        let pairs = self.0.len() as f64;
        (alike - by_chance).max(0.0) * pairs / (pairs + SURE_PAIRS)
    }
}
