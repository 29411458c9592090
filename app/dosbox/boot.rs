//! What DOSBox is started with: its config, and the batch file that seals it.
//!
//! Both hold only drive letters and port numbers. Everything that a user wrote goes into RUN.BAT,
//! which runs only once DOS has proved that it can reach nothing but the scratch drives.

use std::{fs, io};

use super::Mode;
use super::scratch::ScratchDrives;
use crate::board::Processor;

/// Built from the sources beside them, which say what they do.
const MONITOR: &[u8] = include_bytes!("dos/monitor.com");
const DRIVES: &[u8] = include_bytes!("dos/drives.com");
/// Where MONITOR.COM keeps its five settings.
const MONITOR_SETTINGS: std::ops::Range<usize> = 3..8;
pub(super) const CONFIG: &str = "dosbox.conf";
/// DOS makes this file as soon as it runs our commands.
pub(super) const BOOTED: &str = "tools/BOOTED";

/// How the machine is wired.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hardware {
    pub mode: Mode,
    /// From 1 to 4.
    pub caller_port: u8,
    pub has_own_fossil: bool,
    pub has_share: bool,
    pub processor: Processor,
}

impl Hardware {
    /// The port that MONITOR.COM reports on.
    pub fn monitor_port(self) -> u8 {
        if self.caller_port == 4 { 3 } else { 4 }
    }
}

/// Writes all that DOSBox needs in order to run `batch`. COM1 to COM4 connect to `tcp_ports`.
pub(super) fn write(
    scratch: &ScratchDrives,
    batch: &[u8],
    hardware: Hardware,
    tcp_ports: [u16; 4],
) -> io::Result<()> {
    let mut monitor = MONITOR.to_vec();
    let settings = [
        hardware.caller_port - 1,
        hardware.monitor_port() - 1,
        u8::from(hardware.has_own_fossil),
        u8::from(hardware.has_share),
        u8::from(hardware.mode == Mode::Console),
    ];
    monitor.splice(MONITOR_SETTINGS, settings);
    let tools = scratch.root().join("tools");
    fs::create_dir_all(&tools)?;
    fs::write(tools.join("MONITOR.COM"), monitor)?;
    fs::write(tools.join("DRIVES.COM"), DRIVES)?;
    fs::write(tools.join("START.BAT"), start_batch(scratch).replace('\n', "\r\n"))?;
    fs::write(tools.join("RUN.BAT"), batch)?;
    fs::write(scratch.root().join(CONFIG), config(scratch, hardware, tcp_ports))
}

/// Counts the drives before ours are mounted, in case the user's own settings mounted one, and again
/// after trying one more mount, which secure mode must refuse. All this happens on Z:, so that no
/// program of the board can pass for MOUNT or CONFIG, and PATH finds those wherever this DOSBox keeps them.
fn start_batch(scratch: &ScratchDrives) -> String {
    let [tools, spare] = scratch.free_drives();
    let expect_drives = |count: usize| {
        format!(
            "{tools}:\\DRIVES.COM\nIF NOT ERRORLEVEL {count} GOTO END\nIF ERRORLEVEL {} GOTO END",
            count + 1
        )
    };
    let (before, after) = (expect_drives(2), expect_drives(2 + scratch.drives().len()));
    let mounts: String = scratch.drives().iter().map(|drive| format!("MOUNT {drive} {drive}\n")).collect();
    // Where a reboot starts DOS again rather than ending DOSBox, the file BOOTED ends it.
    format!(
        "IF EXIST {tools}:\\BOOTED GOTO END\n\
         ECHO 1 > {tools}:\\BOOTED\n\
         {before}\n\
         {mounts}\
         CONFIG -securemode\n\
         MOUNT {spare} tools\n\
         {after}\n\
         {tools}:\\MONITOR.COM\n\
         CLS\n\
         CALL {tools}:\\RUN.BAT\n\
         @{tools}:\\MONITOR.COM E\n\
         :END\n"
    )
}

/// One config serves DOSBox 0.74, DOSBox-X and Staging, since each skips the settings that it lacks.
fn config(scratch: &ScratchDrives, hardware: Hardware, tcp_ports: [u16; 4]) -> String {
    let [tools, _] = scratch.free_drives();
    let serial = |(port, tcp_port): (u8, u16)| {
        let cable = format!("nullmodem server:127.0.0.1 port:{tcp_port} transparent:1 txdelay:2");
        match hardware.mode {
            _ if port == hardware.monitor_port() => format!("serial{port}={cable} rxdelay:10000\n"),
            // Without usedtr, DOSBox 0.74 shows no carrier, and a door hangs up at once.
            Mode::Caller => format!("serial{port}={cable} usedtr:1 rxdelay:10000\n"),
            Mode::Local | Mode::Console => format!("serial{port}=dummy\n"),
        }
    };
    let serial: String = (1..).zip(tcp_ports).map(serial).collect();
    let display = match hardware.mode {
        Mode::Caller | Mode::Console => {
            "[sdl]\noutput=surface\ntexture_renderer=software\npause_when_inactive=false\n[render]\nframeskip=10\nscaler=none\n"
        }
        Mode::Local => "",
    };
    let processor = match hardware.processor {
        Processor::Usual => "",
        Processor::Strict => "core=normal\ncputype=386_prefetch\n",
    };
    // A fixed speed spares the host and Turbo Pascal's delay loop. The settings about mounting keep
    // DOSBox-X and Staging from adding drives, and Staging from running the user's own commands first.
    format!(
        "{display}\
         [dosbox]\nquit warning=false\nfastbioslogo=true\nstartbanner=false\n\
         working directory option=noprompt\nautomount=false\nautoexec_section=overwrite\n\
         startup_verbosity=quiet\nallow_write_protected_files=false\n\
         [dos]\nautomount=false\nautomountall=false\nnetwork redirector=false\nstartcmd=false\nlfn=false\n\
         [cpu]\ncycles=fixed 20000\ncpu_cycles=20000\ncpu_cycles_protected=auto\n{processor}\
         [mixer]\nnosound=true\n\
         [midi]\nmpu401=none\nmididevice=none\n\
         [sblaster]\nsbtype=none\noplmode=none\n\
         [serial]\n{serial}\
         [autoexec]\n@ECHO OFF\nMOUNT {tools} tools\nCALL {tools}:\\START.BAT\n@EXIT\n"
    )
}
