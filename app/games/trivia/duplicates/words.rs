//! A text as plain words: small ASCII letters and digits, with contractions written out.

use super::english;

/// Calls `visit` with each word, and whether it began with a capital.
pub fn each_word(text: &str, mut visit: impl FnMut(&[u8], bool)) {
    let text = if text.is_ascii() { text.into() } else { deunicode::deunicode_with_tofu_cow(text, " ") };
    let mut word = [0; 32];
    let (mut length, mut capital) = (0, false);
    for byte in text.bytes().chain([b' ']) {
        if byte.is_ascii_alphanumeric() {
            capital = if length == 0 { byte.is_ascii_uppercase() } else { capital };
            // In a word longer than the buffer, each further letter overwrites the last.
            length = (length + 1).min(word.len());
            word[length - 1] = byte.to_ascii_lowercase();
        } else if length > 0 && byte != b'\'' {
            match english::written_out(&word[..length]) {
                Some(parts) => parts.iter().for_each(|part| visit(part.as_bytes(), false)),
                None => visit(&word[..length], capital),
            }
            length = 0;
        }
    }
}

/// Calls `visit` with the words of an answer that tell it from others: "The Seven Seas" gives `7` and `seas`.
pub fn each_answer_word(answer: &str, mut visit: impl FnMut(&[u8])) {
    let has_article =
        |article: &&str| answer.get(..article.len()).is_some_and(|start| start.eq_ignore_ascii_case(article));
    let article = ["the ", "a ", "an "].into_iter().find(has_article).map_or(0, str::len);
    each_word(&answer[article..], |word, _| visit(english::as_digits(word).unwrap_or(word)));
}

pub fn words(text: &str) -> Vec<String> {
    let mut list = Vec::new();
    each_word(text, |word, _| list.push(String::from_utf8_lossy(word).into_owned()));
    list
}

pub fn answer_words(answer: &str) -> Vec<String> {
    let mut list = Vec::new();
    each_answer_word(answer, |word| list.push(String::from_utf8_lossy(word).into_owned()));
    list
}

/// FNV-1a, which can be continued, so that words hash alike however they are spaced.
pub fn hash_on(hash: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(hash, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01B3))
}

pub fn hash(bytes: &[u8]) -> u64 {
    hash_on(0xCBF2_9CE4_8422_2325, bytes)
}
