//! Editing a batch file while it runs. DOS reopens the file after each command and reads on from
//! the byte where it stopped, so what stands at that byte must still make sense.

use std::ops::Range;

use super::Batch;
use super::flow::{Position, reaches_next_line};
use super::ladder::Ladder;
use super::statement::Statement;
use super::{LONGEST_LINE, MOST_LINES};
use crate::{DosText, Invalid};

/// The comment that fills the room a removed line leaves, followed by as many spaces as it takes.
const SPARE: &str = "REM spare";
/// The most padding that is put in one place. Beyond it, later commands are moved instead.
const MOST_FILLING: usize = 4 * LONGEST_LINE;

/// What replacing a batch file does to a DOS that is running it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Disturbance {
    /// Every program that may be running returns to the right place.
    None,
    /// SPITFIRE returns to the right place, but a door or an event may not.
    Commands,
    /// SPITFIRE itself returns to the wrong place.
    Board,
}

impl Batch {
    /// What happens if `new` takes this file's place while this one runs.
    pub fn disturbance(&self, new: &Batch) -> Disturbance {
        let (old_offsets, new_offsets) = (self.offsets(), new.offsets());
        let ladder = new.ladder().ok();
        let commands = self.lines().filter(|(_, statement)| statement.is_resumed());
        let upsets = commands.filter_map(|(line, statement)| {
            let resumed = new.resumed_line(&new_offsets, *old_offsets.get(line + 1)?);
            if statement.starts_spitfire() {
                let follows = |next: usize| {
                    new.statements.get(next.checked_sub(1)?).filter(|one| one.starts_spitfire())
                };
                return resumed.and_then(follows).is_none().then_some(Disturbance::Board);
            }
            let is_harmless = |next: usize| {
                let returns =
                    |ladder: &Ladder| ladder.returns_from(new, next) && !ladder.runs_program_from(new, next);
                let above = next
                    .checked_sub(1)
                    .and_then(|above| Some((new_offsets.get(above), new.statements.get(above)?)));
                above == Some((old_offsets.get(line), statement))
                    || self.behaves_like(Position::at(line + 1), new, Position::at(next))
                    || (new.is_stub(next) && ladder.as_ref().is_some_and(returns))
            };
            (!resumed.is_some_and(is_harmless)).then_some(Disturbance::Commands)
        });
        let mut spare = self.lines().filter(|(_, statement)| is_spare(statement));
        let takes_room = spare.any(|(line, _)| !self.keeps_room(line, &old_offsets, new, &new_offsets));
        upsets.chain(takes_room.then_some(Disturbance::Commands)).max().unwrap_or(Disturbance::None)
    }

    /// Whether the bytes of a `REM spare` line still run nothing in `new`. A caller may be inside the door
    /// that an earlier save removed, and DOS would resume anywhere among those bytes.
    fn keeps_room(&self, line: usize, offsets: &[usize], new: &Batch, new_offsets: &[usize]) -> bool {
        let (Some(start), Some(end)) = (offsets.get(line), offsets.get(line + 1)) else { return true };
        let Some(next) = new.resumed_line(new_offsets, start + SPARE.len()) else { return false };
        let mut within =
            new.lines().skip(next).take_while(|(line, _)| new_offsets.get(*line).is_some_and(|at| at < end));
        let returns = || {
            new.is_stub(next)
                && new.ladder().is_ok_and(|ladder| {
                    ladder.returns_from(new, next) && !ladder.runs_program_from(new, next)
                })
        };
        let below = self.lines().skip(line + 1).find(|(_, one)| !one.is_inert());
        let is_unmoved = |(old, statement): (usize, &Statement)| {
            let place = offsets.get(old).and_then(|at| new_offsets.binary_search(at).ok());
            place.is_some_and(|place| {
                new.statements.get(place) == Some(statement)
                    && new.statements.iter().take(place).skip(next).all(Statement::is_inert)
            })
        };
        within.all(|(_, one)| one.is_blank() || is_spare(one))
            && (below.is_some_and(is_unmoved)
                || self.behaves_like(Position::at(line), new, Position::at(next))
                || returns())
    }

    /// Whether nothing but spare room stands between a line and the jump that ends its block.
    fn is_stub(&self, line: usize) -> bool {
        let first = self.statements.iter().skip(line).find(|one| !one.is_blank() && !is_spare(one));
        first.is_some_and(|one| one.always_jumps() || one.restarts_board())
    }

    /// The line that DOS reads next from a byte offset, unless it would first run half of one.
    fn resumed_line(&self, offsets: &[usize], offset: usize) -> Option<usize> {
        let next = match offsets.binary_search(&offset) {
            Ok(line) => return Some(line),
            Err(next) => next,
        };
        let into_line = offset - offsets.get(next.checked_sub(1)?)?;
        let rest = self.text.raw_line(next - 1)?.get(into_line..).unwrap_or_default();
        rest.trim_ascii().is_empty().then_some(next)
    }

    /// Where each line starts, and then where the text ends.
    fn offsets(&self) -> Vec<usize> {
        let lengths = (0..self.text.len()).map(|line| line_length(&self.text, line));
        let starts = lengths
            .chain([0])
            .scan(self.text.offset(0), |at, length| Some(std::mem::replace(at, *at + length)));
        starts.collect()
    }
}

fn line_length(text: &DosText, line: usize) -> usize {
    text.raw_line(line).map_or(0, <[u8]>::len) + text.line_end(line).map_or(0, <[u8]>::len)
}

pub(super) fn is_spare(statement: &Statement) -> bool {
    statement.text.trim_end() == SPARE
}

/// A spare line, or the bare spaces that stand in for one where there is less room.
pub(super) fn is_filling(statement: &Statement) -> bool {
    is_spare(statement) || (statement.is_blank() && !statement.text.is_empty())
}

/// A batch file being edited, which remembers where each untouched line came from.
#[derive(Debug, Clone)]
pub(super) struct EditedBatch<'a> {
    original: &'a Batch,
    pub batch: Batch,
    /// The line of the original that each line is or replaces, and whether it is unchanged.
    origins: Vec<Option<(usize, bool)>>,
}

impl<'a> EditedBatch<'a> {
    pub fn new(original: &'a Batch) -> Self {
        let origins = (0..original.statements.len()).map(|line| Some((line, true))).collect();
        Self { original, batch: original.clone(), origins }
    }

    /// Where a line of the original now stands.
    pub fn now(&self, original: usize) -> Option<usize> {
        self.origins.iter().position(|origin| origin.is_some_and(|(line, _)| line == original))
    }

    pub fn origin(&self, line: usize) -> Option<usize> {
        self.origins.get(line)?.map(|(line, _)| line)
    }

    pub fn set(&mut self, line: usize, text: &str) -> Result<(), Invalid> {
        if self.batch.statements.get(line).is_some_and(|old| old.text != text) {
            let origin = self.origin(line);
            self.splice(line..line + 1, &[text])?;
            self.origins.splice(line..line + 1, [origin.map(|line| (line, false))]);
        }
        Ok(())
    }

    pub fn insert(&mut self, line: usize, texts: &[impl AsRef<str>]) -> Result<(), Invalid> {
        self.splice(line..line, texts)
    }

    pub fn remove(&mut self, lines: Range<usize>) -> Result<(), Invalid> {
        self.splice(lines, &[] as &[&str])
    }

    /// Puts `new` in place of lines that read `old`, leaving those alike at either end untouched.
    pub fn replace(&mut self, lines: Range<usize>, new: &[String], old: &[&str]) -> Result<(), Invalid> {
        let head = old.iter().zip(new).take_while(|(old, new)| *old == new).count();
        let rest = new.get(head..).unwrap_or_default();
        let tail =
            old.iter().skip(head).rev().zip(rest.iter().rev()).take_while(|(old, new)| *old == new).count();
        self.splice(lines.start + head..lines.end - tail, rest.get(..rest.len() - tail).unwrap_or_default())
    }

    fn splice(&mut self, lines: Range<usize>, texts: &[impl AsRef<str>]) -> Result<(), Invalid> {
        if let Some(long) =
            texts.iter().map(|text| text.as_ref().chars().count()).find(|count| *count > LONGEST_LINE)
        {
            return Err(Invalid::new(format!(
                "DOS reads only 127 characters of a line, and this one has {long}."
            )));
        }
        if self.origins.len() + texts.len() > MOST_LINES {
            return Err(Invalid::new(format!("Doorwright edits batch files of up to {MOST_LINES} lines.")));
        }
        self.batch.text.splice(lines.clone(), texts)?;
        self.batch.statements.splice(lines.clone(), texts.iter().map(|text| Statement::parse(text.as_ref())));
        self.batch.index_labels();
        self.origins.splice(lines, texts.iter().map(|_| None));
        Ok(())
    }

    /// The edited file with its commands at their old byte offsets, if a little padding achieves that.
    pub fn with_offsets_kept(&self) -> Option<Batch> {
        let mut draft = self.clone();
        let offsets = self.original.offsets();
        let mut held = 0;
        for anchor in self.anchors() {
            let line = draft.now(anchor)?;
            let (wanted, actual) = (*offsets.get(anchor)?, draft.batch.text.offset(line));
            if wanted != actual {
                draft.pad_to_offset(held..line, wanted)?;
            }
            held = draft.now(anchor)?;
        }
        Some(draft.batch).filter(|batch| self.original.disturbance(batch) == Disturbance::None)
    }

    /// The edited file with its commands at their old byte offsets or, if they have to move, without any
    /// padding.
    pub fn finish(mut self) -> Result<Batch, Invalid> {
        let batch = match self.with_offsets_kept() {
            Some(batch) => batch,
            None => {
                self.drop_spare_room()?;
                self.batch
            }
        };
        let Some(start) = self.original.start() else { return Ok(batch) };
        let line_of = |batch: &Batch, line| batch.text.raw_line(line).map(<[u8]>::to_vec);
        if let Some(line) = (0..=start).find(|line| line_of(self.original, *line) != line_of(&batch, *line)) {
            return Err(Invalid::new(format!(
                "Line {} would have to change. Doorwright changes only lines below the one that starts \
                 SPITFIRE, because a running board could lose its place in the file.",
                line + 1
            )));
        }
        if self.original.disturbance(&batch) == Disturbance::Board {
            return Err(Invalid::new(
                "A second line that starts SPITFIRE would have to move, and a running board could then \
                 lose its place in the file.",
            ));
        }
        Ok(batch)
    }

    /// The original lines that have to stay put: each command, and the first that is left after one.
    fn anchors(&self) -> Vec<usize> {
        let mut anchors = Vec::new();
        let mut previous = 0;
        for (line, unchanged) in self.origins.iter().flatten().copied() {
            let passed = self.original.statements.get(previous..=line).unwrap_or_default();
            if unchanged && !passed.last().is_some_and(is_spare) {
                anchors.extend(passed.iter().any(Statement::is_resumed).then_some(line));
                previous = line;
            }
        }
        anchors
    }

    /// Adds or takes spaces within `span` so that the line after it starts at `wanted`.
    fn pad_to_offset(&mut self, span: Range<usize>, wanted: usize) -> Option<()> {
        let mut end = span.end;
        let mut filling_at = None;
        for line in span.clone().rev() {
            let statement = self.batch.statements.get(line)?;
            let is_changed = !self.origins.get(line)?.is_some_and(|(_, unchanged)| unchanged);
            if is_spare(statement) {
                self.remove(line..line + 1).ok()?;
                (end, filling_at) = (end - 1, Some(line));
            } else if is_changed && statement.target().is_some() {
                let trimmed = statement.text.trim_end().to_owned();
                self.set(line, &trimmed).ok()?;
            }
        }
        let missing =
            wanted.checked_sub(self.batch.text.offset(end)).filter(|missing| *missing <= MOST_FILLING)?;
        let is_new_jump = |line: &usize| {
            let fits = |one: &Statement| one.target().is_some() && one.text.len() + missing <= LONGEST_LINE;
            !matches!(self.origins.get(*line), Some(Some((_, true))))
                && self.batch.statements.get(*line).is_some_and(fits)
        };
        let shrinkage = |line: &usize| {
            let old = self.origin(*line).map_or(0, |old| line_length(&self.original.text, old));
            old.saturating_sub(line_length(&self.batch.text, *line))
        };
        match (span.start..end).filter(is_new_jump).max_by_key(shrinkage).filter(|_| filling_at.is_none()) {
            Some(line) => {
                self.set(line, &format!("{}{:missing$}", self.batch.statements.get(line)?.text, "")).ok()
            }
            None => {
                let follows_on = |line: &usize| {
                    matches!((self.origins.get(line - 1), self.origins.get(*line)),
                        (Some(Some((above, true))), Some(Some((below, _)))) if above + 1 == *below)
                };
                let edited = (span.start + 1..=end).rfind(|line| !follows_on(line));
                self.fill(filling_at.or(edited)?, missing)
            }
        }
    }

    fn fill(&mut self, line: usize, mut missing: usize) -> Option<()> {
        while missing > 0 {
            self.insert(line, &[""]).ok()?;
            let room = missing.checked_sub(line_length(&self.batch.text, line))?;
            let width = if room > LONGEST_LINE { LONGEST_LINE - 2 * SPARE.len() } else { room };
            self.set(line, &format!("{:width$}", if width < SPARE.len() { "" } else { SPARE })).ok()?;
            missing = room - width;
        }
        Some(())
    }

    /// Removes each spare line, and the jump after it when that is all that is left of a block.
    fn drop_spare_room(&mut self) -> Result<(), Invalid> {
        let start = self.batch.start().unwrap_or(0);
        while let Some(line) = self.batch.statements.iter().rposition(is_spare).filter(|line| *line > start) {
            let at = |line: usize| self.batch.statements.get(line);
            let above =
                self.batch.statements.iter().take(line).rfind(|one| one.label().is_some() || !one.is_inert());
            let is_stub = above.is_some_and(|one| !reaches_next_line(one))
                && at(line + 1).is_some_and(|one| one.always_jumps() || one.restarts_board());
            let blank = is_stub
                && at(line + 2).is_some_and(Statement::is_blank)
                && self
                    .batch
                    .statements
                    .iter()
                    .take(line)
                    .rfind(|one| !is_spare(one))
                    .is_some_and(Statement::is_blank);
            self.remove(line..line + 1 + usize::from(is_stub) + usize::from(blank))?;
        }
        Ok(())
    }

    /// Replaces lines with `REM spare`, which is later padded to their length if that keeps later commands in
    /// place.
    pub fn replace_with_spare(&mut self, lines: Range<usize>) -> Result<(), Invalid> {
        self.splice(lines, &[SPARE])
    }
}
