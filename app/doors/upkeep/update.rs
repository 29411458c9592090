//! Bringing a door to a newer version, without losing what the sysop and the players have made of it.

use std::collections::{BTreeMap, BTreeSet};

use doorwright_formats::dos::batch::{Command, program_name};

use super::InstalledDoor;
use crate::board::{Board, BoardPath, Bytes, Change, FileGroup, FileMarks, Refusal, disk};
use crate::doors::install::{self, Choices, NewFile, Package, Standing};
use crate::doors::test::{Depth, TestResult, Tester, doors_to_test};
use crate::software::{DoorId, folders, main_program};
use crate::words::count;

/// Programs of these names say nothing of which game they are.
const COMMON_NAMES: [&str; 8] = ["DOOR", "GAME", "GO", "MAIN", "PLAY", "RUN", "START", "BBSDOOR"];

#[derive(Debug, Default)]
pub struct UpdateTest {
    /// One for each node.
    pub results: Vec<TestResult>,
    /// The first fault that the door did not have before. Only such a one holds the update back.
    pub new_fault: Option<String>,
}

/// A door beside a newer archive of it, with a choice for each file that differs.
#[derive(Debug, Clone)]
pub struct Update {
    pub door: InstalledDoor,
    /// Those that stay unless the sysop chooses otherwise come first.
    pub files: Vec<UpdatedFile>,
    /// The files that are already as the archive has them.
    same: Vec<NewFile>,
    reading: Change,
    new_folders: Vec<BoardPath>,
    notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct UpdatedFile {
    /// Its DOS path within the door's folder.
    pub name: String,
    pub standing: Standing,
    /// Whether the archive has its way.
    pub is_replaced: bool,
    path: BoardPath,
    /// What the board held when it was examined.
    old: Option<Bytes>,
    /// `None` if the new version lacks the file.
    new: Option<NewFile>,
}

impl UpdatedFile {
    /// What is done to it if it [is replaced](Self::is_replaced), or is not: "added", "replaced", "removed" or "kept".
    pub fn action(&self) -> &'static str {
        match (self.is_replaced, &self.new, self.standing) {
            (false, ..) => "kept",
            (true, None, _) => "removed",
            (true, _, Standing::Missing | Standing::Deleted) => "added",
            (true, ..) => "replaced",
        }
    }
}

/// The doors that `package` is another version of, one for each folder. A folder that nothing starts yet is not one.
pub fn doors_for(board: &Board, package: &Package) -> Vec<InstalledDoor> {
    // A game that is unpacked on the board is set up where it is.
    if package.archive.unpacked_at.as_ref().is_some_and(|folder| folder.starts_with(board.root())) {
        return Vec::new();
    }
    let mut folders = BTreeSet::new();
    let mut doors = InstalledDoor::all(board);
    doors.retain(|door| {
        is_set_up(board, door) && is_same_game(board, door, package) && folders.insert(door.folder.clone())
    });
    doors
}

/// The door whose programs are in `folder`, if one is set up there.
pub fn door_in(board: &Board, folder: &BoardPath) -> Option<InstalledDoor> {
    InstalledDoor::all(board)
        .into_iter()
        .find(|door| door.folder == *folder && is_set_up(board, door))
        .filter(|_| install::holds_program(board, folder))
}

fn is_set_up(board: &Board, door: &InstalledDoor) -> bool {
    matches!(door.id, DoorId::Listed(_)) || folders::batch_file(board, &door.folder, 1).is_some()
}

/// The name of the program that the door's commands start, without its ending.
fn program_of(board: &Board, door: &InstalledDoor) -> Option<String> {
    main_program(&door.start(board)?.trace.steps)
}

/// How many of the archive's files are in the door's folder, and how many it has. Every door has a README.
fn shared_files(board: &Board, door: &InstalledDoor, package: &Package) -> (usize, usize) {
    let telling = package.archive.files.keys().filter(|name| FileGroup::of(name) != FileGroup::Document);
    let is_there = |name: &&String| board.exists(&install::path_in(board, &door.folder, name));
    (telling.clone().filter(is_there).count(), telling.count())
}

fn is_program(name: &str, program: &str) -> bool {
    FileGroup::of(name).can_be_run() && program_name(name) == program
}

fn is_same_game(board: &Board, door: &InstalledDoor, package: &Package) -> bool {
    let Some(program) = program_of(board, door)
        .filter(|program| package.archive.files.keys().any(|name| is_program(name, program)))
    else {
        return false;
    };
    let names: Vec<_> = package.archive.files.keys().cloned().collect();
    let kind = board.door_kinds().recognise(&names);
    if let (Some(kind), Some(installed)) = (kind, board.kind_in(&door.folder)) {
        return installed == kind && kind.runs(&program);
    }
    // Many archives bring the same helper, such as a converter of drop files.
    let is_its_game = package.game().is_none_or(|game| program_name(game) == program)
        || kind.is_some_and(|kind| kind.runs(&program));
    let (shared, all) = shared_files(board, door, package);
    match is_its_game && !COMMON_NAMES.contains(&program.as_str()) {
        true => shared > 0,
        false => shared > 2 && shared * 4 > all * 3,
    }
}

impl Update {
    /// Compares the archive, fitted to the board, with the door's folder. This reads the door's files.
    pub fn examine(
        board: &Board,
        door: &InstalledDoor,
        package: &Package,
        choices: &Choices,
    ) -> Result<Self, Refusal> {
        let (program, place) =
            (program_of(board, door).unwrap_or_default(), board.display_path(&door.folder));
        let new =
            install::fitted_files(board, package, &door.folder, &choices_for(board, door, package, choices));
        let mut notes = Vec::new();
        if !new.iter().any(|file| is_program(&file.path.dos_name(), &program)) {
            let (shared, all) = shared_files(board, door, package);
            let game = package.game().filter(|game| board.find(&door.folder, game).is_none());
            if shared == 0 || game.is_some() && shared * 2 < all {
                let title = &door.title;
                return Err(package.archive.refuse(format!(
                    "This does not look like {title}: hardly any of its files are in {place}."
                )));
            }
            notes.extend(game.filter(|_| !program.is_empty()).map(|game| {
                format!("The door's commands still start {program}, and the new version's program is {game}. Change its commands to match.")
            }));
        }
        let reading = disk::reading(board, new.iter().map(|file| &file.path))?;
        let dropped = dropped_files(board, door, &new);
        let reading = reading.and(disk::reading(board, dropped.keys())?);
        let board = &board.with(&reading)?;
        let name_of = |path: &BoardPath| {
            let below = path.as_path().strip_prefix(door.folder.as_path()).unwrap_or(path.as_path());
            below.to_string_lossy().replace('/', "\\").to_ascii_uppercase()
        };
        let (mut files, mut same) = (Vec::new(), Vec::new());
        let mut add = |path: BoardPath, standing: Standing, new| {
            files.push(UpdatedFile {
                name: name_of(&path),
                standing,
                is_replaced: standing.gives_way(),
                old: board.current(&path),
                path,
                new,
            });
        };
        for file in new {
            let as_shipped = package.archive.files.get(&name_of(&file.path));
            match Standing::of(board, &file.path, &file.bytes) {
                Standing::Same => same.push(file),
                // The door has done without the fitting so far.
                _ if as_shipped.is_some() && as_shipped == board.current(&file.path).as_ref() => {}
                // Installing would make this, but the door's commands do without it.
                Standing::Missing | Standing::Deleted | Standing::Unknown
                    if file.adapted && as_shipped.is_none() => {}
                standing => add(file.path.clone(), standing, Some(file)),
            }
        }
        dropped.into_iter().for_each(|(path, standing)| add(path, standing, None));
        files.sort_by(|one, other| (one.standing, &one.name).cmp(&(other.standing, &other.name)));
        let folders = package.archive.folders.iter().map(|name| install::path_in(board, &door.folder, name));
        let new_folders = folders.filter(|folder| !board.exists(folder)).collect();
        Ok(Self { door: door.clone(), files, same, reading, new_folders, notes })
    }

    /// Overrules what is proposed for a file, which is named as DOS would name it in the door's folder.
    pub fn choose(&mut self, board: &Board, name: &str, is_replaced: bool) -> Result<(), Refusal> {
        let name = name.trim().replace('/', "\\").to_ascii_uppercase();
        let is_it = |path: &BoardPath| {
            let whole = format!(r"\{}", path.to_string().replace('/', "\\").to_ascii_uppercase());
            whole.ends_with(&format!(
                r"\{}",
                name.rsplit(':').next().unwrap_or_default().trim_start_matches(['.', '\\'])
            ))
        };
        let exact = self.files.iter().position(|file| file.name == name);
        let like: Vec<_> =
            self.files.iter().enumerate().filter(|(_, file)| is_it(&file.path)).map(|(at, _)| at).collect();
        let found = exact.or(like.first().copied().filter(|_| like.len() == 1));
        match found.and_then(|at| self.files.get_mut(at)) {
            Some(file) => file.is_replaced = is_replaced,
            None if like.len() > 1 => {
                return Err(Refusal::at(name, "Several files have this name. Give its folder too."));
            }
            None if self.same.iter().any(|file| is_it(&file.path)) => {}
            None if !is_replaced && board.exists(&install::path_in(board, &self.door.folder, &name)) => {}
            None => {
                return Err(Refusal::at(
                    name,
                    "The update has no such file. A dry run lists those that it has.",
                ));
            }
        }
        Ok(())
    }

    pub fn changes_any(&self) -> bool {
        self.files.iter().any(|file| file.is_replaced)
    }

    pub fn change(&self, board: &Board) -> Result<Change, Refusal> {
        let (mut change, now) = (self.reading.clone(), board.with(&self.reading)?);
        let mut records: Vec<_> = self.same.iter().map(NewFile::record).collect();
        let mut removed = BTreeSet::new();
        for UpdatedFile { path, old, new, .. } in self.files.iter().filter(|file| file.is_replaced) {
            if now.current(path) != *old {
                return Err(Refusal::at(
                    path,
                    "This file has just changed, perhaps through a player. Look at the choices again.",
                ));
            }
            let marks = new.as_ref().map_or_else(FileMarks::default, |new| new.marks);
            change = change.set(path, new.as_ref().map(|new| new.bytes.clone())).marked(path, Some(marks));
            records.extend(new.as_ref().map(NewFile::record));
            removed.extend(new.is_none().then_some(path));
        }
        if self.changes_any() {
            change = change.and(board.record_installed(&records, |path| removed.contains(path)));
            change = self.new_folders.iter().map(disk::making_folder).fold(change, Change::and);
        }
        let change = self.warnings().into_iter().fold(change, Change::warn);
        Ok(change.described(format!("Updated {}: {}", self.door.title, self.tally())))
    }

    pub fn warnings(&self) -> Vec<String> {
        let old_programs = self.files.iter().filter(|file| {
            !file.is_replaced && file.new.is_some() && FileGroup::of(&file.name).is_machine_code()
        });
        let warnings = old_programs.map(|file| format!("{} is part of the program and stays as it was, so the door may be a mixture of two versions.", file.name));
        self.notes.iter().cloned().chain(warnings).collect()
    }

    /// Such as "12 files replaced, 1 added, 3 kept".
    pub fn tally(&self) -> String {
        let numbers = ["replaced", "added", "removed", "kept"]
            .map(|action| (self.files.iter().filter(|file| file.action() == action).count(), action));
        let parts = numbers.into_iter().filter(|(number, _)| *number > 0).enumerate();
        let parts = parts.map(|(index, (number, action))| match index {
            0 => format!("{} {action}", count(number, "file")),
            _ => format!("{number} {action}"),
        });
        Some(parts.collect::<Vec<_>>().join(", "))
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| "no file differs".to_owned())
    }

    /// Calls the door on each of its nodes, on a copy of the tester's board with the update made.
    pub fn test(&self, tester: Tester<'_>) -> Result<UpdateTest, Refusal> {
        let board = tester.board.with(&self.change(tester.board)?)?;
        if self.door.start(&board).is_none() {
            return Ok(UpdateTest::default());
        }
        let mut doors = doors_to_test(&board, std::slice::from_ref(&self.door.id), None)?;
        doors.retain(|door| door.nodes.contains(&self.door.node.number));
        let mut tested = UpdateTest::default();
        for (door, node) in doors.iter().flat_map(|door| door.nodes.iter().map(move |node| (door, *node))) {
            let call = Tester { board: &board, ..tester }.judge(door, node, Depth::Whole)?;
            let mut result = TestResult::new(&board, door, call, None);
            if let Some(fault) = &mut result.fault {
                let before = tester.judge(door, node, Depth::Whole)?;
                if before.diagnosis().is_some_and(|earlier| earlier.cause == fault.cause) {
                    fault.message += " It fails like this before the update too.";
                } else {
                    tested.new_fault.get_or_insert_with(|| fault.message.clone());
                }
            }
            tested.results.push(result);
        }
        Ok(tested)
    }
}

/// The batch files that the door starts must be fitted as an install fits them, which follows the commands.
fn choices_for(board: &Board, door: &InstalledDoor, package: &Package, given: &Choices) -> Choices {
    let steps = door.start(board).map(|start| start.trace.steps).unwrap_or_default();
    let is_archives = |name: &str| package.archive.files.contains_key(&format!("{}.BAT", program_name(name)));
    let batch =
        steps.iter().find_map(|step| match &step.command {
            Command::Run { program, arguments, .. } if step.starts_batch && is_archives(program) => {
                let node = door.node.number.to_string();
                let arguments = arguments.iter().map(|word| if *word == node { "{node}" } else { word });
                Some(arguments.fold(format!("CALL {}.BAT", program_name(program)), |line, word| {
                    format!("{line} {word}")
                }))
            }
            _ => None,
        });
    let is_game = |game: &&str| Some(program_name(game)) == main_program(&steps);
    let program = package.may_be_game().find(is_game).map(str::to_owned);
    Choices { commands: Vec::from_iter(batch), program, ..given.clone() }
}

/// The files of the old version that the new one lacks.
fn dropped_files(board: &Board, door: &InstalledDoor, new: &[NewFile]) -> BTreeMap<BoardPath, Standing> {
    let paths: BTreeSet<_> = new.iter().map(|file| &file.path).collect();
    let folders: BTreeSet<_> = paths.iter().map(|path| path.parent()).chain([door.folder.clone()]).collect();
    let present =
        folders.iter().flat_map(|folder| board.files_in(folder)).filter(|path| !paths.contains(path));
    let standing = |path: &BoardPath| {
        // DOS looks for a .COM first.
        let exe = path
            .dos_name()
            .strip_suffix(".COM")
            .map(|stem| board.path_for(&path.parent(), &format!("{stem}.EXE")));
        match exe {
            Some(exe) if paths.contains(&exe) && !board.exists(&exe) => Some(Standing::Superseded),
            _ => board.installed(path).filter(|was| !was.adapted).map(|_| Standing::Dropped),
        }
    };
    present.filter_map(|path| Some((path.clone(), standing(&path)?))).collect()
}
