//! An SF.BAT that has grown for years: a mailer, two nodes, headings, and no guard above the doors.

use super::*;

const GROWN: &str = r"@echo off
rem usage: SF 1 or SF 2
set NODE=%1
if not %NODE%==1 goto loop
:mailer
cd\fd
fd
if errorlevel 100 goto caller
goto mailer
:caller
cd\sf
spitfire 38400
goto ladder
:back
c:
:loop
cd\sf
spitfire
:ladder
if errorlevel 50 goto mailer
if errorlevel 43 goto door_d
if errorlevel 42 goto darts
if errorlevel 41 goto door_b
if errorlevel 40 goto door_a
goto end

rem ==== THE DOORS ====
rem -- Door A: Chess Club --
:door_a
chess %NODE%
goto loop

rem -- Door B: The Golf Links --
:door_b
golf
goto back

rem -- Door C: Darts --
:darts
darts
goto back

rem -- Door D: Shell --
:door_d
doorway
goto back

:toss
toss
goto mailer
:end
";

#[test]
fn a_label_that_names_a_game_among_letters_needs_no_confirming() {
    assert_eq!(wiring(GROWN, 4).proposal(), None);
    assert!(wiring(&GROWN.replace("door_b", "golf"), 4).proposal().is_some());
}

fn titled(text: &str, titles: &str) -> Wiring {
    let menu: String = titles.split('|').map(|title| format!("{title},10\r\n")).collect();
    Wiring::read(&batch(text), &Menu::parse(menu.as_bytes()), &LetterMap::new()).unwrap()
}

const TITLES: &str = "Chess Club|The Golf Links|Darts|Shell";

#[test]
fn a_new_door_is_headed_and_returns_as_the_others_do() {
    let after = text(add(&titled(GROWN, &format!("{TITLES}|Tag > You")), 'E', &["D:", "TAG"]));
    assert!(
        after.contains("\n\nrem -- Door E: Tag   You --\n:door_e\nD:\nTAG\ngoto back\n\n:toss"),
        "{after}"
    );
    assert!(after.contains("errorlevel 45 goto back\nif errorlevel 44 goto door_e\n"), "{after}");
}

#[test]
fn a_new_door_goes_back_to_its_own_nodes_folder() {
    let file = LETTERED.replace(":LOOP\nCD\\SF\n", "CD\\SF%1\n:LOOP\n");
    assert!(text(add(&wiring(&file, 4), 'D', &[r"CD\GOLF", "GOLF"])).contains("GOLF\nCD\\SF%1\nGOTO LOOP"));
}

#[test]
fn errorlevels_that_fall_into_a_door_return_to_the_board_after_any_edit_of_the_ladder() {
    let before = titled(GROWN, TITLES);
    assert!(before.stray_problems()[0].message.contains("errorlevel 44 to 49, DOS starts Shell"));
    let edits = [before.move_door(key('D'), key('A')), before.remove_door(key('B')), before.return_strays()];
    for (rewrite, doors) in edits.into_iter().zip([4, 3, 4]) {
        assert!(rewrite.as_ref().unwrap().notes.concat().contains("44 to 49, DOS would have started Shell"));
        let after = text(rewrite);
        assert_eq!([44, 49].map(|level| programs(&after, level).len()), [0, 0], "{after}");
        assert_eq!(programs(&after, 50), programs(GROWN, 50));
        assert!(wiring(&after, doors).stray_problems().is_empty() && !after.contains("KEPT"), "{after}");
    }
}

#[test]
fn errorlevels_that_an_earlier_release_kept_wired_to_a_door_return_too() {
    let kept = GROWN.replace("if errorlevel 43", "if errorlevel 44 goto KEPT1\nif errorlevel 43");
    let after = text(wiring(&kept.replace(":door_d", ":KEPT1\n:door_d"), 4).move_door(key('A'), key('B')));
    assert!(programs(&after, 44).is_empty() && !after.contains("KEPT"), "{after}");
}

#[test]
fn a_removed_doors_heading_goes_with_it() {
    let after = text(titled(GROWN, TITLES).remove_door(key('A')));
    assert!(
        after.contains("THE DOORS") && !after.contains("Chess") && after.contains("Door A: The Golf"),
        "{after}"
    );
}

#[test]
fn blocks_follow_a_menu_that_lost_or_gained_a_line() {
    let runs = |text: &str| {
        [40, 41, 42, 43, 44, 45].map(|level| programs(text, level).concat().replace(r"C:\SF>", ""))
    };
    let lost = titled(GROWN, "Chess Club|Darts|Shell").realign(&['A', 'C', 'D'].map(Letter::from_char));
    assert_eq!(runs(&text(lost)), ["chess %NODE%", "darts", "doorway", "", "", ""]);
    let gained =
        titled(GROWN, &format!("New|{TITLES}")).realign(&['?', 'A', 'B', 'C', 'D'].map(Letter::from_char));
    assert_eq!(runs(&text(gained)), ["", "chess %NODE%", "golf", "darts", "doorway", ""]);
}

#[test]
fn the_node_is_found_in_a_variable_or_an_argument_but_not_in_a_speed() {
    let words = |text: &str| batch(text).node_words();
    assert_eq!(words(GROWN)[0], "%NODE%");
    assert_eq!(Vec::from_iter(batch(GROWN).nodes_mentioned("%NODE%")), [1, 2]);
    assert_eq!(words("SPITFIRE\nGAME /N%1"), ["%1"]);
    assert_eq!(words("SET WHO=%1\nSPITFIRE\nGAME %WHO%"), ["%WHO%"]);
    for text in ["SPITFIRE %1\nGAME", "SET BAUD=%1\nGAME %BAUD%", "IF %1==LOCAL GOTO X\nGAME %1"] {
        assert_eq!(words(text), [""; 0], "{text}");
    }
}
