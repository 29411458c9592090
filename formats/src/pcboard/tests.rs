use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const LIST: &str =
    "DARTS,SESAME, 20,-1,-1,C:\\PCB\\DOORS\\,0,S,1.5,0,0\r\n,,0,0,0,,0,N\r\nMAZE,,10,0,0,,-1,N\r\n\x1A";

fn text(list: &DoorList) -> String {
    String::from_utf8(list.to_bytes()).unwrap()
}

#[test]
fn a_doors_number_is_its_line() {
    let list = DoorList::parse(LIST.as_bytes());
    let [darts, maze] = list.doors() else { panic!() };
    assert!(darts.has_password && darts.writes_door_sys && darts.is_shelled);
    assert_eq!((darts.level, darts.folder.as_str(), maze.number), (20, r"C:\PCB\DOORS\", 3));
    assert!(!maze.is_shelled && !list.is_short());
}

#[test]
fn an_edit_changes_only_its_own_field() {
    let mut list = DoorList::parse(LIST.as_bytes());
    list.set_level(0, 5).unwrap();
    list.set_name(1, "MAZES").unwrap();
    list.add("DICE", 7, Some(r"C:\D\")).unwrap();
    let expected = LIST.replace(" 20", " 5").replace("MAZE", "MAZES");
    assert_eq!(text(&list), expected.replace('\x1A', "DICE,,7,0,-1,C:\\D\\,0,N\r\n\x1A"));
}

#[test]
fn a_name_that_pcboard_cannot_use_is_refused() {
    let mut list = DoorList::parse(b"DARTS,,10\r\nMAZE,,20\r\n");
    assert!(list.is_short());
    for name in ["NINELONGS", "A B", "GO.BAT", "A,B", "test", "D", "12", "maze", ""] {
        assert!(list.set_name(0, name).is_err(), "{name}");
    }
    assert_eq!(text(&list), "DARTS,,10\r\nMAZE,,20\r\n");
}

#[test]
fn a_list_that_does_not_fit_is_read_only() {
    for line in ["Our doors", "MAZE;;10", "MAZE,,ten"] {
        let mut list = DoorList::parse(format!("DARTS,,10\r\n{line}\r\n").as_bytes());
        assert!(list.remove(0).unwrap_err().to_string().starts_with("Line 2: "), "{line}");
    }
}

#[test]
fn both_forms_of_cnames_give_the_same_conferences() {
    let mut lines = vec![""; 66];
    (lines[33], lines[53], lines[54]) = ("Games", r"C:\G\DOORS", r"C:\G\DOORS.LST");
    let mut records = [&548_u16.to_le_bytes()[..], &[0; 1096]].concat();
    for (at, field) in [(0, lines[33]), (267, lines[53]), (296, lines[54])] {
        records[550 + at..][..field.len()].copy_from_slice(field.as_bytes());
    }
    let conferences = Conference::all_in_text(lines.join("\r\n").as_bytes());
    assert_eq!(conferences, Conference::all_in_records(&records));
    assert_eq!((conferences[0].name.as_str(), conferences[1].door_list.as_str()), ("Main Board", lines[54]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_survive_reading_and_writing(bytes: Vec<u8>) {
        let _ = (PcboardDat::parse(&bytes), Conference::all_in_text(&bytes), Conference::all_in_records(&bytes));
        prop_assert_eq!(DoorList::parse(&bytes).to_bytes(), bytes);
    }

    #[test]
    fn edits_that_are_taken_back_leave_every_byte(
        file in "([X-Z]{2,8},[A-C]{0,3},[0-9](,0,-1,,0,[NYS])?(\r\n|\n)){1,6}\x1A?",
        to in 0..7_usize,
    ) {
        let mut list = DoorList::parse(file.as_bytes());
        let last = list.doors().len();
        list.add("DICE", 7, None).unwrap();
        list.move_door(last, to.min(last)).unwrap();
        prop_assert_eq!(&list.doors()[to.min(last)].name, "DICE");
        list.remove(to.min(last)).unwrap();
        prop_assert_eq!(text(&list), file);
    }
}
