//! Doors stay with their commands when the files change outside Doorwright.

use doorwright::board::disk::OpenedBoard;
use doorwright::board::{Board, BoardPath, Content, FileKind, History, Keep, Update};
use doorwright::software::spitfire::{self, SpitfireNode};
use doorwright::software::{DoorEdit, DoorId, NewDoor, Scope};

use crate::scratch::{Scratch, run};
use crate::window_harness::WindowHarness;

/// Four doors with nothing in their blocks to tell them by, unless `programs` does.
fn board_of(programs: [&str; 4]) -> Scratch {
    let board = crate::real_doors::door_test::board_with(&programs);
    board.replace("SF/SF.BAT", "SPITFIRE\r\n", "SPITFIRE\r\nIF ERRORLEVEL 44 GOTO END\r\n");
    write_menu(&board, "Chess Darts Golf Poker");
    board
}

const PLAIN: [&str; 4] = ["P1", "P2", "P3", "P4"];

fn write_menu(board: &Scratch, titles: &str) {
    let menu: String = titles.split(' ').map(|title| format!("{title},SEC>=10\r\n")).collect();
    board.write("SF/SFDOOR.MNU", menu);
}

fn doors_of(board: &Board) -> String {
    let home = SpitfireNode::read(board, &BoardPath::new("SF"));
    let door = |door: &doorwright_formats::spitfire::menu::MenuLine| {
        let start = board.start_on(&door.letter.into(), home.node.number).ok();
        format!("{}={}", door.title, start.and_then(|start| start.what_it_runs()).unwrap_or_default())
    };
    home.menu.doors().iter().map(door).collect::<Vec<_>>().join(" ")
}

fn saved_doors(board: &Scratch) -> String {
    doors_of(&OpenedBoard::open(board.root()).unwrap().board)
}

fn crossed(board: &Scratch) -> Option<String> {
    let found =
        run(board, "check . --json").rows().into_iter().find(|finding| finding["rule"] == "doors-crossed");
    found.map(|finding| finding["message"].as_str().unwrap().to_owned())
}

#[test]
fn a_menu_edited_elsewhere_is_an_error_that_only_realign_mends() {
    for (menu, wrong, mended) in [
        ("Chess Golf Poker", "B, Golf, runs Darts; C, Poker, runs Golf", "Chess=P1 Golf=P3 Poker=P4"),
        (
            "Poker Darts Golf Chess",
            "A, Poker, runs Chess; D, Chess, runs Poker",
            "Poker=P4 Darts=P2 Golf=P3 Chess=P1",
        ),
        ("Chess New Darts Golf Poker", "E, Poker, runs no game", "Chess=P1 New= Darts=P2 Golf=P3 Poker=P4"),
        ("Darts Putting Poker", "B, Putting, runs Darts", "Darts=P2 Putting=P3 Poker=P4"),
    ] {
        let board = board_of(PLAIN);
        run(&board, "menu set . A --access >=5").ok();
        write_menu(&board, menu);
        assert!(crossed(&board).unwrap().contains(wrong), "{:?}", crossed(&board));
        let batch = board.read("SF/SF.BAT");
        assert_eq!(run(&board, "check . --fix").code, 1);
        run(&board, "menu remove . B").refused("Realign");
        assert_eq!(board.read("SF/SF.BAT"), batch);
        run(&board, "menu realign .").ok();
        assert_eq!((saved_doors(&board).as_str(), crossed(&board)), (mended, None));
    }
}

#[test]
fn before_the_first_save_the_programs_names_tell_and_the_sysop_can_overrule_them() {
    let board = board_of(["CHESS", "DARTS", "P3", "POKER"]);
    assert_eq!(crossed(&board), None);
    write_menu(&board, "Darts Golf Poker");
    run(&board, "menu realign .").ok();
    assert_eq!(saved_doors(&board), "Darts=DARTS Golf=P3 Poker=POKER");
    write_menu(&board, "Poker Golf Darts");
    run(&board, "menu realign . --accept").ok();
    assert_eq!((saved_doors(&board).as_str(), crossed(&board)), ("Poker=DARTS Golf=P3 Darts=POKER", None));
}

#[test]
fn a_door_that_cannot_be_placed_stops_the_realigning() {
    let board = board_of(["CHESS", "P2", "P3", "POKER"]);
    write_menu(&board, "Chess Golf Poker");
    run(&board, "menu realign .").refused("cannot tell which commands belong to door B");
}

fn edit(board: &Board, edit: &DoorEdit) -> doorwright::board::Change {
    spitfire::edit(board, &BoardPath::new("SF"), edit, Scope::default()).unwrap()
}

#[test]
fn the_loser_of_a_race_makes_its_edit_again() {
    let board = board_of(PLAIN);
    let mut slow = OpenedBoard::open(board.root()).unwrap();
    let add = DoorEdit::Add(NewDoor::new("New", "5".into(), vec!["P5".into()]));
    slow.apply(&edit(&slow.board, &add)).unwrap();
    run(&board, "menu remove . B").ok();
    assert_eq!(slow.save().unwrap().replayed.as_deref(), Some("Added New as door D"));
    assert_eq!(saved_doors(&board), "Chess=P1 Golf=P3 Poker=P4 New=P5");

    slow.apply(&edit(&slow.board, &DoorEdit::Remove(DoorId::Listed("B".into())))).unwrap();
    run(&board, "menu remove . B").ok();
    assert!(slow.save().is_err());
    assert_eq!(saved_doors(&board), "Chess=P1 Poker=P4 New=P5");
}

/// A board with an unsaved edit, which is told of the disk's files one at a time.
fn edited_while(unsaved: &DoorEdit, outside: impl Fn(&Scratch)) -> (Board, History) {
    let disk = board_of(PLAIN);
    let (mut board, mut history) = (OpenedBoard::open(disk.root()).unwrap().board, History::default());
    let change = edit(&board, unsaved);
    history.apply(&mut board, &change).unwrap();
    outside(&disk);
    let names = ["SF/SFDOOR.MNU", "SF/SF.BAT", ".doorwright/board.toml"];
    for name in names.into_iter().filter(|name| disk.path(name).exists()) {
        let (path, content) =
            (BoardPath::new(name), Content::Read { bytes: disk.read(name).into(), modified: None });
        let mut update = Update::default();
        update.files.push((path.clone(), FileKind::by_name(&path).unwrap(), content));
        history.absorb(&mut board, update);
    }
    (board, history)
}

/// With Poker moved to A, while a command runs.
fn moved_while(command: &str) -> (Board, History) {
    let unsaved = DoorEdit::Move(DoorId::Listed("D".into()), DoorId::Listed("A".into()));
    edited_while(&unsaved, |disk| drop(run(disk, command).ok()))
}

#[test]
fn an_unsaved_move_is_made_again_on_the_new_files_and_can_still_be_undone() {
    let (mut board, mut history) = moved_while("menu remove . B");
    assert_eq!((doors_of(&board).as_str(), board.clashes().len()), ("Poker=P4 Chess=P1 Golf=P3", 0));
    history.undo(&mut board).unwrap();
    assert_eq!((doors_of(&board).as_str(), board.unsaved().count()), ("Chess=P1 Golf=P3 Poker=P4", 0));
}

#[test]
fn a_move_that_cannot_be_made_again_is_kept_or_dropped_whole() {
    for (keep, doors) in
        [(Keep::Disk, "Chess=P1 Darts=P2 Golf=P3"), (Keep::Mine, "Poker=P4 Chess=P1 Darts=P2 Golf=P3")]
    {
        let (mut board, mut history) = moved_while("menu remove . D");
        let clash = board.clashes().remove(0);
        history.resolve(&mut board, &clash.path, keep).unwrap();
        assert_eq!((doors_of(&board).as_str(), board.clashes().len()), (doors, 0));
    }
}

#[test]
fn keeping_my_title_keeps_the_outside_edits_to_other_doors() {
    let rename = DoorEdit::Title(DoorId::Listed("B".into()), "Arrows".to_owned());
    let (mut board, mut history) = edited_while(&rename, |disk| write_menu(disk, "Chess Bullseye Golf Stud"));
    let menu = BoardPath::new("SF/SFDOOR.MNU");
    assert!(!board.clashes().is_empty());
    history.resolve(&mut board, &menu, Keep::Mine).unwrap();
    assert_eq!(doors_of(&board), "Chess=P1 Arrows=P2 Golf=P3 Stud=P4");
    history.undo(&mut board).unwrap();
    assert_eq!(doors_of(&board), "Chess=P1 Bullseye=P2 Golf=P3 Stud=P4");
}

#[test]
fn restoring_a_move_keeps_an_outside_edit_to_the_moved_door() {
    let board = board_of(PLAIN);
    run(&board, "menu move . D A").ok();
    write_menu(&board, "Stud Chess Darts Golf");
    run(&board, "restore .").ok();
    assert_eq!(saved_doors(&board), "Chess=P1 Darts=P2 Golf=P3 Stud=P4");
}

#[test]
fn a_restore_that_would_lose_an_outside_edit_needs_the_sysops_word() {
    let board = board_of(PLAIN);
    run(&board, "menu move . D A").ok();
    write_menu(&board, "Poker Chess Darts Golf Bingo");
    run(&board, "restore .").refused("--discard-outside-edits");
    assert!(board.text("SF/SFDOOR.MNU").contains("Bingo"));
    let mut window = WindowHarness::open(board).on("Backups");
    window.assert_shows("restoring cannot keep that edit");
    window.click("Restore, and give up that edit");
    assert!(!window.text("SF/SFDOOR.MNU").contains("Bingo"));
    run(&window.disk, "restore . --discard-outside-edits").ok();
    assert_eq!(saved_doors(&window.disk), "Chess=P1 Darts=P2 Golf=P3 Poker=P4");
}

#[test]
fn one_button_on_the_doors_page_realigns_and_another_adds_a_node() {
    let board = board_of(["CHESS", "DARTS", "GOLF", "POKER"]);
    write_menu(&board, "Chess Golf Poker");
    let mut window = WindowHarness::open(board).on("Doors");
    window.assert_shows("wrong game from 2 doors");
    window.assert_shows("Golf  (wrong game)");
    window.click("Realign");
    window.assert_shows("It returns to the board at :LOOP");
    window.click_each(&["Node", "Add a node", "Add the node"]);
    window.save();
    assert_eq!(saved_doors(&window.disk), "Chess=CHESS Golf=GOLF Poker=POKER");
    assert_eq!(window.disk.read("SF2/SFDOOR.MNU"), window.disk.read("SF/SFDOOR.MNU"));
}

#[test]
fn the_map_that_is_offered_does_not_bend_to_a_menu_edited_elsewhere() {
    let games = ["CHESS", "DARTS", "GOLF", "POKER"];
    let board = board_of(games);
    let by_game =
        |batch: String, (letter, game): (char, &str)| batch.replace(&format!("DOOR_{letter}"), game);
    board.write("SF/SF.BAT", "ABCD".chars().zip(games).fold(board.text("SF/SF.BAT"), by_game));
    write_menu(&board, "Chess Golf Poker");
    assert_eq!(run(&board, "menu map .").ok().out.trim(), "A=40 B=41 C=42");
    run(&board, "check .").prints("guessed: A=40 B=41 C=42");
}

#[test]
fn labels_with_the_sysops_own_word_for_a_door_need_no_confirming() {
    for prefix in ["DR", "GAME_", "RUN"] {
        let board = board_of(PLAIN);
        board.replace("SF/SF.BAT", "DOOR_", prefix);
        run(&board, "menu remove . B").ok();
        run(&board, "menu move . A C").ok();
        assert_eq!(saved_doors(&board), "Golf=P3 Poker=P4 Chess=P1");
    }
}

#[test]
fn saving_the_batch_file_as_text_remembers_the_commands_and_adds_no_step_to_undo() {
    let mut window = WindowHarness::open(board_of(PLAIN));
    let before = window.text("SF/SF.BAT");
    window.pick_from_palette("Edit SF.BAT as text");
    window.fill("Text of SF.BAT", &before.replace("P3", "P9").replace('\r', ""));
    window.save();
    window.undo();
    assert_eq!(window.text("SF/SF.BAT"), before);
    write_menu(&window.disk, "Chess Golf Poker");
    assert!(crossed(&window.disk).unwrap().contains("B, Golf, runs Darts"));
}
