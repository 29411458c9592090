//! Where DOS can go from a line, and whether two places behave alike.

use std::collections::{BTreeSet, HashSet};

use super::Batch;
use super::statement::{Condition, Statement};

/// How GOTO finds a label. A rewrite has to be right both ways, since boards run on both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shell {
    /// MS-DOS compares the first 8 characters.
    Dos,
    /// DOSBox compares whole names.
    DosBox,
}

impl Shell {
    pub(crate) const BOTH: [Self; 2] = [Self::Dos, Self::DosBox];

    pub fn key(self, label: &str) -> String {
        self.compared_part(label).to_ascii_uppercase()
    }

    pub fn is_same(self, label: &str, other: &str) -> bool {
        self.compared_part(label).eq_ignore_ascii_case(self.compared_part(other))
    }

    fn compared_part(self, label: &str) -> &str {
        let ninth = label.char_indices().nth(8).filter(|_| self == Self::Dos);
        ninth.map_or(label, |(at, _)| &label[..at])
    }
}

/// The line that DOS reads next, with SPITFIRE's errorlevel until a program replaces it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub line: usize,
    pub errorlevel: Option<u8>,
}

impl Position {
    pub fn at(line: usize) -> Self {
        Self { line, errorlevel: None }
    }

    pub fn after(start: usize, errorlevel: u8) -> Self {
        Self { line: start + 1, errorlevel: Some(errorlevel) }
    }
}

/// The next thing that DOS does, after passing over labels and following jumps that are sure to be taken.
#[derive(Debug, PartialEq)]
enum Event<'a> {
    End,
    MissingLabel,
    EndlessJumps,
    Choice(Vec<&'a Condition>),
    /// With the errorlevel, where the text itself asks for it.
    Command(Vec<&'a Condition>, &'a str, Option<u8>),
}

impl Batch {
    /// The line of the label that a GOTO finds.
    pub(crate) fn find(&self, label: &str, shell: Shell) -> Option<usize> {
        self.labels.get(&(shell, shell.key(label))).copied()
    }

    /// The line of every label that a line might jump to. `GOTO NODE%N%` might reach any that starts with
    /// NODE.
    pub(crate) fn jump_targets(&self, statement: &Statement) -> Vec<usize> {
        let Some(target) = statement.target() else { return Vec::new() };
        let Some((known, _)) = target.split_once('%') else {
            return Shell::BOTH.into_iter().filter_map(|shell| self.find(target, shell)).collect();
        };
        let known = Shell::Dos.key(known);
        self.labels.iter().filter(|((_, key), _)| key.starts_with(&known)).map(|(_, line)| *line).collect()
    }

    /// The lines that might jump to the label on this one.
    pub(crate) fn jumps_to(&self, label: usize) -> impl Iterator<Item = usize> {
        self.lines().filter(move |(_, one)| self.jump_targets(one).contains(&label)).map(|(line, _)| line)
    }

    /// The lines that can be reached from `roots` without going on from one for which `stops` holds.
    pub(crate) fn reach(
        &self,
        roots: impl IntoIterator<Item = usize>,
        stops: impl Fn(usize, &Statement) -> bool,
    ) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        let mut waiting: Vec<_> = roots.into_iter().collect();
        while let Some(line) = waiting.pop() {
            let Some(statement) = self.statements.get(line) else { continue };
            if reached.insert(line) && !stops(line, statement) {
                waiting.extend(self.jump_targets(statement));
                waiting.extend(reaches_next_line(statement).then_some(line + 1));
            }
        }
        reached
    }

    /// Whether DOS runs the same commands from `here` as from `there` in `other`, until SPITFIRE
    /// starts again, however each condition turns out.
    pub(crate) fn behaves_like(&self, here: Position, other: &Batch, there: Position) -> bool {
        Shell::BOTH.into_iter().all(|shell| {
            let mut compared = HashSet::new();
            let mut waiting = vec![(here, there)];
            while let Some((here, there)) = waiting.pop() {
                if compared.insert((here, there)) {
                    let (ours, our_next) = self.next_event(here, shell);
                    let (theirs, their_next) = other.next_event(there, shell);
                    if ours != theirs || our_next.len() != their_next.len() {
                        return false;
                    }
                    waiting.extend(our_next.into_iter().zip(their_next));
                }
            }
            true
        })
    }

    fn next_event(
        &self,
        Position { mut line, errorlevel }: Position,
        shell: Shell,
    ) -> (Event<'_>, Vec<Position>) {
        for _ in 0..=self.statements.len() {
            let Some(statement) = self.statements.get(line) else { return (Event::End, Vec::new()) };
            let fails = |condition: &Condition| condition.holds_at(errorlevel) == Some(false);
            if statement.is_inert() || statement.conditions.iter().any(fails) {
                line += 1;
                continue;
            }
            let open: Vec<_> =
                statement.conditions.iter().filter(|one| one.holds_at(errorlevel).is_none()).collect();
            let Some(target) = statement.target().filter(|target| !target.contains('%')) else {
                return self.command_event(statement, open, Position { line, errorlevel });
            };
            match self.find(target, shell) {
                Some(landing) if open.is_empty() => line = landing,
                None if open.is_empty() => return (Event::MissingLabel, Vec::new()),
                landing => {
                    let ways =
                        [line + 1].into_iter().chain(landing).map(|line| Position { line, errorlevel });
                    return (Event::Choice(open), ways.collect());
                }
            }
        }
        (Event::EndlessJumps, Vec::new())
    }

    fn command_event<'a>(
        &self,
        statement: &'a Statement,
        open: Vec<&'a Condition>,
        Position { line, errorlevel }: Position,
    ) -> (Event<'a>, Vec<Position>) {
        let landings = BTreeSet::from_iter(self.jump_targets(statement));
        let mut next: Vec<_> = landings.into_iter().map(|line| Position { line, errorlevel }).collect();
        if !open.is_empty() {
            next.push(Position { line: line + 1, errorlevel });
        }
        if !(statement.target().is_some() || ends_run(statement) || statement.starts_spitfire()) {
            next.push(Position {
                line: line + 1,
                errorlevel: errorlevel.filter(|_| !statement.runs_program()),
            });
        }
        let asked = errorlevel.filter(|_| statement.text.to_ascii_uppercase().contains("%ERRORLEVEL%"));
        (Event::Command(open, statement.command_text().trim_end(), asked), next)
    }
}

fn ends_run(statement: &Statement) -> bool {
    statement.leaves() || statement.restarts_board()
}

/// Whether the next line can run after this one.
pub(crate) fn reaches_next_line(statement: &Statement) -> bool {
    !statement.conditions.is_empty() || !(statement.target().is_some() || ends_run(statement))
}
