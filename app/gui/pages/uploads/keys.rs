//! The review queue's keys, and their buttons.

use egui::{Button, Event, Key, Modifiers, RichText, Ui};

use crate::games::trivia::uploads::Remedy;
use crate::gui::{Cx, theme, widgets};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QueueStep {
    Approve,
    Skip,
    Remedy(Remedy),
}

const KEYS: [(QueueStep, Key, &str); 8] = [
    (QueueStep::Approve, Key::A, "Approve"),
    (QueueStep::Skip, Key::S, "Skip"),
    (QueueStep::Remedy(Remedy::Reject), Key::R, "Reject"),
    (QueueStep::Remedy(Remedy::Edit), Key::E, "Edit"),
    (QueueStep::Remedy(Remedy::Tidy), Key::T, "Tidy"),
    (QueueStep::Remedy(Remedy::CleanUp), Key::C, "Clean up"),
    (QueueStep::Remedy(Remedy::FixTypos), Key::F, "Fix"),
    (QueueStep::Remedy(Remedy::Move), Key::M, "Move"),
];

/// A step's button, which shows its key. Returns the step when it is clicked.
pub fn button(ui: &mut Ui, step: QueueStep, is_enabled: bool) -> Option<QueueStep> {
    let (_, key, name) = KEYS.into_iter().find(|(listed, ..)| *listed == step)?;
    let button = match step {
        QueueStep::Approve => {
            let key = RichText::new(key.name()).color(theme::colours(ui).on_accent);
            widgets::primary_button(ui, name).right_text(key)
        }
        _ => Button::new(name).shortcut_text(key.name()),
    };
    ui.add_enabled(is_enabled, button).accessible_name(name).clicked().then_some(step)
}

/// This frame's keys in the order pressed. A key that is held down decides only once.
pub fn pressed_steps(ui: &Ui, cx: &Cx<'_>) -> Vec<QueueStep> {
    let events = ui.input(|input| input.events.clone());
    let ours: Vec<_> = KEYS.into_iter().filter(|(_, key, _)| cx.key(ui, Modifiers::NONE, *key)).collect();
    let step_of = |event: &Event| {
        let Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
        let (step, ..) = ours.iter().find(|(_, ours, _)| ours == key && !modifiers.command)?;
        (!*repeat || *step == QueueStep::Skip).then_some(*step)
    };
    events.iter().filter_map(step_of).collect()
}
