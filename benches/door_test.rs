//! A whole test of 24 small doors of which 3 hang, and a door's first byte against bare DOSBox's.
//!
//! Run with `cargo bench --bench door_test`. It needs DOSBox.

#![allow(clippy::unwrap_used)]

mod rig;
mod timing;

use std::io::Read;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use doorwright::board::Board;
use doorwright::board::disk::OpenedBoard;
use doorwright::doors::test::{Tester, doors_to_test};
use doorwright::dosbox::{DosboxSettings, Event, Session};
use doorwright_formats::dos::drop_file::{Call, Kind};
use doorwright_formats::spitfire::menu::Letter;
use timing::median;

const HELLO: &[u8] = include_bytes!("../sample-data/DOORS/HELLO/HELLO.COM");
const HANG: &[u8] = b"\xEB\xFE";
const ROUNDS: usize = 5;

fn main() {
    let root = tempfile::tempdir().unwrap();
    write_board(root.path());
    let (board, setup) = (OpenedBoard::open(root.path()).unwrap().board, DosboxSettings::load());

    let started = Instant::now();
    let stop = AtomicBool::new(false);
    let tester = Tester::new(&board, &setup, &stop);
    let results = tester.test(&doors_to_test(&board, &[], None).unwrap(), &|_| {}).unwrap();
    let failed = results.iter().filter(|result| result.fails()).count();
    assert_eq!((results.iter().filter(|result| result.works()).count(), failed), (21, 3));
    println!("24 doors, 3 of them hanging: {:.1} s (target 30)", started.elapsed().as_secs_f64());

    let rounds = (0..ROUNDS).map(|_| (first_byte(&board, &setup), bare_first_byte(root.path())));
    let (ours, bare): (Vec<_>, Vec<_>) = rounds.unzip();
    let (ours, bare) = (median(ours).as_secs_f64(), median(bare).as_secs_f64());
    println!("first byte: {ours:.2} s, bare DOSBox {bare:.2} s, {:.2} times (target 1.3)", ours / bare);
}

/// Every eighth door hangs.
fn write_board(root: &Path) {
    let write = |path: &str, bytes: &[u8]| rig::write(root, path, bytes);
    let (mut menu, mut ladder, mut blocks) = (String::new(), String::new(), String::new());
    for index in 0..Letter::COUNT {
        let letter = Letter::from_index(index).unwrap();
        write(&format!("GAME{letter}/GAME.COM"), if index % 8 == 7 { HANG } else { HELLO });
        menu += &format!("Game {letter},SEC>=10\r\n");
        ladder.insert_str(0, &format!("IF ERRORLEVEL {} GOTO DOOR_{letter}\r\n", 40 + index));
        blocks += &format!(":DOOR_{letter}\r\nCD \\GAME{letter}\r\nGAME C:\\SF\r\nGOTO LOOP\r\n");
    }
    write("SF/SFDOOR.MNU", menu.as_bytes());
    write(
        "SF/SF.BAT",
        format!(":LOOP\r\nCD \\SF\r\nSPITFIRE\r\n{ladder}GOTO END\r\n{blocks}:END\r\n").as_bytes(),
    );
    write("SF/DORINFO1.DEF", &Kind::DorInfo.write(&Call::default()).unwrap());
}

fn first_byte(board: &Board, setup: &DosboxSettings) -> Duration {
    let started = Instant::now();
    let plan = doors_to_test(board, &[], None).unwrap()[0].plan(board, 1).unwrap();
    let session = Session::start(board.clone(), plan, setup.clone(), || {});
    while !matches!(session.next_event(Duration::from_secs(60)).unwrap(), Event::Output(_)) {}
    started.elapsed()
}

/// The same door in a DOSBox with nothing but a mount and a serial port.
fn bare_first_byte(root: &Path) -> Duration {
    let (mut dosbox, mut line, started) = rig::bare_dosbox(root, "MOUNT C .\nC:\nCD \\GAMEA\nGAME C:\\SF");
    line.read_exact(&mut [0]).unwrap();
    let time = started.elapsed();
    dosbox.kill().unwrap();
    dosbox.wait().unwrap();
    time
}
