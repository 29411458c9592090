//! The rows above and below the list of doors.

use std::collections::BTreeSet;

use doorwright_formats::Severity;
use egui::{Button, Ui};

use super::spitfire::ADD_NODE;
use super::view::MenuView;
use super::{ADD, DoorMenuPage, testing};
use crate::board::BoardPath;
use crate::doctor::Finding;
use crate::gui::pages::PageId;
use crate::gui::{Cx, widgets};
use crate::software::{DoorEdit, DoorId, Scope, folders};
use crate::words::count;

#[derive(PartialEq)]
enum NodeChoice {
    All,
    /// The nodes whose menu is in this folder.
    Home(BoardPath),
    /// One of the nodes that share the only folder.
    Node(u8),
    Add,
}

impl DoorMenuPage {
    pub(super) fn header(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView) {
        let doors = view.rows.len();
        let how_many = match view.about.most_doors {
            Some(most) => format!("{doors} of {most}"),
            None if doors == 0 => String::new(),
            None => doors.to_string(),
        };
        widgets::header(ui, "Doors", &how_many, |ui| {
            self.node_picker(ui, cx, view);
            if self.raw.is_some() {
                let is_the_menus =
                    |file: &BoardPath| view.spitfire.as_ref().is_some_and(|spitfire| spitfire.has_file(file));
                self.raw.take_if(|file| match is_the_menus(file) {
                    true => ui.add(Button::new("Raw text").selected(true)).clicked(),
                    false => ui.button("Back to the doors").clicked(),
                });
                return;
            }
            testing::Testing::buttons(ui, cx);
            let has_room = view.about.most_doors.is_none_or(|most| doors < most);
            let add = ui.add_enabled(has_room, widgets::primary_button(ui, ADD));
            let help = "Installs a door from its archive, or puts one that is already here on the menu.";
            widgets::Help::attach(&add, ADD, help);
            if add.on_disabled_hover_text(format!("{} allows {doors} doors.", view.about.name)).clicked() {
                self.add_door(cx, |_| {});
            }
        });
    }

    /// Chooses the nodes that are shown and changed, or adds one.
    fn node_picker(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView) {
        let (board, is_raw) = (cx.board, self.raw.is_some());
        let has_homes = view.homes.len() > 1;
        let (nodes, can_add) = (board.nodes(), view.spitfire.is_some());
        if !view.about.has_list || (nodes.len() == 1 && !can_add) || (is_raw && !has_homes) {
            return;
        }
        let is_all = !has_homes || (*self.all_nodes.get_or_insert(view.nodes_agree) && !is_raw);
        let mut chosen = match view.is_chosen {
            true if !has_homes => NodeChoice::Node(view.node.number),
            _ if is_all => NodeChoice::All,
            _ => NodeChoice::Home(view.node.home.clone()),
        };
        let all = match nodes.len() {
            1 => "1 node".to_owned(),
            2 => "Both nodes".to_owned(),
            nodes => format!("All {nodes} nodes"),
        };
        let mut options = Vec::from_iter((!is_raw).then_some((NodeChoice::All, all)));
        let of_home = |home: &BoardPath| (NodeChoice::Home(home.clone()), board.display_path(home));
        let of_node = |number| (NodeChoice::Node(number), format!("Node {number}"));
        if has_homes {
            options.extend(view.homes.iter().map(of_home));
        } else if nodes.len() > 1 {
            options.extend(nodes.iter().map(|node| of_node(node.number)));
        }
        options.extend((can_add && !is_raw).then(|| (NodeChoice::Add, ADD_NODE.to_owned())));
        let picker = widgets::choice(ui, "Node", &mut chosen, options);
        let help = if has_homes {
            "Which nodes your changes are made on. Doors are matched by title, and new commands get each node's own \
             folder and number."
        } else {
            "Whose settings and files are shown. Changes to the menu and its commands reach every node."
        };
        widgets::Help::attach(&picker, "Node", help);
        if !picker.on_hover_text(help).changed() {
            return;
        }
        match chosen {
            NodeChoice::All => (self.all_nodes, self.node) = (Some(true), None),
            NodeChoice::Node(node) => self.node = Some(node),
            NodeChoice::Add => self.add_node(cx),
            NodeChoice::Home(folder) => {
                if let Some(file) = self.raw.as_mut().filter(|file| file.parent() == view.node.home) {
                    *file = board.path_for(&folder, &file.dos_name());
                }
                self.all_nodes = Some(false);
                self.home = Some(folder);
            }
        }
    }

    /// One line under the list: what most needs saying about the menu as a whole.
    pub(super) fn footer(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView) {
        let others = other_findings(cx, view);
        if let Some((done, total)) = cx.door_tests().progress() {
            ui.label(format!("Tested {done} of {}…", count(total, "door")));
        } else if self.spitfire_notice(ui, cx, view) {
        } else if !view.about.has_list {
            self.folder_notice(ui, cx, view);
        } else if let Some(unsure) = cx.findings.iter().find(|finding| finding.rule == "screen-unsure") {
            let question = format!("Is {} the door menu that callers see?", unsure.file.dos_name());
            if widgets::notice_line(ui, unsure.severity, &question, "Look and answer") {
                cx.reveal(&unsure.file, None);
            }
        } else if let Some(worst) = others.first() {
            let text = format!("{} elsewhere in the menu or its commands", count(others.len(), "problem"));
            if widgets::notice_line(ui, worst.severity, &text, "Show") {
                cx.go(PageId::Problems);
            }
        } else {
            widgets::note(ui, "Drop a door's ZIP here to install it. Drag a door to move it.");
        }
    }

    /// Offers a batch file for the selected door, where no list says how it starts.
    fn folder_notice(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView) {
        let lacking = view.rows.get(self.selection.current()).and_then(|row| match &row.door.id {
            DoorId::Folder(folder) if folders::batch_file(cx.board, folder, 1).is_none() => {
                Some((row, folder))
            }
            _ => None,
        });
        let Some((row, folder)) = lacking else {
            widgets::note(ui, "These folders look like doors. Drop a door's ZIP here to install it.");
            return;
        };
        let text = format!("{} has no {}.", row.title, folders::BATCH_FILE);
        if widgets::notice_line(ui, Severity::Note, &text, &format!("Create {}", folders::BATCH_FILE)) {
            let commands = folders::proposed_commands(cx.board, folder);
            let edit = DoorEdit::Commands { door: row.door.id.clone(), commands, errorlevel: None };
            let change = cx.board.software().edit(cx.board, &view.node, &edit, Scope::default());
            if cx.apply(change.map_err(|declined| declined.reason)) {
                self.raw = Some(cx.board.path_for(folder, folders::BATCH_FILE));
            }
        }
    }
}

/// What is wrong with the list and its batch file outside the doors' own lines.
fn other_findings<'a>(cx: &Cx<'a>, view: &MenuView) -> Vec<&'a Finding> {
    let lists = view.rows.iter().filter_map(|row| Some(&row.door.listed_at.as_ref()?.file));
    let files: BTreeSet<_> = lists.chain(&view.node.batch_file).collect();
    let is_elsewhere = |finding: &&Finding| {
        files.contains(&finding.file)
            && finding.severity != Severity::Note
            && !view.rows.iter().any(|row| row.is_listed_at(finding) || view.is_in_commands(row, finding))
    };
    cx.findings.iter().filter(is_elsewhere).collect()
}
