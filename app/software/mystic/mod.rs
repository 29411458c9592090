//! Mystic 1.12. Any item of any menu can be a door, and Mystic reads a menu each time that a caller enters it.

mod events;
mod home;
mod list;

use std::path::PathBuf;

use doorwright_formats::display_codes::Dialect;
use doorwright_formats::dos::drop_file::Kind;
use doorwright_formats::mystic::DoorData;
use doorwright_formats::{Problem, Severity};

use self::home::{MenuFile, MysticHome, find_folder};
use super::lists::host_paths::child;
use super::lists::{self, DoorLists, emulator, launcher, rows, screens};
use super::{About, BoardSoftware, Node, Section};
use crate::board::{Board, BoardPath, Refusal};

/// Mystic writes them all for every door. Its DORINFO is DORINFO1.DEF on every node.
const DROP_FILES: [Kind; 4] = [Kind::DoorSys, Kind::DorInfo, Kind::Chain, Kind::Door32];

pub struct Mystic;

impl BoardSoftware for Mystic {
    fn about(&self) -> &'static About {
        &About {
            name: "Mystic",
            has_list: true,
            most_doors: None,
            id_heading: "Key",
            section_heading: "Menu",
            has_written_rules: true,
            has_launcher: true,
            display_codes: Dialect::Mystic,
            title_help: "The item's key and colours stay as they are.",
            access_help: "A level from 0 to 255, or a rule in Mystic's words, such as s20&fA.",
            commands_help: "%3 is the node and %P its temp folder. In a door that Doorwright runs, %1 is the node.",
        }
    }

    fn is_on(&self, board: &Board) -> bool {
        find_folder(board).is_some()
    }

    fn own_files(&self, board: &Board) -> Vec<BoardPath> {
        let home = MysticHome::of(board);
        let mut files: Vec<_> = home.menus.iter().map(|file| file.path.clone()).collect();
        files.extend(board.find(&home.folder, "mystic.dat"));
        files.extend(launcher::scripts(board, &home.folder));
        files.extend(self.sections(board).iter().flat_map(|section| self.screens(board, &section.id)));
        let script = |row: &lists::ListRow| {
            emulator::script_of(board, &home.folder, &DoorData::parse(&row.command).command)
        };
        files.extend(rows(self, board).all.iter().filter_map(script));
        files
    }

    fn drives(&self, board: &Board) -> Vec<(char, PathBuf)> {
        MysticHome::of(board).drives(board)
    }

    fn folders_made_for_calls(&self, board: &Board) -> Vec<BoardPath> {
        let home = MysticHome::of(board);
        (1..=home.node_count(board)).map(|node| home.temp_folder(node)).collect()
    }

    fn admits_one_at_a_time(&self, board: &Board) -> bool {
        !self.runs_dos(board)
    }

    fn longest_title(&self, board: &Board, section: Option<&str>) -> Option<usize> {
        MysticHome::of(board)
            .menu(&lists::section_for_new_door(self, board, section).ok()?)?
            .menu
            .longest_title()
    }

    fn doors_folder(&self, board: &Board) -> Option<BoardPath> {
        Some(child(board, &MysticHome::of(board).folder, "doors"))
    }

    fn nodes(&self, board: &Board) -> Vec<Node> {
        let home = MysticHome::of(board);
        let any = Node {
            // `door launch` writes every kind.
            drop_files: if self.runs_dos(board) { DROP_FILES.to_vec() } else { Kind::all().collect() },
            com_port: Some(1),
            ..Node::new(board, 1, home.folder.clone())
        };
        let node = |number| {
            let drop_folder = board.dos_path(&home.temp_folder(number));
            Node { number, drop_folder, ..any.clone() }
        };
        (1..=home.node_count(board)).map(node).collect()
    }

    fn sections(&self, board: &Board) -> Vec<Section> {
        let section = |file: &MenuFile| {
            let misfit = || Some(Refusal::at(&file.path, file.menu.misfit()?.read_only()));
            let read_only = board.read(&file.path).err().or_else(misfit);
            Section { id: file.id.clone(), title: file.id.clone(), read_only }
        };
        let has_doors = |file: &&MenuFile| file.is_for_doors() || file.doors().next().is_some();
        MysticHome::of(board).menus.iter().filter(has_doors).map(section).collect()
    }

    /// A door can go into any menu, also one that has none yet.
    fn section_id(&self, board: &Board, text: &str) -> Result<String, Refusal> {
        let home = MysticHome::of(board);
        let found = home.menu(text.trim().trim_end_matches(".mnu")).map(|file| file.id.clone());
        found.ok_or_else(|| {
            let ids: Vec<_> = home.menus.iter().map(|file| file.id.as_str()).collect();
            Refusal::new(format!("There is no menu {text}. The menus are {}.", ids.join(", ")))
        })
    }

    fn screens(&self, board: &Board, section: &str) -> Vec<BoardPath> {
        let of_menu = |file: &MenuFile| {
            let folder = board.find(&file.path.parent().parent(), "text")?;
            Some(screens::named(board, &folder, file.menu.display_file()?.split('.').next()?))
        };
        MysticHome::of(board).menu(section).and_then(of_menu).unwrap_or_default()
    }

    fn problems(&self, board: &Board) -> Vec<(BoardPath, Problem)> {
        let mut problems = lists::problems(self, board);
        for file in &MysticHome::of(board).menus {
            problems.extend(file.menu.problems().into_iter().map(|problem| (file.path.clone(), problem)));
            for (_, item) in file.doors().filter(|(_, item)| !item.is_automatic() && !item.title.is_empty()) {
                let problem =
                    |why| Problem::new(Severity::Warning, "screen-stale", item.lines.start + 1, why);
                problems
                    .extend(list::without_bar(&file.menu, item).map(|why| (file.path.clone(), problem(why))));
            }
        }
        problems
    }

    fn names(&self, board: &Board) -> [String; 2] {
        let settings = &MysticHome::of(board).settings;
        [&settings.board_name, &settings.sysop].map(|name| name.clone().unwrap_or_default())
    }
}
