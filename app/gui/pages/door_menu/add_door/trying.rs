//! Trying the new door on a copy of the board: the attempts as they run, and then its first screen.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use doorwright_formats::Severity;
use egui::Ui;

use super::review::Review;
use crate::board::diff::visible;
use crate::doors::install::{self, Choices, Package, Trial};
use crate::doors::test::{Attempt, Tester};
use crate::dosbox::DosboxSettings;
use crate::gui::{Cx, Job, theme, widgets};
use crate::words::count;

/// A search begins when typing has paused for this long.
const PAUSE: Duration = Duration::from_millis(400);
const NARROWEST_PICTURE: f32 = 200.0;

/// One search. Dropping it ends its DOSBox.
pub(super) struct Trying {
    choices: Choices,
    job: Option<Job<Result<Trial, String>>>,
    news: mpsc::Receiver<Attempt>,
    attempts: Vec<Attempt>,
    /// Once it has ended: what it found, or why the door is untested.
    ended: Option<Result<Arc<Trial>, String>>,
}

/// Without what only the menu shows.
fn deciding(choices: &Choices) -> Choices {
    Choices { title: None, access: None, section: None, ..choices.clone() }
}

impl Trying {
    pub fn start(cx: &Cx<'_>, package: Arc<Package>, choices: Choices) -> Self {
        let (board, setup, ctx) = (cx.board.clone(), DosboxSettings::of(cx.preferences), cx.ctx());
        let ((sender, news), key) = (mpsc::channel(), deciding(&choices));
        let job = Job::stoppable(&cx.ctx(), move |stop| {
            setup.find().map_err(|_| "Doorwright has found no DOSBox to try it in.".to_owned())?;
            std::thread::sleep(PAUSE);
            let tell = |attempt: &Attempt| {
                let _ = sender.send(attempt.clone());
                ctx.request_repaint();
            };
            let is_stopped = || stop.load(Ordering::SeqCst);
            let tester = Tester::new(&board, &setup, stop);
            let trial = (!is_stopped()).then(|| install::try_out(tester, &package, &choices, &tell));
            let trial = trial.filter(|_| !is_stopped()).ok_or("You stopped the search.")?;
            trial.map_err(|declined| declined.reason.to_string())
        });
        Self { choices: key, job: Some(job), news, attempts: Vec::new(), ended: None }
    }

    pub fn is_for(&self, choices: &Choices) -> bool {
        self.choices == deciding(choices)
    }

    pub fn catch_up(&mut self) {
        self.attempts.extend(self.news.try_iter());
        if let Some(ended) = Job::finish(&mut self.job) {
            self.ended = Some(ended.map(Arc::new));
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn trial(&self) -> Option<&Arc<Trial>> {
        self.ended.as_ref()?.as_ref().ok()
    }

    /// True if the sysop asks for the door's setup program.
    pub fn show(&mut self, ui: &mut Ui, review: &Review) -> bool {
        let colours = theme::colours(ui);
        let mut wants_setup = false;
        match self.ended.clone() {
            None => {
                ui.horizontal(|ui| {
                    ui.spinner();
                    ui.label(widgets::bold("Trying the door on a copy of the board…"));
                    if ui.button("Stop").clicked() {
                        self.job.iter().for_each(Job::stop);
                    }
                });
                self.show_attempts(ui);
            }
            Some(Err(reason)) => {
                widgets::message(ui, Severity::Note, &format!("The door is untested. {reason}"))
            }
            Some(Ok(trial)) => {
                if trial.plays() {
                    ui.label(widgets::bold("✓ It played on a copy of the board").color(colours.good));
                } else if let Some(step) = &review.next_step {
                    ui.label(widgets::bold("✕ It does not play yet").color(colours.error));
                    ui.label(visible(&step.words));
                    let setup = review.setup.as_ref().map(|command| format!("Run {}", visible(command)));
                    wants_setup = setup.is_some_and(|label| ui.button(label).clicked());
                } else if let Some(reason) = trial.why_untested() {
                    widgets::message(ui, Severity::Note, &format!("The door is untested. {reason}"));
                }
                let warnings: BTreeSet<_> =
                    trial.results.iter().flat_map(|result| &result.warnings).collect();
                warnings.iter().for_each(|warning| widgets::warning(ui, visible(warning)));
                if self.attempts.len() > 1 {
                    ui.collapsing(count(self.attempts.len(), "attempt"), |ui| self.show_attempts(ui));
                }
            }
        }
        ui.add_space(theme::GAP);
        wants_setup
    }

    /// As large as the room that is left in view.
    pub fn show_first_screen(&self, ui: &mut Ui) {
        let Some(screen) = self.trial().and_then(|trial| trial.results.first()?.first_screen()) else {
            return;
        };
        let [width, height] = screen.pixel_size().map(|pixels| pixels as f32);
        let room = ui.clip_rect().height() - ui.min_rect().height() - 2.0 * theme::GAP;
        ui.scope(|ui| {
            ui.set_max_width((room * width / height).max(NARROWEST_PICTURE).min(ui.available_width()));
            widgets::screen_picture(ui, "The door's first screen", &screen);
        });
    }

    fn show_attempts(&self, ui: &mut Ui) {
        for Attempt { tried, failure } in &self.attempts {
            ui.label(format!("{} {}", if failure.is_some() { "✕" } else { "✓" }, visible(tried)));
            failure.iter().for_each(|failure| drop(widgets::note(ui, visible(failure))));
        }
    }
}
