//! Any door's text config: a setting a line, `KEYWORD value` or `key=value`, perhaps with comments.
//!
//! ```
//! use doorwright_formats::door_config::{DoorConfig, Style, ValuePosition};
//!
//! let mut config = DoorConfig::parse(b"Turns  15 ; a day\r\n", Style::Keywords, &[";"]);
//! config.set(&ValuePosition::keyword("TURNS"), "20")?;
//! assert_eq!(config.to_bytes(), b"Turns  20 ; a day\r\n");
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod keywords;
mod recognise;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::Deserialize;

pub use crate::dos::drop_file::is_drop_file_name;
pub use recognise::{Recognised, Role, recognise, recognise_with_keywords};

use crate::{DosText, Invalid};

/// What usually begins a remark after a value, for a config whose rules nobody has described.
pub const USUAL_COMMENTS: [&str; 5] = [";", "<-", "  ", "\t", " #"];

/// How a config says which setting a value belongs to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    /// By the number of its line.
    #[default]
    Lines,
    /// `KEYWORD value`.
    Keywords,
    /// `key=value`.
    KeyValue,
}

/// Where a setting is. Lines count from 1, and words from 0.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum ValuePosition {
    /// A line, up to its comment. In a config without comments, blanks are part of the value.
    Line(usize),
    /// What follows a keyword, in any case. Of several such lines, the last counts.
    Keyword {
        /// The word that starts the line.
        keyword: String,
        /// The `[section]` that the line is under, if that matters.
        section: Option<String>,
    },
    /// One word: a line, and the word's place in it.
    Word(usize, usize),
    /// The same, with all that follows it up to a comment.
    Words(usize, usize),
}

impl ValuePosition {
    /// A keyword in any section.
    pub fn keyword(keyword: &str) -> Self {
        Self::Keyword { keyword: keyword.to_owned(), section: None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DoorConfig {
    text: DosText,
    style: Style,
    comments: Vec<String>,
}

impl DoorConfig {
    /// Reads any bytes. Each of `comments` begins a remark that runs to the end of its line.
    pub fn parse(bytes: &[u8], style: Style, comments: &[impl AsRef<str>]) -> Self {
        let comments = comments.iter().map(|mark| mark.as_ref().to_owned()).filter(|mark| !mark.is_empty());
        Self { text: DosText::parse(bytes), style, comments: comments.collect() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    /// The line that holds a setting, from 1; `None` if the file does not have it.
    pub fn line(&self, place: &ValuePosition) -> Option<usize> {
        self.find(place).map(|(index, ..)| index + 1)
    }

    /// A setting's value, without its comment or the quotes around it.
    pub fn get(&self, place: &ValuePosition) -> Option<String> {
        let (_, line, span) = self.find(place)?;
        line.get(span).map(str::to_owned)
    }

    /// Changes one value and no other byte, adding its line if there is none.
    /// A value that would not read back as given is refused.
    pub fn set(&mut self, place: &ValuePosition, value: &str) -> Result<(), Invalid> {
        let keeps_blanks = matches!(place, ValuePosition::Line(_)) && self.comments.is_empty();
        let value = if keeps_blanks { value } else { value.trim() };
        let mut edited = self.clone();
        if edited.find(place).is_none() {
            edited.add(place)?;
        }
        let (index, line, span) = edited.find(place).ok_or_else(no_such_place)?;
        let (before, after) = (line.get(..span.start).unwrap_or(""), line.get(span.end..).unwrap_or(""));
        let follows_keyword = self.style == Style::Keywords && matches!(place, ValuePosition::Keyword { .. });
        let needs_gap = follows_keyword && !value.is_empty() && !before.ends_with([' ', '\t', '"']);
        let gap = if needs_gap { " " } else { "" };
        edited.text.set_line(index, &format!("{before}{gap}{value}{after}"))?;
        if edited.get(place).as_deref() != Some(value) {
            return Err(self.why_unreadable(value));
        }
        *self = edited;
        Ok(())
    }

    fn add(&mut self, place: &ValuePosition) -> Result<(), Invalid> {
        const MOST_LINES: usize = 10_000;
        match place {
            ValuePosition::Line(line @ 1..=MOST_LINES) => self.text.set_line(line - 1, ""),
            ValuePosition::Keyword { keyword, section } => self.add_keyword(keyword, section.as_deref()),
            _ => Err(no_such_place()),
        }
    }

    /// A setting's line, by index and as text, and where in it the value stands.
    fn find(&self, place: &ValuePosition) -> Option<(usize, String, Range<usize>)> {
        let index = match place {
            ValuePosition::Line(line) | ValuePosition::Word(line, _) | ValuePosition::Words(line, _) => {
                line.checked_sub(1)?
            }
            ValuePosition::Keyword { keyword, section } => self.keyword_line(keyword, section.as_deref())?,
        };
        let line = self.text.line(index)?;
        let span = match place {
            ValuePosition::Line(_) if self.comments.is_empty() => 0..line.len(),
            ValuePosition::Line(_) => self.value_after(&line, 0),
            ValuePosition::Keyword { keyword, .. } => {
                self.value_after(&line, self.after_keyword(&line, keyword)?)
            }
            ValuePosition::Word(_, word) => words(&line).get(*word)?.clone(),
            ValuePosition::Words(_, word) => {
                let start = words(&line).get(*word)?.start;
                let opens_quote = line.get(..start).is_some_and(|before| before.ends_with('"'));
                self.value_after(&line, start - usize::from(opens_quote))
            }
        };
        Some((index, line, span))
    }

    /// The value that follows byte `from` of a line, without the blanks or quotes around it.
    fn value_after(&self, line: &str, from: usize) -> Range<usize> {
        let rest = line.get(from..).unwrap_or_default();
        let text = rest.trim_start();
        let start = line.len() - text.len();
        if let Some((quoted, _)) = text.strip_prefix('"').and_then(|text| text.split_once('"')) {
            return start + 1..start + 1 + quoted.len();
        }
        let comment = self.comments.iter().filter_map(|mark| text.find(mark)).min();
        let value = comment.and_then(|comment| text.get(..comment)).unwrap_or(text).trim_end();
        if value.is_empty() && !text.is_empty() {
            // A value goes ahead of the blanks that set off the comment.
            let gap = usize::from(from > 0 && rest.starts_with("  "));
            return from + gap..from + gap;
        }
        start..start + value.len()
    }

    fn why_unreadable(&self, value: &str) -> Invalid {
        Invalid::new(match self.comments.iter().find(|mark| value.contains(*mark)) {
            Some(mark) => format!("In this file {mark:?} begins a comment, so a value cannot hold it."),
            None if value.is_empty() => "This value cannot be left blank.".to_owned(),
            None => "The door would read only part of this. Leave out spaces, commas and quotes.".to_owned(),
        })
    }
}

fn no_such_place() -> Invalid {
    Invalid::new("The file has no place for this setting.")
}

/// Where each word of a line is.
fn words(line: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let pieces = line.split([' ', '\t', ',', ';', '=', '"']).map(|piece| {
        let span = start..start + piece.len();
        start = span.end + 1;
        span
    });
    pieces.filter(|span| !span.is_empty()).collect()
}
