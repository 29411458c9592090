//! The thread that does a window's disk work. One thread, so its events arrive in the order they happened.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::files::Disk;
use super::log;
use super::save::{self, SaveRequest, Saved};
use super::scan::{Progress, Scanner};
use super::watch::Watch;
use crate::board::{BoardPath, Refusal, Update};

/// A burst of events is gathered for this long, so that a file is read once and whole.
const GATHER_EVENTS: Duration = Duration::from_millis(60);
/// Network shares send no events.
const POLL: Duration = Duration::from_millis(300);
const COLLECT: Duration = Duration::from_secs(2);
/// A long scan reports, and lets a save in, this often.
const SCAN_SLICE: Duration = Duration::from_millis(150);

pub enum DiskEvent {
    /// The board's folder, or why it cannot be opened. Always the first event.
    Opened(Result<PathBuf, Refusal>),
    /// With progress while the first scan is still going.
    Changed(Update, Option<Progress>),
    /// Something that recovery did.
    Note(String),
    Saved(Box<SaveRequest>, Result<Saved, Refusal>),
    /// The thread has panicked. It reads nothing more, but still saves.
    StoppedReading,
}

enum Request {
    Touched(Vec<PathBuf>),
    Follow(BoardPath),
    Save(Box<SaveRequest>),
    Stop,
}

pub struct Worker {
    requests: Sender<Request>,
    events: Receiver<DiskEvent>,
}

impl Worker {
    /// Opens the folder that `prepare` gives, and follows it. `wake` is called whenever there is an event.
    pub fn start(
        prepare: impl FnOnce() -> Result<PathBuf, Refusal> + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, events) = mpsc::channel();
        let touched = requests.clone();
        std::thread::spawn(move || {
            let tell = |event| {
                let _ = outbox.send(event);
                wake();
            };
            let disk = catching_panics(|| Disk::at(&prepare()?));
            tell(DiskEvent::Opened(disk.as_ref().map(|disk| disk.root().to_owned()).map_err(Refusal::clone)));
            if let Ok(disk) = disk {
                let watch = Watch::new(disk.root(), move |paths| drop(touched.send(Request::Touched(paths))));
                if catch_unwind(AssertUnwindSafe(|| serve(&disk, watch, &inbox, tell))).is_err() {
                    tell(DiskEvent::StoppedReading);
                    serve_saves(&disk, &inbox, tell);
                }
            }
        });
        Self { requests, events }
    }

    pub fn event(&self) -> impl Iterator<Item = DiskEvent> {
        self.events.try_iter()
    }

    /// Reads a file that is not read unasked, and keeps it current.
    pub fn follow(&self, path: BoardPath) {
        let _ = self.requests.send(Request::Follow(path));
    }

    pub fn save(&self, request: SaveRequest) {
        let _ = self.requests.send(Request::Save(Box::new(request)));
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.requests.send(Request::Stop);
    }
}

/// Turns a panic into a refusal, so that whoever waits gets an answer.
fn catching_panics<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Refusal::new(format!("Doorwright had an internal error. {}", log::where_to_look())))
    })
}

fn serve_saves(disk: &Disk, inbox: &Receiver<Request>, tell: impl Fn(DiskEvent)) {
    for request in inbox.iter().take_while(|request| !matches!(request, Request::Stop)) {
        if let Request::Save(request) = request {
            let saved = catching_panics(|| save::save(disk, &request));
            tell(DiskEvent::Saved(request, saved));
        }
    }
}

fn serve(disk: &Disk, mut watch: Watch, inbox: &Receiver<Request>, tell: impl Fn(DiskEvent)) {
    let mut scanner = Scanner::new(disk.root());
    let mut first_scan = true;
    let (mut wake_at, mut poll_at, mut collect_at) = (Instant::now(), Instant::now() + POLL, Instant::now());
    let mut last_notes = Vec::new();
    loop {
        match inbox.recv_timeout(wake_at.saturating_duration_since(Instant::now())) {
            Ok(Request::Touched(paths)) => {
                paths.iter().for_each(|path| scanner.touch(path));
                wake_at = wake_at.min(Instant::now() + GATHER_EVENTS);
                if Instant::now() < wake_at + GATHER_EVENTS {
                    continue;
                }
            }
            Ok(Request::Follow(path)) => scanner.follow(&path),
            Ok(Request::Save(request)) => {
                let saved = catching_panics(|| save::save(disk, &request));
                let to_read: Vec<_> = request.paths_to_read(saved.is_ok()).cloned().collect();
                tell(DiskEvent::Saved(request, saved));
                to_read.iter().for_each(|path| scanner.follow(path));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Request::Stop) | Err(RecvTimeoutError::Disconnected) => return,
        }
        if Instant::now() >= collect_at {
            let notes = save::recover(disk);
            // A failure repeats every time, but is worth saying once.
            notes
                .iter()
                .filter(|note| !last_notes.contains(*note))
                .for_each(|note| tell(DiskEvent::Note(note.clone())));
            (last_notes, collect_at) = (notes, Instant::now() + COLLECT);
        }
        if Instant::now() >= poll_at {
            scanner.poll();
            poll_at = Instant::now() + POLL;
        }
        let update = scanner.work(Some(Instant::now() + SCAN_SLICE));
        watch.follow(disk.root(), &update);
        if first_scan || !update.is_empty() {
            first_scan &= scanner.is_busy();
            tell(DiskEvent::Changed(update, first_scan.then(|| scanner.progress())));
        }
        wake_at = if scanner.is_busy() { Instant::now() } else { poll_at };
    }
}
