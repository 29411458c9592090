//! `door launch`: playing a door for a live caller.

mod caller;
mod nightly;
mod set_up;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use doorwright_formats::dos::drop_file::{Call, Kind};

pub use caller::CallerLine;
pub use nightly::run_nightly;
pub use set_up::recent_calls;

use crate::board::disk::{self, DoorLock, NotLocked};
use crate::board::{Board, BoardPath, Refusal};
use crate::dosbox::{DosError, DosboxSettings, LiveDoor, LiveSetUp, Recording, defer_signals};
use crate::software::DoorId;

const CANNOT_START: &[u8] = b"\r\nSorry, this door could not be started. Please tell the sysop.\r\n";
const BUSY: &[u8] = b"\r\nSomebody else is in this door. Please try again in a few minutes.\r\n";
/// How long a door has to save and end once the carrier has dropped, by DOS's own clock.
const TIME_TO_SAVE: Duration = Duration::from_secs(10);
/// How often DOSBox is looked at just after a key, and otherwise.
const EAGER_POLL: Duration = Duration::from_millis(1);
const IDLE_POLL: Duration = Duration::from_millis(20);
const EAGER_FOR: Duration = Duration::from_millis(150);
const LOGGED_LINES: usize = 6;
const LARGEST_DROP_FILE: u64 = 64 << 10;

/// What the board asks for.
pub struct LaunchRequest<'a> {
    pub board: &'a Path,
    pub door: &'a str,
    /// Finds a door by any of its names, once the whole board has been read.
    pub door_id: fn(&Board, &str) -> Result<DoorId, Refusal>,
    pub node: u8,
    /// Whatever is stored for the door.
    pub has_strict_processor: bool,
    pub drop_file: &'a Path,
    pub setup: &'a DosboxSettings,
}

/// Returns when the door has ended. A caller who did not play has been told in a few words, and the log has the rest.
pub fn launch(request: &LaunchRequest<'_>, mut line: CallerLine) -> Result<(), Refusal> {
    // Boards say with a signal that their caller has gone.
    let signalled = defer_signals();
    let outcome = match set_up::find(request) {
        Ok((board, folder, door)) => Visit { request, board, folder, door }.run(&mut line, signalled),
        Err(refusal) => {
            log::warn!("The door {} could not be launched. {refusal}", request.door);
            line.send(CANNOT_START);
            Err(refusal)
        }
    };
    line.close();
    outcome
}

struct Visit<'a> {
    request: &'a LaunchRequest<'a>,
    board: Board,
    folder: BoardPath,
    door: LiveSetUp,
}

/// How a call went.
#[derive(Default)]
struct Course {
    has_sent: bool,
    /// Why the carrier was dropped, and when by DOS's clock.
    cut_off: Option<(&'static str, Duration)>,
}

impl Visit<'_> {
    fn run(&self, line: &mut CallerLine, signalled: &AtomicBool) -> Result<(), Refusal> {
        let call = read_call(self.request);
        let who = call.as_ref().map(|call| format!(", {}", call.alias.as_ref().unwrap_or(&call.caller)));
        let who = format!("Node {}{}", self.request.node, who.unwrap_or_default());
        let note = |text: &str| log(&self.board, &self.folder, &who, text);
        let mut course = Course::default();
        let outcome = match (DoorLock::take(&self.board, &self.folder), &call) {
            (Err(NotLocked::Busy), _) => {
                line.send(BUSY);
                note("Turned away, because somebody else was in the door.");
                return Err(Refusal::at(&self.folder, "Somebody else is in this door."));
            }
            (Err(NotLocked::Failed(refusal)), _) => Err(refusal),
            (_, Err(refusal)) => Err(refusal.clone()),
            (Ok(_lock), Ok(call)) => {
                let played = self.play(call, line, signalled, &mut course);
                let not_copied = disk::copy_scores(&self.board, &self.folder);
                played.map(|story| story + &not_copied)
            }
        };
        match &outcome {
            Ok(story) => note(story),
            Err(refusal) if course.has_sent => note(&refusal.to_string()),
            Err(refusal) => {
                line.send(CANNOT_START);
                note(&format!("The door could not be started. {refusal}"));
            }
        }
        outcome.map(drop)
    }

    /// Gives what to write in the log.
    fn play(
        &self,
        call: &Call,
        line: &mut CallerLine,
        signalled: &AtomicBool,
        course: &mut Course,
    ) -> Result<String, Refusal> {
        let began = Instant::now();
        let time_left = Duration::from_secs(call.seconds_left.into());
        let mut door =
            LiveDoor::start(&self.board, &self.door, &call.clone().within_dos_limits(), self.request.setup)?;
        let cut_off = |line: &CallerLine| match line.has_hung_up() || signalled.load(SeqCst) {
            true => Some("The caller hung up"),
            false => (began.elapsed() >= time_left).then_some("The caller's time ran out"),
        };
        let carried = carry(&mut door, line, cut_off, course);
        let (has_exited, not_imitated) = (door.has_exited(), door.not_imitated().map(str::to_owned));
        let recording = door.end()?;
        carried?;
        let lasted = began.elapsed().as_secs();
        let after = format!("after {}:{:02}", lasted / 60, lasted % 60);
        let mut story = match course.cut_off {
            None if !course.has_sent => {
                return Err(failure("It ended without sending anything.", &recording));
            }
            None if recording.running_program().is_some() => {
                return Err(failure(&format!("DOSBox ended before the door did, {after}."), &recording));
            }
            None => format!("The door ended {after}."),
            Some((why, _)) if has_exited => format!("{why}, and the door ended {after}."),
            Some((why, _)) => format!("{why}. The door did not end by itself, and was stopped {after}."),
        };
        story.extend(not_imitated.map(|command| format!(" DOSBox could not run the command {command}.")));
        Ok(story)
    }
}

/// Passes bytes both ways until the door ends, or has had its time to save.
fn carry(
    door: &mut LiveDoor,
    line: &mut CallerLine,
    cut_off: impl Fn(&CallerLine) -> Option<&'static str>,
    course: &mut Course,
) -> Result<(), DosError> {
    let (mut last_key, mut keys) = (Instant::now(), Vec::new());
    while !door.has_exited() && course.cut_off.is_none_or(|(_, at)| door.time() < at + TIME_TO_SAVE) {
        let is_eager =
            last_key.elapsed() < EAGER_FOR || !course.has_sent && door.time() < Duration::from_secs(2);
        keys.extend(line.receive(if is_eager { EAGER_POLL } else { IDLE_POLL }));
        if door.recording().is_sealed && course.cut_off.is_none() {
            if !keys.is_empty() {
                door.send(&std::mem::take(&mut keys));
                last_key = Instant::now();
            } else if let Some(why) = cut_off(line) {
                door.hang_up();
                course.cut_off = Some((why, door.time()));
            }
        } else if course.cut_off.is_some() {
            keys.clear();
        }
        let output = door.poll()?;
        course.has_sent |= !output.is_empty();
        line.send(&output);
    }
    Ok(())
}

/// Adds an entry to the door's log, with its further lines indented.
fn log(board: &Board, folder: &BoardPath, who: &str, text: &str) {
    let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%d %H:%M").to_string();
    let entry = format!("{now} {who}: {}", text.replace('\n', "\n    "));
    if let Err(error) = disk::log_call(board, folder, &entry) {
        log::warn!("The log of {folder} could not be written ({error}). {entry}");
    }
}

fn read_call(request: &LaunchRequest<'_>) -> Result<Call, Refusal> {
    // A board that is told of DOOR.SYS may write door.sys.
    let given = std::path::absolute(request.drop_file).unwrap_or_else(|_| request.drop_file.to_owned());
    let path = disk::in_any_case(&given).unwrap_or(given);
    let bytes = disk::read_file(&path, LARGEST_DROP_FILE)?;
    let is_door32 = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(Kind::Door32.name()));
    let read = if is_door32 { Call::from_door32_sys(&bytes) } else { Call::from_door_sys(&bytes) };
    let mut call = read.map_err(|invalid| {
        Refusal::at(path.display(), format!("{invalid} The board must write DOOR.SYS or DOOR32.SYS."))
    })?;
    let now = jiff::ZonedDateTime::now().datetime();
    call.node = request.node;
    call.date = (now.year().unsigned_abs(), now.month().unsigned_abs(), now.day().unsigned_abs());
    call.time = (now.hour().unsigned_abs(), now.minute().unsigned_abs());
    Ok(call)
}

/// What happened, with what helps the sysop to see why.
fn failure(what: &str, recording: &Recording) -> Refusal {
    let missing = recording.requests.iter().rev().find(|request| request.is_missing);
    let missing = missing.map(|request| format!(" The last file that it did not find was {}.", request.path));
    let lines: Vec<_> = recording.screen.lines().collect();
    let last = lines.rchunks(LOGGED_LINES).next().unwrap_or_default().join("\n");
    Refusal::new(format!("{what}{} DOS's screen ended with:\n{last}", missing.unwrap_or_default()))
}
