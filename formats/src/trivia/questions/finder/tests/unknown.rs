//! Layouts that no description covers. They must be refused, since any reading of them is a wrong one.

use super::traps::{bank, padded, pascal};
use super::*;

type RecordWriter = fn(&mut Question, &mut ChaCha8Rng) -> Vec<u8>;

fn texts(question: &Question) -> impl Iterator<Item = &String> {
    [&question.text].into_iter().chain(&question.choices)
}

fn codes(question: &Question) -> Vec<u8> {
    vec![question.category.unwrap().number(), question.right.unwrap() as u8 + 1]
}

#[test]
fn they_get_no_layout_that_could_be_confirmed() {
    let writers: [(&str, RecordWriter); 12] = [
        ("codes for categories, beside a level", |question, rng| {
            let code = text::SUBJECTS[question.category.unwrap().index()];
            [format!("{code:20}").as_bytes(), &[rng.random_range(1..=3)], &padded(question, rng)[2..]]
                .concat()
        }),
        ("lengths of two bytes", |question, _| {
            let string = |(text, width): (&String, usize)| {
                let mut bytes = pascal(text, width);
                bytes.insert(1, 0);
                bytes
            };
            codes(question)
                .into_iter()
                .chain(texts(question).zip([121, 31, 31, 31, 31]).flat_map(string))
                .collect()
        }),
        ("a star before the right choice", |question, rng| {
            question.choices[question.right.unwrap()].insert(0, '*');
            let mut record = padded(question, rng);
            record.remove(122);
            record
        }),
        ("a flag after each choice", |question, _| {
            let flagged = |(at, choice): (usize, &String)| {
                [pascal(choice, 36), vec![u8::from(question.right == Some(at))]].concat()
            };
            let start = [codes(question)[0]].into_iter().chain(pascal(&question.text, 121));
            start.chain(question.choices.iter().enumerate().flat_map(flagged)).collect()
        }),
        ("every byte one higher", |question, rng| {
            padded(question, rng).iter().map(|byte| byte + 1).collect()
        }),
        ("no category", |question, rng| {
            let mut record = padded(question, rng).split_off(2);
            record[120] = b'1' + question.right.unwrap() as u8;
            record
        }),
        ("names that the config lacks", |question, rng| {
            let name = text::SUBJECTS[question.category.unwrap().index()];
            [format!("{name:20}").as_bytes(), &padded(question, rng)[2..]].concat()
        }),
        ("records of any length", |question, _| {
            codes(question)
                .into_iter()
                .chain(texts(question).flat_map(|text| pascal(text, text.len() + 1)))
                .collect()
        }),
        ("texts that end in NUL with no room behind", |question, _| {
            codes(question)
                .into_iter()
                .chain(texts(question).flat_map(|text| text.bytes().chain([0])))
                .collect()
        }),
        ("scrambled", |question, rng| padded(question, rng).iter().map(|byte| byte ^ 0xA5).collect()),
        ("two bytes a character", |question, rng| {
            padded(question, rng).iter().flat_map(|byte| [*byte, 0]).collect()
        }),
        ("bars between fields", |question, _| {
            let (category, choices) = (question.category.unwrap(), question.choices.join("|"));
            format!("{category}|{}|{choices}|{}\r\n", question.text, question.right.unwrap() + 1).into_bytes()
        }),
    ];
    let mut files: Vec<_> = writers.into_iter().map(|(kind, write)| (kind, bank(1, write).1)).collect();
    files.push(("a count at the end", [bank(1, padded).1, vec![60, 0]].concat()));
    let is_confirmable = |(kind, bytes): &(&str, Vec<u8>)| {
        let found = find_layouts(bytes, &[], &names(8)).bank;
        let confirmable = found.and_then(|Proposal { layout, .. }| {
            QuestionFile::parse(bytes, &layout).check_evidence().map(|()| layout)
        });
        confirmable.inspect(|layout| println!("{kind}: {layout:?}")).is_ok()
    };
    files.retain(is_confirmable);
    assert_eq!(files.iter().map(|(kind, _)| *kind).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_signature_or_a_version_is_not_taken_for_a_count() {
    let (questions, records) = bank(1, padded);
    for header in [&b"BSTQ"[..], &[1, 0]] {
        let bytes = [header, &records].concat();
        let layout = find_layouts(&bytes, &[], &names(8)).bank.unwrap().layout;
        let file = QuestionFile::parse(&bytes, &layout);
        assert_eq!(file.questions().collect::<Vec<_>>(), questions);
        assert!(file.rebuild(file.records().skip(1)).unwrap().starts_with(header));
    }
}

#[test]
fn records_are_not_believed_to_start_in_the_middle_of_others() {
    let field = |role, width| Field::new(role, Storage::Padded, width);
    let evidence = |bytes: &[u8], header, fields: &[Field]| {
        let description = Description { header, ..Description::new(Shape::Fixed, fields.to_vec()) };
        let layout = Layout::new(description).unwrap();
        QuestionFile::parse(bytes, &layout).check_evidence().map_err(|reason| reason.to_string())
    };
    let [category, question, answer, alias] =
        [field(Role::Category, 1), field(Role::Question, 20), field(Role::Answer, 5), field(Role::Alias, 6)];
    let records = "1Whose modem rang?   Mine Zaphod".repeat(20);
    let usual = [category.clone(), question.clone(), answer.clone(), alias.clone()];

    let titled = format!("TRIVIA 1.5{records}");
    assert_eq!(evidence(titled.as_bytes(), 10, &usual), Ok(()));
    assert_eq!(evidence(format!("{titled}1Who").as_bytes(), 10, &usual), Ok(()));
    let alias_first = [alias.clone(), category.clone(), question, answer.clone()];
    assert!(evidence(titled.as_bytes(), 4, &alias_first).unwrap_err().contains("left over"));

    let late = [field(Role::Question, 17), answer, alias, category, field(Role::Unknown, 3)];
    assert!(evidence(format!("{records}1END").as_bytes(), 4, &late).unwrap_err().contains("middle"));
}
