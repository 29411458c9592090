//! The window with a board open: bars, the page, and the preview beside it.

use std::path::PathBuf;

use egui::{CentralPanel, Context, Frame, Rect, Stroke, Ui, UiBuilder};

use super::command::Command;
use super::cx::{Cx, FrameRequests};
use super::pages::door_menu::DoorMenuPage;
use super::pages::{Jump, Page, PageAction, PageId, Pages, UndoStep};
use super::preview::PreviewPane;
use super::session::Session;
use super::status_line::StatusLine;
use super::{Memo, bars, dialogs, keyboard, theme, widgets};
use crate::board::Refusal;
use crate::board::disk::Preferences;

/// The share of the width that a form gets when there is no preview above it.
const FORM_SHARE: f32 = 0.45;
const UNUSABLE_FILE: &str = "No page can use this file. Drop a folder to open it as a board.";

pub(super) struct Workspace {
    pub session: Session,
    pub page: PageId,
    pub pages: Vec<(PageId, Box<dyn Page>)>,
    pub preview: PreviewPane,
    /// A file that was dropped on the window.
    pub dropped: Option<PathBuf>,
    is_sample: bool,
    name: Memo<u64, String>,
    /// For each page, whether the board has what it edits.
    present: Memo<u64, Vec<bool>>,
    asked: FrameRequests,
    /// A preview that had folded away is back. Where it has no room beside the page, it stands in for it.
    preview_unfolded: bool,
    /// As it was last drawn. The form under it is drawn first, so that Tab goes from the list to the form.
    preview_height: f32,
    status_line: StatusLine,
}

impl Workspace {
    pub fn new(session: Session, is_sample: bool) -> Self {
        Self {
            session,
            page: PageId::Overview,
            pages: PageId::ALL.iter().map(|id| (*id, id.create())).collect(),
            preview: PreviewPane::default(),
            dropped: None,
            is_sample,
            name: Memo::default(),
            present: Memo::default(),
            asked: FrameRequests::default(),
            preview_unfolded: false,
            preview_height: 0.0,
            status_line: StatusLine::default(),
        }
    }

    pub fn window_title(&mut self) -> String {
        format!("{}{} - Doorwright", if self.session.has_unsaved() { "* " } else { "" }, self.name())
    }

    fn name(&mut self) -> String {
        self.name.get(self.session.board.revision(), || self.session.board.name()).to_string()
    }

    pub fn go(&mut self, page: PageId, jump: Option<Jump>) {
        (self.asked.go, self.asked.sender) = (Some((page, jump)), None);
    }

    pub fn run(&mut self, ctx: &Context, command: Command) {
        let mut shown = self.pages.iter_mut().filter(|(id, _)| *id == self.page);
        match command {
            Command::Save => self.session.save(),
            Command::Undo if shown.any(|(_, page)| page.step_draft(UndoStep::Undo)) => {}
            Command::Redo if shown.any(|(_, page)| page.step_draft(UndoStep::Redo)) => {}
            Command::Undo => self.session.undo(),
            Command::Redo => self.session.redo(),
            Command::Find => keyboard::ask_to_find(ctx),
            Command::Go(page) => self.go(page, None),
            Command::TestDoor => self.asked.action = Some(PageAction::new(DoorMenuPage::test_selected)),
            Command::TestAll => self.asked.action = Some(PageAction::new(DoorMenuPage::test_all)),
            Command::PlayDoor => self.asked.action = Some(PageAction::new(DoorMenuPage::play_selected)),
            Command::Preview if self.preview.has_keys(ctx) || self.preview_unfolded => {
                self.preview.release_keys(ctx);
                self.preview_unfolded = false;
            }
            Command::InPreview(action)
                if shown.any(|(_, page)| page.preview_target(&self.session.board).is_some()) =>
            {
                (self.preview.asked, self.preview_unfolded) = (Some(action), true);
            }
            Command::InPreview(_) => self.session.say("This page has no preview."),
            Command::Preview => self.asked.preview_focus = true,
            _ => {}
        }
    }

    /// Draws one frame, and returns a command if one was clicked.
    pub fn show(&mut self, ui: &mut Ui, preferences: &mut Preferences) -> Option<Command> {
        let (board, findings, name) = (self.session.board.clone(), self.session.findings(), self.name());
        if self.session.scanning.is_none() && !self.session.has_unsaved() {
            preferences.remember_name(board.root(), &name);
        }
        let preview_has_keys = self.preview.has_keys(ui.ctx());
        let (session, asked) = (&mut self.session, &mut self.asked);
        let mut cx = Cx { board: &board, findings: &findings, preferences, session, asked, preview_has_keys };
        if let Some(file) = self.dropped.take() {
            offer_dropped(&mut self.pages, self.page, &file, &mut cx);
        }
        follow_requests(&mut self.pages, &mut self.page, &mut self.preview_unfolded, &mut cx);
        let is_on = || PageId::ALL.iter().map(|page| page.is_on(&board)).collect();
        let present = self.present.get(board.revision(), is_on);
        let listed =
            self.pages.iter_mut().zip(&*present).filter(|((id, _), is_on)| **is_on || *id == self.page);
        let badges: Vec<_> = listed.map(|((id, page), _)| (*id, page.badge(ui.ctx(), &cx))).collect();
        let (_, page) = self.pages.iter_mut().find(|(id, _)| *id == self.page)?;

        let tabs_into_page = keyboard::hold_first_tab(ui.ctx());
        let (has_preview, needs_width) = (page.preview_target(&board).is_some(), page.needs_width());
        let is_wide =
            ui.available_width() >= theme::SIDEBAR_WIDTH + page.least_width() + theme::PREVIEW_WIDTH;
        let has_room = has_preview && is_wide && !needs_width;
        let is_folded = has_preview && (!has_room || page.needs_height());
        let wants_keys = std::mem::take(&mut cx.asked.preview_focus) && has_preview;
        if wants_keys {
            self.preview.take_keys();
        }
        self.preview_unfolded = (self.preview_unfolded || wants_keys) && is_folded;
        let mut command =
            bars::top(ui, cx.session, &name, self.is_sample, is_folded.then_some(self.preview_unfolded));
        self.status_line.show(ui, cx.session);
        command = bars::side(ui, &board, self.page, &badges).or(command);

        let (has_form, needs_height) = (page.has_form(), page.needs_height());
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            if tabs_into_page {
                ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::Next));
            }
            let (main, mut side) = match self.preview_unfolded && !has_room {
                true => (None, Some(ui.max_rect())),
                false => side_by_side(ui, has_room, has_form && !needs_width),
            };
            if let Some(mut ui) = part(ui, ("page", self.page), main) {
                match page.scrolls_itself() {
                    true => page.ui(&mut ui, &mut cx),
                    false => widgets::scroll_in_margin(&mut ui, "page", |ui| page.ui(ui, &mut cx)),
                }
            }
            let has_form = has_form && !needs_width && main.is_some();
            if let Some(mut ui) = part(ui, ("heading", self.page), side.filter(|_| has_form)) {
                page.form_heading(&mut ui, &mut cx);
                let height = ui.cursor().top() - ui.max_rect().top();
                side = side.map(|side| side.with_min_y(side.top() + height));
            }
            // The heading may have changed what the form needs.
            let shows_preview = self.preview_unfolded || (has_room && !page.needs_height());
            let (preview, form) = side.map_or((None, None), |side| match (shows_preview, has_form) {
                (true, true) => stacked(side, self.preview_height),
                (true, false) => (Some(side), None),
                (false, _) => (None, Some(side)),
            });
            if let Some(mut ui) = part(ui, ("form", self.page), form) {
                page.form(&mut ui, &mut cx);
            }
            if let Some((mut ui, target)) = part(ui, "preview", preview).zip(page.preview_target(&board)) {
                let height = widgets::scroll_in_margin(&mut ui, "preview", |ui| {
                    self.preview.show(ui, &mut cx, &target);
                    let height = ui.min_rect().height();
                    if form.is_none() {
                        unsaved_changes(ui, self.page, &mut cx);
                    }
                    height
                });
                if std::mem::replace(&mut self.preview_height, height) != height {
                    ui.ctx().request_discard("the preview changed height");
                    ui.ctx().request_repaint();
                }
            }
        });
        let target = page.preview_target(&board);
        if let Some(simulation) = target.as_ref().and_then(|target| self.preview.simulation(target)) {
            page.follow_preview(simulation, preview_has_keys);
        }
        if page.needs_height() != needs_height {
            self.preview_unfolded = false;
        }
        if (target.is_some(), page.needs_width(), page.has_form(), page.needs_height())
            != (has_preview, needs_width, has_form, needs_height)
        {
            ui.ctx().request_repaint();
        }
        dialogs::clash(ui, cx.session);
        dialogs::draft(ui, cx.session);
        dialogs::must_stop(ui, cx.session);

        cx.asked.field = None;
        if cx.asked.go.is_some() {
            cx.asked.sender = Some(self.page);
        }
        if cx.asked.go.is_some() || cx.asked.action.is_some() || cx.asked.preview_focus {
            ui.ctx().request_repaint();
        }
        command.or(cx.take_find().then_some(Command::Palette))
    }
}

/// Changes page, and has the new page do what was asked of it.
fn follow_requests(pages: &mut Pages, shown: &mut PageId, unfolded: &mut bool, cx: &mut Cx<'_>) {
    let (wanted, jump) = match cx.asked.go.take() {
        Some((page, jump)) => (Some(page), jump),
        None => (None, cx.asked.action.take().map(Jump::Action)),
    };
    let found = pages.iter_mut().find(|(id, page)| match &jump {
        Some(Jump::Action(action)) => action.is_for(page.as_ref()),
        _ => Some(*id) == wanted,
    });
    let Some((id, page)) = found else { return };
    (*shown, *unfolded, cx.session.refusal) = (*id, false, None);
    keyboard::drop_focus(&cx.ctx());
    match jump {
        Some(Jump::Place(file, line)) => {
            page.reveal(cx.board, &file, line);
            cx.asked.field = line.map(|line| (file, line));
        }
        Some(Jump::Action(action)) => action.run(page.as_mut(), cx),
        None => {}
    }
}

/// The places of the page and of its right side, margins included. Also draws the line between the two.
fn side_by_side(ui: &Ui, has_preview: bool, has_form: bool) -> (Option<Rect>, Option<Rect>) {
    let room = ui.max_rect();
    let side_width = match (has_preview, has_form) {
        (true, _) => preview_width(ui),
        (false, true) => {
            (room.width() * FORM_SHARE).round().max(theme::FORM_MIN_WIDTH).min(room.width() / 2.0)
        }
        (false, false) => return (Some(room), None),
    };
    let (page, side) = room.split_left_right_at_x(room.right() - side_width);
    ui.painter().vline(side.left(), room.y_range(), Stroke::new(1.0, theme::colours(ui).line));
    (Some(page), Some(side))
}

/// The places of the preview and of the form under it. They share one margin, and in a low window the preview scrolls.
fn stacked(side: Rect, preview_height: f32) -> (Option<Rect>, Option<Rect>) {
    let margin = theme::PAGE_MARGIN.topf();
    let form_top = (side.top() + margin + preview_height).min(side.bottom() - theme::FORM_MIN_HEIGHT);
    (Some(side.with_max_y(form_top + margin + 1.0)), Some(side.with_min_y(form_top)))
}

fn part(ui: &mut Ui, name: impl egui::AsIdSalt, place: Option<Rect>) -> Option<Ui> {
    let place = place?;
    let id = ui.scope_id().with(name);
    let mut part = ui.new_child(UiBuilder::new().scope_id(id).max_rect(place - theme::PAGE_MARGIN));
    part.shrink_clip_rect(place);
    Some(part)
}

/// Twice the DOS screen's size where the window has room for it.
fn preview_width(ui: &Ui) -> f32 {
    let doubled = theme::PREVIEW_WIDTH + 640.0;
    let has_room =
        ui.available_width() >= doubled + 2.0 * theme::PAGE_MIN_WIDTH && ui.available_height() >= 1200.0;
    if has_room { doubled } else { theme::PREVIEW_WIDTH }
}

fn offer_dropped(pages: &mut Pages, shown: PageId, file: &std::path::Path, cx: &mut Cx<'_>) {
    let mut pages: Vec<_> = pages.iter_mut().collect();
    pages.sort_by_key(|(id, _)| *id != shown);
    match pages.into_iter().find_map(|(id, page)| page.dropped(file, cx).then_some(*id)) {
        Some(taker) => cx.go(taker),
        None => cx.refuse(Refusal::at(file.display(), UNUSABLE_FILE)),
    }
}

/// Fills the room under the preview on a page that has no form.
fn unsaved_changes(ui: &mut Ui, page: PageId, cx: &mut Cx<'_>) {
    let diffs = cx.session.diffs();
    let mut diffs: Vec<_> = diffs.iter().collect();
    diffs.sort_by_key(|diff| PageId::editing(cx.board, &diff.path) != page);
    if !diffs.is_empty() {
        widgets::card(ui, |ui| {
            widgets::subheading(ui, "Not saved yet");
            diffs.into_iter().for_each(|diff| widgets::diff(ui, cx.board, diff, 24));
        });
    }
}
