//! A real door in the pane: its screen while it runs, and the report afterwards.

use std::mem::{Discriminant, discriminant};
use std::time::Duration;

use doorwright_formats::Severity;
use egui::{Context, Ui};

use super::controls;
use super::display::{Display, title_row};
use crate::board::Board;
use crate::doors::test::Diagnosis;
use crate::dosbox::{DosboxSettings, Ending, Event, Mode, Plan, Report, Session};
use crate::gui::{Cx, widgets};
use crate::preview::ScreenSource;
use crate::screen::{ModemLine, Screen, Terminal};
use crate::simulation::{Key, PreviewTarget};

const MARK: &str = "real, under DOSBox";
/// Seconds of silence after which the sysop is told that the door may be stuck.
const SUSPICIOUS: f64 = 5.0;
const MOST_FILES_SHOWN: usize = 50;

pub(super) enum Next {
    Stay,
    Again,
    Leave,
}

pub(super) struct RealDoor {
    title: String,
    mode: Mode,
    /// Whether it is a door, rather than a tool that gets no drop file.
    is_door: bool,
    /// The kind of preview that it was started from.
    origin: Discriminant<PreviewTarget>,
    session: Session,
    line: ModemLine,
    /// The window's time when the line last moved.
    carried: f64,
    started: bool,
    /// Since when the door has owed the caller a first byte or an answer.
    awaited: Option<f64>,
    board: Board,
    ended: Option<Result<Box<Report>, String>>,
    diagnosis: Option<Diagnosis>,
}

impl RealDoor {
    pub fn start(cx: &Cx<'_>, plan: Plan, preview_target: &PreviewTarget) -> Self {
        let (board, window, setup) = (cx.board, cx.ctx(), DosboxSettings::of(cx.preferences));
        Self {
            title: match &plan.node {
                Some(node) => format!("{} on node {}", plan.title, node.number),
                None => plan.title.clone(),
            },
            mode: plan.mode,
            is_door: !plan.drop_files.is_empty(),
            origin: discriminant(preview_target),
            session: Session::start(board.clone(), plan, setup, move || window.request_repaint()),
            line: ModemLine::new(Terminal::live()),
            carried: cx.ctx().input(|input| input.time),
            started: false,
            awaited: None,
            board: board.clone(),
            ended: None,
            diagnosis: None,
        }
    }

    /// Whether the run is over and the sysop has moved on to another kind of preview.
    pub fn is_left_behind(&self, preview_target: &PreviewTarget) -> bool {
        self.ended.is_some() && self.origin != discriminant(preview_target)
    }

    fn catch_up(&mut self, ctx: &Context, baud: Option<u32>) {
        let time = ctx.input(|input| input.time);
        self.line.carry(Duration::from_secs_f64((time - self.carried).max(0.0)), baud);
        self.carried = time;
        while let Some(event) = self.session.next_event(Duration::ZERO) {
            match event {
                Event::Started => {
                    (self.started, self.awaited, self.line) =
                        (true, Some(time), ModemLine::new(Terminal::live()))
                }
                Event::Output(bytes) => {
                    self.line.send(&bytes);
                    self.awaited = None;
                }
                Event::Ended(report) => {
                    self.diagnosis =
                        report.as_ref().ok().and_then(|report| Diagnosis::of_run(&self.board, report));
                    self.ended = Some(report.map_err(|error| error.to_string()));
                }
            }
        }
        self.line.carry(Duration::ZERO, baud);
        if self.line.is_busy() {
            super::repaint_in(ctx, Duration::from_millis(25));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, display: &mut Display) -> Next {
        self.catch_up(ui.ctx(), display.baud);
        let (mut next, mut chosen) = (Next::Stay, None);
        // A blank screen would only push the explanation out of sight.
        let has_screen = self.mode == Mode::Caller
            && (self.ended.is_none() || self.scrollback() > 0 || !self.screen(0).text().trim().is_empty());
        title_row(ui, &format!("{}, {MARK}", self.title), |ui| {
            if self.ended.is_none() {
                if ui.add(widgets::primary_button(ui, "Stop")).clicked() {
                    self.session.stop();
                }
            } else if ui.button("Back to the simulation").clicked() {
                next = Next::Leave;
            } else if self.is_door && ui.button("Run again").clicked() {
                next = Next::Again;
            }
            if has_screen {
                widgets::menu(ui, controls::MORE, |ui| chosen = display.menu(ui, self));
            }
        });
        if has_screen {
            display.screen(ui, self, MARK);
        } else {
            (display.wants_keys, display.fills_window) = (false, false);
        }
        match &self.ended {
            None => self.progress(ui),
            Some(Ok(found)) => report(ui, found, self.diagnosis.as_ref()),
            Some(Err(reason)) => drop(widgets::banner(ui, Severity::Error, reason, None)),
        }
        display.act(ui, cx, self, chosen);
        if !matches!(next, Next::Stay) {
            ui.ctx().request_repaint();
        }
        next
    }

    fn progress(&self, ui: &mut Ui) {
        let silence = self.awaited.map(|since| self.carried - since);
        let state = match self.mode {
            _ if !self.started => "Copying the door's folders.",
            Mode::Local => {
                let text =
                    "DOSBox has a window of its own. Close it, or press Stop, to see what was written.";
                widgets::banner(ui, Severity::Note, text, None);
                return;
            }
            Mode::Caller | Mode::Console => "Running on a scratch copy.",
        };
        controls::note(ui, Some(state.to_owned()), "Click the screen or press F6 to type.");
        match silence {
            Some(silence) if silence < SUSPICIOUS => {
                super::repaint_in(ui.ctx(), Duration::from_secs_f64(SUSPICIOUS - silence));
            }
            Some(_) => {
                let text = "The door is not answering. Press Stop to see DOS's own screen.";
                widgets::warning(ui, text);
            }
            None => {}
        }
    }
}

impl ScreenSource for RealDoor {
    fn key(&mut self, key: Key) {
        self.session.type_key(key);
        self.awaited.get_or_insert(self.carried);
    }

    fn scrollback(&self) -> usize {
        self.line.terminal.scrollback()
    }

    fn screen(&self, back: usize) -> Screen {
        self.line.terminal.scrolled_back(back)
    }
}

fn report(ui: &mut Ui, report: &Report, diagnosis: Option<&Diagnosis>) {
    let severity = if report.ending.is_failure() { Severity::Error } else { Severity::Note };
    widgets::card(ui, |ui| {
        widgets::message(ui, severity, report.ending.explanation());
        diagnosis.iter().for_each(|diagnosis| drop(ui.label(&diagnosis.message)));
        report.notes().iter().for_each(|note| drop(widgets::note(ui, note)));
        let is_odd = !matches!(report.ending, Ending::Returned | Ending::Stopped);
        widgets::folded_text(ui, "DOS's own screen", is_odd, || report.evidence.recording.screen.clone());
        if report.evidence.written.is_empty() {
            widgets::note(ui, "The door wrote no file.");
            return;
        }
        widgets::subheading(ui, "Written on the scratch copy");
        for file in report.evidence.written.iter().take(MOST_FILES_SHOWN) {
            let text = || file.text().unwrap_or_else(|| "There is no text to show.".to_owned());
            widgets::folded_text(ui, &file.summary(), file.is_log(), text);
        }
        if let Some(more) =
            report.evidence.written.len().checked_sub(MOST_FILES_SHOWN).filter(|more| *more > 0)
        {
            widgets::note(ui, format!("And {more} more."));
        }
    });
}
