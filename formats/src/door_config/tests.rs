use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn edited(file: &str, style: Style, edit: impl FnOnce(&mut DoorConfig) -> Result<(), Invalid>) -> String {
    let mut config = DoorConfig::parse(file.as_bytes(), style, &[";"]);
    edit(&mut config).unwrap();
    String::from_utf8(config.to_bytes()).unwrap()
}

fn with(file: &str, style: Style, place: &ValuePosition, value: &str) -> String {
    edited(file, style, |config| config.set(place, value))
}

#[test]
fn an_edit_keeps_the_keyword_the_blanks_the_quotes_and_the_comment() {
    let turns = ValuePosition::keyword("TURNS");
    assert_eq!(with("a\n 5  ; turns\n", Style::Lines, &ValuePosition::Line(2), "12"), "a\n 12  ; turns\n");
    assert_eq!(
        with("TurnsLeft 1\nturns\t5   \n", Style::Keywords, &turns, "12"),
        "TurnsLeft 1\nturns\t12   \n"
    );
    assert_eq!(with("Turns = \"a;b\" ;c", Style::KeyValue, &turns, "d e"), "Turns = \"d e\" ;c");
    assert_eq!(with("TURNS   ; a day\n", Style::Keywords, &turns, "3"), "TURNS 3  ; a day\n");
}

#[test]
fn a_missing_keyword_comes_back_from_its_comment_or_joins_its_section() {
    let file = ";Port is the modem's port\n;PORT 0\nFOSSIL\n";
    assert_eq!(
        with(file, Style::Keywords, &ValuePosition::keyword("PORT"), "2"),
        ";Port is the modem's port\nPORT 2\nFOSSIL\n"
    );
    let under = |section: &str| ValuePosition::Keyword { keyword: "k".into(), section: Some(section.into()) };
    assert_eq!(
        with("[a]\nx=1\n\n[b]\nk=1\n", Style::KeyValue, &under("A"), "2"),
        "[a]\nx=1\nk=2\n\n[b]\nk=1\n"
    );
    assert_eq!(with("[a]\nk=1\n", Style::KeyValue, &under("b"), "2"), "[a]\nk=1\n[b]\nk=2\n");
}

#[test]
fn a_keyword_is_switched_off_and_on_in_its_place() {
    let fossil = ValuePosition::keyword("FOSSIL");
    let off = edited("FOSSIL\nXFOSSIL\n", Style::Keywords, |config| config.switch(&fossil, false));
    assert_eq!(off, ";FOSSIL\nXFOSSIL\n");
    assert_eq!(edited(&off, Style::Keywords, |config| config.switch(&fossil, true)), "FOSSIL\nXFOSSIL\n");
}

#[test]
fn a_value_that_would_be_cut_by_a_comment_is_refused() {
    let mut config = DoorConfig::parse(b"NAME x\r\n", Style::Keywords, &[";"]);
    let refusal = config.set(&ValuePosition::keyword("NAME"), "a;b").unwrap_err();
    assert!(refusal.to_string().contains("begins a comment"));
    assert_eq!(config.to_bytes(), b"NAME x\r\n");
}

#[test]
fn values_are_recognised_and_remarks_are_not() {
    let cases = [
        (r"C:\OLD\DOOR.SYS   the drop file", Some((Role::DropPath, r"C:\OLD\DOOR.SYS"))),
        (r"BBSDROP ..\..\NODE1  ", Some((Role::DropFolder, r"..\..\NODE1"))),
        (r#"Score file = "C:\A\TOP.ANS""#, Some((Role::OtherPath, r"C:\A\TOP.ANS"))),
        (r"C:\My Doors\X ;home", Some((Role::OtherPath, r"C:\My Doors\X"))),
        ("dorinfo1.def", Some((Role::DropFile, "dorinfo1.def"))),
        ("COM2:", Some((Role::ComPort, "COM2:"))),
        ("ComPort=2", Some((Role::ComPort, "2"))),
        ("3   ; com port", Some((Role::ComPort, "3"))),
        ("SystemName     Old Mill BBS", Some((Role::BoardName, "Old Mill BBS"))),
        ("Pat Doe ;Sysop's name", Some((Role::SysopName, "Pat Doe"))),
        ("the lamp post", Some((Role::BoardName, "the lamp post"))),
        ("4   <- Line # of COM port", None),
        ("2   1 for CHAIN.TXT, 2 for DOOR.SYS", None),
        (r"; Put it in C:\BBS", None),
        (r"Y  ; such as C:\BBS", None),
        (r"_/\_/\_", None),
    ];
    for (line, expected) in cases {
        let found = recognise(line.as_bytes(), &[(Role::BoardName, "The Lamp Post".to_owned())]);
        let found: Vec<_> = found.iter().map(|found| (found.role, found.value.as_str())).collect();
        assert_eq!(found, Vec::from_iter(expected), "{line}");
    }
}

#[test]
fn other_keywords_are_listed_only_in_a_file_that_has_the_habit() {
    let values = |file: &str| -> Vec<_> {
        recognise_with_keywords(file.as_bytes(), &[]).into_iter().map(|found| found.value).collect()
    };
    assert_eq!(values("BBSNAME Old Mill\nTURNS 5 ;a day\nFOSSIL\n"), ["Old Mill", "5"]);
    assert_eq!(values("DOOR.SYS\nOld Mill\nturns = 5\n"), ["DOOR.SYS", "5"]);
}

fn any_style_and_place() -> impl Strategy<Value = (Style, ValuePosition)> {
    let keyword = ("[ab]", prop::option::of("[ab]"))
        .prop_map(|(keyword, section)| ValuePosition::Keyword { keyword, section });
    let word = || (0..3_usize, 0..3_usize);
    prop_oneof![
        (Just(Style::Lines), (0..5_usize).prop_map(ValuePosition::Line)),
        (Just(Style::Lines), word().prop_map(|(line, word)| ValuePosition::Word(line, word))),
        (Just(Style::Lines), word().prop_map(|(line, word)| ValuePosition::Words(line, word))),
        (prop_oneof![Just(Style::Keywords), Just(Style::KeyValue)], keyword),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_survive_and_what_is_recognised_can_be_read(bytes: Vec<u8>) {
        let config = DoorConfig::parse(&bytes, Style::Lines, &USUAL_COMMENTS);
        prop_assert_eq!(config.to_bytes(), bytes.clone());
        for found in recognise(&bytes, &[]) {
            prop_assert_eq!(config.get(&found.place), Some(found.value));
        }
    }

    #[test]
    fn a_value_reads_back_and_only_its_own_bytes_change(
        file in r#"(a|b|é| |=|;|"|\[a\]|\n|\r\n){0,14}"#,
        (style, place) in any_style_and_place(),
        value in "[xy; ]{0,4}",
    ) {
        let bytes = crate::dos::cp437::encode(&file).unwrap();
        let mut config = DoorConfig::parse(&bytes, style, &[";"]);
        let old = config.get(&place);
        if config.set(&place, &value).is_err() {
            prop_assert_eq!(config.to_bytes(), bytes);
            return Ok(());
        }
        let read_again = DoorConfig::parse(&config.to_bytes(), style, &[";"]).get(&place);
        prop_assert_eq!(read_again.as_deref(), Some(value.trim()));
        if let Some(old) = old.filter(|old| !old.is_empty() && !value.trim().is_empty()) {
            let after = crate::dos::cp437::decode(&config.to_bytes());
            prop_assert_eq!(after.replacen(value.trim(), &old, 1), file);
        }
    }
}
