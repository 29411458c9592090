//! What is wrong with SF.BAT's ladder and its blocks.

use std::collections::BTreeSet;

use super::Wiring;
use super::ladder::Rung;
use crate::dos::batch::flow::{Shell, reaches_next_line};
use crate::dos::batch::statement::Command;
use crate::dos::batch::{BatchFix, BatchProblem};
use crate::spitfire::menu::{Letter, MenuLine};
use crate::{Problem, Severity};

impl Wiring {
    /// The problems of the ladder and its blocks, at lines of SF.BAT.
    pub fn problems(&self) -> Vec<BatchProblem> {
        let sorted = self.shadowed_rungs().next().and_then(|_| self.sorted_ladder());
        let disorder = self.shadowed_rungs().map(|(rung, above)| {
            let message = format!(
                "IF ERRORLEVEL means that level or more, so line {} catches errorlevel {} first, and {} \
                 runs instead of {}. Put the highest errorlevel first.",
                self.batch.number(above.line),
                rung.level,
                above.label,
                rung.label
            );
            let line = self.batch.number(rung.line);
            (Problem::new(Severity::Error, "batch-ladder-order", line, message), sorted.clone())
        });
        let unused = self.ladder.rungs.iter().filter_map(|rung| Some((self.block_without_door(rung)?, None)));
        let entries: BTreeSet<_> =
            self.ladder.rungs.iter().filter_map(|rung| self.batch.find(&rung.label, Shell::Dos)).collect();
        let mut falls: Vec<_> = entries.into_iter().filter_map(|entry| self.fall_through(entry)).collect();
        falls.dedup_by_key(|(problem, _)| problem.line);
        disorder.chain(unused).chain(falls).collect()
    }

    /// The doors for which the ladder has no jump of their own, at lines of the menu.
    pub fn menu_problems(&self) -> Vec<Problem> {
        let is_shadowed =
            |letter| self.shadowed_rungs().any(|(rung, _)| Some(rung.level) == self.errorlevel(letter));
        let is_unwired =
            |door: &&MenuLine| self.door_rung(door.letter).is_none() && !is_shadowed(door.letter);
        let problem = |door: &MenuLine| {
            let MenuLine { letter, title, .. } = door;
            let fate = match self.errorlevel(*letter).and_then(|level| self.ladder.taken(level)) {
                Some(rung) => format!("gets the commands under :{}", rung.label),
                None => "gets no game".to_owned(),
            };
            let message = format!(
                "Door {letter}, {title}, has no block in SF.BAT, so a caller who picks it {fate}. {}",
                self.unless_guessed("Give it commands, or remove it.")
            );
            Problem::new(Severity::Error, "door-without-block", door.line, message)
        };
        self.menu.doors().iter().filter(is_unwired).map(problem).collect()
    }

    /// The errorlevels that have a block of their own, in rising order: doors, events and the like,
    /// but not those that only leave the file.
    pub fn errorlevels(&self) -> Vec<u8> {
        let is_doors = |rung: &Rung| self.letters().any(|letter| self.door_rung(letter) == Some(rung));
        let has_block = |rung: &Rung| is_doors(rung) || !self.ladder.is_guard(&self.batch, rung);
        (0..=u8::MAX).filter(|level| self.ladder.own(*level).is_some_and(has_block)).collect()
    }

    pub fn is_event(&self, errorlevel: u8) -> bool {
        self.ladder.own(errorlevel).is_some_and(|rung| rung.label.to_ascii_uppercase().contains("EVENT"))
    }

    /// Each rung that its own errorlevel never reaches, with the earlier rung that catches that errorlevel.
    pub(super) fn shadowed_rungs(&self) -> impl Iterator<Item = (&Rung, &Rung)> {
        self.ladder.rungs.iter().filter_map(|rung| {
            let above = self.ladder.taken(rung.level).filter(|above| above.line < rung.line)?;
            let in_one_run = self.batch.statements.get(above.line..rung.line)?.iter().all(reaches_next_line);
            (in_one_run && !above.label.eq_ignore_ascii_case(&rung.label)).then_some((rung, above))
        })
    }

    /// Advice to remove something is given only when the letter map is certain.
    fn unless_guessed(&self, advice: &'static str) -> &'static str {
        if self.proposal().is_some() {
            "The letter map is only a guess, so confirm it before you change anything."
        } else {
            advice
        }
    }

    fn sorted_ladder(&self) -> Option<BatchFix> {
        let rungs = &self.ladder.rungs;
        let between = self.batch.statements.get(rungs.first()?.line..=rungs.last()?.line)?;
        let only_rungs = between.iter().filter(|one| one.command != Command::Nothing).count() == rungs.len();
        let jumps: Vec<_> = rungs.iter().map(|rung| (rung.line, rung.level)).collect();
        self.batch.with_jumps_sorted(&jumps).filter(|_| only_rungs)
    }

    fn block_without_door(&self, rung: &Rung) -> Option<Problem> {
        let has_door = |letter: Letter| {
            self.door_rung(letter).is_some_and(|its| its.label.eq_ignore_ascii_case(&rung.label))
        };
        let is_a_letters =
            |letter: Letter| self.menu.door(letter).is_none() && self.levels.of(letter) == Some(rung.level);
        let follows_the_doors = self.proposal().is_some_and(|map| {
            map.values().max().is_some_and(|last| rung.level.checked_sub(1) == Some(*last))
        });
        let is_for_a_door = (Letter::all().any(is_a_letters) || follows_the_doors)
            && !self.ladder.is_guard(&self.batch, rung);
        let line = self.batch.find(&rung.label, Shell::Dos)?;
        let commands = self.batch.statements.get(self.ladder.commands(&self.batch, line))?;
        let is_unused = is_for_a_door && !self.letters().any(has_door) && !self.is_event(rung.level);
        let message = format!(
            "No door of the menu has errorlevel {}, so no caller can reach the block :{}. {}",
            rung.level,
            rung.label,
            self.unless_guessed("Add its door to the menu, or remove the block.")
        );
        (is_unused && commands.iter().any(|one| !one.is_inert()))
            .then(|| Problem::new(Severity::Warning, "block-without-door", self.batch.number(line), message))
    }

    /// A block whose last command is followed by another block, or by the end of the file.
    fn fall_through(&self, entry: usize) -> Option<BatchProblem> {
        let rung =
            self.ladder.rungs.iter().find(|rung| self.batch.find(&rung.label, Shell::Dos) == Some(entry))?;
        let is_doors = self.letters().any(|letter| self.door_rung(letter) == Some(rung));
        let commands = self.ladder.commands(&self.batch, entry);
        let last = commands
            .clone()
            .rfind(|line| self.batch.statements.get(*line).is_some_and(|one| !one.is_inert()))?;
        let next = self.batch.lines().skip(commands.end).find(|(_, one)| one.command != Command::Nothing);
        let falls = reaches_next_line(self.batch.statements.get(last)?)
            && next.is_none_or(|(line, one)| one.label().is_some() && !self.ladder.is_board_line(line));
        let goes_on_to_work = next.is_some_and(|(line, _)| self.ladder.returns_from(&self.batch, line));
        if !falls || self.ladder.is_board_line(entry) || !(is_doors || goes_on_to_work) {
            return None;
        }
        let fate = match next.and_then(|(_, one)| one.label()) {
            Some(label) => format!("carries on into :{label}"),
            None => "reaches the end of the file".to_owned(),
        };
        let message = format!(
            "The block :{} does not end in a GOTO, so DOS {fate} instead of returning to the board. End \
             the block with a GOTO to the label above SPITFIRE.",
            rung.label
        );
        Some((
            Problem::new(Severity::Warning, "batch-fall-through", self.batch.number(last), message),
            self.jump_back_after(last),
        ))
    }

    fn jump_back_after(&self, line: usize) -> Option<BatchFix> {
        let jump = self.way_back()?;
        let lines = [self.batch.line(self.batch.number(line))?.to_owned(), jump.clone()];
        Some(BatchFix {
            action: format!("Add {jump}"),
            bytes: self.batch.replace_line(self.batch.number(line), &lines).ok()?,
        })
    }
}
