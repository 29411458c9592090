//! The time from a 2 MB archive on disk to the proposal and, with DOSBox and nasm, the time that the search takes.
//!
//! Run with `cargo bench --bench install`. It measures an archive made here, and every archive in
//! the folder that ARCHIVES names.

#![allow(clippy::unwrap_used)]

mod rig;
mod timing;

use std::io::Write;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use doorwright::board::disk::{self, OpenedBoard};
use doorwright::board::{Board, Refusal};
use doorwright::doors::install::{self, Choices, Package};
use doorwright::doors::test::Tester;
use doorwright::dosbox::DosboxSettings;
use rand::{RngExt, SeedableRng};
use timing::median_of;

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, made) = (scratch.path().join("board"), scratch.path().join("MOAT20.ZIP"));
    disk::write_sample(&folder).unwrap();
    make_archive(&made);
    let board = OpenedBoard::open(&folder).unwrap().board;
    let others =
        std::env::var_os("ARCHIVES").into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    for path in [made].into_iter().chain(others.map(|entry| entry.unwrap().path())) {
        let Some(size) = propose(&board, &path).ok().and(path.metadata().ok()).map(|file| file.len()) else {
            continue;
        };
        let unpacking = median_of(9, || install::read_archive(&path));
        let whole = median_of(9, || propose(&board, &path).unwrap());
        println!(
            "{}, {} KB: proposal in {whole:.1?}, {:.1} times only unpacking it (target: 300 ms for 2 MB)",
            path.file_name().unwrap().display(),
            size >> 10,
            whole.as_secs_f64() / unpacking.as_secs_f64()
        );
    }
    let game = scratch.path().join("GAME.COM");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/real_doors/door_test/door.asm");
    let assembled = std::process::Command::new("nasm").arg(source).arg("-o").arg(&game).status();
    if DosboxSettings::load().find().is_err() || !assembled.is_ok_and(|status| status.success()) {
        return println!("The search was not measured, because it needs DOSBox and nasm.");
    }
    // It lacks its config, and the one that it is made from has another board's path and port.
    let config = b"C:\\BBS\\SFDOORS.DAT\r\nCOM2\r\n\r\n".to_vec();
    let three_faults = [("GAME.COM", std::fs::read(game).unwrap()), ("GAME.DIS", config)];
    search(&board, &scratch.path().join("FAULTS"), &three_faults, "three corrections (target: 15 s)");
    let hanging = ["MOAT.COM", "MOAT.DAT"].map(|name| (name, b"\xEB\xFE".to_vec()));
    search(&board, &scratch.path().join("HANGS"), &hanging, "a door that always hangs (target: 90 s)");
}

fn search(board: &Board, folder: &Path, files: &[(&str, Vec<u8>)], what: &str) {
    files.iter().for_each(|(name, bytes)| rig::write(folder, name, bytes));
    let (setup, stop, began) = (DosboxSettings::load(), AtomicBool::new(false), Instant::now());
    let choices = Choices { access: Some(">=10".into()), ..Choices::default() };
    let package = Package::examine(install::read_archive(folder).unwrap()).unwrap();
    let trial = install::try_out(Tester::new(board, &setup, &stop), &package, &choices, &|_| {}).unwrap();
    println!("{what}: {:.1?}, {} attempts, plays: {}", began.elapsed(), trial.attempts.len(), trial.plays());
}

fn propose(board: &Board, path: &Path) -> Result<install::Installation, Refusal> {
    let choices = Choices { access: Some(">=10".into()), ..Choices::default() };
    let package = Package::examine(install::read_archive(path)?)?;
    let proposal = install::propose(board, &package, &choices)?;
    install::install(board, &package, &proposal, &choices).map_err(|declined| declined.reason)
}

/// Four programs, five long documents and 300 data files, which pack to about half as real ones do.
fn make_archive(path: &Path) {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut noise = |size: usize| -> Vec<u8> { (0..size).map(|_| random.random_range(0..16)).collect() };
    let prose = "Callers swim the moat, and MOAT keeps their scores in its own folder.\r\n".repeat(1500);
    let mut files = vec![
        ("FILE_ID.DIZ".to_owned(), b"Moat v2.0".to_vec()),
        ("NODE1.CFG".to_owned(), b"C:\\BBS\\DOOR.SYS\r\n".to_vec()),
        ("SYSOP.DOC".to_owned(), format!("{prose}MOAT NODE1.CFG\r\n").into_bytes()),
    ];
    files.extend((1..5).map(|number| (format!("PART{number}.DOC"), prose.clone().into_bytes())));
    files.extend(["MOAT", "MOATCFG", "EDITOR", "TURN"].map(|name| (format!("{name}.EXE"), noise(400_000))));
    files.extend((0..300).map(|number| (format!("DATA/ROOM{number}.DAT"), noise(7_000))));
    let mut zip = zip::ZipWriter::new(std::fs::File::create(path).unwrap());
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
}
