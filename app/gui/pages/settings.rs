//! The Settings page: the board's drives and backups, and the user's own preferences.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::{Response, Ui};

use super::{Entry, Page};
use crate::board::settings::Shell;
use crate::board::settings_edits;
use crate::board::{Board, Settings};
use crate::gui::widgets::{self, Field};
use crate::gui::{Cx, Theme, clipboard, theme};

const MAP_DRIVE: &str = "Map another drive";
const BACKUP_SPACE: &str = "Backup space";
const SHELL: &str = "Batch files run in";
const DOSBOX: &str = "DOSBox";
const FOSSIL: &str = "FOSSIL driver";
const WIDTH: f32 = 760.0;
const DRIVES_HELP: &str =
    "The folder on this computer that DOS sees as this drive: a full path, or one from the board's folder.";

#[derive(Default)]
pub struct SettingsPage {
    /// Drives that the sysop is about to map.
    added: BTreeSet<char>,
    /// The label of the control that the palette has asked for.
    wanted: Option<&'static str>,
    raw: bool,
}

impl Page for SettingsPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        ui.set_max_width(WIDTH.min(ui.available_width()));
        let has_file = cx.board.bytes(&Settings::path()).is_some();
        widgets::header(ui, "Settings", "", |ui| {
            if has_file {
                widgets::raw_toggle(ui, &mut self.raw);
            }
        });
        if has_file && self.raw {
            return widgets::raw_editor(ui, cx, &Settings::path());
        }
        widgets::findings(ui, cx, &Settings::path(), None);
        widgets::card(ui, |ui| {
            widgets::subheading(ui, "This board");
            widgets::note(ui, "Kept in .doorwright/board.toml, and written when you save.");
            self.drives(ui, cx);
            self.shell(ui, cx);
            let help = "When backups take more megabytes than this, the oldest are deleted. The newest is always kept.";
            let limit = cx.board.settings().backup_megabytes.to_string();
            let field = Field::new(BACKUP_SPACE, help).width(96.0);
            widgets::form_row(ui, BACKUP_SPACE, help, |ui| {
                let row = ui.horizontal(|ui| {
                    (field.edit(ui, cx, &limit, settings_edits::set_backup_limit), ui.weak("MB")).0
                });
                let (response, refusal) = row.inner;
                self.offer_focus(BACKUP_SPACE, &response);
                field.problems(ui, cx, refusal.as_ref());
            });
        });
        widgets::card(ui, |ui| {
            widgets::subheading(ui, "This computer");
            look(ui, cx);
            let help = "The program that runs real doors: DOSBox, DOSBox-X or DOSBox Staging.";
            let dosbox =
                host_path(ui, DOSBOX, help, "Leave blank to find it on PATH", &mut cx.preferences.dosbox);
            self.offer_focus(DOSBOX, &dosbox);
            let help = "Doors are tested with Doorwright's own FOSSIL driver. Name your copy of X00 or BNU to use that instead.";
            let fossil = host_path(ui, FOSSIL, help, "Optional", &mut cx.preferences.fossil);
            self.offer_focus(FOSSIL, &fossil);
            let help = "The program that \"Open in my editor\" starts on a door's screen.";
            let hint = "Leave blank for your desktop's choice";
            host_path(ui, "Screen editor", help, hint, &mut cx.preferences.screen_editor);
        });
    }

    fn entries(&self, _: &Board) -> Vec<Entry> {
        let entry = |label| {
            Entry::action(label, move |page: &mut Self, _| (page.wanted, page.raw) = (Some(label), false))
        };
        [MAP_DRIVE, SHELL, BACKUP_SPACE, DOSBOX, FOSSIL].map(entry).into()
    }
}

impl SettingsPage {
    fn offer_focus(&mut self, label: &str, control: &Response) {
        if self.wanted.take_if(|wanted| *wanted == label).is_some() {
            control.request_focus();
        }
    }

    fn shell(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let help = "cmd.exe knows commands that DOS does not, such as CD /D. Problems checks your batch files by this.";
        let options = [
            (None, "Not stated"),
            (Some(Shell::Dos), "DOS or DOSBox"),
            (Some(Shell::Cmd), "Windows' cmd.exe"),
        ];
        let mut shell = cx.board.settings().shell;
        let list = widgets::form_row(ui, SHELL, help, |ui| widgets::choice(ui, SHELL, &mut shell, options));
        self.offer_focus(SHELL, &list);
        if shell != cx.board.settings().shell {
            cx.apply(settings_edits::set_shell(cx.board, shell));
        }
    }

    fn drives(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let board = cx.board;
        let (mapped, unmapped) = (board.drives(), board.unmapped_drives());
        self.added.extend(mapped.keys().chain(&unmapped));
        for &letter in &self.added {
            let typed = board.settings().drives.get(&letter).map(|folder| folder.display().to_string());
            let guess =
                mapped.get(&letter).map_or("Type the folder that is this drive".to_owned(), |folder| {
                    format!("Leave blank for {}", widgets::short_path(folder))
                });
            let action = |board: &Board, text: &str| settings_edits::map_drive(board, letter, text);
            let label = format!("Drive {letter}:");
            let field = Field::new(&label, DRIVES_HELP).placeholder(&guess);
            clipboard::take_any_character(&field.show(ui, cx, &typed.unwrap_or_default(), action));
            if unmapped.contains(&letter) {
                let message = format!(
                    "The board's files name drive {letter}:. Until it is mapped, nothing on it is checked."
                );
                widgets::form_row(ui, "", "", |ui| widgets::warning(ui, &message));
            }
        }
        let mut letter = None;
        let free = ('A'..='Z')
            .filter(|letter| !self.added.contains(letter))
            .map(|letter| (Some(letter), format!("Drive {letter}:")));
        let options = [(None, MAP_DRIVE.to_owned())].into_iter().chain(free);
        let list =
            widgets::form_row(ui, "", DRIVES_HELP, |ui| widgets::choice(ui, MAP_DRIVE, &mut letter, options));
        self.offer_focus(MAP_DRIVE, &list);
        self.added.extend(letter);
        ui.add_space(theme::SMALL_GAP);
    }
}

fn look(ui: &mut Ui, cx: &mut Cx<'_>) {
    widgets::form_row(ui, "Theme", "The window's colours.", |ui| {
        ui.horizontal(|ui| {
            for (theme, name) in
                [(Theme::System, "As the system"), (Theme::Dark, "Dark"), (Theme::Light, "Light")]
            {
                ui.radio_value(&mut cx.preferences.theme, theme, name);
            }
        });
    });
    let help = "The size of everything in the window. Ctrl-plus and Ctrl-minus change it too.";
    let steps = (6..=24_u8).map(|eighths| f32::from(eighths) / 8.0);
    let steps = steps.map(|zoom| (zoom, format!("{:.0}%", zoom * 100.0)));
    widgets::form_row(ui, "Zoom", help, |ui| widgets::choice(ui, "Zoom", &mut cx.preferences.zoom, steps));
}

fn host_path(ui: &mut Ui, label: &str, help: &str, hint: &str, path: &mut Option<PathBuf>) -> Response {
    widgets::form_row(ui, label, help, |ui| {
        let mut text = path.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let response = ui.add(widgets::hinted_box(&mut text, hint)).accessible_name(label);
        clipboard::take_any_character(&response);
        if response.changed() {
            *path = (!text.is_empty()).then(|| text.into());
        }
        response
    })
}
