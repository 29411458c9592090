//! Where a screen's entries stand: their columns, and the lists that they form.

use std::collections::BTreeMap;
use std::ops::Range;

use super::beside::Owner;
use super::cell::{Row, WIDTH, has_words, text_of};
use super::column::{Column, are_titles_flush_right, column, start_of};
use super::entries::Entry;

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
        let column_of = |entry: &Entry| by_key.keys().position(|key| *key == entry.key_column);
        let start_for = |entry: &Entry| column_of(entry).map_or(entry.span().start, |column| starts[column]);
        let on_row = |row: usize| entries.iter().chain(others).filter(move |other| other.row == row);
        let next_on_row = |entry: &Entry| {
            let beside = on_row(entry.row).filter(|other| other.key_column > entry.key_column);
            beside.map(start_for).min().unwrap_or(WIDTH).max(entry.span().end)
        };
        let is_flush_right = are_titles_flush_right(entries);
        let is_first_on_row =
            |entry: &&Entry| on_row(entry.row).all(|other| other.key_column >= entry.key_column);
        let columns: Vec<_> = (by_key.values().zip(&starts))
            .map(|(members, &start)| {
                let is_first = members.iter().all(is_first_on_row);
                column(rows, members, (start, is_first), is_flush_right, &next_on_row)
            })
            .collect();
        let place = |entry: &Entry| {
            let column = column_of(entry).unwrap_or(0);
            let Range { start, end } = columns[column].span;
            let end = end.min(next_on_row(entry));
            let last = (start..end).rfind(|&at| !rows[entry.row][at].is_blank()).map_or(0, |last| last + 1);
            let describes = |row: &usize| {
                let first = (start..end).find(|&at| rows[*row][at].is_word());
                let is_entry = |other: &Entry| (start..end).contains(&other.key_column);
                let indent = entry.title.start + usize::from(!entry.is_key_first())..entry.title.start + 5;
                first.is_some_and(|first| indent.contains(&first)) && !on_row(*row).any(is_entry)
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
            let last = places.iter_mut().zip(entries).filter(|(_, entry)| is_last(entry));
            last.for_each(|(place, _)| place.rows_below = 0);
        }
        let mut bare = rows.to_vec();
        for (place, entry) in places.iter().zip(entries) {
            let row = &mut bare[place.row];
            let after = row.get(place.span.end).filter(|cell| cell.is_blank());
            let paper = after.unwrap_or(&row[entry.title.start]).blanked();
            row[place.span.clone()].iter_mut().filter(|cell| !cell.is_art()).for_each(|cell| *cell = paper);
        }
        let mut frame = bare.clone();
        for other in others {
            let cells = frame[other.row][other.span()].iter_mut();
            cells.filter(|cell| !cell.is_art()).for_each(|cell| *cell = cell.blanked());
        }
        Self { columns, places, bare, frame }
    }

    /// Whether a row has text beside a column, of which it is not known whether it belongs to a door.
    pub(crate) fn has_doubtful_text(&self, row: usize) -> bool {
        let mut texts = self.columns.iter().flat_map(|column| &column.fixed_texts);
        texts.any(|text| {
            text.owner == Owner::Unsure
                && self.bare[row][text.span.clone()].iter().any(|cell| !cell.is_blank())
        })
    }

    /// The columns of the screen in which a notice or a drawing stands on this row.
    pub(crate) fn fixed_spans(&self, row: usize) -> impl Iterator<Item = Range<usize>> {
        let spans = self.columns.iter().flat_map(|column| &column.fixed_texts).map(|text| text.span.clone());
        spans.filter(move |span| {
            let has_text = |row: usize| self.bare.get(row).is_some_and(|row| has_words(&row[span.clone()]));
            let is_blank_line = has_text(row.wrapping_sub(1)) && has_text(row + 1);
            is_blank_line || self.bare[row][span.clone()].iter().any(|cell| !cell.is_blank())
        })
    }

    /// The nearest words over an entry that are no entry's.
    pub fn heading(&self, entry: usize) -> String {
        let EntryPlace { row, column, .. } = self.places[entry];
        let mut above = self.bare[..row].iter().map(|row| &row[self.columns[column].span.clone()]);
        let heading = above.rfind(|cells| has_words(cells)).map(text_of).unwrap_or_default();
        heading.trim_matches(|one: char| !one.is_alphanumeric()).to_owned()
    }

    /// The groups within which doors may change places. A heading starts a new group. If any entry has text
    /// that cannot move with it, each entry is a group of its own.
    pub fn lists(&self, entries: &[Entry]) -> Vec<List> {
        if self.places.iter().any(|place| place.rows_below > 0 || self.has_doubtful_text(place.row)) {
            return self.lone_entries();
        }
        let by_row = self.by_row();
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
    pub(crate) fn lone_entries(&self) -> Vec<List> {
        self.by_row().into_iter().map(|entry| List { entries: vec![entry], runs_across: false }).collect()
    }

    fn by_row(&self) -> Vec<usize> {
        let mut all: Vec<_> = (0..self.places.len()).collect();
        all.sort_by_key(|&entry| (self.places[entry].row, self.places[entry].column));
        all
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
