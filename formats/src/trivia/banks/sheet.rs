//! Which column of a spreadsheet holds what: by its header, by its contents, or as the sysop says.

use std::collections::{BTreeMap, HashSet};

use super::ColumnRole;
use super::answer_style::AnswerStyle;
use super::labelled::NOTES;
use super::rows::{Row, rows};
use crate::Invalid;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// How many rows of titles and notes may stand above the header.
const HEADER_DEPTH: usize = 30;
const TITLE_WORDS: [&str; 5] = ["quiz", "trivia", "round", "night", "questions"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Columns {
    /// From left to right. Any further columns are not used.
    pub roles: Vec<ColumnRole>,
    /// Whether the first row names the columns. `None` leaves that to the row's contents.
    pub has_header: Option<bool>,
}

impl Columns {
    /// Says what keeps questions from being read through them.
    pub fn check(&self) -> Result<(), Invalid> {
        for (role, _, name) in ColumnRole::ALL {
            let (count, name) = (self.roles.iter().filter(|own| **own == role).count(), name.to_lowercase());
            if count == 0 && matches!(role, ColumnRole::Question | ColumnRole::Answer) {
                return Err(Invalid::new(format!("One column must be the {name}.")));
            } else if count > 1 && !role.can_repeat() {
                return Err(Invalid::new(format!("Only one column can be the {name}.")));
            }
        }
        Ok(())
    }
}

/// A spreadsheet's columns as they were read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sheet {
    /// Each column's name in the header, or else "column 3".
    pub titles: Vec<String>,
    /// Each column's first text.
    pub examples: Vec<String>,
    /// What each holds.
    pub roles: Vec<ColumnRole>,
    /// Whether the first row names them.
    pub has_header: bool,
    /// The roles are only a proposal, and no question is read until the sysop has given them.
    pub is_guess: bool,
    pub(super) separator: char,
    /// The header, or the first question.
    pub(super) first: Row,
    /// The line of a title that fills as many cells as the header, so that either could be a question.
    pub(super) full_title: Option<usize>,
    /// Orders the columns that share a role.
    pub(super) ranks: Vec<u32>,
}

impl Sheet {
    /// The sheet whose header names a question column and an answer column.
    pub(super) fn by_header(text: &str) -> Option<Self> {
        let named = |separator| {
            let sheets = rows(top(text), separator).take(HEADER_DEPTH).map(|row| Self::under(row, separator));
            let is_header = |sheet: &Self| sheet.has(ColumnRole::Question) && sheet.has(ColumnRole::Answer);
            // Of two in a row, the first is a title such as "Questions, answers".
            sheets.skip_while(|sheet| !is_header(sheet)).take_while(is_header).last()
        };
        SEPARATORS.into_iter().find_map(named)
    }

    /// The sheet whose header is missing or means nothing here. Its contents may show what the columns are.
    pub(super) fn by_contents(text: &str) -> Option<Self> {
        let table = |separator| {
            let all: Vec<_> = rows(top(text), separator).take(200).collect();
            let mut widths = BTreeMap::<_, usize>::new();
            all.iter()
                .filter(|row| row.filled() > 1)
                .for_each(|row| *widths.entry(row.cells.len()).or_default() += 1);
            let (width, regular) =
                widths.iter().max_by_key(|(_, rows)| **rows).map(|(width, rows)| (*width, *rows))?;
            let asking = all
                .iter()
                .filter(|row| row.filled() > 1 && row.cells.iter().any(|cell| cell.ends_with('?')))
                .count();
            let start =
                all.iter().position(|row| row.filled() > 1 && (row.cells.len() == width || row.asks()))?;
            let is_text = !all.iter().flat_map(|row| &row.cells).any(|cell| cell.contains(['\0', '\u{1}']));
            (is_text && (regular + asking) * 2 > all.len() - start)
                .then(|| (regular + asking, separator, all[start..].to_vec()))
        };
        let (_, separator, all) =
            SEPARATORS.into_iter().filter_map(table).max_by_key(|(score, ..)| *score)?;
        let width = all
            .iter()
            .map(|row| row.cells.len())
            .filter(|width| all.iter().filter(|row| row.cells.len() >= *width).count() * 4 > all.len());
        let width = width.max()?;
        let asks = |place| all.iter().filter(|row| row.cell(place).contains('?')).count();
        let words = |place| all.iter().map(|row| row.cell(place).split(' ').count()).sum::<usize>();
        let question = (0..width).rev().max_by_key(|place| (asks(*place), words(*place)))?;
        let may_be_header = |row: &Row| !row.asks() && row.cell(question).split(' ').count() <= 2;
        // A title fills fewer cells than the header under it, or else one of them must show what it is.
        let above = all.iter().position(Row::asks).filter(|above| asks(question) * 2 >= all.len() - above);
        let is_under = |row: &Row, title: &Row| {
            let shows_it = !row.cell(question).contains(' ') || reads_like_a_title(title);
            title.filled() < row.filled() + usize::from(shows_it)
        };
        let is_under_titles = |at: &usize| {
            may_be_header(&all[*at]) && all[..*at].iter().all(|title| is_under(&all[*at], title))
        };
        let (titles, all) = all.split_at((0..above.unwrap_or(0)).rfind(is_under_titles).unwrap_or(0));
        let (first, rest) = all.split_first()?;
        let full_title =
            titles.iter().rfind(|title| title.filled() == first.filled()).map(|title| title.line);
        let has_header = !rest.is_empty() && may_be_header(first);
        let mut sheet = Self { has_header, full_title, ..Self::under(first.clone(), separator) };
        sheet.roles.resize(if has_header { first.cells.len() } else { width }, ColumnRole::Unused);
        sheet.ranks.resize(sheet.roles.len(), 0);
        let body = if has_header { rest } else { all };
        let is_evident = sheet.propose_roles(body, question);
        sheet.is_guess = !is_evident || asks(question) * 2 < body.len();
        Some(sheet)
    }

    fn under(header: Row, separator: char) -> Self {
        let named = |name: &String| ColumnRole::named(name).unwrap_or((ColumnRole::Unused, 0));
        let (mut roles, ranks): (Vec<_>, Vec<_>) = header.cells.iter().map(named).unzip();
        let choices: Vec<_> = (0..roles.len()).filter(|place| roles[*place] == ColumnRole::Choice).collect();
        if let [only] = choices[..] {
            match (roles.contains(&ColumnRole::Answer), ranks[only]) {
                // In the header "Q,A", the A is the answer and not the first choice.
                (false, 1) => roles[only] = ColumnRole::Answer,
                (true, 2) if header.cell(only).to_lowercase().starts_with("ans") => {
                    roles[only] = ColumnRole::SecondAnswer
                }
                _ => {}
            }
        }
        let mut by_rank: Vec<_> = (0..roles.len()).collect();
        by_rank.sort_by_key(|place| ranks[*place]);
        let mut seen = HashSet::new();
        for place in by_rank {
            if !seen.insert(roles[place]) && !roles[place].can_repeat() {
                let is_wrong = roles[place] == ColumnRole::WrongList;
                roles[place] = if is_wrong { ColumnRole::Wrong } else { ColumnRole::Unused };
            }
        }
        let (titles, examples, full_title) = (Vec::new(), Vec::new(), None);
        Self {
            titles,
            examples,
            roles,
            has_header: true,
            is_guess: false,
            separator,
            first: header,
            full_title,
            ranks,
        }
    }

    /// True if the contents leave no doubt which column is the answer.
    fn propose_roles(&mut self, body: &[Row], question: usize) -> bool {
        use ColumnRole::{Answer, Author, Category, Choice, Question, Unused, Wrong};
        let filled = |place| body.iter().map(move |row| row.cell(place)).filter(|cell| !cell.is_empty());
        let is_number = |place| filled(place).all(|cell| cell.parse::<u64>().is_ok());
        let named = if self.has_header { self.roles.clone() } else { vec![Unused; self.roles.len()] };
        let is_note = |place| {
            let title = self.first.cell(place).to_lowercase();
            NOTES.iter().any(|note| *note == title || Some(*note) == title.strip_suffix('s'))
        };
        let mut open = Vec::new();
        for (place, role) in self.roles.iter_mut().enumerate() {
            *role = match *role {
                _ if place == question => Question,
                Category | Author if self.has_header => *role,
                _ if self.has_header && is_note(place) => Unused,
                _ if filled(place).next().is_none() || place < question && is_number(place) => Unused,
                _ => {
                    open.push(place);
                    Unused
                }
            };
        }
        self.ranks.fill(0);
        let (before, after) = open.split_at(open.partition_point(|place| *place < question));
        let is_category = |place| filled(place).collect::<HashSet<_>>().len() * 2 <= body.len();
        let is_plain = before.iter().all(|place| is_category(*place));
        if let Some(place) = before.first().filter(|_| !self.has(Category) && !after.is_empty()) {
            self.roles[*place] = Category;
        }
        let style_of = |answer: usize| {
            let choices = |row: &Row| {
                after
                    .iter()
                    .filter(|place| **place != answer)
                    .map(|place| row.cell(*place).to_owned())
                    .collect()
            };
            let offered: Vec<_> =
                body.iter().map(|row| (row.cell(answer).to_owned(), choices(row))).collect();
            AnswerStyle::of_most(&offered)
                .filter(|style| style.fits(&offered) * 10 >= body.len() * 9)
                .map(|style| (answer, style))
        };
        // Of two columns that each repeat the other, neither is a choice.
        let naming = after
            .last()
            .into_iter()
            .chain(after.first())
            .filter(|_| after.len() > 2)
            .find_map(|place| style_of(*place));
        after.iter().for_each(|place| self.roles[*place] = if naming.is_some() { Choice } else { Wrong });
        let likeliest = after.iter().min_by_key(|place| (named[**place] != Answer, named[**place] == Wrong));
        let answer = naming.map(|(place, _)| place).or(likeliest.or(before.last()).copied());
        answer.into_iter().for_each(|place| self.roles[place] = Answer);
        // A small number could as well be a level of difficulty.
        is_plain && (after.len() == 1 || matches!(naming, Some((_, AnswerStyle::Text | AnswerStyle::Letter))))
    }

    /// Takes the sysop's word for the columns.
    pub(super) fn assign(&mut self, columns: &Columns) -> Result<(), Invalid> {
        columns.check()?;
        let width = self.roles.len().max(self.first.cells.len());
        if columns.roles.len() > width {
            return Err(Invalid::new(format!("The file has {width} columns, not {}.", columns.roles.len())));
        }
        let mut roles = columns.roles.clone();
        roles.resize(width, ColumnRole::Unused);
        if roles != self.roles {
            self.ranks = vec![0; width];
        }
        (self.roles, self.is_guess) = (roles, false);
        self.has_header = columns.has_header.unwrap_or(self.has_header);
        Ok(())
    }

    /// Fills in the titles and examples.
    pub(super) fn describe(&mut self, body: &[Row]) {
        let title = |place: usize| match self.first.cell(place) {
            title if self.has_header && !title.is_empty() => title.to_owned(),
            _ => format!("column {}", place + 1),
        };
        let example = |place| body.iter().map(|row| row.cell(place)).find(|cell| !cell.is_empty());
        self.titles = (0..self.roles.len()).map(title).collect();
        self.examples =
            (0..self.roles.len()).map(|place| example(place).unwrap_or_default().to_owned()).collect();
    }

    pub(super) fn has(&self, role: ColumnRole) -> bool {
        self.roles.contains(&role)
    }

    /// The places of a role's columns, in their order.
    pub(super) fn places(&self, role: ColumnRole) -> Vec<usize> {
        let mut places: Vec<_> = (0..self.roles.len()).filter(|place| self.roles[*place] == role).collect();
        places.sort_by_key(|place| self.ranks[*place]);
        places
    }
}

fn reads_like_a_title(row: &Row) -> bool {
    let mut words = row.cells.iter().flat_map(|cell| cell.split(|sign: char| !sign.is_alphabetic()));
    words.any(|word| TITLE_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

fn top(text: &str) -> &str {
    text.get(..text.floor_char_boundary(1 << 16)).unwrap_or(text)
}
