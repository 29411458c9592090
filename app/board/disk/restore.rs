//! Taking back one save, without taking back what players and other programs have done since.

use std::collections::{BTreeMap, BTreeSet};

use doorwright_formats::spitfire::menu::{Menu, MenuLine};

use super::backups::Backup;
use super::save_record::Manifest;
use super::whole_files::read_whole;
use crate::board::change::WholeFile;
use crate::board::kind::{has_menu_and_batch, is_door_file};
use crate::board::merge::{Merger, is_menu_with_same_letters, lines, slice};
use crate::board::{
    Board, BoardPath, Bytes, Change, FileKind, FileVersions, Keep, Refusal, Settings, is_text,
};

/// The files that restoring one save puts back.
pub struct Restorable {
    id: String,
    manifest: Manifest,
    /// The files of the save itself, without `partners`.
    pub own: Vec<FileVersions>,
    partners: Vec<FileVersions>,
    /// What the last of the later saves left in a file. Whatever differs from that is somebody else's work.
    last_saved: BTreeMap<BoardPath, Option<Bytes>>,
    /// What the disk holds for `own`. The board may never have read some, such as a door's programs.
    on_disk: Vec<WholeFile>,
    /// The settings as they were before each later save that changed them together with one of `own`, oldest first.
    settings_before: Vec<(BoardPath, Settings)>,
}

impl Backup {
    /// Reads what [`Restorable::change`] needs. A menu and its SF.BAT must be restored together. If this save
    /// has only one of them, the other comes from the first `later` save that changed both. `later` is newest first.
    pub fn restorable(&self, later: &[Self]) -> Result<Restorable, Refusal> {
        let (own, mut partners) = (self.record.files()?, Vec::<FileVersions>::new());
        for backup in later.iter().rev() {
            let is_held = |path: &BoardPath| own.iter().chain(&partners).any(|file| file.path == *path);
            let is_brought = |path: &BoardPath| {
                !is_held(path)
                    && is_door_file(path)
                    && backup.paths().any(|other| are_partners(path, other) && is_held(other))
            };
            if backup.paths().any(is_brought) {
                let brought: Vec<_> =
                    backup.record.files()?.into_iter().filter(|file| is_brought(&file.path)).collect();
                partners.extend(brought);
            }
        }
        let mut last_saved = BTreeMap::new();
        let paths: BTreeSet<_> = own.iter().chain(&partners).map(|file| &file.path).collect();
        for backup in later {
            for (index, path) in backup.paths().enumerate() {
                if paths.contains(path) && !last_saved.contains_key(path) {
                    last_saved.extend(backup.record.file(index).ok().map(|file| (file.path, file.after)));
                }
            }
        }
        let read = |file: &FileVersions| {
            let mut whole = read_whole(&self.root, &file.path).ok()?;
            // Most are as the save left them, and need not be in memory twice.
            whole.bytes = file.after.clone().filter(|after| *after == whole.bytes).unwrap_or(whole.bytes);
            Some(whole)
        };
        let on_disk = own.iter().filter_map(read).collect();
        let settings_before = |backup: &Self| {
            let shared = backup.paths().find(|path| paths.contains(path) && **path != Settings::path())?;
            let settings =
                backup.record.file(backup.paths().position(|path| *path == Settings::path())?).ok()?;
            Some((shared.clone(), Settings::parse(&settings.before?).ok()?))
        };
        Ok(Restorable {
            settings_before: later.iter().rev().filter_map(settings_before).collect(),
            id: self.id(),
            manifest: self.record.manifest.clone(),
            own,
            partners,
            last_saved,
            on_disk,
        })
    }
}

fn are_partners(one: &BoardPath, other: &BoardPath) -> bool {
    one.parent() == other.parent() && has_menu_and_batch([one, other].into_iter())
}

/// The menu `old`, in which each door that was edited between `saved` and `edited` has its edited line.
fn menu_with_edited_doors(old: &[u8], saved: &[u8], edited: &[u8]) -> Vec<u8> {
    let [old_menu, saved_menu, edited_menu] = [old, saved, edited].map(Menu::parse);
    let text_of = |bytes: &[u8], door: &MenuLine| {
        let line = *lines(bytes).get(door.line.checked_sub(1)?)?;
        Some(line.split(|byte| b"\r\n\x1A".contains(byte)).next()?.to_vec())
    };
    let mut result: Vec<_> = lines(old).into_iter().map(<[u8]>::to_vec).collect();
    let mut carry = |was: &MenuLine, is: &MenuLine| {
        let text = text_of(edited, is).filter(|text| Some(text) != text_of(saved, was).as_ref())?;
        let door = match old_menu.has_letters_of(&saved_menu) {
            true => old_menu.door(was.letter),
            false => old_menu.doors().iter().find(|door| door.title == was.title),
        }?;
        let length = text_of(old, door)?.len();
        result.get_mut(door.line - 1)?.splice(..length, text);
        Some(())
    };
    for (was, is) in saved_menu.doors().iter().zip(edited_menu.doors()) {
        carry(was, is);
    }
    result.concat()
}

impl Restorable {
    /// Puts back the files as they were before the save, with what others have changed in them since.
    pub fn change(&self, board: &Board) -> Change {
        let (id, description) = (&self.id, &self.manifest.description);
        let start = Change::new(format!("Took back save {id} ({description})")).restoring();
        let mut change = start.knowing(self.on_disk.iter().cloned());
        let board = &board.with(&change).unwrap_or_else(|_| board.clone());
        for (file, item) in self.own.iter().zip(&self.manifest.files) {
            let (bytes, warning) = self.restored(board, file, item.marks.is_some());
            let marks =
                item.marks_before.or(item.marks.map(|_| Default::default())).filter(|_| bytes == file.before);
            change = change.set(&file.path, bytes).marked(&file.path, marks);
            change = warning.into_iter().fold(change, Change::warn);
        }
        change =
            self.manifest.stand_ins.iter().fold(change, |change, stand_in| change.and(stand_in.reversed()));
        change = self.with_forgotten_doors(board, change);
        let layouts = |board: &Board| board.settings().layouts().count();
        if board.with(&change).is_ok_and(|restored| layouts(&restored) < layouts(board)) {
            change = change.warn("The question files become read-only until you confirm their layout again.");
        }
        self.partners.iter().fold(change, |change, file| {
            let reason =
                format!("{} is restored too, because the door menu and SF.BAT must match.", file.path);
            change.set(&file.path, self.restored(board, file, false).0).warn(reason)
        })
    }

    /// A list that goes back may again have a door that is launched, or closed, as a later save has since forgotten.
    fn with_forgotten_doors(&self, board: &Board, change: Change) -> Change {
        let Ok(restored) = board.with(&change) else { return change };
        let recall = |settings: &mut Settings| {
            for (_, old) in
                self.settings_before.iter().filter(|(list, _)| restored.current(list) != board.current(list))
            {
                settings.recall_doors(old);
            }
        };
        change.and(restored.change_settings("", recall).unwrap_or_default())
    }

    /// One file's bytes, and what to say of them. It `came_whole` if an install wrote it or an uninstall deleted it.
    fn restored(
        &self,
        board: &Board,
        file: &FileVersions,
        came_whole: bool,
    ) -> (Option<Bytes>, Option<String>) {
        let (FileVersions { path, before, after }, id) = (file, &self.id);
        let (current, merger) = (board.current(path), board.merger(path));
        let is_list = matches!(merger, Merger::Records(_) | Merger::List | Merger::Settings);
        if let Some(merged) = is_list.then(|| merger.merge(after, before, &current).ok()).flatten() {
            return (merged, None);
        } else if current.is_none() || current == *after || current == *before {
            return (before.clone(), None);
        }
        let last_saved = self.last_saved_of(file);
        let stays = format!("{path} has been changed since save {id}, so it stays as it is.");
        let keeps_part = format!("{path} keeps what was changed in it after save {id}.");
        let later_too = format!(
            "{path} was also changed after save {id}. Restoring it takes back those later changes too."
        );
        let is_data = FileKind::by_name(path).is_none() && !current.iter().all(|bytes| is_text(bytes));
        let is_others_work = *last_saved != board.saved_bytes(path).cloned();
        if matches!(merger, Merger::Records(_)) && before.is_some() {
            (merger.settle(after, before, &current, Keep::Disk), Some(keeps_part))
        } else if board.fault(path).is_some() {
            (before.clone(), Some(later_too))
        } else if before.is_none() && !is_door_file(path) || is_others_work && (came_whole || is_data) {
            (current, Some(stays))
        } else if !is_others_work || self.must_go_back_whole(board, file) {
            (before.clone(), Some(later_too))
        } else {
            let merged = match merger.merge(last_saved, before, &current) {
                Ok(merged) => merged,
                Err(_) if is_menu_with_same_letters(path, &[last_saved, &current]) => {
                    Some(menu_with_edited_doors(slice(before), slice(last_saved), slice(&current)).into())
                }
                Err(_) => merger.settle(last_saved, before, &current, Keep::Disk),
            };
            (merged, Some(if last_saved == after { keeps_part } else { later_too }))
        }
    }

    /// Says which menu or SF.BAT would lose somebody else's edit, if one would. The sysop must agree to that first.
    pub fn lost_outside_edit(&self, board: &Board) -> Option<String> {
        let loses_edit = |file: &&FileVersions| {
            let (path, current) = (&file.path, board.current(&file.path));
            let is_others_work = *self.last_saved_of(file) != board.saved_bytes(path).cloned();
            let is_edited = current.is_some() && current != file.after && current != file.before;
            is_others_work && is_edited && board.fault(path).is_none() && self.must_go_back_whole(board, file)
        };
        let path = &self.own.iter().chain(&self.partners).find(loses_edit)?.path;
        Some(format!("{path} has been edited outside Doorwright, and restoring cannot keep that edit."))
    }

    fn last_saved_of<'a>(&'a self, file: &'a FileVersions) -> &'a Option<Bytes> {
        self.last_saved.get(&file.path).unwrap_or(&file.after)
    }

    /// Whether an outside edit cannot be merged into a menu or SF.BAT. Half of an edit could cross two doors.
    fn must_go_back_whole(&self, board: &Board, file: &FileVersions) -> bool {
        let (path, last_saved, current) = (&file.path, self.last_saved_of(file), board.current(&file.path));
        let clashes = || {
            board.merger(path).merge(last_saved, &file.before, &current).is_err()
                && !is_menu_with_same_letters(path, &[last_saved, &current])
        };
        is_door_file(path) && (self.has_others_menu(board, path) || clashes())
    }

    /// Whether somebody else has changed the letters of the menu beside `path`, while both it and its SF.BAT are to go back.
    fn has_others_menu(&self, board: &Board, path: &BoardPath) -> bool {
        let beside: Vec<_> = self
            .own
            .iter()
            .chain(&self.partners)
            .filter(|file| file.path.parent() == path.parent())
            .collect();
        let is_changed_menu = |file: &&FileVersions| {
            let last_saved = self.last_saved_of(file);
            FileKind::by_name(&file.path) == Some(FileKind::DoorMenu)
                && !is_menu_with_same_letters(&file.path, &[last_saved, &board.current(&file.path)])
        };
        has_menu_and_batch(beside.iter().map(|file| &file.path)) && beside.iter().any(is_changed_menu)
    }
}
