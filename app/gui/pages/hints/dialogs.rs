//! The page's dialogs: a new source, importing, exporting and pasting.

use std::path::{Path, PathBuf};

use doorwright_formats::Severity;
use doorwright_formats::hints::{Hints, Level};
use doorwright_formats::trivia::banks::Encoding;
use egui::{RichText, TextEdit, Ui};

use super::open_source::OpenSource;
use crate::board::diff::{count, visible};
use crate::board::disk::{self, Existing};
use crate::board::{Board, BoardPath, Refusal};
use crate::games::hints::convert::{Format, LoadedHints};
use crate::games::hints::{create, usual_folder};
use crate::gui::widgets::{self, Column, PathPrompt, Pick, Row, Selection, Table};
use crate::gui::{Cx, Job};

const WIDTH: f32 = 560.0;
const WIDTH_WITH_OUTLINE: f32 = 820.0;
const OUTLINE_COLUMNS: &[Column] = &[Column::fixed("Becomes", 96.0), Column::growing("Text", 1.0)];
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

/// A source that is about to be created, empty or imported.
#[derive(Default)]
pub struct NewSourceForm {
    hints: Hints,
    /// What each imported item is, and its text.
    outline: Vec<(Level, String)>,
    row: Selection,
    name: String,
    refusal: Option<Refusal>,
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
            Self::New(new) if new.hints.topics.is_empty() => "New hint source",
            Self::New(_) | Self::Import { .. } => "Import hints",
            Self::Export(_) => "Export hints",
            Self::Paste(_) => "Paste answers",
        };
        let has_outline = matches!(dialog, Self::New(new) if !new.outline.is_empty());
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
                Ok(NewSourceForm {
                    outline: outline(&hints),
                    hints,
                    name: dos_stem(&stem),
                    ..NewSourceForm::default()
                })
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

impl NewSourceForm {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, created: &mut Option<BoardPath>) -> bool {
        let folder = usual_folder(cx.board);
        let suggested = dos_stem(&self.hints.title);
        if !self.hints.topics.is_empty() {
            let questions = self.hints.topics.iter().map(|topic| topic.questions.len()).sum();
            ui.label(format!(
                "The file has {} and {}.",
                count(self.hints.topics.len(), "topic"),
                count(questions, "question")
            ));
        }
        let in_folder = format!("Up to 8 letters or digits. It goes in {}.", cx.board.display_path(&folder));
        for (label, help, text, placeholder) in [
            ("Game", "Its name, which heads the popup and the exports.", &mut self.hints.title, ""),
            ("File name", in_folder.as_str(), &mut self.name, suggested.as_str()),
        ] {
            widgets::form_row(ui, label, help, |ui| {
                let typed = ui
                    .add(widgets::text_box(text).hint_text(widgets::placeholder(placeholder)))
                    .accessible_name(label);
                widgets::focus_by_default(typed);
                widgets::note(ui, help);
            });
        }
        if !self.outline.is_empty() {
            self.show_outline(ui);
        }
        if !self.hints.credits.is_empty() {
            let lines = visible(&self.hints.credits.join(" / "));
            ui.add(egui::Label::new(format!("Part of no hint, and kept as comments: {lines}")).truncate());
        }
        self.refusal.iter().for_each(|refusal| widgets::message(ui, Severity::Error, &refusal.to_string()));
        let (confirmed, cancelled) = buttons(ui, "Create");
        if confirmed || widgets::is_entered(ui) {
            let name = if self.name.trim().is_empty() { &suggested } else { &self.name };
            let made = create(cx.board, &folder, name, &self.hints)
                .and_then(|(change, path)| cx.try_apply(&change).map(|()| path));
            (*created, self.refusal) = (made.clone().ok(), made.err());
        }
        cancelled || created.is_some()
    }

    fn show_outline(&mut self, ui: &mut Ui) {
        let row = |at: usize| {
            let (level, text) = &self.outline[at];
            let shown = match level {
                Level::Topic => widgets::bold(text),
                Level::Question => RichText::new(format!("    {text}")),
                Level::Answer => RichText::new(format!("        {text}")).weak(),
            };
            Row::new(format!("Imported {level}: {text}"), [RichText::new(level.to_string()).weak(), shown])
        };
        let height = (ui.ctx().content_rect().height() - 380.0).clamp(120.0, 480.0);
        Table::new("Outline", OUTLINE_COLUMNS, self.outline.len()).height(height).show(
            ui,
            &mut self.row,
            row,
        );
    }
}

fn outline(hints: &Hints) -> Vec<(Level, String)> {
    let mut items = Vec::new();
    for topic in &hints.topics {
        items.push((Level::Topic, visible(&topic.title)));
        for question in &topic.questions {
            items.push((Level::Question, visible(&question.text)));
            items.extend(
                question.answers.iter().map(|answer| (Level::Answer, visible(&answer.replace('\n', " ")))),
            );
        }
    }
    items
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

/// Whether the main button, and whether Cancel, was clicked.
fn buttons(ui: &mut Ui, verb: &str) -> (bool, bool) {
    widgets::dialog_buttons(ui, |ui| {
        (ui.add(widgets::primary_button(ui, verb)).clicked(), ui.button("Cancel").clicked())
    })
}

fn dos_stem(words: &str) -> String {
    words.chars().filter(char::is_ascii_alphanumeric).take(8).collect::<String>().to_ascii_uppercase()
}

fn extension(format: Format) -> &'static str {
    match format {
        Format::Json => "json",
        Format::Txt => "txt",
        Format::Uhs => "uhs",
        Format::Html => "html",
    }
}
