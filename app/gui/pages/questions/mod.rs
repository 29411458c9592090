//! The Questions page: the bank as a table, with an editor for the selected question.

mod details;
mod indexed_bank;
mod layout_statuses;
mod list;
mod repeat_check;

use std::path::Path;
use std::sync::Arc;

use doorwright_formats::{Question, Severity};
use egui::{Context, Key, Modifiers, Ui};

use self::details::QuestionDetails;
use self::indexed_bank::IndexedBank;
pub(super) use self::layout_statuses::LayoutStatuses;
use self::list::QuestionList;
use super::banks::{BankTools, BulkEdits};
use super::trivia_common::{QuestionCount, no_door, preview, preview_target};
use super::{Badge, Entry, Page, PageId};
use crate::board::{Board, BoardPath, FileKind, Program};
use crate::games::trivia::questions::{self, LayoutStatus};
use crate::gui::widgets::{self, InstallPicker};
use crate::gui::{Cx, Memo};
use crate::simulation::PreviewTarget;
use crate::words::count;

const ADD: &str = "Add a question";
const PURPOSE: &str = "It holds the questions that Big State Trivia asks. The door comes with one, and \
                       Doorwright learns the layout from it. For an empty one you must describe the layout.";

#[derive(Default)]
pub struct QuestionsPage {
    install: InstallPicker,
    layout_statuses: LayoutStatuses,
    indexed_bank: Memo<indexed_bank::CacheKey, IndexedBank>,
    total: QuestionCount,
    /// The bank as this frame shows it, and whether it can be changed.
    shown: Option<(Arc<IndexedBank>, bool)>,
    list: QuestionList,
    details: QuestionDetails,
    previewed: Option<Question>,
    tools: BankTools,
    wants_to_add: bool,
    bulk_edits: BulkEdits,
}

impl QuestionsPage {
    fn header(&mut self, ui: &mut Ui, cx: &Cx<'_>, indexed_bank: Option<&IndexedBank>, is_writable: bool) {
        let total = indexed_bank.map_or_else(String::new, |indexed_bank| match self.list.found() {
            Some(found) => format!("{found} of {}", indexed_bank.len()),
            None => count(indexed_bank.len(), "question"),
        });
        widgets::header(ui, "Questions", &total, |ui| {
            self.install.show(ui, cx.board, Program::Trivia);
            if indexed_bank.is_some() {
                ui.menu_button("More", |ui| {
                    self.bulk_edits.buttons(ui, is_writable);
                    self.tools.buttons(ui);
                    ui.checkbox(&mut self.details.shows_bytes, "Raw bytes");
                });
                let add = widgets::primary_button(ui, "Add");
                self.wants_to_add |= ui.add_enabled(is_writable, add).accessible_name(ADD).clicked();
            }
        });
    }

    fn bank(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, indexed_bank: &IndexedBank, is_writable: bool) {
        let is_asked = std::mem::take(&mut self.wants_to_add) || cx.key(ui, Modifiers::COMMAND, Key::N);
        if is_asked && is_writable {
            self.details.start_new(indexed_bank, self.list.usual_category(indexed_bank));
        }
        let events = self.list.show(ui, cx, indexed_bank);
        if events.picked {
            self.details.leave();
        }
        if events.entered {
            self.details.form.focus();
        }
        let is_deleted = events.deleted || cx.key(ui, Modifiers::NONE, Key::Delete);
        if is_deleted && is_writable && !self.list.selected.is_empty() {
            cx.apply(questions::delete(cx.board, &indexed_bank.path, &self.list.selected));
        }
        self.bulk_edits.show(ui, cx, &indexed_bank.path, &self.list.selected);
    }
}

impl Page for QuestionsPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        self.shown = None;
        let Some(folder) = self.install.folder(cx.board, Program::Trivia) else {
            return no_door(ui, cx, "Questions");
        };
        let (board, path) = (cx.board, questions::bank_path(cx.board, &folder));
        let layout_status = self.layout_statuses.of(ui.ctx(), board, &path);
        let layout =
            layout_status.as_ref().and_then(LayoutStatus::layout).filter(|_| board.bytes(&path).is_some());
        let key = layout.map(|layout| (path.clone(), board.revision_of(&path), layout.clone()));
        let indexed_bank = key.map(|key| self.indexed_bank.get(key.clone(), || IndexedBank::new(board, key)));
        let is_writable = matches!(layout_status, Some(LayoutStatus::Confirmed(_)));
        self.header(ui, cx, indexed_bank.as_deref(), is_writable);
        self.tools.show(ui, cx, &folder);
        if widgets::file_or_offer(ui, cx, &path, PURPOSE, |board| questions::create(board, &path)).is_some() {
            read_only_notice(ui, cx, layout_status.as_ref());
        }
        if let Some(indexed_bank) = indexed_bank {
            self.bank(ui, cx, &indexed_bank, is_writable);
            self.shown = Some((indexed_bank, is_writable));
        }
    }

    fn has_form(&self) -> bool {
        true
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let previewed = self.shown.as_ref().and_then(|(indexed_bank, is_writable)| {
            self.details.show(ui, cx, indexed_bank, &mut self.list, *is_writable)
        });
        preview(ui, &mut self.previewed, previewed);
    }

    fn scrolls_itself(&self) -> bool {
        true
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        Some(preview_target(self.install.folder(board, Program::Trivia)?, self.previewed.clone()))
    }

    fn badge(&mut self, ctx: &Context, cx: &Cx<'_>) -> Option<Badge> {
        self.total.of(ctx, cx.board, FileKind::Questions).map(Badge::Total)
    }

    fn reveal(&mut self, _board: &Board, file: &BoardPath, _line: Option<usize>) {
        self.install.set(file.parent());
    }

    fn entries(&self, _board: &Board) -> Vec<Entry> {
        let add = Entry::action(ADD, |page: &mut Self, _| page.wants_to_add = true);
        let bulk_edits = BulkEdits::entries("questions", |page: &mut Self| &mut page.bulk_edits);
        let tools = BankTools::entries(|page: &mut Self| &mut page.tools);
        [add].into_iter().chain(bulk_edits).chain(tools).collect()
    }

    fn dropped(&mut self, file: &Path, cx: &mut Cx<'_>) -> bool {
        self.install.folder(cx.board, Program::Trivia).is_some() && self.tools.dropped(file)
    }
}

fn read_only_notice(ui: &mut Ui, cx: &mut Cx<'_>, layout_status: Option<&LayoutStatus>) {
    let (severity, text) = match layout_status {
        None => (Severity::Note, "Working out how the questions are laid out…".to_owned()),
        Some(LayoutStatus::Confirmed(_)) => return,
        Some(LayoutStatus::Proposed(_)) => {
            (Severity::Warning, "Read-only until you confirm that these read correctly.".to_owned())
        }
        Some(trouble) => {
            (Severity::Error, format!("BSDATA.DAT: {}", trouble.explanation().unwrap_or_default()))
        }
    };
    if widgets::banner(ui, severity, &text, Some("Open the layout")) {
        cx.go(PageId::Layout);
    }
}
