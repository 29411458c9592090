//! Measures the index on published banks. Add `--nocapture` to see the figures and each mistake.

use std::collections::HashSet;

use doorwright_formats::Question;
use doorwright_formats::trivia::banks::{Bank, Encoding};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::DuplicateIndex;
use super::reword::REWORDINGS;

/// Every bank's questions, less those whose letters and digits repeat an earlier one's exactly.
fn public_questions() -> Vec<Question> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/questions")).unwrap();
    let mut paths: Vec<_> =
        folder.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("SOURCES.md")).collect();
    paths.sort();
    let banks =
        paths.iter().map(|path| Bank::parse(&std::fs::read(path).unwrap(), Encoding::default()).unwrap());
    let mut seen = HashSet::new();
    let is_new = |question: &Question| {
        seen.insert(question.text.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), ""))
    };
    banks.flat_map(|bank| bank.entries).map(|entry| entry.question).filter(is_new).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn at_least_98_in_100_rewordings_are_caught() {
    let bank = public_questions();
    let index = DuplicateIndex::new(&bank);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut worst = 100.0_f64;
    for (name, reword) in REWORDINGS {
        let reworded =
            bank.iter().map(|old| (old, Question { text: reword(&old.text, &mut random), ..old.clone() }));
        let changed: Vec<_> = reworded.filter(|(old, new)| old.text != new.text).collect();
        let missed: Vec<_> = changed.iter().filter(|(_, new)| index.find(new).is_none()).collect();
        missed.iter().for_each(|(old, new)| println!("  missed ({name}): {} / {}", old.text, new.text));
        let caught = 100.0 - 100.0 * missed.len() as f64 / changed.len() as f64;
        println!("{name}: {caught:.2}% of {} caught", changed.len());
        worst = worst.min(caught);
    }
    assert!(worst >= 98.0);
}

/// The banks do repeat each other in other words, so this overstates the false flags.
#[test]
#[ignore = "needs ../shared"]
fn under_1_in_100_distinct_questions_is_flagged() {
    let bank = public_questions();
    let index = DuplicateIndex::new(&bank);
    let flagged: Vec<_> =
        bank.iter().enumerate().filter_map(|(at, new)| Some((new, index.find_earlier(at)?))).collect();
    for (new, found) in &flagged {
        let old = &bank[found.index];
        println!("  {:?}: {} {} / {} {}", found.likeness, old.text, old.answer(), new.text, new.answer());
    }
    println!("{} of {} flagged", flagged.len(), bank.len());
    assert!(flagged.len() * 100 < bank.len());
}
