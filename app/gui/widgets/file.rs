//! What every editor has: a choice of install, an offer to create its file, and a way to the file's raw text.

use doorwright_formats::Severity;
use egui::Ui;

use crate::board::{Board, BoardPath, Bytes, Change, Install, Program, Refusal};
use crate::gui::Cx;

/// Which of a program's installs a page is on.
#[derive(Default)]
pub struct InstallPicker(Option<BoardPath>);

impl InstallPicker {
    /// The chosen install, or else the first.
    pub fn get(&self, board: &Board, program: Program) -> Option<Install> {
        let installs = board.installs(program);
        installs.iter().find(|install| Some(&install.folder) == self.0.as_ref()).or(installs.first()).cloned()
    }

    pub fn folder(&self, board: &Board, program: Program) -> Option<BoardPath> {
        self.get(board, program).map(|install| install.folder)
    }

    pub fn set(&mut self, folder: BoardPath) {
        self.0 = Some(folder);
    }

    /// A drop-down list of the installs, if there are several.
    pub fn show(&mut self, ui: &mut Ui, board: &Board, program: Program) {
        let installs = board.installs(program);
        let Some(mut folder) = self.folder(board, program).filter(|_| installs.len() > 1) else {
            return;
        };
        let options =
            installs.into_iter().map(|install| (install.folder.clone(), board.display_path(&install.folder)));
        if super::choice(ui, &format!("{} folder", program.name()), &mut folder, options).changed() {
            self.set(folder);
        }
    }
}

/// A file's bytes. Without them it shows why the file is refused, or says what it is for and offers to `create` it.
pub fn file_or_offer(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    path: &BoardPath,
    purpose: &str,
    create: impl FnOnce(&Board) -> Result<Change, Refusal>,
) -> Option<Bytes> {
    let (board, place) = (cx.board, cx.board.display_path(path));
    if let Some(fault) = board.fault(path) {
        super::banner(ui, Severity::Error, &format!("{place}: {fault}"), None);
    } else if board.bytes(path).is_none() {
        super::card(ui, |ui| {
            super::subheading(ui, &format!("There is no {place}"));
            ui.label(purpose);
            if ui.add(super::primary_button(ui, &format!("Create {}", path.dos_name()))).clicked() {
                cx.apply(create(board));
            }
        });
    }
    board.bytes(path).cloned()
}

/// The header's button that flips between a form and the raw text.
pub fn raw_toggle(ui: &mut Ui, raw: &mut bool) {
    *raw ^= ui.add(egui::Button::new("Raw text").selected(*raw)).clicked();
}
