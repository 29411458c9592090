//! The questions whose rows the sysop has deleted from an exported spreadsheet.

use std::collections::{BTreeMap, HashSet};

use doorwright_formats::Question;
use doorwright_formats::trivia::banks::{Bank, Fingerprint};

/// A question of the bank that was exported, and has no row now.
#[derive(Debug, Clone)]
pub struct Missing {
    pub place: usize,
    pub question: Question,
    /// The sysop has asked for it to go.
    pub is_deleted: bool,
}

/// The places of the questions in `bank` that have lost their rows. `rows` gives each row's place at the export, and
/// its place now if its question was found. A question that a row may still stand for is never among them.
pub(super) fn places(source: &Bank, bank: &[Question], rows: &BTreeMap<usize, Option<usize>>) -> Vec<usize> {
    let mut found: Vec<_> = rows.iter().filter_map(|(then, now)| Some((*then, (*now)?))).collect();
    let Some(last_found) = found.iter().map(|(_, now)| *now).max() else { return Vec::new() };
    let scope = source.entries.iter().find_map(|entry| entry.correction?.scope);
    let category = match scope {
        Some(scope) => scope.category,
        None => bank[last_found]
            .category
            .filter(|only| found.iter().all(|(_, now)| bank[*now].category == Some(*only))),
    };
    // Whatever was added after the export stands behind its last question.
    let is_last = |place: &usize| scope.is_some_and(|scope| Fingerprint::of(&bank[*place]) == scope.last);
    let end = (last_found..bank.len()).find(is_last).unwrap_or(last_found) + 1;
    let with_row: HashSet<_> = found.iter().map(|(_, now)| *now).collect();
    let texts: HashSet<_> = source
        .entries
        .iter()
        .filter(|entry| entry.correction.is_none())
        .map(|entry| &entry.question.text)
        .collect();
    found.push((usize::MAX, end));
    let (mut missing, mut start_then, mut start_now) = (Vec::new(), 0, 0);
    for (then, now) in found {
        // Between two found rows, one that has changed on the board can be placed only if none has gone.
        let is_in_step = then.checked_sub(start_then) == now.checked_sub(start_now);
        if is_in_step || rows.range(start_then..then).next().is_none() {
            missing.extend(
                (start_now..now)
                    .filter(|place| !rows.contains_key(&(place - start_now + start_then)) || !is_in_step),
            );
        }
        (start_then, start_now) = (then.saturating_add(1), now + 1);
    }
    missing.retain(|place| {
        let question = &bank[*place];
        let was_exported = !question.text.is_empty() && (category.is_none() || question.category == category);
        was_exported && !with_row.contains(place) && !texts.contains(&question.text)
    });
    missing.sort_unstable();
    missing.dedup();
    missing
}
