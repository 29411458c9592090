//! Each node's doors, and the batch files that they start.

mod any_door;
mod batch_text;
mod commands;
mod drop_files;
mod missing_files;
mod named_configs;
#[cfg(test)]
mod tests;
mod trivia_and_guppy;
mod unique_findings;
mod walk;

use doorwright_formats::dos::batch::{Batch, BatchFix};
use doorwright_formats::{Invalid, Problem};

pub(super) use self::drop_files::HARM;
use self::unique_findings::UniqueFindings;
use super::{Finding, RuleGroup};
use crate::board::{Board, BoardPath, Change};

pub(super) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "The door menu and batch files",
    rules: &[
        ("menu-access", "A door whose access rule is missing or unreadable, or whose title holds a comma."),
        ("menu-missing", "A SPITFIRE folder without SFDOOR.MNU."),
        ("menu-title", "A door without a title."),
        ("menu-blank-line", "A blank line above a door, which may or may not take a letter."),
        ("menu-too-many-doors", "More than 24 doors."),
        (
            "batch-not-followed",
            "An SF.BAT that is missing, never starts SPITFIRE, or is too unusual to follow.",
        ),
        ("letter-map-unconfirmed", "A guess at each door's errorlevel that you have not confirmed."),
        ("doors-crossed", "Doors that run other doors' commands, as after the menu was edited elsewhere."),
        ("errorlevel-falls-into-door", "An errorlevel that belongs to no door, but would start one."),
        ("door-without-block", "A door without its own IF ERRORLEVEL line in SF.BAT."),
        ("block-without-door", "Commands in SF.BAT for a letter that has no door."),
        ("batch-missing-label", "A GOTO whose label is not there."),
        ("batch-labels-alike", "Labels that are alike in their first 8 characters."),
        ("batch-ladder-order", "IF ERRORLEVEL lines that are not in order, highest first."),
        ("batch-fall-through", "A block that runs on into the next, or off the end of the file."),
        ("batch-long-line", "A command of more than 127 characters."),
        ("batch-without-call", "A batch file run without CALL, which never returns."),
        ("batch-host-path", "A Linux or macOS path, or a name that is not 8.3, in a command."),
        ("drop-file-removed", "A door that moves, renames or deletes SFDOORS.DAT."),
        ("door-without-config", "Big State Trivia or Super Guppy started for a node that has no config."),
        ("door-patch-variables", "Super Guppy started without DOORPCH, or without a LIB that it needs."),
        ("door-without-converter", "Super Guppy started with nothing before it to write PCBOARD.SYS."),
        ("batch-syntax", "An IF that DOS cannot read, such as IF EXISTS."),
        ("batch-errorlevel-range", "A test for an errorlevel above 255."),
        ("batch-comment-redirects", "A REM line whose > empties a file, or whose pipe runs a command."),
        ("batch-path-list", "A list of folders without PATH in front."),
        ("batch-cmd-syntax", "Lines that only cmd.exe knows, unless Settings says that it runs the board."),
        ("batch-unreached", "A block of SF.BAT that nothing jumps to."),
        ("batch-exit", "EXIT in a called batch file, which ends the board."),
        ("windows-program", "A door that is a program for Windows or OS/2."),
        ("door-config-missing", "A config that a door's command names and that is not there."),
        ("door-test-switch", "A door that is started with /TEST."),
        ("pophint-not-unloaded", "POPHINT loaded for a door and not unloaded with /U."),
        ("hint-file-missing", "POPHINT started without a hint file that exists."),
        ("node-reads-other", "A door that is sent to another node's drop file."),
        ("nodes-share-drop-file", "Nodes that write or copy their drop files to the same place."),
        ("door-fails-test", "A door whose last test failed, and that has not changed since."),
        ("batch-folder-missing", "A folder that a command names and that is not there."),
        ("program-missing", "A program that is neither in its folder nor on the PATH."),
    ],
    examine,
};

fn examine(board: &Board, all: &mut Vec<Finding>) {
    let mut report = UniqueFindings::default();
    report.extend(super::spitfire::findings(board));
    walk::examine(board, &mut report);
    all.append(&mut report.findings);
}

pub(super) fn with_repair(
    board: &Board,
    file: &BoardPath,
    problem: &Problem,
    repair: Option<BatchFix>,
) -> Finding {
    let finding = Finding::from_problem(file, problem);
    match repair {
        Some(BatchFix { action, bytes, .. }) => with_rewrite(board, finding, &action, |_| Ok(bytes)),
        None => finding,
    }
}

/// Gives a finding the fix of rewriting its batch file, if that can be done while the board runs.
fn with_rewrite(
    board: &Board,
    mut finding: Finding,
    label: &str,
    rewrite: impl FnOnce(&Batch) -> Result<Vec<u8>, Invalid>,
) -> Finding {
    let path: BoardPath = finding.file.clone();
    let Some(examined) = board.bytes(&path).cloned() else { return finding };
    let bytes = match rewrite(&Batch::parse(&examined)) {
        Ok(bytes) => bytes,
        Err(why) => {
            finding.message += &format!(" Doorwright cannot make this change. {why}");
            return finding;
        }
    };
    let description = format!("{label} in {path}");
    finding.with_fix(label, move |board| match board.read(&path)? == &examined {
        true => Ok(Change::new(&description).write(&path, bytes.clone())),
        false => Err(crate::doctor::out_of_date(&path)),
    })
}
