//! The selected item's text, and what can be done with it.

use doorwright_formats::hints::{HintPosition, Level, without_number};
use egui::{Button, Key, Modifiers, Ui};

use super::open_source::OpenSource;
use crate::games::hints::name;
use crate::gui::widgets::{self, Field};
use crate::gui::{Cx, keyboard};

/// True when the sysop asks to paste answers.
pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, open: &mut OpenSource) -> bool {
    // The buttons come first, so that a growing text or a warning cannot move them.
    let level = open.selection.map(HintPosition::level);
    let adding = ui.horizontal_wrapped(|ui| {
        ui.weak("Add");
        for (new, text, parent) in [
            (Level::Topic, "Topic", None),
            (Level::Question, "Question", Some(Level::Topic)),
            (Level::Answer, "Answer", Some(Level::Question)),
        ] {
            let button = ui.add_enabled(level >= parent, Button::new(text));
            if button.accessible_name(format!("Add {new}")).clicked() {
                open.add(cx, new);
            }
        }
        ui.add_enabled(level >= Some(Level::Question), Button::new("Paste answers…")).clicked()
    });
    match open.selection {
        Some(place) => {
            item_buttons(ui, cx, open, place);
            open.selection.into_iter().for_each(|place| text(ui, cx, open, place));
        }
        None => drop(ui.label("Start with a topic: a place or a part of the game.")),
    }
    let others = cx
        .findings
        .iter()
        .filter(|finding| finding.file == open.file.path && !finding.rule.starts_with("hint-"));
    others.take(3).for_each(|finding| widgets::finding(ui, cx, finding));
    adding.inner
}

fn text(ui: &mut Ui, cx: &mut Cx<'_>, open: &mut OpenSource, place: HintPosition) {
    let (label, help, next) = match place.level() {
        Level::Topic => {
            ("Topic title", "A place or a part of the game. Ctrl-Enter adds a question.", Level::Question)
        }
        Level::Question => {
            ("Question text", "What a stuck player wonders. Ctrl-Enter adds an answer.", Level::Answer)
        }
        Level::Answer => {
            ("Answer text", "Each gives away a little more. Ctrl-Enter adds the next.", Level::Answer)
        }
    };
    let lines = open.file.source.lines_of(place).unwrap_or_default();
    let title = name(place);
    let (initial, rest) = title.split_at(1);
    ui.horizontal(|ui| {
        widgets::subheading(ui, &format!("{}{rest}", initial.to_uppercase()));
        widgets::note(ui, format!("Line {}", lines.start + 1));
        if place.level() == Level::Answer {
            split_buttons(ui, cx, open, place);
        }
    });
    if open.selection != Some(place) {
        return ui.ctx().request_repaint();
    }
    let is_free = ui.memory(|memory| memory.is_above_modal_layer(ui.layer_id()));
    let adds_next = is_free && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
    let field = Field::new(label, help);
    let field = if place.level() == Level::Answer { field.rows(4).monospace() } else { field };
    let mut value = open.file.source.text(place).unwrap_or_default();
    if place.level() == Level::Answer && !value.is_empty() && without_number(&value).is_empty() {
        // A new answer has only its number, and the file keeps no spaces at the end of a line.
        let above = open.file.source.text(place.sibling(place.index().saturating_sub(1))).unwrap_or_default();
        value = format!("{:1$}", value + " ", above.len() - without_number(&above).len());
    }
    let edited = ui.push_id((open.file.path.clone(), place), |ui| {
        field.edit(ui, cx, &value, |_, text| open.change(|file| file.set_text(place, text)))
    });
    let (response, refusal) = edited.inner;
    if is_free && std::mem::take(&mut open.wants_typing) {
        widgets::focus_at_end(&response, &value);
    }
    if let Some(before) = Field::before_cursor(&response, &value).filter(|_| response.has_focus()) {
        open.cursor = Some((place, before.chars().filter(|sign| !sign.is_whitespace()).count()));
    }
    field.problems(ui, cx, refusal.as_ref());
    open.show_faults(ui, cx, lines);
    widgets::note(ui, help);
    if adds_next {
        open.add(cx, next);
    }
}

fn item_buttons(ui: &mut Ui, cx: &mut Cx<'_>, open: &mut OpenSource, place: HintPosition) {
    ui.horizontal_wrapped(|ui| {
        for (text, down, keys) in
            [("Move up", false, "Alt-Up in the outline"), ("Move down", true, "Alt-Down in the outline")]
        {
            let button = ui.add_enabled(open.file.step(place, down).is_some(), Button::new(text));
            if button.on_hover_text(keys).clicked() {
                open.step(cx, down);
            }
        }
        if ui.button("Rewrap").on_hover_text("Fill the lines to the popup's width").clicked() {
            cx.say("The lines already fill the popup.");
            cx.apply(open.change(|file| file.rewrap(Some(place))));
        }
        let is_answer = place.level() == Level::Answer;
        let make = ui.add_enabled(is_answer, Button::new("Make a question"));
        if make.on_hover_text("This answer becomes the next question, with the answers after it").clicked() {
            open.arrange(cx, |file| file.make_question(place));
        }
        let join =
            ui.add_enabled(is_answer && open.file.source.count(place.parent()) > 1, Button::new("Join"));
        if join.on_hover_text("Joins this answer to the one before it, or the first to the second").clicked()
        {
            open.arrange(cx, |file| file.join(place));
        }
        if ui.button("Delete").clicked() {
            open.arrange(cx, |file| file.remove(place));
        }
    });
}

fn split_buttons(ui: &mut Ui, cx: &mut Cx<'_>, open: &mut OpenSource, answer: HintPosition) {
    let split = ui.button("Split at cursor");
    let keys = Modifiers::COMMAND | Modifiers::SHIFT;
    if split.on_hover_text("What follows the cursor becomes the next answer (Ctrl-Shift-Enter)").clicked()
        || keyboard::is_on_top(ui) && ui.input_mut(|input| input.consume_key(keys, Key::Enter))
    {
        let kept = open.cursor.filter(|(place, _)| *place == answer).map_or(0, |(_, kept)| kept);
        open.wants_typing = open.arrange(cx, |file| file.split(answer, kept));
    }
    if ui.button("Split sentences").on_hover_text("Each sentence of this answer becomes an answer").clicked()
    {
        open.arrange(cx, |file| file.split_into_sentences(answer));
    }
}
