//! One of a door's commands running on a copy, with its screen to type in, and then what it changed.

use std::time::Duration;

use egui::{Ui, vec2};

use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::doors::test;
use crate::doors::upkeep::exec::{self, CommandRun};
use crate::dosbox::{DosboxSettings, Event, Mode, Plan, Session};
use crate::gui::preview::ScreenView;
use crate::gui::{Cx, Job, widgets};
use crate::simulation::KeyCode;
use crate::software::Node;

pub struct CommandDialog {
    plan: Plan,
    folder: BoardPath,
    /// What a setup program will ask for.
    values: Option<String>,
    /// The board with a door that is not installed yet. What the sysop keeps then goes to `kept`.
    proposed: Option<Board>,
    pub kept: Option<Change>,
    session: Session,
    view: ScreenView,
    has_focused: bool,
    reading: Option<Job<Result<CommandRun, Refusal>>>,
    /// `None` while the program runs.
    ended: Option<CommandRun>,
    refusal: Option<Refusal>,
}

fn start_session(cx: &Cx<'_>, board: &Board, plan: &Plan) -> Session {
    let window = cx.ctx();
    Session::start(board.clone(), plan.clone(), DosboxSettings::of(cx.preferences), move || {
        window.request_repaint()
    })
}

impl CommandDialog {
    pub fn start(
        cx: &Cx<'_>,
        folder: &BoardPath,
        node: &Node,
        command: &str,
        proposed: Option<Board>,
    ) -> Result<Self, Refusal> {
        let board = proposed.as_ref().unwrap_or(cx.board);
        let plan = exec::plan(board, folder, node, command)?;
        Ok(Self {
            session: start_session(cx, board, &plan),
            plan,
            folder: folder.clone(),
            values: None,
            proposed,
            kept: None,
            view: ScreenView::named("DOS's screen"),
            has_focused: false,
            reading: None,
            ended: None,
            refusal: None,
        })
    }

    /// Also shows what the program will ask about the board.
    pub fn for_setup(
        cx: &Cx<'_>,
        folder: &BoardPath,
        command: &str,
        proposed: Option<Board>,
    ) -> Result<Self, Refusal> {
        let board = proposed.as_ref().unwrap_or(cx.board);
        let (node, values) =
            (board.node(board.nodes().first().map_or(1, |node| node.number))?, test::setup_values(board));
        let command = command.replace('%', "%%");
        Ok(Self { values: Some(values), ..Self::start(cx, folder, &node, &command, proposed)? })
    }

    /// False once it is closed.
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx<'_>) -> bool {
        if let Err(refusal) = self.catch_up(cx) {
            cx.refuse(refusal);
            return false;
        }
        let title = visible(&self.plan.title);
        let (is_open, escaped) = widgets::dialog(ui, &title, 720.0, |ui| match self.ended {
            Some(_) => self.show_changes(ui, cx),
            None => {
                self.show_running(ui, cx);
                true
            }
        });
        if let Some(change) = self.kept.take_if(|_| self.proposed.is_none()) {
            return !cx.apply(Ok(change));
        }
        // One Escape too many for the program must not throw its work away.
        is_open && !(escaped && self.ended.as_ref().is_some_and(CommandRun::is_empty))
    }

    fn catch_up(&mut self, cx: &Cx<'_>) -> Result<(), Refusal> {
        while let Some(event) = self.session.next_event(Duration::ZERO) {
            let Event::Ended(report) = event else { continue };
            let (board, folder) = (self.proposed.as_ref().unwrap_or(cx.board).clone(), self.folder.clone());
            let evidence = report?.evidence;
            self.reading = Some(Job::start(&cx.ctx(), move || CommandRun::of(&board, &folder, evidence)));
        }
        if let Some(run) = Job::finish(&mut self.reading) {
            self.ended = Some(run?);
        }
        Ok(())
    }

    fn show_running(&mut self, ui: &mut Ui, cx: &Cx<'_>) {
        let has_window = self.plan.mode == Mode::Local;
        if has_window {
            ui.label("It runs on a copy of the door, in DOSBox's own window. Quit it there to see what it changed.");
        } else {
            ui.label(
                "It runs on a copy of the door. Type in its screen, and quit it to see what it changed. F12 stops it.",
            );
            for key in self.view.typed(ui.ctx()) {
                // Every other key is the program's, even Tab and Escape.
                if key.code == KeyCode::F(12) { self.session.stop() } else { self.session.type_key(key) }
            }
            let screen = self.session.console().screen;
            let shown = ui
                .vertical_centered(|ui| self.view.show(ui, &screen, false, vec2(ui.available_width(), 400.0)))
                .inner;
            if !self.has_focused && ui.memory(|memory| memory.is_above_modal_layer(shown.layer_id)) {
                shown.request_focus();
                self.has_focused = shown.has_focus();
                ui.ctx().request_repaint();
            }
        }
        self.values.iter().for_each(|values| drop(ui.label(widgets::bold(values))));
        widgets::dialog_buttons(ui, |ui| {
            let help = "Starts again, for a program that shows graphics or does not take keys here.";
            if !has_window
                && ui.add(widgets::quiet_button("Use DOSBox's own window")).on_hover_text(help).clicked()
            {
                self.plan.mode = Mode::Local;
                self.session = start_session(cx, self.proposed.as_ref().unwrap_or(cx.board), &self.plan);
            }
            if ui.button("Stop").clicked() {
                self.session.stop();
            }
        });
    }

    fn show_changes(&mut self, ui: &mut Ui, cx: &Cx<'_>) -> bool {
        let Some(run) = &mut self.ended else { return true };
        let failure = run.failure();
        failure.iter().for_each(|failure| widgets::warning(ui, visible(failure)));
        ui.label(match run.is_empty() {
            true => "It changed no file.",
            false => {
                "It made these changes on the copy. Those that you keep are saved with your other edits."
            }
        });
        widgets::dialog_body(ui, |ui| {
            for file in &mut run.files {
                let doubt = file.doubt.map(|doubt| format!(". {doubt}")).unwrap_or_default();
                ui.checkbox(&mut file.is_kept, visible(&file.written.summary()) + &doubt);
            }
            if self.plan.mode == Mode::Console {
                let screen = self.session.console().screen;
                let last = egui::CollapsingHeader::new("Its last screen")
                    .default_open(failure.is_some() || run.is_empty());
                // The live screen would keep Tab and Esc for itself.
                last.show_unindented(ui, |ui| widgets::screen_picture(ui, "DOS's last screen", &screen));
            }
        });
        self.refusal.iter().for_each(|refusal| widgets::error(ui, refusal));
        widgets::dialog_buttons(ui, |ui| {
            if run.is_empty() {
                return !widgets::main_button(ui, "Close");
            }
            let keep = match failure {
                None => widgets::focus_by_default(ui.add(widgets::primary_button(ui, "Keep the changes"))),
                Some(_) => ui.button("Keep them anyway"),
            };
            if keep.clicked() {
                match run.change(self.proposed.as_ref().unwrap_or(cx.board)) {
                    Ok(change) => self.kept = Some(change),
                    Err(refusal) => self.refusal = Some(refusal),
                }
            }
            !ui.button("Throw them away").clicked() && self.kept.is_none()
        })
    }
}
