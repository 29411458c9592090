//! The Doors page of a board without SPITFIRE, where a door is known by its folder.

use egui::{RichText, Ui};

use super::door_tabs::folder_title;
use super::testing::last_test;
use super::{DoorMenuPage, Tab};
use crate::board::{BoardPath, Change};
use crate::gui::widgets::{self, Column, Row, Table};
use crate::gui::{Cx, theme};
use crate::software::DoorId;
use crate::software::spitfire::SpitfireNode;

const COLUMNS: &[Column] =
    &[Column::growing("Door", 1.0), Column::growing("Folder", 1.0), Column::fixed("Last test", 112.0)];
const TABS: &[(Tab, &str)] = &[(Tab::Settings, "Settings"), (Tab::Files, "Files"), (Tab::Test, "Test")];

impl DoorMenuPage {
    pub(super) fn folder_list(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        home: &SpitfireNode,
        folders: &[BoardPath],
    ) {
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        let colours = theme::colours(ui);
        Table::new("Doors", COLUMNS, folders.len()).show(&mut body, &mut self.selection, |index| {
            let Some(folder) = folders.get(index) else { return Row::new("", []) };
            let title = folder_title(cx.board, folder);
            let last_test = last_test(colours, cx, &DoorId::Folder(folder.clone()), &folder.dos_name());
            Row::new(
                title.clone(),
                [RichText::new(title), RichText::new(cx.board.display_path(folder)).weak(), last_test],
            )
        });
        let why = |ui: &mut Ui| {
            drop(ui.weak("Without SPITFIRE's menu, these are the folders that look like doors."))
        };
        if widgets::sides(&mut footer, why, |ui| ui.button("Create SFDOOR.MNU").clicked()) {
            cx.apply(Ok(Change::new("Created SFDOOR.MNU").write(&home.menu_path, Vec::new())));
        }
    }

    pub(super) fn folder_form(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        home: &SpitfireNode,
        folder: &BoardPath,
    ) {
        if !TABS.iter().any(|(tab, _)| *tab == self.tab) {
            self.tab = Tab::Settings;
        }
        widgets::form_header(ui, &folder_title(cx.board, folder), |ui| {
            widgets::tabs(ui, &mut self.tab, TABS)
        });
        let name = DoorId::Folder(folder.clone());
        self.raw = match self.tab {
            Tab::Test => return self.testing.tab.show(ui, cx, &name, &folder.dos_name()),
            Tab::Files => self.tabs.files(ui, cx, home, name),
            _ => self.tabs.settings(ui, cx, home, name),
        };
    }
}
