//! The editor's row for finding and replacing text, in any case.

use std::ops::Range;

use egui::{Button, Id, Key, Ui};

use crate::board::BoardPath;
use crate::gui::{Cx, widgets};
use crate::plain_text;
use crate::words::count;

const BOX_WIDTH: f32 = 128.0;

#[derive(Clone, Default)]
pub(super) struct TextSearch {
    is_open: bool,
    wanted: String,
    replacement: String,
    /// The current match is the first from this byte on.
    from: usize,
}

pub(super) struct TextMatch {
    bytes: Range<usize>,
    /// From 0.
    pub line: usize,
    pub columns: Range<usize>,
}

impl TextSearch {
    pub fn matches(&self, text: &str) -> Vec<TextMatch> {
        let mut found = Vec::new();
        if !self.is_open || self.wanted.is_empty() {
            return found;
        }
        // Only ASCII changes case, so that every byte keeps its place.
        let (wanted, mut start) = (self.wanted.to_ascii_uppercase(), 0);
        for (line, text) in text.to_ascii_uppercase().split('\n').enumerate() {
            for (at, _) in text.match_indices(&wanted) {
                let column = text.get(..at).map_or(0, |before| before.chars().count());
                let bytes = start + at..start + at + wanted.len();
                found.push(TextMatch { bytes, line, columns: column..column + wanted.chars().count() });
            }
            start += text.len() + 1;
        }
        found
    }

    pub fn current(&self, matches: &[TextMatch]) -> usize {
        matches.iter().position(|found| found.bytes.start >= self.from).unwrap_or(0)
    }

    /// Shows the row. True when the current match should be brought into view.
    pub fn bar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, path: &BoardPath, text: &str, editor: Id) -> bool {
        let row = ui.horizontal_wrapped(|ui| {
            let asked = (!self.is_open && ui.button("Find and replace").clicked()) || cx.take_find();
            self.is_open |= asked;
            if !self.is_open {
                return false;
            }
            let wanted = widgets::hinted_box(&mut self.wanted, "Find").id(editor.with("find"));
            let wanted = ui.add(wanted.desired_width(BOX_WIDTH)).accessible_name("Find");
            let pressed = |key| wanted.lost_focus() && ui.input(|input| input.key_pressed(key));
            let (entered, escaped, backwards) =
                (pressed(Key::Enter), pressed(Key::Escape), ui.input(|input| input.modifiers.shift));
            if asked || entered {
                wanted.request_focus();
            }
            let matches = self.matches(text);
            let stepped = self.step(ui, &matches, entered.then_some(backwards));
            let replaced = self.replace(ui, cx, path, text, &matches);
            if ui.button("Close").accessible_name("Close find").clicked() || escaped {
                self.is_open = false;
                ui.memory_mut(|memory| memory.request_focus(editor));
            }
            match matches.len() {
                _ if self.wanted.is_empty() => {}
                0 => drop(ui.weak("Not found")),
                all => drop(ui.weak(format!("{} of {all}", self.current(&matches) + 1))),
            }
            stepped || replaced || wanted.changed()
        });
        row.inner
    }

    /// `entered` says whether Shift was held, if Enter was pressed.
    fn step(&mut self, ui: &mut Ui, matches: &[TextMatch], entered: Option<bool>) -> bool {
        let mut button = |sign, name| {
            ui.add_enabled(!matches.is_empty(), Button::new(sign))
                .accessible_name(name)
                .on_hover_text(name)
                .clicked()
        };
        let back = button("↑", "Previous match") || entered == Some(true);
        let on = button("↓", "Next match") || entered == Some(false);
        if matches.is_empty() || !(back || on) {
            return false;
        }
        let next = (self.current(matches) + if back { matches.len() - 1 } else { 1 }) % matches.len();
        self.from = matches.get(next).map_or(0, |found| found.bytes.start);
        true
    }

    fn replace(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        path: &BoardPath,
        text: &str,
        matches: &[TextMatch],
    ) -> bool {
        let replacement = widgets::hinted_box(&mut self.replacement, "Replace with").desired_width(BOX_WIDTH);
        ui.add(replacement).accessible_name("Replace with");
        let one = ui.add_enabled(!matches.is_empty(), Button::new("Replace")).clicked();
        let all =
            ui.add_enabled(!matches.is_empty(), Button::new("All")).accessible_name("Replace all").clicked();
        let current = self.current(matches);
        let Some(chosen) = (if all { Some(matches) } else { matches.get(current..=current).filter(|_| one) })
        else {
            return false;
        };
        let mut edited = text.to_owned();
        chosen.iter().rev().for_each(|found| edited.replace_range(found.bytes.clone(), &self.replacement));
        self.from = chosen.first().map_or(0, |found| found.bytes.start + self.replacement.len());
        let description =
            format!("Replaced \"{}\" in {} of {}", self.wanted, count(chosen.len(), "place"), path.name());
        cx.apply(plain_text::set_text(cx.board, path, &edited).map(|change| change.described(description)))
    }
}
