use proptest::prelude::*;

use super::*;

const NAMES: &str = "C:\\PCB\\PCBOARD.SYS\nHill BBS\nSample\nSysop\n";

/// Checks the rules that `file` breaks, and what all their repairs make of it.
#[track_caller]
fn check(file: &str, rules: &[&str], repaired: &str) {
    let mut config = GuppyConfig::parse(file.as_bytes());
    assert_eq!(config.problems().iter().map(|problem| problem.rule).collect::<Vec<_>>(), rules);
    while config.problems().iter().any(|problem| config.repair(problem).is_some()) {}
    assert_eq!(String::from_utf8(config.to_bytes()).unwrap(), repaired);
}

#[test]
fn the_last_two_lines_are_optional() {
    check(NAMES, &[], NAMES);
    let config = GuppyConfig::parse(NAMES.as_bytes());
    assert_eq!((config.break_the_bank(), config.allows_ties()), (100_000, false));
    assert_eq!(GuppyConfig::parse(format!("{NAMES}100000\n1\n").as_bytes()).problems(), []);
}

#[test]
fn ties_need_break_the_bank() {
    check(&format!("{NAMES}\n1\n"), &["guppy-ties-need-bank"], &format!("{NAMES}100000\n1\n"));
    let mut config = GuppyConfig::parse(NAMES.as_bytes());
    assert!(config.set(Setting::Ties, "1").is_err());
    config.set(Setting::BreakTheBank, "250000").unwrap();
    config.set(Setting::Ties, "1").unwrap();
    assert!(config.set(Setting::BreakTheBank, "").is_err());
    assert_eq!((config.break_the_bank(), config.allows_ties()), (250_000, true));
}

#[test]
fn break_the_bank_is_digits_and_advised_to_be_in_range() {
    for written in ["$250,000", "250 000"] {
        check(&format!("{NAMES}{written}\n"), &["guppy-bank"], &format!("{NAMES}250000\n"));
    }
    for (written, rule) in
        [("250,50", "guppy-bank"), ("500", "guppy-bank-advice"), ("100000\nY", "guppy-ties")]
    {
        check(&format!("{NAMES}{written}\n"), &[rule], &format!("{NAMES}{written}\n"));
    }
}

#[test]
fn pasted_comments_and_a_heading_come_off() {
    let pasted = "C:\\PCB\\PCBOARD.SYS where it is\nHill BBS Your BBS Name\nSample   first\nSysop\t;last\n";
    check(pasted, &["config-pasted"], NAMES);
    check(&format!("My config\n\n{NAMES}"), &["config-shifted"], NAMES);
}

#[test]
fn line_one_names_the_file_and_four_lines_are_needed() {
    check(&NAMES.replace("PCBOARD.SYS", ""), &["guppy-drop-file"], NAMES);
    check("PCBOARD.SYS\nHill BBS\n", &["guppy-line-count"], "PCBOARD.SYS\nHill BBS\n");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_bytes_survive_reading_checking_and_writing(bytes: Vec<u8>) {
        let config = GuppyConfig::parse(&bytes);
        prop_assert!(!config.problems().is_empty());
        prop_assert_eq!(config.to_bytes(), bytes);
    }
}
