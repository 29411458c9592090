//! Every colour, font and spacing of the window.

use std::sync::Arc;

use egui::{Color32, CornerRadius, FontData, FontFamily, FontId, Margin, Stroke, TextStyle, Ui, vec2};

pub const SMALL_GAP: f32 = 4.0;
pub const GAP: f32 = 8.0;
pub const WIDE_GAP: f32 = 16.0;
pub const CONTROL_HEIGHT: f32 = 30.0;
pub const ROW_HEIGHT: f32 = 32.0;
pub const TABLE_ROW_HEIGHT: f32 = 28.0;
/// For tables whose cells often take two lines.
pub const TALL_TABLE_ROW_HEIGHT: f32 = 32.0;
/// Three lines of a sentence.
pub const PROSE_TABLE_ROW_HEIGHT: f32 = 56.0;
pub const TALL_TABLE_TEXT_SIZE: f32 = 13.0;
/// The column of a form's labels.
pub const LABEL_WIDTH: f32 = 116.0;
pub const SIDEBAR_WIDTH: f32 = 168.0;
/// The 640 pixels of a DOS screen, and margins.
pub const PREVIEW_WIDTH: f32 = 672.0;
/// A page needs this much beside the preview; with less, the preview folds away.
pub const PAGE_MIN_WIDTH: f32 = 480.0;
/// A form beside a list gets this much, margins included.
pub const FORM_MIN_WIDTH: f32 = 424.0;
/// A form under the preview gets this much, even if the preview must scroll.
pub const FORM_MIN_HEIGHT: f32 = 200.0;
pub const RADIUS: CornerRadius = CornerRadius::same(6);
pub const CARD_MARGIN: Margin = Margin::same(12);
pub const PAGE_MARGIN: Margin = Margin::symmetric(16, 12);
pub const DIALOG_MARGIN: Margin = Margin::symmetric(20, 16);

#[derive(Debug, Clone, Copy)]
pub struct Colours {
    pub background: Color32,
    pub panel: Color32,
    pub line: Color32,
    /// Between the rows of a table.
    pub faint_line: Color32,
    /// Buttons and badges.
    pub control: Color32,
    pub hovered: Color32,
    /// Behind the chosen row.
    pub selected: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub warning: Color32,
    pub error: Color32,
    pub good: Color32,
    /// Text colours for telling things apart: fields of a record, parts of a source.
    pub series: [Color32; 6],
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Colours = Colours {
    background: rgb(0x15181e),
    panel: rgb(0x1c2028),
    line: rgb(0x2c323d),
    faint_line: rgb(0x222730),
    control: rgb(0x2c323d),
    hovered: rgb(0x3a4251),
    selected: rgb(0x22393c),
    text: rgb(0xe3e7ee),
    muted: rgb(0x98a2b3),
    accent: rgb(0x4fd1c5),
    on_accent: rgb(0x0d1418),
    warning: rgb(0xf2b84b),
    error: rgb(0xfa8178),
    good: rgb(0x6fdc8c),
    series: [rgb(0x7cb8ff), rgb(0x6fdc8c), rgb(0xf2b84b), rgb(0xd2a8ff), rgb(0xff9bb5), rgb(0x4fd1c5)],
};

const LIGHT: Colours = Colours {
    background: rgb(0xffffff),
    panel: rgb(0xf4f6f8),
    line: rgb(0xd5dae1),
    faint_line: rgb(0xeaedf1),
    control: rgb(0xe4e8ed),
    hovered: rgb(0xd2d8e0),
    selected: rgb(0xd9f1ee),
    text: rgb(0x1a1f28),
    muted: rgb(0x555f70),
    accent: rgb(0x0a6f66),
    on_accent: rgb(0xffffff),
    warning: rgb(0x845400),
    error: rgb(0xb8251a),
    good: rgb(0x17702f),
    series: [rgb(0x1558b0), rgb(0x17702f), rgb(0x845400), rgb(0x7036b8), rgb(0xb02060), rgb(0x0a6f66)],
};

pub fn colours(ui: &Ui) -> &'static Colours {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// A box around one cell of a DOS screen, which shows on any of its colours.
pub fn paint_caret(ui: &Ui, cell: egui::Rect) {
    let (fill, outline) = (Color32::from_gray(128).gamma_multiply(0.5), Stroke::new(1.0, Color32::WHITE));
    ui.painter().rect(cell, 0.0, fill, outline, egui::StrokeKind::Outside);
}

/// The semibold face at the size of body text.
pub fn bold() -> FontId {
    FontId::new(14.0, bold_family())
}

fn bold_family() -> FontFamily {
    FontFamily::Name("bold".into())
}

/// Sets the fonts and both themes. Call before the first frame.
pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts());
    ctx.style_mut_of(egui::Theme::Dark, |style| dress(style, &DARK));
    ctx.style_mut_of(egui::Theme::Light, |style| dress(style, &LIGHT));
}

fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::default();
    let faces: [(&str, &[u8]); 3] = [
        ("regular", include_bytes!("../../fonts/Inter-Regular.otf")),
        ("bold", include_bytes!("../../fonts/Inter-SemiBold.otf")),
        ("mono", include_bytes!("../../fonts/DejaVuSansMono.ttf")),
    ];
    fonts
        .font_data
        .extend(faces.map(|(name, bytes)| (name.to_owned(), Arc::new(FontData::from_static(bytes)))));
    let symbols = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    // The mono face has every character of code page 437, so it backs the others.
    for (family, faces) in [
        (FontFamily::Proportional, ["regular", "mono"]),
        (bold_family(), ["bold", "mono"]),
        (FontFamily::Monospace, ["mono", "regular"]),
    ] {
        fonts.families.insert(family, faces.map(String::from).into_iter().chain(symbols.clone()).collect());
    }
    fonts
}

fn dress(style: &mut egui::Style, colours: &Colours) {
    style.text_styles = [
        (TextStyle::Heading, FontId::new(20.0, bold_family())),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(14.0)),
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.spacing.item_spacing = vec2(GAP, GAP);
    style.spacing.button_padding = vec2(12.0, 6.0);
    style.spacing.interact_size = vec2(CONTROL_HEIGHT, CONTROL_HEIGHT);
    style.spacing.icon_width = 16.0;
    style.spacing.icon_spacing = GAP;
    style.spacing.combo_width = 0.0;
    style.spacing.combo_height = 400.0;
    style.spacing.scroll.dormant_handle_opacity = 0.5;
    style.spacing.scroll.floating_width = SMALL_GAP;
    style.spacing.scroll.floating_allocated_width = 12.0;
    // Over Remote Desktop and without a GPU, every frame of an animation is a wait.
    style.animation_time = 0.0;
    style.scroll_animation = egui::style::ScrollAnimation::none();

    let visuals = &mut style.visuals;
    visuals.panel_fill = colours.background;
    visuals.window_fill = colours.panel;
    visuals.window_stroke = Stroke::new(1.0, colours.line);
    visuals.faint_bg_color = colours.panel;
    visuals.extreme_bg_color = colours.background;
    visuals.weak_text_color = Some(colours.muted);
    visuals.hyperlink_color = colours.accent;
    visuals.warn_fg_color = colours.warning;
    visuals.error_fg_color = colours.error;
    visuals.selection.bg_fill = colours.background.lerp_to_gamma(colours.accent, 0.2);
    visuals.selection.stroke = Stroke::new(1.0, colours.accent);
    // Tables paint their own lines and fills.
    let table = &mut visuals.table;
    table.striped = false;
    (table.outer_stroke, table.row_stroke, table.column_stroke) = (Stroke::NONE, Stroke::NONE, Stroke::NONE);
    // A blinking cursor would repaint an idle window.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(2.0, colours.accent);
    let widgets = &mut visuals.widgets;
    for (state, fill, outline) in [
        (&mut widgets.noninteractive, colours.panel, colours.line),
        (&mut widgets.inactive, colours.control, colours.hovered),
        (&mut widgets.hovered, colours.hovered, colours.muted),
        (&mut widgets.active, colours.hovered, colours.accent),
        (&mut widgets.open, colours.hovered, colours.muted),
    ] {
        (state.bg_fill, state.weak_bg_fill) = (fill, fill);
        state.bg_stroke = Stroke::new(1.0, outline);
        state.fg_stroke = Stroke::new(1.5, colours.text);
        (state.corner_radius, state.expansion) = (RADIUS, 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contrast(a: Color32, b: Color32) -> f32 {
        let luminance = |colour| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        luminance(a).max(luminance(b)) / luminance(a).min(luminance(b))
    }

    #[test]
    fn all_text_has_a_contrast_of_four_and_a_half() {
        for colours in [DARK, LIGHT] {
            let inks =
                [colours.text, colours.muted, colours.accent, colours.warning, colours.error, colours.good];
            for ink in inks.into_iter().chain(colours.series) {
                for paper in [colours.background, colours.panel, colours.control, colours.selected] {
                    assert!(contrast(ink, paper) >= 4.5, "{ink:?} on {paper:?}");
                }
            }
            assert!(contrast(colours.on_accent, colours.accent) >= 4.5);
        }
    }
}
