//! The preview pane: a simulated door, a screen file or a real door, with the controls around it.

mod controls;
mod display;
mod keys;
mod real;
mod run_dialog;
mod view;

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::time::Duration;

use doorwright_formats::Severity;
use egui::{Context, Id, Ui};
pub use view::ScreenView;

use self::controls::CallerForm;
use self::display::Display;
use self::real::RealDoor;
use self::run_dialog::RunDialog;
use super::{Cx, theme, widgets};
use crate::dosbox::Plan;
use crate::preview::{PreviewPlayer, ScreenSource};
use crate::screen::Screen;
use crate::simulation::{PreviewContext, PreviewTarget, Time};
use crate::software::DoorId;

#[derive(Default)]
pub struct PreviewPane {
    /// One for each kind of preview target, so that a game outlasts a look at another page.
    players: HashMap<Discriminant<PreviewTarget>, PreviewPlayer>,
    caller: CallerForm,
    /// Goes up with each restart, for a new deal.
    seed: u64,
    display: Display,
    dialog: Option<RunDialog>,
    real: Option<RealDoor>,
    shows_assumptions: bool,
    /// Asked for in the palette.
    pub asked: Option<PreviewAction>,
}

/// What the preview's menu offers. The palette finds these too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PreviewAction {
    Restart,
    CallAgain,
    Run,
    QuestionEditor,
    Assumptions,
    FillWindow,
    CopyText,
    SavePicture,
}

impl PreviewAction {
    /// Those that do not depend on what is shown.
    pub const GENERAL: [Self; 6] =
        [Self::Restart, Self::Run, Self::Assumptions, Self::FillWindow, Self::CopyText, Self::SavePicture];

    pub fn title(self) -> &'static str {
        match self {
            Self::Restart => "Restart",
            Self::CallAgain => "Call again",
            Self::Run => "Run in DOSBox",
            Self::QuestionEditor => "Open the questions in BSED",
            Self::Assumptions => "What the preview assumes",
            Self::FillWindow => "Fill the window",
            Self::CopyText => "Copy text",
            Self::SavePicture => "Save PNG",
        }
    }
}

/// Tells the pane which door "Run in DOSBox" should offer first.
pub fn suggest_door(ctx: &Context, door: DoorId) {
    ctx.data_mut(|data| data.insert_temp(Id::unique("suggested door"), door));
}

/// Has the pane run a real door, with the sysop as its caller.
pub fn play(cx: &mut Cx<'_>, plan: Plan) {
    cx.ctx().data_mut(|data| data.insert_temp(Id::unique("door to play"), Some(plan)));
    cx.focus_preview();
}

/// The wall clock, moved on by the window's own time so that it never jumps.
pub fn now(ctx: &Context) -> Time {
    let running = Duration::from_secs_f64(ctx.input(|input| input.time));
    let began = || jiff::ZonedDateTime::now().datetime().saturating_sub(running);
    ctx.data_mut(|data| *data.get_temp_mut_or_insert_with(Id::unique("began"), began)).saturating_add(running)
}

/// Asks for a frame when `player` next has something new to show.
pub fn repaint_for(ctx: &Context, player: &PreviewPlayer) {
    if let Some(due) = player.next_change() {
        repaint_in(ctx, Duration::try_from(due.duration_since(now(ctx))).unwrap_or_default());
    }
}

fn repaint_in(ctx: &Context, wait: Duration) {
    // egui wakes one frame early, which would paint frame after frame until the time has come.
    ctx.request_repaint_after(wait + Duration::from_secs_f32(ctx.input(|input| input.predicted_dt)));
}

impl PreviewPane {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, preview_target: &PreviewTarget) {
        // The controls line up with the screen, however much room there is.
        let width = ScreenView::size(ui.ctx(), &Screen::new(), Display::room(ui)).x;
        ui.set_max_width(
            width.max(theme::PREVIEW_WIDTH - theme::PAGE_MARGIN.sum().x).min(ui.available_width()),
        );
        if let Some(plan) = ui.data_mut(|data| data.remove_temp(Id::unique("door to play"))).flatten() {
            self.run(cx, plan, preview_target);
        }
        self.real.take_if(|real| real.is_left_behind(preview_target));
        match self.real.as_mut().map(|real| real.show(ui, cx, &mut self.display)) {
            None => self.simulated(ui, cx, preview_target),
            Some(real::Next::Stay) => {}
            Some(real::Next::Again) => self.ask_to_run(cx, preview_target),
            Some(real::Next::Leave) => self.real = None,
        }
        let caller = &self.caller.caller;
        let context = PreviewContext { board: cx.board, caller, now: now(ui.ctx()), seed: self.seed };
        if let Some(plan) = RunDialog::show(&mut self.dialog, ui, cx, &context) {
            self.run(cx, plan, preview_target);
        }
    }

    fn simulated(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, preview_target: &PreviewTarget) {
        if let PreviewTarget::ScreenFile { path } = preview_target {
            cx.follow(path);
        }
        if let (PreviewTarget::Menu { home }, None) = (preview_target, &cx.session.scanning) {
            self.caller.start_at_a_drawn_screen(cx.board, home);
        }
        let (caller, now) = (self.caller.caller.clone(), now(ui.ctx()));
        let context = PreviewContext { board: cx.board, caller: &caller, now, seed: self.seed };
        let baud = self.display.baud;
        let player = self
            .players
            .entry(discriminant(preview_target))
            .or_insert_with(|| PreviewPlayer::start(preview_target, &context, baud));
        player.follow(preview_target, &context);
        let action =
            controls::header(ui, cx.board, player, &mut self.caller, &mut self.display).or(self.asked.take());
        if action.is_some() || self.caller.caller != caller {
            ui.ctx().request_repaint();
        }
        match player.simulation().map(|simulation| simulation.note()).map_err(ToString::to_string) {
            Ok(note) => {
                self.display.screen(ui, player, "simulated");
                let keys = if player.art().is_some() { "" } else { "Click or press F6 to type." };
                let notes = note.into_iter().chain(self.display.scrolled(player));
                controls::note(ui, notes.reduce(|a, b| format!("{a} {b}")), keys);
                self.display.act(ui, cx, player, action);
                player.set_baud(self.display.baud);
            }
            Err(reason) => drop(widgets::banner(ui, Severity::Note, &reason, None)),
        }
        self.shows_assumptions = self.shows_assumptions && controls::assumptions(ui, player);
        repaint_for(ui.ctx(), player);
        match action {
            Some(PreviewAction::Restart) => {
                self.seed += 1;
                player.restart(&PreviewContext { seed: self.seed, ..context });
            }
            Some(PreviewAction::CallAgain) => {
                player.call_again(&context);
                self.take_keys();
            }
            Some(PreviewAction::Assumptions) => self.shows_assumptions = true,
            Some(PreviewAction::Run) if controls::has_caller(preview_target) => {
                self.ask_to_run(cx, preview_target)
            }
            Some(PreviewAction::Run) => cx.say("Only doors run in DOSBox. Choose one on the Doors page."),
            Some(PreviewAction::QuestionEditor) => {
                let folder = controls::question_editor(cx.board, preview_target);
                match folder.map(|folder| Plan::for_question_editor(cx.board, folder)) {
                    Some(Ok(plan)) => self.run(cx, plan, preview_target),
                    Some(Err(reason)) => cx.refuse(reason),
                    None => {}
                }
            }
            _ => {}
        }
    }

    fn ask_to_run(&mut self, cx: &Cx<'_>, preview_target: &PreviewTarget) {
        let suggested = cx.ctx().data(|data| data.get_temp(Id::unique("suggested door")));
        self.dialog = Some(RunDialog::new(cx.board, preview_target, suggested));
    }

    fn run(&mut self, cx: &Cx<'_>, mut plan: Plan, preview_target: &PreviewTarget) {
        crate::doors::test::set_up_as_tested(&mut plan, &cx.door_tests().results);
        self.real = Some(RealDoor::start(cx, plan, preview_target));
        self.take_keys();
        cx.ctx().request_repaint();
    }

    /// The simulation that is playing `preview_target`, once it has been shown.
    pub fn simulation(&self, preview_target: &PreviewTarget) -> Option<&dyn crate::simulation::Simulation> {
        self.players.get(&discriminant(preview_target))?.simulation().ok()
    }

    /// Whether the screen has the keyboard.
    pub fn has_keys(&self, ctx: &Context) -> bool {
        ctx.memory(|memory| memory.has_focus(ScreenView::id()))
    }

    /// Gives the screen the keyboard when it is next shown.
    pub fn take_keys(&mut self) {
        self.display.wants_keys = true;
    }

    pub fn release_keys(&mut self, ctx: &Context) {
        self.display.fills_window = false;
        ctx.memory_mut(|memory| memory.surrender_focus(ScreenView::id()));
    }
}
