//! `hints convert`, `hints compile`, and the hint and Nibbles previews.

use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::scratch::{Ran, Scratch, run, shared};

const SOURCE: &[u8] =
    b"; Caf\x82 Quest\r\nTOPIC 1 Caf\x82\r\n  QUESTION 1 Why?\r\n    ANSWER 1 One\r\n             two.\r\n    ANSWER 2 Three.\r\n";

/// Writes "HNT" and then the file named on its command line, as HINTS.HNT.
const STAND_IN_MAKEHINT: &str = "
        org 100h
        mov bl, [80h]
        xor bh, bh
        mov byte [81h + bx], 0
        mov dx, 82h
        mov ax, 3D00h
        int 21h
        mov bx, ax
        mov dx, text
        mov cx, 4000h
        mov ah, 3Fh
        int 21h
        push ax
        mov dx, name
        xor cx, cx
        mov ah, 3Ch
        int 21h
        mov bx, ax
        pop cx
        add cx, 3
        mov dx, mark
        mov ah, 40h
        int 21h
        mov ah, 3Eh
        int 21h
        ret
name:   db 'HINTS.HNT', 0
mark:   db 'HNT'
text:
";

pub fn assemble_makehint(scratch: &Scratch, path: &str) {
    scratch.write("stand-in.asm", STAND_IN_MAKEHINT);
    Ran::of(Command::new("nasm").current_dir(scratch.root()).args(["stand-in.asm", "-o", path])).ok();
}

fn converted(scratch: &Scratch, file: &str, to: &str) -> Vec<u8> {
    let output = scratch.command().args(["hints", "convert", file, "--to", to]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

#[test]
fn a_source_converts_to_json_and_back() {
    let scratch = Scratch::of(&[("A.TXT", SOURCE)]);
    let expected =
        json!([{ "title": "Café", "questions": [{ "text": "Why?", "answers": ["One\ntwo.", "Three."] }] }]);
    assert_eq!(run(&scratch, "hints convert A.TXT --to json").ok().json(), expected);
    assert_eq!(converted(&scratch, "A.TXT", "txt"), SOURCE);
    scratch.write("a.json", converted(&scratch, "A.TXT", "json"));
    scratch.write("B.TXT", converted(&scratch, "a.json", "txt"));
    assert_eq!(run(&scratch, "hints convert B.TXT --to json").ok().json(), expected);
}

#[test]
fn uhs_export_says_what_changed_and_imports_again() {
    let scratch = Scratch::of(&[("A.TXT", SOURCE)]);
    let exported = run(&scratch, "hints convert A.TXT --to uhs").ok();
    assert!(
        exported.err.contains("Topic 1 is now \"Cafe\"") && !exported.out.contains("Three"),
        "{exported:?}"
    );
    scratch.write("A.UHS", exported.out);
    assert_eq!(
        run(&scratch, "hints convert A.UHS --to txt").ok().out,
        "; Cafe Quest\r\n; A hint source for POPHINT.\r\nTOPIC 1 Cafe\r\n  QUESTION 1 Why?\r\n    ANSWER 1 One two.\r\n    ANSWER 2 Three.\r\n"
    );
}

#[test]
fn what_cannot_be_converted_whole_is_refused_with_the_cause() {
    for (name, bytes, cause) in [
        ("README.TXT", b"Some topics are covered here.".as_slice(), "README.TXT: There are no hints"),
        ("A.HNT", b"\x01\x02", "unpublished"),
        ("A.TXT", b"TOPIC 1 T\nANSWER 1 Lost\n", "A.TXT: Line 2: This answer has no question"),
        ("A.UHS", b"UHS\nT\n5\n5\n** END OF 88A FORMAT **\n", "later version"),
        ("A.JSON", b"[{\"title\": 1}]", "line 1 column"),
    ] {
        Scratch::of(&[(name, bytes)]).run(&["hints", "convert", name, "--to", "html"]).refused(cause);
    }
}

#[test]
fn the_popup_and_nibbles_play_from_the_command_line() {
    let scratch = Scratch::sample();
    let screen = run(&scratch, "preview . hints --keys <Alt-H><Enter><Enter><PgDn>").ok().out;
    assert!(screen.contains("Gulls like shiny things") && !screen.contains("bollard"), "{screen}");
    let bare = Scratch::of(&[("A.TXT", SOURCE)]);
    run(&bare, "preview . nibbles --keys 9<Enter><F4>").ok().prints("Score 137").prints("Level 2 of 7");
}

#[test]
fn the_doctor_says_when_a_compiled_file_is_older_than_its_source() {
    let scratch = Scratch::of(&[("A.TXT", SOURCE), ("a.hnt", b"old")]);
    assert!(!run(&scratch, "check .").out.contains("hint-stale"));
    let compiled = std::fs::File::options().write(true).open(scratch.path("a.hnt")).unwrap();
    compiled.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    run(&scratch, "check .").prints("a.hnt is older than this source");
}

#[test]
fn compiling_needs_makehint_and_a_source_without_errors() {
    let scratch = Scratch::of(&[("A.TXT", b"TOPIC 1 Empty\r\n")]);
    run(&scratch, "hints compile A.TXT").refused("MAKEHINT.EXE was not found");
    scratch.write("makehint.exe", b"\xC3");
    run(&scratch, "hints compile A.TXT").refused("A.TXT line 1: This topic has no question");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn compiling_keeps_what_makehint_wrote_and_never_a_failure() {
    let scratch = Scratch::of(&[("h/a&b.txt", SOURCE)]);
    assemble_makehint(&scratch, "h/MakeHint.exe");
    scratch.write("h/a&b.hnt", "the only copy");
    for _ in 0..2 {
        run(&scratch, "hints compile h/a&b.txt").ok();
        assert_eq!(scratch.text("h/a&b.HN~"), "the only copy");
    }
    let expected = [b"HNT", SOURCE].concat();
    assert_eq!(scratch.read("h/a&b.hnt"), expected);
    scratch.write("h/MakeHint.exe", b"\xC3");
    run(&scratch, "hints compile h/a&b.txt").refused("MAKEHINT wrote no .HNT file");
    assert_eq!(scratch.read("h/a&b.hnt"), expected);
}

/// Opens the page in a frame as wide as a small phone, and notes what can be read after each tap.
const PHONE: &str = r#"<iframe style="width: 320px; height: 640px" srcdoc="PAGE" onload="
    const page = this.contentDocument;
    const visible = kind => [...page.querySelectorAll(kind)].filter(part => part.checkVisibility());
    const seen = [];
    for (const tap of page.querySelectorAll('summary')) {
        tap.click();
        seen.push(visible('.answer summary').length + ':' + visible('.answer p').map(p => p.textContent[0]).join(''));
    }
    const fits = page.documentElement.scrollWidth <= 320;
    document.body.textContent = 'RESULT ' + [seen.join(' '), fits, page.querySelectorAll('img, script, b').length].join(' ');
"></iframe>"#;

#[test]
#[ignore = "needs chromium"]
fn the_web_page_reveals_one_answer_at_a_time_on_a_phone() {
    let long = "W".repeat(200);
    let source = format!(
        "TOPIC 1 <b>T\nQUESTION 1 Q\nANSWER 1 <img src=x><script>1</script>\nANSWER 2 {long}\nANSWER 3 &amp;\n"
    );
    let scratch = Scratch::of(&[("A.TXT", source.as_bytes())]);
    let page = String::from_utf8(converted(&scratch, "A.TXT", "html")).unwrap();
    scratch.write("phone.html", PHONE.replace("PAGE", &page.replace('&', "&amp;").replace('"', "&quot;")));
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&scratch.root().metadata().unwrap()) == 0 {
        // Chromium will not start as root with its sandbox on.
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", scratch.path("profile").display()));
    let dom = String::from_utf8(chromium.arg(scratch.path("phone.html")).output().unwrap().stdout).unwrap();
    assert!(dom.contains("RESULT 0: 1: 2:&lt; 3:&lt;W 3:&lt;W&amp; true 0"), "{dom}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_manuals_example_reads_the_same_with_its_cut_line() {
    let read = |file: &str| {
        Scratch::of(&[]).run(&["hints", "convert", shared(file).to_str().unwrap(), "--to", "json"]).ok()
    };
    let (clean, worn) = (read("boards/manuals/HINTS/LGOP.TXT"), read("boards/as-found/hints/lgop.txt"));
    let topics: Vec<doorwright_formats::hints::Topic> = serde_json::from_value(clean.json()).unwrap();
    let answers: Vec<_> =
        topics.iter().flat_map(|topic| &topic.questions).map(|question| question.answers.len()).collect();
    assert_eq!((topics.len(), answers.len(), answers.iter().sum()), (3, 6, 18));
    assert!(clean.err.is_empty() && worn.err.contains("Line 20") && worn.out == clean.out);
    assert!(!doorwright_formats::hints::is_hint_source(
        &std::fs::read(shared("manuals/pophint-2.0.txt")).unwrap()
    ));
}

#[test]
#[ignore = "needs ../shared"]
fn the_shared_walkthrough_converts_to_four_topics_without_its_marks() {
    let scratch = Scratch::copy_of(&shared("cases/hints"));
    let ran = run(&scratch, "hints convert walkthrough.txt --to json").ok();
    assert!(ran.err.contains("walkthrough of 4 topics"), "{ran:#?}");
    let topics = ran.json();
    assert_eq!(topics[1]["questions"][0]["text"], "How do I get past the troll?");
    assert_eq!(topics[2]["questions"][0]["answers"][1], "Press the yellow button.");
    assert_eq!(topics[3]["questions"][0]["answers"].as_array().unwrap().len(), 1);
}

#[test]
fn a_walkthrough_keeps_its_accents_and_every_line_but_loses_colour_codes() {
    let text =
        "# Moor hints\n\nWritten by Kit\n\nPART ONE\n\nTHE BOG\n\nWhy?\n\x1B[32m- The cafe\u{301}.\x1B[0m\n";
    let scratch = Scratch::of(&[("moor.txt", text.as_bytes())]);
    let ran = run(&scratch, "hints convert moor.txt --to json").ok();
    assert!(ran.err.contains("“PART ONE” is left out"), "{ran:#?}");
    assert_eq!(
        ran.json(),
        json!([{ "title": "THE BOG", "questions": [{ "text": "Why?", "answers": ["The café."] }] }])
    );
    let source = doorwright_formats::dos::cp437::decode(&converted(&scratch, "moor.txt", "txt"));
    assert!(source.contains("; Written by Kit") && source.contains("; PART ONE"), "{source}");
}
