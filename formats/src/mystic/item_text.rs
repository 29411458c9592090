//! A menu item's text, in which `|` codes give the colours: `|09(|10J|09) |03BlackJack`.

use std::ops::Range;

/// Each character that the caller sees, with its bytes in `text`.
fn shown(text: &str) -> Vec<(char, Range<usize>)> {
    let (mut shown, mut characters) = (Vec::new(), text.char_indices());
    while let Some((at, character)) = characters.next() {
        let length = match characters.as_str().as_bytes() {
            _ if character != '|' => 0,
            [b'$', b'D' | b'X', b'0'..=b'9', b'0'..=b'9', _, ..] => 5,
            [b'$' | b'[', _, b'0'..=b'9', b'0'..=b'9', ..] => 4,
            [first, second, ..] if first.is_ascii_graphic() && second.is_ascii_graphic() => 2,
            _ => 0,
        };
        match length {
            0 => shown.push((character, at..at + character.len_utf8())),
            _ => drop(characters.nth(length - 1)),
        }
    }
    shown
}

/// Text as the caller sees it.
pub fn without_codes(text: &str) -> String {
    shown(text).into_iter().map(|(character, _)| character).collect()
}

/// Where the key and the title stand in an item's text, in bytes.
struct Parts {
    key: Option<Range<usize>>,
    title: Range<usize>,
}

fn parts(text: &str, key: &str) -> Option<Parts> {
    let shown = shown(text);
    let bytes = |first: usize, last: usize| Some(shown.get(first)?.1.start..shown.get(last)?.1.end);
    let word_from = |from| (from..shown.len()).find(|&at| shown[at].0.is_alphanumeric());
    let character = |at: usize| shown.get(at).map(|(character, _)| *character);
    let length = key.chars().count();
    // The key is a label only if it stands apart, unlike the Q of "Quit" or of "(Q)uit".
    let is_label = |&at: &usize| {
        let spelled = key
            .chars()
            .zip(at..)
            .all(|(one, at)| character(at).is_some_and(|it| it.eq_ignore_ascii_case(&one)));
        let gap: String = (at + length..word_from(at + length).unwrap_or(0)).filter_map(character).collect();
        let is_article = gap == " "
            && key.eq_ignore_ascii_case("A")
            && at.checked_sub(1).and_then(character).is_none_or(|it| it == ' ');
        length > 0
            && spelled
            && !is_article
            && (gap.contains(' ') || gap.contains(['.', ':', '-']) || gap.chars().count() > 1)
    };
    let label = (0..=word_from(0)?).find(is_label);
    let first = word_from(label.map_or(0, |at| at + length))?;
    let last_letter = (first..shown.len()).rfind(|&at| shown[at].0.is_alphanumeric())?;
    let last = (last_letter..shown.len())
        .take_while(|&at| at == last_letter || shown[at].0.is_ascii_graphic())
        .last()?;
    // The bracket of "(Q)uit" belongs to the title.
    let opens =
        label.is_none() && first.checked_sub(1).and_then(character).is_some_and(|it| "([<".contains(it));
    Some(Parts {
        key: label.and_then(|at| bytes(at, at + length - 1)),
        title: bytes(first - usize::from(opens), last)?,
    })
}

/// The title in an item's text, without its key and colours.
pub(super) fn title(text: &str, key: &str) -> Option<String> {
    text.get(parts(text, key)?.title).map(without_codes)
}

/// The same text with another title. Spaces that pad it keep the text as wide as it was.
pub(super) fn with_title(text: &str, key: &str, title: &str) -> Option<String> {
    let old = parts(text, key)?.title;
    let (before, after) = (text.get(..old.start)?, text.get(old.end..)?);
    let rest = after.trim_start_matches(' ');
    let padding = after.len() - rest.len();
    let width = without_codes(text.get(old)?).chars().count() + padding;
    let padding = if padding > 1 { width.saturating_sub(title.chars().count()).max(1) } else { padding };
    Some(format!("{before}{title}{}{rest}", " ".repeat(padding)))
}

/// A text for a new item that looks like this one; `None` if this one does not show its key.
pub(super) fn like(text: &str, key: &str, new_key: &str, title: &str) -> Option<String> {
    let label = parts(text, key)?.key?;
    let text = with_title(text, key, title)?;
    Some(format!("{}{new_key}{}", text.get(..label.start)?, text.get(label.end..)?))
}
