//! Making an edit to the doors, and the dialogs that ask for what it needs.

use egui::Ui;

use super::add_door::AddDoorDialog;
use super::spitfire::{MapDialog, NodeDialog, offer_menu_only};
use super::upkeep::UpdateDialog;
use super::view::MenuView;
use super::{DoorMenuPage, Tab};
use crate::board::{Change, Refusal};
use crate::doors::upkeep::uninstall::left_behind;
use crate::gui::Cx;
use crate::gui::widgets::Answer;
use crate::software::{Declined, DoorEdit, DoorId, Remedy, Scope};

pub(super) enum Dialog {
    AddDoor(Box<AddDoorDialog>),
    Update(Box<UpdateDialog>),
    AddNode(NodeDialog),
    /// With the edit that waits for the map.
    Map(MapDialog, Option<DoorEdit>),
    MenuOnly(DoorEdit, Refusal),
}

impl DoorMenuPage {
    /// Opens the dialog, and lets `first` take its first step.
    pub(super) fn add_door(&mut self, cx: &mut Cx<'_>, first: impl FnOnce(&mut AddDoorDialog)) {
        let mut dialog = AddDoorDialog::new(cx.board);
        first(&mut dialog);
        (self.raw, self.dialog) = (None, Some(Dialog::AddDoor(Box::new(dialog))));
    }

    pub(super) fn edit_selected(&mut self, cx: &mut Cx<'_>, edit: fn(DoorId) -> DoorEdit) {
        let view = self.view(cx.board);
        if let Some(row) = view.rows.get(self.selection.current()) {
            self.make(cx, &view, edit(row.door.id.clone()), self.scope(&view), Change::default());
        }
    }

    pub(super) fn scope(&self, view: &MenuView) -> Scope {
        let all_nodes = view.homes.len() > 1 && self.all_nodes.unwrap_or(view.nodes_agree);
        Scope { all_nodes, ..Scope::default() }
    }

    /// Makes an edit on top of `first`, or opens the dialog that says why not.
    pub(super) fn make(
        &mut self,
        cx: &mut Cx<'_>,
        view: &MenuView,
        edit: DoorEdit,
        scope: Scope,
        first: Change,
    ) {
        let board = cx.board.with(&first).map_err(Declined::from);
        match board.and_then(|board| board.software().edit(&board, &view.node, &edit, scope)) {
            Ok(change) => {
                let description = change.description().to_owned();
                let change = first.and(change).described(description);
                let stays = match &edit {
                    DoorEdit::Remove(door) => left_behind(cx.board, door, &view.node, &change),
                    _ => None,
                };
                let stays =
                    stays.map(|(_, what)| format!("{what} To delete it too, undo this and use Uninstall."));
                let (outcome, change) = (change.outcome(), stays.iter().fold(change, Change::warn));
                let row = row_after(cx, view, &edit, &change);
                if cx.apply(Ok(change)) {
                    self.arriving = row;
                    stays.iter().for_each(|stays| cx.say(format!("{outcome}. {stays}")));
                }
            }
            Err(Declined { reason, remedy }) => {
                let board = cx.board.with(&first).unwrap_or_else(|_| cx.board.clone());
                cx.apply(Ok(first));
                match remedy {
                    Remedy::None => cx.refuse(reason),
                    Remedy::ConfirmMap(home, _) => {
                        self.dialog = Some(Dialog::Map(MapDialog::new(&board, &home), Some(edit)));
                    }
                    Remedy::GiveErrorlevel | Remedy::MenuOnly => {
                        self.dialog = Some(Dialog::MenuOnly(edit, reason))
                    }
                }
            }
        }
    }

    pub(super) fn show_dialog(&mut self, ui: &Ui, cx: &mut Cx<'_>, view: &MenuView) {
        if self.upkeep.uninstall.catch_up(cx) {
            // Otherwise a second click would uninstall the next door.
            self.tab = Tab::MenuEntry;
        }
        let scope = self.scope(view);
        let menu_only = Scope { menu_only: true, ..scope };
        match self.dialog.take() {
            None => {}
            Some(Dialog::AddDoor(mut dialog)) => match dialog.show(ui, cx, &view.node, scope) {
                Answer::Waiting => {
                    let update = dialog.update.take().map(|update| Dialog::Update(Box::new(update)));
                    update.iter().for_each(|_| ui.ctx().request_repaint());
                    self.dialog = Some(update.unwrap_or(Dialog::AddDoor(dialog)));
                }
                Answer::Given(change) => {
                    let doors =
                        cx.board.with(&change).map(|board| board.doors(&view.node)).unwrap_or_default();

                    self.arriving = doors.iter().position(|door| {
                        dialog.door_name().map_or_else(|| view.row_of(&door.id).is_none(), |id| id == door.id)
                    });
                    if let (true, Some(door)) = (cx.apply(Ok(change)), dialog.door_name()) {
                        cx.test_if_possible(door);
                    }
                }
                Answer::Cancelled => {}
            },
            Some(Dialog::Update(mut dialog)) => match (dialog.show(ui, cx), dialog.second_copy.take()) {
                (_, Some(package)) => self.add_door(cx, |dialog| dialog.install(package)),
                (Answer::Waiting, _) => self.dialog = Some(Dialog::Update(dialog)),
                (Answer::Given(change), _) => {
                    self.arriving = dialog.door().and_then(|door| view.row_of(&door.id));
                    if let (true, Some(door)) = (cx.apply(Ok(change)), dialog.door()) {
                        cx.test_if_possible(door.id.clone());
                    }
                }
                (Answer::Cancelled, _) => {}
            },
            Some(Dialog::AddNode(mut dialog)) => match dialog.show(ui, cx.board) {
                Answer::Waiting => self.dialog = Some(Dialog::AddNode(dialog)),
                Answer::Given(change) => drop(cx.apply(Ok(change))),
                Answer::Cancelled => {}
            },
            Some(Dialog::Map(mut dialog, waiting)) => {
                match (dialog.show(ui, cx.board, waiting.is_some()), waiting) {
                    (Answer::Waiting, waiting) => self.dialog = Some(Dialog::Map(dialog, waiting)),
                    (Answer::Given(Some(confirmed)), Some(edit)) => {
                        self.make(cx, view, edit, scope, confirmed)
                    }
                    (Answer::Given(Some(confirmed)), None) => drop(cx.apply(Ok(confirmed))),
                    (Answer::Given(None), Some(edit)) => {
                        self.make(cx, view, edit, menu_only, Change::default())
                    }
                    (Answer::Given(None) | Answer::Cancelled, _) => {}
                }
            }
            Some(Dialog::MenuOnly(edit, reason)) => match offer_menu_only(ui, &reason) {
                Answer::Waiting => self.dialog = Some(Dialog::MenuOnly(edit, reason)),
                Answer::Given(()) => self.make(cx, view, edit, menu_only, Change::default()),
                Answer::Cancelled => {}
            },
        }
    }
}

/// Where in the list a moved door will be.
fn row_after(cx: &Cx<'_>, view: &MenuView, edit: &DoorEdit, change: &Change) -> Option<usize> {
    match edit {
        DoorEdit::Move(_, to) => view.row_of(to),
        DoorEdit::MoveToSection(_, section) => {
            let doors = cx.board.with(change).ok()?.doors(&view.node);
            doors.iter().rposition(|door| door.section.as_ref() == Some(section))
        }
        _ => None,
    }
}
