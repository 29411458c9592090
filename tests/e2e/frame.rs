//! The window's frame: opening, the palette, help, saving, outside changes and leaving.

use doorwright::board::BoardPath;
use doorwright::gui::Destination;
use doorwright::gui::pages::PageId;
use egui::Key;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

const TEXT: &str = "Text of NIGHTLY.BAT";

/// A board with one batch file, open as text.
fn editing() -> WindowHarness {
    let mut window = WindowHarness::open(Scratch::of(&[("NIGHTLY.BAT", b"REM one\r\nREM two\r\n")]));
    window.click("Open file");
    window
}

#[test]
fn every_page_opens_on_the_sample_and_on_an_empty_folder_and_changes_nothing() {
    for mut window in [WindowHarness::sample(), WindowHarness::open(Scratch::of(&[]))] {
        let before = window.disk.files();
        for page in PageId::ALL {
            window.go(page.title());
        }
        assert_eq!(window.board().unsaved().count(), 0);
        assert!(window.disk.files() == before);
    }
}

#[test]
fn a_typed_path_opens_a_board_and_is_remembered() {
    let mut window = WindowHarness::start(Scratch::sample(), TempDir::new().unwrap(), Destination::Welcome);
    window.fill("The board's folder", "nowhere");
    window.click("Open");
    window.assert_shows("nowhere: There is no such folder.");
    window.fill("The board's folder", &window.disk.root().display().to_string());
    window.press(Key::Enter);
    window.assert_shows("Lantern Hill BBS");
    window.assert_shows("Review 12 uploads");

    let window = WindowHarness::start(window.disk, window.home, Destination::Welcome);
    window.assert_shows(&window.disk.root().file_name().unwrap().to_string_lossy());
}

#[test]
fn a_dropped_folder_is_opened_as_a_board() {
    let (mut window, other) = (WindowHarness::sample(), Scratch::of(&[("SFDOOR.MNU", b"Chess,10\r\n")]));
    window.drop_on_window(other.root());
    window.wait_until(|window| window.board().files().count() == 1);
    assert_eq!(window.text("SFDOOR.MNU"), "Chess,10\r\n");
}

#[test]
fn the_sample_opens_from_the_first_page() {
    let mut window = WindowHarness::start(Scratch::of(&[]), TempDir::new().unwrap(), Destination::Welcome);
    window.click("Try the sample board");
    window.assert_shows("a scratch copy of the sample");
}

#[test]
fn an_edit_is_reviewed_saved_and_restored_from_its_backup() {
    let mut window = editing();
    window.fill(TEXT, "REM one\nREM 2");
    window.click("Review changes");
    window.assert_shows("- REM two");
    window.click("Save now");
    assert_eq!(window.disk.text("NIGHTLY.BAT"), "REM one\r\nREM 2\r\n");
    window.go("Backups");
    window.assert_shows("+ REM 2");
    window.click("Restore the previous version");
    window.save();
    assert_eq!(window.disk.text("NIGHTLY.BAT"), "REM one\r\nREM two\r\n");
}

#[test]
fn text_that_dos_cannot_hold_stays_in_the_box_with_the_reason() {
    let mut window = editing();
    window.focus(TEXT);
    window.type_text("€");
    window.assert_shows("DOS has no character €");
    assert_eq!(window.board().unsaved().count(), 0);
}

#[test]
fn an_outside_edit_merges_and_only_a_clash_asks() {
    let mut window = editing();
    window.fill(TEXT, "REM mine\nREM two");
    window.disk.write("NIGHTLY.BAT", "REM one\r\nREM theirs\r\n");
    window.wait_until(|window| window.text("NIGHTLY.BAT") == "REM mine\r\nREM theirs\r\n");
    window.disk.write("NIGHTLY.BAT", "REM clash\r\nREM theirs\r\n");
    window.wait_until(|window| window.shows("- REM clash") && window.shows("+ REM mine"));
    window.click("Keep mine");
    window.save();
    assert_eq!(window.disk.text("NIGHTLY.BAT"), "REM mine\r\nREM theirs\r\n");
}

#[test]
fn watching_survives_replaced_files_a_storm_and_a_folder_that_comes_back() {
    let mut window = WindowHarness::open(Scratch::of(&[("SF/SF.BAT", b"REM\r\n")]));
    let batch = |window: &WindowHarness| window.board().bytes(&BoardPath::new("SF/SF.BAT")).cloned();
    let holds = |text: &'static str| {
        move |window: &WindowHarness| batch(window).is_some_and(|bytes| **bytes == *text.as_bytes())
    };
    for number in 0..=1000 {
        window.disk.write("SF/EDIT.TMP", format!("REM {number}\r\n"));
        std::fs::rename(window.disk.path("SF/EDIT.TMP"), window.disk.path("SF/SF.BAT")).unwrap();
    }
    window.wait_until(holds("REM 1000\r\n"));
    std::fs::remove_dir_all(window.disk.root()).unwrap();
    window.wait_until(|window| window.board().files().count() == 0);
    window.disk.write("SF/SF.BAT", "REM back\r\n");
    window.wait_until(holds("REM back\r\n"));
    window.disk.write("SF/NEW.DOC", "TOPIC 1 Cave\r\n QUESTION 1 How?\r\n  ANSWER 1 So.\r\n");
    window.wait_until(|window| window.shows(r"C:\SF\NEW.DOC"));
}

#[test]
fn a_failed_save_says_why_and_keeps_the_edits() {
    let mut window = editing();
    window.fill(TEXT, "REM mine");
    let mut permissions = std::fs::metadata(window.disk.path("NIGHTLY.BAT")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(window.disk.path("NIGHTLY.BAT"), permissions).unwrap();
    window.click("Save 1 file");
    window.assert_shows("Not saved. NIGHTLY.BAT: The file is read-only.");
    assert_eq!(window.text("NIGHTLY.BAT"), "REM mine\r\n");
}

#[test]
fn leaving_asks_before_unsaved_work_is_lost() {
    let mut window = editing();
    window.fill(TEXT, "REM mine");
    window.pick_from_palette("close board");
    window.click("Save first");
    assert_eq!(window.disk.text("NIGHTLY.BAT"), "REM mine\r\n");
    assert!(window.harness.state().board().is_none());
}

#[test]
fn work_left_by_a_crash_is_offered_at_the_next_start() {
    let mut window = editing();
    window.fill(TEXT, "REM mine");
    let is_draft =
        |entry: walkdir::DirEntry| std::fs::read(entry.path()).is_ok_and(|bytes| bytes == b"REM mine\r\n");
    window.wait_until(|window| walkdir::WalkDir::new(window.home.path()).into_iter().flatten().any(is_draft));
    let WindowHarness { harness, disk, home } = window;
    drop(harness);
    let start = Destination::Board(disk.root().to_owned());
    let mut window = WindowHarness::start(disk, home, start);
    window.click("Bring it back");
    assert_eq!(window.text("NIGHTLY.BAT"), "REM mine\r\n");
}

#[test]
fn a_problem_is_fixed_undone_and_silenced_from_its_page() {
    let mut window =
        WindowHarness::open(Scratch::of(&[("NIGHTLY.BAT", b"REM\r\n"), ("SFDOOR.MNU", b"Chess,10\n")]))
            .on("Problems");
    window.click("Fix 1 problem");
    assert_eq!(window.text("SFDOOR.MNU"), "Chess,10\r\n");
    window.undo();
    assert_eq!(window.text("SFDOOR.MNU"), "Chess,10\n");
    let silence = window.texts().into_iter().find(|text| text.starts_with("Silence ")).unwrap();
    window.click(&silence);
    assert_eq!(window.board().settings().silenced.len(), 1);
}

#[test]
fn a_drive_mapped_in_settings_is_scanned_and_its_field_has_help() {
    let games = Scratch::of(&[("SUPERG.CFG", b"C:\\PCB\\PCBOARD.SYS\r\n")]);
    let mut window = WindowHarness::open(Scratch::of(&[("SF.BAT", b"CD D:\\GAMES\r\n")])).on("Settings");
    window.assert_shows("The board's files name drive D:");
    window.fill("Drive D:", &games.root().display().to_string());
    window.press(Key::F1);
    window.assert_shows("The folder on this computer");
    window.press(Key::Escape);
    window.save();
    window.go("Overview");
    window.wait_until(|window| window.shows(r"D:\SUPERG.CFG"));
}

#[test]
fn a_warning_that_has_been_read_leaves_the_page_and_stays_in_the_review() {
    const WARNING: &str = "Node 3 must start the door";
    let mut window = WindowHarness::sample().on("Setup");
    window.click("Add node");
    window.assert_shows(WARNING);
    window.click("Dismiss");
    assert!(!window.shows(WARNING));
    window.click("Review changes");
    window.assert_shows(WARNING);
}

#[test]
fn a_backup_that_was_looked_at_before_a_later_save_still_brings_its_batch_file() {
    let mut window = WindowHarness::sample();
    let files = |window: &WindowHarness| ["SF/SFDOOR.MNU", "SF/SF.BAT"].map(|path| window.text(path));
    let before = files(&window);
    window.go("Doors");
    window.fill("Title", "Quiz");
    window.save();
    window.go("Backups");
    window.click("Save 1: Renamed door A to Quiz");
    window.go("Doors");
    window.click("Remove door");
    window.save();
    window.go("Backups");
    window.click("Restore the previous version");
    assert_eq!(files(&window), before);
}

#[test]
fn a_wish_to_restore_the_last_save_does_not_pass_to_an_older_one() {
    let mut window = editing();
    for text in ["REM first", "REM second"] {
        window.fill(TEXT, text);
        window.save();
    }
    std::fs::remove_file(window.disk.path(".doorwright/backups/2/0-before-NIGHTLY.BAT")).unwrap();
    window.pick_from_palette("restore the version from before");
    window.press(Key::ArrowDown);
    window.assert_shows("+ REM first");
    assert_eq!(window.board().unsaved().count(), 0);
}

#[test]
fn a_drop_down_list_in_a_dialog_opens_every_time() {
    let mut window = WindowHarness::sample();
    window.pick_from_palette("set up a door");
    let list = "Kind of rule for the new door";
    for rule in ["At most", "Exactly", "At least"] {
        window.click_with_pointer(list);
        window.click_with_pointer(rule);
        assert_eq!(window.control(list).value().as_deref(), Some(rule));
        window.click_with_pointer("Door's title");
    }
}

#[test]
fn only_the_pages_that_a_board_needs_are_listed() {
    let pages = |window: &WindowHarness| window.texts().iter().filter(|text| text.ends_with(" page")).count();
    assert_eq!(pages(&WindowHarness::sample()), PageId::ALL.len());
    let mut window = WindowHarness::open(Scratch::of(&[("SFDOOR.MNU", b"Chess,10\r\n")]));
    assert_eq!(pages(&window), 6);
    window.pick_from_palette("go to nibbles");
    window.assert_shows("Nibbles page");
}

#[test]
fn the_review_of_uploads_says_where_they_went() {
    let mut window = WindowHarness::sample().on("Uploads");
    window.press_each(&[Key::A, Key::A, Key::R]);
    window.click("Review changes");
    window.assert_shows("Uploads: 2 moved to the bank, 1 rejected.");
}

#[test]
fn the_overview_leads_to_a_door_that_cannot_start() {
    let disk = Scratch::sample();
    std::fs::remove_file(disk.path("DOORS/HELLO/HELLO.COM")).unwrap();
    let mut window = WindowHarness::open(disk);
    window.assert_shows("Mend door C, Hello Door");
    window.click("Show the problem");
    window.assert_shows(r"Show C:\SF\SF.BAT line");
}

#[test]
fn a_problem_that_two_nodes_share_is_said_once_and_fixed_on_both() {
    let menu: &[u8] = b"Chess,10\n";
    let mut window =
        WindowHarness::open(Scratch::of(&[("SF/SFDOOR.MNU", menu), ("SF2/SFDOOR.MNU", menu)])).on("Problems");
    window.assert_shows("SFDOOR.MNU +1");
    window.click("Fix 1 problem");
    assert_eq!(window.board().unsaved().count(), 2);
}

#[test]
fn on_every_page_each_control_has_a_name_and_the_window_comes_to_rest() {
    let mut window = WindowHarness::sample();
    for page in PageId::ALL {
        window.go(page.title());
        let is_nameless = |node: &egui_kittest::kittest::AccessKitNode<'_>| {
            node.data().supports_action(egui::accesskit::Action::Focus)
                && node.label().is_none_or(|name| name.is_empty())
        };
        let nameless: Vec<_> = window.harness.query_all_by(is_nameless).map(|node| node.rect()).collect();
        assert_eq!(nameless, [], "{page:?}");
        // Several frames, since blinking text asks for one now and then.
        let rests = (0..20).any(|_| {
            window.harness.step();
            !window.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay.is_zero()
        });
        assert!(rests, "{page:?}");
    }
}

#[test]
fn the_sample_opens_without_a_problem() {
    let window = WindowHarness::sample();
    window.assert_shows("0 problems");
    window.assert_shows("Review 12 uploads");
}

#[test]
fn the_boards_settings_can_be_edited_as_text_but_not_broken() {
    let mut window = WindowHarness::sample().on("Settings");
    window.click("Raw text");
    window.fill("Text of BOARD.TOML", "version = 1\n# Café\nbackup_megabytes = 70\n");
    window.type_text("[");
    window.assert_shows("Not saved");
    window.save();
    let saved = std::fs::read_to_string(window.disk.path(".doorwright/board.toml")).unwrap();
    assert_eq!(saved, "version = 1\n# Café\nbackup_megabytes = 70\n");
}

#[test]
fn a_warning_that_two_nodes_share_is_said_once() {
    let menu: &[u8] = b"Chess,10\r\nDarts,10\r\n";
    let batch: &[u8] =
        b":LOOP\r\nSPITFIRE\r\nIF ERRORLEVEL 41 GOTO DOOR_B\r\nIF ERRORLEVEL 40 GOTO DOOR_A\r\n\
        GOTO END\r\n:DOOR_A\r\nCHESS\r\nGOTO LOOP\r\n:DOOR_B\r\nDARTS\r\nGOTO LOOP\r\n:END\r\n";
    let files =
        [("SF/SFDOOR.MNU", menu), ("SF/SF.BAT", batch), ("SF2/SFDOOR.MNU", menu), ("SF2/SF.BAT", batch)];
    let mut window = WindowHarness::open(Scratch::of(&files));
    window.pick_from_palette("remove the selected door");
    window.click("Review changes");
    window.assert_shows(r"C:\SF\SF.BAT (also in C:\SF2)");
    assert!(!window.texts().iter().any(|text| text.starts_with('⚠') && text.contains(r"C:\SF2\SF.BAT")));
}

#[test]
fn many_decided_uploads_do_not_hide_a_removed_door_in_the_review() {
    let mut window = WindowHarness::sample().on("Uploads");
    (0..6).for_each(|_| window.press(Key::R));
    window.pick_from_palette("remove the selected door");
    window.click("Review changes");
    window.assert_shows(", and 5 more changes to questions\n• Removed Big State Trivia");
}

#[test]
fn the_preview_starts_at_a_level_that_has_a_drawn_screen() {
    let disk = Scratch::sample();
    for ending in ["CLR", "BBS"] {
        let screen = |level| disk.path(&format!("SF/DISPLAY/DOOR{level}.{ending}"));
        std::fs::rename(screen(20), screen(30)).unwrap();
    }
    let window = WindowHarness::open(disk).on("Doors");
    assert!(window.texts().contains(&"DOOR30.CLR".to_owned()));
}

#[test]
fn a_narrow_window_still_shows_the_selected_screen() {
    let mut window = WindowHarness::sample();
    window.harness.set_size(egui::vec2(1024.0, 640.0));
    window.go("Screens");
    window.assert_shows("What callers see");
}
