use doorwright_formats::{Severity, cp437};

use super::*;
use crate::doctor;

const BATCH: &str = ":LOOP\r\nCD\\SF\r\nSPITFIRE\r\nIF ERRORLEVEL 41 GOTO END\r\nIF ERRORLEVEL 40 GOTO DOOR_A\r\nGOTO END\r\n\
                     :DOOR_A\r\nCHESS\r\nGOTO LOOP\r\n:END\r\n";

fn board() -> Board {
    let second = BATCH.replace("\\SF", "\\SF2");
    let menu = "Chess,10\r\n";
    Board::from_files(&[
        ("SF/SF.BAT", BATCH),
        ("SF/SFDOOR.MNU", menu),
        ("SF2/SF.BAT", &second),
        ("SF2/SFDOOR.MNU", menu),
    ])
}

fn attempt(board: &Board, folder: &str, door: Door) -> Result<Change, Declined> {
    let setup = Setup {
        title: "a game".into(),
        access: "30".parse().unwrap(),
        folder: folder.into(),
        errorlevel: None,
        door,
    };
    set_up(board, &BoardPath::new("SF"), &setup, Scope::default())
}

fn healthy(change: &Change) -> Board {
    let board = board().with(change).unwrap();
    let errors: Vec<_> =
        doctor::examine(&board).into_iter().filter(|one| one.severity == Severity::Error).collect();
    assert!(errors.is_empty(), "{errors:#?}");
    board
}

fn text(board: &Board, path: &str) -> String {
    cp437::decode(board.bytes(&BoardPath::new(path)).unwrap()).replace("\r\n", "|")
}

fn trivia(drop_folders: &[&str]) -> Door {
    Door::Trivia(Trivia {
        drop_folders: drop_folders.iter().map(|folder| folder.to_string()).collect(),
        drop_file: "DOOR.SYS".into(),
        sysop_name: "Sample Sysop".into(),
        board_name: "Test BBS".into(),
        bulletin_folder: String::new(),
    })
}

#[test]
fn trivia_on_one_node_gets_its_config_batch_file_menu_line_and_block() {
    let board = healthy(&attempt(&board(), r"c:\doors\triv", trivia(&[r"C:\SF"])).unwrap());
    assert!(
        text(&board, "DOORS/TRIV/BSTRIV.CFG").starts_with(r"C:\SF\|DOOR.SYS|N|0|3|10|Sample Sysop|Test BBS|")
    );
    assert_eq!(text(&board, "DOORS/TRIV/BSTRIV.BAT"), r"@ECHO OFF|C:|CD\DOORS\TRIV|TRIVIA|C:|CD\SF|");
    assert_eq!(text(&board, "SF/SFDOOR.MNU"), "Chess,10|A Game,30|");
    assert!(text(&board, "SF/SF.BAT").contains(r":DOOR_B|C:|CD\DOORS\TRIV|CALL BSTRIV.BAT|GOTO LOOP"));
    assert_eq!(text(&board, "SF2/SFDOOR.MNU"), "Chess,10|");
}

#[test]
fn trivia_on_several_nodes_starts_each_with_its_own_number() {
    let change = attempt(&board(), r"C:\TRIV", trivia(&[r"C:\SF", r"C:\SF2", r"C:\SF3"])).unwrap();
    assert!(change.warnings().join(" ").contains("no SPITFIRE folder for node 3"));
    let board = healthy(&change);
    assert!(text(&board, "TRIV/BSTRIV3.CFG").starts_with(r"C:\SF3\|"));
    assert!(text(&board, "SF2/SF.BAT").contains("CALL BSTRIV.BAT 2|"));
    assert!(attempt(&board, r"C:\TRIV", trivia(&[r"C:\SF", r"C:\SF"])).is_err());
}

#[test]
fn a_config_that_is_there_is_kept_and_lends_its_categories() {
    let first = board().with(&attempt(&board(), r"C:\TRIV", trivia(&[r"C:\SF"])).unwrap()).unwrap();
    let named = text(&first, "TRIV/BSTRIV.CFG").replacen(".ASC||", ".ASC|Boats|", 1).replace('|', "\r\n");
    let first = first
        .with(
            &Change::default()
                .write(&BoardPath::new("TRIV/BSTRIV1.CFG"), named.clone().into_bytes())
                .delete(&BoardPath::new("TRIV/BSTRIV.CFG")),
        )
        .unwrap();
    let second = first.with(&attempt(&first, r"C:\TRIV", trivia(&[r"C:\NEW", r"C:\SF2"])).unwrap()).unwrap();
    assert_eq!(text(&second, "TRIV/BSTRIV1.CFG"), named.replace("\r\n", "|"));
    assert!(text(&second, "TRIV/BSTRIV2.CFG").contains("|Boats|"));
}

#[test]
fn guppy_gets_door_patchs_variables_the_converter_and_the_bulletins_copy() {
    let door = Door::Guppy(Guppy {
        drop_folders: vec![r"C:\SF".into(), r"C:\SF2".into()],
        sysop_name: "Sample Sysop".into(),
        board_name: "Test BBS".into(),
        door_patch_folder: r"C:\PATCH".into(),
        bulletin: r"C:\TEXT\BLT11".into(),
    });
    let change = attempt(&board(), r"C:\SG", door).unwrap();
    assert!(change.warnings().join(" ").contains("SUPERG,,30"));
    let board = healthy(&change);
    let game = r"SET DOORPCH=PCB|SET LIB=C:\PATCH|C:|CD\SG|SUPERG SUPERG2.CFG|IF EXIST BLT11 COPY BLT11 C:\TEXT\BLT11|";
    assert_eq!(text(&board, "SF2/SUPERG"), format!(r"@ECHO OFF|{game}C:|CD\SF2|BOARD|"));
    assert!(text(&board, "SF2/SF.BAT").contains(&format!(r"SFPCBDR /14 /P C:\SF2|{game}GOTO LOOP")));
    assert!(text(&board, "SG/SUPERG2.CFG").starts_with(r"C:\SF2\PCBOARD.SYS|Test BBS|Sample|Sysop|"));
}

#[test]
fn another_doors_batch_file_is_called_and_no_path_becomes_syntax() {
    let door = || Door::Other { command: "start.bat /n".into() };
    let board = healthy(&attempt(&board(), r"D:\GAME", door()).unwrap());
    assert!(text(&board, "SF/SF.BAT").contains(r"D:|CD\GAME|CALL start.bat /n|C:|GOTO LOOP"));
    for folder in [r"C:\%PATH%", r"C:\A B", r"C:\A>B", r"C:\A&B", "GAME", "/home/bbs", "C:\\A\nDEL"] {
        assert!(attempt(&board, folder, door()).is_err(), "{folder}");
    }
}
