//! Where a Synchronet board keeps things, and what it is set up to run.

use std::path::PathBuf;
use std::sync::Arc;

use doorwright_formats::synchronet::{Ini, Xtrn, XtrnProgram};

use crate::board::{Board, BoardPath};
use crate::software::lists::host_paths::{child, find_home, relative, resolve, windows_drive};
use crate::software::lists::launcher::OwnCommand;

pub(super) struct SbbsHome {
    /// The folder that holds `ctrl`.
    pub top: BoardPath,
    pub ctrl: BoardPath,
    pub list_path: BoardPath,
    pub list: Xtrn,
    pub main: Ini,
    pub servers: Ini,
    pub exec: BoardPath,
    pub data: BoardPath,
    /// Each node's number and folder.
    pub nodes: Vec<(u8, BoardPath)>,
    pub on_windows: bool,
}

/// The `ctrl` folder. Before version 3.20 it had `xtrn.cnf`, which is not read.
pub(super) fn find_ctrl(board: &Board) -> Option<BoardPath> {
    let has =
        |folder: &BoardPath, names: [&str; 2]| names.iter().any(|name| board.find(folder, name).is_some());
    find_home(board, |folder| {
        has(folder, ["xtrn.ini", "xtrn.cnf"])
            && (folder.dos_name() == "CTRL" || has(folder, ["main.ini", "sbbs.ini"]))
    })
}

impl SbbsHome {
    pub fn of(board: &Board) -> Arc<Self> {
        board.cached(Self::read)
    }

    fn read(board: &Board) -> Self {
        let ctrl = find_ctrl(board).unwrap_or_default();
        let file = |name: &str| child(board, &ctrl, name);
        let bytes = |name: &str| board.bytes(&file(name)).map_or(&[][..], |bytes| bytes);
        let (main, top) = (Ini::parse(bytes("main.ini")), ctrl.parent());
        let folder = |text: &str, usual: &str| {
            let stated = resolve(board, &ctrl, text).filter(|_| !text.is_empty());
            stated.unwrap_or_else(|| child(board, &top, usual))
        };
        let listed = main.group("node_dir").into_iter().flat_map(|group| group.pairs());
        let numbered =
            listed.filter_map(|(number, text)| Some((number.parse().ok().filter(|it| *it > 0)?, text)));
        let mut nodes: Vec<(u8, _)> =
            numbered.map(|(number, text)| (number, folder(text, &format!("node{number}")))).collect();
        nodes.push((nodes.first().map_or(1, |(first, _)| *first), folder("", "node1")));
        nodes.sort_by_key(|(number, _)| *number);
        nodes.dedup_by_key(|(number, _)| *number);
        let (exec, data) = (folder(main.get("dir", "exec"), "exec"), folder(main.get("dir", "data"), "data"));
        let has = |names: &[&str]| names.iter().any(|name| board.find(&exec, name).is_some());
        Self {
            on_windows: !has(&["sbbs"]) && (has(&["sbbs.exe", "sbbs.dll", "sbbsctrl.exe"]) || cfg!(windows)),
            list_path: file("xtrn.ini"),
            list: Xtrn::parse(bytes("xtrn.ini")),
            servers: Ini::parse(bytes("sbbs.ini")),
            top,
            ctrl,
            main,
            exec,
            data,
            nodes,
        }
    }

    /// The list of a version before 3.20, if the board has no other.
    pub fn old_list(&self, board: &Board) -> Option<BoardPath> {
        board.find(&self.ctrl, "xtrn.cnf").filter(|_| !board.exists(&self.list_path))
    }

    /// A folder beside `ctrl`, such as `xtrn`.
    pub fn beside(&self, board: &Board, name: &str) -> BoardPath {
        child(board, &self.top, name)
    }

    /// `%k` is the `ctrl` folder.
    pub fn own_command(&self, board: &Board) -> OwnCommand {
        let board = format!("%k{}", relative(board, &self.ctrl, &BoardPath::root()).trim_end_matches('/'));
        OwnCommand {
            on_windows: self.on_windows,
            limit: 100,
            board,
            script_folder: (self.ctrl.clone(), "%k"),
        }
    }

    pub fn start_folder(&self, board: &Board, program: &XtrnProgram) -> Option<BoardPath> {
        resolve(board, &self.ctrl, &program.start_folder).filter(|_| !program.start_folder.is_empty())
    }

    pub fn is_dos(&self, program: &XtrnProgram) -> bool {
        !program.command.is_empty() && !program.is_script() && !self.list.is_native(program)
    }

    /// Whether the terminal server has this among its options.
    pub fn has_option(&self, option: &str) -> bool {
        self.servers.get("BBS", "Options").split('|').any(|one| one.trim().eq_ignore_ascii_case(option))
    }

    pub fn uses_dosemu(&self) -> bool {
        self.servers.group("BBS").and_then(|group| group.number("UseDOSemu")).is_some_and(|value| value > 0)
    }

    /// No file says whether a Windows can run DOS programs, but a board that has one can.
    pub fn runs_dos(&self) -> bool {
        let has_dos_door = || self.list.programs().iter().any(|program| self.is_dos(program));
        !self.has_option("NO_DOS") && if self.on_windows { has_dos_door() } else { self.uses_dosemu() }
    }

    /// On Linux these are the drives that Synchronet gives DOSEMU. They hold whether or not it is used, so that a
    /// door's configs stay right when the sysop changes who runs it. D: is each node's own folder.
    pub fn drives(&self, board: &Board) -> Vec<(char, PathBuf)> {
        if self.on_windows {
            return vec![windows_drive(board, &self.top)];
        }
        let first_node = self.nodes.first().map(|(_, folder)| folder.clone()).unwrap_or_default();
        let folders =
            [&self.top, &first_node, &self.beside(board, "xtrn"), &self.ctrl, &self.data, &self.exec];
        ('C'..).zip(folders.map(|folder| board.host_path(folder))).collect()
    }
}
