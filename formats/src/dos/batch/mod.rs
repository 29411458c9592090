//! DOS batch files. [`Batch`] reads, traces and edits one, and [`lay_out`] saves it while it runs.

pub(crate) mod edit;
mod environment;
pub(crate) mod flow;
mod live;
mod problems;
mod room;
pub(crate) mod statement;
mod trace;

use std::collections::HashMap;

pub use edit::with_call;
pub use environment::Environment;
pub use live::{lay_out, tidy};
pub use problems::{BatchFix, BatchProblem};
pub use statement::{Command, program_name};
pub use trace::{FindBatch, Step, Trace};

use crate::DosText;
use flow::Shell;
use statement::Statement;

/// COMMAND.COM reads no more of a line than this.
pub(crate) const LONGEST_LINE: usize = 127;
/// A longer file is read, but its ladder and labels are not examined. A large SF.BAT has 500 lines.
pub(crate) const MOST_LINES: usize = 3000;

/// A batch file, read as the plain file even if it was laid out for a running DOS. Lines that are counted
/// from 1 are those of the file as it is written.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Batch {
    pub(crate) text: DosText,
    pub(crate) statements: Vec<Statement>,
    /// The first line of each label, by the name that each shell finds it under.
    labels: HashMap<(Shell, String), usize>,
    /// If the file is not plain: its bytes, and which of its lines each statement is.
    written: Option<(Vec<u8>, Vec<usize>)>,
}

impl Batch {
    /// Reads any bytes. What is wrong with them is in [`problems`](Self::problems).
    pub fn parse(bytes: &[u8]) -> Self {
        let written = Self::as_written(bytes);
        let is_followed = written.statements.len() <= MOST_LINES;
        is_followed.then(|| written.without_layout()).flatten().unwrap_or(written)
    }

    pub(crate) fn as_written(bytes: &[u8]) -> Self {
        let text = DosText::parse(bytes);
        let statements = text.lines().map(|line| Statement::parse(&line)).collect();
        Self::new(text, statements)
    }

    /// A door's commands as a file of their own, to be traced.
    pub fn of_lines(lines: &[String]) -> Self {
        let statements = lines.iter().map(|line| Statement::parse(line)).collect();
        let mut text = DosText::default();
        // A line that DOS cannot hold is refused when it is written into a real file.
        text.splice(0..0, lines).ok();
        Self::new(text, statements)
    }

    fn new(text: DosText, statements: Vec<Statement>) -> Self {
        let mut batch = Self { text, statements, ..Self::default() };
        batch.index_labels();
        batch
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.written.as_ref().map_or_else(|| self.text.to_bytes(), |(bytes, _)| bytes.clone())
    }

    /// The file without what was added for a running DOS.
    pub fn plain_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    /// The text of each line of the plain file.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.statements.iter().map(|statement| statement.text.as_str())
    }

    /// A line's text, counting from 1. Spare room and detours have none.
    pub fn line(&self, line: usize) -> Option<&str> {
        self.text_at(self.index_of(line)?)
    }

    pub(crate) fn text_at(&self, index: usize) -> Option<&str> {
        self.statements.get(index).map(|statement| statement.text.as_str())
    }

    /// The number that an editor shows for a statement.
    pub(crate) fn number(&self, index: usize) -> usize {
        self.written.as_ref().and_then(|(_, lines)| lines.get(index).copied()).unwrap_or(index) + 1
    }

    /// Which line of the plain file, from 0, has this number in the file as it is written.
    pub fn index_of(&self, number: usize) -> Option<usize> {
        let line = number.checked_sub(1)?;
        match &self.written {
            Some((_, lines)) => lines.iter().position(|written| *written == line),
            None => (line < self.statements.len()).then_some(line),
        }
    }

    /// The lines that start SPITFIRE.
    pub(crate) fn starts(&self) -> impl Iterator<Item = usize> + '_ {
        self.lines().filter(|(_, statement)| statement.starts_spitfire()).map(|(line, _)| line)
    }

    pub(crate) fn lines(
        &self,
    ) -> impl DoubleEndedIterator<Item = (usize, &Statement)> + ExactSizeIterator + Clone {
        self.statements.iter().enumerate()
    }

    pub(crate) fn label_at(&self, line: usize) -> Option<&str> {
        self.statements.get(line)?.label()
    }

    /// Whether a line is a label that a GOTO of its name finds.
    pub(crate) fn is_first_label(&self, line: usize) -> bool {
        self.label_at(line).is_some_and(|label| self.find(label, Shell::Dos) == Some(line))
    }

    /// Whether a label or a GOTO has this name, as far as DOS can tell.
    pub(crate) fn mentions(&self, label: &str) -> bool {
        let mut names = self.statements.iter().filter_map(|one| one.label().or(one.target()));
        names.any(|name| Shell::Dos.key(name) == Shell::Dos.key(label))
    }

    /// `wanted`, or if that is taken, its start and a number.
    pub(crate) fn unused_label(&self, wanted: &str) -> String {
        let stem: String = wanted.trim_end_matches(|c: char| c.is_ascii_digit()).chars().take(4).collect();
        let mut names =
            std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem}{number}")));
        names.find(|name| !self.mentions(name)).unwrap_or_default()
    }

    fn index_labels(&mut self) {
        self.labels.clear();
        for (line, statement) in self.statements.iter().enumerate().rev() {
            let Some(label) = statement.label() else { continue };
            self.labels.extend(Shell::BOTH.map(|shell| ((shell, shell.key(label)), line)));
        }
    }
}
