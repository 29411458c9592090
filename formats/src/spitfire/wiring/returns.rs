//! How doors get back to the board, and the errorlevels that should go there and not into a door.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Wiring;
use super::ladder::{Rung, is_kept};
use super::rewrite::{IntendedChanges, Rewrite, Rewriter};
use crate::dos::batch::flow::Shell;
use crate::dos::batch::statement::{Command, Statement};
use crate::dos::batch::{Batch, Environment};
use crate::spitfire::menu::Letter;
use crate::{DosPath, Invalid, Problem, Severity};

/// The letters whose blocks are doors', each with that door's title if it is known.
pub(super) type Titles = BTreeMap<Letter, Option<String>>;

/// Errorlevels that have no rung of their own and start a door by accident, because a rung means "this level
/// or more".
#[derive(Debug, Clone)]
pub(super) struct StrayErrorlevels {
    pub levels: RangeInclusive<u8>,
    /// The jump that takes them; `None` if they pass every jump and run on into the first block.
    pub rung: Option<Rung>,
    /// The title of the door that they start.
    door: String,
}

impl Wiring {
    /// The line with which a new door's block ends: the one that most doors end with.
    pub fn way_back(&self) -> Option<String> {
        let restart = || self.batch.statements.iter().find(|one| one.restarts_board());
        let text = |statement: &Statement| statement.command_text().trim_end().to_owned();
        let to_loop = || Some(self.in_style("GOTO ", self.ladder.loop_label(&self.batch)?));
        let to_end = || Some(self.in_style("GOTO ", self.way_out()?));
        self.usual_ending().map(text).or_else(to_loop).or_else(|| restart().map(text)).or_else(to_end)
    }

    /// Whether the file has no way back to SPITFIRE of its own, so that another batch file must start it again.
    pub fn is_restarted_from_outside(&self) -> bool {
        self.ladder.loop_label(&self.batch).is_none()
            && !self.batch.statements.iter().any(Statement::restarts_board)
    }

    /// Where the ladder's end goes, unless that is into a door. A file without a loop is restarted by another.
    fn way_out(&self) -> Option<&str> {
        self.label_after_ladder().filter(|label| {
            self.batch.find(label, Shell::Dos).is_none_or(|line| !self.starts_door(&self.batch, line))
        })
    }

    /// Whether a line of this file, or of an edited copy, runs on into a door's block.
    fn starts_door(&self, batch: &Batch, line: usize) -> bool {
        let reached = batch.reach([line], |_, statement| statement.starts_spitfire());
        let labels =
            self.letters().filter_map(|letter| batch.find(&self.door_rung(letter)?.label, Shell::Dos));
        labels.into_iter().any(|label| reached.contains(&label))
    }

    /// The errorlevels that belong to no door but would start one, at lines of SF.BAT.
    pub fn stray_problems(&self) -> Vec<Problem> {
        let problem = |strays: StrayErrorlevels| {
            let message = format!(
                "If SPITFIRE exits with {}, DOS starts {} by mistake, because IF ERRORLEVEL means that \
                 level or more. Add a line that sends that errorlevel back to the board.",
                spell(&strays.levels),
                strays.door
            );
            let line = strays.rung.as_ref().or(self.ladder.rungs.last()).map_or(0, |rung| rung.line);
            Problem::new(Severity::Warning, "errorlevel-falls-into-door", self.batch.number(line), message)
        };
        // A door without a block is reported as that.

        let all = self.strays(&self.titles()).into_iter();
        all.filter(|strays| !strays.levels.clone().all(|level| self.is_doors(level))).map(problem).collect()
    }

    /// Whether a letter without a block of its own would start another door.
    pub fn starts_another_door(&self, letter: Letter) -> bool {
        let is_among =
            |level| self.strays(&self.titles()).iter().any(|strays| strays.levels.contains(&level));
        self.errorlevel(letter).is_some_and(is_among)
    }

    /// The file with those errorlevels going back to the board. Every edit of the ladder does this too.
    pub fn return_strays(&self) -> Result<Rewrite, Invalid> {
        let (mut rewriter, mut intent) = (Rewriter::new(self)?, IntendedChanges::new());
        rewriter.return_strays(&self.strays(&self.titles()), &mut intent)?;
        rewriter.finish_if_equivalent(&intent)
    }

    /// The errorlevels that run a door's block without being meant for it.
    pub(super) fn strays(&self, titles: &Titles) -> Vec<StrayErrorlevels> {
        if self.shadowed_rungs().next().is_some() {
            return Vec::new();
        }
        let doors: Vec<_> =
            titles.keys().filter_map(|letter| Some((*letter, self.door_rung(*letter)?))).collect();
        let door_at = |line: usize| {
            let commands = self.ladder.commands(&self.batch, line);
            let is_its = |entry: usize| self.ladder.commands(&self.batch, entry) == commands;
            doors.iter().map(|(letter, _)| *letter).find(|letter| self.entry(*letter).is_some_and(is_its))
        };
        let strays_of = |levels: &[u8]| {
            let (first, last) = (*levels.first()?, *levels.last()?);
            let rung = self.ladder.taken(first);
            let (door, first) = match rung {
                Some(rung) if !rung.plain => return None,
                // Earlier releases kept these errorlevels wired to the door, through a label of their own.
                Some(rung) if is_kept(&rung.label) => {
                    (door_at(self.batch.find(&rung.label, Shell::Dos)?)?, first)
                }
                Some(rung) => {
                    let (door, _) = doors.iter().find(|(_, its)| *its == rung)?;
                    (*door, first.max(rung.level.checked_add(1)?))
                }
                None if levels.iter().any(|level| self.is_doors(*level)) => return None,
                None => (door_at(self.label_below_ladder()?)?, first),
            };
            let door = titles.get(&door)?.clone().unwrap_or_else(|| "a removed door".to_owned());
            (first <= last).then(|| StrayErrorlevels { levels: first..=last, rung: rung.cloned(), door })
        };
        let all: Vec<_> = (0..=u8::MAX).collect();
        all.chunk_by(|one, next| self.ladder.taken(*one) == self.ladder.taken(*next))
            .filter_map(strays_of)
            .collect()
    }

    /// The label of the board's loop at which doors arrive when they return.
    pub(super) fn return_label(&self) -> Option<&str> {
        let Self { batch, ladder, .. } = self;
        let jump_targets = self.usual_ending().map(|ending| batch.jump_targets(ending)).unwrap_or_default();
        let reached = batch.reach(jump_targets, |line, _| ladder.is_board_line(line));
        let mut arrivals =
            reached.into_iter().filter(|line| ladder.is_board_line(*line) && batch.is_first_label(*line));
        arrivals.next_back().and_then(|line| batch.label_at(line)).or_else(|| ladder.loop_label(batch))
    }

    /// The commands, and then those that get back to the board's drive and folder if `back` does not.
    pub(super) fn ending_at_home(&self, commands: &[String], back: &str, home: &DosPath) -> Vec<String> {
        // Any node will do: the question is only whether the folder is the same as without the commands.
        let words = self.batch.node_words();
        let start = Environment::default().in_folder(home).with_arguments("SF", &["1".to_owned()]);
        let start = words.iter().fold(start, |at, word| at.with_variable(word.trim_matches('%'), "1"));
        let mut top = self.batch.statements.iter().take(self.ladder.start);
        let own_cd =
            top.rfind(|one| matches!(one.command, Command::Cd(_))).filter(|one| one.text.contains('%'));
        let folder = home.to_string().to_uppercase();
        let (drive, path) = folder.split_at_checked(2).unwrap_or_default();
        let cd = own_cd
            .map_or_else(|| format!("CD{}", path.replace('%', "%%")), |one| one.command_text().to_owned());
        let home_cd = Statement::parse(&start.expand(&cd));
        let start = if own_cd.is_some() { start.after(&home_cd.command) } else { start };
        // A jump goes on at its label, and a restart at the top.
        let jump = Some(back.to_owned()).filter(|back| Statement::parse(back).target().is_some());
        let arrival = |lines: &[String]| {
            let file = self.batch.statements.iter().map(|one| one.text.clone());
            let all: Vec<_> = lines.iter().chain(&jump).cloned().chain(file).collect();
            let trace = Batch::of_lines(&all).trace(start.clone(), &|_, _| None);
            let at = trace.board_starts.first().map_or(&trace.environment, |step| &step.environment);
            at.folder()
        };
        let endings = [vec![], vec![cd.clone()], vec![drive.to_owned()], vec![drive.to_owned(), cd]];
        let mut tries = endings.into_iter().map(|ending| [commands, &ending].concat());
        let usual = arrival(&[]);
        tries.find(|all| arrival(all) == usual).unwrap_or_else(|| commands.to_vec())
    }

    fn usual_ending(&self) -> Option<&Statement> {
        let Self { batch, ladder, .. } = self;
        let entries: Vec<_> = self.letters().filter_map(|letter| self.entry(letter)).collect();
        let ending = |entry: &usize| {
            let mut below = batch.statements.iter().skip(ladder.commands(batch, *entry).end);
            below
                .find(|one| one.command != Command::Nothing)
                .filter(|one| one.always_jumps() || one.restarts_board())
        };
        let endings: Vec<_> = entries.iter().filter_map(ending).collect();
        let uses = |ending: &Statement| {
            let target = ending.target().unwrap_or_default();
            endings
                .iter()
                .filter(|other| other.target().unwrap_or_default().eq_ignore_ascii_case(target))
                .count()
        };
        // A jump that only one door makes, to another game or to its own clean-up, is not a model for new
        // doors.
        let goes_back = |ending: &Statement| {
            let is_way_back = |line: usize| {
                ladder.returns_from(batch, line)
                    && !entries.iter().any(|entry| ladder.run_from(batch, line).contains(entry))
                    && (uses(ending) > 1 || !ladder.runs_program_from(batch, line))
            };
            ending.restarts_board() || batch.jump_targets(ending).into_iter().next().is_some_and(is_way_back)
        };
        let mut ranked = endings.clone();
        ranked.sort_by_cached_key(|ending| std::cmp::Reverse(uses(ending)));
        ranked.into_iter().find(|ending| goes_back(ending))
    }

    /// The label that errorlevels run on into when they pass the whole ladder.
    fn label_below_ladder(&self) -> Option<usize> {
        let mut below = self.batch.lines().skip(self.ladder.rungs.last()?.line + 1);
        let (line, next) = below.find(|(_, one)| one.command != Command::Nothing)?;
        next.label().map(|_| line)
    }

    pub(super) fn titles(&self) -> Titles {
        self.menu.doors().iter().map(|door| (door.letter, Some(door.title.clone()))).collect()
    }
}

impl Rewriter<'_> {
    /// Sends `all` back to the board. `intent` holds the errorlevels that the edit gives to doors.
    pub fn return_strays(
        &mut self,
        all: &[StrayErrorlevels],
        intent: &mut IntendedChanges,
    ) -> Result<(), Invalid> {
        for strays in all {
            let back = self.return_label()?;
            let old_line = strays.rung.as_ref().or(self.wiring.ladder.rungs.last()).map(|rung| rung.line);
            let Some(line) = old_line.and_then(|line| self.draft.now(line)) else { continue };
            let target = self.draft.batch.statements.get(line).and_then(Statement::target);
            match &strays.rung {
                None => self.draft.insert(line + 1, &[self.wiring.in_style("GOTO ", &back)])?,
                Some(_) if target == Some(back.as_str()) => {}
                Some(rung) if is_kept(&rung.label) => {
                    self.rename(line, &back)?;
                    self.drop_label_if_unused(&rung.label)?;
                }
                Some(_) => {
                    let keywords = format!("IF ERRORLEVEL {} GOTO ", strays.levels.start());
                    self.draft.insert(line, &[self.wiring.in_style(&keywords, &back)])?;
                }
            }
            if let Some(first) = strays.levels.clone().find(|level| !intent.contains_key(level)) {
                self.notes.push(format!(
                    "If SPITFIRE had exited with {}, DOS would have started {} by mistake. It now goes \
                     back to the board instead.",
                    spell(&(first..=*strays.levels.end())),
                    strays.door
                ));
            }
            for level in strays.levels.clone() {
                intent.entry(level).or_insert(None);
            }
        }
        Ok(())
    }

    /// Where an errorlevel without a door goes. In a file without a loop, that is the line that starts the file
    /// again, or else wherever the ladder's end goes. The place gets a label if it has none.
    pub(crate) fn return_label(&mut self) -> Result<String, Invalid> {
        if let Some(label) = self.wiring.return_label() {
            return Ok(label.to_owned());
        }
        let batch = &self.draft.batch;
        let restart =
            batch.statements.iter().position(|one| one.restarts_board() && one.conditions.is_empty());
        if let (None, Some(label)) = (restart, self.wiring.way_out()) {
            return Ok(label.to_owned());
        }
        let after_ladder = batch.ladder()?.rungs.last().map(|rung| rung.line + 1);
        let after_ladder = after_ladder.filter(|line| !self.wiring.starts_door(batch, *line));
        let line = restart.or(after_ladder).unwrap_or(batch.statements.len());
        if let Some(label) = [line.saturating_sub(1), line]
            .into_iter()
            .filter_map(|at| batch.label_at(at))
            .find(|label| is_kept(label))
        {
            return Ok(label.to_owned());
        }
        let label = self.kept_label();
        self.draft.insert(line, &[format!(":{label}")]).map(|()| label)
    }

    fn drop_label_if_unused(&mut self, label: &str) -> Result<(), Invalid> {
        let batch = &self.draft.batch;
        match batch.find(label, Shell::Dos).filter(|line| batch.jumps_to(*line).next().is_none()) {
            Some(line) => self.draft.remove(line..line + 1),
            None => Ok(()),
        }
    }
}

fn spell(levels: &RangeInclusive<u8>) -> String {
    match (levels.start(), levels.end()) {
        (first, last) if first == last => format!("errorlevel {first}"),
        (first, &u8::MAX) => format!("errorlevel {first} or more"),
        (first, last) => format!("errorlevel {first} to {last}"),
    }
}
