//! A [`DoorEdit`] as one change: the list, what is stored of the door, and the callers' screens.

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Command, Environment};
use doorwright_formats::dos::drop_file::Kind;

use super::{
    DoorLists, DosDoor, ListRow, NODE, NewRow, Rows, ToRun, called, drop_folder, launcher, rows, screens,
};
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::software::{
    Access, DoorEdit, DoorId, LevelRule, NewDoor, Runner, Scope, SecurityLevel, existing_path, find_program,
};

pub(super) fn edit(
    package: &dyn DoorLists,
    board: &Board,
    edit: &DoorEdit,
    scope: Scope,
) -> Result<Change, Refusal> {
    let rows = rows(package, board);
    let (change, renamed) = edit_list(package, board, &rows, edit)?;
    let after = board.with(&change)?;
    let change = change.and(follow_closed_doors(package, board, &after, edit)?);
    let follows_screens = !scope.keep_screens && !scope.menu_only;
    Ok(change.and(screens::follow(package, board, &after, renamed, follows_screens)))
}

/// A door and its new title.
type Renamed<'a> = (&'a ListRow, &'a str);

fn edit_list<'a>(
    package: &dyn DoorLists,
    board: &Board,
    rows: &'a Rows,
    edit: &'a DoorEdit,
) -> Result<(Change, Option<Renamed<'a>>), Refusal> {
    let row = |id: &DoorId| rows.named(&id.to_string());
    let title = |id| row(id).map(|row| &row.door.title);
    let (change, description) = match edit {
        DoorEdit::Add(new) => return Ok((add(package, board, new)?, None)),
        DoorEdit::Title(id, new) => {
            let change = package.set_title(board, row(id)?, new.trim())?;
            let change = change.described(format!("Renamed {} to {}", title(id)?, new.trim()));
            return Ok((change, Some((row(id)?, new.trim()))));
        }
        DoorEdit::Access(id, access) => {
            let is_new = row(id)?.door.access.as_ref() != Some(access);
            let rule = if is_new { package.rules().text(access)? } else { row(id)?.rule.clone() };
            let description = format!("Changed who may enter {} to {}", title(id)?, access.in_words());
            (package.set_rule(board, row(id)?, &rule)?, description)
        }
        DoorEdit::Commands { door, commands, .. } => {
            let change = match launcher::set_commands(board, row(door)?, commands) {
                Some(change) => change?,
                None if row(door)?.command.is_empty() => {
                    let (stored, entry, _) = new_entry(package, board, commands, None)?;
                    let change = package.set_entry(&board.with(&stored)?, row(door)?, &entry)?;
                    stored.and(change)
                }
                None => package.set_entry(board, row(door)?, &ToRun::Typed(commands.clone()))?,
            };
            (change, format!("Changed the commands of {}", title(door)?))
        }
        DoorEdit::Runner(id, runner) => {
            let by = if *runner == Runner::Launcher { "Doorwright" } else { "the board's own DOS" };
            (set_runner(package, board, row(id)?, runner)?, format!("Let {by} run {}", title(id)?))
        }
        DoorEdit::Remove(id) => {
            let change = package.remove(board, row(id)?)?.and(launcher::forget(board, rows, row(id)?)?);
            (change, format!("Removed {}", title(id)?))
        }
        DoorEdit::Move(id, to) => {
            let change = package.move_row(board, row(id)?, &row(to)?.section, Some(row(to)?))?;
            (change, format!("Moved {} to the place of {}", title(id)?, title(to)?))
        }
        DoorEdit::MoveToSection(id, section) => {
            let section = package.section_id(board, section)?;
            (package.move_row(board, row(id)?, &section, None)?, format!("Moved {} to {section}", title(id)?))
        }
        DoorEdit::Close(id) => {
            let description =
                format!("Closed {} to callers below level {}", title(id)?, package.rules().highest_level);
            (package.set_rule(board, row(id)?, &closed_rule(package))?, description)
        }
        DoorEdit::Reopen(id) => {
            let why = || format!("Door {id} was not closed with Doorwright. To open it, set who may enter.");
            let rule = rule_when_open(package, board, row(id)?).ok_or_else(|| Refusal::new(why()))?;
            let description =
                format!("Reopened {} to {}", title(id)?, package.rules().access(rule).in_words());
            (package.set_rule(board, row(id)?, rule)?, description)
        }
    };
    Ok((change.described(description), None))
}

fn add(package: &dyn DoorLists, board: &Board, new: &NewDoor) -> Result<Change, Refusal> {
    let section = section_for_new_door(package, board, new.section.as_deref())?;
    let (stored, entry, folder_name) = new_entry(package, board, &new.commands, new.drop_file)?;
    let (title, rule) = (new.title.trim(), &package.rules().text(&new.access)?);
    let row = NewRow { section: &section, title, rule, folder_name: folder_name.as_deref() };
    let change = package.add(&board.with(&stored)?, &row, &entry)?;
    Ok(stored.and(change).described(format!("Added {title} to {section}")))
}

/// What to store for a door that has no entry yet, that entry, and the name of the door's folder.
fn new_entry(
    package: &dyn DoorLists,
    board: &Board,
    commands: &[String],
    drop_file: Option<Kind>,
) -> Result<(Change, ToRun, Option<String>), Refusal> {
    // Any number but 1 stands for the DORINFO that has each node's own.
    let has_own_dorinfo = commands.iter().any(|line| line.to_ascii_uppercase().contains("DORINFO{NODE}"));
    let by_program = || beside_its_program(board, commands).filter(|_| package.about().has_launcher);
    let Some(dos) = DosDoor::of_commands(commands).or_else(by_program) else {
        return Ok((Change::default(), ToRun::Typed(commands.to_vec()), None));
    };
    let dos = DosDoor {
        drop_folder: drop_folder(board, NODE),
        drop_files: Vec::from_iter(drop_file.map(|kind| kind.file_name(1 + u8::from(has_own_dorinfo)))),
        ..dos
    };
    let folder_name = dos.folder.names().last().cloned();
    let (stored, entry) = match package.runs_dos(board) {
        true => (Change::default(), ToRun::Dos(dos)),
        false => launcher::store(board, &dos)?,
    };
    Ok((stored, entry, folder_name))
}

/// Commands without a CD begin in the folder of the first DOS program that they name, if the board has just one such.
fn beside_its_program(board: &Board, commands: &[String]) -> Option<DosDoor> {
    let folder_of = |line: &String| {
        let Command::Run { program, .. } = Command::of_line(line) else { return None };
        let path: DosPath = program.parse().ok().filter(|_| !program.contains('/'))?;
        let has_it = |folder: &DosPath| {
            let found = find_program(board, &Environment::default().in_folder(folder), &program);
            let file = found.and_then(|path| existing_path(board, &path));
            file.is_some_and(|file| !board.is_windows_program(&file))
        };
        if path.is_rooted() {
            return Some(DosPath::root('C').join(&path).parent().in_capitals()).filter(has_it);
        }
        let mut folders = board.folders().filter_map(|folder| board.dos_path(folder)).filter(has_it);
        folders.next().filter(|_| folders.next().is_none())
    };
    let folder = commands.iter().find_map(folder_of)?;
    let commands = commands.iter().map(|line| called(board, &folder, line.clone())).collect();
    Some(DosDoor::new(folder, commands))
}

/// Unless one is `chosen`, that named for games or doors, or else that with most doors. The sysop's own come last.
pub(in crate::software) fn section_for_new_door(
    package: &dyn DoorLists,
    board: &Board,
    chosen: Option<&str>,
) -> Result<String, Refusal> {
    if let Some(section) = chosen {
        return package.section_id(board, section);
    }
    let (rows, sections) = (rows(package, board), package.sections(board));
    let best = sections.iter().rev().max_by_key(|section| {
        let name = format!("{} {}", section.id, section.title).to_uppercase();
        let has = |words: [&str; 2]| words.iter().any(|word| name.contains(word));
        let doors = rows.in_section(&section.id).count();
        (!has(["SYSOP", "OPERATOR"]), section.read_only.is_none(), has(["GAME", "DOOR"]), doors)
    });
    let heading = package.about().section_heading.to_lowercase();
    let why = format!("Doorwright found no {heading} for doors. Make one with the board's own setup.");
    best.map(|section| section.id.clone()).ok_or(Refusal::new(why))
}

fn set_runner(
    package: &dyn DoorLists,
    board: &Board,
    row: &ListRow,
    runner: &Runner,
) -> Result<Change, Refusal> {
    let title = &row.door.title;
    match (launcher::dos_door(board, row, NODE)?, runner) {
        (None, Runner::Launcher) => {
            let not_dos =
                |what| Refusal::new(format!("Doorwright cannot run {title}, because it is {what}."));
            let (stored, entry) =
                launcher::store(board, &package.dos_door(board, row, NODE).map_err(not_dos)?)?;
            let change = package.set_entry(&board.with(&stored)?, row, &entry)?;
            Ok(stored.and(change))
        }
        (Some(dos), Runner::Dos) => {
            let change = package.set_entry(board, row, &ToRun::Dos(launcher::without_variables(dos)))?;
            let change = change.and(launcher::forget(board, &rows(package, board), row)?);
            let warning =
                format!("This board does not seem to be set up for DOS programs, so {title} may not start.");
            Ok(if package.runs_dos(board) { change } else { change.warn(warning) })
        }
        _ => Ok(Change::default()),
    }
}

fn closed_rule(package: &dyn DoorLists) -> String {
    let level = SecurityLevel::new(package.rules().highest_level).unwrap_or_default();
    package.rules().text(&Access::Level(LevelRule::AtLeast(level))).unwrap_or_default()
}

/// The rule that a closed door gets back; `None` for a door that is not closed.
pub(super) fn rule_when_open<'a>(
    package: &dyn DoorLists,
    board: &'a Board,
    row: &ListRow,
) -> Option<&'a str> {
    let rule = board.settings().folder(&BoardPath::root())?.closed_doors.get(&row.full_name())?;
    (row.rule == closed_rule(package)).then_some(rule)
}

/// Remembers the rule of a door that closes, also under a new name, and forgets those of doors that are open or gone.
fn follow_closed_doors(
    package: &dyn DoorLists,
    before: &Board,
    after: &Board,
    edit: &DoorEdit,
) -> Result<Change, Refusal> {
    let (old, new) = (rows(package, before), rows(package, after));
    let is_closing = |row: &ListRow| matches!(edit, DoorEdit::Close(id) if old.named(&id.to_string()).is_ok_and(|it| it.door.id == row.door.id));
    let mut closed = Vec::new();
    for row in &old.all {
        let Some(rule) = rule_when_open(package, before, row).or(is_closing(row).then_some(&row.rule)) else {
            continue;
        };
        let renamed = || new.all.iter().find(|other| old.named(&other.full_name()).is_err());
        let now =
            new.named(&row.full_name()).ok().or_else(renamed).filter(|now| now.rule == closed_rule(package));
        let is_taken_over = matches!(edit, DoorEdit::Runner(id, Runner::Launcher) if *id == row.door.id);
        let rule = if is_taken_over { package.rule_for_launcher(rule) } else { rule.to_owned() };
        closed.extend(now.map(|now| (now.full_name(), rule)));
    }
    let stored = after.settings().folder(&BoardPath::root()).map_or(0, |folder| folder.closed_doors.len());
    if closed.is_empty() && stored == 0 {
        return Ok(Change::default());
    }
    after.change_settings("", |settings| {
        settings.folder_mut(&BoardPath::root()).closed_doors = closed.into_iter().collect()
    })
}
