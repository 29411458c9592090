//! The Screens page: every screen file of the board, shown in the preview, and correcting one.

mod correcting;
mod type_over;

use std::cell::RefCell;
use std::sync::Arc;

use egui::{RichText, Ui};

use self::correcting::Correcting;
use super::{Entry, Page};
use crate::board::{Board, BoardPath, FileKind};
use crate::gui::widgets::{self, Column, Selection, Table};
use crate::gui::{Cx, Memo, theme};
use crate::simulation::PreviewTarget;
use crate::software::spitfire::screen_roles::{self, ScreenRole};
use crate::software::spitfire::screens;

pub const CORRECT: &str = "Correct it";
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
    /// Stands in place of the list.
    correcting: Option<Correcting>,
    editor: widgets::OutsideEditor,
}

impl ScreensPage {
    pub fn correct(&mut self, path: &BoardPath) {
        (self.chosen, self.correcting) = (Some(path.clone()), Some(Correcting::new(path)));
    }

    fn selected(&self, board: &Board) -> Option<BoardPath> {
        let listed = self.listed(board);
        let corrected = self.correcting.as_ref().map(|correcting| &correcting.path);
        corrected.or(listed.get(self.place(&listed))).cloned()
    }

    fn listed(&self, board: &Board) -> Arc<Vec<BoardPath>> {
        let wanted = self.filter.trim().to_uppercase().replace('\\', "/");
        let matches = |path: &BoardPath| path.to_string().to_uppercase().contains(&wanted);
        let key = (board.revision(), wanted.clone());
        self.listed.borrow_mut().get(key, || {
            let mut screens: Vec<_> = board.every_screen().into_iter().filter(matches).collect();
            // The board's own come before the art of its doors.
            screens.sort_by_cached_key(|path| {
                (!FileKind::is_display_screen(&path.dos_name()), path.to_string().to_uppercase())
            });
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
        if let Some(correcting) = &mut self.correcting {
            if !correcting.show(ui, cx, &mut self.editor) {
                self.correcting = None;
                self.selection.focus();
                ui.ctx().request_repaint();
            }
            return;
        }
        let listed = self.listed(cx.board);
        widgets::header(ui, "Screens", &listed.len().to_string(), |_| {});
        let filter =
            ui.add(widgets::hinted_box(&mut self.filter, "Name or folder")).accessible_name("Find a screen");
        if cx.take_find() {
            filter.request_focus();
        }
        self.list(ui, cx, &listed);
    }

    /// The picture is what this page is for, so the names make room for it.
    fn least_width(&self) -> f32 {
        if self.correcting.is_some() { theme::PAGE_MIN_WIDTH } else { 180.0 }
    }

    fn needs_width(&self) -> bool {
        self.correcting.as_ref().is_some_and(Correcting::is_typing_over)
    }

    fn has_form(&self) -> bool {
        self.correcting.is_none()
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(path) = &self.selected(cx.board) else { return };
        widgets::form_header(ui, &path.dos_name(), |ui| {
            self.editor.button(ui, cx, path);
            if ui.add(widgets::primary_button(ui, CORRECT)).clicked() {
                self.correct(path);
            }
        });
        let roles = cx.board.cached(screen_roles::roles);
        let Some(role) = roles.get(path) else {
            return widgets::form(ui, "screen", |ui| widgets::findings(ui, cx, path, None));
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
        widgets::form(ui, "screen", |ui| {
            widgets::subheading(ui, heading);
            ui.label(text);
            ui.horizontal_wrapped(|ui| {
                for (answer, is_door_menu) in answers {
                    if ui.button(answer).clicked() {
                        cx.apply(screens::record_answer(cx.board, path, is_door_menu));
                    }
                }
            });
            let others = cx.findings_at(path, None).into_iter().filter(|found| found.rule != "screen-unsure");
            others.for_each(|found| widgets::finding(ui, cx, found));
        });
    }

    fn scrolls_itself(&self) -> bool {
        true
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        Some(PreviewTarget::ScreenFile { path: self.selected(board)? })
    }

    fn reveal(&mut self, _board: &Board, file: &BoardPath, _line: Option<usize>) {
        (self.chosen, self.correcting) = (Some(file.clone()), None);
        self.filter.clear();
    }

    fn entries(&self, board: &Board) -> Vec<Entry> {
        let correct = |page: &mut Self, cx: &mut Cx<'_>| {
            page.selected(cx.board).iter().for_each(|path| page.correct(path))
        };
        let open = |page: &mut Self, cx: &mut Cx<'_>| {
            page.selected(cx.board).iter().for_each(|path| page.editor.open(cx, path))
        };
        let mut entries = vec![
            Entry::action("Correct the selected screen: edit or type over its text", correct),
            Entry::action("Open the selected screen in my editor", open),
        ];
        let screens = board.every_screen().into_iter().take(MOST_ENTRIES);
        entries.extend(screens.map(|path| Entry::place(board.display_path(&path), &path, None)));
        entries
    }
}
