//! The import dialog: a file, where its categories go, and what would be added.

mod details;
mod mapping;
mod outcomes;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use doorwright_formats::Severity;
use doorwright_formats::trivia::banks::{Bank, Encoding};
use egui::{Ui, UiBuilder, vec2};

use self::details::Details;
use self::outcomes::{Outcomes, Tab};
use super::export::FileSaver;
use crate::board::diff::count;
use crate::board::{BoardPath, Refusal};
use crate::games::trivia::duplicates::Progress;
use crate::games::trivia::import::{self, Choices, Exported, Plan};
use crate::games::trivia::questions::{bank_path, writable};
use crate::gui::pages::trivia_common::offer_layout;
use crate::gui::widgets::{self, Help, PathPrompt, Pick, Selection};
use crate::gui::{Cx, Derived, Job, theme};

/// Each label, with what a sysop knows it as.
const ENCODINGS: [(&str, &str); 8] = [
    ("utf-8", "UTF-8"),
    ("windows-1252", "Windows, Western (1252)"),
    ("cp437", "DOS (437)"),
    ("windows-1250", "Windows, Central European (1250)"),
    ("windows-1251", "Windows, Cyrillic (1251)"),
    ("macintosh", "Mac Roman"),
    ("utf-16le", "UTF-16, little-endian"),
    ("utf-16be", "UTF-16, big-endian"),
];
/// The height of the title, the file, the notice and the buttons, with the margins around them.
const OTHER_ROWS: f32 = 260.0;

#[derive(Default)]
pub struct ImportDialog {
    prompt: PathPrompt,
    file: Option<PathBuf>,
    encoding: Encoding,
    loading: Option<Job<Result<Source, Refusal>>>,
    source: Option<Result<Source, Refusal>>,
    choices: Choices,
    outcomes: Derived<(u64, Choices), Arc<Result<Outcomes, Refusal>>>,
    tab: Tab,
    /// Shown as soon as it has anything in it.
    next_tab: Option<Tab>,
    selection: Selection,
    details: Details,
    leftovers: Option<FileSaver>,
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
            return offer_layout(ui, cx, folder, &refusal) || cancel_button(ui);
        }
        let Some(file) = self.file.clone() else {
            ui.label("Open Trivia DB, OpenTriviaQA, Good Time Trivia, MoxQuizz, an IRC bot's list, CSV or TSV, or a spreadsheet of your own questions that you have corrected. You see what would change first.");
            self.file = self.prompt.show(ui, "File to import", Pick::File, "Read");
            widgets::note(ui, "You can also drop the file on the window.");
            return cancel_button(ui);
        };
        let names = cx.board.category_names(folder).unwrap_or_default();
        self.load(ui, &file, &names);
        self.file_row(ui, &file);
        match self.source.clone() {
            Some(Ok(source)) => return self.body(ui, cx, folder, &source, &names),
            Some(Err(refusal)) => drop(widgets::banner(ui, Severity::Error, &refusal.to_string(), None)),
            None => drop(ui.weak("Reading…")),
        }
        cancel_button(ui)
    }

    fn load(&mut self, ui: &Ui, file: &Path, names: &[String; 16]) {
        if let Some(source) = Job::finish(&mut self.loading) {
            if let Ok(source) = &source {
                // Another encoding keeps what the sysop has mapped.
                let old = std::mem::replace(&mut self.choices, source.by_name.clone());
                self.choices.categories.extend(old.categories);
                self.choices.new_names = old.new_names;
            }
            (self.source, self.outcomes, self.details) =
                (Some(source), Derived::default(), Details::default());
        } else if self.source.is_none() && self.loading.is_none() {
            let (file, encoding, names) = (file.to_owned(), self.encoding, names.clone());
            self.loading = Some(Job::start(ui.ctx(), move || {
                let bank = import::load(&file, encoding)?;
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

    fn file_row(&mut self, ui: &mut Ui, file: &Path) {
        let about = match &self.source {
            Some(Ok(Source { bank, .. })) => {
                format!("{}, {}", bank.format, count(bank.entries.len(), "question"))
            }
            _ => String::new(),
        };
        let name = |ui: &mut Ui| {
            ui.add(
                egui::Label::new(widgets::bold(file.file_name().unwrap_or_default().to_string_lossy()))
                    .truncate(),
            );
            ui.weak(about);
        };
        widgets::sides(ui, name, |ui| {
            ui.weak("Encoding");
            let options =
                ENCODINGS.iter().filter_map(|(label, name)| Some((label.parse().ok()?, (*name).to_owned())));
            let picked = widgets::choice(ui, "Encoding", &mut self.encoding, options);
            Help::attach(
                &picked,
                "Encoding",
                "How the file stores accents. A byte order mark in the file overrides this.",
            );
            if picked.changed() {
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
                Arc::new(
                    Plan::new(&board, &folder, &bank, &choices, progress)
                        .map(|plan| Outcomes::new(plan, bank)),
                )
            }
        };
        let judged = self.outcomes.get_with_progress(ui.ctx(), key.clone(), judging).cloned();
        let ready = judged.as_deref().and_then(|judged| judged.as_ref().ok());
        let height = (ui.ctx().content_rect().height() - OTHER_ROWS).clamp(240.0, 680.0);
        let (_, room) = ui.allocate_space(vec2(ui.available_width(), height));
        let (left, right) = room.split_left_right_at_x(room.left() + mapping::WIDTH);
        let mut left = ui.new_child(UiBuilder::new().id_salt("mapping").max_rect(left));
        mapping::show(&mut left, &source.categories, &mut self.choices, names);
        let names = &self.choices.names_after(names);
        if let Some(outcomes) = ready {
            let right = right.with_min_x(right.left() + theme::GAP);
            self.outcomes(
                &mut ui.new_child(UiBuilder::new().id_salt("outcomes").max_rect(right)),
                outcomes,
                names,
            );
        }
        let refusal = self.refusal.as_ref().or(judged.as_deref().and_then(|judged| judged.as_ref().err()));
        self.notice(ui, source, refusal, ready);
        let current = ready.filter(|_| self.outcomes.is_for(&key) && key.1 == self.choices);
        match &mut self.leftovers {
            Some(saver) => {
                let leftovers = || {
                    let judged = judged.clone();
                    move || match judged.as_deref() {
                        Some(Ok(outcomes)) => Ok(Exported::leftovers(&outcomes.source, &outcomes.plan)),
                        _ => Err(Refusal::new("The file has not been read yet.")),
                    }
                };
                let is_saved = saver.show(ui, cx, "leftovers.csv", leftovers);
                self.leftovers
                    .take_if(|_| is_saved || widgets::dialog_buttons(ui, |ui| ui.button("Back").clicked()));
                false
            }
            None => widgets::dialog_buttons(ui, |ui| self.buttons(ui, cx, folder, ready, current)),
        }
    }

    fn outcomes(&mut self, ui: &mut Ui, outcomes: &Outcomes, names: &[String; 16]) {
        let before = self.tab;
        self.tab = self.next_tab.take_if(|tab| !outcomes.listed(*tab).is_empty()).unwrap_or(self.tab);
        outcomes.tabs(ui, &mut self.tab);
        if self.tab != before {
            self.selection.select(0);
        }
        let details_height = if matches!(self.tab, Tab::Misfits | Tab::Proposed) { 280.0 } else { 160.0 };
        let table_height = (ui.available_height() - details_height).max(ui.available_height() * 0.28);
        outcomes.table(ui, self.tab, &mut self.selection, table_height);
        if let Some(at) = outcomes.listed(self.tab).get(self.selection.current()) {
            let (mut body, mut footer) = widgets::body_and_footer(ui);
            widgets::form(&mut body, "details", |ui| {
                self.details.show((ui, &mut footer), outcomes, (self.tab, *at), &mut self.choices, names);
            });
        }
    }

    /// What to know before applying. It keeps its height, so that the buttons stay where they are.
    fn notice(&self, ui: &mut Ui, source: &Source, refusal: Option<&Refusal>, ready: Option<&Outcomes>) {
        let (_, room) = ui.allocate_space(vec2(ui.available_width(), 40.0));
        widgets::scroll(&mut ui.new_child(UiBuilder::new().max_rect(room)), "notice", |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            refusal.iter().for_each(|refusal| widgets::message(ui, Severity::Error, &refusal.to_string()));
            let warnings = ready
                .iter()
                .flat_map(|outcomes| outcomes.wrong_encoding.iter().chain(&outcomes.plan.warnings));
            warnings.for_each(|warning| widgets::message(ui, Severity::Warning, warning));
            let unmapped =
                source.categories.iter().filter(|(name, _)| !self.choices.categories.contains_key(name));
            if let left_out @ 1.. = unmapped.map(|(_, size)| size).sum::<usize>() {
                ui.weak(format!("{} in categories that are left out", count(left_out, "question")));
            }
        });
    }

    /// `current` is `ready`, unless that is about to be replaced. True when the dialog is finished with.
    fn buttons(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        folder: &BoardPath,
        ready: Option<&Outcomes>,
        current: Option<&Outcomes>,
    ) -> bool {
        self.outcomes.progress_bar(ui, "Looking for duplicates");
        if let mendable @ 1.. = ready.map_or(0, |outcomes| outcomes.mendable) {
            let all = ui.button(format!("Use {}", count(mendable, "proposal")));
            let about = "Wrong choices that are missing or too long are taken from like answers in the same category.";
            if all.on_hover_text(about).clicked() {
                (self.choices.takes_proposals, self.next_tab) = (true, Some(Tab::Proposed));
            }
        } else if self.choices.takes_proposals && ui.button("Take back the proposals").clicked() {
            self.choices.takes_proposals = false;
        }
        if ready.is_some_and(|outcomes| outcomes.leftovers > 0) && ui.button("Save the leftovers…").clicked()
        {
            self.leftovers = Some(FileSaver::default());
        }
        let [added, changed] =
            [Tab::New, Tab::Changed].map(|tab| ready.map_or(0, |ready| ready.listed(tab).len()));
        let text = match (added, changed) {
            (_, 0) => format!("Add {}", count(added, "question")),
            (0, _) => format!("Change {}", count(changed, "question")),
            _ => format!("Add {added} and change {changed}"),
        };
        let button = widgets::primary_button(ui, &text);
        if ui.add_enabled(current.is_some() && added + changed > 0, button).clicked()
            && let Some(outcomes) = current
        {
            self.refusal =
                outcomes.plan.change(cx.board, folder).and_then(|change| cx.try_apply(&change)).err();
            return self.refusal.is_none();
        }
        ui.button("Cancel").clicked()
    }
}

fn cancel_button(ui: &mut Ui) -> bool {
    widgets::dialog_buttons(ui, |ui| ui.button("Cancel").clicked())
}
