//! The tabs that every door has, whether a menu lists it or not: Settings and Files.

mod files;
mod settings;

use std::sync::Arc;

use egui::Ui;

use self::files::FilesTab;
use self::settings::SettingsTab;
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, FileKind};
use crate::doors::configs::DoorConfigs;
use crate::doors::files::DoorFiles;
use crate::gui::pages::{Entry, config_form};
use crate::gui::{Cx, Memo};
use crate::software::{Door, DoorId, Node};

const NO_FOLDER: &str = "This door's commands lead to no folder of the board. Check them under Menu entry.";

#[derive(Default)]
pub(super) struct DoorTabs {
    settings: SettingsTab,
    files: FilesTab,
    door: Memo<(u64, u8, DoorId), Option<DoorFiles>>,
    /// The screen that is selected under Files.
    pub screen: Option<BoardPath>,
}

impl DoorTabs {
    /// Returns a file that the sysop wants as text.
    pub fn settings(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, node: &Node, id: &DoorId) -> Option<BoardPath> {
        let door = self.door(ui, cx.board, node, id);
        self.settings.show(ui, cx, door.as_ref().as_ref()?, node)
    }

    /// Likewise.
    pub fn files(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, node: &Node, name: &DoorId) -> Option<BoardPath> {
        let (door, before) = (self.door(ui, cx.board, node, name), self.screen.take());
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
        node: &Node,
        file: &BoardPath,
        line: Option<usize>,
    ) -> Option<usize> {
        let mut doors = every_door(board, node).into_iter().map(|(_, door)| door);
        doors.position(|door| {
            door.is_some_and(|door| self.settings.reveal(board, &door, node.number, file, line))
        })
    }

    fn door(&mut self, ui: &mut Ui, board: &Board, node: &Node, name: &DoorId) -> Arc<Option<DoorFiles>> {
        let key = (board.revision(), node.number, name.clone());
        let door = self.door.get(key, || DoorFiles::of_door(board, name, node.number));
        if door.is_none() {
            ui.label(NO_FOLDER);
        }
        door
    }
}

/// Every door's settings and batch files, for the palette. The simulated doors' own pages list theirs.
pub(super) fn entries(board: &Board, node: &Node) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (title, door) in every_door(board, node) {
        let Some(door) = door.filter(|door| door.kind.as_ref().is_none_or(|kind| kind.rules.is_none()))
        else {
            continue;
        };
        let configs = DoorConfigs::of_door(board, &door);
        let read = configs.node_read_by(&door, node.number);
        entries.extend(config_form::entries(board, &configs, read, &format!("{title}: ")));
        let batches = door.files.iter().filter(|file| board.kind(&file.path) == Some(FileKind::Batch));
        let entry = |path: &BoardPath| Entry::place(format!("{title}: edit {}", path.dos_name()), path, None);
        entries.extend(batches.map(|file| entry(&file.path)));
    }
    entries
}

/// The doors in the order of the page's list, each with its title.
fn every_door(board: &Board, node: &Node) -> Vec<(String, Option<DoorFiles>)> {
    let with_files =
        |door: &Door| (shown_title(board, door), DoorFiles::of_door(board, &door.id, node.number));
    board.doors(node).iter().map(with_files).collect()
}

/// A door that is known by its folder goes by its kind's name.
pub(super) fn shown_title(board: &Board, door: &Door) -> String {
    let kind = if let DoorId::Folder(folder) = &door.id { board.kind_in(folder) } else { None };
    visible(kind.as_ref().map_or(&door.title, |kind| &kind.name))
}
