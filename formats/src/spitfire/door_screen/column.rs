//! One column of entries: where it starts and ends, and the room in it.

use std::collections::BTreeSet;
use std::ops::Range;

use super::beside::{Owner, SideText, Surroundings};
use super::cell::{Row, WIDTH, has_words};
use super::entries::Entry;

/// Entries whose keys stand one under the other.
#[derive(Debug, Clone)]
pub(super) struct Column {
    /// From where its entries start to the frame or the next column.
    pub span: Range<usize>,
    /// The most cells that an entry may take, which leaves a margin.
    pub room: usize,
    pub has_titles_flush_right: bool,
    /// Where the keys stand if they are on the right, or where titles end if they are flush right; else 0.
    pub anchor: usize,
    /// What stands beside it and does not move with its doors.
    pub fixed_texts: Vec<SideText>,
}

/// Whether titles end at the same distance from their keys more often than they start at one.
pub(super) fn are_titles_flush_right(entries: &[Entry]) -> bool {
    let distances = |edge: fn(&Entry) -> usize| {
        entries.iter().map(|entry| edge(entry).abs_diff(entry.key_column)).collect::<BTreeSet<_>>().len()
    };
    distances(|entry| entry.title.end) < distances(|entry| entry.title.start)
}

/// Where a column starts. A star before some of its entries belongs to them.
pub(super) fn start_of(rows: &[Row], members: &[&Entry]) -> usize {
    let start = members.iter().map(|entry| entry.span().start).min().unwrap_or(0);
    let is_marked = |&at: &usize| {
        let marked =
            members.iter().filter(|entry| b"*+!\xFB\xFE".contains(&rows[entry.row][at].glyph)).count();
        marked > 0 && marked < members.len()
    };
    (start.saturating_sub(2)..start).find(is_marked).unwrap_or(start)
}

pub(super) fn column(
    rows: &[Row],
    members: &[&Entry],
    (mut start, is_first): (usize, bool),
    has_titles_flush_right: bool,
    next_on_row: &dyn Fn(&Entry) -> usize,
) -> Column {
    let widest = members.iter().map(|entry| entry.span().end).max().unwrap_or(start);
    let next = members.iter().map(|entry| next_on_row(entry)).min().unwrap_or(WIDTH).max(widest);
    let member_rows: BTreeSet<_> = members.iter().map(|entry| entry.row).collect();
    let around = Surroundings { rows, members: member_rows.into_iter().collect(), list: start..widest };
    let is_wall = |&at: &usize| {
        let leaves_panel = |entry: &&Entry| {
            rows[entry.row][at].is_blank()
                && rows[entry.row][at].pen.paper() != rows[entry.row][at - 1].pen.paper()
                && rows[entry.row][at - 1].is_blank()
        };
        members.iter().any(|entry| rows[entry.row][at].is_art())
            || around.is_rule(at)
            || members.iter().all(leaves_panel)
    };
    // The doors' own texts reach from the list to the first text that is not theirs.
    let mut right = around.side_texts(widest..next);
    let mut fixed_texts = right.split_off(right.iter().take_while(|text| text.owner == Owner::Door).count());
    let limit = fixed_texts.first().map_or(next, |text| text.span.start);
    let end = (right.last().map_or(widest, |text| text.span.end)..limit).find(is_wall).unwrap_or(limit);
    let mut left = around.side_texts(0..if is_first { start } else { 0 });
    while let Some(text) = left.pop_if(|text| text.owner == Owner::Door) {
        match members.iter().any(|entry| has_words(&rows[entry.row][next..])) && !right.is_empty() {
            // What seems to follow these entries may lead those of the next column.
            true => fixed_texts.push(SideText { owner: Owner::Unsure, ..text }),
            false => start = text.span.start,
        }
    }
    fixed_texts.extend(left);
    let anchor = match members.first() {
        Some(entry) if !entry.is_key_first() => entry.key_column - start,
        Some(entry) if has_titles_flush_right => entry.title.end - start,
        _ => 0,
    };
    let margin = if end == next && next < WIDTH { 2 } else { 1 };
    let room = end.saturating_sub(margin).max(widest) - start;
    Column { span: start..end, room, has_titles_flush_right, anchor, fixed_texts }
}
