//! What the pages of the simulated doors have around the form: a choice of install, and the raw text.

use doorwright_formats::DosPath;
use egui::Ui;

use super::ConfigForm;
use crate::board::{Board, BoardPath, Located, Program, Refusal};
use crate::doors::configs::{ConfigFile, DoorConfigs};
use crate::gui::Cx;
use crate::gui::pages::Entry;
use crate::gui::widgets::{self, InstallPicker};

pub(in crate::gui::pages) struct KindPage {
    pub form: ConfigForm,
    pub raw: bool,
    /// The name of the kind's file.
    kind: &'static str,
    program: Program,
    installs: InstallPicker,
    /// Where the sysop wants a first config.
    new_folder: Option<String>,
}

impl KindPage {
    pub fn new(kind: &'static str, program: Program) -> Self {
        let (form, installs) = Default::default();
        Self { form, raw: false, kind, program, installs, new_folder: None }
    }

    /// The chosen install's configs or, on a board without the door, none in the folder where it usually is.
    pub fn configs(&self, board: &Board) -> Option<DoorConfigs> {
        let kind = board.door_kinds().get(self.kind)?;
        let usual = || board.path_for(&board.path_for(&BoardPath::root(), "DOORS"), &kind.folder);
        let folder = self.installs.get(board, self.program).map_or_else(usual, |install| install.folder);
        Some(DoorConfigs::new(board, kind, &folder))
    }

    /// The config of the chosen node.
    pub fn file(&self, configs: &DoorConfigs) -> Option<ConfigFile> {
        configs.for_node(self.form.node(configs)).first().copied().cloned()
    }

    pub fn reveal(&mut self, board: &Board, file: &BoardPath) {
        self.installs.set(file.parent());
        self.configs(board).into_iter().for_each(|configs| self.form.reveal(&configs, file));
    }

    /// The title and what stands above the form. Without a config, it offers to create one.
    pub fn top(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, title: &str) -> Option<(DoorConfigs, ConfigFile)> {
        let configs = self.configs(cx.board)?;
        let file = self.file(&configs);
        widgets::header(ui, title, &cx.board.display_path(&configs.folder), |ui| {
            if file.is_some() {
                widgets::raw_toggle(ui, &mut self.raw);
            }
        });
        self.installs.show(ui, cx.board, self.program);
        if file.is_none() {
            self.offer_config(ui, cx, &configs);
        } else if !self.raw {
            super::whole_file_errors(ui, cx, &configs);
        }
        Some(configs).zip(file)
    }

    fn offer_config(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, configs: &DoorConfigs) {
        let typed = self.new_folder.get_or_insert_with(|| cx.board.display_path(&configs.folder));
        widgets::card(ui, |ui| {
            widgets::subheading(ui, &format!("This board has no config for {}", configs.kind.name));
            ui.label(&configs.kind.about);
            let help = "The DOS path of the door's folder. It is created if it is not there.";
            let folder = widgets::form_row(ui, "Folder", help, |ui| {
                ui.add(widgets::text_box(typed)).accessible_name("Folder");
                folder_of(cx.board, typed).inspect_err(|why| widgets::error(ui, why))
            });
            let create =
                widgets::primary_button(ui, &format!("Create {}", configs.missing(None).join(" and ")));
            if ui.add_enabled(folder.is_ok(), create).clicked() {
                cx.apply(folder.and_then(|folder| {
                    DoorConfigs::new(cx.board, &configs.kind, &folder).create(cx.board, None)
                }));
            }
            widgets::note(
                ui,
                "To install the whole door and put it on the menu, use Add a door on the Doors page.",
            );
        });
    }

    pub fn add_node(&mut self, cx: &mut Cx<'_>) {
        self.configs(cx.board).into_iter().for_each(|configs| self.form.add_node(cx, &configs));
    }

    pub fn entries(&self, board: &Board) -> Vec<Entry> {
        let Some(configs) = self.configs(board) else { return Vec::new() };
        super::entries(board, &configs, self.form.node(&configs), "")
    }
}

fn folder_of(board: &Board, typed: &str) -> Result<BoardPath, Refusal> {
    let path: DosPath = typed.trim().to_ascii_uppercase().parse()?;
    if let Some(name) = path.names().iter().find(|name| !doorwright_formats::is_dos_name(name)) {
        return Err(Refusal::new(format!(
            "DOS cannot open \"{name}\". Use at most 8 characters, without spaces."
        )));
    }
    match board.locate(&path) {
        Located::Found(folder) | Located::Missing(folder) => Ok(folder),
        Located::Unseen(_) => Err(Refusal::new("That is outside the folder that you opened.")),
        Located::Unmapped(drive) => {
            Err(Refusal::new(format!("Say which folder drive {drive}: is first, in Settings.")))
        }
    }
}
