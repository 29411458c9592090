//! Cutting a file into pieces that stay or move whole, and pairing the old file's with the new one's.

use std::ops::Range;

use super::marks::Wait;
use crate::dos::batch::Batch;
use crate::dos::batch::flow::reaches_next_line;
use crate::dos::batch::statement::{Command, Statement, Test};

/// A label with the comments above it and the lines below it. The top of the file and what follows the
/// board's program are pieces too, and so is what an earlier save left over.
pub(super) struct Piece<'a> {
    pub lines: Range<usize>,
    pub statements: &'a [Statement],
    /// Its first label that is not our own.
    pub label: Option<&'a str>,
    /// Its lines that do some work.
    work: Vec<&'a str>,
    /// Whether the plain file has any of it.
    is_current: bool,
}

impl Batch {
    pub(super) fn pieces(&self) -> Vec<Piece<'_>> {
        let left_over = self.left_over_lines();
        let is_left_over = |line: usize| left_over.get(line) == Some(&true);
        let (mut cuts, mut heading, mut is_begun, mut has_ended) = (vec![0], 0, false, false);
        for (line, one) in self.lines() {
            let cut = match one {
                _ if one.is_header() || one.is_link() => Some(line),
                _ if self.is_first_label(line) && is_begun => Some(heading),
                _ if one.starts_filler() && has_ended => Some(heading),
                _ => None,
            };
            if let Some(cut) = cut {
                cuts.push(cut);
                (is_begun, has_ended) = (false, false);
            }
            let is_filler = is_left_over(line) && one.label().is_none();
            if one.command != Command::Nothing || is_filler {
                heading = line + 1;
            }
            is_begun |= !one.is_inert() || is_filler;
            has_ended |= !reaches_next_line(one) && !one.is_link();
            if one.starts_spitfire() {
                cuts.push(line + 1);
                (is_begun, has_ended) = (false, false);
            }
        }
        cuts.push(self.statements.len());
        let piece = |lines: Range<usize>| {
            let all = self.lines().take(lines.end).skip(lines.start);
            let current =
                all.filter(|(line, one)| !is_left_over(*line) && !one.is_link()).map(|(_, one)| one);
            let work = current.clone().filter(|one| !one.is_inert() && one.target().is_none());
            Some(Piece {
                statements: self.statements.get(lines.clone()).filter(|all| !all.is_empty())?,
                label: (lines.clone().filter(|line| self.is_first_label(*line)))
                    .filter_map(|line| self.statements.get(line).filter(|one| !one.is_own_label()))
                    .find_map(Statement::label),
                work: work.map(|one| one.text.as_str()).collect(),
                is_current: current.clone().any(|one| one.command != Command::Nothing && !one.is_own_label()),
                lines,
            })
        };
        cuts.iter().zip(cuts.iter().skip(1)).filter_map(|(start, end)| piece(*start..*end)).collect()
    }
}

impl Piece<'_> {
    /// Whether DOS can run on from its last line.
    pub(crate) fn runs_on(&self) -> bool {
        self.statements.iter().all(reaches_next_line)
    }

    pub fn starts_board(&self) -> bool {
        self.statements.last().is_some_and(Statement::starts_spitfire)
    }

    pub(crate) fn is_moved(&self) -> bool {
        self.statements.first().is_some_and(Statement::is_header)
    }

    /// Its lines that DOS can reach from its start or from spare room, each with its line in the file.
    pub fn reached(&self) -> impl DoubleEndedIterator<Item = (usize, &Statement)> + Clone {
        let last = self.statements.iter().position(|one| !reaches_next_line(one) && !one.is_link());
        self.lines.clone().zip(self.statements).take(last.map_or(usize::MAX, |last| last + 1))
    }

    /// The first line after which DOS may be waiting for long.
    pub(crate) fn first_wait(&self) -> Option<usize> {
        self.reached().find(|(_, one)| one.wait() == Wait::Long || one.is_spare()).map(|(line, _)| line)
    }

    /// Whether DOS may resume in it. A CLS or the like does not tie down a ladder, which has to grow.
    pub(crate) fn is_pinned(&self) -> bool {
        let mut conditions = self.statements.iter().flat_map(|one| &one.conditions);
        self.first_wait().is_some()
            || (self.reached().any(|(_, one)| one.wait() == Wait::Instant)
                && !conditions.any(|one| matches!(one.test, Test::Errorlevel(_))))
    }

    pub(crate) fn does_the_same_as(&self, other: &Piece<'_>) -> bool {
        self.is_current && self.work == other.work && (!self.work.is_empty() || self.is_named_like(other))
    }

    fn is_named_like(&self, other: &Piece<'_>) -> bool {
        self.is_current && self.label == other.label
    }
}

/// For each old piece, the new one that may take its bytes. Pieces that have not been moved keep their order.
pub(super) fn pair(old: &[Piece<'_>], new: &[Piece<'_>]) -> Vec<Option<usize>> {
    let unmoved = old.iter().position(Piece::is_moved).unwrap_or(old.len());
    let mut pairs = in_order(old.get(..unmoved).unwrap_or_default(), new);
    pairs.resize(old.len(), None);
    for is_alike in [Piece::does_the_same_as, Piece::is_named_like] {
        for (at, piece) in old.iter().enumerate().filter(|(at, piece)| *at < unmoved || piece.is_moved()) {
            let above = pairs.iter().take(at).flatten().last().map_or(0, |index| index + 1);
            let below =
                pairs.iter().take(unmoved).skip(at).flatten().next().map_or(new.len(), |index| *index);
            let is_free = |index: &usize| {
                new.get(*index).is_some_and(|new| is_alike(piece, new)) && !pairs.contains(&Some(*index))
            };
            let found = if piece.is_moved() { 0..new.len() } else { above..below }.find(is_free);
            if let Some(pair) = pairs.get_mut(at) {
                *pair = pair.or(found);
            }
        }
    }
    pairs
}

/// Pairs as many pieces that do the same as can keep their order.
fn in_order(old: &[Piece<'_>], new: &[Piece<'_>]) -> Vec<Option<usize>> {
    // The best chain of pairs of each length: the one that ends at the earliest new piece.
    let mut chains: Vec<Vec<(usize, usize)>> = Vec::new();
    for (at, piece) in old.iter().enumerate() {
        for (index, _) in new.iter().enumerate().rev().filter(|(_, new)| piece.does_the_same_as(new)) {
            let end = |chain: &Vec<(usize, usize)>| chain.last().map_or(0, |(_, end)| *end);
            let length = chains.partition_point(|chain| end(chain) < index);
            if chains.get(length).is_none_or(|chain| end(chain) > index) {
                let shorter = length.checked_sub(1).and_then(|shorter| chains.get(shorter));
                let chain = shorter.into_iter().flatten().copied().chain([(at, index)]).collect();
                chains.splice(length..chains.len().min(length + 1), [chain]);
            }
        }
    }
    let best = chains.pop().unwrap_or_default();
    (0..old.len()).map(|at| best.iter().find(|(old, _)| *old == at).map(|(_, new)| *new)).collect()
}
