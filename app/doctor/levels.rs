//! Nibbles' levels and constants.

use doorwright_formats::Severity;
use doorwright_formats::nibbles::{Constants, Levels, Setting};

use super::{Finding, RuleGroup};
use crate::board::{Board, Program};
use crate::games::nibbles::levels::LevelFiles;

pub(super) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "Nibbles",
    rules: &[
        ("nibbles-last-row", "A level whose last row is not all wall."),
        ("nibbles-start", "A wall on the snake's start, or right in front of it."),
        ("nibbles-walled-off", "Floor that the snake cannot reach."),
        ("nibbles-row", "A row that is not a longword."),
        ("nibbles-row-count", "A level with more or fewer than 19 rows, or no level at all."),
        ("nibbles-named-row", "A `dc.l` with a name, which is not counted as a row."),
        ("nibbles-constant", "One of `levels1` to `apples3` missing, 0, or not a plain number."),
        ("nibbles-too-few-levels", "A difficulty that asks for more levels than levels.asm has."),
    ],
    examine,
};

fn examine(board: &Board, findings: &mut Vec<Finding>) {
    for install in board.installs(Program::Nibbles) {
        let files = LevelFiles::in_folder(board, &install.folder);
        if let Some(bytes) = board.bytes(&files.levels) {
            examine_levels(&files, &Levels::parse(bytes), findings);
        }
        if let Some(bytes) = board.bytes(&files.constants) {
            examine_constants(board, &files, &Constants::parse(bytes), findings);
        }
    }
}

fn examine_levels(files: &LevelFiles, levels: &Levels, findings: &mut Vec<Finding>) {
    let problems = levels.problems();
    findings.extend(problems.iter().map(|problem| Finding::from_problem(&files.levels, problem)));
    // With a row missing or unreadable the mazes are not the ones meant, and mending them would do harm.
    if problems.iter().any(|problem| problem.severity == Severity::Error) {
        return;
    }
    for level in 0..levels.len() {
        for fault in levels.maze(level).iter().flat_map(|maze| maze.faults()) {
            let line = fault.cells.first().and_then(|cell| levels.line(level, cell.row()));
            let message = format!("Level {}: {}", level + 1, fault.message);
            let finding = Finding::new(fault.severity, fault.rule, &files.levels, message).at(line);
            let files = files.clone();
            findings.push(match fault.severity {
                Severity::Error => {
                    finding.with_fix(fault.repair, move |board| files.mend(board, level, fault.rule))
                }
                // Whether to open a walled-off area or to fill it is the author's choice.
                _ => finding,
            });
        }
    }
}

fn examine_constants(board: &Board, files: &LevelFiles, constants: &Constants, findings: &mut Vec<Finding>) {
    findings
        .extend(constants.problems().iter().map(|problem| Finding::from_problem(&files.constants, problem)));
    for (difficulty, count) in files.overruns(board) {
        let (name, files) = (Setting::Levels.name(difficulty), files.clone());
        let message = format!(
            "{name} asks for more levels than the {count} in {}, so the game would read past the last \
             level and show rubbish. Lower it, or add levels.",
            files.levels.name()
        );
        let line = constants.line(Setting::Levels, difficulty);
        let finding = Finding::new(Severity::Error, "nibbles-too-few-levels", &files.constants, message);
        let fix = move |board: &Board| files.set(board, Setting::Levels, difficulty, count);
        findings.push(finding.at(line).with_fix(format!("Set it to {count}"), fix));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doctor;

    #[test]
    fn level_faults_are_placed_on_their_rows_and_fixed() {
        let rows = |start, last| {
            format!(
                "{} dc.l {start}\r\n{} dc.l {last}\r\n",
                " dc.l 0\r\n".repeat(3),
                " dc.l 0\r\n".repeat(14)
            )
        };
        let board = Board::from_files(&[
            ("levels.asm", rows("$04001", "$FFFFE")),
            ("nibbles.asm", "levels2 equ 2\r\n".into()),
        ]);
        let errors = |board| {
            let errors =
                doctor::examine(board).into_iter().filter(|finding| finding.severity == Severity::Error);
            errors.map(|finding| (finding.rule, finding.line.unwrap())).collect::<Vec<_>>()
        };
        assert_eq!(
            errors(&board),
            [("nibbles-start", 4), ("nibbles-last-row", 19), ("nibbles-too-few-levels", 1)]
        );
        let fixed = board.with(&doctor::fix_all(&board).0).unwrap();
        assert_eq!(errors(&fixed), []);
        assert_eq!(
            **fixed.bytes(&crate::board::BoardPath::new("levels.asm")).unwrap(),
            rows("$00001", "$FFFFF").into_bytes()
        );
    }
}
