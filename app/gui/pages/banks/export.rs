//! The export dialog.

use doorwright_formats::Category;
use doorwright_formats::trivia::banks::Export;
use egui::Ui;

use crate::board::{BoardPath, Refusal};
use crate::games::trivia::import::Exported;
use crate::gui::Cx;
use crate::gui::widgets::{self, FileSaver, category_options};
use crate::words::count;

const FORMATS: [(Export, &str, &str); 4] = [
    (Export::Csv, "CSV", "For a spreadsheet, or for another board to import."),
    (
        Export::CsvWithIds,
        "CSV to correct and import again",
        "Each row has an id. Edit and sort the rows in a spreadsheet, save it as CSV, and import that file.",
    ),
    (Export::Json, "JSON", "For scripts and web pages. It can be imported too."),
    (
        Export::Qa,
        "Good Time Trivia (.qa)",
        "Questions and right answers only: the format has no wrong choices or aliases.",
    ),
];

#[derive(Default)]
pub struct ExportDialog {
    /// A place in `FORMATS`.
    format: usize,
    category: Option<Category>,
    saver: FileSaver<usize>,
}

impl ExportDialog {
    /// True when it is finished with.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, folder: &BoardPath) -> bool {
        let (format, _, about) = FORMATS[self.format];
        widgets::form_row(ui, "Format", about, |ui| {
            let options = FORMATS.iter().enumerate().map(|(place, (_, name, _))| (place, *name));
            widgets::choice(ui, "Format", &mut self.format, options);
            widgets::note(ui, about);
        });
        widgets::form_row(ui, "Questions", "Unsaved changes are included.", |ui| {
            let names = cx.board.category_names(folder).unwrap_or_default();
            let options = category_options(Some("All categories"), &names);
            widgets::choice(ui, "Questions to export", &mut self.category, options);
        });
        let (board, folder, category) = (cx.board.clone(), folder.clone(), self.category);
        let export = move || Exported::new(&board, &folder, category, format);
        let suggested = format!("questions.{}", format.extension());
        save_questions(ui, cx, &mut self.saver, &suggested, export) || widgets::cancel_row(ui)
    }
}

/// True once the questions that `export` gives are written.
pub(super) fn save_questions(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    saver: &mut FileSaver<usize>,
    suggested: &str,
    export: impl FnOnce() -> Result<Exported, Refusal> + Send + 'static,
) -> bool {
    let make = || export().map(|exported| (exported.text.into_bytes(), exported.questions));
    let saved = saver.show(ui, ("File to write", "Write"), suggested, make);
    let Some((place, number)) = saved else { return false };
    cx.say(format!("Exported {} to {place}.", count(number, "question")));
    true
}
