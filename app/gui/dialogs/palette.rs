//! Ctrl-K: finds any command, setting, door or hint by a few of its words.

use egui::{Key, Modifiers, RichText, Ui};

use super::Answer;
use crate::board::Board;
use crate::gui::command::Command;
use crate::gui::pages::{Jump, PageId, Pages};
use crate::gui::theme;
use crate::gui::widgets::{self, Column, Row, Selection, Table};

const ROWS: usize = 12;
const COLUMNS: &[Column] = &[Column::growing("Name", 1.0), Column::fixed("Page or keys", 128.0)];

#[derive(Clone)]
pub enum PaletteChoice {
    Command(Command),
    Entry(PageId, Jump),
}

pub struct Palette {
    items: Vec<Item>,
    query: String,
    selection: Selection,
}

struct Item {
    title: String,
    /// The title and the page's name, in small letters.
    words: String,
    picked: PaletteChoice,
}

impl Item {
    fn new(title: String, picked: PaletteChoice) -> Self {
        let page = match picked {
            PaletteChoice::Entry(page, _) => format!("{} {}", page.group(), page.title()),
            PaletteChoice::Command(Command::Go(page)) => page.group().to_owned(),
            PaletteChoice::Command(_) => String::new(),
        };
        Self { words: format!("{title} {page}").to_lowercase(), title, picked }
    }

    fn row(&self, ctx: &egui::Context) -> Row {
        let detail = match &self.picked {
            PaletteChoice::Command(command) => command.shortcut_text(ctx),
            PaletteChoice::Entry(page, _) => page.title().to_owned(),
        };
        Row::new(&self.title, [RichText::new(&self.title), RichText::new(detail).weak()])
    }
}

impl Palette {
    /// `open` is the open board with its pages.
    pub fn new(open: Option<(&Board, &Pages)>) -> Self {
        let is_offered = |command: &Command| match command {
            Command::Palette => false,
            Command::Open | Command::OpenSample | Command::Help | Command::Quit => true,
            Command::UseTheme(_) | Command::ZoomIn | Command::ZoomOut | Command::ZoomReset => true,
            _ => open.is_some(),
        };
        let commands = Command::all().filter(is_offered);
        let mut items: Vec<_> =
            commands.map(|command| Item::new(command.title(), PaletteChoice::Command(command))).collect();
        if let Some((board, pages)) = open {
            for (id, page) in pages {
                let entries = page.entries(board).into_iter();
                items.extend(
                    entries.map(|entry| Item::new(entry.title, PaletteChoice::Entry(*id, entry.jump))),
                );
            }
        }
        Self { items, query: String::new(), selection: Selection::default() }
    }

    pub fn show(&mut self, ui: &Ui) -> Answer<PaletteChoice> {
        widgets::ask(ui, "Find anything", 600.0, |ui| {
            let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            let page = ROWS as isize;
            let steps =
                [(Key::ArrowUp, -1), (Key::ArrowDown, 1), (Key::PageUp, -page), (Key::PageDown, page)];
            let step: isize = steps.into_iter().filter(|(key, _)| pressed(*key)).map(|(_, step)| step).sum();
            let enter = pressed(Key::Enter);
            // The box has the keys from its first frame, so that fast typing after Ctrl-K is not lost.
            let id = egui::Id::unique("palette");
            if !ui.memory(|memory| memory.has_focus(id)) {
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            let typed =
                ui.add(widgets::hinted_box(&mut self.query, "A command, setting, door or hint").id(id));
            let found = matching(&self.items, &self.query);
            let from = if typed.accessible_name("Search").changed() { 0 } else { self.selection.current() };
            self.selection.follow(from.saturating_add_signed(step));
            // The list keeps its height, so that the dialog stands still.
            let table =
                Table::new("Found", COLUMNS, found.len()).height((ROWS + 1) as f32 * theme::TABLE_ROW_HEIGHT);
            let ctx = ui.ctx().clone();
            let events = table
                .when_empty("Nothing has those words.")
                .show(ui, &mut self.selection, |row| found[row].row(&ctx));
            let chosen = found.get(self.selection.current()).filter(|_| enter || events.clicked);
            (chosen.map(|item| item.picked.clone()), false)
        })
    }
}

/// The items that hold every word of `query`; those whose title starts with it, then holds it whole, come first.
fn matching<'a>(items: &'a [Item], query: &str) -> Vec<&'a Item> {
    let query = query.trim().to_lowercase();
    let mut found: Vec<_> =
        items.iter().filter(|item| query.split_whitespace().all(|word| item.words.contains(word))).collect();
    found.sort_by_cached_key(|item| {
        let title = item.title.to_lowercase();
        (!title.trim_start_matches("go to ").starts_with(&query), !title.contains(&query))
    });
    found
}
