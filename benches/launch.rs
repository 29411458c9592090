//! `door launch` against bare DOSBox: the first byte, a waiting caller's cost, and the echo with eight callers.
//!
//! Run with `cargo bench --bench launch`. It needs DOSBox, and Linux for the processor's time.

#![allow(clippy::unwrap_used)]

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use doorwright::dosbox::DosboxSettings;
use doorwright_formats::dos::drop_file::{Call, Kind};

/// Sends `!` on COM1. Then, as most doors do, it keeps looking at the keyboard and the port. It echoes each key.
const DOOR: &[u8] =
    b"\xBA\xF8\x03\xB0!\xEE\xB4\x01\xCD\x16\xBA\xFD\x03\xEC\xA8\x01\x74\xF4\xB2\xF8\xEC\xEE\xEB\xEE";
const CALLERS: usize = 8;
const ROUNDS: usize = 9;
const WAITING: Duration = Duration::from_secs(10);

struct Caller {
    process: Child,
    from_door: Box<dyn Read + Send>,
    first_byte: f64,
}

impl Drop for Caller {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

fn main() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    write_board(root);

    let rounds = (0..ROUNDS).map(|round| (launched(root, round % CALLERS).first_byte, bare(root).first_byte));
    let (ours, theirs): (Vec<_>, Vec<_>) = rounds.unzip();
    let (ours, theirs) = (sorted(ours)[ROUNDS / 2], sorted(theirs)[ROUNDS / 2]);
    println!("first byte: {ours:.3} s, bare DOSBox {theirs:.3} s, {:.2} times (target 1.15)", ours / theirs);

    let (ours, theirs) = (cost_of_waiting(&launched(root, 0)), cost_of_waiting(&bare(root)));
    println!(
        "waiting: {ours:.1}% of a core, bare DOSBox {theirs:.1}%, {:.2} times (target 0.5)",
        ours / theirs
    );

    let callers: Vec<_> = (0..CALLERS).map(|door| launched(root, door)).collect();
    let typing: Vec<_> = callers.into_iter().map(|caller| thread::spawn(|| echoes(caller))).collect();
    let finished: Vec<_> = typing.into_iter().map(|thread| thread.join().unwrap()).collect();
    let times = sorted(finished.iter().flat_map(|(_, times)| times.clone()).collect());
    let (median, longest) = (times[times.len() / 2], times[times.len() - 1]);
    println!("echo with {CALLERS} callers: median {median:.1} ms, longest {longest:.1} ms (target 50)");
}

fn write_board(root: &Path) {
    let mut settings = "version = 1\n".to_owned();
    for door in 0..CALLERS {
        fs::create_dir(root.join(format!("GAME{door}"))).unwrap();
        fs::write(root.join(format!("GAME{door}/GAME.COM")), DOOR).unwrap();
        settings += &format!(
            "[launch.GAME{door}]\nfolder = 'GAME{door}'\ndos_folder = 'C:\\GAME{door}'\ncommands = ['GAME']\n\
             drop_folder = 'C:\\NODE%1'\n"
        );
    }
    fs::create_dir(root.join(".doorwright")).unwrap();
    fs::write(root.join(".doorwright/board.toml"), settings).unwrap();
    fs::write(root.join("DOOR.SYS"), Kind::DoorSys.write(&Call::default()).unwrap()).unwrap();
}

fn launched(root: &Path, door: usize) -> Caller {
    let mut command = Command::new(env!("CARGO_BIN_EXE_doorwright"));
    command.args(["door", "launch", ".", &format!("GAME{door}"), "--node", "1", "--drop-file", "DOOR.SYS"]);
    let started = Instant::now();
    let mut process = command.current_dir(root).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let from_door = Box::new(process.stdout.take().unwrap());
    answered(Caller { process, from_door, first_byte: 0.0 }, started)
}

/// DOSBox as a sysop's own script would start it, at the same speed as ours and without sound.
fn bare(root: &Path) -> Caller {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    let config = format!(
        "[dosbox]\nworking directory option=noprompt\n[cpu]\ncycles=fixed 20000\n[mixer]\nnosound=true\n[midi]\nmididevice=none\n\
         [serial]\nserial1=nullmodem server:127.0.0.1 port:{port} transparent:1\n\
         [autoexec]\nMOUNT C GAME0\nC:\nGAME\n"
    );
    fs::write(root.join("bare.conf"), config).unwrap();
    let mut command = Command::new(DosboxSettings::load().find().unwrap());
    command.args(["-conf", "bare.conf"]).current_dir(root).stdout(Stdio::null()).stderr(Stdio::null());
    let started = Instant::now();
    let process = command.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy").spawn().unwrap();
    answered(Caller { process, from_door: Box::new(listener.accept().unwrap().0), first_byte: 0.0 }, started)
}

fn answered(mut caller: Caller, started: Instant) -> Caller {
    let mut byte = [0];
    caller.from_door.read_exact(&mut byte).unwrap();
    assert_eq!(&byte, b"!");
    caller.first_byte = started.elapsed().as_secs_f64();
    caller
}

/// As a percentage of one core.
fn cost_of_waiting(caller: &Caller) -> f64 {
    thread::sleep(Duration::from_secs(1));
    let before = nanoseconds_run(caller.process.id());
    thread::sleep(WAITING);
    100.0 * (nanoseconds_run(caller.process.id()) - before) as f64 / WAITING.as_nanos() as f64
}

/// By all threads of a process and of those that it has started.
fn nanoseconds_run(process: u32) -> u64 {
    let of_thread = |thread: fs::DirEntry| {
        let read = |name: &str| fs::read_to_string(thread.path().join(name)).unwrap();
        let own: u64 = read("schedstat").split(' ').next().unwrap().parse().unwrap();
        own + read("children")
            .split_whitespace()
            .map(|child| nanoseconds_run(child.parse().unwrap()))
            .sum::<u64>()
    };
    fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten().map(of_thread).sum()
}

/// In milliseconds. The caller comes back too, so as to stay in the door until all have finished.
fn echoes(mut caller: Caller) -> (Caller, Vec<f64>) {
    let echo = |key: u64| {
        thread::sleep(Duration::from_millis(200 + key * 7 % 60));
        let typed = Instant::now();
        caller.process.stdin.as_mut().unwrap().write_all(b"k").unwrap();
        caller.from_door.read_exact(&mut [0]).unwrap();
        typed.elapsed().as_secs_f64() * 1000.0
    };
    let times = (0..25).map(echo).collect();
    (caller, times)
}

fn sorted(mut numbers: Vec<f64>) -> Vec<f64> {
    numbers.sort_by(f64::total_cmp);
    numbers
}
