//! A door's own setup program, running on a copy, and then what it changed.

use std::time::Duration;

use doorwright_formats::Severity;
use egui::Ui;

use crate::board::{BoardPath, Refusal};
use crate::doors::test;
use crate::dosbox::{DosboxSettings, Event, Plan, Session, WrittenFile};
use crate::gui::{Cx, widgets};

pub(super) struct SetupDialog {
    name: String,
    session: Session,
    /// `None` while the program runs.
    ended: Option<Ended>,
}

struct Ended {
    /// Whether the program came to its own end, and so has written its files whole.
    is_finished: bool,
    /// Each with whether to keep it.
    files: Vec<(WrittenFile, bool)>,
}

impl SetupDialog {
    pub fn start(cx: &Cx<'_>, program: &BoardPath) -> Result<Self, Refusal> {
        let (plan, window) = (Plan::for_setup_program(cx.board, program)?, cx.ctx());
        let session = Session::start(cx.board.clone(), plan, DosboxSettings::of(cx.preferences), move || {
            window.request_repaint()
        });
        Ok(Self { name: program.dos_name(), session, ended: None })
    }

    /// False once it is closed.
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx<'_>) -> bool {
        if let Err(refusal) = self.catch_up(cx) {
            cx.refuse(refusal);
            return false;
        }
        let (name, session) = (&self.name, &self.session);
        let (is_open, escaped) = widgets::dialog(ui, name, 560.0, |ui| match &mut self.ended {
            Some(ended) => ended.show(ui, cx, name),
            None => {
                ui.label("The program runs on a copy of the door, in DOSBox's own window. Quit it there to see what it changed.");
                if widgets::dialog_buttons(ui, |ui| ui.button("Stop").clicked()) {
                    session.stop();
                }
                true
            }
        });
        is_open && !(escaped && self.ended.is_some())
    }

    fn catch_up(&mut self, cx: &mut Cx<'_>) -> Result<(), Refusal> {
        while let Some(event) = self.session.next_event(Duration::ZERO) {
            let Event::Ended(report) = event else { continue };
            let evidence = report?.evidence;
            let is_finished = evidence.recording.has_finished;
            for file in evidence.written.iter().filter_map(|file| test::board_path_of(cx.board, file)) {
                cx.follow(&file);
            }
            let files = evidence.written.into_iter().map(|file| (file, is_finished)).collect();
            self.ended = Some(Ended { is_finished, files });
        }
        Ok(())
    }
}

impl Ended {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, name: &str) -> bool {
        if self.files.is_empty() {
            ui.label("The program changed no file.");
            return !widgets::dialog_buttons(ui, |ui| {
                widgets::focus_by_default(ui.add(widgets::primary_button(ui, "Close"))).clicked()
            });
        }
        ui.label("The program made these changes on the copy. Those that you keep are saved with your other edits.");
        if !self.is_finished {
            widgets::message(
                ui,
                Severity::Warning,
                "The program was stopped before its end, so a file may be incomplete.",
            );
        }
        widgets::dialog_body(ui, |ui| {
            self.files.iter_mut().for_each(|(file, is_kept)| drop(ui.checkbox(is_kept, file.summary())));
        });
        let kept: Vec<_> = self.files.iter().filter(|(_, is_kept)| *is_kept).map(|(file, _)| file).collect();
        let change = test::setup_change(cx.board, name, &kept);
        if let Err(refusal) = &change {
            widgets::message(ui, Severity::Error, &refusal.to_string());
        }
        widgets::dialog_buttons(ui, |ui| {
            let can_keep = change.is_ok() && !kept.is_empty();
            let is_kept = ui.add_enabled(can_keep, widgets::primary_button(ui, "Keep the changes")).clicked()
                && cx.apply(change);
            !(ui.button("Throw them away").clicked() || is_kept)
        })
    }
}
