//! The Questions page: the bank as a table, with an editor for the selected question.

mod details;
mod indexed_bank;
mod layout_statuses;
mod list;
mod repeat_check;

use std::path::Path;
use std::sync::Arc;

use doorwright_formats::{Question, Severity};
use egui::{Button, Context, Key, Modifiers, Ui};

use self::details::Details;
use self::indexed_bank::IndexedBank;
pub(super) use self::layout_statuses::LayoutStatuses;
use self::list::QuestionList;
use super::banks::{BankTools, BulkEditDialog, Operation};
use super::trivia_common::{no_door, preview_target};
use super::{Badge, Entry, Page, PageId};
use crate::board::{Board, BoardPath, FileKind, Program};
use crate::games::trivia::questions::{self, LayoutStatus};
use crate::gui::widgets::{self, InstallPicker};
use crate::gui::{Cx, Derived, Memo};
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
    total: Derived<u64, usize>,
    /// The bank as this frame shows it, and whether it can be changed.
    shown: Option<(Arc<IndexedBank>, bool)>,
    list: QuestionList,
    details: Details,
    previewed: Option<Question>,
    tools: BankTools,
    wants_to_add: bool,
    wanted_operation: Option<Operation>,
    bulk_edit: Option<BulkEditDialog>,
}

impl QuestionsPage {
    fn folder(&self, board: &Board) -> Option<BoardPath> {
        self.install.get(board, Program::Trivia).map(|install| install.folder)
    }

    fn header(&mut self, ui: &mut Ui, cx: &Cx<'_>, indexed_bank: Option<&IndexedBank>, is_writable: bool) {
        let total = indexed_bank.map_or_else(String::new, |indexed_bank| match self.list.found() {
            Some(found) => format!("{found} of {}", indexed_bank.len()),
            None => count(indexed_bank.len(), "question"),
        });
        widgets::header(ui, "Questions", &total, |ui| {
            self.install.show(ui, cx.board, Program::Trivia);
            if indexed_bank.is_some() {
                ui.menu_button("More", |ui| {
                    for operation in [Operation::Tidy, Operation::replace()] {
                        if ui.add_enabled(is_writable, Button::new(operation.title())).clicked() {
                            self.wanted_operation = Some(operation);
                        }
                    }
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
            self.details.focus();
        }
        let is_deleted = events.deleted || cx.key(ui, Modifiers::NONE, Key::Delete);
        if is_deleted && is_writable && !self.list.selected.is_empty() {
            cx.apply(questions::delete(cx.board, &indexed_bank.path, &self.list.selected));
        }
        if cx.key(ui, Modifiers::COMMAND, Key::H) {
            self.wanted_operation = Some(Operation::replace());
        }
        if let Some(operation) = self.wanted_operation.take() {
            let selected = self.list.selected.clone();
            self.bulk_edit = Some(BulkEditDialog::new(operation, indexed_bank.path.clone(), selected));
        }
        BulkEditDialog::show(&mut self.bulk_edit, ui, cx);
    }
}

impl Page for QuestionsPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        self.shown = None;
        let Some(folder) = self.folder(cx.board) else {
            widgets::header(ui, "Questions", "", |_| {});
            return no_door(ui, cx);
        };
        let (board, path) = (cx.board, questions::bank_path(cx.board, &folder));
        let layout_status = self.layout_statuses.of(ui.ctx(), board, &path);
        let cache_key =
            layout_status.as_ref().and_then(LayoutStatus::layout).filter(|_| board.bytes(&path).is_some());
        let cache_key = cache_key.map(|layout| (path.clone(), board.revision_of(&path), layout.clone()));
        let indexed_bank = cache_key
            .map(|cache_key| self.indexed_bank.get(cache_key.clone(), || IndexedBank::new(board, cache_key)));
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
        if previewed != self.previewed {
            // The preview was drawn before this.
            ui.ctx().request_repaint();
            self.previewed = previewed;
        }
    }

    fn scrolls_itself(&self) -> bool {
        true
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        Some(preview_target(self.folder(board)?, self.previewed.clone()))
    }

    fn badge(&mut self, ctx: &Context, cx: &Cx<'_>) -> Option<Badge> {
        let total = self.total.get(ctx, cx.board.revision(), || {
            let board = cx.board.clone();

            move || {
                board
                    .files_of(FileKind::Questions)
                    .filter_map(|path| questions::readable(&board, path).ok())
                    .map(|file| file.len())
                    .sum()
            }
        });
        total.copied().filter(|total| *total > 0).map(Badge::Total)
    }

    fn reveal(&mut self, _board: &Board, file: &BoardPath, _line: Option<usize>) {
        self.install.set(file.parent());
    }

    fn entries(&self, _board: &Board) -> Vec<Entry> {
        let add = Entry::action(ADD, |page: &mut Self, _| page.wants_to_add = true);
        let tidy = Entry::action("Tidy the questions", |page: &mut Self, _| {
            page.wanted_operation = Some(Operation::Tidy)
        });
        let replace = Entry::action("Find and replace in the questions", |page: &mut Self, _| {
            page.wanted_operation = Some(Operation::replace())
        });
        [add, tidy, replace]
            .into_iter()
            .chain(BankTools::entries(|page: &mut Self| &mut page.tools))
            .collect()
    }

    fn dropped(&mut self, file: &Path, cx: &mut Cx<'_>) -> bool {
        self.folder(cx.board).is_some() && self.tools.dropped(file)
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
