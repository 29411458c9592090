//! One sealed DOSBox process, and what it has reported so far.

use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::DosError;
use super::boot::{self, Hardware};
use super::child::GuardedChild;
use super::port::SerialPort;
use super::record::Recording;
use super::scratch::{self, MOST_BYTES, ScratchDrives};
use super::settings::command_for;
use super::shell::Answerer;

/// How long to sleep between looks at a running machine.
pub const POLL: Duration = Duration::from_millis(5);
/// How long a hung machine gets to show its screen.
const LAST_SCREEN_WAIT: Duration = Duration::from_secs(3);
/// How long DOSBox may take to start, on the slowest of machines.
const LONGEST_START: Duration = Duration::from_secs(120);
const LONGEST_ENDING: Duration = Duration::from_secs(5);
const LONGEST_CONNECTING: Duration = Duration::from_secs(5);
const NOT_CONNECTED: &str = "DOSBox started, but did not connect its serial ports to Doorwright. A firewall may be \
    blocking connections within this computer, or this DOSBox was built without null-modem support.";
/// After this long without a tick, the door has stopped DOS's clock, and the host's clock takes over.
const STOPPED_CLOCK: Duration = Duration::from_secs(5);
const LOG: &str = "dosbox.log";
/// Where DOSBox for Windows writes instead, when it has no console.
const WINDOWS_LOGS: [&str; 2] = ["stdout.txt", "stderr.txt"];
const BETWEEN_SIZE_CHECKS: Duration = Duration::from_millis(200);

/// Where the person at the keyboard sits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// On a COM port. DOSBox has no window.
    #[default]
    Caller,
    /// At DOSBox's own window.
    Local,
    /// At DOS's own screen and keyboard, which Doorwright shows. DOSBox has no window.
    Console,
}

/// A running DOSBox. Dropping it ends the process.
pub(super) struct DosboxProcess {
    pub recording: Recording,
    process: GuardedChild,
    answerer: Answerer,
    hardware: Hardware,
    /// COM1 to COM4.
    ports: [SerialPort; 4],
    folder: PathBuf,
    exit_status: Option<ExitStatus>,
    next_size_check: Instant,
    /// When MONITOR.COM was last heard from, or else when DOSBox was started.
    last_heard: Instant,
    /// The host's time that has counted while DOS's clock stood still.
    stood_still: Duration,
}

impl DosboxProcess {
    /// Mounts the scratch drives, seals them in and runs `batch`.
    pub fn start(
        program: &Path,
        scratch: &ScratchDrives,
        batch: &[u8],
        hardware: Hardware,
    ) -> Result<Self, DosError> {
        let prepare = |folder: &Path| {
            let ports = [SerialPort::open()?, SerialPort::open()?, SerialPort::open()?, SerialPort::open()?];
            boot::write(scratch, batch, hardware, ports.each_ref().map(|port| port.number))?;
            let log = fs::File::create(folder.join(LOG))?;
            let mut command = command_for(program, &scratch.host_folders());
            // Without -exit, Staging ignores an EXIT in its first seconds.
            command.args(["-conf", boot::CONFIG, "-noconsole", "-exit"]).current_dir(folder);
            command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).env("SDL_AUDIODRIVER", "dummy");
            if hardware.mode != Mode::Local {
                command.env("SDL_VIDEODRIVER", "dummy");
            }
            Ok::<_, std::io::Error>((ports, command, Answerer::new(folder, scratch.free_drives()[0])?))
        };
        let failure = || DosError::during(format!("Starting {}", program.display()));
        let (ports, mut command, answerer) = scratch.change(prepare).map_err(failure())?;
        let process = match scratch.has_read_only_files {
            true => GuardedChild::spawn_without_override(&mut command),
            false => GuardedChild::spawn(&mut command),
        };
        Ok(Self {
            recording: Recording::new(scratch.free_drives()[0], hardware.caller_port),
            process: process.map_err(failure())?,
            answerer,
            hardware,
            ports,
            folder: scratch.root().to_owned(),
            exit_status: None,
            next_size_check: Instant::now(),
            last_heard: Instant::now(),
            stood_still: Duration::ZERO,
        })
    }

    /// Takes in what DOS has reported, and gives what it has sent to the caller.
    pub fn poll(&mut self) -> Result<Vec<u8>, DosError> {
        self.exit_status = self.process.exit_status();
        self.check_size()?;
        self.answerer.poll().map_err(DosError::during("Running a batch line for DOS"))?;
        // DOSBox connects its ports before it starts DOS, so this is asked before they are read.
        let should_be_connected = !self.recording.is_sealed
            && self.last_heard.elapsed() > LONGEST_CONNECTING
            && self.folder.join(boot::BOOTED).exists();
        let mut to_caller = Vec::new();
        for (number, port) in (1..).zip(&mut self.ports) {
            let bytes = port.read();
            if number == self.hardware.caller_port {
                to_caller = bytes;
            } else if bytes.is_empty() {
            } else if number == self.hardware.monitor_port() {
                self.stood_still += self.last_heard.elapsed().saturating_sub(STOPPED_CLOCK);
                self.last_heard = Instant::now();
                self.recording.read(&bytes, number);
            } else {
                self.recording.sent_on.insert(number);
            }
        }
        if should_be_connected && !self.ports.iter().any(SerialPort::was_connected) {
            return Err(DosError::Refused(NOT_CONNECTED.to_owned()));
        }
        if !self.recording.is_sealed {
            self.stood_still = Duration::ZERO;
            if self.has_exited() || self.last_heard.elapsed() > LONGEST_START {
                return Err(self.failure_to_start());
            }
        }
        Ok(to_caller)
    }

    /// Ends a DOSBox that would fill the disk.
    fn check_size(&mut self) -> Result<(), DosError> {
        let began = Instant::now();
        if began < self.next_size_check {
            return Ok(());
        }
        let overflow = scratch::overflow(&self.folder);
        // A copy of many files takes long to measure.
        self.next_size_check = Instant::now() + BETWEEN_SIZE_CHECKS.max(began.elapsed() * 10);
        let Some(largest) = overflow else { return Ok(()) };
        self.process.end();
        Err(DosError::Overfilled(format!(
            "The door kept on writing, and was stopped at the limit of a scratch copy, which is {} MB. The \
             largest file was {largest}. On the real board, it would fill the disk.",
            MOST_BYTES >> 20
        )))
    }

    fn failure_to_start(&self) -> DosError {
        if self.folder.join(boot::BOOTED).exists() {
            return DosError::Unsealed;
        }
        let logs =
            [LOG].into_iter().chain(WINDOWS_LOGS).filter_map(|log| fs::read(self.folder.join(log)).ok());
        let log = String::from_utf8_lossy(&logs.collect::<Vec<_>>().join(&b'\n')).into_owned();
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        let last = lines.split_at(lines.len().saturating_sub(8)).1.join("\n");
        DosError::Refused(match self.exit_status {
            _ if !last.is_empty() => format!("DOSBox did not start. It said:\n{last}"),
            Some(status) => format!("DOSBox did not start. It ended without a message ({status})."),
            None => "DOSBox did not start within two minutes, and gave no message.".to_owned(),
        })
    }

    /// The first batch line that DOS reached and that cannot be made to work under DOSBox.
    pub fn not_imitated(&self) -> Option<&str> {
        self.answerer.not_imitated.as_deref()
    }

    /// As of the last [`poll`](Self::poll), which has then read all that was sent.
    pub fn has_exited(&self) -> bool {
        self.exit_status.is_some()
    }

    /// How long the commands have run by DOS's own clock, which a busy host slows along with the door.
    pub fn time(&self) -> Duration {
        if !self.recording.is_sealed {
            return Duration::ZERO;
        }
        self.recording.time() + self.stood_still + self.last_heard.elapsed().saturating_sub(STOPPED_CLOCK)
    }

    /// Sends the caller's bytes.
    pub fn send(&mut self, bytes: &[u8]) {
        self.write(self.hardware.caller_port, bytes);
    }

    /// Types on DOS's own keyboard.
    pub fn press(&mut self, [scan_code, character]: [u8; 2]) {
        self.write(self.hardware.monitor_port(), &[b'K', scan_code, character]);
    }

    /// Drops the carrier for good. The door's next tick shows it.
    pub fn hang_up(&mut self) {
        self.write(self.hardware.monitor_port(), b"H");
        self.ports
            .iter_mut()
            .skip(usize::from(self.hardware.caller_port) - 1)
            .take(1)
            .for_each(SerialPort::close);
    }

    fn write(&mut self, port: u8, bytes: &[u8]) {
        if let Some(port) = self.ports.get_mut(usize::from(port) - 1) {
            port.write(bytes);
        }
    }

    /// Lets DOSBox end by itself, so that it writes out the files that a door has left open.
    pub fn shut_down(mut self) -> Recording {
        // MONITOR.COM takes a dead line for the sign to end.
        self.ports.iter_mut().for_each(SerialPort::close);
        let began = Instant::now();
        while self.recording.is_sealed
            && self.process.exit_status().is_none()
            && began.elapsed() < LONGEST_ENDING
        {
            thread::sleep(POLL);
        }
        self.recording
    }

    /// Takes a last look at DOS's screen, and ends the process.
    pub fn end(&mut self) {
        let (asked, seen) = (Instant::now(), self.recording.screens_seen);
        self.write(self.hardware.monitor_port(), b"?");
        while self.recording.is_sealed
            && !self.has_exited()
            && self.recording.screens_seen == seen
            && asked.elapsed() < LAST_SCREEN_WAIT
            && self.poll().is_ok()
        {
            thread::sleep(POLL);
        }
        self.process.end();
    }
}
