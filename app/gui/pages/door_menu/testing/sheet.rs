//! Every door's first screen, side by side.

use egui::{Button, Image, Label, TextureHandle, TextureOptions, Ui, vec2};

use super::{distinct, in_short};
use crate::board::diff::visible;
use crate::doors::test::TestResult;
use crate::gui::{theme, widgets};

use crate::words::node_list;

/// Half of a DOS screen each way.
const PICTURE: egui::Vec2 = vec2(320.0, 200.0);

#[derive(Default)]
pub(super) struct FirstScreens {
    tiles: Option<Vec<Tile>>,
}

struct Tile {
    door: String,
    caption: String,
    /// `None` for a door that works.
    fault: Option<String>,
    picture: TextureHandle,
}

impl FirstScreens {
    /// Gives the door that was picked, and whether the sheet was closed.
    pub fn show(&mut self, ui: &Ui, results: &[TestResult]) -> (Option<String>, bool) {
        let tiles = self.tiles.get_or_insert_with(|| {
            distinct(results).into_iter().map(|(result, nodes)| Tile::new(ui, result, &nodes)).collect()
        });
        let step = PICTURE.x + theme::GAP;
        let columns =
            (((ui.ctx().content_rect().width() - 96.0) / step) as usize).clamp(1, tiles.len().max(2));
        let (mut picked, width) = (None, columns as f32 * step + theme::GAP);
        let is_open = widgets::reading_dialog(ui, "What callers see first", width, |ui| {
            for row in tiles.chunks(columns) {
                ui.horizontal_top(|ui| picked = row.iter().filter(|tile| tile.show(ui)).last().or(picked));
            }
        });
        (picked.map(|tile| tile.door.clone()), !is_open)
    }
}

impl Tile {
    fn new(ui: &Ui, result: &TestResult, nodes: &[u8]) -> Self {
        let image = widgets::screen_image(&result.first_screen().unwrap_or_default());
        let failure = |fault| format!("✕ {} on {}", in_short(fault), node_list(nodes));
        Self {
            door: result.door.clone(),
            caption: format!("{}  {}", result.door, visible(&result.title)),
            fault: result.fault.as_ref().map(failure),
            picture: ui.ctx().load_texture("first screen", image, TextureOptions::LINEAR),
        }
    }

    /// True when it is clicked.
    fn show(&self, ui: &mut Ui) -> bool {
        let tile = ui.vertical(|ui| {
            ui.set_width(PICTURE.x);
            ui.spacing_mut().button_padding = egui::Vec2::ZERO;
            let image = Image::new((self.picture.id(), PICTURE)).alt_text(&self.caption);
            let picture = ui
                .add(Button::image(image).frame(false))
                .accessible_name(format!("First screen of {}", self.caption));
            let fault = |ui: &mut Ui| {
                self.fault.as_ref().map(|fault| ui.colored_label(theme::colours(ui).error, fault))
            };
            widgets::sides(ui, |ui| drop(ui.add(Label::new(&self.caption).truncate())), fault);
            picture.clicked()
        });
        tile.inner
    }
}
