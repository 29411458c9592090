//! Finding a place for each entry of a list, by adding a row or giving one up.

use std::collections::BTreeSet;

use super::Drawing;
use crate::Invalid;
use crate::spitfire::door_screen::cell::{Cell, Row, has_words};
use crate::spitfire::door_screen::layout::{EntryPlace, List};

impl Drawing<'_> {
    /// The row and column of each of `count` entries, in reading order.
    pub(super) fn slots(&mut self, list: &List, count: usize) -> Result<Vec<(usize, usize)>, Invalid> {
        let layout = self.layout;
        let places = || list.entries.iter().map(|&entry| &layout.places[entry]);
        let own: Vec<_> = places().map(|place| (place.row, place.column)).collect();
        if count == own.len() {
            return Ok(own);
        }
        let mut rows: Vec<_> = own.iter().map(|slot| slot.0).collect::<BTreeSet<_>>().into_iter().collect();
        let columns: BTreeSet<_> = own.iter().map(|slot| slot.1).collect();
        let step = rows.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(1);
        let free = |drawing: &Self, rows: &[usize]| {
            let all = columns.iter().flat_map(|&column| rows.iter().map(move |&row| (row, column)));
            let mut slots: Vec<_> =
                all.filter(|slot| own.contains(slot) || drawing.is_vacant(*slot)).collect();
            if list.runs_across {
                slots.sort_by_key(|slot| rows.iter().position(|row| *row == slot.0));
            }
            slots
        };
        let was_full = free(self, &rows).len() - own.len() < columns.len();
        while free(self, &rows).len() < count {
            let below = places().map(|place| place.rows_below).max().unwrap_or(0);
            self.add_row(&mut rows, &columns, step, below)
                .ok_or_else(|| Invalid::new("It has no room for another row in the same style."))?;
        }
        while count < own.len() && !rows.is_empty() && (was_full || list.runs_across) {
            // A last row that also holds Quit stays, and the one above it goes.
            let wordless = rows.iter().rposition(|&row| !has_words(&layout.bare[row]));
            let index = wordless.filter(|_| columns.len() > 1).unwrap_or(rows.len() - 1);
            let fewer = [&rows[..index], &rows[index + 1..]].concat();
            if free(self, &fewer).len() < count {
                break;
            }
            self.spare.extend(rows[index] + 1 - if index > 0 { step } else { 1 }..=rows[index]);
            rows = fewer;
        }
        Ok(free(self, &rows))
    }

    fn is_vacant(&self, (row, column): (usize, usize)) -> bool {
        let span = &self.layout.columns[column].span;
        let is_taken = |place: &EntryPlace| {
            place.row == row && place.span.start < span.end && span.start < place.span.end
        };
        let first = self.layout.places.iter().find(|place| place.column == column);
        let model = first.map(|place| &self.layout.bare[place.row]);
        let is_like_model = |(cells, model): (&Row, &Row)| {
            span.clone().all(|at| cells[at].glyph == model[at].glyph && !cells[at].is_word())
        };
        !self.layout.places.iter().any(is_taken) && self.rows.get(row).zip(model).is_some_and(is_like_model)
    }

    /// Whether a row has only a frame that runs straight on, so that the picture can lose it or have it twice.
    pub(super) fn is_plain(&self, row: usize) -> bool {
        let bare = &self.layout.frame;
        let agree =
            |(one, other): (&Cell, &Cell)| one.glyph == other.glyph || !one.is_art() && other.is_text();
        let is_alike = |other: &Row| bare[row].iter().zip(other).all(agree);

        let has_twin =
            [row.wrapping_sub(1), row + 1].iter().filter_map(|other| bare.get(*other)).any(is_alike);
        !has_words(&bare[row])
            && self.layout.fixed_spans(row).next().is_none()
            && (has_twin || has_only_sides(&bare[row]))
    }

    /// If a notice or a drawing ends on the list's `last` row, a new row to go under that.
    fn row_under_notice(&self, last: usize) -> Option<Row> {
        let (mut row, below) = (self.layout.frame[last], self.layout.frame.get(last + 1));
        for span in self.layout.fixed_spans(last) {
            // A frame's lower edge is one glyph all along, and runs under the list too.
            let is_edge =
                |below: &Row| below[span.clone()].iter().all(|cell| cell.glyph == below[span.start].glyph);
            let is_footer =
                |below: &Row| self.layout.columns.iter().any(|column| has_words(&below[column.span.clone()]));
            below.is_none_or(|below| is_edge(below) || is_footer(below)).then_some(())?;
            let is_drawn = row[span.clone()].iter().any(Cell::is_art);
            (!is_drawn || below.is_none_or(|below| below[span.start].is_blank())).then_some(())?;
            row[span].iter_mut().for_each(|cell| *cell = cell.blanked());
        }
        (has_only_sides(&row) && self.may_add_rows).then_some(row)
    }

    /// Gives a list one more row: a blank one beside a longer list, else a new one, else any blank one below it.
    fn add_row(
        &mut self,
        rows: &mut Vec<usize>,
        columns: &BTreeSet<usize>,
        step: usize,
        rows_below: usize,
    ) -> Option<()> {
        let height = self.layout.bare.len();
        let last = rows.iter().copied().filter(|row| *row < height).max()?;
        let next = last + rows_below + step;
        let is_blank = next < height && columns.iter().all(|&column| self.is_vacant((next, column)));
        let is_beside_list = self.layout.places.iter().any(|place| place.row == next);
        let model =
            rows.iter().copied().rfind(|&row| self.may_add_rows && row < height && self.is_plain(row));
        // Rows that also hold Quit or Goodbye stay last.
        let is_ours =
            |row| self.layout.places.iter().all(|place| place.row != row || columns.contains(&place.column));
        let has_command =
            |&&row: &&usize| row < height && self.layout.bare[row] != self.layout.frame[row] && is_ours(row);
        let place = rows.len() - rows.iter().rev().take_while(has_command).count();
        let above = rows.get(place).copied().unwrap_or(last + rows_below + 1);
        let model = model.filter(|_| self.is_plain(above.min(last))).map(|row| self.layout.frame[row]);
        let model = model.or_else(|| self.row_under_notice(last).filter(|_| !is_blank && above > last));
        match model.filter(|_| !(is_blank && is_beside_list)) {
            Some(model) => {
                let first = self.rows.len();
                self.rows.extend(std::iter::repeat_n(model, step));
                self.added.extend(std::iter::repeat_n(above, step));
                rows.insert(place, if place < rows.len() { first } else { first + step - 1 });
            }
            None if is_blank => rows.push(next),
            None => return None,
        }
        Some(())
    }
}

/// Whether a row is blank but for the sides of a box.
fn has_only_sides(row: &Row) -> bool {
    row.iter().all(|cell| cell.is_blank() || b"|\xB3\xBA".contains(&cell.glyph))
}
