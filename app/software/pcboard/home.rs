//! A PCBoard's nodes, and the lists of doors that its conferences name.

use std::path::PathBuf;
use std::sync::Arc;

use doorwright_formats::DosPath;
use doorwright_formats::pcboard::{Conference, DoorList, PcboardDat};

use crate::board::{Board, BoardPath, FileGroup};
use crate::software::lists::host_paths::resolve;

pub(super) struct PcbHome {
    /// Each folder with a PCBOARD.DAT, in order of node. A board of which only a list is there has that list's.
    pub nodes: Vec<(u8, BoardPath, PcboardDat)>,
    pub conference_files: Vec<BoardPath>,
    pub lists: Vec<ListFile>,
}

/// Conferences that name the same list are one section.
pub(super) struct ListFile {
    pub conferences: Vec<Conference>,
    pub path: BoardPath,
    pub list: DoorList,
}

/// The files of a name in capitals, read or not.
fn files_named<'a>(board: &'a Board, name: &'a str) -> impl Iterator<Item = BoardPath> {
    board.folders().filter_map(move |folder| {
        let entries = board.entries(folder)?;
        let found = entries.get(entries.binary_search_by(|entry| entry.dos_name.as_str().cmp(name)).ok()?)?;
        Some(folder.join(&found.name))
    })
}

/// Each node's PCBOARD.DAT. Some doors keep a copy of that file.
pub(super) fn node_files(board: &Board) -> impl Iterator<Item = BoardPath> {
    files_named(board, "PCBOARD.DAT").filter(|path| is_node_folder(board, &path.parent()))
}

fn is_node_folder(board: &Board, folder: &BoardPath) -> bool {
    let names = || board.entries(folder).unwrap_or_default().iter().map(|entry| entry.dos_name.as_str());
    let signs = "BOARD.BAT PCBOARD.EXE PCBOARDM.EXE PCBSETUP.EXE MAIN GEN CNAMES DOORS.LST DOORS.DAT";
    names().any(|name| signs.split(' ').any(|sign| sign == name))
        || names().all(|name| FileGroup::of(name) != FileGroup::Program)
}

impl PcbHome {
    pub fn of(board: &Board) -> Arc<Self> {
        board.cached(Self::read)
    }

    fn read(board: &Board) -> Self {
        let node = |path: BoardPath| {
            let settings = board.bytes(&path).and_then(|it| PcboardDat::parse(it)).unwrap_or_default();
            (settings.node.unwrap_or(1), path.parent(), settings)
        };
        let mut nodes: Vec<_> = node_files(board).map(node).collect();
        nodes.sort_by_key(|(number, folder, _)| (*number, folder.as_path().iter().count()));
        nodes.dedup_by_key(|(number, ..)| *number);
        let mut home = Self { nodes, conference_files: Vec::new(), lists: Vec::new() };
        let stated = home.nodes.first().map_or("", |(.., settings)| &settings.conferences_file);
        let names = [format!("{stated}.@@@"), stated.to_owned()];
        let paths = names.iter().filter_map(|name| home.locate(board, name));
        home.conference_files = paths.filter(|path| board.exists(path)).collect();
        let read = |path: &BoardPath| match path.dos_name().ends_with(".@@@") {
            true => Some(Conference::all_in_records(board.bytes(path)?)),
            false => Some(Conference::all_in_text(board.bytes(path)?)),
        };
        for conference in
            home.conference_files.iter().filter_map(read).find(|all| !all.is_empty()).unwrap_or_default()
        {
            if let Some(path) = home.locate(board, &conference.door_list) {
                home.add(board, conference, path);
            }
        }
        // Without CNAMES, the lists are known by their usual names.
        if home.lists.is_empty() {
            for (number, path) in
                files_named(board, "DOORS.LST").chain(files_named(board, "DOORS.DAT")).enumerate()
            {
                let name = if number == 0 { "Main Board".to_owned() } else { path.parent().dos_name() };
                let door_screen =
                    board.dos_path(&path.parent().join("DOORS")).map(|it| it.to_string()).unwrap_or_default();
                home.add(board, Conference { number, name, door_screen, ..Conference::default() }, path);
            }
        }
        if home.nodes.is_empty() {
            let folder = home.lists.first().map(|file| file.path.parent()).unwrap_or_default();
            let is_below = ["MAIN", "GEN"].contains(&folder.dos_name().as_str());
            home.nodes.push((1, if is_below { folder.parent() } else { folder }, PcboardDat::default()));
        }
        home
    }

    fn add(&mut self, board: &Board, conference: Conference, path: BoardPath) {
        match self.lists.iter_mut().find(|known| known.path == path) {
            Some(known) => known.conferences.push(conference),
            None => {
                let list = board.bytes(&path).map(|bytes| DoorList::parse(bytes)).unwrap_or_default();
                self.lists.push(ListFile { conferences: vec![conference], path, list });
            }
        }
    }

    /// The first node's folder, where PCBoard runs.
    pub fn folder(&self) -> BoardPath {
        self.nodes.first().map(|(_, folder, _)| folder.clone()).unwrap_or_default()
    }

    /// Where a path leads on the first node, whether or not anything is there.
    pub fn locate(&self, board: &Board, text: &str) -> Option<BoardPath> {
        locate_from(board, &self.folder(), text)
    }

    /// The drive under which a path that the board names is found: that of CNAMES, or else of a door's batch file.
    pub fn drive(&self, board: &Board) -> Option<(char, PathBuf)> {
        let cnames = self.nodes.iter().map(|(.., it)| &it.conferences_file);
        let stated = cnames.flat_map(|name| [name.clone(), format!("{name}.@@@")]);
        let doors = self.lists.iter().flat_map(|file| file.list.doors());
        let doors = doors.map(|door| format!("{}{}", door.folder, door.name));
        stated.chain(doors).find_map(|text| {
            let path: DosPath = text.parse().ok().filter(DosPath::is_rooted)?;
            let host =
                board.host_path(&resolve(board, &self.folder(), &text).filter(|found| board.exists(found))?);
            let above = |folder: &'_ std::path::Path, name: &String| {
                folder.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name))
            };
            let is_whole =
                host.ancestors().zip(path.names().iter().rev()).all(|(folder, name)| above(folder, name));
            let top = host.ancestors().nth(path.names().len()).filter(|_| is_whole)?;
            Some((path.drive().unwrap_or('C'), top.to_owned()))
        })
    }

    pub fn list(&self, id: &str) -> Option<&ListFile> {
        self.lists.iter().find(|file| file.id() == id)
    }
}

pub(super) fn locate_from(board: &Board, folder: &BoardPath, text: &str) -> Option<BoardPath> {
    board.locate(&board.dos_path(folder)?.join(&text.parse().ok()?)).on_board()
}

impl ListFile {
    /// The number of its first conference.
    pub fn id(&self) -> String {
        self.conferences.first().map_or(0, |first| first.number).to_string()
    }

    /// Whether it is version 14.0's, which has no folders: each batch file is in the node's own.
    pub fn is_short(&self) -> bool {
        self.list.is_short() || (self.list.doors().is_empty() && self.path.dos_name().ends_with(".DAT"))
    }
}
