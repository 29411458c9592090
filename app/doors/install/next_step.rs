//! The one thing to do about a door that does not play.

use super::{Package, Proposal, Trial, drop_files};
use crate::board::Board;
use crate::doors::test::{self, Cause, Diagnosis, RepairClue};
use crate::dosbox::FileRequest;

const UNEXPLAINED_HANG: &str = "Doorwright cannot tell why, so call the door on the board itself. If it plays \
    there, reopen it.";

#[derive(Debug, Clone)]
pub struct NextStep {
    /// What is wrong, and what to do.
    pub words: String,
    /// The command to run in the door's folder, if that is the thing to do.
    pub setup: Option<String>,
}

impl Trial {
    pub fn next_step(&self, board: &Board, package: &Package, proposal: &Proposal) -> Option<NextStep> {
        let diagnosis = self.diagnosis.as_ref()?;
        let program =
            proposal.kind.as_ref().and_then(|kind| kind.setup.as_deref()).or(package.setup_program());
        let (advice, setup) = advice(board, diagnosis, program);
        let values = setup.map(|_| test::setup_values(board)).unwrap_or_default();
        let words =
            [diagnosis.message.as_str(), &advice, &values].into_iter().filter(|part| !part.is_empty());
        Some(NextStep { words: words.collect::<Vec<_>>().join(" "), setup: setup.map(str::to_owned) })
    }
}

/// What the diagnosis does not say itself, and the setup program to run.
fn advice<'a>(
    board: &Board,
    diagnosis: &'a Diagnosis,
    program: Option<&'a str>,
) -> (String, Option<&'a str>) {
    use Cause::{FileNotFound, Hangs, LocalOnly, RuntimeError, Unknown, WrongCaller, WrongPort};
    let miss = if let RepairClue::MissingFile(misses) = &diagnosis.clue { misses.first() } else { None };
    let is_open =
        [FileNotFound, LocalOnly, RuntimeError, Unknown, WrongCaller, WrongPort].contains(&diagnosis.cause);
    let is_explained =
        !is_open || diagnosis.message.contains("converter") || miss.is_some_and(test::is_runtime);
    let words = match (program, miss.map(FileRequest::name)) {
        _ if diagnosis.setup.is_some() => return (String::new(), diagnosis.setup.as_deref()),
        _ if diagnosis.cause == Cause::IgnoresHangup => {
            "Apart from that it plays, so you can reopen it if your board has such a watchdog.".to_owned()
        }
        // Nothing about a hang points to a setup program, or to the command.
        _ if diagnosis.cause == Hangs => UNEXPLAINED_HANG.to_owned(),
        _ if is_explained => String::new(),
        (Some(program), _) => {
            return (format!("Run its setup program, {program}, which may mend this."), Some(program));
        }
        (None, Some(name)) if diagnosis.is_about_drop_file() && !drop_files::is_offered(board, name) => {
            needs_converter(name)
        }
        (None, Some(name)) if !diagnosis.is_about_drop_file() => {
            format!("Look in its documents for how {name} is made, or where its place is set.")
        }
        (None, _) if diagnosis.cause == LocalOnly => String::new(),
        (None, _) if diagnosis.cause == WrongPort => "Set the port in the door's config.".to_owned(),
        (None, _) => "Look in its documents for the command that starts it.".to_owned(),
    };
    (words, None)
}

pub(super) fn needs_converter(drop_file: &str) -> String {
    format!(
        "It needs {drop_file}, which this board does not write, so put a converter first in its commands."
    )
}

#[test]
fn a_hang_is_not_blamed_on_a_setup_program() {
    let hang = Diagnosis::new(Cause::Hangs, "");
    let board = Board::from_files(&[("GAME/GAME.EXE", "")]);
    assert_eq!(advice(&board, &hang, Some("EDITOR.EXE")), (UNEXPLAINED_HANG.to_owned(), None));
}
