//! Finding a board's nodes, and adding one.

use doorwright::board::Board;
use doorwright::board::disk::OpenedBoard;
use doorwright::software::Node;

use crate::scratch::{Scratch, run};
use crate::window_harness::WindowHarness;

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

fn nodes(board: &Scratch) -> Vec<Node> {
    OpenedBoard::open(board.root()).unwrap().board.nodes().to_vec()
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
        .map(|node| format!("{} {} {}", node.number, node.home, node.work_folder.unwrap()))
        .collect();
    assert_eq!(found, ["3 TWO WK", "7 SF WK"]);
    assert_eq!(OpenedBoard::open(board.root()).unwrap().board.sysop_name().as_deref(), Some("Ann"));
    run(&board, "menu list . --node 3").ok().prints("Other");
    run(&board, "menu list . --node 1").refused("3 in TWO, 7 in SF");
}

#[test]
fn a_node_of_a_shared_batch_file_gets_a_file_that_starts_it_and_its_doors_configs() {
    let board = board("SET NODE=%1", "GAME GAME%NODE%.CFG");
    run(&board, "menu add-node .").ok().says("Left to do in SPITFIRE");
    assert!(board.text("SF/NODE2.BAT").ends_with("SF 2\r\n"));
    assert_eq!(board.read("GAME/GAME2.CFG"), board.read("GAME/GAME1.CFG"));
    let numbers: Vec<_> = nodes(&board).iter().map(|node| node.environment.expand("%NODE%")).collect();
    assert_eq!(numbers, ["1", "2"]);
}

#[test]
fn a_node_with_its_own_folder_gets_renumbered_copies() {
    let board = board("SET NODE=1", r"GAME GAME1.CFG /N1 /PC:\SF");
    run(&board, "menu add-node .").ok();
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
    run(&board, "menu close . A").ok();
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
    run(&board, r"menu set . A --run CD\GAME --run 'play 1' --run 'IF EXIST X X.BAT' --run GAME").ok();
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
    run(&board, "menu add-node .").ok();
    assert_eq!(board.text("GAME/TW202.CFG"), "100\r\n");
}

#[test]
fn commands_for_all_nodes_name_each_nodes_own_config() {
    let board = board("", "GAME GAME1.CFG");
    run(&board, "menu add-node .").ok();
    let command = "GAME game1.cfg node1.cfg MAP1.CFG";
    board.run(&["menu", "set", ".", "A", "--all-nodes", "--run", r"CD\GAME", "--run", command]).ok();
    assert!(board.text("SF2/SF.BAT").contains("GAME game2.cfg node2.cfg MAP1.CFG"));
}

/// Three nodes of one SF.BAT, of which the second lacks the door's config.
fn lacking_a_config() -> Scratch {
    let board = board("SET NODE=%1", "GAME GAME%NODE%.CFG");
    for _ in 0..2 {
        run(&board, "menu add-node .").ok();
    }
    std::fs::remove_file(board.path("GAME/GAME2.CFG")).unwrap();
    board
}

#[test]
fn commands_name_the_config_that_a_node_lacks_and_report_a_shared_folder_once() {
    let board = lacking_a_config();
    run(&board, "door config . A --node 2").refused("has no GAME2.CFG");
    run(&board, "door config . A --node 3").ok();
    let report = run(&board, "check .").prints("Nodes 1, 2 and 3 all run").out;
    assert_eq!(report.matches("nodes-share-drop-file").count(), 1);
}

#[test]
fn the_page_shows_what_a_door_lacks_on_each_node_of_a_shared_batch_file() {
    let mut window = WindowHarness::open(lacking_a_config()).on("Doors");
    window.assert_shows("Game  (node 2)");
    window.click_each(&["Node", "Node 2"]);
    window.assert_shows("Game  (no GAME2.CFG)");
    window.click_each(&["Node", "Node 3"]);
    assert!(!window.shows("Game  ("));
}

#[test]
fn with_ten_folders_each_node_has_its_folders_number() {
    let board = board("", "GAME");
    for node in 2..=10 {
        let batch = board.text("SF/SF.BAT").replace(r"\SF", &format!(r"\SF{node}"));
        board.write(&format!("SF{node}/SF.BAT"), batch);
        board.write(&format!("SF{node}/SFDOOR.MNU"), board.read("SF/SFDOOR.MNU"));
    }
    for (node, title) in [("2", "Two"), ("10", "Ten")] {
        board.run(&["menu", "set", ".", "A", "--node", node, "--title", title]).ok();
        assert!(board.text(&format!("SF{node}/SFDOOR.MNU")).starts_with(title));
    }
    let opened = OpenedBoard::open(board.root()).unwrap().board;
    let plan = doorwright::doors::test::doors_to_test(&opened, &[], Some(10)).unwrap()[0].plan(&opened, 10);
    assert_eq!(plan.unwrap().call.node, 10);
}

#[test]
fn a_drop_files_name_that_grows_too_long_on_node_ten_is_reported() {
    let board = board("SET NODE=%1", r"GAME C:\SF\DORINFO%NODE%.DEF");
    board.write("SF/NODE9.BAT", "CD\\SF\r\nSF 9\r\n");
    assert!(!run(&board, "check .").out.contains("8.3"));
    board.write("SF/NODE10.BAT", "CD\\SF\r\nSF 10\r\n");
    run(&board, "check .").prints("DORINFO10.DEF is not an 8.3 name");
}

#[test]
fn a_new_node_is_renumbered_where_that_is_sure_and_the_rest_is_shown() {
    let commands =
        "CALL VOTE.BAT 1\r\nCOPY\t\\SF\\CHAIN.TXT .\r\nCOPY C:\\SF\\*.DEF\r\nGAME 4 1 C:\\SF\\GAME.LOG";
    let board = board("SET TASK=1", commands);
    board.write("GAME/VOTE.BAT", "COPY C:\\SF\\DOOR.SYS\r\nVOTER %1\r\n");
    let said = run(&board, "menu add-node .").ok().err;
    let copy = board.text("SF2/SF.BAT");
    for line in [
        "SET TASK=2",
        "CALL VOTE.BAT 2",
        "COPY\t\\SF2\\CHAIN.TXT .",
        r"COPY C:\SF2\*.DEF",
        r"GAME 4 1 C:\SF\GAME.LOG",
    ] {
        assert!(copy.contains(line), "{line} is not in {copy}");
    }
    let left: Vec<_> = said.lines().filter(|line| line.contains("Not renumbered")).collect();
    assert!(
        matches!(left[..], [called, own] if called.contains("GAME/VOTE.BAT line 1") && own.contains("GAME 4 1")),
        "{said}"
    );
}

#[test]
fn a_new_node_copies_the_chosen_node_and_its_configs_get_its_folder_and_port() {
    let board = board("", "CD\\LORD\r\nCALL START.BAT 1");
    board.write("LORD/LORD.EXE", "");
    board.write("LORD/START.BAT", "LORD %1\r\n");
    for node in [1, 3] {
        board.write(&format!("LORD/NODE{node}.DAT"), "BBSDROP C:\\SF\\\r\nCOMPORT 1\r\n");
    }
    run(&board, "menu add-node . --port 2").ok();
    run(&board, "menu set . A --node 2 --title Second").ok();
    run(&board, "menu add-node . --from 2 --port 4").ok();
    assert!(board.text("SF3/SFDOOR.MNU").starts_with("Second"));
    assert!(board.text("SF3/SF.BAT").contains("START.BAT 3"));
    assert_eq!(board.text("LORD/NODE2.DAT"), "BBSDROP C:\\SF2\\\r\nCOMPORT 2\r\n");
    assert_eq!(board.text("LORD/NODE3.DAT"), "BBSDROP C:\\SF3\\\r\nCOMPORT 4\r\n");
}

#[test]
fn the_window_asks_for_the_port_and_fills_in_a_typed_doors_node() {
    let mut window = WindowHarness::open(board("", "GAME")).on("Doors");
    window.click_each(&["Node", "Add a node", "COM port", "COM3"]);
    window.assert_shows("port (COM3)");
    window.click_each(&["Add the node", "Node", "Both nodes", "Add a door", "Type in a door"]);
    for (label, text) in
        [("Door's title", "darts"), ("Folder", r"C:\GAME"), ("Command", "DARTS {node} {drop_folder}")]
    {
        window.fill(label, text);
    }
    window.click("Add to the menu");
    assert!(window.text("SF/SF.BAT").contains("DARTS 1 C:\\SF\r\n"));
    assert!(window.text("SF2/SF.BAT").contains("DARTS 2 C:\\SF2\r\n"));
}

/// Two nodes, with a door of these files installed in C:\MOAT.
fn two_nodes_with_moat(files: &[(&str, &[u8])]) -> Scratch {
    let (board, download) = (board("", "GAME"), Scratch::of(files));
    run(&board, "menu add-node .").ok();
    let archive = download.path("").display().to_string();
    run(&board, &format!(r"door install . '{archive}' --access 10 --folder C:\MOAT --no-test")).ok();
    assert!(!run(&board, "check .").out.contains("nodes-share-drop-file"));
    board
}

#[test]
fn nodes_that_copy_their_drop_files_to_one_door_take_turns() {
    let board =
        two_nodes_with_moat(&[("MOAT.EXE", b"MZ"), ("MOAT.DOC", b"It reads DOOR.SYS from its own folder.")]);
    assert!(board.text("SF2/SF.BAT").contains("CALL ONEUSER.BAT 2 C:\\SF2\r\n"));
    let guard = board.text("MOAT/ONEUSER.BAT");
    assert!(guard.contains("GOTO DONE\r\nECHO In use> C:\\MOAT\\NODE%1.USE\r\nCOPY %2\\DOOR.SYS"));
}

#[test]
fn nodes_take_turns_when_the_doors_own_batch_file_copies_the_drop_file() {
    let batch = b"CD \\BBS\\MOAT\r\nCOPY \\BBS\\DOOR.SYS\r\nMOAT\r\n";
    let board = two_nodes_with_moat(&[("MOAT.EXE", b"MZ"), ("RUNMOAT.BAT", batch)]);
    assert!(board.text("SF2/SF.BAT").contains("SET DROP=C:\\SF2\r\nCALL ONEUSER.BAT 2"));
    assert!(board.text("MOAT/ONEUSER.BAT").contains(".USE\r\nCALL RUNMOAT.BAT"));
}

#[test]
fn a_new_node_replaces_no_batch_file_that_is_already_in_its_folder() {
    let board = board("", "GAME");
    board.write("SF/SFMAIN.BAT", "ONE");
    board.write("SF2/SFMAIN.BAT", "TWO");
    run(&board, "menu add-node .").refused("SF2/SFMAIN.BAT: ");
}

#[test]
fn the_end_of_an_sf_bat_leads_back_to_the_board_only_if_it_has_no_loop() {
    let board = board("", "GAME");
    let leads_back = || {
        let opened = OpenedBoard::open(board.root()).unwrap().board;
        let doors = doorwright::doors::test::doors_to_test(&opened, &[], None).unwrap();
        doors[0].plan(&opened, 1).unwrap().leads_back
    };
    board.replace("SF/SF.BAT", "GOTO LOOP", "GOTO END");
    board.write("SF/SF.BAT", board.text("SF/SF.BAT").replacen("41 GOTO END", "41 GOTO LOOP", 1));
    assert!(!leads_back());
    board.write("SF/SF.BAT", board.text("SF/SF.BAT").replace(":LOOP\r\n", "").replace("LOOP", "END"));
    board.write("SF/RUN.BAT", ":TOP\r\nCALL SF\r\nGOTO TOP\r\n");
    assert!(leads_back());
}
