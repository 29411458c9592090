//! Saving on Windows while a door has a file open.

use std::os::windows::fs::OpenOptionsExt;

use super::*;

impl Live {
    /// Opens a file as a C or DOS program does: others may read and write it, but not replace it.
    fn open_as_door(&self, name: &str) -> File {
        const SHARE_READ_AND_WRITE: u32 = 3;
        OpenOptions::new()
            .read(true)
            .append(true)
            .share_mode(SHARE_READ_AND_WRITE)
            .open(self.path(name))
            .unwrap()
    }
}

#[test]
fn a_merge_adds_to_a_bank_that_is_open_and_a_kill_at_any_operation_is_put_right() {
    for last in 0.. {
        let live = Live::new(BEFORE);
        let _door = live.open_as_door("T/BSDATA.DAT");
        let saved = live.hooked(AFTER, move |number| full_disk_if(number >= last)).save();
        assert!((live.text(FILES[0]) + &live.text(FILES[1])).contains("one?"), "{last}: in neither file");
        live.open();
        assert!(live.holds(AFTER) || (saved.is_err() && live.holds(BEFORE)), "{last}: {:?}", live.texts());
        assert!(!live.has_litter());
        if saved.is_ok() {
            break;
        }
    }
}

#[test]
fn any_other_change_to_an_open_file_says_that_it_is_in_use_and_keeps_the_edits() {
    for (from, to, name) in
        [(BEFORE, AFTER, "T/UPLOAD.DAT"), (BEFORE, AFTER, "SF.BAT"), (AFTER, BEFORE, "T/BSDATA.DAT")]
    {
        let live = Live::new(from);
        let (mut opened, door) = (live.edited(to), live.open_as_door(name));
        let refusal = opened.save().unwrap_err().to_string();
        assert!(refusal.starts_with(&format!("{name}: The file is in use")), "{refusal}");
        assert!(live.holds(from) && !live.has_litter());
        drop(door);
        opened.save().unwrap();
        assert!(live.holds(to));
    }
}

#[test]
fn an_upload_through_a_file_opened_at_any_moment_of_a_save_is_kept_once() {
    for moment in 0..operations_in_a_save() {
        let live = Live::new(BEFORE);
        let (path, door) = (live.path("T/UPLOAD.DAT"), Arc::new(std::sync::OnceLock::new()));
        let opener = door.clone();
        let mut opened = live.hooked(AFTER, move |number| {
            if number == moment {
                opener.get_or_init(|| std::sync::Mutex::new(Some(append_to(&path))));
            }
            Ok(())
        });
        let _ = opened.save();
        let door = door.get().and_then(|door| door.lock().unwrap().take());
        door.unwrap_or_else(|| live.appender()).write_all(b"1late?d ").unwrap();
        opened.save().unwrap();
        live.open();
        assert!(live.holds(with_uploads(AFTER, "1two? c 1late?d ")), "{moment}: {:?}", live.texts());
    }
}
