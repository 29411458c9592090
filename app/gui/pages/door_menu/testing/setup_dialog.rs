//! A door's own setup program, running on a copy, and then what it changed.

use std::time::Duration;

use doorwright_formats::Severity;
use egui::Ui;

use crate::board::{Board, BoardPath, Change, Refusal};
use crate::doors::test;
use crate::dosbox::{DosboxSettings, Event, Plan, Session, WrittenFile};
use crate::gui::{Cx, widgets};

pub struct SetupDialog {
    name: String,
    /// What the program will ask for.
    values: String,
    /// The board with a door that is not installed yet. What the sysop keeps then goes to `kept`.
    proposed: Option<Board>,
    pub kept: Option<Change>,
    session: Session,
    /// `None` while the program runs.
    ended: Option<Ended>,
}

struct Ended {
    /// Whether the program came to its own end, and so has written its files whole.
    is_finished: bool,
    has_failed: bool,
    last_screen: String,
    /// Each with whether to keep it.
    files: Vec<(WrittenFile, bool)>,
}

impl SetupDialog {
    pub fn start(cx: &Cx<'_>, program: &BoardPath, proposed: Option<Board>) -> Result<Self, Refusal> {
        let board = proposed.as_ref().unwrap_or(cx.board);
        let (plan, window) = (Plan::for_setup_program(board, program)?, cx.ctx());
        let session = Session::start(board.clone(), plan, DosboxSettings::of(cx.preferences), move || {
            window.request_repaint()
        });
        Ok(Self {
            name: program.dos_name(),
            values: test::setup_values(board),
            proposed,
            kept: None,
            session,
            ended: None,
        })
    }

    /// False once it is closed.
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx<'_>) -> bool {
        if let Err(refusal) = self.catch_up(cx) {
            cx.refuse(refusal);
            return false;
        }
        let (name, session) = (&self.name, &self.session);
        let (is_open, escaped) = widgets::dialog(ui, name, 680.0, |ui| match &mut self.ended {
            Some(ended) => ended.show(ui, self.proposed.as_ref().unwrap_or(cx.board), name, &mut self.kept),
            None => {
                ui.label("The program runs on a copy of the door, in DOSBox's own window. Quit it there to see what it changed.");
                ui.label(widgets::bold(&self.values));
                if widgets::dialog_buttons(ui, |ui| ui.button("Stop").clicked()) {
                    session.stop();
                }
                true
            }
        });
        if let Some(change) = self.kept.take_if(|_| self.proposed.is_none()) {
            return !cx.apply(Ok(change));
        }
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
            let recording = &evidence.recording;
            let has_failed = recording.exit_code() != Some(0);
            let at_exit = recording.programs.last().map(|program| &program.screen);
            let last_screen =
                at_exit.filter(|screen| !screen.is_empty()).unwrap_or(&recording.screen).clone();
            let files = evidence.written.into_iter().map(|file| (file, is_finished)).collect();
            self.ended = Some(Ended { is_finished, has_failed, last_screen, files });
        }
        Ok(())
    }
}

impl Ended {
    fn show(&mut self, ui: &mut Ui, board: &Board, name: &str, to_keep: &mut Option<Change>) -> bool {
        if (self.has_failed || self.files.is_empty()) && !self.last_screen.trim().is_empty() {
            ui.label("This was the program's last screen:");
            ui.label(egui::RichText::new(self.last_screen.trim_end()).monospace().small());
        }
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
        let change = test::setup_change(board, name, &kept);
        if let Err(refusal) = &change {
            widgets::message(ui, Severity::Error, &refusal.to_string());
        }
        widgets::dialog_buttons(ui, |ui| {
            let can_keep = change.is_ok() && !kept.is_empty();
            let is_kept = ui.add_enabled(can_keep, widgets::primary_button(ui, "Keep the changes")).clicked();
            *to_keep = change.ok().filter(|_| is_kept);
            !(ui.button("Throw them away").clicked() || is_kept)
        })
    }
}
