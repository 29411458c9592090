//! Replacing several files as one: all of them, or after any failure or crash, none.
//!
//! The old and new bytes go into a [`SaveRecord`], and each new file is staged beside its target. Only then
//! are the targets replaced, one by one. [`finish_or_undo`] looks at what landed, and finishes or undoes the save.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::files::Disk;
use super::late_uploads;
use super::replace::{self, Direction};
use super::save_record::{SaveRecord, SaveStage, next_number, numbered};
use super::stand_ins::StandIn;
use crate::board::merge::{Merger, slice};
use crate::board::{BoardPath, FileKind, FileMarks, FileVersions, Refusal, Settings};

/// What became of a save that did not run to its end.
enum Recovery {
    Finished,
    /// With the files that have been edited since, and so were left as they are.
    Undone(Vec<BoardPath>),
}

/// Writes `files`, whose `before` is what the disk was just seen to hold. Returns the backup's id.
pub(super) fn commit(
    disk: &Disk,
    settings: &Settings,
    description: &str,
    automatic: bool,
    mut files: Vec<FileVersions>,
    marks: &BTreeMap<BoardPath, FileMarks>,
) -> Result<String, Refusal> {
    let stand_in = |file: &FileVersions| StandIn::of(file, marks.get(&file.path));
    let stand_ins = files.iter().filter_map(stand_in).collect();
    files.retain(|file| stand_in(file).is_none());
    // Files that grow are written first, so that a question which moves is always in at least one of them.
    files.sort_by_key(|file| {
        let loses = file.after.is_none() || slice(&file.after).len() < slice(&file.before).len();
        (loses, FileKind::by_name(&file.path) == Some(FileKind::Uploads))
    });
    let backups = disk.own("backups");
    let mut record = SaveRecord::new(
        disk,
        backups.join(next_number(&backups).to_string()),
        description,
        automatic,
        &files,
        marks,
    );
    record.manifest.stand_ins = stand_ins;
    if let Err(refusal) = prepare(disk, settings, &record, &files) {
        // What this cannot clear away, the next open does.
        let _ = discard(disk, settings, &record);
        return Err(refusal);
    }
    let replaced = files.iter().enumerate().try_for_each(|(index, file)| {
        let staged = staged(disk, &record, index, &file.path);
        replace::run(disk, settings, file, marks.get(&file.path).copied(), &staged, Direction::Saving)
    });
    let Err(refusal) = replaced.and_then(|()| finish(disk, settings, &record)) else {
        return Ok(record.id());
    };
    match finish_or_undo(disk, settings, &record) {
        Ok(Recovery::Finished) => Ok(record.id()),
        Ok(Recovery::Undone(_)) => Err(refusal),
        Err(_) => Err(Refusal::new(format!(
            "{refusal} The save is half done. It will be finished or undone when you next save or open the board."
        ))),
    }
}

/// The folders of saves that were cut short.
pub(super) fn unfinished(disk: &Disk) -> Vec<PathBuf> {
    let folders = numbered(&disk.own("backups")).into_iter().map(|(_, folder)| folder);
    let has = |folder: &Path, stage: SaveStage| stage.manifest_in(folder).exists();
    let cut_short = |folder: &PathBuf| {
        !has(folder, SaveStage::Done)
            && (has(folder, SaveStage::Staging) || has(folder, SaveStage::Replacing))
    };
    folders.filter(cut_short).collect()
}

/// Finishes or undoes a save that was cut short, and says which.
pub(super) fn recover(disk: &Disk, settings: &Settings, folder: &Path) -> Result<String, Refusal> {
    if !SaveStage::Replacing.manifest_in(folder).exists() {
        match SaveRecord::read(folder, SaveStage::Staging) {
            Ok(record) => discard(disk, settings, &record)?,
            // Nothing is staged until the manifest is whole.
            Err(_) => disk.remove_folder(folder)?,
        }
        return Ok("An earlier save was interrupted and has been undone. It changed no file of the board."
            .to_owned());
    }
    let record = SaveRecord::read(folder, SaveStage::Replacing)?;
    let interrupted = format!("An earlier save ({}) was interrupted", record.manifest.description);
    Ok(match finish_or_undo(disk, settings, &record)? {
        Recovery::Finished => format!("{interrupted} and has now been finished."),
        Recovery::Undone(left) if left.is_empty() => format!("{interrupted} and has been undone."),
        Recovery::Undone(left) => {
            let names: Vec<_> = left.iter().map(BoardPath::to_string).collect();
            format!(
                "{interrupted} and has been undone, except in {}, which changed again afterwards. The \
                 previous version is in Backups.",
                names.join(" and ")
            )
        }
    })
}

fn prepare(
    disk: &Disk,
    settings: &Settings,
    record: &SaveRecord,
    files: &[FileVersions],
) -> Result<(), Refusal> {
    let marked = || files.iter().zip(record.manifest.files.iter().map(|item| item.marks));
    for (file, marks) in marked().filter(|(file, _)| file.before.is_some()) {
        replace::check(disk, settings, file, marks)?;
    }
    record.write(disk, files)?;
    for (index, (file, marks)) in marked().enumerate() {
        let staged = staged(disk, record, index, &file.path);
        stage(disk, file, marks, &staged)?;
        replace::check_staged(disk, settings, file, &staged)?;
    }
    record.advance(disk, SaveStage::Staging, SaveStage::Replacing)
}

/// Ends a save whose files are all in place.
fn finish(disk: &Disk, settings: &Settings, record: &SaveRecord) -> Result<(), Refusal> {
    let mut stand_ins = record.manifest.stand_ins.iter().filter(|it| disk.allows_writing(settings, &it.path));
    stand_ins.try_for_each(|stand_in| stand_in.carry_out(disk))?;
    for folder in
        record.manifest.deleted_folders.iter().rev().filter(|folder| disk.allows_writing(settings, folder))
    {
        // This fails for a folder in which a file has appeared meanwhile.
        let _ = fs::remove_dir(folder.under(disk.root()));
    }
    record.advance(disk, SaveStage::Replacing, SaveStage::Done)
}

fn staged(disk: &Disk, record: &SaveRecord, index: usize, path: &BoardPath) -> PathBuf {
    disk.real(path).with_file_name(format!(".doorwright-{}-{index}.tmp", record.id()))
}

fn stage(disk: &Disk, file: &FileVersions, marks: Option<FileMarks>, staged: &Path) -> Result<(), Refusal> {
    let Some(bytes) = &file.after else { return Ok(()) };
    if file.before.is_none() {
        disk.create_folder(staged.parent().unwrap_or(staged))?;
    }
    disk.remove(staged)?;
    disk.create(staged, bytes, Some(&disk.real(&file.path)))?;
    marks.map_or(Ok(()), |marks| disk.mark(staged, marks))
}

fn finish_or_undo(disk: &Disk, settings: &Settings, record: &SaveRecord) -> Result<Recovery, Refusal> {
    let files = record.files()?;
    if let Some(file) = files.iter().find(|file| !disk.allows_writing(settings, &file.path)) {
        return Err(Refusal::at(
            record.folder.display(),
            format!("It names {}, which is outside the board.", file.path),
        ));
    }
    late_uploads::release_unreplaced(disk)?;
    let mut touched = Vec::new();
    let mut complete = true;
    for (index, file) in files.iter().enumerate() {
        let on_disk = disk.read(&disk.real(&file.path))?;
        let still_there = file.after.is_none() && on_disk.is_some();
        let untouched =
            staged(disk, record, index, &file.path).exists() || on_disk == file.before || still_there;
        complete &= !untouched && replace::before_if_half_done(disk, settings, file, &on_disk).is_none();
        touched.extend((!untouched).then_some((index, file, on_disk)));
    }
    if complete {
        finish(disk, settings, record)?;
        return Ok(Recovery::Finished);
    }
    let mut left = Vec::new();
    for (index, file, on_disk) in touched.into_iter().rev() {
        let restored = match replace::before_if_half_done(disk, settings, file, &on_disk) {
            Some(before) => Ok(Some(before)),
            None => Merger::of(&file.path, settings).merge(&file.after, &file.before, &on_disk),
        };
        let Ok(restored) = restored else {
            left.push(file.path.clone());
            continue;
        };
        // This needs another name, because a staged file under the usual one means "never replaced".
        let staged = staged(disk, record, index, &file.path).with_extension("old");
        let back = FileVersions { path: file.path.clone(), before: on_disk, after: restored };
        let marks = record.manifest.files.get(index).and_then(|item| item.marks_before);
        stage(disk, &back, marks, &staged)?;
        replace::run(disk, settings, &back, marks, &staged, Direction::Undoing)?;
    }
    if left.is_empty() {
        record.advance(disk, SaveStage::Replacing, SaveStage::Staging)?;
        discard(disk, settings, record)?;
    } else {
        record.advance(disk, SaveStage::Replacing, SaveStage::Done)?;
        remove_staged(disk, settings, record)?;
    }
    Ok(Recovery::Undone(left))
}

fn discard(disk: &Disk, settings: &Settings, record: &SaveRecord) -> Result<(), Refusal> {
    remove_staged(disk, settings, record)?;
    disk.remove_folder(&record.folder)
}

fn remove_staged(disk: &Disk, settings: &Settings, record: &SaveRecord) -> Result<(), Refusal> {
    for (index, item) in record.manifest.files.iter().enumerate() {
        if disk.allows_writing(settings, &item.path) {
            let staged = staged(disk, record, index, &item.path);
            ["old", "link"].into_iter().try_for_each(|ending| disk.remove(&staged.with_extension(ending)))?;
            disk.remove(&staged)?;
            // Only an empty folder goes.
            staged.ancestors().skip(1).take(item.new_folders).for_each(|folder| drop(fs::remove_dir(folder)));
        }
    }
    Ok(())
}
