//! Where a screen's entries stand: the columns, the room in each, and the lists that they form.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::cell::{Cell, Row, WIDTH, has_words, text_of};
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
}

/// Where one entry stands.
pub(super) struct EntryPlace {
    pub row: usize,
    pub column: usize,
    /// Its cells, with its description.
    pub span: Range<usize>,
    /// How many rows of description stand under it.
    pub rows_below: usize,
}

/// Entries that may change places: a whole screen's, or those under one heading.
pub(super) struct List {
    /// In reading order.
    pub entries: Vec<usize>,
    pub runs_across: bool,
}

pub(super) struct Layout {
    pub columns: Vec<Column>,
    /// One for each entry.
    pub places: Vec<EntryPlace>,
    /// The screen with the doors' entries erased.
    pub bare: Vec<Row>,
    /// The screen with every entry erased, Quit and Goodbye too.
    pub frame: Vec<Row>,
}

impl Layout {
    pub fn of(rows: &[Row], entries: &[Entry], others: &[Entry]) -> Self {
        let mut by_key = BTreeMap::<usize, Vec<&Entry>>::new();
        entries.iter().for_each(|entry| by_key.entry(entry.key_column).or_default().push(entry));
        let starts: Vec<_> = by_key.values().map(|members| start_of(rows, members)).collect();
        let start_for = |entry: &Entry| {
            by_key
                .keys()
                .position(|key| *key == entry.key_column)
                .map_or(entry.span().start, |column| starts[column])
        };
        let next_on_row = |entry: &Entry| {
            let beside = entries
                .iter()
                .chain(others)
                .filter(|other| other.row == entry.row && other.key_column > entry.key_column);
            beside.map(start_for).min().unwrap_or(WIDTH).max(entry.span().end)
        };
        let is_flush_right = are_titles_flush_right(entries);
        let columns: Vec<_> = (by_key.values().zip(&starts))
            .map(|(members, &start)| column(rows, members, start, is_flush_right, &next_on_row))
            .collect();
        let place = |entry: &Entry| {
            let column = by_key.keys().position(|key| *key == entry.key_column).unwrap_or(0);
            let Range { start, end } = columns[column].span;
            let end = end.min(next_on_row(entry));
            let last = (start..end).rfind(|&at| !rows[entry.row][at].is_blank()).map_or(0, |last| last + 1);
            let describes = |row: &usize| {
                let first = (start..end).find(|&at| rows[*row][at].is_word());
                let is_entry = |other: &Entry| other.row == *row && (start..end).contains(&other.key_column);
                let indent = entry.title.start + usize::from(!entry.is_key_first())..entry.title.start + 5;
                first.is_some_and(|first| indent.contains(&first))
                    && !entries.iter().chain(others).any(is_entry)
            };
            let rows_below = (entry.row + 1..rows.len()).take_while(describes).count();
            EntryPlace { row: entry.row, column, span: start..last.max(entry.span().end), rows_below }
        };
        let mut places: Vec<_> = entries.iter().map(place).collect();
        // Text under only the last entry of a column is a remark on the whole list.
        if places.iter().filter(|place| place.rows_below > 0).count() * 2 <= places.len() {
            let is_last = |entry: &Entry| {
                entries.iter().all(|other| other.key_column != entry.key_column || other.row <= entry.row)
            };
            places
                .iter_mut()
                .zip(entries)
                .filter(|(_, entry)| is_last(entry))
                .for_each(|(place, _)| place.rows_below = 0);
        }
        let mut bare = rows.to_vec();
        for (place, entry) in places.iter().zip(entries) {
            let row = &mut bare[place.row];
            let paper = row
                .get(place.span.end)
                .filter(|cell| cell.is_blank())
                .unwrap_or(&row[entry.title.start])
                .blanked();
            row[place.span.clone()].iter_mut().filter(|cell| !cell.is_art()).for_each(|cell| *cell = paper);
        }
        let mut frame = bare.clone();
        for other in others {
            frame[other.row][other.span()]
                .iter_mut()
                .filter(|cell| !cell.is_art())
                .for_each(|cell| *cell = cell.blanked());
        }
        Self { columns, places, bare, frame }
    }

    /// The groups within which doors may change places. A heading starts a new group. If any entry has text
    /// that cannot move with it, each entry is a group of its own.
    pub fn lists(&self, entries: &[Entry]) -> Vec<List> {
        let has_text_before = |place: &EntryPlace| {
            let before = self.bare[place.row][..place.span.start].rsplit(Cell::is_art).next();
            before.is_some_and(has_words)
        };
        if self.places.iter().any(|place| place.rows_below > 0 || has_text_before(place) && place.column == 0)
        {
            return self.lone_entries();
        }
        let mut by_row: Vec<_> = (0..entries.len()).collect();
        by_row.sort_by_key(|&entry| (self.places[entry].row, self.places[entry].column));
        let width = self.columns.first().map_or(0, |first| first.span.start)
            ..self.columns.last().map_or(0, |last| last.span.end);
        let is_unbroken = |above: &usize, below: &usize, span: &Range<usize>| {
            let between = self.places[*above].row + 1..self.places[*below].row;
            between.len() <= 1 && between.into_iter().all(|row| !has_words(&self.bare[row][span.clone()]))
        };
        let mut lists = Vec::new();
        for band in by_row.chunk_by(|above, below| is_unbroken(above, below, &width)) {
            let mut down = band.to_vec();
            down.sort_by_key(|&entry| self.places[entry].column);
            let disorder = |order: &[usize]| {
                order.windows(2).filter(|pair| entries[pair[0]].key > entries[pair[1]].key).count()
            };
            let runs_across = disorder(band) < disorder(&down);
            let blocks = down.chunk_by(|above, below| {
                let column = self.places[*above].column;
                column == self.places[*below].column && is_unbroken(above, below, &self.columns[column].span)
            });
            let blocks: Vec<_> = blocks.collect();
            let order = if runs_across { band } else { &down };
            if disorder(order) == 0 && !self.have_own_headings(&blocks) && self.is_grid(&blocks) {
                lists.push(List { entries: order.to_vec(), runs_across });
            } else {
                lists.extend(blocks.iter().map(|block| List { entries: block.to_vec(), runs_across: false }));
            }
        }
        lists
    }

    /// Each entry as a list of its own, so that none moves.
    pub fn lone_entries(&self) -> Vec<List> {
        let mut all: Vec<_> = (0..self.places.len()).collect();
        all.sort_by_key(|&entry| (self.places[entry].row, self.places[entry].column));
        all.into_iter().map(|entry| List { entries: vec![entry], runs_across: false }).collect()
    }

    /// Whether the blocks stand side by side, one to a column.
    fn is_grid(&self, blocks: &[&[usize]]) -> bool {
        let span = |block: &[usize]| &self.columns[self.places[block[0]].column].span;
        blocks.windows(2).all(|pair| span(pair[0]).end <= span(pair[1]).start)
    }

    /// Whether the blocks are headed by different texts, and not by one that runs over them all.
    fn have_own_headings(&self, blocks: &[&[usize]]) -> bool {
        let heading = |block: &&[usize]| {
            let EntryPlace { row, column, .. } = self.places[block[0]];
            let span = self.columns[column].span.clone();
            let above =
                self.bare[row.saturating_sub(3)..row].iter().rfind(|row| has_words(&row[span.clone()]))?;
            let edge = &above[span.start.saturating_sub(4)..span.start];
            let runs_on =
                column > 0 && has_words(edge) && has_words(&above[span.start..(span.start + 4).min(WIDTH)]);
            (!runs_on).then(|| text_of(&above[span]).replace(|one: char| !one.is_alphanumeric(), ""))
        };
        let headings: Option<Vec<_>> = blocks.iter().map(heading).collect();
        headings.is_some_and(|headings| headings.windows(2).any(|pair| pair[0] != pair[1]))
    }
}

/// Whether titles end at the same distance from their keys more often than they start at one.
fn are_titles_flush_right(entries: &[Entry]) -> bool {
    let distances = |edge: fn(&Entry) -> usize| {
        entries.iter().map(|entry| edge(entry).abs_diff(entry.key_column)).collect::<BTreeSet<_>>().len()
    };
    distances(|entry| entry.title.end) < distances(|entry| entry.title.start)
}

/// Where a column starts. A star before some of its entries belongs to them.
fn start_of(rows: &[Row], members: &[&Entry]) -> usize {
    let start = members.iter().map(|entry| entry.span().start).min().unwrap_or(0);
    let is_marked = |&at: &usize| {
        let marked =
            members.iter().filter(|entry| b"*+!\xFB\xFE".contains(&rows[entry.row][at].glyph)).count();
        marked > 0 && marked < members.len()
    };
    (start.saturating_sub(2)..start).find(is_marked).unwrap_or(start)
}

fn column(
    rows: &[Row],
    members: &[&Entry],
    start: usize,
    has_titles_flush_right: bool,
    next_on_row: &dyn Fn(&Entry) -> usize,
) -> Column {
    let widest = members.iter().map(|entry| entry.span().end).max().unwrap_or(start);
    let next = members.iter().map(|entry| next_on_row(entry)).min().unwrap_or(WIDTH).max(widest);
    let top = members.iter().map(|entry| entry.row).min().unwrap_or(0);
    let bottom = members.iter().map(|entry| entry.row).max().unwrap_or(0);
    // A frame of stars or colons is told from a description by going on above or below the entries.
    let is_wall = |&at: &usize| {
        let first = rows[top][at];
        let goes_on = [top.wrapping_sub(1), bottom + 1]
            .iter()
            .filter_map(|row| rows.get(*row))
            .any(|row| !row[at].is_blank() && !row[at].is_word());
        let is_ruled = !first.is_filler()
            && !first.is_word()
            && members.iter().all(|entry| rows[entry.row][at].glyph == first.glyph);
        let leaves_panel = |entry: &&Entry| {
            rows[entry.row][at].is_blank()
                && rows[entry.row][at].pen.paper() != rows[entry.row][at - 1].pen.paper()
                && rows[entry.row][at - 1].is_blank()
        };
        members.iter().any(|entry| rows[entry.row][at].is_art())
            || is_ruled && goes_on
            || members.iter().all(leaves_panel)
    };
    let wall_from = |from: usize| (from..next).find(is_wall).unwrap_or(next);
    let mut end = wall_from(widest);
    // Beyond a rule, words on every row are a table's descriptions. Other text is a panel of its own.
    while end < next {
        let beyond = end + 1..wall_from(end + 1);
        let describes = |entry: &&Entry| {
            let cells = &rows[entry.row][beyond.clone()];
            has_words(cells) && !cells.iter().any(|cell| cell.glyph < b' ' || b":@".contains(&cell.glyph))
        };
        let goes_on = rows
            .get(bottom + 1)
            .is_some_and(|row| has_words(&row[beyond.clone()]) && !has_words(&row[start..end]));
        if members.iter().filter(|entry| describes(entry)).count() * 3 < members.len() * 2 || goes_on {
            break;
        }
        end = beyond.end;
    }
    let anchor = match members.first() {
        Some(entry) if !entry.is_key_first() => entry.key_column - start,
        Some(entry) if has_titles_flush_right => entry.title.end - start,
        _ => 0,
    };
    let margin = if end == next && next < WIDTH { 2 } else { 1 };
    let room = end.saturating_sub(margin).max(widest) - start;
    Column { span: start..end, room, has_titles_flush_right, anchor }
}
