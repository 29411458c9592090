//! Which of a board's files its doors use. Files in download areas are not checked.

use std::collections::{BTreeMap, BTreeSet};

use crate::board::{Board, BoardPath, FileGroup, FileKind, Program, TRIVIA_SCREENS, is_download_list};
use crate::doctor::routes::Route;
use crate::software::{Node, Occasion};

/// What reads a text file, which decides how much a flaw in it matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ReadBy {
    /// DOS or a door, for certain.
    Program,
    /// A door, to judge by the file's name and place.
    LikelyDoor,
    /// MAKEHINT.
    HintCompiler,
    /// A caller's terminal.
    Caller,
    /// A caller's terminal, after SPITFIRE has put in its macros.
    CallerThroughSpitfire,
    /// Nothing: it is a batch file in a door's folder that no command starts.
    Nothing,
}

#[derive(Default)]
pub(super) struct UsedFiles {
    /// The folders of SPITFIRE and of doors.
    pub folders: BTreeSet<BoardPath>,
    pub texts: BTreeMap<BoardPath, ReadBy>,
    /// The programs and batch files that some command starts.
    pub started: BTreeSet<BoardPath>,
    follows_list: bool,
}

impl UsedFiles {
    pub(super) fn on(board: &Board) -> Self {
        let mut used = Self::default();
        let installs =
            [Program::Spitfire, Program::Trivia, Program::Guppy].map(|program| board.installs(program));
        used.folders.extend(installs.into_iter().flatten().map(|install| install.folder));
        let nodes = board.nodes();
        Route::all(board).iter().for_each(|route| used.add_route(route));
        for (path, kind) in board.files() {
            if let Some(reader) = used.reader_by_kind(board, &nodes, path, kind) {
                used.texts.insert(path.clone(), reader);
            }
        }
        used
    }

    fn add_route(&mut self, route: &Route) {
        self.follows_list |= route.start.written_at.is_some() && route.occasion != Occasion::OtherMenu;
        self.started.extend(route.started.iter().cloned());
        let Some(door) = &route.door else { return };
        for file in &door.files {
            let reader = match file.group {
                FileGroup::Config if file.named => ReadBy::Program,
                FileGroup::Config => ReadBy::LikelyDoor,
                FileGroup::Screen => ReadBy::Caller,
                _ => continue,
            };
            let known = self.texts.entry(file.path.clone()).or_insert(reader);
            *known = if reader == ReadBy::Program { reader } else { *known };
        }
        self.folders.insert(door.folder.clone());
    }

    fn reader_by_kind(
        &self,
        board: &Board,
        nodes: &[Node],
        path: &BoardPath,
        kind: FileKind,
    ) -> Option<ReadBy> {
        let (folder, name) = (path.parent(), path.dos_name());
        let is_beside_a_door = self.folders.contains(&folder);
        let is_displayed = |node: &Node| {
            node.batch_file.is_some() && path.starts_with(node.display_folder.as_ref().unwrap_or(&node.home))
        };
        Some(match kind {
            FileKind::DoorMenu | FileKind::MainBatch | FileKind::TriviaConfig | FileKind::GuppyConfig => {
                ReadBy::Program
            }
            FileKind::Batch
                if self.started.contains(path)
                    || name == "SUPERG"
                    || board.display_path(path) == r"C:\AUTOEXEC.BAT" =>
            {
                ReadBy::Program
            }
            FileKind::DoorList if is_beside_a_door => ReadBy::Program,
            // Without a list that can be followed, there is no telling what the board starts.
            FileKind::Batch if is_beside_a_door && !self.follows_list => ReadBy::Program,
            FileKind::Batch if is_beside_a_door => ReadBy::Nothing,
            _ if is_download_area(board, &folder) => return None,
            FileKind::HintSource => ReadBy::HintCompiler,
            FileKind::Screen if is_beside_a_door && TRIVIA_SCREENS.contains(&name.as_str()) => ReadBy::Caller,
            _ if (name.ends_with(".CLR") || name.ends_with(".BBS")) && nodes.iter().any(is_displayed) => {
                ReadBy::CallerThroughSpitfire
            }
            _ => return None,
        })
    }
}

fn is_download_area(board: &Board, folder: &BoardPath) -> bool {
    board.entries(folder).unwrap_or_default().iter().any(|entry| is_download_list(&entry.dos_name))
}
