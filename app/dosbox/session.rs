//! A door running under DOSBox on a thread of its own: bytes out, keys in, a report at the end.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use doorwright_formats::dos::cp437;

use super::console::keyboard_codes;
use super::{
    Console, DosError, DosboxSettings, Ending, Evidence, Launch, LaunchEvent, Mode, POLL, Plan, Report,
};
use crate::board::Board;
use crate::simulation::{Key, KeyCode};

/// A door that leaves a key unanswered for this long may have hung.
pub(super) const ANSWER_TIME: Duration = Duration::from_secs(2);

pub enum Event {
    /// The commands have begun. It comes again if they begin anew, on a copy with one more folder.
    Started,
    /// The door sent these bytes to the caller.
    Output(Vec<u8>),
    Ended(Result<Box<Report>, DosError>),
}

#[derive(Default)]
struct Signals {
    stop: AtomicBool,
    /// Nobody waits for the report.
    abandoned: AtomicBool,
    /// DOSBox is running.
    launched: AtomicBool,
    milliseconds: AtomicU64,
    console: Mutex<Console>,
}

/// Dropping it ends DOSBox and removes the scratch copy.
pub struct Session {
    events: mpsc::Receiver<Event>,
    input: mpsc::Sender<Key>,
    signals: Arc<Signals>,
    worker: Option<JoinHandle<()>>,
}

impl Session {
    /// Starts at once. `wake` is called after each event, and when the console's screen has changed.
    pub fn start(board: Board, plan: Plan, setup: DosboxSettings, wake: impl Fn() + Send + 'static) -> Self {
        let ((tell, events), (input, typed)) = (mpsc::channel(), mpsc::channel());
        let signals = Arc::new(Signals::default());
        let shared = Arc::clone(&signals);
        let worker = thread::spawn(move || {
            let tell = |event| {
                if tell.send(event).is_ok() {
                    wake();
                }
            };
            let worker = SessionWorker { signals: &shared, typed, wake: &wake, tell: &tell };
            tell(Event::Ended(worker.run(&board, plan, &setup).map(Box::new)));
        });
        Self { events, input, signals, worker: Some(worker) }
    }

    /// The next event, waiting this long for it.
    pub fn next_event(&self, wait: Duration) -> Option<Event> {
        self.events.recv_timeout(wait).ok()
    }

    pub fn type_key(&self, key: Key) {
        // Once the door has ended, nobody listens.
        let _ = self.input.send(key);
    }

    /// As it is now, for a plan in [`Mode::Console`].
    pub fn console(&self) -> Console {
        self.signals.console.lock().map(|console| console.clone()).unwrap_or_default()
    }

    /// How long the door has run, by DOS's own clock.
    pub fn time(&self) -> Duration {
        Duration::from_millis(self.signals.milliseconds.load(SeqCst))
    }

    /// Ends DOSBox. The report follows as an event.
    pub fn stop(&self) {
        self.signals.stop.store(true, SeqCst);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.signals.abandoned.store(true, SeqCst);
        self.stop();
        // Before the launch the worker may be stuck on a network share; it will see `stop` in time.
        if let Some(worker) = self.worker.take().filter(|_| self.signals.launched.load(SeqCst)) {
            let _ = worker.join();
        }
    }
}

/// The worker's side of a session.
struct SessionWorker<'a> {
    signals: &'a Signals,
    typed: mpsc::Receiver<Key>,
    wake: &'a dyn Fn(),
    tell: &'a dyn Fn(Event),
}

impl SessionWorker<'_> {
    fn run(&self, board: &Board, mut plan: Plan, setup: &DosboxSettings) -> Result<Report, DosError> {
        super::follow_last_call(board, &mut plan);
        let is_console = plan.mode == Mode::Console;
        let mut launch = Launch::start(board, plan, setup, &self.signals.stop)?;
        self.signals.launched.store(true, SeqCst);
        let mut keys = KeyExchange::default();
        while !launch.has_exited() && !self.signals.stop.load(SeqCst) {
            let key = self.typed.recv_timeout(POLL).ok();
            if let Some(codes) = key.filter(|_| is_console).and_then(keyboard_codes) {
                launch.keep_copy();
                launch.press(codes);
            } else if let Some(bytes) = key.map(terminal_bytes).filter(|bytes| !bytes.is_empty()) {
                keys.typed = true;
                keys.unanswered_since.get_or_insert(launch.time());
                launch.keep_copy();
                launch.type_bytes(&bytes);
            }
            for event in launch.poll()? {
                (self.tell)(match event {
                    LaunchEvent::Restarted => continue,
                    LaunchEvent::Started => Event::Started,
                    LaunchEvent::Output(bytes) => {
                        keys = KeyExchange { answered: keys.typed, unanswered_since: None, ..keys };
                        Event::Output(bytes)
                    }
                });
            }
            if is_console && let Ok(mut shown) = self.signals.console.lock() {
                let before = std::mem::replace(&mut *shown, launch.recording().console.clone());
                if before.screen != shown.screen {
                    (self.wake)();
                }
            }
            self.signals.milliseconds.store(launch.time().as_millis() as u64, SeqCst);
        }
        if self.signals.abandoned.load(SeqCst) {
            return Err(DosError::Stopped);
        }
        let is_ignored = keys.unanswered_since.is_some_and(|since| launch.time() >= since + ANSWER_TIME);
        let evidence = launch.end()?;
        let ending = keys.ending(&evidence, is_ignored);
        Ok(Report { ending, evidence })
    }
}

/// What has passed between the door and the caller.
#[derive(Default)]
struct KeyExchange {
    typed: bool,
    answered: bool,
    unanswered_since: Option<Duration>,
}

impl KeyExchange {
    fn ending(&self, evidence: &Evidence, is_ignored: bool) -> Ending {
        match (evidence.has_exited, evidence.has_shown) {
            _ if evidence.plan.mode != Mode::Caller => Ending::Closed,
            (true, _) if evidence.recording.running_program().is_some() => Ending::DosboxFailed,
            (true, false) => Ending::ExitedSilently,
            (true, true) if !evidence.recording.is_back_at_board => Ending::NeverReturned,
            (true, true) if self.typed => Ending::Returned,
            (true, true) => Ending::ReturnedAtOnce,
            (false, false) => Ending::NeverSpoke,
            (false, true) if is_ignored && self.answered => Ending::WentQuiet,
            (false, true) if is_ignored => Ending::Hung,
            (false, true) => Ending::Stopped,
        }
    }
}

/// What a caller's terminal program sends for a key; nothing for those that it keeps to itself.
fn terminal_bytes(key: Key) -> Vec<u8> {
    let sent: &[u8] = match key.code {
        _ if key.modifiers.alt => b"",
        KeyCode::Char(letter @ 'a'..='z') if key.modifiers.ctrl => &[letter as u8 & 0x1F],
        KeyCode::Char(character) => return cp437::encode_char(character).into_iter().collect(),
        KeyCode::Enter => b"\r",
        KeyCode::Escape => b"\x1B",
        KeyCode::Backspace => b"\x08",
        KeyCode::Tab => b"\t",
        KeyCode::Delete => b"\x7F",
        KeyCode::Up => b"\x1B[A",
        KeyCode::Down => b"\x1B[B",
        KeyCode::Right => b"\x1B[C",
        KeyCode::Left => b"\x1B[D",
        KeyCode::Home => b"\x1B[H",
        KeyCode::End => b"\x1B[K",
        KeyCode::PageUp => b"\x1B[V",
        KeyCode::PageDown => b"\x1B[U",
        KeyCode::Insert => b"\x1B[@",
        KeyCode::Break | KeyCode::F(_) => b"",
    };
    sent.to_vec()
}
