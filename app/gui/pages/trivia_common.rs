//! What the pages for Big State Trivia's questions have in common.

use doorwright_formats::{Category, Question, Severity};
use egui::{Context, Ui};

use super::PageId;
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, FileKind, Refusal};
use crate::games::trivia::questions;
use crate::gui::job::Derived;
use crate::gui::{Cx, widgets};
use crate::simulation::PreviewTarget;

/// A question as a caller would see it, or without one the whole door.
pub(super) fn preview_target(folder: BoardPath, question: Option<Question>) -> PreviewTarget {
    match question {
        Some(question) => PreviewTarget::Question { folder, question },
        None => PreviewTarget::trivia(folder, None),
    }
}

/// Has the preview show another question. It was drawn before the page, so that takes another frame.
pub(super) fn preview(ui: &Ui, previewed: &mut Option<Question>, question: Option<Question>) {
    if std::mem::replace(previewed, question) != *previewed {
        ui.ctx().request_repaint();
    }
}

/// How many questions the board's files of one kind hold, counted in the background.
#[derive(Default)]
pub(super) struct QuestionCount(Derived<u64, usize>);

impl QuestionCount {
    /// `None` if there are none.
    pub fn of(&mut self, ctx: &Context, board: &Board, kind: FileKind) -> Option<usize> {
        let total = self.0.get(ctx, board.revision(), || {
            let board = board.clone();
            move || {
                board
                    .files_of(kind)
                    .flat_map(|path| questions::readable(&board, path))
                    .map(|file| file.len())
                    .sum()
            }
        });
        total.copied().filter(|total| *total > 0)
    }
}

/// The doctor's errors and warnings about a question file as a whole.
pub(super) fn file_problems(ui: &mut Ui, cx: &mut Cx<'_>, path: &BoardPath) {
    for finding in cx.findings_at(path, None).into_iter().filter(|found| found.severity != Severity::Note) {
        widgets::finding(ui, cx, finding);
    }
}

/// What a trivia page says on a board without the door.
pub(super) fn no_door(ui: &mut Ui, cx: &mut Cx<'_>, title: &str) {
    widgets::header(ui, title, "", |_| {});
    let text = "This page is for the questions of Big State Trivia, and this board does not have that door.";
    if widgets::banner(ui, Severity::Note, text, Some("Set it up")) {
        cx.go(PageId::TriviaSetup);
    }
}

/// Says why the question files are read-only, with a way to the Layout page. True if the sysop takes it.
pub(super) fn offer_layout(ui: &mut Ui, cx: &mut Cx<'_>, folder: &BoardPath, refusal: &Refusal) -> bool {
    let bank = questions::bank_path(cx.board, folder);
    let text = match cx.board.settings().layout_of(&bank) {
        None if cx.board.bytes(&bank).is_some() => {
            "The question files are read-only until you confirm their layout.".to_owned()
        }
        _ => refusal.to_string(),
    };
    let leaves = widgets::banner(ui, Severity::Warning, &text, Some("Open the layout"));
    if leaves {
        cx.go(PageId::Layout);
    }
    leaves
}

/// A category's name, or its number if it has none.
pub(super) fn category_name(category: Option<Category>, names: &[String; 16]) -> String {
    match category.map(|category| (category, names[category.index()].trim())) {
        None => "(none)".to_owned(),
        Some((category, "")) => format!("{category} (no name)"),
        Some((_, name)) => visible(name),
    }
}
