//! `door launch` against bare DOSBox: the first byte, a waiting caller's cost, and the echo with eight callers.
//!
//! Run with `cargo bench --bench launch`. It needs DOSBox, and Linux for the processor's time.

#![allow(clippy::unwrap_used)]

mod rig;
mod timing;

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use doorwright_formats::dos::drop_file::{Call, Kind};
use timing::median;

/// Sends `!` on COM1. Then, as most doors do, it keeps looking at the keyboard and the port. It echoes each key.
const DOOR: &[u8] =
    b"\xBA\xF8\x03\xB0!\xEE\xB4\x01\xCD\x16\xBA\xFD\x03\xEC\xA8\x01\x74\xF4\xB2\xF8\xEC\xEE\xEB\xEE";
const CALLERS: usize = 8;
const ROUNDS: usize = 9;
const WAITING: Duration = Duration::from_secs(10);

struct Caller {
    process: Child,
    from_door: Box<dyn Read + Send>,
    first_byte: Duration,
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
    let (ours, theirs) = (median(ours).as_secs_f64(), median(theirs).as_secs_f64());
    println!("first byte: {ours:.3} s, bare DOSBox {theirs:.3} s, {:.2} times (target 1.15)", ours / theirs);

    let (ours, theirs) = (cost_of_waiting(&launched(root, 0)), cost_of_waiting(&bare(root)));
    println!(
        "waiting: {ours:.1}% of a core, bare DOSBox {theirs:.1}%, {:.2} times (target 0.5)",
        ours / theirs
    );

    let callers: Vec<_> = (0..CALLERS).map(|door| launched(root, door)).collect();
    let typing: Vec<_> = callers.into_iter().map(|caller| thread::spawn(|| echoes(caller))).collect();
    let finished: Vec<_> = typing.into_iter().map(|thread| thread.join().unwrap()).collect();
    let times: Vec<_> = finished.iter().flat_map(|(_, times)| times.clone()).collect();
    let (longest, usual) = (*times.iter().max().unwrap(), median(times));
    println!("echo with {CALLERS} callers: median {usual:.1?}, longest {longest:.1?} (target 50 ms)");
}

fn write_board(root: &Path) {
    let mut settings = "version = 1\n".to_owned();
    for door in 0..CALLERS {
        rig::write(root, &format!("GAME{door}/GAME.COM"), DOOR);
        settings += &format!(
            "[launch.GAME{door}]\nfolder = 'GAME{door}'\ndos_folder = 'C:\\GAME{door}'\ncommands = ['GAME']\n\
             drop_folder = 'C:\\NODE%1'\n"
        );
    }
    rig::write(root, ".doorwright/board.toml", settings);
    rig::write(root, "DOOR.SYS", Kind::DoorSys.write(&Call::default()).unwrap());
}

fn launched(root: &Path, door: usize) -> Caller {
    let mut command = Command::new(env!("CARGO_BIN_EXE_doorwright"));
    command.args(["door", "launch", ".", &format!("GAME{door}"), "--node", "1", "--drop-file", "DOOR.SYS"]);
    let started = Instant::now();
    let mut process = command.current_dir(root).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let from_door = Box::new(process.stdout.take().unwrap());
    answered(process, from_door, started)
}

fn bare(root: &Path) -> Caller {
    let (process, line, started) = rig::bare_dosbox(root, "MOUNT C GAME0\nC:\nGAME");
    answered(process, Box::new(line), started)
}

fn answered(process: Child, mut from_door: Box<dyn Read + Send>, started: Instant) -> Caller {
    let mut byte = [0];
    from_door.read_exact(&mut byte).unwrap();
    assert_eq!(&byte, b"!");
    Caller { process, from_door, first_byte: started.elapsed() }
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

/// The caller comes back too, so as to stay in the door until all have finished.
fn echoes(mut caller: Caller) -> (Caller, Vec<Duration>) {
    let echo = |key: u64| {
        thread::sleep(Duration::from_millis(200 + key * 7 % 60));
        let typed = Instant::now();
        caller.process.stdin.as_mut().unwrap().write_all(b"k").unwrap();
        caller.from_door.read_exact(&mut [0]).unwrap();
        typed.elapsed()
    };
    let times = (0..25).map(echo).collect();
    (caller, times)
}
