//! Taking a door off the board altogether: its entry, its upkeep and its folder.

use std::collections::BTreeSet;

use super::InstalledDoor;
use super::folder_users::{self, why_folder_stays};
use crate::board::disk::{self, size_text};
use crate::board::{Board, BoardPath, Change, FileGroup, Refusal};
use crate::software::{Declined, DoorEdit, DoorId, Node, Scope};
use crate::words::count;

#[derive(Debug, Clone)]
pub struct Uninstallation {
    pub title: String,
    pub folder: Option<BoardPath>,
    /// Why the folder is not deleted, if it is not.
    pub folder_stays: Option<String>,
    /// Takes away the door's entry and its upkeep.
    removal: Change,
}

impl Uninstallation {
    /// A door that no list names is given by its folder.
    pub fn plan(board: &Board, id: &DoorId, node: &Node, scope: Scope) -> Result<Self, Declined> {
        let title = board.door(id, node)?.title;
        let folder = InstalledDoor::of(board, id, node).ok().map(|door| door.folder);
        let removal = match id {
            DoorId::Folder(folder) if !holds_door(board, folder) => {
                return Err(
                    Refusal::at(folder, "This folder holds no DOS program, so it is not a door's.").into()
                );
            }
            DoorId::Folder(_) => super::without_upkeep(board, id)?,
            DoorId::Listed(_) => {
                let remove =
                    |board: &Board| board.software().edit(board, node, &DoorEdit::Remove(id.clone()), scope);
                let others = InstalledDoor::all(&board.with(&remove(board)?)?);
                let is_on_other_node =
                    others.iter().any(|door| door.title == title && Some(&door.folder) == folder.as_ref());
                let upkeep =
                    if is_on_other_node { Change::default() } else { super::without_upkeep(board, id)? };
                upkeep.clone().and(remove(&board.with(&upkeep)?)?)
            }
        };
        let folder_stays = match &folder {
            Some(folder) => why_folder_stays(&board.with(&removal)?, folder)
                .map(|why| format!("{} stays. {why}", board.display_path(folder))),
            None => Some(format!(
                "No files are deleted, because {title} runs no DOS program in a folder of this board."
            )),
        };
        match (id, folder_stays) {
            (DoorId::Folder(_), Some(why)) => Err(Refusal::new(why).into()),
            (_, folder_stays) => Ok(Self { title, folder, folder_stays, removal }),
        }
    }

    /// With the number of files that it deletes. This reads the door's whole folder.
    pub fn change(&self, board: &Board) -> Result<(Change, usize), Refusal> {
        let (Self { title, removal, .. }, has_list) = (self, board.software().about().has_list);
        let (Some(folder), None) = (&self.folder, &self.folder_stays) else {
            let change = self.folder_stays.iter().fold(removal.clone(), Change::warn);
            return Ok((change.described(format!("Uninstalled {title}, but kept its files")), 0));
        };
        let (after, run, place) =
            (board.with(removal)?, folder_users::batch_files_run(board), board.display_path(folder));
        // What a board of unknown software runs cannot be seen.
        let deletion = disk::deleting_folder(&after, folder, |path| !has_list || run.contains(path))?;
        let (files, bytes) = deletion.files_read();
        let mut change = removal.clone().and(deletion).and(forget_launching(&after, folder)?);
        for file in folder_users::batch_files_naming(&after, folder) {
            change = change.warn(format!("{} stays, and still names {place}.", board.display_path(&file)));
        }
        if !has_list {
            change = change.warn("Take the door off the menu with your board's own setup program.");
        }
        let (number, size) = (count(files, "file"), size_text(bytes));
        Ok((
            change.described(format!(
                "Uninstalled {title}, and moved {place} to the backups: {number}, {size}"
            )),
            files,
        ))
    }
}

fn holds_door(board: &Board, folder: &BoardPath) -> bool {
    board
        .files_in(folder)
        .iter()
        .any(|path| FileGroup::by_name(path).can_be_run() || board.installed(path).is_some())
}

fn forget_launching(board: &Board, folder: &BoardPath) -> Result<Change, Refusal> {
    match board.settings().launch.values().any(|door| door.folder == *folder) {
        true => {
            board.change_settings("", |settings| settings.launch.retain(|_, door| door.folder != *folder))
        }
        false => Ok(Change::default()),
    }
}

/// What stays when `removal` takes only a door's entry away: its folder, and a sentence about it.
pub fn left_behind(board: &Board, id: &DoorId, node: &Node, removal: &Change) -> Option<(BoardPath, String)> {
    let InstalledDoor { folder, .. } = InstalledDoor::of(board, id, node).ok()?;
    let after = board.with(removal).ok()?;
    if InstalledDoor::all(&after).iter().any(|door| door.folder == folder) || folder == node.home {
        return None;
    }
    let upkeep = super::without_upkeep(board, id).is_ok_and(|change| change.files().next().is_some());
    let naming: BTreeSet<_> =
        folder_users::batch_files_naming(&after, &folder).map(|file| file.dos_name()).collect();
    let mut sentence = format!("Its folder {} stays, with its players' data", board.display_path(&folder));
    if upkeep {
        sentence += ", and so does its upkeep";
    }
    if !naming.is_empty() {
        sentence += &format!(". It is still named in {}", Vec::from_iter(naming).join(", "));
    }
    Some((folder, sentence + "."))
}
