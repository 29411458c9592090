//! Getting the plain file back from one that was laid out for a running DOS.

use super::marks::{END_LABEL, FROM_ABOVE, LINK};
use crate::dos::batch::Batch;
use crate::dos::batch::flow::{Position, Shell, reaches_next_line};
use crate::dos::batch::statement::{Command, Statement};

impl Batch {
    /// The same file without filler and detours; `None` if it has none.
    pub(in crate::dos::batch) fn without_layout(&self) -> Option<Self> {
        self.statements.iter().find(|one| one.is_mark())?;
        let left_over = self.left_over_lines();
        let is_blank = |line: usize| self.statements.get(line).is_some_and(Statement::is_blank);
        let is_kept = |line: &usize| left_over.get(*line) == Some(&false);
        // A block that was left over between two blank lines takes one of them with it.
        let is_second_blank = |line: usize| {
            let next = (line + 1..left_over.len()).find(is_kept);
            is_blank(line) && next.is_some_and(|next| next > line + 1 && is_blank(next))
        };
        let lines: Vec<_> =
            (0..left_over.len()).filter(is_kept).filter(|line| !is_second_blank(*line)).collect();
        // An edit by hand may have made a header untrue. Then the pieces stay where they are.
        [self.in_plain_order(&lines), lines]
            .into_iter()
            .map(|lines| self.of_own_lines(self.without_detours(lines)))
            .find(|plain| self.runs_like(plain))
    }

    /// Whether both files run the same commands, from the top and whenever the board's program ends.
    pub(super) fn runs_like(&self, other: &Self) -> bool {
        let after_starts = self.starts().zip(other.starts()).map(|(ours, theirs)| (ours + 1, theirs + 1));
        self.starts().count() == other.starts().count()
            && (after_starts.chain([(0, 0)]))
                .all(|(ours, theirs)| self.behaves_like(Position::at(ours), other, Position::at(theirs)))
    }

    /// `lines` with each moved piece put where its header says.
    fn in_plain_order(&self, lines: &[usize]) -> Vec<usize> {
        let (mut home, mut moved, mut is_home) = (Vec::new(), Vec::<(&Statement, Vec<usize>)>::new(), true);
        for (line, statement) in lines.iter().filter_map(|line| Some((*line, self.statements.get(*line)?))) {
            is_home |= statement.label() == Some(END_LABEL);
            match moved.last_mut() {
                _ if statement.is_header() => {
                    moved.push((statement, Vec::new()));
                    is_home = false;
                }
                Some((_, piece)) if !is_home => piece.push(line),
                _ => home.push(line),
            }
        }
        while !moved.is_empty() {
            let named = moved
                .iter()
                .enumerate()
                .find_map(|(index, (header, _))| Some((index, self.place_named_by(header, &home)?)));
            let (_, piece) = moved.remove(named.map_or(0, |(index, _)| index));
            let at = named.map_or_else(|| self.place_without_name(&piece, &home), |(_, at)| at);
            home.splice(at..at, piece);
        }
        home
    }

    fn place_named_by(&self, header: &Statement, home: &[usize]) -> Option<usize> {
        let place_of = |name| home.iter().position(|line| Some(*line) == self.find(name, Shell::Dos));
        let Some(name) = header.text.strip_prefix(FROM_ABOVE) else {
            return Some(place_of(END_LABEL).unwrap_or(home.len()));
        };
        let is_command =
            |line: &usize| self.statements.get(*line).is_some_and(|one| one.command != Command::Nothing);
        Some(home.get(..place_of(name.trim_end())?)?.iter().rposition(is_command).map_or(0, |at| at + 1))
    }

    /// For a piece whose header names a label that has gone: after the link to it, or else the last jump.
    fn place_without_name(&self, piece: &[usize], home: &[usize]) -> usize {
        let last = |wanted: &dyn Fn(&Statement) -> bool| {
            home.iter().rposition(|line| self.statements.get(*line).is_some_and(wanted))
        };
        last(&|one| one.is_link() && self.jump_targets(one).iter().any(|line| piece.contains(line)))
            .or_else(|| last(&|one| !one.is_link() && !reaches_next_line(one)))
            .map_or(home.len(), |at| at + 1)
    }

    /// `lines` without headers, links to the very next line, and our own labels that nothing uses then.
    fn without_detours(&self, lines: Vec<usize>) -> Vec<usize> {
        let all: Vec<_> =
            lines.iter().filter_map(|line| Some((*line, self.statements.get(*line)?))).collect();
        let is_needless = |at: usize, one: &Statement| {
            let mut below = all.iter().skip(at + 1).take_while(|(_, next)| next.is_inert());
            one.is_header() || (one.is_link() && below.any(|(line, _)| self.jump_targets(one).contains(line)))
        };
        let kept: Vec<_> = all
            .iter()
            .enumerate()
            .filter(|(at, (_, one))| !is_needless(*at, one))
            .map(|(_, one)| one)
            .collect();
        let is_used = |label: usize| kept.iter().any(|(_, one)| self.jump_targets(one).contains(&label));
        kept.iter()
            .filter(|(line, one)| !one.is_own_label() || is_used(*line))
            .map(|(line, _)| *line)
            .collect()
    }

    fn of_own_lines(&self, lines: Vec<usize>) -> Self {
        let as_plain = |line: &usize| {
            let bytes = self.ended_line(*line);
            bytes.strip_prefix(LINK.as_bytes()).map(|name| [b"GOTO ", name].concat()).unwrap_or(bytes)
        };
        let bytes = self.around(&lines.iter().flat_map(as_plain).collect::<Vec<_>>());
        Self { written: Some((self.to_bytes(), lines)), ..Self::as_written(&bytes) }
    }

    /// A line's bytes and its end, which a last line gets here if it has none.
    pub(super) fn ended_line(&self, line: usize) -> Vec<u8> {
        let end = self.text.line_end(line).filter(|end| !end.is_empty()).unwrap_or(self.text.commonest_end());
        [self.text.raw_line(line).unwrap_or_default(), end].concat()
    }

    /// A file of other `lines` that starts and ends as this one does.
    pub(super) fn around(&self, lines: &[u8]) -> Vec<u8> {
        let mut text = self.text.clone();
        text.take_lines_of(lines);
        text.to_bytes()
    }
}

/// The plain file, also without the spaces that pad its jumps and labels. DOS may lose its place in it.
pub fn tidy(bytes: &[u8]) -> Vec<u8> {
    let batch = Batch::parse(bytes);
    let mut text = batch.text.clone();
    for (line, statement) in batch.lines().rev() {
        let trimmed = statement.text.trim_end_matches(' ');
        if trimmed != statement.text && statement.label().or(statement.target()).is_some() {
            // The line was read from this file, so DOS can hold it.
            text.set_line(line, trimmed).ok();
        }
    }
    text.to_bytes()
}
