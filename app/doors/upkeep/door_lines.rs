//! Which lines of the board's batch files are about one door, and taking those out.

use std::collections::{BTreeMap, BTreeSet};

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Batch, Command, Step, program_name};

use super::{nightly, scores};
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::doors::files::DoorFiles;
use crate::software::{
    DoorId, JOB_BEGINS, JOB_ENDS, Node, Place, Runner, Start, dos_folder, existing_path, find_program,
    is_dos_tool,
};

/// A door's folder, and how its first node starts it.
pub struct DoorPlace {
    pub folder: BoardPath,
    pub dos_folder: DosPath,
    pub start: Start,
}

impl DoorPlace {
    pub fn of(board: &Board, door: &DoorId) -> Result<Self, Refusal> {
        let nodes = board.nodes();
        let mut starts = nodes.iter().map(|node| board.start_on(door, node.number));
        let first = starts.next().unwrap_or_else(|| Err(Refusal::new("This board has no node.")));
        let start = first.or_else(|why| starts.find_map(Result::ok).ok_or(why));
        if let DoorId::Folder(folder) = door {
            // Its upkeep does not depend on how it starts.
            let bare = || {
                Start::of_trace(
                    &folder.dos_name(),
                    Node::new(board, 1, BoardPath::root()),
                    Default::default(),
                )
            };
            return Self::in_folder(board, folder.clone(), start.unwrap_or_else(|_| bare()));
        }
        let start = start?;
        if let Runner::Other(what) = start.runner {
            return Err(Refusal::new(format!(
                "{} is {what}, and only a DOS door can be looked after here.",
                start.title
            )));
        }
        let launched = board.settings().launched_in(&start.folder(), &start.script, start.node.number);
        let launched =
            launched.filter(|_| start.runner == Runner::Launcher).map(|(_, door)| door.folder.clone());
        let folder = launched.or_else(|| Some(DoorFiles::of_start(board, &start)?.folder));
        match folder.filter(|folder| *folder != start.node.home) {
            Some(folder) => Self::in_folder(board, folder, start),
            None => {
                Err(Refusal::new(format!("The commands of {} lead to no folder of its own.", start.title)))
            }
        }
    }

    pub fn in_folder(board: &Board, folder: BoardPath, start: Start) -> Result<Self, Refusal> {
        Ok(Self { dos_folder: dos_folder(board, &folder)?, folder, start })
    }

    pub fn files(&self, board: &Board) -> DoorFiles {
        let files = DoorFiles::of_start(board, &self.start).filter(|files| files.folder == self.folder);
        files.unwrap_or_else(|| DoorFiles::in_folder(board, &self.folder))
    }

    pub fn holds(&self, path: &DosPath) -> bool {
        let (own, path) = (self.dos_folder.in_capitals(), path.in_capitals());
        path.drive() == own.drive() && path.names().starts_with(own.names())
    }

    /// Whether a step runs a program of the door's, or one that is missing from its folder.
    pub fn holds_program(&self, board: &Board, step: &Step) -> bool {
        let Command::Run { program, .. } = &step.command else { return false };
        let missing = || step.environment.resolve(program).filter(|_| !is_dos_tool(&program_name(program)));
        find_program(board, &step.environment, program).or_else(missing).is_some_and(|path| self.holds(&path))
    }

    /// The steps of an event that start the door's maintenance, without what those go on to run.
    pub fn jobs_in<'a>(&self, board: &Board, event: &'a Start) -> Vec<&'a Step> {
        let is_marked = |step: &Step| {
            let around = line_of(board, event, step).and_then(|(_, batch, line)| marked_around(&batch, line));
            let is_in_folder = || step.environment.folder().as_ref() == Some(&self.dos_folder);
            is_in_folder() && (around.is_some() || event.batch_file_of(board, step).is_none())
        };
        let is_job = |step: &&Step| {
            matches!(step.command, Command::Run { .. })
                && !step
                    .file
                    .as_ref()
                    .is_some_and(|file| self.holds(file) && !is_events_own(board, event, file))
                && (self.holds_program(board, step) || is_marked(step))
        };
        event.trace.steps.iter().filter(is_job).collect()
    }
}

fn is_events_own(board: &Board, event: &Start, file: &DosPath) -> bool {
    existing_path(board, file).as_ref() == event.written_at.as_ref().map(|place| &place.file)
}

/// A step's batch file, and its line in the plain form of that, from 0.
pub(super) fn line_of(board: &Board, start: &Start, step: &Step) -> Option<(BoardPath, Batch, usize)> {
    let file = start.batch_file_of(board, step)?;
    let batch = Batch::parse(board.bytes(&file)?);
    let line = batch.index_of(step.line)?;
    Some((file, batch, line))
}

/// The lines that were added with the job on this line, if the sysop has put nothing between them since.
fn marked_around(batch: &Batch, line: usize) -> Option<std::ops::RangeInclusive<usize>> {
    let texts: Vec<_> = batch.texts().collect();
    let is_other = |at: &usize| {
        !texts
            .get(*at)
            .is_some_and(|text| matches!(Command::of_line(text), Command::Drive(_) | Command::Cd(_)))
    };
    let (first, last) = ((0..line).rfind(is_other)?, (line + 1..).find(is_other)?);
    (texts.get(first)?.starts_with(JOB_BEGINS) && texts.get(last)?.starts_with(JOB_ENDS))
        .then_some(first..=last)
}

/// Lines to take out of batch files.
#[derive(Default)]
pub(super) struct Removal(BTreeMap<BoardPath, BTreeSet<usize>>);

impl Removal {
    pub fn add(&mut self, board: &Board, start: &Start, step: &Step) {
        if let Some((file, _, line)) = line_of(board, start, step) {
            self.0.entry(file).or_default().insert(line);
        }
    }

    /// With the lines that were added for it, or else the tests of its errorlevel, which would test another's.
    pub fn add_job(&mut self, board: &Board, start: &Start, step: &Step) {
        let Some((file, batch, line)) = line_of(board, start, step) else { return };
        let tests = (line + 1..).take_while(|next| batch.tests_errorlevel_at(*next)).count();
        self.0.entry(file).or_default().extend(marked_around(&batch, line).unwrap_or(line..=line + tests));
    }

    pub fn change(self, board: &Board) -> Result<Change, Refusal> {
        self.0.into_iter().try_fold(Change::default(), |change, (file, lines)| {
            let bytes = Batch::parse(board.read(&file)?).without_lines(&lines);
            Ok(change.write(&file, bytes.map_err(|why| Refusal::at(&file, why))?))
        })
    }
}

/// Takes a door's maintenance and the copying of its scores out of the board, which must still list the door. If
/// its folder is to go too, so do the events' other lines about that folder.
pub fn without_upkeep(board: &Board, door: &DoorId) -> Result<Change, Refusal> {
    let Ok(place) = DoorPlace::of(board, door) else { return Ok(Change::default()) };
    let is_there = |(other, _): &(crate::software::Door, _)| {
        other.id != *door && DoorPlace::of(board, &other.id).is_ok_and(|its| its.folder == place.folder)
    };
    if board.every_door().iter().any(is_there) {
        return Ok(Change::default());
    }
    let mut change = scores::unpublish(board, door, None, None)?;
    let jobs = nightly::remove(&board.with(&change)?, door, None, None)?;
    change = change.and(jobs);
    let rest = without_folder(&board.with(&change)?, &place)?;
    change = change.and(rest);
    let forgotten = board
        .with(&change)?
        .change_settings("", |settings| settings.folder_mut(&place.folder).nightly = None)?;
    Ok(change.and(forgotten))
}

/// Once the folder is gone a CD to it fails, and a DEL that was meant for it would run in another.
fn without_folder(board: &Board, place: &DoorPlace) -> Result<Change, Refusal> {
    const FILE_COMMANDS: [&str; 7] = ["COPY", "DEL", "ERASE", "REN", "RENAME", "TYPE", "FOR"];
    let (mut lines, mut warnings) = (Removal::default(), BTreeSet::new());
    for start in board.events().iter().flat_map(|event| &event.starts) {
        for step in
            start.trace.steps.iter().filter(|step| !step.file.as_ref().is_some_and(|file| place.holds(file)))
        {
            let leads_there = |word: &str| {
                step.environment
                    .resolve(&word.replace(['*', '?'], "X"))
                    .is_some_and(|path| place.holds(&path))
            };
            match &step.command {
                Command::Cd(folder) if !folder.is_empty() && leads_there(folder) => {
                    lines.add(board, start, step)
                }
                Command::Internal(name, words) if FILE_COMMANDS.contains(name) => {
                    let text = words.join(" ");
                    let set = text.split(['(', ')']).nth(1).filter(|_| *name == "FOR").unwrap_or(&text);
                    let mut paths: Vec<_> = set.split(' ').filter(|word| !word.starts_with('/')).collect();
                    match *name {
                        // A new name says nothing of a folder, and COPY without one copies to the current folder.
                        "REN" | "RENAME" => paths.truncate(1),
                        "COPY" if paths.len() == 1 => paths.push("."),
                        _ => {}
                    }
                    if paths.into_iter().filter(|word| !word.is_empty()).any(leads_there) {
                        lines.add(board, start, step);
                    }
                }
                Command::Run { program, arguments, .. }
                    if arguments.iter().any(|word| word.contains(['.', '*', '\\']) && leads_there(word)) =>
                {
                    warnings.extend(start.place_of(board, step).map(|Place { file, .. }| {
                        format!(
                            "In {file}, an event runs {program} on files of {}. Check that line.",
                            place.dos_folder
                        )
                    }));
                }
                _ => {}
            }
        }
    }
    Ok(warnings.into_iter().fold(lines.change(board)?, Change::warn))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_its_door_an_event_does_nothing_that_was_meant_for_that_folder() {
        let batch = |door: &str, event: &str| {
            format!(
                ":LOOP\nSPITFIRE\nIF ERRORLEVEL 40 GOTO DOOR_A\nIF ERRORLEVEL 22 GOTO EVENT_A\nGOTO LOOP\n\
                 :DOOR_A\nCD \\GAME\nGAME\n{door}GOTO LOOP\n:EVENT_A\n{event}CD \\SF\nDEL *.TMP\nGOTO LOOP\n"
            )
        };
        let event = "CD \\GAME\nGAME /M\nDEL *.BAK\nCOPY \\IN\\*.PKT\nFOR %%F IN (*.OLD) DO DEL %%F\n";
        let board = Board::from_files(&[
            ("SF/SFDOOR.MNU", "Game,0"),
            ("SF/SF.BAT", &batch("COPY TOP.ANS \\SF\\BULLET2.CLR\n", event)),
            ("GAME/GAME.EXE", "MZ"),
        ]);
        let after = board.with(&without_upkeep(&board, &DoorId::Listed("A".into())).unwrap()).unwrap();
        assert_eq!(String::from_utf8_lossy(after.read(&BoardPath::new("SF/SF.BAT")).unwrap()), batch("", ""));
    }
}
