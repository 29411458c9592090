//! Ctrl-K: finds any command, setting, door or hint by a few of its words.

use egui::{Key, Modifiers, RichText, Ui};

use super::Answer;
use crate::gui::command::Command;
use crate::gui::pages::{Jump, PageId};
use crate::gui::workspace::Workspace;
use crate::gui::{theme, widgets};

const ROWS: usize = 10;

#[derive(Clone)]
pub enum Picked {
    Command(Command),
    Entry(PageId, Jump),
}

pub struct Palette {
    items: Vec<Item>,
    query: String,
    selected: usize,
}

struct Item {
    title: String,
    /// The title and the page's name, in small letters.
    words: String,
    picked: Picked,
}

impl Item {
    fn new(title: String, picked: Picked) -> Self {
        let page = match picked {
            Picked::Entry(page, _) => format!("{} {}", page.group(), page.title()),
            Picked::Command(Command::Go(page)) => page.group().to_owned(),
            Picked::Command(_) => String::new(),
        };
        Self { words: format!("{title} {page}").to_lowercase(), title, picked }
    }
}

impl Palette {
    pub fn new(workspace: Option<&Workspace>) -> Self {
        let commands = Command::all().filter(|command| *command != Command::Palette);
        let mut items: Vec<_> =
            commands.map(|command| Item::new(command.title(), Picked::Command(command))).collect();
        if let Some(workspace) = workspace {
            for (id, page) in &workspace.pages {
                let entries = page.entries(&workspace.session.board).into_iter();
                items.extend(entries.map(|entry| Item::new(entry.title, Picked::Entry(*id, entry.jump))));
            }
        }
        Self { items, query: String::new(), selected: 0 }
    }

    pub fn show(&mut self, ui: &Ui) -> Answer<Picked> {
        let (picked, escaped) = widgets::dialog(ui, "Find anything", 600.0, |ui| {
            let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            let (up, down, enter) = (pressed(Key::ArrowUp), pressed(Key::ArrowDown), pressed(Key::Enter));
            // The box has the keys from its first frame, so that fast typing after Ctrl-K is not lost.
            let id = egui::Id::unique("palette");
            if !ui.memory(|memory| memory.has_focus(id)) {
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            let typed = ui
                .add(widgets::text_box(&mut self.query).id(id).hint_text("A command, setting, door or hint"));
            let found = matching(&self.items, &self.query);
            let from = if typed.accessible_name("Search").changed() { 0 } else { self.selected };
            self.selected =
                (from + usize::from(down)).saturating_sub(usize::from(up)).min(found.len().saturating_sub(1));
            let clicked = rows(ui, &found, self.selected);
            found.get(clicked.or(enter.then_some(self.selected))?).map(|item| item.picked.clone())
        });
        Answer::of(picked, escaped)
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

/// Returns the row that was clicked. The list keeps its height, so that the dialog stands still.
fn rows(ui: &mut Ui, found: &[&Item], selected: usize) -> Option<usize> {
    let list = ui.vertical(|ui| {
        ui.set_min_height(ROWS as f32 * theme::ROW_HEIGHT);
        ui.spacing_mut().item_spacing.y = 0.0;
        if found.is_empty() {
            widgets::note(ui, "Nothing has those words.");
        }
        let mut clicked = None;
        for (index, item) in found.iter().enumerate().skip((selected + 1).saturating_sub(ROWS)).take(ROWS) {
            let row = widgets::row(ui, &item.title, index == selected, theme::ROW_HEIGHT);
            let detail = match &item.picked {
                Picked::Command(command) => command.shortcut_text(ui.ctx()),
                Picked::Entry(page, _) => page.title().to_owned(),
            };
            widgets::cells(
                ui,
                row.rect,
                [(0.0, RichText::new(&item.title)), (110.0, RichText::new(detail).weak())],
            );
            clicked = row.clicked().then_some(index).or(clicked);
        }
        clicked
    });
    list.inner
}
