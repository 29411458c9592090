use proptest::prelude::*;

use super::*;

fn clean() -> Vec<String> {
    let settings = [
        r"C:\SF\",
        "DOOR.SYS",
        "N",
        "0",
        "3",
        "10",
        "Sample Sysop",
        "Hill BBS",
        r"C:\B\S.ANS",
        r"C:\B\S.ASC",
    ];
    settings
        .into_iter()
        .chain(["Space", "12 Monkeys", "S E A   L I F E"])
        .chain([""; 13])
        .map(String::from)
        .collect()
}

fn config(lines: &[String]) -> TriviaConfig {
    TriviaConfig::parse(lines.iter().map(|line| format!("{line}\r\n")).collect::<String>().as_bytes())
}

fn with(line: usize, value: &str) -> TriviaConfig {
    let mut lines = clean();
    lines[line - 1] = value.to_owned();
    config(&lines)
}

fn rules(config: &TriviaConfig) -> Vec<(&'static str, usize)> {
    config.problems().iter().map(|problem| (problem.rule, problem.line.unwrap())).collect()
}

fn repaired(mut config: TriviaConfig) -> TriviaConfig {
    while config.problems().iter().any(|problem| config.repair(problem).is_some()) {}
    config
}

#[test]
fn a_clean_file_has_no_problems() {
    assert_eq!(rules(&config(&clean())), []);
    let mut renamed = config(&clean());
    renamed.set(Setting::BoardName, "Café").unwrap();
    assert_eq!(rules(&renamed), []);
    for name in ["DORINFOx.DEF", "DORINFOX.DEF", "DORINFO2.DEF"] {
        assert_eq!(rules(&with(2, name)), []);
        assert_eq!(with(2, name).drop_file(2).unwrap(), "DORINFO2.DEF");
    }
}

#[test]
fn a_slip_with_one_repair_is_found_on_its_line_and_repaired() {
    for (line, value, rule) in [
        (1, r"c:\sf\", "trivia-capitals"),
        (1, "C:/SF/", "host-path"),
        (1, r"C:\SF\DOOR.SYS", "config-path"),
        (1, r"C:\SF\ ", "config-blanks"),
        (1, r"1 C:\SF\", "config-pasted"),
        (2, "door.sys", "trivia-capitals"),
        (3, "", "trivia-internal"),
        (4, "0 ", "trivia-hidden-characters"),
        (5, "5", "trivia-unregistered"),
        (5, "3 games ; at most", "config-pasted"),
        (6, "6 10", "config-pasted"),
        (7, "Sample\u{7} Sysop", "trivia-hidden-characters"),
        (8, "Hill BBS ", "trivia-hidden-characters"),
        (8, "Hill BBS BBS Name. Mind the case", "config-pasted"),
        (9, r"C:\B\S.ANS the colour one", "config-pasted"),
    ] {
        assert_eq!(rules(&with(line, value)), [(rule, line)], "{value}");
        assert_eq!(repaired(with(line, value)), config(&clean()), "{value}");
    }
}

#[test]
fn a_value_only_the_sysop_can_mend_is_reported_left_alone_and_refused_as_an_edit() {
    for (setting, value, rule) in [
        (Setting::DropFolder, "/home/bbs", "host-path"),
        (Setting::DropFolder, r"C:\MY BOARD\", "dos-name"),
        (Setting::DropFile, "SFDOORS.DAT", "trivia-drop-file"),
        (Setting::GamesPerDay, "many", "trivia-limit"),
        (Setting::MinutesPerGame, "0", "trivia-limit"),
        (Setting::AnsiBulletin, r"C:\B\", "config-path"),
    ] {
        let broken = with(setting.line(), value);
        assert_eq!(rules(&broken), [(rule, setting.line())], "{value}");
        assert_eq!(repaired(broken.clone()), broken);
        assert!(config(&clean()).set(setting, value).is_err(), "{value}");
    }
}

#[test]
fn a_whole_example_pasted_with_heading_numbers_and_comments_is_repaired() {
    let mut plain = clean();
    plain[12] = "Sea Life".to_owned();
    let comment = |n| if n <= 13 { "    what this line is for" } else { "" };
    let numbered = (1..)
        .zip(&plain)
        .map(|(n, line)| format!("{n}{} {line}{}", if n == 4 { "*" } else { "" }, comment(n)));
    let lines: Vec<_> = ["Line  Value".to_owned(), "-----".to_owned()].into_iter().chain(numbered).collect();
    assert_eq!(rules(&config(&lines)), [("config-shifted", 1)]);
    assert_eq!(repaired(config(&lines)), config(&plain));
}

#[test]
fn dropped_lines_are_put_back() {
    assert_eq!(rules(&config(&clean()[..13])), [("trivia-line-count", 14)]);
    assert_eq!(repaired(config(&clean()[..13])), config(&clean()));
    let mut lines = clean();
    lines.remove(2);
    assert!(config(&lines).set_category(Category::FIRST, "Maps").is_err());
    assert_eq!(repaired(config(&lines)), config(&clean()));
}

#[test]
fn the_limits_count_only_with_a_key() {
    let mut config = with(5, "9");
    assert_eq!(config.games_per_day(), 3);
    config.set(Setting::Key, "4471").unwrap();
    assert_eq!((config.games_per_day(), config.minutes_per_game(), rules(&config)), (9, 10, vec![]));
}

#[test]
fn an_edit_touches_only_its_own_line() {
    let before = clean().join("\n") + "\n\x1Aold";
    let mut config = TriviaConfig::parse(before.as_bytes());
    config.set_category(Category::FIRST, " Maps ").unwrap();
    assert!(config.set_category(Category::FIRST, "5 €").is_err());
    assert_eq!(config.to_bytes(), before.replace("Space", "Maps").as_bytes());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_bytes_survive_reading_checking_and_writing(bytes: Vec<u8>) {
        let config = TriviaConfig::parse(&bytes);
        prop_assert!(!config.problems().is_empty());
        prop_assert_eq!(config.to_bytes(), bytes);
    }

    #[test]
    fn repairs_come_to_an_end(line in 1..=26_usize, value in r"[0-9 \t;:/\\.aNé\x07]{0,10}") {
        let mut config = with(line, &value);
        let rounds = (0..20).take_while(|_| config.problems().iter().any(|p| config.repair(p).is_some()));
        prop_assert!(rounds.count() < 20);
    }
}
