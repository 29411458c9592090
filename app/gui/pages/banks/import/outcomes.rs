//! What an import would do with each question: a tab and a table for each outcome.

use std::sync::Arc;

use doorwright_formats::Question;
use doorwright_formats::trivia::banks::Bank;
use doorwright_formats::trivia::questions::{Layout, Role};
use egui::{RichText, Ui};

use crate::board::diff::visible;
use crate::games::trivia::import::{self, Missing, Plan, Row, RowOutcome};
use crate::gui::widgets::{self, Column, Selection, Table};
use crate::words::count;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    New,
    Changed,
    Clashes,
    Missing,
    Misfits,
    NeedChoices,
    Repeats,
    Similar,
    Proposed,
    Respelled,
    LeftOut,
    Unreadable,
}

/// Each with its title, and the title of its last column.
const TABS: [(Tab, &str, &str); 12] = [
    (Tab::New, "New", "Answer"),
    (Tab::Changed, "Changed", "What changes"),
    (Tab::Clashes, "Clashes", "Answer"),
    (Tab::Missing, "Missing", "What happens"),
    (Tab::Misfits, "Do not fit", "Why"),
    (Tab::NeedChoices, "Need choices", "Answer"),
    (Tab::Repeats, "Repeats", "Already there as"),
    (Tab::Similar, "Similar", "Added, but worth a look"),
    (Tab::Proposed, "Proposed", "Wrong choices"),
    (Tab::Respelled, "Respelled", "Was"),
    (Tab::LeftOut, "Left out", "Answer"),
    (Tab::Unreadable, "Unreadable", ""),
];
const NOTHING_NEW: &str = "Nothing would be added. Check on the left where the file's categories go.";

pub struct Outcomes {
    pub plan: Plan,
    pub source: Arc<Bank>,
    pub unread: Vec<(usize, String)>,
    /// A warning, if questions are left out because of the encoding.
    pub wrong_encoding: Option<String>,
    pub leftovers: usize,
    /// How many of those that do not fit have a proposal.
    pub mendable: usize,
    /// For each tab, the places of its rows in the plan, among its missing questions, or in `unread`.
    listed: [Vec<usize>; TABS.len()],
}

impl Outcomes {
    pub fn new(plan: Plan, source: Arc<Bank>) -> Self {
        let unread = import::unread(&source, "");
        let listed: [Vec<usize>; TABS.len()] = TABS.map(|(tab, ..)| {
            let belongs = |row: &Row| match row.verdict {
                _ if tab == Tab::Respelled => row.is_written() && !row.respelled.is_empty(),
                _ if tab == Tab::Proposed => row.is_written() && row.proposal.is_some(),
                _ if tab == Tab::Similar => row.similar.is_some(),
                RowOutcome::New(_) => tab == Tab::New,
                RowOutcome::Changed { .. } => tab == Tab::Changed,
                RowOutcome::Clash(_) => tab == Tab::Clashes,
                RowOutcome::Repeats { .. } => tab == Tab::Repeats,
                RowOutcome::Misfit(_) => tab == Tab::Misfits,
                RowOutcome::NeedsChoices(_) => tab == Tab::NeedChoices,
                RowOutcome::Declined => tab == Tab::LeftOut,
                RowOutcome::LeftOut | RowOutcome::Unchanged => false,
            };
            match tab {
                Tab::Missing => (0..plan.missing.len()).collect(),
                Tab::Unreadable => (0..unread.len()).collect(),
                _ => (0..plan.rows.len()).filter(|at| belongs(&plan.rows[*at])).collect(),
            }
        });
        let leftovers = plan.rows.iter().filter(|row| row.is_leftover()).count();
        let mendable =
            listed[Tab::Misfits as usize].iter().filter(|at| plan.rows[**at].proposal.is_some()).count();
        let misread = source.problems.iter().filter(|problem| import::is_misread(problem)).count();
        let more = count(misread, "more question");
        let wrong_encoding = (misread > 0)
            .then(|| format!("{more} cannot be read in this encoding. Pick another at the top."));
        Self { plan, source, unread, wrong_encoding, leftovers, mendable, listed }
    }

    pub fn listed(&self, tab: Tab) -> &[usize] {
        &self.listed[tab as usize]
    }

    /// The tabs that have anything in them. If the shown one has not, another is shown.
    pub fn tabs(&self, ui: &mut Ui, shown: &mut Tab) {
        let is_offered = |tab: Tab| match tab {
            Tab::New if self.listed(Tab::Changed).is_empty() && self.plan.missing.is_empty() => true,
            tab => !self.listed(tab).is_empty(),
        };
        let titles: Vec<_> = (TABS.into_iter().filter(|(tab, ..)| is_offered(*tab)))
            .map(|(tab, title, _)| (tab, format!("{title} {}", self.listed(tab).len())))
            .collect();
        let titles: Vec<_> = titles.iter().map(|(tab, title)| (*tab, title.as_str())).collect();
        ui.horizontal(|ui| widgets::tabs(ui, shown, &titles));
    }

    /// True when Delete is pressed in it.
    pub fn table(&self, ui: &mut Ui, tab: Tab, selection: &mut Selection, height: f32) -> bool {
        let ((_, title, last), listed) = (TABS[tab as usize], self.listed(tab));
        let place = Column::fixed("Where", 84.0);
        let columns = match tab {
            Tab::Unreadable => vec![place, Column::growing("Why", 1.0)],
            Tab::Misfits => vec![place, Column::growing("Question", 1.0), Column::fixed(last, 216.0)],
            Tab::Proposed | Tab::Repeats => {
                vec![place, Column::growing("Question", 1.0), Column::growing(last, 1.0)]
            }
            _ => vec![place, Column::growing("Question", 2.0), Column::growing(last, 1.0)],
        };
        let table =
            Table::new(title, &columns, listed.len()).tall_rows().height(height).when_empty(NOTHING_NEW);
        table
            .show(ui, selection, |index| {
                let [place, text, last] = self.cells(tab, listed[index]).map(|cell| visible(&cell));
                let name = format!("{place}: {text}");
                widgets::Row::new(name, [RichText::new(place).weak(), text.into(), last.into()])
            })
            .deleted
    }

    fn cells(&self, tab: Tab, at: usize) -> [String; 3] {
        if tab == Tab::Unreadable {
            let (line, reason) = &self.unread[at];
            return [format!("line {line}"), reason.clone(), String::new()];
        }
        if tab == Tab::Missing {
            let Missing { place, question, is_deleted } = &self.plan.missing[at];
            let fate = if *is_deleted { "is deleted" } else { "stays" };
            return [format!("no. {}", place + 1), question.text.clone(), fate.to_owned()];
        }
        let Row { question, respelled, verdict, .. } = &self.plan.rows[at];
        let last = match verdict {
            _ if tab == Tab::Respelled => {
                respelled.iter().map(|(was, _)| was.as_str()).collect::<Vec<_>>().join(" · ")
            }
            _ if tab == Tab::Similar => self.plan.rows[at].similar.clone().unwrap_or_default(),
            RowOutcome::Changed { before, .. } => what_changes(before, question),
            RowOutcome::Repeats { question, .. } => question.text.clone(),
            RowOutcome::Misfit(reason) => {
                short_reason(question, &self.plan.layout).unwrap_or_else(|| reason.clone())
            }
            _ if tab == Tab::Proposed => question.wrong().collect::<Vec<_>>().join(" · "),
            _ => question.answer().to_owned(),
        };
        [import::place_of(&self.source, at), question.text.clone(), last]
    }
}

fn what_changes(before: &Question, after: &Question) -> String {
    let parts = [
        ("question", before.text != after.text),
        ("answer", before.answer() != after.answer()),
        ("wrong choices", !before.wrong().eq(after.wrong())),
        ("right choice's place", before.right != after.right && before.answer() == after.answer()),
        ("second answer", before.second_answers != after.second_answers),
        ("category", before.category != after.category),
        ("alias", before.author != after.author),
    ];
    parts.into_iter().filter(|(_, differs)| *differs).map(|(part, _)| part).collect::<Vec<_>>().join(", ")
}

/// The usual reasons, short enough for a cell to show their numbers.
fn short_reason(question: &Question, layout: &Layout) -> Option<String> {
    let too_long = |what: &str, text: &str, role| {
        let (length, room) = (text.chars().count(), layout.capacity(role));
        (length > room && room > 0).then(|| format!("{what} has {length} characters, room for {room}"))
    };
    let (offered, room) = (question.choices.len(), layout.choice_count());
    too_long("question", &question.text, Role::Question)
        .or_else(|| too_long("answer", question.answer(), Role::Answer))
        .or_else(|| {
            question.wrong().filter(|_| room > 1).find_map(|wrong| too_long("choice", wrong, Role::Wrong))
        })
        .or_else(|| too_long("alias", &question.author, Role::Alias))
        .or_else(|| (offered == 1 && room > 1).then(|| "no wrong choices".to_owned()))
        .or_else(|| (offered > room && room > 1).then(|| format!("{offered} choices, room for {room}")))
}
