//! One record's bytes, coloured by field.

use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::questions::{Layout, Role, Shape, Storage};
use egui::text::LayoutJob;
use egui::{Color32, RichText, TextFormat, TextStyle, Ui, vec2};

use crate::gui::{theme, widgets};

const NAME_WIDTH: f32 = 128.0;

pub fn colour(ui: &Ui, role: Role) -> Color32 {
    let colours = theme::colours(ui);
    match role {
        Role::Question => colours.series[0],
        Role::Answer | Role::SecondAnswer | Role::Right => colours.series[1],
        Role::Category => colours.series[2],
        Role::Choice | Role::Wrong => colours.series[3],
        Role::Alias => colours.series[4],
        Role::Unknown => colours.muted,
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
            let row = |ui: &mut Ui| {
                let name =
                    RichText::new(format!("{place:>3} {}", field.role.name())).monospace().color(colour);
                ui.allocate_ui(vec2(NAME_WIDTH, 0.0), |ui| {
                    ui.set_width(NAME_WIDTH);
                    ui.label(name);
                });
                ui.label(bytes(ui, &record[span], colour, field.storage));
            };
            if ui.available_width() < 2.5 * NAME_WIDTH {
                ui.vertical(row)
            } else {
                ui.horizontal_top(row)
            };
        }
    });
    widgets::note(ui, "· is a space and _ a zero byte. Other codes are in hex.");
}

/// Bytes as characters, or a number all in hex, in lines that fit the room and break only between two bytes.
pub fn bytes(ui: &Ui, bytes: &[u8], colour: Color32, storage: Storage) -> LayoutJob {
    let font = TextStyle::Monospace.resolve(ui.style());
    let width = ui.painter().layout_no_wrap("0".repeat(10), font.clone(), colour).size().x / 10.0;
    let text = lines(bytes, storage, ((ui.available_width() / width) as usize).saturating_sub(1));
    let format = TextFormat { background: colour.gamma_multiply(0.08), ..TextFormat::simple(font, colour) };
    LayoutJob::single_section(text, format)
}

fn lines(bytes: &[u8], storage: Storage, columns: usize) -> String {
    let (mut text, mut used) = (String::new(), 0);
    for (at, byte) in bytes.iter().enumerate() {
        let shown = match byte {
            _ if storage.is_binary() => format!("{byte:02X} "),
            _ if at == 0 && storage == Storage::Pascal => format!("‹{byte:02X}›"),
            0 => "_".to_owned(),
            b' ' => "·".to_owned(),
            1..0x20 | 0x7F | 0xFF => format!("‹{byte:02X}›"),
            _ => cp437::decode(&[*byte]),
        };
        let length = shown.chars().count();
        if used > 0 && used + length > columns {
            text.push('\n');
            used = 0;
        }
        text += &shown;
        used += length;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::Storage;

    #[test]
    fn a_line_never_breaks_inside_a_byte() {
        assert_eq!(super::lines(b"\x01\xAB\xCD", Storage::Binary, 7), "01 AB \nCD ");
        assert_eq!(super::lines(b"abc\x1Bd", Storage::Padded, 5), "abc\n‹1B›d");
    }

    #[test]
    fn a_length_is_not_drawn_as_a_letter() {
        assert_eq!(super::lines(b"LWho", Storage::Pascal, 80), "‹4C›Who");
    }
}
