//! The import dialog: a file, where its categories go, and what would be added.

mod columns;
mod details;
mod footer;
mod mapping;
mod outcomes;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use doorwright_formats::Severity;
use doorwright_formats::trivia::banks::{Bank, Columns, Encoding};
use egui::{Ui, UiBuilder, vec2};

use self::columns::{Closed, ColumnsForm};
use self::details::RowDetails;
use self::outcomes::{Outcomes, Tab};
use super::export::save_questions;
use crate::board::{BoardPath, Refusal};
use crate::games::trivia::duplicates::Progress;
use crate::games::trivia::import::{self, Choices, Exported, Plan};
use crate::games::trivia::questions::{bank_path, writable};
use crate::gui::pages::trivia_common::offer_layout;
use crate::gui::widgets::{self, PathPrompt, Pick, Selection};
use crate::gui::{Cx, Derived, Job, theme};
use crate::words::count;

/// The height of the title, the file, the notice and the buttons, with the margins around them.
const OTHER_ROWS: f32 = 260.0;

#[derive(Default)]
pub struct ImportDialog {
    prompt: PathPrompt,
    file: Option<PathBuf>,
    encoding: Encoding,
    /// As the sysop has assigned them.
    columns: Option<Columns>,
    columns_form: Option<ColumnsForm>,
    loading: Option<Job<Result<Source, Refusal>>>,
    source: Option<Result<Source, Refusal>>,
    choices: Choices,
    outcomes: Derived<(u64, Choices), Result<Arc<Outcomes>, Refusal>>,
    tab: Tab,
    /// Shown as soon as it has anything in it.
    next_tab: Option<Tab>,
    selection: Selection,
    details: RowDetails,
    leftovers: Option<widgets::FileSaver<usize>>,
    refusal: Option<Refusal>,
}

#[derive(Clone)]
struct Source {
    bank: Arc<Bank>,
    categories: Arc<[(String, usize)]>,
    by_name: Choices,
}

impl ImportDialog {
    pub fn of(file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..Self::default() }
    }

    /// True when it is finished with.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, folder: &BoardPath) -> bool {
        if let Err(refusal) = writable(cx.board, &bank_path(cx.board, folder)) {
            return offer_layout(ui, cx, folder, &refusal) || widgets::cancel_row(ui);
        }
        let Some(file) = self.file.clone() else {
            ui.label("CSV or TSV, JSON, YAML, lines of Q: and A:, OpenTriviaQA, Good Time Trivia, MoxQuizz, an IRC bot's list, or a spreadsheet of your own questions that you have corrected. You see what would change first.");
            self.file = self.prompt.show(ui, "File to import", Pick::File, "Read");
            widgets::note(ui, "You can also drop the file on the window.");
            return widgets::cancel_row(ui);
        };
        let names = cx.board.category_names(folder).unwrap_or_default();
        self.load(ui, &file, &names);
        self.file_row(ui, &file);
        match self.source.clone() {
            Some(Ok(Source { bank, .. })) if self.columns_form.is_some() => {
                return self.assign_columns(ui, &bank);
            }
            Some(Ok(source)) => return self.body(ui, cx, folder, &source, &names),
            Some(Err(refusal)) => drop(widgets::banner(ui, Severity::Error, &refusal.to_string(), None)),
            None => drop(ui.weak("Reading…")),
        }
        widgets::cancel_row(ui)
    }

    fn load(&mut self, ui: &Ui, file: &Path, names: &[String; 16]) {
        if let Some(source) = Job::finish(&mut self.loading) {
            if let Ok(source) = &source {
                // Another encoding keeps what the sysop has mapped.
                let old = std::mem::replace(&mut self.choices, source.by_name.clone());
                self.choices.categories.extend(old.categories);
                (self.choices.new_names, self.choices.to_uploads) = (old.new_names, old.to_uploads);
                let categories = &source.categories;
                self.choices.categories.retain(|name, _| categories.iter().any(|(own, _)| own == name));
                self.columns_form =
                    source.bank.sheet.as_ref().filter(|sheet| sheet.is_guess).map(ColumnsForm::of);
            }
            (self.source, self.outcomes, self.details) =
                (Some(source), Derived::default(), RowDetails::default());
        } else if self.source.is_none() && self.loading.is_none() {
            let (file, encoding, names) = (file.to_owned(), self.encoding, names.clone());
            let columns = self.columns.clone();
            self.loading = Some(Job::start(ui.ctx(), move || {
                let bank = import::load(&file, encoding, columns.as_ref())?;
                let categories =
                    import::source_categories(&bank).into_iter().map(|(name, size)| (name.to_owned(), size));
                let (mut categories, by_name): (Vec<_>, _) =
                    (categories.collect(), Choices::by_name(&bank, &names));
                // Those that are mapped unasked must be seen.
                categories.sort_by_key(|(name, _)| !by_name.categories.contains_key(name));
                Ok(Source { categories: categories.into(), bank: Arc::new(bank), by_name })
            }));
        }
    }

    /// True when the sysop gives up on the file.
    fn assign_columns(&mut self, ui: &mut Ui, bank: &Bank) -> bool {
        let (Some(form), Some(sheet)) = (&mut self.columns_form, &bank.sheet) else { return false };
        let Some(closed) = form.show(ui, sheet) else { return false };
        self.columns_form = None;
        ui.ctx().request_repaint();
        match closed {
            Closed::With(columns) => (self.columns, self.source) = (Some(columns), None),
            Closed::Unchanged => return sheet.is_guess,
        }
        false
    }

    fn file_row(&mut self, ui: &mut Ui, file: &Path) {
        let about = match &self.source {
            Some(Ok(Source { bank, .. })) if self.columns_form.is_none() => {
                format!("{}, {}", bank.format, count(bank.entries.len(), "question"))
            }
            _ => String::new(),
        };
        let name = |ui: &mut Ui| {
            ui.label(widgets::bold(file.file_name().unwrap_or_default().to_string_lossy()));
            ui.weak(about);
        };
        widgets::sides(ui, name, |ui| {
            if let Some(Ok(Source { bank, .. })) = &self.source
                && let Some(sheet) = &bank.sheet
                && ui.add_enabled(self.columns_form.is_none(), egui::Button::new("Columns…")).clicked()
            {
                self.columns_form = Some(ColumnsForm::of(sheet));
            }
            ui.weak("Encoding");
            if widgets::encoding(ui, &mut self.encoding).changed() {
                (self.source, self.loading) = (None, None);
            }
            if ui.button("Another file").clicked() {
                *self = Self { prompt: std::mem::take(&mut self.prompt), ..Self::default() };
            }
        });
    }

    fn body(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        folder: &BoardPath,
        source: &Source,
        names: &[String; 16],
    ) -> bool {
        let key = (cx.board.revision(), self.choices.clone());
        let judging = || {
            let (board, folder, bank, choices) =
                (cx.board.clone(), folder.clone(), source.bank.clone(), key.1.clone());
            move |progress: Progress| {
                let plan = Plan::new(&board, &folder, &bank, &choices, progress)?;
                Ok(Arc::new(Outcomes::new(plan, bank)))
            }
        };
        let judged = self.outcomes.get_with_progress(ui.ctx(), key.clone(), judging).cloned();
        let (ready, failure) = judged.map_or((None, None), |judged| (judged.clone().ok(), judged.err()));
        let height = (ui.ctx().content_rect().height() - OTHER_ROWS).clamp(240.0, 680.0);
        let (_, room) = ui.allocate_space(vec2(ui.available_width(), height));
        let (left, right) = room.split_left_right_at_x(room.left() + mapping::WIDTH);
        let mut left = ui.new_child(UiBuilder::new().id_salt("mapping").max_rect(left));
        mapping::show(&mut left, &source.categories, &mut self.choices, names);
        let names = &self.choices.names_after(names);
        if let Some(outcomes) = &ready {
            let right =
                UiBuilder::new().id_salt("outcomes").max_rect(right.with_min_x(right.left() + theme::GAP));
            self.outcomes(&mut ui.new_child(right), outcomes, names);
        }
        self.notice(ui, source, self.refusal.as_ref().or(failure.as_ref()), ready.as_deref());
        if let (Some(saver), Some(outcomes)) = (&mut self.leftovers, ready.clone()) {
            let leftovers = move || Ok(Exported::leftovers(&outcomes.source, &outcomes.plan));
            let is_saved = save_questions(ui, cx, saver, "leftovers.csv", leftovers);
            self.leftovers
                .take_if(|_| is_saved || widgets::dialog_buttons(ui, |ui| ui.button("Back").clicked()));
            return false;
        }
        let is_current = self.outcomes.is_for(&key) && key.1 == self.choices;
        widgets::dialog_buttons(ui, |ui| self.buttons(ui, cx, folder, ready.as_deref(), is_current))
    }

    fn outcomes(&mut self, ui: &mut Ui, outcomes: &Outcomes, names: &[String; 16]) {
        let before = self.tab;
        self.tab = self.next_tab.take_if(|tab| !outcomes.listed(*tab).is_empty()).unwrap_or(self.tab);
        outcomes.tabs(ui, &mut self.tab);
        if self.tab != before {
            self.selection.select(0);
        }
        let details_height =
            if matches!(self.tab, Tab::Misfits | Tab::Proposed | Tab::NeedChoices) { 280.0 } else { 160.0 };
        let table_height = (ui.available_height() - details_height).max(ui.available_height() * 0.28);
        let is_deleted = outcomes.table(ui, self.tab, &mut self.selection, table_height);
        if let Some(at) = outcomes.listed(self.tab).get(self.selection.current()) {
            let has_rows = !matches!(self.tab, Tab::Missing | Tab::Unreadable);
            if is_deleted && has_rows && outcomes.plan.rows[*at].is_written() {
                self.choices.left_out.insert(*at);
            }
            let (mut body, mut footer) = widgets::body_and_footer(ui);
            widgets::form(&mut body, "details", |ui| {
                self.details.show((ui, &mut footer), outcomes, (self.tab, *at), &mut self.choices, names);
            });
        }
    }
}
