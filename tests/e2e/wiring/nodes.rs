//! Finding a board's nodes, and adding one.

use doorwright::board::Board;
use doorwright::board::disk::OpenedBoard;
use doorwright::software::spitfire::SpitfireNode;

use crate::scratch::Scratch;

fn batch(top: &str, command: &str) -> String {
    let ladder = "IF ERRORLEVEL 41 GOTO END\nIF ERRORLEVEL 40 GOTO DOOR_A\nGOTO END";
    format!("{top}\n:LOOP\nCD \\SF\nSPITFIRE\n{ladder}\n:DOOR_A\nCD\\GAME\n{command}\nGOTO LOOP\n:END\n")
        .replace('\n', "\r\n")
}

fn board(top: &str, command: &str) -> Scratch {
    Scratch::of(&[
        ("SF/SF.BAT", batch(top, command).as_bytes()),
        ("SF/SFDOOR.MNU", b"Game,SEC>=10\r\n"),
        ("GAME/GAME.EXE", b""),
        ("GAME/GAME1.CFG", b"C:\\SF\\DOOR.SYS\r\n100\r\n"),
    ])
}

fn node_file(number: u8) -> Vec<u8> {
    let mut bytes = vec![0; 512];
    bytes[18..25].copy_from_slice(b"\x06C:\\WK\\");
    bytes[194] = number;
    bytes
}

fn nodes(board: &Scratch) -> Vec<SpitfireNode> {
    SpitfireNode::all(&OpenedBoard::open(board.root()).unwrap().board)
}

#[test]
fn spitfires_own_files_give_the_numbers_the_work_folder_and_the_sysop() {
    let board = board("", "GAME");
    let mut system = vec![0; 256];
    system[92..96].copy_from_slice(b"\x03Ann");
    board.write("WK/SFSYSTEM.DAT", system);
    board.write("WK/SFUSERS.DAT", "");
    board.write("SF/SFNODE.DAT", node_file(7));
    board.write("TWO/SFNODE.DAT", node_file(3));
    board.write("TWO/SFDOOR.MNU", "Other,1\r\n");
    let found: Vec<_> = nodes(&board)
        .into_iter()
        .map(|node| format!("{} {} {} {}", node.number, node.folder, node.work_folder, node.sysop.unwrap()))
        .collect();
    assert_eq!(found, ["3 TWO WK Ann", "7 SF WK Ann"]);
    assert!(board.run(&["menu", "list", ".", "--node", "3"]).ok().out.contains("Other"));
    board.run(&["menu", "list", ".", "--node", "1"]).refused("3 in TWO, 7 in SF");
}

#[test]
fn a_node_of_a_shared_batch_file_gets_a_file_that_starts_it_and_its_doors_configs() {
    let board = board("SET NODE=%1", "GAME GAME%NODE%.CFG");
    assert!(board.run(&["menu", "add-node", "."]).ok().err.contains("Left to do in SPITFIRE"));
    assert!(board.text("SF/NODE2.BAT").ends_with("SF 2\r\n"));
    assert_eq!(board.read("GAME/GAME2.CFG"), board.read("GAME/GAME1.CFG"));
    assert_eq!(
        nodes(&board).iter().map(|node| node.environment.expand("%NODE%")).collect::<Vec<_>>(),
        ["1", "2"]
    );
}

#[test]
fn a_node_with_its_own_folder_gets_renumbered_copies() {
    let board = board("SET NODE=1", r"GAME GAME1.CFG /N1 /PC:\SF");
    board.run(&["menu", "add-node", "."]).ok();
    assert_eq!(
        board.text("SF2/SF.BAT"),
        batch("SET NODE=2", r"GAME GAME2.CFG /N2 /PC:\SF").replace(r"\SF", r"\SF2")
    );
    assert_eq!(board.text("GAME/GAME2.CFG"), "C:\\SF2\\DOOR.SYS\r\n100\r\n");
    assert_eq!(board.read("SF2/SFDOOR.MNU"), board.read("SF/SFDOOR.MNU"));
}

#[test]
fn a_door_closed_on_one_node_reopens_on_a_copy_of_that_node() {
    let board = board("", "GAME");
    board.run(&["menu", "close", ".", "A"]).ok();
    board.write("SF2/SFDOOR.MNU", board.read("SF/SFDOOR.MNU"));
    for home in ["SF", "SF2"] {
        board.run(&["menu", "reopen", ".", "A", "--in", home]).ok();
        assert_eq!(board.text(&format!("{home}/SFDOOR.MNU")), "Game,SEC>=10\r\n");
    }
}

#[test]
fn a_batch_file_gets_its_call_with_or_without_its_extension() {
    let board = board("", "GAME");
    board.write("GAME/PLAY.BAT", "GAME\r\n");
    board
        .run(&[
            "menu",
            "set",
            ".",
            "A",
            "--run",
            r"CD\GAME",
            "--run",
            "play 1",
            "--run",
            "IF EXIST X X.BAT",
            "--run",
            "GAME",
        ])
        .ok();
    assert!(board.text("SF/SF.BAT").contains("CALL play 1\r\nIF EXIST X CALL X.BAT\r\nGAME\r\n"));
}

#[test]
fn the_board_is_not_named_after_a_doors_sample_config() {
    let name = |command: &str, drop_file: &str| {
        let config = format!("{drop_file}\r\nPond BBS\r\n");
        Board::from_files(&[("SF/SF.BAT", batch("", command)), ("GUPPY/SUPERG.CFG", config)]).name()
    };
    assert_eq!(name(r"CD\GUPPY", r"C:\SF\PCBOARD.SYS"), "Pond BBS");
    assert_eq!([name("GAME", r"C:\SF\PCBOARD.SYS"), name(r"CD\GUPPY", r"C:\PCB\PCBOARD.SYS")], ["board"; 2]);
}

#[test]
fn a_new_node_gets_a_config_whose_name_has_other_digits_too() {
    let board = board("SET NODE=%1", "GAME TW20%NODE%.CFG");
    board.write("GAME/TW201.CFG", "100\r\n");
    board.run(&["menu", "add-node", "."]).ok();
    assert_eq!(board.text("GAME/TW202.CFG"), "100\r\n");
}

#[test]
fn commands_for_all_nodes_name_each_nodes_own_config() {
    let board = board("", "GAME GAME1.CFG");
    board.run(&["menu", "add-node", "."]).ok();
    let command = "GAME game1.cfg node1.cfg MAP1.CFG";
    board.run(&["menu", "set", ".", "A", "--all-nodes", "--run", r"CD\GAME", "--run", command]).ok();
    assert!(board.text("SF2/SF.BAT").contains("GAME game2.cfg node2.cfg MAP1.CFG"));
}

/// Three nodes of one SF.BAT, of which the second lacks the door's config.
fn lacking_a_config() -> Scratch {
    let board = board("SET NODE=%1", "GAME GAME%NODE%.CFG");
    for _ in 0..2 {
        board.run(&["menu", "add-node", "."]).ok();
    }
    std::fs::remove_file(board.path("GAME/GAME2.CFG")).unwrap();
    board
}

#[test]
fn commands_name_the_config_that_a_node_lacks_and_report_a_shared_folder_once() {
    let board = lacking_a_config();
    board.run(&["door", "config", ".", "A", "--node", "2"]).refused("has no GAME2.CFG");
    board.run(&["door", "config", ".", "A", "--node", "3"]).ok();
    let report = board.run(&["check", "."]).out;
    assert!(report.contains("Nodes 1, 2 and 3 all run"), "{report}");
    assert_eq!(report.matches("nodes-share-drop-file").count(), 1);
}

#[test]
fn the_page_shows_what_a_door_lacks_on_each_node_of_a_shared_batch_file() {
    let mut window = crate::window_harness::WindowHarness::open(lacking_a_config());
    window.go("Doors");
    window.assert_shows("Game  (node 2)");
    window.click("Node");
    window.click("Node 2");
    window.assert_shows("Game  (no GAME2.CFG)");
    window.click("Node");
    window.click("Node 3");
    assert!(!window.shows("Game  ("));
}
