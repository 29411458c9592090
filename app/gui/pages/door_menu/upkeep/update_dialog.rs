//! An update before it is made: a choice for each file, and the door's test with those choices.

use std::sync::Arc;
use std::time::Duration;

use doorwright_formats::Severity;
use egui::{Context, Ui};

use crate::board::diff::visible;
use crate::board::{Change, Refusal};
use crate::doors::install::{self, Choices, Package};
use crate::doors::test::Tester;
use crate::doors::upkeep::InstalledDoor;
use crate::doors::upkeep::update::{Update, UpdateTest, UpdatedFile};
use crate::dosbox::DosboxSettings;
use crate::gui::widgets::Answer;
use crate::gui::widgets::{PathPrompt, Pick};
use crate::gui::{Cx, Job, theme, widgets};

/// A test begins when the ticking of boxes has paused for this long.
const PAUSE: Duration = Duration::from_millis(600);

pub struct UpdateDialog {
    /// Those that the archive could be for.
    doors: Vec<InstalledDoor>,
    chosen: usize,
    prompt: PathPrompt,
    reading: Option<Job<Result<Package, Refusal>>>,
    package: Option<Arc<Package>>,
    examining: Option<Job<Result<Update, Refusal>>>,
    update: Option<Update>,
    warnings: Vec<String>,
    /// Dropping it ends its DOSBox.
    test: Option<Job<Result<UpdateTest, Refusal>>>,
    /// The results, or why there are none.
    tested: Option<Result<UpdateTest, Refusal>>,
    refusal: Option<Refusal>,
    /// The archive, once the sysop has asked to install it beside the door instead.
    pub second_copy: Option<Package>,
}

impl UpdateDialog {
    /// Without a package, it asks for the archive first.
    pub fn new(doors: Vec<InstalledDoor>, package: Option<Package>) -> Self {
        Self {
            doors,
            chosen: 0,
            prompt: PathPrompt::default(),
            reading: None,
            package: package.map(Arc::new),
            examining: None,
            update: None,
            warnings: Vec::new(),
            test: None,
            tested: None,
            refusal: None,
            second_copy: None,
        }
    }

    pub fn door(&self) -> Option<&InstalledDoor> {
        self.doors.get(self.chosen)
    }

    pub(in super::super) fn show(&mut self, ui: &Ui, cx: &mut Cx<'_>) -> Answer<Change> {
        self.catch_up(ui.ctx(), cx);
        let title = format!("Update {}", visible(self.door().map_or("", |door| &door.title)));
        let (outcome, escaped) = widgets::dialog(ui, &title, 680.0, |ui| {
            if self.package.is_none() {
                ui.label("Give the new version: a ZIP, ARJ or LZH archive, or a folder with its files.");
                if let Some(path) = self.prompt.show(ui, "New version's archive", Pick::File, "Read") {
                    self.refusal = None;
                    self.reading =
                        Some(Job::start(ui.ctx(), move || Package::examine(install::read_archive(&path)?)));
                }
            }
            self.show_update(ui, cx);
            if let Some(refusal) = &self.refusal {
                widgets::error(ui, widgets::with_dos_paths(cx.board, &refusal.to_string()));
            } else if self.reading.is_some() || self.examining.is_some() {
                widgets::note(ui, "Comparing the archive with the door's files…");
            }
            widgets::dialog_buttons(ui, |ui| self.buttons(ui, cx))
        });
        if escaped { Answer::Cancelled } else { outcome }
    }

    fn catch_up(&mut self, ctx: &Context, cx: &Cx<'_>) {
        match Job::finish(&mut self.reading) {
            Some(Ok(package)) => self.package = Some(Arc::new(package)),
            Some(Err(refusal)) => self.refusal = Some(refusal),
            None => {}
        }
        match Job::finish(&mut self.examining) {
            Some(Ok(update)) => {
                self.update = Some(update);
                self.start_test(cx);
            }
            Some(Err(refusal)) => (self.package, self.refusal) = (None, Some(refusal)),
            None => {}
        }
        if let (Some(package), Some(door), None, None) =
            (self.package.clone(), self.door().cloned(), &self.update, &self.examining)
        {
            let board = cx.board.clone();
            self.examining =
                Some(Job::start(ctx, move || Update::examine(&board, &door, &package, &Choices::default())));
        }
        if let Some(tested) = Job::finish(&mut self.test) {
            self.tested = Some(tested);
        }
    }

    fn start_test(&mut self, cx: &Cx<'_>) {
        (self.test, self.tested) = (None, None);
        self.warnings = self.update.as_ref().map(Update::warnings).unwrap_or_default();
        let Some(update) = self.update.clone().filter(Update::changes_any) else { return };
        let (board, setup) = (cx.board.clone(), DosboxSettings::of(cx.preferences));
        let job = Job::stoppable(&cx.ctx(), move |stop| {
            setup.find().map_err(|_| Refusal::new("Doorwright has found no DOSBox to try it in."))?;
            std::thread::sleep(PAUSE);
            update.test(Tester::new(&board, &setup, stop))
        });
        self.test = Some(job);
    }

    fn show_update(&mut self, ui: &mut Ui, cx: &Cx<'_>) {
        if self.doors.len() > 1 {
            let was = self.chosen;
            let label = |door: &InstalledDoor| {
                visible(&format!("{}, in {}", door.title, cx.board.display_path(&door.folder)))
            };
            ui.horizontal(|ui| {
                ui.label("Several doors run this game. Update");
                widgets::choice(
                    ui,
                    "Door to update",
                    &mut self.chosen,
                    self.doors.iter().map(label).enumerate(),
                );
            });
            if self.chosen != was {
                (self.update, self.examining, self.test, self.tested) = (None, None, None, None);
                ui.ctx().request_repaint();
            }
        }
        let Some(update) = &mut self.update else { return };
        ui.label(widgets::bold(visible(&format!(
            "In {}: {}.",
            cx.board.display_path(&update.door.folder),
            update.tally()
        ))));
        if !update.files.is_empty() {
            ui.label("A ticked file follows the new version. The others stay as they are.");
        }
        let (mut is_changed, rows) = (false, update.files.len());
        let (row, room) = (ui.spacing().interact_size.y, ui.ctx().content_rect().height() - 380.0);
        let list = egui::ScrollArea::vertical()
            .max_height(room)
            .min_scrolled_height(room)
            .auto_shrink([false, true]);
        list.show_rows(ui, row, rows, |ui, shown| {
            for file in update.files.iter_mut().skip(shown.start).take(shown.len()) {
                is_changed |= file_row(ui, file);
            }
        });
        if is_changed {
            self.start_test(cx);
        }
        self.warnings.iter().take(3).for_each(|warning| widgets::warning(ui, visible(warning)));
        ui.add_space(theme::GAP);
        self.show_test(ui);
    }

    fn show_test(&mut self, ui: &mut Ui) {
        let colours = theme::colours(ui);
        let untested = |ui: &mut Ui, why: &str| {
            widgets::message(ui, Severity::Note, &format!("The update is untested. {why}"))
        };
        match &self.tested {
            None if self.test.is_none() => {}
            None => drop(ui.horizontal(|ui| {
                ui.spinner();
                ui.label("Testing the new version on a copy of the board…");
                if ui.button("Skip the test").clicked() {
                    (self.test, self.tested) = (None, Some(Err(Refusal::new("You skipped the test."))));
                }
            })),
            Some(Err(why)) => untested(ui, &why.to_string()),
            Some(Ok(UpdateTest { results, new_fault })) => {
                match (new_fault, results.iter().find(|result| !result.works())) {
                    (Some(fault), _) => {
                        ui.label(
                            widgets::bold("✕ The door fails its test with this update").color(colours.error),
                        );
                        ui.label(visible(fault));
                    }
                    (None, Some(result)) if result.fails() => {
                        widgets::warning(ui, visible(&result.message()))
                    }
                    (None, Some(result)) => untested(ui, &result.message()),
                    (None, None) if results.is_empty() => {
                        untested(ui, "Doorwright does not know how to start the door.")
                    }
                    (None, None) => drop(ui.label(
                        widgets::bold("✓ The new version played on a copy of the board").color(colours.good),
                    )),
                }
            }
        }
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &Cx<'_>) -> Answer<Change> {
        let mut outcome = Answer::Waiting;
        if let Some(update) = &self.update {
            let button = match &self.tested {
                Some(Ok(UpdateTest { new_fault: Some(_), .. })) => egui::Button::new("Update anyway"),
                _ => widgets::primary_button(ui, "Update"),
            };
            if ui.add_enabled(self.tested.is_some(), button).clicked() {
                match update.change(cx.board) {
                    Ok(change) => outcome = Answer::Given(change),
                    Err(refusal) => (self.update, self.refusal) = (None, Some(refusal)),
                }
            }
        }
        if let Some(package) = &self.package
            && ui.button("Install a second copy instead").clicked()
        {
            self.second_copy = Some(Package::clone(package));
        }
        if ui.button("Cancel").clicked() { Answer::Cancelled } else { outcome }
    }
}

/// True if its box was ticked or cleared.
fn file_row(ui: &mut Ui, file: &mut UpdatedFile) -> bool {
    let row = ui.horizontal(|ui| {
        let start = ui.cursor().left();
        let is_changed = ui.checkbox(&mut file.is_replaced, visible(&file.name)).changed();
        ui.add_space((start + 220.0 - ui.cursor().left()).max(0.0));
        ui.weak(format!("{}: {}", file.action(), file.standing.in_words()));
        is_changed
    });
    row.inner
}
