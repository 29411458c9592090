//! The room that a door's tabs get on the Doors page, and what the window says only once.

use doorwright::gui::Destination;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

#[test]
fn a_doors_tabs_get_the_full_height_and_stay_where_they_are() {
    for size in [vec2(1440.0, 900.0), vec2(1024.0, 640.0)] {
        let mut window = WindowHarness::sample();
        window.harness.set_size(size);
        window.go("Doors");
        let places = |window: &WindowHarness| {
            ["Menu entry", "Upkeep", "Add a door", "Undo"].map(|label| window.control(label).rect())
        };
        let before = places(&window);
        assert!(before[1].bottom() < 130.0 && before[1].right() < size.x, "{before:?}");
        for tab in ["Settings", "Files", "Test", "Upkeep"] {
            window.click(tab);
            assert!(!window.shows("Preview screen"), "{tab}");
            assert_eq!(places(&window), before, "{tab}");
        }
        window.click("Menu entry");
        assert_eq!(window.shows("Preview screen"), size.x > 1024.0);
    }
}

#[test]
fn the_last_card_of_upkeep_is_one_click_away_in_the_smallest_window() {
    let mut window = WindowHarness::sample();
    window.harness.set_size(vec2(1024.0, 640.0));
    window.go("Doors");
    window.click("Upkeep");
    window.click("Go to Uninstall");
    assert!(window.control("Uninstall this door").rect().bottom() < 640.0);
}

#[test]
fn the_palette_finds_each_kind_of_upkeep() {
    let mut window = WindowHarness::sample();
    for words in ["update", "uninstall", "nightly", "event", "reset selected", "publish scores"] {
        window.go("Doors");
        window.click("Menu entry");
        window.go("Overview");
        window.pick_from_palette(words);
        window.assert_shows("Nightly upkeep");
    }
    for (words, control) in [("update hello", "Choose a newer archive…"), ("reset hello", "Command to run")]
    {
        window.pick_from_palette(words);
        assert!(window.control(control).is_focused() && window.shows("C  Hello Door"), "{words}");
    }
}

/// Three nodes share SPITFIRE, and door A runs `commands`. LORD has come with configs for nodes 0 to 5.
fn board_with_lord(commands: &str) -> Scratch {
    let batch = format!(
        "SET NODE=%1\r\n:LOOP\r\nCD \\SF\r\nSPITFIRE\r\nIF ERRORLEVEL 40 GOTO DOOR_A\r\nGOTO END\r\n\
         :DOOR_A\r\n{}\r\nGOTO LOOP\r\n:END\r\n",
        commands.replace('\n', "\r\n")
    );
    let board = Scratch::of(&[("SF/SFDOOR.MNU", b"Dragon,SEC>=10\r\n"), ("SF/SF.BAT", batch.as_bytes())]);
    (1..=3).for_each(|node| board.write(&format!("NODE{node}.BAT"), format!("CD \\SF\r\nSF {node}\r\n")));
    for program in ["LORD.EXE", "LORDCFG.EXE"] {
        board.write(&format!("DOORS/LORD/{program}"), "MZ");
    }
    for node in 0..=5 {
        let config = format!(
            "BBSNAME The Board of Node {node} and Its Long Name\r\nBBSTYPE DOORSYS\r\nBBSDROP C:\\SF\\\r\n"
        );
        board.write(&format!("DOORS/LORD/NODE{node}.DAT"), config);
    }
    board
}

#[test]
fn lords_tabs_fit_the_smallest_window_and_show_only_the_boards_nodes() {
    let mut window = WindowHarness::open(board_with_lord("CD \\DOORS\\LORD\nLORD %NODE% /DREW"));
    window.harness.set_size(vec2(1024.0, 640.0));
    window.go("Doors");
    for tab in ["Files", "Test", "Upkeep", "Settings"] {
        window.click(tab);
        for control in
            window.harness.query_all_by(|node| node.label().is_some() && node.bounding_box().is_some())
        {
            assert!(control.rect().right() <= 1024.0, "{tab}: {:?}", control.accesskit_node().label());
        }
    }
    window.assert_shows("Node 3");
    for lacking in ["Node 0", "Node 4", "Node 5", "Add node"] {
        assert!(!window.shows(lacking), "{lacking}");
    }
}

#[test]
fn a_row_of_many_nodes_wraps_without_widening_the_form() {
    let board = board_with_lord("");
    std::fs::remove_dir_all(board.path("SF")).unwrap();
    std::fs::remove_file(board.path("DOORS/LORD/NODE0.DAT")).unwrap();
    let mut window = WindowHarness::open(board);
    window.harness.set_size(vec2(1024.0, 640.0));
    window.go("Doors");
    window.assert_shows("Node 5");
    assert!(window.control("Board's name").rect().right() <= 1024.0 - 16.0);
}

#[test]
fn a_door_keeps_its_folder_after_a_cd_that_fails() {
    let files_shown = |commands| {
        let mut window = WindowHarness::open(board_with_lord(commands)).on("Doors");
        window.click("Files");
        !window.shows("lead to no folder") && window.shows("LORDCFG.EXE")
    };
    assert!(files_shown("CD \\DOORS\\LORD\nCD DOORS\\LORD\nLORD %NODE%"));
    assert!(files_shown("CD \\DOORS\nCD OLD\nCD LORD\nLORD %NODE%"));
    assert!(!files_shown("CD \\DOORS\nCD OLD\nLORD %NODE%"), "DOS is in C:\\DOORS, which is no door's");
}

#[test]
fn a_fault_of_several_nodes_is_one_row_and_one_line_but_stays_apart_in_json() {
    let board = board_with_lord("CD \\DOORS\\LORD\nLORD %NODE% /DREW");
    (2..=3).for_each(|node| std::fs::remove_file(board.path(&format!("DOORS/LORD/NODE{node}.DAT"))).unwrap());
    let (text, json) = (board.run(&["check", "."]), board.run(&["check", ".", "--json"]));
    assert_eq!(text.out.matches("config-missing").count(), 1, "{}", text.out);
    assert!(
        text.out.contains("NODE2.DAT, DOORS/LORD/NODE3.DAT: ") && text.err.contains("1 error"),
        "{text:?}"
    );
    assert_eq!(json.out.matches("config-missing").count(), 2);
    let window = WindowHarness::open(board).on("Problems");
    assert_eq!(window.texts().iter().filter(|text| text.starts_with("Error: ")).count(), 1);
    window.assert_shows("The same goes for node 3.");
}

#[test]
fn a_wrong_folder_in_each_nodes_config_is_one_line() {
    let board = board_with_lord("CD \\DOORS\\LORD\nLORD %NODE% /DREW");
    for node in 1..=3 {
        let config = format!("DOORS/LORD/NODE{node}.DAT");
        board.write(&config, board.text(&config).replace("SF", &format!("OLD{node}")));
    }
    let text = board.run(&["check", "."]).out;
    assert!(text.matches("There is no folder").count() == 1 && text.contains("nodes 2, 3."), "{text}");
}

#[test]
fn fixing_all_reports_the_number_on_its_button() {
    let board = Scratch::two_homes();
    for batch in ["SF/SF.BAT", "SF2/SF.BAT"] {
        board.write(batch, board.text(batch).replace("\r\n", "\n"));
    }
    let mut window = WindowHarness::open(board).on("Problems");
    window.click("Fix 1 problem");
    window.assert_shows("Fixed 1 problem.");
    assert!(window.text("SF2/SF.BAT").contains("\r\n") && window.text("SF/SF.BAT").contains("\r\n"));
}

#[test]
fn the_overviews_numbers_have_room_in_the_smallest_window() {
    let mut window = WindowHarness::sample();
    window.harness.set_size(vec2(1024.0, 640.0));
    window.settle();
    assert!(window.control("5 doors").rect().width() >= 140.0);
}

#[test]
fn a_typed_path_wins_over_the_recent_boards_which_go_by_their_names() {
    let (mut window, other) = (WindowHarness::sample(), board_with_lord("LORD"));
    let name = window.board().name();
    window.press_with(Modifiers::COMMAND, Key::O);
    window.type_text(other.root().to_str().unwrap());
    window.press(Key::Enter);
    assert!(window.text("SF/SFDOOR.MNU").starts_with("Dragon"));
    let WindowHarness { disk, home, .. } = window;
    WindowHarness::start(disk, home, Destination::Welcome).assert_shows(&format!("{name}, "));
}
