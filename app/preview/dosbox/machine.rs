//! One DOSBox process and the serial ports through which it is reached.
//!
//! Its config holds only drive letters and port numbers. Everything that a user wrote goes into a
//! batch file that runs after secure mode has locked the mounts.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::DosError;
use super::scratch::Scratch;
use crate::preview::screen::{COLUMNS, ROWS, Screen};

/// Built from monitor.asm, which says what it does.
const MONITOR: &[u8] = include_bytes!("monitor.com");
/// How long to sleep between looks at a running machine.
pub(super) const POLL: Duration = Duration::from_millis(5);
/// How long a hung machine gets to show its screen.
const LAST_LOOK: Duration = Duration::from_millis(1500);
const LOG: &str = "dosbox.log";

/// Where the person at the keyboard sits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// On COM1. DOSBox has no window.
    Caller,
    /// At DOSBox's own window.
    Local,
}

/// The host's end of a null-modem cable. Only this machine can reach it, and one peer at a time.
pub(super) struct Port {
    number: u16,
    listener: TcpListener,
    stream: Option<TcpStream>,
    is_open: bool,
}

impl Port {
    fn open() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        Ok(Self { number: listener.local_addr()?.port(), listener, stream: None, is_open: false })
    }

    fn setting(&self) -> String {
        format!("nullmodem server:127.0.0.1 port:{} transparent:1", self.number)
    }

    /// Whatever has arrived.
    pub fn read(&mut self) -> Vec<u8> {
        // Some DOSBoxes hang up when a driver drops DTR, and call again when it is raised.
        if !self.is_open
            && let Ok((stream, _)) = self.listener.accept()
        {
            self.is_open = stream.set_nonblocking(true).and(stream.set_nodelay(true)).is_ok();
            self.stream = Some(stream);
        }
        let mut bytes = Vec::new();
        if let Some(stream) = self.stream.as_mut().filter(|_| self.is_open) {
            let end = stream.read_to_end(&mut bytes);
            self.is_open = end.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
        }
        bytes
    }

    /// Sends what the line will take now, and returns how many bytes that was.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        self.stream.as_mut().and_then(|stream| stream.write(bytes).ok()).unwrap_or(0)
    }
}

/// A running DOSBox. Dropping it ends the process.
pub(super) struct Machine {
    process: Child,
    pub com1: Port,
    monitor: Port,
}

/// How a machine ended.
pub(super) struct Ending {
    /// The text on DOS's own screen, or DOSBox's last words if DOS never showed one.
    pub output: String,
    /// Whether DOS got as far as showing its screen.
    pub answered: bool,
    /// Whether DOSBox got as far as reading its config.
    pub connected: bool,
}

impl Machine {
    /// Mounts the scratch drives, locks them and runs `batch`.
    pub fn start(program: &Path, scratch: &Scratch, batch: &[u8], mode: Mode) -> Result<Self, DosError> {
        let start = || {
            let (com1, monitor) = (Port::open()?, Port::open()?);
            let root = scratch.root();
            fs::create_dir(root.join("tools"))?;
            fs::write(root.join("tools/MONITOR.COM"), MONITOR)?;
            fs::write(root.join("tools/RUN.BAT"), batch)?;
            fs::write(root.join("dosbox.conf"), config(scratch, &com1, &monitor, mode))?;
            let log = fs::File::create(root.join(LOG))?;
            let mut command = Command::new(program);
            command.args(["-conf", "dosbox.conf", "-noconsole"]).current_dir(root);
            command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).env("SDL_AUDIODRIVER", "dummy");
            if mode == Mode::Caller {
                command.env("SDL_VIDEODRIVER", "dummy");
            }
            Ok(Self { process: command.spawn()?, com1, monitor })
        };
        start().map_err(DosError::during(format!("Starting {}", program.display())))
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.process.try_wait(), Ok(None))
    }

    /// Takes a last look at the DOS screen and ends the process.
    pub fn end(&mut self, scratch: &Scratch) -> Ending {
        let mut glyphs = self.monitor.read();
        let asked = Instant::now();
        let may_answer = self.monitor.write(b"?") > 0;
        while may_answer && glyphs.len() < COLUMNS * ROWS && !self.has_exited() && asked.elapsed() < LAST_LOOK
        {
            thread::sleep(POLL);
            glyphs.extend(self.monitor.read());
        }
        self.kill();
        glyphs.extend(self.monitor.read());
        let answered = !glyphs.is_empty();
        let connected = self.monitor.stream.is_some();
        let text = if answered {
            Screen::from_glyphs(&glyphs).text()
        } else {
            String::from_utf8_lossy(&fs::read(scratch.root().join(LOG)).unwrap_or_default()).into_owned()
        };
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        Ending { output: lines.split_at(lines.len().saturating_sub(ROWS)).1.join("\n"), answered, connected }
    }

    pub fn kill(&mut self) {
        // Both fail only when the process is gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.kill();
    }
}

fn config(scratch: &Scratch, com1: &Port, monitor: &Port, mode: Mode) -> String {
    let tools = ('A'..='Y').rev().find(|letter| !scratch.drives().contains(letter)).unwrap_or('Y');
    let mounts: String = scratch.drives().iter().map(|drive| format!("MOUNT {drive} {drive}\n")).collect();
    let (com1, output) = match mode {
        // Without usedtr, DOSBox 0.74 shows no carrier, and a door hangs up at once.
        Mode::Caller => (com1.setting() + " usedtr:1 rxdelay:1000", "output=surface"),
        Mode::Local => ("dummy".to_owned(), ""),
    };
    let monitor = monitor.setting();
    // A fixed speed spares the host and Turbo Pascal's delay loop. Where a reboot starts DOS again
    // rather than ending DOSBox, the file BOOTED ends it.
    format!(
        "[sdl]\n{output}\n\
         [dosbox]\nquit warning=false\n\
         [cpu]\ncycles=fixed 20000\n\
         [mixer]\nnosound=true\n\
         [midi]\nmpu401=none\nmididevice=none\n\
         [serial]\nserial1={com1}\nserial2=dummy\nserial4={monitor}\n\
         [autoexec]\n@ECHO OFF\n{mounts}MOUNT {tools} tools\n\
         Z:\\CONFIG.COM -securemode\n\
         IF EXIST {tools}:\\BOOTED EXIT\n\
         ECHO 1 > {tools}:\\BOOTED\n\
         {tools}:\\MONITOR.COM\n\
         C:\nCLS\n\
         CALL {tools}:\\RUN.BAT\n\
         @{tools}:\\MONITOR.COM END\n\
         @EXIT\n"
    )
}
