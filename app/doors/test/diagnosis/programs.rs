//! Faults in a door's commands: a program that DOS cannot start, or no way back to the board.

use doorwright_formats::dos::batch::{Command, Step, program_name};

use super::{Cause, Diagnosis, RepairClue, line_with, printed};
use crate::board::Board;
use crate::dosbox::{Evidence, FileAction};
use crate::software::{existing_path, find_program, is_dos_tool};

/// What DOSBox 0.74 and Staging, and DOSBox-X, say of a program that they cannot find.
const NO_SUCH_COMMAND: [&str; 2] = ["ILLEGAL COMMAND", "BAD COMMAND"];
/// What a Windows program says when DOS starts it.
const WINDOWS_ONLY: [&str; 4] =
    ["run in dos mode", "microsoft windows", "run under win32", "run under win64"];

fn program_of(step: &Step) -> Option<&str> {
    if let Command::Run { program, .. } = &step.command { Some(program) } else { None }
}

/// Whether a program of this name ran, or was written by one that did.
fn has_appeared(evidence: &Evidence, program: &str) -> bool {
    let recording = &evidence.recording;
    let created = recording.requests.iter().filter(|request| request.action == FileAction::Create);
    let mut paths =
        recording.programs.iter().map(|program| &program.path).chain(created.map(|request| &request.path));
    paths.any(|path| program_name(&path.to_string()) == program_name(program))
}

/// A program that the commands could not start, and whether none ran after it, which makes it the door itself.
pub(super) fn missing(board: &Board, evidence: &Evidence) -> Option<(Diagnosis, bool)> {
    let steps = &evidence.plan.steps;
    let is_missing = |step: &Step| {
        let Some(program) = program_of(step) else { return false };
        let name = program_name(program);
        let complains = printed(evidence).map(str::to_ascii_uppercase).any(|line| {
            line.contains(&name) && NO_SUCH_COMMAND.iter().any(|complaint| line.contains(complaint))
        });
        // A CLS may have wiped the complaint.
        let is_sure = !step.conditional && evidence.has_exited && !program.contains('%');
        (complains || is_sure)
            && !is_dos_tool(&name)
            && find_program(board, &step.environment, program).is_none()
            && !has_appeared(evidence, program)
    };
    let index = steps.iter().rposition(is_missing)?;
    let (step, later) = steps.get(index..)?.split_first()?;
    let ran =
        |steps: &[Step]| steps.iter().filter_map(program_of).any(|program| has_appeared(evidence, program));
    let is_main = !ran(later) && (!evidence.has_shown || evidence.recording.programs.is_empty());
    let program = program_of(step)?.to_ascii_uppercase();
    let folder = step.environment.folder().map(|folder| folder.in_capitals());
    let message = match folder.filter(|_| !program.contains('\\')) {
        Some(folder) if existing_path(board, &folder).is_none() => {
            format!("DOS cannot find the program {program}, because the folder {folder} is not there.")
        }
        Some(folder) => format!("DOS cannot find the program {program} in {folder} or on the PATH."),
        None => format!("DOS cannot find the program {program}."),
    };
    let diagnosis = Diagnosis::new(Cause::ProgramMissing, message);
    Some((diagnosis.at_step(board, evidence, step, RepairClue::MissingProgram), is_main))
}

pub(super) fn for_windows(board: &Board, evidence: &Evidence) -> Option<Diagnosis> {
    let recording = &evidence.recording;
    let complaint = line_with(evidence, &WINDOWS_ONLY);
    // A DOS extender's program looks like one for Windows, but goes on to open files.
    let (_, program) = recording.programs.iter().enumerate().find(|(index, program)| {
        let is_marked =
            existing_path(board, &program.path).is_some_and(|file| board.is_windows_program(&file));
        let complains = complaint.is_some_and(|line| program.screen.contains(line));
        (is_marked || complains) && !recording.requests.iter().any(|request| request.program == *index)
    })?;
    let message = format!(
        "{} is a Windows program, which DOS cannot run. Use the door's DOS version, if it has one.",
        program.path
    );
    Some(Diagnosis::new(Cause::WindowsProgram, message))
}

pub(super) fn never_returns(board: &Board, evidence: &Evidence) -> Option<Diagnosis> {
    let (plan, recording) = (&evidence.plan, &evidence.recording);
    let has_left =
        evidence.has_exited && !recording.is_back_at_board && recording.running_program().is_none();
    if !has_left && plan.leads_back {
        return None;
    }
    let file_name =
        |step| plan.file_of(board, step).map_or("The batch file".to_owned(), |file| file.dos_name());
    let diagnosis = |message| Diagnosis::new(Cause::NeverReturns, message);
    let exit = plan.steps.iter().find(|step| matches!(step.command, Command::Internal("EXIT", _)));
    if let Some(step) = exit.filter(|_| !recording.has_finished) {
        let (file, line) = (file_name(step), step.line);
        let message = format!("{file} ran EXIT on line {line}, which ends the board along with the door.");
        return Some(diagnosis(message).at_step(board, evidence, step, RepairClue::Exit));
    }
    let lacks_call = |step: &&Step| {
        step.file.is_none() && step.starts_batch && matches!(step.command, Command::Run { called: false, .. })
    };
    let software = board.software().about().name;
    Some(match plan.steps.iter().find(lacks_call) {
        Some(step) => {
            let (file, program) = (file_name(step), program_of(step)?.to_ascii_uppercase());
            let message = format!(
                "{file} starts the batch file {program} without CALL, so the board never starts again."
            );
            diagnosis(message).at_step(board, evidence, step, RepairClue::WithoutCall)
        }
        None => diagnosis(format!("When the door ends, its commands do not lead back to {software}.")),
    })
}
