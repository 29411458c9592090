//! A repair: edits of single lines, which can be stored and become an ordinary `Change`.

use doorwright_formats::DosText;
use serde::{Deserialize, Serialize};

use crate::board::{Board, BoardPath, Change, Refusal};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineEdit {
    pub file: BoardPath,
    /// From 1, after the edits before this one.
    pub line: usize,
    pub old: String,
    /// What takes its place, which may include it.
    pub new: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    /// What each step does, such as "correct the path in MATCH.CFG".
    steps: Vec<String>,
    pub edits: Vec<LineEdit>,
}

impl Repair {
    /// A repair that gives one line to `rewrite`; `None` if that finds nothing to change.
    pub(super) fn of_line(
        board: &Board,
        what: String,
        (file, line): (BoardPath, usize),
        rewrite: impl FnOnce(&str) -> Option<Vec<String>>,
    ) -> Option<Self> {
        let old = DosText::parse(board.bytes(&file)?).line(line.checked_sub(1)?)?;
        let new = rewrite(&old).filter(|new| new.as_slice() != std::slice::from_ref(&old))?;
        Some(Self { steps: vec![what], edits: vec![LineEdit { file, line, old, new }] })
    }

    pub(super) fn then(mut self, later: Self) -> Self {
        let new_steps: Vec<_> = later.steps.into_iter().filter(|step| !self.steps.contains(step)).collect();
        self.steps.extend(new_steps);
        self.edits.extend(later.edits);
        self
    }

    /// Such as "Add CALL, and correct the path in MATCH.CFG".
    pub fn label(&self) -> String {
        let steps = self.steps.join(", and ");
        let mut letters = steps.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// Refused if a line is no longer what it was when the repair was tried.
    pub fn change(&self, board: &Board) -> Result<Change, Refusal> {
        let mut change = Change::new(format!("Fixed a door: {}", self.steps.join(", and ")));
        for LineEdit { file, line, old, new } in &self.edits {
            let mut text = DosText::parse(board.with(&change)?.read(file)?);
            // Another door's repair may have moved the line.
            let same: Vec<_> =
                text.lines().enumerate().filter(|(_, text)| text == old).map(|(index, _)| index).collect();
            let index = match same[..] {
                _ if same.contains(&line.saturating_sub(1)) => line.saturating_sub(1),
                [only] => only,
                _ => {
                    return Err(Refusal::at(
                        file,
                        "The file has changed since the test. Test the door again.",
                    ));
                }
            };
            text.splice(index..index + 1, new)?;
            change = change.write(file, text.to_bytes());
        }
        Ok(change)
    }
}
