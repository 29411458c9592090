//! A board in a scratch folder, and the binary to run on it.

use std::fs;
use std::path::{Path, PathBuf};

use doorwright_formats::dos::cp437;
use serde_json::Value;
use tempfile::TempDir;

/// The sample board's question files, and the size of a record in them.
pub const BANK: &str = "DOORS/TRIVIA/BSDATA.DAT";
pub const UPLOADS: &str = "DOORS/TRIVIA/UPLOAD.DAT";
pub const RECORD: usize = 300;

pub struct Scratch(TempDir);

/// What a command printed and how it exited.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A path in the shared test material, for tests marked `needs ../shared`.
pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

/// Runs a command as it is typed: spaces part its arguments, except between single quotes.
pub fn run(board: &Scratch, command: &str) -> Ran {
    let pieces = command.split('\'').zip([false, true].into_iter().cycle());
    let words =
        |(piece, is_quoted)| if is_quoted { vec![piece] } else { str::split_whitespace(piece).collect() };
    board.run(&pieces.flat_map(words).collect::<Vec<_>>())
}

impl Scratch {
    pub fn of(files: &[(&str, &[u8])]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, bytes)| scratch.write(path, bytes));
        scratch
    }

    pub fn sample() -> Self {
        let scratch = Self::of(&[]);
        doorwright::board::disk::write_sample(scratch.root()).unwrap();
        scratch
    }

    /// The sample board with a second SPITFIRE, for node 2.
    pub fn two_homes() -> Self {
        let scratch = Self::sample();
        let batch = scratch.text("SF/SF.BAT").replace(r"\SF", r"\SF2");
        scratch.write("SF2/SF.BAT", batch.replace("TRIVIA 1", "TRIVIA 2").replace("ode 1", "ode 2"));
        scratch.write("SF2/SFDOOR.MNU", scratch.read("SF/SFDOOR.MNU"));
        scratch
    }

    pub fn copy_of(folder: &Path) -> Self {
        let scratch = Self::of(&[]);
        assert!(folder.is_dir(), "{} is missing", folder.display());
        files_in(folder).iter().for_each(|(path, bytes)| scratch.write(path, bytes));
        scratch
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    /// A file as DOS shows it.
    pub fn text(&self, path: &str) -> String {
        cp437::decode(&self.read(path))
    }

    /// Replaces the file in one step, so that a window that is watching never sees it empty or half written.
    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        let aside = TempDir::new().unwrap();
        fs::write(aside.path().join("new"), bytes).unwrap();
        fs::rename(aside.path().join("new"), self.path(path)).unwrap();
    }

    /// Replaces `from` throughout a text file.
    pub fn replace(&self, path: &str, from: &str, to: &str) {
        self.write(path, cp437::encode(&self.text(path).replace(from, to)).unwrap());
    }

    /// Every file with its bytes, to show that nothing was written.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        files_in(self.root())
    }

    /// The binary, started in the board's folder: pass `.` as BOARD.
    pub fn command(&self) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_doorwright"));
        command.current_dir(self.root()).env("DOORWRIGHT_HOME", self.path(".home"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command().args(arguments))
    }
}

impl Ran {
    pub fn of(command: &mut std::process::Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code().unwrap(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{self:#?}");
        self
    }

    /// Asserts that standard output has `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "{self:#?}");
        self
    }

    /// Asserts that standard error has `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "{self:#?}");
        self
    }

    /// Asserts exit 1 with `reason` on standard error.
    #[track_caller]
    pub fn refused(self, reason: &str) {
        assert!(self.code == 1 && self.err.contains(reason), "{self:#?}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// The list that `--json` printed.
    #[track_caller]
    pub fn rows(&self) -> Vec<Value> {
        serde_json::from_value(self.json()).unwrap()
    }

    /// One text of each of those rows.
    #[track_caller]
    pub fn column(&self, key: &str) -> Vec<String> {
        self.rows().iter().map(|row| row[key].as_str().unwrap().to_owned()).collect()
    }
}

fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| (name(entry.path()), fs::read(entry.path()).unwrap()))
        .collect()
}
