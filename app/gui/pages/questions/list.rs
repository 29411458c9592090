//! The table of questions: searching, sorting and selecting. Only the rows in sight are decoded.

use std::collections::BTreeSet;
use std::sync::Arc;

use doorwright_formats::Category;
use doorwright_formats::trivia::questions::QuestionFile;
use egui::{Key, RichText, Ui};

use super::indexed_bank::{CacheKey, IndexedBank};
use crate::board::BoardPath;
use crate::board::diff::visible;
use crate::games::trivia::questions::search::{Column as SortKey, SearchIndex};
use crate::gui::pages::trivia_common::category_name;
use crate::gui::widgets::{self, Column, Help, Row, Selection, Sort, Table, TableEvents};
use crate::gui::{Cx, Derived, Memo};

const SEARCH_HELP: &str = "Finds questions that hold every word, in the question, its answers or the alias. \
                           Put a phrase in double quotes. #12 finds question 12.";
const COLUMNS: &[Column] = &[
    Column::fixed("No.", 60.0),
    Column::growing("Question", 1.8),
    Column::fixed("Answer", 108.0),
    Column::fixed("Category", 96.0).optional(),
    Column::fixed("Alias", 110.0).optional(),
];
/// What the search box leaves for the list of categories and Select all.
const FILTERS_WIDTH: f32 = 304.0;
const SORT_KEYS: [SortKey; 5] =
    [SortKey::Number, SortKey::Question, SortKey::Answer, SortKey::Category, SortKey::Alias];

/// What the rows depend on: the search index, the length of the file, the search, the category and the direction.
type RowsKey = (Option<(u64, SortKey)>, usize, String, Option<Category>, bool);

#[derive(Default)]
pub struct QuestionList {
    query: String,
    category: Option<Category>,
    sort: Sort,
    /// With the revision that it was made from.
    search_index: Derived<(CacheKey, SortKey), (u64, SortKey, SearchIndex)>,
    matches: Memo<RowsKey, Vec<usize>>,
    /// The latest of `matches`.
    matched: Arc<Vec<usize>>,
    /// The places of the questions in the table, in its order.
    rows: Vec<usize>,
    selection: Selection,
    /// The file and its length when the selection was made.
    selected_in: (BoardPath, usize),
    /// The places of the selected questions.
    pub selected: BTreeSet<usize>,
    /// The place of the question in the current row.
    current: usize,
    /// The search has changed, so the first match is selected once it is known.
    is_new_search: bool,
}

impl QuestionList {
    /// How many questions match, if any are filtered out.
    pub fn found(&self) -> Option<usize> {
        (self.category.is_some() || !self.query.trim().is_empty()).then_some(self.rows.len())
    }

    /// The likeliest category for a new question.
    pub fn usual_category(&self, indexed_bank: &IndexedBank) -> Category {
        self.category.or_else(|| indexed_bank.question(self.current)?.category).unwrap_or(Category::FIRST)
    }

    /// Selects a question that has just been added at the end of a file.
    pub fn select_added(&mut self, place: usize) {
        self.query.clear();
        (self.category, self.current) = (None, place);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, indexed_bank: &IndexedBank) -> TableEvents {
        let names = cx.board.category_names(&indexed_bank.path.parent()).unwrap_or_default();
        let before = self.current;
        self.search_row(ui, cx, &names);
        self.follow(ui, indexed_bank);
        let row = |row: usize| {
            let place = self.rows[row];
            let question = indexed_bank.question(place).unwrap_or_default();
            let cells = [
                RichText::new((place + 1).to_string()).weak(),
                visible(&question.text).into(),
                visible(question.answer()).into(),
                RichText::new(category_name(question.category, &names)).weak(),
                RichText::new(visible(&question.author)).weak(),
            ];
            Row::new(format!("Question {}: {}", place + 1, visible(&question.text)), cells)
        };
        let when_empty = if indexed_bank.len() == 0 {
            "No questions yet. Add or import some."
        } else {
            "No question matches."
        };
        let table = Table::new("Questions", COLUMNS, self.rows.len())
            .tall_rows()
            .select_several()
            .when_empty(when_empty);

        let mut events = table.sorted(self.sort).show(ui, &mut self.selection, row);
        if events.picked {
            self.take_selection();
        }
        if let Some(sort) = events.sorted {
            (self.sort, self.is_new_search) = (sort, true);
        }
        events.picked |= before != self.current;
        events
    }

    fn search_row(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, names: &[String; 16]) {
        ui.horizontal(|ui| {
            let search = widgets::hinted_box(&mut self.query, "Search")
                .desired_width((ui.available_width() - FILTERS_WIDTH).max(96.0));
            let search = ui.add(search).accessible_name("Search the questions");
            Help::attach(&search, "Search", SEARCH_HELP);
            if cx.take_find() {
                search.request_focus();
            } else if search.has_focus() && ui.input(|input| input.key_pressed(Key::ArrowDown)) {
                self.selection.focus();
            }
            let options = widgets::category_options(Some("Every category"), names);
            let filter = widgets::choice(ui, "Show category", &mut self.category, options);
            self.is_new_search |= search.changed() || filter.changed();
            let all = ui.add_enabled(self.rows.len() > 1, egui::Button::new("Select all"));
            let help = "Selects every question in the table, to move or delete them together.";
            Help::attach(&all, "Select all", help);
            if all.clicked() {
                self.selection.select_all(self.rows.len());
                self.take_selection();
            }
        });
    }

    /// Catches up with the file, the search and the sort.
    fn follow(&mut self, ui: &Ui, indexed_bank: &IndexedBank) {
        let (revision, column) = (indexed_bank.revision, SORT_KEYS[self.sort.column]);
        let key = ((indexed_bank.path.clone(), revision, indexed_bank.layout.clone()), column);
        let is_plain = self.found().is_none() && column == SortKey::Number;
        let search_index = self.search_index.get(ui.ctx(), key, || {
            let (bytes, layout) = (indexed_bank.bytes.clone(), indexed_bank.layout.clone());
            move || (revision, column, SearchIndex::new(&QuestionFile::parse(&bytes, &layout), column))
        });
        let search_index = search_index.filter(|_| !is_plain);
        let source = search_index.map(|(revision, column, _)| (*revision, *column));
        let key = (source, indexed_bank.len(), self.query.clone(), self.category, self.sort.is_reversed);
        let matched = self.matches.get(key, || {
            let mut rows = match search_index {
                Some((.., search_index)) => search_index.find(&self.query, self.category),
                None => (0..indexed_bank.len()).collect(),
            };
            rows.retain(|place| *place < indexed_bank.len());
            if self.sort.is_reversed {
                rows.reverse();
            }
            rows
        });
        let are_new_rows = !Arc::ptr_eq(&matched, &self.matched);
        if are_new_rows {
            // The header's count was drawn before this.
            ui.ctx().request_repaint();
            (self.rows, self.matched) = (matched.to_vec(), matched);
        }
        let is_current = is_plain || source == Some((revision, column));
        let file = (indexed_bank.path.clone(), indexed_bank.len());
        if is_current && std::mem::take(&mut self.is_new_search) {
            self.select(0);
        } else if self.selected_in != file {
            // Places mean other questions now, so only the current one's neighbour stays selected.
            self.selected.clear();
            if is_current {
                self.selected_in = file;
                self.select_nearest();
            }
        } else if are_new_rows && !self.is_new_search {
            self.keep_selection();
        }
    }

    /// After an edit. A question that is being typed in stays in the table, even if it no longer matches.
    fn keep_selection(&mut self) {
        if self.selected.len() == 1 && !self.rows.contains(&self.current) {
            self.rows.insert(self.selection.current().min(self.rows.len()), self.current);
        }
        let places = self.selection.rows().into_iter().filter_map(|row| self.rows.get(row).copied());
        if places.collect::<BTreeSet<_>>() != self.selected {
            self.select_nearest();
        }
    }

    fn select_nearest(&mut self) {
        let nearest = (0..self.rows.len()).min_by_key(|row| self.rows[*row].abs_diff(self.current));
        self.select(nearest.unwrap_or(0));
    }

    fn select(&mut self, row: usize) {
        self.selection.select(row);
        self.take_selection();
    }

    fn take_selection(&mut self) {
        self.selected =
            self.selection.rows().into_iter().filter_map(|row| self.rows.get(row).copied()).collect();
        self.current = self.rows.get(self.selection.current()).copied().unwrap_or(self.current);
    }
}
