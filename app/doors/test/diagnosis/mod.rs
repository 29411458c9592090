//! Why a door failed, from what it asked of DOS and what the screens show.

mod error_screen;
mod files;
mod mentions;
mod programs;

use doorwright_formats::dos::batch::Step;
use serde::{Deserialize, Serialize};

pub use error_screen::error_on;
pub use mentions::Mention;

use crate::board::{Board, BoardPath};
use crate::dosbox::{Ending, Evidence, FileRequest, Report};

/// Scripts depend on these names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    ProgramMissing,
    WindowsProgram,
    FileNotFound,
    WrongPort,
    #[serde(rename = "runtime-error-200")]
    RuntimeError200,
    Hangs,
    NeverReturns,
    /// The menu lists the door, but SF.BAT runs nothing for it.
    NoCommands,
    Unknown,
}

/// What a repair has to go on.
#[derive(Debug, Clone)]
pub enum RepairClue {
    None,
    /// Every name under which the door looked for the file, the likeliest first.
    MissingFile(Vec<FileRequest>),
    MissingProgram(Step),
    Port(u8),
    Exit(Step),
    WithoutCall(Step),
}

#[derive(Debug, Clone)]
pub struct Diagnosis {
    pub cause: Cause,
    pub message: String,
    /// The file and line to correct.
    pub place: Option<(BoardPath, usize)>,
    /// Where the wrong path or port is written.
    pub mention: Option<Mention>,
    pub clue: RepairClue,
}

impl Diagnosis {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), place: None, mention: None, clue: RepairClue::None }
    }

    /// What went wrong in a run whose keys somebody else chose, if anything did.
    pub fn of_run(board: &Board, report: &Report) -> Option<Self> {
        match report.ending {
            ending if ending.is_failure() => Some(Self::of_failure(board, &report.evidence)),
            Ending::Returned | Ending::ReturnedAtOnce => Self::of_exit(board, &report.evidence),
            _ => None,
        }
    }

    /// For a run in which the caller could not play. The surer kinds of evidence come first.
    pub fn of_failure(board: &Board, evidence: &Evidence) -> Self {
        let missing_program = programs::missing(board, evidence);
        let is_main = |(_, is_main): &(Self, bool)| *is_main;
        runtime_error_200(evidence)
            .or_else(|| wrong_port(board, evidence))
            .or_else(|| programs::for_windows(board, evidence))
            .or_else(|| missing_program.clone().filter(is_main).map(|(diagnosis, _)| diagnosis))
            .or_else(|| {
                // A missing converter is why the drop file is missing.
                let file = files::missing(board, evidence, files::Failure::Certain)?;
                let converter = missing_program.filter(|_| file.is_about_drop_file());
                Some(converter.map_or(file, |(diagnosis, _)| diagnosis))
            })
            .or_else(|| programs::never_returns(board, evidence))
            .unwrap_or_else(|| without_cause(evidence))
    }

    /// For a door that showed a screen and then ended. It is `None` unless there is proof that the door ended
    /// badly.
    pub fn of_exit(board: &Board, evidence: &Evidence) -> Option<Self> {
        runtime_error_200(evidence)
            .or_else(|| files::missing(board, evidence, files::Failure::Possible))
            .or_else(|| line_with(evidence, &["runtime error "]).map(|_| without_cause(evidence)))
            .or_else(|| programs::never_returns(board, evidence))
    }

    /// For a door that showed the caller `error` and got no further, although it read keys.
    pub fn of_error_screen(board: &Board, evidence: &Evidence, error: &str) -> Self {
        let mut diagnosis = runtime_error_200(evidence)
            .or_else(|| files::missing(board, evidence, files::Failure::ErrorShown))
            .unwrap_or_else(|| Self::new(Cause::Unknown, "The door stops at an error message."));
        diagnosis.message += &format!(" The caller sees: \"{error}\"");
        diagnosis
    }

    /// For commands that have run to their end, or that cannot lead back whatever the door does.
    pub fn of_return_to_board(board: &Board, evidence: &Evidence) -> Option<Self> {
        programs::never_returns(board, evidence)
    }

    pub fn is_about_drop_file(&self) -> bool {
        matches!(&self.clue, RepairClue::MissingFile(requests) if requests.first().is_some_and(files::is_drop_file))
    }

    fn at_step(self, board: &Board, evidence: &Evidence, step: &Step, clue: fn(Step) -> RepairClue) -> Self {
        let place = evidence.plan.file_of(board, step).map(|file| (file, step.line));
        Self { place, clue: clue(step.clone()), ..self }
    }

    /// Says where `what` is written, if that is known.
    fn mentioned(mut self, what: &str, mention: Option<Mention>) -> Self {
        if let Some(Mention { file, line, .. }) = &mention {
            self.message += &format!(" That {what} is on line {line} of {}.", file.dos_name());
            self.place = Some((file.clone(), *line));
        }
        Self { mention, ..self }
    }
}

/// The lines of a DOS screen other than the commands that DOS echoed.
fn without_commands(screen: &str) -> impl Iterator<Item = &str> {
    screen.lines().map(str::trim).filter(|line| !(line.get(1..3) == Some(":\\") && line.contains('>')))
}

/// Every line that programs or DOS printed and that was still to be seen when one of them ended.
fn printed(evidence: &Evidence) -> impl Iterator<Item = &str> {
    let at_exits = evidence.recording.programs.iter().map(|program| &program.screen);
    at_exits
        .chain([&evidence.recording.screen, &evidence.caller_screen])
        .flat_map(|screen| without_commands(screen))
}

/// The first printed line that holds one of `phrases`, which are in small letters.
fn line_with<'a>(evidence: &'a Evidence, phrases: &[&str]) -> Option<&'a str> {
    printed(evidence).find(|line| phrases.iter().any(|phrase| line.to_lowercase().contains(phrase)))
}

fn runtime_error_200(evidence: &Evidence) -> Option<Diagnosis> {
    let line = line_with(evidence, &["runtime error 200", "run-time error 200"])?;
    let programs = &evidence.recording.programs;
    let program = programs.iter().find(|program| program.screen.contains(line)).or(programs.last())?;
    let message = format!(
        "{} stopped with runtime error 200. Programs written in Turbo Pascal do that on a fast computer. \
         Patch it with a tool for that error, such as TPPATCH, or get a later version.",
        program.path
    );
    Some(Diagnosis::new(Cause::RuntimeError200, message))
}

fn wrong_port(board: &Board, evidence: &Evidence) -> Option<Diagnosis> {
    let (recording, right) = (&evidence.recording, evidence.plan.call.com_port);
    let called = recording.called_on.first().filter(|_| !recording.called_on.contains(&right));
    let wrong = *recording.sent_on.first().or(called).filter(|_| !evidence.has_shown)?;
    let message = format!("The door talks on COM{wrong}, but the caller is on COM{right}.");
    let diagnosis = Diagnosis { clue: RepairClue::Port(wrong), ..Diagnosis::new(Cause::WrongPort, message) };
    Some(diagnosis.mentioned("port", mentions::of_port(board, evidence, wrong)))
}

/// Says what happened, when nothing shows why.
fn without_cause(evidence: &Evidence) -> Diagnosis {
    let recording = &evidence.recording;
    let program = recording.running_program().and_then(|index| recording.programs.get(index));
    let last = program.or(recording.programs.last());
    let name = last.and_then(|program| program.path.names().last()).map_or("The batch file", String::as_str);
    let (cause, what) = match last.and_then(|program| program.exit_code) {
        _ if evidence.has_exited && program.is_some() => {
            (Cause::Unknown, format!("{name} crashed or restarted DOS."))
        }
        Some(code) if evidence.has_exited => {
            let when = if evidence.has_shown {
                "before the caller could play"
            } else {
                "without showing the caller anything"
            };
            (Cause::Unknown, format!("{name} ended with errorlevel {code} {when}."))
        }
        None if evidence.has_exited => (Cause::Unknown, "The commands started no program.".to_owned()),
        _ if program.is_none() => {
            (Cause::Hangs, "The batch file waits for a key, or is stuck in a loop.".to_owned())
        }
        _ if evidence.has_shown && recording.activity.has_unread_key() => {
            (Cause::Hangs, format!("{name} showed a screen, but never read the caller's keys."))
        }
        _ if evidence.has_shown => {
            (Cause::Hangs, format!("{name} showed a screen, and then answered no key."))
        }
        _ if recording.activity.read_keyboard() => (
            Cause::Hangs,
            format!("{name} waits for a key on the sysop's keyboard, and shows the caller nothing."),
        ),
        _ => (Cause::Hangs, format!("{name} kept running without showing the caller anything.")),
    };
    let dos_screen =
        last.map(|program| &program.screen).filter(|screen| !screen.is_empty()).unwrap_or(&recording.screen);
    let has_words = |line: &&str| line.contains(char::is_alphabetic);
    let on_dos = without_commands(dos_screen).filter(has_words).last();
    let for_caller = evidence.caller_screen.lines().map(str::trim).rfind(has_words);
    // If DOS's screen mirrors the caller's, its last line is only the door's status bar.
    let is_copy = for_caller.is_some_and(|line| dos_screen.contains(line));
    let has_error = on_dos.is_some_and(|line| line.to_lowercase().contains("error"));
    let last_words = if is_copy && !has_error { for_caller } else { on_dos.or(for_caller) };
    let quoted =
        last_words.map(|line| format!(" The last line on the screen: \"{line}\"")).unwrap_or_default();
    Diagnosis::new(cause, what + &quoted)
}
