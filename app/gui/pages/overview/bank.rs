//! A trivia door's questions, counted and charted by category.

use doorwright_formats::Category;
use egui::{Align2, Rect, Role, Sense, TextStyle, Ui, WidgetInfo, vec2};

use crate::board::{Board, BoardPath};
use crate::games::trivia::questions::readable;
use crate::gui::{theme, widgets};
use crate::words::count;

/// One install of Big State Trivia, counted.
pub(super) struct BankCounts {
    folder: BoardPath,
    pub confirmed: bool,
    pub questions: usize,
    pub uploads: usize,
    categories: Vec<(String, usize)>,
}

impl BankCounts {
    pub fn of(board: &Board, folder: BoardPath) -> Self {
        let file = |name| readable(board, &board.find(&folder, name)?).ok();
        let (bank, uploads) = (file("BSDATA.DAT"), file("UPLOAD.DAT"));
        let mut counts = [0; 16];
        for category in bank.iter().flat_map(|bank| (0..bank.len()).filter_map(|index| bank.category(index)))
        {
            counts[category.index()] += 1;
        }
        let names = board.category_names(&folder).unwrap_or_default();
        let titled = |((category, name), count): ((Category, String), usize)| match name.is_empty() {
            true => (count > 0).then(|| (format!("{category}  (no name)"), count)),
            false => Some((format!("{category}  {name}"), count)),
        };
        let bank_path = board.find(&folder, "BSDATA.DAT");
        Self {
            confirmed: bank_path.is_none_or(|path| board.settings().layout_of(&path).is_some()),
            questions: bank.map_or(0, |bank| bank.len()),
            uploads: uploads.map_or(0, |uploads| uploads.len()),
            categories: Category::all().zip(names).zip(counts).filter_map(titled).collect(),
            folder,
        }
    }
}

pub(super) fn chart(ui: &mut Ui, board: &Board, bank: &BankCounts) {
    const NAME_WIDTH: f32 = 190.0;
    const COUNT_WIDTH: f32 = 56.0;
    widgets::card(ui, |ui| {
        let title = |ui: &mut Ui| drop(widgets::subheading(ui, "Questions by category"));
        widgets::sides(ui, title, |ui| ui.weak(board.display_path(&bank.folder)));
        ui.spacing_mut().item_spacing.y = 0.0;
        let most = bank.categories.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1);
        for (name, questions) in &bank.categories {
            let (rect, row) = ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::hover());
            row.widget_info(|| {
                WidgetInfo::labeled(Role::Label, true, format!("{name}: {}", count(*questions, "question")))
            });
            widgets::paint_text(ui, rect.with_max_x(rect.left() + NAME_WIDTH - theme::GAP), name.into());
            let length = (rect.width() - NAME_WIDTH - COUNT_WIDTH).max(0.0) * *questions as f32 / most as f32;
            let bar = Rect::from_min_size(rect.min + vec2(NAME_WIDTH, 6.0), vec2(length.max(2.0), 16.0));
            let colours = theme::colours(ui);
            ui.painter().rect_filled(bar, 3.0, if *questions > 0 { colours.accent } else { colours.line });
            let font = TextStyle::Small.resolve(ui.style());
            let place = bar.right_center() + vec2(theme::GAP, 0.0);
            ui.painter().text(place, Align2::LEFT_CENTER, questions, font, colours.muted);
        }
    });
}
