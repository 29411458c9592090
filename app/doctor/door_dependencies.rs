//! The other files that Big State Trivia and Super Guppy need, and Trivia's error log.

use doorwright_formats::Severity;
use doorwright_formats::trivia::config::{Setting, TriviaConfig};

use super::configs::readable_trivia_configs;
use super::{Finding, RuleGroup};
use crate::board::{Board, BoardPath, FileKind, Install, Program, TRIVIA_SCREENS};
use crate::games::trivia::setup;
use crate::software::existing_path;
use crate::words::count;

pub(super) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "Around Trivia and Super Guppy",
    rules: &[
        (
            "support-file-missing",
            "A screen, question file or library that the door needs and that is not there.",
        ),
        ("drop-file-unconfirmed", "A drop file that SPITFIRE may not write, and that is not on the disk."),
        ("trivia-crashed", "Lines in BSTRIVIA.ERR that have not been marked as seen."),
    ],
    examine,
};

const GUPPY_LIBRARIES: [&str; 2] = ["DORPCH35.EXE", "BRUN30.EXE"];

fn examine(board: &Board, findings: &mut Vec<Finding>) {
    for install in board.installs(Program::Trivia) {
        trivia_files(board, &install, findings);
        let nodes = readable_trivia_configs(board, &install.folder);
        findings
            .extend(nodes.iter().find_map(|(node, path, config)| drop_file_note(board, *node, path, config)));
    }
    for install in board.installs(Program::Guppy) {
        findings.extend(guppy_libraries(board, &install));
    }
    findings.extend(board.files_of(FileKind::TriviaErrors).filter_map(|log| new_errors(board, log)));
}

fn trivia_files(board: &Board, install: &Install, findings: &mut Vec<Finding>) {
    let Some((_, config)) = install.configs.first() else { return };
    let is_missing = |name: &&str| board.find(&install.folder, name).is_none();
    let mut lacks = |what: &str| {
        let message = format!("The door's folder lacks {what}");
        findings.push(Finding::new(Severity::Warning, "support-file-missing", config, message));
    };
    if is_missing(&"BSDATA.DAT") {
        lacks("BSDATA.DAT, so callers will have no questions. Copy it from the door's archive.");
    }
    let screens = TRIVIA_SCREENS.into_iter().filter(is_missing).collect::<Vec<_>>().join(", ");
    if !screens.is_empty() {
        lacks(&format!(
            "{screens}, so callers may meet an error instead of a screen. Copy the missing screens from the door's \
             archive, or draw your own."
        ));
    }
}

/// They may lie anywhere that PATH or LIB leads, so any copy on the board will do.
fn guppy_libraries(board: &Board, install: &Install) -> Option<Finding> {
    let is_nowhere = |name: &&str| board.folders().all(|folder| board.find(folder, name).is_none());
    let missing: Vec<_> = GUPPY_LIBRARIES.into_iter().filter(is_nowhere).collect();
    let message = format!(
        "Super Guppy will not start without {}, and no folder of this board has it. Copy it from \
         DORPCH35.ZIP.",
        missing.join(" or ")
    );
    let (_, config) = install.configs.first().filter(|_| !missing.is_empty())?;
    Some(Finding::new(Severity::Warning, "support-file-missing", config, message))
}

fn drop_file_note(
    board: &Board,
    node: Option<u8>,
    path: &BoardPath,
    config: &TriviaConfig,
) -> Option<Finding> {
    let name = config.drop_file(node.unwrap_or(1))?;
    let own = board.node(node.unwrap_or(1)).ok().or_else(|| board.nodes().first().cloned())?;
    if own.drop_folder.is_none() || !own.may_lack(&name) {
        return None;
    }
    let drop_folder =
        || existing_path(board, &board.dos_path(&path.parent())?.join(&config.path(Setting::DropFolder)?));
    let was_written = drop_folder().is_some_and(|folder| board.find(&folder, &name).is_some());
    let message = format!(
        "Your version of {} may not write {name}. If the door sends callers straight back, start its \
         commands with a program that converts the drop file.",
        board.software().about().name
    );
    (!was_written).then(|| {
        Finding::new(Severity::Note, "drop-file-unconfirmed", path, message).at(Setting::DropFile.line())
    })
}

/// It has no fix on purpose: a nightly `check --fix` would hide a crash before anyone had read of it.
fn new_errors(board: &Board, log: &BoardPath) -> Option<Finding> {
    let lines = setup::unseen_errors(board, log);
    let ((first, _), (_, last)) = lines.first().zip(lines.last())?;
    let message = format!(
        "The door crashed while a caller was playing. This log has {}, and the last is \"{}\". Read it on \
         the Trivia Setup page, and mark it as seen there.",
        count(lines.len(), "new line"),
        last.chars().take(120).collect::<String>(),
    );
    Some(Finding::new(Severity::Warning, "trivia-crashed", log, message).at(*first))
}
