//! Files that are easily misread in one particular way.

use super::*;

const RECORD: usize = 243;

/// Sixty questions of four choices, and their records as `write` lays them out.
fn bank(
    seed: u64,
    mut write: impl FnMut(&mut Question, &mut ChaCha8Rng) -> Vec<u8>,
) -> (Vec<Question>, Vec<u8>) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let (mut questions, mut bytes) = (Vec::new(), Vec::new());
    while questions.len() < 60 {
        let mut question = text::invent(rng);
        question.choices.truncate(4);
        question.category = crate::Category::new(rng.random_range(1..=8));
        question.right = Some(rng.random_range(0..4));
        let short = question.text.len() < 120 && question.choices.iter().all(|choice| choice.len() < 30);
        if short && question.text.is_ascii() {
            bytes.extend(write(&mut question, rng));
            questions.push(question);
        }
    }
    (questions, bytes)
}

fn padded(question: &mut Question, _: &mut ChaCha8Rng) -> Vec<u8> {
    let choices: String = question.choices.iter().map(|choice| format!("{choice:30}")).collect();
    let (category, right) = (question.category.unwrap().number(), b'A' + question.right.unwrap() as u8);
    format!("{category:2}{:120}{}{choices}", question.text, char::from(right)).into_bytes()
}

/// Text fields that are followed by whatever was in memory.
fn over_noise(question: &Question, rng: &mut ChaCha8Rng, string: fn(&str) -> Vec<u8>) -> Vec<u8> {
    let mut field = |text: &str, width: usize| {
        let mut bytes = string(text);
        bytes.resize_with(width, || rng.random());
        bytes
    };
    let mut bytes = [vec![question.category.unwrap().number()], field(&question.text, 121)].concat();
    question.choices.iter().for_each(|choice| bytes.extend(field(choice, 41)));
    bytes.push(question.right.unwrap() as u8);
    bytes
}

fn read(bytes: &[u8], proposal: Result<Proposal, Invalid>) -> Vec<Question> {
    QuestionFile::parse(bytes, &proposal.unwrap().layout).questions().collect()
}

fn read_bank(bytes: &[u8]) -> Vec<Question> {
    read(bytes, find_layouts(bytes, &[], &names(8)).bank)
}

#[test]
fn the_first_upload_is_not_taken_for_the_header_that_only_the_bank_has() {
    let (questions, records) = bank(1, padded);
    let bytes = [format!("{:RECORD$}", "60").as_bytes(), &records].concat();
    for count in [1, 5] {
        let uploads = &records[..count * RECORD];
        assert_eq!(read(uploads, find_layouts(&bytes, uploads, &names(8)).uploads), questions[..count]);
        let counted = find_layouts(&bytes, &[], &names(8)).uploads.unwrap().layout;
        assert!(QuestionFile::parse(uploads, &counted).check_fit().is_err());
    }
}

#[test]
fn a_letter_before_answers_in_small_letters_is_the_right_choice() {
    let (questions, bytes) = bank(2, |question, rng| {
        question.choices.iter_mut().for_each(|choice| choice.make_ascii_lowercase());
        padded(question, rng)
    });
    assert_eq!(read_bank(&bytes), questions);
}

#[test]
fn leftover_memory_behind_strings_hides_no_question_and_no_right_choice() {
    let strings: [fn(&str) -> Vec<u8>; 2] =
        [|text| [&[text.len() as u8], text.as_bytes()].concat(), |text| [text.as_bytes(), &[0]].concat()];
    for (seed, string) in (0..4).flat_map(|seed| strings.map(|string| (seed, string))) {
        let (questions, records) = bank(seed, |question, rng| over_noise(question, rng, string));
        assert_eq!(read_bank(&[&[60, 0], &records[..]].concat()), questions, "seed {seed}");
    }
}

#[test]
fn records_are_found_when_no_padding_stands_before_any_text() {
    for seed in 0..3 {
        let (questions, bytes) = bank(seed, |question, rng| {
            question.choices.truncate(1);
            question.right = Some(0);
            let mut record = format!("{:02}", question.category.unwrap().number()).into_bytes();
            for (text, end) in [(question.text.as_str(), 258), (question.answer(), 300)] {
                record.extend(text.bytes().chain([0]));
                record.resize_with(end, || rng.random());
            }
            record
        });
        assert_eq!(read_bank(&bytes), questions, "seed {seed}");
    }
}
