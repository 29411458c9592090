//! The rules of `configs`, `door_dependencies` and `dos_files`.

use doorwright_formats::Category;
use doorwright_formats::trivia::config::Setting;

use super::{Finding, examine, fix_all};
use crate::board::{Board, BoardPath, Change};
use crate::games::test_configs::trivia_config;
use crate::games::trivia::setup;

const GUPPY: &str = "C:\\SG\\PCBOARD.SYS\r\nHill BBS\r\nSample\r\nSysop\r\n";

fn trivia(settings: &[(Setting, &str)], first_category: &str) -> Vec<u8> {
    let mut config = trivia_config(settings);
    config.set_category(Category::FIRST, first_category).unwrap();
    config.to_bytes()
}

fn found(board: &Board, rule: &str) -> Vec<Finding> {
    examine(board).into_iter().filter(|finding| finding.rule == rule).collect()
}

fn places(board: &Board, rule: &str) -> Vec<String> {
    found(board, rule).iter().map(Finding::place).collect()
}

fn fixed(board: &Board, path: &str) -> Vec<u8> {
    board.with(&fix_all(board).0).unwrap().bytes(&BoardPath::new(path)).unwrap().to_vec()
}

#[test]
fn the_node_that_differs_from_most_is_named_and_left_to_the_sysop() {
    let [space, maps] = ["Space", "Maps"].map(|name| trivia(&[], name));
    let board =
        Board::from_files(&[("T/BSTRIV1.CFG", &maps), ("T/BSTRIV2.CFG", &space), ("T/BSTRIV3.CFG", &space)]);
    assert_eq!(places(&board, "trivia-categories-differ"), ["T/BSTRIV1.CFG line 11"]);
    assert_eq!(fixed(&board, "T/BSTRIV1.CFG"), maps);
    assert_eq!(places(&board, "trivia-shared-drop-file"), ["T/BSTRIV2.CFG line 1", "T/BSTRIV3.CFG line 1"]);
}

#[test]
fn a_config_saved_by_a_modern_editor_is_made_fit_for_dos() {
    let modern = format!("\u{FEFF}{}\n1\n", GUPPY.replace("\r\n", "\n").replace("Hill", "Café"));
    let board = Board::from_files(&[("sg/superg.cfg", modern)]);
    assert_eq!(places(&board, "utf8-text"), ["sg/superg.cfg line 2"]);
    let dos =
        doorwright_formats::dos::cp437::encode(&(GUPPY.replace("Hill", "Café") + "100000\r\n1\r\n")).unwrap();
    assert_eq!(fixed(&board, "sg/superg.cfg"), dos);
}

#[test]
fn utf8_that_dos_lacks_is_reported_and_never_replaced() {
    let file = GUPPY.replace("Hill", "Łódź");
    let board = Board::from_files(&[("SG/SUPERG.CFG", &file)]);
    assert_eq!(places(&board, "utf8-text"), ["SG/SUPERG.CFG line 2"]);
    assert_eq!(fixed(&board, "SG/SUPERG.CFG"), file.as_bytes());
}

#[test]
fn line_drawing_that_is_utf8_by_chance_is_left_alone() {
    let board = Board::from_files(&[
        ("T/BSTRIV.CFG", trivia(&[], "Space").as_slice()),
        ("T/BSMENU.ANS", b"\xC3\xB4\r\n\xDA\xC4\xBF over\rdrawn\r\n"),
        ("T/BOX.BAT", b"ECHO \xDA\xBF\r\nECHO \xC4\xB4 Trivia\r\n"),
    ]);
    assert_eq!((places(&board, "utf8-text"), places(&board, "line-ends")), (vec![], vec![]));
}

#[test]
fn sf_bat_is_mended_above_the_line_that_is_running_only_on_a_stopped_board() {
    let top = ":LOOP\r\nSPITFIRE\r\n";
    let mends = |file: String| {
        let board = Board::from_files(&[("SF/SF.BAT", file)]);
        assert_eq!(fixed(&board, "SF/SF.BAT"), format!("{top}GOTO LOOP\r\n").as_bytes());
        super::fix_all_when(&board, crate::board::BoardState::Running).1.len()
    };
    assert_eq!(mends(format!("{top}GOTO LOOP\n")), 1);
    for file in [top.replace("\r\n", "\n"), format!("\u{FEFF}{top}")] {
        assert_eq!(mends(file + "GOTO LOOP\r\n"), 0);
    }
}

#[test]
fn names_matter_in_a_doors_folder_but_not_in_a_download_area() {
    let board = Board::from_files(&[
        ("SG/SUPERG.CFG", GUPPY),
        ("SG/superg.cfg", GUPPY),
        ("SG/start the game.bat", "SUPERG\r\n"),
        ("SG/my own notes.txt", ""),
        ("FILES/a long name.bat", "ECHO\n"),
        ("FILES/GAME.ZIP", ""),
        ("FILES/game.zip", ""),
    ]);
    assert_eq!(places(&board, "names-differ-in-case"), ["SG/superg.cfg"]);
    assert_eq!(places(&board, "dos-name"), ["SG/start the game.bat"]);
    assert_eq!(places(&board, "line-ends"), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_host_path_on_a_mapped_drive_becomes_its_dos_path() {
    let board = Board::from_files(&[("SG/SUPERG.CFG", GUPPY.replace(r"C:\SG\", "/board/sg/"))]);
    assert_eq!(fixed(&board, "SG/SUPERG.CFG"), GUPPY.as_bytes());
}

#[test]
fn a_missing_folder_is_reported_once_at_its_line() {
    let config = trivia(
        &[
            (Setting::DropFolder, r"C:\T\"),
            (Setting::AnsiBulletin, r"C:\B\S.ANS"),
            (Setting::AsciiBulletin, r"C:\B\S.ASC"),
        ],
        "Space",
    );
    assert_eq!(
        places(&Board::from_files(&[("T/BSTRIV.CFG", config)]), "config-folder-missing"),
        ["T/BSTRIV.CFG line 9"]
    );
}

#[test]
fn a_crash_is_reported_until_it_is_marked_as_seen() {
    let log = BoardPath::new("T/BSTRIVIA.ERR");
    let board = Board::from_files(&[
        ("T/BSTRIV.CFG", trivia(&[], "Space").as_slice()),
        ("T/BSTRIVIA.ERR", b"Error 53\r\n\x1A"),
    ]);
    assert_eq!(places(&board, "trivia-crashed"), ["T/BSTRIVIA.ERR line 1"]);
    let seen = board.with(&setup::mark_errors_seen(&board, &log).unwrap()).unwrap();
    assert_eq!(places(&seen, "trivia-crashed"), [""; 0]);
    let again = seen.with(&Change::new("").write(&log, b"Error 53\r\nError 62\r\n\x1A".to_vec())).unwrap();
    assert_eq!(setup::unseen_errors(&again, &log), [(2, "Error 62".to_owned())]);
}
