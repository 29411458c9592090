//! Lets the sysop say what each column of a spreadsheet holds.

use doorwright_formats::trivia::banks::{ColumnRole, Columns, Sheet};
use egui::{RichText, Sense, Ui, vec2};

use crate::board::diff::visible;
use crate::gui::theme;
use crate::gui::widgets;

const TITLE_WIDTH: f32 = 200.0;
const ROLE_WIDTH: f32 = 200.0;

pub struct ColumnsForm {
    roles: Vec<ColumnRole>,
    has_header: bool,
}

pub enum Closed {
    With(Columns),
    Unchanged,
}

impl ColumnsForm {
    pub fn of(sheet: &Sheet) -> Self {
        Self { roles: sheet.roles.clone(), has_header: sheet.has_header }
    }

    pub fn show(&mut self, ui: &mut Ui, sheet: &Sheet) -> Option<Closed> {
        ui.label(match sheet.is_guess {
            true => "No header says what the columns hold, so this is a guess. Check which has the right answer.",
            false => "Say what each column holds. With choices, the right answer is a choice's text, letter or number.",
        });
        ui.checkbox(&mut self.has_header, "The first row names the columns");
        widgets::dialog_body(ui, |ui| {
            for (place, role) in self.roles.iter_mut().enumerate() {
                ui.push_id(place, |ui| ui.horizontal(|ui| row(ui, sheet, place, role)));
            }
        });
        let columns = Columns { roles: self.roles.clone(), has_header: Some(self.has_header) };
        let fault = columns.check().err();
        widgets::dialog_buttons(ui, |ui| {
            fault.iter().for_each(|fault| widgets::error(ui, fault));
            let button = widgets::primary_button(ui, "Use these columns");
            let is_used = ui.add_enabled(fault.is_none(), button).clicked();
            let is_left = ui.button(if sheet.is_guess { "Cancel" } else { "Back" }).clicked();
            is_used.then_some(Closed::With(columns)).or(is_left.then_some(Closed::Unchanged))
        })
    }
}

fn row(ui: &mut Ui, sheet: &Sheet, place: usize, role: &mut ColumnRole) {
    let text = |ui: &mut Ui, width: f32, text: RichText| {
        let (rect, _) = ui.allocate_exact_size(vec2(width, theme::CONTROL_HEIGHT), Sense::hover());
        widgets::paint_text(ui, rect, text);
    };
    let title = visible(&sheet.titles[place]);
    text(ui, TITLE_WIDTH, widgets::bold(&title));
    ui.spacing_mut().combo_width = ROLE_WIDTH;
    let options = ColumnRole::ALL.map(|(role, _, name)| (role, name));
    widgets::choice(ui, &format!("What {title} holds"), role, options);
    text(ui, ui.available_width(), RichText::new(visible(&sheet.examples[place])).weak());
}
