//! A door's Files tab: its configs, batch files, screens, documents and other files.

use egui::{RichText, Ui};

use crate::board::{Board, BoardPath, FileGroup, Refusal, is_text};
use crate::doors::files::{DoorFile, DoorFiles};
use crate::gui::widgets::{self, Column, Row, Selection, Table};
use crate::gui::{Cx, Job};

const COLUMNS: [Column; 3] =
    [Column::growing("File", 1.0), Column::fixed("What it is", 96.0), Column::growing("", 1.3)];

#[derive(Default)]
pub(super) struct FilesTab {
    selection: Selection,
    /// The door that the selection is in.
    folder: BoardPath,
    starting_editor: Option<Job<Result<(), Refusal>>>,
}

impl FilesTab {
    /// Returns a file that the sysop wants as text.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, door: &DoorFiles) -> Option<BoardPath> {
        if self.folder != door.folder {
            (self.folder, self.selection) = (door.folder.clone(), Selection::default());
        }
        if let Some(Err(refusal)) = Job::finish(&mut self.starting_editor) {
            cx.refuse(refusal);
        }
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        let table = Table::new("The door's files", &COLUMNS, door.files.len())
            .when_empty("The door's folder is empty.");
        let events = table.show(&mut body, &mut self.selection, |index| {
            door.files.get(index).map_or_else(|| Row::new("", []), |file| row(cx, door, file))
        });
        let file = door.files.get(self.selection.current())?;
        let place = |ui: &mut Ui| drop(ui.weak(cx.board.display_path(&file.path)));
        let is_binary = is_binary(cx.board, &file.path);
        let (outside, as_text) = widgets::sides(&mut footer, place, |ui| {
            if is_binary {
                ui.weak("Binary files are left alone.");
                return (false, false);
            }
            let outside = file.group == FileGroup::Screen && ui.button("Open in my editor").clicked();
            (outside, ui.button("Edit as text").clicked())
        });
        if outside {
            self.open_outside(cx, &file.path);
        }
        if events.entered && file.group == FileGroup::Screen {
            cx.focus_preview();
        }
        let is_entered = events.entered && !is_binary && file.group != FileGroup::Screen;
        (as_text || is_entered).then(|| file.path.clone())
    }

    /// The selected file, if the preview can draw it.
    pub fn screen(&self, door: &DoorFiles) -> Option<BoardPath> {
        let file = door.files.get(self.selection.current()).filter(|_| self.folder == door.folder)?;
        (file.group == FileGroup::Screen).then(|| file.path.clone())
    }

    fn open_outside(&mut self, cx: &mut Cx<'_>, path: &BoardPath) {
        if cx.board.is_unsaved(path) {
            return cx.refuse(Refusal::at(
                path.name(),
                "Save first, so that your editor gets the file as it is here.",
            ));
        }
        let (file, editor) = (cx.board.host_path(path), cx.preferences.screen_editor.clone());
        cx.say(format!("Opening {}. The preview follows whenever you save it there.", path.name()));
        self.starting_editor = Some(Job::start(&cx.ctx(), move || {
            let started = match editor {
                Some(editor) => std::process::Command::new(editor).arg(&file).spawn().map(drop),
                None => open::that_detached(&file),
            };
            started.map_err(|error| {
                Refusal::new(format!("Your editor did not start: {error}. Name one in Settings."))
            })
        }));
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
