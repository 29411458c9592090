//! DOS batch files, and above all SF.BAT: the loop that starts SPITFIRE and then picks a door's
//! commands by the errorlevel it exits with.
//!
//! [`Batch`] reads and traces any batch file. [`Wiring`] reads SF.BAT beside its menu and rewrites
//! it as doors come, go and move. Each rewrite is compared with the original for all 256
//! errorlevels, and refused if anything else would run differently.
//!
//! ```
//! use doorwright_formats::dos::batch::{Batch, LetterMap, Wiring};
//! use doorwright_formats::spitfire::menu::Menu;
//!
//! let batch = Batch::parse(b":LOOP\nSPITFIRE\nIF ERRORLEVEL 40 GOTO DOOR_A\nGOTO LOOP\n:DOOR_A\nCHESS\nGOTO LOOP");
//! let wiring = Wiring::read(&batch, &Menu::parse(b"Chess,SEC>=10"), &LetterMap::new())?;
//! assert_eq!(wiring.errorlevel("A".parse()?), Some(40));
//! assert_eq!(wiring.block("A".parse()?).map(|block| block.commands), Some(vec!["CHESS".to_owned()]));
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod commands;
mod edit;
mod environment;
mod flow;
mod headings;
mod ladder;
mod letters;
mod live;
mod nodes;
mod problems;
mod reorder;
mod returns;
mod rewrite;
mod statement;
#[cfg(test)]
mod tests;
mod trace;
mod wiring;

use std::collections::HashMap;

pub use edit::with_call;
pub use environment::Environment;
pub use headings::Likeness;
pub use letters::LetterMap;
pub use live::{lay_out, tidy};
pub use nodes::is_node_name;
pub use problems::BatchFix;
pub use rewrite::Rewrite;
pub use statement::{Command, program_name};
pub use trace::{FindBatch, Step, Trace};
pub use wiring::{Block, Wiring};

use crate::{DosText, Invalid};
use flow::Shell;
use ladder::Ladder;
use statement::Statement;

/// COMMAND.COM reads no more of a line than this.
const LONGEST_LINE: usize = 127;
/// A longer file is read, but its ladder and labels are not examined. A large SF.BAT has 500 lines.
const MOST_LINES: usize = 3000;

/// A batch file, read as the plain file even if it was laid out for a running DOS. Lines that are counted
/// from 1 are those of the file as it is written.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Batch {
    text: DosText,
    statements: Vec<Statement>,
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

    fn as_written(bytes: &[u8]) -> Self {
        let text = DosText::parse(bytes);
        let statements = text.lines().map(|line| Statement::parse(&line)).collect();
        let mut batch = Self { text, statements, ..Self::default() };
        batch.index_labels();
        batch
    }

    /// A door's commands as a file of their own, to be traced.
    pub fn of_lines(lines: &[String]) -> Self {
        let statements = lines.iter().map(|line| Statement::parse(line)).collect();
        let mut text = DosText::default();
        // A line that DOS cannot hold is refused when it is written into a real file.
        text.splice(0..0, lines).ok();
        let mut batch = Self { text, statements, ..Self::default() };
        batch.index_labels();
        batch
    }

    /// The whole file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.written.as_ref().map_or_else(|| self.text.to_bytes(), |(bytes, _)| bytes.clone())
    }

    /// The file without what was added for a running DOS.
    pub fn plain_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    /// Whether the file starts the board's program, and so runs for as long as the board does.
    pub fn starts_board(&self) -> bool {
        self.starts().next().is_some()
    }

    /// A line's text, counting from 1.
    pub fn line(&self, line: usize) -> Option<&str> {
        self.text_at(self.index_of(line)?)
    }

    fn text_at(&self, index: usize) -> Option<&str> {
        self.statements.get(index).map(|statement| statement.text.as_str())
    }

    /// The number that an editor shows for a statement.
    fn number(&self, index: usize) -> usize {
        self.written.as_ref().and_then(|(_, lines)| lines.get(index).copied()).unwrap_or(index) + 1
    }

    fn index_of(&self, number: usize) -> Option<usize> {
        let line = number.checked_sub(1)?;
        match &self.written {
            Some((_, lines)) => lines.iter().position(|written| *written == line),
            None => (line < self.statements.len()).then_some(line),
        }
    }

    fn ladder(&self) -> Result<Ladder, Invalid> {
        if self.statements.len() > MOST_LINES {
            return Err(Invalid::new(format!(
                "This file has more than {MOST_LINES} lines, the most that Doorwright follows."
            )));
        }
        Ladder::read(self)
    }

    fn lines(&self) -> impl DoubleEndedIterator<Item = (usize, &Statement)> + ExactSizeIterator + Clone {
        self.statements.iter().enumerate()
    }

    fn label_at(&self, line: usize) -> Option<&str> {
        self.statements.get(line)?.label()
    }

    /// Whether a line is a label that a GOTO of its name finds.
    fn is_first_label(&self, line: usize) -> bool {
        self.label_at(line).is_some_and(|label| self.find(label, Shell::Dos) == Some(line))
    }

    /// Whether a label or a GOTO has this name, as far as DOS can tell.
    fn mentions(&self, label: &str) -> bool {
        let mut names = self.statements.iter().filter_map(|one| one.label().or(one.target()));
        names.any(|name| Shell::Dos.key(name) == Shell::Dos.key(label))
    }

    /// `wanted`, or if that is taken, its start and a number.
    fn unused_label(&self, wanted: &str) -> String {
        let stem: String = wanted.trim_end_matches(|c: char| c.is_ascii_digit()).chars().take(4).collect();
        let mut names =
            std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem}{number}")));
        names.find(|name| !self.mentions(name)).unwrap_or_default()
    }

    fn index_labels(&mut self) {
        self.labels.clear();
        for (line, statement) in self.statements.iter().enumerate().rev() {
            let keys = statement
                .label()
                .into_iter()
                .flat_map(|label| Shell::BOTH.map(|shell| (shell, shell.key(label))));
            self.labels.extend(keys.map(|key| (key, line)));
        }
    }
}
