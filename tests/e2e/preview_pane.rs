//! The preview pane and the Screens page.

use doorwright::board::BoardPath;
use egui::{Event, Key};
use egui_kittest::kittest::NodeT;

use crate::desk::Desk;
use crate::scratch::Scratch;

impl Desk {
    /// The text on the preview's screen.
    pub fn screen(&self) -> String {
        self.control("Preview screen").value().unwrap()
    }

    fn type_on_screen(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    fn screen_has_keys(&self) -> bool {
        self.control("Preview screen").accesskit_node().is_focused()
    }
}

fn screens(files: &[(&str, &[u8])]) -> Desk {
    let mut desk = Desk::open(Scratch::of(files));
    desk.go("Screens");
    desk.wait_until(|desk| desk.board().bytes(&BoardPath::new(files[0].0)).is_some());
    desk
}

#[test]
fn any_screen_of_the_board_is_shown_and_follows_the_disk() {
    let mut desk = screens(&[("art/a.ans", b"\x1B[1;31mFirst \x03"), ("art/b.asc", b"Second")]);
    assert_eq!(desk.screen().trim(), "First ♥");
    assert_eq!(desk.control("Preview screen").rect().size(), egui::vec2(640.0, 400.0));
    desk.click(r"C:\ART\B.ASC");
    desk.wait_until(|desk| desk.shows("Second"));
    desk.disk.write("art/b.asc", "Redrawn");
    desk.wait_until(|desk| desk.shows("Redrawn"));
}

#[test]
fn a_screen_past_the_limits_is_refused_with_the_reason() {
    screens(&[("FAR.ANS", b"\x1B[1000000000B")]).assert_shows("below row 20000");
}

#[test]
fn a_long_screen_scrolls_back_by_keyboard_and_f6_gives_the_keys_back() {
    let lines: String = (1..=60).map(|number| format!("Line {number}\r\n")).collect();
    let mut desk = screens(&[("LONG.ASC", lines.as_bytes())]);
    assert!(desk.screen().starts_with("Line 37\n"));
    desk.press(Key::F6);
    desk.press(Key::PageUp);
    assert!(desk.screen().starts_with("Line 12\n"));
    desk.press(Key::Tab);
    desk.press(Key::Escape);
    assert!(desk.screen_has_keys());
    desk.press(Key::F6);
    assert!(!desk.screen_has_keys());
}

#[test]
fn at_a_baud_rate_the_screen_arrives_bit_by_bit() {
    let mut desk = screens(&[("SLOW.ASC", &[b'x'; 200])]);
    desk.click("Speed");
    desk.click("2400 baud");
    assert!(desk.screen().matches('x').count() < 200);
    desk.wait_until(|desk| desk.screen().matches('x').count() == 200);
}

#[test]
fn filling_the_window_doubles_the_screen_until_f6() {
    let mut desk = screens(&[("A.ANS", b"x")]);
    desk.click("Fill the window");
    assert_eq!(desk.control("Preview screen").rect().size(), egui::vec2(1280.0, 800.0));
    desk.press(Key::F6);
    assert_eq!(desk.control("Preview screen").rect().size(), egui::vec2(640.0, 400.0));
}

#[test]
fn only_blinking_text_keeps_the_window_painting() {
    let wants_frames = |desk: &mut Desk| {
        (0..50).for_each(|_| desk.harness.step());
        desk.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay.as_secs() < 60
    };
    assert!(!wants_frames(&mut screens(&[("A.ANS", b"steady")])));
    let mut desk = screens(&[("A.ANS", b"\x1B[5mblinking")]);
    assert!(wants_frames(&mut desk));
    desk.click("Blink");
    desk.click("Bright backgrounds");
    assert!(!wants_frames(&mut desk));
}

#[test]
fn the_screen_is_saved_as_a_png_and_copied_as_text() {
    let mut desk = screens(&[("A.ANS", b"\x1B[32mOne\r\nTwo")]);
    desk.control("Copy text").click_accesskit();
    desk.harness.step();
    let copied = egui::OutputCommand::CopyText("One\nTwo\n".to_owned());
    assert!(desk.harness.output().platform_output.commands.contains(&copied));
    desk.click("Save PNG");
    desk.fill("PNG file", &desk.disk.path("A.ANS").display().to_string());
    desk.click("Save picture");
    assert!(desk.disk.read("A.ANS.png").starts_with(b"\x89PNG"));
    assert!(desk.disk.read("A.ANS").ends_with(b"Two"));
}

#[test]
fn the_door_menu_follows_the_callers_security_and_takes_keys() {
    let mut desk = Desk::open(Scratch::of(&[("SFDOOR.MNU", b"Guess,SEC>=10\r\nLounge,SEC=100\r\n")]));
    desk.go("Door menu");
    assert!(!desk.screen().contains("Lounge"));
    desk.fill("Caller's security", "100");
    desk.press(Key::Enter);
    assert!(desk.screen().contains("Lounge"));
    desk.press(Key::F6);
    desk.type_on_screen("q");
    assert!(desk.screen().contains("Back to the main menu"));
    desk.click("Call again");
    assert!(desk.screen().contains("Enter selection"));
}

#[test]
fn the_run_dialog_names_each_drop_file_field_and_says_when_dosbox_is_missing() {
    let mut desk = Desk::sample();
    desk.go("Door menu");
    desk.fill("Caller's name", "Test Pilot");
    desk.press(Key::Enter);
    desk.click("Run in DOSBox");
    desk.click("See a drop file");
    desk.wait_until(|desk| desk.shows("Caller's last name"));
    desk.assert_shows("PILOT");
    desk.fill("DOSBox program", "no-such-dosbox");
    desk.assert_shows("no such program");
    assert!(desk.control("Start").accesskit_node().is_disabled());
}

#[test]
#[ignore = "needs DOSBox"]
fn the_sample_door_runs_in_the_pane_and_what_it_wrote_is_shown() {
    let mut desk = Desk::sample();
    let before = desk.disk.files();
    desk.go("Door menu");
    desk.click("Run in DOSBox");
    desk.click("Door to run");
    desk.click("C, Hello Door");
    desk.click("Start");
    desk.wait_until(|desk| desk.shows("Esc leaves"));
    desk.type_on_screen("ping");
    desk.wait_until(|desk| desk.screen().contains("ping"));
    desk.press(Key::Escape);
    desk.wait_until(|desk| desk.shows("returned to the board"));
    desk.assert_shows("Last caller: NIGHT OWL");
    assert_eq!(desk.disk.files(), before);

    desk.click("Run again");
    desk.fill("Folders to copy", "C:\\SF\nC:\\DOORS /S");
    desk.click("Start");
    assert!(desk.text(".doorwright/board.toml").contains("DOORS /S"));
    desk.click("Stop");
    desk.wait_until(|desk| desk.shows("Back to the simulation"));
}

#[test]
fn the_preview_keeps_its_width_when_unsaved_changes_make_it_scroll() {
    let mut desk = Desk::sample();
    desk.go("Door menu");
    let before = desk.control("Copy text").rect();
    desk.click("Remove door");
    desk.assert_shows("Not saved yet");
    assert_eq!(desk.control("Copy text").rect().right(), before.right());
}
