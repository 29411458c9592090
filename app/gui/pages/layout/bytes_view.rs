//! One record's bytes, coloured by field.

use doorwright_formats::cp437;
use doorwright_formats::questions::{Layout, Role, Shape};
use egui::text::LayoutJob;
use egui::{Color32, Label, RichText, TextFormat, TextStyle, Ui, vec2};

use crate::actions::questions::wording;
use crate::gui::{theme, widgets};

const NAME_WIDTH: f32 = 132.0;

pub fn colour(ui: &Ui, role: Role) -> Color32 {
    let colours = theme::colours(ui);
    match role {
        Role::Question => colours.series[0],
        Role::Answer | Role::Right => colours.series[1],
        Role::Category => colours.series[2],
        Role::Choice | Role::Wrong => colours.series[3],
        Role::Alias => colours.series[4],
        _ => colours.muted,
    }
}

/// A line for each field: where it starts, its role, and its bytes.
pub fn show(ui: &mut Ui, layout: &Layout, record: &[u8]) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = theme::SMALL_GAP;
        ui.spacing_mut().interact_size.y = 0.0;
        for ((field, span), number) in layout.fields().iter().zip(layout.spans(record)).zip(1..) {
            let place = if layout.shape() == Shape::Fixed { span.start } else { number };
            let colour = colour(ui, field.role);
            ui.horizontal_top(|ui| {
                let name =
                    RichText::new(format!("{place:>3} {}", field.role.name())).monospace().color(colour);
                ui.allocate_ui(vec2(NAME_WIDTH, 0.0), |ui| {
                    ui.set_width(NAME_WIDTH);
                    ui.label(name);
                });
                ui.add(Label::new(bytes(ui, &record[span], colour, field.storage.is_binary())).wrap());
            });
        }
    });
    widgets::note(ui, "· is a space and _ a zero byte. Other codes are in hex.");
}

/// Bytes as characters, or all in hex.
pub fn bytes(ui: &Ui, bytes: &[u8], colour: Color32, in_hex: bool) -> LayoutJob {
    let show = |byte: &u8| match byte {
        0 => "_".to_owned(),
        b' ' => "·".to_owned(),
        1..0x20 | 0x7F | 0xFF => format!("‹{byte:02X}›"),
        _ => cp437::decode(&[*byte]),
    };
    let text = if in_hex { wording::hex(bytes) } else { bytes.iter().map(show).collect() };
    let format = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), colour);
    let mut job =
        LayoutJob::single_section(text, TextFormat { background: colour.gamma_multiply(0.08), ..format });
    job.wrap.break_anywhere = true;
    job
}
