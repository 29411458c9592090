//! Where a new door can come from.

use std::path::PathBuf;

use egui::Ui;

use crate::board::Board;
use crate::doors::install::{folders_on_menu, has_archive_name};
use crate::gui::pages::PageId;
use crate::gui::theme;
use crate::gui::widgets::{self, PathPrompt, Pick};

/// A board with more has a download area, which is no list to choose from.
const MOST_ARCHIVES: usize = 6;

pub(super) enum Picked {
    /// An archive or a folder.
    Path(PathBuf),
    /// The id of a kind whose configs are written from nothing.
    Kind(String),
    TypedIn,
    /// The page of an editor that the board has no files for yet.
    Page(PageId),
}

pub(super) struct Sources {
    prompt: PathPrompt,
    /// Archives, and doors that the menu does not start, each with its button's text.
    on_board: Vec<(String, PathBuf)>,
    /// The name and id of each door that Doorwright has pages for, and the board lacks.
    lacking: Vec<(String, String)>,
    editors: Vec<PageId>,
    has_menu: bool,
}

impl Sources {
    pub fn of(board: &Board) -> Self {
        let on_menu = folders_on_menu(board);
        let (mut on_board, mut lacking) = (Vec::new(), Vec::new());
        for kind in board.door_kinds().all() {
            let folders = board.folders_of(kind);
            if folders.is_empty() && kind.rules.is_some() {
                lacking.push((kind.name.clone(), kind.id.clone()));
            }
            for folder in folders
                .iter()
                .filter(|folder| !on_menu.contains_key(folder) && board.entries(folder).is_some())
            {
                on_board.push((
                    format!("{} in {}", kind.name, board.display_path(folder)),
                    board.host_path(folder),
                ));
            }
        }
        let outside_doors = board.folders().filter(|folder| !on_menu.contains_key(folder));
        let archives = outside_doors.flat_map(|folder| {
            let entries = board.entries(folder).unwrap_or_default().iter();
            entries.filter(|entry| has_archive_name(&entry.dos_name)).map(|entry| folder.join(&entry.name))
        });
        let archives: Vec<_> = archives.take(MOST_ARCHIVES + 1).collect();
        if archives.len() <= MOST_ARCHIVES {
            on_board.extend(archives.iter().map(|path| (board.display_path(path), board.host_path(path))));
        }
        let has_menu = board.software().about().has_list;
        let editors =
            [PageId::Hints, PageId::Nibbles].into_iter().filter(|page| !page.is_on(board)).collect();
        Self { prompt: PathPrompt::default(), on_board, lacking, editors, has_menu }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Picked> {
        ui.label("Give the door's ZIP, ARJ or LZH archive, or a folder with its files. Nothing changes until you have checked the proposal.");
        let mut picked = self.prompt.show(ui, "Archive or folder", Pick::File, "Read").map(Picked::Path);
        if !self.on_board.is_empty() {
            ui.add_space(theme::GAP);
            widgets::subheading(ui, "Found on this board");
            ui.horizontal_wrapped(|ui| {
                for (name, path) in &self.on_board {
                    if ui.button(name).clicked() {
                        picked = Some(Picked::Path(path.clone()));
                    }
                }
            });
        }
        ui.add_space(theme::GAP);
        widgets::subheading(ui, "Without an archive");
        ui.horizontal_wrapped(|ui| {
            if self.has_menu && ui.button("Type in a door").clicked() {
                picked = Some(Picked::TypedIn);
            }
            for (name, id) in &self.lacking {
                if ui.button(name).clicked() {
                    picked = Some(Picked::Kind(id.clone()));
                }
            }
        });
        if !self.editors.is_empty() {
            ui.add_space(theme::GAP);
            widgets::subheading(ui, "Editors that this board does not use yet");
            ui.horizontal_wrapped(|ui| {
                for page in &self.editors {
                    if ui.button(page.title()).on_hover_text(page.about()).clicked() {
                        picked = Some(Picked::Page(*page));
                    }
                }
            });
        }
        picked
    }
}
