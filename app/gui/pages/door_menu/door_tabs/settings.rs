//! A door's Settings tab: the form of its kind, or of what can be recognised in its configs.

use doorwright_formats::Severity;
use egui::Ui;

use crate::board::door_kinds::{CodedRules, Setting};
use crate::board::{Board, BoardPath};
use crate::doors::configs::DoorConfigs;
use crate::doors::files::DoorFiles;
use crate::gui::pages::config_form::{self, ConfigForm};
use crate::gui::{Cx, widgets};
use crate::software::Node;

#[derive(Default)]
pub(super) struct SettingsTab {
    form: ConfigForm,
    /// With the board's revision and the door that they were found for.
    configs: Option<(u64, DoorFiles, DoorConfigs)>,
}

impl SettingsTab {
    /// Returns a config that the sysop wants as text.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, door: &DoorFiles, home: &Node) -> Option<BoardPath> {
        let node = home.number;
        let configs = self.configs(ui, cx.board, door, node);
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        widgets::form(&mut body, ("settings", &door.folder), |ui| {
            self.offer_missing(ui, cx, &configs, door, home);
            config_form::whole_file_errors(ui, cx, &configs);
            let can_add = configs.next_node().is_none_or(|next| may_have_node(cx.board, next));
            self.form.node_bar(ui, cx, &configs, can_add);
            self.form.rows(ui, cx, &configs, |setting| !has_own_page(&configs, setting));
            if configs.files.iter().all(|file| file.described().settings.is_empty()) {
                match door.missing_configs(cx.board, node).first().filter(|_| door.kind.is_none()) {
                    Some(name) => {
                        ui.label(format!("The door's commands name {name}, and its folder has no such file."))
                    }
                    None => ui.label(why_no_settings(&configs)),
                };
            }
        });
        let shown = configs.for_node(self.form.node(&configs)).first().map(|file| file.path.clone());
        let wants_text = |ui: &mut Ui| shown.filter(|_| ui.add(widgets::quiet_button("Raw text")).clicked());
        widgets::sides(&mut footer, |ui| drop(ui.weak(source(&configs))), wants_text)
    }

    /// Offers the config of the first node that runs these commands and lacks one.
    fn offer_missing(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        configs: &DoorConfigs,
        door: &DoorFiles,
        home: &Node,
    ) {
        let is_missing = |node: &Option<u8>| {
            let mut findings = cx.findings.iter().filter(|found| found.rule == "config-missing");
            findings.any(|found| {
                found.file.parent() == door.folder && configs.missing(*node).contains(&found.file.dos_name())
            })
        };
        let all = cx.board.nodes();
        let nodes =
            all.iter().filter(|node| node.batch_file == home.batch_file).map(|node| Some(node.number));
        let Some(node) = [None].into_iter().chain(nodes).find(is_missing) else { return };
        let missing = configs.missing(node).join(" and ");
        let text = format!(
            "The door cannot start{} without {missing}.",
            node.map(|node| format!(" on node {node}")).unwrap_or_default()
        );
        if widgets::banner(ui, Severity::Error, &text, Some(&format!("Create {missing}")))
            && cx.apply(configs.create(cx.board, node))
        {
            self.form.choose(configs, node);
        }
    }

    /// Goes to the node whose config `file` is. False if `line` holds none of the door's settings.
    pub fn reveal(
        &mut self,
        board: &Board,
        door: &DoorFiles,
        node: u8,
        file: &BoardPath,
        line: Option<usize>,
    ) -> bool {
        let configs = shown_configs(board, door, node);
        let Some(config) = configs.files.iter().find(|config| config.path == *file) else {
            return file.parent() == door.folder && !board.exists(file);
        };
        let is_setting =
            line.is_none() || config.values(board).unwrap_or_default().iter().any(|value| value.line == line);
        self.form.reveal(&configs, file);
        self.configs = Some((board.revision(), door.clone(), configs.clone()));
        is_setting
    }

    /// An unknown door's fields are left as they are during typing, when a value may not look like itself.
    fn configs(&mut self, ui: &Ui, board: &Board, door: &DoorFiles, node: u8) -> DoorConfigs {
        let is_typing = door.kind.is_none() && ui.ctx().text_edit_focused();
        let last = self.configs.take().filter(|(_, known, _)| known.folder == door.folder);
        let is_new = last.is_none();
        let kept =
            last.filter(|(revision, known, _)| (*revision == board.revision() || is_typing) && known == door);
        let found =
            kept.unwrap_or_else(|| (board.revision(), door.clone(), shown_configs(board, door, node)));
        let (.., configs) = self.configs.insert(found);
        if is_new {
            self.form.choose(configs, configs.node_read_by(door, node));
        }
        configs.clone()
    }
}

/// Doors come with configs for nodes that the board lacks. Files has those as text.
fn shown_configs(board: &Board, door: &DoorFiles, node: u8) -> DoorConfigs {
    let mut configs = DoorConfigs::of_door(board, door);
    let read = configs.node_read_by(door, node);
    configs.files.retain(|file| file.node == read || file.node.is_none_or(|node| may_have_node(board, node)));
    configs
}

/// A board that is only folders does not say which nodes it has.
fn may_have_node(board: &Board, node: u8) -> bool {
    !board.software().about().has_list || board.node(node).is_ok()
}

/// Trivia's categories hold questions, which its own page offers to move.
fn has_own_page(configs: &DoorConfigs, setting: &Setting) -> bool {
    configs.kind.rules == Some(CodedRules::Trivia) && setting.every_node
}

fn why_no_settings(configs: &DoorConfigs) -> String {
    match (&configs.kind.setup, configs.kind.configs.is_empty(), configs.kind.id.is_empty()) {
        (Some(setup), true, _) => {
            format!("{} keeps its settings in files that only its own {setup} can change.", configs.kind.name)
        }
        (_, false, true) => {
            "No path, port or name was recognised in this door's configs. Files has them as text.".to_owned()
        }
        _ => "No text config was found for this door. Its documents, under Files, may say how it is set up."
            .to_owned(),
    }
}

/// Where the form comes from.
fn source(configs: &DoorConfigs) -> String {
    let kind = &configs.kind;
    match (kind.id.is_empty(), kind.checked.is_empty()) {
        (true, _) => {
            "Doorwright does not know this door, and shows the values that it can recognise.".to_owned()
        }
        (false, true) => kind.name.clone(),
        (false, false) => format!("{}, checked against {}", kind.name, kind.checked),
    }
}
