//! A plan being carried out: the copy, the machine on it, and the caller's terminal.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use doorwright_formats::DosPath;

use super::boot::Hardware;
use super::process::DosboxProcess;
use super::scratch::ScratchDrives;
use super::{
    DosError, DosboxSettings, Driver, DropFiles, FileRequest, Mode, Plan, Recording, WrittenFile, copy,
    drop_file_kind,
};
use crate::board::{Board, disk};
use crate::screen::{Screen, Terminal};
use crate::software::spitfire::existing_path;

/// How often a run may begin anew with more of the board.
const MOST_RESTARTS: usize = 8;

pub enum LaunchEvent {
    /// The commands have begun, perhaps anew on a copy with one more folder.
    Started,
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
    /// What was guessed, or left out of the copy.
    pub notes: Vec<String>,
}

impl Evidence {
    pub fn drivers_used(&self) -> Vec<Driver> {
        let all = [(Driver::Fossil, self.recording.used_fossil), (Driver::Share, self.recording.used_share)];
        all.into_iter().filter(|(_, used)| *used).map(|(driver, _)| driver).collect()
    }

    /// The drivers that the door used and that the real board does not load.
    pub fn needs(&self) -> Vec<Driver> {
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
        let program = setup.find()?;
        let mut scratch = ScratchDrives::new()?;
        let mut notes = plan.notes.clone();
        notes.extend(copy::copy_folders(
            board,
            &plan.all_folders(setup),
            &plan.program_folders(board),
            &mut scratch,
            stop,
        )?);
        let batch = plan.prepare(board, &mut scratch, setup)?;
        if stop.load(Ordering::SeqCst) {
            return Err(DosError::Stopped);
        }
        let has_own_fossil = setup.fossil.trim().is_empty();
        let hardware = Hardware {
            mode: plan.mode,
            caller_port: plan.call.com_port,
            has_own_fossil,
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
            notes,
            terminal: Terminal::live(),
            has_shown: false,
            requests_seen: 0,
        })
    }

    /// Takes in what has happened. If the door wants something of the board that the copy lacks, the
    /// run begins anew with it, unless a key has been typed.
    pub fn poll(&mut self) -> Result<Vec<LaunchEvent>, DosError> {
        let was_sealed = self.recording().is_sealed;
        let output = self.dosbox.poll()?;
        if let Some(plan) = self.plan_with_missing_file() {
            let restarts_left = self.restarts_left - 1;
            *self = Self { restarts_left, ..Self::start(self.board, plan, self.setup, self.stop)? };
            return Ok(Vec::new());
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
        let new = requests.iter().skip(first).filter(|request| request.is_missing && self.restarts_left > 0);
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
        if wants_drop_file {
            let mut plan = self.plan.clone();
            plan.drop_files.push(path.clone());
            return Some(plan);
        }
        let mut plan = self.plan.clone();
        plan.folders.push(copy::to_add_for(self.board, &self.plan.all_folders(self.setup), request)?);
        Some(plan)
    }

    pub fn type_bytes(&mut self, bytes: &[u8]) {
        self.restarts_left = 0;
        self.dosbox.send(bytes);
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
        Ok(Evidence {
            recording: self.recording().clone(),
            caller_screen: self.screen().text(),
            written: self.scratch.written()?,
            has_shown: self.has_shown,
            has_exited,
            plan: self.plan,
            notes: self.notes,
        })
    }
}
