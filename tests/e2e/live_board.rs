//! A second process uploads while merges run.

#![cfg(unix)]

use std::process::{Command, Stdio};

use crate::scratch::Scratch;

const MERGES: usize = 200;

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
const DOOR: &str = r#"
n=0
while [ ! -e stop ] && [ $n -lt 30000 ]; do
    exec 3>>UPLOAD.DAT
    for _ in 1 2 3; do
        n=$((n + 1))
        printf '1What follows ' >&3
        sleep 0.002
        printf '%06d? %06d' $n $((n + 1)) >&3
        sleep 0.1
    done
done
echo $n
"#;

#[test]
#[ignore = "needs a POSIX shell, and about a minute"]
fn every_upload_made_during_hundreds_of_merges_is_kept_exactly_once() {
    let config = format!("{}Numbers{}", "\r\n".repeat(10), "\r\n".repeat(16));
    let settings = SETTINGS.replace("FIELDS", FIELDS);
    let board = Scratch::of(&[
        ("BSTRIV.CFG", config.as_bytes()),
        ("BSDATA.DAT", b""),
        ("UPLOAD.DAT", b""),
        (".doorwright/board.toml", settings.as_bytes()),
    ]);
    let door = Command::new("sh")
        .args(["-c", DOOR])
        .current_dir(board.root())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let merges: Vec<_> = (0..MERGES).map(|_| board.run(&["trivia", "merge", "."])).collect();
    board.write("stop", "");
    let uploaded: usize =
        String::from_utf8(door.wait_with_output().unwrap().stdout).unwrap().trim().parse().unwrap();
    merges.into_iter().for_each(|merge| drop(merge.ok()));
    board.run(&["trivia", "merge", "."]).ok();

    assert_eq!(board.text("UPLOAD.DAT"), "");
    let bank = board.read("BSDATA.DAT");
    let mut kept: Vec<_> = bank.chunks(28).map(String::from_utf8_lossy).collect();
    kept.sort();
    let expected: Vec<_> = (1..=uploaded).map(|n| format!("1What follows {n:06}? {:06}", n + 1)).collect();
    assert_eq!(kept, expected);
}
