//! Replacing a batch file while it runs.
//!
//! DOS reopens the file after each command and reads on from the byte where it stopped. So [`lay_out`] writes
//! the wanted file around the running one's waiting places. A piece that still fits keeps its bytes. One that
//! does not goes to the foot of the file, and what a waiting DOS would have run of it stays behind. The added
//! lines say all this, so the next save keeps those places too, and [`Batch::parse`] reads the plain file.

mod in_place;
mod marks;
mod onward;
mod output;
mod pieces;
mod plain;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

pub use plain::tidy;

use super::{Batch, MOST_LINES};
use crate::Invalid;
use marks::{END_LABEL, FROM_ABOVE, FROM_END};
use onward::Target;
use output::{Line, Output};
use pieces::Piece;

/// Bytes that run as `wanted` does, and from which a DOS that is waiting in `running` goes on as it would have.
/// When the board's own program ends, DOS goes on as `wanted` says. The refusal says what cannot be kept.
pub fn lay_out(running: &[u8], wanted: &[u8]) -> Result<Vec<u8>, Invalid> {
    let (old, new) = (Batch::as_written(running), Batch::parse(wanted));
    if Batch::parse(running).text == new.text {
        return Ok(running.to_vec());
    }
    if old.statements.len().max(new.statements.len()) > MOST_LINES {
        return Err(Invalid::new(format!(
            "It has more than the {MOST_LINES} lines that Doorwright follows."
        )));
    }
    let (mut old_pieces, new_pieces) = (old.pieces(), new.pieces());
    old_pieces.truncate(old_pieces.iter().rposition(Piece::is_pinned).map_or(0, |last| last + 1));
    if old_pieces.is_empty() {
        return Ok(new.text.to_bytes());
    }
    let has_bare_ends = |file: &Batch, lines: usize| {
        (0..lines).any(|line| matches!(file.text.line_end(line), Some(b"\n" | b"\r")))
    };
    let pinned = old_pieces.last().map_or(0, |piece| piece.lines.end);
    let mends_ends = has_bare_ends(&old, pinned) && !has_bare_ends(&new, new.text.len());
    if old.text.has_utf8_mark() != new.text.has_utf8_mark() || mends_ends {
        return Err(Invalid::new("Changing its line ends or its UTF-8 mark moves every line."));
    }
    let bytes = new.around(&Layout::new(&old, &old_pieces, &new, &new_pieces).write()?.concat());
    let (written, plain) = (Batch::as_written(&bytes), Batch::parse(&bytes));
    let lines = |file: &Batch| -> Vec<String> {
        file.statements
            .iter()
            .filter(|one| !one.is_blank())
            .map(|one| one.text.trim_end().to_owned())
            .collect()
    };
    match written.statements.len() {
        count if count > MOST_LINES => {
            Err(Invalid::new("It has no more room for detours, and must be tidied."))
        }
        _ if lines(&plain) == lines(&new) && written.runs_like(&new) => Ok(bytes),
        _ => Err(Invalid::new("Its lines cannot be arranged around the commands that may be running.")),
    }
}

struct Layout<'a> {
    running: &'a Batch,
    /// The running file's pieces, down to the last in which DOS may be waiting. What follows is free.
    old: &'a [Piece<'a>],
    left_over: Vec<bool>,
    /// The running file's lines that DOS can reach without starting the board's program.
    before_board: BTreeSet<usize>,
    wanted: &'a Batch,
    new: &'a [Piece<'a>],
    output: Output,
    /// Where DOS must go if it runs on from the last line written.
    next: Option<Target>,
    /// The labels given to wanted pieces that have none.
    added_labels: BTreeMap<usize, String>,
    /// Old labels whose commands are to be copied, with the copies' names.
    copies: Vec<(usize, String)>,
    /// A jump that is all that is left of an old piece, and how many lines had been written with it.
    last_jump: Option<(String, usize)>,
}

impl<'a> Layout<'a> {
    fn new(running: &'a Batch, old: &'a [Piece<'a>], wanted: &'a Batch, new: &'a [Piece<'a>]) -> Self {
        Self {
            running,
            old,
            left_over: running.left_over_lines(),
            before_board: running.reach([0], |_, statement| statement.starts_spitfire()),
            wanted,
            new,
            output: Output { lines: Vec::new(), line_end: running.text.commonest_end() },
            next: Some(Target::Piece(0)),
            added_labels: BTreeMap::new(),
            copies: Vec::new(),
            last_jump: None,
        }
    }

    fn write(mut self) -> Result<Vec<Line>, Invalid> {
        let mut unwritten: BTreeSet<_> = (0..self.new.len()).collect();
        // The first piece that can still follow in the plain file's order, without a header.
        let mut in_order_from = 0;
        for (at, (old, index)) in self.old.iter().zip(pieces::pair(self.old, self.new)).enumerate() {
            let index = index.filter(|index| self.may_follow(*index));
            match index.and_then(|index| Some((index, self.fitted(old, index, at + 1 == self.old.len())?))) {
                Some((index, lines)) => {
                    self.put(index, lines);
                    unwritten.remove(&index);
                    in_order_from = if old.is_moved() { self.new.len() } else { index + 1 };
                }
                None if old.starts_board() => {
                    return Err(Invalid::new("The line that starts SPITFIRE would move."));
                }
                None => self.leave_over(old).ok_or_else(|| no_room(old.lines.start))?,
            }
        }
        let in_order = unwritten.split_off(&in_order_from);
        in_order.into_iter().for_each(|index| self.append(index, false));
        // A ladder goes last, where it can grow.
        let (pinned, free): (Vec<_>, Vec<_>) =
            unwritten.into_iter().partition(|index| self.new.get(*index).is_some_and(Piece::is_pinned));
        pinned.into_iter().for_each(|index| self.append(index, true));
        self.write_copies().ok_or_else(|| no_room(0))?;
        free.into_iter().for_each(|index| self.append(index, true));
        if self.next != Some(Target::Piece(self.new.len())) {
            self.link();
        }
        if self.added_labels.contains_key(&self.new.len()) {
            self.output.push(&format!(":{END_LABEL}"));
        }
        Ok(self.output.lines)
    }

    /// Whether a wanted piece can be written next, without a link above it.
    fn may_follow(&self, index: usize) -> bool {
        match &self.next {
            None => true,
            Some(Target::Piece(next)) => *next == index,
            Some(Target::Label(name)) => self.new.get(index).is_some_and(|piece| {
                let mut top = piece.statements.iter().take_while(|one| one.is_inert());
                top.any(|one| one.label() == Some(name))
            }),
        }
    }

    fn append(&mut self, index: usize, is_moved: bool) {
        if !self.may_follow(index) {
            self.link();
        }
        self.put(index, self.lines_of(index, is_moved));
    }

    fn put(&mut self, index: usize, lines: Vec<Line>) {
        self.output.lines.extend(lines);
        self.next = self.new.get(index).is_some_and(Piece::runs_on).then_some(Target::Piece(index + 1));
    }

    /// A wanted piece, below its header if it is moved, and its label if it was given one.
    fn lines_of(&self, index: usize, is_moved: bool) -> Vec<Line> {
        let header = is_moved.then(|| match self.new.get(index + 1).and_then(|next| next.label) {
            Some(label) => format!("{FROM_ABOVE}{label:8}"),
            None => format!("{FROM_END:0$}", FROM_ABOVE.len() + 8),
        });
        let label = self.added_labels.get(&index).map(|name| format!(":{name}"));
        let own = self.new.get(index).into_iter().flat_map(|piece| piece.lines.clone());
        let added = header.into_iter().chain(label).map(|text| self.output.line(&text));
        added.chain(own.map(|line| self.wanted.ended_line(line))).collect()
    }

    /// The byte at which a line of the running file starts, not counting a UTF-8 mark.
    fn start_of(&self, line: usize) -> usize {
        let text = &self.running.text;
        let unended = line > 0 && text.line_end(line - 1) == Some(b"");
        text.offset(line) - text.offset(0) + if unended { self.output.line_end.len() } else { 0 }
    }
}

fn no_room(line: usize) -> Invalid {
    Invalid::new(format!(
        "The commands from line {} on have to move, and there is no room for a GOTO.",
        line + 1
    ))
}
