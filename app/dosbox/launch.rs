//! A plan being carried out: the copy, the machine on it, and the caller's terminal.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use doorwright_formats::DosPath;

use super::boot::Hardware;
use super::process::DosboxProcess;
use super::scratch::ScratchDrives;
use super::{
    Circumstances, DosError, DosboxSettings, Driver, DropFiles, FileRequest, Mode, Plan, Recording,
    WrittenFile, copy, drop_file_kind,
};
use crate::board::{Board, disk};
use crate::screen::{Screen, Terminal};
use crate::software::existing_path;

/// How often a run may begin anew with more of the board.
const MOST_RESTARTS: usize = 8;

pub enum LaunchEvent {
    /// The commands have begun, perhaps anew on a copy with one more folder.
    Started,
    /// The door has asked for more of the board, so DOSBox is being started again.
    Restarted,
    /// The door sent these bytes to the caller.
    Output(Vec<u8>),
}

/// All that is known of a run once it is over.
#[derive(Debug, Clone)]
pub struct Evidence {
    /// With the folders that were added on the way.
    pub plan: Plan,
    pub recording: Recording,
    /// The text on the caller's screen at the end.
    pub caller_screen: String,
    /// Whether the caller ever had anything to read.
    pub has_shown: bool,
    /// Whether DOSBox ended by itself.
    pub has_exited: bool,
    /// What the door wrote on the copy.
    pub written: Vec<WrittenFile>,
    /// The first batch line that was reached and that cannot be made to work under DOSBox.
    pub not_imitated: Option<String>,
    /// What was guessed, or left out of the copy.
    pub notes: Vec<String>,
    /// Those of the files asked for that were on the copy before the commands began.
    given: HashSet<DosPath>,
}

impl Evidence {
    /// For a file that was asked for.
    pub fn held_at_start(&self, path: &DosPath) -> bool {
        self.given.contains(path)
    }

    pub fn drivers_used(&self) -> Vec<Driver> {
        let all = [(Driver::Fossil, self.recording.used_fossil), (Driver::Share, self.recording.used_share)];
        all.into_iter().filter(|(_, used)| *used).map(|(driver, _)| driver).collect()
    }

    /// The drivers that the door used and that the real board does not load.
    pub fn drivers_not_on_board(&self) -> Vec<Driver> {
        let is_loaded = |driver: &Driver| self.plan.loaded.iter().any(|(loaded, _)| loaded == driver);
        self.drivers_used().into_iter().filter(|driver| !is_loaded(driver)).collect()
    }
}

/// Dropping it ends DOSBox and then removes the copy.
pub struct Launch<'a> {
    dosbox: DosboxProcess,
    scratch: ScratchDrives,
    board: &'a Board,
    setup: &'a DosboxSettings,
    stop: &'a AtomicBool,
    plan: Plan,
    circumstances: Circumstances,
    notes: Vec<String>,
    terminal: Terminal,
    has_shown: bool,
    /// How many of the recording's requests have been looked at.
    requests_seen: usize,
    restarts_left: usize,
}

impl<'a> Launch<'a> {
    pub fn start(
        board: &'a Board,
        plan: Plan,
        setup: &'a DosboxSettings,
        stop: &'a AtomicBool,
    ) -> Result<Self, DosError> {
        Self::start_in(board, plan, Circumstances::default(), setup, stop)
    }

    pub fn start_in(
        board: &'a Board,
        plan: Plan,
        circumstances: Circumstances,
        setup: &'a DosboxSettings,
        stop: &'a AtomicBool,
    ) -> Result<Self, DosError> {
        let program = setup.find()?;
        let mut scratch = ScratchDrives::new()?;
        let mut notes = plan.notes.clone();
        let (folders, program_folders) = (plan.all_folders(setup), plan.program_folders(board));
        notes.extend(copy::copy_folders(board, &folders, &program_folders, &mut scratch, stop)?);
        circumstances.apply(board, &mut scratch)?;
        let has = |driver| circumstances.without != Some(driver);
        let fossil = if has(Driver::Fossil) { setup.fossil.clone() } else { String::new() };
        let batch = plan.prepare(board, &mut scratch, &DosboxSettings { fossil, ..setup.clone() })?;
        if stop.load(Ordering::SeqCst) {
            return Err(DosError::Stopped);
        }
        let hardware = Hardware {
            mode: plan.mode,
            caller_port: plan.call.com_port,
            has_own_fossil: has(Driver::Fossil) && setup.fossil.trim().is_empty(),
            has_share: has(Driver::Share),
            processor: plan.processor,
        };
        Ok(Self {
            dosbox: DosboxProcess::start(&program, &scratch, &batch, hardware)?,
            // Somebody at DOSBox's own keyboard would lose their work.
            restarts_left: if plan.mode == Mode::Local { 0 } else { MOST_RESTARTS },
            scratch,
            board,
            setup,
            stop,
            plan,
            circumstances,
            notes,
            terminal: Terminal::live(),
            has_shown: false,
            requests_seen: 0,
        })
    }

    /// Takes in what has happened. If the door wants something of the board that the copy lacks, the
    /// run begins anew with it, unless the copy is to be [kept](Self::keep_copy).
    pub fn poll(&mut self) -> Result<Vec<LaunchEvent>, DosError> {
        let was_sealed = self.recording().is_sealed;
        let output = self.dosbox.poll()?;
        if let Some(plan) = self.plan_with_missing_file() {
            let restarts_left = self.restarts_left - 1;
            let circumstances = std::mem::take(&mut self.circumstances);
            *self = Self {
                restarts_left,
                ..Self::start_in(self.board, plan, circumstances, self.setup, self.stop)?
            };
            return Ok(vec![LaunchEvent::Restarted]);
        }
        let mut events =
            Vec::from_iter((self.recording().is_sealed && !was_sealed).then_some(LaunchEvent::Started));
        if !output.is_empty() {
            // In pieces, since a door may show something and clear it again within one read.
            for piece in output.chunks(64) {
                self.terminal.feed(piece);
                self.has_shown = self.has_shown || self.screen().visible_glyphs() > 0;
            }
            self.dosbox.send(&self.terminal.take_replies());
            events.push(LaunchEvent::Output(output));
        }
        Ok(events)
    }

    fn plan_with_missing_file(&mut self) -> Option<Plan> {
        let requests = &self.dosbox.recording.requests;
        let first = std::mem::replace(&mut self.requests_seen, requests.len());
        // An earlier call's drop file counts as missing.
        let is_old = |path: &DosPath| drop_file_kind(path).is_some() && self.scratch.holds(path);
        let lacks = |request: &&FileRequest| request.is_missing || is_old(&request.path);
        let new = requests.iter().skip(first).filter(|_| self.restarts_left > 0).filter(lacks);
        new.into_iter().find_map(|request| self.plan_for(request))
    }

    /// A plan that also provides the file of `request`, if the real board would have that file.
    fn plan_for(&self, request: &FileRequest) -> Option<Plan> {
        let path = &request.path;
        let exists = |path: &DosPath| {
            existing_path(self.board, path).is_some() || disk::find_on_disk(self.board, path).is_some()
        };
        let wants_drop_file = self.plan.drop_rule == DropFiles::WhereAsked
            && drop_file_kind(path).is_some()
            && exists(&path.parent())
            && !self.plan.drop_files.contains(path);
        let mut plan = self.plan.clone();
        if wants_drop_file {
            plan.drop_files.push(path.clone());
        } else {
            let folder = copy::to_add_for(self.board, &self.plan.all_folders(self.setup), request);
            plan.folders.push(folder.filter(|folder| self.plan.reaches(&folder.path))?);
        }
        Some(plan)
    }

    /// The run is not to begin anew, because somebody would lose what they have typed.
    pub fn keep_copy(&mut self) {
        self.restarts_left = 0;
    }

    pub fn type_bytes(&mut self, bytes: &[u8]) {
        self.dosbox.send(bytes);
    }

    pub(super) fn press(&mut self, keyboard_codes: [u8; 2]) {
        self.dosbox.press(keyboard_codes);
    }

    pub fn hang_up(&mut self) {
        self.dosbox.hang_up();
    }

    /// What the door has written on the copy so far.
    pub fn written(&self) -> Result<Vec<WrittenFile>, DosError> {
        self.scratch.written()
    }

    /// Whether the caller has had anything to read.
    pub fn has_shown(&self) -> bool {
        self.has_shown
    }

    pub fn recording(&self) -> &Recording {
        &self.dosbox.recording
    }

    /// What the caller sees.
    pub fn screen(&self) -> Screen {
        self.terminal.screen()
    }

    pub fn has_exited(&self) -> bool {
        self.dosbox.has_exited()
    }

    /// How long the commands have run, by DOS's own clock.
    pub fn time(&self) -> Duration {
        self.dosbox.time()
    }

    /// Ends DOSBox, if it has not ended by itself.
    pub fn end(mut self) -> Result<Evidence, DosError> {
        let has_exited = self.has_exited();
        self.dosbox.end();
        if !self.recording().is_sealed {
            return Err(DosError::Stopped);
        }
        let asked_for = self.recording().requests.iter().map(|request| &request.path);
        Ok(Evidence {
            given: asked_for.filter(|path| self.scratch.holds(path)).cloned().collect(),
            recording: self.recording().clone(),
            caller_screen: self.screen().text(),
            written: self.scratch.written()?,
            not_imitated: self.dosbox.not_imitated().map(str::to_owned),
            has_shown: self.has_shown,
            has_exited,
            plan: self.plan,
            notes: self.notes,
        })
    }
}
