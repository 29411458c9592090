//! The Doors page: the list of doors, and beside it the tabs of the selected one.

mod add_door;
mod details;
mod door_tabs;
mod editing;
mod header;
mod list;

mod raw_text;
mod spitfire;
mod testing;
mod upkeep;
pub(super) mod view;

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use egui::{Context, Ui};

use super::{Badge, Entry, Page};
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Change, FileKind};
use crate::doors::install::has_archive_name;
use crate::gui::widgets::{self, Selection};
use crate::gui::{Cx, Memo};
use crate::simulation::PreviewTarget;
use crate::software::{DoorEdit, DoorId};
use add_door::AddDoorDialog;
use editing::Dialog;
use upkeep::{SelectedDoor, UpkeepCard};
use view::MenuView;

const SET_UP: &str = "Set up a door by typing its command";
const ADD: &str = "Add a door";
const TIDY: &str = "Tidy the batch files";

#[derive(Default)]
pub struct DoorMenuPage {
    /// The home that is shown, of several.
    home: Option<BoardPath>,
    view: RefCell<Memo<ViewKey, MenuView>>,
    total: Memo<u64, usize>,
    /// Whether the file that is shown as text has spare room or detours.
    is_untidy: Memo<(BoardPath, u64), bool>,
    selection: Selection,
    /// A door that has just been moved or added, to select once the list has it there.
    arriving: Option<usize>,
    tab: Tab,
    details: details::Details,
    tabs: door_tabs::DoorTabs,
    /// The file shown as text in place of the list.
    raw: Option<BoardPath>,
    /// `None` until the page has seen whether the nodes' menus agree.
    all_nodes: Option<bool>,
    /// The node that is shown, of several that share a folder.
    node: Option<u8>,
    dialog: Option<Dialog>,
    testing: testing::Testing,
    upkeep: upkeep::UpkeepTab,
}

/// The board's revision, and the home and node that are chosen.
type ViewKey = (u64, Option<BoardPath>, Option<u8>);

/// What is shown of the selected door.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Debug)]
enum Tab {
    #[default]
    MenuEntry,
    Settings,
    Files,
    Test,
    Upkeep,
}

const TABS: &[(Tab, &str)] = &[
    (Tab::MenuEntry, "Menu entry"),
    (Tab::Settings, "Settings"),
    (Tab::Files, "Files"),
    (Tab::Test, "Test"),
    (Tab::Upkeep, "Upkeep"),
];

impl Page for DoorMenuPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let view = self.view(cx.board);
        self.header(ui, cx, &view);
        match (&view.unreadable, &view.spitfire) {
            _ if self.raw.is_some() => self.raw_text(ui, cx, &view),
            (Some(_), Some(spitfire)) => spitfire.offer_menu(ui, cx),
            (Some(why), None) => widgets::error(ui, widgets::with_dos_paths(cx.board, &why.to_string())),
            (None, _) => self.list(ui, cx, &view),
        }
        self.show_dialog(ui, cx, &view);
        if let Some(picked) = self.testing.dialogs(ui, cx) {
            self.tab = Tab::Test;
            let row = view.rows.iter().position(|row| row.door.id.to_string() == picked);
            row.into_iter().for_each(|row| self.selection.select(row));
        }
    }

    fn has_form(&self) -> bool {
        true
    }

    fn form_heading(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let view = self.view(cx.board);
        let Some(row) = view.rows.get(self.selection.current()) else { return };
        let door = &row.door;
        crate::gui::preview::suggest_door(ui.ctx(), door.id.clone());
        let (title, tabs) = match &door.id {
            DoorId::Listed(id) => (format!("{}  {}", visible(id), row.title), TABS),
            DoorId::Folder(_) => (row.title.clone(), &TABS[1..]),
        };
        if !tabs.iter().any(|(tab, _)| *tab == self.tab) {
            self.tab = Tab::Settings;
        }
        widgets::tabbed_header(ui, &title, &mut self.tab, tabs);
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let view = self.view(cx.board);
        let Some(row) = view.rows.get(self.selection.current()) else { return };
        let door = &row.door;
        match self.tab {
            Tab::MenuEntry => self.menu_entry(ui, cx, &view, row),
            Tab::Test => self.testing.tab.show(ui, cx, &door.id, &door.title),
            Tab::Settings => self.raw = self.tabs.settings(ui, cx, &view.node, &door.id),
            Tab::Files => self.raw = self.tabs.files(ui, cx, &view.node, &door.id),
            Tab::Upkeep => {
                let selected =
                    SelectedDoor { door, title: &row.title, node: &view.node, scope: self.scope(&view) };
                self.upkeep.show(ui, cx, &selected);
            }
        }
    }

    fn needs_height(&self) -> bool {
        self.tab != Tab::MenuEntry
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
        let view = self.view(board);
        if let Some(spitfire) = &view.spitfire {
            return spitfire.preview_target(board);
        }
        let row = view.rows.get(self.selection.current())?;
        let plain = || PreviewTarget::Door { door: row.door.id.clone(), node: view.node.number };
        Some(view.facts(row).simulation.clone().unwrap_or_else(plain))
    }

    fn badge(&mut self, _ctx: &Context, cx: &Cx<'_>) -> Option<Badge> {
        let doors = *self.total.get(cx.board.revision(), || total(cx.board));
        (doors > 0).then_some(Badge::Total(doors))
    }

    fn reveal(&mut self, board: &Board, file: &BoardPath, line: Option<usize>) {
        if board.homes().iter().any(|node| node.home == file.parent()) {
            self.home = Some(file.parent());
        }
        let view = self.view(board);
        if let Some(row) = self.tabs.reveal(board, &view.node, file, line) {
            self.selection.select(row);
            (self.tab, self.raw) = (Tab::Settings, None);
            return;
        }
        let places =
            || view.rows.iter().map(|row| row.door.listed_at.as_ref().filter(|place| place.file == *file));
        let row = places().position(|place| place.is_some_and(|place| Some(place.line) == line));
        if let Some(row) = row {
            self.selection.select(row);
            self.tab = Tab::MenuEntry;
        }
        let is_list = board.kind(file) == Some(FileKind::DoorMenu) || places().flatten().next().is_some();
        self.raw = (row.is_none() && (line.is_some() || !is_list)).then(|| file.clone());
    }

    fn dropped(&mut self, file: &Path, cx: &mut Cx<'_>) -> bool {
        let (is_archive, ctx) = (has_archive_name(&file.to_string_lossy()), cx.ctx());
        if is_archive {
            self.add_door(cx, |dialog| dialog.read(&ctx, file.to_owned()));
        }
        is_archive
    }

    fn entries(&self, board: &Board) -> Vec<Entry> {
        let view = self.view(board);
        let doors = view.rows.iter().filter_map(|row| {
            let place = row.door.listed_at.as_ref()?;
            Some(Entry::place(format!("Door {}: {}", row.door.id, row.title), &place.file, place.line))
        });
        let own = view.spitfire.iter().flat_map(|spitfire| spitfire.entries(board));
        let editing = |title, edit: fn(DoorId) -> DoorEdit| {
            Entry::action(title, move |page: &mut Self, cx| page.edit_selected(cx, edit))
        };
        let actions = [
            Entry::action(ADD, |page: &mut Self, cx| page.add_door(cx, |_| {})),
            Entry::action("Install a door from its archive", |page: &mut Self, cx| page.add_door(cx, |_| {})),
            Entry::action(SET_UP, |page: &mut Self, cx| page.add_door(cx, AddDoorDialog::type_in)),
            editing("Remove the selected door", DoorEdit::Remove),
            editing("Close the selected door for now", DoorEdit::Close),
            editing("Reopen the selected door", DoorEdit::Reopen),
            Entry::action(TIDY, |_: &mut Self, cx| cx.tidy_batch_files()),
            Entry::action(testing::SHOW_SHEET, |page: &mut Self, _| page.testing.show_sheet()),
        ];
        let actions = actions.into_iter().chain(upkeep::entries()).chain(own);
        let for_each_door = view.rows.iter().flat_map(|row| {
            let entry = |verb: &str, act: fn(&mut Self, &mut Cx<'_>)| {
                let door = row.door.id.clone();
                Entry::action(format!("{verb} {}", row.title), move |page: &mut Self, cx| {
                    page.select(cx.board, &door);
                    act(page, cx);
                })
            };
            [
                entry("Test", Self::test_selected),
                entry("Play", Self::play_selected),
                entry("Reset or run a command of", |page, _| page.open_upkeep(UpkeepCard::Command)),
                entry("Nightly upkeep of", |page, _| page.open_upkeep(UpkeepCard::Nightly)),
                entry("Publish the scores of", |page, _| page.open_upkeep(UpkeepCard::Scores)),
                entry("Update", |page, _| page.open_upkeep(UpkeepCard::Update)),
                entry("Uninstall", |page, _| page.open_upkeep(UpkeepCard::Uninstall)),
            ]
        });
        actions.chain(doors).chain(door_tabs::entries(board, &view.node)).chain(for_each_door).collect()
    }
}

impl DoorMenuPage {
    fn view(&self, board: &Board) -> Arc<MenuView> {
        let key = (board.revision(), self.home.clone(), self.node);
        self.view.borrow_mut().get(key, || MenuView::of(board, self.home.as_ref(), self.node))
    }

    fn open_upkeep(&mut self, card: UpkeepCard) {
        (self.tab, self.raw, self.upkeep.wanted) = (Tab::Upkeep, None, Some(card));
    }

    /// Selects a door, in the list of another node if the one that is shown lacks it.
    fn select(&mut self, board: &Board, door: &DoorId) {
        if self.view(board).row_of(door).is_none() {
            let homes = board.homes();
            self.home =
                homes.iter().find(|node| board.door(door, node).is_ok()).map(|node| node.home.clone());
        }
        self.view(board).row_of(door).into_iter().for_each(|row| self.selection.select(row));
    }

    pub(super) fn show_test(&mut self, board: &Board, door: &DoorId) {
        self.select(board, door);
        (self.tab, self.raw) = (Tab::Test, None);
    }

    pub(in crate::gui) fn test_all(&mut self, cx: &mut Cx<'_>) {
        cx.test_doors(&[]);
    }

    pub(in crate::gui) fn play_selected(&mut self, cx: &mut Cx<'_>) {
        if let Some(row) = self.view(cx.board).rows.get(self.selection.current()) {
            self.raw = None;
            testing::play(cx, &row.door.id, self.node);
        }
    }

    pub(in crate::gui) fn test_selected(&mut self, cx: &mut Cx<'_>) {
        if let Some(row) = self.view(cx.board).rows.get(self.selection.current()) {
            (self.tab, self.raw) = (Tab::Test, None);
            cx.test_doors(std::slice::from_ref(&row.door.id));
        }
    }

    fn menu_entry(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView, row: &view::Row) {
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        let scope = self.scope(view);
        let chosen = widgets::form(&mut body, "menu entry", |ui| self.details.show(ui, cx, view, row, scope));
        let pressed = details::buttons(&mut footer, view, self.selection.current());
        if widgets::sides(&mut footer, |_| {}, |ui| ui.add(widgets::quiet_button("Raw text")).clicked()) {
            self.raw = row.door.listed_at.clone().map(|place| place.file);
        }
        if let Some(edit) = chosen.or(pressed) {
            self.make(cx, view, edit, scope, Change::default());
        }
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
            self.make(cx, view, edit, self.scope(view), Change::default());
        }
    }
}

/// The doors of the longest list.
pub(super) fn total(board: &Board) -> usize {
    board.homes().iter().map(|node| board.doors(node).len()).max().unwrap_or(0)
}
