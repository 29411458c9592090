//! The Nibbles page: levels to paint and play, and the constants of each difficulty.

mod constants;
mod grid;

use std::sync::Arc;

use doorwright_formats::nibbles::{Constants, Difficulty, Levels, Setting};
use egui::{Button, RichText, Ui};

use super::{Entry, Page};
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Bytes, Change, Program, Refusal};
use crate::games::nibbles::levels::LevelFiles;
use crate::gui::widgets::{self, Column, Field, InstallPicker, Row, Selection, Table};
use crate::gui::{Cx, Memo, theme};
use crate::simulation::PreviewTarget;
use crate::words::count;

const ADD: &str = "Add a Nibbles level";
const PLAY: &str = "Play Nibbles";
const COLUMNS: &[Column] =
    &[Column::fixed("Level", 52.0), Column::growing("Name", 1.0), Column::fixed("Faults", 96.0)];
/// The titles and three levels.
const LIST_MIN_HEIGHT: f32 = 4.0 * theme::TABLE_ROW_HEIGHT;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Tab {
    #[default]
    Level,
    Difficulties,
}

#[derive(Default)]
pub struct NibblesPage {
    install: InstallPicker,
    levels: Memo<u64, Levels>,
    constants: Memo<u64, Constants>,
    selection: Selection,
    /// A level that has just been added or moved, to select once the board is past this revision.
    arriving: Option<(u64, usize)>,
    tab: Tab,
    /// Whether the preview plays only the selected level.
    on_trial: bool,
    raw: bool,
    raw_constants: bool,
    grid: grid::MazeGrid,
}

impl NibblesPage {
    fn files(&self, board: &Board) -> LevelFiles {
        let folder = self.install.folder(board, Program::Nibbles);
        LevelFiles::in_folder(board, &folder.unwrap_or_else(|| board.path_for(&BoardPath::root(), "NIBBLES")))
    }

    fn play(&mut self, cx: &mut Cx<'_>, on_trial: bool) {
        self.on_trial = on_trial;
        cx.focus_preview();
    }

    fn add_level(&mut self, cx: &mut Cx<'_>) {
        let files = self.files(cx.board);
        let total = self.levels(cx.board, &files).len();
        self.select_after(cx, files.add(cx.board), total);
    }

    fn select_after(&mut self, cx: &mut Cx<'_>, change: Result<Change, Refusal>, level: usize) {
        if cx.apply(change) {
            self.arriving = Some((cx.board.revision(), level));
        }
    }

    fn levels(&mut self, board: &Board, files: &LevelFiles) -> Arc<Levels> {
        let parse = || board.bytes(&files.levels).map(|bytes| Levels::parse(bytes)).unwrap_or_default();
        self.levels.get(board.revision_of(&files.levels), parse)
    }

    /// The list, and under it the selected level's maze.
    fn show_levels(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, files: &LevelFiles, levels: &Levels) {
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        let room = body.available_size();
        let square = grid::square(room.x, (room.y * 0.6).min(room.y - LIST_MIN_HEIGHT));
        let height = room.y - grid::height(square) - theme::GAP;
        let table = Table::new("Levels", COLUMNS, levels.len()).height(height).reorderable();
        let events = table.show(&mut body, &mut self.selection, |level| row(ui, levels, level));
        let level = self.selection.current();
        self.on_trial |= events.picked;
        if let Some((from, to)) = events.moved {
            self.select_after(cx, files.move_to(cx.board, from, to), to);
        } else if events.deleted {
            cx.apply(files.delete(cx.board, level));
        }
        if let Some(stroke) =
            levels.maze(level).and_then(|maze| self.grid.show(&mut body, &maze, &maze.faults(), square))
        {
            self.on_trial = true;
            let painted = files.paint(cx.board, level, &stroke.cells, stroke.wall);
            cx.apply(painted.map(|change| change.typed(stroke.run)));
        }
        match levels.problems().first() {
            Some(problem) => {
                let place = problem.line.map_or_else(String::new, |line| format!("Line {line}: "));
                let text = format!("{place}{}", problem.message);
                self.raw |= widgets::notice_line(&mut footer, problem.severity, &text, "Show the text");
            }
            None => drop(widgets::note(
                &mut footer,
                "Click or drag on the maze to paint. Start on a wall to erase.",
            )),
        }
    }

    fn level_form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, files: &LevelFiles, levels: &Levels) {
        let level = self.selection.current();
        let Some(maze) = levels.maze(level) else { return };
        let name = Field::new("Name", "The level's name is the comment above it. The game does not show it.");
        let rename = |board: &Board, name: &str| files.rename(board, level, name);
        ui.push_id(level, |ui| name.show(ui, cx, &levels.name(level).unwrap_or_default(), rename));
        self.buttons(ui, cx, files, levels.len());
        for fault in maze.faults() {
            if widgets::banner(ui, fault.severity, &fault.message, Some(fault.repair)) {
                cx.apply(files.mend(cx.board, level, fault.rule));
            }
        }
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, files: &LevelFiles, total: usize) {
        let (board, level) = (cx.board, self.selection.current());
        ui.horizontal_wrapped(|ui| {
            if ui.add(widgets::primary_button(ui, "Play level")).clicked() {
                self.play(cx, true);
            }
            let mut button =
                |text: &str, is_possible: bool| ui.add_enabled(is_possible, Button::new(text)).clicked();
            if button("Copy", true) {
                self.select_after(cx, files.copy(board, level), level + 1);
            }
            if button("Move up", level > 0) {
                self.select_after(cx, files.move_to(board, level, level - 1), level - 1);
            }
            if button("Move down", level + 1 < total) {
                self.select_after(cx, files.move_to(board, level, level + 1), level + 1);
            }
            if button("Delete", total > 1) {
                cx.apply(files.delete(board, level));
            }
        });
    }

    fn show_raw(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, files: &LevelFiles) {
        let names = [(false, files.levels.dos_name()), (true, files.constants.dos_name())];
        widgets::choice(ui, "File to show", &mut self.raw_constants, names);
        let path = if self.raw_constants { &files.constants } else { &files.levels };
        if file_or_offer(ui, cx, files, self.raw_constants).is_some() {
            widgets::raw_editor(ui, cx, path);
        }
    }
}

fn row(ui: &Ui, levels: &Levels, level: usize) -> Row {
    let faults = levels.maze(level).map(|maze| maze.faults()).unwrap_or_default();
    let worst = faults.iter().map(|fault| fault.severity).min().map(|worst| {
        let text = format!("{} {}", widgets::severity_sign(worst), count(faults.len(), "fault"));
        RichText::new(text).color(widgets::severity_colour(ui, worst))
    });
    let name = visible(&levels.name(level).unwrap_or_default());
    Row::new(
        format!("Level {}", level + 1),
        [RichText::new((level + 1).to_string()).weak(), name.into(), worst.unwrap_or_default()],
    )
}

/// The constants' file or the levels', or else the offer to create it.
fn file_or_offer(ui: &mut Ui, cx: &mut Cx<'_>, files: &LevelFiles, of_constants: bool) -> Option<Bytes> {
    let path = if of_constants { &files.constants } else { &files.levels };
    let purpose = if of_constants {
        "The game's source has the levels, lives and apples of each difficulty. Put your copy here, or create a file with only those constants."
    } else {
        "Nibbles 68k is a calculator game, which you can play in the preview as it is. To draw levels for it, start from Doorwright's ten mazes."
    };
    widgets::file_or_offer(ui, cx, path, purpose, |board| Ok(files.create(board)))
}

impl Page for NibblesPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let (board, files) = (cx.board, self.files(cx.board));
        let levels = self.levels(board, &files);
        if let Some((_, level)) = self.arriving.take_if(|(revision, _)| *revision != board.revision()) {
            self.selection.select(level);
        }
        let has_levels = board.bytes(&files.levels).is_some();
        let has_files = has_levels || board.exists(&files.constants);
        self.raw &= has_files;
        let total = if has_levels { count(levels.len(), "level") } else { String::new() };
        widgets::header(ui, "Nibbles", &total, |ui| {
            self.install.show(ui, board, Program::Nibbles);
            if has_files {
                widgets::raw_toggle(ui, &mut self.raw);
            }
            if ui.button("Play all").accessible_name("Play whole game").clicked() {
                self.play(cx, false);
            }
            if has_levels && ui.add(widgets::primary_button(ui, "Add")).clicked() {
                self.add_level(cx);
            }
        });
        if self.raw {
            self.show_raw(ui, cx, &files);
        } else if file_or_offer(ui, cx, &files, false).is_some() {
            self.show_levels(ui, cx, &files, &levels);
        }
    }

    fn has_form(&self) -> bool {
        true
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let (board, files) = (cx.board, self.files(cx.board));
        if !board.exists(&files.levels) && !board.exists(&files.constants) {
            return;
        }
        let levels = self.levels(board, &files);
        let tabs = [(Tab::Level, "This level"), (Tab::Difficulties, "Difficulties")];
        widgets::form_header(ui, &format!("Level {}", self.selection.current() + 1), |ui| {
            widgets::tabs(ui, &mut self.tab, &tabs)
        });
        widgets::form(ui, self.tab, |ui| match self.tab {
            Tab::Level => self.level_form(ui, cx, &files, &levels),
            Tab::Difficulties => {
                if let Some(bytes) = file_or_offer(ui, cx, &files, true) {
                    let parsed =
                        self.constants.get(board.revision_of(&files.constants), || Constants::parse(&bytes));
                    constants::show(ui, cx, &files, &parsed, levels.len());
                }
            }
        });
    }

    fn needs_width(&self) -> bool {
        self.raw
    }

    fn scrolls_itself(&self) -> bool {
        !self.raw
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        Some(PreviewTarget::Nibbles {
            levels: Some(self.files(board).levels),
            level: self.on_trial.then_some(self.selection.current()),
        })
    }

    fn reveal(&mut self, board: &Board, file: &BoardPath, line: Option<usize>) {
        self.install.set(file.parent());
        self.raw_constants = *file == self.files(board).constants;
        self.tab = if self.raw_constants { Tab::Difficulties } else { Tab::Level };
        if !self.raw_constants && line.is_some() {
            let levels = self.levels(board, &self.files(board));
            self.selection
                .select((0..levels.len()).rfind(|level| levels.line(*level, 0) <= line).unwrap_or(0));
            self.raw |= levels.problems().iter().any(|problem| problem.line == line);
        }
    }

    fn entries(&self, board: &Board) -> Vec<Entry> {
        let files = self.files(board);
        let mut entries = vec![Entry::action(PLAY, |page: &mut Self, cx| page.play(cx, false))];
        if let Some(levels) = board.bytes(&files.levels).map(|bytes| Levels::parse(bytes)) {
            let title = |level| format!("Level {} {}", level + 1, levels.name(level).unwrap_or_default());
            entries.push(Entry::action(ADD, Self::add_level));
            entries.extend(
                (0..levels.len())
                    .map(|level| Entry::place(title(level), &files.levels, levels.line(level, 0))),
            );
        }
        let constants =
            board.bytes(&files.constants).map(|bytes| Constants::parse(bytes)).unwrap_or_default();
        for setting in Setting::ALL {
            for difficulty in Difficulty::ALL {
                let title = format!("{setting:?} on {difficulty} ({})", setting.name(difficulty));
                let line = constants.line(setting, difficulty);
                entries.extend(line.map(|line| Entry::place(title, &files.constants, line)));
            }
        }
        entries
    }
}
