//! Reading and changing PCBoard's lists of doors, and each door's batch file.

use doorwright_formats::dos::drop_file::Kind;
use doorwright_formats::pcboard::{self, DoorList, PcboardDat};
use doorwright_formats::{DosText, Invalid};

use super::home::{PcbHome, locate_from};
use super::{PcBoard, starts_board};
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::software::batch_text::{dos_file, go_to, lines_of};
use crate::software::lists::{
    DROP_FOLDER, DoorLists, DosDoor, ListRow, NODE, NewRow, RuleWords, ToRun, rows,
};
use crate::software::{Door, DoorId, LevelRule, Place, dos_folder};

/// Where a run ends that on the board would start PCBoard again.
const END_LABEL: &str = "PCB_BACK";

impl DoorLists for PcBoard {
    fn rules(&self) -> RuleWords {
        fn write(rule: LevelRule) -> Result<String, Invalid> {
            Ok(pcboard::lowest_level(rule)?.to_string())
        }
        let (read, check) = (|rule: &str| rule.parse().ok(), |rule: &str| write(rule.parse()?));
        RuleWords { highest_level: u8::MAX.into(), read, write, check }
    }

    fn batch_file(&self, board: &Board, row: &ListRow, node: &str) -> Option<BoardPath> {
        batch_file(board, row, &node_folder(board, node))
    }

    fn read_rows(&self, board: &Board) -> Vec<ListRow> {
        let (home, mut rows) = (PcbHome::of(board), Vec::new());
        for file in &home.lists {
            for (index, listed) in file.list.doors().iter().enumerate() {
                let command = format!("{}{}", listed.folder, listed.name);
                let lines = home.locate(board, &command).and_then(|path| lines_of(board, &path));
                let door = Door {
                    commands: lines.unwrap_or_default(),
                    listed_at: Some(Place { file: file.path.clone(), line: listed.number }),
                    details: vec![
                        ("number", listed.number.into()),
                        ("batch_file", command.clone().into()),
                        ("has_password", listed.has_password.into()),
                    ],
                    ..Door::new(DoorId::Listed(listed.name.clone()), &listed.name)
                };
                let (key, typed, rule) =
                    (listed.name.clone(), vec![listed.number.to_string()], listed.level.to_string());
                let (section, file) = (file.id(), file.path.clone());
                rows.push(ListRow { door, section, key, typed, rule, command, file, index });
            }
        }
        rows
    }

    fn runs_dos(&self, _board: &Board) -> bool {
        true
    }

    fn dos_door(&self, board: &Board, row: &ListRow, node: &str) -> Result<DosDoor, &'static str> {
        let folder = node_folder(board, node);
        let lines = batch_file(board, row, &folder).and_then(|path| lines_of(board, &path));
        let commands =
            ending_at_board(lines.ok_or("a door whose batch file is outside the folder that is open")?);
        let folder = board.dos_path(&folder).ok_or("a door on none of the board's DOS drives")?;
        let place = folder.to_string();
        let (drive, path) = place.split_at_checked(2).unwrap_or_default();
        let settings = format!("{}\\PCBOARD.DAT", place.trim_end_matches('\\'));
        let home = PcbHome::of(board);
        let listed = home.list(&row.section).and_then(|file| file.list.doors().get(row.index));
        let door_sys = listed.is_some_and(|door| door.writes_door_sys).then_some(Kind::DoorSys);
        let values = [drive, path, &settings, node].map(str::to_owned);
        Ok(DosDoor {
            variables: ["PCBDRIVE", "PCBDIR", "PCBDAT", "PCBNODE"].into_iter().zip(values).collect(),
            drop_files: [Kind::PcBoard].into_iter().chain(door_sys).map(|kind| kind.file_name(1)).collect(),
            drop_folder: Some(place),
            ..DosDoor::new(folder, commands)
        })
    }

    fn add(&self, board: &Board, new: &NewRow<'_>, entry: &ToRun) -> Result<Change, Refusal> {
        let home = PcbHome::of(board);
        let is_short = home.list(new.section).is_some_and(|file| file.is_short());
        // Callers see no title, so a door that is being installed goes by its folder if the title is no name.
        let title = new.title.to_ascii_uppercase();
        let name = new.folder_name.filter(|_| !doorwright_formats::is_dos_name(&title)).unwrap_or(&title);
        let rows = rows(self, board);
        let neighbour = rows.in_section(new.section).last().or(rows.all.last());
        let neighbours = neighbour.and_then(|row| home.locate(board, &row.command));
        let folder = neighbours.filter(|_| !is_short).map_or_else(|| home.folder(), |path| path.parent());
        let written = format!("{}\\", dos_folder(board, &folder)?.to_string().trim_end_matches('\\'));
        let (level, written) = (new.rule.parse().unwrap_or(u8::MAX), (!is_short).then_some(written.as_str()));
        let mut change = edited(board, new.section, |list| list.add(name, level, written))?;
        let commands = match entry {
            ToRun::Dos(dos) => dos.with_cd(),
            ToRun::Typed(commands) => commands.clone(),
            ToRun::Launch(_) => return Err(no_launcher()),
        };
        for node @ (_, node_folder, _) in home.nodes.iter().take(if is_short { usize::MAX } else { 1 }) {
            let path = board.path_for(if is_short { node_folder } else { &folder }, name);
            if board.exists(&path) && !commands.is_empty() {
                let why = "A file or folder of this name is already there. Give the door another name.";
                return Err(Refusal::at(&path, why));
            } else if !board.exists(&path) {
                let (words, mut lines) = (Words::new(board, node, is_short)?, vec!["@ECHO OFF".to_owned()]);
                lines.extend(commands.iter().map(|line| words.put_in(line)));
                if !lines.iter().any(|line| starts_board(line)) {
                    lines.extend(words.way_back.into_iter().chain(["BOARD".to_owned()]));
                }
                change = change.write(&path, dos_file(&lines)?);
            }
        }
        Ok(change)
    }

    /// The batch file gets the new name too. The old one stays if another door runs it.
    fn set_title(&self, board: &Board, row: &ListRow, title: &str) -> Result<Change, Refusal> {
        if title.eq_ignore_ascii_case(&row.key) {
            return Ok(Change::default());
        }
        let name = title.to_ascii_uppercase();
        let mut change = edited(board, &row.section, |list| list.set_name(row.index, &name))?;
        for (_, folder, _) in &PcbHome::of(board).nodes {
            let Some(old) = batch_file(board, row, folder).filter(|path| board.exists(path)) else {
                continue;
            };
            let new = board.path_for(&old.parent(), &name);
            if board.exists(&new) {
                return Err(Refusal::at(&new, "A file or folder of this name is already there."));
            }
            change = change.write(&new, board.read(&old)?.to_vec());
            let runs_it = |other: &&ListRow| batch_file(board, other, folder).as_ref() == Some(&old);
            if rows(self, board).all.iter().filter(runs_it).count() == 1 {
                change = change.delete(&old);
            }
        }
        Ok(change)
    }

    fn set_rule(&self, board: &Board, row: &ListRow, rule: &str) -> Result<Change, Refusal> {
        edited(board, &row.section, |list| list.set_level(row.index, rule.parse().unwrap_or(u8::MAX)))
    }

    fn set_entry(&self, board: &Board, row: &ListRow, entry: &ToRun) -> Result<Change, Refusal> {
        let ToRun::Typed(commands) = entry else { return Err(no_launcher()) };
        let home = PcbHome::of(board);
        let why = || Refusal::at(&row.command, "This is outside the folder that is open.");
        let path = batch_file(board, row, &home.folder()).ok_or_else(why)?;
        let mut text =
            if board.exists(&path) { DosText::parse(board.read(&path)?) } else { DosText::default() };
        let is_short = home.list(&row.section).is_some_and(|file| file.is_short());
        let words = Words::new(board, home.nodes.first().ok_or_else(why)?, is_short)?;
        text.splice(0..text.len(), commands.iter().map(|line| words.put_in(line)))?;
        Ok(Change::default().write(&path, text.to_bytes()))
    }

    fn remove(&self, board: &Board, row: &ListRow) -> Result<Change, Refusal> {
        edited(board, &row.section, |list| list.remove(row.index))
    }

    fn move_row(
        &self,
        board: &Board,
        row: &ListRow,
        section: &str,
        to: Option<&ListRow>,
    ) -> Result<Change, Refusal> {
        let last = |list: &DoorList| list.doors().len().saturating_sub(1);
        if section == row.section {
            return edited(board, section, |list| {
                list.move_door(row.index, to.map_or(last(list), |to| to.index))
            });
        }
        let from = PcbHome::of(board).list(&row.section).map(|file| file.list.clone()).unwrap_or_default();
        let added = edited(board, section, |list| {
            list.add_copy(&from, row.index)?;
            list.move_door(last(list), to.map_or(last(list), |to| to.index))
        })?;
        Ok(added.and(self.remove(board, row)?))
    }
}

/// How a batch file names the node and its folder.
struct Words {
    node: String,
    folder: String,
    way_back: [String; 2],
}

impl Words {
    /// Version 14.0, whose lists are short, sets no variables, and a board with one node no PCBNODE.
    fn new(
        board: &Board,
        (number, folder, settings): &(u8, BoardPath, PcboardDat),
        is_short: bool,
    ) -> Result<Self, Refusal> {
        if is_short {
            let place = dos_folder(board, folder)?;
            let folder = place.to_string().trim_end_matches('\\').to_owned();
            return Ok(Self { node: number.to_string(), folder, way_back: go_to(&place) });
        }
        let is_only_node = settings.node.is_none() && PcbHome::of(board).nodes.len() == 1;
        Ok(Self {
            node: if is_only_node { number.to_string() } else { "%PCBNODE%".to_owned() },
            folder: "%PCBDRIVE%%PCBDIR%".to_owned(),
            way_back: ["%PCBDRIVE%", "CD %PCBDIR%"].map(str::to_owned),
        })
    }

    fn put_in(&self, line: &str) -> String {
        line.replace(NODE, &self.node).replace(DROP_FOLDER, &self.folder)
    }
}

/// A batch file's lines as a script that ends where they would start PCBoard again.
pub(super) fn ending_at_board(mut lines: Vec<String>) -> Vec<String> {
    if lines.iter().any(|line| starts_board(line)) {
        for line in lines.iter_mut().filter(|line| starts_board(line)) {
            *line = format!("GOTO {END_LABEL}");
        }
        lines.push(format!(":{END_LABEL}"));
    }
    lines
}

fn no_launcher() -> Refusal {
    Refusal::new("PCBoard runs in DOS, and starts its doors itself.")
}

fn edited(
    board: &Board,
    id: &str,
    edit: impl FnOnce(&mut DoorList) -> Result<(), Invalid>,
) -> Result<Change, Refusal> {
    let home = PcbHome::of(board);
    let file = home.list(id).ok_or_else(|| Refusal::new(format!("There is no conference {id}.")))?;
    if board.exists(&file.path) {
        board.read(&file.path)?;
    }
    let mut list = file.list.clone();
    edit(&mut list).map_err(|why| Refusal::at(&file.path, why))?;
    Ok(Change::default().write(&file.path, list.to_bytes()))
}

fn node_folder(board: &Board, node: &str) -> BoardPath {
    let home = PcbHome::of(board);
    let found = home.nodes.iter().find(|(number, ..)| number.to_string() == node);
    found.map_or_else(|| home.folder(), |(_, folder, _)| folder.clone())
}

/// Where the node in `folder` looks for a door's batch file.
fn batch_file(board: &Board, row: &ListRow, folder: &BoardPath) -> Option<BoardPath> {
    locate_from(board, folder, &row.command)
}
