//! The preview pane and the Screens page.

use doorwright::board::BoardPath;
use egui::Key;
use egui_kittest::kittest::NodeT;

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

impl WindowHarness {
    /// The text on the preview's screen.
    pub fn screen(&self) -> String {
        self.control("Preview screen").value().unwrap()
    }

    pub fn choose_for_preview(&mut self, item: &str) {
        self.click_with_pointer("More for the preview");
        self.click_with_pointer(item);
    }

    fn screen_has_keys(&self) -> bool {
        self.control("Preview screen").accesskit_node().is_focused()
    }
}

fn screens(files: &[(&str, &[u8])]) -> WindowHarness {
    let mut window = WindowHarness::open(Scratch::of(files)).on("Screens");
    window.wait_until(|window| window.board().bytes(&BoardPath::new(files[0].0)).is_some());
    window
}

#[test]
fn any_screen_of_the_board_is_shown_and_follows_the_disk() {
    let mut window = screens(&[("art/a.ans", b"\x1B[1;31mFirst \x03"), ("art/b.asc", b"Second")]);
    assert_eq!(window.screen().trim(), "First ♥");
    assert_eq!(window.control("Preview screen").rect().size(), egui::vec2(640.0, 400.0));
    window.click(r"C:\ART\B.ASC");
    window.wait_until(|window| window.shows("Second"));
    window.disk.write("art/b.asc", "Redrawn");
    window.wait_until(|window| window.shows("Redrawn"));
}

#[test]
fn a_screen_past_the_limits_is_refused_with_the_reason() {
    screens(&[("FAR.ANS", b"\x1B[1000000000B")]).assert_shows("below row 20000");
}

#[test]
fn a_long_screen_scrolls_back_by_keyboard_and_f6_gives_the_keys_back() {
    let lines: String = (1..=60).map(|number| format!("Line {number}\r\n")).collect();
    let mut window = screens(&[("LONG.ASC", lines.as_bytes())]);
    assert!(window.screen().starts_with("Line 37\n"));
    window.press(Key::F6);
    window.press(Key::PageUp);
    assert!(window.screen().starts_with("Line 12\n"));
    window.press(Key::Tab);
    window.press(Key::Escape);
    assert!(window.screen_has_keys());
    window.press(Key::F6);
    assert!(!window.screen_has_keys());
}

#[test]
fn at_a_baud_rate_the_screen_arrives_bit_by_bit() {
    let mut window = screens(&[("SLOW.ASC", &[b'x'; 200])]);
    window.choose_for_preview("Speed");
    window.click("2400 baud");
    assert!(window.screen().matches('x').count() < 200);
    window.wait_until(|window| window.screen().matches('x').count() == 200);
}

#[test]
fn filling_the_window_doubles_the_screen_until_f6() {
    let mut window = screens(&[("A.ANS", b"x")]);
    window.choose_for_preview("Fill the window");
    assert_eq!(window.control("Preview screen").rect().size(), egui::vec2(1280.0, 800.0));
    window.press(Key::F6);
    assert_eq!(window.control("Preview screen").rect().size(), egui::vec2(640.0, 400.0));
}

#[test]
fn only_blinking_text_keeps_the_window_painting() {
    let wants_frames = |window: &mut WindowHarness| {
        (0..50).for_each(|_| window.harness.step());
        window.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay.as_secs() < 60
    };
    assert!(!wants_frames(&mut screens(&[("A.ANS", b"steady")])));
    let mut window = screens(&[("A.ANS", b"\x1B[5mblinking")]);
    assert!(wants_frames(&mut window));
    window.choose_for_preview("Bright backgrounds");
    assert!(!wants_frames(&mut window));
}

#[test]
fn the_screen_is_saved_as_a_png_and_copied_as_text() {
    let mut window = screens(&[("A.ANS", b"\x1B[32mOne\r\nTwo")]);
    window.click("More for the preview");
    window.control("Copy text").click_accesskit();
    window.harness.step();
    let copied = egui::OutputCommand::CopyText("One\nTwo\n".to_owned());
    assert!(window.harness.output().platform_output.commands.contains(&copied));
    window.press(Key::Escape);
    window.pick_from_palette("save png");
    window.fill("PNG file", &window.disk.path("A.ANS").display().to_string());
    window.click("Save picture");
    assert!(window.disk.read("A.ANS.png").starts_with(b"\x89PNG"));
    assert!(window.disk.read("A.ANS").ends_with(b"Two"));

    window.disk.write("A.ANS.png", "mine");
    window.pick_from_palette("save png");
    window.fill("PNG file", &window.disk.path("A.ANS.png").display().to_string());
    window.click("Save picture");
    assert_eq!(window.disk.text("A.ANS.png"), "mine");
    window.click("Replace it");
    assert!(window.disk.read("A.ANS.png").starts_with(b"\x89PNG"));
}

#[test]
fn the_door_menu_follows_the_callers_security_and_takes_keys() {
    let mut window =
        WindowHarness::open(Scratch::of(&[("SFDOOR.MNU", b"Guess,SEC>=10\r\nLounge,SEC=100\r\n")]))
            .on("Doors");
    assert!(!window.screen().contains("Lounge"));
    window.click("Caller");
    window.fill("Caller's security", "100");
    window.press(Key::Enter);
    assert!(window.screen().contains("Lounge"));
    window.press(Key::Escape);
    window.press(Key::F6);
    window.type_text("q");
    assert!(window.screen().contains("Back to the main menu"));
    window.click("Call again");
    assert!(window.screen().contains("Enter selection"));
}

#[test]
fn the_run_dialog_names_each_drop_file_field_and_says_when_dosbox_is_missing() {
    let mut window = WindowHarness::sample().on("Doors");
    window.click("Caller");
    window.fill("Caller's name", "Test Pilot");
    window.press(Key::Enter);
    window.press(Key::Escape);
    window.choose_for_preview("Run in DOSBox");
    window.click("See a drop file");
    window.wait_until(|window| window.shows("First name"));
    window.assert_shows("Test Pilot");
    window.fill("DOSBox program", "no-such-dosbox");
    window.assert_shows("no such program");
    assert!(window.control("Start").accesskit_node().is_disabled());
}

#[test]
#[ignore = "needs DOSBox"]
fn the_sample_door_runs_in_the_pane_and_what_it_wrote_is_shown() {
    let mut window = WindowHarness::sample();
    let before = window.disk.files();
    window.go("Doors");
    window.choose_for_preview("Run in DOSBox");
    window.click_each(&["Door to run", "C, Hello Door", "Start"]);
    window.wait_until(|window| window.shows("Esc leaves"));
    window.type_text("ping");
    window.wait_until(|window| window.screen().contains("ping"));
    window.press(Key::Escape);
    window.wait_until(|window| window.shows("returned to the board"));
    window.assert_shows("Last caller: NIGHT OWL");
    assert_eq!(window.disk.files(), before);

    window.click("Run again");
    window.fill("Folders to copy", "C:\\SF\nC:\\DOORS /S");
    window.click("Start");
    assert!(window.text(".doorwright/board.toml").contains("DOORS /S"));
    window.click("Stop");
    window.wait_until(|window| window.shows("Back to the simulation"));
}
