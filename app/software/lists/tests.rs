use crate::board::{Board, BoardPath};
use crate::software::{DoorEdit, DoorId, NewDoor, Runner, Scope, Start};

const XTRN: &str = "[sec:GAMES]\n\tname=Games\n[prog:GAMES:DARTS]\n\tname=Darts\n\tars=DOS AND LEVEL 20\n\ttype=3\n\
                    \tsettings=0x1\n\tcmd=darts /n%# %f\n\tstartup_dir=../xtrn/darts/\n";

fn board(files: &[(&str, &str)]) -> Board {
    let mut board = Board::from_files(files);
    board.follow_software_drives();
    board
}

fn synchronet(uses_dosemu: bool) -> Board {
    board(&[
        ("ctrl/xtrn.ini", XTRN),
        ("ctrl/main.ini", "name=Dunes\n[node_dir]\n1=../node1/\n2=../node2/\n"),
        ("ctrl/sbbs.ini", &format!("[BBS]\nUseDOSemu={uses_dosemu}\n")),
        ("exec/sbbs", ""),
        ("xtrn/darts/DARTS.EXE", ""),
        ("xtrn/maze/MAZE.EXE", ""),
    ])
}

fn mystic_menu(code: &str, data: &str) -> String {
    let numbers = "0\n".repeat(10);
    format!(
        "Doors\n\n\n00000\n1\n\n\n\n\n0\n0\n\n\n\n(1) Darts\n\n\n1\n\n100\n0\n0\n0\n1\n\n\n{numbers}1\n{code}\n\n{data}\n0\n\n\n"
    )
}

fn edited(board: &Board, edit: DoorEdit) -> Board {
    board.with(&board.software().edit(board, &board.nodes()[0], &edit, Scope::default()).unwrap()).unwrap()
}

fn id(name: &str) -> DoorId {
    DoorId::Listed(name.to_owned())
}

fn start(board: &Board, door: &str, node: u8) -> Start {
    board.start_on(&id(door), node).unwrap()
}

fn text(board: &Board, path: &str) -> String {
    String::from_utf8(board.read(&BoardPath::new(path)).unwrap().to_vec()).unwrap()
}

fn add(title: &str, commands: &[&str]) -> DoorEdit {
    let commands = commands.iter().map(|line| (*line).to_owned()).collect();
    DoorEdit::Add(NewDoor::new(title, "0".into(), commands))
}

#[test]
fn a_synchronet_door_starts_on_dosemus_drives() {
    let start = start(&synchronet(true), "DARTS", 2);
    assert_eq!(start.script, [r"darts /n2 D:\DOOR.SYS"]);
    assert_eq!((start.folder().to_string().as_str(), start.runner), (r"E:\DARTS", Runner::Dos));
    assert_eq!(start.node.environment.variable("SBBSNNUM"), Some("2"));
}

#[test]
fn on_windows_it_starts_on_the_computers_own() {
    let board =
        board(&[("sbbs/ctrl/xtrn.ini", XTRN), ("sbbs/exec/sbbs.exe", ""), ("sbbs/xtrn/darts/DARTS.EXE", "")]);
    assert_eq!(start(&board, "DARTS", 1).script, [r"darts /n1 C:\SBBS\NODE1\DOOR.SYS"]);
}

#[test]
fn a_new_door_is_launched_only_where_the_board_has_no_dos() {
    let maze = || add("Maze", &["E:", r"CD\MAZE", r"COPY {drop_folder}\DOOR.SYS .", "MAZE {node}"]);
    let with_dos = edited(&synchronet(true), maze());
    assert!(
        text(&with_dos, "ctrl/xtrn.ini")
            .contains("\tcmd=RUNDOOR.BAT %# %n\n\tclean_cmd=\n\tstartup_dir=../xtrn/maze/\n")
    );
    assert!(text(&with_dos, "xtrn/maze/RUNDOOR.BAT").ends_with("COPY %2DOOR.SYS .\r\nMAZE %1\r\n"));
    assert_eq!(with_dos.every_door()[1].0.commands, ["COPY %nDOOR.SYS .", "MAZE %#"]);

    let without = edited(&synchronet(false), maze());
    assert!(text(&without, "ctrl/xtrn.ini").contains(" door launch %k.. MAZE --node %# --drop-file %f\n"));
    let launched = start(&without, "MAZE", 2);
    assert_eq!(
        (launched.runner, launched.script),
        (Runner::Launcher, vec![r"COPY D:\DOOR.SYS .".into(), "MAZE 2".into()])
    );
    assert!(edited(&without, DoorEdit::Remove(id("MAZE"))).settings().launch.is_empty());
}

#[test]
fn a_door_runs_the_same_command_whoever_runs_it() {
    let board = synchronet(false);
    assert!(board.software().problems(&board)[0].1.message.contains("UseDOSemu"));
    let launched = edited(&board, DoorEdit::Runner(id("DARTS"), Runner::Launcher));
    assert_eq!(launched.software().problems(&launched), []);
    assert!(text(&launched, "ctrl/xtrn.ini").contains("\tars=LEVEL 20\n\ttype=3\n\tsettings=0x104805\n"));
    assert_eq!(start(&launched, "DARTS", 2).script.last().unwrap(), r"darts /n2 D:\DOOR.SYS");
    let back = edited(&launched, DoorEdit::Runner(id("DARTS"), Runner::Dos));
    assert_eq!(start(&back, "DARTS", 2).script, [r"darts /n2 D:\DOOR.SYS"]);
}

#[test]
fn a_closed_door_gets_its_rule_back_as_it_was_written() {
    let closed = edited(&synchronet(true), DoorEdit::Close(id("DARTS")));
    assert!(text(&closed, "ctrl/xtrn.ini").contains("ars=LEVEL 99\n"));
    let reopened = edited(
        &edited(&closed, DoorEdit::Title(id("DARTS"), "Arrows".into())),
        DoorEdit::Reopen(id("DARTS")),
    );
    assert_eq!(text(&reopened, "ctrl/xtrn.ini"), XTRN.replace("=Darts", "=Arrows"));
}

#[test]
fn mystic_on_windows_runs_a_new_door_as_it_runs_its_others() {
    let menu = mystic_menu("DD", r"c:\mystic\nf.bat /N%3 /H%0 c:\mystic\doors\darts\darts.exe %3");
    let files = [
        ("mystic/mystic.dat", ""),
        ("mystic/mystic.exe", ""),
        ("mystic/themes/default/menus/doors.mnu", &menu),
        ("mystic/doors/darts/DARTS.EXE", ""),
    ];
    let board =
        edited(&board(&files), add("More Darts", &[r"CD\MYSTIC\DOORS\DARTS", "DARTS /X {drop_folder}"]));
    assert_eq!(start(&board, "1", 1).folder().to_string(), r"C:\MYSTIC\DOORS\DARTS");
    assert_eq!(
        board.every_door()[1].0.commands,
        [r"c:\mystic\nf.bat /N%3 /H%0 C:\MYSTIC\DOORS\DARTS\RUNDOOR.BAT %3 %P"]
    );
    assert_eq!(start(&board, "2", 1).what_it_runs().unwrap(), "DARTS");
}

#[test]
fn a_key_that_two_menus_use_needs_its_menu() {
    let [one, other] = [mystic_menu("DD", "./darts"), mystic_menu("GX", "darts")];
    let board = board(&[("mystic.dat", ""), ("menus/doors.mnu", &one), ("menus/games.mnu", &other)]);
    let named = |text| board.software().door_id(&board, text).map_err(|why| why.to_string());
    assert_eq!(named("1").unwrap_err(), "Several doors are called 1. Say which: doors:1, games:1.");
    assert_eq!(named("GAMES:1"), Ok(id("games:1")));
    assert_eq!(start(&board, "games:1", 1).runner, Runner::Other("a script"));
}

#[test]
fn pcboard_14_has_each_batch_file_in_its_own_folder() {
    let board = board(&[
        ("PCB/MAIN/DOORS.DAT", "DARTS,,10\r\n"),
        ("PCB/DARTS", "DARTS\r\nBOARD\r\n"),
        ("MAZE/MAZE.EXE", ""),
    ]);
    assert_eq!(start(&board, "DARTS", 1).script, ["DARTS", "GOTO PCB_BACK", ":PCB_BACK"]);
    let board = edited(&board, add("The Great Maze", &[r"CD\MAZE", r"MAZE {drop_folder}\PCBOARD.SYS"]));
    let board = edited(&board, DoorEdit::Title(id("DARTS"), "Arrows".into()));
    assert_eq!(text(&board, "PCB/MAIN/DOORS.DAT"), "ARROWS,,10\r\nMAZE,,0\r\n");
    assert!(text(&board, "PCB/MAZE").ends_with("MAZE C:\\PCB\\PCBOARD.SYS\r\nC:\r\nCD\\PCB\r\nBOARD\r\n"));
    assert!(board.exists(&BoardPath::new("PCB/ARROWS")) && !board.exists(&BoardPath::new("PCB/DARTS")));
}

#[test]
fn a_door_that_was_given_to_the_launcher_while_closed_reopens_without_asking_for_dos() {
    let closed = edited(&synchronet(false), DoorEdit::Close(id("DARTS")));
    let launched = edited(&closed, DoorEdit::Runner(id("DARTS"), Runner::Launcher));
    assert!(
        text(&edited(&launched, DoorEdit::Reopen(id("DARTS"))), "ctrl/xtrn.ini").contains("ars=LEVEL 20\n")
    );
}
