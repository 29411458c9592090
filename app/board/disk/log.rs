//! A small log of what went wrong, in the user's config folder, and what happens on a panic.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use log::{Level, LevelFilter, Log, Metadata, Record};

use super::{Preferences, drafts};

/// A longer log becomes `doorwright.old`, in place of the last.
const LONGEST: u64 = 256 * 1024;

struct Logger;

thread_local! {
    static EXPECTS_PANICS: Cell<bool> = const { Cell::new(false) };
}

/// Logs warnings and errors from here on. A panic on any thread is logged, and sets unsaved work aside.
pub fn start() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if EXPECTS_PANICS.get() {
            return log::warn!("A file is refused as damaged: {panic}");
        }
        usual(panic);
        log::error!("Doorwright {} {panic}", env!("CARGO_PKG_VERSION"));
        drafts::write_all();
        let _ = writeln!(io::stderr(), "doorwright: This is an internal error. {}", where_to_look());
    }));
}

/// Runs a library that may panic over a damaged file. That is no error of the program's.
pub fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    EXPECTS_PANICS.set(true);
    let result = catch_unwind(AssertUnwindSafe(work));
    EXPECTS_PANICS.set(false);
    result.ok()
}

/// A sentence to end a message with.
pub fn where_to_look() -> String {
    format!("The details are in {}.", path().display())
}

fn path() -> PathBuf {
    Preferences::folder().join("doorwright.log")
}

pub(super) fn append(path: &Path, line: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if fs::metadata(path).is_ok_and(|log| log.len() > LONGEST) {
        fs::rename(path, path.with_extension("old"))?;
    }
    File::options().create(true).append(true).open(path)?.write_all(line.as_bytes())
}

impl Log for Logger {
    /// The libraries warn of much that does no harm.
    fn enabled(&self, about: &Metadata<'_>) -> bool {
        about.level() == Level::Error || about.target().starts_with("doorwright")
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            let time = jiff::Timestamp::now().strftime("%Y-%m-%d %H:%M:%S UTC");
            // There is nowhere left to report a failure of this.
            let _ = append(&path(), &format!("{time} {}: {}\n", record.target(), record.args()));
        }
    }

    fn flush(&self) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_stays_small_and_keeps_the_latest() {
        let home = tempfile::TempDir::new().unwrap();
        let log = home.path().join("new/doorwright.log");
        (0..20).for_each(|_| append(&log, &"x".repeat(100_000)).unwrap());
        append(&log, "latest").unwrap();
        let text = fs::read_to_string(&log).unwrap();
        assert!(text.ends_with("latest") && text.len() < 400_000 && log.with_extension("old").exists());
    }
}
