//! The Screens page: every .ANS, .ASC, .BBS and .CLR file of the board, shown in the preview.

use std::cell::RefCell;
use std::sync::Arc;

use egui::{RichText, Ui};

use super::{Entry, Page};
use crate::board::{Board, BoardPath, FileKind};
use crate::gui::widgets::{self, Column, Selection, Table};
use crate::gui::{Cx, Memo};
use crate::simulation::PreviewTarget;
use crate::software::spitfire::screen_roles::{self, ScreenRole};
use crate::software::spitfire::screens;

const COLUMNS: &[Column] = &[Column::fixed("File", 136.0), Column::growing("Folder", 1.0).optional()];
/// A download area can hold more screens than the palette should list.
const MOST_ENTRIES: usize = 500;

#[derive(Default)]
pub struct ScreensPage {
    chosen: Option<BoardPath>,
    filter: String,
    /// The screens that match, by the board's revision and the filter.
    listed: RefCell<Memo<(u64, String), Vec<BoardPath>>>,
    selection: Selection,
}

impl ScreensPage {
    fn listed(&self, board: &Board) -> Arc<Vec<BoardPath>> {
        let wanted = self.filter.trim().to_uppercase().replace('\\', "/");
        let matches = |path: &BoardPath| path.to_string().to_uppercase().contains(&wanted);
        let key = (board.revision(), wanted.clone());
        self.listed.borrow_mut().get(key, || {
            let mut screens: Vec<_> = board.screens().filter(matches).collect();
            // The board's own come before the art of its doors.
            screens.sort_by_cached_key(|path| !FileKind::is_display_screen(&path.dos_name()));
            screens
        })
    }

    /// The place of the chosen screen in the list, or of the first.
    fn place(&self, listed: &[BoardPath]) -> usize {
        listed.iter().position(|path| Some(path) == self.chosen.as_ref()).unwrap_or(0)
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, listed: &[BoardPath]) {
        let when_empty = match self.filter.is_empty() {
            true => "This board has no .ANS, .ASC, .BBS or .CLR file.",
            false => "No screen has that in its name or folder.",
        };
        let before = self.place(listed);
        self.selection.follow(before);
        let table = Table::new("Screen files", COLUMNS, listed.len()).when_empty(when_empty);
        let events = table.show(ui, &mut self.selection, |index| {
            let path = &listed[index];
            let folder = RichText::new(cx.board.display_path(&path.parent())).weak();
            widgets::Row::new(cx.board.display_path(path), [RichText::new(path.dos_name()), folder])
        });
        if self.selection.current() != before {
            self.chosen = listed.get(self.selection.current()).cloned();
            ui.ctx().request_repaint();
        }
        if events.entered {
            cx.focus_preview();
        }
    }
}

impl Page for ScreensPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let listed = self.listed(cx.board);
        widgets::header(ui, "Screens", &listed.len().to_string(), |_| {});
        widgets::note(ui, "Every .ANS, .ASC, .BBS and .CLR file.");
        let filter = widgets::text_box(&mut self.filter).hint_text(widgets::placeholder("Name or folder"));
        let filter = ui.add(filter).accessible_name("Find a screen");
        if cx.take_find() {
            filter.request_focus();
        }
        self.list(ui, cx, &listed);
    }

    /// The picture is what this page is for, so the names make room for it.
    fn least_width(&self) -> f32 {
        180.0
    }

    fn has_form(&self) -> bool {
        true
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let (listed, roles) = (self.listed(cx.board), cx.board.cached(screen_roles::roles));
        let Some((path, role)) = listed.get(self.place(&listed)).and_then(|path| roles.get_key_value(path))
        else {
            return;
        };
        let (yes, no) = (("It is the door menu", true), ("It is something else", false));
        let (heading, text, answers) = match role {
            ScreenRole::DoorMenu => ("The door menu", "It is redrawn whenever the doors change.", vec![no]),
            ScreenRole::Unsure => (
                "Is this the door menu that callers see?",
                "It lists doors by letter. If it is the menu, it is redrawn whenever the doors change.",
                vec![yes, no],
            ),
            ScreenRole::Other => ("Not the door menu", "Doorwright never redraws it.", vec![yes]),
        };
        widgets::form_header(ui, heading, |_| {});
        widgets::form(ui, "screen", |ui| {
            ui.label(text);
            ui.horizontal_wrapped(|ui| {
                for (answer, is_door_menu) in answers {
                    if ui.button(answer).clicked() {
                        cx.apply(screens::record_answer(cx.board, path, is_door_menu));
                    }
                }
            });
        });
    }

    fn scrolls_itself(&self) -> bool {
        true
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        let listed = self.listed(board);
        Some(PreviewTarget::ScreenFile { path: listed.get(self.place(&listed))?.clone() })
    }

    fn reveal(&mut self, _board: &Board, file: &BoardPath, _line: Option<usize>) {
        self.chosen = Some(file.clone());
        self.filter.clear();
    }

    fn entries(&self, board: &Board) -> Vec<Entry> {
        board
            .screens()
            .take(MOST_ENTRIES)
            .map(|path| Entry::place(board.display_path(&path), &path, None))
            .collect()
    }
}
