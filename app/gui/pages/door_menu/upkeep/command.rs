//! Running one of a door's own commands on the copy.

use egui::{Key, Ui};

use super::{CommandDialog, SelectedDoor};
use crate::board::diff::visible;
use crate::board::{BoardPath, Refusal};
use crate::doors::upkeep::{InstalledDoor, exec};
use crate::gui::{Cx, Derived, Memo, widgets};
use crate::software::DoorId;

/// The others are in a list.
const MOST_BUTTONS: usize = 8;

#[derive(Default)]
pub struct CommandCard {
    door: Memo<(u64, DoorId, u8), Result<InstalledDoor, Refusal>>,
    offered: Derived<(u64, BoardPath), (BoardPath, Vec<String>)>,
    /// With the folder that it is meant for.
    typed: (BoardPath, String),
    refusal: Option<Refusal>,
    dialog: Option<CommandDialog>,
}

impl CommandCard {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, selected: &SelectedDoor<'_>) {
        self.dialog.take_if(|dialog| !dialog.show(ui, cx));
        let (board, id, node) = (cx.board, &selected.door.id, selected.node);
        let door =
            self.door.get((board.revision(), id.clone(), node.number), || InstalledDoor::of(board, id, node));
        let folder = match door.as_ref() {
            Ok(door) => &door.folder,
            Err(refusal) => return drop(widgets::note(ui, visible(&refusal.to_string()))),
        };
        if self.typed.0 != *folder {
            (self.typed, self.refusal) = ((folder.clone(), String::new()), None);
        }
        ui.label("Its reset or its editor runs on a copy. Then you choose whether to keep what it changed.");
        let mut command = None;
        ui.horizontal(|ui| {
            let prompt = widgets::placeholder(format!("A command in {}", board.display_path(folder)));
            let width = (ui.available_width() - 80.0).min(360.0);
            let typed = ui.add(widgets::text_box(&mut self.typed.1).hint_text(prompt).desired_width(width));
            let is_entered = typed.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            self.refusal.take_if(|_| typed.changed());
            typed.accessible_name("Command to run");
            command = (ui.button("Run").clicked() || is_entered).then(|| self.typed.1.clone());
        });
        self.refusal.iter().for_each(|refusal| widgets::error(ui, refusal));
        let offered = self.offered.get(ui.ctx(), (board.revision(), folder.clone()), || {
            let (board, folder) = (board.clone(), folder.clone());
            move || (folder.clone(), exec::commands_in(&board, &folder))
        });
        let offered = offered.filter(|(its, _)| its == folder).map_or(&[][..], |(_, commands)| commands);
        let mut buttons = |ui: &mut Ui, commands: &[String]| {
            for one in commands {
                if ui.button(visible(one)).on_hover_text("Runs this on a copy.").clicked() {
                    command = Some(one.clone());
                }
            }
        };
        let (first, more) = offered.split_at(offered.len().min(MOST_BUTTONS));
        ui.horizontal_wrapped(|ui| {
            buttons(ui, first);
            if !more.is_empty() {
                ui.menu_button("More…", |ui| egui::ScrollArea::vertical().show(ui, |ui| buttons(ui, more)));
            }
        });
        if let Some(command) = command {
            match CommandDialog::start(cx, folder, node, &command, None) {
                Ok(dialog) => (self.dialog, self.refusal) = (Some(dialog), None),
                Err(refusal) => self.refusal = Some(refusal),
            }
        }
    }
}
