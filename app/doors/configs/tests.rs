use doorwright_formats::trivia::config::{self};

use super::*;
use crate::board::FileGroup;
use crate::games::test_configs::trivia_config;
use crate::software::DoorId;

fn trivia_board(name: &str, drop_folder: &str) -> Board {
    use config::Setting::{DropFolder, SysopName};
    let config = trivia_config(&[(DropFolder, drop_folder), (SysopName, "Sample Sysop")]);
    let menu = || b"Trivia,10\r\n".to_vec();
    Board::from_files(&[(name, config.to_bytes()), ("SF/SFDOOR.MNU", menu()), ("SFB/SFDOOR.MNU", menu())])
}

fn configs(board: &Board, kind: &str, folder: &str) -> DoorConfigs {
    DoorConfigs::new(board, board.door_kinds().get(kind).unwrap(), &BoardPath::new(folder))
}

fn with_node(board: &Board) -> Board {
    board.with(&configs(board, "trivia", "T").add_node(board).unwrap()).unwrap()
}

fn drop_folders(board: &Board) -> Vec<String> {
    let first_line =
        |file: &ConfigFile| format!("{} {}", file.path.name(), file.values(board).unwrap()[0].text);
    configs(board, "trivia", "T").files.iter().map(first_line).collect()
}

fn text(board: &Board, change: Result<Change, Refusal>, path: &str) -> String {
    String::from_utf8(board.with(&change.unwrap()).unwrap().bytes(&BoardPath::new(path)).unwrap().to_vec())
        .unwrap()
}

#[test]
fn a_single_node_becomes_two_and_keeps_the_config_that_running_batch_files_use() {
    let board = with_node(&trivia_board("T/BSTRIV.CFG", r"C:\SF\"));
    assert_eq!(drop_folders(&board), [r"BSTRIV.CFG C:\SF\", r"BSTRIV1.CFG C:\SF\", r"BSTRIV2.CFG C:\SFB\"]);
}

#[test]
fn new_nodes_follow_a_numbered_folder_up_to_the_fourth() {
    let board = with_node(&with_node(&with_node(&trivia_board("T/BSTRIV1.CFG", r"C:\SF\NODE1\"))));
    assert_eq!(drop_folders(&board)[3], r"BSTRIV4.CFG C:\SF\NODE4\");
    assert!(configs(&board, "trivia", "T").add_node(&board).is_err());
}

#[test]
fn a_created_config_reads_the_drop_file_of_the_node_with_its_number() {
    let board = Board::from_files(&[("SF1/SFDOOR.MNU", ""), ("SF3/SFDOOR.MNU", ""), ("SF4/SFDOOR.MNU", "")]);
    let config = text(&board, configs(&board, "lord", "LORD").create(&board, Some(3)), "LORD/NODE3.DAT");
    assert!(config.contains(r"C:\SF3"), "{config}");
}

#[test]
fn any_config_but_the_last_can_be_removed() {
    let board = with_node(&trivia_board("T/BSTRIV1.CFG", r"C:\SF\"));
    let board = board.with(&configs(&board, "trivia", "T").remove_node(&board, Some(1)).unwrap()).unwrap();
    assert_eq!(drop_folders(&board), [r"BSTRIV2.CFG C:\SFB\"]);
    assert!(configs(&board, "trivia", "T").remove_node(&board, Some(2)).is_err());
}

#[test]
fn a_created_config_takes_its_names_from_the_other_door() {
    let board = trivia_board("T/BSTRIV.CFG", r"C:\SF\");
    assert_eq!(
        text(&board, configs(&board, "guppy", "SG").create(&board, None), "SG/SUPERG.CFG"),
        "C:\\SG\\PCBOARD.SYS\r\nMy BBS\r\nSample\r\nSysop\r\n100000\r\n0\r\n"
    );
}

#[test]
fn every_built_in_kind_can_create_configs_that_pass_its_own_checks() {
    let board = trivia_board("T/BSTRIV.CFG", r"C:\SF\");
    for kind in board.door_kinds().all() {
        let board = board.with(&configs(&board, &kind.id, "NEW").create(&board, Some(1)).unwrap()).unwrap();
        let made = configs(&board, &kind.id, "NEW");
        assert_eq!(made.missing(Some(1)), [""; 0]);
        for file in &made.files {
            assert_eq!(file.coded_problems(&board).unwrap_or_default(), []);
            for value in file.values(&board).unwrap() {
                assert_eq!(value.setting.fault(&value.text), None, "{}", file.path);
            }
        }
    }
}

#[test]
fn allowing_ties_spells_out_a_blank_break_the_bank() {
    let board = Board::from_files(&[("SG/SUPERG.CFG", "PCBOARD.SYS\nA\nB\nC\n")]);
    let file = configs(&board, "guppy", "SG").files.remove(0);
    let ties = file.described().settings.iter().find(|setting| setting.name == "ties").unwrap();
    assert_eq!(
        text(&board, file.set(&board, ties, "1"), "SG/SUPERG.CFG"),
        "PCBOARD.SYS\nA\nB\nC\n100000\n1\n"
    );
}

#[test]
fn an_unknown_doors_files_and_values_are_found_from_its_commands() {
    let batch = ":LOOP\r\nSPITFIRE\r\nIF ERRORLEVEL 3 GOTO DOOR_A\r\nGOTO END\r\n\
                 :DOOR_A\r\nCD \\FISH\r\nFISH /CPOND1.DAT\r\nGOTO LOOP\r\n:END\r\n";
    let board = Board::from_files(&[
        ("SF/SF.BAT", batch),
        ("SF/SFDOOR.MNU", "Fishing,10\r\n"),
        ("FISH/FISH.EXE", "MZ\0"),
        ("FISH/POND1.DAT", "C:\\OLD\\DOOR.SYS  ;drop\r\n12\r\n"),
        ("FISH/BAIT.CFG", "\0\0\0"),
        ("FISH/FISH.DOC", "Cast."),
        ("FISH/ART/LAKE.ANS", "~"),
    ]);
    let door = DoorFiles::of_door(&board, &DoorId::Listed("A".into()), 1).unwrap();
    let files: Vec<_> = door.files.iter().map(|file| (file.path.name(), file.group)).collect();
    use FileGroup::*;
    let expected = [
        ("POND1.DAT", Config),
        ("LAKE.ANS", Screen),
        ("FISH.DOC", Document),
        ("FISH.EXE", Program),
        ("BAIT.CFG", Other),
    ];
    assert_eq!(files, expected.map(|(name, group)| (name.to_owned(), group)));

    let file = DoorConfigs::of_door(&board, &door).files.remove(0);
    let [setting] = file.described().settings.as_slice() else { panic!("{file:?}") };
    let mended = "C:\\SF\\DOOR.SYS  ;drop\r\n12\r\n";
    assert_eq!(text(&board, file.set(&board, setting, r"C:\SF\DOOR.SYS"), "FISH/POND1.DAT"), mended);
}

#[test]
fn an_edit_and_an_outside_one_merge_by_line_number() {
    use crate::board::{Content, FileKind, History, Update};
    let path = BoardPath::new("AXE/NODE1.CFG");
    let mut board = Board::from_files(&[("AXE/AXE.EXE", ""), ("AXE/NODE1.CFG", "0\n0\n1\n0\n")]);
    let mut history = History::default();
    history.apply(&mut board, &Change::new("").write(&path, b"0\n1\n0\n0\n".to_vec())).unwrap();
    let content = Content::Read { bytes: Arc::new(b"0\n0\n1\n7\n".to_vec()), modified: None };
    history.absorb(
        &mut board,
        Update { files: vec![(path.clone(), FileKind::Other, content)], ..Update::default() },
    );
    assert_eq!(**board.bytes(&path).unwrap(), b"0\n1\n0\n7\n");
}

#[test]
fn a_new_node_does_not_take_the_port_of_the_one_it_is_copied_from() {
    let board = Board::from_files(&[("L/LORD.EXE", ""), ("L/NODE1.DAT", "BBSDROP C:\\N1\nCOMPORT 1\n")]);
    let added = configs(&board, "lord", "L").add_node(&board);
    assert_eq!(text(&board, added, "L/NODE2.DAT"), "BBSDROP C:\\N2\n;COMPORT 1\n");
}

#[test]
fn without_spitfire_the_board_softwares_own_folder_is_not_a_door() {
    let names = [
        "PCB/PCBOARD.EXE",
        "PCB/BOARD.BAT",
        "OTHER/RARE.EXE",
        "OTHER/RUN.BAT",
        "OTHER/DOORS/GOLF/GOLF.EXE",
        "OTHER/DOORS/GOLF/GO.BAT",
    ];
    let board = Board::from_files(&names.map(|name| (name, "")));
    let doors: Vec<_> = board.every_door().into_iter().map(|(door, _)| door.id).collect();
    assert_eq!(doors, [DoorId::Folder(BoardPath::new("OTHER/DOORS/GOLF"))]);
}
