//! The Doors page: the list of doors, and under the preview the tabs of the selected one.

mod add_door;
mod crossed;
mod details;
mod door_tabs;
mod editing;
mod folder_list;
mod header;
mod letter_map;
mod list;
mod raw_text;
mod testing;
pub(super) mod view;

use std::path::Path;
use std::sync::Arc;

use doorwright_formats::spitfire::menu::{Letter, Menu};
use egui::{Context, Ui};

use super::{Badge, Entry, Page};
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Change, FileKind, Program};
use crate::doctor::Finding;
use crate::doors::install::has_archive_name;
use crate::gui::widgets::{self, Selection};
use crate::gui::{Cx, Memo};
use crate::preview::PreviewTarget;
use crate::software::DoorId;
use crate::software::spitfire::{Edit, SpitfireNode};
use add_door::AddDoorDialog;
use editing::Dialog;
use view::MenuView;

const SET_UP: &str = "Set up a door by typing its command";
const ADD: &str = "Add a door";
const ADD_NODE: &str = "Add a node";
const CONFIRM_MAP: &str = "Confirm the letter map";

#[derive(Default)]
pub struct DoorMenuPage {
    picker: widgets::InstallPicker,
    view: Memo<(u64, BoardPath, Option<u8>), MenuView>,
    total: Memo<u64, usize>,
    selection: Selection,
    /// A door that has just been moved or added, to select once the list has it there.
    arriving: Option<usize>,
    tab: Tab,
    details: details::Details,
    tabs: door_tabs::DoorTabs,
    /// The doors of a board without SPITFIRE, by the board's revision.
    folders: Memo<u64, Vec<BoardPath>>,
    /// The file shown as text in place of the list.
    raw: Option<BoardPath>,
    /// `None` until the page has seen whether the nodes' menus agree.
    all_nodes: Option<bool>,
    /// The node that is shown, of several that share a folder.
    node: Option<u8>,
    dialog: Option<Dialog>,
    testing: testing::Testing,
}

/// What is shown of the selected door.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Debug)]
enum Tab {
    #[default]
    MenuEntry,
    Settings,
    Files,
    Test,
}

const TABS: &[(Tab, &str)] = &[
    (Tab::MenuEntry, "Menu entry"),
    (Tab::Settings, "Settings"),
    (Tab::Files, "Files"),
    (Tab::Test, "Test"),
];

impl Page for DoorMenuPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let view = self.view(cx.board);
        let home = &view.home;
        self.header(ui, cx, &view);
        let purpose = "SFDOOR.MNU lists SPITFIRE's doors, one a line, with who may enter each.";
        let create = |_: &Board| Ok(Change::new("Created SFDOOR.MNU").write(&home.menu_path, Vec::new()));
        let folders = self.folders(cx.board);
        if self.raw.is_some() {
            self.raw_text(ui, cx, home);
        } else if !folders.is_empty() {
            self.folder_list(ui, cx, home, &folders);
        } else if widgets::file_or_offer(ui, cx, &home.menu_path, purpose, create).is_some() {
            self.list(ui, cx, &view);
        }
        self.show_dialog(ui, cx, &view);
        if let Some(picked) = self.testing.dialogs(ui, cx) {
            self.tab = Tab::Test;
            let by_folder = folders.iter().position(|folder| folder.to_string() == picked);
            by_folder
                .or(picked.parse().ok().map(Letter::index))
                .into_iter()
                .for_each(|row| self.selection.select(row));
        }
    }

    fn has_form(&self) -> bool {
        true
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let view = self.view(cx.board);
        if let Some(folder) = self.folders(cx.board).get(self.selection.current()) {
            return self.folder_form(ui, cx, &view.home, folder);
        }
        let Some(row) = view.rows.get(self.selection.current()) else { return };
        crate::gui::preview::suggest_door(ui.ctx(), row.door.letter.into());
        let title = format!("{}  {}", row.door.letter, visible(&row.door.title));
        widgets::form_header(ui, &title, |ui| widgets::tabs(ui, &mut self.tab, TABS));
        match self.tab {
            Tab::MenuEntry => self.menu_entry(ui, cx, &view, row),
            Tab::Test => self.testing.tab.show(ui, cx, &DoorId::from(row.door.letter), &row.door.title),
            Tab::Settings => self.raw = self.tabs.settings(ui, cx, &view.home, DoorId::from(row.door.letter)),
            Tab::Files => self.raw = self.tabs.files(ui, cx, &view.home, DoorId::from(row.door.letter)),
        }
    }

    fn needs_width(&self) -> bool {
        self.raw.is_some()
    }

    fn scrolls_itself(&self) -> bool {
        self.raw.is_none()
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        if let Some(path) = self.tabs.screen.clone().filter(|_| self.tab == Tab::Files) {
            return Some(PreviewTarget::ScreenFile { path });
        }
        let home = self.folder(board);
        board.bytes(&board.path_for(&home, "SFDOOR.MNU")).map(|_| PreviewTarget::Menu { home })
    }

    fn badge(&mut self, _ctx: &Context, cx: &Cx<'_>) -> Option<Badge> {
        let doors = *self.total.get(cx.board.revision(), || total(cx.board));
        (doors > 0).then_some(Badge::Total(doors))
    }

    fn reveal(&mut self, board: &Board, file: &BoardPath, line: Option<usize>) {
        if SpitfireNode::homes(board).iter().any(|home| home.folder == file.parent()) {
            self.picker.set(file.parent());
        }
        let home = SpitfireNode::read(board, &self.folder(board));
        if let Some(row) = self.tabs.reveal(board, &home, file, line) {
            self.selection.select(row);
            (self.tab, self.raw) = (Tab::Settings, None);
            return;
        }
        let door = home.menu.doors().iter().find(|door| *file == home.menu_path && Some(door.line) == line);
        if let Some(door) = door {
            self.selection.select(door.letter.index());
            self.tab = Tab::MenuEntry;
        }
        self.raw = (door.is_none() && (line.is_some() || *file != home.menu_path)).then(|| file.clone());
    }

    fn dropped(&mut self, file: &Path, cx: &mut Cx<'_>) -> bool {
        let (is_archive, ctx) = (has_archive_name(&file.to_string_lossy()), cx.ctx());
        if is_archive {
            self.add_door(cx, |dialog| dialog.read(&ctx, file.to_owned()));
        }
        is_archive
    }

    fn entries(&self, board: &Board) -> Vec<Entry> {
        let home = SpitfireNode::read(board, &self.folder(board));
        let doors = home.menu.doors().iter();
        let doors = doors.map(|door| {
            Entry::place(format!("Door {}: {}", door.letter, door.title), &home.menu_path, door.line)
        });
        let batch = board
            .bytes(&home.batch_path)
            .map(|_| Entry::place("Edit SF.BAT as text", &home.batch_path, None));
        let actions = [
            Entry::action(ADD, |page: &mut Self, cx| page.add_door(cx, |_| {})),
            Entry::action("Install a door from its archive", |page: &mut Self, cx| page.add_door(cx, |_| {})),
            Entry::action(SET_UP, |page: &mut Self, cx| page.add_door(cx, AddDoorDialog::type_in)),
            Entry::action("Remove the selected door", |page: &mut Self, cx| {
                page.edit_selected(cx, Edit::Remove)
            }),
            Entry::action("Close the selected door for now", |page: &mut Self, cx| {
                page.edit_selected(cx, Edit::Close)
            }),
            Entry::action("Reopen the selected door", |page: &mut Self, cx| {
                page.edit_selected(cx, Edit::Reopen)
            }),
            Entry::action(ADD_NODE, Self::add_node),
            Entry::action(CONFIRM_MAP, Self::confirm_map),
            Entry::action("Test the selected door", Self::test_selected),
            Entry::action(testing::TEST_ALL, |_: &mut Self, cx| cx.test_doors(&[])),
            Entry::action(testing::SHOW_SHEET, |page: &mut Self, _| page.testing.show_sheet()),
        ];
        actions.into_iter().chain(batch).chain(doors).chain(door_tabs::entries(board, &home)).collect()
    }
}

impl DoorMenuPage {
    fn folders(&mut self, board: &Board) -> Arc<Vec<BoardPath>> {
        self.folders.get(board.revision(), || door_folders(board))
    }

    fn view(&mut self, board: &Board) -> Arc<MenuView> {
        let (folder, node) = (self.folder(board), self.node);
        self.view.get((board.revision(), folder.clone(), node), || MenuView::of(board, &folder, node))
    }

    fn test_selected(&mut self, cx: &mut Cx<'_>) {
        let row = self.selection.current();
        let by_folder = self.folders(cx.board).get(row).cloned().map(DoorId::Folder);
        let by_letter = self.view(cx.board).rows.get(row).map(|row| DoorId::from(row.door.letter));
        if let Some(door) = by_folder.or(by_letter) {
            (self.tab, self.raw) = (Tab::Test, None);
            cx.test_doors(&[door]);
        }
    }

    fn menu_entry(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView, row: &view::Row) {
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        let scope = self.scope(view);
        let chosen = widgets::form(&mut body, "menu entry", |ui| self.details.show(ui, cx, view, row, scope));
        let pressed = details::buttons(&mut footer, view, row);
        if widgets::sides(&mut footer, |_| {}, |ui| ui.add(widgets::quiet_button("Raw text")).clicked()) {
            self.raw = Some(view.home.menu_path.clone());
        }
        if let Some(edit) = chosen.or(pressed) {
            self.make(cx, &view.home.folder, edit, scope, Change::default());
        }
    }

    /// The chosen home, or where one would be on a board that has none.
    fn folder(&self, board: &Board) -> BoardPath {
        let install = self.picker.get(board, Program::Spitfire);
        install.map_or_else(|| board.path_for(&BoardPath::root(), "SF"), |install| install.folder)
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView) {
        if let Some(row) = self.arriving.take() {
            self.selection.select(row);
            self.selection.focus();
        }
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        let asked = list::show(&mut body, cx, view, &mut self.selection);
        self.testing.sheet_button(&mut footer, cx);
        self.footer(&mut footer, cx, view);
        if let Some(edit) = asked {
            self.make(cx, &view.home.folder, edit, self.scope(view), Change::default());
        }
    }
}

/// The doors of the longest menu, or without one the folders that look like doors.
pub(super) fn total(board: &Board) -> usize {
    let menus = board.files_of(FileKind::DoorMenu).filter_map(|path| board.bytes(path));
    menus.map(|bytes| Menu::parse(bytes).doors().len()).max().unwrap_or_else(|| door_folders(board).len())
}

fn placed_finding(ui: &mut Ui, cx: &mut Cx<'_>, finding: &Finding) {
    let line = finding.line.map_or_else(String::new, |line| format!(" line {line}"));
    let message = format!("{}{line}: {}", finding.file.dos_name(), finding.message);
    widgets::finding(ui, cx, &Finding { message, ..finding.clone() });
}

fn door_folders(board: &Board) -> Vec<BoardPath> {
    let folder = |id| if let DoorId::Folder(folder) = id { Some(folder) } else { None };
    board.every_door().into_iter().filter_map(|(door, _)| folder(door.id)).collect()
}
