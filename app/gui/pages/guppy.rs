//! The Super Guppy page: its config for each node, beside the simulated game.

use egui::Ui;

use super::config_form::KindPage;
use super::{Entry, Page};
use crate::board::{Board, BoardPath, Program};
use crate::gui::{Cx, widgets};
use crate::simulation::PreviewTarget;

pub struct GuppyPage {
    page: KindPage,
    test: bool,
}

impl Default for GuppyPage {
    fn default() -> Self {
        Self { page: KindPage::new("guppy", Program::Guppy), test: false }
    }
}

impl Page for GuppyPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some((configs, file)) = self.page.top(ui, cx, "Super Guppy") else { return };
        self.page.form.node_bar(ui, cx, &configs, true);
        if self.page.raw {
            return widgets::raw_editor(ui, cx, &file.path);
        }
        self.page.form.rows(ui, cx, &configs, |_| true);
        let test = ui.checkbox(&mut self.test, "Preview with /TEST");
        let help =
            "Started with /TEST, the door lifts its limit of one game a day. This changes only the preview.";
        widgets::Help::attach(&test, "/TEST", help);
        test.on_hover_text(help);
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        Some(PreviewTarget::Guppy {
            config: self.page.file(&self.page.configs(board)?)?.path,
            test: self.test,
        })
    }

    fn reveal(&mut self, board: &Board, file: &BoardPath, _line: Option<usize>) {
        self.page.reveal(board, file);
    }

    fn entries(&self, board: &Board) -> Vec<Entry> {
        let mut entries = self.page.entries(board);
        if !entries.is_empty() {
            entries.push(Entry::action("Add a Super Guppy node", |guppy: &mut Self, cx| {
                guppy.page.add_node(cx)
            }));
        }
        entries
    }
}
