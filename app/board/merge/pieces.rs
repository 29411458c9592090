//! Merging two writers' edits to a row of pieces: lines, entries of a list, or records.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

/// Past this, a diff gets coarser rather than slower.
const DIFF_TIME: Duration = Duration::from_secs(1);
/// How far ahead to look for what a piece has become, among pieces that were added and removed around it.
const LOOK_AHEAD: usize = 16;
/// An entry that keeps this share of its words has been edited, and not exchanged for another.
const ALIKE: f32 = 0.5;

/// Both writers changed the same place.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::board) struct Clash;

/// The sysop's choice in a clash.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Mine,
    Disk,
}

impl Keep {
    pub(super) fn of<T>(self, ours: T, theirs: T) -> T {
        if self == Self::Mine { ours } else { theirs }
    }
}

pub(in crate::board) fn diff_pieces(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DIFF_TIME))
}

/// The side that changed, unless both did and differ.
pub(super) fn pick<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
    if theirs == base || theirs == ours { Some(ours) } else { (ours == base).then_some(theirs) }
}

/// As [`pick`] of the base, ours and theirs, or else the side to `keep`.
pub(super) fn choose<T: PartialEq + Clone>(
    [base, ours, theirs]: [T; 3],
    keep: Option<Keep>,
) -> Result<T, Clash> {
    pick(&base, &ours, &theirs).or(keep.map(|keep| keep.of(&ours, &theirs))).cloned().ok_or(Clash)
}

/// Pieces of the base, and what one writer put in their place.
#[derive(Clone, PartialEq)]
struct Hunk<'a> {
    old: Range<usize>,
    new: &'a [&'a [u8]],
}

impl<'a> Hunk<'a> {
    fn clashes_with(&self, other: &Self) -> bool {
        let overlaps = self.old.start < other.old.end && other.old.start < self.old.end;
        (overlaps || self.old == other.old) && self != other
    }

    /// Whether it clashes with one of the other writer's hunks, which are in order.
    fn clashes_with_any(&self, others: &[Self]) -> bool {
        let near = others.iter().skip(others.partition_point(|other| other.old.end < self.old.start));
        near.take_while(|other| other.old.start <= self.old.end).any(|other| self.clashes_with(other))
    }

    /// The same edit as additions, and as removals and edits of single pieces. An edited piece keeps at `least`
    /// that share of its words.
    fn piece_by_piece(self, base: &[&[u8]], least: f32) -> Vec<Self> {
        if self.old.len() == 1 && self.new.len() == 1 {
            return vec![self];
        }
        let (mut done, mut to_do) = (Vec::new(), vec![self]);
        while let Some(Hunk { old, new }) = to_do.pop() {
            let new_words: Vec<_> = new.iter().take(LOOK_AHEAD).map(|piece| words(piece)).collect();
            let mut best = None::<(f32, usize, usize)>;
            for (at, piece) in old.clone().zip(&base[old.clone()]).take(LOOK_AHEAD) {
                let old_words = words(piece);
                for (index, new_words) in new_words.iter().enumerate() {
                    let shared = 2 * old_words.intersection(new_words).count();
                    let share = shared as f32 / (old_words.len() + new_words.len()).max(1) as f32;
                    if share >= least && best.is_none_or(|(most, ..)| share > most) {
                        best = Some((share, at, index));
                    }
                }
            }
            if let Some((_, at, index)) = best {
                done.push(Hunk { old: at..at + 1, new: &new[index..=index] });
                to_do.push(Hunk { old: old.start..at, new: &new[..index] });
                to_do.push(Hunk { old: at + 1..old.end, new: &new[index + 1..] });
            } else {
                done.extend(old.clone().map(|at| Hunk { old: at..at + 1, new: &[] }));
                done.extend((!new.is_empty()).then_some(Hunk { old: old.end..old.end, new }));
            }
        }
        done.sort_by_key(|hunk| (hunk.old.start, hunk.old.end));
        done
    }
}

fn words(piece: &[u8]) -> HashSet<&[u8]> {
    piece.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect()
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

/// Both writers' hunks, with those that clash taken apart, so that as little as possible of them does.
fn narrowed<'a>(base: &[&[u8]], [ours, theirs]: [Vec<Hunk<'a>>; 2], least: f32) -> [Vec<Hunk<'a>>; 2] {
    [(&ours, &theirs), (&theirs, &ours)].map(|(own, others)| {
        let parts = |hunk: Hunk<'a>| match hunk.clashes_with_any(others) {
            true => hunk.piece_by_piece(base, least),
            false => vec![hunk],
        };
        own.iter().cloned().flat_map(parts).collect()
    })
}

pub(super) fn merge_lines<'a>(
    base: &[&'a [u8]],
    ours: &'a [&[u8]],
    theirs: &'a [&[u8]],
    keep: Option<Keep>,
) -> Result<Vec<&'a [u8]>, Clash> {
    let sides = [hunks(base, ours), hunks(base, theirs)];
    let [ours, theirs] = if keep.is_some() { narrowed(base, sides, 0.0) } else { sides };
    let (kept, other) = keep.unwrap_or(Keep::Mine).of((&ours, &theirs), (&theirs, &ours));
    let (clashing, mut all): (Vec<_>, Vec<_>) = other.iter().partition(|hunk| hunk.clashes_with_any(kept));
    if keep.is_none() && !clashing.is_empty() {
        return Err(Clash);
    }
    all.extend(kept);
    all.sort_by_key(|hunk| (hunk.old.start, hunk.old.end));
    all.dedup();
    let mut merged = Vec::new();
    let mut done = 0;
    for hunk in all {
        merged.extend(base.get(done..hunk.old.start).ok_or(Clash)?);
        merged.extend(hunk.new);
        done = hunk.old.end;
    }
    merged.extend(&base[done..]);
    whole_lines(merged, keep)
}

pub(super) fn merge_numbered<'a>(
    base: &[&'a [u8]],
    ours: &[&'a [u8]],
    theirs: &[&'a [u8]],
    keep: Option<Keep>,
) -> Result<Vec<&'a [u8]>, Clash> {
    let line =
        |index| choose([base, ours, theirs].map(|side| side.get(index).copied().unwrap_or_default()), keep);
    let mut merged: Vec<_> = (0..ours.len().max(theirs.len())).map(line).collect::<Result<_, _>>()?;
    while merged.pop_if(|line| line.is_empty()).is_some() {}
    whole_lines(merged, keep)
}

/// One writer's unended last line must not run into the other's. That is a clash, which a line end settles.
fn whole_lines(mut lines: Vec<&[u8]>, keep: Option<Keep>) -> Result<Vec<&[u8]>, Clash> {
    let unended: Vec<_> = (1..lines.len()).filter(|next| !lines[next - 1].ends_with(b"\n")).collect();
    for next in unended.into_iter().rev() {
        keep.ok_or(Clash)?;
        lines.insert(next, b"\r\n");
    }
    Ok(lines)
}

/// Keeps what either writer added, theirs first, and drops what either removed. An entry that both edited is
/// left to `merge_entry`, which gets the base's, ours and theirs.
pub(super) fn merge_list<'a>(
    base: &[&'a [u8]],
    ours: &'a [&[u8]],
    theirs: &'a [&[u8]],
    merge_entry: impl Fn([&'a [u8]; 3]) -> Result<Cow<'a, [u8]>, Clash>,
) -> Result<Vec<Cow<'a, [u8]>>, Clash> {
    let [our_hunks, their_hunks] = narrowed(base, [hunks(base, ours), hunks(base, theirs)], ALIKE);
    let mut removed = vec![false; base.len()];
    let mut their_edits = HashMap::new();
    let mut added = vec![Vec::<Cow<'_, [u8]>>::new(); base.len() + 1];
    let mut added_by_them = HashMap::<&[u8], usize>::new();
    for hunk in &their_hunks {
        removed[hunk.old.clone()].fill(true);
        if let (1, [entry]) = (hunk.old.len(), hunk.new) {
            their_edits.insert(hunk.old.clone(), (*entry, added[hunk.old.end].len()));
        }
        added[hunk.old.end].extend(hunk.new.iter().map(|entry| Cow::from(*entry)));
        hunk.new.iter().for_each(|entry| *added_by_them.entry(entry).or_default() += 1);
    }
    for hunk in &our_hunks {
        removed[hunk.old.clone()].fill(true);
        for &entry in hunk.new {
            match (added_by_them.get_mut(entry), their_edits.get(&hunk.old)) {
                (Some(count @ 1..), _) => *count -= 1,
                (_, Some(&(theirs, index))) => {
                    added[hunk.old.end][index] = merge_entry([base[hunk.old.start], entry, theirs])?;
                }
                _ => added[hunk.old.end].push(entry.into()),
            }
        }
    }
    let kept = base.iter().zip(removed).map(|(entry, removed)| (!removed).then_some(Cow::from(*entry)));
    Ok(added
        .into_iter()
        .zip(kept.chain([None]))
        .flat_map(|(added, kept)| added.into_iter().chain(kept))
        .collect())
}
