//! The Overview page: what waits, questions by category, and what was found where.

use doorwright_formats::menu::Menu;
use doorwright_formats::{Category, Severity};
use egui::{Align2, Rect, RichText, Role, Sense, TextStyle, Ui, WidgetInfo, vec2};

use super::{Entry, Page, PageId};
use crate::actions::categories::category_names;
use crate::actions::questions::readable;
use crate::board::diff::count;
use crate::board::{Board, BoardPath, FileKind, Program};
use crate::gui::{Cx, Derived, theme, widgets};

/// A board with more files than this lists the rest in the palette only.
const MOST_FILES: usize = 200;

#[derive(Default)]
pub struct OverviewPage {
    banks: Derived<u64, Vec<Bank>>,
    /// A file that has no page of its own, open as text.
    open: Option<BoardPath>,
}

/// One install of Big State Trivia, counted.
struct Bank {
    folder: BoardPath,
    confirmed: bool,
    questions: usize,
    uploads: usize,
    categories: Vec<(String, usize)>,
}

impl Page for OverviewPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let board = cx.board;
        if let Some(path) = self.open.clone().filter(|path| board.bytes(path).is_some()) {
            widgets::header(ui, &path.dos_name(), &board.display_path(&path), |ui| {
                self.open.take_if(|_| ui.button("Back to the overview").clicked());
            });
            return widgets::raw_editor(ui, cx, &path);
        }
        let banks = self.banks.get(ui.ctx(), board.revision(), || {
            let board = board.clone();
            move || {
                board
                    .installs(Program::Trivia)
                    .into_iter()
                    .map(|install| Bank::of(&board, install.folder))
                    .collect()
            }
        });
        let banks = banks.map_or(&[][..], Vec::as_slice);
        widgets::header(ui, "Overview", &widgets::short_path(board.root()), |_| {});
        tiles(ui, cx, banks);
        ui.add_space(theme::SMALL_GAP);
        let charts = |ui: &mut Ui, cx: &mut Cx<'_>| banks.iter().for_each(|bank| chart(ui, cx, bank));
        if banks.is_empty() || ui.available_width() < 2.0 * theme::PAGE_MIN_WIDTH {
            charts(ui, cx);
            found(ui, cx);
        } else {
            ui.columns_const(|[left, right]| {
                left.vertical(|ui| charts(ui, cx));
                right.vertical(|ui| found(ui, cx));
            });
        }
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

impl Bank {
    fn of(board: &Board, folder: BoardPath) -> Self {
        let file = |name| readable(board, &board.find(&folder, name)?).ok();
        let (bank, uploads) = (file("BSDATA.DAT"), file("UPLOAD.DAT"));
        let mut counts = [0; 16];
        for category in bank.iter().flat_map(|bank| (0..bank.len()).filter_map(|index| bank.category(index)))
        {
            counts[category.index()] += 1;
        }
        let names = category_names(board, &folder).unwrap_or_default();
        let categories = Category::all()
            .zip(names)
            .zip(counts)
            .filter(|((_, name), count)| !name.is_empty() || *count > 0);
        let titled = |((category, name), count): ((Category, String), usize)| {
            (format!("{category}  {}", if name.is_empty() { "(no name)" } else { &name }), count)
        };
        Self {
            confirmed: board
                .find(&folder, "BSDATA.DAT")
                .is_none_or(|path| board.settings().layout_of(&path).is_some()),
            questions: bank.map_or(0, |bank| bank.len()),
            uploads: uploads.map_or(0, |uploads| uploads.len()),
            categories: categories.map(titled).collect(),
            folder,
        }
    }
}

fn tiles(ui: &mut Ui, cx: &mut Cx<'_>, banks: &[Bank]) {
    let colours = theme::colours(ui);
    let menus = cx.board.files_of(FileKind::DoorMenu).filter_map(|path| cx.board.bytes(path));
    let doors = menus.map(|bytes| Menu::parse(bytes).doors().len()).max().unwrap_or(0);
    let of = |severity| cx.findings.iter().filter(|finding| finding.severity == severity).count();
    let (errors, warnings) = (of(Severity::Error), of(Severity::Warning));
    let (questions, uploads) =
        banks.iter().fold((0, 0), |sum, bank| (sum.0 + bank.questions, sum.1 + bank.uploads));
    let problems =
        format!("{}, and {}", if errors == 1 { "error" } else { "errors" }, count(warnings, "warning"));
    let tiles = [
        (
            PageId::DoorMenu,
            doors,
            if doors == 1 { "door on the menu" } else { "doors on the menu" },
            colours.text,
        ),
        (
            PageId::Questions,
            questions,
            if questions == 1 { "trivia question" } else { "trivia questions" },
            colours.text,
        ),
        (
            PageId::Uploads,
            uploads,
            if uploads == 1 { "upload waiting" } else { "uploads waiting" },
            if uploads > 0 { colours.accent } else { colours.text },
        ),
        (PageId::Problems, errors, &problems, if errors > 0 { colours.error } else { colours.good }),
    ];
    ui.columns(tiles.len(), |columns| {
        for (ui, (page, number, caption, colour)) in columns.iter_mut().zip(tiles) {
            let tile = widgets::outlined_row(ui, &format!("{number} {caption}"), 80.0);
            let rect = tile.rect.shrink2(vec2(theme::GAP, 12.0));
            let (top, bottom) = rect.split_top_bottom_at_fraction(0.62);
            widgets::cells(
                ui,
                top,
                [(0.0, RichText::new(number.to_string()).heading().size(28.0).color(colour))],
            );
            widgets::cells(ui, bottom, [(0.0, RichText::new(caption).weak())]);
            if tile.clicked() {
                cx.go(page);
            }
        }
    });
}

fn chart(ui: &mut Ui, cx: &mut Cx<'_>, bank: &Bank) {
    const NAME_WIDTH: f32 = 190.0;
    const COUNT_WIDTH: f32 = 56.0;
    widgets::card(ui, |ui| {
        widgets::subheading(ui, "Questions by category");
        widgets::note(ui, cx.board.display_path(&bank.folder));
        if !bank.confirmed
            && ui.add(widgets::primary_button(ui, "Confirm how the questions are read")).clicked()
        {
            cx.go(PageId::Layout);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let most = bank.categories.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1);
        for (name, questions) in &bank.categories {
            let (rect, row) = ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::hover());
            row.widget_info(|| {
                WidgetInfo::labeled(Role::Label, true, format!("{name}: {}", count(*questions, "question")))
            });
            widgets::cells(ui, rect.translate(vec2(-theme::GAP, 0.0)), [(NAME_WIDTH, RichText::new(name))]);
            let length = (rect.width() - NAME_WIDTH - COUNT_WIDTH).max(0.0) * *questions as f32 / most as f32;
            let bar = Rect::from_min_size(rect.min + vec2(NAME_WIDTH, 6.0), vec2(length.max(2.0), 16.0));
            let colours = theme::colours(ui);
            ui.painter().rect_filled(bar, 3.0, if *questions > 0 { colours.accent } else { colours.line });
            let font = TextStyle::Small.resolve(ui.style());
            ui.painter().text(
                bar.right_center() + vec2(theme::GAP, 0.0),
                Align2::LEFT_CENTER,
                questions,
                font,
                colours.muted,
            );
        }
    });
}

fn found(ui: &mut Ui, cx: &mut Cx<'_>) {
    let board = cx.board;
    let mut files: Vec<_> =
        board.files().filter_map(|(path, kind)| Some((kind, path, describe(kind)?))).collect();
    files.sort();
    widgets::card(ui, |ui| {
        widgets::subheading(ui, "What was found");
        if files.is_empty() {
            ui.label("No door files were found here. Open the folder that holds SPITFIRE and its doors, or start a board from the Door menu page.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for (_, path, what) in files.iter().take(MOST_FILES) {
            let place = board.display_path(path);
            let row = widgets::row(ui, &place, false, 28.0);
            let what = match board.fault(path) {
                Some(_) => RichText::new("✕ cannot be read").color(theme::colours(ui).error),
                None => RichText::new(*what).weak(),
            };
            widgets::cells(ui, row.rect, [(0.0, RichText::new(place)), (170.0, what)]);
            if row.clicked() {
                cx.reveal(path, None);
            }
        }
        if files.len() > MOST_FILES {
            widgets::note(ui, format!("and {} more; Ctrl-K finds them", files.len() - MOST_FILES));
        }
    });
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
        FileKind::GuppyConfig => "Super Guppy settings",
        FileKind::DoorList => "PCBoard's doors",
        FileKind::HintSource => "hint source",
        FileKind::NibblesLevels => "Nibbles levels",
        FileKind::NibblesSource => "Nibbles constants",
        _ => return None,
    })
}
