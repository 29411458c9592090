//! What a door asked of DOS, read from the records that dos/monitor.asm sends.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use doorwright_formats::DosPath;
use doorwright_formats::dos::cp437;

use super::Console;
use super::requests::{Activity, FileAction, FileRequest, OpenedFile, RefusedMemory, StartedProgram};
use crate::screen::{COLUMNS, ROWS, Screen};

const RECORD_MARK: u8 = 0xFD;
/// The PC's timer ticks 18.2 times a second.
const TICK: Duration = Duration::from_micros(54_925);
const MOST_REQUESTS: usize = 20_000;
const MOST_PROGRAMS: usize = 500;
/// A request that equals one of this many before it is a repeat.
const LOOP_LENGTH: usize = 8;
const PATH_NOT_FOUND: u8 = 3;
const ACCESS_DENIED: u8 = 5;
/// DOS's errors for no such file, no such path, no such drive, and no more files.
const NOT_THERE: [u8; 4] = [2, PATH_NOT_FOUND, 15, 18];
const DEVICES: [&str; 13] = [
    "NUL", "CON", "AUX", "PRN", "COM1", "COM2", "COM3", "COM4", "LPT1", "LPT2", "CLOCK$", "EMMXXXX0",
    "EMMQXXX0",
];

#[derive(Debug, Clone, Default)]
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
    /// Whether it asked if SHARE is loaded, or locked a record.
    pub used_share: bool,
    pub locked_records: bool,
    /// Whether it told the FOSSIL to restart the computer when the caller hangs up.
    pub set_watchdog: bool,
    /// When DTR was last low for long enough to make a modem hang up on the caller.
    pub lowered_dtr: Option<Duration>,
    /// The last memory that DOS refused, unless the program went on to ask for a file.
    pub refused_memory: Option<RefusedMemory>,
    /// Every way in which each file was opened.
    pub opened: HashSet<OpenedFile>,
    pub most_files_open: usize,
    pub is_back_at_board: bool,
    /// Whether the commands ran to an end, other than by EXIT.
    pub has_finished: bool,
    /// The text of DOS's screen when it was last seen.
    pub screen: String,
    pub screens_seen: usize,
    /// Its screen stays blank unless the run is in [`Mode::Console`](super::Mode::Console).
    pub console: Console,
    pub activity: Activity,
    /// All that it has done at any tick.
    pub all_activity: Activity,
    /// Goes up whenever the door uses the disk or starts a program.
    pub progress: usize,
    ticks: u32,
    last_ended: Option<usize>,
    /// By program and handle.
    open: HashMap<(usize, u8), OpenedFile>,
    last_asked_for: Option<DosPath>,
    tools_drive: char,
    caller_port: u8,
    folder: DosPath,
    /// The programs that are running, innermost last. `None` is one of DOSBox's or ours.
    running: Vec<Option<usize>>,
    glyphs: Vec<u8>,
    unread: Vec<u8>,
}

impl Recording {
    pub(super) fn new(tools_drive: char, caller_port: u8) -> Self {
        Self { tools_drive, caller_port, folder: DosPath::root('C'), ..Self::default() }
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

    /// The file name of the [`running_program`](Self::running_program).
    pub fn running_name(&self) -> Option<&str> {
        Some(self.programs.get(self.running_program()?)?.path.name())
    }

    pub fn open_files(&self) -> impl Iterator<Item = &OpenedFile> {
        self.open.values()
    }

    /// Of the last of the board's programs to end.
    pub fn exit_code(&self) -> Option<u8> {
        self.programs.get(self.last_ended?)?.exit_code
    }

    pub fn has_created(&self, path: &DosPath) -> bool {
        self.requests.iter().any(|request| {
            request.action == FileAction::Create && request.is_granted() && request.path == *path
        })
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
            (b'T', &[low, high]) => self.tick(Activity(u16::from_le_bytes([low, high]))),
            (b'R', row) if self.glyphs.len() < COLUMNS * ROWS => {
                self.glyphs.extend(row.iter().chain(std::iter::repeat(&b' ')).take(COLUMNS));
            }
            (b'r', [row, cells @ ..]) => {
                let (row, line) = (usize::from(*row), Screen::from_bytes(cells));
                let last = (cells.len() / 2).saturating_sub(1);
                for (column, cell) in (0..COLUMNS).filter_map(|at| Some((at, line.cell(at.min(last), 0)?))) {
                    self.console.screen.set(column, row, cell);
                }
                self.console.drew_at = self.time();
            }
            (b'c', &[column, row]) => self.console.screen.set_cursor(column.into(), row.into()),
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
                if matches!(function, 1 | 0x0B | 0x19) && port + 1 != self.caller_port {
                    self.sent_on.insert(port + 1);
                }
            }
            (b'h', _) => self.used_share = true,
            (b'H', _) => (self.used_share, self.locked_records) = (true, true),
            (b'W', &[is_on, _]) => self.set_watchdog = is_on != 0,
            (b'O', &[mode, handle]) => self.file_opened(mode, handle),
            (b'C', &[handle, _]) => {
                drop(self.running_program().and_then(|program| self.open.remove(&(program, handle))))
            }
            (b'm', &[low, high]) => {
                self.refused_memory = Some(RefusedMemory { asked_kb: 0, free_kb: kilobytes(low, high) });
            }
            (b'M', &[low, high]) => {
                self.refused_memory.iter_mut().for_each(|memory| memory.asked_kb = kilobytes(low, high));
            }
            (b'B', _) => self.is_back_at_board = true,
            (b'E', _) => self.has_finished = true,
            _ => {}
        }
    }

    fn tick(&mut self, activity: Activity) {
        self.ticks = self.ticks.saturating_add(1);
        if activity.is_dtr_low() && self.activity.is_dtr_low() && !activity.has_hung_up() {
            self.lowered_dtr = Some(self.time());
        }
        self.progress += usize::from(activity.used_disk());
        if activity.used_disk() {
            self.console.used_disk_at = self.time();
        }
        if activity.read_keyboard() {
            self.console.read_keyboard_at = Some(self.time());
        }
        (self.activity, self.all_activity.0) = (activity, self.all_activity.0 | activity.0);
    }

    fn resolve(&self, name: &[u8]) -> Option<DosPath> {
        let name =
            cp437::decode(name).trim().to_ascii_uppercase().replace('/', "\\").replace(['*', '?'], "_");
        let path: DosPath = name.parse().ok()?;
        Some(self.folder.join(&path))
    }

    fn file_call(&mut self, function: u8, error: u8, name: &[u8]) {
        self.last_asked_for = None;
        let Some(path) = self.resolve(name) else { return self.misspelt_call(name) };
        if name.iter().any(|byte| b"*?".contains(byte)) {
            return self.request(
                FileAction::Enter,
                path.parent(),
                if error == PATH_NOT_FOUND { error } else { 0 },
            );
        }
        let action = match function {
            0x39 => FileAction::MakeFolder,
            0x3B => FileAction::Enter,
            // The monitor gives 57h for a file's new name.
            0x16 | 0x3C | 0x57 | 0x5B => FileAction::Create,
            0x0F | 0x3D => FileAction::Open,
            0x41 | 0x56 => FileAction::Delete,
            _ => FileAction::Look,
        };
        if error == 0 || error == ACCESS_DENIED || NOT_THERE.contains(&error) {
            self.request(action, path, error);
        }
    }

    fn file_opened(&mut self, mode: u8, handle: u8) {
        let (Some(program), Some(path)) = (self.running_program(), self.last_asked_for.take()) else {
            return;
        };
        let file = OpenedFile { path, mode };
        if self.opened.len() < MOST_REQUESTS {
            self.opened.insert(file.clone());
        }
        self.open.insert((program, handle), file);
        self.most_files_open = self.most_files_open.max(self.open.len());
    }

    fn misspelt_call(&mut self, name: &[u8]) {
        let last = name.rsplit(|byte| b"\\/:".contains(byte)).next().and_then(|last| self.resolve(last));
        let count = self.requests.len();
        last.into_iter().for_each(|path| self.request(FileAction::Open, path, PATH_NOT_FOUND));
        if let Some(request) = self.requests.get_mut(count) {
            request.misspelt = Some(cp437::decode(name));
        }
    }

    fn is_own(&self, path: &DosPath) -> bool {
        path.drive().is_some_and(|drive| drive == 'Z' || drive == self.tools_drive)
    }

    fn request(&mut self, action: FileAction, path: DosPath, error: u8) {
        let Some(program) = self.running_program().filter(|_| !self.is_own(&path)) else { return };
        let (folder, is_missing, is_denied) =
            (self.folder.clone(), NOT_THERE.contains(&error), error == ACCESS_DENIED);
        let request = FileRequest { action, path, folder, is_missing, is_denied, misspelt: None, program };
        if DEVICES.contains(&request.name()) {
            return;
        }
        (self.last_asked_for, self.refused_memory) = (Some(request.path.clone()), None);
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
        self.open.retain(|(program, _), _| *program != index);
        if error == 0 {
            self.last_ended = Some(index);
            if let Some(program) = self.programs.get_mut(index) {
                (program.exit_code, program.screen) = (Some(exit_code), self.screen.clone());
            }
        } else if let Some(program) = self.programs.pop().filter(|_| matches!(error, 2 | 3)) {
            self.request(FileAction::Start, program.path, error);
        }
    }
}

fn kilobytes(low: u8, high: u8) -> u16 {
    const PARAGRAPHS_A_KB: u16 = 64;
    u16::from_le_bytes([low, high]) / PARAGRAPHS_A_KB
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
        let mut recording = Recording::new('X', 1);
        framed.concat().chunks(2).for_each(|piece| recording.read(piece, 4));
        let summaries: Vec<_> = recording.requests.iter().map(FileRequest::summary).collect();
        assert_eq!(summaries, [r"not found: C:\DOORS\OLD\DOOR.SYS"]);
        assert_eq!((recording.programs[0].exit_code, &*recording.programs[0].screen), (Some(7), "Oops"));
        assert!(recording.sent_on.is_empty());
    }
}
