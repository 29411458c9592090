//! Tidying a question: sentence case, spacing, the question mark and control codes.

pub mod common_words;
mod spellings;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use doorwright_formats::Question;

pub use spellings::Spellings;

use super::duplicates::english;
use super::duplicates::words::words;
use super::questions::bulk::BulkEdit;
use super::questions::{bank_path, readable, uploads_path};
use crate::board::{Board, BoardPath, Refusal};

const QUESTION_WORDS: [&str; 9] = ["who", "whom", "whose", "what", "which", "where", "when", "why", "how"];
const OPENING_VERBS: [&str; 9] = ["is", "are", "was", "were", "do", "does", "did", "can", "has"];

/// How a text uses capitals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Capitals,
    Small,
    /// Every Word Has One.
    Title,
    /// Or too short to tell.
    Sentence,
}

impl Case {
    pub fn of(text: &str) -> Self {
        let capitals = text.chars().filter(|letter| letter.is_uppercase()).count();
        let small = text.chars().filter(|letter| letter.is_lowercase()).count();
        let words = || text.split(' ').filter(|word| word.starts_with(char::is_alphabetic));
        // A few small letters do not stop a shout: "THE 1980s", "McCOY".
        if capitals >= 6 && small * 10 <= capitals {
            Self::Capitals
        } else if capitals == 0 && small >= 4 {
            Self::Small
        } else if words().all(|word| word.starts_with(char::is_uppercase)) && words().count() >= 5 {
            Self::Title
        } else {
            Self::Sentence
        }
    }
}

/// A text cut into its words and what stands between them. An apostrophe inside a word is part of it.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let in_word = rest.chars().next()?.is_alphanumeric();
        let goes_on = |at: usize, sign: char| {
            sign.is_alphanumeric() == in_word || (in_word && sign == '\'' && is_word(&rest[at + 1..]))
        };
        let end =
            rest.char_indices().find(|(at, sign)| !goes_on(*at, *sign)).map_or(rest.len(), |(at, _)| at);
        let piece;
        (piece, rest) = rest.split_at(end);
        Some(piece)
    })
}

fn is_word(piece: &str) -> bool {
    piece.starts_with(char::is_alphanumeric)
}

/// The spellings of an install's bank and uploads.
pub fn spellings(board: &Board, folder: &BoardPath) -> Spellings {
    let files = [bank_path(board, folder), uploads_path(board, folder)].map(|path| readable(board, &path));
    Spellings::learn(files.iter().flatten().flat_map(|file| file.questions()))
}

/// What tidying would do to the questions at `places` of a file, or to all of them.
pub fn plan(board: &Board, path: &BoardPath, places: Option<&BTreeSet<usize>>) -> Result<BulkEdit, Refusal> {
    let spellings = spellings(board, &path.parent());
    let mut plan =
        BulkEdit::new(board, path, places, "Tidied", |question| Some(tidied(question, &spellings)))?;
    plan.edits.iter_mut().for_each(|edit| edit.doubt = doubt(&edit.before, &spellings));
    Ok(plan)
}

/// Names the words whose capitals are a guess. A question typed in capitals does not show which are names.
fn doubt(question: &Question, spellings: &Spellings) -> Option<String> {
    let text = Some(question.without_control_codes().text).filter(|text| Case::of(text) == Case::Capitals)?;
    let later_words = pieces(&text).filter(|piece| is_word(piece)).skip(1);
    let unknown: Vec<_> = later_words
        .map(|word| word.strip_suffix("'S").unwrap_or(word))
        .filter(|word| word.len() > 2 && word.chars().all(char::is_alphabetic))
        .filter(|word| spellings.of_word(&word.to_lowercase()).is_none())
        .collect();
    (!unknown.is_empty()).then(|| {
        format!(
            "Check the capitals. Tidy cannot tell a name from an ordinary word in: {}.",
            unknown.join(", ")
        )
    })
}

/// Choices keep their capitals, unless they and the question were typed in one case throughout.
pub fn tidied(question: &Question, spellings: &Spellings) -> Question {
    let question = question.without_control_codes();
    let text = spaced(&question.text);
    let case = Case::of(&text);
    let choice = |choice: &String| {
        let choice = single_spaced(choice);
        let is_same_case = match case {
            Case::Capitals => !choice.contains(char::is_lowercase),
            Case::Small => !question.choices.iter().any(|any| any.contains(char::is_uppercase)),
            Case::Title | Case::Sentence => false,
        };
        if is_same_case { recased(&choice, spellings, true) } else { choice }
    };
    let text = if case == Case::Sentence { text } else { recased(&text, spellings, false) };
    let choices = question.choices.iter().map(choice).collect();
    Question { text: with_question_mark(&with_first_capital(&text)), choices, ..question.clone() }
}

fn single_spaced(text: &str) -> String {
    text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// One space between words, none before a comma or the last mark, and one after a comma between words.
fn spaced(text: &str) -> String {
    let text = single_spaced(text).replace(" , ", ", ");
    let all: Vec<_> = pieces(&text).collect();
    let is_long_word =
        |at: usize| all.get(at).is_some_and(|word| word.len() > 1 && word.starts_with(char::is_alphabetic));
    let mended = |(at, piece): (usize, &&str)| match *piece {
        "," | " ," if at > 0 && is_long_word(at - 1) && is_long_word(at + 1) => ", ".to_owned(),
        last if at + 1 == all.len() && last.trim_start().starts_with(['?', '!']) => last.replace(' ', ""),
        other => other.to_owned(),
    };
    all.iter().enumerate().map(mended).collect()
}

/// Each word as the bank spells it. In a choice, which is most often a name, other words get a capital.
fn recased(text: &str, spellings: &Spellings, is_choice: bool) -> String {
    let typed: Vec<_> = pieces(text).collect();
    let small: Vec<_> = typed.iter().map(|piece| piece.to_lowercase()).collect();
    let stem = |at: usize| small[at].strip_suffix("'s").unwrap_or(&small[at]);
    let pair = |at: usize| {
        typed
            .get(at + 2)
            .filter(|_| typed[at + 1] == " ")
            .and_then(|_| spellings.of_pair(&small[at], stem(at + 2)))
    };
    let spell = |at: usize| {
        let (word, before) = (stem(at), at.checked_sub(1).map_or("", |before| typed[before]));
        let in_pair =
            pair(at).map(|pair| pair.0.as_str()).or_else(|| Some(pair(at.checked_sub(2)?)?.1.as_str()));
        let is_initial = word.len() == 1
            && (word != "a"
                || before.ends_with(['.', '*'])
                || typed.get(at + 1).is_some_and(|after| after.starts_with(['.', '*', ',', '?'])));
        let spelled = match in_pair.or_else(|| spellings.of_word(word)) {
            _ if is_initial => word.to_uppercase(),
            Some(known) => known.to_owned(),
            None => unknown_word(typed[at], word),
        };
        let ends_sentence =
            at >= 2 && before.ends_with(' ') && before.contains(['.', '?', '!']) && typed[at - 2].len() > 3;
        let opens_quotation = before.ends_with(" \"") || before == "\"";
        let is_name = is_choice && (at == 0 || !english::is_filler(word.as_bytes()));
        let spelled =
            if ends_sentence || opens_quotation || is_name { with_first_capital(&spelled) } else { spelled };
        spelled + &small[at][word.len()..]
    };
    (0..typed.len()).map(|at| if is_word(typed[at]) { spell(at) } else { typed[at].to_owned() }).collect()
}

/// How to write a word that the bank has never used. Roman numerals, codes, pairs of letters and words without a
/// vowel are taken for abbreviations. What the caller wrote in both cases stays. Any other word gets small letters.
fn unknown_word(typed: &str, word: &str) -> String {
    let starts_with_digit = word.starts_with(|first: char| first.is_ascii_digit());
    let is_ordinal =
        starts_with_digit && ["st", "nd", "rd", "th", "0s"].iter().any(|ending| word.ends_with(ending));
    let is_numeral = word.chars().all(|letter| "ivx".contains(letter));
    let has_no_vowel = word.chars().all(|letter| letter.is_ascii_alphabetic() && !"aeiouy".contains(letter));
    let is_short = word.len() == 2 && !["de", "da", "la", "le", "el", "al"].contains(&word);
    let as_typed = || typed.chars().take(word.chars().count()).collect();
    if is_ordinal {
        word.to_owned()
    } else if is_numeral || has_no_vowel {
        word.to_uppercase()
    } else if word.contains(|sign: char| sign.is_ascii_digit())
        || typed.contains(char::is_lowercase)
        || is_short
    {
        as_typed()
    } else if let Some(name) = word.strip_prefix("mc") {
        format!("Mc{}", with_first_capital(name))
    } else if word.starts_with("i'") {
        with_first_capital(word)
    } else {
        word.to_owned()
    }
}

/// "iPod" and "pH" stay as they are, and so does a letter whose capital DOS lacks.
fn with_first_capital(text: &str) -> String {
    let first_word = pieces(text).next().unwrap_or_default();
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if first.is_ascii_lowercase() && !first_word.contains(char::is_uppercase) => {
            format!("{}{}", first.to_ascii_uppercase(), letters.as_str())
        }
        _ => text.to_owned(),
    }
}

/// One question mark at the end of what asks something. A statement, as for true or false, gets none.
fn with_question_mark(text: &str) -> String {
    let bare = text.trim_end_matches(['?', '!']);
    if text[bare.len()..].contains('?') && !bare.is_empty() {
        return format!("{bare}?");
    }
    let asked = words(text);
    let is_among =
        |word: Option<&String>, list: &[&str]| word.is_some_and(|word| list.contains(&word.as_str()));
    let opens_with = |word: &str| asked.first().is_some_and(|first| first == word);
    let asks = match opens_with("when") {
        // "When water boils, it turns to" is to be completed.
        true => is_among(asked.get(1), &OPENING_VERBS),
        false => is_among(asked.first(), &QUESTION_WORDS) || is_among(asked.first(), &OPENING_VERBS),
    };
    let asks_later = !opens_with("name")
        && (asked.iter().any(|word| word == "what") || is_among(asked.get(1), &["which", "whose", "how"]));
    let is_open = text.ends_with(|last: char| last.is_alphanumeric() || "\"')".contains(last))
        && !text.trim_end_matches(['"', '\'', ')']).ends_with(['.', '!']);
    if (asks || asks_later) && is_open && !text.contains('?') { format!("{text}?") } else { text.to_owned() }
}
