//! Measures the flags on the shared test material. Add `--nocapture` to see the figures and each mistake.
//!
//! The flags were tuned on the first, third, fifth... entry of each list, and are measured on the others.

use doorwright_formats::trivia::banks::{Bank, Encoding};
use doorwright_formats::trivia::questions::{Description, Field, Layout, QuestionFile, Role, Shape, Storage};
use doorwright_formats::{Category, Question};

use super::{Flag, flags};
use crate::board::{Board, BoardPath};
use crate::games::trivia::duplicates::DuplicateIndex;
use crate::games::trivia::questions::readable;

fn shared(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}

#[test]
#[ignore = "needs ../shared"]
fn at_least_35_of_45_bad_uploads_are_noticed_and_at_most_1_of_15_good_ones_is_flagged() {
    const GOOD: [usize; 15] = [1, 5, 11, 15, 21, 25, 31, 35, 41, 45, 49, 52, 55, 59, 60];
    let read = |name| (name, std::fs::read(shared("cases/questions/callers-uploads").join(name)).unwrap());
    let board = Board::from_files(&["BSDATA.DAT", "UPLOAD.DAT", "BSTRIV.CFG"].map(read));
    let [bank, uploads] =
        ["BSDATA.DAT", "UPLOAD.DAT"].map(|name| readable(&board, &BoardPath::new(name)).unwrap());
    let (mut noticed, mut held_back, mut good_held_back) = (0, 0, 0);
    for (number, flags) in (1..).zip(flags(&board, &BoardPath::root(), Some(&bank), &uploads)) {
        let is_held_back = usize::from(flags.iter().any(Flag::holds_back));
        if GOOD.contains(&number) {
            good_held_back += is_held_back;
        } else {
            (noticed, held_back) = (noticed + usize::from(!flags.is_empty()), held_back + is_held_back);
        }
        if GOOD.contains(&number) != flags.is_empty() {
            println!("  upload {number}: {:?}", flags.iter().map(Flag::name).collect::<Vec<_>>());
        }
    }
    println!("bad: {noticed} of 45 noticed, {held_back} held back; good: {good_held_back} of 15 held back");
    assert!(noticed >= 35 && good_held_back <= 1);
}

#[test]
#[ignore = "needs ../shared"]
fn at_least_90_in_100_paraphrases_are_flagged_and_at_most_3_in_100_other_questions() {
    let table = std::fs::read_to_string(shared("cases/questions/same-answer-pairs.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let question = |row: &[&str], column: usize| Question {
        text: row[column].replace('"', ""),
        choices: vec![row[1].to_owned()],
        right: Some(0),
        ..Question::default()
    };
    let bank: Vec<_> = rows.iter().map(|row| question(row, 2)).collect();
    let index = DuplicateIndex::new(&bank);
    let [same, different] = ["same", "different"].map(|label| {
        let held_out = rows.iter().skip(1).step_by(2).filter(|row| row[0] == label);
        let uploads: Vec<_> = held_out.map(|row| question(row, 3)).collect();
        let is_flagged =
            |new: &&Question| index.find(new).or_else(|| index.find_similar(new, usize::MAX)).is_some();
        let flagged = uploads.iter().filter(is_flagged).count();
        println!("{label}: {flagged} of {} flagged, {:.1}%", uploads.len(), percent(flagged, uploads.len()));
        percent(flagged, uploads.len())
    });
    assert!(same >= 90.0 && different <= 3.0);
}

#[test]
#[ignore = "needs ../shared"]
fn at_most_2_in_100_public_questions_are_held_back() {
    let fields = [Role::Category, Role::Question, Role::Answer, Role::Wrong, Role::Wrong, Role::Wrong];
    let fields = fields.map(|role| {
        Field::new(role, Storage::options(Shape::Lines, role)[0], if role.is_number() { 2 } else { 250 })
    });
    let layout = Layout::new(Description::new(Shape::Lines, fields.into())).unwrap();
    let mut paths: Vec<_> =
        shared("questions").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| !path.ends_with("SOURCES.md"));
    paths.sort();
    let mut halves = [Vec::new(), Vec::new()];
    for path in paths {
        let entries = Bank::parse(&std::fs::read(path).unwrap(), Encoding::default()).unwrap().entries;
        for (at, mut question) in entries.into_iter().map(|entry| entry.question).enumerate() {
            question.category = Some(Category::FIRST);
            question.choices.extend((question.choices.len() == 1).then(|| "Something else".to_owned()));
            halves[at % 2].extend(layout.encode(&question, None).unwrap_or_default());
        }
    }
    let board = Board::from_files(&[("BSDATA.DAT", Vec::new())]);
    let [first, second] = halves.each_ref().map(|bytes| QuestionFile::parse(bytes, &layout));
    for (half, bank, uploads) in [("tuning", &second, &first), ("held-out", &first, &second)] {
        let all = flags(&board, &BoardPath::root(), Some(bank), uploads);
        let holds =
            |flag: &Flag| flag.holds_back() && !matches!(flag, Flag::Repeats(_) | Flag::Incomplete(_));
        for (question, flags) in uploads.questions().zip(&all).filter(|_| half == "tuning") {
            flags
                .iter()
                .filter(|flag| holds(flag))
                .for_each(|flag| println!("  {} {}", flag.reason(), question.text));
        }
        let share = |counts: &dyn Fn(&Flag) -> bool| {
            percent(all.iter().filter(|flags| flags.iter().any(counts)).count(), all.len())
        };
        let [similar, typos] = ["similar", "typo"].map(|name| share(&|flag| flag.name() == name));
        println!(
            "{half} half, {} questions: {:.2}% held back, {similar:.2}% similar, {typos:.2}% typos",
            all.len(),
            share(&holds)
        );
        assert!(share(&holds) <= 2.0);
    }
}
