//! The nearest that DOS can come to a text.

use std::borrow::Cow;

use crate::dos::cp437;

/// `text` with each character that code page 437 lacks in its nearest spelling: “Łódź” gives "Lódz".
/// A character with no spelling at all becomes `?`.
pub fn dos_spelling(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || text.chars().all(is_dos) {
        return text.into();
    }
    respelled(text, |_| true).replace('\n', " ").trim().to_owned().into()
}

/// As [`dos_spelling`], but only for the quotes, dashes, dots and spaces that a word processor puts in.
pub fn dos_punctuation(text: &str) -> String {
    respelled(text, |character| matches!(character, '\u{AD}' | '\u{2000}'..='\u{206F}' | '−' | '\u{FEFF}'))
}

fn is_dos(character: char) -> bool {
    cp437::encode_char(character).is_some()
}

fn respelled(text: &str, may_change: impl Fn(char) -> bool) -> String {
    let mut spelled = String::new();
    for character in text.chars() {
        match character {
            _ if is_dos(character) || !may_change(character) => spelled.push(character),
            // Code page 437 draws these with a neighbour's glyph.
            'β' => spelled.push('ß'),
            'μ' => spelled.push('µ'),
            '\u{2126}' => spelled.push('Ω'),
            '℃' => spelled.push_str("°C"),
            '℉' => spelled.push_str("°F"),
            '³' => spelled.push_str("^3"),
            // These are invisible.
            '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{FE0F}' | '\u{FEFF}' => {}
            _ => spelled
                .push_str(deunicode::deunicode_char(character).filter(|near| *near != "[?]").unwrap_or("?")),
        }
    }
    spelled
}
