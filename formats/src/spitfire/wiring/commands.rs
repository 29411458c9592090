//! Changing what a door runs, and giving a new door its block.

use super::Wiring;
use super::rewrite::{IntendedChanges, Rewrite, Rewriter, differences};
use crate::dos::batch::Batch;
use crate::dos::batch::edit::with_call;
use crate::dos::batch::flow::{Position, Shell, reaches_next_line};
use crate::dos::batch::statement::Statement;
use crate::spitfire::menu::Letter;
use crate::{DosPath, Invalid};

impl Wiring {
    /// The file with other commands in a door's block. A door without a block gets one, as from
    /// [`add_block`](Self::add_block).
    pub fn set_commands(
        &self,
        letter: Letter,
        commands: &[String],
        home: &DosPath,
    ) -> Result<Rewrite, Invalid> {
        self.menu.existing(letter)?;
        let Some(rung) = self.door_rung(letter).filter(|_| self.block(letter).is_some()) else {
            return self.add_block(letter, commands, home);
        };
        let mut rewriter = Rewriter::new(self)?;
        rewriter.replace_commands(&rung.label, commands)?;
        let new = rewriter.draft.finish();
        self.check_labels(&new)?;
        let sharers = differences(&self.batch, &new, &IntendedChanges::new());
        let sharers =
            sharers.into_iter().filter(|level| *level != rung.level).filter_map(|level| self.describe(level));
        let notes = sharers
            .map(|other| format!("{other} runs the same commands, so this change applies to it too."))
            .collect();
        Ok(Rewrite { bytes: new.to_bytes(), notes })
    }

    /// The file with a block of its own for a door that was just added to the menu. The block ends
    /// by going back to `home`, the folder of SF.BAT, if the board's loop does not. A `.BAT` gains its CALL.
    pub fn add_block(&self, letter: Letter, commands: &[String], home: &DosPath) -> Result<Rewrite, Invalid> {
        let mut rewriter = Rewriter::new(self)?;
        let level = self.needed_errorlevel(letter)?;
        self.check_free(letter, level)?;
        let back = self.way_back().ok_or_else(|| {
            Invalid::new(
                "There is no label above the SPITFIRE line for a door to jump back to. Add one, such as \
                 :LOOP.",
            )
        })?;
        let commands = self.ending_at_home(
            &commands.iter().map(|line| returning(line)).collect::<Vec<_>>(),
            &back,
            home,
        );
        let mut intent = IntendedChanges::from([(level, None)]);
        if let Some(rewrite) = self.reuse_block(letter, &commands, &intent) {
            return Ok(rewrite);
        }
        rewriter.return_strays(&self.strays(&self.titles()), &mut intent)?;
        let label = rewriter.claim_label(letter, level)?;
        let block = [self.new_heading(letter), vec![format!(":{label}")], commands, vec![back]].concat();
        let rewrite = rewriter.place(&block)?.finish_if_equivalent(&intent)?;
        self.check_new_block(&Batch::parse(&rewrite.bytes), level, &label).map(|()| rewrite)
    }

    /// Whether a new door with this letter can have the errorlevel that the file gives the letter.
    pub fn is_free(&self, letter: Letter) -> bool {
        self.errorlevel(letter).is_some_and(|level| self.check_free(letter, level).is_ok())
    }

    /// Refuses an errorlevel that belongs to an event or to some block that names no letter.
    pub(super) fn check_free(&self, letter: Letter, level: u8) -> Result<(), Invalid> {
        let Some(rung) = self.ladder.own(level) else { return Ok(()) };
        let is_shared = |other: Letter| {
            other != letter && self.door_rung(other).is_some_and(|its| its.label == rung.label)
        };
        let is_free = self.ladder.is_guard(&self.batch, rung)
            || self.naming.letter(&rung.label).is_some()
            || self.batch.find(&rung.label, Shell::Dos).is_none()
            || self.letters().any(is_shared);
        let taken = format!(
            "Errorlevel {level} already runs the block {} (line {}).",
            rung.label,
            self.batch.number(rung.line)
        );
        if is_free { Ok(()) } else { Err(Invalid::new(taken)) }
    }

    /// Fills a block that already bears the door's letter, if nothing else runs it.
    fn reuse_block(&self, letter: Letter, commands: &[String], intent: &IntendedChanges) -> Option<Rewrite> {
        let block = self.block(letter).filter(|block| block.continues_at.is_none())?;
        self.naming.letter(&block.label).filter(|(_, named)| *named == letter)?;
        let entry = self.entry(letter)?;
        let mut rewriter =
            Rewriter::new(self).ok().filter(|_| self.ladder.returns_from(&self.batch, entry))?;
        if block.commands.iter().any(|line| !Statement::parse(line).is_inert()) {
            rewriter
                .notes
                .push(format!("The new door's commands replace those of the unused block {}.", block.label));
        }
        rewriter.replace_commands(&block.label, commands).ok()?;
        // The errorlevels above a spare block end there harmlessly, but must not start its new door.
        let (mut strays, mut intent) = (self.strays(&self.titles()), intent.clone());
        strays.retain(|strays| strays.rung.as_ref() == self.door_rung(letter));
        rewriter.return_strays(&strays, &mut intent).ok()?;
        rewriter
            .finish_if_equivalent(&intent)
            .ok()
            .filter(|rewrite| self.check_labels(&Batch::parse(&rewrite.bytes)).is_ok())
    }

    /// Refuses commands that break a jump or repeat a label.
    fn check_labels(&self, new: &Batch) -> Result<(), Invalid> {
        let (before, after) = (self.batch.label_problems(), new.label_problems());
        let count =
            |problems: &[crate::Problem], rule| problems.iter().filter(|one| one.rule == rule).count();
        let is_new = |problem: &&crate::Problem| !before.iter().any(|old| old.message == problem.message);
        let grown = |problem: &&crate::Problem| count(&after, problem.rule) > count(&before, problem.rule);
        after
            .iter()
            .filter(grown)
            .find(is_new)
            .map_or(Ok(()), |problem| Err(Invalid::new(problem.message.clone())))
    }

    fn check_new_block(&self, new: &Batch, level: u8, label: &str) -> Result<(), Invalid> {
        self.check_labels(new)?;
        let entry =
            Position { line: new.find(label, Shell::Dos).unwrap_or_default(), errorlevel: Some(level) };
        let mut ladders = new.starts().filter(|start| !new.rungs_after(*start).is_empty());
        let arrives = |start: usize| {
            let ladder_top = (start + 1..).find(|line| {
                new.statements.get(*line).is_none_or(|one| one.target().is_some() || one.runs_program())
            });
            new.behaves_like(Position { line: ladder_top.unwrap_or(start), ..entry }, new, entry)
                || (Some(start) == new.start()
                    && new
                        .ladder()
                        .is_ok_and(|ladder| ladder.own(level).is_some_and(|rung| rung.label == label)))
        };
        let elsewhere =
            format!("Errorlevel {level} would not reach the new block from every line that starts SPITFIRE.");
        if ladders.all(arrives) { Ok(()) } else { Err(Invalid::new(elsewhere)) }
    }

    fn describe(&self, level: u8) -> Option<String> {
        let door = self.letters().find(|letter| self.errorlevel(*letter) == Some(level));
        let other = || self.ladder.own(level).map(|rung| format!("Errorlevel {level} ({})", rung.label));
        door.map(|letter| format!("Door {letter}")).or_else(other)
    }
}

/// A command with CALL in front, if it names a batch file that would otherwise never return.
fn returning(command: &str) -> String {
    let statement = Statement::parse(command);
    let chains = statement.leaves() && statement.runs_program() && !statement.restarts_board();
    if chains { with_call(command) } else { statement.text }
}

impl Rewriter<'_> {
    fn replace_commands(&mut self, label: &str, commands: &[String]) -> Result<(), Invalid> {
        let Wiring { batch, ladder, .. } = self.wiring;
        let lines =
            batch.find(label, Shell::Dos).map(|line| ladder.commands(batch, line)).unwrap_or_default();
        let old = batch.statements.get(lines.clone()).unwrap_or_default();
        self.draft.replace(lines, commands, &old.iter().map(|one| one.text.as_str()).collect::<Vec<_>>())
    }

    /// Chooses the new block's label, takes it from any block that has it, and sends `level` there.
    fn claim_label(&mut self, letter: Letter, level: u8) -> Result<String, Invalid> {
        let Wiring { batch, ladder, naming, menu, .. } = self.wiring;
        let model = ladder.rungs.iter().find_map(|rung| {
            let (at, _) = naming.letter(&rung.label).filter(|(at, _)| *at < 8)?;
            naming.reletter(rung.label.get(..=at)?, letter)
        });
        let names_games =
            self.wiring.letters().any(|other| other != letter && self.wiring.door_rung(other).is_some());
        let title = menu.door(letter).map(|door| door.title.to_ascii_uppercase()).unwrap_or_default();
        let game: String = title.chars().filter(char::is_ascii_alphanumeric).take(8).collect();
        let is_plain =
            !game.is_empty() && naming.letter(&game).is_none() && !super::ladder::is_reserved(&game);
        let label = match model {
            Some(label) => label,
            None if names_games && is_plain => batch.unused_label(&game),
            None => format!("DOOR_{letter}"),
        };
        if let Some(line) = batch.find(&label, Shell::Dos) {
            let kept = self.kept_label();
            let lines: Vec<_> =
                batch.jumps_to(line).chain([line]).filter_map(|line| self.draft.now(line)).collect();
            lines.into_iter().try_for_each(|line| self.rename(line, &kept))?;
        }
        self.send(level, &label).map(|()| label)
    }

    /// Puts a block after the last door's, where nothing falls into it.
    fn place(mut self, block: &[String]) -> Result<Self, Invalid> {
        let Wiring { batch: old, ladder, .. } = self.wiring;
        let batch = &self.draft.batch;
        let last_rung = batch.ladder()?.rungs.last().map_or(ladder.start, |rung| rung.line);
        let gaps: Vec<_> = batch
            .lines()
            .skip(last_rung)
            .filter(|(_, one)| !reaches_next_line(one))
            .map(|(line, _)| line + 1)
            .collect();
        let ends = self
            .wiring
            .letters()
            .filter_map(|letter| old.find(&self.wiring.door_rung(letter)?.label, Shell::Dos));
        let last_door =
            ends.filter_map(|label| self.draft.now(ladder.commands(old, label).end)).max().unwrap_or(0);
        let after_doors = gaps.iter().find(|gap| **gap > last_door).or(gaps.last());
        let after_doors = *after_doors.ok_or_else(|| {
            Invalid::new(
                "There is no safe place for the new door's commands, because no block below the IF \
                 ERRORLEVEL lines ends in a GOTO.",
            )
        })?;
        let spaced = old.statements.iter().skip(ladder.start).any(Statement::is_blank);
        let spaced: Vec<_> = spaced.then(String::new).into_iter().chain(block.iter().cloned()).collect();
        self.draft.insert(after_doors, &spaced).map(|()| self)
    }
}
