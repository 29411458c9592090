//! What the board's own software finds wrong in its lists of doors.

use super::{Finding, RuleGroup};
use crate::board::{Board, Change, Refusal};
use crate::software::{DoorEdit, Place, Runner, Scope};

pub(super) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "Synchronet, Mystic and PCBoard",
    rules: &[
        ("list-layout", "A list of doors that does not fit its layout, and so is read-only."),
        ("list-section", "A door in a section that does not exist, which can crash Synchronet."),
        ("list-include", "A list that names another file, which is not read."),
        ("list-duplicate", "Two doors with the same code or name."),
        ("list-too-long", "A title, rule or command of which the board reads only a part."),
        ("list-number", "A type or settings in xtrn.ini that is not a number."),
        ("list-name", "A PCBoard door that has the name of one of the board's commands."),
        (
            "list-mistake",
            "A door whose command, folder or batch file is missing, or that does not return to PCBoard.",
        ),
        ("board-without-dos", "A DOS door on a Synchronet that is not set up to run one."),
    ],
    examine,
};

fn examine(board: &Board, findings: &mut Vec<Finding>) {
    for (file, problem) in board.software().problems(board) {
        let finding = Finding::from_problem(&file, &problem);
        findings.push(match problem.line.filter(|_| problem.rule == "board-without-dos") {
            Some(line) => {
                let place = Place { file, line };
                finding
                    .with_fix("Let Doorwright run it", move |board| launch(board, &place))
                    .only_when_asked()
            }
            None => finding,
        });
    }
}

fn launch(board: &Board, place: &Place) -> Result<Change, Refusal> {
    let gone = || Refusal::new("The door is no longer in the list.");
    let node = board.homes().into_iter().next().ok_or_else(gone)?;
    let mut doors = board.doors(&node).into_iter();
    let door = doors.find(|door| door.listed_at.as_ref() == Some(place)).ok_or_else(gone)?;
    let edit = DoorEdit::Runner(door.id, Runner::Launcher);
    board.software().edit(board, &node, &edit, Scope::default()).map_err(|declined| declined.reason)
}
