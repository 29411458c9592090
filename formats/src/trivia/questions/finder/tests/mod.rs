mod generator;
mod text;
mod traps;
mod unknown;

use std::path::{Path, PathBuf};

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use self::generator::{Made, Plan, Source};
use super::*;
use crate::{DosText, Question};

fn names(count: u8) -> Vec<String> {
    (1..=count).map(|number| format!("No. {number}")).collect()
}

/// What differs between a file as it was made and as a proposal reads it.
fn misreading(made: &Made, proposal: &Result<Proposal, Invalid>) -> Option<String> {
    let Ok(Proposal { layout, .. }) = proposal else { return Some("size: no layout".into()) };
    if layout.record_size() != made.record_size {
        return Some(format!("size: {:?} for {:?}", layout.record_size(), made.record_size));
    }
    let read: Vec<_> = QuestionFile::parse(&made.bytes, layout).questions().collect();
    let fields: Vec<_> =
        layout.fields().iter().map(|f| format!("{:?}/{:?}/{}", f.role, f.storage, f.width)).collect();
    let differing = read.iter().zip(&made.questions).find(|(read, made)| read != made);
    (read != made.questions)
        .then(|| format!("{} {}\n  {differing:?}", layout.description().header, fields.join(" ")))
}

#[derive(Default)]
struct Tally {
    wrong_sizes: usize,
    wrong_roles: usize,
}

/// Runs the finder on seeded boards. Uploads get a layout of their own if `apart`.
fn judge(seeds: std::ops::Range<u64>, source: Source<'_>, apart: bool) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds.clone() {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let plan = Plan::random(rng);
        let (categories, credited) = (rng.random_range(3..=16), *[0.0, 0.2, 0.2, 1.0].choose(rng).unwrap());
        let count = *[60, 60, 75, 120, 300].choose(rng).unwrap();
        let mut bank = plan.make(rng, source, count, categories, credited);
        if rng.random_bool(0.15) {
            let cut = if plan.is_fixed() { rng.random_range(1..bank.record_size.unwrap()) } else { 12 };
            bank.bytes.truncate(bank.bytes.len() - cut);
            bank.questions.pop();
        }
        let upload_plan = if apart { Plan::random(rng) } else { plan.clone() };
        let count = if apart { 12 } else { rng.random_range(1..12) };
        let uploads = upload_plan.make(rng, source, count, categories, 1.0);
        let found = find_layouts(&bank.bytes, &uploads.bytes, &names(categories));
        let wrong = misreading(&bank, &found.bank).map(|wrong| (wrong, "bank", &plan));
        let wrong = wrong.or_else(|| Some((misreading(&uploads, &found.uploads)?, "uploads", &upload_plan)));
        if let Some((wrong, file, plan)) = wrong {
            println!(
                "seed {seed}, {file}, {categories} categories, {credited} credited: {plan:?}\n  {wrong}"
            );
            tally.wrong_sizes += usize::from(wrong.starts_with("size"));
            tally.wrong_roles += 1;
        }
    }
    println!("of {}: {} wrong sizes, {} misread", seeds.count(), tally.wrong_sizes, tally.wrong_roles);
    tally
}

#[test]
fn every_seeded_layout_is_found() {
    let tally = judge(0..40, &text::invent, false);
    assert_eq!(tally.wrong_sizes, 0);
    assert_eq!(tally.wrong_roles, 0);
}

#[test]
fn categories_that_are_stored_by_name_are_found_in_every_family() {
    let (names, mut misread) = (text::SUBJECTS.map(String::from), Vec::new());
    for seed in 0..40 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let plan = Plan::random(rng).with_named_categories(*[15, 20, 25, 30].choose(rng).unwrap());
        let [bank, uploads] =
            [(70, 0.2), (5, 1.0)].map(|(count, credited)| plan.make(rng, &text::invent, count, 8, credited));
        let found = find_layouts(&bank.bytes, &uploads.bytes, &names);
        if let Some(wrong) = misreading(&bank, &found.bank).or_else(|| misreading(&uploads, &found.uploads)) {
            println!("seed {seed}: {plan:?}\n  {wrong}");
            misread.push(seed);
        }
    }
    // There the blank end of a typed answer is taken for an alias, with a doubt that says so.
    assert_eq!(misread, [18]);
}

#[test]
fn a_dozen_uploads_in_a_layout_of_their_own_are_mostly_read() {
    assert_eq!(judge(100..120, &text::invent, true).wrong_roles, 3);
}

#[test]
fn a_question_written_in_a_found_layout_is_found_again_with_the_rest() {
    for seed in 0..6 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let bank = Plan::random(rng).make(rng, &text::invent, 60, 8, 0.2);
        let layout = find_layouts(&bank.bytes, &[], &names(8)).bank.unwrap().layout;
        let file = QuestionFile::parse(&bank.bytes, &layout);
        let copies: Vec<_> =
            file.questions().map(|question| layout.encode(&question, None).unwrap()).collect();
        let doubled = file.rebuild(file.records().chain(copies.iter().map(Vec::as_slice))).unwrap();
        let made = Made { bytes: doubled, questions: [&bank.questions[..]; 2].concat(), ..bank };
        assert_eq!(misreading(&made, &find_layouts(&made.bytes, &[], &names(8)).bank), None, "seed {seed}");
    }
}

#[test]
fn noise_prose_and_emptiness_have_no_layout() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let noise: Vec<u8> = (0..20_000).map(|_| rng.random()).collect();
    let prose: String = (0..200).map(|_| text::invent(rng).text + "\r\n").collect();
    for bytes in [&noise[..], prose.as_bytes(), &[0; 5000], &[b' '; 5000], b"\n", b"\x1A", b""] {
        let found = find_layouts(bytes, bytes, &names(8));
        assert!(found.bank.is_err() && found.uploads.is_err());
    }
}

#[test]
fn a_text_file_that_an_editor_has_changed_is_refused_with_the_cause() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let lines: Vec<_> =
        (0..80).map(|n| format!("{}|{}|Answer {n}", n % 8 + 1, text::invent(rng).text)).collect();
    for (separator, end, cause) in
        [(",", "\r", "CR alone"), ("\t", "\r\n", "tabs"), (";", "\r\n", "semicolons")]
    {
        let file = (lines.join(end) + end).replace('|', separator);
        let refusal = find_layouts(file.as_bytes(), b"", &names(8)).bank.unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn damaged_files_never_panic_the_finder() {
    for seed in 0..40 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let count = rng.random_range(1..12);
        let mut bytes = Plan::random(rng).make(rng, &text::invent, count, 8, 0.5).bytes;
        for _ in 0..rng.random_range(0..30) {
            *bytes.choose_mut(rng).unwrap() = *b"\0\x01\x1A\n ,\"1A\xFF".choose(rng).unwrap();
        }
        if let Ok(proposal) = find_layouts(&bytes, &bytes[..bytes.len() / 2], &[]).bank {
            assert_eq!(QuestionFile::parse(&bytes, &proposal.layout).check_fit(), Ok(()));
        }
    }
}

#[test]
fn a_text_that_is_quoted_only_where_it_has_a_comma_loses_its_quotes() {
    let bytes = "1,What is one?,A\r\n2,\"What, then, is two?\",Bee\r\n3,What is three?,Sea\r\n".repeat(20);
    let layout = find_layouts(bytes.as_bytes(), &[], &names(3)).bank.unwrap().layout;
    assert_eq!(
        QuestionFile::parse(bytes.as_bytes(), &layout).question(1).unwrap().text,
        "What, then, is two?"
    );
}

#[test]
fn an_empty_file_borrows_the_layout_of_the_other_and_says_so() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let bytes = Plan::random(rng).make(rng, &text::invent, 60, 8, 1.0).bytes;
    let (no_uploads, no_bank) = (find_layouts(&bytes, &[], &[]), find_layouts(&[], &bytes, &[]));
    for (borrowed, lent) in [(no_uploads.uploads, no_uploads.bank), (no_bank.bank, no_bank.uploads)] {
        let borrowed = borrowed.unwrap();
        assert_eq!(borrowed.layout, lent.unwrap().layout);
        assert!(borrowed.doubts[0].contains("no questions to learn from"));
    }
}

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(path)
}

fn json(path: PathBuf) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn strings(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn layouts_are_found_in_files_of_real_questions() {
    let plain =
        |text: &str| html_escape::decode_html_entities(text).split_whitespace().collect::<Vec<_>>().join(" ");
    let bank = json(shared("questions/opentdb.json"));
    let question = |entry: &Value| {
        let mut choices = strings(&entry["incorrect_answers"]);
        choices.insert(0, entry["correct_answer"].as_str().unwrap().to_owned());
        let choices = choices.iter().map(|choice| plain(choice)).collect();
        Question {
            text: plain(entry["question"].as_str().unwrap()),
            choices,
            right: Some(0),
            ..Question::default()
        }
    };
    let pool: Vec<_> = bank["results"].as_array().unwrap().iter().map(question).collect();
    let source = |rng: &mut ChaCha8Rng| {
        let mut question = pool.choose(rng).unwrap().clone();
        if question.choices.len() == 4 {
            question.choices.push(pool.choose(rng).unwrap().answer().to_owned());
        }
        question
    };
    let (together, apart) = (judge(1000..1400, &source, false), judge(2000..2040, &source, true));
    assert_eq!(together.wrong_sizes, 0);
    assert_eq!((together.wrong_roles, apart.wrong_roles), (2, 6));
}

#[test]
#[ignore = "needs ../shared"]
fn the_example_files_read_as_their_makers_say() {
    for folder in std::fs::read_dir(shared("question-files")).unwrap().map(|entry| entry.unwrap().path()) {
        let [bank, uploads, config] =
            ["BSDATA.DAT", "UPLOAD.DAT", "BSTRIV.CFG"].map(|name| std::fs::read(folder.join(name)).unwrap());
        let names: Vec<_> = DosText::parse(&config).lines().skip(10).collect();
        let (found, expected) = (find_layouts(&bank, &uploads, &names), json(folder.join("expected.json")));
        for (bytes, proposal, key) in [(bank, found.bank, "questions"), (uploads, found.uploads, "uploads")] {
            let Proposal { layout, doubts } = proposal.unwrap();
            println!("{}: {doubts:?} {}", folder.display(), serde_json::to_string(&layout).unwrap());
            assert_eq!(serde_json::json!(layout.record_size()), expected["record_size"]);
            assert_eq!(serde_json::json!(layout.header_size()), expected["header_size"]);
            let listed = |question: Question| {
                let mut wrong: Vec<_> = question.wrong().map(str::to_owned).collect();
                wrong.sort();
                let category = question.category.map(|category| u64::from(category.number()));
                (category, [&question.text, question.answer(), &question.author].map(str::to_owned), wrong)
            };
            let stated = |entry: &Value| {
                let mut wrong = strings(&entry["wrong"]);
                wrong.sort();
                let texts =
                    ["question", "answer", "author"].map(|key| entry[key].as_str().unwrap().to_owned());
                (entry["category"].as_u64(), texts, wrong)
            };
            let read: Vec<_> = QuestionFile::parse(&bytes, &layout).questions().map(listed).collect();
            assert_eq!(read, expected[key].as_array().unwrap().iter().map(stated).collect::<Vec<_>>());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_test_boards_have_the_layout_that_their_notes_give() {
    let boards = [
        ("manuals/BBS/TRIVIA/BSDATA.DAT", "manuals/BBS/TRIVIA/UPLOAD.DAT"),
        ("as-found/bbs/trivia/bsdata.dat", "as-found/bbs/trivia/Upload.dat"),
    ];
    for (bank, uploads) in boards {
        let [bank, uploads] = [bank, uploads].map(|path| std::fs::read(shared("boards").join(path)).unwrap());
        let found = find_layouts(&bank, &uploads, &names(8));
        let layout = found.bank.unwrap().layout;
        let widths: Vec<_> = layout.fields().iter().map(|field| field.width).collect();
        assert_eq!(widths, [2, 70, 70, 30, 30, 30, 30, 1, 20]);
        assert_eq!(found.uploads.unwrap().layout, layout);
    }
}
