//! The entry of a door that has left a screen, kept so that it can come back as it was.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::canvas::Canvas;
use super::cell::Cell;
use crate::dos::ansi::Pen;
use crate::dos::cp437;

/// A screen's kept entries, by the door's title.
pub type KeptEntries = BTreeMap<String, KeptEntry>;

/// It is stored with the board's settings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptEntry {
    /// The door's title on the menu when it left.
    pub(super) door: String,
    /// The words over the group that it stood in.
    pub(super) heading: String,
    /// The entry and any rows of description under it, with their ANSI codes.
    pub(super) rows: Vec<String>,
    pub(super) key: usize,
    pub(super) key_span: [usize; 2],
    pub(super) title: [usize; 2],
    pub(super) anchor: usize,
}

impl KeptEntry {
    pub(super) fn write_row(cells: &[Cell]) -> String {
        let (mut text, mut pen) = (String::new(), Pen::PLAIN);
        for cell in cells {
            if std::mem::replace(&mut pen, cell.pen) != cell.pen {
                text += &pen.sequence();
            }
            text += &cp437::decode(&[cell.glyph]);
        }
        text
    }

    pub(super) fn read_rows(&self) -> Option<Vec<Vec<Cell>>> {
        let read = |text: &String| {
            let canvas = Canvas::draw(&cp437::encode(text).ok()?)?;
            let length = canvas.strokes.iter().map(|stroke| stroke.glyphs.len()).sum();
            Some(canvas.rows.first().and_then(|row| row.get(..length)).unwrap_or_default().to_vec())
        };
        self.rows.iter().map(read).collect()
    }

    /// The key with its brackets and the title, if they make sense for an entry of this length.
    pub(super) fn spans(&self, length: usize) -> Option<[Range<usize>; 2]> {
        let [key, title] = [self.key_span, self.title].map(|[start, end]| start..end);
        let are_apart = key.end <= title.start || title.end <= key.start;
        (key.contains(&self.key)
            && !title.is_empty()
            && are_apart
            && key.end.max(title.end).max(self.anchor) <= length)
            .then_some([key, title])
    }
}
