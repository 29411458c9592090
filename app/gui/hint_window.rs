//! `hints show`: the popup alone in a small window, to keep beside a game.

use doorwright_formats::hints::HintSource;
use egui::{CentralPanel, Color32, Frame, Ui, ViewportBuilder, vec2};

use super::preview::{ScreenView, now};
use super::theme;
use crate::board::Refusal;
use crate::games::hints::simulation::Popup;
use crate::screen::CELL_SIZE;
use crate::simulation::{PopupOptions, Simulation};

pub struct HintWindow {
    popup: Popup,
    view: ScreenView,
}

impl HintWindow {
    pub fn new(source: HintSource, black_and_white: bool) -> Self {
        Self {
            popup: Popup::alone(source, PopupOptions { black_and_white, ..PopupOptions::default() }),
            view: ScreenView::default(),
        }
    }

    /// Runs the window until it is closed.
    pub fn run(self, title: &str, on_top: bool) -> Result<(), Refusal> {
        let [width, height] = CELL_SIZE;
        let size = vec2((Popup::AREA.width * width) as f32, (Popup::AREA.height * height) as f32);
        let size = size + egui::Vec2::splat(2.0 * theme::GAP);
        let viewport = ViewportBuilder::default()
            .with_title(format!("{title} - hints"))
            .with_inner_size(size)
            .with_min_inner_size(size);
        let viewport = if on_top { viewport.with_always_on_top() } else { viewport };
        super::run_native(viewport, None, |ctx| {
            theme::install(ctx);
            Box::new(self)
        })
    }
}

impl eframe::App for HintWindow {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        for key in self.view.typed(ui.ctx()) {
            self.popup.key(key, now(ui.ctx()));
        }
        CentralPanel::default().frame(Frame::new().fill(Color32::BLACK)).show(ui, |ui| {
            let (screen, room) = (self.popup.screen().part(Popup::AREA), ui.max_rect());
            let place =
                egui::Rect::from_center_size(room.center(), ScreenView::size(ui.ctx(), &screen, room.size()));
            let shown = ui.scope_builder(egui::UiBuilder::new().max_rect(place), |ui| {
                self.view.show(ui, &screen, false, room.size())
            });
            if !shown.inner.has_focus() && ui.input(|input| input.focused) {
                shown.inner.request_focus();
                ui.ctx().request_repaint();
            }
        });
    }
}
