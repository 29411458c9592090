//! The page's dialogs: a new source, importing, exporting and pasting.

use std::path::{Path, PathBuf};

use doorwright_formats::Severity;
use doorwright_formats::trivia::banks::Encoding;
use egui::{TextEdit, Ui};

use super::new_source::{NewSourceForm, buttons};
use super::open_source::OpenSource;
use crate::board::{Board, BoardPath, Refusal};
use crate::games::hints::convert::{Format, LoadedHints};
use crate::gui::widgets::{self, FileSaver, PathPrompt, Pick};
use crate::gui::{Cx, Job};

const WIDTH: f32 = 560.0;
const WIDTH_WITH_OUTLINE: f32 = 820.0;
const MOST_NOTES: usize = 200;

pub enum HintsDialog {
    New(NewSourceForm),
    Import(ImportForm),
    Export(ExportForm),
    Paste(String),
}

#[derive(Default)]
pub struct ImportForm {
    prompt: PathPrompt,
    asked: Option<PathBuf>,
    encoding: Encoding,
    job: Option<Job<Result<NewSourceForm, Refusal>>>,
    refusal: Option<Refusal>,
}

pub struct ExportForm {
    format: Format,
    saver: FileSaver<Vec<String>>,
    /// Where the file went, and what had to change on the way.
    written: Option<(String, Vec<String>)>,
}

impl HintsDialog {
    pub fn new_source() -> Self {
        Self::New(NewSourceForm::default())
    }

    pub fn import(asked: Option<PathBuf>) -> Self {
        Self::Import(ImportForm { asked, ..ImportForm::default() })
    }

    pub fn export(format: Format, board: &Board, source: &BoardPath) -> Self {
        let mut saver = FileSaver::default();
        saver.prompt.text = board.host_path(source).with_extension(extension(format)).display().to_string();
        Self::Export(ExportForm { format, saver, written: None })
    }

    /// Shows the dialog in `slot` until it is closed. Returns a source that it created.
    pub fn show(
        slot: &mut Option<Self>,
        ui: &Ui,
        cx: &mut Cx<'_>,
        open: Option<&mut OpenSource>,
    ) -> Option<BoardPath> {
        let dialog = slot.as_mut()?;
        if let Self::Import(import) = dialog {
            match Job::finish(&mut import.job) {
                Some(Ok(new)) => *dialog = Self::New(new),
                Some(Err(reason)) => import.refusal = Some(reason),
                None => {}
            }
        }
        let title = match dialog {
            Self::New(new) if !new.is_imported() => "New hint source",
            Self::New(_) | Self::Import(_) => "Import hints",
            Self::Export(_) => "Export hints",
            Self::Paste(_) => "Paste answers",
        };
        let has_outline = matches!(dialog, Self::New(new) if new.is_imported());
        let (width, mut created) = (if has_outline { WIDTH_WITH_OUTLINE } else { WIDTH }, None);
        let (is_done, escaped) = widgets::dialog(ui, title, width, |ui| match (&mut *dialog, open) {
            (Self::New(new), _) => new.show(ui, cx, &mut created),
            (Self::Import(import), _) => import.show(ui),
            (Self::Export(export), Some(open)) => export.show(ui, cx, open),
            (Self::Paste(text), Some(open)) => paste(ui, cx, open, text),
            (_, None) => true,
        });
        slot.take_if(|_| is_done || escaped);
        created
    }
}

impl ImportForm {
    fn show(&mut self, ui: &mut Ui) -> bool {
        let Self { prompt, asked, encoding, job, refusal } = self;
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
            widgets::encoding(ui, encoding);
        });
        refusal.iter().for_each(|refusal| widgets::error(ui, refusal));

        widgets::cancel_row(ui)
    }
}

impl ExportForm {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, open: &OpenSource) -> bool {
        if let Some((place, notes)) = &self.written {
            let wrote = format!("Wrote {place}.");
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
        let (format, name, bytes) = (self.format, open.file.path.name(), open.bytes.clone());
        let suggested = Path::new(&name).with_extension(extension(format)).display().to_string();
        let make = move || {
            let converted = LoadedHints::parse(&name, &bytes, Encoding::default())?.convert(format)?;
            Ok((converted.bytes, converted.notes))
        };
        self.written = self.saver.show(ui, ("File to write", "Export"), &suggested, make);
        widgets::cancel_row(ui)
    }
}

fn paste(ui: &mut Ui, cx: &mut Cx<'_>, open: &mut OpenSource, text: &mut String) -> bool {
    ui.label("Each line or bullet becomes an answer. Wrapped lines are joined, and bullets and numbers go.");
    widgets::dialog_body(ui, |ui| {
        let typed = ui.add(TextEdit::multiline(text).desired_rows(8).desired_width(f32::INFINITY));
        widgets::focus_by_default(typed.accessible_name("Lines to paste"));
    });
    if let Err(invalid) = doorwright_formats::dos::cp437::encode(text) {
        widgets::error(ui, invalid);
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
