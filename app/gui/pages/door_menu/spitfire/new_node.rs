//! The Add a node dialog: which node to copy, the new one's port, and what would be left to do.

use doorwright_formats::Severity;
use egui::Ui;

use super::ADD_NODE;
use crate::board::{Board, Change, Refusal};
use crate::doors::spitfire::{COM_PORTS, add_node};
use crate::gui::widgets::Answer;
use crate::gui::{Memo, widgets};

const MODEL_HELP: &str = "The new node gets this node's menu, batch files and doors' configs.";
const PORT_HELP: &str =
    "Where the new node's modem is. It goes into the configs of the doors that name a port.";

pub(in crate::gui::pages::door_menu) struct NodeDialog {
    model: u8,
    port: Option<u8>,
    change: Memo<(u64, u8, Option<u8>), Result<Change, Refusal>>,
}

impl NodeDialog {
    pub fn new(model: u8) -> Self {
        Self { model, port: None, change: Memo::default() }
    }

    pub fn show(&mut self, ui: &Ui, board: &Board) -> Answer<Change> {
        widgets::ask(ui, ADD_NODE, 680.0, |ui| {
            self.rows(ui, board);
            let (model, port) = (self.model, self.port);
            let change = self.change.get((board.revision(), model, port), || add_node(board, model, port));
            widgets::dialog_body(ui, |ui| match &*change {
                Ok(change) => {
                    for warning in widgets::said_once(board, change.warnings()) {
                        widgets::message(ui, Severity::Note, &warning);
                    }
                }
                Err(why) => widgets::error(ui, widgets::with_dos_paths(board, &why.to_string())),
            });
            widgets::dialog_buttons(ui, |ui| {
                let add = ui.add_enabled(change.is_ok(), widgets::primary_button(ui, "Add the node"));
                let done = (*change).clone().ok().filter(|_| widgets::focus_by_default(add).clicked());
                (done, ui.button("Cancel").clicked())
            })
        })
    }

    fn rows(&mut self, ui: &mut Ui, board: &Board) {
        let nodes = board.nodes();
        widgets::form_row(ui, "Node to copy", MODEL_HELP, |ui| {
            let named = nodes.iter().map(|node| {
                (node.number, format!("Node {}, in {}", node.number, board.display_path(&node.home)))
            });
            widgets::choice(ui, "Node to copy", &mut self.model, named)
        });
        widgets::form_row(ui, "COM port", PORT_HELP, |ui| {
            let named = COM_PORTS.map(|port| match nodes.iter().find(|node| node.com_port == Some(port)) {
                Some(node) => (Some(port), format!("COM{port}, as on node {}", node.number)),
                None => (Some(port), format!("COM{port}")),
            });
            let ports = [(None, "Not decided yet".to_owned())].into_iter().chain(named);
            widgets::choice(ui, "COM port", &mut self.port, ports)
        });
    }
}
