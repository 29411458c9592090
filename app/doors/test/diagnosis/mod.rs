//! Why a door failed, from what it asked of DOS and what the screens show.

mod caller;
mod crashes;
mod files;
mod mentions;
mod of_visit;
mod programs;
mod setup;
mod unattended;
pub(super) mod wording;

use doorwright_formats::dos::batch::Step;
use serde::{Deserialize, Serialize};

pub(super) use caller::has_read_drop_file;
pub use files::is_runtime;
pub(super) use files::{is_read_only, read_only_file};
pub use mentions::Mention;
pub use unattended::Unattended;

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
    RefusesCaller,
    WrongCaller,
    LocalOnly,
    IgnoresHangup,
    LeavesLock,
    DropsCaller,
    NeedsSetup,
    RuntimeError,
    OutOfMemory,
    ReadOnlyFile,
    EmptyFile,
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
    /// The door plays once it has the files that this call wrote.
    FirstRun,
    /// A launched door hangs before it shows anything.
    StricterProcessor,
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
    /// The command that would set the door up, in its folder.
    pub setup: Option<String>,
}

impl Diagnosis {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        let (message, clue) = (message.into(), RepairClue::None);
        Self { cause, message, place: None, mention: None, clue, setup: None }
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
    fn of_failure(board: &Board, evidence: &Evidence) -> Self {
        let missing_program = programs::missing(board, evidence);
        let is_main = |(_, is_main): &(Self, bool)| *is_main;
        let diagnosis = crashes::runtime_error_200(evidence)
            .or_else(|| wrong_port(board, evidence))
            .or_else(|| programs::for_windows(board, evidence))
            .or_else(|| missing_program.clone().filter(is_main).map(|(diagnosis, _)| diagnosis))
            .or_else(|| crashes::out_of_memory(evidence))
            .or_else(|| files::read_only(board, evidence))
            .or_else(|| {
                // A missing converter is why the drop file is missing.
                let file = files::missing(board, evidence, files::Failure::Certain)?;
                let converter = missing_program.filter(|_| file.is_about_drop_file());
                Some(converter.map_or(file, |(diagnosis, _)| diagnosis))
            })
            .or_else(|| crashes::runtime_error(evidence))
            .or_else(|| programs::never_returns(board, evidence))
            .or_else(|| local_only(evidence))
            .unwrap_or_else(|| without_cause(evidence));
        setup::if_needed(board, evidence, diagnosis)
    }

    /// For a door that showed a screen and then ended. It is `None` unless there is proof that the door ended
    /// badly.
    fn of_exit(board: &Board, evidence: &Evidence) -> Option<Self> {
        crashes::runtime_error_200(evidence)
            .or_else(|| files::missing(board, evidence, files::Failure::Possible))
            .or_else(|| crashes::runtime_error(evidence))
            .or_else(|| programs::never_returns(board, evidence))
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

fn printed_on(screen: &str) -> String {
    without_commands(screen).collect::<Vec<_>>().join("\n")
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

/// A door that has drawn on DOS's screen and reads the keyboard there, while the caller's port is left alone.
fn local_only(evidence: &Evidence) -> Option<Diagnosis> {
    let (recording, activity) = (&evidence.recording, evidence.recording.activity);
    let name = recording.running_name()?;
    let drawn = printed_on(&recording.screen);
    let ignores_port = !evidence.has_shown || activity.has_unread_key();
    let is_local = activity.awaits_sysop() || activity.read_keyboard() && ignores_port;
    let quoted =
        wording::last_words(&drawn).filter(|_| is_local && wording::error_before_exit(&drawn).is_none())?;
    let what =
        if evidence.has_shown { "sends the caller its first screen, and after that uses" } else { "uses" };
    let message = format!(
        "{name} {what} only the sysop's screen and keyboard. Unless a switch or a setting has put it in local \
         mode, it needs a redirector such as DOORWAY. The sysop's screen shows: \"{quoted}\""
    );
    Some(Diagnosis::new(Cause::LocalOnly, message))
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
    let name = last.map_or("The batch file", |program| program.path.name());
    let (has_exited, has_shown, activity) = (evidence.has_exited, evidence.has_shown, recording.activity);
    let what = match last.and_then(|program| program.exit_code) {
        _ if has_exited && program.is_some() => format!("{name} crashed or restarted DOS."),
        Some(code) if has_exited => {
            let when = if has_shown {
                "before the caller could play"
            } else {
                "without showing the caller anything"
            };
            format!("{name} ended with errorlevel {code} {when}.")
        }
        None if has_exited => "The commands started no program.".to_owned(),
        _ if program.is_none() => "The batch file waits for a key, or is stuck in a loop.".to_owned(),
        _ if has_shown && activity.has_unread_key() => {
            format!("{name} showed a screen, but never read the caller's keys.")
        }
        _ if has_shown => format!("{name} showed a screen, and then answered no key."),
        _ if activity.read_keyboard() => {
            format!("{name} waits for a key on the sysop's keyboard, and shows the caller nothing.")
        }
        _ if activity.used_disk() => format!(
            "{name} was still busy with its files when the test gave up, and had shown the caller nothing. \
             DOSBox reads files slowly, so it may start sooner on a real DOS computer."
        ),
        _ => format!("{name} kept running without showing the caller anything."),
    };
    let dos_screen =
        last.map(|program| &program.screen).filter(|screen| !screen.is_empty()).unwrap_or(&recording.screen);
    let dos_screen = printed_on(dos_screen);
    let for_caller = wording::last_words(&evidence.caller_screen);
    // If DOS's screen mirrors the caller's, its last line is only the door's status bar.
    let on_dos = match for_caller.is_some_and(|line| dos_screen.contains(line)) {
        true => wording::complaint_on(&dos_screen),
        false => wording::last_words(&dos_screen),
    };
    let quoted = on_dos.or(for_caller).map(|line| format!(" The screen shows: {}", crashes::explained(line)));
    Diagnosis::new(if has_exited { Cause::Unknown } else { Cause::Hangs }, what + &quoted.unwrap_or_default())
}
