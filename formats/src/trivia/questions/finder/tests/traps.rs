//! Files that are easily misread in one particular way.

use super::*;

const RECORD: usize = 243;

/// Sixty questions of four choices, and their records as `write` lays them out.
pub fn bank(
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

pub fn padded(question: &mut Question, _: &mut ChaCha8Rng) -> Vec<u8> {
    let choices: String = question.choices.iter().map(|choice| format!("{choice:30}")).collect();
    let (category, right) = (question.category.unwrap().number(), b'A' + question.right.unwrap() as u8);
    format!("{category:2}{:120}{}{choices}", question.text, char::from(right)).into_bytes()
}

/// Text fields that are followed by whatever was in memory.
fn over_noise(question: &Question, rng: &mut ChaCha8Rng, string: fn(&str) -> Vec<u8>) -> Vec<u8> {
    with_strings(question, |text, width| {
        let mut bytes = string(text);
        bytes.resize_with(width, || rng.random());
        bytes
    })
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

pub fn pascal(text: &str, width: usize) -> Vec<u8> {
    let mut bytes = [&[text.len() as u8], text.as_bytes()].concat();
    bytes.resize(width, 0);
    bytes
}

/// Category, question, four choices and the right one, with each text as `string` lays it out.
fn with_strings(question: &Question, mut string: impl FnMut(&str, usize) -> Vec<u8>) -> Vec<u8> {
    let mut bytes = [vec![question.category.unwrap().number()], string(&question.text, 121)].concat();
    question.choices.iter().for_each(|choice| bytes.extend(string(choice, 41)));
    bytes.push(question.right.unwrap() as u8);
    bytes
}

#[test]
fn aliases_that_only_the_last_questions_have_are_found_in_leftover_memory() {
    let mut memory = [0; 121];
    ChaCha8Rng::seed_from_u64(9).fill(&mut memory[..]);
    let string = |text: &str, width: usize| [text.as_bytes(), &[0], &memory[text.len() + 1..width]].concat();
    let mut made = 0;
    let (questions, bytes) = bank(3, |question, _| {
        made += 1;
        question.author = if made > 50 { text::ALIASES[made % 3] } else { "" }.to_owned();
        [with_strings(question, string), string(&question.author, 26)].concat()
    });
    assert_eq!(read_bank(&bytes), questions);
    assert!(find_layouts(&bytes, &[], &names(8)).bank.unwrap().doubts[0].contains("leftover bytes"));
}

#[test]
fn an_alias_whose_first_bytes_make_a_whole_number_is_still_an_alias() {
    let (questions, bytes) = bank(4, |question, rng| {
        question.author = (*["", "Echo Echo", "Eight Bit"].choose(rng).unwrap()).to_owned();
        let mut record = with_strings(question, pascal);
        record.splice(record.len() - 1..record.len() - 1, pascal(&question.author, 26));
        record
    });
    assert_eq!(read_bank(&bytes), questions);
}

#[test]
fn the_high_byte_of_a_counter_is_not_one_of_four_categories() {
    let (questions, bytes) = bank(5, |question, rng| {
        (question.category, question.right) = (crate::Category::new(rng.random_range(1..=4)), Some(0));
        let record = with_strings(question, pascal);
        [&rng.random_range(0..1000_u16).to_le_bytes(), &record[..record.len() - 1]].concat()
    });
    assert_eq!(read(&bytes, find_layouts(&bytes, &[], &names(4)).bank), questions);
}

#[test]
fn a_digit_before_padded_text_is_not_its_length() {
    let (questions, bytes) = bank(6, |question, _| {
        let choices: String = question.choices.iter().map(|choice| format!("{choice:30}")).collect();
        let start = format!("{}{:240}", question.right.unwrap() + 1, question.text);
        [start.as_bytes(), &[question.category.unwrap().number()], choices.as_bytes()].concat()
    });
    assert_eq!(read_bank(&bytes), questions);
}

fn quoted(question: &Question, category: &str) -> Vec<u8> {
    let (text, choices) = (question.text.replace('"', "'"), question.choices.join("\",\""));
    format!("{category},\"{text}\",\"{choices}\",{}\r\n", question.right.unwrap() + 1).into_bytes()
}

#[test]
fn rows_of_titles_are_a_header_and_no_question() {
    let (_, records) =
        bank(7, |question, _| quoted(question, &question.category.unwrap().number().to_string()));
    assert_eq!(read_bank(&records).len(), 60);
    for titles in ["Category,Question,A,B,C,D,Right\r\n", "Our bank,,,,,,\r\n,,,,,,\r\n", "Our bank\r\n\r\n"]
    {
        assert_eq!(read_bank(&[titles.as_bytes(), &records].concat()), read_bank(&records), "{titles}");
    }
}

#[test]
fn a_space_after_each_comma_changes_nothing() {
    let lines =
        "1|What is one?|A\r\n2|\"What, then, is two?\"|Bee\r\n3|\"Who said \"three\", and why?\"|Sea\r\n";
    let [plain, spaced] = [",", ", "].map(|comma| read_bank(lines.repeat(20).replace('|', comma).as_bytes()));
    assert_eq!((plain[2].text.as_str(), &spaced), ("Who said \"three\", and why?", &plain));
}

#[test]
fn a_category_with_both_a_name_and_a_number_gets_both_in_a_new_record() {
    let (questions, bytes) = bank(8, |question, _| {
        let category = question.category.unwrap();
        question.text = question.text.replace('"', "'");
        quoted(question, &format!("\"{}\",{category}", names(8)[category.index()]))
    });
    assert_eq!(read_bank(&bytes), questions);
    let layout = find_layouts(&bytes, &[], &names(8)).bank.unwrap().layout;
    assert!(bytes.starts_with(&layout.encode(&questions[0], None).unwrap()));
}

#[test]
fn untidy_uploads_and_holes_are_read_through_the_layout_of_the_bank() {
    let (_, bytes) = bank(1, padded);
    let mut upload = bytes[..RECORD].to_vec();
    upload[4..8].copy_from_slice(b"\x1B[D\x08");
    upload[123..126].copy_from_slice(b"  \x08");
    for uploads in [upload.clone(), upload.repeat(12), [&[0; RECORD * 50][..], &upload].concat()] {
        let found = find_layouts(&bytes, &uploads, &names(8));
        assert_eq!(found.uploads.unwrap().layout, found.bank.unwrap().layout);
    }
}

#[test]
fn the_words_that_questions_share_tell_four_categories_from_four_choices() {
    let (questions, bytes) = bank(9, |question, rng| {
        let place = rng.random_range(0..4);
        let subject = ["oboe", "comet", "tennis", "walrus"][place];
        let variety = *["", "s", "ist", "ery"].choose(rng).unwrap();
        question.category = crate::Category::new(place + 1);
        question.text = format!("Which {subject}{variety} is number {}?", rng.random::<u16>());
        let mut record = with_strings(question, pascal);
        // The right choice stands where a category would, and the category beside the choices.
        let last = record.len() - 1;
        record[last] += 1;
        record.swap(0, last);
        record
    });
    assert_eq!(read(&bytes, find_layouts(&bytes, &[], &names(4)).bank), questions);
}

#[test]
fn leftover_memory_before_the_last_choice_does_not_make_it_the_answer() {
    let (questions, bytes) = bank(10, |question, rng| {
        question.right = Some(0);
        if rng.random_bool(0.1) {
            question.choices[..2].iter_mut().for_each(|choice| *choice = format!("{choice:x<40}"));
        }
        let mut record = over_noise(question, rng, |text| pascal(text, text.len() + 1));
        record.pop();
        record
    });
    assert_eq!(read_bank(&bytes), questions);
}
