use std::io::{Cursor, Write};

use proptest::prelude::*;
use zip::write::SimpleFileOptions;

use super::*;

/// Each holds `GAME.DOC` and `DATA/WORLD.DAT`: by ARJ's method 1, LHA's method 5, and ZIP's oldest.
const ARJ: &[u8] = include_bytes!("test-data/game.arj");
const LZH: &[u8] = include_bytes!("test-data/game.lzh");
const SHRUNK: &[u8] = include_bytes!("test-data/shrunk.zip");

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn refusal(bytes: &[u8]) -> String {
    Archive::unpack("GAME.ZIP", bytes).unwrap_err().to_string()
}

/// Sets a field of the first entry in a ZIP's directory.
fn with_field(mut zip: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let at = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap() + offset;
    zip[at..at + value.len()].copy_from_slice(value);
    zip
}

#[test]
fn every_format_unpacks_with_or_without_an_extractor() {
    let text = "A door of our own.\r\n".repeat(20);
    let zip = zipped(&[("game.doc", text.as_bytes()), ("data/World.dat", b"world")]);
    for packed in [&zip, ARJ, LZH, SHRUNK] {
        for bytes in [packed.to_vec(), [b"MZ a program that unpacks itself", packed].concat()] {
            let archive = Archive::unpack("GAME", &bytes).unwrap();
            assert_eq!(archive.files.keys().collect::<Vec<_>>(), [r"DATA\WORLD.DAT", "GAME.DOC"]);
            assert_eq!(**archive.files["GAME.DOC"], *text.as_bytes());
        }
    }
}

#[test]
fn unsafe_names_are_refused() {
    let cases = [
        ("../SF/SF.BAT", "leads out"),
        (r"DATA\..\..\SF.BAT", "leads out"),
        ("/etc/motd", "leads out"),
        (r"C:\AUTOEXEC.BAT", "leads out"),
        ("docs/con.txt", "DOS device"),
        ("LPT1/A.TXT", "DOS device"),
        ("Readme.txt", "same name to DOS"),
        ("README.TXT.", "same name to DOS"),
        ("README.TXT/A", "same name to DOS"),
        ("LONGNAME2.DAT", "same name to DOS"),
    ];
    for (name, reason) in cases {
        let refusal = refusal(&zipped(&[("README.TXT", b""), ("LONGNAME1.DAT", b""), (name, b"")]));
        assert!(refusal.starts_with("GAME.ZIP: ") && refusal.contains(reason), "{name}: {refusal}");
    }
}

#[test]
fn links_encryption_and_damage_are_refused() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.add_symlink("DATA", "../..", SimpleFileOptions::default()).unwrap();
    assert!(refusal(&zip.finish().unwrap().into_inner()).contains("DATA is a link"));

    let good = zipped(&[("GAME.EXE", b"MZ")]);
    assert!(refusal(&with_field(good.clone(), 8, &[1])).contains("GAME.EXE is encrypted"));
    assert!(refusal(&with_field(good.clone(), 16, &[0; 4])).contains("GAME.EXE is damaged"));
    for packed in [&good, ARJ, LZH] {
        assert!(refusal(&packed[..packed.len() - 9]).contains("damaged"));
    }
    assert!(refusal(b"Rar!\x1A\x07\0").contains("not a ZIP, ARJ or LZH"));
}

#[test]
fn limits_are_checked_before_unpacking() {
    let claims_much = with_field(zipped(&[("BIG.DAT", b"")]), 24, &(201_u32 << 20).to_le_bytes());
    assert!(refusal(&claims_much).contains("200 MB"));
    let claims_little = with_field(zipped(&[("BIG.DAT", &[0; 9000])]), 24, &[1, 0, 0, 0]);
    assert!(refusal(&claims_little).contains("damaged"));
    let mut archive = Archive::empty("GAME");
    let mut add = |name: &str| archive.add_file(name, 0, FileMarks::default(), || Ok(Vec::new()));
    (0..5000).for_each(|n| drop(add(&n.to_string()).unwrap()));
    assert!(add("MORE").unwrap_err().to_string().contains("5,000"));
}

#[test]
fn other_systems_hidden_files_are_left_out() {
    let zip = zipped(&[("__MACOSX/._A", b""), (".doorwright/board.toml", b""), ("./A", b"")]);
    assert_eq!(Archive::unpack("GAME", &zip).unwrap().files.keys().collect::<Vec<_>>(), ["A"]);
}

#[test]
fn adverts_get_names_that_a_file_can_have() {
    let names = [
        "<*BBS*>.AD",
        ">*BBS*<.AD",
        "A\x1B[2J.TXT",
        "CALL:NOW",
        "...",
        ".BBS",
        "Call us now 1.txt",
        "Call us now 2.txt",
    ];
    let archive = Archive::unpack("GAME", &zipped(&names.map(|name| (name, name.as_bytes())))).unwrap();
    let paths = [
        "__BBS__.AD",
        "__BBS__.SAM",
        "A_[2J.TXT",
        "CALL_NOW",
        "_",
        "_.BBS",
        "CALL US NOW 1.TXT",
        "CALL_US_.SAM",
    ];
    assert_eq!(paths.map(|path| archive.files[path].as_slice()), names.map(str::as_bytes));
}

#[test]
fn a_zip_with_a_wrong_comment_length_a_volume_label_or_a_folder_without_a_slash_unpacks() {
    let zip = zipped(&[("DATA", b""), (r"DATA\WORLD.DAT", b"world")]);
    for attribute in [0x08, 0x10] {
        let mut odd = with_field(zip.clone(), 38, &[attribute, 0, 0, 0]);
        odd.splice(odd.len() - 2.., *b"\x90\x01Call our board!");
        for bytes in [odd.clone(), [b"MZ unpacks itself", odd.as_slice()].concat()] {
            assert_eq!(
                Archive::unpack("GAME", &bytes).unwrap().files.keys().collect::<Vec<_>>(),
                [r"DATA\WORLD.DAT"]
            );
        }
    }
}

/// Each holds NOTE.TXT, stored in text mode, read-only and dated 1 June 1994, 12:30.
#[test]
fn arj_text_gets_its_line_ends_date_and_mark() {
    let on_dos = (
        include_bytes!("test-data/text-dos.arj").as_slice(),
        FileMarks::of_dos_time(1994, [6, 1, 12, 30, 0], true),
    );
    let on_unix =
        (include_bytes!("test-data/text-unix.arj").as_slice(), FileMarks::new(Some(770_473_800), true));
    for (bytes, marks) in [on_dos, on_unix] {
        let archive = Archive::unpack("GAME", bytes).unwrap();
        assert_eq!(
            (archive.files["NOTE.TXT"].as_slice(), archive.marks["NOTE.TXT"]),
            (b"one\r\ntwo\r\n".as_slice(), marks)
        );
    }
    assert!(Archive::unpack("GAME", LZH).unwrap().marks["GAME.DOC"].modified.is_some());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(13), ..ProptestConfig::default() })]

    #[test]
    fn a_changed_byte_never_changes_a_file(which in 0..3_usize, at: prop::sample::Index, byte: u8) {
        let zip = zipped(&[("GAME.DOC", "A door of our own.\r\n".repeat(20).as_bytes()), ("A", b"world")]);
        let mut bytes = [&zip, ARJ, LZH][which].to_vec();
        let good = Archive::unpack("GAME", &bytes).unwrap();
        *at.get_mut(&mut bytes) = byte;
        for file in Archive::unpack("GAME", &bytes).iter().flat_map(|archive| archive.files.values()) {
            prop_assert!(good.files.values().any(|known| known == file));
        }
    }
}
