//! PCBoard 14 and 15. Each conference names a list of doors, and each door is a batch file without an ending.

mod events;
mod home;
mod list;

use std::path::PathBuf;

use doorwright_formats::display_codes::Dialect;
use doorwright_formats::dos::batch::{Command, program_name};
use doorwright_formats::dos::drop_file::Kind;
use doorwright_formats::pcboard::{DoorList, PcboardDat};
use doorwright_formats::{Problem, Severity};

use self::home::{ListFile, PcbHome, locate_from, node_files};
use super::batch_text::lines_of;
use super::lists::{self, ListRow, rows};
use super::{About, BoardSoftware, Node, Section};
use crate::board::{Board, BoardPath, FileKind, Refusal};

pub struct PcBoard;

impl BoardSoftware for PcBoard {
    fn about(&self) -> &'static About {
        &About {
            name: "PCBoard",
            has_list: true,
            most_doors: None,
            id_heading: "Name",
            section_heading: "Conference",
            has_written_rules: false,
            has_launcher: false,
            display_codes: Dialect::Pcboard,
            title_help: "Up to 8 letters and digits. The door's batch file has the same name.",
            access_help: "The lowest security level that may enter, from 0 to 255.",
            commands_help: "The door's batch file. %PCBNODE% is the node, and %PCBDRIVE%%PCBDIR% its folder.",
        }
    }

    /// Doors bring a PCBOARD.DAT of their own, and other boards a DOORS.DAT, so neither name is enough.
    fn is_on(&self, board: &Board) -> bool {
        let fits = |path: &BoardPath| {
            let list = board.bytes(path).map(|bytes| DoorList::parse(bytes));
            list.is_some_and(|list| list.misfit().is_none() && !list.doors().is_empty())
        };
        node_files(board).next().is_some() || board.files_of(FileKind::DoorList).any(fits)
    }

    fn drives(&self, board: &Board) -> Vec<(char, PathBuf)> {
        Vec::from_iter(PcbHome::of(board).drive(board))
    }

    fn own_files(&self, board: &Board) -> Vec<BoardPath> {
        let home = PcbHome::of(board);
        let mut files = home.conference_files.clone();
        files.extend(node_files(board));
        for file in &home.lists {
            files.extend(self.screens(board, &file.id()).into_iter().chain([file.path.clone()]));
        }
        for row in &rows(self, board).all {
            files.extend(
                home.nodes.iter().filter_map(|(_, folder, _)| locate_from(board, folder, &row.command)),
            );
        }
        files
    }

    fn nodes(&self, board: &Board) -> Vec<Node> {
        let home = PcbHome::of(board);
        let has_door_sys = !home.lists.iter().any(ListFile::is_short);
        let node = |(number, folder, settings): &(u8, BoardPath, PcboardDat)| Node {
            drop_folder: board.dos_path(folder),
            drop_files: [Kind::PcBoard].into_iter().chain(has_door_sys.then_some(Kind::DoorSys)).collect(),
            com_port: settings.com_port,
            variable: settings.node.map(|_| "%PCBNODE%".to_owned()),
            ..Node::new(board, *number, home.folder())
        };
        home.nodes.iter().map(node).collect()
    }

    fn sections(&self, board: &Board) -> Vec<Section> {
        let section = |file: &ListFile| {
            let names: Vec<_> = file.conferences.iter().map(|conference| conference.name.as_str()).collect();
            let title = match names.as_slice() {
                [first, _, _, ..] => format!("{first} and {} more", names.len() - 1),
                _ => names.join(" and "),
            };
            let misfit = || Some(file.list.misfit()?.read_only().to_string());
            let why = board.fault(&file.path).map(str::to_owned).or_else(misfit);
            Section { id: file.id(), title, read_only: why.map(|why| Refusal::at(&file.path, why)) }
        };
        PcbHome::of(board).lists.iter().map(section).collect()
    }

    /// By the number or name of any conference that shows the list.
    fn section_id(&self, board: &Board, text: &str) -> Result<String, Refusal> {
        let home = PcbHome::of(board);
        let all = || home.lists.iter().flat_map(|file| file.conferences.iter().map(move |it| (file, it)));
        let found = all().find(|(_, it)| {
            it.number.to_string() == text.trim() || it.name.eq_ignore_ascii_case(text.trim())
        });
        found.map(|(file, _)| file.id()).ok_or_else(|| {
            let known: Vec<_> = all().take(20).map(|(_, it)| format!("{} {}", it.number, it.name)).collect();
            Refusal::new(format!("No conference {text} has a list of doors. These do: {}.", known.join(", ")))
        })
    }

    /// The plain screen, and the one in colour with a G after its name.
    fn screens(&self, board: &Board, section: &str) -> Vec<BoardPath> {
        let home = PcbHome::of(board);
        let names =
            home.list(section).into_iter().flat_map(|file| &file.conferences).map(|it| &it.door_screen);
        let names = names.filter(|name| !name.is_empty()).flat_map(|name| [name.clone(), format!("{name}G")]);
        let is_file = |path: &BoardPath| board.exists(path) && board.entries(path).is_none();
        let found: std::collections::BTreeSet<_> =
            names.filter_map(|name| home.locate(board, &name)).filter(is_file).collect();
        found.into_iter().collect()
    }

    fn problems(&self, board: &Board) -> Vec<(BoardPath, Problem)> {
        let (home, mut problems) = (PcbHome::of(board), lists::problems(self, board));
        for file in &home.lists {
            problems.extend(file.list.problems().into_iter().map(|problem| (file.path.clone(), problem)));
        }
        problems.extend(rows(self, board).all.iter().filter_map(|row| batch_problem(board, &home, row)));
        problems
    }

    fn names(&self, board: &Board) -> [String; 2] {
        let home = PcbHome::of(board);
        home.nodes.first().map(|(.., it)| [it.board_name.clone(), it.sysop.clone()]).unwrap_or_default()
    }
}

fn starts_board(line: &str) -> bool {
    matches!(Command::of_line(line), Command::Run { program, .. } if program_name(&program) == "BOARD")
}

fn batch_problem(board: &Board, home: &PcbHome, row: &ListRow) -> Option<(BoardPath, Problem)> {
    let path = home.locate(board, &row.command)?;
    let (name, place) = (&row.key, board.display_path(&path));
    if !board.exists(&path) {
        let hint =
            board.find(&path.parent(), &format!("{name}.BAT")).map(|_| " PCBoard wants it without .BAT.");
        let message = format!("{place} is not there, so {name} does not open.{}", hint.unwrap_or_default());
        return Some(row.problem(Severity::Error, "list-mistake", message));
    }
    let is_shelled = home.list(&row.section)?.list.doors().get(row.index)?.is_shelled;
    let board_batch = board.find(&home.folder(), "BOARD.BAT").and_then(|path| lines_of(board, &path));
    let is_called =
        board_batch.is_some_and(|lines| lines.iter().any(|line| line.to_uppercase().contains("CALL DOOR")));
    let message = match lines_of(board, &path)?.iter().any(|line| starts_board(line)) {
        false if !is_shelled && !is_called => format!(
            "PCBoard ends while {name} runs, and {place} does not start it again, so the node stays down. End \
             that file with %PCBDRIVE%, CD %PCBDIR% and BOARD."
        ),
        true if is_shelled => {
            format!("PCBoard waits while {name} runs, and {place} starts it a second time. Remove BOARD.")
        }
        _ => return None,
    };
    Some(row.problem(Severity::Error, "list-mistake", message))
}
