//! Filling an answer's lines to a width.

use super::POPUP_WIDTH;
use super::syntax::reads_as_item;

/// `text` with its prose filled to the popup's width.
pub fn rewrapped(text: &str) -> String {
    filled(text, 1)
}

/// An answer's text as it is if it fits the popup, and otherwise wrapped. Short lines keep their ends.
pub fn fitted_to_popup(text: &str) -> String {
    let fits = text.split('\n').all(|line| line.trim_end().chars().count() <= POPUP_WIDTH);
    if fits { text.to_owned() } else { filled(text, POPUP_WIDTH * 3 / 4) }
}

fn filled(text: &str, shortest_joined: usize) -> String {
    let filled = |paragraph: String| {
        if is_drawing(&paragraph) {
            return vec![paragraph];
        }
        wrapped(&paragraph, POPUP_WIDTH, hang(&paragraph))
    };
    paragraphs(text, shortest_joined).into_iter().flat_map(filled).collect::<Vec<_>>().join("\n")
}

/// Joins each line of prose to the next, if it is at least `shortest_joined` characters long.
pub(super) fn paragraphs(text: &str, shortest_joined: usize) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let mut runs_on = false;
    for line in text.split('\n') {
        let is_prose = !line.trim().is_empty() && !is_drawing(line);
        match paragraphs.last_mut() {
            Some(last) if runs_on && is_prose && list_marker(line).is_none() => {
                last.push(' ');
                last.push_str(line.trim_start());
            }
            _ => paragraphs.push(line.to_owned()),
        }
        runs_on = is_prose && line.chars().count() >= shortest_joined;
    }
    paragraphs
}

/// Whether a line is part of a map or a table, whose spacing matters.
pub(super) fn is_drawing(line: &str) -> bool {
    let line = line.trim();
    let wordless = !line.is_empty() && !line.contains(char::is_alphanumeric);
    let is_box = |c| c == '|' || ('\u{2500}'..='\u{259F}').contains(&c);
    wordless || line.contains(is_box) || line.contains("    ") || line.contains("---")
}

/// Breaks one line at spaces. A word longer than the width stays whole.
pub(super) fn wrapped(line: &str, width: usize, hang: usize) -> Vec<String> {
    let (mut lines, mut current) = (Vec::new(), String::new());
    let mut rest = line;
    while !rest.is_empty() {
        let word_start = rest.len() - rest.trim_start_matches(' ').len();
        let word_end = rest[word_start..].find(' ').map_or(rest.len(), |length| word_start + length);
        let (spaced_word, after) = rest.split_at(word_end);
        let fits = current.chars().count() + spaced_word.chars().count() <= width;
        if fits || current.trim().is_empty() {
            current.push_str(spaced_word);
        } else {
            // A line must not start like an item, so the word before goes down with such a start.
            let carried_from = reads_as_item(rest).then(|| current.trim_end().rfind(' '));
            let carried = match carried_from {
                Some(Some(space)) if !reads_as_item(&format!("{}{rest}", &current[space..])) => {
                    current.split_off(space)
                }
                Some(_) => {
                    current.push_str(spaced_word);
                    rest = after;
                    continue;
                }
                None => String::new(),
            };
            lines.push(current.trim_end().to_owned());
            current = format!("{:hang$}{}", "", format!("{carried}{spaced_word}").trim_start());
        }
        rest = after;
    }
    lines.push(current);
    lines
}

/// How far a paragraph's later lines are indented: under the text that follows its "1." or dash.
fn hang(line: &str) -> usize {
    list_marker(line).unwrap_or(line.len() - line.trim_start_matches(' ').len()).min(POPUP_WIDTH / 2)
}

fn list_marker(line: &str) -> Option<usize> {
    let (marker, text) = line.trim_start_matches(' ').split_once(' ')?;
    let counts = |digits: &str| (1..=2).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit());
    let is_marker = matches!(marker, "-" | "*") || marker.strip_suffix(['.', ')']).is_some_and(counts);
    is_marker.then(|| line.len() - text.trim_start_matches(' ').len())
}
