//! A DOS screen to look at, shrunk if the room is narrow.

use std::sync::Arc;

use egui::{Color32, ColorImage, Image, Response, TextureHandle, TextureOptions, Ui};

use crate::screen::{Blink, PALETTE, Screen};

/// `name` is the accessible name, and must be unique within its `Ui`.
pub fn screen_picture(ui: &mut Ui, name: &str, screen: &Screen) -> Response {
    let id = ui.scope_id().with(("screen picture", name));
    let kept = ui.data(|data| data.get_temp::<Arc<(Screen, TextureHandle)>>(id));
    let drawn = kept.filter(|drawn| drawn.0 == *screen).unwrap_or_else(|| {
        let image = screen_image(screen);
        let options =
            TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
        Arc::new((screen.clone(), ui.ctx().load_texture("screen picture", image, options)))
    });
    ui.data_mut(|data| data.insert_temp(id, drawn.clone()));
    let size = drawn.1.resolution_vec2();
    // A pixel or two of the margin is a smaller loss than sharpness.
    let scale = if size.x <= ui.available_width() + 2.0 { 1.0 } else { ui.available_width() / size.x };
    let picture = ui.add(Image::new((drawn.1.id(), size * scale)).alt_text(name));
    ui.ctx().accesskit_node_builder(picture.id, |node| node.set_value(screen.text()));
    picture
}

pub fn screen_image(screen: &Screen) -> ColorImage {
    let colours = PALETTE.map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
    ColorImage::new(screen.pixel_size(), screen.pixels(&colours, Blink::Lit))
}
