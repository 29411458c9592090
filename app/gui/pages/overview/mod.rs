//! The Overview page: what to do next, and what was found where.

mod bank;
mod next;

use doorwright_formats::Severity;
use egui::{Color32, RichText, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use self::bank::BankCounts;
use super::door_menu::{self, view::MenuView};
use super::{Entry, Page, PageId};
use crate::board::{Board, BoardPath, FileKind, Program};
use crate::doctor;
use crate::gui::widgets::{self, Column, Row, Selection, Table};
use crate::gui::{Cx, Derived, Memo, theme};
use crate::words::count;

/// Room for a number of six figures.
const TILE_WIDTH: f32 = 140.0;
const COLUMNS: &[Column] =
    &[Column::fixed("File", 124.0), Column::growing("Folder", 1.0), Column::growing("What it is", 1.1)];

#[derive(Default)]
pub struct OverviewPage {
    banks: Derived<u64, Vec<BankCounts>>,
    doors: Memo<u64, usize>,
    menus: Derived<u64, Vec<MenuView>>,
    files: Memo<u64, Vec<(FileKind, BoardPath, &'static str)>>,
    selection: Selection,
    /// A file that has no page of its own, open as text.
    open: Option<BoardPath>,
}

impl Page for OverviewPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let board = cx.board;
        self.open.take_if(|path| board.bytes(path).is_none());
        if let Some(path) = self.open.clone() {
            widgets::header(ui, &path.dos_name(), &board.display_path(&path), |ui| {
                self.open.take_if(|_| ui.button("Back to the overview").clicked());
            });
            return widgets::raw_editor(ui, cx, &path);
        }
        let banks = self.banks.of_board(ui.ctx(), board, |board| {
            board.installs(Program::Trivia).into_iter().map(|one| BankCounts::of(board, one.folder)).collect()
        });
        let banks = banks.map_or(&[][..], Vec::as_slice);
        widgets::header(ui, "Overview", "", |_| {});
        let doors = *self.doors.get(board.revision(), || door_menu::total(board));
        let menus = self.menus.of_board(ui.ctx(), board, |board| {
            board
                .homes()
                .iter()
                .map(|node| MenuView::of(board, Some(&node.home), None).with_facts())
                .collect()
        });
        tiles(ui, cx, doors, banks);
        let steps = next::steps(cx, banks, menus.map_or(&[], Vec::as_slice), doors > 0);
        next::show(ui, cx, steps);
        banks.iter().for_each(|bank| bank::chart(ui, board, bank));
    }

    fn has_form(&self) -> bool {
        true
    }

    /// The files that were found.
    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let board = cx.board;
        let files = self.files.get(board.revision(), || {
            let described =
                board.files().filter_map(|(path, kind)| Some((kind, path.clone(), describe(kind)?)));
            let mut files: Vec<_> = described.collect();
            files.sort();
            files
        });
        let mut opens = widgets::form_header(ui, "What was found", |ui| {
            ui.add_enabled(!files.is_empty(), widgets::quiet_button("Open file")).clicked()
        });
        let error = theme::colours(ui).error;
        let table = Table::new("Files", COLUMNS, files.len()).when_empty("No door files were found here.");
        let events = table.show(ui, &mut self.selection, |row| {
            let (_, path, what) = &files[row];
            let what = match board.fault(path) {
                Some(_) => RichText::new("✕ cannot be read").color(error),
                None => RichText::new(*what).weak(),
            };
            let folder = RichText::new(board.display_path(&path.parent())).weak();
            Row::new(board.display_path(path), [path.dos_name().into(), folder, what])
        });
        opens |= events.entered;
        if let Some((_, path, _)) = files.get(self.selection.current()).filter(|_| opens) {
            cx.reveal(path, None);
        }
    }

    fn needs_width(&self) -> bool {
        self.open.is_some()
    }

    fn reveal(&mut self, _: &Board, file: &BoardPath, _: Option<usize>) {
        self.open = Some(file.clone());
    }

    fn entries(&self, board: &Board) -> Vec<Entry> {
        let others = board.files().filter(|(path, kind)| {
            describe(*kind).is_some() && PageId::editing(board, path) == PageId::Overview
        });
        others.map(|(path, _)| Entry::place(board.display_path(path), path, None)).collect()
    }
}

fn tiles(ui: &mut Ui, cx: &mut Cx<'_>, doors: usize, banks: &[BankCounts]) {
    let colours = theme::colours(ui);
    let problems = doctor::problems(cx.board, cx.findings);
    let open = problems.iter().filter(|problem| problem.first.severity != Severity::Note).count();
    let health = match open {
        0 => colours.good,
        _ if cx.findings.iter().any(|finding| finding.severity == Severity::Error) => colours.error,
        _ => colours.warning,
    };
    let mut tiles = vec![
        (PageId::DoorMenu, count(doors, "door"), colours.text),
        (PageId::Problems, count(open, "problem"), health),
    ];
    if !banks.is_empty() {
        let (questions, uploads) =
            banks.iter().fold((0, 0), |sum, bank| (sum.0 + bank.questions, sum.1 + bank.uploads));
        tiles.push((PageId::Questions, count(questions, "question"), colours.text));
        let waiting = if uploads > 0 { colours.accent } else { colours.text };
        tiles.push((PageId::Uploads, count(uploads, "upload"), waiting));
    }
    let across = if ui.available_width() >= tiles.len() as f32 * TILE_WIDTH { tiles.len() } else { 2 };
    for row in tiles.chunks(across) {
        ui.columns(across, |columns| {
            for (ui, (page, counted, colour)) in columns.iter_mut().zip(row) {
                if tile(ui, counted, *colour) {
                    cx.go(*page);
                }
            }
        });
    }
}

/// A large number over its noun. True when it is clicked. It is no Tab stop: the list of pages leads to the same place.
fn tile(ui: &mut Ui, counted: &str, colour: Color32) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 76.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, counted));
    let colours = theme::colours(ui);
    let fill = if response.hovered() { colours.control } else { colours.panel };
    ui.painter().rect(rect, theme::RADIUS, fill, Stroke::new(1.0, colours.line), StrokeKind::Inside);
    let (top, bottom) = (rect - theme::CARD_MARGIN).split_top_bottom_at_fraction(0.62);
    let (number, noun) = counted.split_once(' ').unwrap_or_default();
    widgets::paint_text(ui, top, RichText::new(number).heading().size(28.0).color(colour));
    widgets::paint_text(ui, bottom, RichText::new(noun).weak());
    response.clicked()
}

fn describe(kind: FileKind) -> Option<&'static str> {
    Some(match kind {
        FileKind::DoorMenu => "door menu",
        FileKind::MainBatch => "runs the doors",
        FileKind::Batch => "batch file",
        FileKind::TriviaConfig => "trivia settings",
        FileKind::Questions => "trivia questions",
        FileKind::Uploads => "callers' questions",
        FileKind::TriviaErrors => "trivia's error log",
        FileKind::GuppyConfig => "Guppy's settings",
        FileKind::DoorList => "PCBoard's doors",
        FileKind::HintSource => "hint source",
        FileKind::NibblesLevels => "Nibbles levels",
        FileKind::NibblesSource => "Nibbles constants",
        _ => return None,
    })
}
