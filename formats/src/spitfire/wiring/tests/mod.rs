mod grown;

use super::*;
use crate::dos::batch::{Environment, Step, lay_out};

const LETTERED: &str = r"@ECHO OFF
:LOOP
CD\SF
SPITFIRE
IF ERRORLEVEL 43 GOTO END
IF ERRORLEVEL 42 GOTO DOOR_C
IF ERRORLEVEL 41 GOTO DOOR_B
IF ERRORLEVEL 40 GOTO DOOR_A
IF ERRORLEVEL 22 GOTO EVENT_A
GOTO END

:DOOR_A
CD\CHESS
CHESS
GOTO LOOP

:DOOR_B
CD\DARTS
DARTS /1
GOTO LOOP

:DOOR_C
CD\POKER
POKER
GOTO LOOP

:EVENT_A
CALL PACK.BAT
GOTO LOOP

:END
";

fn named_for_games() -> String {
    LETTERED.replace("DOOR_A", "CHESS").replace("DOOR_B", "Darts").replace("DOOR_C", "CARDROOM")
}

fn batch(text: &str) -> Batch {
    Batch::parse(text.replace('\n', "\r\n").as_bytes())
}

fn key(letter: char) -> Letter {
    Letter::from_char(letter).unwrap()
}

fn map(levels: &[u8]) -> LetterMap {
    Letter::all().zip(levels.iter().copied()).collect()
}

fn mapped(text: &str, doors: usize, levels: &[u8]) -> Wiring {
    Wiring::read(&batch(text), &Menu::parse(&b"Game,10\r\n".repeat(doors)), &map(levels)).unwrap()
}

fn wiring(text: &str, doors: usize) -> Wiring {
    mapped(text, doors, &[])
}

fn text(rewrite: Result<Rewrite, Invalid>) -> String {
    String::from_utf8(rewrite.unwrap().bytes).unwrap().replace("\r\n", "\n")
}

fn add(wiring: &Wiring, letter: char, commands: &[&str]) -> Result<Rewrite, Invalid> {
    let commands: Vec<_> = commands.iter().map(|command| command.to_string()).collect();
    wiring.add_block(key(letter), &commands, &r"C:\SF".parse().unwrap())
}

fn programs(text: &str, errorlevel: u8) -> Vec<String> {
    let home = Environment::default().in_folder(&r"C:\SF".parse().unwrap());
    let run = |step: Step| match step.command {
        Command::Run { program, arguments, .. } => Some(
            format!("{}>{program} {}", step.environment.folder()?, arguments.join(" ")).trim().to_owned(),
        ),
        _ => None,
    };
    batch(text).trace_errorlevel(errorlevel, home, &|_, _| None).steps.into_iter().filter_map(run).collect()
}

fn rules(text: &str, doors: usize) -> Vec<(&'static str, usize)> {
    let wiring = wiring(text, doors);
    let ladder = wiring.problems().into_iter().map(|(problem, _)| problem);
    let all = batch(text).problems().into_iter().chain(ladder).chain(wiring.menu_problems());
    all.map(|problem| (problem.rule, problem.line.unwrap())).collect()
}

fn repaired(text: &str) -> String {
    let (_, repair) = wiring(text, 3).problems().remove(0);
    String::from_utf8(repair.unwrap().bytes).unwrap().replace("\r\n", "\n")
}

#[test]
fn every_spelling_that_dos_takes_is_followed() {
    let file = " @rem x\n:Loop here\n@c:\\sf\\spitfire.exe %1\nif errorlevel==41 goto :Two\nIF ERRORLEVEL=40 IF NOT \
                ERRORLEVEL 41 GOTO one\ngoto loop\n: ONE\n:: note\nSET D=\\GAMES\ncd %d%\\ONE\nCD..\nLH /L:1 ONE/X > NUL\n\
                GOTO LOOP\n:two\nD:\nCD TWO\nCD C:\\ELSE\ncall TWO %D%";
    assert_eq!(programs(file, 40), [r"C:\GAMES>ONE /X"]);
    assert_eq!(programs(file, 200), [r"D:\TWO>TWO %D%"]);
    assert_eq!(programs(file, 39), [""; 0]);
}

#[test]
fn a_trace_follows_called_files_with_their_arguments_and_both_ways_of_an_open_condition() {
    let file = batch("SPITFIRE\nCALL GO 2\nIF EXIST X GOTO OTHER\nGO 3\nNEVER\n:OTHER\nLAST %N%");
    let find = |_: &Environment, program: &str| {
        (program == "GO").then(|| (r"C:\GO.BAT".parse().unwrap(), batch("SET N=%1\nIF %1==3 GAME %N%")))
    };
    let steps = file.trace_errorlevel(0, Environment::default(), &find).steps;
    let run = |step: &Step| match &step.command {
        Command::Run { program, arguments, .. } => {
            Some(format!("{program} {} {}", arguments.join(" "), step.conditional))
        }
        _ => None,
    };
    assert_eq!(
        steps.iter().filter_map(run).collect::<Vec<_>>(),
        ["GO 2 false", "GO 3 false", "GAME 3 false", "LAST 2 true"]
    );
}

#[test]
fn a_move_renames_lettered_labels_and_moves_no_byte() {
    let after = text(wiring(LETTERED, 3).move_door(key('C'), key('A')));
    let expected =
        LETTERED.replace(":DOOR_C", ":DOOR_a").replace(":DOOR_B", ":DOOR_C").replace(":DOOR_A", ":DOOR_B");
    assert_eq!(after, expected.replace("_a", "_A"));
}

#[test]
fn a_removal_takes_the_whole_block() {
    let after = text(wiring(LETTERED, 3).remove_door(key('B')));
    let expected = LETTERED
        .replace("42 GOTO DOOR_C", "42 GOTO END")
        .replace(":DOOR_B\nCD\\DARTS\nDARTS /1\nGOTO LOOP\n\n", "");
    assert_eq!(after, expected.replace(":DOOR_C", ":DOOR_B"));
}

#[test]
fn a_file_that_another_restarts_sends_stray_errorlevels_where_its_ladder_ends() {
    let restarted = LETTERED.replace(":LOOP\n", "").replace("GOTO LOOP", "GOTO END");
    let unguarded = restarted.replace("IF ERRORLEVEL 43 GOTO END\n", "");
    let ladder_end = |end: &str| unguarded.replacen("EVENT_A\nGOTO END\n", &format!("EVENT_A\n{end}"), 1);
    for (file, stray) in
        [(ladder_end("GOTO END\n"), ""), (ladder_end("BYE\nEXIT\n"), r"C:\SF>BYE"), (ladder_end(""), "")]
    {
        let runs = |after: &str| [40, 41, 43].map(|level| programs(after, level).concat());
        let moved = text(wiring(&file, 3).move_door(key('C'), key('A')));
        assert_eq!(runs(&moved), [r"C:\POKER>POKER", r"C:\CHESS>CHESS", stray], "{moved}");
        let removed = text(wiring(&file, 3).remove_door(key('B')));
        assert_eq!(runs(&removed), [r"C:\CHESS>CHESS", r"C:\POKER>POKER", stray], "{removed}");
    }
    assert!(text(add(&wiring(&unguarded, 4), 'D', &["GOLF"])).contains(":DOOR_D\nGOLF\nGOTO END\n"));
}

#[test]
fn a_new_door_continues_the_pattern_and_the_guard_moves_up() {
    let rewrite = add(&wiring(LETTERED, 4), 'D', &[r"CD\GOLF", "GOLF"]);
    assert_eq!(rewrite.as_ref().unwrap().notes, [""; 0]);
    let expected = LETTERED.replace("43 GOTO END", "44 GOTO END\nIF ERRORLEVEL 43 GOTO DOOR_D");
    let after = text(rewrite);
    assert_eq!(after, expected.replace(":EVENT_A", ":DOOR_D\nCD\\GOLF\nGOLF\nGOTO LOOP\n\n:EVENT_A"));
}

#[test]
fn a_new_block_goes_home_if_the_loop_does_not() {
    let after = text(add(&wiring(&LETTERED.replace("CD\\SF\n", ""), 4), 'D', &["D:", r"CD\GOLF", "GOLF"]));
    assert!(after.contains("GOLF\nGOLF\nC:\nGOTO LOOP"), "{after}");
}

#[test]
fn labels_that_name_games_need_a_confirmed_map() {
    let file = named_for_games();
    assert_eq!(wiring(&file, 4).proposal(), Some(&map(&[40, 41, 42])));
    assert!(wiring(&file, 3).remove_door(key('A')).is_err());
    let after = text(mapped(&file, 4, &[40, 41, 42]).move_door(key('D'), key('A')));
    assert_eq!(
        [40, 41, 43, 44].map(|level| programs(&after, level).join("")),
        ["", r"C:\CHESS>CHESS", r"C:\POKER>POKER", ""]
    );
}

#[test]
fn a_title_reaches_a_label_only_as_letters_and_digits() {
    let menu = Menu::parse(b"A,1\r\nB,1\r\nC,1\r\n%1 > x | Del *.*,1");
    let wiring = Wiring::read(&batch(&named_for_games()), &menu, &map(&[40, 41, 42])).unwrap();
    assert!(text(add(&wiring, 'D', &["GO"])).contains("\n:1XDEL\nGO\n"));
}

#[test]
fn no_errorlevel_is_invented_or_taken_from_an_event() {
    let eventful = LETTERED.replace("43 GOTO END", "43 GOTO EVENT_A");
    assert!(add(&wiring(&eventful, 4), 'D', &["GO"]).unwrap_err().to_string().contains("already runs"));
    let uneven = LETTERED.replace("40 GOTO", "37 GOTO");
    assert!(add(&wiring(&uneven, 4), 'D', &["GO"]).unwrap_err().to_string().contains("no pattern"));
}

#[test]
fn a_rewrite_that_is_not_certain_is_refused_with_the_reason() {
    for (old, new, reason) in [
        ("CALL PACK.BAT", "GOTO DOOR_%1", "name from a variable"),
        ("CD\\POKER\n", "ECHO %ERRORLEVEL%\n", "errorlevel 41 would run the wrong"),
        ("SPITFIRE\n", "SPITFIRE\nIF ERRORLEVEL 22 GOTO EVENT_A\n", "out of order"),
    ] {
        let refusal =
            wiring(&LETTERED.replacen(old, new, 1), 3).remove_door(key('A')).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn doors_that_are_started_without_a_rung_are_not_taken_for_doors_without_a_block() {
    for (old, new, reason) in [
        (
            "40 GOTO DOOR_A\nIF ERRORLEVEL 22 GOTO EVENT_A\nGOTO END",
            "22 IF NOT ERRORLEVEL 40 GOTO EVENT_A",
            "Line 10 leads",
        ),
        ("41 GOTO DOOR_B", "41 CALL DARTS", "Line 7 uses the errorlevel"),
        ("SPITFIRE\n", "SPITFIRE\nLOGIT\n", "Line 5 runs a program"),
    ] {
        let refusal =
            Wiring::read(&batch(&LETTERED.replace(old, new)), &Menu::parse(b"A,1\nB,1\nC,1"), &map(&[]));
        assert!(
            refusal.as_ref().is_err_and(|why| why.to_string().contains(reason)),
            "{new}: {:?}",
            refusal.err()
        );
    }
}

#[test]
fn a_game_that_the_ladder_falls_into_keeps_its_door() {
    let file = named_for_games()
        .replace("IF ERRORLEVEL 40 GOTO CHESS\nIF ERRORLEVEL 22 GOTO EVENT_A\nGOTO END\n", "");
    let after = text(mapped(&file, 3, &[40, 41, 42]).move_door(key('A'), key('B')));
    assert_eq!(
        [39, 40, 41].map(|level| programs(&after, level).join("")),
        [r"C:\CHESS>CHESS", r"C:\DARTS>DARTS /1", r"C:\CHESS>CHESS"]
    );
}

#[test]
fn a_game_whose_name_ends_like_an_exit_is_still_a_door() {
    let file = named_for_games().replace("CARDROOM", "LEGEND").replace("POKER\nGOTO LOOP", "POKER\nGOTO END");
    assert_eq!(wiring(&file, 3).proposal(), Some(&map(&[40, 41, 42])));
}

#[test]
fn labels_alike_in_eight_characters_are_one_label() {
    let file = LETTERED.replace("DOOR_A", "LONGNAME1").replace("DOOR_B", "LONGNAME2");
    assert_eq!(programs(&file, 41), [r"C:\CHESS>CHESS"]);
    assert_eq!(rules(&file, 3), [("batch-labels-alike", 17)]);
    let after = text(mapped(&file, 3, &[40, 41, 42]).remove_door(key('A')));
    assert_eq!(programs(&after, 40), [r"C:\CHESS>CHESS"]);
}

#[test]
fn editing_commands_keeps_the_rest_and_names_who_shares_them() {
    let home = r"C:\SF".parse().unwrap();
    let set = |file: &str, commands: &[&str]| {
        wiring(file, 3).set_commands(
            key('B'),
            &commands.iter().map(|one| one.to_string()).collect::<Vec<_>>(),
            &home,
        )
    };
    assert_eq!(text(set(LETTERED, &[r"CD\DARTS", "DARTS /1 /FAST"])), LETTERED.replace("/1", "/1 /FAST"));
    let shorter = text(set(LETTERED, &["DARTS /1"]));
    assert_eq!(wiring(&shorter, 3).block(key('B')).unwrap().commands, ["DARTS /1"]);
    let shared = LETTERED.replace("CHESS\nGOTO LOOP", "CHESS");
    assert_eq!(
        set(&shared, &["GO"]).unwrap().notes,
        ["Door A runs the same commands, so this change applies to it too."]
    );
    for refused in ["GOTO NOWHERE", ":DOOR_C", &"X".repeat(128), "€"] {
        assert!(set(LETTERED, &[refused]).is_err(), "{refused}");
    }
}

#[test]
fn a_doors_script_keeps_its_inner_jumps_and_ends_where_it_would_return() {
    let file = LETTERED.replace("POKER\nPOKER", "POKER\n:AGAIN\nPOKER\nIF ERRORLEVEL 1 GOTO again");
    let script = wiring(&file, 3).script(key('C')).unwrap().join("|");
    assert_eq!(script, r":DOOR_C|CD\POKER|:AGAIN|POKER|IF ERRORLEVEL 1 GOTO AGAIN|GOTO FINISHED|:FINISHED");
}

#[test]
fn each_fault_of_the_ladder_is_found_once() {
    assert_eq!(rules(LETTERED, 3), []);
    assert_eq!(rules(&named_for_games(), 4), [("door-without-block", 4)]);
    assert_eq!(rules(LETTERED, 2), [("block-without-door", 22)]);
    assert_eq!(rules(&named_for_games(), 2), [("block-without-door", 22)]);
    assert_eq!(rules(&LETTERED.replace(":DOOR_B\n", ""), 3), [("batch-missing-label", 7)]);
    assert_eq!(rules(&LETTERED.replace("/1", &"x".repeat(122)), 3), [("batch-long-line", 19)]);
}

#[test]
fn a_ladder_out_of_order_and_a_block_that_falls_through_are_repaired() {
    let (high, low) = ("IF ERRORLEVEL 42 GOTO DOOR_C\n", "IF ERRORLEVEL 41 GOTO DOOR_B\n");
    let swapped = LETTERED.replace(&format!("{high}{low}"), &format!("{low}{high}"));
    assert_eq!(rules(&swapped, 3), [("batch-ladder-order", 7)]);
    assert_eq!(repaired(&swapped), LETTERED);
    let falling = LETTERED.replace("CHESS\nGOTO LOOP", "CHESS");
    assert_eq!(rules(&falling, 3), [("batch-fall-through", 14)]);
    assert_eq!(repaired(&falling), LETTERED);
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_bytes_survive_reading_and_writing(bytes: Vec<u8>) {
        proptest::prop_assert_eq!(Batch::parse(&bytes).to_bytes(), bytes);
    }

    #[test]
    fn any_jumble_of_lines_is_rewritten_or_refused(
        file in "((SPITFIRE|IF ERRORLEVEL 4[0-3] GOTO (DOOR_[ABC]|L|é)|:(DOOR_[ABC]|L|é)|GOTO (L|DOOR_[AB%])|RUN %é%|SF|REM spare|)\n){0,16}",
    ) {
        let menu = Menu::parse(b"A,1\nB,1\nC,1");
        let file = Batch::parse(&crate::dos::cp437::encode(&file).unwrap());
        file.trace(Environment::default(), &|_, _| None);
        if let Ok(wiring) = Wiring::read(&file, &menu, &LetterMap::new()) {
            let _ = (wiring.problems(), wiring.menu_problems(), wiring.script(key('A')));
            let edits = [wiring.remove_door(key('A')), wiring.move_door(key('C'), key('A')), add(&wiring, 'C', &["GO"])];
            for rewrite in edits.into_iter().flatten() {
                let start = |file: &Batch| file.start().map(|line| file.text.offset(line + 1));
                let is_started = file.start().is_some_and(|line| file.reach([0], |_, _| false).contains(&line));
                if let (Ok(saved), true) = (lay_out(&file.to_bytes(), &rewrite.bytes), is_started) {
                    let [old, new] = [file.to_bytes(), saved].map(|bytes| Batch::as_written(&bytes));
                    proptest::prop_assert!(new.starts().any(|line| Some(new.text.offset(line + 1)) == start(&old)));
                }
            }
        }
    }
}

#[test]
fn a_spare_block_at_the_top_of_the_ladder_takes_a_new_door() {
    let unguarded = LETTERED.replace("IF ERRORLEVEL 43 GOTO END\n", "");
    let spare = unguarded.replace("CD\\POKER\nPOKER\n", "");
    let added = text(add(&wiring(&spare, 3), 'C', &["GOLF"]));
    assert!(added.contains("IF ERRORLEVEL 43 GOTO LOOP\nIF ERRORLEVEL 42 GOTO DOOR_C\n"), "{added}");
    assert!(added.contains(":DOOR_C\nGOLF\n") && !added.contains("KEPT"), "{added}");

    let shared = unguarded.replace("GOTO EVENT_A", "GOTO DOOR_C");
    let added = text(add(&wiring(&shared, 3), 'C', &["GOLF"]));
    assert!(added.contains("IF ERRORLEVEL 22 GOTO KEPT1\n") && added.contains(":DOOR_C\nGOLF\n"), "{added}");
}
