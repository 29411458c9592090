//! Synchronet, Mystic and PCBoard, by command and through the window.

mod editors;

use serde_json::{Value, json};

use crate::scratch::{Scratch, run};
use crate::window_harness::WindowHarness;

const XTRN: &str = "ctrl/xtrn.ini";
const MENU: &str = "themes/default/menus/doors.mnu";

pub fn sample(software: &str) -> Scratch {
    let board = Scratch::of(&[]);
    board.run(&["sample", ".", "--software", software]).ok();
    board
}

/// Two nodes, and three conferences of which the first two share a list.
pub fn pcboard() -> Scratch {
    let settings = |node: &str| {
        let mut lines = vec![""; 150];
        (lines[0], lines[30], lines[51]) =
            ("*** PCBoard Version 14.5 data file ***", r"C:\PCB\MAIN\CNAMES", "COM1");
        (lines[89], lines[90], lines[93]) = ("-1", node, "Old Mill BBS");
        lines.join("\r\n")
    };
    let conference = |(name, folder): (&str, &str)| {
        format!(
            "{name}{}C:\\PCB\\{folder}\\DOORS\r\nC:\\PCB\\{folder}\\DOORS.LST{}",
            "\r\n".repeat(20),
            "\r\n".repeat(12)
        )
    };
    Scratch::of(&[
        ("PCB/PCBOARD.DAT", settings("1").as_bytes()),
        ("PCB/NODE2/PCBOARD.DAT", settings("2").as_bytes()),
        (
            "PCB/MAIN/CNAMES",
            [("Main Board", "GEN"), ("Chat", "GEN"), ("Games", "FUN")].map(conference).concat().as_bytes(),
        ),
        ("PCB/GEN/DOORS.LST", b"DARTS,KEY,10,0,-1,C:\\PCB\\BAT\\,0,S\r\nMAZE,,20,0,0,C:\\PCB\\BAT\\,0,N\r\n"),
        ("PCB/GEN/DOORS", b"@X0E1) @X0FDarts\r\n@X0E2) @X0FMaze\r\n"),
        ("PCB/FUN/DOORS.LST", b""),
        ("PCB/BAT/DARTS", b"CD\\DOORS\\DARTS\r\nDARTS %PCBDIR%\\DOOR.SYS\r\n"),
        ("PCB/BAT/MAZE", b"CD\\DOORS\\MAZE\r\nMAZE\r\nCD %PCBDIR%\r\nBOARD\r\n"),
        ("DOORS/DARTS/DARTS.EXE", b"MZ"),
        ("DOORS/MAZE/MAZE.EXE", b"MZ"),
    ])
}

fn listed(board: &Scratch, key: &str) -> Value {
    run(board, "menu list . --json").ok().rows().iter().map(|door| door[key].clone()).collect()
}

fn rules_found(board: &Scratch) -> Vec<String> {
    let serious = run(board, "check . --json").rows().into_iter().filter(|one| one["severity"] != "note");
    serious.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}

/// The window, once it has read the software's own files and shows the board's name.
fn window_on(board: Scratch) -> WindowHarness {
    let mut window = WindowHarness::open(board);
    window.wait_until(|window| {
        let name = window.board().name();
        name.ends_with("BBS") && window.shows(&name) && window.board().unread_software_files().is_empty()
    });
    window
}

#[test]
fn each_board_lists_its_doors_by_section_and_has_no_problem() {
    let boards = [
        (
            sample("synchronet"),
            json!(["TRIVIA", "HELLO", "PROVERB", "SPACE"]),
            json!(["GAMES", "GAMES", "GAMES", "TOOLS"]),
        ),
        (sample("mystic"), json!(["1", "2", "3", "S"]), json!(["doors", "doors", "doors", "main"])),
        (pcboard(), json!(["DARTS", "MAZE"]), json!(["0", "0"])),
    ];
    for (board, ids, sections) in boards {
        assert_eq!((listed(&board, "letter"), listed(&board, "section")), (ids, sections));
        assert_eq!(rules_found(&board), [""; 0], "{}", run(&board, "check .").out);
    }
}

#[test]
fn a_synchronet_edit_changes_its_lines_and_the_screen_and_asks_for_a_reload() {
    let board = sample("synchronet");
    let before = board.text(XTRN);
    run(&board, "menu set . hello --title Greeter --access 30").ok();
    assert_eq!(board.text(XTRN), before.replace("name=Hello Door\n\tars=", "name=Greeter\n\tars=LEVEL 30"));
    assert!(board.text("text/menu/xtrnGAMES.asc").contains("Greeter\r\n"));
    let first_reload = board.read("ctrl/recycle");

    run(&board, "menu move . HELLO --section 'Sysop Tools'").ok();
    let screen = board.text("text/menu/xtrnGAMES.asc");
    assert!(screen.contains("2 \x01wProverb") && !screen.contains("Greeter"), "{screen}");
    assert_ne!(board.read("ctrl/recycle"), first_reload);
    assert_eq!(listed(&board, "access"), json!([">=20", "LEVEL 50 AND NOT GUEST", "SYSOP", ">=30"]));
    assert_eq!(rules_found(&board), [""; 0]);

    board.write("text/menu/xtrnGAMES.asc", "1 Big State Trivia    2 Proverb of the Day\r\n");
    run(&board, "menu move . TRIVIA PROVERB").ok().says("drawn by hand");
    assert_eq!(rules_found(&board), ["screen-stale"]);
}

#[test]
fn a_door_that_is_added_without_a_cd_starts_beside_its_program_or_is_refused() {
    for (software, folder, id) in [("synchronet", "xtrn", "QUIZ"), ("mystic", "doors", "4")] {
        let board = sample(software);
        let add = || run(&board, "menu add . Quiz --access 0 --run 'QUIZ.COM /N{node}'");
        add().refused("Begin the commands with a CD");
        board.write(&format!("{folder}/quiz/quiz.com"), "");
        add().ok();
        assert_eq!([&listed(&board, "letter")[3], &listed(&board, "runner")[3]], [id, "launcher"]);
        assert_eq!(rules_found(&board), [""; 0]);
        board.write(&format!("{folder}/other/quiz.com"), "");
        add().refused("cannot tell which");
    }
}

#[test]
fn a_restored_list_gets_back_what_later_saves_forgot_of_its_doors() {
    for (software, door) in [("synchronet", "TRIVIA"), ("mystic", "1")] {
        let board = sample(software);
        let before = (listed(&board, "access"), listed(&board, "commands"));
        for save in ["close", "set --title Quiz", "reopen", "remove"] {
            run(&board, &format!("menu {save} . {door}")).ok();
        }
        run(&board, "restore . 2").ok();
        board.run(&["menu", "reopen", ".", door]).ok();
        assert_eq!((listed(&board, "access"), listed(&board, "commands")), before);
        assert_eq!(rules_found(&board), [""; 0]);
    }
}

#[test]
fn what_the_package_cannot_take_is_refused_and_nothing_is_written() {
    let (synchronet, mystic, pcboard) = (sample("synchronet"), sample("mystic"), pcboard());
    mystic.write(MENU, mystic.text(MENU).replacen("\ns10&fA\n", "\n", 1));
    let long = "x".repeat(41);
    let refused: [(_, &[&str], _); 6] = [
        (&synchronet, &["set", ".", "HELLO", "--title", &long], "Synchronet takes 40"),
        (&synchronet, &["set", ".", "HELLO", "--access", "LEVLE 5"], "not one of Synchronet's rules"),
        (&synchronet, &["add", ".", "Quiz", "--access", "0", "--section", "GONE"], "no section GONE"),
        (&mystic, &["remove", ".", "1"], "A line above may be missing"),
        (&pcboard, &["set", ".", "MAZE", "--title", "Labyrinth"], "PCBoard takes 8"),
        (&pcboard, &["set", ".", "MAZE", "--access", "<=5"], "lowest level"),
    ];
    for (board, arguments, why) in refused {
        let before = board.files();
        board.run(&[&["menu"], arguments].concat()).refused(why);
        assert_eq!(board.files(), before);
    }
    assert_eq!(rules_found(&mystic), ["list-layout"]);
}

#[test]
fn a_door_is_installed_to_be_launched_unless_the_board_has_dos() {
    let install = "door install . files/DICE10.ZIP --access 10 --no-test --json";
    let (launching, with_dos, mystic, pcboard) =
        (sample("synchronet"), sample("synchronet"), sample("mystic"), pcboard());
    with_dos.write("ctrl/sbbs.ini", "[BBS]\nUseDOSemu = true\n");
    pcboard.write("files/DICE10.ZIP", mystic.read("files/DICE10.ZIP"));
    let ids = [&launching, &with_dos, &mystic, &pcboard]
        .map(|board| run(board, install).ok().json()["letter"].clone());
    assert_eq!(ids, ["DICE", "DICE", "4", "DICE"]);
    assert!(launching.text(XTRN).contains(" door launch %k.. DICE --node %# --drop-file %f\n"));
    assert!(mystic.text(MENU).contains(" door launch . DICE --node %3 --drop-file %PDOOR.SYS\n"));
    assert!(pcboard.text("PCB/BAT/DICE").ends_with("\r\n%PCBDRIVE%\r\nCD %PCBDIR%\r\nBOARD\r\n"));
    assert_eq!(listed(&with_dos, "runner")[3], "board");
    run(&with_dos, "menu set . DICE --runner launcher").ok();
    let last = |board| listed(board, "commands")[3].as_array().unwrap().last().unwrap().clone();
    assert_eq!(last(&with_dos), last(&launching));
    for board in [launching, with_dos, mystic, pcboard] {
        let found = rules_found(&board);
        assert!(found.iter().all(|rule| rule == "screen-stale"), "{found:?}");
    }
}

#[test]
fn a_nodes_folder_is_never_taken_for_a_doors() {
    let board = sample("synchronet");
    board.write(XTRN, board.text(XTRN) + "[prog:GAMES:STRAY]\n\tcmd=STRAY.COM\n");
    run(&board, "menu set . STRAY --runner launcher").refused("a node's own");
    assert!(!run(&board, "door config . STRAY").out.to_lowercase().contains("node.ini"));
}

#[test]
fn synchronets_recipe_for_the_same_program_is_proposed() {
    let board = sample("synchronet");
    let download = crate::door_install::Download::of(&[("QUIZ.EXE", "MZ"), ("OTHER.EXE", "MZ2")]);
    let recipe = format!(
        "exe: QUIZ.EXE\n[md5:{:x}]\n[prog:QUIZ]\ncmd = quiz /N%# %f\ntype = XTRN_WWIV\n",
        md5::compute("MZ")
    );
    board.write("xtrn/3rdp-install/quiz.ini", recipe);
    download.install(&board, &[]).ok();
    assert_eq!(listed(&board, "commands")[3], json!([r"quiz /N%1 D:\CHAIN.TXT"]));
}

#[test]
fn pcboards_doors_move_between_conferences_and_their_batch_files_are_checked() {
    let board = pcboard();
    run(&board, "menu move . DARTS --section games").ok();
    assert_eq!(board.text("PCB/FUN/DOORS.LST"), "DARTS,KEY,10,0,-1,C:\\PCB\\BAT\\,0,S\r\n");
    run(&board, r"menu set . MAZE --run CD\DOORS\MAZE --run AMAZE").ok();
    let mut found = rules_found(&board);
    found.sort();
    assert_eq!(found, ["list-mistake", "program-missing", "screen-stale"]);
}

#[test]
fn a_doors_settings_and_trivias_questions_are_reached() {
    for (software, door) in [("synchronet", "TRIVIA"), ("mystic", "1")] {
        let board = sample(software);
        assert!(board.run(&["door", "config", ".", door, "--node", "2"]).ok().out.contains("Sample Sysop"));
        assert!(run(&board, "trivia list .").ok().out.lines().count() > 10);
        let letters = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(' ', "").to_uppercase();
        assert!(board.files().iter().all(|(_, bytes)| !letters(bytes).contains("LANTERNHILL")));
    }
}

#[test]
fn the_first_page_offers_each_sample() {
    for (button, name) in
        [("Try a Synchronet board", "Copper Kettle BBS"), ("Try a Mystic board", "Night Ferry BBS")]
    {
        let home = tempfile::TempDir::new().unwrap();
        let mut window = WindowHarness::start(Scratch::of(&[]), home, doorwright::gui::Destination::Welcome);
        window.click(button);
        window.wait_until(|window| window.shows(name));
    }
}

#[test]
fn the_window_renames_and_switches_a_door_and_undo_restores_the_bytes() {
    let mut window = window_on(sample("synchronet")).on("Doors");
    window.click("Door HELLO: Hello Door");
    window.fill("Title", "Greeter");
    window.click_with_pointer("Run by");
    window.click_with_pointer("The board's own DOS");
    let list = window.text(XTRN);
    assert!(list.contains("name=Greeter\n") && list.contains("cmd=HELLO D:\\DORINFO1.DEF\n"), "{list}");
    window.undo();
    window.save();
    assert!(
        window.disk.text(XTRN).contains("launch %k.. HELLO") && window.disk.path("ctrl/recycle").exists()
    );
}

#[test]
fn the_window_removes_a_door_from_mystic_and_pcboard() {
    for (board, door, list, title) in [
        (sample("mystic"), "Door 2: Hello Door", MENU, "Hello"),
        (pcboard(), "Door MAZE: MAZE", "PCB/GEN/DOORS.LST", "MAZE"),
    ] {
        let before = board.text(list);
        let mut window = window_on(board).on("Doors");
        window.click(door);
        window.click("Remove door");
        assert!(!window.text(list).contains(title));
        window.undo();
        assert_eq!(window.text(list), before);
    }
}

#[test]
#[ignore = "needs DOSBox"]
fn a_launched_door_is_tested_and_a_script_is_untested() {
    for (software, door, script) in [("synchronet", "TRIVIA", "PROVERB"), ("mystic", "2", "3")] {
        let results =
            sample(software).run(&["door", "test", ".", door, script, "--node", "2", "--json"]).ok().json();
        assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], ["works", "untested"], "{results}");
    }
}

#[test]
fn a_pcboard_door_is_renamed_key_by_key_with_its_batch_file() {
    let mut window = window_on(pcboard()).on("Doors");
    window.assert_shows("Old Mill BBS");
    window.fill("Title", "AR");
    window.type_text("ROWS");
    window.save();
    assert!(window.disk.text("PCB/GEN/DOORS.LST").starts_with("ARROWS,KEY,10,"));
    let exists = ["ARROWS", "AR", "DARTS"].map(|name| window.disk.path(&format!("PCB/BAT/{name}")).exists());
    assert_eq!(exists, [true, false, false]);
}

#[test]
fn pcboards_only_node_is_not_taken_for_node_1() {
    let board = pcboard();
    board.write("PCB/PCBOARD.DAT", board.read("PCB/NODE2/PCBOARD.DAT"));
    run(&board, "menu set . DARTS --run 'DARTS {node}'").ok();
    assert_eq!(board.text("PCB/BAT/DARTS"), "DARTS %PCBNODE%\r\n");
}

#[test]
fn a_door_whose_flag_would_never_be_cleared_is_not_limited_to_one_caller() {
    let (pcboard, synchronet) = (pcboard(), sample("synchronet"));
    pcboard.replace("PCB/BAT/MAZE", "%PCBDIR%", r"\PCB");
    synchronet.write("xtrn/hello/go.bat", "HELLO\r\n");
    synchronet.write(XTRN, synchronet.text(XTRN) + "[prog:GAMES:GO]\ncmd=go\nstartup_dir=../xtrn/hello/\n");
    run(&pcboard, "door one-caller . MAZE").refused("does not come back from its command BOARD");
    run(&synchronet, "door one-caller . GO").refused("does not come back from its command go");
}
