//! Where lines can be added to a run of commands, so that DOS always comes to them and the others run as before.

use std::collections::HashSet;

use super::flow::Shell;
use super::statement::{Statement, Test};
use super::trace::decide;
use super::{Batch, Environment};

impl Batch {
    /// The lines of the plain file, from 0, above which a program can be run. They begin at `first`, and end where
    /// a way may leave or another may join. `environment` settles the tests of variables.
    pub fn room_from(&self, first: usize, environment: &Environment) -> Vec<usize> {
        let is_preamble =
            |one: &Statement| one.is_inert() || one.text.to_ascii_uppercase().contains("ECHO OFF");
        let preamble = self.lines().skip(first).take_while(|(_, one)| is_preamble(one));
        let first = preamble.filter(|(_, one)| !one.is_blank()).last().map_or(first, |(line, _)| line + 1);
        let (mut room, mut awaited) = (vec![first], HashSet::new());
        for (line, written) in self.lines().skip(first) {
            let statement = Statement::parse(&environment.expand(&written.text));
            let runs = decide(&statement, None);
            if statement.label().is_some() {
                let jumps_here = |one: &Statement| self.jump_targets(one).contains(&line);
                if self.lines().any(|(from, one)| !(first..line).contains(&from) && jumps_here(one)) {
                    break;
                }
                awaited.remove(&line);
            } else if let Some(target) = statement.target().filter(|_| runs != Some(false)) {
                let landing = self.find(target, Shell::Dos).filter(|landing| *landing > line);
                match landing.filter(|_| runs.is_none() || !awaited.is_empty()) {
                    Some(landing) => awaited.insert(landing),
                    None => break,
                };
            } else if runs != Some(false) && (statement.leaves() || statement.restarts_board()) {
                break;
            }
            room.extend((awaited.is_empty() && !statement.is_blank()).then_some(line + 1));
        }
        room.retain(|line| !self.needs_errorlevel_at(*line));
        room
    }

    /// Whether a line from this one on, counted from 0, tests the errorlevel before a program sets it anew.
    pub fn needs_errorlevel_at(&self, line: usize) -> bool {
        let sets_it = |one: &Statement| one.conditions.is_empty() && one.runs_program();
        let lines = self.reach([line], |_, one| sets_it(one) || one.starts_spitfire());
        lines.into_iter().any(|line| self.tests_errorlevel_at(line))
    }

    pub fn tests_errorlevel_at(&self, line: usize) -> bool {
        self.statements.get(line).is_some_and(|one| {
            one.conditions.iter().any(|condition| matches!(condition.test, Test::Errorlevel(_)))
                || one.text.to_ascii_uppercase().contains("%ERRORLEVEL%")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room(text: &str) -> Vec<usize> {
        let node_1 = Environment::default().with_variable("NODE", "1");
        Batch::parse(text.replace('|', "\r\n").as_bytes()).room_from(0, &node_1)
    }

    #[test]
    fn there_is_room_only_where_every_way_comes_by() {
        assert_eq!(room(":EVENT|REM Nightly|PACK|GOTO LOOP|:OTHER|X"), [2, 3]);
        assert_eq!(room("IF EXIST A GOTO SKIP|PACK|:SKIP|TOSS"), [0, 3, 4]);
        assert_eq!(room("IF EXIST A GOTO END|PACK|GOTO END|:DOOR|GOTO END|:END|GOTO DOOR"), [0]);
        assert_eq!(room("IF NOT %NODE%==1 GOTO END|PACK|BACKUP.BAT|X|:END"), [0, 1, 2]);
    }

    #[test]
    fn nothing_comes_between_a_program_and_the_test_of_its_errorlevel() {
        assert_eq!(room("PACK|CD \\|IF ERRORLEVEL 1 ECHO Failed|TOSS"), [0, 3, 4]);
        assert_eq!(room("IF ERRORLEVEL 23 GOTO OTHER|PACK"), [0; 0]);
    }
}
