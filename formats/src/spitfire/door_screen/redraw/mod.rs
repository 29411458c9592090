//! Laying the doors out again in the artist's columns, with a row more or less where that is needed.

mod slots;

use std::collections::BTreeSet;

use super::canvas::Canvas;
use super::cell::{Row, has_words};
use super::entries::Entry;
use super::entry_cells::EntryCells;
use super::kept::KeptEntry;
use super::layout::{EntryPlace, Layout, List};
use crate::Invalid;
use crate::dos::cp437;
use crate::spitfire::menu::Letter;

/// An entry that the screen is to have.
#[derive(Debug, Clone)]
pub(super) struct WantedEntry {
    pub letter: Letter,
    /// The entry that shows this door at present.
    pub entry: Option<usize>,
    /// Its title, if the text on the screen has to change.
    pub title: Option<String>,
    /// The entry that it had before it left this screen, and whether its title there still holds.
    pub kept: Option<(KeptEntry, bool)>,
}

pub(super) struct Redrawn {
    pub canvas: Canvas,
    pub remarks: Vec<String>,
    /// Each entry as it was.
    pub old_entries: Vec<KeptEntry>,
}

struct Drawing<'a> {
    entries: &'a [Entry],
    layout: &'a Layout,
    entry_cells: Vec<EntryCells>,
    /// The screen's rows, and then the new ones.
    rows: Vec<Row>,
    /// For each new row, the screen's row that it goes above.
    added: Vec<usize>,
    /// Rows to take out if nothing is drawn on them in the end.
    spare: BTreeSet<usize>,
    may_add_rows: bool,
    remarks: Vec<String>,
}

pub(super) fn redraw(
    canvas: &Canvas,
    entries: &[Entry],
    others: &[Entry],
    wanted: &[WantedEntry],
) -> Result<Redrawn, Invalid> {
    let layout = Layout::of(&canvas.rows, entries, others);
    let copy_from = |(entry, place): (&Entry, &EntryPlace)| {
        EntryCells::copy_from(&canvas.rows[entry.row], entry, place, &layout.columns[place.column])
    };
    let keep = |(index, (entry, place)): (usize, (&Entry, &EntryPlace))| {
        let mut kept = KeptEntry { heading: layout.heading(index), ..copy_from((entry, place)).kept() };
        for row in &canvas.rows[place.row + 1..=place.row + place.rows_below] {
            let cells = &row[layout.columns[place.column].span.clone()];
            let length = cells.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1);
            kept.rows.push(KeptEntry::write_row(&cells[..length]));
        }
        kept
    };
    let attempt = |lists: &[List], may_add_rows| {
        let mut drawing = Drawing {
            entries,
            layout: &layout,
            entry_cells: entries.iter().zip(&layout.places).map(copy_from).collect(),
            rows: layout.bare.clone(),
            added: Vec::new(),
            spare: BTreeSet::new(),
            may_add_rows,
            remarks: Vec::new(),
        };
        drawing.draw_lists(lists, wanted)?;
        let canvas = drawing.write(canvas).ok_or_else(|| {
            Invalid::new("It moves the cursor around in a way that Doorwright cannot safely edit.")
        })?;
        let old_entries = entries.iter().zip(&layout.places).enumerate().map(keep).collect();
        Ok(Redrawn { canvas, remarks: drawing.remarks, old_entries })
    };
    let lists = layout.lists(entries);
    attempt(&lists, true).or_else(|first: Invalid| {
        // Where entries do not fit each other's places, they can still keep their own and change letters.
        let adds = wanted.iter().any(|one| one.entry.is_none());
        if adds { attempt(&lists, false) } else { attempt(&layout.lone_entries(), false) }.map_err(|_| first)
    })
}

impl Drawing<'_> {
    fn draw_lists(&mut self, lists: &[List], wanted: &[WantedEntry]) -> Result<(), Invalid> {
        let list_of = |entry: usize| lists.iter().position(|list| list.entries.contains(&entry));
        let has_headings = lists.len() > 1 && lists.iter().any(|list| list.entries.len() > 1);
        let layout = self.layout;
        let old_group = |one: &WantedEntry| {
            let (kept, _) = one.kept.as_ref().filter(|_| lists.len() > 1)?;
            let is_headed_so = |list: &&List| layout.heading(list.entries[0]) == kept.heading;
            let same: Vec<_> = lists.iter().filter(is_headed_so).collect();
            if let [only] = same[..] { list_of(only.entries[0]) } else { None }
        };
        let has_rows_below =
            |one: &WantedEntry| one.kept.as_ref().is_some_and(|(kept, _)| kept.rows.len() > 1);
        // A new door joins the door before it. Among lone entries it comes last.
        let home = |one: &WantedEntry| match one.entry {
            Some(entry) => list_of(entry),
            None if has_rows_below(one) => None,
            None if old_group(one).is_some() => old_group(one),
            None if has_headings || one.kept.is_some() => {
                let earlier = wanted.iter().filter(|other| other.letter < one.letter);
                earlier.rev().find_map(|other| list_of(other.entry?)).or(Some(0))
            }
            None => lists.len().checked_sub(1),
        };
        for (index, list) in lists.iter().enumerate() {
            let mut members: Vec<_> = wanted.iter().filter(|one| home(one) == Some(index)).collect();
            let is_alphabetical = list.entries.is_sorted_by_key(|&entry| self.entries[entry].key);
            let first = &layout.places[list.entries[0]];
            if !is_alphabetical || first.rows_below > 0 || layout.has_doubtful_text(first.row) {
                members.sort_by_key(|one| {
                    list.entries.iter().position(|entry| Some(*entry) == one.entry).unwrap_or(usize::MAX)
                });
            }
            for new in
                members.iter().filter(|one| one.entry.is_none() && has_headings && old_group(one).is_none())
            {
                let beside = &self.entries[list.entries[0]].text;
                self.remarks.push(format!("Door {} is listed in the same group as {beside}.", new.letter));
            }
            self.draw_list(list, &members)?;
        }
        for one in wanted.iter().filter(|one| has_rows_below(one)) {
            let next = wanted.iter().filter(|other| other.letter > one.letter).find_map(|other| other.entry);
            self.put_back_with_rows_below(one, next).ok_or_else(|| {
                Invalid::new(format!("It has no room for door {} with its description.", one.letter))
            })?;
        }
        Ok(())
    }

    /// Gives a kept entry and its description new rows: above the entry `next`, or else below the last.
    fn put_back_with_rows_below(&mut self, one: &WantedEntry, next: Option<usize>) -> Option<()> {
        let (layout, [column]) = (self.layout, &self.layout.columns[..]) else { return None };
        let last = layout.places.iter().max_by_key(|place| place.row)?;
        let beside = next.map_or(last, |next| &layout.places[next]);
        let above = if next.is_some() { beside.row } else { last.row + last.rows_below + 1 };
        let (kept, _) = one.kept.as_ref().filter(|_| self.is_plain(beside.row))?;
        let first = self.rows.len();
        for cells in kept.read_rows()? {
            let mut row = layout.frame[beside.row];
            row[column.span.clone()].get_mut(..cells.len())?.copy_from_slice(&cells);
            self.rows.push(row);
            self.added.push(above);
        }
        self.rows[first] = layout.frame[beside.row];
        self.draw_entry(one, &self.entry_cells.first()?.restored(kept)?, (first, 0), true).ok()
    }

    fn draw_list(&mut self, list: &List, members: &[&WantedEntry]) -> Result<(), Invalid> {
        let layout = self.layout;
        for &entry in list.entries.iter().filter(|&&entry| members.iter().all(|one| one.entry != Some(entry)))
        {
            if layout.has_doubtful_text(layout.places[entry].row) {
                return Err(Invalid::new(format!(
                    "Doorwright cannot tell whether the text beside {} belongs to that door.",
                    self.entries[entry].text
                )));
            }
            self.erase_rows_below(entry)?;
        }
        let model = self.model(list);
        let colours_stay = self.colours_follow_places(list);
        for (one, (row, column)) in members.iter().zip(self.slots(list, members.len())?) {
            let restored = one.kept.as_ref().and_then(|(kept, _)| self.entry_cells[model].restored(kept));
            let is_restored = restored.is_some();
            let mut strip = one.entry.map_or_else(
                || restored.unwrap_or_else(|| self.entry_cells[model].clone().without_description()),
                |entry| self.entry_cells[entry].clone(),
            );
            let in_column =
                || list.entries.iter().copied().filter(|&entry| layout.places[entry].column == column);
            let former =
                in_column().find(|&entry| layout.places[entry].row == row).or(in_column().next_back());
            if let Some(former) = former.filter(|_| colours_stay) {
                strip.recolour(&self.entry_cells[former]);
            }
            self.draw_entry(one, &strip, (row, column), is_restored)?;
        }
        Ok(())
    }

    fn draw_entry(
        &mut self,
        one: &WantedEntry,
        strip: &EntryCells,
        (row, column): (usize, usize),
        is_restored: bool,
    ) -> Result<(), Invalid> {
        let has_its_title = is_restored && one.kept.as_ref().is_some_and(|(_, holds)| *holds);
        let title = one.title.as_deref().filter(|_| !has_its_title).map(cp437::encode).transpose()?;
        let column = &self.layout.columns[column];
        let (cells, is_cut) = (strip.fitted(one.letter, title.as_deref(), column)).ok_or_else(|| {
            Invalid::new(format!("The entry for door {} does not fit its column.", one.letter))
        })?;
        if is_cut {
            self.remarks.push(format!("The title of door {} is shortened to fit its column.", one.letter));
        }
        self.rows[row][column.span.start..].iter_mut().zip(cells).for_each(|(place, cell)| *place = cell);
        Ok(())
    }

    fn erase_rows_below(&mut self, entry: usize) -> Result<(), Invalid> {
        let places = &self.layout.places;
        let place = &places[entry];
        if place.rows_below > 0
            && places.iter().filter(|other| other.rows_below > 0).count() * 2 <= places.len()
        {
            return Err(Invalid::new(format!(
                "Doorwright cannot tell whether the text under {} belongs to that door.",
                self.entries[entry].text
            )));
        }
        for row in place.row + 1..=place.row + place.rows_below {
            let cells = &mut self.rows[row][self.layout.columns[place.column].span.clone()];
            cells.iter_mut().filter(|cell| !cell.is_art()).for_each(|cell| *cell = cell.blanked());
            self.spare.insert(row);
        }
        Ok(())
    }

    /// The entry whose style a new one copies: in the commonest colours, and without a description if there is one.
    fn model(&self, list: &List) -> usize {
        let alike =
            |strip: &EntryCells| self.entry_cells.iter().filter(|other| other.pens() == strip.pens()).count();
        let rank =
            |&entry: &usize| (alike(&self.entry_cells[entry]), !self.entry_cells[entry].has_description());
        list.entries.iter().copied().max_by_key(rank).unwrap_or(0)
    }

    /// Whether colours make a pattern of columns or stripes. Otherwise each door keeps its own.
    fn colours_follow_places(&self, list: &List) -> bool {
        let look = |&entry: &usize| (&self.layout.places[entry], self.entry_cells[entry].pens());
        let looks: Vec<_> = list.entries.iter().map(look).collect();
        let depend_on = |group: &dyn Fn(usize, usize) -> usize| {
            let groups: Vec<_> =
                looks.iter().map(|(place, pens)| (group(place.row, place.column), pens)).collect();
            let count = groups.iter().map(|(group, _)| group).collect::<BTreeSet<_>>().len();
            count * 2 <= groups.len() + 1
                && groups.iter().all(|one| groups.iter().all(|other| one.0 != other.0 || one.1 == other.1))
        };
        depend_on(&|_, column| column) || depend_on(&|row, _| row) || depend_on(&|row, _| row % 2)
    }

    /// The file that draws these rows.
    fn write(&self, canvas: &Canvas) -> Option<Canvas> {
        let (old, new) = self.rows.split_at(canvas.rows.len());
        let mut canvas = canvas.repainted(old)?;
        for row in (0..=old.len()).rev() {
            if self.spare.contains(&row)
                && !has_words(&old[row])
                && self.layout.fixed_spans(row).next().is_none()
                && (self.is_plain(row) || has_words(&self.layout.bare[row]))
            {
                // A row that cannot be taken out stays, blank.
                canvas = canvas.without_row(row).unwrap_or(canvas);
            }
            for (cells, _) in new.iter().zip(&self.added).rev().filter(|(_, above)| **above == row) {
                canvas = canvas.with_row(row, cells)?;
            }
        }
        Some(canvas)
    }
}
