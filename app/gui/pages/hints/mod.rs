//! The Hints page: a source as an outline or as text, and ways to get it to players.

mod caret;
mod command_line;
mod dialogs;
mod find;
mod form;
mod new_source;
mod open_source;
mod outline;
mod palette;
mod publish;
mod source;
mod source_line;

use std::path::Path;
use std::sync::Arc;

use doorwright_formats::Severity;
use doorwright_formats::hints::{HintPosition, Level};
use egui::{Frame, Panel, Ui};

use super::{Entry, Page};
use crate::board::{Board, BoardPath, FileKind};
use crate::games::hints::compile;
use crate::gui::{Cx, theme, widgets};
use crate::simulation::{PreviewTarget, Simulation};
use crate::words::count;
use dialogs::HintsDialog;
use open_source::OpenSource;

const NEW: &str = "New hint source";
const IMPORT: &str = "Import hints from a walkthrough, UHS 88a or JSON";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Outline,
    Source,
    Publish,
}

#[derive(Default)]
pub struct HintsPage {
    chosen: Option<BoardPath>,
    open: Option<OpenSource>,
    tab: Tab,
    outline: outline::Outline,
    editor: source::Editor,
    publish: publish::Publish,
    dialog: Option<HintsDialog>,
    /// Where the popup was in the last frame.
    in_popup: Option<HintPosition>,
    /// Waits until the page has caught up with the board, which would otherwise drop the new selection.
    wants_topic: bool,
}

impl HintsPage {
    fn path(&self, board: &Board) -> Option<BoardPath> {
        let chosen = board.files_of(FileKind::HintSource).find(|path| Some(*path) == self.chosen.as_ref());
        chosen.or(board.files_of(FileKind::HintSource).next()).cloned()
    }

    fn catch_up(&mut self, board: &Board) {
        let path = self.path(board);
        let old = self.open.take().filter(|open| Some(&open.file.path) == path.as_ref());
        let is_current = |open: &OpenSource| {
            board.bytes(&open.file.path).is_some_and(|bytes| Arc::ptr_eq(bytes, &open.bytes))
        };
        self.open = match old {
            Some(open) if is_current(&open) => Some(open),
            Some(old) => OpenSource::read(board, &old.file.path).map(|new| {
                self.editor.follow_change(old.file.source.lines(), new.file.source.lines());
                OpenSource { selection: old.selection, ..new }
            }),
            None => {
                self.editor = source::Editor::default();
                path.and_then(|path| OpenSource::read(board, &path))
            }
        };
        self.open.iter_mut().for_each(OpenSource::settle_selection);
    }

    fn header(&mut self, ui: &mut Ui, board: &Board) {
        let counted = self.open.as_ref().map_or_else(String::new, |open| {
            let (source, questions) = (&open.file.source, open.file.places(Level::Question));
            let answers = questions.into_iter().map(|question| source.count(Some(question))).sum();
            format!("{}, {}", count(source.count(None), "topic"), count(answers, "answer"))
        });
        widgets::header(ui, "Hints", &counted, |ui| {
            if ui.button("Import…").on_hover_text(IMPORT).clicked() {
                self.dialog = Some(HintsDialog::import(None));
            }
            if ui.button("New…").on_hover_text(NEW).clicked() {
                self.dialog = Some(HintsDialog::new_source());
            }
        });
        let Some(mut path) = self.path(board) else { return };
        ui.horizontal(|ui| {
            let tabs = [(Tab::Outline, "Outline"), (Tab::Source, "Source"), (Tab::Publish, "Publish")];
            widgets::tabs(ui, &mut self.tab, &tabs);
            let sources =
                board.files_of(FileKind::HintSource).map(|path| (path.clone(), board.display_path(path)));
            if board.files_of(FileKind::HintSource).nth(1).is_none() {
                ui.add(
                    egui::Label::new(egui::RichText::new(board.display_path(&path)).small().weak())
                        .truncate(),
                );
            } else if widgets::choice(ui, "Hint source", &mut path, sources).changed() {
                self.chosen = Some(path);
            }
        });
    }

    fn offer(&mut self, ui: &mut Ui, board: &Board) {
        if let Some(path) = self.path(board) {
            let fault = board.fault(&path).unwrap_or_default();
            widgets::banner(ui, Severity::Error, &format!("{}: {fault}", board.display_path(&path)), None);
            return;
        }
        widgets::card(ui, |ui| {
            widgets::subheading(ui, "This board has no hint source");
            ui.label(
                "A hint source helps the players of a text adventure one small step at a time. POPHINT shows it \
                 over the game, and Doorwright can also make a web page of it.",
            );
            if ui.add(widgets::primary_button(ui, "Create a hint source")).clicked() {
                self.dialog = Some(HintsDialog::new_source());
            }
        });
    }

    /// How many problems there are, at the foot so that nothing jumps while typing.
    fn summary(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(open) =
            self.open.as_mut().filter(|open| open.faults.iter().any(|fault| fault.problem.line.is_some()))
        else {
            return;
        };
        let faults = open.faults.clone();
        bare(Panel::bottom("problems")).show(ui, |ui| {
            ui.add_space(theme::GAP);
            ui.horizontal(|ui| {
                let worst = faults.iter().map(|fault| fault.problem.severity).min().unwrap_or(Severity::Note);
                widgets::message(ui, worst, &count(faults.len(), "problem"));
                if ui.button("Next problem").clicked() {
                    let mut lines = faults.iter().filter_map(|fault| fault.problem.line?.checked_sub(1));
                    let line = lines.clone().find(|line| *line > self.editor.line()).or(lines.next());
                    self.editor.go_to(open, line.unwrap_or(0));
                    self.tab = Tab::Source;
                }
                let repairs = faults.iter().filter_map(|fault| fault.repair);
                if repairs.clone().next().is_some() && ui.button("Repair all").clicked() {
                    cx.apply(open.change(|file| file.repair(&repairs.collect::<Vec<_>>())));
                }
            });
        });
    }

    fn body(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(open) = &mut self.open else { return };
        if self.tab == Tab::Publish {
            let asked = widgets::scroll(ui, "publish", |ui| self.publish.show(ui, cx, open));
            return asked.into_iter().for_each(|format| self.export(cx, format));
        }
        if self.tab == Tab::Outline {
            return self.outline.show(ui, cx, open, true);
        }
        let room = ui.available_size();
        // A source needs the page's whole width unless the page is wide.
        let side = match room.x < 1.6 * theme::PAGE_MIN_WIDTH {
            true => Panel::top("outline above").exact_size(room.y * 0.28),
            false => Panel::left("outline beside").exact_size(room.x * 0.26),
        };
        bare(side).show(ui, |ui| self.outline.show(ui, cx, open, false));
        let gap = if ui.available_width() < room.x {
            egui::Margin { left: 8, ..egui::Margin::ZERO }
        } else {
            egui::Margin { top: 8, ..egui::Margin::ZERO }
        };
        egui::CentralPanel::default()
            .frame(Frame::new().inner_margin(gap))
            .show(ui, |ui| self.editor.show(ui, cx, open));
    }
}

/// A panel that only takes its room: it has no frame, line or handle.
fn bare(panel: Panel) -> Panel {
    panel.frame(Frame::new()).resizable(false).show_separator_line(false)
}

/// The frame around a view, which shows whether `id` has the focus.
fn outlined(ui: &Ui, id: egui::Id) -> Frame {
    let colours = theme::colours(ui);
    let colour = if ui.memory(|memory| memory.has_focus(id)) { colours.accent } else { colours.line };
    Frame::new().stroke((1.0, colour)).corner_radius(theme::RADIUS).inner_margin(theme::SMALL_GAP)
}

impl Page for HintsPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        self.catch_up(cx.board);
        if std::mem::take(&mut self.wants_topic) {
            self.open.iter_mut().for_each(|open| open.add(cx, Level::Topic));
        }
        if self.open.is_some() && cx.take_find() {
            self.find();
        }
        self.header(ui, cx.board);
        if self.open.is_none() {
            self.offer(ui, cx.board);
        }
        self.publish.finish(cx);
        self.summary(ui, cx);
        self.body(ui, cx);
        if let Some(created) = HintsDialog::show(&mut self.dialog, ui, cx, self.open.as_mut()) {
            (self.chosen, self.tab) = (Some(created), Tab::Outline);
        }
    }

    fn has_form(&self) -> bool {
        self.tab == Tab::Outline && self.open.is_some()
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(open) = self.open.as_mut().filter(|_| self.tab == Tab::Outline) else { return };
        if widgets::form(ui, "form", |ui| form::show(ui, cx, open)) {
            self.dialog = Some(HintsDialog::Paste(String::new()));
            ui.ctx().request_repaint();
        }
    }

    fn needs_width(&self) -> bool {
        self.tab == Tab::Source && self.open.is_some()
    }

    fn scrolls_itself(&self) -> bool {
        true
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        let selection = self.open.as_ref().map_or(Some(HintPosition::Topic(0)), |open| open.selection);
        let selection = selection.filter(|_| self.tab != Tab::Publish);
        Some(PreviewTarget::Hints {
            source: self.path(board)?,
            selection,
            options: self.publish.builder.options(),
        })
    }

    fn follow_preview(&mut self, simulation: &dyn Simulation, has_keys: bool) {
        let place = simulation.hint_place();
        let has_moved = std::mem::replace(&mut self.in_popup, place) != place;
        if let Some(open) = self.open.as_mut().filter(|_| has_moved && has_keys) {
            open.selection = place.or(open.selection);
        }
    }

    fn reveal(&mut self, board: &Board, file: &BoardPath, line: Option<usize>) {
        let is_meant =
            |source: &&BoardPath| *source == file || compile::compiled_path(board, source) == *file;
        self.chosen = board.files_of(FileKind::HintSource).find(is_meant).cloned();
        self.catch_up(board);
        let Some(open) = &mut self.open else { return };
        let Some(line) = line.and_then(|line| line.checked_sub(1)) else {
            self.tab = if compile::is_stale(board, &open.file.path) { Tab::Publish } else { self.tab };
            return;
        };
        let source = &open.file.source;
        let item = source.place_at(line).and_then(|place| source.lines_of(place));
        let in_an_item = item.is_some_and(|lines| lines.contains(&line));
        self.tab = if in_an_item && self.tab != Tab::Source { Tab::Outline } else { Tab::Source };
        self.editor.go_to(open, line);
    }

    fn entries(&self, board: &Board) -> Vec<Entry> {
        palette::entries(board)
    }

    fn dropped(&mut self, file: &Path, _cx: &mut Cx<'_>) -> bool {
        let extension = file.extension().unwrap_or_default();
        let is_hints = ["uhs", "md"].iter().any(|known| extension.eq_ignore_ascii_case(known));
        if is_hints {
            self.dialog = Some(HintsDialog::import(Some(file.to_owned())));
        }
        is_hints
    }
}
