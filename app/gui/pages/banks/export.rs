//! The export dialog.

use std::path::PathBuf;

use doorwright_formats::banks::Export;
use doorwright_formats::{Category, Severity};
use egui::Ui;

use crate::actions::categories::category_names;
use crate::actions::import::{Exported, Written};
use crate::board::diff::count;
use crate::board::disk::Existing;
use crate::board::{BoardPath, Refusal};
use crate::gui::widgets::{self, PathPrompt, Pick, category_options};
use crate::gui::{Cx, Job};

const FORMATS: [(Export, &str, &str); 3] = [
    (
        Export::Csv,
        "CSV",
        "For a spreadsheet. It imports back unchanged. A cell that would turn into a formula, number or date starts with an apostrophe.",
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
    prompt: PathPrompt,
    file: PathBuf,
    writing: Option<Job<Result<Written, Refusal>>>,
    outcome: Option<Result<Written, Refusal>>,
}

impl ExportDialog {
    /// True when it is finished with.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, folder: &BoardPath) -> bool {
        self.outcome = Job::finish(&mut self.writing).or(self.outcome.take());
        let (format, _, about) = FORMATS[self.format];
        widgets::form_row(ui, "Format", about, |ui| {
            let options = FORMATS.iter().enumerate().map(|(place, (_, name, _))| (place, (*name).to_owned()));
            widgets::choice(ui, "Format", &mut self.format, options);
            widgets::note(ui, about);
        });
        widgets::form_row(ui, "Questions", "Unsaved changes are included.", |ui| {
            let options = category_options(
                Some("All categories"),
                &category_names(cx.board, folder).unwrap_or_default(),
            );
            widgets::choice(ui, "Questions to export", &mut self.category, options);
        });
        let suggested = Pick::NewFile(format!("questions.{}", format.extension()));
        if let Some(file) = self.prompt.show(ui, "File to write", suggested, "Write") {
            self.file =
                if file.extension().is_some() { file } else { file.with_extension(format.extension()) };
            self.write(ui, cx, folder, Existing::Keep);
        }
        match &self.outcome {
            Some(Ok(Written::Questions(number))) => {
                cx.say(format!(
                    "Exported {} to {}.",
                    count(*number, "question"),
                    widgets::short_path(&self.file)
                ));
                return true;
            }
            Some(Ok(Written::NothingAsItExists)) => {
                let text = format!("{} is already there.", widgets::short_path(&self.file));
                if widgets::banner(ui, Severity::Warning, &text, Some("Replace it")) {
                    self.write(ui, cx, folder, Existing::Replace);
                }
            }
            Some(Err(refusal)) => widgets::message(ui, Severity::Error, &refusal.to_string()),
            None => {}
        }
        widgets::dialog_buttons(ui, |ui| ui.button("Cancel").clicked())
    }

    fn write(&mut self, ui: &Ui, cx: &Cx<'_>, folder: &BoardPath, existing: Existing) {
        let (board, folder, file) = (cx.board.clone(), folder.clone(), self.file.clone());
        let (category, format) = (self.category, FORMATS[self.format].0);
        let work = move || Exported::new(&board, &folder, category, format)?.write(&file, existing);
        (self.outcome, self.writing) = (None, Some(Job::start(ui.ctx(), work)));
    }
}
