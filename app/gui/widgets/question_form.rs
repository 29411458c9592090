//! A question's category, text and answers, edited in place.

use doorwright_formats::trivia::questions::{Layout, Role};
use doorwright_formats::{Category, Question};
use egui::{Id, Response, Ui};

use super::{Help, choice, form_row, not_saved, text_box};
use crate::board::{Change, Refusal};
use crate::gui::{Cx, theme};

/// In a narrower form, the alias has a row of its own.
const WIDTH_FOR_SHARED_ROW: f32 = 480.0;
/// In less room, each choice has a row of its own.
const WIDTH_FOR_TWO_CHOICES: f32 = 360.0;

/// Every keystroke is an edit. What the file cannot hold yet, such as a right answer that is still
/// blank, stays in the form with the reason, and the file keeps what that field held before.
#[derive(Default)]
pub struct QuestionForm {
    draft: Question,
    /// The stored question that the draft started from. When that changes, the draft is dropped.
    /// `None` just after the form's own edit.
    stored: Option<Question>,
    is_started: bool,
    refusal: Option<Refusal>,
    run: u64,
    /// The box in which the run of typing began.
    typing_in: Option<Id>,
    wants_focus: bool,
}

impl QuestionForm {
    /// Puts the cursor in the question.
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// Why what the form shows is not in the file.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        stored: &Question,
        (layout, names): (&Layout, &[String; 16]),
        edit: impl FnOnce(&Question) -> Result<Change, Refusal>,
    ) {
        let escaped = self.refusal.is_some() && ui.input(|input| input.key_pressed(egui::Key::Escape));
        if self.stored.get_or_insert_with(|| stored.clone()) != stored || !self.is_started || escaped {
            (self.draft, self.stored, self.is_started) = (stored.clone(), Some(stored.clone()), true);
            (self.refusal, self.run) = (None, ui.ctx().cumulative_pass_nr());
        }
        let shown = self.draft.choices.len().max(layout.choice_count());
        self.draft.choices.resize(shown, String::new());
        let before = self.draft.clone();
        self.fields(ui, layout, names);
        let focused = ui.memory(|memory| memory.focused());
        if self.refusal.is_none() && (focused.is_none() || focused != self.typing_in) {
            (self.run, self.typing_in) = (ui.ctx().cumulative_pass_nr(), focused);
        }
        if self.draft != before {
            (self.refusal, self.stored) = (cx.try_typing(self.run, edit(&self.draft)).err(), None);
        }
        self.refusal.iter().for_each(|refusal| not_saved(ui, refusal));
    }

    /// The form for a question that is in no file yet. It begins as `start`, and returns what is typed.
    pub fn show_new(
        &mut self,
        ui: &mut Ui,
        start: &Question,
        (layout, names): (&Layout, &[String; 16]),
    ) -> &Question {
        if !std::mem::replace(&mut self.is_started, true) {
            self.draft = start.clone();
        }
        self.fields(ui, layout, names);
        &self.draft
    }

    fn fields(&mut self, ui: &mut Ui, layout: &Layout, names: &[String; 16]) {
        let (has_alias, is_wide) =
            (layout.capacity(Role::Alias) > 0, ui.available_width() >= WIDTH_FOR_SHARED_ROW);
        form_row(ui, "Category", "Callers pick a category, and are asked its questions.", |ui| {
            let none = self.draft.category.is_none().then_some("None of the sixteen");
            ui.horizontal(|ui| {
                choice(ui, "Category", &mut self.draft.category, category_options(none, names));
                if has_alias && is_wide {
                    ui.weak("Alias");
                    self.alias(ui);
                }
            });
        });
        form_row(ui, "Question", "What the caller is asked.", |ui| {
            self.text(ui, layout.capacity(Role::Question))
        });
        let label = if self.draft.choices.len() > 1 { "Choices" } else { "Answer" };
        form_row(ui, label, "The right answer, and any others that the caller is offered.", |ui| {
            self.choices(ui, layout)
        });
        self.second_answers(ui, layout);
        if has_alias && !is_wide {
            form_row(ui, "Alias", "", |ui| self.alias(ui));
        }
    }

    fn second_answers(&mut self, ui: &mut Ui, layout: &Layout) {
        // A copy, so that showing an empty box is no edit.
        let mut answers = self.draft.second_answers.clone();
        answers.resize(layout.count_of(Role::SecondAnswer), String::new());
        let mut is_edited = false;
        let help = "Another answer that the door takes as right. It may be blank.";
        for answer in &mut answers {
            form_row(ui, "Also accepted", help, |ui| {
                let response = ui.add(text_box(answer)).accessible_name("Also accepted");
                counter(ui, &response, answer, layout.capacity(Role::SecondAnswer));
                is_edited |= response.changed();
            });
        }
        if is_edited {
            self.draft.second_answers = answers;
        }
    }

    fn alias(&mut self, ui: &mut Ui) {
        let alias = ui.add(text_box(&mut self.draft.author)).accessible_name("Alias");
        Help::attach(&alias, "Alias", "The caller who is credited when the question is asked.");
    }

    fn text(&mut self, ui: &mut Ui, room: usize) {
        // Several lines only so that it wraps: Enter ends the edit.
        let edit = egui::TextEdit::multiline(&mut self.draft.text).desired_rows(1).return_key(None);
        let edit = edit.margin(egui::Margin::symmetric(10, 6)).desired_width(f32::INFINITY);
        let response = ui.add(edit).accessible_name("Question");
        if std::mem::take(&mut self.wants_focus) {
            super::focus_at_end(&response, &self.draft.text);
            response.scroll_to_me(None);
        } else if response.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            response.surrender_focus();
        }
        counter(ui, &response, &self.draft.text, room);
    }

    fn choices(&mut self, ui: &mut Ui, layout: &Layout) {
        let Question { choices, right, .. } = &mut self.draft;
        let room = layout.capacity(Role::Answer);
        if let [answer] = choices.as_mut_slice() {
            let response = ui.add(text_box(answer)).accessible_name("Answer");
            *right = right.or(response.changed().then_some(0));
            return counter(ui, &response, answer, room);
        }
        let (across, share) = match ui.available_width() {
            room if room < WIDTH_FOR_TWO_CHOICES => (1, room),
            room => (2, (room - theme::GAP) / 2.0),
        };
        let width = (share - theme::CONTROL_HEIGHT).floor();
        let mut focused = None;
        for (row, pair) in choices.chunks_mut(across).enumerate() {
            ui.horizontal(|ui| {
                for (place, text) in (row * across..).zip(pair) {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    let radio = ui
                        .radio_value(right, Some(place), "")
                        .accessible_name(format!("Choice {} is right", place + 1));
                    Help::attach(&radio, "Right choice", "Marks the choice beside it as the right one.");
                    ui.spacing_mut().item_spacing.x = theme::GAP;
                    let response = ui
                        .add(text_box(text).desired_width(width))
                        .accessible_name(format!("Choice {}", place + 1));
                    focused = response.has_focus().then(|| (response, text.clone())).or(focused.take());
                }
            });
        }
        focused.into_iter().for_each(|(response, text)| counter(ui, &response, &text, room));
    }
}

/// How much of its room a box has used, while it has the focus. It stands beside the row's label, to move nothing.
fn counter(ui: &Ui, response: &Response, text: &str, room: usize) {
    if response.has_focus() {
        let place = egui::pos2(ui.min_rect().left() - theme::SMALL_GAP, ui.min_rect().top() + theme::GAP);
        let font = egui::TextStyle::Small.resolve(ui.style());
        let used = format!("{}/{room}", text.chars().count());
        ui.painter().text(place, egui::Align2::RIGHT_TOP, used, font, theme::colours(ui).muted);
    }
}

/// The sixteen categories for [`choice`], after an entry for none of them if that has a text.
pub fn category_options(none: Option<&str>, names: &[String; 16]) -> Vec<(Option<Category>, String)> {
    let option = |category: Category| match names[category.index()].trim() {
        "" => (Some(category), format!("{category} (no name)")),
        name => (Some(category), format!("{category} {name}")),
    };
    none.map(|text| (None, text.to_owned())).into_iter().chain(Category::all().map(option)).collect()
}
