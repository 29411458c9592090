//! A DOS screen as a widget: one unsmoothed texture at a whole scale, which takes the keys when focused.

use egui::emath::GuiRounding;
use egui::{
    Color32, ColorImage, Context, EventFilter, Id, Rect, Response, Role, Sense, Stroke, StrokeKind,
    TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::keys;
use crate::gui::theme;
use crate::screen::{Blink, PALETTE, Screen};
use crate::simulation::Key;

/// Seconds for which VGA shows, and then hides, blinking text.
const BLINK: f64 = 16.0 / 70.0;

#[derive(Default)]
pub struct ScreenView {
    /// `None` for the preview's own.
    name: Option<&'static str>,
    drawn: Option<Drawn>,
}

struct Drawn {
    screen: Screen,
    blink: Blink,
    text: String,
    texture: TextureHandle,
}

impl ScreenView {
    pub fn id() -> Id {
        Id::unique("preview screen")
    }

    /// A screen that can be shown beside the preview's.
    pub fn named(name: &'static str) -> Self {
        Self { name: Some(name), drawn: None }
    }

    fn own_id(&self) -> Id {
        self.name.map_or_else(Self::id, Id::unique)
    }

    /// The keys typed in this frame, if the screen has the focus.
    pub fn typed(&self, ctx: &Context) -> Vec<Key> {
        if ctx.memory(|memory| memory.has_focus(self.own_id())) {
            ctx.input_mut(keys::take)
        } else {
            Vec::new()
        }
    }

    /// The largest size within `room` at which every DOS pixel is a square of whole pixels.
    pub fn size(ctx: &Context, screen: &Screen, room: Vec2) -> Vec2 {
        let [width, height] = screen.pixel_size().map(|pixels| pixels as f32);
        let smallest = vec2(width, height) / ctx.pixels_per_point();
        // A separator may take a point or two of the room that was meant for the screen.
        smallest * ((room + Vec2::splat(2.0)) / smallest).min_elem().floor().max(1.0)
    }

    pub fn show(&mut self, ui: &mut Ui, screen: &Screen, bright_backgrounds: bool, room: Vec2) -> Response {
        let (_, rect) = ui.allocate_space(Self::size(ui.ctx(), screen, room));
        let rect = Rect::from_min_size(rect.min.round_to_pixels(ui.pixels_per_point()), rect.size());
        let response = ui.interact(rect, self.own_id(), Sense::click());
        if response.clicked() {
            response.request_focus();
        }
        // Tab passes through a screen that Tab has reached. After a click or F6 it is a key like any other.
        let tab = response.focused_via() == Some(egui::FocusDirection::None);
        let every_key = EventFilter { tab, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(self.own_id(), every_key));
        if response.gained_focus() {
            // The filter holds only from the frame after this one.
            ui.ctx().request_repaint();
        }

        let blink = match bright_backgrounds {
            true => Blink::BrightBackground,
            false if screen.blinks() && ui.is_rect_visible(rect) => blink_phase(ui.ctx()),
            false => Blink::Lit,
        };
        let (id, name) = (self.own_id(), self.name.unwrap_or("Preview screen"));
        let drawn = self.draw(ui.ctx(), screen, blink);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(drawn.texture.id(), rect, whole, Color32::WHITE);
        let colours = theme::colours(ui);
        let ring = if response.has_focus() {
            Stroke::new(2.0, colours.accent)
        } else {
            Stroke::new(1.0, colours.line)
        };
        let mut painter = ui.painter().clone();
        painter.set_clip_rect(ui.clip_rect().expand(2.0));
        painter.rect_stroke(rect, 0.0, ring, StrokeKind::Outside);
        response.widget_info(|| WidgetInfo::labeled(Role::Terminal, true, name));
        ui.ctx().accesskit_node_builder(id, |node| node.set_value(drawn.text.as_str()));
        response
    }

    fn draw(&mut self, ctx: &Context, screen: &Screen, blink: Blink) -> &Drawn {
        let stale = self.drawn.take_if(|drawn| drawn.screen != *screen || drawn.blink != blink);
        self.drawn.get_or_insert_with(|| {
            let palette = PALETTE.map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
            let image = ColorImage::new(screen.pixel_size(), screen.pixels(&palette, blink));
            let texture = match stale {
                Some(Drawn { mut texture, .. }) => {
                    texture.set(image, TextureOptions::NEAREST);
                    texture
                }
                None => ctx.load_texture("preview screen", image, TextureOptions::NEAREST),
            };
            Drawn { screen: screen.clone(), blink, text: screen.text(), texture }
        })
    }
}

fn blink_phase(ctx: &Context) -> Blink {
    let phases = ctx.input(|input| input.time) / BLINK;
    super::repaint_in(ctx, std::time::Duration::from_secs_f64((1.0 - phases.fract()) * BLINK));
    if phases % 2.0 < 1.0 { Blink::Lit } else { Blink::Dark }
}
