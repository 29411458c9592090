//! Faults that show in a batch file's text, without tracing it.

use doorwright_formats::Severity;
use doorwright_formats::dos::batch::Batch;

use super::with_repair;
use crate::board::settings::Shell;
use crate::board::settings_edits::set_shell;
use crate::board::{Board, BoardPath, FileKind};
use crate::doctor::Finding;
use crate::words::count;

/// Faults of COMMAND.COM that cmd.exe does not have.
const DOS_ONLY_RULES: [&str; 4] =
    ["batch-comment-redirects", "batch-errorlevel-range", "batch-labels-alike", "batch-long-line"];

/// `cmd_commands` are the lines that run one of cmd.exe's own commands, which only a trace can tell from a program.
pub(super) fn findings(
    board: &Board,
    file: &BoardPath,
    cmd_commands: &[(usize, &'static str)],
) -> Vec<Finding> {
    let Some(batch) = board.bytes(file).map(|bytes| Batch::parse(bytes)) else { return Vec::new() };
    let mut cmd_lines = [&batch.cmd_syntax(), cmd_commands].concat();
    cmd_lines.sort_unstable();
    cmd_lines.dedup();

    let mut problems = batch.problems();
    if board.kind(file) == Some(FileKind::MainBatch) && cmd_lines.is_empty() {
        problems.extend(batch.unreached_blocks());
    }
    let problems = problems.into_iter().map(|problem| (problem, None)).chain(batch.syntax_problems());
    let shell = board.settings().shell;
    problems
        .filter(|(problem, _)| shell != Some(Shell::Cmd) || !DOS_ONLY_RULES.contains(&problem.rule))
        .map(|(problem, repair)| with_repair(board, file, &problem, repair))
        .chain(cmd_syntax(file, &cmd_lines, shell))
        .collect()
}

fn cmd_syntax(file: &BoardPath, lines: &[(usize, &str)], shell: Option<Shell>) -> Vec<Finding> {
    let finding =
        |severity, line, message| Finding::new(severity, "batch-cmd-syntax", file, message).at(line);
    match (shell, lines) {
        (Some(Shell::Cmd), _) | (_, []) => Vec::new(),
        (Some(Shell::Dos), _) => {
            let warning = |(line, part): &(usize, &str)| {
                let message = format!(
                    "This line fails, because it uses {part}, which works only in Windows' cmd.exe, and \
                     this board runs in DOS."
                );
                finding(Severity::Warning, *line, message)
            };
            lines.iter().map(warning).collect()
        }
        (None, [(line, part), others @ ..]) => {
            let more = match others.len() {
                0 => String::new(),
                others => format!(" The same goes for {} below.", count(others, "line")),
            };
            let message = format!(
                "This line uses {part}, which works in Windows' cmd.exe but fails in DOS.{more} Say in \
                 Settings which of the two runs this board."
            );
            let note = finding(Severity::Note, *line, message);
            vec![
                note.with_fix("The board runs in cmd.exe", |board| set_shell(board, Some(Shell::Cmd)))
                    .only_when_asked(),
            ]
        }
    }
}
