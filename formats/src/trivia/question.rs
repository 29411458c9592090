//! A trivia question, wherever it is stored.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Invalid;

/// One of Big State Trivia's sixteen categories.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Category(u8);

impl Category {
    pub const FIRST: Self = Self(1);

    /// The category of this number, if it is 1 to 16.
    pub fn new(number: impl TryInto<u8>) -> Option<Self> {
        number.try_into().ok().filter(|number| (1..=16).contains(number)).map(Self)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (1..=16).map(Self)
    }

    /// Its number, from 1.
    pub fn number(self) -> u8 {
        self.0
    }

    /// Its place, from 0.
    pub fn index(self) -> usize {
        usize::from(self.0 - 1)
    }
}

impl TryFrom<u8> for Category {
    type Error = Invalid;

    fn try_from(number: u8) -> Result<Self, Invalid> {
        number.to_string().parse()
    }
}

impl FromStr for Category {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let category = text.trim().parse::<u8>().ok().and_then(Self::new);
        category.ok_or_else(|| Invalid::new(format!("A category is a number from 1 to 16, not {text}.")))
    }
}

impl fmt::Display for Category {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// Rejected uploads are stored under the names of its fields.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    /// `None` when the record's number is not one of the sixteen.
    pub category: Option<Category>,
    /// The question, its lines joined.
    #[serde(rename = "question")]
    pub text: String,
    /// The choices in the order stored. A typed answer is the only one.
    pub choices: Vec<String>,
    /// Which choice is right; `None` when the record names none of them.
    pub right: Option<usize>,
    /// What a caller who types may also answer: "Nimoy" for "Leonard Nimoy".
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub second_answers: Vec<String>,
    /// The alias of the caller who uploaded it, or empty.
    pub author: String,
}

/// The part of a question that tells whether it repeats another.
pub struct Gist<'a> {
    pub category: Option<Category>,
    pub text: Cow<'a, str>,
    /// The right answer, or empty.
    pub answer: Cow<'a, str>,
}

impl Question {
    /// Its category, text and right answer.
    pub fn gist(&self) -> Gist<'_> {
        Gist { category: self.category, text: self.text.as_str().into(), answer: self.answer().into() }
    }

    /// The right answer, or empty if there is none.
    pub fn answer(&self) -> &str {
        self.right.and_then(|right| self.choices.get(right)).map_or("", String::as_str)
    }

    /// The other choices, without blank ones.
    pub fn wrong(&self) -> impl Iterator<Item = &str> {
        let others = self.choices.iter().enumerate().filter(|(index, _)| Some(*index) != self.right);
        others.map(|(_, choice)| choice.as_str()).filter(|choice| !choice.is_empty())
    }

    /// The choices, then the second answers.
    pub fn all_answers(&self) -> impl Iterator<Item = &String> {
        self.choices.iter().chain(&self.second_answers)
    }

    /// Whether any of its texts holds a control code, as an arrow key or a backspace leaves.
    pub fn has_control_codes(&self) -> bool {
        [&self.text, &self.author]
            .into_iter()
            .chain(self.all_answers())
            .any(|text| text.contains(char::is_control))
    }

    /// The question as its caller meant it. A backspace takes back the character before it, a tab or line
    /// end becomes a space, and escape sequences and other control codes go.
    #[must_use]
    pub fn without_control_codes(&self) -> Self {
        Self {
            text: without_control_codes(&self.text),
            choices: self.choices.iter().map(|choice| without_control_codes(choice)).collect(),
            second_answers: self.second_answers.iter().map(|answer| without_control_codes(answer)).collect(),
            author: without_control_codes(&self.author),
            ..*self
        }
    }
}

pub(crate) fn without_control_codes(text: &str) -> String {
    if !text.contains(char::is_control) {
        return text.to_owned();
    }
    let (mut plain, mut rest) = (String::new(), text.chars().peekable());
    while let Some(character) = rest.next() {
        match character {
            '\u{8}' | '\u{7F}' => drop(plain.pop()),
            '\t' | '\n' | '\r' | '\0' if !plain.ends_with(' ') => plain.push(' '),
            '\u{1B}' if rest.next_if(|opener| matches!(opener, '[' | 'O')).is_some() => {
                while rest.next_if(|parameter| matches!(parameter, '0'..='?')).is_some() {}
                rest.next_if(|last| matches!(last, '@'..='~'));
            }
            _ if character.is_control() => {}
            _ => plain.push(character),
        }
    }
    plain.trim().to_owned()
}
