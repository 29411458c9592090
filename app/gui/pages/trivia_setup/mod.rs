//! The Trivia Setup page: each node's settings.

mod categories;

use doorwright_formats::trivia::config::Setting;
use egui::{RichText, Ui};

pub(super) use self::categories::CategoriesPage;
use super::config_form::KindPage;
use super::{Entry, Page};
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Program};
use crate::games::trivia::setup;
use crate::gui::{Cx, theme, widgets};
use crate::simulation::{Opening, PreviewTarget};
use crate::words::count;

const ERRORS_SHOWN: usize = 8;

pub struct TriviaSetupPage {
    page: KindPage,
    /// The door's screen that shows what was last edited.
    opening: Opening,
}

impl Default for TriviaSetupPage {
    fn default() -> Self {
        Self { page: KindPage::new("trivia", Program::Trivia), opening: Opening::default() }
    }
}

impl Page for TriviaSetupPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some((configs, file)) = self.page.top(ui, cx, "Trivia Setup") else { return };
        crashes(ui, cx, &configs.folder);
        self.page.form.node_bar(ui, cx, &configs, true);
        if self.page.raw {
            return widgets::raw_editor(ui, cx, &file.path);
        }
        match self.page.form.rows(ui, cx, &configs, |setting| !setting.every_node) {
            Some(line) if line == Setting::AnsiBulletin.line() => self.opening = Opening::AnsiBulletin,
            Some(line) if line == Setting::AsciiBulletin.line() => self.opening = Opening::AsciiBulletin,
            Some(_) => self.opening = Opening::Title,
            None => {}
        }
    }

    fn needs_width(&self) -> bool {
        self.page.raw
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        preview_target(&self.page, board, self.opening)
    }

    fn reveal(&mut self, board: &Board, file: &BoardPath, _line: Option<usize>) {
        self.page.reveal(board, file);
        self.opening = Opening::Title;
    }

    fn entries(&self, board: &Board) -> Vec<Entry> {
        let add_node = Entry::action("Add a trivia node", |trivia: &mut Self, cx| {
            trivia.opening = Opening::Title;
            trivia.page.add_node(cx);
        });
        self.page.entries(board).into_iter().chain(self.page.configs(board).map(|_| add_node)).collect()
    }
}

fn preview_target(page: &KindPage, board: &Board, opening: Opening) -> Option<PreviewTarget> {
    let file = page.file(&page.configs(board)?)?;
    Some(PreviewTarget::Trivia { folder: file.path.parent(), node: file.node, opening })
}

/// What BSTRIVIA.ERR has gained since the sysop last looked.
fn crashes(ui: &mut Ui, cx: &mut Cx<'_>, folder: &BoardPath) {
    let Some(log) = cx.board.find(folder, "BSTRIVIA.ERR") else { return };
    let lines = setup::unseen_errors(cx.board, &log);
    if lines.is_empty() {
        return;
    }
    widgets::outlined_card(ui, theme::colours(ui).warning, |ui| {
        let text = format!("The door has crashed: {} has {}.", log.name(), count(lines.len(), "new line"));
        widgets::warning(ui, &text);
        let latest = lines.iter().skip(lines.len().saturating_sub(ERRORS_SHOWN));
        let latest: Vec<_> =
            latest.map(|(_, line)| visible(&line.chars().take(200).collect::<String>())).collect();
        ui.label(RichText::new(latest.join("\n")).monospace());
        if ui.button("Mark as seen").clicked() {
            cx.apply(setup::mark_errors_seen(cx.board, &log));
        }
    });
}
