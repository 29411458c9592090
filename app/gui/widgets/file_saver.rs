//! Writing a file that is no part of the board: it asks where, and before it replaces one.

use std::path::{Path, PathBuf};

use doorwright_formats::Severity;
use egui::Ui;

use super::{PathPrompt, Pick};
use crate::board::Refusal;
use crate::board::disk::{self, Existing};
use crate::gui::job::Job;

/// `T` is what there is to tell about the file once it is written.
#[derive(Default)]
pub struct FileSaver<T> {
    pub prompt: PathPrompt,
    file: PathBuf,
    /// It gives `None` if a file is in the way.
    writing: Option<Job<Result<Option<T>, Refusal>>>,
    outcome: Option<Result<Option<T>, Refusal>>,
}

impl<T: Send + 'static> FileSaver<T> {
    /// `make` gives the bytes, on another thread. Once they are written, this returns where.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        (name, verb): (&str, &str),
        suggested: &str,
        make: impl FnOnce() -> Result<(Vec<u8>, T), Refusal> + Send + 'static,
    ) -> Option<(String, T)> {
        self.outcome = Job::finish(&mut self.writing).or(self.outcome.take());
        let ending = Path::new(suggested).extension().unwrap_or_default().to_string_lossy().into_owned();
        let mut existing = None;
        if let Some(file) = self.prompt.show(ui, name, Pick::NewFile(suggested.to_owned()), verb) {
            let file =
                if disk::has_extension(&file, &ending) { file } else { file.with_added_extension(&ending) };
            (self.file, existing) = (std::path::absolute(&file).unwrap_or(file), Some(Existing::Keep));
        }
        let place = super::short_path(&self.file);
        match &mut self.outcome {
            Some(Ok(told @ Some(_))) => {
                ui.ctx().request_repaint();
                return Some((place, told.take()?));
            }
            Some(Ok(None)) => {
                let warning = format!("{place} is already there.");
                let replaces = super::banner(ui, Severity::Warning, &warning, Some("Replace it"));
                existing = existing.or(replaces.then_some(Existing::Replace));
            }
            Some(Err(refusal)) => super::error(ui, refusal),
            None => {}
        }
        if let Some(existing) = existing {
            let file = self.file.clone();
            let write = move || {
                let (bytes, told) = make()?;
                Ok(disk::export(&file, &ending, &bytes, existing)?.then_some(told))
            };
            (self.outcome, self.writing) = (None, Some(Job::start(ui.ctx(), write)));
        }
        None
    }
}
