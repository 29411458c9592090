//! Made-up trivia with the habits of the real thing.

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use crate::{Category, Question};

const OPENINGS: &str =
    "What is the,Which,Who built the,In which,How many,Where was the,When did the,Name the,The,On what";
const WORDS: &str = "river tower of the king in a old first modem and song island engine was by largest famous \
    bridge to painter known as orchestra on for century mountain lighthouse that won crossed northern café \
    invented ship's novel, railway longest with from capital championship";
const SYLLABLES: [&str; 16] = [
    "ka", "lor", "min", "bre", "tu", "sha", "von", "el", "dri", "po", "zan", "wick", "o", "ny", "gar", "ith",
];
pub const ALIASES: [&str; 7] =
    ["Test Pattern", "Null Modem", "Parity Bit", "xX_Echo_Xx", "Dial Tone", "Stop Bit 2", "handshake"];
pub const SUBJECTS: [&str; 8] = [
    "Old Films",
    "TV Serials",
    "Art",
    "1980s Music",
    "Rivers and Mountains",
    "Who said it?",
    "Sport",
    "BBS Lore",
];

fn name(rng: &mut ChaCha8Rng) -> String {
    let word: String = (0..rng.random_range(1..4)).map(|_| *SYLLABLES.choose(rng).unwrap()).collect();
    word[..1].to_uppercase() + &word[1..]
}

/// A question with five choices, the right one first.
pub fn invent(rng: &mut ChaCha8Rng) -> Question {
    let mut words = vec![OPENINGS.split(',').choose(rng).unwrap().to_owned()];
    let length = rng.random_range(2..9) + if rng.random_bool(0.4) { rng.random_range(0..18) } else { 0 };
    for _ in 0..length {
        words.push(match rng.random_range(0..20) {
            0..3 => name(rng),
            3 => rng.random_range(1900..1995).to_string(),
            4 => format!("\"{}\"", name(rng)),
            _ => WORDS.split_whitespace().choose(rng).unwrap().to_owned(),
        });
    }
    let (numbers, most_words) = (rng.random_bool(0.15), rng.random_range(1..5));
    let mut choice = |place: usize| match numbers {
        true => (rng.random_range(0..400) * 5 + place).to_string(),
        false => (0..rng.random_range(1..=most_words)).map(|_| name(rng)).collect::<Vec<_>>().join(" "),
    };
    let choices = (0..5).map(&mut choice).collect();
    let text = words.join(" ") + if rng.random_bool(0.9) { "?" } else { "." };
    Question { category: Some(Category::FIRST), text, choices, right: Some(0), ..Question::default() }
}
