//! Any menu, config, path or drop file survives reading and repair.

#![no_main]

use doorwright_formats::DosPath;
use doorwright_formats::door_config::{
    DoorConfig, Style, USUAL_COMMENTS, ValuePosition, recognise_with_keywords,
};
use doorwright_formats::dos::{cp437, drop_file};
use doorwright_formats::guppy::GuppyConfig;
use doorwright_formats::spitfire::menu::{Letter, Menu};
use doorwright_formats::trivia::config::TriviaConfig;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut menu = Menu::parse(bytes);
    assert_eq!(menu.to_bytes(), bytes);
    menu.problems();
    let [a, b] = ['A', 'B'].map(|letter| Letter::from_char(letter).unwrap());
    let access = "<=5".parse().unwrap();
    let _ = (
        menu.set_access(a, access),
        menu.set_title(b, "x"),
        menu.move_door(a, b),
        menu.add("y", access),
        menu.remove(a),
    );

    let mut trivia = TriviaConfig::parse(bytes);
    assert_eq!(trivia.to_bytes(), bytes);
    trivia.problems().iter().for_each(|problem| drop(trivia.repair(problem)));

    let mut guppy = GuppyConfig::parse(bytes);
    assert_eq!(guppy.to_bytes(), bytes);
    guppy.problems().iter().for_each(|problem| drop(guppy.repair(problem)));

    let recognised = recognise_with_keywords(bytes, &[]).into_iter().take(4).map(|found| found.place);
    let in_section = ValuePosition::Keyword { keyword: "b".to_owned(), section: Some("a".to_owned()) };
    for place in recognised.chain([ValuePosition::Line(2), ValuePosition::keyword("a"), in_section]) {
        for style in [Style::Lines, Style::Keywords, Style::KeyValue] {
            let mut config = DoorConfig::parse(bytes, style, &USUAL_COMMENTS);
            assert_eq!(config.to_bytes(), bytes);
            match config.set(&place, "x") {
                Ok(()) => assert_eq!(config.get(&place).as_deref(), Some("x")),
                Err(_) => assert_eq!(config.to_bytes(), bytes),
            }
            let _ = config.switch(&place, false);
        }
    }

    let _ = cp437::decode(bytes).parse::<DosPath>();
    drop_file::Kind::all().for_each(|kind| drop(kind.fields(bytes)));
});
