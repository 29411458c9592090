//! Synchronet 3.20 and later. Its doors are the `[prog:]` groups of `ctrl/xtrn.ini`.

mod events;
mod home;
mod list;
mod recipes;
mod start;

use std::path::PathBuf;

use doorwright_formats::display_codes::Dialect;
use doorwright_formats::dos::drop_file::Kind;
use doorwright_formats::{DosPath, Problem, Severity};

use self::home::{SbbsHome, find_ctrl};
use super::lists::host_paths::child;
use super::lists::{self, emulator, launcher, rows, screens};
use super::{About, BoardSoftware, FindFile, KnownSetUp, Node, Section};
use crate::board::{Board, BoardPath, Change, Refusal};

const TOO_OLD: &str =
    "This board keeps its doors in xtrn.cnf. Doorwright reads those of Synchronet 3.20 and later.";

pub struct Synchronet;

impl BoardSoftware for Synchronet {
    fn about(&self) -> &'static About {
        &About {
            name: "Synchronet",
            has_list: true,
            most_doors: None,
            id_heading: "Code",
            section_heading: "Section",
            has_written_rules: true,
            has_launcher: true,
            display_codes: Dialect::Synchronet,
            title_help: "Up to 40 characters.",
            access_help: "A level from 0 to 99, or a rule in Synchronet's words, such as LEVEL 50 AND NOT GUEST.",
            commands_help: "They begin in the door's folder. %# is the node and %n its folder. In a door that \
                            Doorwright runs, %1 is the node.",
        }
    }

    fn is_on(&self, board: &Board) -> bool {
        find_ctrl(board).is_some()
    }

    fn own_files(&self, board: &Board) -> Vec<BoardPath> {
        let home = SbbsHome::of(board);
        let settings = ["xtrn.ini", "main.ini", "sbbs.ini", "modopts.ini", "recycle"];
        let mut files: Vec<_> = settings.iter().filter_map(|name| board.find(&home.ctrl, name)).collect();
        files.extend(launcher::scripts(board, &home.ctrl).chain(recipes::files(board)));
        files.extend(home.list.sections().iter().flat_map(|section| self.screens(board, &section.code)));
        for program in home.list.programs().iter().filter(|program| program.command.contains(".sh")) {
            let folder = home.start_folder(board, program).unwrap_or_else(|| home.ctrl.clone());
            files.extend(emulator::script_of(board, &folder, &program.command));
        }
        files
    }

    fn drives(&self, board: &Board) -> Vec<(char, PathBuf)> {
        SbbsHome::of(board).drives(board)
    }

    fn folders_made_for_calls(&self, board: &Board) -> Vec<BoardPath> {
        SbbsHome::of(board)
            .nodes
            .iter()
            .flat_map(|(_, folder)| [folder.clone(), folder.join("temp")])
            .collect()
    }

    /// A new entry lacks the flag for several callers.
    fn admits_one_at_a_time(&self, _board: &Board) -> bool {
        true
    }

    fn doors_folder(&self, board: &Board) -> Option<BoardPath> {
        Some(SbbsHome::of(board).beside(board, "xtrn"))
    }

    fn known_set_up(&self, board: &Board, file: FindFile<'_>) -> Option<KnownSetUp> {
        recipes::set_up(board, file)
    }

    fn nodes(&self, board: &Board) -> Vec<Node> {
        let home = SbbsHome::of(board);
        let any = Node {
            drop_files: Kind::all().collect(),
            com_port: Some(1),
            ..Node::new(board, 1, home.ctrl.clone())
        };
        let node = |(number, folder): &(u8, BoardPath)| {
            let drop_folder = if home.on_windows { board.dos_path(folder) } else { Some(DosPath::root('D')) };
            Node { number: *number, drop_folder, ..any.clone() }
        };
        home.nodes.iter().map(node).collect()
    }

    fn sections(&self, board: &Board) -> Vec<Section> {
        let home = SbbsHome::of(board);
        let read_only =
            home.list.ini().misfit().map(|misfit| Refusal::at(&home.list_path, misfit.read_only()));
        let section =
            |id: &str, title: String| Section { id: id.to_owned(), title, read_only: read_only.clone() };
        let mut sections: Vec<_> =
            home.list.sections().iter().map(|it| section(&it.code, it.name.clone())).collect();
        for program in home.list.programs() {
            if !sections.iter().any(|known| known.id.eq_ignore_ascii_case(&program.section)) {
                sections.push(section(&program.section, format!("{} (no such section)", program.section)));
            }
        }
        sections
    }

    /// A new date on `ctrl/recycle` has each node read the list again before its next call.
    fn with_each_save(&self, board: &Board) -> Change {
        let home = SbbsHome::of(board);
        if !board.is_unsaved(&home.list_path) {
            return Change::default();
        }
        let path = child(board, &home.ctrl, "recycle");
        // Only a file that differs is written, and Synchronet does not read this one.
        let text: &[u8] =
            if board.saved_bytes(&path).is_some_and(|old| old.is_empty()) { b"\n" } else { b"" };
        let change = Change::default().write(&path, text.to_vec());
        let warning = "sbbs.ini has the option NO_RECYCLE. Restart Synchronet for callers to see this.";
        if home.has_option("NO_RECYCLE") { change.warn(warning) } else { change }
    }

    fn screens(&self, board: &Board, section: &str) -> Vec<BoardPath> {
        let home = SbbsHome::of(board);
        let Some(folder) = board.find(&home.beside(board, "text"), "menu") else { return Vec::new() };
        let number = home.list.sections().iter().position(|it| it.code.eq_ignore_ascii_case(section));
        let names = [section.to_owned()].into_iter().chain(number.map(|number| (number + 1).to_string()));
        names.flat_map(|name| screens::named(board, &folder, &format!("xtrn{name}"))).collect()
    }

    fn problems(&self, board: &Board) -> Vec<(BoardPath, Problem)> {
        let home = SbbsHome::of(board);
        if let Some(old) = home.old_list(board) {
            return vec![(old, Problem::new(Severity::Warning, "list-layout", None, TOO_OLD))];
        }
        let mut problems = lists::problems(self, board);
        problems.extend(home.list.problems().into_iter().map(|problem| (home.list_path.clone(), problem)));
        problems.extend(rows(self, board).all.iter().filter_map(|row| start::problem(board, &home, row)));
        problems
    }

    fn names(&self, board: &Board) -> [String; 2] {
        ["name", "operator"].map(|key| SbbsHome::of(board).main.get("", key).to_owned())
    }
}
