//! The tabs that every door has, whether a menu lists it or not: Settings and Files.

mod files;
mod settings;

use std::sync::Arc;

use egui::Ui;

use self::files::FilesTab;
use self::settings::SettingsTab;
use super::door_folders;
use crate::board::{Board, BoardPath, FileKind};
use crate::doors::configs::DoorConfigs;
use crate::doors::files::DoorFiles;
use crate::gui::pages::{Entry, config_form};
use crate::gui::{Cx, Memo};
use crate::software::DoorId;
use crate::software::spitfire::SpitfireNode;

const NO_FOLDER: &str = "This door's commands lead to no folder of the board. Check them under Menu entry.";

#[derive(Default)]
pub(super) struct DoorTabs {
    settings: SettingsTab,
    files: FilesTab,
    door: Memo<(u64, BoardPath, u8, DoorId), Option<DoorFiles>>,
    /// The screen that is selected under Files.
    pub screen: Option<BoardPath>,
}

impl DoorTabs {
    /// Returns a file that the sysop wants as text.
    pub fn settings(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        home: &SpitfireNode,
        name: DoorId,
    ) -> Option<BoardPath> {
        let door = self.door(ui, cx.board, home, name);
        self.settings.show(ui, cx, door.as_ref().as_ref()?, home)
    }

    /// Likewise.
    pub fn files(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        home: &SpitfireNode,
        name: DoorId,
    ) -> Option<BoardPath> {
        let (door, before) = (self.door(ui, cx.board, home, name), self.screen.take());
        let door = door.as_ref().as_ref()?;
        let opened = self.files.show(ui, cx, door);
        self.screen = self.files.screen(door);
        if self.screen != before {
            ui.ctx().request_repaint();
        }
        opened
    }

    /// The place in the list of the door whose Settings show `line` of `file`, if any do.
    pub fn reveal(
        &mut self,
        board: &Board,
        home: &SpitfireNode,
        file: &BoardPath,
        line: Option<usize>,
    ) -> Option<usize> {
        let mut doors = every_door(board, home).into_iter().enumerate();
        doors.find_map(|(row, (_, door))| self.settings.reveal(board, &door?, file, line).then_some(row))
    }

    fn door(
        &mut self,
        ui: &mut Ui,
        board: &Board,
        home: &SpitfireNode,
        name: DoorId,
    ) -> Arc<Option<DoorFiles>> {
        let door =
            self.door.get(
                (board.revision(), home.folder.clone(), home.number, name.clone()),
                || match &name {
                    DoorId::Listed(letter) => {
                        DoorFiles::of_door(board, &DoorId::Listed(letter.clone()), home.number)
                    }
                    DoorId::Folder(folder) => Some(DoorFiles::in_folder(board, folder)),
                },
            );
        if door.is_none() {
            ui.label(NO_FOLDER);
        }
        door
    }
}

/// Every door's settings and batch files, for the palette. The simulated doors' own pages list theirs.
pub(super) fn entries(board: &Board, home: &SpitfireNode) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (title, door) in every_door(board, home) {
        let Some(door) = door.filter(|door| door.kind.as_ref().is_none_or(|kind| kind.rules.is_none()))
        else {
            continue;
        };
        let configs = DoorConfigs::of_door(board, &door);
        entries.extend(config_form::entries(
            board,
            &configs,
            configs.node_read_by(&door, home.number),
            &format!("{title}: "),
        ));
        let batches = door.files.iter().filter(|file| board.kind(&file.path) == Some(FileKind::Batch));
        entries.extend(
            batches.map(|file| {
                Entry::place(format!("{title}: edit {}", file.path.dos_name()), &file.path, None)
            }),
        );
    }
    entries
}

/// The doors in the order of the page's list, each with its title.
fn every_door(board: &Board, home: &SpitfireNode) -> Vec<(String, Option<DoorFiles>)> {
    let on_menu = home
        .menu
        .doors()
        .iter()
        .map(|door| (door.title.clone(), DoorFiles::of_door(board, &door.letter.into(), home.number)));
    let by_folder = door_folders(board)
        .into_iter()
        .map(|folder| (folder_title(board, &folder), Some(DoorFiles::in_folder(board, &folder))));
    on_menu.chain(by_folder).collect()
}

pub(super) fn folder_title(board: &Board, folder: &BoardPath) -> String {
    board.kind_in(folder).map_or_else(|| folder.dos_name(), |kind| kind.name.clone())
}
