//! The words that a screen has beside or under a door's title.

use std::ops::Range;

use super::DoorScreen;
use super::cell::{Cell, Row, text_of};
use super::correct::is_inert;
use super::layout::Layout;
use crate::Invalid;
use crate::dos::ansi::Pen;
use crate::dos::cp437;
use crate::spitfire::menu::Letter;

/// What stands between a title and a description that hangs on it, such as a dash, is no wider.
const WIDEST_LEAD: usize = 3;

/// One line of a description, which may be empty.
struct Line {
    row: usize,
    text: Range<usize>,
    /// For characters past the end of the text.
    pen: Pen,
    /// What has to be drawn just before it.
    lead: Vec<Cell>,
    /// Whether its row has still to be added.
    is_new_row: bool,
}

impl DoorScreen {
    /// A door's description. It is empty if only its neighbours have one, and `None` if there is no place for one.
    pub fn description(&self, door: Letter) -> Option<String> {
        let lines = self.description_lines(&self.layout(), self.entry_at(door)?);
        let text = |line: &Line| {
            if line.text.is_empty() {
                String::new()
            } else {
                text_of(&self.canvas.rows[line.row][line.text.clone()])
            }
        };
        (!lines.is_empty()).then(|| lines.iter().map(text).collect::<Vec<_>>().join("\n"))
    }

    /// The file with another description for a door, in the colours of the old one.
    pub fn with_description(&self, door: Letter, text: &str) -> Result<Vec<u8>, Invalid> {
        let (layout, no_place) =
            (self.layout(), || Invalid::new("It has no place for this door's description."));
        let entry = self.entry_at(door).ok_or_else(no_place)?;
        let lines = self.description_lines(&layout, entry);
        let wanted: Vec<_> = text.trim().lines().map(str::trim).collect();
        if wanted.len() > lines.len() {
            return Err(Invalid::new(format!(
                "It has no room for line {} of the description.",
                lines.len() + 1
            )));
        }
        if !wanted.iter().all(|line| is_inert(line)) {
            cp437::encode(text)?;
            return Err(Invalid::new("SPITFIRE would mistake part of the description for a display macro."));
        }
        let (mut rows, mut added) = (self.canvas.rows.clone(), None);
        for (index, line) in lines.iter().enumerate() {
            let glyphs = cp437::encode(wanted.get(index).unwrap_or(&""))?;
            let row = match line.is_new_row {
                true if glyphs.is_empty() => continue,
                true => &mut added.insert((line.row, layout.frame[line.row - 1])).1,
                false => &mut rows[line.row],
            };
            let column = &layout.columns[layout.places[entry].column];
            let end = wall(row, line.text.start..column.span.end).map_or(usize::MAX, |wall| wall - 1);
            let room = end.min(column.span.start + column.room).max(line.text.end) - line.text.start;
            if glyphs.len() > room {
                return Err(Invalid::new(format!(
                    "It has room for {room} characters on a line of the description."
                )));
            }
            line.draw(row, &glyphs);
        }
        let canvas = match added {
            Some((row, cells)) => self.canvas.with_row(row, &cells),
            None => self.canvas.repainted(&rows),
        };
        let bytes = canvas
            .ok_or_else(|| Invalid::new("It moves the cursor in a way that Doorwright cannot safely edit."))?
            .bytes;
        // Every description must still move with its door.
        let reads_back = Self::read_confirmed("", &bytes, &self.menu).is_some_and(|new| {
            self.menu.doors().iter().all(|one| {
                let expected =
                    if one.letter == door { Some(wanted.join("\n")) } else { self.description(one.letter) };
                new.shows(one) == self.shows(one)
                    && expected.is_none_or(|text| new.description(one.letter) == Some(text))
            })
        });
        match reads_back {
            true => Ok(bytes),
            false => Err(Invalid::new(
                "With those words, Doorwright could not tell which text belongs to which door.",
            )),
        }
    }

    fn layout(&self) -> Layout {
        Layout::of(&self.canvas.rows, &self.entries, &self.others)
    }

    fn entry_at(&self, door: Letter) -> Option<usize> {
        self.entry_of(self.menu.door(door)?)
    }

    /// An entry's own lines, or else an empty one where its neighbours have theirs.
    fn description_lines(&self, layout: &Layout, entry: usize) -> Vec<Line> {
        let own = self.own_lines(layout, entry);
        if own.is_empty() { Vec::from_iter(self.line_like_others(layout, entry)) } else { own }
    }

    fn own_lines(&self, layout: &Layout, entry: usize) -> Vec<Line> {
        let place = &layout.places[entry];
        let line = |row: usize, within: Range<usize>| {
            let cells = &self.canvas.rows[row];
            let starts = |cell: Cell| cell.is_text() && !cell.is_filler() && !b":,".contains(&cell.glyph);
            let start = within.clone().find(|&at| starts(cells[at]))?;
            let end = wall(cells, start..within.end).unwrap_or(within.end);
            let last = (start..end).rfind(|&at| !cells[at].is_blank())?;
            let (text, pen) = (start..last + 1, cells[last].pen);
            Some(Line { row, text, pen, lead: Vec::new(), is_new_row: false })
        };
        let below = place.row + 1..=place.row + place.rows_below;
        match place.rows_below {
            0 => Vec::from_iter(line(place.row, self.entries[entry].span().end..place.span.end)),
            _ => below.filter_map(|row| line(row, layout.columns[place.column].span.clone())).collect(),
        }
    }

    fn line_like_others(&self, layout: &Layout, entry: usize) -> Option<Line> {
        let (place, title_end) = (&layout.places[entry], self.entries[entry].span().end);
        let neighbours = (0..self.entries.len()).filter(|other| layout.places[*other].column == place.column);
        let mut models =
            neighbours.filter_map(|other| Some((other, self.own_lines(layout, other).into_iter().next()?)));
        let (other, model) = models.next()?;
        let (span, start) = (&layout.columns[place.column].span, model.text.start);
        let empty = |row, start| Line { row, text: start..start, lead: Vec::new(), ..model };
        if model.row > layout.places[other].row {
            let is_free = |cells: &Row| cells[span.clone()].iter().all(Cell::is_blank);
            let is_new_row = !self.canvas.rows.get(place.row + 1).is_some_and(is_free);
            return (!is_new_row || layout.columns.len() == 1)
                .then(|| Line { is_new_row, ..empty(place.row + 1, start) });
        }
        let lead = self.canvas.rows[model.row].get(self.entries[other].span().end..start)?;
        let is_lined_up = models.all(|(_, line)| line.text.start == start);
        match is_lined_up && start > title_end + 1 {
            true => Some(empty(place.row, start)),
            false => (lead.len() <= WIDEST_LEAD && title_end + lead.len() < span.end)
                .then(|| Line { lead: lead.to_vec(), ..empty(place.row, title_end + lead.len()) }),
        }
    }
}

impl Line {
    fn draw(&self, row: &mut Row, glyphs: &[u8]) {
        row[self.text.clone()].iter_mut().for_each(|cell| *cell = cell.blanked());
        for (at, &glyph) in (self.text.start..).zip(glyphs) {
            row[at] = Cell { glyph, pen: if self.text.contains(&at) { row[at].pen } else { self.pen } };
        }
        if !glyphs.is_empty() {
            row[self.text.start - self.lead.len()..self.text.start].copy_from_slice(&self.lead);
        }
    }
}

/// The first part of a frame in these columns.
fn wall(row: &Row, mut within: Range<usize>) -> Option<usize> {
    within.find(|&at| row[at].is_art())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spitfire::menu::Menu;

    fn described(screen: &str, door: char, text: &str) -> Result<(String, String), Invalid> {
        let menu = Menu::parse(b"Darts,10\r\nWord Hunt,10\r\nChess,10\r\nMaze,10\r\n");
        let screen = DoorScreen::read("DOORS.BBS", &cp437::encode(screen).unwrap(), &menu).unwrap();
        let door = Letter::from_char(door).unwrap();
        let new = screen.with_description(door, text)?;
        Ok((screen.description(door).unwrap(), cp437::decode(&new)))
    }

    #[test]
    fn a_description_is_replaced_or_added_where_the_others_stand() {
        let table = "│ A │ Darts     │ \x1B[33mThrow\x1B[0m     │\n│ B │ Word Hunt │ Spell     │\n│ C │ Chess     │ Think     │\n│ D │ Maze      │           │\n";
        let hanging = "[A] Darts - Throw\n[B] Word Hunt - Spell\n[C] Chess - Think\n[D] Maze\n";
        let below =
            "(A) Darts\n    Throw\n(B) Word Hunt\n    Spell\n(C) Chess\n    Think\n(D) Maze\n(Q) Quit\n";
        for (screen, with_maze) in [
            (table, "Maze      │ \x1B[33mWander\x1B[0m    │"),
            (hanging, "Maze - Wander\n"),
            (below, "Maze\n    Wander\n(Q)"),
        ] {
            assert_eq!(
                described(screen, 'A', "Score").unwrap(),
                ("Throw".to_owned(), screen.replace("Throw", "Score"))
            );
            let (old, new) = described(screen, 'D', "Wander").unwrap();
            assert!(old.is_empty() && new.contains(with_maze), "{new}");
        }
        let refusal = |text| described(table, 'B', text).unwrap_err().to_string();
        assert!(refusal("Spell all day").contains("room for 9 characters"));
        assert!(refusal("One\nTwo").contains("line 2"));
        assert!(refusal("@FNAME@").contains("macro"));
    }

    #[test]
    fn a_screen_without_descriptions_offers_none() {
        let screen = "[A] Darts      [C] Chess\n[B] Word Hunt  [D] Maze\n";
        assert!(described(screen, 'A', "Throw").is_err());
    }
}
