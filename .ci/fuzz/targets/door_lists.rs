//! Any list of doors survives reading, and an edit of it is made whole or refused.

#![no_main]

use doorwright_formats::dos::drop_file::{Call, Kind};
use doorwright_formats::list_screen::{self, ListedTitle};
use doorwright_formats::synchronet::{ProgramKey, Recipe, Xtrn, XtrnProgram};
use doorwright_formats::{mystic, pcboard, synchronet};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    edit_synchronet(bytes);
    edit_mystic(bytes);
    edit_pcboard(bytes);
    // Random bytes seldom make a whole menu, so they are also tried as the text of an item.
    if !bytes.iter().any(|byte| b"\r\n\x1A".contains(byte)) {
        let item = format!("\n\n\n1\n\n100\n0\n0\n0\n1\n\n\n{}1\nDD\n\ngo\n0\n\n\n", "0\n".repeat(10));
        edit_mystic(&[b"\n\n\n00000\n1\n\n\n\n\n0\n0\n\n\n\n", bytes, item.as_bytes()].concat());
    }
    let text = String::from_utf8_lossy(bytes);
    let _ = (synchronet::access::read(&text), synchronet::XtrnCodes::default().fill(&text));
    let _ = (mystic::access::read(&text), mystic::DoorData::parse(&text));
    let _ = (
        synchronet::access::check(&text),
        synchronet::access::without_dos(&text),
        mystic::access::check(&text),
    );
    let _ = mystic::MenuCodes::default().fill(&text);
    redraw_screen(bytes);
    for call in [Call::from_door_sys(bytes), Call::from_door32_sys(bytes)].into_iter().flatten() {
        let call = call.within_dos_limits();
        assert!(Kind::all().all(|kind| kind.write(&call).is_ok()));
    }
});

/// With the titles of the Synchronet sample's screen.
fn redraw_screen(bytes: &[u8]) {
    let keys = ["1", "2", "3"].map(|key| [key.to_owned()]);
    let listed = |titles: &[&'static str]| -> Vec<_> {
        titles.iter().zip(&keys).map(|(title, keys)| ListedTitle { title, keys }).collect()
    };
    let old = listed(&["Big State Trivia", "Hello Door"]);
    list_screen::mistakes(bytes, &old);
    list_screen::retitled(bytes, "Hello Door", "Greeter");
    list_screen::relisted(bytes, &old, &listed(&["Hello Door", "Big State Trivia", "Dice"]));
}

fn edit_synchronet(bytes: &[u8]) {
    Recipe::parse(bytes);
    let mut list = Xtrn::parse(bytes);
    assert_eq!(list.to_bytes(), bytes);
    let _ = (list.problems(), list.events());
    let Some(section) = list.sections().last().map(|section| section.code.clone()) else { return };
    let count = list.programs().len();
    let door = XtrnProgram {
        section: section.clone(),
        code: list.free_code("new"),
        name: "New".into(),
        ..XtrnProgram::default()
    };
    let added = list.add(&door).is_ok();
    let _ = (list.set(0, ProgramKey::Name, "Renamed"), list.move_door(0, &section, 1));
    let removed = list.remove(0).is_ok();
    assert_eq!(
        Xtrn::parse(&list.to_bytes()).programs().len() + usize::from(removed),
        count + usize::from(added)
    );
}

fn edit_mystic(bytes: &[u8]) {
    // Some settings are read only from a file of just this size, which is more than a fuzzed input has.
    let whole: Vec<_> = bytes.iter().copied().cycle().take(5282).collect();
    let _ = (mystic::MysticDat::parse(bytes), mystic::MysticDat::parse(&whole));
    let _ = mystic::EventFile::parse(bytes).map(|file| file.events());
    let mut menu = mystic::MysticMenu::parse(bytes);
    assert_eq!(menu.to_bytes(), bytes);
    let _ = (menu.problems(), menu.description(), menu.longest_title());
    let _ = menu.clone().add_copy(&menu, 0);
    let count = menu.items().len();
    let added = menu.add("X", "New", "s10", "DD", "new").is_ok();
    let _ = (menu.set_title(0, "Renamed"), menu.set_command(0, "D3", "other"), menu.move_item(0, 1));
    let removed = menu.remove(0).is_ok();
    assert_eq!(
        mystic::MysticMenu::parse(&menu.to_bytes()).items().len() + usize::from(removed),
        count + usize::from(added)
    );
}

fn edit_pcboard(bytes: &[u8]) {
    let _ = (pcboard::PcboardDat::parse(bytes), pcboard::bulletin_paths(bytes));
    let _ = (pcboard::Conference::all_in_text(bytes), pcboard::Conference::all_in_records(bytes));
    let mut list = pcboard::DoorList::parse(bytes);
    assert_eq!(list.to_bytes(), bytes);
    list.problems();
    let count = list.doors().len();
    let added = list.add("NEW", 10, None).is_ok();
    let _ = (list.set_level(0, 20), list.set_name(0, "RENAMED"), list.move_door(0, 1));
    let removed = list.remove(0).is_ok();
    assert_eq!(list.doors().len() + usize::from(removed), count + usize::from(added));
}
