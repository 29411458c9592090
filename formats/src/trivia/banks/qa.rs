//! Good Time Trivia's `.qa`: a question, its answer and its points, a line each.

use std::collections::VecDeque;

use serde_json::Value;

use super::reader::{Draft, Reader, numbered};
use super::records::{text_of, texts_of};

/// A line, or a whole block of metadata.
struct Item<'a> {
    line: usize,
    after_blank: bool,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Text(&'a str),
    Answers(String),
    About(String),
}

impl Item<'_> {
    fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Text(text) if is_number(text))
    }
}

fn is_number(line: &str) -> bool {
    line.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_marker(line: &str, ending: &str) -> bool {
    line.starts_with("--") && line.to_ascii_lowercase().ends_with(ending)
}

pub(super) fn is_qa(opening: &[&str]) -> bool {
    let numbers = opening.iter().filter(|line| is_number(line)).count();
    opening.iter().any(|line| is_marker(line, "metadata begin"))
        || (numbers * 5 >= opening.len() && numbers < opening.len())
}

pub(super) fn read(text: &str, reader: &mut Reader) {
    let mut items = items(text);
    let mut ahead = VecDeque::new();
    let mut category = String::new();
    let mut lost = false;
    while !reader.is_full() {
        ahead.extend(items.by_ref().take(4 - ahead.len()));
        let Some(first) = ahead.pop_front() else { break };
        lost &= !first.after_blank;
        match (&first.kind, answer_and_points(&ahead)) {
            (Kind::About(json), _) => match serde_json::from_str::<Value>(json) {
                Ok(about) => category = about.get("category_name").map(text_of).unwrap_or_default(),
                Err(_) => reader.report(first.line, "The file's metadata is not valid JSON."),
            },
            (Kind::Text(text), Some(answer)) if !lost => {
                let (line, category, text) = (first.line, category.clone(), (*text).to_owned());
                match answer {
                    Ok(answers) => reader.add(Draft { line, category, text, ..Draft::accepting(answers) }),
                    Err(line) => reader.report(line, "The answer's metadata is not valid JSON."),
                }
                ahead.drain(..2);
            }
            // After a fault, the next question starts at a blank line or behind a line of points.
            _ => {
                if !lost {
                    reader.report(
                        first.line,
                        "Three lines are expected here: a question, its answer and its points.",
                    );
                }
                lost = !first.is_number();
            }
        }
    }
}

/// The accepted answers, or the line of its broken metadata, if `ahead` starts with an answer and points.
fn answer_and_points(ahead: &VecDeque<Item>) -> Option<Result<Vec<String>, usize>> {
    let (answer, points) = (ahead.front()?, ahead.get(1)?);
    let one_line_early = ahead.get(2).is_some_and(|next| next.is_number() && !next.after_blank);
    if !points.is_number() || one_line_early || (answer.after_blank && !points.after_blank) {
        return None;
    }
    match &answer.kind {
        Kind::Text(text) => Some(Ok(vec![(*text).to_owned()])),
        Kind::Answers(json) => Some(answers(json).ok_or(answer.line)),
        Kind::About(_) => None,
    }
}

fn answers(json: &str) -> Option<Vec<String>> {
    let metadata: Value = serde_json::from_str(json).ok()?;
    Some(metadata.get("answers").or(metadata.get("answer")).map(texts_of).unwrap_or_default())
}

fn items(text: &str) -> impl Iterator<Item = Item<'_>> {
    let mut lines = numbered(text).peekable();
    let mut previous = 0;
    std::iter::from_fn(move || {
        let (line, text) = lines.next()?;
        let after_blank = line > std::mem::replace(&mut previous, line) + 1;
        if !is_marker(text, "metadata begin") {
            return Some(Item { line, after_blank, kind: Kind::Text(text) });
        }
        // A block that lacks its end line must not swallow the questions after it.
        let is_json = |text: &str| text.starts_with(['{', '}', '[', ']', '"', ',']);
        let mut json = String::new();
        while let Some((number, text)) =
            lines.next_if(|(_, text)| is_json(text) || (is_number(text) && json.ends_with(['[', ','])))
        {
            json.push_str(text);
            previous = number;
        }
        if let Some((number, _)) = lines.next_if(|(_, text)| is_marker(text, "metadata end")) {
            previous = number;
        }
        let kind =
            if is_marker(text, "answer metadata begin") { Kind::Answers(json) } else { Kind::About(json) };
        Some(Item { line, after_blank, kind })
    })
}
