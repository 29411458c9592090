use super::*;
use crate::games::common::testing::press;
use crate::screen::Colour;

fn source() -> HintSource {
    let long: String = (2..=12).map(|line| format!("         line {line}\n")).collect();
    let more: String = (3..=20).map(|topic| format!("TOPIC {topic} Room {topic}\n")).collect();
    let text = format!(
        "TOPIC 1 Hall\nQUESTION 1 Dark?\nANSWER 1 Find a lamp\n      in the shed.\nANSWER 2 Rub it.\nANSWER 3 Harder.\n\
         TOPIC 2 Attic\nQUESTION 1 Long?\nANSWER 1 line 1\n{long}ANSWER 2 The end.\n{more}"
    );
    HintSource::parse(text.as_bytes())
}

fn played(options: PopupOptions, keys: &str) -> Screen {
    let mut popup = Popup::over_a_game(source(), options);
    press(&mut popup, keys);
    popup.screen()
}

#[track_caller]
fn check(keys: &str, shown: &[&str], hidden: &[&str]) {
    let text = played(PopupOptions::default(), keys).text();
    assert!(shown.iter().all(|words| text.contains(words)), "{text}");
    assert!(!hidden.iter().any(|words| text.contains(words)), "{text}");
}

#[test]
fn the_popup_opens_over_the_game_and_leaves_it_as_it_was() {
    check("dig", &["Alt-H for hints", ">dig"], &["Hall"]);
    check("<Alt-H>", &["► Hall", "Attic", "Crossroads"], &[]);
    assert_eq!(
        played(PopupOptions::default(), "dig<Alt-H>x<Down><Esc>"),
        played(PopupOptions::default(), "dig")
    );
}

#[test]
fn each_page_down_reveals_one_more_answer() {
    check("<Alt-H><Enter>", &["► Dark?"], &["lamp"]);
    check("<Alt-H><Enter><Enter>", &["Find a lamp", "Hint 1 of 3"], &["Rub it"]);
    check("<Alt-H><Enter><Enter><PgDn>", &["Find a lamp", "► Rub it"], &["Harder"]);
    check("<Alt-H><Enter><Enter><PgDn><PgDn><PgDn>", &["Harder", "No more hints"], &[]);
}

#[test]
fn a_badly_indented_line_is_cut_as_pophint_would() {
    check("<Alt-H><Enter><Enter>", &["║ the shed."], &["in the shed"]);
}

#[test]
fn f1_goes_to_the_topics_and_alt_f1_to_the_previous_selection() {
    check("<Alt-H><Enter><Enter><PgDn><F1>", &["► Hall"], &["Rub it"]);
    check("<Alt-H><Enter><Enter><PgDn><F1><Alt-F1>", &["► Rub it"], &[]);
    check("<Alt-H><Down><Enter><Enter><Alt-F1>", &["► Long?"], &[]);
    check("<Alt-H><Down><Enter><Enter><Alt-F1><Alt-F1>", &["► Attic"], &[]);
}

#[test]
fn long_menus_and_answers_scroll() {
    check("<Alt-H><PgDn><Down>", &["► Room 10", "▲", "▼"], &["Hall"]);
    check("<Alt-H><End><Enter><PgUp><Up>", &["► Room 11"], &["Room 20"]);
    check("<Alt-H><Down><Enter><Enter><Down>", &["line 2", "line 9"], &["line 10"]);
    check("<Alt-H><Down><Enter><Enter><PgDn>", &["line 12"], &["The end"]);
    check("<Alt-H><Down><Enter><Enter><PgDn><PgDn>", &["► The end"], &[]);
}

#[test]
fn only_the_chosen_hot_key_opens_it() {
    for (code, keys) in [
        ("021E", "A"),
        ("083F", "<Alt-F5>"),
        ("0202", "!"),
        ("0C39", "<Ctrl-Alt-Space>"),
        ("080C", "<Alt-->"),
    ] {
        let options = PopupOptions { hot_key: code.parse().unwrap(), ..PopupOptions::default() };
        assert!(played(options, keys).text().contains("Hall"), "{code}");
        assert!(!played(options, "<Alt-H>a1<F5>").text().contains("Hall"), "{code}");
    }
}

#[test]
fn black_and_white_has_no_colour_and_still_shows_the_selection() {
    let style = |black_and_white, row| {
        played(PopupOptions { black_and_white, ..PopupOptions::default() }, "<Alt-H>")
            .cell(5, row)
            .unwrap()
            .style
    };
    assert_eq!(
        [style(false, 8), style(false, 9)],
        [Colour::Yellow.on(Colour::Magenta), Colour::Black.on(Colour::Cyan)]
    );
    assert_eq!([style(true, 8), style(true, 9)], [Colour::Black.on(Colour::Grey), Colour::Grey.into()]);
}
