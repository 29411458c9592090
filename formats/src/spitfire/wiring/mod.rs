//! SF.BAT: the loop that starts SPITFIRE and then picks a door's commands by the errorlevel it exits with.
//!
//! [`Wiring`] reads SF.BAT beside its menu and rewrites it as doors come, go and move. Each rewrite is
//! compared with the original for all 256 errorlevels, and refused if anything else would run differently.
//!
//! ```
//! use doorwright_formats::dos::batch::Batch;
//! use doorwright_formats::spitfire::menu::Menu;
//! use doorwright_formats::spitfire::wiring::{LetterMap, Wiring};
//!
//! let batch = Batch::parse(b":LOOP\nSPITFIRE\nIF ERRORLEVEL 40 GOTO DOOR_A\nGOTO LOOP\n:DOOR_A\nCHESS\nGOTO LOOP");
//! let wiring = Wiring::read(&batch, &Menu::parse(b"Chess,SEC>=10"), &LetterMap::new())?;
//! assert_eq!(wiring.errorlevel("A".parse()?), Some(40));
//! assert_eq!(wiring.block("A".parse()?).map(|block| block.commands), Some(vec!["CHESS".to_owned()]));
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod commands;
mod events;
mod headings;
mod ladder;
mod letters;
mod nodes;
mod problems;
mod reorder;
mod returns;
mod rewrite;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use headings::TitleMatch;
pub use letters::LetterMap;
pub use nodes::is_node_name;
pub use rewrite::Rewrite;

use crate::Invalid;
use crate::dos::batch::Batch;
use crate::dos::batch::flow::{Shell, reaches_next_line};
use crate::dos::batch::statement::{Command, Statement, Test};
use crate::spitfire::menu::{Letter, Menu};
use ladder::{Ladder, Rung};
use letters::{LabelNaming, LetterErrorlevels};

/// The block of commands that a door's errorlevel leads to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// Its label, as the ladder spells it.
    pub label: String,
    /// The label's line, from 1.
    pub line: usize,
    /// Its lines, without the label and the jump that ends it.
    pub commands: Vec<String>,
    /// The label of the block that it goes on into, if it does not return to the board itself.
    pub continues_at: Option<String>,
    /// The label of the board's loop that it goes back to otherwise, if it goes to one.
    pub returns_to: Option<String>,
}

/// Which block of SF.BAT each door of a menu runs.
#[derive(Debug, Clone)]
pub struct Wiring {
    batch: Batch,
    menu: Menu,
    ladder: Ladder,
    levels: LetterErrorlevels,
    naming: LabelNaming,
    proposal: Option<LetterMap>,
}

impl Wiring {
    /// Reads the ladder. `confirmed` holds the errorlevels that the sysop has vouched for, if any.
    pub fn read(batch: &Batch, menu: &Menu, confirmed: &LetterMap) -> Result<Self, Invalid> {
        let ladder = batch.ladder()?;
        let levels = LetterErrorlevels::read(batch, &ladder, confirmed);
        let naming = LabelNaming::read(batch, &ladder, &levels.known);
        let (batch, menu) = (batch.clone(), menu.clone());
        let mut wiring = Self { batch, menu, ladder, levels, naming, proposal: None };
        if !wiring.letters().all(|letter| wiring.is_certain(letter)) {
            wiring.proposal =
                Some(letters::propose(&wiring.batch, &wiring.ladder, &wiring.menu, &wiring.levels.known));
        }
        wiring.check_followable().map(|()| wiring)
    }

    /// The map for the sysop to confirm, when the labels do not tell every door's errorlevel.
    /// Until then doors are read by this map, and nothing is rewritten.
    pub fn proposal(&self) -> Option<&LetterMap> {
        self.proposal.as_ref()
    }

    /// A letter's errorlevel, from the labels, the sysop or the file's pattern. It need not have a door.
    pub fn errorlevel(&self, letter: Letter) -> Option<u8> {
        match &self.proposal {
            Some(proposal) => proposal.get(&letter).copied(),
            None => self.levels.of(letter),
        }
    }

    /// The block written for a letter's errorlevel.
    pub fn block(&self, letter: Letter) -> Option<Block> {
        self.block_at(self.door_rung(letter).map(|rung| rung.level)?)
    }

    /// The block that the ladder has for this very errorlevel, whoever it belongs to.
    pub fn block_at(&self, errorlevel: u8) -> Option<Block> {
        let rung = self.ladder.own(errorlevel)?;
        let line = self.batch.find(&rung.label, Shell::Dos)?;
        let range = self.ladder.commands(&self.batch, line);
        let lines =
            self.batch.statements.get(range.clone())?.iter().filter(|statement| !statement.is_only_spaces());
        let commands = lines.map(|statement| statement.text.clone()).collect();
        let next_label = |is_boards: bool| {
            let next = self
                .line_after_block(range.end)
                .filter(|next| self.ladder.is_board_line(*next) == is_boards)?;
            self.batch.label_at(next).map(str::to_owned)
        };
        let (continues_at, returns_to) = (next_label(false), next_label(true));
        Some(Block {
            label: rung.label.clone(),
            line: self.batch.number(line),
            commands,
            continues_at,
            returns_to,
        })
    }

    /// A batch file of its own that runs what a letter runs, up to its return to the board.
    pub fn script(&self, letter: Letter) -> Option<Vec<String>> {
        let label = &self.door_rung(letter)?.label;
        let entry = self.batch.find(label, Shell::Dos)?;
        let lines = self.ladder.run_from(&self.batch, entry);
        let mut script = Vec::from_iter((lines.first() != Some(&entry)).then(|| format!("GOTO {label}")));
        let exit = self.batch.unused_label("FINISHED");
        for (line, statement) in
            lines.iter().filter_map(|line| Some((*line, self.batch.statements.get(*line)?)))
        {
            script.push(self.script_line(statement, &lines, &exit));
            if reaches_next_line(statement) && !lines.contains(&(line + 1)) {
                script.push(format!("GOTO {exit}"));
            }
        }
        script.push(format!(":{exit}"));
        Some(script)
    }

    fn script_line(&self, statement: &Statement, lines: &BTreeSet<usize>, exit: &str) -> String {
        let conditions = statement.text.get(..statement.command_at).unwrap_or_default();
        let landing = statement.target().and_then(|target| self.batch.find(target, Shell::Dos));
        match landing {
            Some(line) if lines.contains(&line) => {
                statement.with_name(self.batch.label_at(line).unwrap_or(exit))
            }
            Some(_) => statement.with_name(exit),
            None if statement.restarts_board() => format!("{conditions}GOTO {exit}"),
            None => statement.text.clone(),
        }
    }

    fn letters(&self) -> impl Iterator<Item = Letter> + '_ {
        self.menu.doors().iter().map(|door| door.letter)
    }

    /// The rung written for a letter's errorlevel, unless it is only a guard.
    fn door_rung(&self, letter: Letter) -> Option<&Rung> {
        let rung = self.ladder.own(self.errorlevel(letter)?)?;
        let is_named = self.naming.letter(&rung.label).is_some();
        (is_named || !self.ladder.is_guard(&self.batch, rung)).then_some(rung)
    }

    /// The line of that rung's label.
    fn entry(&self, letter: Letter) -> Option<usize> {
        self.batch.find(&self.door_rung(letter)?.label, Shell::Dos)
    }

    /// Keywords and a name, with the keywords in small letters if the file's jumps have them so.
    fn in_style(&self, keywords: &str, name: &str) -> String {
        let jumps = || self.batch.statements.iter().filter(|one| one.target().is_some());
        let small = jumps().filter(|one| one.command_text().starts_with("goto")).count();
        let keywords =
            if small * 2 > jumps().count() { keywords.to_lowercase() } else { keywords.to_owned() };
        keywords + name
    }

    /// The line that runs after the commands that end at `end`.
    fn line_after_block(&self, end: usize) -> Option<usize> {
        let (line, last) =
            self.batch.lines().skip(end).find(|(_, one)| one.label().is_some() || !one.is_inert())?;
        last.target().map_or(Some(line), |target| self.batch.find(target, Shell::Dos))
    }

    /// Refuses a file that may start a door by some other means than a rung, since that door would
    /// seem to have no block.
    fn check_followable(&self) -> Result<(), Invalid> {
        let Self { batch, ladder, .. } = self;
        let rung_lines: BTreeSet<_> = ladder.rungs.iter().map(|rung| rung.line).collect();
        let is_certain =
            |one: &Statement| one.conditions.is_empty() && (one.runs_program() || one.target().is_some());
        let below = batch.lines().skip(ladder.start + 1).filter(|(line, _)| !rung_lines.contains(line));
        let end = below.clone().find(|(_, one)| is_certain(one)).map_or(usize::MAX, |(line, _)| line);
        let unwired: Vec<_> = self.letters().filter(|letter| self.door_rung(*letter).is_none()).collect();
        let is_unwired_at = |level: u32| {
            unwired.iter().any(|letter| self.errorlevel(*letter).is_none_or(|its| u32::from(its) == level))
        };
        for (line, statement) in below.take_while(|(line, _)| *line <= end && !unwired.is_empty()) {
            let tests_it = statement
                .conditions
                .iter()
                .any(|one| matches!(one.test, Test::Errorlevel(level) if is_unwired_at(level)));
            let names_it =
                |label| self.naming.letter(label).is_some_and(|(_, letter)| unwired.contains(&letter));
            let fault = if statement.label().or(statement.target()).is_some_and(names_it) {
                "leads to a door's block without an IF ERRORLEVEL n GOTO of its own"
            } else if (tests_it && matches!(statement.command, Command::Run { .. } | Command::Set(..)))
                || statement.text.to_ascii_uppercase().contains("%ERRORLEVEL%")
            {
                "uses the errorlevel in some way other than IF ERRORLEVEL n GOTO"
            } else if line == end
                && ladder.rungs.is_empty()
                && statement.runs_program()
                && !statement.restarts_board()
            {
                "runs a program after SPITFIRE before any IF ERRORLEVEL n GOTO"
            } else {
                continue;
            };
            return Err(Invalid::new(format!(
                "Line {} {fault}, so Doorwright cannot tell which commands each door runs.",
                batch.number(line)
            )));
        }
        Ok(())
    }

    /// Whether a letter's block is beyond doubt, or it is beyond doubt that there is none.
    fn is_certain(&self, letter: Letter) -> bool {
        let is_claimed = |level: u8| self.levels.known.values().any(|known| *known == level);
        let is_game =
            |rung: &Rung| letters::might_be_door(&self.batch, &self.ladder, rung) && !is_claimed(rung.level);
        let shares_a_block = |rung: &Rung| {
            let label = Shell::DosBox.key(&rung.label);
            let mut known = self.levels.known.values().filter_map(|level| self.ladder.own(*level));
            known.any(|other| Shell::DosBox.key(&other.label) == label)
        };
        match self.levels.of(letter) {
            Some(level) => (self.ladder.own(level))
                .is_none_or(|rung| !is_game(rung) || shares_a_block(rung) || self.mostly_names_letters()),
            None => !self.ladder.rungs.iter().any(is_game),
        }
    }

    /// Whether most doors' labels name their letters, so that the pattern can be trusted for the rest.
    fn mostly_names_letters(&self) -> bool {
        let rungs: Vec<_> = self
            .letters()
            .filter_map(|letter| Some((letter, self.ladder.own(self.levels.of(letter)?)?)))
            .collect();
        let is_named = |(letter, rung): &&(Letter, &Rung)| {
            self.naming.letter(&rung.label).is_some_and(|(_, named)| named == *letter)
        };
        rungs.iter().filter(is_named).count() * 2 > rungs.len()
    }
}
