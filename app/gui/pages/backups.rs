//! The Backups page: every save, with its diff and a way back.

use egui::{RichText, Ui};

use super::{Entry, Page};
use crate::board::diff::FileDiff;
use crate::board::disk::{self, Backup, Restorable, size_text};
use crate::board::{Board, Refusal};
use crate::gui::widgets::{self, Column, Row, Selection, Table};
use crate::gui::{Cx, Derived};
use crate::words::count;

const RESTORE: &str = "Restore the previous version";
const RESTORE_LAST: &str = "Restore the version from before the last save";
const COLUMNS: &[Column] =
    &[Column::fixed("No.", 44.0), Column::fixed("Saved", 144.0), Column::growing("What was done", 1.0)];

#[derive(Default)]
pub struct BackupsPage {
    /// By the board's revision, which every save changes, ours or another Doorwright's.
    list: Derived<u64, Vec<Result<Backup, Refusal>>>,
    /// By the id of the selected save and of the newest, since later saves can bring files along.
    contents: Derived<(String, Option<String>), Result<BackupContents, Refusal>>,
    selection: Selection,
    /// The id of the save that the sysop picked, which stays selected as later ones come in above it.
    picked: Option<String>,
    /// The selected save is to be restored as soon as it has been read.
    restoring: bool,
}

struct BackupContents {
    files: Restorable,
    diffs: Vec<FileDiff>,
}

impl Page for BackupsPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        self.list.of_board(ui.ctx(), cx.board, |board| disk::backups(board.root()));
        let backups = self.backups();
        let taken = size_text(backups.iter().map(|backup| backup.size).sum());
        widgets::header(ui, "Backups", &format!("{}, {taken}", count(backups.len(), "save")), |_| {});
        self.restoring &= !(backups.is_empty() && self.list.is_for(&cx.board.revision()));
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        let table = Table::new("Saves", COLUMNS, backups.len())
            .prose_rows()
            .when_empty("Nothing has been saved yet.");
        self.selection
            .follow(backups.iter().position(|backup| Some(backup.id()) == self.picked).unwrap_or(0));
        let events = table.show(&mut body, &mut self.selection, |row| {
            let backup = &backups[row];
            let cells = [
                RichText::new(backup.id()).weak(),
                RichText::new(backup.local_time()).weak(),
                backup.description().into(),
            ];
            Row::new(format!("Save {}: {}", backup.id(), backup.description()), cells)
        });
        if events.picked {
            (self.picked, self.restoring) = (backups.get(self.selection.current()).map(Backup::id), false);
        }
        let limit = cx.board.settings().backup_megabytes;
        let note = format!("Beyond {limit} MB the oldest are deleted. Settings can change that.");
        match self.list.latest().into_iter().flatten().find_map(|backup| backup.as_ref().err()) {
            Some(damaged) => widgets::warning(&mut footer, damaged),
            None => drop(widgets::note(&mut footer, note)),
        }
    }

    fn has_form(&self) -> bool {
        true
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let backups = self.backups();
        match backups.split_at_checked(self.selection.current()) {
            Some((later, [backup, ..])) => self.details(ui, cx, backup, later),
            _ => {
                widgets::form_header(ui, "Every save keeps a backup", |_| {});
                ui.weak("Each save will be listed here with what it changed, and a button that brings the previous version back.");
            }
        }
    }

    fn scrolls_itself(&self) -> bool {
        true
    }

    fn entries(&self, _: &Board) -> Vec<Entry> {
        vec![Entry::action(RESTORE_LAST, |page: &mut Self, _| (page.picked, page.restoring) = (None, true))]
    }
}

impl BackupsPage {
    /// Those that can be read, the newest first.
    fn backups(&self) -> Vec<Backup> {
        self.list.latest().into_iter().flatten().flatten().cloned().collect()
    }

    fn details(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, backup: &Backup, later: &[Backup]) {
        let key = (backup.id(), later.first().map(Backup::id));
        self.contents.get(ui.ctx(), key.clone(), || {
            let (backup, later, settings) = (backup.clone(), later.to_vec(), cx.board.settings().clone());
            move || {
                let files = backup.restorable(&later)?;
                Ok(BackupContents { diffs: FileDiff::of_all(&files.own, &settings), files })
            }
        });
        widgets::form_header(ui, &format!("Save {}, {}", backup.id(), backup.local_time()), |_| {});
        let is_current = self.list.is_for(&cx.board.revision());
        widgets::form(ui, backup.id(), |ui| {
            match self.contents.latest().filter(|_| self.contents.is_for(&key)) {
                Some(Ok(contents)) => {
                    let loss = contents.files.lost_outside_edit(cx.board);
                    if let Some(loss) = &loss {
                        widgets::warning(ui, loss);
                    }
                    let label = if loss.is_some() { "Restore, and give up that edit" } else { RESTORE };
                    let clicked = ui.add(widgets::primary_button(ui, label)).clicked();
                    if clicked || (is_current && std::mem::take(&mut self.restoring) && loss.is_none()) {
                        cx.apply(Ok(contents.files.change(cx.board)));
                    }
                    widgets::note(
                        ui,
                        "Restoring can be undone, and is written when you save. What players and other programs have added since then stays.",
                    );
                    ui.separator();
                    widgets::summary(ui, cx.board, &format!("{}.", backup.description()), &contents.diffs);
                    widgets::diff_cards(ui, cx.board, &contents.diffs, 300);
                }
                Some(Err(refusal)) => {
                    self.restoring = false;
                    widgets::error(ui, refusal);
                }
                None => drop(widgets::note(ui, "Reading…")),
            }
        });
    }
}
