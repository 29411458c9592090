//! Doors that write to a file which has been replaced under them, or by a record number that is out of date.

use std::os::unix::fs::FileExt;
use std::sync::Mutex;

use super::*;

const RECORD: u64 = 8;

impl Live {
    fn writer(&self) -> File {
        OpenOptions::new().write(true).open(self.path("T/UPLOAD.DAT")).unwrap()
    }

    fn save_uploads(&self, uploads: &'static str) {
        self.edited(with_uploads(AFTER, uploads)).save().unwrap();
    }
}

#[test]
fn a_record_begun_at_any_moment_of_a_save_and_ended_after_it_is_kept_whole() {
    let operations = operations_in_a_save();
    for (reopens, moment) in
        [false, true].into_iter().flat_map(|reopens| (0..operations).map(move |at| (reopens, at)))
    {
        let live = Live::new(BEFORE);
        let (path, door) = (live.path("T/UPLOAD.DAT"), Arc::new(Mutex::new(None)));
        let handle = door.clone();
        let begin = move |number| match number == moment {
            true => handle.lock().unwrap().insert(append_to(&path)).write_all(b"1la"),
            false => Ok(()),
        };
        let opened = live.hooked(AFTER, begin);
        OpenedBoard { disk: opened.disk.impatient(), ..opened }.save().unwrap();
        let mut door = if reopens { live.appender() } else { door.lock().unwrap().take().unwrap() };
        door.write_all(b"te?d ").unwrap();
        live.appender().write_all(b"1next?e ").unwrap();
        save::recover(&live.disk().impatient());
        let uploads = live.text("T/UPLOAD.DAT");
        let in_either_order = ["1two? c 1late?d 1next?e ", "1two? c 1next?e 1late?d "];
        assert!(in_either_order.contains(&uploads.as_str()), "{moment}: {uploads}");
    }
}

#[test]
fn a_record_that_stays_half_written_through_two_saves_is_completed_from_the_old_file() {
    let live = Live::new(BEFORE);
    let (mut opened, mut door) = (live.edited(AFTER), live.appender());
    door.write_all(b"1la").unwrap();
    door.set_modified(std::time::UNIX_EPOCH).unwrap();
    opened.save().unwrap();
    assert_eq!(live.text("T/UPLOAD.DAT"), "1two? c 1la");
    let opened = live.edited(with_uploads(AFTER, "1la"));
    OpenedBoard { disk: opened.disk.impatient(), ..opened }.save().unwrap();
    door.write_all(b"te?d ").unwrap();
    assert!(live.open().notes.concat().contains("Collected 1 question"));
    door.write_all(b"1more?e ").unwrap();
    live.open();
    assert_eq!(live.text("T/UPLOAD.DAT"), "1late?d 1more?e ");
}

#[test]
fn a_collected_upload_that_a_door_writes_over_is_added_again() {
    for (saved_between, expected) in
        [(None, "1two? c 1next?e 1late?d "), (Some("1late?d 1two? c "), "1next?e 1two? c 1late?d ")]
    {
        let live = Live::new(BEFORE);
        let mut first_door = live.appender();
        live.edited(AFTER).save().unwrap();
        first_door.write_all(b"1late?d ").unwrap();
        live.open();
        saved_between.into_iter().for_each(|uploads| live.save_uploads(uploads));
        let place = live.text("T/UPLOAD.DAT").find("1late").unwrap();
        live.writer().write_all_at(b"1next?e ", place as u64).unwrap();
        assert!(live.open().notes.concat().contains("Collected 1 question"));
        assert_eq!(live.open().notes, [""; 0]);
        assert_eq!(live.text("T/UPLOAD.DAT"), expected);
    }
}

#[test]
fn a_collected_upload_that_was_removed_on_purpose_stays_away() {
    let removals: [fn(&Live); 2] = [
        |live| live.save_uploads("1two? c 1next?e "),
        |live| fs::write(live.path("T/UPLOAD.DAT"), "").unwrap(),
    ];
    for remove in removals {
        let live = Live::new(BEFORE);
        let mut door = live.appender();
        live.edited(AFTER).save().unwrap();
        door.write_all(b"1late?d ").unwrap();
        live.open();
        remove(&live);
        live.open();
        assert!(!live.text("T/UPLOAD.DAT").contains("late"));
    }
}

#[test]
fn records_written_by_number_to_the_replaced_file_are_each_collected_once_and_holes_never() {
    let live = Live::new(BEFORE);
    let door = live.writer();
    live.edited(AFTER).save().unwrap();
    for (record, number) in [(b"1far? d ", 5), (b"1hole?e ", 3), (b"1over?f ", 5), (b"1back?g ", 0)] {
        door.write_all_at(record, number * RECORD).unwrap();
        assert!(live.open().notes.concat().contains("Collected 1 question"));
    }
    assert_eq!(live.open().notes, [""; 0]);
    assert_eq!(live.text("T/UPLOAD.DAT"), "1two? c 1far? d 1hole?e 1over?f 1back?g ");
}

#[test]
fn a_record_appended_to_the_bank_at_any_moment_of_a_save_or_after_it_is_kept_once() {
    for moment in 0..=operations_in_a_save() {
        let live = Live::new(BEFORE);
        let door = Arc::new(Mutex::new(Some(append_to(&live.path("T/BSDATA.DAT")))));
        let append =
            move || door.lock().unwrap().take().map_or(Ok(()), |mut door| door.write_all(b"1late?d "));
        let during = append.clone();
        live.hooked(AFTER, move |number| if number == moment { during() } else { Ok(()) }).save().unwrap();
        append().unwrap();
        live.open();
        let bank = live.text("T/BSDATA.DAT");
        let in_either_order = ["1old? a 1one? b 1late?d ", "1old? a 1late?d 1one? b "];
        assert!(in_either_order.contains(&bank.as_str()), "{moment}: {bank}");
    }
}
