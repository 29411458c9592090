//! A form's rows, and text boxes that edit the board as the sysop types.

use doorwright_formats::Severity;
use egui::text::{CCursor, CCursorRange};
use egui::{Align, Context, Id, Key, Layout, Margin, Response, RichText, TextBuffer, TextEdit, Ui, vec2};

use crate::board::{Board, BoardPath, Change, Refusal};
use crate::gui::{Cx, keyboard, theme};

/// What F1 says about a control.
#[derive(Clone)]
pub struct Help {
    pub title: String,
    pub text: String,
}

impl Help {
    /// Makes `text` the answer to F1 while `response` has the focus.
    pub fn attach(response: &Response, title: &str, text: &str) {
        if response.has_focus() {
            let help = Self { title: title.to_owned(), text: text.to_owned() };
            response.ctx.data_mut(|data| data.insert_temp(response.id, help));
        }
    }

    pub fn of_focused(ctx: &Context) -> Option<Self> {
        let focused = ctx.memory(|memory| memory.focused())?;
        ctx.data(|data| data.get_temp(focused))
    }
}

/// A one-line text box as high as a button and as wide as there is room.
pub fn text_box(text: &mut dyn TextBuffer) -> TextEdit<'_> {
    TextEdit::singleline(text).margin(Margin::symmetric(10, 6)).desired_width(f32::INFINITY)
}

/// The same, showing `hint` while it is empty.
pub fn hinted_box<'a>(text: &'a mut dyn TextBuffer, hint: &str) -> TextEdit<'a> {
    text_box(text).hint_text(super::placeholder(hint))
}

/// Gives a box the keyboard, with the cursor after `text`. It would remember where that stood in another text.
pub fn focus_at_end(text_box: &Response, text: &str) {
    let mut state = TextEdit::load_state(&text_box.ctx, text_box.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(text.chars().count()))));
    state.store(&text_box.ctx, text_box.id);
    text_box.request_focus();
}

/// A label in the form's left column, and whatever `contents` stacks beside it.
/// Hovering over the label shows `help`, and so does F1 on a control that has no help of its own.
pub fn form_row<R>(ui: &mut Ui, label: &str, help: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(theme::LABEL_WIDTH, 0.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(theme::LABEL_WIDTH);
            ui.add_space(6.0);
            let label = ui.add(egui::Label::new(RichText::new(label).weak()).wrap());
            if !help.is_empty() {
                label.on_hover_cursor(egui::CursorIcon::Help).on_hover_text(help);
            }
        });
        let column = ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = theme::SMALL_GAP;
            contents(ui)
        });
        column.inner
    });
    let focused = keyboard::focused(ui.ctx());
    let inside = |focused: &Response| {
        focused.layer_id == ui.layer_id() && row.response.rect.contains_rect(focused.rect)
    };
    if let Some(focused) =
        focused.filter(|focused| inside(focused) && Help::of_focused(&focused.ctx).is_none())
    {
        Help::attach(&focused, label, help);
    }
    row.inner
}

/// A labelled text box over a value of the board. Every keystroke is an edit, and a run of them undoes as
/// one. Text that the action refuses stays in the box with the reason under it, and the file keeps the old value.
#[must_use]
pub struct Field<'a> {
    label: &'a str,
    help: &'a str,
    place: Option<(&'a BoardPath, usize)>,
    placeholder: &'a str,
    width: f32,
    rows: Option<usize>,
    monospace: bool,
}

/// What the sysop has typed, while it may differ from the board's value.
#[derive(Clone)]
struct Typed {
    text: String,
    refusal: Option<Refusal>,
    /// The board's value as this typing left it. When it changes otherwise, as by undo, the typing is dropped.
    value: Option<String>,
    run: u64,
}

impl<'a> Field<'a> {
    /// `label` is also the accessible name, and must be unique within its `Ui` (see `Ui::push_id`).
    pub fn new(label: &'a str, help: &'a str) -> Self {
        Self { label, help, place: None, placeholder: "", width: f32::INFINITY, rows: None, monospace: false }
    }

    /// The line of the file, from 1: the help names it, its findings appear under the box, and jumps to it land here.
    pub fn at(self, file: &'a BoardPath, line: usize) -> Self {
        Self { place: Some((file, line)), ..self }
    }

    pub fn placeholder(self, placeholder: &'a str) -> Self {
        Self { placeholder, ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Several lines, at least `rows` high.
    pub fn rows(self, rows: usize) -> Self {
        Self { rows: Some(rows), ..self }
    }

    pub fn monospace(self) -> Self {
        Self { monospace: true, ..self }
    }

    fn full_help(&self) -> String {
        match self.place {
            Some((file, line)) => {
                format!("{} This is line {line} of {}.", self.help, file.dos_name()).trim().to_owned()
            }
            None => self.help.to_owned(),
        }
    }

    /// The whole row: label, box and problems.
    pub fn show(
        self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        value: &str,
        action: impl FnOnce(&Board, &str) -> Result<Change, Refusal>,
    ) -> Response {
        form_row(ui, self.label, &self.full_help(), |ui| {
            let (response, refusal) = self.edit(ui, cx, value, action);
            self.problems(ui, cx, refusal.as_ref());
            response
        })
    }

    /// The box alone, for a table or a shared row. Pass the refusal on to [`problems`](Self::problems).
    pub fn edit(
        &self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        value: &str,
        action: impl FnOnce(&Board, &str) -> Result<Change, Refusal>,
    ) -> (Response, Option<Refusal>) {
        let id = ui.scope_id().with(("field", self.label, self.place));
        let (mut text, typed) = Typed::recall(ui, id, value);
        let mut edit = match self.rows {
            Some(rows) => TextEdit::multiline(&mut text).margin(Margin::symmetric(10, 6)).desired_rows(rows),
            None => text_box(&mut text),
        };
        if self.monospace {
            edit = edit
                .font(egui::TextStyle::Monospace)
                .min_size(vec2(0.0, theme::CONTROL_HEIGHT))
                .align(if self.rows.is_some() { egui::Align2::LEFT_TOP } else { egui::Align2::LEFT_CENTER });
        }
        let edit = edit.id(id).hint_text(super::placeholder(self.placeholder)).desired_width(self.width);
        let response = ui.add(edit).accessible_name(self.label);
        Help::attach(&response, self.label, &self.full_help());
        if self.place.is_some_and(|(file, line)| cx.take_jump(file, line)) {
            response.request_focus();
            response.scroll_to_me(Some(Align::Center));
        } else if response.gained_focus() {
            response.scroll_to_me(None);
        }
        let refusal = Typed::commit(cx, &response, text, typed, action);
        (response, refusal)
    }

    /// What stands before the cursor in the box that [`edit`](Self::edit) gave, whose value is `value`.
    pub fn before_cursor(text_box: &Response, value: &str) -> Option<String> {
        let cursor = TextEdit::load_state(&text_box.ctx, text_box.id)?.cursor.char_range()?.primary.index;
        let typed = text_box.ctx.data(|data| data.get_temp::<Typed>(text_box.id));
        Some(typed.as_ref().map_or(value, |typed| &typed.text).chars().take(cursor.into()).collect())
    }

    /// Why the typed text is refused, or else the doctor's findings on the field's line.
    pub fn problems(&self, ui: &mut Ui, cx: &mut Cx<'_>, refusal: Option<&Refusal>) {
        match (refusal, self.place) {
            (Some(refusal), _) => not_saved(ui, refusal),
            (None, Some((file, line))) => super::findings(ui, cx, file, Some(line)),
            (None, None) => {}
        }
    }
}

/// Says why what a box shows is not in the file.
pub fn not_saved(ui: &mut Ui, refusal: &Refusal) {
    let text = format!("Not saved. {refusal} Correct it, or press Esc to go back to the old text.");
    super::message(ui, Severity::Error, &text);
}

/// A text box of any make over a whole file, in which each line behaves as a [`Field`]. `add` must give it `id`.
pub(super) fn live_text(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    id: Id,
    value: &str,
    add: impl FnOnce(&mut Ui, &mut String) -> Response,
    action: impl FnOnce(&Board, &str) -> Result<Change, Refusal>,
) -> Option<Refusal> {
    let (mut text, typed) = Typed::recall(ui, id, value);
    let response = add(ui, &mut text);
    let cursor = TextEdit::load_state(ui.ctx(), id).and_then(|state| state.cursor.char_range());
    let before_cursor = text.chars().take(cursor.map_or(0, |cursor| cursor.primary.index.into()));
    let line = before_cursor.filter(|character| *character == '\n').count();
    let last_line = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id.with("line"), line), line));
    let refusal = Typed::commit(cx, &response, text, typed, action);
    // Deleting several lines belongs with what is typed in their place.
    if (line > last_line || line < last_line && !response.changed())
        && refusal.is_none()
        && let Some(typed) = ui.data(|data| data.get_temp::<Typed>(id))
    {
        let run = ui.ctx().cumulative_pass_nr() + 1;
        ui.data_mut(|data| data.insert_temp(id, Typed { run, ..typed }));
    }
    refusal
}

impl Typed {
    /// The text to show, and the typing that is going on.
    fn recall(ui: &Ui, id: Id, value: &str) -> (String, Option<Self>) {
        let mut typed = ui.data(|data| data.get_temp::<Self>(id));
        typed.take_if(|typed| typed.value.get_or_insert_with(|| value.to_owned()) != value);
        (typed.as_ref().map_or(value, |typed| &typed.text).to_owned(), typed)
    }

    fn commit(
        cx: &mut Cx<'_>,
        response: &Response,
        text: String,
        mut typed: Option<Self>,
        action: impl FnOnce(&Board, &str) -> Result<Change, Refusal>,
    ) -> Option<Refusal> {
        let ctx = &response.ctx;
        if response.changed() {
            let run = typed.as_ref().map_or_else(|| ctx.cumulative_pass_nr(), |typed| typed.run);
            let refusal = cx.try_typing(run, action(cx.board, &text)).err();
            typed = Some(Self { text, refusal, value: None, run });
        }
        let escaped = !response.has_focus() && ctx.input(|input| input.key_pressed(Key::Escape));
        typed.take_if(|typed| escaped || (!response.has_focus() && typed.refusal.is_none()));
        ctx.data_mut(|data| match typed.clone() {
            Some(typed) => drop(data.insert_temp(response.id, typed)),
            None => data.remove::<Self>(response.id),
        });
        typed.and_then(|typed| typed.refusal)
    }
}
