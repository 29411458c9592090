//! What is wrong with a file, and why a value was refused.

use serde::Serialize;

/// How much a problem matters. Errors sort first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A caller will meet a failure.
    Error,
    /// A caller may meet one.
    Warning,
    Note,
}

/// Something a parser found wrong, with its place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub severity: Severity,
    /// The rule's lasting name, such as `trivia-line-count`.
    pub rule: &'static str,
    /// The line, from 1; `None` when it concerns the whole file.
    pub line: Option<usize>,
    /// What will go wrong and what to do, in sentences, without the file's name or the line.
    pub message: String,
}

impl Problem {
    /// A problem at a line, or with `None` in the whole file.
    pub fn new(
        severity: Severity,
        rule: &'static str,
        line: impl Into<Option<usize>>,
        message: impl Into<String>,
    ) -> Self {
        Self { severity, rule, line: line.into(), message: message.into() }
    }

    /// The refusal to edit a file that has this fault in its layout.
    pub fn read_only(&self) -> Invalid {
        let line = self.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
        Invalid(format!("{line}{} Doorwright will not change the file while it is like this.", self.message))
    }
}

/// A value that does not fit its file. It displays as the reason, in a sentence.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

impl Invalid {
    /// `reason` is in sentences for the sysop.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    /// Refuses a value that a board's `software` would cut.
    pub(crate) fn if_longer(value: &str, limit: usize, what: &str, software: &str) -> Result<(), Self> {
        match value.chars().count() {
            length if length <= limit => Ok(()),
            length => Err(Self(format!("The {what} has {length} characters, and {software} takes {limit}."))),
        }
    }
}
