//! Bringing late questions into their live files, each exactly once.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use doorwright_formats::trivia::questions::{Layout, QuestionFile};

use super::records::{self, AddedUpload};
use super::{ReplacedFile, ReplacementNote, last_note, replaced};
use crate::board::disk::files::{Disk, LARGEST_FILE};
use crate::board::disk::read::read_limited;
use crate::board::disk::transaction;
use crate::board::merge::slice;
use crate::board::{BoardPath, FileVersions, Refusal, Settings};
use crate::words::count;

/// Whether [`collect`] may have work. It writes nothing.
pub(in crate::board::disk) fn is_waiting(disk: &Disk, settings: &Settings) -> bool {
    replaced(disk).any(|replaced| replaced.has_changed()) || !with_overwritten(disk, settings).is_empty()
}

/// Moves late questions into their live files, and says so.
pub(in crate::board::disk) fn collect(disk: &Disk, settings: &Settings) -> Result<Option<String>, Refusal> {
    let mut collected = 0;
    // Collecting replaces the live file in turn; what arrives meanwhile waits for the next time.
    for replaced in replaced(disk).filter(ReplacedFile::has_changed).collect::<Vec<_>>() {
        collected += collect_from(disk, settings, &replaced)?;
    }
    for note in with_overwritten(disk, settings) {
        collected += add_again(disk, settings, &note)?;
    }
    Ok((collected > 0)
        .then(|| format!("Collected {} that callers uploaded during a save.", count(collected, "question"))))
}

/// The layout of a note's file. A note comes from the board's folder, so its path is checked.
fn layout_of<'a>(disk: &Disk, settings: &'a Settings, note: &ReplacementNote) -> Option<&'a Layout> {
    settings.layout_of(&note.path).filter(|_| disk.allows_writing(settings, &note.path))
}

/// For each file in which a door has overwritten an upload that Doorwright added, its latest note.
fn with_overwritten(disk: &Disk, settings: &Settings) -> Vec<ReplacementNote> {
    let last_notes: BTreeMap<_, _> = replaced(disk).map(|held| (held.note.path.clone(), held.note)).collect();
    let has_overwritten = |note: &ReplacementNote| {
        let layout = layout_of(disk, settings, note).filter(|_| !note.added.is_empty())?;
        let live = read_limited(&disk.real(&note.path), LARGEST_FILE).ok()?;
        Some(!AddedUpload::overwritten(&note.added, &QuestionFile::parse(&live, layout)).is_empty())
    };
    last_notes.into_values().filter(|note| has_overwritten(note) == Some(true)).collect()
}

fn add_again(disk: &Disk, settings: &Settings, note: &ReplacementNote) -> Result<usize, Refusal> {
    let Some(layout) = layout_of(disk, settings, note) else { return Ok(0) };
    let live = disk.read_whole_records(&disk.real(&note.path), layout)?;
    let overwritten = AddedUpload::overwritten(&note.added, &QuestionFile::parse(slice(&live), layout));
    let Some(mended) = records::append(layout, slice(&live), &overwritten) else { return Ok(0) };
    let uploads = FileVersions { path: note.path.clone(), before: live, after: Some(Arc::new(mended)) };
    commit(disk, settings, vec![uploads]).map(|()| overwritten.len())
}

fn collect_from(disk: &Disk, settings: &Settings, replaced: &ReplacedFile) -> Result<usize, Refusal> {
    let note = &replaced.note;
    let Some(layout) = layout_of(disk, settings, note) else { return Ok(0) };
    // The live file first: if the door has moved on to it, it has finished with the held one.
    let live = disk.read_whole_records(&disk.real(&note.path), layout)?;
    let (held, seen) = (disk.read(&replaced.file)?, disk.read(&replaced.seen)?);
    let seam = last_note(disk, &note.path).map_or(0, |last| last.written);
    let (joined, taken) = records::join(layout, slice(&held), note.taken, slice(&live), seam)
        .unwrap_or_else(|| (slice(&live).to_vec(), note.taken));
    let rewritten = records::rewritten(layout, slice(&seen), slice(&held));
    let Some(joined) = records::append(layout, &joined, &rewritten) else { return Ok(0) };
    let questions_in = |bytes: &[u8]| records::written(&QuestionFile::parse(bytes, layout)).count();
    let gained = questions_in(&joined).saturating_sub(questions_in(slice(&live)));

    let own_file = |host: &Path, before, after| FileVersions {
        path: BoardPath::from_host(disk.root(), host),
        before,
        after: Some(Arc::new(after)),
    };
    let new_note = ReplacementNote { taken, ..note.clone() }.to_bytes();
    let mut files = vec![own_file(&replaced.note_path, disk.read(&replaced.note_path)?, new_note)];
    if joined != slice(&live) {
        files.push(FileVersions { path: note.path.clone(), before: live, after: Some(Arc::new(joined)) });
    }
    if seen.is_some() {
        files.push(own_file(&replaced.seen, seen, slice(&held).iter().take(taken).copied().collect()));
    }
    commit(disk, settings, files).map(|()| gained)
}

fn commit(disk: &Disk, settings: &Settings, mut files: Vec<FileVersions>) -> Result<(), Refusal> {
    files.retain(|file| file.before != file.after);
    if files.is_empty() {
        return Ok(());
    }
    let id = transaction::commit(disk, settings, "Collected late uploads", true, files, &BTreeMap::new())?;
    // Nothing was taken away, so there is nothing to restore.
    disk.remove_folder(&disk.own("backups").join(id))
}
