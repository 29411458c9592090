//! A door that fails because its own setup program has not been run.

use super::wording::has_any;
use super::{Cause, Diagnosis, RepairClue, printed};
use crate::board::{Board, BoardPath, FileGroup};
use crate::doors::test::setup_programs;
use crate::dosbox::{Evidence, FileAction, read_file};
use crate::software::{DoorId, existing_path};

const INSTRUCTIONS: [&str; 6] = ["run", "run the", "rerun", "running", "execute", "type"];
const NOT_SET_UP: &str = "not configured|not been configured|not set up|not been set up|not installed|not initialized|setup program|configuration program|config program";
const NOT_RESET: &str =
    "not been reset|must be reset|needs to be reset|not been initialized|not been created";
/// Parts of the names of programs that begin a new game.
const RESET_NAMES: [&str; 3] = ["RESET", "INIT", "NEWGAME"];

fn folder_of_door(board: &Board, evidence: &Evidence) -> Option<BoardPath> {
    existing_path(board, &evidence.recording.programs.last()?.path.parent())
}

fn needs_setup(command: String, message: String) -> Diagnosis {
    Diagnosis { setup: Some(command), ..Diagnosis::new(Cause::NeedsSetup, message) }
}

/// If the door says which of its programs to run, or that it has not been set up.
pub(super) fn asked_for(board: &Board, evidence: &Evidence) -> Option<Diagnosis> {
    let folder = folder_of_door(board, evidence)?;
    let names = board.dos_names_in(&folder);
    let has_run = |name: &str| evidence.recording.programs.iter().any(|program| program.path.name() == name);
    // A door that lacks its drop file may tell how to play it at the sysop's keyboard.
    let programs = names.iter().filter(|name| !name.contains("LOCAL")).filter_map(|name| {
        Some((name, name.rsplit_once('.').filter(|_| FileGroup::of(name).can_be_run())?.0.to_lowercase()))
    });
    let programs: Vec<_> = programs.collect();
    let named_in = |line: &str| {
        let command_in_line = |(name, stem): &(&String, String)| {
            // The door's own name is in many a line, so it counts only with a word such as RESET.
            let phrases = |rest: &str| INSTRUCTIONS.map(|verb| format!("{verb} {stem}{rest}")).join("|");
            let rests: &[&str] =
                if has_run(name) { &[" reset", " setup", " init", " config"] } else { &[""] };
            let rest = rests.iter().find(|rest| has_any(line, &phrases(rest)))?;
            Some(format!("{name}{}", rest.to_uppercase()))
        };
        let named = programs.iter().find_map(command_in_line);
        let guessed = || Some(setup_programs(board, &DoorId::Folder(folder.clone())).first()?.dos_name());
        let resets = |name: &&String| !has_run(name) && RESET_NAMES.iter().any(|part| name.contains(part));
        let reset = || programs.iter().map(|(name, _)| *name).find(resets).cloned();
        named
            .or_else(|| has_any(line, NOT_RESET).then(reset)?)
            .or_else(|| has_any(line, NOT_SET_UP).then(guessed)?)
    };
    let (line, program) = printed(evidence).find_map(|line| Some((line, named_in(line)?)))?;
    let message =
        format!("The door has not been set up. Run {program} in its folder. The door says: \"{line}\"");
    Some(needs_setup(program, message))
}

/// Makes `diagnosis` name the setup program, if that is what would mend it.
pub(super) fn if_needed(board: &Board, evidence: &Evidence, diagnosis: Diagnosis) -> Diagnosis {
    let is_open = matches!(diagnosis.cause, Cause::Unknown | Cause::Hangs | Cause::LocalOnly);
    let is_missing_file = diagnosis.cause == Cause::FileNotFound && !diagnosis.is_about_drop_file();
    let advice = match asked_for(board, evidence) {
        Some(asked) if is_open => return asked,
        Some(asked) if is_missing_file => Some(asked),
        _ if is_missing_file => writer_of_missing_file(board, evidence, &diagnosis),
        _ => None,
    };
    match advice {
        Some(advice) => Diagnosis {
            cause: advice.cause,
            message: format!("{} {}", diagnosis.message, advice.message),
            setup: advice.setup,
            ..diagnosis
        },
        None => diagnosis,
    }
}

fn writer_of_missing_file(board: &Board, evidence: &Evidence, diagnosis: &Diagnosis) -> Option<Diagnosis> {
    let RepairClue::MissingFile(misses) = &diagnosis.clue else { return None };
    let (miss, folder) = (misses.first()?, folder_of_door(board, evidence)?);
    // A file that is looked for in another place wants a right path, and not a setup program.
    if miss.action == FileAction::Start || existing_path(board, &miss.path.parent()).as_ref() != Some(&folder)
    {
        return None;
    }
    let programs = setup_programs(board, &DoorId::Folder(folder.clone()));
    let holds_name = |program: &&BoardPath| {
        let bytes = board.dos_path(program).and_then(|path| read_file(board, &path)).unwrap_or_default();
        memchr::memmem::find(&bytes.to_ascii_uppercase(), miss.name().as_bytes()).is_some()
    };
    // Any short word is somewhere in a program.
    let is_file_name = miss.name().len() > 4;
    if let Some(name) = programs.iter().find(holds_name).filter(|_| is_file_name).map(BoardPath::dos_name) {
        let message =
            format!("That name is inside the setup program {name}, so run {name} to make the file.");
        return Some(needs_setup(name, message));
    }
    // A packed program shows no names.
    let name = programs.first().filter(|_| FileGroup::of(miss.name()) == FileGroup::Config)?.dos_name();
    let message = format!("The door's setup program, {name}, probably makes that file. Run it.");
    Some(needs_setup(name, message))
}
