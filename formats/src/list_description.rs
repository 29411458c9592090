//! The words after a door's title on a hand-drawn list of Synchronet, Mystic or PCBoard.

use std::ops::Range;

use crate::Invalid;
use crate::display_codes::likely_code;
use crate::dos::ansi::{ESC, Token, Tokenizer, resize_sauce};
use crate::dos::cp437;

/// A line with one more character would wrap.
const LONGEST_LINE: usize = 79;

/// The words after a title, if most of the `titles` that the screen shows have some.
pub fn description(bytes: &[u8], title: &str, titles: &[&str]) -> Option<String> {
    Some(cp437::decode(&bytes[description_place(bytes, title, titles)?]))
}

/// The screen with other words after a title. Nothing else moves.
pub fn with_description(bytes: &[u8], title: &str, titles: &[&str], text: &str) -> Result<Vec<u8>, Invalid> {
    let old = description_place(bytes, title, titles)
        .ok_or_else(|| Invalid::new("It has no description of this door."))?;
    let (text, line) = (text.trim(), line_around(bytes, old.start));
    let spaces = bytes[old.end..].iter().take_while(|byte| **byte == b' ').count();
    let ends_line = shown(&bytes[old.end..line.end]).trim_ascii().is_empty();
    let room = match ends_line {
        true => LONGEST_LINE.saturating_sub(shown(&bytes[line.start..old.start]).len()).max(old.len()),
        false => old.len() + spaces.saturating_sub(1),
    };
    let mut new = cp437::encode(text)?;
    if new.len() > room {
        return Err(Invalid::new(format!("It has room for {room} characters.")));
    }
    if spaces > 0 || !ends_line {
        new.resize(new.len().max(old.len() + spaces), b' ');
    }
    let mut file = [&bytes[..old.start], &new, &bytes[old.end + spaces..]].concat();
    resize_sauce(&mut file, bytes.len(), 0);
    match description(&file, title, titles).as_deref() == Some(text) {
        true => Ok(file),
        false => Err(Invalid::new(
            "A description there is one run of words, without codes or another door's title.",
        )),
    }
}

fn description_place(bytes: &[u8], title: &str, titles: &[&str]) -> Option<Range<usize>> {
    let place = |title: &str| {
        let is_word = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
        let wanted = cp437::encode(title).ok().filter(|wanted| !wanted.is_empty())?;
        let longer: Vec<_> = titles.iter().filter(|other| other.len() > title.len()).collect();
        let is_alone = |at: &usize| {
            !is_word(at + wanted.len())
                && !longer.iter().any(|other| bytes[*at..].starts_with(other.as_bytes()))
        };
        let mut places = memchr::memmem::find_iter(bytes, &wanted).filter(is_alone);
        places.next().filter(|_| places.next().is_none()).map(|start| start..start + wanted.len())
    };
    let shown: Vec<_> = titles.iter().filter_map(|title| place(title)).collect();
    let words_after = |title: &Range<usize>| {
        let line = line_around(bytes, title.end);
        let is_shared = shown.iter().any(|other| other != title && line.contains(&other.start));
        words_in(&bytes[..line.end], title.end).filter(|_| !is_shared)
    };
    words_after(&place(title)?).filter(|_| shown.iter().filter_map(words_after).count() * 2 > shown.len())
}

/// The first run of words from `at` on, after codes and a gap or a dash. A key, such as `Q)`, starts none.
fn words_in(line: &[u8], mut at: usize) -> Option<Range<usize>> {
    let code = |at: usize| code_length(&line[at..]);
    let title_end = at;
    while is_gap(*line.get(at)?) || code(at).is_some() {
        at += code(at).unwrap_or(1);
    }
    let ends = |at: &usize| {
        matches!(line[*at..], [..b' ' | b'|' | 0xB0..=0xDF, ..] | [b' ', b' ', ..]) || code(*at).is_some()
    };
    let words = line[at..(at..line.len()).find(ends).unwrap_or(line.len())].trim_ascii_end();
    let first = words.split(|byte| *byte == b' ').next()?;
    let is_key = first.len() <= 4 && first.last().is_some_and(|last| b")]>.".contains(last));
    (at > title_end + 1 && !is_key && !words.is_empty()).then(|| at..at + words.len())
}

fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b'.' | b'-' | b':' | b'|' | 0xB0..=0xDF | 0xF9 | 0xFA)
}

fn line_around(bytes: &[u8], at: usize) -> Range<usize> {
    let is_end = |byte: &u8| matches!(byte, b'\r' | b'\n' | 0x1A);
    let start = bytes[..at].iter().rposition(is_end).map_or(0, |end| end + 1);
    start..bytes[at..].iter().position(is_end).map_or(bytes.len(), |length| at + length)
}

fn code_length(bytes: &[u8]) -> Option<usize> {
    match *bytes.first()? {
        ESC => Tokenizer::first(bytes).map(|(_, length)| length),
        _ => likely_code(bytes),
    }
}

/// What part of a line shows, with a space for each column that the cursor steps over.
fn shown(mut bytes: &[u8]) -> Vec<u8> {
    let mut glyphs = Vec::new();
    while let Some(&byte) = bytes.first() {
        match (code_length(bytes), Tokenizer::first(bytes)) {
            (None, _) => glyphs.push(byte),
            (_, Some((Token::Sequence(step), _))) if step.letter == b'C' => {
                glyphs.resize(glyphs.len() + step.number().clamp(1, LONGEST_LINE), b' ')
            }
            _ => {}
        }
        bytes = &bytes[code_length(bytes).unwrap_or(1)..];
    }
    glyphs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_replaced_between_its_codes() {
        let titles = ["Darts", "Darts 2", "Maze"];
        let screen =
            b"|141|07) Darts    |03Throw them  |08\xB3\r\n2) Darts 2 - Again\r\n3) Maze     Q) Quit\r\n";
        let new =
            |title, text| with_description(screen, title, &titles, text).map(|bytes| cp437::decode(&bytes));
        assert_eq!(
            titles.map(|title| description(screen, title, &titles).unwrap_or_default()),
            ["Throw them", "Again", ""]
        );
        assert_eq!(new("Darts", "Aim").unwrap(), cp437::decode(screen).replace("Throw them", "Aim       "));
        assert_eq!(new("Darts 2", "Once more").unwrap(), cp437::decode(screen).replace("Again", "Once more"));
        for text in ["Throw them all", "a |04b", "", "one\ntwo"] {
            assert!(new("Darts", text).is_err(), "{text}");
        }
    }
}
