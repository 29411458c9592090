//! The dialogs that work on a whole bank: import, export, finding duplicates, tidying and replacing.

mod bulk_edit;
mod duplicates;
mod export;
mod import;

use std::path::Path;

use doorwright_formats::Question;
use egui::{Ui, UiBuilder, vec2};

pub(super) use self::bulk_edit::{BulkEdits, Operation};
use super::{Entry, Page};
use crate::board::{BoardPath, FileKind};
use crate::gui::{Cx, widgets};

const IMPORT: &str = "Import a question bank";
const EXPORT: &str = "Export the questions";
const DUPLICATES: &str = "Find duplicates in the bank";

type NewDialog = fn() -> Dialog;

/// Each dialog's button, its title in the palette, and how it opens.
const DIALOGS: [(&str, &str, NewDialog); 3] = [
    ("Import", IMPORT, || Dialog::Import(Box::default())),
    ("Export", EXPORT, || Dialog::Export(Default::default())),
    ("Find duplicates", DUPLICATES, || Dialog::Duplicates(Default::default())),
];

/// A page holds one of these, and hands on its palette actions and dropped files.
#[derive(Default)]
pub struct BankTools(Option<Dialog>);

enum Dialog {
    Import(Box<import::ImportDialog>),
    Export(export::ExportDialog),
    Duplicates(duplicates::DuplicatesDialog),
}

impl BankTools {
    /// The palette's actions, for a page that holds its tools in `tools`.
    pub fn entries<P: Page>(tools: fn(&mut P) -> &mut Self) -> Vec<Entry> {
        DIALOGS
            .map(|(_, title, open)| Entry::action(title, move |page: &mut P, _| tools(page).0 = Some(open())))
            .into()
    }

    /// Starts importing a dropped file, unless its name says that it is something else.
    pub fn dropped(&mut self, file: &Path) -> bool {
        let is_other = FileKind::by_name(&BoardPath::new(file)).is_some()
            || crate::doors::install::has_archive_name(&file.to_string_lossy());
        if !is_other {
            self.0 = Some(Dialog::Import(Box::new(import::ImportDialog::of(file))));
        }
        !is_other
    }

    /// A button for each dialog, in the order of the layout.
    pub fn buttons(&mut self, ui: &mut Ui) {
        for (text, title, open) in DIALOGS {
            if ui.button(text).on_hover_text(title).clicked() {
                self.0 = Some(open());
            }
        }
    }

    /// Shows the open dialog, if any, for the install in `folder`.
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx<'_>, folder: &BoardPath) {
        let (done, escaped) = match &mut self.0 {
            None => return,
            Some(Dialog::Import(open)) => widgets::dialog(ui, IMPORT, 1200.0, |ui| open.show(ui, cx, folder)),
            Some(Dialog::Export(open)) => widgets::dialog(ui, EXPORT, 600.0, |ui| open.show(ui, cx, folder)),
            Some(Dialog::Duplicates(open)) => {
                widgets::dialog(ui, "Duplicates in the bank", 1200.0, |ui| open.show(ui, cx, folder))
            }
        };
        self.0.take_if(|_| done || escaped);
    }
}

/// The height of a dialog's list: most of the window, less `reserved` for the dialog's other rows.
fn list_height(ui: &Ui, reserved: f32) -> f32 {
    (ui.ctx().content_rect().height() - reserved).clamp(120.0, 480.0)
}

/// What stands under a dialog's list. Its height is fixed, so that the buttons below stay put.
fn scrolled(ui: &mut Ui, id: &str, height: f32, contents: impl FnOnce(&mut Ui)) {
    let (_, room) = ui.allocate_space(vec2(ui.available_width(), height));
    widgets::scroll(&mut ui.new_child(UiBuilder::new().max_rect(room)), id, contents);
}

/// The right answer, ticked, and then the wrong ones.
pub(super) fn answers(question: &Question) -> String {
    let wrong: String = question.wrong().flat_map(|wrong| [" · ", wrong]).collect();
    let second: String = question.second_answers.iter().flat_map(|second| [" or ", second]).collect();
    format!("✓ {}{second}{wrong}", question.answer())
}
