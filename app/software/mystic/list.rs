//! Reading and changing the doors in Mystic's menus.

use doorwright_formats::mystic::{DoorData, MenuCodes, MenuItem, MysticMenu, access};
use doorwright_formats::{DosPath, Invalid};

use super::home::MysticHome;
use super::{DROP_FILES, Mystic};
use crate::board::{Board, Change, LaunchedDoor, Refusal};
use crate::software::lists::host_paths::resolve;
use crate::software::lists::one_line::Codes;
use crate::software::lists::{
    self, CALLER, DoorLists, DosDoor, ListRow, NODE, NewRow, RuleWords, ToRun, emulator, rows,
};
use crate::software::{Door, DoorId, Place};

const CODES: Codes = Codes { node: "%3", drop_folder: "%P" };

impl DoorLists for Mystic {
    fn rules(&self) -> RuleWords {
        use access::{HIGHEST_LEVEL, check, read, write};
        RuleWords { highest_level: HIGHEST_LEVEL, read, write, check }
    }

    fn read_rows(&self, board: &Board) -> Vec<ListRow> {
        let mut rows = Vec::new();
        for file in &MysticHome::of(board).menus {
            for (index, item) in file.doors() {
                let Some(command) = item.door_command() else { continue };
                let title = [&item.title, &command.data, &item.key].into_iter().find(|text| !text.is_empty());
                let door = Door {
                    commands: Vec::from_iter(Some(command.data.clone()).filter(|data| !data.is_empty())),
                    listed_at: Some(Place { file: file.path.clone(), line: command.line }),
                    details: vec![("menu_command", command.code.clone().into())],
                    ..Door::new(DoorId::Listed(item.key.clone()), title.cloned().unwrap_or_default())
                };
                let [section, key, rule, command] =
                    [&file.id, &item.key, &item.access, &command.data].map(String::clone);
                let typed = vec![key.to_uppercase()];
                rows.push(ListRow {
                    door,
                    section,
                    key,
                    typed,
                    rule,
                    command,
                    file: file.path.clone(),
                    index,
                });
            }
        }
        rows
    }

    fn draws_over_screens(&self, board: &Board, section: &str) -> bool {
        MysticHome::of(board).menu(section).is_some_and(|file| file.menu.has_bars())
    }

    fn runs_dos(&self, board: &Board) -> bool {
        dos_driver(board).is_some()
    }

    fn dos_door(&self, board: &Board, row: &ListRow, node: &str) -> Result<DosDoor, &'static str> {
        let home = MysticHome::of(board);
        let item = home.menu(&row.section).and_then(|file| file.menu.items().get(row.index)?.door_command());
        let item = item.filter(|command| command.runs_program()).ok_or("a script")?;
        let line = DoorData::parse(&item.data);
        let drop_folder = lists::drop_folder(board, node).unwrap_or_default();
        let caller = (node != NODE).then(|| CALLER.to_owned());
        let placeholders =
            MenuCodes { node: node.to_owned(), drop_folder: format!("{drop_folder}\\"), caller };
        let filled = |command: &str| placeholders.fill(command).map_err(|_| lists::TOLD_OF_THE_CALL);
        let folder = line.start_folder.as_ref().and_then(|text| resolve(board, &home.folder, text));
        let in_dos = emulator::after_netfoss(&line.command).map(|(_, rest)| rest);
        let Some(command) = in_dos.or((item.code == "DX").then_some(&line.command)) else {
            let from = folder.as_ref().unwrap_or(&home.folder);
            let behind = emulator::dos_door(board, from, &filled(&line.command)?);
            return behind.ok_or(if line.command.is_empty() { "empty" } else { "a native program" });
        };
        let command = filled(command)?;
        let named = emulator::of_full_path(&command).map(|dos| dos.folder);
        let stated = folder.and_then(|folder| board.dos_path(&folder)).or(named);
        let folder = stated.or_else(|| board.dos_path(&home.folder));
        let is_seen = |folder: &DosPath| board.locate(folder).on_board().is_some();
        let folder = folder.filter(is_seen).ok_or("a door outside the folder that is open")?;
        Ok(DosDoor {
            drop_folder: Some(drop_folder),
            drop_files: DROP_FILES.map(|kind| kind.file_name(1)).to_vec(),
            ..DosDoor::new(folder.clone(), vec![lists::called(board, &folder, command)])
        })
    }

    fn add(&self, board: &Board, new: &NewRow<'_>, entry: &ToRun) -> Result<Change, Refusal> {
        let (code, data, files) = command_for(board, entry, None)?;
        let key = MysticHome::of(board).menu(new.section).and_then(|file| file.menu.free_key());
        let key = key.ok_or_else(|| Refusal::new(format!("The menu {} has no key left.", new.section)))?;
        Ok(files.and(edited(board, new.section, |menu| menu.add(&key, new.title, new.rule, &code, &data))?))
    }

    fn set_title(&self, board: &Board, row: &ListRow, title: &str) -> Result<Change, Refusal> {
        edited(board, &row.section, |menu| menu.set_title(row.index, title))
    }

    fn set_rule(&self, board: &Board, row: &ListRow, rule: &str) -> Result<Change, Refusal> {
        edited(board, &row.section, |menu| menu.set_access(row.index, rule))
    }

    fn set_entry(&self, board: &Board, row: &ListRow, entry: &ToRun) -> Result<Change, Refusal> {
        let (code, data, files) = command_for(board, entry, Some(row))?;
        Ok(files.and(edited(board, &row.section, |menu| menu.set_command(row.index, &code, &data))?))
    }

    fn remove(&self, board: &Board, row: &ListRow) -> Result<Change, Refusal> {
        edited(board, &row.section, |menu| menu.remove(row.index))
    }

    fn move_row(
        &self,
        board: &Board,
        row: &ListRow,
        section: &str,
        to: Option<&ListRow>,
    ) -> Result<Change, Refusal> {
        let last = |menu: &MysticMenu| {
            menu.items().iter().rposition(|item| item.door_command().is_some() && !item.is_automatic())
        };
        if section == row.section {
            let place = |menu: &MysticMenu| to.map(|to| to.index).or_else(|| last(menu)).unwrap_or(row.index);
            return edited(board, section, |menu| menu.move_item(row.index, place(menu)));
        }
        let from = MysticHome::of(board).menu(&row.section).map(|file| file.menu.clone()).unwrap_or_default();
        let added = edited(board, section, |menu| {
            menu.add_copy(&from, row.index)?;
            to.zip(last(menu)).map_or(Ok(()), |(to, new)| menu.move_item(new, to.index))
        })?;
        Ok(added.and(self.remove(board, row)?))
    }
}

fn edited(
    board: &Board,
    id: &str,
    edit: impl FnOnce(&mut MysticMenu) -> Result<(), Invalid>,
) -> Result<Change, Refusal> {
    let home = MysticHome::of(board);
    let file = home.menu(id).ok_or_else(|| Refusal::new(format!("There is no menu {id}.")))?;
    board.read(&file.path)?;
    let mut menu = file.menu.clone();
    edit(&mut menu).map_err(|why| Refusal::at(&file.path, why))?;
    let change = Change::default().write(&file.path, menu.to_bytes());
    let is_new = |item: &&MenuItem| file.menu.items().iter().all(|old| old.key != item.key);
    let warnings = menu.items().iter().filter(is_new).filter_map(|item| without_bar(&menu, item));
    Ok(warnings.fold(change, Change::warn))
}

pub(super) fn without_bar(menu: &MysticMenu, item: &MenuItem) -> Option<String> {
    menu.lacks_bar(item).then(|| {
        format!(
            "{} has no bar in this lightbar menu, so callers reach it only by typing {}. Give it a bar and a place \
             in Mystic's menu editor.",
            item.title, item.key
        )
    })
}

fn names_dos_program(command: &str) -> bool {
    let program = command.split_whitespace().next().unwrap_or_default().to_ascii_uppercase();
    [".EXE", ".COM", ".BAT"].iter().any(|ending| program.ends_with(ending))
}

fn code_of(row: &ListRow) -> Option<&str> {
    row.door.details.first()?.1.as_str()
}

/// The menu command and the start of the data with which a board on Windows already runs a DOS door.
fn dos_driver(board: &Board) -> Option<(&'static str, String)> {
    let of_row = |row: &ListRow| match emulator::after_netfoss(&DoorData::parse(&row.command).command) {
        Some((netfoss, _)) => Some(("DD", netfoss.to_owned())),
        None => (code_of(row) == Some("DX")).then(|| ("DX", String::new())),
    };
    rows(&Mystic, board).all.iter().find_map(of_row).filter(|_| MysticHome::of(board).on_windows)
}

/// The menu command and its data, and the other files that they take.
fn command_for(
    board: &Board,
    entry: &ToRun,
    old: Option<&ListRow>,
) -> Result<(String, String, Change), Refusal> {
    let home = MysticHome::of(board);
    let (code, data, change) = match entry {
        ToRun::Typed(commands) => {
            let why =
                "Mystic takes one command for a door. For several DOS commands, let Doorwright run the door.";
            let lines: Vec<_> = commands.iter().filter(|line| !line.trim().is_empty()).collect();
            let is_new = old.is_none_or(|row| row.command.is_empty());
            if is_new && !home.on_windows && lines.iter().any(|line| names_dos_program(line)) {
                return Err(Refusal::new(lists::NEEDS_FOLDER));
            } else if lines.len() > 1 {
                return Err(Refusal::new(why));
            }
            let data = lines.first().map(|line| CODES.put_in(line.trim())).unwrap_or_default();
            (old.and_then(code_of).unwrap_or("DD"), data, Change::default())
        }
        ToRun::Dos(dos) => {
            let why = "Mystic on Linux has no DOS of its own. To use a script of yours, remove the door and add it with that command.";
            let usual = home.on_windows.then(|| ("DX", String::new()));
            let (code, driver) = dos_driver(board).or(usual).ok_or(Refusal::new(why))?;
            // A batch file that changes to the folder itself works under every driver.
            let (command, change) = CODES.command(board, Some(&dos.folder), &dos.with_cd(), "")?;
            (code, format!("{driver}{}\\{command}", dos.folder), change)
        }
        ToRun::Launch(name) => {
            let (code, socket) = if home.on_windows { ("D3", Some("%0")) } else { ("DD", None) };
            let own = home.own_command(board, 155);
            let arguments = LaunchedDoor::arguments(&own.board, name, CODES.node, "%PDOOR.SYS", socket);
            let (data, change) = own.with(board, &arguments);
            // Mystic takes the first /DOS out of the data, even from a path.
            let switch = if DoorData::parse(&data).has_dos_switch { "/DOS " } else { "" };
            (code, format!("{switch}{data}"), change)
        }
    };
    Ok((code.to_owned(), data, change))
}
