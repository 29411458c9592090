//! What every rewrite of SF.BAT needs: sending one errorlevel elsewhere, clearing away a block
//! that nothing runs any more, and proving that the rest runs as before.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Wiring;
use super::ladder::{KEPT, Rung};
use crate::Invalid;
use crate::dos::batch::Batch;
use crate::dos::batch::edit::EditedBatch;
use crate::dos::batch::flow::{Position, Shell};
use crate::dos::batch::statement::{Statement, Test};
use crate::spitfire::menu::Letter;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rewrite {
    pub bytes: Vec<u8>,
    /// What the sysop would not expect, in sentences, such as that an unused block was removed.
    pub notes: Vec<String>,
}

/// For each errorlevel that is meant to change, the one whose old commands it must now run, if any.
pub(super) type IntendedChanges = BTreeMap<u8, Option<u8>>;

#[derive(Clone)]
pub(super) struct Rewriter<'a> {
    pub wiring: &'a Wiring,
    pub draft: EditedBatch<'a>,
    pub notes: Vec<String>,
}

impl<'a> Rewriter<'a> {
    pub fn new(wiring: &'a Wiring) -> Result<Self, Invalid> {
        if wiring.proposal().is_some() {
            return Err(Invalid::new(
                "The labels in this file do not show which errorlevel each door has. Confirm the letter \
                 map.",
            ));
        }
        Ok(Self { wiring, draft: EditedBatch::new(&wiring.batch), notes: Vec::new() })
    }

    /// Makes one errorlevel, and no other, jump to `label`.
    pub fn send(&mut self, level: u8, label: &str) -> Result<(), Invalid> {
        self.protect_higher_levels(level)?;
        let ladder = self.draft.batch.ladder()?;
        let others_follow = |above: u8| ladder.taken(above) == ladder.taken(level);
        let alone = !(level..=u8::MAX).skip(1).any(others_follow);
        let line = match ladder.taken(level) {
            Some(rung) if rung.level == level && alone => return self.rename(rung.line, label),
            Some(rung) => rung.line,
            None => ladder.rungs.last().map_or(ladder.start, |rung| rung.line) + 1,
        };
        let limit =
            if alone { String::new() } else { format!("IF NOT ERRORLEVEL {} ", u16::from(level) + 1) };
        let text = self.wiring.in_style(&format!("IF ERRORLEVEL {level} {limit}GOTO "), label);
        self.draft.insert(line, &[text])
    }

    /// A rung means "this level or more", so the levels above need their own before it changes.
    fn protect_higher_levels(&mut self, level: u8) -> Result<(), Invalid> {
        let ladder = self.draft.batch.ladder()?;
        let Some(above) = level.checked_add(1) else { return Ok(()) };
        let Some(rung) = ladder.taken(level).filter(|rung| rung.plain && ladder.taken(above) == Some(rung))
        else {
            return Ok(());
        };
        let origin = self.draft.origin(rung.line);
        let label = self.neutral_label(rung)?;
        let line = origin.and_then(|origin| self.draft.now(origin)).unwrap_or(rung.line);
        self.draft.insert(line, &[self.wiring.in_style(&format!("IF ERRORLEVEL {above} GOTO "), &label)])
    }

    /// A label for the place where a rung leads, with a name that cannot be mistaken for a door's.
    pub(crate) fn neutral_label(&mut self, rung: &Rung) -> Result<String, Invalid> {
        let ladder = self.draft.batch.ladder()?;
        let is_neutral = (ladder.is_guard(&self.draft.batch, rung) || ladder.is_event(rung))
            && self.wiring.naming.letter(&rung.label).is_none();
        let Some(line) = self.draft.batch.find(&rung.label, Shell::Dos).filter(|_| !is_neutral) else {
            return Ok(rung.label.clone());
        };
        let label = self.kept_label();
        self.draft.insert(line, &[format!(":{label}")])?;
        Ok(label)
    }

    pub(crate) fn kept_label(&self) -> String {
        self.draft.batch.unused_label(&format!("{KEPT}1"))
    }

    pub fn rename(&mut self, line: usize, name: &str) -> Result<(), Invalid> {
        let text = self.draft.batch.statements.get(line).map(|statement| statement.with_name(name));
        self.draft.set(line, &text.unwrap_or_default())
    }

    /// Removes what only a letter's block used to run, and its heading.
    pub(crate) fn clear_block(&mut self, letter: Letter, title: Option<&str>) -> Result<(), Invalid> {
        let Some(entry) = self.wiring.entry(letter) else { return Ok(()) };
        let Wiring { batch: old, ladder, .. } = self.wiring;
        let was_live = old.reach([0], |_, _| false);
        let unused_labels =
            old.lines().filter(|(line, one)| one.label().is_some() && !was_live.contains(line));
        let roots = unused_labels.filter_map(|(line, _)| self.draft.now(line)).chain([0]);
        let live = self.draft.batch.reach(roots, |_, _| false);
        let ran = ladder.run_from(old, entry).into_iter().filter(|line| *line > ladder.start);
        let mut dead: BTreeSet<_> =
            ran.filter_map(|line| self.draft.now(line)).filter(|line| !live.contains(line)).collect();
        if self.draft.now(entry).is_some_and(|label| dead.contains(&label)) {
            dead.extend(self.wiring.heading(letter, title).filter_map(|line| self.draft.now(line)));
        }
        let runs = runs_of(&self.draft.batch, &dead);
        for run in runs.into_iter().rev() {
            let is_blank =
                |line: usize| self.draft.batch.statements.get(line).is_some_and(Statement::is_blank);
            let is_last = run.end == self.draft.batch.statements.len();
            let takes_blank = run.start > 0 && is_blank(run.start - 1) && (is_last || is_blank(run.end));
            self.draft.remove(run.start - usize::from(takes_blank)..run.end)?;
        }
        Ok(())
    }

    /// Finishes the edit, unless something that was meant to stay would run differently.
    pub(crate) fn finish_if_equivalent(self, intent: &IntendedChanges) -> Result<Rewrite, Invalid> {
        let new = self.draft.finish();
        match differences(&self.wiring.batch, &new, intent).first() {
            None if self.wiring.batch.behaves_like(Position::at(0), &new, Position::at(0)) => {
                Ok(Rewrite { bytes: new.to_bytes(), notes: self.notes })
            }
            None => Err(Invalid::new("The edit would change the commands that run before SPITFIRE starts.")),
            Some(level) => Err(Invalid::new(format!(
                "After the edit, errorlevel {level} would run the wrong commands. Look for a block that \
                 tests SPITFIRE's errorlevel again or jumps back to the IF ERRORLEVEL lines, for labels \
                 whose first 8 characters are the same, and for a second set of IF ERRORLEVEL lines."
            ))),
        }
    }
}

/// The errorlevels that run the wrong commands in `new`. Of a range that behaves alike, only the lowest is
/// given.
pub(super) fn differences(old: &Batch, new: &Batch, intent: &IntendedChanges) -> Vec<u8> {
    let starts: Vec<_> = old.starts().zip(new.starts()).collect();
    let is_right = |level: u8| {
        let Some(source) = intent.get(&level).copied().unwrap_or(Some(level)) else { return true };
        starts.iter().all(|(was, is)| {
            old.behaves_like(Position::after(*was, source), new, Position::after(*is, level))
        })
    };
    // All errorlevels from one tested level up to the next behave alike, so only the lowest is compared.
    let conditions = old.statements.iter().chain(&new.statements).flat_map(|one| &one.conditions);
    let tested = conditions.filter_map(|condition| match condition.test {
        Test::Errorlevel(level) => u8::try_from(level).ok(),
        _ => None,
    });
    let changed = intent.keys().flat_map(|level| [*level, level.saturating_add(1)]);
    BTreeSet::from_iter(tested.chain(changed).chain([0]))
        .into_iter()
        .filter(|level| !is_right(*level))
        .collect()
}

/// Lines gathered into runs, which may span blank lines.
fn runs_of(batch: &Batch, lines: &BTreeSet<usize>) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for &line in lines {
        let only_blanks_between =
            |end: usize| batch.statements.iter().take(line).skip(end).all(Statement::is_blank);
        match runs.last_mut() {
            Some(run) if only_blanks_between(run.end) => run.end = line + 1,
            _ => runs.push(line..line + 1),
        }
    }
    runs
}
