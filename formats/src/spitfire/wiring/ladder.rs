//! The ladder of `IF ERRORLEVEL n GOTO label` lines after SPITFIRE, and the blocks it leads to.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use crate::Invalid;
use crate::dos::batch::flow::{Shell, reaches_next_line};
use crate::dos::batch::statement::{Command, Statement, Test};
use crate::dos::batch::{Batch, Environment, FindBatch, MOST_LINES, Trace};

/// The errorlevels with which SPITFIRE reports timed events A to L.
pub(super) const EVENT_LEVELS: RangeInclusive<u8> = 22..=33;

/// A block that runs programs and never returns is a broken door, unless its label has one of these.
const EXIT_WORDS: &[&str] = &[
    "END", "THEEND", "EXIT", "QUIT", "DONE", "STOP", "DOS", "TODOS", "ERR", "ERROR", "DOWN", "SHUTDOWN",
    "BYE",
];

/// Labels of this name and a number mark a place that a rewrite had to keep reachable.
pub(super) const KEPT: &str = "KEPT";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Rung {
    pub line: usize,
    pub level: u8,
    pub label: String,
    /// Whether its only condition is "this level or more".
    pub plain: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Ladder {
    /// The line that starts SPITFIRE.
    pub start: usize,
    pub rungs: Vec<Rung>,
    /// For each errorlevel, the place in `rungs` of the last one that it takes.
    routes: Vec<Option<usize>>,
    /// The lines on the way from the top of the file to SPITFIRE. A block that reaches one has returned to
    /// the board.
    board_lines: BTreeSet<usize>,
}

impl Batch {
    pub(super) fn ladder(&self) -> Result<Ladder, Invalid> {
        if self.statements.len() > MOST_LINES {
            return Err(Invalid::new(format!(
                "This file has more than {MOST_LINES} lines, the most that Doorwright follows."
            )));
        }
        Ladder::read(self)
    }

    /// Follows the file from the moment when SPITFIRE exits with `errorlevel`.
    pub fn trace_errorlevel(
        &self,
        errorlevel: u8,
        environment: Environment,
        find_batch: FindBatch<'_>,
    ) -> Trace {
        let line = self.start().map_or(self.statements.len(), |start| start + 1);
        self.trace_from(line, Some(errorlevel), environment, find_batch)
    }

    /// The line that starts SPITFIRE right above the first ladder, or else the first line that starts it. A
    /// mailer's part of the file may start SPITFIRE too, and jump to the same ladder.
    pub(super) fn start(&self) -> Option<usize> {
        let with_rung = |start: usize| Some((start, self.rungs_after(start).first()?.line));
        let Some((first, rung)) = self.starts().find_map(with_rung) else { return self.starts().next() };
        let later = self.starts().filter(|start| (first + 1..rung).contains(start));
        Some(later.filter(|start| with_rung(*start) == Some((*start, rung))).last().unwrap_or(first))
    }

    pub(super) fn rungs_after(&self, start: usize) -> Vec<Rung> {
        let lines = self
            .reach([start + 1], |_, statement| statement.runs_program() && statement.conditions.is_empty());
        lines.into_iter().filter_map(|line| read_rung(line, self.statements.get(line)?)).collect()
    }
}

fn read_rung(line: usize, statement: &Statement) -> Option<Rung> {
    let level_of = |negated| {
        statement.conditions.iter().find_map(|condition| match condition.test {
            Test::Errorlevel(level) if condition.negated == negated => u8::try_from(level).ok(),
            _ => None,
        })
    };
    let decided = statement.conditions.iter().all(|condition| condition.holds_at(Some(0)).is_some());
    let label = statement.target().filter(|_| decided)?.to_owned();
    Some(Rung { line, level: level_of(false)?, label, plain: statement.conditions.len() == 1 })
}

impl Ladder {
    pub fn read(batch: &Batch) -> Result<Self, Invalid> {
        let start = batch.start().ok_or_else(|| {
            Invalid::new("No line of this file starts SPITFIRE, so Doorwright cannot find the doors in it.")
        })?;
        let rungs = batch.rungs_after(start);
        if rungs.len() > 256 {
            return Err(Invalid::new(
                "This file has more than 256 IF ERRORLEVEL lines after SPITFIRE, which is more than \
                 Doorwright follows.",
            ));
        }
        let routes = (0..=u8::MAX).map(|level| route(batch, &rungs, start, level)).collect();
        let mut board_lines = batch.reach([0], |_, statement| statement.starts_spitfire());
        board_lines.retain(|line| *line <= start);
        // A loop that the top of the file jumps over still leads straight to SPITFIRE.
        let leads_on = |line: &usize| batch.statements.get(*line).is_some_and(reaches_next_line);
        let head = (0..start).rev().take_while(leads_on).find(|line| batch.label_at(*line).is_some());
        let head = head.unwrap_or(start);
        // So does a label above that loop, if it only changes folder and the like on the way.
        let only_prepares = |line: &usize| {
            batch.statements.get(*line).is_some_and(|one| reaches_next_line(one) && !one.runs_program())
        };
        let head = (0..head)
            .rev()
            .take_while(only_prepares)
            .filter(|line| batch.label_at(*line).is_some())
            .last()
            .unwrap_or(head);
        board_lines.extend(head..start);
        board_lines.extend(batch.starts());
        Ok(Self { start, rungs, routes, board_lines })
    }

    /// The rung that an errorlevel takes.
    pub fn taken(&self, level: u8) -> Option<&Rung> {
        self.rungs.get((*self.routes.get(usize::from(level))?)?)
    }

    /// The rung that an errorlevel takes, if that rung tests for exactly this level.
    pub fn own(&self, level: u8) -> Option<&Rung> {
        self.taken(level).filter(|rung| rung.level == level)
    }

    pub(crate) fn is_board_line(&self, line: usize) -> bool {
        self.board_lines.contains(&line)
    }

    /// The lines that can run from a label until the return to the board.
    pub(crate) fn run_from(&self, batch: &Batch, line: usize) -> BTreeSet<usize> {
        let mut lines = batch.reach([line], |line, _| self.is_board_line(line));
        lines.retain(|line| !self.is_board_line(*line));
        lines
    }

    pub(crate) fn returns_from(&self, batch: &Batch, line: usize) -> bool {
        let reached = batch.reach([line], |line, _| self.is_board_line(line));
        let restarts = |line: usize| batch.statements.get(line).is_some_and(Statement::restarts_board);
        reached.into_iter().any(|line| self.is_board_line(line) || restarts(line))
    }

    pub(crate) fn runs_program_from(&self, batch: &Batch, line: usize) -> bool {
        let runs = |statement: &Statement| statement.runs_program() && !statement.restarts_board();
        self.run_from(batch, line).into_iter().filter_map(|line| batch.statements.get(line)).any(runs)
    }

    /// Whether a rung only catches errorlevels that are not doors: it leaves the batch file or goes
    /// straight back to the board.
    pub(crate) fn is_guard(&self, batch: &Batch, rung: &Rung) -> bool {
        let Some(line) = batch.find(&rung.label, Shell::Dos) else { return false };
        let name = rung.label.to_ascii_uppercase();
        let is_exit_name = name.split(|c: char| !c.is_alphabetic()).any(|word| EXIT_WORDS.contains(&word));
        let leaves = || !self.returns_from(batch, line) && !self.is_event(rung);
        let catches_many = rung.level.checked_add(1).is_none_or(|above| self.taken(above) == Some(rung));
        let is_idle = || {
            let mut lines =
                self.run_from(batch, line).into_iter().filter_map(|line| batch.statements.get(line));
            lines.all(|one| !one.is_resumed() || (catches_many && !one.runs_program()))
        };
        self.is_board_line(line) || is_kept(&name) || (leaves() && (is_exit_name || is_idle()))
    }

    pub fn is_event(&self, rung: &Rung) -> bool {
        EVENT_LEVELS.contains(&rung.level) || rung.label.to_ascii_uppercase().contains("EVENT")
    }

    pub(crate) fn is_entry(&self, batch: &Batch, line: usize) -> bool {
        let Some(name) = batch.label_at(line) else { return false };
        let is_first = batch.is_first_label(line);
        let leads_here = |rung: &Rung| {
            Shell::DosBox.is_same(&rung.label, name) || (is_first && Shell::Dos.is_same(&rung.label, name))
        };
        self.rungs.iter().any(leads_here)
    }

    /// The commands of the block at a label: what follows its labels, up to the line that leaves
    /// it or the label of the next block, without blank lines at either end.
    pub fn commands(&self, batch: &Batch, label: usize) -> Range<usize> {
        let rest = || batch.lines().skip(label);
        let labels = rest().take_while(|(_, one)| one.label().is_some() || one.is_blank());
        let first =
            labels.filter(|(_, one)| one.label().is_some()).last().map_or(label, |(line, _)| line) + 1;
        let mut wanted = BTreeSet::new();
        let mut end = batch.statements.len();
        for (line, statement) in batch.lines().skip(first) {
            let next_block = self.is_entry(batch, line) || self.is_board_line(line);
            let goes_on = || self.next_label(batch, line).is_some_and(|next| wanted.contains(&next));
            let is_last =
                (statement.always_jumps() || statement.restarts_board()) && !reaches_next_line(statement);
            if next_block || (is_last && !goes_on() && !self.jumps_to_next(batch, line)) {
                end = line;
                break;
            }
            wanted.extend(batch.jump_targets(statement));
        }
        let filled = |line: &usize| batch.statements.get(*line).is_some_and(|one| !one.is_blank());
        match ((first..end).find(filled), (first..end).rfind(filled)) {
            (Some(first), Some(last)) => first..last + 1,
            _ => first..first,
        }
    }

    /// The label that follows a line, if it is not the start of another block.
    fn next_label(&self, batch: &Batch, line: usize) -> Option<usize> {
        let (next, statement) =
            batch.lines().skip(line + 1).find(|(_, one)| one.command != Command::Nothing)?;
        (statement.label().is_some() && !self.is_entry(batch, next) && !self.is_board_line(next))
            .then_some(next)
    }

    /// Whether a line jumps to the label just below it, which nothing else jumps to.
    fn jumps_to_next(&self, batch: &Batch, line: usize) -> bool {
        self.next_label(batch, line).is_some_and(|next| batch.jumps_to(next).eq([line]))
    }

    /// The label that the file's blocks jump to most in order to return, else the last above SPITFIRE.
    pub(crate) fn loop_label<'a>(&self, batch: &'a Batch) -> Option<&'a str> {
        let uses = |label: usize| {
            let below = batch.lines().skip(self.start).filter(|(_, one)| one.always_jumps());
            below.filter(|(_, one)| batch.jump_targets(one).contains(&label)).count()
        };
        let leads_to_start =
            |line: &usize| batch.reach([*line], |line, _| line == self.start).contains(&self.start);
        let labels = self.board_lines.iter().copied().filter(|line| batch.is_first_label(*line));
        batch.label_at(labels.filter(leads_to_start).max_by_key(|line| uses(*line))?)
    }
}

/// Whether a label of this name would be read as an event's, an exit's or a kept place's.
pub(super) fn is_reserved(label: &str) -> bool {
    is_kept(label) || label.contains("EVENT") || EXIT_WORDS.contains(&label)
}

pub(super) fn is_kept(label: &str) -> bool {
    label.to_ascii_uppercase().strip_prefix(KEPT).is_some_and(|number| number.parse::<u16>().is_ok())
}

/// The last rung that an errorlevel takes before a program runs, if no other condition intervenes.
fn route(batch: &Batch, rungs: &[Rung], start: usize, level: u8) -> Option<usize> {
    let (mut line, mut taken) = (start + 1, None);
    for _ in 0..batch.statements.len() {
        let Some(statement) = batch.statements.get(line) else { break };
        if !statement.conditions.iter().all(|condition| condition.holds_at(Some(level)) == Some(true)) {
            line += 1;
        } else if let Some(target) = statement.target() {
            taken = rungs.binary_search_by_key(&line, |rung| rung.line).ok().or(taken);
            line = batch.find(target, Shell::Dos).unwrap_or(usize::MAX);
        } else if statement.runs_program() || statement.leaves() {
            break;
        } else {
            line += 1;
        }
    }
    taken
}
