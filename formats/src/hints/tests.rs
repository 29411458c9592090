use proptest::prelude::*;

use super::HintPosition::{Answer, Question};
use super::*;

const CAVE: &str = "\
; The Cave
TOPIC 1 Mouth
  QUESTION 1 How do I see?
    ANSWER 1 Look for a
             lamp.
    ANSWER 2 Rub it.
; Deep spoilers
TOPIC 2 Depths
  QUESTION 1 Who snores?
    ANSWER 1 A bear.
";

fn source(text: &str) -> HintSource {
    HintSource::parse(&crate::dos::cp437::encode(text).unwrap())
}

fn check<T>(before: &str, edit: impl FnOnce(&mut HintSource) -> T, after: &str) {
    let mut edited = source(before);
    edit(&mut edited);
    assert_eq!(crate::dos::cp437::decode(&edited.to_bytes()), after);
}

fn rules(text: &str) -> Vec<(&'static str, usize)> {
    source(text).faults().iter().map(|fault| (fault.problem.rule, fault.problem.line.unwrap_or(0))).collect()
}

fn repair_all(source: &mut HintSource) {
    source.repair(source.faults().iter().filter_map(|fault| fault.repair)).unwrap();
}

fn one_answer(answer: &str) -> Hints {
    let questions = vec![HintQuestion { text: "Why?".into(), answers: vec![answer.into()] }];
    Hints::new("Game", vec![Topic { title: "Important!".into(), questions }])
}

#[test]
fn sources_are_told_from_manuals_and_readmes() {
    let manual = format!("{}{CAVE}", "This explains the format.\n".repeat(20));
    let empty = Hints::new("New", Vec::new()).to_source().unwrap().to_bytes();
    for yes in [CAVE, &CAVE.to_lowercase(), &format!("My hints\n\n{CAVE}"), "TOPIC 1 Alone\r\n"] {
        assert!(is_hint_source(yes.as_bytes()), "{yes}");
    }
    assert!(is_hint_source(&empty));
    for no in ["", &manual, "Topic 1 Installing\nCopy the files.\n", "Question 1 Why?\nAnswer 1 Because.\n"] {
        assert!(!is_hint_source(no.as_bytes()), "{no}");
    }
}

#[test]
fn a_clean_source_reads_as_its_outline_whatever_its_line_ends() {
    let json = r#"[{"title":"Mouth","questions":[{"text":"How do I see?","answers":["Look for a\nlamp.","Rub it."]}]},{"title":"Depths","questions":[{"text":"Who snores?","answers":["A bear."]}]}]"#;
    for end in ["\n", "\r\n", "\r", " \n"] {
        let cave = source(&CAVE.replace('\n', end));
        assert_eq!(serde_json::to_string(&cave.hints().topics).unwrap(), json);
        assert_eq!((cave.title().as_deref(), cave.faults()), (Some("The Cave"), vec![]));
    }
    assert_eq!(
        [0, 4, 6, 7].map(|line| source(CAVE).place_at(line)),
        [None, Some(Answer(0, 0, 0)), Some(Answer(0, 0, 1)), Some(HintPosition::Topic(1))]
    );
}

#[test]
fn text_under_an_answer_is_text_even_when_it_looks_like_a_keyword() {
    let text = "First\nANSWER THE PHONE\nquestion 2 is a trick\n;-)\n\n  indented";
    let mut cave = source(CAVE);
    cave.set_text(Answer(0, 0, 1), text).unwrap();
    assert_eq!(source(&crate::dos::cp437::decode(&cave.to_bytes())).text(Answer(0, 0, 1)).unwrap(), text);
}

#[test]
fn text_that_does_not_fit_is_refused_and_nothing_changes() {
    for (place, text) in [
        (Answer(0, 0, 0), "a\nANSWER 42"),
        (Answer(0, 0, 0), "5 €"),
        (Question(0, 0), "a\nb"),
        (Question(5, 0), "a"),
    ] {
        check(CAVE, |cave| cave.set_text(place, text).unwrap_err(), CAVE);
        check(CAVE, |cave| cave.insert(place, &[text]).unwrap_err(), CAVE);
    }
}

#[test]
fn editing_an_answer_keeps_its_comments_and_untouched_lines() {
    check(
        "TOPIC 1 T\nQUESTION 1 Q\nANSWER 1 one  \n; why\n         two \r\n\x1Aold",
        |source| source.set_text(Answer(0, 0, 0), "one\nnew\ntwo").unwrap(),
        "TOPIC 1 T\nQUESTION 1 Q\nANSWER 1 one  \n; why\n         new\n         two \r\n\x1Aold",
    );
}

#[test]
fn the_column_moves_when_nine_becomes_ten_and_back() {
    let eight: String = (1..=8).map(|n| format!("ANSWER {n} x\n")).collect();
    let nine = format!("TOPIC 1 T\nQUESTION 1 Q\n{eight}ANSWER 9 last\n         line\n");
    let ten = format!("TOPIC 1 T\nQUESTION 1 Q\n{eight}ANSWER 9 x\nANSWER 10 last\n          line\n");
    check(&nine, |source| source.insert(Answer(0, 0, 0), &["x"]).unwrap(), &ten);
    check(&ten, |source| source.remove(Answer(0, 0, 3)).unwrap(), &nine);
}

#[test]
fn a_moved_topic_takes_its_comment_and_leaves_the_files_heading() {
    check(
        CAVE,
        |cave| {
            assert_eq!(
                cave.move_item(HintPosition::Topic(1), HintPosition::Topic(0)),
                Ok(HintPosition::Topic(0))
            )
        },
        "; The Cave\n; Deep spoilers\nTOPIC 1 Depths\n  QUESTION 1 Who snores?\n    ANSWER 1 A bear.\nTOPIC 2 Mouth\n  \
         QUESTION 1 How do I see?\n    ANSWER 1 Look for a\n             lamp.\n    ANSWER 2 Rub it.\n",
    );
}

#[test]
fn removing_an_item_keeps_the_comments_in_it() {
    check(
        "TOPIC 1 A\n; note\nQUESTION 1 Q\nANSWER 1 x\nTOPIC 2 B\n",
        |source| source.remove(HintPosition::Topic(0)).unwrap(),
        "; note\nTOPIC 1 B\n",
    );
}

#[test]
fn pasted_lines_become_wrapped_answers() {
    let mut cave = source(CAVE);
    let pasted = format!("Honey.\r\n\r\n  {}\n", "word ".repeat(20));
    assert_eq!(cave.paste_answers(Answer(1, 0, 1), &pasted), Ok(2));
    assert_eq!(cave.text(Answer(1, 0, 1)).unwrap(), "Honey.");
    assert_eq!(cave.text(Answer(1, 0, 2)).unwrap().lines().map(str::len).collect::<Vec<_>>(), [74, 24]);
    assert_eq!(cave.faults(), []);
}

#[test]
fn rewrapping_fills_prose_and_spares_lists_and_maps() {
    let long = "1.  ".to_owned() + &"abcdefgh ".repeat(9);
    let filled = format!("1.  {}\n    abcdefgh", "abcdefgh ".repeat(8).trim_end());
    assert_eq!(wrap::rewrapped(long.trim_end()), filled);
    assert_eq!(wrap::rewrapped("a\nb\n\n- c\n- d\nA--|--B\n   |\ne"), "a b\n\n- c\n- d\nA--|--B\n   |\ne");
    let risky = format!("{} say ANSWER 42 to it", "x".repeat(70));
    assert_eq!(wrap::rewrapped(&risky), format!("{}\nsay ANSWER 42 to it", "x".repeat(70)));
    check(CAVE, |cave| cave.rewrap(None).unwrap(), &CAVE.replace("a\n             lamp", "a lamp"));
}

#[test]
fn a_badly_indented_line_is_shown_cut_read_whole_and_repaired() {
    let bad = CAVE.replace("             lamp.", "          lamp.");
    assert_eq!(source(&bad).shown_text(Answer(0, 0, 0)).unwrap(), "Look for a\np.");
    assert_eq!(source(&bad).hints(), source(CAVE).hints());
    assert!(source(&bad).faults()[0].problem.message.contains("cut \"lam\""));
    check(&bad, repair_all, CAVE);
}

#[test]
fn each_rule_names_its_line() {
    assert_eq!(rules("; nothing"), [("hint-no-topics", 0)]);
    assert_eq!(
        rules("Title\nTOPIC 2 A\ntopic 2 B\nANSWER 1 lost\nQUESTION 2 Q\nQUESTION 3 R\nANSWER x\nANSWER 2\n"),
        [
            ("hint-stray-line", 1),
            ("hint-no-questions", 2),
            ("hint-number", 3),
            ("hint-keyword-case", 3),
            ("hint-orphan", 4),
            ("hint-number", 5),
            ("hint-no-answers", 5),
            ("hint-number", 7),
            ("hint-no-text", 8)
        ]
    );
    assert_eq!(rules(&CAVE.replace("A bear.", &"grr ".repeat(30))), [("hint-too-wide", 10)]);
}

#[test]
fn repairs_mend_numbers_case_strays_and_orphans_together() {
    check(
        "Title\nANSWER 1 lost\ntopic 1 A\nQUESTION 4 Q\nANSWER one\n       two\n",
        repair_all,
        "; Title\nTOPIC 1 General\nQUESTION 1 What should I know?\nANSWER 1 lost\nTOPIC 2 A\nQUESTION 1 Q\nANSWER 1 one\n         two\n",
    );
}

#[test]
fn uhs_is_written_as_published_and_read_back() {
    let (bytes, changes) = one_answer("Important!").to_uhs().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&bytes),
        "UHS\r\nGame\r\n5\r\n5\r\ndvHwIJpGJP\r\n3\r\nkD|\r\n5\r\ndvHwIJpGJP\r\n"
    );
    assert_eq!(changes, [""; 0]);
    let padded = [bytes.as_slice(), b"By me\r\n\0\0\0"].concat();
    assert_eq!(
        Hints::from_uhs(&padded),
        Ok(Hints { credits: vec!["By me".into()], ..one_answer("Important!") })
    );
}

#[test]
fn uhs_export_reports_what_its_limits_changed() {
    let mut hints = one_answer(&format!("Café\n{}", "x".repeat(80)));
    hints.topics[0].questions[0].text = "The door".into();
    hints.topics.push(Topic { title: "Empty".into(), questions: Vec::new() });
    let (bytes, changes) = hints.to_uhs().unwrap();
    assert_eq!(
        Hints::from_uhs(&bytes).unwrap().topics[0].questions[0].answers,
        ["Cafe", &"x".repeat(76), "xxxx"]
    );
    assert_eq!(changes.len(), 4);
    for (change, words) in
        changes.iter().zip(["ASCII", "became 3 hints", "question mark", "Topic 2 was left out"])
    {
        assert!(change.contains(words), "{change}");
    }
}

#[test]
fn later_and_damaged_uhs_files_are_refused_with_the_cause() {
    let good = String::from_utf8(one_answer("x").to_uhs().unwrap().0).unwrap();
    let refusal = |text: String| Hints::from_uhs(text.as_bytes()).unwrap_err().to_string();
    assert!(refusal(good.clone() + "** END OF 88A FORMAT **\r\n").contains("later version"));
    assert!(refusal(good.replace("5\r\n5", "5\r\n99")).contains("line 4 puts the last hint at 99"));
    assert!(refusal(good.replace("\r\n3\r\n", "\r\nx\r\n")).contains("line 6 should be"));
}

#[test]
fn the_page_keeps_markup_as_text() {
    let mut hints = one_answer("<script>alert(1)</script> &amp;");
    hints.title = "</title><b>".into();
    let page = hints.to_html();
    assert!(page.contains("&lt;script&gt;alert(1)&lt;/script&gt; &amp;amp;"));
    assert!(!page.contains("<script") && !page.contains("<b>"));
}

#[test]
fn hot_keys_go_from_keys_to_codes_and_back() {
    for (code, keys) in [
        ("021E", "Left Shift-A"),
        ("083F", "Alt-F5"),
        ("0823", "Alt-H"),
        ("0C43", "Ctrl-Alt-F9"),
        ("0144", "Right Shift-F10"),
        ("0458", "Ctrl-F12"),
        ("0835", "Alt-/"),
        ("080B", "Alt-0"),
        ("081B", "Alt-]"),
    ] {
        let key: HotKey = code.to_lowercase().parse().unwrap();
        assert_eq!(key.to_string(), keys);
        let shifts = ShiftKey::ALL.into_iter().filter(|shift| key.holds(*shift));
        assert_eq!(HotKey::new(shifts, key.key().unwrap()).unwrap().code(), code);
    }
    assert!(
        ["0023", "1023", "0800", "08FF", "823", "+823", "08G3"]
            .iter()
            .all(|code| code.parse::<HotKey>().is_err())
    );
    assert!(HotKey::new([], "A").is_err());
}

#[test]
fn the_command_line_has_every_option_and_keeps_paths_as_text() {
    use Switch::*;
    let mut call = CommandLine { hint_file: r"C:\H\100%.HNT".into(), ..CommandLine::default() };
    assert_eq!(call.load_line().unwrap(), r"POPHINT C:\H\100%%.HNT");
    call.switches = [NoSwapping, NoSwapMessage, Ems, Bios, BlackAndWhite].into();
    (call.hot_key, call.swap_folder) = ("021E".parse().unwrap(), r"D:\".into());
    assert_eq!(call.load_line().unwrap(), r"POPHINT C:\H\100%%.HNT /B /C /E /H 021E /M /N /S D:\");
    assert_eq!(call.unload_line().unwrap(), r"POPHINT C:\H\100%%.HNT /U");
    for bad in ["X > Y", "A B", "X\r\nDEL", &r"\ABCDEFGH".repeat(14)] {
        call.swap_folder = bad.into();
        assert!(call.load_line().is_err(), "{bad}");
    }
}

fn messy_source() -> impl Strategy<Value = String> {
    let line = "[ \t]{0,12}(TOPIC|QUESTION|ANSWER|answer|;|é)?( [0-9]{1,2})?( [a-c ]{0,90})?(\r\n|\n)";
    prop::collection::vec(line, 0..14).prop_map(|lines| lines.concat())
}

#[test]
fn a_new_topic_is_parted_from_the_last_as_the_others_are() {
    for gap in ["", "\n"] {
        let mut edited = source(&format!("TOPIC 1 A\n{gap}TOPIC 2 B\n"));
        edited.insert(HintPosition::Topic(1), &["New"]).unwrap();
        assert_eq!(edited.to_bytes(), format!("TOPIC 1 A\n{gap}TOPIC 2 New\n{gap}TOPIC 3 B\n").as_bytes());
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_bytes_survive_reading_and_writing(bytes: Vec<u8>) {
        prop_assert_eq!(HintSource::parse(&bytes).to_bytes(), bytes);
    }

    #[test]
    fn a_retyped_line_reads_as_it_would_in_a_fresh_file(text in messy_source(), line in 0..14_usize, at in 0..24_usize, typed in "[ ;A1x]{0,2}") {
        let mut edited = source(&text);
        let old = edited.lines().line(line).unwrap_or_default();
        let new: String = old.chars().take(at).chain(typed.chars()).chain(old.chars().skip(at + 1)).collect();
        edited.replace_lines(line..line + 1, &[new]).unwrap();
        prop_assert_eq!(format!("{edited:?}"), format!("{:?}", HintSource::parse(&edited.to_bytes())));
    }

    #[test]
    fn replaced_lines_read_as_they_would_in_a_fresh_file(parts in prop::collection::vec(messy_source(), 3), start in 0..30_usize, length in 0..5_usize, typed in messy_source(), count in 0..5_usize) {
        let mut edited = source(&parts.join("\nTOPIC 2 T\n"));
        let lines: Vec<_> = source(&typed).lines().lines().take(count).collect();
        edited.replace_lines(start..start + length, &lines).unwrap();
        prop_assert_eq!(format!("{edited:?}"), format!("{:?}", HintSource::parse(&edited.to_bytes())));
    }

    #[test]
    fn repairs_come_to_an_end_and_lose_no_word(text in messy_source()) {
        let mut messy = source(&text);
        let letters = |source: &HintSource| source.to_bytes().iter().filter(|byte| b"bc".contains(byte)).count();
        let before = letters(&messy);
        (0..3).for_each(|_| repair_all(&mut messy));
        prop_assert_eq!(letters(&messy), before);
        prop_assert_eq!(messy.faults().iter().find(|fault| fault.repair.is_some()).cloned(), None);
    }

    #[test]
    fn moving_answers_about_matches_moving_them_in_a_list(moves in prop::collection::vec((0..2_usize, 0..12_usize, 0..2_usize, 0..13_usize), 1..8)) {
        let mut cave = source(CAVE);
        cave.insert(Answer(0, 0, 0), &(0..8).map(|n| format!("{n}\n  more")).collect::<Vec<_>>()).unwrap();
        let mut topics = cave.hints().topics;
        for (from_topic, from, to_topic, to) in moves {
            if let Ok(landed) = cave.move_item(Answer(from_topic, 0, from), Answer(to_topic, 0, to)) {
                let answer = topics[from_topic].questions[0].answers.remove(from);
                topics[to_topic].questions[0].answers.insert(landed.index(), answer);
            }
            prop_assert_eq!(&cave.hints().topics, &topics);
            prop_assert!(cave.faults().iter().all(|fault| fault.repair.is_none()));
        }
    }

    #[test]
    fn printable_hints_survive_uhs(answer in "[!-~]([ -~]{0,70}[!-~])?") {
        let hints = one_answer(&answer);
        prop_assert_eq!(Hints::from_uhs(&hints.to_uhs().unwrap().0), Ok(hints));
    }

    #[test]
    fn a_uhs_file_with_any_pointers_is_refused_or_loses_no_hint(lines in prop::collection::vec("[1-9]|x", 0..14)) {
        if let Ok(hints) = Hints::from_uhs(format!("UHS\nT\n5\n{}", lines.join("\n")).as_bytes()) {
            let answers = hints.topics.iter().flat_map(|topic| &topic.questions).flat_map(|question| &question.answers);
            prop_assert_eq!(answers.count() + 4, lines[0].parse::<usize>().unwrap());
        }
    }
}

#[test]
fn the_numbers_that_players_read_follow_every_edit() {
    let text = "TOPIC 1 T\nQUESTION 1 Q\nANSWER 1 1.  a\nANSWER 2 2.  b\n             more\nANSWER 3 3.  c\n\
        QUESTION 2 R\nANSWER 1 42. That is all.\n";
    let after = |edit: &dyn Fn(&mut HintSource)| {
        let mut source = HintSource::parse(text.as_bytes());
        edit(&mut source);
        let questions = source.hints().topics.remove(0).questions;
        questions.iter().map(|question| question.answers.join("|")).collect::<Vec<_>>().join("/")
    };
    let at = |question, answer| HintPosition::Answer(0, question, answer);
    let moved = |from, to| after(&|source| assert!(source.move_item(from, to).is_ok()));
    assert_eq!(moved(at(0, 1), at(0, 0)), "1.  b\n    more|2.  a|3.  c/42. That is all.");
    assert_eq!(moved(at(0, 1), at(1, 0)), "1.  a|2.  c/b\nmore|42. That is all.");
    assert_eq!(after(&|source| source.remove(at(0, 1)).unwrap()), "1.  a|2.  c/42. That is all.");
    let added = after(&|source| source.insert(at(0, 0), &["new"]).unwrap());
    assert_eq!(added, "1.  new|2.  a|3.  b\n    more|4.  c/42. That is all.");
}
