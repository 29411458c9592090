//! Rewriting SF.BAT when doors change letter. Blocks stay where they are: the ladder's jumps are
//! dealt out again, and labels that name a letter take the new one.

use std::collections::BTreeMap;

use super::flow::Shell;
use super::ladder::is_kept;
use super::letters::might_be_door;
use super::rewrite::{Intent, Rewrite, Rewriter};
use super::wiring::Wiring;
use crate::Invalid;
use crate::menu::Letter;

/// Each remaining door's new letter, by its old one.
type Relettering = BTreeMap<Letter, Letter>;

impl Wiring {
    /// The file once a door has left the menu and those below it have moved up a letter.
    pub fn remove_door(&self, letter: Letter) -> Result<Rewrite, Invalid> {
        self.menu.existing(letter)?;
        self.reorder(self.letters().filter(|other| *other != letter).collect(), Some(letter))
    }

    /// The file once a door has taken the letter `to` and those in between have shifted by one.
    pub fn move_door(&self, letter: Letter, to: Letter) -> Result<Rewrite, Invalid> {
        self.menu.existing(letter).and(self.menu.existing(to))?;
        let mut order: Vec<_> = self.letters().filter(|other| *other != letter).collect();
        order.insert(to.index(), letter);
        self.reorder(order, None)
    }

    /// A confirmed map outlives the file that it was confirmed for, or may have been mistyped.
    fn check_map(&self) -> Result<(), Invalid> {
        let has_blocks = self.ladder.rungs.iter().any(|rung| might_be_door(&self.batch, &self.ladder, rung));
        if has_blocks && self.letters().all(|letter| self.door_rung(letter).is_none()) {
            let reason = "It has blocks, but none at any door's errorlevel. Confirm the letter map again.";
            return Err(Invalid::new(reason));
        }
        Ok(())
    }

    fn reorder(&self, order: Vec<Letter>, removed: Option<Letter>) -> Result<Rewrite, Invalid> {
        let mut rewriter = Rewriter::new(self)?;
        let relettering: Relettering = order.into_iter().zip(Letter::all()).collect();
        self.check_ladder()?;
        self.check_map()?;
        let mut jumps = BTreeMap::new();
        let mut intent = Intent::new();
        for (&old, &new) in relettering.iter().filter(|(old, new)| old != new) {
            if self.door_rung(old).is_some() || self.door_rung(new).is_some() {
                let level = self.needed_errorlevel(new)?;
                jumps.insert(level, rewriter.label_of(old)?);
                intent.insert(level, self.errorlevel(old));
            }
        }
        if let Some(rung) = removed.and(self.letters().last()).and_then(|vacated| self.door_rung(vacated)) {
            jumps.insert(rung.level, self.idle_label(rung.level)?.to_owned());
            intent.insert(rung.level, None);
        }
        jumps.iter().rev().try_for_each(|(level, label)| rewriter.send(*level, label))?;
        if let Some(entry) =
            removed.and_then(|letter| self.batch.find(&self.door_rung(letter)?.label, Shell::Dos))
        {
            rewriter.clear_block(entry)?;
        }
        rewriter.reletter(&relettering, removed)?;
        rewriter.prove(&intent)
    }

    /// Refuses a ladder in which a door's jump is never taken.
    fn check_ladder(&self) -> Result<(), Invalid> {
        if let Some((rung, above)) = self.shadowed_rungs().find(|(rung, _)| self.is_doors(rung.level)) {
            return Err(Invalid::new(format!(
                "Its ladder is out of order: line {} takes errorlevel {} before line {} can. Repair that first.",
                above.line + 1,
                rung.level,
                rung.line + 1
            )));
        }
        Ok(())
    }

    fn is_doors(&self, level: u8) -> bool {
        self.letters().any(|letter| self.errorlevel(letter) == Some(level))
    }

    pub(super) fn needed_errorlevel(&self, letter: Letter) -> Result<u8, Invalid> {
        self.errorlevel(letter).ok_or_else(|| {
            Invalid::new(format!(
                "It shows no pattern from which to tell door {letter}'s errorlevel. Give that errorlevel."
            ))
        })
    }

    /// Where an errorlevel without a door should lead: to the guard above it, or back to the board.
    fn idle_label(&self, level: u8) -> Result<&str, Invalid> {
        let above = level.checked_add(1).and_then(|above| self.ladder.own(above));
        let is_plain = |label: &&str| !is_kept(label) && self.naming.letter(label).is_none();
        let guard =
            above.filter(|rung| self.ladder.is_guard(&self.batch, rung)).map(|rung| rung.label.as_str());
        let label = guard.filter(is_plain).or_else(|| self.ladder.loop_label(&self.batch));
        label.or_else(|| self.label_after_ladder()).ok_or_else(|| {
            Invalid::new("It has no label above SPITFIRE for a freed errorlevel to return to.")
        })
    }

    /// Where the errorlevels that take no rung arrive.
    fn label_after_ladder(&self) -> Option<&str> {
        let mut below = self.batch.statements.iter().skip(self.ladder.rungs.last()?.line + 1);
        let next = below.find(|one| one.label().is_some() || !one.is_inert())?;
        next.label().or(next.target()).filter(|_| next.conditions.is_empty())
    }
}

impl Rewriter<'_> {
    /// The label at which a door's errorlevel arrives today.
    fn label_of(&mut self, letter: Letter) -> Result<String, Invalid> {
        let wiring = self.wiring;
        let level = wiring.errorlevel(letter);
        match level.and_then(|level| wiring.ladder.taken(level)) {
            Some(rung) if Some(rung.level) == level => Ok(rung.label.clone()),
            Some(rung) => self.lasting_label(rung),
            None => match wiring.label_after_ladder() {
                Some(label) => Ok(label.to_owned()),
                None => wiring.idle_label(u8::MAX).map(str::to_owned),
            },
        }
    }

    /// Renames, all at once, the labels and jumps that name a letter.
    fn reletter(&mut self, relettering: &Relettering, removed: Option<Letter>) -> Result<(), Invalid> {
        let naming = &self.wiring.naming;
        let batch = self.draft.batch.clone();
        let mut retired = BTreeMap::<String, String>::new();
        let mut unused = Vec::new();
        for (line, statement) in batch.lines() {
            let Some(name) = statement.label().or(statement.target()) else { continue };
            let Some((_, letter)) = naming.letter(name) else { continue };
            if Some(letter) == removed {
                let is_used = batch.statements.iter().any(|other| batch.landings(other).contains(&line));
                unused.extend((statement.label().is_some() && !is_used).then_some(line));
                let new =
                    retired.entry(Shell::DosBox.key(name)).or_insert_with(|| self.heir_of(name, relettering));
                self.rename(line, &new.clone())?;
            } else if let Some(new) = relettering.get(&letter).and_then(|new| naming.reletter(name, *new)) {
                self.rename(line, &new)?;
            }
        }
        self.check_computed_jumps()?;
        unused.into_iter().rev().try_for_each(|line| self.draft.vacate(line..line + 1))
    }

    /// The name for a removed door's label that is still in use: that of a door which shared it, if any.
    fn heir_of(&self, label: &str, relettering: &Relettering) -> String {
        let wiring = self.wiring;
        let shares = |old: Letter| {
            wiring.door_rung(old).is_some_and(|rung| rung.label.eq_ignore_ascii_case(label))
                && wiring.naming.reletter(label, old).is_some_and(|own| !wiring.batch.mentions(&own))
        };
        let heir = relettering.iter().find(|(old, _)| shares(**old));
        heir.and_then(|(_, new)| wiring.naming.reletter(label, *new)).unwrap_or_else(|| self.kept_label())
    }

    /// A jump such as `GOTO DOOR_%1` cannot be renamed along with its labels.
    fn check_computed_jumps(&self) -> Result<(), Invalid> {
        let old = &self.wiring.batch;
        let is_renamed = |label: &usize| {
            self.draft.now(*label).and_then(|now| self.draft.batch.label_at(now)) != old.label_at(*label)
        };
        let mut computed =
            old.lines().filter(|(_, one)| one.target().is_some_and(|target| target.contains('%')));
        match computed.find(|(_, one)| old.landings(one).iter().any(is_renamed)) {
            Some((line, _)) => Err(Invalid::new(format!(
                "Line {} jumps to a label that comes from a variable, and that label may be one that has to change.",
                line + 1
            ))),
            None => Ok(()),
        }
    }
}
