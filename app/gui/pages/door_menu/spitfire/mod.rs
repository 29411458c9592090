//! What the Doors page has only for SPITFIRE: the letter map, crossed doors, SF.BAT and new nodes.

mod letter_map;
mod new_node;
mod notices;

use std::sync::Arc;

use doorwright_formats::Severity;
use doorwright_formats::spitfire::menu::Letter;
use doorwright_formats::spitfire::wiring::Wiring;
use egui::{RichText, Ui};

pub(super) use letter_map::{MapDialog, offer_menu_only};
pub(super) use new_node::NodeDialog;

use super::{Dialog, DoorMenuPage};
use crate::board::{Board, BoardPath, Change};
use crate::gui::pages::Entry;
use crate::gui::theme::Colours;
use crate::gui::{Cx, widgets};
use crate::simulation::PreviewTarget;
use crate::software::spitfire::{self, CrossedDoor, SpitfireNode, letter_of};
use crate::software::{Door, DoorId, Node};

pub(super) const ADD_NODE: &str = "Add a node";
pub(super) const CONFIRM_MAP: &str = "Confirm the letter map";
pub(super) const ERRORLEVEL_HELP: &str = "What SPITFIRE exits with for this letter. Doorwright cannot tell from your SF.BAT, so look it up in SPITFIRE's manual.";

pub(super) struct SpitfireView {
    home: Arc<SpitfireNode>,
    crossed: Vec<CrossedDoor>,
}

impl SpitfireView {
    /// `None` on a board of other software.
    pub fn of(board: &Board, node: &Node) -> Option<Self> {
        let home = SpitfireNode::behind(board, node)?;
        Some(Self { crossed: spitfire::crossed(board, &home), home })
    }

    pub fn is_guessed(&self) -> bool {
        self.home.wiring.as_ref().is_ok_and(|wiring| wiring.proposal().is_some())
    }

    pub fn can_edit_commands(&self) -> bool {
        self.home.wiring.is_ok() && !self.is_guessed()
    }

    pub fn is_crossed(&self, door: &Door) -> bool {
        self.crossed.iter().any(|crossed| DoorId::from(crossed.door.letter) == door.id)
    }

    /// Whether a file is the menu or SF.BAT.
    pub fn has_file(&self, file: &BoardPath) -> bool {
        [&self.home.menu_path, &self.home.batch_path].contains(&file)
    }

    fn wired(&self, door: &Door) -> Option<(&Wiring, Letter)> {
        self.home.wiring.as_ref().ok().zip(letter_of(&door.id).ok())
    }

    fn errorlevel(&self, door: &Door) -> Option<u8> {
        self.wired(door).and_then(|(wiring, letter)| wiring.errorlevel(letter))
    }

    /// The Runs cell of a door without commands, if there is more to say than that.
    pub fn runs_instead(&self, colours: &Colours, door: &Door) -> Option<RichText> {
        let Some((wiring, letter)) = self.wired(door) else { return Some(RichText::new("unknown").weak()) };
        let starts_another = wiring.block(letter).is_none() && wiring.starts_another_door(letter);
        starts_another.then(|| RichText::new("✕ another door").color(colours.error))
    }

    /// Asks for the errorlevel of a door that has none, and gives what is typed.
    pub fn errorlevel_row(&self, ui: &mut Ui, door: &Door, typed: &mut String) -> Option<u8> {
        if !self.can_edit_commands() || self.errorlevel(door).is_some() {
            return None;
        }
        widgets::form_row(ui, "Errorlevel", ERRORLEVEL_HELP, |ui| {
            ui.add(widgets::text_box(typed).desired_width(64.0)).accessible_name("Errorlevel");
            widgets::note(ui, ERRORLEVEL_HELP);
        });
        typed.trim().parse().ok()
    }

    /// Where in SF.BAT a door's commands are.
    pub fn whereabouts(&self, door: &Door) -> String {
        let block = self.wired(door).and_then(|(wiring, letter)| wiring.block(letter));
        match (&self.home.wiring, &block, self.errorlevel(door)) {
            (Err(why), ..) => why.to_string(),
            _ if self.is_guessed() => "Confirm the letter map to edit the commands.".to_owned(),
            (_, Some(block), Some(level)) => {
                let sequel = match (&block.continues_at, &block.returns_to) {
                    (Some(label), _) => format!(" It goes on at :{label}."),
                    (None, Some(label)) => format!(" It returns to the board at :{label}."),
                    (None, None) => String::new(),
                };
                format!("SF.BAT line {}, errorlevel {level}.{sequel}", block.line)
            }
            (Ok(wiring), _, Some(level)) => {
                let back =
                    wiring.way_back().map(|back| format!(" It will return with {back}.")).unwrap_or_default();
                format!(
                    "SF.BAT has no commands for this door. Those that you type will run at errorlevel {level}.{back}"
                )
            }
            _ => "Give the errorlevel, then type the door's commands.".to_owned(),
        }
    }

    /// Offers to create a menu that is missing, or says why it cannot be read.
    pub fn offer_menu(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let (path, purpose) =
            (&self.home.menu_path, "SFDOOR.MNU lists SPITFIRE's doors, one a line, with who may enter each.");
        widgets::file_or_offer(ui, cx, path, purpose, |_| {
            Ok(Change::new("Created SFDOOR.MNU").write(path, Vec::new()))
        });
    }

    /// What stands above the text of the menu or SF.BAT.
    pub fn raw_heading(&self, ui: &mut Ui, cx: &mut Cx<'_>, shown: &mut BoardPath) {
        let home = &self.home;
        ui.horizontal(|ui| {
            for file in [&home.menu_path, &home.batch_path] {
                ui.selectable_value(shown, file.clone(), file.dos_name());
            }
        });
        if *shown == home.batch_path {
            let purpose = "SF.BAT starts SPITFIRE, and holds the commands that each door's letter runs.";
            widgets::file_or_offer(ui, cx, shown, purpose, |board| {
                spitfire::create_batch(board, &home.folder)
            });
        } else if let Err(why) = cx.board.read(shown) {
            widgets::message(ui, Severity::Note, &why.to_string());
        } else {
            widgets::note(
                ui,
                "The first line is door A, the second B, and so on. If you move lines here, SF.BAT is not changed to match.",
            );
        }
    }

    pub fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        board.bytes(&self.home.menu_path).map(|_| PreviewTarget::Menu { home: self.home.folder.clone() })
    }

    pub fn entries(&self, board: &Board) -> Vec<Entry> {
        let path = &self.home.batch_path;
        let batch = board.bytes(path).map(|_| Entry::place("Edit SF.BAT as text", path, None));
        let actions = [
            Entry::action(ADD_NODE, DoorMenuPage::add_node),
            Entry::action(CONFIRM_MAP, DoorMenuPage::confirm_map),
        ];
        actions.into_iter().chain(batch).collect()
    }
}

impl DoorMenuPage {
    pub(super) fn add_node(&mut self, cx: &mut Cx<'_>) {
        (self.raw, self.dialog) =
            (None, Some(Dialog::AddNode(NodeDialog::new(self.view(cx.board).node.number))));
    }

    pub(in crate::gui::pages) fn confirm_map(&mut self, cx: &mut Cx<'_>) {
        let dialog = MapDialog::new(cx.board, &self.view(cx.board).node.home);
        (self.raw, self.dialog) = (None, Some(Dialog::Map(dialog, None)));
    }
}
