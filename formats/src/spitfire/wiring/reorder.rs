//! Rewriting SF.BAT when doors change letter. Blocks stay where they are. The ladder's jumps get other
//! targets, and labels that name a letter are renamed.

use std::collections::BTreeMap;

use super::Wiring;
use super::headings::with_letter;
use super::ladder::is_kept;
use super::letters::might_be_door;
use super::returns::Titles;
use super::rewrite::{IntendedChanges, Rewrite, Rewriter};
use crate::Invalid;
use crate::dos::batch::flow::Shell;
use crate::spitfire::menu::Letter;

/// Each remaining door's new letter, by its old one.
type Relettering = BTreeMap<Letter, Letter>;

impl Wiring {
    /// The file once a door has left the menu and those below it have moved up a letter.
    pub fn remove_door(&self, letter: Letter) -> Result<Rewrite, Invalid> {
        self.menu.existing(letter)?;
        let sources: Vec<_> = self.letters().filter(|other| *other != letter).map(Some).collect();
        self.reorder(&sources, &[letter], &self.titles())
    }

    /// The file once a door has taken the letter `to` and those in between have shifted by one.
    pub fn move_door(&self, letter: Letter, to: Letter) -> Result<Rewrite, Invalid> {
        self.menu.existing(letter).and(self.menu.existing(to))?;
        let mut order: Vec<_> = self.letters().filter(|other| *other != letter).collect();
        order.insert(to.index(), letter);
        self.reorder(&order.into_iter().map(Some).collect::<Vec<_>>(), &[], &self.titles())
    }

    /// The file for a menu that was edited without it. `sources` has, for each door of the menu, the
    /// letter whose block is really that door's, if any is. A block in the way that no door gets is removed.
    pub fn realign(&self, sources: &[Option<Letter>]) -> Result<Rewrite, Invalid> {
        let last = sources.iter().flatten().max().copied();
        let mut removed = Vec::new();
        for letter in Letter::all().filter(|letter| !sources.contains(&Some(*letter))) {
            let Some(rung) = self.door_rung(letter) else { continue };
            // Past the last door's block, one that names no letter may be anything, such as a mail run.
            let is_doors = self.levels.known.contains_key(&letter);
            if Some(letter) < last || (letter.index() < sources.len() && is_doors) {
                removed.push(letter);
            } else if letter.index() < sources.len() {
                self.check_free(letter, rung.level)?;
            }
        }
        let owners = sources.iter().zip(self.menu.doors());
        let mut titles: Titles =
            owners.filter_map(|(old, door)| Some(((*old)?, Some(door.title.clone())))).collect();
        titles.extend(removed.iter().map(|letter| (*letter, None)));
        let mut rewrite = self.reorder(sources, &removed, &titles)?;
        let blocks = removed.iter().filter_map(|letter| self.block(*letter));
        rewrite.notes.extend(blocks.map(|block| {
            format!(
                "The block {} (line {}) belongs to no door of the menu, and is removed.",
                block.label, block.line
            )
        }));
        Ok(rewrite)
    }

    /// Refuses a letter map that fits no block. It may have been mistyped, or confirmed for an older SF.BAT.
    fn check_map(&self) -> Result<(), Invalid> {
        let has_blocks = self.ladder.rungs.iter().any(|rung| might_be_door(&self.batch, &self.ladder, rung));
        if has_blocks && self.letters().all(|letter| self.door_rung(letter).is_none()) {
            let reason = "None of this file's blocks has the errorlevel of any door, so the letter map may \
                          be wrong. Confirm the letter map again.";
            return Err(Invalid::new(reason));
        }
        Ok(())
    }

    /// Gives each letter the block of its source, and clears away the blocks of `removed`.
    fn reorder(
        &self,
        sources: &[Option<Letter>],
        removed: &[Letter],
        titles: &Titles,
    ) -> Result<Rewrite, Invalid> {
        let mut rewriter = Rewriter::new(self)?;
        let relettering: Relettering =
            sources.iter().zip(Letter::all()).filter_map(|(old, new)| Some(((*old)?, new))).collect();
        self.check_ladder()?;
        self.check_map()?;
        let strays = self.strays(titles);
        let is_stray = |level: &u8| strays.iter().any(|strays| strays.levels.contains(level));
        let mut jumps = BTreeMap::new();
        let mut intent = IntendedChanges::new();
        for (&old, &new) in relettering.iter().filter(|(old, new)| old != new) {
            if self.door_rung(old).is_some() || self.door_rung(new).is_some() {
                let (level, source) = (self.needed_errorlevel(new)?, self.errorlevel(old));
                let had_no_block = source.is_some_and(|source| is_stray(&source));
                jumps.insert(
                    level,
                    if had_no_block { rewriter.return_label()? } else { rewriter.label_of(old)? },
                );
                intent.insert(level, source.filter(|_| !had_no_block));
            }
        }
        let vacated = titles.keys().copied().filter(|letter| !relettering.values().any(|new| new == letter));
        for rung in vacated.filter_map(|letter| self.door_rung(letter)) {
            let label = rewriter.label_for_no_door(rung.level)?;
            intent.insert(rung.level, None);
            // One jump can then take the freed errorlevel and those above it.
            match rewriter
                .draft
                .now(rung.line)
                .filter(|_| strays.iter().any(|strays| strays.rung.as_ref() == Some(rung)))
            {
                Some(line) => rewriter.rename(line, &label)?,
                None => drop(jumps.insert(rung.level, label)),
            }
        }
        rewriter.return_strays(&strays, &mut intent)?;
        jumps.iter().rev().try_for_each(|(level, label)| rewriter.send(*level, label))?;
        removed.iter().try_for_each(|letter| {
            rewriter.clear_block(*letter, titles.get(letter).and_then(Option::as_deref))
        })?;
        rewriter.reletter(&relettering, removed)?;
        rewriter.finish_if_equivalent(&intent)
    }

    /// Refuses a ladder in which a door's jump is never taken.
    fn check_ladder(&self) -> Result<(), Invalid> {
        if let Some((rung, above)) = self.shadowed_rungs().find(|(rung, _)| self.is_doors(rung.level)) {
            return Err(Invalid::new(format!(
                "The IF ERRORLEVEL lines are out of order: line {} catches errorlevel {} before line {} \
                 can. Put them in order first.",
                self.batch.number(above.line),
                rung.level,
                self.batch.number(rung.line)
            )));
        }
        Ok(())
    }

    pub(super) fn is_doors(&self, level: u8) -> bool {
        self.letters().any(|letter| self.errorlevel(letter) == Some(level))
    }

    pub(super) fn needed_errorlevel(&self, letter: Letter) -> Result<u8, Invalid> {
        self.errorlevel(letter).ok_or_else(|| {
            Invalid::new(format!(
                "The errorlevels in this file follow no pattern, so Doorwright cannot tell which one door \
                 {letter} has. Give its errorlevel."
            ))
        })
    }

    /// Where the errorlevels that take no rung arrive.
    pub(super) fn label_after_ladder(&self) -> Option<&str> {
        let mut below = self.batch.statements.iter().skip(self.ladder.rungs.last()?.line + 1);
        let next = below.find(|one| one.label().is_some() || !one.is_inert())?;
        next.label().or(next.target()).filter(|_| next.conditions.is_empty())
    }
}

impl Rewriter<'_> {
    /// Where an errorlevel without a door should lead: to the guard above it, or back to the board.
    fn label_for_no_door(&mut self, level: u8) -> Result<String, Invalid> {
        let wiring = self.wiring;
        let above = level.checked_add(1).and_then(|above| wiring.ladder.own(above));
        let is_plain = |label: &&str| !is_kept(label) && wiring.naming.letter(label).is_none();
        let guard =
            above.filter(|rung| wiring.ladder.is_guard(&wiring.batch, rung)).map(|rung| rung.label.as_str());
        match guard.filter(is_plain) {
            Some(label) => Ok(label.to_owned()),
            None => self.return_label(),
        }
    }

    /// The label at which a door's errorlevel arrives today.
    fn label_of(&mut self, letter: Letter) -> Result<String, Invalid> {
        let wiring = self.wiring;
        let level = wiring.errorlevel(letter);
        match level.and_then(|level| wiring.ladder.taken(level)) {
            Some(rung) if Some(rung.level) == level => Ok(rung.label.clone()),
            Some(rung) => self.neutral_label(rung),
            None => match wiring.label_after_ladder() {
                Some(label) => Ok(label.to_owned()),
                None => self.label_for_no_door(u8::MAX),
            },
        }
    }

    /// Renames, all at once, the labels and jumps that name a letter.
    fn reletter(&mut self, relettering: &Relettering, removed: &[Letter]) -> Result<(), Invalid> {
        let naming = &self.wiring.naming;
        let batch = self.draft.batch.clone();
        let mut retired = BTreeMap::<String, String>::new();
        let mut unused = Vec::new();
        for (line, statement) in batch.lines() {
            let Some(name) = statement.label().or(statement.target()) else { continue };
            let Some((_, letter)) = naming.letter(name) else { continue };
            if removed.contains(&letter) {
                let is_used = batch.jumps_to(line).next().is_some();
                unused.extend((statement.label().is_some() && !is_used).then_some(line));
                let new = retired
                    .entry(Shell::DosBox.key(name))
                    .or_insert_with(|| self.new_name_for_removed_label(name, relettering));
                self.rename(line, &new.clone())?;
            } else if let Some(new) = relettering.get(&letter).and_then(|new| naming.reletter(name, *new)) {
                self.rename(line, &new)?;
            }
        }
        self.check_computed_jumps()?;
        self.reletter_headings(relettering)?;
        unused.into_iter().rev().try_for_each(|line| self.draft.remove(line..line + 1))
    }

    fn reletter_headings(&mut self, relettering: &Relettering) -> Result<(), Invalid> {
        let wiring = self.wiring;
        for (old, new) in relettering {
            for line in wiring.entry(*old).map(|entry| wiring.comments_above(entry)).unwrap_or_default() {
                let text = wiring.batch.text_at(line).unwrap_or_default();
                let relettered = with_letter(text, *old, *new);
                if let Some(line) =
                    self.draft.now(line).filter(|_| relettered != text && line > wiring.ladder.start)
                {
                    self.draft.set(line, &relettered)?;
                }
            }
        }
        Ok(())
    }

    /// The name for a removed door's label that is still in use: that of a door which shared it, if any.
    fn new_name_for_removed_label(&self, label: &str, relettering: &Relettering) -> String {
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
        match computed.find(|(_, one)| old.jump_targets(one).iter().any(is_renamed)) {
            Some((line, _)) => Err(Invalid::new(format!(
                "Line {} builds a label's name from a variable, so it could jump to a label that this edit \
                 renames.",
                old.number(line)
            ))),
            None => Ok(()),
        }
    }
}
