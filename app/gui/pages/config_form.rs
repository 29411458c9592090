//! What the pages of all door configs share: installs, nodes, raw text, and a row for each setting.

use std::marker::PhantomData;

use doorwright_formats::{DosPath, Severity};
use egui::{Align, Button, Response, RichText, Ui};

use super::Entry;
use crate::actions::configs::{self, Config};
use crate::board::{Board, BoardPath, Change, Install, Place, Refusal};
use crate::doctor::Finding;
use crate::gui::widgets::{self, Field, InstallPicker};
use crate::gui::{Cx, theme};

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

/// Which config a page is on, and how it is shown.
pub(super) struct ConfigForm<C> {
    pub raw: bool,
    installs: InstallPicker,
    chosen: Option<BoardPath>,
    /// Where the sysop wants a first install.
    new_folder: Option<String>,
    kind: PhantomData<C>,
}

/// The configs on the page during one frame.
pub(super) struct Shown<C> {
    pub install: Install,
    pub node: Option<u8>,
    pub path: BoardPath,
    /// Every node that can be read.
    pub nodes: Vec<(Option<u8>, BoardPath, C)>,
}

impl<C> Default for ConfigForm<C> {
    fn default() -> Self {
        Self {
            raw: false,
            installs: InstallPicker::default(),
            chosen: None,
            new_folder: None,
            kind: PhantomData,
        }
    }
}

impl<C: Config> ConfigForm<C> {
    pub(super) fn shown(&self, board: &Board) -> Option<Shown<C>> {
        let install = self.installs.get(board, C::PROGRAM)?;
        let chosen = install.configs.iter().find(|(_, path)| Some(path) == self.chosen.as_ref());
        let (node, path) = chosen.or(install.configs.first())?.clone();
        Some(Shown { nodes: configs::read_all(board, &install.folder), install, node, path })
    }

    pub(super) fn reveal(&mut self, file: &BoardPath) {
        self.installs.set(file.parent());
        self.chosen = Some(file.clone());
    }

    /// The title and what stands above any form. Without a config, it offers to create one.
    pub(super) fn top(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        title: &str,
        purpose: &str,
        usual_folder: &str,
    ) -> Option<Shown<C>> {
        let board = cx.board;
        let install = self.installs.get(board, C::PROGRAM);
        let shown = self.shown(board);
        let place = install.as_ref().map(|install| board.display_path(&install.folder)).unwrap_or_default();
        widgets::header(ui, title, &place, |ui| {
            if shown.is_some() {
                widgets::raw_toggle(ui, &mut self.raw);
            }
        });
        self.installs.show(ui, board, C::PROGRAM);
        match (&shown, install) {
            (Some(shown), _) if !self.raw => shown.whole_file_errors(ui, cx),
            (Some(_), _) => {}
            (None, Some(Install { folder, .. })) => {
                let path = board.path_for(&folder, &C::file_name(None));
                widgets::file_or_offer(ui, cx, &path, purpose, |board| configs::create::<C>(board, &folder));
            }
            (None, None) => self.offer_install(ui, cx, purpose, usual_folder),
        }
        shown
    }

    fn offer_install(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, purpose: &str, usual_folder: &str) {
        let typed = self.new_folder.get_or_insert_with(|| usual_folder.to_owned());
        widgets::card(ui, |ui| {
            widgets::subheading(ui, &format!("This board has no {}", C::PROGRAM.name()));
            ui.label(purpose);
            let help = "The DOS path of the door's folder. It is created if it is not there.";
            let folder = widgets::form_row(ui, "Folder", help, |ui| {
                ui.add(widgets::text_box(typed)).accessible_name("Folder");
                let folder = folder_of(cx.board, typed);
                match &folder {
                    Ok(_) => drop(widgets::note(ui, help)),
                    Err(refusal) => widgets::message(ui, Severity::Error, &refusal.to_string()),
                }
                folder
            });
            let create = widgets::primary_button(ui, &format!("Create {}", C::file_name(None)));
            if ui.add_enabled(folder.is_ok(), create).clicked() {
                cx.apply(folder.and_then(|folder| configs::create::<C>(cx.board, &folder)));
            }
            widgets::note(
                ui,
                "To get its menu line and batch commands as well, use Set up a door on the Door menu page.",
            );
        });
    }

    /// A button for each node, then those that add and remove one.
    pub(super) fn node_bar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, shown: &Shown<C>) {
        ui.horizontal_wrapped(|ui| {
            for (node, path) in &shown.install.configs {
                let has_errors =
                    cx.findings.iter().any(|found| found.file == *path && found.severity == Severity::Error);
                if tab(ui, &configs::node_name(*node), *path == shown.path, has_errors).clicked() {
                    self.chosen = Some(path.clone());
                }
            }
            ui.add_space(theme::GAP);
            let add =
                ui.add_enabled(configs::next_node::<C>(&shown.install).is_some(), Button::new("Add node"));
            if add
                .on_disabled_hover_text(format!("The door runs on at most {} nodes.", C::LAST_NODE))
                .clicked()
            {
                self.add_node(cx);
            }
            if shown.install.configs.len() > 1 && ui.button("Remove node").clicked() {
                cx.apply(configs::remove_node::<C>(cx.board, &shown.path));
            }
        });
        widgets::note(ui, format!("The command \"{}\" reads {}.", C::command(shown.node), shown.path.name()));
    }

    pub(super) fn add_node(&mut self, cx: &mut Cx<'_>) {
        let Some(install) = self.installs.get(cx.board, C::PROGRAM) else { return };
        if cx.apply(configs::add_node::<C>(cx.board, &install.folder)) {
            self.chosen =
                Some(cx.board.path_for(&install.folder, &C::file_name(configs::next_node::<C>(&install))));
        }
    }

    /// Each setting of the config on the page, for the palette.
    pub(super) fn entries(&self, board: &Board) -> Vec<Entry> {
        let Some(Shown { path, .. }) = self.shown(board) else { return Vec::new() };
        C::SETTINGS.iter().map(|&setting| Entry::place(C::label(setting), &path, C::line(setting))).collect()
    }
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

fn folder_of(board: &Board, typed: &str) -> Result<BoardPath, Refusal> {
    let path: DosPath = typed.trim().to_ascii_uppercase().parse()?;
    if let Some(name) = path.names().iter().find(|name| !doorwright_formats::is_dos_name(name)) {
        return Err(Refusal::new(format!(
            "DOS cannot open \"{name}\". Use at most 8 characters, without spaces."
        )));
    }
    match board.locate(&path) {
        Place::Found(folder) | Place::Missing(folder) => Ok(folder),
        Place::Unseen(_) => Err(Refusal::new("That is outside the folder that you opened.")),
        Place::Unmapped(drive) => {
            Err(Refusal::new(format!("Say which folder drive {drive}: is first, in Settings.")))
        }
    }
}

impl<C: Config> Shown<C> {
    pub(super) fn value(&self, setting: C::Setting) -> String {
        self.config().map(|config| config.get(setting)).unwrap_or_default()
    }

    /// `None` when the file is refused.
    pub(super) fn config(&self) -> Option<&C> {
        self.nodes.iter().find(|(_, path, _)| *path == self.path).map(|(.., config)| config)
    }

    fn whole_file_findings(&self, cx: &Cx<'_>, errors: bool) -> Vec<Finding> {
        let is_config = |file| self.install.configs.iter().any(|(_, path)| path == file);
        let found = cx.findings.iter().filter(|found| is_config(&found.file) && !is_about_its_line(found));
        found.filter(|found| (found.severity == Severity::Error) == errors).cloned().collect()
    }

    fn whole_file_errors(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        for found in self.whole_file_findings(cx, true) {
            let found = Finding { message: format!("{}: {}", found.file.name(), found.message), ..found };
            widgets::outlined_card(ui, theme::colours(ui).error, |ui| widgets::finding(ui, cx, &found));
        }
    }

    /// Warnings and notes that belong to no field.
    pub(super) fn remarks(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        self.whole_file_findings(cx, false).iter().for_each(|found| widgets::finding(ui, cx, found));
    }

    /// A setting as a text box.
    pub(super) fn text_row(
        &self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        setting: C::Setting,
        row: Row<'_>,
    ) -> Response {
        let field = Field::new(C::label(setting), row.help).at(&self.path, C::line(setting));
        let field = field.placeholder(row.placeholder).width(row.width);
        let set = |board: &Board, text: &str| -> Result<Change, Refusal> {
            let text = if row.capitals { text.to_ascii_uppercase() } else { text.to_owned() };
            configs::set::<C>(board, &self.path, setting, &text)
        };
        widgets::form_row(ui, C::label(setting), row.help, |ui| {
            let (response, refusal) = field.edit(ui, cx, &self.value(setting), set);
            match refusal {
                Some(refusal) => field.problems(ui, cx, Some(&refusal)),
                None => self.problems(ui, cx, setting),
            }
            self.foot(ui, cx, setting, row.help);
            response
        })
    }

    /// A setting as a list of values, each with its title. A value that is none of them is listed too.
    pub(super) fn choice_row(
        &self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        setting: C::Setting,
        help: &str,
        known: &[(&str, &str)],
    ) -> Response {
        let mut value = self.value(setting).trim().to_owned();
        let mut options: Vec<_> =
            known.iter().map(|&(value, title)| (value.to_owned(), title.to_owned())).collect();
        if options.iter().all(|(known, _)| *known != value) {
            options
                .push((value.clone(), if value.is_empty() { "Not set".to_owned() } else { value.clone() }));
        }
        widgets::form_row(ui, C::label(setting), help, |ui| {
            let response = widgets::choice(ui, C::label(setting), &mut value, options);
            if cx.take_jump(&self.path, C::line(setting)) {
                response.request_focus();
                response.scroll_to_me(Some(Align::Center));
            }
            if response.changed() {
                cx.apply(configs::set::<C>(cx.board, &self.path, setting, &value));
            }
            self.problems(ui, cx, setting);
            self.foot(ui, cx, setting, help);
            response
        })
    }

    fn problems(&self, ui: &mut Ui, cx: &mut Cx<'_>, setting: C::Setting) {
        let found = cx.findings_at(&self.path, Some(C::line(setting)));
        found
            .into_iter()
            .filter(|found| is_about_its_line(found))
            .for_each(|found| widgets::finding(ui, cx, found));
    }

    /// The help and line number, then the other nodes' values where they differ.
    fn foot(&self, ui: &mut Ui, cx: &mut Cx<'_>, setting: C::Setting, help: &str) {
        widgets::note(ui, format!("{help} Line {}.", C::line(setting)));
        let own = self.value(setting);
        let others = self
            .nodes
            .iter()
            .map(|(node, _, config)| (node, config.get(setting)))
            .filter(|(_, value)| *value != own);
        let others: Vec<_> =
            others.map(|(node, value)| format!("{} has \"{value}\".", configs::node_name(*node))).collect();
        if others.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            let text = crate::board::diff::visible(&others.join(" "));
            ui.label(RichText::new(text).small().color(theme::colours(ui).accent));
            // Nodes are meant to differ in their drop paths.
            let name = format!("Use this {} in every node", C::label(setting));
            if setting != C::DROP_PATH
                && ui
                    .link(RichText::new("Use in every node").small().underline())
                    .accessible_name(name)
                    .clicked()
            {
                cx.apply(configs::share::<C>(cx.board, &self.path, setting));
            }
        });
    }
}

/// How a setting's text box looks and behaves.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub help: &'a str,
    pub placeholder: &'a str,
    pub width: f32,
    /// Whether what is typed is written in capitals, which the help then says.
    pub capitals: bool,
}

impl<'a> Row<'a> {
    pub(super) fn wide(help: &'a str) -> Self {
        Self { help, placeholder: "", width: f32::INFINITY, capitals: false }
    }

    pub(super) fn narrow(help: &'a str) -> Self {
        Self { width: theme::LABEL_WIDTH, ..Self::wide(help) }
    }
}
