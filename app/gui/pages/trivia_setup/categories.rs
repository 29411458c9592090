//! The Categories page: the sixteen names, with their questions.

use std::collections::{BTreeMap, BTreeSet};

use doorwright_formats::trivia::config::{TriviaConfig, category_line};
use doorwright_formats::{Category, Severity};
use egui::{Align, Label, Layout, RichText, Ui, vec2};

use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Program};
use crate::doors::configs::node_name;
use crate::games::trivia::categories::{self, QuestionHandling};
use crate::games::trivia::{category_order, setup};
use crate::gui::pages::config_form::{KindPage, is_about_its_line};
use crate::gui::pages::{Entry, Page};
use crate::gui::widgets::{self, Field};
use crate::gui::{Cx, Derived, theme};
use crate::simulation::{Opening, PreviewTarget};
use crate::words::count;

const HELP: &str = "Callers pick from these names. Each is written to every node; blank means unused. Pick another \
                    number to move one.";
const NUMBER_WIDTH: f32 = 68.0;
const COUNT_WIDTH: f32 = 112.0;
const MERGE_WIDTH: f32 = 96.0;

/// One install's configs, and the one that the page is on.
struct ShownConfig<'a> {
    folder: &'a BoardPath,
    path: &'a BoardPath,
    config: &'a TriviaConfig,
    nodes: &'a [(Option<u8>, BoardPath, TriviaConfig)],
    /// Each category's questions, once they have been counted.
    counts: Option<[usize; 16]>,
}

impl ShownConfig<'_> {
    fn held(&self, category: Category) -> Option<usize> {
        self.counts.map(|counts| counts[category.index()])
    }

    fn is_dry(&self, category: Category) -> bool {
        self.counts.is_some_and(|counts| categories::has_too_few_questions(&counts, category))
    }
}

pub struct CategoriesPage {
    page: KindPage,
    counts: Derived<categories::CacheKey, Option<[usize; 16]>>,
    /// The name that a category had when its questions were written, until the sysop says what becomes of them.
    former: BTreeMap<(BoardPath, Category), String>,
}

impl Default for CategoriesPage {
    fn default() -> Self {
        Self {
            page: KindPage::new("trivia", Program::Trivia),
            counts: Derived::default(),
            former: BTreeMap::new(),
        }
    }
}

impl Page for CategoriesPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some((configs, file)) = self.page.top(ui, cx, "Categories") else { return };
        if self.page.raw {
            return widgets::raw_editor(ui, cx, &file.path);
        }
        let (folder, path) = (&configs.folder, &file.path);
        let nodes = &setup::node_configs(cx.board, folder);
        let Some((.., config)) = nodes.iter().find(|(_, own, _)| own == path).or(nodes.first()) else {
            return;
        };
        let counting = || {
            let (board, folder) = (cx.board.clone(), folder.clone());
            move || categories::question_counts(&board, &folder)
        };
        let counts =
            self.counts.get(ui.ctx(), categories::cache_key(cx.board, folder), counting).copied().flatten();
        self.names(ui, cx, &ShownConfig { folder, path, config, nodes, counts });
    }

    fn needs_width(&self) -> bool {
        self.page.raw
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        super::preview_target(&self.page, board, Opening::Categories)
    }

    fn reveal(&mut self, board: &Board, file: &BoardPath, _line: Option<usize>) {
        self.page.reveal(board, file);
    }

    fn entries(&self, board: &Board) -> Vec<Entry> {
        let Some(file) = self.page.configs(board).and_then(|configs| self.page.file(&configs)) else {
            return Vec::new();
        };
        let values = file.values(board).unwrap_or_default();
        let categories = values.iter().filter(|value| value.setting.every_node).map(|value| {
            let name = Some(value.text.trim()).filter(|name| !name.is_empty()).unwrap_or("(unused)");
            Entry::place(format!("{}: {name}", value.setting.label), &file.path, value.line)
        });
        categories.collect()
    }
}

impl CategoriesPage {
    fn names(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, shown: &ShownConfig) {
        let ShownConfig { folder, config, .. } = *shown;
        widgets::note(ui, HELP);
        let mut moved = None;
        widgets::card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = theme::SMALL_GAP;
            for category in Category::all() {
                let (name, held) = (config.category(category), shown.held(category));
                let key = (folder.clone(), category);
                let (is_typed_in, new_number) = row(ui, cx, shown, category);
                moved = moved.or(new_number.map(|to| (category, to)));
                if is_typed_in && !name.is_empty() {
                    self.former.entry(key.clone()).or_insert_with(|| name.clone());
                }
                disagreement(ui, cx, shown, category);
                let asks =
                    self.former.get(&key).zip(held).filter(|(former, held)| **former != name && *held > 0);
                if asks.is_some_and(|(former, _)| offer(ui, cx, shown, category, former)) {
                    self.former.remove(&key);
                }
            }
        });
        if let Some((from, to)) = moved
            && cx.apply(category_order::move_to(cx.board, folder, from, to))
        {
            self.former.clear();
        }
        let dry = Category::all().filter(|category| shown.is_dry(*category));
        let dry: Vec<_> = dry.map(|category| format!("{category} {}", config.category(category))).collect();
        if !dry.is_empty() {
            let advice =
                "Callers will soon have seen every question there. Add some, or merge into another category.";
            let text = format!("Running dry: {}. {advice}", dry.join(", ").trim_end());
            widgets::warning(ui, &text);
        }
    }
}

/// Whether the name was typed in, and the number that the category is to move to.
fn row(ui: &mut Ui, cx: &mut Cx<'_>, shown: &ShownConfig, category: Category) -> (bool, Option<Category>) {
    let config = shown.config;
    let name = &config.category(category);
    let (label, line) = (format!("Category {category}"), category_line(category));
    let width =
        ui.available_width() - NUMBER_WIDTH - COUNT_WIDTH - MERGE_WIDTH - 3.0 * ui.spacing().item_spacing.x;
    let field = Field::new(&label, HELP).at(shown.path, line).placeholder("(unused)").width(width);
    let held = shown.held(category).filter(|&held| held > 0 || !name.is_empty());
    let mut size = RichText::new(held.map(|held| count(held, "question")).unwrap_or_default());
    if shown.is_dry(category) {
        let sign = widgets::severity_sign(Severity::Warning);
        size = RichText::new(format!("{sign} {}", size.text())).color(theme::colours(ui).warning);
    }
    let edited = ui.horizontal(|ui| {
        let new_number = pick_number(ui, category);
        let edited =
            field.edit(ui, cx, name, |board, name| categories::rename(board, shown.folder, category, name));
        cell(ui, COUNT_WIDTH, size);
        let label = format!("Merge category {category} into");
        if held.is_some()
            && let Some(into) = pick_another(ui, (&label, "Merge"), config, category)
        {
            cx.apply(categories::merge(cx.board, shown.folder, category, into));
        }
        (edited, new_number)
    });
    let ((response, refusal), new_number) = edited.inner;
    if refusal.is_some() {
        field.problems(ui, cx, refusal.as_ref());
    }
    let found = shown.nodes.iter().flat_map(|(_, path, _)| cx.findings_at(path, Some(line)));
    let found: Vec<_> =
        found.filter(|found| is_about_its_line(found) && found.rule != "trivia-categories-differ").collect();
    let mut said = BTreeSet::new();
    for finding in found.into_iter().filter(|found| said.insert(&found.message)) {
        widgets::finding(ui, cx, finding);
    }
    (response.changed(), new_number)
}

/// The category's number, as a list of those that it can move to.
fn pick_number(ui: &mut Ui, category: Category) -> Option<Category> {
    let (name, mut number) = (format!("Number of category {category}"), category);
    ui.allocate_ui(vec2(NUMBER_WIDTH, theme::CONTROL_HEIGHT), |ui| {
        ui.set_width(NUMBER_WIDTH);
        ui.spacing_mut().combo_width = NUMBER_WIDTH;
        let list = widgets::choice(ui, &name, &mut number, Category::all().map(|to| (to, to.to_string())));
        let help = "Moves the category to another number on every node. Its questions follow.";
        widgets::Help::attach(&list, &name, help);
    });
    (number != category).then_some(number)
}

/// A list of the other named categories, with its accessible name and what it shows while closed.
fn pick_another(
    ui: &mut Ui,
    (name, title): (&str, &str),
    config: &TriviaConfig,
    category: Category,
) -> Option<Category> {
    let others = Category::all()
        .zip(config.categories())
        .filter(|(other, name)| *other != category && !name.is_empty());
    let options = others.map(|(other, name)| (Some(other), format!("{other} {name}")));
    let mut target = None;
    ui.push_id(category, |ui| {
        widgets::choice(ui, name, &mut target, [(None, title.to_owned())].into_iter().chain(options))
    });
    target
}

fn cell(ui: &mut Ui, width: f32, text: RichText) {
    ui.allocate_ui_with_layout(
        vec2(width, theme::CONTROL_HEIGHT),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.set_min_width(width);
            ui.add(Label::new(text).truncate());
        },
    );
}

/// Offers each node's spelling where they differ.
fn disagreement(ui: &mut Ui, cx: &mut Cx<'_>, shown: &ShownConfig, category: Category) {
    let mut spellings = BTreeMap::<String, Vec<String>>::new();
    for (node, _, config) in shown.nodes {
        spellings.entry(config.category(category)).or_default().push(node_name(*node));
    }
    if spellings.len() < 2 {
        return;
    }
    widgets::outlined_card(ui, theme::colours(ui).error, |ui| {
        ui.spacing_mut().item_spacing.y = theme::GAP;
        widgets::error(
            ui,
            "The nodes disagree, so some callers will see the wrong subject. Choose one for all:",
        );
        for (name, nodes) in spellings {
            ui.horizontal_wrapped(|ui| {
                let label = if name.is_empty() {
                    "Leave it unused".to_owned()
                } else {
                    format!("Use \"{}\"", visible(&name))
                };
                if ui.button(label).clicked() {
                    cx.apply(categories::rename(cx.board, shown.folder, category, &name));
                }
                ui.weak(nodes.join(", "));
            });
        }
    });
}

/// Asks what becomes of a renamed category's questions. True once that is settled.
fn offer(ui: &mut Ui, cx: &mut Cx<'_>, shown: &ShownConfig, category: Category, former: &str) -> bool {
    let ShownConfig { folder, config, .. } = *shown;
    let held = count(shown.held(category).unwrap_or(0), "question");
    let result = match config.category(category).as_str() {
        "" => "Callers cannot reach them while it has no name.".to_owned(),
        name => format!("Callers will now get them under \"{name}\"."),
    };
    let handling = widgets::outlined_card(ui, theme::colours(ui).warning, |ui| {
        ui.spacing_mut().item_spacing.y = theme::GAP;
        widgets::warning(ui, format!("\"{former}\" holds {held}. {result}"));
        let buttons = ui.horizontal_wrapped(|ui| {
            let keep = ui.button("Keep them").clicked().then_some(QuestionHandling::Keep);
            let target = pick_another(ui, ("Move them to", "Move them to…"), config, category);
            let delete = ui.button("Delete them").clicked().then_some(QuestionHandling::Delete);
            keep.or(target.map(QuestionHandling::MoveTo)).or(delete)
        });
        buttons.inner
    });
    match handling {
        None => false,
        Some(QuestionHandling::Keep) => true,
        // The offer stays on file, so that it comes back if this is undone.
        Some(handling) => {
            cx.apply(categories::handle_questions(cx.board, folder, category, handling));
            false
        }
    }
}
