//! Raises every flag for 1,000 uploads against banks of 10,000 and 100,000, from the files' bytes and with the
//! index built anew, beside RapidFuzz's `cdist`. Then replaces two words throughout the bank.
//!
//! The comparison needs `pip install rapidfuzz numpy`; set `PYTHON` if that Python is not `python3`.

#![allow(clippy::unwrap_used)]

#[path = "../app/games/trivia/duplicates/reword.rs"]
mod reword;
mod timing;

use std::collections::BTreeSet;
use std::process::Command;
use std::time::Duration;

use doorwright::board::{Board, BoardPath};
use doorwright::games::trivia::questions::bulk::BulkEdit;
use doorwright::games::trivia::uploads::{self, Flag};
use doorwright::games::trivia::{duplicates, questions};
use doorwright_formats::trivia::questions::{Description, Field, Layout, Role, Shape, Storage};
use doorwright_formats::{Category, Question};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use timing::timed;

const CDIST: &str = "
import json, sys, time
from rapidfuzz import fuzz, process, utils
uploads, bank = json.load(open(sys.argv[1]))
def once():
    start = time.perf_counter()
    process.cdist(uploads, bank, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=85, workers=-1)
    return time.perf_counter() - start
print(min(once() for _ in range(3)))
";

fn main() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let words: Vec<_> = (0..50_000).map(|_| made_up_word(&mut random)).collect();
    for size in [10_000, 100_000] {
        let bank: Vec<_> = (0..size).map(|_| question(&words, &mut random)).collect();
        let mut uploads: Vec<_> = (0..700).map(|_| question(&words, &mut random)).collect();
        for (old, (_, reword)) in
            bank.iter().step_by(size / 300).zip(reword::REWORDINGS.iter().cycle()).take(300)
        {
            uploads.push(Question { text: reword(&old.text, &mut random), ..old.clone() });
        }
        let (board, root) = (board_of(&bank, &uploads), BoardPath::root());
        let paths = [questions::bank_path(&board, &root), questions::uploads_path(&board, &root)];
        let [bank_file, uploads_file] =
            paths.each_ref().map(|path| questions::writable(&board, path).unwrap());
        let (ours, flagged) = best_of(3, || {
            let all = uploads::flags(&board, &root, Some(&bank_file), &uploads_file);
            all.iter().filter(|flags| flags.iter().any(|flag| matches!(flag, Flag::Repeats(_)))).count()
        });
        let (replacing, replaced) = best_of(3, || {
            let plan = BulkEdit::replace(&board, &paths[0], None, ("Who was", "Who is")).unwrap();
            drop(plan.change(&board, &BTreeSet::new()).unwrap());
            plan.edits.len()
        });
        let inside = timed(|| duplicates::find_repeats(&bank, &|_, _| true));
        println!("{size} questions: all flags of 1,000 uploads in {ours:.1?}, {flagged} repeats (300 made)");
        println!("  replace in {replaced} questions in {replacing:.0?} (target: 200 ms)");
        println!("  every duplicate inside the bank in {inside:.0?}");
        match cdist_seconds(&uploads, &bank).map(Duration::from_secs_f64) {
            Some(theirs) => {
                let ratio = theirs.div_duration_f64(ours);
                println!("  cdist on all cores {theirs:.0?}: {ratio:.1} times as long (target: 20)");
            }
            None => println!("  not compared: Python with rapidfuzz and numpy was not found"),
        }
    }
}

/// A board in memory with these two files, in one confirmed layout of fixed records.
fn board_of(bank: &[Question], uploads: &[Question]) -> Board {
    let fields = [(Role::Category, 2), (Role::Question, 190)]
        .into_iter()
        .chain([(Role::Choice, 24); 4])
        .chain([(Role::Right, 1)]);
    let fields = fields.map(|(role, width)| Field::new(role, Storage::Padded, width));
    let layout = Layout::new(Description::new(Shape::Fixed, fields.collect())).unwrap();
    let bytes = |questions: &[Question]| {
        questions.iter().flat_map(|question| layout.encode(question, None).unwrap()).collect::<Vec<_>>()
    };
    let board = Board::from_files(&[("BSDATA.DAT", bytes(bank)), ("UPLOAD.DAT", bytes(uploads))]);
    board.with(&questions::confirm(&board, &BoardPath::root(), &layout, Some(&layout)).unwrap()).unwrap()
}

fn best_of(runs: usize, work: impl Fn() -> usize) -> (Duration, usize) {
    let mut found = 0;
    ((0..runs).map(|_| timed(|| found = work())).min().unwrap(), found)
}

fn cdist_seconds(uploads: &[Question], bank: &[Question]) -> Option<f64> {
    let texts =
        [uploads, bank].map(|questions| questions.iter().map(|question| &question.text).collect::<Vec<_>>());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, serde_json::to_vec(&texts).unwrap()).unwrap();
    let python = std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into());
    let output = Command::new(python).args(["-c", CDIST]).arg(file.path()).output().ok();
    String::from_utf8_lossy(&output?.stdout).trim().parse().ok()
}

fn made_up_word(random: &mut ChaCha8Rng) -> String {
    const LETTERS: &[u8] = b"eeeeetttaaaaoooiiinnnsssrrrhhllddccummwfgypbvk";
    (0..random.random_range(3..10))
        .map(|_| char::from(LETTERS[random.random_range(0..LETTERS.len())]))
        .collect()
}

/// About 65 characters, with words as unevenly frequent as a language's. One in seven is true or false.
fn question(words: &[String], random: &mut ChaCha8Rng) -> Question {
    const OPENERS: [&str; 5] =
        ["What is the", "Which of these", "Who was the", "In what year did", "How many"];
    let word = |random: &mut ChaCha8Rng| &words[(words.len() as f64).powf(random.random()) as usize - 1];
    let mut text = OPENERS[random.random_range(0..OPENERS.len())].to_owned();
    for _ in 0..random.random_range(3..11) {
        text.extend([[" ", " ", " ", " of ", " in the "][random.random_range(0..5)], word(random)]);
    }
    let choices = match random.random_range(0..7) {
        0 => vec!["True".to_owned(), "False".to_owned()],
        _ => (0..4).map(|_| format!("{} {}", word(random), word(random))).collect(),
    };
    Question {
        category: Category::new(random.random_range(1..=16)),
        text: text + "?",
        right: Some(random.random_range(0..choices.len())),
        choices,
        ..Question::default()
    }
}
