//! Saves that fail, are killed, or meet a caller, at every one of their file operations.

#[cfg(unix)]
mod late_writes;
#[cfg(target_os = "linux")]
mod odd_disks;
#[cfg(windows)]
mod open_files;
mod whole_doors;

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

use super::drafts::{Draft, Drafts};
use super::*;
use crate::board::tests::with_tiny_layout;

const FILES: [&str; 5] = ["T/BSDATA.DAT", "T/UPLOAD.DAT", "SF.BAT", "NEW/NEW.BAT", "OLD.BAT"];
type Files = [Option<&'static str>; 5];
const BEFORE: Files = [Some("1old? a "), Some("1one? b 1two? c "), Some("was\r\n"), None, Some("REM\r\n")];
const AFTER: Files = [Some("1old? a 1one? b "), Some("1two? c "), Some("now\r\n"), Some("CLS\r\n"), None];

struct Live(TempDir);

impl Live {
    fn new(files: Files) -> Self {
        let live = Self(TempDir::new().unwrap());
        for (name, text) in FILES.into_iter().zip(files).filter_map(|(name, text)| Some((name, text?))) {
            fs::create_dir_all(live.path(name).parent().unwrap()).unwrap();
            fs::write(live.path(name), text).unwrap();
        }
        let board = Board::default();
        let settings = board.with(&with_tiny_layout(&board, "T")).unwrap().unsaved_versions().remove(0);
        fs::create_dir(live.path(".doorwright")).unwrap();
        fs::write(live.0.path().join(settings.path.as_path()), settings.after.unwrap().as_slice()).unwrap();
        live
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn disk(&self) -> Disk {
        Disk::at(self.0.path()).unwrap()
    }

    fn open(&self) -> OpenedBoard {
        OpenedBoard::open(self.0.path()).unwrap()
    }

    /// The board opened and edited to `files`, but not saved.
    fn edited(&self, files: Files) -> OpenedBoard {
        let edit = |change: Change, (name, text): (&str, Option<&str>)| {
            change.set(&BoardPath::new(name), text.map(|text| Arc::new(text.into())))
        };
        let mut opened = self.open();
        opened.apply(&FILES.into_iter().zip(files).fold(Change::new("Merged"), edit)).unwrap();
        opened
    }

    /// As `edited`, with `hook` called before each file operation, with its number.
    fn hooked(&self, files: Files, hook: impl Fn(usize) -> io::Result<()> + Send + 'static) -> OpenedBoard {
        let count = AtomicUsize::new(0);
        let disk = self.disk().hooked(move || hook(count.fetch_add(1, Ordering::SeqCst)));
        OpenedBoard { disk, ..self.edited(files) }
    }

    /// Brings back the version from before the last save, and saves that.
    fn restore(&self) -> OpenedBoard {
        let mut opened = self.open();
        let backup = backups(opened.board.root()).remove(0).unwrap();
        opened.apply(&backup.restorable(&[]).unwrap().change(&opened.board)).unwrap();
        opened.save().unwrap();
        opened
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn texts(&self) -> [Option<String>; 5] {
        FILES.map(|name| fs::read_to_string(self.path(name)).ok())
    }

    fn holds(&self, files: Files) -> bool {
        self.texts() == files.map(|text| text.map(String::from))
    }

    fn has_litter(&self) -> bool {
        let mut entries = walkdir::WalkDir::new(self.0.path()).into_iter().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().starts_with(".doorwright-"))
    }

    fn appender(&self) -> File {
        append_to(&self.path("T/UPLOAD.DAT"))
    }
}

fn with_uploads(mut files: Files, uploads: &'static str) -> Files {
    files[1] = Some(uploads);
    files
}

fn append_to(path: &Path) -> File {
    OpenOptions::new().append(true).open(path).unwrap()
}

fn operations_in_a_save() -> usize {
    let (live, seen) = (Live::new(BEFORE), Arc::new(AtomicUsize::new(0)));
    let counter = seen.clone();
    let count = move |number| {
        counter.store(number + 1, Ordering::SeqCst);
        Ok(())
    };
    live.hooked(AFTER, count).save().unwrap();
    assert!(live.holds(AFTER) && !live.has_litter());
    seen.load(Ordering::SeqCst)
}

fn full_disk_if(fails: bool) -> io::Result<()> {
    if fails { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
}

#[test]
fn a_save_that_fails_at_any_operation_leaves_the_board_as_it_was_and_keeps_the_edits() {
    for failing in 0..operations_in_a_save() {
        let live = Live::new(BEFORE);
        let mut opened = live.hooked(AFTER, move |number| full_disk_if(number == failing));
        if let Err(refusal) = opened.save() {
            assert!(refusal.to_string().contains("The disk is full"), "{failing}: {refusal}");
            assert!(live.holds(BEFORE) && !live.has_litter(), "{failing}: {:?}", live.texts());
            assert!(!live.path("NEW").exists());
            opened.save().unwrap();
        }
        assert!(live.holds(AFTER) && !live.has_litter(), "{failing}: {:?}", live.texts());
    }
}

#[test]
fn a_save_killed_at_any_operation_is_finished_or_undone_by_the_next_open() {
    for (from, to) in [(BEFORE, AFTER), (AFTER, BEFORE)] {
        for last in 0..operations_in_a_save() {
            let live = Live::new(from);
            let _ = live.hooked(to, move |number| full_disk_if(number >= last)).save();
            for (index, text) in live.texts().iter().enumerate() {
                assert!([from[index], to[index]].contains(&text.as_deref()), "{last}: {text:?} is not whole");
            }
            assert!((live.text(FILES[0]) + &live.text(FILES[1])).contains("one?"), "{last}: in neither file");
            let was_mixed = !live.holds(from) && !live.holds(to);
            let notes = live.open().notes;
            assert!((live.holds(from) || live.holds(to)) && !live.has_litter(), "{last}: {:?}", live.texts());
            assert!(!was_mixed || notes.concat().contains("interrupted"), "{last}: {notes:?}");
            assert_eq!(live.open().notes, [""; 0]);
        }
    }
}

#[test]
fn recovery_can_itself_be_killed_at_any_operation() {
    let killed_halfway = || {
        let live = Live::new(BEFORE);
        let watched = live.path("SF.BAT");
        let _ = live.hooked(AFTER, move |_| full_disk_if(fs::read(&watched)? == b"now\r\n")).save();
        live.appender().write_all(b"1late?d ").unwrap();
        live
    };
    for last in 0.. {
        let (live, count) = (killed_halfway(), AtomicUsize::new(0));
        let disk = live.disk().hooked(move || full_disk_if(count.fetch_add(1, Ordering::SeqCst) >= last));
        let finished = save::recover(&disk).concat().contains("has been undone");
        live.open();
        let expected = with_uploads(BEFORE, "1one? b 1two? c 1late?d ");
        assert!(live.holds(expected) && !live.has_litter(), "{last}: {:?}", live.texts());
        if finished {
            break;
        }
    }
}

#[test]
fn an_upload_at_any_moment_of_a_save_is_kept_once() {
    // Windows does not replace a file that is open.
    for through_old_handle in [false, cfg!(unix)] {
        for moment in 0..operations_in_a_save() {
            let live = Live::new(BEFORE);
            let (path, old) = (live.path("T/UPLOAD.DAT"), through_old_handle.then(|| live.appender()));
            let upload = move |number| match (number == moment, old.as_ref()) {
                (false, _) => Ok(()),
                (true, Some(mut old)) => old.write_all(b"1late?d "),
                (true, None) => append_to(&path).write_all(b"1late?d "),
            };
            live.hooked(AFTER, upload).save().unwrap();
            live.open();
            assert_eq!(live.text("T/UPLOAD.DAT"), "1two? c 1late?d ", "{moment}");
        }
    }
}

#[test]
fn two_doorwrights_never_undo_each_other() {
    let live = Live::new(BEFORE);
    let mut nightly = BEFORE;
    (nightly[0], nightly[1]) = (Some("1old? a 1one? b 1two? c "), Some(""));
    let mut window = live.edited(AFTER);
    live.edited(nightly).save().unwrap();
    window.save().unwrap();
    assert!(live.holds([nightly[0], nightly[1], AFTER[2], AFTER[3], AFTER[4]]), "{:?}", live.texts());
}

#[test]
fn a_clash_a_read_only_file_or_a_locked_one_stops_the_whole_save() {
    let check = |reason: &str, spoil: &dyn Fn(&Path) -> Option<File>| {
        let live = Live::new(BEFORE);
        let mut opened = live.edited(AFTER);
        let _held = spoil(&live.path("SF.BAT"));
        let before = live.texts();
        let refusal = opened.save().unwrap_err().to_string();
        assert!(refusal.starts_with("SF.BAT: ") && refusal.contains(reason), "{refusal}");
        assert_eq!(live.texts(), before);
    };
    check("Another program changed", &|path| fs::write(path, "theirs\r\n").ok().and(None));
    check("in use", &|path| File::open(path).ok().inspect(|file| file.lock().unwrap()));
    check("read-only", &|path| {
        let mut permissions = fs::metadata(path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).ok().and(None)
    });
}

#[cfg(unix)]
#[test]
fn permissions_and_links_survive_a_save() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let live = Live::new(BEFORE);
    fs::set_permissions(live.path("T/UPLOAD.DAT"), fs::Permissions::from_mode(0o620)).unwrap();
    fs::hard_link(live.path("T/BSDATA.DAT"), live.path("twin")).unwrap();
    fs::rename(live.path("SF.BAT"), live.path("real")).unwrap();
    symlink("real", live.path("SF.BAT")).unwrap();
    symlink("..", live.path("T/LOOP")).unwrap();
    live.edited(AFTER).save().unwrap();
    assert!(live.holds(AFTER) && live.path("SF.BAT").is_symlink());
    assert_eq!(Some(live.text("twin").as_str()), AFTER[0]);
    assert_eq!(fs::metadata(live.path("T/UPLOAD.DAT")).unwrap().permissions().mode() & 0o777, 0o620);
}

#[test]
fn restoring_a_merge_keeps_later_uploads() {
    let live = Live::new(BEFORE);
    live.edited(AFTER).save().unwrap();
    live.appender().write_all(b"1late?d ").unwrap();
    live.restore();
    assert!(live.holds(with_uploads(BEFORE, "1one? b 1two? c 1late?d ")));
}

#[test]
fn backups_past_the_limit_go_but_the_last_stays() {
    let live = Live::new(BEFORE);
    live.edited(AFTER).save().unwrap();
    let mut opened = live.edited(BEFORE);
    let limit = opened.board.change_settings("Limited", |settings| settings.backup_megabytes = 0);
    opened.apply(&limit.unwrap()).unwrap();
    opened.save().unwrap();
    assert_eq!(backups(opened.board.root()).iter().flatten().map(Backup::id).collect::<Vec<_>>(), ["2"]);
}

#[test]
fn a_journal_that_names_a_file_outside_the_board_writes_nothing() {
    let (live, outside) = (Live::new(BEFORE), TempDir::new().unwrap());
    let victim = outside.path().join("VICTIM");
    fs::write(&victim, "after").unwrap();
    let file = |path: &Path| serde_json::json!({"path": path, "existed": false, "exists": true});
    let files = [file(&victim), file(Path::new("NEVER"))];
    let manifest =
        serde_json::json!({"version": 1, "time": 0, "description": "", "automatic": false, "files": files});
    fs::create_dir_all(live.path(".doorwright/backups/1")).unwrap();
    let manifest = manifest.to_string();
    for (name, text) in [("replacing.json", &*manifest), ("0-after-VICTIM", "after"), ("1-after-NEVER", "")] {
        fs::write(live.path(".doorwright/backups/1").join(name), text).unwrap();
    }
    assert!(live.open().notes.concat().contains("outside the board"));
    assert!(victim.exists());
}

#[test]
fn unsaved_work_outlives_its_window_but_is_not_offered_while_that_is_open() {
    let (live, store) = (Live::new(BEFORE), TempDir::new().unwrap());
    let edited = live.edited(AFTER);
    let root = edited.board.root();
    let drafts = Drafts::new(store.path(), root).unwrap();
    drafts.set(SaveRequest::new(&edited.board, &edited.history));
    drafts.write().unwrap();
    assert!(Draft::find(store.path(), root).is_none());
    drop(drafts);
    let mut opened = live.open();
    opened.apply(&Draft::find(store.path(), root).unwrap().resume(&opened.board)).unwrap();
    opened.save().unwrap();
    assert!(live.holds(AFTER));
}

#[test]
fn a_closed_draft_is_not_offered_even_if_it_was_still_being_written() {
    let (live, store) = (Live::new(BEFORE), TempDir::new().unwrap());
    let edited = live.edited(AFTER);
    let drafts = Drafts::new(store.path(), edited.board.root()).unwrap();
    drafts.set(SaveRequest::new(&edited.board, &edited.history));
    drafts.close();
    drafts.write().unwrap();
    drop(drafts);
    assert_eq!(fs::read_dir(store.path()).unwrap().count(), 0);
}

#[test]
fn polling_alone_follows_edits_and_a_folder_that_goes_and_comes_back() {
    let live = Live::new(BEFORE);
    let mut opened = live.open();
    let mut bank = || {
        opened.scanner.poll();
        opened.catch_up();
        opened.board.bytes(&BoardPath::new("T/BSDATA.DAT")).map(|bytes| bytes.len())
    };
    append_to(&live.path("T/BSDATA.DAT")).write_all(b"1new? d ").unwrap();
    assert_eq!(bank(), Some(16));
    fs::rename(live.path("T"), live.path(".away")).unwrap();
    assert_eq!(bank(), None);
    fs::rename(live.path(".away"), live.path("T")).unwrap();
    assert_eq!(bank(), Some(16));
}
