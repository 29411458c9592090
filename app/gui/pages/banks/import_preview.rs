//! What an import would do with each question, a tab for each outcome.

use std::sync::Arc;

use doorwright_formats::banks::Bank;
use egui::{Button, Ui};

use super::{Item, ItemLine, item_list};
use crate::actions::import::{self, Choices, Plan, Row, Verdict};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    New,
    Respelled,
    Repeats,
    Misfits,
    Unreadable,
}

const TABS: [(Tab, &str, &str); 5] = [
    (Tab::New, "New", "Nothing would be added. Send the file's categories to yours, and see the other tabs."),
    (Tab::Respelled, "Respelled", "DOS has every character of the new questions."),
    (Tab::Repeats, "Repeats", "None of the chosen questions repeats another."),
    (Tab::Misfits, "Do not fit", "Every chosen question fits the bank's layout."),
    (Tab::Unreadable, "Unreadable", "Every line of the file was read."),
];

pub struct Preview {
    pub plan: Plan,
    source: Arc<Bank>,
    /// For each tab, the places of its rows in the plan, or of its problems in the source.
    listed: [Vec<usize>; 5],
}

impl Preview {
    pub fn new(plan: Plan, source: Arc<Bank>) -> Self {
        let listed = TABS.map(|(tab, ..)| {
            let belongs = |row: &Row| match row.verdict {
                Verdict::New(_) => tab == Tab::New || (tab == Tab::Respelled && !row.respelled.is_empty()),
                Verdict::Repeats { .. } => tab == Tab::Repeats,
                Verdict::Misfit(_) => tab == Tab::Misfits,
                Verdict::LeftOut => false,
            };
            match tab {
                Tab::Unreadable => (0..source.problems.len()).collect(),
                _ => (0..plan.rows.len()).filter(|at| belongs(&plan.rows[*at])).collect(),
            }
        });
        Self { plan, source, listed }
    }

    pub fn added(&self) -> usize {
        self.listed[Tab::New as usize].len()
    }

    pub fn show(&self, ui: &mut Ui, shown: &mut Tab, choices: &mut Choices, height: f32) {
        ui.horizontal_wrapped(|ui| {
            for ((tab, title, _), listed) in TABS.into_iter().zip(&self.listed) {
                if ui.add(Button::selectable(tab == *shown, format!("{title} {}", listed.len()))).clicked() {
                    *shown = tab;
                }
            }
        });
        let ((tab, title, nothing), listed) = (TABS[*shown as usize], &self.listed[*shown as usize]);
        if listed.is_empty() {
            ui.weak(nothing);
        } else if let Some((at, _)) =
            item_list(ui, title, height, listed.len(), |at| self.item(tab, listed[at], choices))
            && !choices.despite_repeating.remove(&listed[at])
        {
            choices.despite_repeating.insert(listed[at]);
        }
    }

    fn item(&self, tab: Tab, at: usize, choices: &Choices) -> Item {
        if tab == Tab::Unreadable {
            let problem = &self.source.problems[at];
            let (fault, remedy) = problem
                .message
                .split_inclusive(". ")
                .next()
                .map_or(("", ""), |first| problem.message.split_at(first.len()));
            return Item {
                lines: [
                    ItemLine::new(format!("line {}", problem.line.unwrap_or(1)), fault),
                    ItemLine::quiet(remedy),
                ],
            };
        }
        let row = &self.plan.rows[at];
        let mut first = ItemLine::new(import::place_of(&self.source, at), &row.question.text);
        let second = match (tab, &row.verdict) {
            (Tab::Respelled, _) => {
                let (before, after): (Vec<_>, Vec<_>) = row.respelled.iter().cloned().unzip();
                first.text = after.join(" · ");
                ItemLine { lead: "was".to_owned(), ..ItemLine::quiet(before.join(" · ")) }
            }
            (_, Verdict::Repeats { .. }) => {
                first.text = format!("{}  → {}", row.question.text, row.question.answer());
                first.button = Some(("Add anyway", format!("Add question {} anyway", at + 1)));
                ItemLine::quiet(row.reason().unwrap_or_default())
            }
            (_, Verdict::Misfit(reason)) => ItemLine::quiet(reason),
            _ => {
                let overruled = choices.despite_repeating.contains(&at);
                first.button = overruled.then(|| ("Leave out", format!("Leave question {} out", at + 1)));
                let wrong: String = row.question.wrong().flat_map(|wrong| [" · ", wrong]).collect();
                ItemLine::quiet(format!("✓ {}{wrong}", row.question.answer()))
            }
        };
        Item { lines: [first, second] }
    }
}
