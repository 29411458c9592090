//! A door's Files tab: its configs, batch files, screens, documents and other files.

use egui::{RichText, Ui};

use crate::board::{Board, BoardPath, FileGroup, is_text};
use crate::doors::files::{DoorFile, DoorFiles};
use crate::gui::Cx;
use crate::gui::pages::screens::{self, ScreensPage};
use crate::gui::widgets::{self, Column, Row, Selection, Table};

const COLUMNS: [Column; 3] =
    [Column::growing("File", 1.0), Column::fixed("What it is", 96.0), Column::growing("", 1.3)];

#[derive(Default)]
pub(super) struct FilesTab {
    selection: Selection,
    /// The door that the selection is in.
    folder: BoardPath,
    editor: widgets::OutsideEditor,
}

impl FilesTab {
    /// Returns a file that the sysop wants as text.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, door: &DoorFiles) -> Option<BoardPath> {
        if self.folder != door.folder {
            (self.folder, self.selection) = (door.folder.clone(), Selection::default());
        }
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        let table = Table::new("The door's files", &COLUMNS, door.files.len())
            .when_empty("The door's folder is empty.");
        let events = table.show(&mut body, &mut self.selection, |index| {
            door.files.get(index).map_or_else(|| Row::new("", []), |file| row(cx, door, file))
        });
        let file = door.files.get(self.selection.current())?;
        let place = cx.board.display_path(&file.path);
        let (is_binary, is_screen) = (is_binary(cx.board, &file.path), file.group == FileGroup::Screen);
        let buttons = |ui: &mut Ui| {
            if is_screen {
                if ui.button("Show").clicked() || events.entered {
                    cx.focus_preview();
                }
                self.editor.button(ui, cx, &file.path);
                return ui.button(screens::CORRECT).clicked();
            } else if is_binary {
                ui.weak("Binary files are left alone.");
                return false;
            }
            ui.button("Edit as text").clicked() || events.entered
        };
        let is_opened = widgets::sides(&mut footer, |ui| drop(ui.weak(place)), buttons);
        if is_opened && is_screen {
            let path = file.path.clone();
            cx.go_and(move |page: &mut ScreensPage, _| page.correct(&path));
        }
        (is_opened && !is_screen).then(|| file.path.clone())
    }

    /// The selected file, if the preview can draw it.
    pub fn screen(&self, door: &DoorFiles) -> Option<BoardPath> {
        let file = door.files.get(self.selection.current()).filter(|_| self.folder == door.folder)?;
        (file.group == FileGroup::Screen).then(|| file.path.clone())
    }
}

/// Of a file that has not been read, only its name can tell.
fn is_binary(board: &Board, path: &BoardPath) -> bool {
    FileGroup::by_name(path).is_never_text() || board.bytes(path).is_some_and(|bytes| !is_text(bytes))
}

fn row(cx: &Cx<'_>, door: &DoorFiles, file: &DoorFile) -> Row {
    let name = match file.path.as_path().strip_prefix(door.folder.as_path()) {
        Ok(inside) => BoardPath::new(inside).to_string().replace('/', "\\").to_ascii_uppercase(),
        Err(_) => cx.board.display_path(&file.path),
    };
    let what = match file.group {
        FileGroup::Config => "Config",
        FileGroup::Batch => "Batch file",
        FileGroup::Screen => "Screen",
        FileGroup::Document => "Document",
        FileGroup::Program => "Program",
        _ if is_binary(cx.board, &file.path) => "Binary data",
        _ => "Data",
    };
    let remark = match cx.findings.iter().find(|finding| finding.file == file.path) {
        Some(worst) => RichText::new(format!("{} {}", widgets::severity_sign(worst.severity), worst.message)),
        None if cx.board.is_unsaved(&file.path) => RichText::new("Not saved yet").weak(),
        None => RichText::new(if file.named { "Named in its commands" } else { "" }).weak(),
    };
    Row::new(name.clone(), [RichText::new(name), RichText::new(what).weak(), remark])
}
