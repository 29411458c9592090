//! A drop-down list.

use doorwright_formats::trivia::banks::Encoding;
use egui::style::WidgetVisuals;
use egui::{Align2, ComboBox, Key, Rect, Response, TextStyle, Ui};

/// Marks a control that opens a list or a popup.
pub const DROP_DOWN_SIGN: &str = "▾";

/// Each label, with what a sysop knows it as.
const ENCODINGS: [(&str, &str); 8] = [
    ("utf-8", "UTF-8"),
    ("windows-1252", "Windows, Western (1252)"),
    ("cp437", "DOS (437)"),
    ("windows-1250", "Windows, Central European (1250)"),
    ("windows-1251", "Windows, Cyrillic (1251)"),
    ("macintosh", "Mac Roman"),
    ("utf-16le", "UTF-16, little-endian"),
    ("utf-16be", "UTF-16, big-endian"),
];

/// A drop-down list with an accessible name. The response says whether the choice changed.
/// It is as wide as its text, unless the `Ui` has a `combo_width`.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    options: impl IntoIterator<Item = (T, impl Into<String>)>,
) -> Response {
    let options: Vec<(T, String)> = options.into_iter().map(|(option, text)| (option, text.into())).collect();
    let chosen = options.iter().position(|(option, _)| option == value);
    let shown = chosen.and_then(|at| options.get(at)).map_or("", |(_, text)| text).to_owned();
    let list = ComboBox::from_id_salt(name).selected_text(shown).icon(arrow).truncate();
    let list = list.show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let texts = options.iter().map(|(_, text)| text).enumerate();
        let rows: Vec<_> = texts.map(|(at, text)| ui.selectable_label(Some(at) == chosen, text)).collect();
        rows.iter().filter(|row| row.gained_focus()).for_each(|row| row.scroll_to_me(None));
        rows.iter().position(Response::clicked).inspect(|_| ui.close())
    });
    let (mut response, picked) = (list.response.accessible_name(name), list.inner.flatten());
    let pressed = |key| ui.input(|input| input.key_pressed(key));
    let is_closed_by_key = match picked {
        Some(_) => pressed(Key::Enter) || pressed(Key::Space),
        None => list.inner.is_some() && pressed(Key::Escape),
    };
    if is_closed_by_key {
        response.request_focus();
    }
    if let Some((option, _)) = picked.filter(|_| picked != chosen).and_then(|at| options.into_iter().nth(at))
    {
        *value = option;
        response.mark_changed();
    }
    response
}

/// The list of the encodings that a file to import may have.
pub fn encoding(ui: &mut Ui, value: &mut Encoding) -> Response {
    let known = ENCODINGS.iter().filter_map(|(label, name)| Some((label.parse().ok()?, *name)));
    let list = choice(ui, "Encoding", value, known);
    let help = "How the file stores accents. A byte order mark in the file overrides this.";
    super::Help::attach(&list, "Encoding", help);
    list
}

fn arrow(ui: &Ui, place: Rect, visuals: &WidgetVisuals, _is_open: bool) {
    let font = TextStyle::Button.resolve(ui.style());
    ui.painter().text(place.right_center(), Align2::RIGHT_CENTER, DROP_DOWN_SIGN, font, visuals.text_color());
}
