//! A door uploads while merges run.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, sleep};
use std::time::Duration;

use crate::scratch::{Scratch, run};

const MERGES: usize = if cfg!(windows) { 25 } else { 200 };

const SETTINGS: &str = r#"
version = 1
[folders.".".questions_layout]
shape = "fixed"
fields = FIELDS
[folders.".".uploads_layout]
shape = "fixed"
fields = FIELDS
"#;

const FIELDS: &str = r#"[
    { role = "category", storage = "padded", width = 1 },
    { role = "question", storage = "padded", width = 21 },
    { role = "answer", storage = "padded", width = 6 },
]"#;

/// Writes each record in two halves, holding the file open over three records, until told to stop.
fn door(uploads: &Path, stop: &AtomicBool) -> usize {
    let mut uploaded = 0;
    while !stop.load(Ordering::SeqCst) {
        // Windows refuses to open a file at the instant that it is replaced.
        let Ok(mut file) = File::options().append(true).open(uploads) else { continue };
        for _ in 0..3 {
            uploaded += 1;
            file.write_all(b"1What follows ").unwrap();
            sleep(Duration::from_millis(2));
            file.write_all(format!("{uploaded:06}? {:06}", uploaded + 1).as_bytes()).unwrap();
            sleep(Duration::from_millis(100));
        }
        drop(file);
        sleep(Duration::from_millis(if cfg!(windows) { 150 } else { 0 }));
    }
    uploaded
}

#[test]
#[ignore = "needs about a minute"]
fn every_upload_made_during_many_merges_is_kept_exactly_once() {
    let config = format!("{}Numbers{}", "\r\n".repeat(10), "\r\n".repeat(16));
    let settings = SETTINGS.replace("FIELDS", FIELDS);
    let board = Scratch::of(&[
        ("BSTRIV.CFG", config.as_bytes()),
        ("BSDATA.DAT", b""),
        ("UPLOAD.DAT", b""),
        (".doorwright/board.toml", settings.as_bytes()),
    ]);
    let stop = AtomicBool::new(false);
    let (merges, uploaded) = thread::scope(|scope| {
        let door = scope.spawn(|| door(&board.path("UPLOAD.DAT"), &stop));
        let merges: Vec<_> = (0..MERGES).map(|_| run(&board, "trivia merge .")).collect();
        stop.store(true, Ordering::SeqCst);
        (merges, door.join().unwrap())
    });
    for merge in merges.into_iter().filter(|merge| !(cfg!(windows) && merge.err.contains("in use"))) {
        merge.ok();
    }
    run(&board, "trivia merge .").ok();

    assert_eq!(board.text("UPLOAD.DAT"), "");
    let bank = board.read("BSDATA.DAT");
    let mut kept: Vec<_> = bank.chunks(28).map(String::from_utf8_lossy).collect();
    kept.sort();
    let expected: Vec<_> = (1..=uploaded).map(|n| format!("1What follows {n:06}? {:06}", n + 1)).collect();
    assert_eq!(kept, expected);
}
