//! What stands around a simulation: its one row of controls, its menu and its assumptions.

use egui::{DragValue, Label, Popup, PopupCloseBehavior, RichText, Ui};

use super::PreviewAction;
use super::display::{Display, items, title_row};
use super::view::ScreenView;
use crate::board::{Board, BoardPath};
use crate::gui::theme;
use crate::gui::widgets;
use crate::preview::{self, PreviewPlayer};
use crate::simulation::{Adjustable, Assumption, Caller, PreviewTarget};

/// The longest name that every drop file holds.
const LONGEST_NAME: usize = 25;

pub(super) const MORE: &str = "More for the preview";
const NOTE_HEIGHT: f32 = 16.0;

#[derive(Default)]
pub(super) struct CallerForm {
    pub caller: Caller,
    /// The name while it is being typed, so that half a name never reaches a scoreboard.
    typed: Option<String>,
    /// Whether the level has been fitted to the board, which is done once.
    is_fitted: bool,
}

/// Whether the preview target is a door that a caller reaches by modem.
pub(super) fn has_caller(preview_target: &PreviewTarget) -> bool {
    matches!(
        preview_target,
        PreviewTarget::Menu { .. }
            | PreviewTarget::Door { .. }
            | PreviewTarget::Trivia { .. }
            | PreviewTarget::Question { .. }
            | PreviewTarget::Guppy { .. }
    )
}

/// The row above a simulation. Returns what was chosen there.
pub(super) fn header(
    ui: &mut Ui,
    board: &Board,
    player: &mut PreviewPlayer,
    form: &mut CallerForm,
    display: &mut Display,
) -> Option<PreviewAction> {
    let simulation = player.simulation().ok();
    let has_ended = simulation.is_some_and(|simulation| simulation.has_ended());
    let mark = match player.preview_target() {
        PreviewTarget::ScreenFile { path } => path.dos_name(),
        _ => {
            simulation.and_then(|simulation| simulation.file_name()).unwrap_or_else(|| "simulated".to_owned())
        }
    };
    let mut chosen = None;
    title_row(ui, &mark, |ui| {
        if has_ended && ui.button("Call again").clicked() {
            chosen = Some(PreviewAction::CallAgain);
        }
        if has_caller(player.preview_target()) {
            form.button(ui);
        }
        widgets::menu(ui, MORE, |ui| chosen = menu(ui, board, player, display).or(chosen));
    });
    chosen
}

fn menu(
    ui: &mut Ui,
    board: &Board,
    player: &mut PreviewPlayer,
    display: &mut Display,
) -> Option<PreviewAction> {
    let simulation = player.simulation().ok();
    let controls = simulation.map(|simulation| simulation.controls()).unwrap_or_default();
    let has_assumptions = simulation.is_some_and(|simulation| !simulation.assumptions().is_empty());
    let offered = [
        (PreviewAction::Restart, true),
        (PreviewAction::Run, has_caller(player.preview_target())),
        (PreviewAction::QuestionEditor, question_editor(board, player.preview_target()).is_some()),
        (PreviewAction::Assumptions, has_assumptions),
    ];
    let chosen =
        items(ui, offered.into_iter().filter_map(|(action, is_offered)| is_offered.then_some(action)));
    for control in controls {
        if ui.button(control.label()).clicked() {
            player.control(control);
            display.wants_keys = true;
        }
    }
    ui.separator();
    display.menu(ui, player).or(chosen)
}

impl CallerForm {
    /// Moves the usual level to the nearest that the board has a door screen for, so that sysops see their own.
    pub fn start_at_a_drawn_screen(&mut self, board: &Board, home: &BoardPath) {
        let usual = Caller::default().security;
        if std::mem::replace(&mut self.is_fitted, true) || self.caller.security != usual {
            return;
        }
        self.caller.security = preview::nearest_drawn_level(board, home, usual);
    }

    /// Says who is calling, and opens the form that changes it.
    fn button(&mut self, ui: &mut Ui) {
        let text =
            format!("Level {}, {}", self.caller.security, if self.caller.ansi { "ANSI" } else { "plain" });
        let button =
            ui.add(egui::Button::new(text).right_text(widgets::DROP_DOWN_SIGN)).accessible_name("Caller");
        let popup = Popup::from_toggle_button_response(&button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.width(300.0).show(|ui| {
            widgets::form_row(ui, "Security level", "From 0 to 9999. It decides which doors open.", |ui| {
                ui.add(DragValue::new(&mut self.caller.security).range(0..=9999))
                    .accessible_name("Caller's security");
            });
            let help = "A caller without ANSI gets no colours, and the plain screens.";
            widgets::form_row(ui, "Terminal", help, |ui| {
                ui.horizontal(|ui| {
                    ui.radio_value(&mut self.caller.ansi, true, "ANSI");
                    ui.radio_value(&mut self.caller.ansi, false, "Plain");
                });
            });
            let help = "Type another name and press Enter to put a second caller on the same scoreboard.";
            widgets::form_row(ui, "Name", help, |ui| self.name_box(ui));
        });
    }

    fn name_box(&mut self, ui: &mut Ui) {
        let mut name = self.typed.take().unwrap_or_else(|| self.caller.name.clone());
        let text_box = widgets::text_box(&mut name).char_limit(LONGEST_NAME).desired_width(160.0);
        if ui.add(text_box).accessible_name("Caller's name").has_focus() {
            self.typed = Some(name);
        } else if !name.trim().is_empty() {
            name.trim().clone_into(&mut self.caller.name);
        }
    }
}

/// The one line under the screen: whatever `note` says, then who has the keys.
pub(super) fn note(ui: &mut Ui, note: Option<String>, keys: &str) {
    let focused = ui.memory(|memory| memory.has_focus(ScreenView::id()));
    let hint = if focused { "F6 gives the keys back." } else { keys };
    let small = |text: &str| Label::new(RichText::new(text).small().weak());
    let sides = egui::Sides::new().height(NOTE_HEIGHT).shrink_left().truncate();
    sides.show(ui, |ui| note.map(|note| ui.add(small(&note))), |ui| ui.add(small(hint)));
}

/// True while it stays open.
pub(super) fn assumptions(ui: &Ui, player: &mut PreviewPlayer) -> bool {
    let assumptions = player.simulation().map(|simulation| simulation.assumptions()).unwrap_or_default();
    let (closed, escaped) = widgets::dialog(ui, PreviewAction::Assumptions.title(), 600.0, |ui| {
        widgets::note(ui, "The preview follows the program's manual. Where that is silent, it assumes this.");
        widgets::dialog_body(ui, |ui| {
            ui.spacing_mut().item_spacing.y = theme::GAP;
            for (index, assumption) in assumptions.iter().enumerate() {
                if let Some(value) = assumption_row(ui, assumption) {
                    player.adjust(index, value);
                    ui.ctx().request_repaint();
                }
            }
        });
        widgets::dialog_buttons(ui, |ui| widgets::focus_by_default(ui.button("Close")).clicked())
    });
    !closed && !escaped
}

/// The new value, if the sysop has just changed it.
fn assumption_row(ui: &mut Ui, assumption: &Assumption) -> Option<u32> {
    let text = assumption.text.as_str();
    match assumption.setting {
        None => {
            ui.label(format!("• {text}"));
            None
        }
        Some(Adjustable::Switch(mut on)) => ui.checkbox(&mut on, text).changed().then_some(on.into()),
        Some(Adjustable::Number { mut value, least, most }) => {
            let row = ui.horizontal(|ui| {
                let number = DragValue::new(&mut value).range(least..=most).update_while_editing(false);
                let changed = ui.add(number).accessible_name(text).changed();
                ui.add(egui::Label::new(text).wrap());
                changed
            });
            row.inner.then_some(value)
        }
    }
}

/// The folder of the trivia door, if its own editor can be given the questions: their layout must be confirmed.
pub(super) fn question_editor<'a>(board: &Board, preview_target: &'a PreviewTarget) -> Option<&'a BoardPath> {
    let (PreviewTarget::Trivia { folder, .. } | PreviewTarget::Question { folder, .. }) = preview_target
    else {
        return None;
    };
    board.settings().folder(folder)?.questions_layout.as_ref()?;
    Some(folder)
}
