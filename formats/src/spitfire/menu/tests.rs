use proptest::prelude::*;

use super::*;

fn key(letter: char) -> Letter {
    Letter::from_char(letter).unwrap()
}

fn rule(text: &str) -> LevelRule {
    text.parse().unwrap()
}

fn check<T>(before: &[u8], edit: impl FnOnce(&mut Menu) -> Result<T, Invalid>, after: &[u8]) {
    let mut menu = Menu::parse(before);
    edit(&mut menu).unwrap();
    assert_eq!(menu.to_bytes().escape_ascii().to_string(), after.escape_ascii().to_string());
    assert_eq!(menu, Menu::parse(after));
}

fn problems(file: &[u8]) -> Vec<(&'static str, Option<usize>)> {
    Menu::parse(file).problems().into_iter().map(|problem| (problem.rule, problem.line)).collect()
}

#[test]
fn letters_skip_g_and_q() {
    assert_eq!(Letter::all().map(Letter::to_char).collect::<String>(), "ABCDEFHIJKLMNOPRSTUVWXYZ");
    assert!(["G", "q", "", "AB", "1"].iter().all(|text| text.parse::<Letter>().is_err()));
}

#[test]
fn every_spelling_of_a_rule_is_read() {
    let menu = Menu::parse(b"One,10\r\nTwo,sec<=20 \r\nCaf\x82, SEC = 100\n\r\n\x1aOld,5");
    let read: Vec<_> =
        menu.doors().iter().map(|door| format!("{} {}", door.title, door.access.unwrap())).collect();
    assert_eq!(read, ["One >=10", "Two <=20", "Café =100"]);
    assert_eq!(menu.problems(), []);
    assert!(
        ["", "SEC", "<0", ">9999", "<>10", ">=10000", ">=-1", ">=+1", "ten"]
            .iter()
            .all(|text| text.parse::<LevelRule>().is_err())
    );
}

#[test]
fn a_rule_admits_its_own_level_and_one_side() {
    let admitted = |text| [9, 10, 11].map(|level| rule(text).admits(SecurityLevel::new(level).unwrap()));
    assert_eq!(admitted(">=10"), [false, true, true]);
    assert_eq!([admitted("SEC>10"), admitted("SEC<10")], [[false, false, true], [true, false, false]]);
    assert_eq!(admitted("<=10"), [true, true, false]);
    assert_eq!(admitted("=10"), [false, true, false]);
}

#[test]
fn removing_and_moving_keep_the_others_byte_for_byte() {
    let file = b"One,SEC>=10\r\nTwo,20\r\nThree,SEC=5 \r\n\x1a";
    check(file, |menu| menu.remove(key('B')), b"One,SEC>=10\r\nThree,SEC=5 \r\n\x1a");
    check(file, |menu| menu.move_door(key('A'), key('C')), b"Two,20\r\nThree,SEC=5 \r\nOne,SEC>=10\r\n\x1a");
    check(file, |menu| menu.move_door(key('C'), key('B')), b"One,SEC>=10\r\nThree,SEC=5 \r\nTwo,20\r\n\x1a");
}

#[test]
fn an_edit_touches_only_its_half_of_the_line() {
    check(b"One ,sec>=10 \n", |menu| menu.set_title(key('A'), "Uno"), b"Uno ,sec>=10 \n");
    check(b"One ,sec>=10 \n", |menu| menu.set_access(key('A'), rule(">=5")), b"One ,sec>=5 \n");
    check(b"One,SEC<20", |menu| menu.set_access(key('A'), rule("<=19")), b"One,SEC<20");
    check(b"One,SEC>5", |menu| menu.set_access(key('A'), rule(">=10")), b"One,SEC>9");
    check(b"One,SEC>5", |menu| menu.set_access(key('A'), rule(">=0")), b"One,SEC>=0");
    check(b"One,10", |menu| menu.set_access(key('A'), rule("<=5")), b"One,SEC<=5");
}

#[test]
fn a_new_door_follows_the_files_spelling_and_stands_above_trailing_blanks() {
    check(b"", |menu| menu.add("One", rule("10")), b"One,SEC>=10\r\n");
    check(b"One,10\n\n", |menu| menu.add("Two", rule(">=20")), b"One,10\nTwo,20\n\n");
    check(b"One,SEC=<1", |menu| menu.add("Two", rule("<=2")), b"One,SEC=<1\r\nTwo,SEC=<2");
}

#[test]
fn what_does_not_fit_is_refused() {
    for title in ["", "A, B", "5 €", "A\r\nB", &"x".repeat(81)] {
        assert!(Menu::default().add(title, rule("0")).is_err(), "{title}");
    }
    assert!(Menu::parse(&b"One,1\r\n".repeat(24)).add("More", rule("0")).is_err());
}

#[test]
fn problems_name_their_lines() {
    assert_eq!(
        problems(b"One\r\n\r\nA, B,10\r\n,10000\r\n"),
        [
            ("menu-access", Some(1)),
            ("menu-blank-line", Some(2)),
            ("menu-access", Some(3)),
            ("menu-title", Some(4)),
            ("menu-access", Some(4))
        ]
    );
    assert_eq!(problems(&b"One,1\r\n".repeat(26)), [("menu-too-many-doors", Some(25))]);
}

#[test]
fn each_word_gains_a_capital_where_dos_has_one() {
    assert_eq!(capitalise("guess a BBS it's école à ßx"), "Guess A BBS It's École à ßx");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_bytes_survive_reading_and_writing(bytes: Vec<u8>) {
        let menu = Menu::parse(&bytes);
        prop_assert!(menu.problems().iter().all(|problem| problem.line.is_some()));
        prop_assert_eq!(menu.to_bytes(), bytes);
    }
}
