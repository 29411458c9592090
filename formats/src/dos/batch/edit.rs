//! Editing the plain file. What a running DOS needs is added when it is saved; see [`lay_out`](super::lay_out).

use std::collections::BTreeSet;
use std::ops::Range;

use super::statement::Statement;
use super::{Batch, LONGEST_LINE, MOST_LINES};
use crate::Invalid;

impl Batch {
    /// The file with one line, counted from 1, replaced by others.
    pub fn replace_line(&self, line: usize, texts: &[String]) -> Result<Vec<u8>, Invalid> {
        let index = self.index_of(line).ok_or_else(|| Invalid::new(format!("There is no line {line}.")))?;
        let mut draft = EditedBatch::new(self);
        draft.replace(index..index + 1, texts, &Vec::from_iter(self.line(line)))?;
        Ok(draft.finish().to_bytes())
    }

    /// The plain file with more lines above one of its own, counted from 0.
    pub fn with_lines(&self, line: usize, texts: &[String]) -> Result<Vec<u8>, Invalid> {
        let mut draft = EditedBatch::new(self);
        draft.insert(line.min(self.statements.len()), texts)?;
        Ok(draft.finish().to_bytes())
    }

    /// The plain file without some of its lines, counted from 0.
    pub fn without_lines(&self, lines: &BTreeSet<usize>) -> Result<Vec<u8>, Invalid> {
        let mut draft = EditedBatch::new(self);
        lines.range(..self.statements.len()).rev().try_for_each(|&line| draft.remove(line..line + 1))?;
        Ok(draft.finish().to_bytes())
    }

    /// Whether no command follows a line, counted from 1. Only there can an EXIT be removed safely.
    pub fn ends_after(&self, line: usize) -> bool {
        self.index_of(line)
            .is_some_and(|index| self.statements.iter().skip(index + 1).all(Statement::is_inert))
    }
}

pub fn with_call(line: &str) -> String {
    let statement = Statement::parse(line);
    format!("{}CALL {}", line.get(..statement.command_at).unwrap_or_default(), statement.command_text())
}

/// A batch file being edited, which remembers where each untouched line came from.
#[derive(Debug, Clone)]
pub(crate) struct EditedBatch<'a> {
    original: &'a Batch,
    pub batch: Batch,
    /// The line of the original that each line is or replaces.
    origins: Vec<Option<usize>>,
}

impl<'a> EditedBatch<'a> {
    pub fn new(original: &'a Batch) -> Self {
        let origins = (0..original.statements.len()).map(Some).collect();
        Self { original, batch: Batch { written: None, ..original.clone() }, origins }
    }

    /// Where a line of the original now stands.
    pub fn now(&self, original: usize) -> Option<usize> {
        self.origins.iter().position(|origin| *origin == Some(original))
    }

    pub fn origin(&self, line: usize) -> Option<usize> {
        *self.origins.get(line)?
    }

    pub fn set(&mut self, line: usize, text: &str) -> Result<(), Invalid> {
        if self.batch.statements.get(line).is_some_and(|old| old.text != text) {
            let origin = self.origin(line);
            self.splice(line..line + 1, &[text])?;
            self.origins.splice(line..line + 1, [origin]);
        }
        Ok(())
    }

    pub fn insert(&mut self, line: usize, texts: &[impl AsRef<str>]) -> Result<(), Invalid> {
        self.splice(line..line, texts)
    }

    pub fn remove(&mut self, lines: Range<usize>) -> Result<(), Invalid> {
        self.splice(lines, &[] as &[&str])
    }

    /// Puts `new` in place of lines that read `old`, leaving those alike at either end untouched.
    pub fn replace(&mut self, lines: Range<usize>, new: &[String], old: &[&str]) -> Result<(), Invalid> {
        let head = old.iter().zip(new).take_while(|(old, new)| *old == new).count();
        let rest = new.get(head..).unwrap_or_default();
        let tail =
            old.iter().skip(head).rev().zip(rest.iter().rev()).take_while(|(old, new)| *old == new).count();
        self.splice(lines.start + head..lines.end - tail, rest.get(..rest.len() - tail).unwrap_or_default())
    }

    fn splice(&mut self, lines: Range<usize>, texts: &[impl AsRef<str>]) -> Result<(), Invalid> {
        if let Some(long) =
            texts.iter().map(|text| text.as_ref().chars().count()).find(|count| *count > LONGEST_LINE)
        {
            return Err(Invalid::new(format!(
                "DOS reads only 127 characters of a line, and this one has {long}."
            )));
        }
        if self.origins.len() + texts.len() > MOST_LINES {
            return Err(Invalid::new(format!("Doorwright edits batch files of up to {MOST_LINES} lines.")));
        }
        self.batch.text.splice(lines.clone(), texts)?;
        self.batch.statements.splice(lines.clone(), texts.iter().map(|text| Statement::parse(text.as_ref())));
        self.batch.index_labels();
        self.origins.splice(lines, texts.iter().map(|_| None));
        Ok(())
    }

    pub fn finish(self) -> Batch {
        if self.batch.text == self.original.text { self.original.clone() } else { self.batch }
    }
}
