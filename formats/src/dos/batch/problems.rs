//! What is wrong with a batch file, as far as its own text can show.

mod cmd_exe;
mod syntax;

use super::edit::EditedBatch;
use super::flow::Shell;
use super::statement::{Command, Statement};
use super::{Batch, LONGEST_LINE, MOST_LINES};
use crate::{Problem, Severity};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BatchFix {
    /// What it does, as a command: "Put the ladder in order".
    pub action: String,
    pub bytes: Vec<u8>,
}

/// A problem, with its repair where there is a sure one.
pub type BatchProblem = (Problem, Option<BatchFix>);

impl Batch {
    /// Puts these jumps, each given by its line and the errorlevel that it tests, with the highest first.
    pub(crate) fn with_jumps_sorted(&self, jumps: &[(usize, u8)]) -> Option<BatchFix> {
        let mut sorted = jumps.to_vec();
        sorted.sort_by_key(|(_, level)| std::cmp::Reverse(*level));
        sorted.dedup_by_key(|(_, level)| *level);
        let mut draft = (sorted.len() == jumps.len()).then(|| EditedBatch::new(self))?;
        for ((place, _), (line, _)) in jumps.iter().zip(sorted) {
            draft.set(*place, self.text_at(line)?).ok()?;
        }
        Some(BatchFix { action: "Put the errorlevels in order".into(), bytes: draft.finish().to_bytes() })
    }

    /// Lines that are too long, and labels that are missing or that DOS cannot tell apart.
    pub fn problems(&self) -> Vec<Problem> {
        let too_long = |one: &Statement| {
            one.command != Command::Nothing && one.text.trim_end().chars().count() > LONGEST_LINE
        };
        let message =
            "DOS reads only 127 characters of a line, so the end of this command is lost. Shorten it.";
        let long = self.lines().filter(|(_, one)| too_long(one));
        let long = long
            .map(|(line, _)| Problem::new(Severity::Error, "batch-long-line", self.number(line), message));
        let mut problems: Vec<_> = long.chain(self.label_problems()).collect();
        problems.sort_by_key(|problem| problem.line);
        problems
    }

    /// The labels of blocks that run a program, and that no line leads to.
    pub fn unreached_blocks(&self) -> Vec<Problem> {
        if self.statements.len() > MOST_LINES || !self.label_problems().is_empty() {
            // A mistyped GOTO or a hidden label is the fault then, and is reported as that.
            return Vec::new();
        }
        let reached = self.reach([0], |_, _| false);
        let lines: Vec<_> = self.lines().collect();
        let stretches =
            lines.chunk_by(|above, below| reached.contains(&above.0) == reached.contains(&below.0));
        let blocks = stretches
            .filter(|lines| lines.iter().all(|(line, _)| !reached.contains(line)))
            .filter_map(|lines| {
                let mut from_label = lines.iter().skip_while(|(_, one)| one.label().is_none());
                let (line, label) = from_label.next()?;
                let message = format!("Nothing jumps to :{}, so its commands never run.", label.label()?);
                from_label
                    .any(|(_, one)| one.runs_program())
                    .then(|| Problem::new(Severity::Note, "batch-unreached", self.number(*line), message))
            });
        blocks.collect()
    }

    pub(crate) fn label_problems(&self) -> Vec<Problem> {
        let problems = self.lines().take(MOST_LINES).filter_map(|(line, statement)| match &statement.command {
            _ if statement.jumps_to_end_of_file() => None,
            Command::Goto(target) if !target.contains('%') && self.find(target, Shell::Dos).is_none() => {
                let message = format!(
                    "There is no label :{target}, so DOS stops the batch file here and does not return to the board. \
                     Add the label, or correct the GOTO."
                );
                Some(Problem::new(Severity::Error, "batch-missing-label", self.number(line), message))
            }
            Command::Label(name) => self.hidden_label(line, name),
            _ => None,
        });
        problems.collect()
    }

    fn hidden_label(&self, line: usize, name: &str) -> Option<Problem> {
        let first = self.find(name, Shell::Dos).filter(|first| *first != line)?;
        // Some write comments with one colon. A label that nothing jumps to hides nothing.
        let is_wanted =
            |one: &Statement| one.target().is_some_and(|target| target.eq_ignore_ascii_case(name));
        self.statements.iter().find(|one| is_wanted(one))?;
        let message = format!(
            "DOS compares only the first 8 characters of a label, so it cannot tell :{name} from :{} above it, and \
             runs that block instead. Rename one of them.",
            self.label_at(first)?
        );
        Some(Problem::new(Severity::Error, "batch-labels-alike", self.number(line), message))
    }
}
