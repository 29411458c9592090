//! Three-way merging of two writers' edits to one file.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use doorwright_formats::door_config::Style;
use doorwright_formats::trivia::questions::{Layout, QuestionFile};
use similar::{Algorithm, DiffOp, DiffTag};

use super::door_kinds::ConfigKind;
use super::{Board, BoardPath, Bytes, FileGroup, FileKind, Settings};

/// Past this, a diff gets coarser rather than slower.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// Both writers changed the same place.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Clash;

/// How a file divides into pieces that merge on their own.
pub(super) enum Merger<'a> {
    Lines,
    /// A config, whose lines mean what their number says.
    NumberedLines,
    /// Any other config. Its lines are taken by number unless a writer added or removed some.
    Config,
    /// Lines that are entries of a list.
    List,
    Records(&'a Layout),
    Settings,
    Whole,
}

impl Board {
    pub(super) fn merger(&self, path: &BoardPath) -> Merger<'_> {
        let describes = |config: &&ConfigKind| config.node_of(&path.dos_name()).is_some();
        let described = || self.kind_in(&path.parent())?.configs.iter().find(describes);
        match Merger::of(path, &self.settings) {
            Merger::Lines | Merger::Config
                if self.is_unsaved(path)
                    && described().is_some_and(|config| config.style == Style::Lines) =>
            {
                Merger::NumberedLines
            }
            merger => merger,
        }
    }
}

impl<'a> Merger<'a> {
    pub fn of(path: &BoardPath, settings: &'a Settings) -> Self {
        match FileKind::by_name(path) {
            Some(FileKind::TriviaConfig | FileKind::GuppyConfig) => Self::NumberedLines,
            Some(FileKind::Questions | FileKind::Uploads) => {
                settings.layout_of(path).map_or(Self::Whole, Self::Records)
            }
            Some(FileKind::AppData) => Self::List,
            Some(FileKind::Settings) => Self::Settings,
            Some(FileKind::CompiledHints) => Self::Whole,
            _ if FileGroup::by_name(path) == FileGroup::Config => Self::Config,
            _ => Self::Lines,
        }
    }

    /// `theirs` with the edits that led from `base` to `ours`. `None` is a file that does not exist.
    pub fn merge(
        &self,
        base: &Option<Bytes>,
        ours: &Option<Bytes>,
        theirs: &Option<Bytes>,
    ) -> Result<Option<Bytes>, Clash> {
        if let Some(whole) = pick(base, ours, theirs) {
            return Ok(whole.clone());
        }
        let [base, ours, theirs] = match (self, base, ours, theirs) {
            (_, Some(base), Some(ours), Some(theirs)) => [base, ours, theirs].map(|bytes| bytes.as_slice()),
            // A list that is missing is an empty one, unless the other writer took it away.
            (Self::List | Self::Records(_), .., Some(theirs)) => [slice(base), slice(ours), theirs],
            _ => return Err(Clash),
        };
        let [base_lines, our_lines, their_lines] = [base, ours, theirs].map(|bytes| move || lines(bytes));
        let merged = match self {
            Self::Config
                if [our_lines(), their_lines()].iter().all(|side| side.len() == base_lines().len()) =>
            {
                merge_numbered(&base_lines(), &our_lines(), &their_lines())?.concat()
            }
            Self::Lines | Self::Config => merge_lines(&base_lines(), &our_lines(), &their_lines())?.concat(),
            Self::NumberedLines => merge_numbered(&base_lines(), &our_lines(), &their_lines())?.concat(),
            Self::List => {
                // An editor may leave the last entry without a line end, and the next would run into it.
                let ended = [base, ours, theirs].map(with_last_line_ended);
                let [base, ours, theirs] = ended.each_ref().map(|bytes| lines(bytes));
                merge_list(&base, &ours, &theirs)?.concat()
            }
            Self::Records(layout) => merge_records(layout, [base, ours, theirs])?,
            Self::Settings => {
                let merged = merge_lines(&base_lines(), &our_lines(), &their_lines())?.concat();
                Settings::parse(&merged).map_err(|_| Clash)?;
                merged
            }
            Self::Whole => return Err(Clash),
        };
        Ok(Some(Arc::new(merged)))
    }
}

pub(super) fn slice(bytes: &Option<Bytes>) -> &[u8] {
    bytes.as_deref().map_or(&[], Vec::as_slice)
}

pub(super) fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

/// The bytes of a list with one entry a line, ready for another entry to be added.
pub fn with_last_line_ended(bytes: &[u8]) -> Vec<u8> {
    let is_ended = bytes.last().is_none_or(|last| *last == b'\n');
    [bytes, if is_ended { b"" } else { b"\n" }].concat()
}

pub(super) fn diff_pieces(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DIFF_TIME))
}

/// The side that changed, unless both did and differ.
fn pick<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
    if theirs == base || theirs == ours { Some(ours) } else { (ours == base).then_some(theirs) }
}

/// Pieces of the base, and what one writer put in their place.
#[derive(PartialEq)]
struct Hunk<'a> {
    old: Range<usize>,
    new: &'a [&'a [u8]],
}

impl Hunk<'_> {
    fn overlaps(&self, other: &Self) -> bool {
        self.old.start < other.old.end && other.old.start < self.old.end
    }
}

/// A run of pieces that are each edited in place counts piece by piece.
fn hunks<'a>(base: &[&[u8]], edited: &'a [&'a [u8]]) -> Vec<Hunk<'a>> {
    let mut hunks = Vec::new();
    for (tag, old, new) in diff_pieces(base, edited).iter().map(DiffOp::as_tag_tuple) {
        let new = &edited[new];
        match tag {
            DiffTag::Equal => {}
            DiffTag::Replace if old.len() == new.len() => {
                hunks.extend(old.zip(new.chunks(1)).map(|(at, new)| Hunk { old: at..at + 1, new }));
            }
            _ => hunks.push(Hunk { old, new }),
        }
    }
    hunks
}

fn merge_lines<'a>(
    base: &[&'a [u8]],
    ours: &'a [&[u8]],
    theirs: &'a [&[u8]],
) -> Result<Vec<&'a [u8]>, Clash> {
    let mut all = hunks(base, ours);
    all.extend(hunks(base, theirs));
    all.sort_by_key(|hunk| (hunk.old.start, hunk.old.end));
    all.dedup();
    if all.windows(2).any(|pair| pair[0].overlaps(&pair[1]) || pair[0].old == pair[1].old) {
        return Err(Clash);
    }
    let mut merged = Vec::new();
    let mut done = 0;
    for hunk in all {
        merged.extend(&base[done..hunk.old.start]);
        merged.extend(hunk.new);
        done = hunk.old.end;
    }
    merged.extend(&base[done..]);
    whole_lines(merged)
}

fn merge_numbered<'a>(
    base: &[&'a [u8]],
    ours: &[&'a [u8]],
    theirs: &[&'a [u8]],
) -> Result<Vec<&'a [u8]>, Clash> {
    let line = |index| {
        let [base, ours, theirs] =
            [base, ours, theirs].map(|side| side.get(index).copied().unwrap_or_default());
        pick(base, ours, theirs).ok_or(Clash)
    };
    let mut merged: Vec<_> = (0..ours.len().max(theirs.len())).map(line).collect::<Result<_, _>>()?;
    while merged.pop_if(|line| line.is_empty()).is_some() {}
    whole_lines(merged)
}

/// Refuses a merge in which one writer's unended last line would run into the other's.
fn whole_lines(lines: Vec<&[u8]>) -> Result<Vec<&[u8]>, Clash> {
    if lines.iter().rev().skip(1).all(|line| line.ends_with(b"\n")) { Ok(lines) } else { Err(Clash) }
}

/// Keeps what either writer added, theirs first, and drops what either removed.
/// Only two different edits of one entry clash.
fn merge_list<'a>(base: &[&'a [u8]], ours: &'a [&[u8]], theirs: &'a [&[u8]]) -> Result<Vec<&'a [u8]>, Clash> {
    let (our_hunks, their_hunks) = (hunks(base, ours), hunks(base, theirs));
    let mut removed = vec![false; base.len()];
    let mut their_edits = vec![None; base.len()];
    let mut added = vec![Vec::new(); base.len() + 1];
    let mut added_by_them = HashMap::<&[u8], usize>::new();
    for hunk in &their_hunks {
        removed[hunk.old.clone()].fill(true);
        their_edits[hunk.old.clone()].fill(Some(hunk).filter(|hunk| !hunk.new.is_empty()));
        added[hunk.old.end].extend(hunk.new);
        hunk.new.iter().for_each(|entry| *added_by_them.entry(entry).or_default() += 1);
    }
    for hunk in &our_hunks {
        removed[hunk.old.clone()].fill(true);
        for &entry in hunk.new {
            match added_by_them.get_mut(entry) {
                Some(count @ 1..) => *count -= 1,
                _ if their_edits[hunk.old.clone()].iter().any(Option::is_some) => return Err(Clash),
                _ => added[hunk.old.end].push(entry),
            }
        }
    }
    let kept = base.iter().zip(removed).map(|(entry, removed)| (!removed).then_some(*entry)).chain([None]);
    Ok(added.into_iter().zip(kept).flat_map(|(added, kept)| added.into_iter().chain(kept)).collect())
}

fn merge_records(layout: &Layout, versions: [&[u8]; 3]) -> Result<Vec<u8>, Clash> {
    let [base, ours, theirs] = versions.map(|bytes| QuestionFile::parse(bytes, layout));
    let [base_records, our_records, their_records] =
        [&base, &ours, &theirs].map(|file| file.records().collect::<Vec<_>>());
    let records = merge_list(&base_records, &our_records, &their_records)?;
    // A cut-short last record comes from the writer who changed it, by completing it or setting it aside.
    let tail = pick(base.tail(), ours.tail(), theirs.tail()).ok_or(Clash)?;
    let frame = if tail == theirs.tail() { &theirs } else { &ours };
    frame.rebuild(records).map_err(|_| Clash)
}
