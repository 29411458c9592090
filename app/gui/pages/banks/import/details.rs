//! The selected row of an import in full, with what the sysop can do about it.

use doorwright_formats::trivia::banks::Fingerprint;
use doorwright_formats::{Question, Severity};
use egui::{Button, Label, RichText, Ui};

use super::outcomes::{Outcomes, Tab};
use crate::board::diff::{one_line, visible};
use crate::games::trivia::import::{Choices, Missing, Row, RowOutcome, fitting};
use crate::gui::pages::banks::answers;
use crate::gui::theme;
use crate::gui::widgets::{self, QuestionForm};
use crate::words::count;

#[derive(Default)]
pub struct RowDetails {
    /// The row that the form is for, and what it started from.
    row: Option<(usize, Question)>,
    form: QuestionForm,
}

impl RowDetails {
    /// The buttons go in a row of their own, which stays in sight.
    pub fn show(
        &mut self,
        (ui, buttons): (&mut Ui, &mut Ui),
        outcomes: &Outcomes,
        (tab, at): (Tab, usize),
        choices: &mut Choices,
        names: &[String; 16],
    ) {
        if tab == Tab::Unreadable {
            return widgets::warning(ui, &outcomes.unread[at].1);
        }
        if tab == Tab::Missing {
            return missing((ui, buttons), &outcomes.plan.missing, at, choices);
        }
        let row = &outcomes.plan.rows[at];
        if let RowOutcome::NeedsChoices(reason) = &row.verdict {
            widgets::warning(ui, format!("{reason} Reword it, or it is left out."));
        }
        let is_edited = tab == Tab::Proposed
            || matches!(row.verdict, RowOutcome::Misfit(_) | RowOutcome::NeedsChoices(_));
        match &row.verdict {
            _ if is_edited => self.edit((ui, buttons), outcomes, at, choices, names),
            RowOutcome::Changed { before, .. } => {
                let colours = theme::colours(ui);
                for (sign, question, colour) in
                    [('-', before, colours.error), ('+', &row.question, colours.good)]
                {
                    let line = visible(&format!("{sign} {}", one_line(question)));
                    ui.add(Label::new(RichText::new(line).monospace().color(colour)).wrap());
                }
            }
            _ => in_full(ui, row),
        }
        overrule(buttons, row, at, choices);
    }

    /// The question in a form, under its proposal if it has one. The row moves on once either is used.
    fn edit(
        &mut self,
        (ui, buttons): (&mut Ui, &mut Ui),
        outcomes: &Outcomes,
        at: usize,
        choices: &mut Choices,
        names: &[String; 16],
    ) {
        let (row, layout) = (&outcomes.plan.rows[at], &outcomes.plan.layout);
        let mut start = row.question.clone();
        start.choices.resize(start.choices.len().max(layout.choice_count()), String::new());
        if self.row.replace((at, start.clone())) != self.row {
            self.form = QuestionForm::default();
        }
        if let (Some(proposal), RowOutcome::Misfit(_)) = (&row.proposal, &row.verdict) {
            let text = visible(&format!("Proposed: {}", answers(proposal)));
            if widgets::sides(ui, |ui| drop(ui.label(text)), |ui| ui.button("Use the proposal").clicked()) {
                choices.edits.insert(at, Question { category: None, ..proposal.clone() });
            }
        }
        let draft = self.form.show_new(ui, &start, (layout, names)).clone();
        let fit = fitting::record(layout, &draft, None);
        if buttons.add_enabled(fit.is_ok(), Button::new("Use my edit")).clicked() {
            // Unless the sysop picked another, its category follows the rest of its kind.
            let category = draft.category.filter(|_| draft.category != start.category);
            choices.edits.insert(at, Question { category, ..draft });
        }
        match &fit {
            Ok(_) if matches!(row.verdict, RowOutcome::NeedsChoices(_)) => {}
            Ok(_) => drop(buttons.weak("This fits.")),
            Err(reason) => widgets::error(buttons, reason),
        }
    }
}

/// The question, and why it is skipped or worth a look.
fn in_full(ui: &mut Ui, row: &Row) {
    let Row { question, respelled, .. } = row;
    ui.add(Label::new(visible(&question.text)).wrap());
    ui.add(Label::new(RichText::new(visible(&answers(question))).weak()).wrap());
    for (was, is) in respelled {
        widgets::note(ui, visible(&format!("{was} is respelled as {is}")));
    }
    row.similar.iter().for_each(|advice| widgets::message(ui, Severity::Note, advice));
    row.reason().iter().for_each(|reason| widgets::warning(ui, reason));
}

/// The buttons that change or take back a decision about the row.
fn overrule(ui: &mut Ui, row: &Row, at: usize, choices: &mut Choices) {
    let is_held = matches!(row.verdict, RowOutcome::Repeats { .. } | RowOutcome::NeedsChoices(_));
    if is_held && ui.button("Add anyway").clicked() {
        choices.added_anyway.insert(at);
    }
    // One that was added anyway goes back to where it was held.
    if row.is_written()
        && ui.button("Leave it out").on_hover_text("Delete").clicked()
        && !choices.added_anyway.remove(&at)
    {
        choices.left_out.insert(at);
    }
    if row.verdict == RowOutcome::Declined && ui.button("Put it back").clicked() {
        choices.left_out.remove(&at);
    }
    if choices.edits.contains_key(&at) && ui.button("Take back my edit").clicked() {
        choices.edits.remove(&at);
    }
}

/// A question whose row was deleted from the spreadsheet, with the offer to delete it too.
fn missing((ui, buttons): (&mut Ui, &mut Ui), all: &[Missing], at: usize, choices: &mut Choices) {
    let Missing { question, is_deleted, .. } = &all[at];
    ui.add(Label::new(visible(&one_line(question))).wrap());
    let fate =
        if *is_deleted { "It will be deleted from the bank." } else { "It stays unless you delete it." };
    widgets::note(ui, format!("It was exported, and the file no longer has its row. {fate}"));
    if buttons.button(if *is_deleted { "Keep it" } else { "Delete it" }).clicked()
        && !choices.deleted.remove(&Fingerprint::of(question))
    {
        choices.deleted.insert(Fingerprint::of(question));
    }
    if all.iter().all(|gone| gone.is_deleted) {
        if buttons.button("Keep them all").clicked() {
            choices.deleted.clear();
        }
    } else if buttons.button(format!("Delete all {}", count(all.len(), "missing question"))).clicked() {
        choices.deleted = all.iter().map(|gone| Fingerprint::of(&gone.question)).collect();
    }
}
