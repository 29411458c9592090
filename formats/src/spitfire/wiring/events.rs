//! The blocks of SF.BAT that SPITFIRE's timed events lead to.

use super::ladder::{EVENT_LEVELS, Rung};
use super::{Block, Wiring};
use crate::dos::batch::flow::Shell;

const EVENT_WORDS: [&str; 5] = ["EVENT", "MAINT", "DAILY", "NIGHTLY", "MIDNIGHT"];

impl Wiring {
    /// Each with its errorlevel, lowest first. A block is an event's if its label says so, or if it has one of the
    /// errorlevels that are reported for events and this file's own labels agree with those.
    pub fn events(&self) -> Vec<(u8, Block)> {
        let of_doors: Vec<_> = self.letters().filter_map(|letter| self.entry(letter)).collect();
        let is_free = |rung: &&Rung| {
            let entry = self.batch.find(&rung.label, Shell::Dos);
            entry.is_some_and(|line| !of_doors.contains(&line))
                && self.naming.letter(&rung.label).is_none_or(|_| is_named(rung))
                && !self.ladder.is_guard(&self.batch, rung)
        };
        let rungs: Vec<_> =
            (1..=u8::MAX).filter_map(|level| self.ladder.own(level)).filter(is_free).collect();
        let has_usual_level = |rung: &Rung| EVENT_LEVELS.contains(&rung.level);
        let has_usual_levels = rungs.iter().all(|rung| !is_named(rung) || has_usual_level(rung));
        let events = rungs.iter().filter(|rung| is_named(rung) || has_usual_levels && has_usual_level(rung));
        let mut events: Vec<_> =
            events.filter_map(|rung| Some((rung.level, self.block_at(rung.level)?))).collect();
        let mut seen = std::collections::HashSet::new();
        events.retain(|(_, block)| seen.insert(block.line));
        events
    }
}

fn is_named(rung: &Rung) -> bool {
    let label = rung.label.to_ascii_uppercase();
    label == "NIGHT" || EVENT_WORDS.iter().any(|word| label.contains(word))
}
