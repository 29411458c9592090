//! Making an edit to the doors, and the dialogs that ask for what it needs.

use doorwright_formats::Severity;
use doorwright_formats::spitfire::menu::Letter;
use egui::Ui;

use super::add_door::AddDoorDialog;
use super::letter_map::MapDialog;
use super::view::MenuView;
use super::{DoorMenuPage, Tab};
use crate::board::{BoardPath, Change, Refusal};
use crate::gui::{Cx, widgets};
use crate::software::spitfire::new_node::add_node;
use crate::software::spitfire::{self, Edit};
use crate::software::{Declined, DoorId, Remedy, Scope};

pub(super) enum Dialog {
    AddDoor(Box<AddDoorDialog>),
    /// With the edit that waits for the map.
    Map(MapDialog, Option<Edit>),
    MenuOnly(Edit, Refusal),
}

impl DoorMenuPage {
    /// Opens the dialog, and lets `first` take its first step.
    pub(super) fn add_door(&mut self, cx: &mut Cx<'_>, first: impl FnOnce(&mut AddDoorDialog)) {
        let mut dialog = AddDoorDialog::new(cx.board);
        first(&mut dialog);
        (self.raw, self.dialog) = (None, Some(Dialog::AddDoor(Box::new(dialog))));
    }

    pub(super) fn edit_selected(&mut self, cx: &mut Cx<'_>, edit: fn(Letter) -> Edit) {
        let view = self.view(cx.board);
        if let Some(row) = view.rows.get(self.selection.current()) {
            self.make(cx, &view.home.folder, edit(row.door.letter), self.scope(&view), Change::default());
        }
    }

    pub(super) fn add_node(&mut self, cx: &mut Cx<'_>) {
        cx.apply(add_node(cx.board, &self.folder(cx.board)));
    }

    pub(in crate::gui::pages) fn confirm_map(&mut self, cx: &mut Cx<'_>) {
        let dialog = MapDialog::new(cx.board, &self.folder(cx.board));
        (self.raw, self.dialog) = (None, Some(Dialog::Map(dialog, None)));
    }

    pub(super) fn scope(&self, view: &MenuView) -> Scope {
        Scope {
            menu_only: false,
            keep_screens: false,
            all_nodes: view.homes.len() > 1 && self.all_nodes.unwrap_or(view.nodes_agree),
        }
    }

    /// Makes an edit on top of `first`, or opens the dialog that says why not.
    pub(super) fn make(
        &mut self,
        cx: &mut Cx<'_>,
        folder: &BoardPath,
        edit: Edit,
        scope: Scope,
        first: Change,
    ) {
        let board = cx.board.with(&first).map_err(Declined::from);
        match board.and_then(|board| spitfire::edit(&board, folder, &edit, scope)) {
            Ok(change) => {
                let description = change.description().to_owned();
                if let (true, Edit::Move(_, to)) =
                    (cx.apply(Ok(first.and(change).described(description))), edit)
                {
                    self.arriving = Some(to.index());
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
        let (folder, scope) = (&view.home.folder, self.scope(view));
        let menu_only = Scope { menu_only: true, ..scope };
        match self.dialog.take() {
            None => {}
            Some(Dialog::AddDoor(mut dialog)) => match dialog.show(ui, cx, folder, scope) {
                Outcome::Open => self.dialog = Some(Dialog::AddDoor(dialog)),
                Outcome::Done(change) => {
                    self.arriving = Some(match dialog.door_name() {
                        Some(door @ DoorId::Listed(_)) => spitfire::letter_of(&door).map_or(0, Letter::index),
                        _ => view.rows.len(),
                    });
                    if let (true, Some(door)) = (cx.apply(Ok(change)), dialog.door_name()) {
                        cx.test_if_possible(door);
                        if cx.door_tests().progress().is_some() {
                            self.tab = Tab::Test;
                        }
                    }
                }
                Outcome::MenuOnly | Outcome::Cancelled => {}
            },
            Some(Dialog::Map(mut dialog, waiting)) => {
                match (dialog.show(ui, cx.board, waiting.is_some()), waiting) {
                    (Outcome::Open, waiting) => self.dialog = Some(Dialog::Map(dialog, waiting)),
                    (Outcome::Done(confirmed), Some(edit)) => self.make(cx, folder, edit, scope, confirmed),
                    (Outcome::Done(confirmed), None) => drop(cx.apply(Ok(confirmed))),
                    (Outcome::MenuOnly, Some(edit)) => {
                        self.make(cx, folder, edit, menu_only, Change::default())
                    }
                    (Outcome::MenuOnly | Outcome::Cancelled, _) => {}
                }
            }
            Some(Dialog::MenuOnly(edit, reason)) => match offer_menu_only(ui, &reason) {
                Outcome::Open => self.dialog = Some(Dialog::MenuOnly(edit, reason)),
                Outcome::MenuOnly => self.make(cx, folder, edit, menu_only, Change::default()),
                Outcome::Done(_) | Outcome::Cancelled => {}
            },
        }
    }
}

/// How one frame of a dialog ended.
pub(super) enum Outcome {
    Open,
    Done(Change),
    MenuOnly,
    Cancelled,
}

pub(super) const MENU_ONLY: &str = "Change the menu alone";

fn offer_menu_only(ui: &Ui, reason: &Refusal) -> Outcome {
    let (outcome, escaped) = widgets::dialog(ui, "SF.BAT cannot follow", 520.0, |ui| {
        widgets::message(ui, Severity::Warning, &reason.to_string());
        ui.label("You can change the menu alone and repair SF.BAT yourself. Until you do, doors that changed letter run the wrong commands.");
        widgets::dialog_buttons(ui, |ui| {
            let cancelled =
                widgets::focus_by_default(ui.add(widgets::primary_button(ui, "Cancel"))).clicked();
            let menu_only = ui.button(MENU_ONLY).clicked().then_some(Outcome::MenuOnly);
            menu_only.or(cancelled.then_some(Outcome::Cancelled))
        })
    });
    outcome.unwrap_or(if escaped { Outcome::Cancelled } else { Outcome::Open })
}
