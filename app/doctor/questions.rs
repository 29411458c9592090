//! Big State Trivia's question files.

use doorwright_formats::trivia::questions::QuestionFile;
use doorwright_formats::{Category, Severity};

use super::{Finding, RuleGroup};
use crate::board::{Board, BoardPath, Change, FileKind, Refusal};
use crate::games::trivia::categories::has_too_few_questions;
use crate::games::trivia::questions::{self, LayoutStatus, repairs};
use crate::words::count;

pub(super) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "Trivia questions",
    rules: &[
        ("questions-unconfirmed", "A question file whose proposed layout has not been confirmed."),
        ("questions-no-layout", "A question file in which no layout was found."),
        ("questions-misfit", "A question file that no longer fits its confirmed layout."),
        ("questions-cut-record", "An incomplete last record, which garbles any that are added after it."),
        ("questions-count", "A count in the header that disagrees with the records."),
        ("questions-control-codes", "Questions that hold control codes, as arrow keys and backspaces leave."),
        ("questions-too-many", "More than 32,767 questions."),
        (
            "questions-unnamed-category",
            "Questions in a category that has no name, or is none of the sixteen.",
        ),
        ("questions-empty-category", "A named category with no questions."),
        (
            "questions-running-dry",
            "A category with so few questions that callers will soon have seen them all.",
        ),
    ],
    examine,
};

fn examine(board: &Board, findings: &mut Vec<Finding>) {
    for (path, kind) in
        board.files().filter(|(_, kind)| matches!(kind, FileKind::Questions | FileKind::Uploads))
    {
        let Some(bytes) = board.bytes(path) else { continue };
        let layout_status = questions::layout_status(board, path);
        let is_bank = kind == FileKind::Questions;
        let trouble = match &layout_status {
            LayoutStatus::Confirmed(_) => None,
            // The two are confirmed together, so one note will do.
            LayoutStatus::Proposed(_) if !is_bank && is_unconfirmed(board, path) => None,
            LayoutStatus::Proposed(_) => Some((Severity::Note, "questions-unconfirmed")),
            LayoutStatus::Unknown(_) if bytes.is_empty() => {
                is_bank.then_some((Severity::Note, "questions-no-layout"))
            }
            LayoutStatus::Unknown(_) => Some((Severity::Warning, "questions-no-layout")),
            LayoutStatus::Misfit(_) => Some((Severity::Error, "questions-misfit")),
        };
        if let Some(((severity, rule), message)) = trouble.zip(layout_status.explanation()) {
            findings.push(Finding::new(severity, rule, path, message));
        }
        let Some(layout) = layout_status.layout() else { continue };
        let file = questions::read_through(board, path, layout);
        examine_records(board, path, &file, is_bank, findings);
        if let Some(names) = board.category_names(&path.parent()).filter(|_| is_bank) {
            examine_categories(path, &file, &names, findings);
        }
    }
}

fn is_unconfirmed(board: &Board, uploads: &BoardPath) -> bool {
    let bank = questions::bank_path(board, &uploads.parent());
    board.exists(&bank) && board.settings().layout_of(&bank).is_none()
}

fn examine_records(
    board: &Board,
    path: &BoardPath,
    file: &QuestionFile,
    is_bank: bool,
    findings: &mut Vec<Finding>,
) {
    type MakeFix = fn(&Board, &BoardPath) -> Result<Change, Refusal>;
    let problems = file.problems().into_iter().map(|problem| Finding::from_problem(path, &problem));
    for mut finding in problems.chain(is_bank.then(|| control_codes(path, file)).flatten()) {
        let repair: Option<(&str, MakeFix)> = match finding.rule {
            "questions-cut-record" => Some(("Set the cut record aside", repairs::set_cut_record_aside)),
            "questions-count" => Some(("Correct the count", repairs::correct_count)),
            "questions-control-codes" => Some(("Remove the control codes", repairs::remove_control_codes)),
            _ => None,
        };
        if let Some((label, repair)) = repair {
            let path = path.clone();
            if board.settings().layout_of(&path).is_none() {
                finding.message += " Confirm the layout first.";
            } else if let Err(reason) = repairs::repairable(board, &path) {
                finding.message += &format!(" {reason}");
            } else {
                finding = finding.with_fix(label, move |board| repair(board, &path));
                if finding.rule == "questions-control-codes" && may_draw_with_control_codes(file) {
                    finding = finding.only_when_asked();
                }
            }
        }
        findings.push(finding);
    }
}

/// DOS shows most control codes as card suits, notes and arrows, which a question may mean to have.
fn may_draw_with_control_codes(file: &QuestionFile) -> bool {
    let is_picture = |code| matches!(code, '\u{1}'..='\u{6}' | '\u{E}'..='\u{19}' | '\u{1C}'..='\u{1F}');
    let mut affected = repairs::with_control_codes(file).into_iter().filter_map(|place| file.question(place));
    affected
        .any(|question| question.choices.iter().chain([&question.text]).any(|text| text.contains(is_picture)))
}

fn control_codes(path: &BoardPath, file: &QuestionFile) -> Option<Finding> {
    let places = repairs::with_control_codes(file);
    let message = format!(
        "There are control codes in {}, starting with number {}. They can move a caller's cursor or clear \
         the screen.",
        count(places.len(), "question"),
        places.first()? + 1
    );
    Some(Finding::new(Severity::Warning, "questions-control-codes", path, message))
}

fn examine_categories(
    path: &BoardPath,
    file: &QuestionFile,
    names: &[String; 16],
    findings: &mut Vec<Finding>,
) {
    let counts = questions::counts(file);
    let mut report =
        |severity, rule, message: String| findings.push(Finding::new(severity, rule, path, message));
    for category in Category::all() {
        let (name, held) = (names[category.index()].trim(), counts[category.index()]);
        let questions = count(held, "question");
        if name.is_empty() && held > 0 {
            let message = format!(
                "Category {category} has no name but holds {questions}, which callers cannot pick. Name it, or move them."
            );
            report(Severity::Warning, "questions-unnamed-category", message);
        } else if !name.is_empty() && held == 0 {
            let message = format!(
                "Category {category}, {name}, has no questions for a caller who picks it. Add some, or clear its name."
            );
            report(Severity::Note, "questions-empty-category", message);
        } else if !name.is_empty() && has_too_few_questions(&counts, category) {
            let message = format!(
                "Category {category}, {name}, is running low: it has only {questions}. Add some, or merge it into another."
            );
            report(Severity::Note, "questions-running-dry", message);
        }
    }
    let strays = file.len() - counts.iter().sum::<usize>();
    if strays > 0 {
        let advice = match file.layout().description().names_categories() {
            true => {
                "If a category was renamed in another editor, give it its old name on the Categories page, \
                     and then the new one."
            }
            false => "Sort by category to find them.",
        };
        let message = format!(
            "Callers are never asked {} whose category is not in the config. {advice}",
            count(strays, "question")
        );
        report(Severity::Warning, "questions-unnamed-category", message);
    }
}
