//! The dialog in which the sysop confirms each letter's errorlevel, and the one for an SF.BAT that cannot follow.

use std::sync::Arc;

use doorwright_formats::spitfire::wiring::LetterMap;
use egui::{Label, RichText, Sense, Ui, vec2};

use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::gui::widgets::Answer;
use crate::gui::{theme, widgets};
use crate::software::spitfire::{self, SpitfireNode};

const MENU_ONLY: &str = "Change the menu alone";
const TITLE_WIDTH: f32 = 264.0;
const LEVEL_WIDTH: f32 = 72.0;
const HELP: &str = "The errorlevel that SPITFIRE exits with for this letter. Leave it blank for a door that SF.BAT has no commands for.";

pub(in crate::gui::pages::door_menu) struct MapDialog {
    home: Arc<SpitfireNode>,
    /// What is typed for each door.
    levels: Vec<String>,
}

impl MapDialog {
    pub fn new(board: &Board, folder: &BoardPath) -> Self {
        let home = SpitfireNode::read(board, folder);
        let map = home.letter_map(board);
        let level = |letter| map.get(&letter).map(u8::to_string).unwrap_or_default();
        let levels = home.menu.doors().iter().map(|door| level(door.letter)).collect();
        Self { home, levels }
    }

    /// The answer is `None` if the edit that waits is to change the menu alone.
    pub fn show(&mut self, ui: &Ui, board: &Board, edit_waits: bool) -> Answer<Option<Change>> {
        widgets::ask(ui, "Which commands start each door?", 944.0, |ui| {
            ui.label(format!(
                "When a caller picks a door, SPITFIRE exits with an errorlevel, and {} runs the commands for that \
                 number. Check that every door has its own commands beside it. You are asked only once.",
                board.display_path(&self.home.batch_path)
            ));
            widgets::dialog_body(ui, |ui| self.rows(ui));
            let change = self.confirm(board);
            if let Err(why) = &change {
                widgets::error(ui, why);
            }
            widgets::dialog_buttons(ui, |ui| {
                let confirm = ui.add_enabled(change.is_ok(), widgets::primary_button(ui, "Confirm"));
                let done = change.ok().filter(|_| widgets::focus_by_default(confirm).clicked()).map(Some);
                let cancelled = ui.button("Cancel").clicked();
                (done.or((edit_waits && ui.button(MENU_ONLY).clicked()).then_some(None)), cancelled)
            })
        })
    }

    fn rows(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (title, width) in [("Door", TITLE_WIDTH), ("Errorlevel", LEVEL_WIDTH), ("Runs", TITLE_WIDTH)]
            {
                let (_, rect) = ui.allocate_space(vec2(width, theme::WIDE_GAP));
                widgets::paint_text(ui, rect, RichText::new(title).small().weak());
            }
        });
        let wiring = self.home.wiring.as_ref().ok();
        for (door, level) in self.home.menu.doors().iter().zip(&mut self.levels) {
            ui.horizontal(|ui| {
                let (rect, _) =
                    ui.allocate_exact_size(vec2(TITLE_WIDTH, theme::CONTROL_HEIGHT), Sense::hover());
                widgets::paint_text(ui, rect, widgets::bold(door.letter));
                widgets::paint_text(ui, rect.with_min_x(rect.left() + 24.0), visible(&door.title).into());
                let name = format!("Errorlevel of door {}, {}", door.letter, door.title);
                let field =
                    ui.add(widgets::text_box(level).desired_width(LEVEL_WIDTH)).accessible_name(&name);
                widgets::Help::attach(&field, &name, HELP);
                let runs = match level.trim().parse().ok().and_then(|level| wiring?.block_at(level)) {
                    Some(block) => {
                        RichText::new(visible(&format!(":{}  {}", block.label, block.commands.join(" · "))))
                            .monospace()
                    }
                    None => RichText::new("no commands").weak(),
                };
                ui.add(Label::new(runs).wrap());
            });
        }
    }

    fn confirm(&self, board: &Board) -> Result<Change, Refusal> {
        let typed =
            self.home.menu.doors().iter().zip(&self.levels).filter(|(_, level)| !level.trim().is_empty());
        let map = typed.map(|(door, level)| match level.trim().parse() {
            Ok(level) => Ok((door.letter, level)),
            Err(_) => Err(Refusal::new(format!(
                "Door {}'s errorlevel must be a number from 1 to 255.",
                door.letter
            ))),
        });
        spitfire::confirm_map(board, &self.home.folder, &map.collect::<Result<LetterMap, _>>()?)
    }
}

pub(in crate::gui::pages::door_menu) fn offer_menu_only(ui: &Ui, reason: &Refusal) -> Answer<()> {
    widgets::ask(ui, "SF.BAT cannot follow", 520.0, |ui| {
        widgets::warning(ui, reason);
        ui.label("You can change the menu alone and repair SF.BAT yourself. Until you do, doors that changed letter run the wrong commands.");
        widgets::dialog_buttons(ui, |ui| {
            let cancelled = widgets::main_button(ui, "Cancel");
            (ui.button(MENU_ONLY).clicked().then_some(()), cancelled)
        })
    })
}
