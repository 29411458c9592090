//! One file's way back or forward through a step, around what others have changed since.

use std::sync::Arc;

use super::delta::Delta;
use super::merge::{Keep, Merger};
use super::{Board, BoardPath, Bytes, FileMarks, Refusal};

pub(super) struct FileStep {
    pub path: BoardPath,
    pub delta: Delta,
    marks: Option<FileMarks>,
    /// The version that `delta` starts from, once a change from outside has replaced it.
    pub known_version: Option<Option<Bytes>>,
    /// What Doorwright's own records made of `known_version`, while nobody else has changed the file.
    recorded: Option<Option<Bytes>>,
    /// The clashes that were settled after this step, oldest first.
    pub settled: Vec<Arc<SettledClash>>,
}

/// An outside change that clashed. Taking back the edit that it clashed with must bring it in.
pub(super) struct SettledClash {
    pub base: Option<Bytes>,
    pub theirs: Option<Bytes>,
    /// Whether the file was settled as a whole, and is never merged.
    pub is_whole: bool,
}

/// The bytes and marks that a file is to have.
pub(super) struct Target {
    pub path: BoardPath,
    pub bytes: Option<Bytes>,
    pub marks: Option<FileMarks>,
}

pub(super) struct Destination {
    /// The bytes that the step leads to, without the outside changes made since.
    pub known: Option<Bytes>,
    pub target: Target,
    /// For a file that was settled as a whole: whether the step leads to the disk's version.
    pub is_disks: Option<bool>,
}

impl FileStep {
    /// The step from what `board` holds to `target`.
    pub fn to(board: &Board, Target { path, bytes, marks }: Target) -> Self {
        let delta = Delta::between(board.current(&path).as_ref(), bytes.as_ref());
        Self { path, delta, marks, known_version: None, recorded: None, settled: Vec::new() }
    }

    /// Call before Doorwright's own records give the file these `bytes`.
    pub fn note_record(&mut self, board: &Board, bytes: Option<Bytes>) {
        if self.known_version.is_none() || self.recorded == Some(board.current(&self.path)) {
            self.recorded = Some(bytes);
        }
    }

    pub fn has_changed_outside(&self, board: &Board) -> bool {
        self.known_version.as_ref().is_some_and(|known| *known != board.current(&self.path))
    }

    pub fn destination(&self, board: &Board) -> Result<Destination, Refusal> {
        let refuse = |_| {
            Refusal::at(
                &self.path,
                "This step cannot be undone or redone. The same part of the file has since been changed \
                 outside Doorwright.",
            )
        };
        let (current, merger) = (board.current(&self.path), board.merger(&self.path));
        let mut start = self.known_version.clone().unwrap_or_else(|| current.clone());
        let known = self.delta.apply(start.as_ref());
        let (mut end, mut is_disks) = (known.clone(), None);
        for SettledClash { base, theirs, is_whole } in self.settled.iter().map(Arc::as_ref) {
            let merger = if *is_whole { &Merger::Whole } else { &merger };
            is_disks = is_whole.then_some(end == *base);
            (start, end) = match merger.merge(base, &start, theirs) {
                Ok(start) => (start, merger.merge(base, &end, theirs).map_err(refuse)?),
                // The step starts from the edit that the sysop chose over the disk's.
                Err(_) => [start, end].map(|mine| merger.settle(base, &mine, theirs, Keep::Mine)).into(),
            };
        }
        let bytes = match merger.merge(&start, &end, &current) {
            // The next save makes its records again, so they never stand in the way.
            Err(_) if self.recorded.as_ref() == Some(&current) => end,
            merged => merged.map_err(refuse)?,
        };
        let marks = self.marks.filter(|_| bytes == known);
        Ok(Destination { known, target: Target { path: self.path.clone(), bytes, marks }, is_disks })
    }

    pub fn size(&self) -> usize {
        self.delta.size() + self.known_version.iter().flatten().map(|bytes| bytes.len()).sum::<usize>()
    }
}
