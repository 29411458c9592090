//! Where the jumps of old commands must lead in the new file, whose labels may have changed.

use super::Layout;
use super::marks::{END_LABEL, LINK, OWN_LABEL, SPARE};
use crate::dos::batch::flow::{Position, Shell};
use crate::dos::batch::statement::{Command, Statement};

/// A place in the new file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Target {
    /// The start of one of the wanted pieces; past the last, the end of the file.
    Piece(usize),
    Label(String),
}

impl Layout<'_> {
    /// The label at which DOS arrives when it reads on from a line of the running file.
    fn arrival(&self, line: usize) -> Option<usize> {
        let (line, next) =
            self.running.lines().skip(line).find(|(_, one)| one.command != Command::Nothing)?;
        match next.target().filter(|_| next.is_link()) {
            Some(name) => self.running.find(name, Shell::Dos),
            None => next.label().map(|_| line),
        }
    }

    fn runs_the_same(&self, old: usize, new: usize) -> bool {
        self.running.behaves_like(Position::at(old), self.wanted, Position::at(new))
    }

    /// The wanted file's label of the same name as the one at which DOS arrives from `old`.
    fn namesake(&self, old: usize) -> Option<usize> {
        self.wanted.find(self.running.label_at(self.arrival(old)?)?, Shell::Dos)
    }

    /// The wanted line that takes over from `old`. Doors swap labels, so a name counts only on the way to
    /// the board's program. Elsewhere the commands must be the same.
    fn successor(&self, old: usize) -> Option<usize> {
        let is_boards = self.arrival(old).is_some_and(|label| self.before_board.contains(&label));
        let labels = (0..self.wanted.statements.len()).filter(|line| self.wanted.is_first_label(*line));
        self.namesake(old).filter(|new| is_boards || self.runs_the_same(old, *new)).or_else(|| {
            let alike = labels.filter(|new| self.runs_the_same(old, *new));
            alike.min_by_key(|new| self.wanted.label_at(*new).map(str::len))
        })
    }

    /// Whether DOS may go to the line `new` where it went to `old`. From a piece that has not changed, it
    /// may also go to a block that has only been edited.
    pub(super) fn may_lead(&self, old: usize, new: usize, is_unchanged: bool) -> bool {
        let edited = || self.namesake(old).filter(|_| is_unchanged);
        let is_there = |label: usize| {
            let between = self.wanted.statements.get(new..label);
            between.is_some_and(|lines| lines.iter().all(Statement::is_inert))
        };
        self.runs_the_same(old, new) || self.successor(old).or_else(edited).is_some_and(is_there)
    }

    /// Where DOS must go in place of the line `old`. Commands that the wanted file lacks are copied.
    pub(super) fn onward(&mut self, old: usize) -> Option<Target> {
        let named = |name: &str| Target::Label(name.to_owned());
        let label = self.arrival(old);
        if let Some(own) = label.filter(|label| self.running.is_left_over_label(*label)) {
            return self.running.label_at(own).map(named);
        }
        if let Some(new) = self.successor(old) {
            return self.wanted.label_at(new).map(named);
        }
        if self.runs_the_same(old, self.wanted.statements.len()) {
            return Some(Target::Piece(self.new.len()));
        }
        let label = label?;
        if !self.copies.iter().any(|(old, _)| *old == label) {
            let name = self.own_label();
            self.copies.push((label, name));
        }
        self.copies.iter().find(|(old, _)| *old == label).map(|(_, name)| named(name))
    }

    /// An old line, with its jump leading where it led.
    pub(super) fn led_onward(&mut self, statement: &Statement) -> Option<String> {
        let Some(old) = statement.target().and_then(|name| self.running.find(name, Shell::Dos)) else {
            return Some(statement.text.clone());
        };
        let target = self.onward(old)?;
        let name = self.name_of(&target);
        let is_same = statement.target().is_some_and(|old| old.eq_ignore_ascii_case(&name));
        Some(if is_same { statement.text.clone() } else { statement.with_name(&name) }.trim_end().to_owned())
    }

    /// Writes the copies that [`onward`](Self::onward) has promised, which may promise more.
    pub(super) fn write_copies(&mut self) -> Option<()> {
        let mut written = 0;
        while let Some((label, name)) = self.copies.get(written).cloned() {
            written += 1;
            let piece =
                self.old.iter().find(|piece| piece.lines.contains(&label) && !piece.starts_board())?;
            self.link();
            self.output.push(&format!(":{name}"));
            self.output.push(SPARE[0]);
            for (_, statement) in piece.reached().filter(|(_, one)| !one.is_inert()) {
                let text = self.led_onward(statement)?;
                self.output.push(&text);
            }
            self.next = if piece.runs_on() { Some(self.onward(piece.lines.end)?) } else { None };
        }
        Some(())
    }

    /// Writes a jump to where DOS must go next, if it can get here at all. It has room for a longer name.
    pub(super) fn link(&mut self) {
        if let Some(next) = self.next.take() {
            let name = self.name_of(&next);
            self.output.push(&format!("{LINK}{name:8}"));
        }
    }

    /// A label for a target. A piece that has none gets one.
    pub(super) fn name_of(&mut self, target: &Target) -> String {
        let index = match target {
            Target::Label(name) => return name.clone(),
            Target::Piece(index) => *index,
        };
        if let Some(name) = self.new.get(index).and_then(|piece| piece.label) {
            return name.to_owned();
        }
        let name = if index < self.new.len() { self.own_label() } else { END_LABEL.to_owned() };
        self.added_labels.entry(index).or_insert(name).clone()
    }

    fn own_label(&self) -> String {
        let is_free = |name: &String| {
            let old = self.running.find(name, Shell::Dos);
            !self.wanted.mentions(name)
                && !old.is_some_and(|line| self.running.is_left_over_label(line))
                && !self
                    .added_labels
                    .values()
                    .chain(self.copies.iter().map(|(_, name)| name))
                    .any(|used| used == name)
        };
        (1..).map(|number| format!("{OWN_LABEL}{number}")).find(is_free).unwrap_or_default()
    }
}
