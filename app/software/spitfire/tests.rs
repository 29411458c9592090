use doorwright_formats::spitfire::menu::Letter;

use super::*;

const BATCH: &str = ":LOOP\nCD\\SF\nSPITFIRE\nIF ERRORLEVEL 42 GOTO END\nIF ERRORLEVEL 41 GOTO DOOR_B\n\
                     IF ERRORLEVEL 40 GOTO DOOR_A\nGOTO END\n:DOOR_A\nTRIVIA 1\nGOTO LOOP\n:DOOR_B\nDARTS C:\\SF\\\nGOTO LOOP\n:END\n";
const MENU: &str = "Trivia,SEC>=10\nDarts,SEC<=50\n";
const ALL_NODES: Scope = Scope { menu_only: false, keep_screens: false, all_nodes: true };

fn key(letter: char) -> Letter {
    Letter::from_char(letter).unwrap()
}

fn home() -> BoardPath {
    BoardPath::new("SF")
}

fn one_node(batch: &str) -> Board {
    Board::from_files(&[("SF/SF.BAT", batch), ("SF/SFDOOR.MNU", MENU)])
}

fn two_nodes(second_menu: &str) -> Board {
    let second = BATCH.replace("\\SF", "\\SF2").replace("TRIVIA 1", "TRIVIA 2");
    Board::from_files(&[
        ("SF/SF.BAT", BATCH),
        ("SF/SFDOOR.MNU", MENU),
        ("SF2/SF.BAT", &second),
        ("SF2/SFDOOR.MNU", second_menu),
    ])
}

fn after(board: &Board, edits: &[DoorEdit], scope: Scope) -> Board {
    edits
        .iter()
        .fold(board.clone(), |board, one| board.with(&edit(&board, &home(), one, scope).unwrap()).unwrap())
}

fn add(commands: &[&str], errorlevel: Option<u8>) -> DoorEdit {
    let commands = commands.iter().map(|line| line.to_string()).collect();
    DoorEdit::Add(NewDoor { errorlevel, ..NewDoor::new("new game", "5".into(), commands) })
}

/// Each door as "title rule errorlevel: commands".
fn doors(board: &Board, folder: &str) -> Vec<String> {
    let home = SpitfireNode::read(board, &BoardPath::new(folder));
    let wiring = home.wiring.as_ref().unwrap();
    assert_eq!(wiring.proposal(), None);
    let describe = |door: &doorwright_formats::spitfire::menu::MenuLine| {
        let commands = wiring.block(door.letter).map(|block| block.commands.join("|")).unwrap_or_default();
        format!(
            "{} {} {}: {commands}",
            door.title,
            door.access.unwrap(),
            wiring.errorlevel(door.letter).unwrap()
        )
    };
    home.menu.doors().iter().map(describe).collect()
}

#[test]
fn a_closed_door_keeps_its_letter_and_reopens_with_its_rule_even_after_a_rename() {
    let closed = after(
        &one_node(BATCH),
        &[DoorEdit::Close(key('B').into()), DoorEdit::Close(key('B').into())],
        Scope::default(),
    );
    assert_eq!(doors(&closed, "SF")[1], r"Darts >=9999 41: DARTS C:\SF\");
    let open = after(
        &closed,
        &[DoorEdit::Title(key('B').into(), "arrows".into()), DoorEdit::Reopen(key('B').into())],
        Scope::default(),
    );
    assert_eq!(doors(&open, "SF")[1], r"Arrows <=50 41: DARTS C:\SF\");
    assert!(open.settings().folder(&home()).unwrap().closed_doors.is_empty());
}

#[test]
fn errorlevels_outlast_the_last_door() {
    let edits = [
        DoorEdit::Remove(key('A').into()),
        DoorEdit::Remove(key('A').into()),
        add(&["ONE"], None),
        add(&["TWO"], None),
    ];
    assert_eq!(
        doors(&after(&one_node(BATCH), &edits, Scope::default()), "SF"),
        ["New Game >=5 40: ONE", "New Game >=5 41: TWO"]
    );
}

#[test]
fn an_errorlevel_outside_the_pattern_is_remembered_and_another_doors_is_refused() {
    let board = one_node(BATCH);
    assert_eq!(
        doors(&after(&board, &[add(&["GO"], Some(7))], Scope::default()), "SF")[2],
        "New Game >=5 7: GO"
    );
    let declined = edit(&board, &home(), &add(&["GO"], Some(41)), Scope::default()).unwrap_err();
    assert!(declined.reason.to_string().contains("belongs to door B"));
}

#[test]
fn a_new_batch_file_asks_for_its_first_errorlevel() {
    let board = Board::from_files(&[("SF/SFDOOR.MNU", "")]);
    let board = board.with(&create_batch(&board, &home()).unwrap()).unwrap();
    let declined = edit(&board, &home(), &add(&["GO"], None), Scope::default()).unwrap_err();
    assert_eq!(declined.remedy, Remedy::GiveErrorlevel);
    let board = after(
        &board,
        &[add(&["ONE"], Some(40)), add(&["TWO"], Some(41)), add(&["SIX"], None)],
        Scope::default(),
    );
    assert_eq!(doors(&board, "SF"), ["New Game >=5 40: ONE", "New Game >=5 41: TWO", "New Game >=5 42: SIX"]);
}

#[test]
fn every_node_gets_its_own_folder_and_number() {
    let board =
        after(&two_nodes(MENU), &[add(&[r"COPY C:\SF\DOOR.SYS C:\SF\GAME", "TRIVIA 1"], None)], ALL_NODES);
    assert_eq!(doors(&board, "SF2")[2], r"New Game >=5 42: COPY C:\SF2\DOOR.SYS C:\SF\GAME|TRIVIA 2");
}

#[test]
fn another_nodes_door_is_found_by_its_title_or_left_alone() {
    let board = after(&two_nodes("Darts,1\nOther,2\n"), &[DoorEdit::Remove(key('B').into())], ALL_NODES);
    assert_eq!(doors(&board, "SF2"), [r"Other >=2 40: DARTS C:\SF2\"]);
    let change = edit(&board, &home(), &DoorEdit::Remove(key('A').into()), ALL_NODES).unwrap();
    assert!(
        change.warnings().contains(&"SF2 was left alone: its menu has no door called Trivia.".to_owned())
    );
}

#[test]
fn a_ladder_in_a_called_file_is_not_rewritten_blindly() {
    let board = Board::from_files(&[
        ("SF/SF.BAT", BATCH.replace("TRIVIA 1", "CALL PICK").as_str()),
        ("SF/SFDOOR.MNU", MENU),
        ("SF/PICK.BAT", "IF ERRORLEVEL 41 DARTS"),
    ]);
    let declined = edit(&board, &home(), &DoorEdit::Move(key('A').into(), key('B').into()), Scope::default())
        .unwrap_err();
    assert_eq!(declined.remedy, Remedy::MenuOnly);
}

#[test]
fn a_map_that_the_labels_contradict_is_confirmed_with_a_warning() {
    let warnings = |pairs: &[(char, u8)]| {
        let map = pairs.iter().map(|(letter, level)| (key(*letter), *level)).collect();
        confirm_map(&one_node(BATCH), &home(), &map).unwrap().warnings().join(" ")
    };
    assert!(
        warnings(&[('A', 41), ('B', 42)])
            .contains("DOOR_A has errorlevel 40, but this map gives door A errorlevel 41")
    );
    assert_eq!(warnings(&[('A', 40), ('B', 41)]), "");
}

#[test]
fn doors_are_not_relettered_by_a_map_that_matches_none_of_the_blocks() {
    let board = one_node(&BATCH.replace("DOOR_A", "QUIZ").replace("DOOR_B", "DARTS"));
    let confirming = confirm_map(&board, &home(), &[(key('A'), 50), (key('B'), 51)].into()).unwrap();
    assert!(confirming.warnings()[0].contains("errorlevel 50, but SF/SF.BAT has no commands"));
    let board = board.with(&confirming).unwrap();
    for one in [DoorEdit::Remove(key('A').into()), DoorEdit::Move(key('B').into(), key('A').into())] {
        let declined = edit(&board, &home(), &one, Scope::default()).unwrap_err();
        assert!(declined.reason.to_string().contains("Confirm the letter map again"), "{declined:?}");
    }
}

#[test]
fn a_new_door_whose_errorlevel_is_taken_asks_for_another() {
    let batch = BATCH.replace("42 GOTO END", "43 GOTO END\nIF ERRORLEVEL 42 GOTO MAIL");
    let board = one_node(&batch.replace(":END", ":MAIL\nTOSS\nGOTO LOOP\n:END"));
    let declined = edit(&board, &home(), &add(&["CHESS"], None), Scope::default()).unwrap_err();
    assert!(declined.reason.to_string().contains("but that errorlevel already runs MAIL"));
    assert_eq!(declined.remedy, Remedy::GiveErrorlevel);
    let board = after(&board, &[add(&["CHESS"], Some(50))], Scope::default());
    assert!(doors(&board, "SF")[2].ends_with("50: CHESS"), "{:?}", doors(&board, "SF"));
}
