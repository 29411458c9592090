//! Doors on a board that has grown for years: checking it, editing it, and the memory that a long SF.BAT takes.
//! It needs ../shared.

#![allow(clippy::unwrap_used)]

mod rig;
mod timing;

use std::path::Path;
use std::time::Duration;

use doorwright::board::disk::OpenedBoard;
use doorwright::board::{Board, BoardPath, Change, History};
use doorwright::doctor;
use doorwright::software::spitfire;
use doorwright::software::{DoorEdit, DoorId, NewDoor, Scope};
use timing::median_of;

const CHECK_BUDGET: Duration = Duration::from_millis(30);
const LONG_LIST_BUDGET: Duration = Duration::from_millis(300);
const FRAME_BUDGET: Duration = Duration::from_millis(16);
const MEMORY_BUDGET_MB: f64 = 20.0;

fn main() {
    // First, while the process has not yet held more for anything else.
    let megabytes = megabytes_to_check(2900);
    println!("checking an SF.BAT of 2,900 SET lines: {megabytes:.1} MB");

    let grown = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/boards/grown");
    let check = median_of(21, || doctor::examine(&OpenedBoard::open(&grown).unwrap().board).len());
    println!("opening and checking the grown board: {check:.1?}");

    let long_list = synchronet_with_doors(500);
    let check_long = median_of(21, || {
        let mut opened = OpenedBoard::open(long_list.path()).unwrap();
        opened.load_software_files();
        assert_eq!((opened.board.every_door().len(), doctor::examine(&opened.board).len()), (500, 0));
    });
    println!("opening and checking a Synchronet of 500 doors and 4 nodes: {check_long:.1?}");

    let board = OpenedBoard::open(&grown).unwrap().board;
    let mut slowest = Duration::ZERO;
    for (name, edit) in edits() {
        let time = median_of(21, || {
            // A revision of its own, so that nothing is left over from the last round.
            let mut board =
                board.with(&Change::default().write(&BoardPath::new("NEW.TXT"), Vec::new())).unwrap();
            let change = spitfire::edit(&board, &BoardPath::new("SF"), &edit, Scope::default()).unwrap();
            History::default().apply(&mut board, &change).unwrap();
            assert!(change.files().any(|(path, _)| path.dos_name().ends_with(".CLR")));
        });
        println!("{name}, with the screens: {time:.1?}");
        slowest = slowest.max(time);
    }
    assert!(check <= CHECK_BUDGET && slowest <= FRAME_BUDGET && megabytes <= MEMORY_BUDGET_MB);
    assert!(check_long <= LONG_LIST_BUDGET);
}

/// Each door is a DOS program with a config, in a folder of its own.
fn synchronet_with_doors(count: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| rig::write(folder.path(), path, text);
    let mut list: String = (0..10).map(|section| format!("[sec:S{section}]\n")).collect();
    for door in 0..count {
        list += &format!(
            "[prog:S{}:G{door}]\nname=Game {door}\ntype=3\ncmd=game game.cfg /n%#\nstartup_dir=../xtrn/g{door}/\n",
            door % 10
        );
        write(&format!("xtrn/g{door}/GAME.EXE"), "MZ");
        write(&format!("xtrn/g{door}/GAME.CFG"), "D:\\DOOR.SYS\r\nLong List BBS\r\n");
    }
    write("ctrl/xtrn.ini", &list);
    write("ctrl/main.ini", "[node_dir]\n1=../node1/\n2=../node2/\n3=../node3/\n4=../node4/\n");
    write("ctrl/sbbs.ini", "[BBS]\nUseDOSemu=true\n");
    write("exec/sbbs", "");
    folder
}

fn edits() -> [(&'static str, DoorEdit); 4] {
    let letter = |letter: &str| DoorId::Listed(letter.to_owned());
    let commands = vec![r"CD\DOORS\HUNT".to_owned(), "HUNT %NODE%".to_owned()];
    let add = DoorEdit::Add(NewDoor::new("Word Hunt", "10".into(), commands));
    [
        ("removing the first door", DoorEdit::Remove(letter("A"))),
        ("moving the last door to the top", DoorEdit::Move(letter("W"), letter("A"))),
        ("renaming a door", DoorEdit::Title(letter("F"), "The Arena".to_owned())),
        ("adding a door", add),
    ]
}

/// How far the process's peak memory rises, with half of the lines above SPITFIRE and half in a door.
fn megabytes_to_check(lines: usize) -> f64 {
    let sets = |name: &str| {
        (0..lines / 2).map(|line| format!("SET {name}{line}=C:\\DOORS\\GAME{line}\r\n")).collect::<String>()
    };
    let batch = format!(
        "{}:LOOP\r\nSPITFIRE\r\nIF ERRORLEVEL 40 GOTO DOOR_A\r\nGOTO LOOP\r\n:DOOR_A\r\n{}GAME\r\nGOTO LOOP\r\n",
        sets("TOP"),
        sets("DOOR")
    );
    let peak = || rig::megabytes(std::process::id(), "VmHWM:");
    let before = peak();
    doctor::examine(&Board::from_files(&[("SF/SF.BAT", batch.as_str()), ("SF/SFDOOR.MNU", "Game,10\r\n")]));
    peak() - before
}
