//! Callers' questions that nobody has looked at.

use doorwright_formats::Severity;

use super::{Finding, RuleGroup};
use crate::board::{Board, FileKind};
use crate::games::trivia::questions::readable;
use crate::words::count;

pub(super) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "Uploads",
    rules: &[("uploads-waiting", "Callers' questions that wait for review.")],
    examine,
};

fn examine(board: &Board, findings: &mut Vec<Finding>) {
    for path in board.files_of(FileKind::Uploads) {
        if let Ok(file) = readable(board, path)
            && !file.is_empty()
        {
            let message = format!(
                "Waiting for review: {}. Callers are not asked these questions until you approve them.",
                count(file.len(), "upload")
            );
            findings.push(Finding::new(Severity::Note, "uploads-waiting", path, message));
        }
    }
}
