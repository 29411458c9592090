//! Finding the keys on a screen, the title beside each, and the door that it names.

use std::cmp::Reverse;
use std::ops::Range;

use super::cell::{Cell, Row, WIDTH, text_of};
use super::titles::{Likeness, Words};
use crate::spitfire::menu::{Letter, Menu};

const OPENERS: &[u8] = b"<[({\xAE";
const CLOSERS: &[u8] = b">])}\xAF";
/// More lone letters than any menu has.
const MOST_KEYS: usize = 200;
/// Words of the entries that are no doors.
const COMMANDS: &[&str] =
    &["quit", "goodbye", "logoff", "exit", "return", "menu", "help", "expert", "xpert", "page"];
const VACANCIES: &[&str] = &["empty", "soon", "unused", "vacant", "reserved", "available"];

/// A key and the title beside it.
#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub row: usize,
    pub key: char,
    pub key_column: usize,
    /// The key with its brackets.
    pub key_span: Range<usize>,
    pub title: Range<usize>,
    pub text: String,
    /// The door's place in the menu.
    pub door: Option<usize>,
    /// `None` where only its letter tells the door.
    pub likeness: Option<Likeness>,
}

impl Entry {
    pub fn letter(&self) -> Option<Letter> {
        Letter::from_char(self.key)
    }

    pub(crate) fn is_key_first(&self) -> bool {
        self.key_column < self.title.start
    }

    pub fn span(&self) -> Range<usize> {
        self.key_span.start.min(self.title.start)..self.key_span.end.max(self.title.end)
    }

    /// Whether it is something like Quit, or a place that is kept for a later door.
    pub(crate) fn is_no_door(&self) -> bool {
        let words = Words::of(&self.text);
        self.letter().is_none()
            || self.door.is_none() && (words.has_any(COMMANDS) || words.has_any(VACANCIES))
    }
}

#[derive(Clone)]
struct Key {
    row: usize,
    column: usize,
    span: Range<usize>,
    /// The glyphs that end its span: its brackets, or `k` for the letter itself.
    style: (u8, u8),
    follows_text: bool,
}

/// Every entry of the screen, from left to right and top to bottom.
pub(super) fn find(rows: &[Row], menu: &Menu) -> Vec<Entry> {
    let keys: Vec<_> = (rows.iter().enumerate())
        .flat_map(|(row, cells)| (0..WIDTH).filter_map(move |column| key_at(cells, row, column)))
        .collect();
    if keys.len() > MOST_KEYS {
        return Vec::new();
    }
    let titles: Vec<_> = menu.doors().iter().map(|door| Words::of(&door.title)).collect();
    let mut styles: Vec<_> = keys.iter().map(|key| key.style).collect();
    styles.sort_unstable();
    styles.dedup();
    let read = |styles: &[(u8, u8)], key_first| {
        let is_quit = |key: &Key| key.span.len() > 1 && b"QG".contains(&rows[key.row][key.column].glyph);
        let chosen = keys.iter().filter(|key| styles.contains(&key.style) || is_quit(key));
        read_titles(rows, &listed(chosen.collect(), key_first), key_first, &titles)
    };
    let named = |entries: &[Entry]| entries.iter().filter(|entry| entry.door.is_some()).count();
    // All titles are on one side of their keys. The side and the style that name most doors are the screen's.
    let readings = styles.iter().flat_map(|&style| [false, true].map(|key_first| (vec![style], key_first)));
    let readings = readings.map(|(used, key_first)| (read(&used, key_first), used, key_first));
    let Some((mut best, mut used, key_first)) = readings.max_by_key(|(entries, ..)| named(entries)) else {
        return Vec::new();
    };
    // Doors that somebody added later may have other brackets.
    for style in styles.into_iter().filter(|style| *style != (b'k', b'k')) {
        let more = [&used[..], &[style]].concat();
        let entries = if used.contains(&style) { continue } else { read(&more, key_first) };
        if named(&entries) > named(&best) {
            (best, used) = (entries, more);
        }
    }
    best
}

fn key_at(cells: &Row, row: usize, column: usize) -> Option<Key> {
    let at = |offset: isize| {
        column.checked_add_signed(offset).and_then(|at| cells.get(at)).unwrap_or(&Cell::BLANK)
    };
    let joins =
        |side: isize| at(side).is_word() || b"'-./&".contains(&at(side).glyph) && at(side * 2).is_word();
    if !at(0).glyph.is_ascii_alphabetic() || joins(-1) || joins(1) && at(1).glyph != b'-' {
        return None;
    }
    let is_bracketed = |by: isize| OPENERS.contains(&at(-by).glyph) && CLOSERS.contains(&at(by).glyph);
    let is_padded = at(-1).is_blank() && at(1).is_blank();
    let is_mark =
        |side: isize| !at(side).is_blank() && !at(side).is_art() && at(side).glyph != at(side * 2).glyph;
    let (left, right): (isize, isize) = match () {
        () if is_bracketed(1) => (1, 1),
        () if is_padded && is_bracketed(2) => (2, 2),
        () if is_mark(1) && at(-1).glyph == at(1).glyph => (1, 1),
        () if is_mark(1) && (CLOSERS.contains(&at(1).glyph) || b".:-".contains(&at(1).glyph)) => (0, 1),
        () => (0, 0),
    };
    // `(L)ord` is a word, but `(Q)uit` must be known so that it is left alone.
    let is_door_key = at(0).glyph.is_ascii_uppercase() && !b"QG".contains(&at(0).glyph);
    if right > 0 && at(right + 1).glyph.is_ascii_lowercase() && is_door_key {
        return None;
    }
    let glyph = |offset: isize| if offset == 0 { b'k' } else { at(offset).glyph };
    let is_leader = at(-left - 2).is_filler() && at(-left - 3).is_filler();
    let follows_text = at(-left - 1).is_word()
        || (at(-left - 2).is_word() || b",:!?.".contains(&at(-left - 2).glyph) && at(-left - 3).is_word())
            && !is_leader;
    let span = column.saturating_sub(left.unsigned_abs())..(column + right.unsigned_abs() + 1).min(WIDTH);
    Some(Key { row, column, span, style: (glyph(-left), glyph(right)), follows_text })
}

/// Leaves out letters that are part of a sentence or a title. Unlike real keys, they do not line up with
/// others.
fn listed(keys: Vec<&Key>, key_first: bool) -> Vec<&Key> {
    let under = |key: &Key| keys.iter().filter(|other| other.column == key.column).count();
    let has_company = |key: &Key| {
        let is_neighbour = |other: &&&Key| other.column == key.column && other.row.abs_diff(key.row) <= 2;
        keys.iter()
            .filter(is_neighbour)
            .any(|other| other.row != key.row && !(key_first && other.follows_text))
    };
    keys.iter().copied().filter(|key| !key.follows_text || has_company(key) || under(key) > 2).collect()
}

fn read_titles(rows: &[Row], keys: &[&Key], key_first: bool, titles: &[Words]) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut claims = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        let cells = &rows[key.row];
        let beside = |index: Option<usize>| keys.get(index?).filter(|other| other.row == key.row);
        let mut found = match key_first {
            true => {
                phrases(cells, key.span.end..beside(Some(index + 1)).map_or(WIDTH, |next| next.span.start))
            }
            false => {
                phrases(cells, beside(index.checked_sub(1)).map_or(0, |last| last.span.end)..key.span.start)
            }
        };
        found.truncate(if key_first { 1 } else { 3 });
        let Some(title) = found.last().cloned() else { continue };
        let shown = char::from(cells[key.column].glyph).to_ascii_uppercase();
        let letter = Letter::from_char(shown);
        for cut in found.iter().flat_map(|phrase| cuts(cells, phrase.clone())).filter(|_| letter.is_some()) {
            let words = Words::of(&text_of(&cells[cut.clone()]));
            for (door, title) in titles.iter().enumerate() {
                let agrees = letter.map(Letter::index) == Some(door);
                let rank = |likeness| (likeness == Likeness::Same, agrees, likeness, cut.len());
                let claim = |likeness| (rank(likeness), entries.len(), door, cut.clone());
                claims.extend(words.likeness(title).map(claim));
            }
        }
        let (text, key_span) = (text_of(&cells[title.clone()]), key.span.clone());
        entries.push(Entry {
            row: key.row,
            key: shown,
            key_column: key.column,
            key_span,
            title,
            text,
            door: None,
            likeness: None,
        });
    }
    // If two entries match a door equally well, the one in the column with more keys gets it.
    let company = |entry: &Entry| keys.iter().filter(|key| key.column == entry.key_column).count();
    claims.sort_by_cached_key(|(rank, entry, ..)| Reverse((*rank, company(&entries[*entry]))));
    for (rank @ (is_same, _, likeness, _), index, door, cut) in &claims {
        let is_free = |door: usize| entries.iter().all(|entry| entry.door != Some(door));
        let has_rival = || {
            claims
                .iter()
                .any(|other| (&other.0, other.1) == (rank, *index) && other.2 != *door && is_free(other.2))
        };
        if entries[*index].door.is_none() && is_free(*door) && (*is_same || !has_rival()) {
            let entry = &mut entries[*index];
            (entry.door, entry.likeness, entry.title) = (Some(*door), Some(*likeness), cut.clone());
            entry.text = text_of(&rows[entry.row][cut.clone()]);
        }
    }
    entries
}

/// The runs of words in part of a row. Two spaces, a leader or a frame end one.
fn phrases(cells: &Row, within: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut from = within.start;
    while let Some(start) = (from..within.end).find(|&column| cells[column].is_word()) {
        let ends = |&column: &usize| {
            let next = cells.get(column + 1).filter(|_| column + 1 < within.end).unwrap_or(&Cell::BLANK);
            let is_dash = cells[column..].iter().map(|cell| cell.glyph).take(3).eq(*b" - ")
                || cells[column].glyph == b'-' && cells.get(column + 2).is_some_and(Cell::is_word);
            let ends_short_word = cells[column].glyph == b'.'
                && next.is_blank()
                && cells.get(column + 2).is_some_and(Cell::is_word);
            match cells[column].is_filler() {
                true => (next.is_filler() || !next.is_text()) && !is_dash && !ends_short_word,
                false => !cells[column].is_text(),
            }
        };
        from = (start..within.end).find(ends).unwrap_or(within.end);
        let last = (start..from).rfind(|&column| !cells[column].is_filler()).unwrap_or(start);
        found.push(start..last + 1);
    }
    found
}

/// The phrase, and each start of it that a description might follow: after punctuation, or in another colour.
fn cuts(cells: &Row, phrase: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let Range { start, end } = phrase;
    let is_cut = move |&column: &usize| {
        let (last, here, next) = (cells[column - 1], cells[column], cells[column + 1]);
        let changes_colour = next.pen != last.pen && next.pen != cells[start].pen;
        !last.is_filler()
            && (here.is_blank() && (!next.is_word() || changes_colour) || b":,".contains(&here.glyph))
    };
    (start + 1..end - 1).filter(is_cut).chain([end]).map(move |end| start..end)
}
