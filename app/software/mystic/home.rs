//! Where a Mystic board keeps its menus, and what it is set up to run.

use std::path::PathBuf;
use std::sync::Arc;

use doorwright_formats::mystic::{MenuItem, MysticDat, MysticMenu};

use crate::board::{Board, BoardPath, EntryKind};
use crate::software::lists::host_paths::{find_home, relative, windows_drive};
use crate::software::lists::launcher::OwnCommand;

pub(super) struct MysticHome {
    pub folder: BoardPath,
    pub settings: MysticDat,
    /// The default theme's come first.
    pub menus: Vec<MenuFile>,
    pub on_windows: bool,
}

pub(super) struct MenuFile {
    /// The file's name without its ending. For any theme but the default, `THEME/NAME`.
    pub id: String,
    pub path: BoardPath,
    pub menu: MysticMenu,
}

pub(super) fn find_folder(board: &Board) -> Option<BoardPath> {
    find_home(board, |folder| board.find(folder, "mystic.dat").is_some())
}

impl MysticHome {
    pub fn of(board: &Board) -> Arc<Self> {
        board.cached(Self::read)
    }

    fn read(board: &Board) -> Self {
        let folder = find_folder(board).unwrap_or_default();
        let settings =
            board.find(&folder, "mystic.dat").and_then(|path| MysticDat::parse(board.bytes(&path)?));
        let settings = settings.unwrap_or_default();
        let inside = |folder: &BoardPath, is_file: bool| -> Vec<_> {
            let entries = board.entries(folder).unwrap_or_default().iter();
            let wanted = entries.filter(|entry| (entry.kind == EntryKind::File) == is_file);
            wanted.map(|entry| folder.join(&entry.name)).collect()
        };
        let mut themes =
            board.find(&folder, "themes").map(|themes| inside(&themes, false)).unwrap_or_default();
        let default = settings.theme.as_deref().unwrap_or("default");
        themes.sort_by_key(|theme| !theme.name().eq_ignore_ascii_case(default));
        // Before themes had folders, the menus were in Mystic's own.
        let folders =
            themes.iter().chain([&folder]).filter_map(|theme| Some((theme, board.find(theme, "menus")?)));
        let mut menus = Vec::new();
        for (index, (theme, menu_folder)) in
            folders.enumerate().filter(|(index, (theme, _))| *index == 0 || **theme != folder)
        {
            for path in
                inside(&menu_folder, true).into_iter().filter(|path| path.dos_name().ends_with(".MNU"))
            {
                let name = path.as_path().file_stem().unwrap_or_default().to_string_lossy();
                let id = if index == 0 { name.into_owned() } else { format!("{}/{name}", theme.name()) };
                let menu = board.bytes(&path).map(|bytes| MysticMenu::parse(bytes)).unwrap_or_default();
                menus.push(MenuFile { id, path, menu });
            }
        }
        let on_windows = match &settings.root {
            Some(root) => !root.starts_with('/'),
            None => board.find(&folder, "mystic.exe").is_some(),
        };
        Self { folder, settings, menus, on_windows }
    }

    pub fn menu(&self, id: &str) -> Option<&MenuFile> {
        self.menus.iter().find(|file| file.id.eq_ignore_ascii_case(id))
    }

    /// Doors and events begin in Mystic's own folder.
    pub fn own_command(&self, board: &Board, limit: usize) -> OwnCommand {
        let up = relative(board, &self.folder, &BoardPath::root());
        let board = if up.is_empty() { "." } else { up.trim_end_matches('/') }.to_owned();
        let script_folder = (self.folder.clone(), if self.on_windows { "" } else { "./" });
        OwnCommand { on_windows: self.on_windows, limit, board, script_folder }
    }

    /// Where a node's drop files are written.
    pub fn temp_folder(&self, node: u8) -> BoardPath {
        self.folder.join(format!("temp{node}"))
    }

    /// As many as `mystic.dat` says, or else as have a temp folder.
    pub fn node_count(&self, board: &Board) -> u8 {
        let entries = board.entries(&self.folder).unwrap_or_default().iter();
        let used = entries.filter_map(|entry| entry.dos_name.strip_prefix("TEMP")?.parse().ok()).max();
        self.settings.nodes.or(used).unwrap_or(1).max(1)
    }

    /// Mystic maps no drives. On Linux, C: is DOSEMU's if that is in the folder that is open, and then M: is Mystic's.
    pub fn drives(&self, board: &Board) -> Vec<(char, PathBuf)> {
        if self.on_windows {
            return vec![windows_drive(board, &self.folder)];
        }
        let dosemu = board.folders().find(|folder| folder.dos_name() == "DRIVE_C");
        let own = board.host_path(&self.folder);
        match dosemu {
            None if !board.settings().drives.contains_key(&'C') => vec![('C', own)],
            _ => {
                dosemu.map(|folder| ('C', board.host_path(folder))).into_iter().chain([('M', own)]).collect()
            }
        }
    }
}

impl MenuFile {
    /// Scripts are everywhere in Mystic's menus. They count as doors only in a menu that is for doors.
    pub fn is_for_doors(&self) -> bool {
        let name = format!("{} {}", self.id, self.menu.description()).to_uppercase();
        name.contains("DOOR") || name.contains("GAME")
    }

    pub fn doors(&self) -> impl Iterator<Item = (usize, &MenuItem)> {
        let with_scripts = self.is_for_doors();
        let is_door = move |item: &MenuItem| {
            item.door_command().is_some_and(|it| it.runs_program() || (with_scripts && !item.is_automatic()))
        };
        self.menu.items().iter().enumerate().filter(move |(_, item)| is_door(item))
    }
}
