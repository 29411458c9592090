//! The page's dialogs: a new source, importing, exporting and pasting.

use std::path::{Path, PathBuf};

use doorwright_formats::Severity;
use doorwright_formats::trivia::banks::Encoding;
use egui::{TextEdit, Ui};

use super::new_source::{NewSourceForm, buttons};
use super::open_source::OpenSource;
use crate::board::disk::{self, Existing};
use crate::board::{Board, BoardPath, Refusal};
use crate::games::hints::convert::{Format, LoadedHints};
use crate::gui::widgets::{self, PathPrompt, Pick};
use crate::gui::{Cx, Job};

const WIDTH: f32 = 560.0;
const WIDTH_WITH_OUTLINE: f32 = 820.0;
const ENCODINGS: [(&str, &str); 3] =
    [("utf-8", "UTF-8"), ("cp437", "DOS (437)"), ("windows-1252", "Windows, Western (1252)")];
const MOST_NOTES: usize = 200;

pub enum Dialog {
    New(NewSourceForm),
    Import {
        prompt: PathPrompt,
        asked: Option<PathBuf>,
        encoding: Encoding,
        job: Option<Job<Result<NewSourceForm, Refusal>>>,
        refusal: Option<Refusal>,
    },
    Export(Export),
    Paste(String),
}

pub struct Export {
    format: Format,
    prompt: PathPrompt,
    job: Option<Job<Result<Written, Refusal>>>,
    outcome: Option<Result<Written, Refusal>>,
}

enum Written {
    Done(PathBuf, Vec<String>),
    InTheWay(PathBuf),
}

impl Dialog {
    pub fn new_source() -> Self {
        Self::New(NewSourceForm::default())
    }

    pub fn import(asked: Option<PathBuf>) -> Self {
        Self::Import {
            prompt: PathPrompt::default(),
            asked,
            encoding: Encoding::default(),
            job: None,
            refusal: None,
        }
    }

    pub fn export(format: Format, board: &Board, source: &BoardPath) -> Self {
        let mut prompt = PathPrompt::default();
        prompt.text = board.host_path(source).with_extension(extension(format)).display().to_string();
        Self::Export(Export { format, prompt, job: None, outcome: None })
    }

    /// Shows the dialog in `slot` until it is closed. Returns a source that it created.
    pub fn show(
        slot: &mut Option<Self>,
        ui: &Ui,
        cx: &mut Cx<'_>,
        open: Option<&mut OpenSource>,
    ) -> Option<BoardPath> {
        let dialog = slot.as_mut()?;
        let title = match dialog {
            Self::New(new) if !new.is_imported() => "New hint source",
            Self::New(_) | Self::Import { .. } => "Import hints",
            Self::Export(_) => "Export hints",
            Self::Paste(_) => "Paste answers",
        };
        let has_outline = matches!(dialog, Self::New(new) if new.is_imported());
        let (width, mut created) = (if has_outline { WIDTH_WITH_OUTLINE } else { WIDTH }, None);
        let (is_done, escaped) = widgets::dialog(ui, title, width, |ui| match (&mut *dialog, open) {
            (Self::New(new), _) => new.show(ui, cx, &mut created),
            (Self::Import { .. }, _) => dialog.show_import(ui),
            (Self::Export(export), Some(open)) => export.show(ui, cx, open),
            (Self::Paste(text), Some(open)) => paste(ui, cx, open, text),
            (_, None) => true,
        });
        slot.take_if(|_| is_done || escaped);
        created
    }

    fn show_import(&mut self, ui: &mut Ui) -> bool {
        let Self::Import { prompt, asked, encoding, job, refusal } = self else { return true };
        ui.label(
            "A walkthrough in plain text or Markdown, a UHS 88a file, or JSON as Doorwright exports it \
             becomes a new source on this board. You see its outline first.",
        );
        if let Some(path) = prompt.show(ui, "File to import", Pick::File, "Read").or(asked.take()) {
            prompt.text = path.display().to_string();
            let encoding = *encoding;
            *job = Some(Job::start(ui.ctx(), move || {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                let hints = LoadedHints::open(&path, encoding)?.for_import()?;
                Ok(NewSourceForm::imported(hints, &stem))
            }));
        }
        ui.horizontal(|ui| {
            ui.weak("A walkthrough's encoding");
            let options =
                ENCODINGS.iter().filter_map(|(label, name)| Some((label.parse().ok()?, (*name).to_owned())));
            widgets::choice(ui, "Encoding", encoding, options);
        });
        refusal.iter().for_each(|refusal| widgets::message(ui, Severity::Error, &refusal.to_string()));
        match Job::finish(job) {
            Some(Ok(new)) => *self = Self::New(new),
            Some(Err(reason)) => *refusal = Some(reason),
            None => {}
        }
        widgets::dialog_buttons(ui, |ui| ui.button("Cancel").clicked())
    }
}

impl Export {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, open: &OpenSource) -> bool {
        self.outcome = Job::finish(&mut self.job).or(self.outcome.take());
        if let Some(Ok(Written::Done(path, notes))) = &self.outcome {
            let wrote = format!("Wrote {}.", widgets::short_path(path));
            if notes.is_empty() {
                cx.say(wrote);
                return true;
            }
            ui.label(wrote);
            widgets::dialog_body(ui, |ui| {
                notes.iter().take(MOST_NOTES).for_each(|note| widgets::message(ui, Severity::Note, note));
                if notes.len() > MOST_NOTES {
                    ui.label(format!("And {} more.", notes.len() - MOST_NOTES));
                }
            });
            return widgets::dialog_buttons(ui, |ui| widgets::focus_by_default(ui.button("Done")).clicked());
        }
        ui.label("The export has your unsaved edits too, and is written at once.");
        let suggested =
            Path::new(&open.file.path.name()).with_extension(extension(self.format)).display().to_string();
        let mut target = self
            .prompt
            .show(ui, "File to write", Pick::NewFile(suggested), "Export")
            .map(|path| (path, Existing::Keep));
        match &self.outcome {
            Some(Err(refusal)) => widgets::message(ui, Severity::Error, &refusal.to_string()),
            Some(Ok(Written::InTheWay(path))) => {
                let warning = format!("{} is already there.", widgets::short_path(path));
                target = widgets::banner(ui, Severity::Warning, &warning, Some("Replace it"))
                    .then(|| (path.clone(), Existing::Replace))
                    .or(target);
            }
            _ => {}
        }
        if let Some((path, existing)) = target {
            let (format, name, bytes) = (self.format, open.file.path.name(), open.bytes.clone());
            self.job = Some(Job::start(ui.ctx(), move || {
                write(LoadedHints::parse(&name, &bytes, Encoding::default())?, format, path, existing)
            }));
        }
        widgets::dialog_buttons(ui, |ui| ui.button("Cancel").clicked())
    }
}

fn write(
    hints: LoadedHints,
    format: Format,
    mut path: PathBuf,
    existing: Existing,
) -> Result<Written, Refusal> {
    let converted = hints.convert(format)?;
    let is_fitting =
        |given: &str| [extension(format), "htm"].iter().any(|known| given.eq_ignore_ascii_case(known));
    if !path.extension().and_then(|given| given.to_str()).is_some_and(is_fitting) {
        path.add_extension(extension(format));
    }
    let is_written = disk::export(&path, extension(format), &converted.bytes, existing)?;
    Ok(if is_written { Written::Done(path, converted.notes) } else { Written::InTheWay(path) })
}

fn paste(ui: &mut Ui, cx: &mut Cx<'_>, open: &mut OpenSource, text: &mut String) -> bool {
    ui.label("Each line or bullet becomes an answer. Wrapped lines are joined, and bullets and numbers go.");
    widgets::dialog_body(ui, |ui| {
        let typed = ui.add(TextEdit::multiline(text).desired_rows(8).desired_width(f32::INFINITY));
        widgets::focus_by_default(typed.accessible_name("Lines to paste"));
    });
    if let Err(invalid) = doorwright_formats::dos::cp437::encode(text) {
        widgets::message(ui, Severity::Error, &invalid.to_string());
        if ui.button("Use the nearest DOS characters").clicked() {
            *text = text.chars().map(nearest_in_dos).collect();
        }
    }
    let (confirmed, cancelled) = buttons(ui, "Add answers");
    let near = open.selection;
    cancelled || (confirmed && open.arrange(cx, |file| file.paste(near, text)))
}

fn nearest_in_dos(character: char) -> String {
    match doorwright_formats::dos::cp437::encode_char(character) {
        Some(_) => character.to_string(),
        None => deunicode::deunicode_char(character).unwrap_or("?").to_owned(),
    }
}

fn extension(format: Format) -> &'static str {
    match format {
        Format::Json => "json",
        Format::Txt => "txt",
        Format::Uhs => "uhs",
        Format::Html => "html",
    }
}
