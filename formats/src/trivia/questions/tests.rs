use proptest::prelude::*;

use super::Role::{Alias, Answer, Choice, Right, Unknown, Wrong};
use super::Storage::*;
use super::*;
use crate::{Category, Question};

fn describe(shape: Shape, fields: &[(Role, Storage, usize)]) -> Description {
    Description::new(
        shape,
        fields.iter().map(|&(role, storage, width)| Field::new(role, storage, width)).collect(),
    )
}

/// A count of one byte, then category, two lines, three choices, the right one and a spare byte.
fn fixed(strings: Storage) -> Layout {
    let (line, choice) = ((Role::Question, strings, 10), (Choice, strings, 5));
    let fields = [
        (Role::Category, Binary, 1),
        line,
        line,
        choice,
        choice,
        choice,
        (Right, Binary, 1),
        (Unknown, Binary, 1),
    ];
    let mut description = describe(Shape::Fixed, &fields);
    (description.header, description.count) = (1, Some(Count::new(Binary, 1)));
    Layout::new(description).unwrap()
}

fn lines() -> Layout {
    let fields =
        [(Role::Category, Spaced, 2), (Role::Question, Plain, 30), (Answer, Plain, 9), (Wrong, Plain, 9)];
    let mut description = describe(Shape::Lines, &fields);
    (description.header, description.count) = (1, Some(Count::new(Plain, 9)));
    Layout::new(description).unwrap()
}

fn quoted() -> Layout {
    let fields =
        [(Role::Category, Plain, 2), (Role::Question, Quoted, 30), (Answer, Quoted, 9), (Alias, Quoted, 9)];
    Layout::new(describe(Shape::Quoted, &fields)).unwrap()
}

fn every_layout() -> [Layout; 5] {
    [fixed(Padded), fixed(Pascal), fixed(Nul), lines(), quoted()]
}

fn ask(text: &str, choices: &[&str], right: usize) -> Question {
    let choices = choices.iter().map(|choice| (*choice).to_owned()).collect();
    Question {
        category: Category::new(3),
        text: text.into(),
        choices,
        right: Some(right),
        ..Question::default()
    }
}

#[track_caller]
fn check(bytes: Vec<u8>, expected: &[u8]) {
    assert_eq!(bytes.escape_ascii().to_string(), expected.escape_ascii().to_string());
}

#[test]
fn a_question_wraps_at_a_space_and_spare_choices_stay_blank() {
    let question = ask("Is it a café?", &["Yes", "No"], 1);
    let record = fixed(Padded).encode(&question, None).unwrap();
    assert_eq!(fixed(Padded).decode(&record), question);
    check(record, b"\x03Is it a   caf\x82?     Yes  No        \x02\0");
}

#[test]
fn an_edit_keeps_stale_and_unknown_bytes() {
    let old = b"\x03\x04Why?stale\0more junk\x03YesX\x02NoXX\0XXXX\x01\x77";
    let record = fixed(Pascal).encode(&ask("Why?", &["Y", "No"], 1), Some(old)).unwrap();
    check(record, b"\x03\x04Why?stale\0more junk\x01YesX\x02NoXX\0XXXX\x02\x77");
}

#[test]
fn surplus_choices_are_left_out_but_never_the_right_one() {
    let question = ask("Which?", &["a", "b", "c", "d"], 3);
    let stored = |layout: Layout| layout.decode(&layout.encode(&question, None).unwrap());
    assert_eq!(stored(fixed(Nul)), ask("Which?", &["a", "b", "d"], 2));
    assert_eq!(stored(lines()), ask("Which?", &["d", "a"], 0));
    assert_eq!(stored(quoted()), ask("Which?", &["d"], 0));
}

#[test]
fn what_does_not_fit_is_refused_with_the_reason() {
    for (layout, question, reason) in [
        (fixed(Nul), ask("Which?", &["typed"], 0), "needs a wrong answer"),
        (fixed(Nul), ask("Which?", &["seven", "b"], 0), "has 5 characters, and this file has room for 4"),
        (fixed(Padded), ask("An overlong question here?", &["a", "b"], 0), "room for 21"),
        (fixed(Padded), ask("A mouthwatering?", &["a", "b"], 0), "14 characters too long"),
        (lines(), ask("Two\nlines?", &["a", "b"], 0), "one line"),
        (lines(), ask("5 €?", &["a", "b"], 0), "DOS has no character"),
        (quoted(), ask("Say \"hi\"?", &["a"], 0), "double quote"),
    ] {
        let refusal = layout.encode(&question, None).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn an_append_updates_the_count_and_keeps_the_cut_record_and_ctrl_z() {
    let file = QuestionFile::parse(b"1\r\n 1 \r\nA?\r\nb\r\nc\r\n 2 \r\nCu\x1Aold", &lines());
    let new = lines().encode(&ask("D?", &["e", "f"], 1), None).unwrap();
    assert_eq!(
        file.problems().iter().map(|problem| problem.rule).collect::<Vec<_>>(),
        ["questions-cut-record"]
    );
    check(
        file.rebuild(file.records().chain([new.as_slice()])).unwrap(),
        b"2\r\n 1 \r\nA?\r\nb\r\nc\r\n 3 \r\nD?\r\nf\r\ne\r\n 2 \r\nCu\x1Aold",
    );
}

#[test]
fn a_last_line_without_an_end_is_whole_only_if_its_quote_closes() {
    let file = QuestionFile::parse(b"1,\"Is \"A\", or B, first?\",\"A\",\"\"", &quoted());
    assert_eq!(file.question(0).unwrap().text, "Is \"A\", or B, first?");
    assert_eq!(QuestionFile::parse(&file.rebuild([file.record(0).unwrap(); 2]).unwrap(), &quoted()).len(), 2);
    assert!(QuestionFile::parse(b"1,\"A?\",\"b\",\"Ni", &quoted()).is_empty());
}

#[test]
fn a_count_that_the_header_cannot_hold_is_refused() {
    let layout = fixed(Padded);
    let record = layout.encode(&ask("Why?", &["a", "b"], 0), None).unwrap();
    let rebuilt = |count| QuestionFile::parse(&[], &layout).rebuild(vec![record.as_slice(); count]);
    assert_eq!(rebuilt(255).unwrap()[0], 255);
    assert!(rebuilt(256).unwrap_err().to_string().contains("cannot hold 256"));
}

#[test]
fn a_bank_past_32767_questions_is_warned_of() {
    let rules = |count| {
        let bytes = b"1,\"A?\",\"b\",\"\"\r\n".repeat(count);
        QuestionFile::parse(&bytes, &quoted())
            .problems()
            .iter()
            .map(|problem| problem.rule)
            .collect::<Vec<_>>()
    };
    assert_eq!((rules(32_767), rules(32_768)), (vec![], vec!["questions-too-many"]));
}

#[test]
fn bytes_lost_in_the_middle_make_a_misfit_but_at_the_end_do_not() {
    for layout in [fixed(Padded), fixed(Pascal), fixed(Nul), lines()] {
        let record = layout.encode(&ask("Is it a long one?", &["Yes", "No"], 0), None).unwrap();
        let mut bytes = QuestionFile::parse(&[], &layout).rebuild(vec![record.as_slice(); 50]).unwrap();
        bytes.extend(&record[..7]);
        assert_eq!(QuestionFile::parse(&bytes, &layout).check_fit(), Ok(()));
        bytes.extend(record.repeat(2));
        let misfit = QuestionFile::parse(&bytes, &layout).check_fit().unwrap_err();
        assert!(misfit.to_string().starts_with("From record 5"), "{misfit}");
    }
}

#[test]
fn a_stored_layout_is_checked_as_it_is_read() {
    let stored = serde_json::to_string(&fixed(Nul)).unwrap();
    assert_eq!(serde_json::from_str::<Layout>(&stored).unwrap(), fixed(Nul));
    for (good, bad) in [(":10", ":18446744073709551615"), (":10", ":0"), ("\"header\":1", "\"header\":0")] {
        assert!(serde_json::from_str::<Layout>(&stored.replace(good, bad)).is_err(), "{bad}");
    }
}

fn by_name(shape: Shape, strings: Storage, first: First) -> Layout {
    let fields = [(Role::Category, strings, 9), (Role::Question, strings, 9), (Answer, strings, 9)];
    let mut description = describe(shape, &fields);
    description.fields[0].first = first;
    Layout::new(description).unwrap().with_category_names(&["Art", "", "Old Maps"].map(String::from))
}

#[test]
fn a_category_is_read_and_written_by_name_in_every_kind_of_string() {
    for (shape, strings, first, start) in [
        (Shape::Fixed, Padded, First::Name, &b"Old Maps Why?"[..]),
        (Shape::Fixed, Pascal, First::Name, b"\x08Old Maps\x04Why?"),
        (Shape::Fixed, Nul, First::CapitalName, b"OLD MAPS\0Why?"),
        (Shape::Lines, Plain, First::Name, b"Old Maps\r\nWhy?"),
        (Shape::Quoted, Quoted, First::Name, b"\"Old Maps\",\"Why?"),
    ] {
        let (layout, question) = (by_name(shape, strings, first), ask("Why?", &["So"], 0));
        let record = layout.encode(&question, None).unwrap();
        check(record[..start.len()].to_vec(), start);
        assert_eq!(layout.decode(&record), question);
        assert_eq!(
            layout.category(&layout.with_category(&record, Category::FIRST).unwrap()),
            Category::new(1)
        );
        assert!(layout.with_category(&record, Category::new(2).unwrap()).is_err());
    }
}

#[test]
fn a_header_that_is_the_start_of_the_first_record_contradicts_the_file() {
    let bytes = b"Old Maps Why?     So       ".repeat(30);
    let fields =
        [(Unknown, Padded, 5), (Role::Question, Padded, 9), (Answer, Padded, 9), (Role::Category, Padded, 4)];
    for (count, reason) in [(Some(Count::new(Binary, 4)), "not a count"), (None, "has no header")] {
        let layout =
            Layout::new(Description { header: 4, count, ..describe(Shape::Fixed, &fields) }).unwrap();
        let refusal = QuestionFile::parse(&bytes, &layout).check_fit().unwrap_err();
        assert!(refusal.to_string().contains(reason), "{refusal}");
    }
}

#[test]
fn holes_can_be_left_out() {
    let layout = by_name(Shape::Fixed, Padded, First::Name);
    let record = layout.encode(&ask("Why?", &["So"], 0), None).unwrap();
    let bytes = [&[0; 54][..], &record, &[0; 27]].concat();
    let file = QuestionFile::parse(&bytes, &layout);
    assert_eq!((file.len(), file.check_evidence()), (4, Ok(())));
    let file = file.without_holes();
    assert_eq!((file.len(), file.rebuild(file.records()).unwrap()), (1, record));
}

#[test]
fn control_codes_are_cleaned_as_the_caller_meant_them() {
    let typed = ask("Wha\x1B[Dt is\t\x1B[1;31mitt\x08?\x1A", &["a\0b", "\x07c\x1B"], 0);
    assert!(typed.has_control_codes());
    assert_eq!(typed.without_control_codes(), ask("What is it?", &["a b", "c"], 0));
}

/// A record as a door writes it, with `typed` in every text field.
fn typed_record(layout: &Layout, typed: &[u8]) -> Vec<u8> {
    let mut record =
        layout.encode(&ask("Why?", &["a", "b"][..layout.choice_count().min(2)], 0), None).unwrap();
    for (field, span) in layout.fields().iter().zip(layout.spans(&record)).rev() {
        if !field.role.is_number() && field.role != Unknown {
            let text = &typed[..typed.len().min(field.capacity())];
            record.splice(span, field.store_text(layout.shape(), text, &[]).unwrap());
        }
    }
    record
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_bytes_survive_reading_and_writing(
        bytes in prop_oneof![
            prop::collection::vec(any::<u8>(), 0..200),
            "[1a ,\"\r\n\n\x1a]{0,40}".prop_map(String::into_bytes),
        ],
    ) {
        for layout in every_layout() {
            let file = QuestionFile::parse(&bytes, &layout);
            let records = file.records().collect::<Vec<_>>().concat();
            prop_assert_eq!(&[file.header(), &records, file.tail(), file.trailer()].concat(), &bytes);
            let _ = (file.check_fit(), file.problems());
            let rebuilt = file.rebuild(file.records()).unwrap();
            if layout.description().count.is_none() || file.stated_count() == Some(file.len()) {
                prop_assert_eq!(&rebuilt, &bytes);
            }
            for record in file.records().filter(|record| layout.spans(record).len() == layout.fields().len()) {
                prop_assert_eq!(layout.encode(&layout.decode(record), Some(record)).unwrap(), record);
            }
        }
    }

    #[test]
    fn whatever_callers_type_every_record_is_still_read(
        typed in prop::collection::vec(prop::collection::vec(
            prop_oneof![any::<u8>(), prop::sample::select(b"  \",\n\0\x1A\x1B\x08".as_slice())], 0..12), 1..8),
    ) {
        for layout in every_layout() {
            // Enter ends what a caller types, so a text file never gets a CR.
            let possible = |text: &Vec<u8>| -> Vec<u8> {
                text.iter().copied().filter(|byte| *byte != b'\r' || layout.shape() == Shape::Fixed).collect()
            };
            let records: Vec<_> = typed.iter().map(|text| typed_record(&layout, &possible(text))).collect();
            let bytes = QuestionFile::parse(&[], &layout).rebuild(records.iter().map(Vec::as_slice)).unwrap();
            let file = QuestionFile::parse(&bytes, &layout);
            prop_assert_eq!(file.check_fit(), Ok(()), "{}", bytes.escape_ascii());
            prop_assert_eq!(file.records().collect::<Vec<_>>(), records, "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn a_written_question_reads_back(text in "[a-zé,]{1,4}( [a-z,?]{1,4}){0,2}", answer in "[a-z,]{1,4}") {
        for layout in every_layout() {
            let question = ask(&text, &[&answer, "x"][..layout.choice_count().min(2)], 0);
            prop_assert_eq!(layout.decode(&layout.encode(&question, None).unwrap()), question);
        }
    }
}
