//! What to say of a door that works: what may go wrong on the real board, and what is only worth knowing.

use doorwright_formats::dos::batch::{Command, program_name};
use doorwright_formats::dos::cp437;

use super::diagnosis::wording::{last_words, refusal_on};
use super::diagnosis::{has_read_drop_file, read_only_file};
use super::visit::{Visit, VisitEnd};
use crate::board::Board;
use crate::dosbox::{DropFiles, Evidence, FileAction, drop_file_kind, read_file};

/// The program that makes PCBOARD.SYS for SPITFIRE.
pub const CONVERTER: &str = "SFPCBDR";
/// What DOS allows without a FILES line.
const USUAL_FILES: usize = 8;
/// CON, AUX and PRN count against FILES.
const DEVICES_OPEN: usize = 3;

pub(super) fn warnings(board: &Board, visit: &Visit) -> Vec<String> {
    let evidence = &visit.evidence;
    let read_only = read_only_file(board, evidence).map(|file| {
        format!("The door could not write to {file}, which is read-only, so it may lose what callers do.")
    });
    let all =
        [short_visit(visit), drop_file_warning(board, evidence), too_few_files(board, evidence), read_only];
    all.into_iter().flatten().collect()
}

pub(super) fn notes(board: &Board, visit: &Visit) -> Vec<String> {
    let recording = &visit.evidence.recording;
    let loads_ansi =
        |name| start_up_lines(board, name).map(|lines| lines.iter().any(|line| line.contains("ANSI")));
    let lacks_ansi = loads_ansi("CONFIG.SYS") == Some(false) && loads_ansi("AUTOEXEC.BAT") != Some(true);
    let all = [
        (
            !has_read_drop_file(&visit.evidence),
            "The door never looked for a drop file, so it does not know who is calling or how much time they have.",
        ),
        (
            recording.all_activity.printed_escape() && lacks_ansi,
            "The door prints colour codes on the sysop's screen through DOS, and CONFIG.SYS loads no ANSI.SYS. \
             Callers are not affected, but you will see the codes as text.",
        ),
        (
            visit.end != VisitEnd::Left && !visit.play.has_yielded,
            "The door gave up no time slices while it waited for a key. Unless it does so under a multitasker, \
             it keeps the processor busy and slows the other nodes.",
        ),
        (
            visit.end == VisitEnd::StayedAfterHangUp,
            "When the caller hangs up, the door does not end. It has the FOSSIL driver restart the computer \
             instead, so AUTOEXEC.BAT must start the board.",
        ),
    ];
    all.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned()).collect()
}

/// A visit that nothing shows to be a failure, but that was hardly a game.
fn short_visit(visit: &Visit) -> Option<String> {
    let last = last_words(&visit.evidence.caller_screen);
    let quoted = last.map(|line| format!(" The caller last saw: \"{line}\"")).unwrap_or_default();
    match (visit.end, visit.evidence.recording.exit_code()) {
        (VisitEnd::Left, _) if visit.play.keys_read == 0 => Some(format!(
            "The door shows its screen and ends without waiting for a key. Check that it is meant to.{quoted}"
        )),
        (VisitEnd::Left, Some(code @ 1..)) if !visit.play.made_choice => Some(format!(
            "The door soon ends by itself, with errorlevel {code}. Check that it is meant to.{quoted}"
        )),
        (VisitEnd::Left, _) => refusal_on(&visit.evidence.caller_screen, false)
            .map(|line| format!("The door soon ends, and may be turning callers away: \"{line}\"")),
        _ => (visit.play.answers == 0).then(|| {
            "The door answered none of the keys that the test tried. Play it to be sure.".to_owned()
        }),
    }
}

/// The lines of a file in C:\ that are no comments, in capitals. `None` if the board has no such file.
fn start_up_lines(board: &Board, name: &str) -> Option<Vec<String>> {
    let text = cp437::decode(&read_file(board, &format!(r"C:\{name}").parse().ok()?)?).to_ascii_uppercase();
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with("REM") && !line.starts_with(';'));
    Some(lines.map(str::to_owned).collect())
}

/// Without a CONFIG.SYS, the board runs under something whose limit is not known.
fn too_few_files(board: &Board, evidence: &Evidence) -> Option<String> {
    let number = |line: &String| {
        let value =
            line.strip_prefix("FILES")?.trim_start_matches("HIGH").trim_start_matches([' ', '\t', '=']);
        value.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let stated = start_up_lines(board, "CONFIG.SYS")?.iter().filter_map(number).max();
    let (held, allowed) = (evidence.recording.most_files_open, stated.unwrap_or(USUAL_FILES));
    let limit = match stated {
        Some(files) => format!("CONFIG.SYS has FILES={files}"),
        None => format!("CONFIG.SYS has no FILES line, so DOS allows {USUAL_FILES}"),
    };
    (held + DEVICES_OPEN > allowed).then(|| {
        format!(
            "The door holds {held} files open at once, and DOS itself needs {DEVICES_OPEN} more. {limit}. Set \
             FILES={} there.",
            (held + DEVICES_OPEN).next_multiple_of(10) + 10
        )
    })
}

/// Says so if the door read a drop file that the real board may not give it.
fn drop_file_warning(board: &Board, evidence: &Evidence) -> Option<String> {
    let (plan, requests) = (&evidence.plan, &evidence.recording.requests);
    let read =
        requests.iter().find(|request| request.opens_file() && drop_file_kind(&request.path).is_some())?;
    let (path, name) = (&read.path, read.name());
    let mut programs = evidence.recording.programs.iter();
    let has_converter = programs.any(|program| program_name(program.path.name()) == CONVERTER);
    let is_converted = has_converter && name == "PCBOARD.SYS"
        || requests.iter().any(|request| request.action == FileAction::Create && request.path == *path);
    let is_written = plan.node.as_ref().is_some_and(|node| node.writes(name));
    if plan.drop_rule == DropFiles::WhereAsked {
        // If the commands copy the drop file, their source is the first of its name.
        let is_copied = plan.steps.iter().any(|step| matches!(step.command, Command::Internal("COPY", _)));
        let written = plan.drop_files.iter().find(|file| is_copied && file.name() == name);
        let path = written.unwrap_or(path);
        Some(format!("The door read {path}, which the test wrote. Set your board to write it there."))
    } else if !is_written && !is_converted {
        Some(format!(
            "The door read {name}, which the test provided. Check that your version of {} writes that file.",
            board.software().about().name
        ))
    } else {
        None
    }
}
