//! The form that creates a source: an empty one, or one from an import, whose outline it shows.

use doorwright_formats::hints::{Hints, Level, Topic};
use egui::{RichText, Ui};

use crate::board::diff::visible;
use crate::board::{BoardPath, Refusal};
use crate::games::hints::{create, usual_folder};
use crate::gui::Cx;
use crate::gui::widgets::{self, Column, Row, Selection, Table};
use crate::words::count;

const OUTLINE_COLUMNS: &[Column] = &[Column::fixed("Becomes", 96.0), Column::growing("Text", 1.0)];

/// A source that is about to be created, empty or imported.
#[derive(Default)]
pub struct NewSourceForm {
    hints: Hints,
    /// The imported topics as they were read, while `hints` has one hint a sentence.
    unsplit: Option<Vec<Topic>>,
    /// What each imported item is, and its text.
    outline: Vec<(Level, String)>,
    row: Selection,
    name: String,
    refusal: Option<Refusal>,
}

impl NewSourceForm {
    pub fn imported(hints: Hints, file_stem: &str) -> Self {
        Self { outline: outline(&hints), hints, name: dos_stem(file_stem), ..Self::default() }
    }

    pub fn is_imported(&self) -> bool {
        !self.outline.is_empty()
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, created: &mut Option<BoardPath>) -> bool {
        let folder = usual_folder(cx.board);
        let suggested = dos_stem(&self.hints.title);
        if self.is_imported() {
            let [topics, questions, answers] = [Level::Topic, Level::Question, Level::Answer].map(|level| {
                count(self.outline.iter().filter(|(own, _)| *own == level).count(), &level.to_string())
            });
            ui.label(format!("The file has {topics} and {questions}, with {answers}."));
        }
        let in_folder = format!("Up to 8 letters or digits. It goes in {}.", cx.board.display_path(&folder));
        for (label, help, text, placeholder) in [
            ("Game", "Its name, which heads the popup and the exports.", &mut self.hints.title, ""),
            ("File name", in_folder.as_str(), &mut self.name, suggested.as_str()),
        ] {
            widgets::form_row(ui, label, help, |ui| {
                let typed = ui.add(widgets::hinted_box(text, placeholder)).accessible_name(label);
                widgets::focus_by_default(typed);
                widgets::note(ui, help);
            });
        }
        if self.is_imported() {
            self.show_outline(ui);
        }
        if !self.hints.credits.is_empty() {
            let lines = visible(&self.hints.credits.join(" / "));
            ui.add(egui::Label::new(format!("Part of no hint, and kept as comments: {lines}")).truncate());
        }
        self.refusal.iter().for_each(|refusal| widgets::error(ui, refusal));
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
        let choice = ui.checkbox(&mut self.unsplit.is_some(), "One hint a sentence");
        if choice.on_hover_text("Players then reveal a paragraph one sentence at a time.").changed() {
            match self.unsplit.take() {
                Some(topics) => self.hints.topics = topics,
                None => {
                    self.unsplit = Some(self.hints.topics.clone());
                    self.hints.split_into_sentences();
                }
            }
            self.outline = outline(&self.hints);
        }
        let row = |at: usize| {
            let (level, text) = &self.outline[at];
            let shown = match level {
                Level::Topic => widgets::bold(text),
                Level::Question => RichText::new(format!("    {text}")),
                Level::Answer => RichText::new(format!("        {text}")).weak(),
            };
            Row::new(format!("Imported {level}: {text}"), [RichText::new(level.to_string()).weak(), shown])
        };
        let height = (ui.ctx().content_rect().height() - 416.0).clamp(120.0, 480.0);
        let table = Table::new("Outline", OUTLINE_COLUMNS, self.outline.len());
        table.height(height).show(ui, &mut self.row, row);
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

/// Whether the main button, and whether Cancel, was clicked.
pub fn buttons(ui: &mut Ui, verb: &str) -> (bool, bool) {
    widgets::dialog_buttons(ui, |ui| {
        (ui.add(widgets::primary_button(ui, verb)).clicked(), ui.button("Cancel").clicked())
    })
}

fn dos_stem(words: &str) -> String {
    words.chars().filter(char::is_ascii_alphanumeric).take(8).collect::<String>().to_ascii_uppercase()
}
