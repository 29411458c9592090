//! Hint sources, and the compiled files made from them.

use doorwright_formats::Severity;
use doorwright_formats::hints::HintProblem;

use super::{Finding, RuleGroup};
use crate::board::{Board, BoardPath, FileKind};
use crate::games::hints::{HintFile, compile};

/// Past this many of one rule in one file, a single finding stands for them all.
const MOST_OF_A_RULE: usize = 20;

pub(super) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "Hint sources",
    rules: &[
        ("hint-indent", "A continued line that starts left of its answer's text, which POPHINT cuts."),
        (
            "hint-number",
            "A missing number, numbers that do not rise, or questions or answers not starting at 1.",
        ),
        ("hint-no-topics", "A source without a topic."),
        ("hint-no-questions", "A topic without a question."),
        ("hint-no-answers", "A question without an answer."),
        ("hint-orphan", "A question above every topic, or an answer without a question."),
        ("hint-no-text", "A topic, question or answer that says nothing."),
        ("hint-stray-line", "Text that is neither a comment nor part of an answer."),
        ("hint-keyword-case", "TOPIC, QUESTION or ANSWER not in capitals."),
        ("hint-too-wide", "A line wider than the popup."),
        ("hint-stale", "A .HNT file older than its source."),
    ],
    examine,
};

fn examine(board: &Board, findings: &mut Vec<Finding>) {
    for file in board.files_of(FileKind::HintSource).filter_map(|path| HintFile::read(board, path).ok()) {
        let mut faults = file.source.faults();
        faults.sort_by_key(|fault| fault.problem.rule);
        for alike in faults.chunk_by(|a, b| a.problem.rule == b.problem.rule) {
            let together = if alike.len() > MOST_OF_A_RULE { alike.len() } else { 1 };
            findings.extend(alike.chunks(together).filter_map(|faults| finding(&file.path, faults)));
        }
        if compile::is_stale(board, &file.path) {
            let compiled = compile::compiled_path(board, &file.path).name();
            let message = format!(
                "{compiled} is older than this source, so players get the old hints. Compile it again."
            );
            findings.push(Finding::new(Severity::Warning, "hint-stale", &file.path, message));
        }
    }
}

/// One finding for faults of one rule, placed at the first.
fn finding(path: &BoardPath, faults: &[HintProblem]) -> Option<Finding> {
    let (first, others) = faults.split_first()?;
    let mut finding = Finding::from_problem(path, &first.problem);
    if !others.is_empty() {
        finding.message += &format!(" The same goes for {} more below.", others.len());
    }
    let Some(label) = faults.iter().find_map(|fault| Some(fault.repair?.label())) else {
        return Some(finding);
    };
    let (path, rule) = (path.clone(), first.problem.rule);
    let lines = first.problem.line..=others.last().unwrap_or(first).problem.line;
    Some(finding.with_fix(label, move |board| {
        let mut file = HintFile::read(board, &path)?;
        let meant = |fault: &HintProblem| fault.problem.rule == rule && lines.contains(&fault.problem.line);
        let repairs: Vec<_> =
            file.source.faults().into_iter().filter(meant).filter_map(|fault| fault.repair).collect();
        file.repair(&repairs)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Change;
    use crate::doctor;

    #[test]
    fn hundreds_of_cut_lines_are_a_short_list_and_all_get_fixed() {
        let source = |margin| {
            format!("TOPIC 1 T\r\nQUESTION 1 Q\r\nANSWER 1 a\r\n{}", format!("{margin}b\r\n").repeat(900))
        };
        let board = Board::from_files(&[("H.TXT", source("  "))]);
        let findings = doctor::examine(&board);
        assert_eq!(findings.len(), 1);
        assert!(findings[0].message.ends_with("899 more below."));
        let fixed = board.with(&doctor::fix_all(&board).0).unwrap();
        assert_eq!(**fixed.bytes(&BoardPath::new("H.TXT")).unwrap(), source("         ").into_bytes());
    }

    #[test]
    fn an_edit_makes_the_compiled_file_stale() {
        let source = "TOPIC 1 T\r\nQUESTION 1 Q\r\nANSWER 1 a\r\n";
        let board = Board::from_files(&[("H.TXT", source), ("h.hnt", "x")]);
        let rules = |board| doctor::examine(board).iter().map(|finding| finding.rule).collect::<Vec<_>>();
        let edited = board
            .with(&Change::new("").write(&BoardPath::new("H.TXT"), source.replace('a', "b").into()))
            .unwrap();
        assert_eq!((rules(&board), rules(&edited)), (vec![], vec!["hint-stale"]));
    }
}
