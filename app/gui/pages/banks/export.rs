//! The export dialog.

use std::path::{Path, PathBuf};

use doorwright_formats::trivia::banks::Export;
use doorwright_formats::{Category, Severity};
use egui::Ui;

use crate::board::disk::Existing;
use crate::board::{BoardPath, Refusal};
use crate::games::trivia::import::{ExportFormat, Exported, Written};
use crate::gui::widgets::{self, PathPrompt, Pick, category_options};
use crate::gui::{Cx, Job};
use crate::words::count;

const FORMATS: [(ExportFormat, &str, &str); 4] = [
    (ExportFormat::Plain(Export::Csv), "CSV", "For a spreadsheet, or for another board to import."),
    (
        ExportFormat::CsvWithIds,
        "CSV to correct and import again",
        "Each row has an id. Edit and sort the rows in a spreadsheet, save it as CSV, and import that file.",
    ),
    (ExportFormat::Plain(Export::Json), "JSON", "For scripts and web pages. It can be imported too."),
    (
        ExportFormat::Plain(Export::Qa),
        "Good Time Trivia (.qa)",
        "Questions and right answers only: the format has no wrong choices or aliases.",
    ),
];

#[derive(Default)]
pub struct ExportDialog {
    /// A place in `FORMATS`.
    format: usize,
    category: Option<Category>,
    saver: FileSaver,
}

impl ExportDialog {
    /// True when it is finished with.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, folder: &BoardPath) -> bool {
        let (format, _, about) = FORMATS[self.format];
        widgets::form_row(ui, "Format", about, |ui| {
            let options = FORMATS.iter().enumerate().map(|(place, (_, name, _))| (place, (*name).to_owned()));
            widgets::choice(ui, "Format", &mut self.format, options);
            widgets::note(ui, about);
        });
        widgets::form_row(ui, "Questions", "Unsaved changes are included.", |ui| {
            let options = category_options(
                Some("All categories"),
                &cx.board.category_names(folder).unwrap_or_default(),
            );
            widgets::choice(ui, "Questions to export", &mut self.category, options);
        });
        let (board, folder, category) = (cx.board.clone(), folder.clone(), self.category);
        let export = || move || Exported::new(&board, &folder, category, format);
        let is_saved = self.saver.show(ui, cx, &format!("questions.{}", format.extension()), export);
        is_saved || widgets::dialog_buttons(ui, |ui| ui.button("Cancel").clicked())
    }
}

/// Asks where questions are to be written, and before replacing a file.
#[derive(Default)]
pub(super) struct FileSaver {
    prompt: PathPrompt,
    file: PathBuf,
    writing: Option<Job<Result<Written, Refusal>>>,
    outcome: Option<Result<Written, Refusal>>,
}

impl FileSaver {
    /// `prepare` gives the work that makes the file. True once that is written.
    pub fn show<W>(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        suggested: &str,
        prepare: impl FnOnce() -> W,
    ) -> bool
    where
        W: FnOnce() -> Result<Exported, Refusal> + Send + 'static,
    {
        self.outcome = Job::finish(&mut self.writing).or(self.outcome.take());
        let mut existing = None;
        if let Some(file) =
            self.prompt.show(ui, "File to write", Pick::NewFile(suggested.to_owned()), "Write")
        {
            let usual = Path::new(suggested).extension().unwrap_or_default();
            self.file = if file.extension().is_some() { file } else { file.with_extension(usual) };
            existing = Some(Existing::Keep);
        }
        let name = widgets::short_path(&self.file);
        match &self.outcome {
            Some(Ok(Written::Questions(number))) => {
                cx.say(format!("Exported {} to {name}.", count(*number, "question")));
                return true;
            }
            Some(Ok(Written::NothingAsItExists)) => {
                let replaces = widgets::banner(
                    ui,
                    Severity::Warning,
                    &format!("{name} is already there."),
                    Some("Replace it"),
                );
                existing = existing.or(replaces.then_some(Existing::Replace));
            }
            Some(Err(refusal)) => widgets::message(ui, Severity::Error, &refusal.to_string()),
            None => {}
        }
        if let Some(existing) = existing {
            let (make, file) = (prepare(), self.file.clone());
            (self.outcome, self.writing) =
                (None, Some(Job::start(ui.ctx(), move || make()?.write(&file, existing))));
        }
        false
    }
}
