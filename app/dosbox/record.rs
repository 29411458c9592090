//! What a door asked of DOS, read from the records that dos/monitor.asm sends.

use std::collections::BTreeSet;
use std::time::Duration;

use doorwright_formats::DosPath;
use doorwright_formats::dos::cp437;

use crate::screen::{COLUMNS, ROWS, Screen};

const RECORD_MARK: u8 = 0xFD;
/// The PC's timer ticks 18.2 times a second.
const TICK: Duration = Duration::from_micros(54_925);
const MOST_REQUESTS: usize = 20_000;
const MOST_PROGRAMS: usize = 500;
/// A request that equals one of this many before it is a repeat.
const LOOP_LENGTH: usize = 8;
const DEVICES: [&str; 13] = [
    "NUL", "CON", "AUX", "PRN", "COM1", "COM2", "COM3", "COM4", "LPT1", "LPT2", "CLOCK$", "EMMXXXX0",
    "EMMQXXX0",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileAction {
    Open,
    Create,
    /// Ask whether it is there.
    Look,
    /// Change to a folder, or list it.
    Enter,
    /// Start a program. Only a failure is a request: the others are in [`Recording::programs`].
    Start,
}

/// One file or folder that a program asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileRequest {
    pub action: FileAction,
    /// From the drive's root, in capitals.
    pub path: DosPath,
    /// The current folder at the time.
    pub folder: DosPath,
    pub is_missing: bool,
    /// What it asked for, if that is no DOS path. `path` then has only the last name right.
    pub misspelt: Option<String>,
    /// Its place in [`Recording::programs`].
    pub program: usize,
}

impl FileRequest {
    pub fn name(&self) -> &str {
        self.path.names().last().map_or("", String::as_str)
    }

    /// Such as `not found: C:\SF\DOOR.SYS`.
    pub fn summary(&self) -> String {
        let what = match self.action {
            _ if self.is_missing => "not found",
            FileAction::Open => "opened",
            FileAction::Create => "wrote",
            FileAction::Look | FileAction::Enter => "found",
            FileAction::Start => "started",
        };
        format!("{what}: {}", self.path)
    }
}

/// A program that was started.
#[derive(Debug, Clone)]
pub struct StartedProgram {
    pub path: DosPath,
    /// `None` while it runs.
    pub exit_code: Option<u8>,
    /// DOS's screen when it ended.
    pub screen: String,
}

/// What the door did between two ticks of DOS's clock.
#[derive(Debug, Clone, Copy, Default)]
pub struct Activity(u8);

impl Activity {
    pub fn has_unread_key(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn read_keyboard(self) -> bool {
        self.0 & 2 != 0
    }

    fn used_disk(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn read_clock(self) -> bool {
        self.0 & 8 != 0
    }
}

#[derive(Debug, Clone)]
pub struct Recording {
    /// Whether DOS has proved that it can reach only the copy, and has started on the commands.
    pub is_sealed: bool,
    pub requests: Vec<FileRequest>,
    pub programs: Vec<StartedProgram>,
    /// Whether the last requests were made over and over.
    pub is_repeating: bool,
    /// The COM ports that FOSSIL or BIOS calls named.
    pub called_on: BTreeSet<u8>,
    /// The COM ports other than the caller's on which bytes were sent.
    pub sent_on: BTreeSet<u8>,
    pub used_fossil: bool,
    pub used_share: bool,
    pub is_back_at_board: bool,
    /// Whether the commands ran to an end, other than by EXIT.
    pub has_finished: bool,
    /// The text of DOS's screen when it was last seen.
    pub screen: String,
    pub screens_seen: usize,
    pub activity: Activity,
    /// Goes up whenever the door uses the disk or starts a program.
    pub progress: usize,
    ticks: u32,
    tools_drive: char,
    folder: DosPath,
    /// The programs that are running, innermost last. `None` is one of DOSBox's or ours.
    running: Vec<Option<usize>>,
    glyphs: Vec<u8>,
    unread: Vec<u8>,
}

impl Recording {
    pub(super) fn new(tools_drive: char) -> Self {
        Self {
            is_sealed: false,
            requests: Vec::new(),
            programs: Vec::new(),
            is_repeating: false,
            called_on: BTreeSet::new(),
            sent_on: BTreeSet::new(),
            used_fossil: false,
            used_share: false,
            is_back_at_board: false,
            has_finished: false,
            screen: String::new(),
            screens_seen: 0,
            activity: Activity::default(),
            progress: 0,
            ticks: 0,
            tools_drive,
            folder: DosPath::root('C'),
            running: Vec::new(),
            glyphs: Vec::new(),
            unread: Vec::new(),
        }
    }

    pub(super) fn time(&self) -> Duration {
        TICK * self.ticks
    }

    /// Whether [`activity`](Self::activity) is from `moment` or later.
    pub fn has_ticked_since(&self, moment: Duration) -> bool {
        self.time() >= moment
    }

    /// The innermost of the board's programs that has not ended.
    pub fn running_program(&self) -> Option<usize> {
        self.running.iter().rev().find_map(|program| *program)
    }

    /// Reads bytes from the monitor's COM port, in any pieces.
    pub(super) fn read(&mut self, bytes: &[u8], port: u8) {
        let mut unread = std::mem::take(&mut self.unread);
        unread.extend(bytes);
        let mut rest = unread.as_slice();
        loop {
            rest = match rest {
                [RECORD_MARK, kind, length, more @ ..] if more.len() >= usize::from(*length) => {
                    let (body, more) = more.split_at(usize::from(*length));
                    self.record(*kind, body);
                    more
                }
                [] | [RECORD_MARK, ..] => break,
                // The door itself has written on this port.
                [_, more @ ..] => {
                    self.sent_on.insert(port);
                    more
                }
            };
        }
        self.unread = rest.to_vec();
    }

    fn record(&mut self, kind: u8, body: &[u8]) {
        match (kind, body) {
            (b'S', _) => self.is_sealed = true,
            (b'T', &[activity, _]) => {
                self.ticks = self.ticks.saturating_add(1);
                self.activity = Activity(activity);
                self.progress += usize::from(self.activity.used_disk());
            }
            (b'R', row) if self.glyphs.len() < COLUMNS * ROWS => {
                self.glyphs.extend(row.iter().chain(std::iter::repeat(&b' ')).take(COLUMNS));
            }
            (b'V', _) => {
                let screen = Screen::from_glyphs(&std::mem::take(&mut self.glyphs));
                let lines: Vec<_> = screen.lines().filter(|line| !line.is_empty()).collect();
                self.screen = lines.join("\n");
                self.screens_seen += 1;
            }
            (b'D', [_, _, name @ ..]) => self.folder = self.resolve(name).unwrap_or(DosPath::root('C')),
            (b'F', [function, error, name @ ..]) => self.file_call(*function, *error, name),
            (b'X', [_, _, name @ ..]) => self.program_started(name),
            (b'Q', &[error, exit_code]) => self.program_ended(error, exit_code),
            // The BIOS has functions 0 to 3 as well. Port FFh means none.
            (b'P', &[function, port]) if port != 0xFF => {
                self.used_fossil |= function > 3;
                // The others take no port, so DX holds anything.
                if matches!(function, 0..=4 | 0x0B | 0x19 | 0x1C) {
                    self.called_on.insert(port + 1);
                }
            }
            (b'H', _) => self.used_share = true,
            (b'B', _) => self.is_back_at_board = true,
            (b'E', _) => self.has_finished = true,
            _ => {}
        }
    }

    fn resolve(&self, name: &[u8]) -> Option<DosPath> {
        let name =
            cp437::decode(name).trim().to_ascii_uppercase().replace('/', "\\").replace(['*', '?'], "_");
        let path: DosPath = name.parse().ok()?;
        Some(self.folder.join(&path))
    }

    fn file_call(&mut self, function: u8, error: u8, name: &[u8]) {
        const PATH_NOT_FOUND: u8 = 3;
        let Some(path) = self.resolve(name) else { return self.misspelt_call(name) };
        if name.iter().any(|byte| b"*?".contains(byte)) {
            return self.request(FileAction::Enter, path.parent(), error == PATH_NOT_FOUND);
        }
        let action = match function {
            0x3B => FileAction::Enter,
            0x3C | 0x5B => FileAction::Create,
            0x3D | 0x6C => FileAction::Open,
            _ => FileAction::Look,
        };
        // No such file, no such path, no such drive, no more files.
        let is_missing = matches!(error, 2 | PATH_NOT_FOUND | 15 | 18);
        if error == 0 || is_missing {
            self.request(action, path, is_missing);
        }
    }

    fn misspelt_call(&mut self, name: &[u8]) {
        let last = name.rsplit(|byte| b"\\/:".contains(byte)).next().and_then(|last| self.resolve(last));
        let count = self.requests.len();
        last.into_iter().for_each(|path| self.request(FileAction::Open, path, true));
        if let Some(request) = self.requests.get_mut(count) {
            request.misspelt = Some(cp437::decode(name));
        }
    }

    fn is_own(&self, path: &DosPath) -> bool {
        path.drive().is_some_and(|drive| drive == 'Z' || drive == self.tools_drive)
    }

    fn request(&mut self, action: FileAction, path: DosPath, is_missing: bool) {
        let Some(program) = self.running_program().filter(|_| !self.is_own(&path)) else { return };
        let request =
            FileRequest { action, path, folder: self.folder.clone(), is_missing, misspelt: None, program };
        if DEVICES.contains(&request.name()) {
            return;
        }
        self.is_repeating = self.requests.iter().rev().take(LOOP_LENGTH).any(|earlier| *earlier == request);
        if !self.is_repeating && self.requests.len() < MOST_REQUESTS {
            self.requests.push(request);
            self.progress += 1;
        }
    }

    fn program_started(&mut self, name: &[u8]) {
        let path =
            self.resolve(name).filter(|path| !self.is_own(path) && self.programs.len() < MOST_PROGRAMS);
        self.running.push(path.as_ref().map(|_| self.programs.len()));
        if let Some(path) = path {
            self.programs.push(StartedProgram { path, exit_code: None, screen: String::new() });
            self.progress += 1;
        }
    }

    fn program_ended(&mut self, error: u8, exit_code: u8) {
        let Some(Some(index)) = self.running.pop() else { return };
        if error == 0 {
            if let Some(program) = self.programs.get_mut(index) {
                (program.exit_code, program.screen) = (Some(exit_code), self.screen.clone());
            }
        } else if let Some(program) = self.programs.pop().filter(|_| matches!(error, 2 | 3)) {
            self.request(FileAction::Start, program.path, true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_in_any_pieces_give_whole_paths_and_exit_codes() {
        let records: [(u8, &[u8]); 7] = [
            (b'D', b"..C:\\DOORS\\GAME"),
            (b'X', b"..game.exe"),
            (b'F', b"\x3D\x03../old/door.sys"),
            (b'F', b"\x3D\x00NUL"),
            (b'R', b"Oops"),
            (b'V', b".."),
            (b'Q', b"\x00\x07"),
        ];
        let framed = records.map(|(kind, body)| [&[RECORD_MARK, kind, body.len() as u8], body].concat());
        let mut recording = Recording::new('X');
        framed.concat().chunks(2).for_each(|piece| recording.read(piece, 4));
        let summaries: Vec<_> = recording.requests.iter().map(FileRequest::summary).collect();
        assert_eq!(summaries, [r"not found: C:\DOORS\OLD\DOOR.SYS"]);
        assert_eq!((recording.programs[0].exit_code, &*recording.programs[0].screen), (Some(7), "Oops"));
        assert!(recording.sent_on.is_empty());
    }
}
