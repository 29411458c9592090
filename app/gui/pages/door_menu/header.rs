//! The rows above and below the list of doors.

use doorwright_formats::Severity;
use doorwright_formats::spitfire::menu::Letter;
use egui::{Button, Ui};

use super::view::MenuView;
use super::{ADD, ADD_NODE, CONFIRM_MAP, DoorMenuPage, testing};
use crate::board::BoardPath;
use crate::board::diff::count;
use crate::doctor::Finding;
use crate::gui::pages::PageId;
use crate::gui::{Cx, widgets};
use crate::software::spitfire;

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
        let how_many = match self.folders(cx.board).len() {
            _ if !view.homes.is_empty() => format!("{doors} of {}", Letter::COUNT),
            0 => String::new(),
            folders => folders.to_string(),
        };
        widgets::header(ui, "Doors", &how_many, |ui| {
            self.node_picker(ui, cx, view);
            if self.raw.is_some() {
                let is_the_menus =
                    |file: &BoardPath| [&view.home.menu_path, &view.home.batch_path].contains(&file);
                self.raw.take_if(|file| match is_the_menus(file) {
                    true => ui.add(Button::new("Raw text").selected(true)).clicked(),
                    false => ui.button("Back to the doors").clicked(),
                });
                return;
            }
            testing::Testing::buttons(ui, cx);
            let add = ui.add_enabled(doors < Letter::COUNT, widgets::primary_button(ui, ADD));
            widgets::Help::attach(
                &add,
                ADD,
                "Installs a door from its archive, or puts one that is already here on the menu.",
            );
            if add.on_disabled_hover_text("SPITFIRE allows 24 doors.").clicked() {
                self.add_door(cx, |_| {});
            }
        });
    }

    /// Chooses the nodes that are shown and changed, or adds one.
    fn node_picker(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView) {
        let (board, is_raw) = (cx.board, self.raw.is_some());
        let has_homes = view.homes.len() > 1;
        if view.homes.is_empty() || (is_raw && !has_homes) {
            return;
        }
        let is_all = !has_homes || (*self.all_nodes.get_or_insert(view.nodes_agree) && !is_raw);
        let mut chosen = match view.node {
            Some(node) if !has_homes => NodeChoice::Node(node),
            _ if is_all => NodeChoice::All,
            _ => NodeChoice::Home(view.home.folder.clone()),
        };
        let all = match view.nodes.len() {
            1 => "1 node".to_owned(),
            2 => "Both nodes".to_owned(),
            nodes => format!("All {nodes} nodes"),
        };
        let mut options = Vec::from_iter((!is_raw).then_some((NodeChoice::All, all)));
        if has_homes {
            options.extend(
                view.homes.iter().map(|home| (NodeChoice::Home(home.clone()), board.display_path(home))),
            );
        } else if view.nodes.len() > 1 {
            options.extend(view.nodes.iter().map(|node| (NodeChoice::Node(*node), format!("Node {node}"))));
        }
        options.extend((!is_raw).then(|| (NodeChoice::Add, ADD_NODE.to_owned())));
        let picker = widgets::choice(ui, "Node", &mut chosen, options);
        let help = if has_homes {
            "Which nodes your changes are made on. Doors are matched by title, and new commands get each node's own \
             folder and number."
        } else {
            "Whose settings and files are shown. Changes to the menu and SF.BAT reach every node."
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
                let name =
                    |file: &BoardPath| if *file == view.home.batch_path { "SF.BAT" } else { "SFDOOR.MNU" };
                self.raw = self.raw.as_ref().map(|file| board.path_for(&folder, name(file)));
                self.all_nodes = Some(false);
                self.picker.set(folder);
            }
        }
    }

    /// One line under the list: what most needs saying about the menu as a whole.
    pub(super) fn footer(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView) {
        let (home, others) = (&view.home, other_findings(cx, view));
        if let Some((done, total)) = cx.door_tests().progress() {
            ui.label(format!("Tested {done} of {}…", count(total, "door")));
        } else if cx.board.bytes(&home.batch_path).is_none() && cx.board.fault(&home.batch_path).is_none() {
            if widgets::notice_line(
                ui,
                Severity::Warning,
                "There is no SF.BAT to start the doors.",
                "Create SF.BAT",
            ) {
                cx.apply(spitfire::create_batch(cx.board, &home.folder));
            }
        } else if !view.crossed.is_empty() {
            self.offer_realigning(ui, cx, view);
        } else if view.is_guessed() {
            if widgets::notice_line(ui, Severity::Warning, "What each door runs is a guess.", CONFIRM_MAP) {
                self.confirm_map(cx);
            }
        } else if let Some(worst) = others.first() {
            let text = format!("{} elsewhere in the menu or SF.BAT", count(others.len(), "problem"));
            if widgets::notice_line(ui, worst.severity, &text, "Show") {
                cx.go(PageId::Problems);
            }
        } else {
            widgets::note(ui, "Drop a door's ZIP here to install it. Drag a door to move it.");
        }
    }
}

/// What is wrong with either file outside the doors' own lines.
fn other_findings<'a>(cx: &Cx<'a>, view: &MenuView) -> Vec<&'a Finding> {
    let home = &view.home;
    let is_elsewhere = |finding: &&Finding| {
        [&home.menu_path, &home.batch_path].contains(&&finding.file)
            && finding.severity != Severity::Note
            && !view.rows.iter().any(|row| view.concerns(row, finding))
    };
    cx.findings.iter().filter(is_elsewhere).collect()
}
