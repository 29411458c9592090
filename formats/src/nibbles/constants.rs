//! The constants `levels1` to `apples3` of nibbles.asm.

use std::ops::Range;

use super::assembler::{DEFINITIONS, Statement, number, spelled_like};
use crate::{DosText, Invalid, Problem, Severity};

/// How hard a game is. The value is the number in the constants' names, and multiplies an apple's worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display)]
pub enum Difficulty {
    Easy = 1,
    Medium = 2,
    Hard = 3,
}

impl Difficulty {
    /// Easiest first.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Setting {
    /// How many levels win the game.
    Levels,
    Lives,
    /// The apples that clear a level.
    Apples,
}

impl Setting {
    /// In the manual's order.
    pub const ALL: [Self; 3] = [Self::Levels, Self::Lives, Self::Apples];

    /// The constant's name, such as `lives2`.
    pub fn name(self, difficulty: Difficulty) -> String {
        format!("{self:?}{}", difficulty as u8).to_lowercase()
    }

    /// The value in the manual.
    pub fn usual(self, difficulty: Difficulty) -> u32 {
        let values = match self {
            Self::Levels => [7, 10, 10],
            Self::Lives => [8, 5, 3],
            Self::Apples => [5, 8, 12],
        };
        values[difficulty as usize - 1]
    }
}

#[derive(Debug, Clone)]
struct Definition {
    key: (Setting, Difficulty),
    line: usize,
    operand: Range<usize>,
    value: Option<u32>,
}

/// nibbles.asm. All but the nine constants is passed over. The default defines none.
#[derive(Debug, Clone, Default)]
pub struct Constants {
    text: DosText,
    definitions: Vec<Definition>,
}

impl Constants {
    pub fn parse(bytes: &[u8]) -> Self {
        let text = DosText::parse(bytes);
        let names: Vec<_> = keys().map(|key| (key, key.0.name(key.1))).collect();
        let definition = |(line, text): (usize, String)| {
            let statement = Statement::parse(&text);
            let (key, _) = names.iter().find(|(_, name)| name.eq_ignore_ascii_case(statement.name()))?;
            let defines =
                DEFINITIONS.contains(&statement.operation.as_str()) || statement.operation.starts_with("dc.");
            let operand = statement.operands.first().filter(|_| defines)?.clone();
            Some(Definition { key: *key, line, value: number(&text[operand.clone()]), operand })
        };
        let definitions = text.lines().enumerate().filter_map(definition).collect();
        Self { text, definitions }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    /// A constant's value, if the file gives it as a number.
    pub fn get(&self, setting: Setting, difficulty: Difficulty) -> Option<u32> {
        self.find(setting, difficulty)?.value
    }

    /// The line that defines a constant, from 1.
    pub fn line(&self, setting: Setting, difficulty: Difficulty) -> Option<usize> {
        self.find(setting, difficulty).map(|definition| definition.line + 1)
    }

    /// Changes a constant's number and nothing else, or defines it beside the others.
    pub fn set(&mut self, setting: Setting, difficulty: Difficulty, value: u32) -> Result<(), Invalid> {
        let name = setting.name(difficulty);
        // The game's own limits are unpublished.
        if !(1..=99).contains(&value) {
            return Err(Invalid::new(format!("{name} must be from 1 to 99.")));
        }
        if let Some(Definition { line, operand, .. }) = self.find(setting, difficulty).cloned() {
            let mut text = self.text.line(line).unwrap_or_default();
            text.replace_range(operand.clone(), &spelled_like(&text[operand], value));
            self.text.set_line(line, &text)?;
        } else {
            let heading = self.text.lines().take_while(|line| super::assembler::is_comment(line)).count();
            let at = self.definitions.last().map_or(heading, |last| last.line + 1);
            self.text.splice(at..at, [format!("{name}\tequ\t{value}")])?;
        }
        *self = Self::parse(&self.to_bytes());
        Ok(())
    }

    /// Constants that are missing, are no plain number, or are 0.
    pub fn problems(&self) -> Vec<Problem> {
        let problem = |(setting, difficulty): (Setting, Difficulty)| {
            let (name, usual) = (setting.name(difficulty), setting.usual(difficulty));
            let (severity, fault) = match self.find(setting, difficulty).map(|definition| definition.value) {
                None => (Severity::Warning, "is not defined here. The preview uses the manual's"),
                Some(None) => (Severity::Note, "is not a plain number. The preview uses the manual's"),
                Some(Some(0)) => (Severity::Error, "is 0, so that game cannot be played. The manual has"),
                Some(Some(_)) => return None,
            };
            let message = format!("{name} {fault} {usual}.");
            Some(Problem::new(severity, "nibbles-constant", self.line(setting, difficulty), message))
        };
        keys().filter_map(problem).collect()
    }

    fn find(&self, setting: Setting, difficulty: Difficulty) -> Option<&Definition> {
        self.definitions.iter().find(|definition| definition.key == (setting, difficulty))
    }
}

fn keys() -> impl Iterator<Item = (Setting, Difficulty)> {
    Setting::ALL.into_iter().flat_map(|setting| Difficulty::ALL.map(|difficulty| (setting, difficulty)))
}
