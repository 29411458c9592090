//! Which errorlevel each door letter has. SPITFIRE's own numbers are not documented, so they are
//! read from labels that name letters, continued by their pattern, or confirmed by the sysop.

use std::collections::{BTreeMap, BTreeSet};

use super::ladder::{EVENT_LEVELS, Ladder, Rung};
use crate::dos::batch::Batch;
use crate::dos::batch::flow::Shell;
use crate::spitfire::menu::{Letter, Menu};

/// The errorlevel with which SPITFIRE exits for each door letter.
pub type LetterMap = BTreeMap<Letter, u8>;

/// What can stand before the letter in a label that names a door's, as in `DOOR_A` and `SFDOORA`.
const DOOR_WORDS: [&str; 4] = ["DOOR", "DOOR_", "DOOR-", "DR_"];

/// How a file's labels name letters.
#[derive(Debug, Clone, Default)]
pub(super) struct LabelNaming {
    /// Prefixes beside [`DOOR_WORDS`]: those shared by the labels of two or more known doors, or of nearly
    /// all blocks.
    learned: BTreeSet<String>,
    has_door_r: bool,
}

impl LabelNaming {
    pub fn read(batch: &Batch, ladder: &Ladder, known: &LetterMap) -> Self {
        let mut counts = BTreeMap::<String, usize>::new();
        for (letter, level) in known {
            let label = ladder.own(*level).map(|rung| rung.label.to_ascii_uppercase()).unwrap_or_default();
            for (prefix, _) in splits(&label).filter(|(_, named)| named == letter) {
                *counts.entry(prefix.to_owned()).or_default() += 1;
            }
        }
        let learned = counts.into_iter().filter(|(_, count)| *count > 1).map(|(prefix, _)| prefix);
        let learned = learned.chain(common_prefix(batch, ladder)).collect();
        Self { learned, has_door_r: batch.find("DOORR", Shell::DosBox).is_some() }
    }

    /// The letter that a label names, and where it stands.
    pub fn letter(&self, label: &str) -> Option<(usize, Letter)> {
        let label = label.to_ascii_uppercase();
        let names_door = |prefix: &str, letter: Letter| {
            let is_plural = letter.to_char() == 'S' && prefix.ends_with("DOOR") && !self.has_door_r;
            self.learned.contains(prefix)
                || (DOOR_WORDS.iter().any(|word| prefix.ends_with(word)) && !is_plural)
        };
        splits(&label)
            .find(|(prefix, letter)| names_door(prefix, *letter))
            .map(|(prefix, letter)| (prefix.len(), letter))
    }

    /// The label with another letter, in the same case.
    pub(crate) fn reletter(&self, label: &str, letter: Letter) -> Option<String> {
        let (before, rest) = label.split_at_checked(self.letter(label)?.0)?;
        let small = rest.starts_with(|old: char| old.is_ascii_lowercase());
        let new = if small { letter.to_char().to_ascii_lowercase() } else { letter.to_char() };
        Some(format!("{before}{new}{}", rest.get(1..)?))
    }
}

/// The sysop's own word for a door, as in `GAMEA` or `DRA`. At least four labels, and three quarters of all
/// blocks, must have it, with letters that rise from A. Fewer could be lettered chores, or games of one
/// series.
fn common_prefix(batch: &Batch, ladder: &Ladder) -> Option<String> {
    let blocks = ladder.rungs.iter().filter(|rung| might_be_door(batch, ladder, rung));
    let labels: BTreeMap<_, _> = blocks.map(|rung| (rung.level, rung.label.to_ascii_uppercase())).collect();
    let (prefix, _) = splits(labels.values().next()?).find(|(_, letter)| letter.index() == 0)?;
    let letter_of = |label: &String| splits(label).find(|(its, _)| *its == prefix).map(|(_, letter)| letter);
    let letters: Vec<_> = labels.values().filter_map(letter_of).collect();
    let is_common = letters.len() >= 4 && letters.len() * 4 >= labels.len() * 3;
    (is_common && letters.is_sorted_by(|lower, higher| lower < higher)).then(|| prefix.to_owned())
}

/// Each letter of a label that ends a word, with what stands before it.
fn splits(label: &str) -> impl Iterator<Item = (&str, Letter)> {
    label.char_indices().filter_map(|(at, key)| {
        let letter = Letter::from_char(key)?;
        let ends_word = !label.get(at + 1..)?.starts_with(char::is_alphabetic);
        ends_word.then_some((label.get(..at)?, letter))
    })
}

/// Errorlevels that rise evenly with the letter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct ErrorlevelPattern {
    base: i32,
    step: i32,
    /// Whether G and Q use up an errorlevel each.
    counts_gaps: bool,
}

impl ErrorlevelPattern {
    fn through(letter: Letter, level: u8, step: i32, counts_gaps: bool) -> Self {
        Self { base: i32::from(level) - step * position(letter, counts_gaps), step, counts_gaps }
    }

    pub fn level(self, letter: Letter) -> Option<u8> {
        u8::try_from(self.base + self.step * position(letter, self.counts_gaps))
            .ok()
            .filter(|level| *level > 0)
    }

    /// The patterns that give every letter one of its candidate levels, the plainest first.
    fn fitting(candidates: &BTreeMap<Letter, Vec<u8>>) -> Vec<Self> {
        let Some((first, levels)) = candidates.first_key_value().filter(|_| candidates.len() > 1) else {
            return Vec::new();
        };
        let shapes = (1..=10).chain([-1]).flat_map(|step| [(step, false), (step, true)]);
        let all = shapes.flat_map(|(step, gaps)| {
            levels.iter().map(move |level| Self::through(*first, *level, step, gaps))
        });
        let fits = |pattern: &Self| {
            candidates
                .iter()
                .all(|(letter, levels)| pattern.level(*letter).is_some_and(|level| levels.contains(&level)))
        };
        all.filter(fits).collect()
    }
}

fn position(letter: Letter, counts_gaps: bool) -> i32 {
    if counts_gaps { letter.to_char() as i32 - 'A' as i32 } else { letter.index() as i32 }
}

/// The errorlevels that can be worked out from a file and the sysop's confirmations.
#[derive(Debug, Clone, Default)]
pub(super) struct LetterErrorlevels {
    /// Confirmed, or written in a label.
    pub known: LetterMap,
    pattern: Option<ErrorlevelPattern>,
}

impl LetterErrorlevels {
    pub fn read(batch: &Batch, ladder: &Ladder, confirmed: &LetterMap) -> Self {
        let naming = LabelNaming::read(batch, ladder, &LetterMap::new());
        let mut candidates = BTreeMap::<Letter, Vec<u8>>::new();
        for rung in ladder.rungs.iter().filter(|rung| !confirmed.values().any(|level| *level == rung.level)) {
            if let Some((_, letter)) = naming.letter(&rung.label) {
                candidates.entry(letter).or_default().push(rung.level);
            }
        }
        candidates.extend(confirmed.iter().map(|(letter, level)| (*letter, vec![*level])));
        let on = |pattern: ErrorlevelPattern| -> LetterMap {
            candidates.keys().filter_map(|letter| Some((*letter, pattern.level(*letter)?))).collect()
        };
        let fitting = ErrorlevelPattern::fitting(&candidates);
        let plainest = fitting
            .first()
            .copied()
            .filter(|first| fitting.iter().all(|other| other.step != first.step || on(*other) == on(*first)));
        if let Some(pattern) = plainest {
            return Self { known: on(pattern), pattern: Some(pattern) };
        }
        let single = |(letter, levels): (&Letter, &Vec<u8>)| {
            Some((*letter, *levels.first().filter(|_| levels.len() == 1)?))
        };
        let named: Option<LetterMap> = candidates.iter().map(single).collect();
        let known = named
            .filter(|named| named.values().is_sorted_by(|a, b| a < b))
            .unwrap_or_else(|| confirmed.clone());
        // One door is too few to show a pattern, unless a guard has the next errorlevel.
        let guarded =
            |level: u8| ladder.own(level.checked_add(1)?).filter(|rung| ladder.is_guard(batch, rung));
        let only =
            known.first_key_value().filter(|(_, level)| known.len() == 1 && guarded(**level).is_some());
        Self {
            pattern: only.map(|(letter, level)| ErrorlevelPattern::through(*letter, *level, 1, false)),
            known,
        }
    }

    /// A letter's known errorlevel, or else the one that the pattern gives it.
    pub fn of(&self, letter: Letter) -> Option<u8> {
        let among_events = self.known.values().any(|level| EVENT_LEVELS.contains(level));
        let is_free = |level: &u8| {
            !self.known.values().any(|known| known == level)
                && (among_events || !EVENT_LEVELS.contains(level))
        };
        self.known.get(&letter).copied().or_else(|| self.pattern?.level(letter).filter(is_free))
    }
}

/// The likeliest map for a file whose labels name games: the run of errorlevels that best matches
/// the doors' titles, or else the blocks in rising order.
pub(super) fn propose(batch: &Batch, ladder: &Ladder, menu: &Menu, known: &LetterMap) -> LetterMap {
    let mut blocks: Vec<_> = ladder.rungs.iter().filter(|rung| might_be_door(batch, ladder, rung)).collect();
    blocks.sort_by_key(|rung| rung.level);
    blocks.dedup_by_key(|rung| rung.level);
    let texts: BTreeMap<u8, String> =
        blocks.iter().map(|rung| (rung.level, block_text(batch, ladder, rung))).collect();
    let letters = || menu.doors().iter().map(|door| door.letter);
    let shapes = [(1, false), (1, true), (-1, false)];
    let runs = shapes.into_iter().flat_map(|(step, gaps)| {
        blocks.iter().flat_map(move |rung| {
            letters().map(move |letter| ErrorlevelPattern::through(letter, rung.level, step, gaps))
        })
    });
    let runs = runs
        .map(|run| letters().filter_map(|letter| Some((letter, run.level(letter)?))).collect::<LetterMap>());
    let rising: LetterMap = letters().zip(blocks.iter().map(|rung| rung.level)).collect();
    let score = |map: &LetterMap| -> usize {
        let door_score = |(letter, level): (&Letter, &u8)| {
            let matches = mentions(texts.get(level)?, &menu.door(*letter)?.title);
            Some(1 + usize::from(matches) + if known.get(letter) == Some(level) { 100 } else { 0 })
        };
        map.iter().filter_map(door_score).sum()
    };
    let mut best = std::iter::once(rising)
        .chain(runs)
        .min_by_key(|map| std::cmp::Reverse(score(map)))
        .unwrap_or_default();
    best.retain(|_, level| texts.contains_key(level) && !known.values().any(|known| known == level));
    best.extend(known);
    best
}

pub(super) fn might_be_door(batch: &Batch, ladder: &Ladder, rung: &Rung) -> bool {
    rung.level > 0 && !ladder.is_event(rung) && !ladder.is_guard(batch, rung)
}

fn block_text(batch: &Batch, ladder: &Ladder, rung: &Rung) -> String {
    let lines =
        batch.find(&rung.label, Shell::Dos).map(|label| ladder.commands(batch, label)).unwrap_or_default();
    let texts = lines.filter_map(|line| batch.statements.get(line)).map(|statement| statement.text.as_str());
    texts.chain([rung.label.as_str()]).collect::<Vec<_>>().join(" ").to_uppercase()
}

fn mentions(block: &str, title: &str) -> bool {
    title
        .to_uppercase()
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| word.len() > 3 && block.contains(word))
}
