//! Seeded edits to seeded batch files, checked by the tracer and by a real DOS shell.

mod crossing;
mod dosbox;
mod generated;
mod grown;
mod nodes;
mod seeded;
mod shell;

use doorwright_formats::dos::batch::{Batch, Command, Environment};

use seeded::{Edited, Seeded};

/// What an errorlevel runs, and whether it returns to the board.
fn traced(batch: &Batch, errorlevel: u8) -> (Vec<Command>, bool) {
    let trace = batch.trace_errorlevel(errorlevel, Environment::default(), &|_, _| None);
    (trace.steps.into_iter().map(|step| step.command).collect(), trace.returns)
}

/// Each line that calls something, with the byte at which it starts.
fn calls(file: &[u8]) -> Vec<(usize, &[u8])> {
    let lines = file.split_inclusive(|byte| *byte == b'\n');
    let placed = lines.scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
    placed.filter(|(_, line)| line.starts_with(b"CALL ")).collect()
}

fn for_each_edit(seeds: std::ops::Range<u64>, edits: usize, mut check: impl FnMut(&Seeded, &Edited, &str)) {
    for seed in seeds {
        let mut seeded = Seeded::new(seed);
        for _ in 0..edits {
            let edited = seeded.edit();
            let (before, after) =
                (String::from_utf8_lossy(&edited.before), String::from_utf8_lossy(&edited.after));
            check(&seeded, &edited, &format!("seed {seed}, {:?}\n{before}\n----\n{after}", edited.edit));
        }
    }
}

#[test]
fn after_any_edit_each_letter_runs_its_door_and_no_other_errorlevel_does() {
    for_each_edit(0..40, 3, |seeded, edited, case| {
        let (before, after) = (Batch::parse(&edited.before), Batch::parse(&edited.after));
        for level in seeded.levels_to_try() {
            match &edited.sources[usize::from(level)] {
                Some(source) => {
                    assert_eq!(traced(&after, level), traced(&before, *source), "{level}: {case}")
                }
                None => {
                    let said = format!("{:?}", traced(&after, level));
                    let is_new = edited.new_level == Some(level);
                    let tidies = if is_new { said.matches("tidy").count() } else { 0 };
                    assert_eq!(said.matches("SAY").count() - tidies, usize::from(is_new), "{level}: {case}");
                }
            }
        }
        check_bytes(edited, case);
        check_labels(seeded, case);
    });
}

fn check_bytes(edited: &Edited, case: &str) {
    let before = calls(&edited.before);
    let spitfire_ends = before[0].0 + before[0].1.len();
    assert_eq!(edited.before[..spitfire_ends], edited.after[..spitfire_ends], "{case}");
    let starts_line = |at: usize| edited.after[..at].ends_with(b"\n") || edited.after[at..].starts_with(b" ");
    assert!(before.iter().all(|(at, line)| starts_line(at + line.len())), "{case}");
}

/// A door's label names its own letter, unless it is the block of another door, which it shares.
fn check_labels(seeded: &Seeded, case: &str) {
    let home = seeded.home();
    let wiring = home.wiring.as_ref().unwrap();
    assert_eq!(wiring.proposal(), None, "{case}");
    let labelled = |door: &doorwright_formats::spitfire::menu::MenuLine| {
        (door.letter, wiring.block(door.letter).unwrap().label.to_uppercase())
    };
    let labels: Vec<_> = home.menu.doors().iter().map(labelled).collect();
    for (letter, label) in &labels {
        assert_eq!(wiring.errorlevel(*letter), Some(seeded.levels[letter.index()]), "{case}");
        let is_named_rightly =
            labels.iter().any(|(owner, its)| its == label && label.ends_with(owner.to_char()));
        assert!(is_named_rightly || !seeded.names_letters, "{label}: {case}");
    }
}
