//! What a hint file says, whatever its format.

use serde::{Deserialize, Serialize};

use super::edit::{item_lines, usual_margin};
use super::{HintSource, Level, recognise};
use crate::{DosText, Invalid};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Hints {
    /// The game's name. May be empty.
    pub title: String,
    pub topics: Vec<Topic>,
    /// The lines that close a UHS file.
    pub credits: Vec<String>,
}

/// An entry of the main menu. A list of these is the JSON form of a hint file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Topic {
    pub title: String,
    pub questions: Vec<HintQuestion>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HintQuestion {
    pub text: String,
    /// In the order they are revealed, each with `\n` between its lines.
    pub answers: Vec<String>,
}

impl Hints {
    pub fn new(title: impl Into<String>, topics: Vec<Topic>) -> Self {
        Self { title: title.into(), topics, credits: Vec::new() }
    }

    /// A new source laid out as in POPHINT's manual, with the title and the credits as comments.
    pub fn to_source(&self) -> Result<HintSource, Invalid> {
        let comment = |text: &String| format!("; {text}").trim_end().to_owned();
        let mut lines: Vec<_> =
            Some(&self.title).filter(|title| !title.is_empty()).map(comment).into_iter().collect();
        lines.push(recognise::MARK.to_owned());
        lines.extend(self.credits.iter().map(comment));
        let mut add = |level: Level, number, text: &str, name: &str| {
            let checked = crate::dos::cp437::encode(text)
                .and_then(|_| item_lines(usual_margin(level), level, number, text));
            lines.extend(checked.map_err(|reason| Invalid::new(format!("{name}: {reason}")))?);
            Ok(())
        };
        for (t, topic) in (1..).zip(&self.topics) {
            add(Level::Topic, t, &topic.title, &format!("Topic {t}"))?;
            for (q, question) in (1..).zip(&topic.questions) {
                add(Level::Question, q, &question.text, &format!("Topic {t}, question {q}"))?;
                for (a, answer) in (1..).zip(&question.answers) {
                    add(Level::Answer, a, answer, &format!("Topic {t}, question {q}, answer {a}"))?;
                }
            }
        }
        let mut text = DosText::default();
        text.splice(0..0, lines)?;
        Ok(HintSource::from_text(text))
    }
}
