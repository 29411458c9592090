//! Checks 1,000 uploads against banks of 10,000 and 100,000, index included, beside RapidFuzz's `cdist`.
//!
//! The comparison needs `pip install rapidfuzz numpy`; set `PYTHON` if that Python is not `python3`.

#[path = "../app/actions/duplicates/reword.rs"]
mod reword;

use std::error::Error;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use doorwright::actions::duplicates::{self, Index};
use doorwright_formats::Question;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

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

fn main() -> Result<(), Box<dyn Error>> {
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
        let (ours, flagged) = best_of(3, || {
            let (index, earlier) = (Index::new(&bank), Index::new(&uploads));
            let repeated = |at| index.find(&uploads[at]).or_else(|| earlier.find_earlier(at));
            (0..uploads.len()).into_par_iter().filter_map(repeated).count()
        });
        let (inside, _) =
            best_of(1, || duplicates::inside(&bank, &|_, _| true).map_or(0, |repeats| repeats.len()));
        println!("{size} questions: 1,000 uploads in {:.1} ms, {flagged} flagged (300 repeat)", ours * 1e3);
        println!("  every duplicate inside the bank in {:.0} ms", inside * 1e3);
        match cdist_seconds(&uploads, &bank)? {
            Some(theirs) => {
                println!("  cdist on all cores {:.0} ms: {:.1} times as long", theirs * 1e3, theirs / ours)
            }
            None => println!("  not compared: Python with rapidfuzz and numpy was not found"),
        }
    }
    Ok(())
}

fn best_of(runs: usize, work: impl Fn() -> usize) -> (f64, usize) {
    let timed = (0..runs).map(|_| {
        let start = Instant::now();
        let found = black_box(work());
        (start.elapsed(), found)
    });
    timed.min().map_or((0.0, 0), |(time, found)| (time.as_secs_f64(), found))
}

fn cdist_seconds(uploads: &[Question], bank: &[Question]) -> Result<Option<f64>, Box<dyn Error>> {
    let texts =
        [uploads, bank].map(|questions| questions.iter().map(|question| &question.text).collect::<Vec<_>>());
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, serde_json::to_vec(&texts)?)?;
    let python = std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into());
    let output = Command::new(python).args(["-c", CDIST]).arg(file.path()).output().ok();
    Ok(output.and_then(|output| String::from_utf8_lossy(&output.stdout).trim().parse().ok()))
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
        text: text + "?",
        right: Some(random.random_range(0..choices.len())),
        choices,
        ..Question::default()
    }
}
