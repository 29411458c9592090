//! A repair: edits of single lines and new files, which can be stored and become an ordinary `Change`.

mod candidates;
mod commands;
mod entry;
mod files;
mod sample_config;
mod search;
mod users;

use doorwright_formats::DosText;
use serde::{Deserialize, Serialize};

pub use commands::other_arguments;
pub use search::{Attempt, Found, Search, StartingPoint};

use crate::board::{Board, BoardPath, Change, Refusal};
use crate::words::node_list;

const HAS_CHANGED: &str = "The file has changed since the test. Test the door again.";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewFile {
    pub path: BoardPath,
    bytes: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineEdit {
    pub file: BoardPath,
    /// If it is one of this door's own commands, whatever form they have in the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    door: Option<String>,
    /// From 1, after the edits before this one.
    pub line: usize,
    pub old: String,
    /// What takes its place, which may include it.
    pub new: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Repair {
    /// What each step does, such as "correct the path in MATCH.CFG".
    steps: Vec<String>,
    /// They are written before the lines are edited.
    pub new_files: Vec<NewFile>,
    pub edits: Vec<LineEdit>,
    dos_line_ends: Vec<BoardPath>,
    /// The nodes on which the door failed and then works.
    pub mends: Vec<u8>,
    /// Those on which it still fails.
    pub leaves: Vec<u8>,
}

impl Repair {
    /// A repair that gives one line to `rewrite`; `None` if that finds nothing to change.
    fn of_line(
        board: &Board,
        what: String,
        (file, line): (BoardPath, usize),
        rewrite: impl FnOnce(&str) -> Option<Vec<String>>,
    ) -> Option<Self> {
        let old = DosText::parse(board.bytes(&file)?).line(line.checked_sub(1)?)?;
        let new = rewrite(&old).filter(|new| new.as_slice() != std::slice::from_ref(&old))?;
        Some(Self {
            steps: vec![what],
            edits: vec![LineEdit { file, door: None, line, old, new }],
            ..Self::default()
        })
    }

    pub fn then(mut self, later: Self) -> Self {
        let new_steps: Vec<_> = later.steps.into_iter().filter(|step| !self.steps.contains(step)).collect();
        self.steps.extend(new_steps);
        self.edits.extend(later.edits);
        self.new_files.extend(later.new_files);
        self.dos_line_ends.extend(later.dos_line_ends);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    fn files(&self) -> Vec<&BoardPath> {
        let (new, edited) = (self.new_files.iter().map(|it| &it.path), self.edits.iter().map(|it| &it.file));
        new.chain(edited).chain(&self.dos_line_ends).collect()
    }

    /// The label as a sentence, and the nodes that it mends and leaves, if they are more than node 1.
    pub fn summary(&self) -> String {
        match (&self.mends[..], &self.leaves[..]) {
            ([] | [1], []) => format!("{}.", self.label()),
            (mends, []) => format!("{}. That mends {}.", self.label(), node_list(mends)),
            (mends, leaves) => {
                format!("{}. That mends {}, but not {}.", self.label(), node_list(mends), node_list(leaves))
            }
        }
    }

    pub fn made_on(&self, board: &Board) -> Result<Board, Refusal> {
        board.with(&self.change(board)?)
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
        for NewFile { path, bytes } in &self.new_files {
            if board.exists(path) {
                return Err(Refusal::at(path, HAS_CHANGED));
            }
            change = change.write(path, bytes.clone());
        }
        for edit @ LineEdit { file, door, line, old, new } in &self.edits {
            if let Some(door) = door {
                let edited = entry::change(&board.with(&change)?, door, edit)?;
                change = change.and(edited);
                continue;
            }
            let mut text = DosText::parse(board.with(&change)?.read(file)?);
            // Another door's repair may have moved the line.
            let same: Vec<_> =
                text.lines().enumerate().filter(|(_, text)| text == old).map(|(index, _)| index).collect();
            let index = match same[..] {
                _ if same.contains(&line.saturating_sub(1)) => line.saturating_sub(1),
                [only] => only,
                _ => return Err(Refusal::at(file, HAS_CHANGED)),
            };
            text.splice(index..index + 1, new)?;
            change = change.write(file, text.to_bytes());
        }
        for file in &self.dos_line_ends {
            let mut text = DosText::parse(board.with(&change)?.read(file)?);
            text.use_dos_habits();
            change = change.write(file, text.to_bytes());
        }
        Ok(change)
    }
}
