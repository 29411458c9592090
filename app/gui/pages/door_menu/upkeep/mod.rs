//! A door's Upkeep tab: a card for each thing that is done to a door after it is installed.

mod command;
mod command_dialog;
mod nightly;
mod scores;
mod uninstall;
mod update;
mod update_dialog;

pub(super) use command_dialog::CommandDialog;
use egui::{Align, Ui};
pub(super) use update_dialog::UpdateDialog;

use super::DoorMenuPage;
use crate::gui::pages::Entry;
use crate::gui::{Cx, keyboard, theme, widgets};
use crate::software::{Door, Node, Scope};

/// The cards, from the top down.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum UpkeepCard {
    Command,
    Nightly,
    Scores,
    Update,
    Uninstall,
}

impl UpkeepCard {
    const ALL: [Self; 5] = [Self::Command, Self::Nightly, Self::Scores, Self::Update, Self::Uninstall];

    fn heading(self) -> &'static str {
        match self {
            Self::Command => "Run one of its commands",
            Self::Nightly => "Nightly upkeep",
            Self::Scores => "Scores",
            Self::Update => "Update",
            Self::Uninstall => "Uninstall",
        }
    }

    fn short_name(self) -> &'static str {
        match self {
            Self::Command => "Commands",
            Self::Nightly => "Nightly",
            card => card.heading(),
        }
    }

    /// It has the words that a sysop might look for.
    fn palette_title(self) -> &'static str {
        match self {
            Self::Command => "Reset or run a command of the selected door, such as its editor",
            Self::Nightly => "Nightly upkeep: put the selected door's maintenance in an event",
            Self::Scores => "Publish the selected door's scores as a bulletin",
            Self::Update => "Update the selected door from a newer archive",
            Self::Uninstall => "Uninstall the selected door",
        }
    }
}

/// The door that the cards are about.
pub(super) struct SelectedDoor<'a> {
    pub door: &'a Door,
    /// As the list shows it.
    pub title: &'a str,
    /// The node whose list is shown.
    pub node: &'a Node,
    /// The nodes that an edit should reach.
    pub scope: Scope,
}

/// A card keeps its state when another door is selected.
#[derive(Default)]
pub(super) struct UpkeepTab {
    pub command: command::CommandCard,
    pub nightly: nightly::NightlyCard,
    pub scores: scores::ScoresCard,
    pub uninstall: uninstall::UninstallCard,
    /// The card to scroll to and give the keyboard.
    pub wanted: Option<UpkeepCard>,
}

impl UpkeepTab {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, selected: &SelectedDoor<'_>) {
        // The palette holds the keyboard for a frame after it has closed.
        let wanted = self.wanted.take_if(|_| keyboard::is_on_top(ui));
        if self.wanted.is_some() {
            ui.ctx().request_repaint();
        }
        // The last cards are out of sight in most windows.
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = theme::WIDE_GAP;
            for card in UpkeepCard::ALL {
                if ui.link(card.short_name()).accessible_name(format!("Go to {}", card.heading())).clicked() {
                    self.wanted = Some(card);
                    ui.ctx().request_repaint();
                }
            }
        });
        widgets::form(ui, "upkeep", |ui| {
            for card in UpkeepCard::ALL {
                if wanted == Some(card) {
                    keyboard::focus_next(ui.ctx());
                }
                let shown = ui.push_id(card, |ui| widgets::card(ui, |ui| self.card(ui, cx, card, selected)));
                if wanted == Some(card) {
                    shown.response.scroll_to_me(Some(Align::Min));
                }
            }
        });
    }

    fn card(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, card: UpkeepCard, selected: &SelectedDoor<'_>) {
        widgets::subheading(ui, card.heading());
        match card {
            UpkeepCard::Command => self.command.show(ui, cx, selected),
            UpkeepCard::Nightly => self.nightly.show(ui, cx, selected),
            UpkeepCard::Scores => self.scores.show(ui, cx, selected),
            UpkeepCard::Update => update::show(ui, cx, selected),
            UpkeepCard::Uninstall => self.uninstall.show(ui, cx, selected),
        }
    }
}

pub(super) fn entries() -> [Entry; 5] {
    UpkeepCard::ALL.map(|card| {
        Entry::action(card.palette_title(), move |page: &mut DoorMenuPage, _| page.open_upkeep(card))
    })
}
