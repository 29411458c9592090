//! The Add a door dialog: first where the door comes from, then a form beside all that it would change.

mod form;
mod review;
mod sources;
mod trying;

use std::path::PathBuf;
use std::sync::Arc;

use doorwright_formats::Severity;
use egui::{Context, Ui, UiBuilder, vec2};

use super::ADD;
use super::spitfire::MapDialog;
use super::upkeep::{CommandDialog, UpdateDialog};
use crate::board::{Board, Change, Refusal};
use crate::doors::install::{self, Package};
use crate::doors::upkeep::update;
use crate::gui::widgets::Answer;
use crate::gui::{Cx, Derived, Job, theme, widgets};
use crate::software::{DoorId, Node, Scope};
use form::Form;
use review::{Review, ReviewPane};
use sources::{Picked, Sources};
use trying::Trying;

const FORM_WIDTH: f32 = 440.0;

pub(super) struct AddDoorDialog {
    sources: Sources,
    reading: Option<Job<Result<Package, Refusal>>>,
    unreadable: Option<Refusal>,
    door: Option<NewDoor>,
    map: Option<MapDialog>,
    /// Takes this dialog's place if the archive is of a door that the board has.
    pub update: Option<UpdateDialog>,
}

struct NewDoor {
    /// `None` for a menu entry alone.
    package: Option<Arc<Package>>,
    form: Form,
    /// Its key also says whether the search has found a set-up, and how often the setup program's files were kept.
    review: Derived<(u64, Form, bool, usize), Arc<Review>>,
    trying: Option<Trying>,
    setup: Option<CommandDialog>,
    setups_kept: usize,
    pane: ReviewPane,
    /// Whether the sysop has pressed the button before the last keystroke was worked out.
    is_accepted: bool,
    was_ready: bool,
}

impl AddDoorDialog {
    pub fn new(board: &Board) -> Self {
        Self {
            sources: Sources::of(board),
            reading: None,
            unreadable: None,
            door: None,
            map: None,
            update: None,
        }
    }

    /// Starts reading an archive or a folder.
    pub fn read(&mut self, ctx: &Context, path: PathBuf) {
        self.unreadable = None;
        self.reading = Some(Job::start(ctx, move || Package::examine(install::read_archive(&path)?)));
    }

    /// Goes straight to a door that is typed in.
    pub fn type_in(&mut self) {
        self.door = Some(NewDoor::new(None, None));
    }

    pub fn install(&mut self, package: Package) {
        self.door = Some(NewDoor::new(Some(package), None));
    }

    /// The door that is being installed.
    pub fn door_name(&self) -> Option<DoorId> {
        self.door.as_ref()?.review.latest()?.name.clone()
    }

    pub fn show(&mut self, ui: &Ui, cx: &mut Cx<'_>, node: &Node, scope: Scope) -> Answer<Change> {
        match Job::finish(&mut self.reading) {
            Some(Ok(package)) => match update::doors_for(cx.board, &package) {
                doors if doors.is_empty() => self.install(package),
                doors => self.update = Some(UpdateDialog::new(doors, Some(package))),
            },
            Some(Err(reason)) => self.unreadable = Some(reason),
            None => {}
        }
        // Beneath the setup program's dialog, the form would take the keys.
        if self.door.as_mut().is_some_and(|door| door.show_setup(ui, cx)) {
            return Answer::Waiting;
        }
        let width = if self.door.is_some() { 1160.0 } else { 620.0 };
        let (outcome, escaped) = widgets::dialog(ui, ADD, width, |ui| match &mut self.door {
            Some(door) => {
                let outcome = door.show(ui, cx, node, scope);
                if let Some(home) = door.pane.map_to_confirm.take() {
                    self.map = Some(MapDialog::new(cx.board, &home));
                }
                outcome
            }
            None => self.choose_source(ui, cx),
        });
        match self.map.as_mut().map(|map| map.show(ui, cx.board, false)) {
            None | Some(Answer::Waiting) => {}
            Some(Answer::Given(Some(confirmed))) => {
                cx.apply(Ok(confirmed));
                self.map = None;
            }
            Some(_) => self.map = None,
        }
        if escaped { Answer::Cancelled } else { outcome }
    }

    fn choose_source(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) -> Answer<Change> {
        match widgets::dialog_body(ui, |ui| self.sources.show(ui)) {
            Some(Picked::Path(path)) => self.read(ui.ctx(), path),
            Some(Picked::Kind(id)) => self.door = Some(NewDoor::new(Some(Package::default()), Some(id))),
            Some(Picked::TypedIn) => self.type_in(),
            Some(Picked::Page(page)) => {
                cx.go(page);
                return Answer::Cancelled;
            }
            None => {}
        }
        if let Some(reason) = &self.unreadable {
            widgets::message(ui, Severity::Error, &reason.to_string());
        } else if self.reading.is_some() {
            widgets::note(ui, "Reading the archive…");
        }
        if widgets::cancel_row(ui) { Answer::Cancelled } else { Answer::Waiting }
    }
}

impl NewDoor {
    fn new(package: Option<Package>, kind: Option<String>) -> Self {
        let pane = ReviewPane::default();
        Self {
            package: package.map(Arc::new),
            form: Form::new(kind),
            review: Derived::default(),
            trying: None,
            setup: None,
            setups_kept: 0,
            pane,
            is_accepted: false,
            was_ready: false,
        }
    }

    /// Whether the setup program's dialog was open. What the sysop keeps of it starts a new search.
    fn show_setup(&mut self, ui: &Ui, cx: &mut Cx<'_>) -> bool {
        let Some(mut setup) = self.setup.take() else { return false };
        let is_open = setup.show(ui, cx);
        let proposal = self.review.latest().and_then(|review| review.proposal.as_ref());
        if let (Some(kept), Some(package), Some(proposal)) = (setup.kept.take(), &mut self.package, proposal)
        {
            Arc::make_mut(package).keep_from_setup(proposal, &kept);
            (self.trying, self.setups_kept) = (None, self.setups_kept + 1);
        }
        self.setup = is_open.then_some(setup);
        true
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, node: &Node, scope: Scope) -> Answer<Change> {
        let choices = self.form.choices(scope).ok();
        self.trying.take_if(|trying| choices.as_ref().is_some_and(|choices| !trying.is_for(choices)));
        self.trying.iter_mut().for_each(Trying::catch_up);
        let trial = self.trying.as_ref().and_then(Trying::trial).cloned();
        let key = (cx.board.revision(), self.form.clone(), trial.is_some(), self.setups_kept);
        let prepare = || {
            let (board, package, choices, node) =
                (cx.board.clone(), self.package.clone(), self.form.choices(scope), node.clone());
            let trial = trial.clone();
            move || Arc::new(Review::of(&board, package.as_deref(), choices, &node, trial.as_deref()))
        };
        let review = self.review.get(ui.ctx(), key.clone(), prepare).cloned().unwrap_or_default();
        self.form.learn_from(&review);
        let is_reviewed = self.review.is_for(&key);
        if let (None, Some(package), Some(choices)) = (&self.trying, &self.package, choices)
            && is_reviewed
            && (review.change.is_some() || review.proposal.is_none() && package.is_ambiguous())
        {
            self.trying = Some(Trying::start(cx, Arc::clone(package), choices));
        }

        // Of one height, so that the form does not move as the review beside it grows.
        let height = (ui.ctx().content_rect().height() - 200.0).min(600.0);
        let (_, room) = ui.allocate_space(vec2(ui.available_width(), height));
        let (left, right) = room.split_left_right_at_x(room.left() + FORM_WIDTH);
        let mut pane = |rect| ui.new_child(UiBuilder::new().max_rect(rect));
        let (mut left, mut right) = (pane(left.with_max_x(left.right() - theme::WIDE_GAP)), pane(right));
        let package = self.package.as_deref();
        widgets::scroll(&mut left, "form", |ui| {
            self.form.show(ui, cx.board, package, &review);
            self.trying.iter().for_each(|trying| trying.show_first_screen(ui));
            package.into_iter().for_each(|package| review::show_description(ui, package));
        });
        widgets::card(&mut right, |ui| self.pane.show(ui, cx.board, package, &review, self.trying.as_mut()));
        if std::mem::take(&mut self.pane.wants_setup) {
            self.setup = start_setup(cx, &review).map_err(|refusal| cx.refuse(refusal)).ok().flatten();
        }

        let is_ready = is_reviewed && !self.trying.as_ref().is_some_and(Trying::is_running);
        let was_ready = std::mem::replace(&mut self.was_ready, is_ready);
        let is_cancelled = widgets::dialog_buttons(ui, |ui| {
            let verb = match self.package {
                Some(_) if self.is_accepted && !is_ready => "Installing…",
                Some(_) if review.is_closed => "Add it closed",
                Some(_) => "Install",
                None => "Add to the menu",
            };
            let can_add = review.change.is_some() || !is_ready;
            self.is_accepted |= ui.add_enabled(can_add, widgets::primary_button(ui, verb)).clicked();
            self.is_accepted |= widgets::is_entered(ui);
            ui.button("Cancel").clicked()
        });
        // A sysop who pressed the button early must see that the door does not play.
        self.is_accepted &= was_ready || !is_ready || review.next_step.is_none();
        let is_done = is_ready && std::mem::take(&mut self.is_accepted);
        match &review.change {
            _ if is_cancelled => Answer::Cancelled,
            Some(change) if is_done => Answer::Given(change.clone()),
            _ => Answer::Waiting,
        }
    }
}

fn start_setup(cx: &Cx<'_>, review: &Review) -> Result<Option<CommandDialog>, Refusal> {
    let (Some(change), Some(proposal), Some(command)) = (&review.change, &review.proposal, &review.setup)
    else {
        return Ok(None);
    };
    CommandDialog::for_setup(cx, &proposal.host_folder, command, Some(cx.board.with(change)?)).map(Some)
}
