//! Rewords a question as a caller might who types it from memory. For tests and benchmarks.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

pub type Rewording = fn(&str, &mut ChaCha8Rng) -> String;

pub const REWORDINGS: [(&str, Rewording); 8] = [
    ("case", |text, random| if random.random() { text.to_uppercase() } else { text.to_lowercase() }),
    ("punctuation", |text, random| {
        let instead = if random.random() { " " } else { "" };
        text.replace(|sign: char| sign.is_ascii_punctuation(), instead)
    }),
    ("contractions", |text, _| {
        let text = text.replace("n't", " not").replace("is not", "isn't").replace("did not", "didnt");
        text.replace("What is", "Whats").replace("Who is", "Who's").replace("Where is", "Where's")
    }),
    ("one typo", typo),
    ("two typos", |text, random| typo(&typo(text, random), random)),
    ("dropped word", drop_word),
    ("moved word", |text, random| {
        let mut words: Vec<_> = text.split(' ').collect();
        let word = words.remove(random.random_range(0..words.len()));
        words.insert(random.random_range(0..=words.len()), word);
        words.join(" ")
    }),
    ("typo and dropped word", |text, random| typo(&drop_word(text, random), random).to_lowercase()),
];

/// Leaves a question of under four words alone, since too little of it would remain.
fn drop_word(text: &str, random: &mut ChaCha8Rng) -> String {
    let mut words: Vec<_> = text.split(' ').collect();
    if words.len() > 3 {
        words.remove(random.random_range(0..words.len()));
    }
    words.join(" ")
}

/// Replaces, adds, drops or swaps at any letter.
fn typo(text: &str, random: &mut ChaCha8Rng) -> String {
    let mut letters: Vec<_> = text.chars().collect();
    let places: Vec<_> = (1..letters.len()).filter(|at| letters[*at].is_alphabetic()).collect();
    if let Some(&at) = places.get(random.random_range(0..places.len().max(1))) {
        match random.random_range(0..4) {
            0 => letters[at] = random.random_range('a'..='z'),
            1 => letters.insert(at, random.random_range('a'..='z')),
            2 => drop(letters.remove(at)),
            _ => letters.swap(at - 1, at),
        }
    }
    letters.into_iter().collect()
}
