//! The Uploads page: the review queue, the rejected, the word list and the flags' switches.

mod decisions;
mod flag_notes;
mod keys;
mod queue;
mod side_tabs;

use egui::{Context, Ui};

use super::banks::BulkEdits;
use super::questions::LayoutStatuses;
use super::trivia_common::{QuestionCount, no_door, preview_target};
use super::{Badge, Entry, Page};
use crate::board::{Board, BoardPath, FileKind, Program};
use crate::games::trivia::questions::{create, uploads_path};
use crate::games::trivia::uploads::word_list::WordList;
use crate::games::trivia::uploads::{Queue, rejected};
use crate::gui::Cx;
use crate::gui::widgets::{self, InstallPicker};
use crate::simulation::PreviewTarget;

const APPROVE_UNFLAGGED: &str = "Approve all unflagged uploads";
const SHOW_REJECTED: &str = "Bring back a rejected upload";
const SHOW_WORDS: &str = "Word list for uploads";

#[derive(Default)]
pub struct UploadsPage {
    install: InstallPicker,
    tab: Tab,
    queue: queue::QueueView,
    rejected: side_tabs::RejectedView,
    new_words: String,
    waiting: QuestionCount,
    layout_statuses: LayoutStatuses,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Waiting,
    Rejected,
    Words,
    Flags,
}

impl UploadsPage {
    /// The queue as the finder reads it, which takes a moment.
    fn proposed<'a>(&mut self, ctx: &Context, board: &'a Board, folder: &BoardPath) -> Option<Queue<'a>> {
        let layout_status = self.layout_statuses.of(ctx, board, &uploads_path(board, folder))?;
        Some(Queue::through(board, folder, layout_status.layout()?))
    }

    fn header(&mut self, ui: &mut Ui, cx: &Cx<'_>, folder: &BoardPath, queue: Option<&Queue>) {
        let count = queue.map(|queue| match queue.decided() {
            0 => format!("{} waiting", queue.file.len()),
            decided => format!("{} waiting, {decided} decided", queue.file.len()),
        });
        widgets::header(ui, "Uploads", &count.unwrap_or_default(), |ui| {
            self.install.show(ui, cx.board, Program::Trivia);
            if self.tab == Tab::Waiting && queue.is_some_and(|queue| !queue.file.is_empty()) {
                self.queue.header_buttons(ui);
            }
        });
        ui.horizontal(|ui| {
            let rejected = format!("Rejected {}", self.rejected.list(cx.board, folder).len());
            let tabs = [
                (Tab::Waiting, "Waiting"),
                (Tab::Rejected, &rejected),
                (Tab::Words, "Word list"),
                (Tab::Flags, "Flags"),
            ];
            widgets::tabs(ui, &mut self.tab, &tabs);
            if self.tab == Tab::Waiting && queue.is_some() {
                self.queue.alias_filter(ui);
            }
        });
    }
}

impl Page for UploadsPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(folder) = self.install.folder(cx.board, Program::Trivia) else {
            return no_door(ui, cx, "Uploads");
        };
        let confirmed = Queue::open(cx.board, &folder);
        let read_only =
            confirmed.as_ref().map_or_else(|refusal| Some(refusal.clone()), |queue| queue.bank().err());
        let queue = confirmed.ok().or_else(|| self.proposed(ui.ctx(), cx.board, &folder));
        self.queue.follow(cx, &folder, queue.as_ref(), read_only.is_none());
        self.header(ui, cx, &folder, queue.as_ref());
        let path = uploads_path(cx.board, &folder);
        let purpose = "It holds the questions that callers write, until you approve them. The door makes it at the first upload.";
        match self.tab {
            Tab::Rejected => self.rejected.show(ui, cx, &folder),
            Tab::Words => {
                widgets::scroll(ui, "words", |ui| side_tabs::word_list(ui, cx, &mut self.new_words))
            }
            Tab::Flags => widgets::scroll(ui, "flags", |ui| side_tabs::switches(ui, cx)),
            Tab::Waiting
                if widgets::file_or_offer(ui, cx, &path, purpose, |board| create(board, &path)).is_none() => {
            }
            Tab::Waiting => {
                if let Some(refusal) = &read_only {
                    super::trivia_common::offer_layout(ui, cx, &folder, refusal);
                }
                queue.iter().for_each(|queue| self.queue.show(ui, cx, queue));
            }
        }
    }

    fn has_form(&self) -> bool {
        true
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        match (self.tab, self.install.folder(cx.board, Program::Trivia)) {
            (Tab::Waiting, Some(_)) => self.queue.form(ui, cx),
            (Tab::Rejected, Some(folder)) => self.rejected.form(ui, cx, &folder),
            _ => {}
        }
    }

    fn scrolls_itself(&self) -> bool {
        true
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        let folder = self.install.folder(board, Program::Trivia)?;
        let question = match self.tab {
            Tab::Waiting => self.queue.current().map(|(_, question)| question.clone()),
            Tab::Rejected => self.rejected.selected.clone(),
            Tab::Words | Tab::Flags => None,
        };
        Some(preview_target(folder, question))
    }

    fn badge(&mut self, ctx: &Context, cx: &Cx<'_>) -> Option<Badge> {
        self.waiting.of(ctx, cx.board, FileKind::Uploads).map(Badge::Waiting)
    }

    fn reveal(&mut self, _board: &Board, file: &BoardPath, _line: Option<usize>) {
        self.tab = if *file == WordList::path() {
            Tab::Words
        } else if *file == rejected::path() {
            Tab::Rejected
        } else {
            self.install.set(file.parent());
            Tab::Waiting
        };
    }

    fn entries(&self, _board: &Board) -> Vec<Entry> {
        let bulk_edits = BulkEdits::entries("uploads", |page: &mut Self| {
            page.tab = Tab::Waiting;
            &mut page.queue.bulk_edits
        });
        let own = [
            Entry::action(APPROVE_UNFLAGGED, |page: &mut Self, _| {
                (page.tab, page.queue.approve_unflagged) = (Tab::Waiting, true)
            }),
            Entry::action(SHOW_REJECTED, |page: &mut Self, _| page.tab = Tab::Rejected),
            Entry::action(SHOW_WORDS, |page: &mut Self, _| page.tab = Tab::Words),
            Entry::action("Switch a flag for uploads off or on", |page: &mut Self, _| page.tab = Tab::Flags),
        ];
        own.into_iter().chain(bulk_edits).collect()
    }
}
