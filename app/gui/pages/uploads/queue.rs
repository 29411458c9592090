//! The waiting uploads: their table, and the form of the selected one.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use doorwright_formats::Question;
use doorwright_formats::trivia::questions::Layout;
use egui::{Button, RichText, Ui};

use super::flag_notes::{self, UploadReview};
use super::keys::{self, QueueStep};
use crate::board::BoardPath;
use crate::board::diff::visible;
use crate::games::trivia::questions::uploads_path;
use crate::games::trivia::uploads::{self, Queue, Remedy, UploadId};
use crate::gui::pages::banks::BulkEdits;
use crate::gui::pages::trivia_common::{category_name, file_problems};
use crate::gui::widgets::{self, Column, Help, QuestionForm, Row, Selection, Table};
use crate::gui::{Cx, Derived, Memo, keyboard};
use crate::words::count;

const COLUMNS: &[Column] = &[
    Column::growing("Question", 1.5),
    Column::fixed("Answer", 96.0),
    Column::fixed("From", 104.0).optional(),
    Column::fixed("Category", 88.0).optional(),
    Column::fixed("Flag", 104.0),
];

/// A narrower page leaves the Skip button out. Its key still works.
const WIDTH_FOR_SKIP: f32 = 470.0;

type Uploads = Vec<(UploadId, Question)>;

#[derive(Default)]
pub struct QueueView {
    /// Done as soon as the flags are known.
    pub approve_unflagged: bool,
    pub bulk_edits: BulkEdits,
    folder: BoardPath,
    layout: Option<Layout>,
    /// Otherwise the queue can only be looked at.
    pub(super) is_writable: bool,
    decoded: Memo<(u64, BoardPath, Option<Layout>), Uploads>,
    pub(super) uploads: Arc<Uploads>,
    reviews: Derived<(u64, BoardPath), HashMap<UploadId, UploadReview>>,
    pub(super) reviews_are_current: bool,
    alias: Option<String>,
    /// The places in `uploads` of those that the alias lets through.
    shown: Vec<usize>,
    /// Of `shown`. It follows `current`, and stays put when that is decided or edited.
    pub(super) selection: Selection,
    current: Option<UploadId>,
    /// So that an upload brought back by undo is selected again: each with the queue's length before.
    pub(super) decided: Vec<(UploadId, usize)>,
    pub(super) form: QuestionForm,
    /// Keys can come faster than frames.
    pub(super) steps: VecDeque<QueueStep>,
}

impl QueueView {
    /// Catches up with the board.
    pub fn follow(&mut self, cx: &Cx<'_>, folder: &BoardPath, queue: Option<&Queue>, is_writable: bool) {
        (self.folder, self.is_writable) = (folder.clone(), is_writable);
        self.layout = queue.map(|queue| queue.file.layout().clone());
        let key = (cx.board.revision(), folder.clone());
        let decode =
            |queue: &Queue| uploads::ids(&queue.file).into_iter().zip(queue.file.questions()).collect();
        let were_selected: Vec<_> = self.selected().map(|(id, _)| id.clone()).collect();
        self.uploads = self
            .decoded
            .get((key.0, folder.clone(), self.layout.clone()), || queue.map(decode).unwrap_or_default());
        self.reviews.get(&cx.ctx(), key.clone(), || {
            let (board, folder) = (cx.board.clone(), folder.clone());
            move || UploadReview::of_all(&board, &folder).unwrap_or_default()
        });
        self.reviews_are_current = self.reviews.is_for(&key);
        self.alias.take_if(|alias| !self.uploads.iter().any(|(_, question)| uploads::is_by(question, alias)));
        let passes =
            |at: &usize| self.alias.as_ref().is_none_or(|alias| uploads::is_by(&self.uploads[*at].1, alias));
        self.shown = (0..self.uploads.len()).filter(passes).collect();

        let row_of = |id: &UploadId| self.shown().position(|(shown, _)| shown == id);
        let undone = self.decided.last().filter(|(_, length)| self.uploads.len() >= *length);
        let last = self.shown.len().saturating_sub(1);
        let row = self.current.as_ref().and_then(row_of).unwrap_or(self.selection.current()).min(last);
        if let Some(undone) = undone.and_then(|(id, _)| row_of(id)) {
            self.decided.pop();
            self.select(undone);
        } else if were_selected.len() > 1 && !self.selected().map(|(id, _)| id).eq(&were_selected) {
            // The selected rows hold other uploads now, which the sysop did not choose.
            self.select(row);
        } else {
            self.selection.follow(row);
        }
        let current = self.current().map(|(id, _)| id.clone());
        if current != self.current {
            // The preview was drawn before this.
            cx.ctx().request_repaint();
        }
        self.current = current;
    }

    pub(super) fn shown(&self) -> impl Iterator<Item = &(UploadId, Question)> {
        self.shown.iter().map(|at| &self.uploads[*at])
    }

    pub(super) fn current(&self) -> Option<&(UploadId, Question)> {
        self.uploads.get(*self.shown.get(self.selection.current())?)
    }

    /// In the file.
    pub(super) fn selected_places(&self) -> BTreeSet<usize> {
        self.selection.rows().into_iter().filter_map(|row| self.shown.get(row).copied()).collect()
    }

    pub(super) fn selected(&self) -> impl Iterator<Item = &(UploadId, Question)> {
        self.selected_places().into_iter().filter_map(|at| self.uploads.get(at))
    }

    pub(super) fn review_of(&self, id: &UploadId) -> Option<&UploadReview> {
        self.reviews.latest()?.get(id)
    }

    pub(super) fn unflagged(&self) -> impl Iterator<Item = &UploadId> {
        self.shown().map(|(id, _)| id).filter(|id| self.review_of(id).is_some_and(UploadReview::is_unflagged))
    }

    pub(super) fn select(&mut self, row: usize) {
        self.selection.select(row.min(self.shown.len().saturating_sub(1)));
        (self.current, self.form) = (None, QuestionForm::default());
    }

    pub fn header_buttons(&mut self, ui: &mut Ui) {
        ui.add_enabled_ui(self.is_writable, |ui| {
            ui.menu_button("More", |ui| self.bulk_edits.buttons(ui, true));
            let button =
                ui.add_enabled(self.unflagged().next().is_some(), Button::new("Approve all unflagged"));
            let help = "Adds every upload in the list that shows nothing in the Flag column to the bank.";
            Help::attach(&button, "Approve all unflagged", help);
            self.approve_unflagged |= button.clicked();
        });
    }

    pub fn alias_filter(&mut self, ui: &mut Ui) {
        let mut callers = BTreeMap::new();
        for (_, question) in self.uploads.iter() {
            callers.entry(question.author.to_lowercase()).or_insert((&question.author, 0)).1 += 1;
        }
        if callers.is_empty() {
            return;
        }
        let option = |(key, (alias, uploads)): (String, (&String, usize))| {
            let alias = if alias.is_empty() { "no alias".to_owned() } else { visible(alias) };
            (Some(key), format!("From {alias} ({uploads})"))
        };
        let options = std::iter::once((None, "Everyone".to_owned())).chain(callers.into_iter().map(option));
        let list = widgets::choice(ui, "From", &mut self.alias, options);
        Help::attach(&list, "From", "Shows one caller's uploads, to approve or reject them together.");
        if list.changed() {
            self.select(0);
            ui.ctx().request_repaint();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, queue: &Queue) {
        if self.alias.is_some() && self.is_writable {
            ui.horizontal(|ui| self.callers_buttons(ui, cx, queue));
        }
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        self.table(ui, &mut body, cx, queue);
        let remedies = [Remedy::Reject, Remedy::Edit, Remedy::Tidy].map(QueueStep::Remedy);
        let skip = (footer.available_width() >= WIDTH_FOR_SKIP).then_some(QueueStep::Skip);
        for step in [QueueStep::Approve].into_iter().chain(remedies).chain(skip) {
            let is_enabled = !self.shown.is_empty() && (self.is_writable || step == QueueStep::Skip);
            self.steps.extend(keys::button(&mut footer, step, is_enabled));
        }
        self.steps.extend(keys::pressed_steps(ui, cx));
        self.take_step(ui, cx, queue);
        if !self.steps.is_empty() {
            keyboard::fall_behind(ui.ctx());
        }

        let selected = self.selected_places();
        self.bulk_edits.show(ui, cx, &uploads_path(cx.board, &self.folder), &selected);
    }

    /// `page` is only for its colours, since the table borrows `ui`.
    fn table(&mut self, page: &Ui, ui: &mut Ui, cx: &Cx<'_>, queue: &Queue) {
        let names = cx.board.category_names(&self.folder).unwrap_or_default();
        let reviews = self.reviews.latest();
        let row = |row: usize| {
            let (id, question) = &self.uploads[self.shown[row]];
            let (text, flags) =
                (visible(&question.text), flag_notes::summary(page, reviews.and_then(|all| all.get(id))));
            let name = format!("{text} From {}. {}", visible(&question.author), flags.text());
            let [alias, category] = [visible(&question.author), category_name(question.category, &names)]
                .map(|text| RichText::new(text).weak());
            let answer = visible(question.answer());
            Row::new(name.trim_end(), [text.into(), answer.into(), alias, category, flags])
        };
        let when_empty = match self.shown.is_empty() && queue.decided() > 0 {
            true => "No uploads are waiting. Save to put your decisions on the board.",
            false => "No uploads are waiting. When a caller writes one, it appears here.",
        };
        let table = Table::new("Uploads", COLUMNS, self.shown.len())
            .tall_rows()
            .select_several()
            .when_empty(when_empty);
        let events = table.show(ui, &mut self.selection, row);
        if events.picked {
            (self.current, self.form) = (None, QuestionForm::default());
        }
        self.steps.extend(events.deleted.then_some(QueueStep::Remedy(Remedy::Reject)));
        self.steps.extend(events.entered.then_some(QueueStep::Remedy(Remedy::Edit)));
    }

    pub fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let (board, folder) = (cx.board, self.folder.clone());
        let path = uploads_path(board, &folder);
        let (Some((id, question)), Some(layout)) = (self.current().cloned(), self.layout.clone()) else {
            return file_problems(ui, cx, &path);
        };
        let (names, selected) =
            (board.category_names(&folder).unwrap_or_default(), self.selection.rows().len());
        let title = match selected {
            1 => format!("Upload {} of {}", self.selection.current() + 1, self.shown.len()),
            _ => format!("{} selected", count(selected, "upload")),
        };
        widgets::form_header(ui, &title, |_| {});
        widgets::form(ui, "upload", |ui| {
            if selected > 1 {
                ui.label("Approve, Reject and Tidy apply to all of them.");
                return;
            }
            let edit = |edited: &Question| Queue::open(board, &folder)?.edit(&id, edited);
            ui.add_enabled_ui(self.is_writable, |ui| {
                self.form.show(ui, cx, &question, (&layout, &names), edit)
            });
            let asked =
                self.review_of(&id).and_then(|review| review.show(ui, &question, &names, self.is_writable));
            if let Some(step) = asked {
                self.steps.push_back(step);
                ui.ctx().request_repaint();
            }
            file_problems(ui, cx, &path);
        });
    }
}
