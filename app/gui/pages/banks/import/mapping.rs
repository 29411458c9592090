//! Where each of the file's categories goes.

use doorwright_formats::Category;
use egui::{RichText, ScrollArea, Sense, Ui, vec2};

use crate::board::diff::visible;
use crate::games::trivia::import::Choices;
use crate::gui::theme;
use crate::gui::widgets::{self, Help, category_options};

pub const WIDTH: f32 = 320.0;
/// What a new category is called when the file gives it no name.
const UNNAMED: &str = "Imported";

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Existing(Option<Category>),
    /// A category that the board does not use yet.
    New(Category),
}

/// `categories` are the file's, each with its number of questions.
pub fn show(ui: &mut Ui, categories: &[(String, usize)], choices: &mut Choices, board_names: &[String; 16]) {
    choices.new_names.retain(|category, _| choices.categories.values().any(|used| used == category));
    let names = choices.names_after(board_names);
    let is_free = |category: &Category| {
        names[category.index()].is_empty() && !choices.categories.values().any(|used| used == category)
    };
    let free = Category::all().find(is_free);
    let options = |none| {
        let existing = category_options(Some(none), &names).into_iter();
        let mut options: Vec<_> = existing.map(|(to, text)| (Target::Existing(to), text)).collect();
        options.splice(1..1, free.map(|free| (Target::New(free), "A new category".to_owned())));
        options
    };
    let targets: Vec<_> = categories.iter().map(|(name, _)| choices.categories.get(name).copied()).collect();
    let common =
        targets.first().copied().flatten().filter(|first| targets.iter().all(|to| *to == Some(*first)));
    if let Some(target) = row(ui, "Send all to", None, common, options("Pick one")) {
        if let (Target::New(category), [_, _, ..]) = (target, categories) {
            // A mixture is not named after its first part.
            choices.new_names.insert(category, UNNAMED.to_owned());
        }
        categories.iter().for_each(|(name, _)| send(choices, name, target));
    }
    // The names go below the list, so that a new one moves no row.
    let is_new = |category: &Category| {
        board_names[category.index()].is_empty() && choices.categories.values().any(|used| used == category)
    };
    let to_name: Vec<_> = Category::all().filter(is_new).collect();
    let names_height = to_name.len() as f32 * (theme::CONTROL_HEIGHT + ui.spacing().item_spacing.y);
    let height = ui.available_height() - names_height.min(ui.available_height() / 2.0);
    let area = ScrollArea::vertical().id_salt("mapping").auto_shrink([false, true]).max_height(height);
    area.show_rows(ui, theme::CONTROL_HEIGHT, targets.len(), |ui, range| {
        for ((name, size), target) in categories.iter().zip(&targets).skip(range.start).take(range.len()) {
            let label = if name.is_empty() { "No category" } else { name };
            if let Some(target) = row(ui, label, Some(*size), *target, options("Leave out")) {
                send(choices, name, target);
            }
        }
    });
    widgets::scroll(ui, "new names", |ui| new_names(ui, choices, &to_name));
}

fn send(choices: &mut Choices, name: &str, target: Target) {
    match target {
        Target::Existing(None) => drop(choices.categories.remove(name)),
        Target::Existing(Some(category)) => drop(choices.categories.insert(name.to_owned(), category)),
        Target::New(category) => {
            choices.categories.insert(name.to_owned(), category);
            let name = if name.is_empty() { UNNAMED } else { without_prefix(name) };
            choices.new_names.entry(category).or_insert_with(|| name.to_owned());
        }
    }
}

/// A box for each category that gets questions and has no name on the board.
fn new_names(ui: &mut Ui, choices: &mut Choices, categories: &[Category]) {
    for &category in categories {
        ui.horizontal(|ui| {
            let label = format!("Name of category {category}");
            ui.label(&label);
            let mut name = choices.new_names.get(&category).cloned().unwrap_or_default();
            if ui.add(widgets::text_box(&mut name)).accessible_name(&label).changed() {
                choices.new_names.insert(category, name);
            }
        });
    }
}

/// Sources put a common word in front: "Entertainment: Film".
fn without_prefix(name: &str) -> &str {
    name.rsplit(": ").next().unwrap_or(name)
}

/// A source category with the list of where it can go. Returns a new choice.
fn row(
    ui: &mut Ui,
    name: &str,
    size: Option<usize>,
    target: Option<Category>,
    options: Vec<(Target, String)>,
) -> Option<Target> {
    let mut target = Target::Existing(target);
    let row = ui.horizontal(|ui| {
        ui.set_max_width(WIDTH - theme::WIDE_GAP);
        let (rect, label) = ui.allocate_exact_size(vec2(WIDTH / 2.0, theme::CONTROL_HEIGHT), Sense::hover());
        let (name_place, size_place) = rect.split_left_right_at_x(rect.right() - 36.0);
        let text = if size.is_some() { visible(without_prefix(name)).into() } else { widgets::bold(name) };
        widgets::paint_text(ui, name_place.with_max_x(name_place.right() - theme::SMALL_GAP), text);
        let size = size.map(|size| size.to_string()).unwrap_or_default();
        widgets::paint_text(ui, size_place, RichText::new(size).small().weak());
        label.on_hover_text(name);
        ui.spacing_mut().combo_width = ui.available_width();
        let list = widgets::choice(ui, name, &mut target, options);
        Help::attach(&list, name, "Which of the board's sixteen categories these questions go to.");
        list.changed()
    });
    row.inner.then_some(target)
}
