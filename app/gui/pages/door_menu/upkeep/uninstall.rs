//! Taking a door off the board, with its files.

use doorwright_formats::Severity;
use egui::Ui;

use super::SelectedDoor;
use crate::board::diff::visible;
use crate::board::{Board, Change, Refusal};
use crate::doors::upkeep::uninstall::Uninstallation;
use crate::gui::{Cx, Derived, Job, widgets};
use crate::software::{DoorId, Scope};

type Planned = (DoorId, Result<Uninstallation, Refusal>);

#[derive(Default)]
pub struct UninstallCard {
    planned: Derived<(u64, DoorId, u8, Scope), Planned>,
    was_planned: bool,
    /// Reads the door's folder, and gives the board that it worked on.
    job: Option<Job<(Board, Result<Change, Refusal>)>>,
}

impl UninstallCard {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, selected: &SelectedDoor<'_>) {
        let (board, id, scope) = (cx.board, &selected.door.id, selected.scope);
        let planned =
            self.planned.get(ui.ctx(), (board.revision(), id.clone(), selected.node.number, scope), || {
                let (board, id, node) = (board.clone(), id.clone(), selected.node.clone());
                move || {
                    (
                        id.clone(),
                        Uninstallation::plan(&board, &id, &node, scope).map_err(|declined| declined.reason),
                    )
                }
            });
        let planned = planned.filter(|(its, _)| its == id).map(|(_, planned)| planned);
        let entry = match id {
            DoorId::Listed(_) => "Takes the door off the menu, with its nightly upkeep and its bulletins. ",
            DoorId::Folder(_) => "",
        };
        match planned {
            Some(Err(refusal)) => {
                widgets::message(ui, Severity::Note, &widgets::with_dos_paths(board, &refusal.to_string()))
            }
            Some(Ok(Uninstallation { folder_stays: Some(why), .. })) => {
                drop(ui.label(visible(&format!("{entry}{why}"))))
            }
            Some(Ok(Uninstallation { folder: Some(folder), .. })) => {
                let folder = board.display_path(folder);
                ui.label(visible(&format!("{entry}When you save, {folder} goes whole into the backups, from where you can bring it back.")));
            }
            _ => drop(ui.label(entry)),
        }
        let can_start = self.job.is_none() && !matches!(planned, Some(Err(_)));
        let label = if self.job.is_some() { "Reading its files…" } else { "Uninstall this door" };
        let button = ui.add_enabled(can_start, egui::Button::new(label));
        // The plan's sentences push the button down.
        if std::mem::replace(&mut self.was_planned, planned.is_some()) != planned.is_some()
            && button.has_focus()
        {
            button.scroll_to_me(None);
        }
        if button.clicked() {
            let (board, id, node) = (board.clone(), id.clone(), selected.node.clone());
            self.job = Some(Job::start(ui.ctx(), move || {
                let planned =
                    Uninstallation::plan(&board, &id, &node, scope).map_err(|declined| declined.reason);
                let change = planned.and_then(|planned| Ok(planned.change(&board)?.0));
                (board, change)
            }));
        }
    }

    /// Call in every frame, since the sysop may have left the tab meanwhile. True once the door has gone.
    pub fn catch_up(&mut self, cx: &mut Cx<'_>) -> bool {
        let Some((earlier, change)) = Job::finish(&mut self.job) else { return false };
        let now = cx.board;
        cx.apply(change.and_then(|change| {
            let stale = change.files().find(|(path, _)| earlier.revision_of(path) != now.revision_of(path));
            match stale.map(|(path, _)| Refusal::at(path, "The file has just changed. Try again.")) {
                Some(refusal) => Err(refusal),
                None => Ok(change),
            }
        }))
    }
}
