//! The form of any door's configs, built from its kind: a button for each node, and a row for each setting.

mod page;
mod row;

use doorwright_formats::Severity;
use egui::{Button, Response, RichText, Ui};
pub(super) use page::KindPage;

use super::Entry;
use crate::board::door_kinds::Setting;
use crate::board::{Board, BoardPath};
use crate::doctor::Finding;
use crate::doors::configs::{ConfigFile, DoorConfigs, node_name};
use crate::gui::{Cx, theme, widgets};

/// Rules that name a line although they concern the whole file.
const WHOLE_FILE: [&str; 9] = [
    "utf8-mark",
    "line-ends",
    "config-not-text",
    "config-shifted",
    "config-pasted",
    "trivia-line-count",
    "trivia-extra-lines",
    "guppy-line-count",
    "file-refused",
];

/// Whose configs the form is on.
#[derive(Default)]
pub(super) struct ConfigForm {
    /// The door's folder, and the node that was picked for it.
    chosen: Option<(BoardPath, Option<u8>)>,
}

impl ConfigForm {
    /// The node that was picked, or else the first that has configs of its own.
    pub fn node(&self, configs: &DoorConfigs) -> Option<u8> {
        let nodes = configs.nodes();
        let chosen =
            self.chosen.as_ref().filter(|(folder, node)| *folder == configs.folder && nodes.contains(node));
        chosen.map(|(_, node)| *node).or(nodes.first().copied()).flatten()
    }

    pub fn choose(&mut self, configs: &DoorConfigs, node: Option<u8>) {
        self.chosen = Some((configs.folder.clone(), node));
    }

    /// Goes to the node whose config `path` is.
    pub fn reveal(&mut self, configs: &DoorConfigs, path: &BoardPath) {
        if let Some(file) =
            configs.files.iter().find(|file| file.path == *path && file.described().node_file.is_some())
        {
            self.choose(configs, file.node);
        }
    }

    /// A button for each node, then those that add and remove one. A door whose nodes share all has none.
    pub fn node_bar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, configs: &DoorConfigs, can_add: bool) {
        let (nodes, shown) = (configs.nodes(), self.node(configs));
        if nodes.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            for &node in &nodes {
                let is_its = |found: &Finding| {
                    configs.files.iter().any(|file| file.node == node && file.path == found.file)
                };
                let has_errors =
                    cx.findings.iter().any(|found| found.severity == Severity::Error && is_its(found));
                let button = tab(ui, &node_name(node), node == shown, has_errors);
                let button = button.on_hover_ui(|ui| {
                    drop(ui.label(format!("Read by the command \"{}\".", configs.command(cx.board, node))))
                });
                if button.clicked() {
                    self.choose(configs, node);
                }
            }
            let is_full = format!("The door runs on at most {} nodes.", configs.kind.last_node());
            let add = |ui: &mut Ui| ui.add_enabled(configs.next_node().is_some(), Button::new("Add node"));
            if can_add && add(ui).on_disabled_hover_text(is_full).clicked() {
                self.add_node(cx, configs);
            }
            if nodes.len() > 1 && ui.button("Remove node").clicked() {
                cx.apply(configs.remove_node(cx.board, shown));
            }
        });
    }

    pub fn add_node(&mut self, cx: &mut Cx<'_>, configs: &DoorConfigs) {
        if cx.apply(configs.add_node(cx.board)) {
            self.choose(configs, configs.next_node());
        }
    }

    /// A row for each setting that is `wanted`, under its group's heading. Returns the line of one that gains the focus.
    pub fn rows(
        &self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        configs: &DoorConfigs,
        wanted: impl Fn(&Setting) -> bool,
    ) -> Option<usize> {
        let (files, mut focused) = (configs.for_node(self.node(configs)), None);
        for file in &files {
            if cx.board.kind(&file.path).is_none() {
                cx.follow(&file.path);
                continue;
            }
            let Ok(mut values) = file.values(cx.board).inspect_err(|why| widgets::error(ui, why)) else {
                continue;
            };
            values.retain(|value| wanted(value.setting));
            for group in values.chunk_by(|one, next| one.setting.group == next.setting.group) {
                heading(ui, group.first().map_or("", |first| &first.setting.group), file, files.len() > 1);
                for value in group {
                    let row = |ui: &mut Ui| row::show(ui, cx, configs, file, value);
                    let response = ui.push_id((&file.path, &value.setting.name), row).inner;
                    focused = value.line.filter(|_| response.gained_focus()).or(focused);
                }
            }
            let is_remark = |found: &&Finding| found.severity != Severity::Error && !is_about_its_line(found);
            let own = cx.findings.iter().filter(|found| found.file == file.path);
            own.filter(is_remark).for_each(|found| widgets::finding(ui, cx, found));
        }
        focused
    }
}

fn heading(ui: &mut Ui, group: &str, file: &ConfigFile, one_of_several: bool) {
    ui.horizontal(|ui| {
        if !group.is_empty() {
            widgets::subheading(ui, group);
        }
        if group.is_empty() || one_of_several {
            ui.weak(file.path.dos_name());
        }
    });
}

/// The errors of a door's configs that belong to no field.
pub(super) fn whole_file_errors(ui: &mut Ui, cx: &mut Cx<'_>, configs: &DoorConfigs) {
    let is_ours = |found: &&Finding| configs.files.iter().any(|file| file.path == found.file);
    let errors =
        cx.findings.iter().filter(|found| found.severity == Severity::Error && !is_about_its_line(found));
    for found in errors.filter(is_ours) {
        let place = format!("{}: ", found.file.name());
        widgets::outlined_card(ui, theme::colours(ui).error, |ui| widgets::finding_at(ui, cx, &place, found));
    }
}

/// Each setting of a node's configs, for the palette, with `prefix` before its label.
pub(super) fn entries(board: &Board, configs: &DoorConfigs, node: Option<u8>, prefix: &str) -> Vec<Entry> {
    let mut entries = Vec::new();
    for file in configs.for_node(node) {
        let values = file.values(board).unwrap_or_default();
        for value in values.iter().filter(|value| !value.setting.every_node) {
            entries.push(Entry::place(format!("{prefix}{}", value.setting.label), &file.path, value.line));
        }
    }
    entries
}

/// One of a row of buttons of which one is on, with a sign if errors lie behind it.
pub(super) fn tab(ui: &mut Ui, name: &str, selected: bool, has_errors: bool) -> Response {
    // An error's own sign would look like a button that closes the tab.
    let sign = RichText::new(widgets::severity_sign(Severity::Warning)).color(theme::colours(ui).error);
    let button = if has_errors { Button::new((name, sign)) } else { Button::new(name) };
    ui.add(button.selected(selected)).accessible_name(name)
}

pub(super) fn is_about_its_line(finding: &Finding) -> bool {
    finding.line.is_some() && !WHOLE_FILE.contains(&finding.rule)
}
