//! Making gradual hints of prose: one for each sentence.

use super::wrap::{is_drawing, rewrapped};
use super::{Hints, answer_numbers};

const ABBREVIATIONS: [&str; 14] =
    ["mr", "mrs", "ms", "dr", "st", "mt", "lt", "capt", "prof", "sgt", "vs", "e.g", "i.e", "approx"];

impl Hints {
    /// Makes each sentence of an answer an answer of its own.
    pub fn split_into_sentences(&mut self) {
        for question in self.topics.iter_mut().flat_map(|topic| &mut topic.questions) {
            question.answers = question.answers.iter().flat_map(|answer| sentences(answer)).collect();
        }
    }
}

/// An answer's sentences, each wrapped to the popup. A map or a table stays whole.
pub fn sentences(answer: &str) -> Vec<String> {
    if answer.lines().any(is_drawing) {
        return vec![answer.to_owned()];
    }
    let text = answer.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let (mut found, mut start, mut open_brackets) = (Vec::<String>::new(), 0, 0_usize);
    let mut end = text.len() - answer_numbers::without_number(&text).len();
    for word in text[end..].split_inclusive(' ') {
        end += word.len();
        open_brackets = (open_brackets + word.matches('(').count()).saturating_sub(word.matches(')').count());
        let (sentence, rest) = (text[start..end].trim(), text[end..].trim_start());
        // Some write without capitals. Otherwise a small letter goes on with the sentence.
        let goes_on = rest.starts_with(char::is_lowercase) && !sentence.starts_with(char::is_lowercase);
        if rest.is_empty() || ends_a_sentence(word.trim_end()) && open_brackets == 0 && !goes_on {
            match found.last_mut() {
                // A move such as "N." is too little for a hint.
                Some(last) if sentence.chars().filter(|sign| sign.is_alphanumeric()).count() <= 2 => {
                    last.extend([" ", sentence])
                }
                _ => found.push(sentence.to_owned()),
            }
            start = end;
        }
    }
    if found.len() > 1 {
        found.iter().map(|sentence| rewrapped(sentence.trim_end())).collect()
    } else {
        vec![answer.to_owned()]
    }
}

fn ends_a_sentence(word: &str) -> bool {
    let word = word.trim_end_matches(['"', '\'', ')']);
    let Some(stem) = word.strip_suffix('.') else { return word.ends_with(['!', '?']) };
    let stem = stem.trim_start_matches(['"', '(']).to_lowercase();
    let is_initial =
        stem.parse::<char>().is_ok_and(|letter| letter.is_alphabetic() && !"nsewud".contains(letter));
    !is_initial && !ABBREVIATIONS.contains(&stem.as_str())
}
