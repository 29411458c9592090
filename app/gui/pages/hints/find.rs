//! Find and replace in the source view.

use std::ops::Range;

use doorwright_formats::dos::cp437;
use doorwright_formats::hints::HintSource;
use doorwright_formats::{DosText, Invalid};
use egui::{Button, Key, Ui};

use super::caret::{self, Caret, TextPosition};
use super::open_source::OpenSource;
use crate::gui::{Cx, Memo, widgets};
use crate::words::count;

#[derive(Default)]
pub struct Find {
    pub is_open: bool,
    wants_focus: bool,
    query: String,
    replacement: String,
    matches_case: bool,
    /// For each byte of the query, the two bytes that match it.
    pattern: Vec<[u8; 2]>,
    found: Memo<(u64, Vec<[u8; 2]>), Vec<TextPosition>>,
}

impl Find {
    pub fn open(&mut self) {
        (self.is_open, self.wants_focus) = (true, true);
    }

    /// The columns of each match in a line.
    pub fn matches<'a>(&'a self, line: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut from = 0;
        std::iter::from_fn(move || {
            let [small, capital] = *self.pattern.first().filter(|_| self.is_open)?;
            let fits = |start: &usize| {
                let candidate = line.get(*start..start + self.pattern.len());
                candidate.is_some_and(|bytes| {
                    bytes.iter().zip(&self.pattern).all(|(byte, either)| either.contains(byte))
                })
            };
            let start =
                memchr::memchr2_iter(small, capital, line.get(from..)?).map(|at| from + at).find(fits)?;
            from = start + self.pattern.len();
            Some(start..from)
        })
    }

    /// Shows the bar, or the button that opens it. Returns a match for the editor to select.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        open: &mut OpenSource,
        caret: Caret,
    ) -> Option<Caret> {
        if !self.is_open {
            if ui.button("Find and replace").on_hover_text("Ctrl-F").clicked() {
                self.open();
            }
            return None;
        }
        let (start, end) = caret.span(open.file.source.lines());
        let width = (ui.available_width() - 340.0).max(80.0);
        let next = ui.horizontal(|ui| {
            self.find_row(ui, width, cx.board.revision_of(&open.file.path), open, (start, end))
        });
        let replaced = ui.horizontal(|ui| self.replace_row(ui, cx, width, open, caret));
        let selected = |spot: TextPosition| Caret {
            anchor: spot,
            head: TextPosition { column: spot.column + self.pattern.len(), ..spot },
        };
        next.inner.or(replaced.inner).map(selected)
    }

    fn find_row(
        &mut self,
        ui: &mut Ui,
        width: f32,
        revision: u64,
        open: &OpenSource,
        (start, end): (TextPosition, TextPosition),
    ) -> Option<TextPosition> {
        let typed =
            ui.add(widgets::hinted_box(&mut self.query, "Find").desired_width(width)).accessible_name("Find");
        let (enter, escape, shift) = ui.input(|input| {
            (input.key_pressed(Key::Enter), input.key_pressed(Key::Escape), input.modifiers.shift)
        });
        let entered = typed.lost_focus() && enter;
        if std::mem::take(&mut self.wants_focus) || entered {
            typed.request_focus();
        }
        let back = ui.button("↑").on_hover_text("Shift-Enter").accessible_name("Previous match").clicked()
            || (entered && shift);
        let forward =
            ui.button("↓").on_hover_text("Enter").accessible_name("Next match").clicked() || entered;
        let case = ui.add(Button::new("Aa").selected(self.matches_case)).on_hover_text("Match case");
        self.matches_case ^= case.accessible_name("Match case").clicked();
        self.is_open =
            !(ui.button("Close").accessible_name("Close find").clicked() || (typed.lost_focus() && escape));
        self.pattern = pattern(&self.query, self.matches_case);
        let mut memo = std::mem::take(&mut self.found);
        let found = memo.get((revision, self.pattern.clone()), || self.all(open.file.source.lines()));
        self.found = memo;
        if !self.query.is_empty() {
            let at = found
                .binary_search(&start)
                .map_or_else(|_| String::new(), |index| format!("{} of ", index + 1));
            widgets::note(
                ui,
                if found.is_empty() { "No match".to_owned() } else { format!("{at}{}", found.len()) },
            );
        }
        match (back, forward, typed.changed()) {
            (true, ..) => found.iter().rfind(|spot| **spot < start).or(found.last()).copied(),
            (_, true, _) => first_from(&found, end),
            (.., true) => first_from(&found, start),
            _ => None,
        }
    }

    fn replace_row(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        width: f32,
        open: &mut OpenSource,
        mut caret: Caret,
    ) -> Option<TextPosition> {
        ui.add(widgets::hinted_box(&mut self.replacement, "Replace with").desired_width(width))
            .accessible_name("Replace with");
        let (one, all) = (ui.button("Replace").clicked(), ui.button("Replace all").clicked());
        if all {
            let matches = self.all(open.file.source.lines()).len();
            let description = format!("Replaced \"{}\" in {}", self.query, count(matches, "place"));
            cx.apply(open.change(|file| file.edit(description, |source| self.replace_all(source))));
        } else if one {
            let (start, end) = caret.span(open.file.source.lines());
            let is_match =
                |found: Range<usize>| start.line == end.line && found == (start.column..end.column);
            if self.matches(caret::line(open.file.source.lines(), start.line)).any(is_match) {
                let description = format!("Replaced \"{}\"", self.query);
                cx.apply(open.change(|file| {
                    file.edit(description, |source| caret.replace(source, &self.replacement))
                }));
            }
            return first_from(&self.all(open.file.source.lines()), caret.head);
        }
        None
    }

    fn all(&self, text: &DosText) -> Vec<TextPosition> {
        let in_line = |line| {
            self.matches(caret::line(text, line)).map(move |found| TextPosition { line, column: found.start })
        };
        (0..text.len()).flat_map(in_line).collect()
    }

    fn replace_all(&self, source: &mut HintSource) -> Result<(), Invalid> {
        let replacement = cp437::encode(&self.replacement)?;
        let replaced = |line| {
            let old = caret::line(source.lines(), line);
            let mut new = old.to_vec();
            for found in self.matches(old).collect::<Vec<_>>().into_iter().rev() {
                new.splice(found, replacement.iter().copied());
            }
            cp437::decode(&new)
        };
        let lines: Vec<_> = (0..source.lines().len()).map(replaced).collect();
        source.replace_lines(0..lines.len(), &lines)
    }
}

fn first_from(found: &[TextPosition], from: TextPosition) -> Option<TextPosition> {
    found.iter().find(|spot| **spot >= from).or(found.first()).copied()
}

/// Empty if the query has a character that no DOS file can hold.
fn pattern(query: &str, matches_case: bool) -> Vec<[u8; 2]> {
    let either = |typed: char| {
        let mut cases =
            typed.to_lowercase().take(1).chain(typed.to_uppercase().take(1)).filter(|_| !matches_case);
        let byte = cp437::encode_char(typed)?;
        Some([byte, cases.find(|other| *other != typed).and_then(cp437::encode_char).unwrap_or(byte)])
    };
    query.chars().map(either).collect::<Option<_>>().unwrap_or_default()
}
