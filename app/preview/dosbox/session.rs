//! A door running under DOSBox on a thread of its own: bytes out, keys in, a report at the end.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use doorwright_formats::cp437;

use super::machine::{Machine, Mode, POLL};
use super::scratch::Scratch;
use super::{DosError, Plan, Report, Setup, Verdict, copy};
use crate::board::Board;
use crate::preview::simulation::{Key, KeyCode};

/// A door that leaves a key unanswered for this long may have hung.
pub const PATIENCE: Duration = Duration::from_secs(2);

pub enum Event {
    /// The copy is made and DOSBox has started.
    Started,
    /// The door sent these bytes to the caller.
    Output(Vec<u8>),
    Ended(Result<Report, DosError>),
}

enum Input {
    Typed(Vec<u8>),
    /// What the terminal says by itself, which the door need not answer.
    Reply(Vec<u8>),
}

#[derive(Default)]
struct Signals {
    stop: AtomicBool,
    /// Nobody waits for the report.
    abandoned: AtomicBool,
    /// DOSBox is running or about to.
    launched: AtomicBool,
}

/// Dropping it ends DOSBox and removes the scratch copy.
pub struct Session {
    events: mpsc::Receiver<Event>,
    input: mpsc::Sender<Input>,
    signals: Arc<Signals>,
    worker: Option<JoinHandle<()>>,
}

impl Session {
    /// Starts at once. `wake` is called after each event.
    pub fn start(board: Board, plan: Plan, setup: Setup, wake: impl Fn() + Send + 'static) -> Self {
        let ((tell, events), (input, inputs)) = (mpsc::channel(), mpsc::channel());
        let signals = Arc::new(Signals::default());
        let shared = Arc::clone(&signals);
        let worker = thread::spawn(move || {
            let tell = |event| {
                if tell.send(event).is_ok() {
                    wake();
                }
            };
            let run = Run { signals: &shared, inputs, tell: &tell };
            tell(Event::Ended(run.door(&board, &plan, &setup)));
        });
        Self { events, input, signals, worker: Some(worker) }
    }

    /// The next event, waiting this long for it.
    pub fn next_event(&self, wait: Duration) -> Option<Event> {
        self.events.recv_timeout(wait).ok()
    }

    pub fn type_key(&self, key: Key) {
        // Once the door has ended, nobody listens.
        let _ = self.input.send(Input::Typed(terminal_bytes(key)));
    }

    /// Passes on the terminal's own answers, such as its cursor position.
    pub fn reply(&self, bytes: Vec<u8>) {
        let _ = self.input.send(Input::Reply(bytes));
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

/// What has passed between the door and the caller.
#[derive(Default)]
struct Talk {
    spoke: bool,
    typed: bool,
    answered: bool,
    unanswered_since: Option<Instant>,
}

impl Talk {
    fn verdict(&self, exited: bool) -> Verdict {
        let ignored = self.unanswered_since.is_some_and(|since| since.elapsed() >= PATIENCE);
        match (exited, self.spoke) {
            (true, false) => Verdict::ExitedSilently,
            (true, true) if self.typed => Verdict::Returned,
            (true, true) => Verdict::ReturnedAtOnce,
            (false, false) => Verdict::NeverSpoke,
            (false, true) if ignored && self.answered => Verdict::WentQuiet,
            (false, true) if ignored => Verdict::Hung,
            (false, true) => Verdict::Stopped,
        }
    }
}

struct Run<'a> {
    signals: &'a Signals,
    inputs: mpsc::Receiver<Input>,
    tell: &'a dyn Fn(Event),
}

impl Run<'_> {
    fn door(&self, board: &Board, plan: &Plan, setup: &Setup) -> Result<Report, DosError> {
        let program = setup.find()?;
        let mut scratch = Scratch::new()?;
        let mut notes = plan.notes.clone();
        let left_out =
            copy::copy_folders(board, &plan.folders_with_fossil(setup), &mut scratch, &self.signals.stop)?;
        notes.extend(left_out);
        let batch = plan.prepare(&mut scratch, setup, &mut notes)?;
        self.signals.launched.store(true, SeqCst);
        if self.signals.stop.load(SeqCst) {
            return Err(DosError::Stopped);
        }
        let mut machine = Machine::start(&program, &scratch, &batch, plan.mode)?;
        (self.tell)(Event::Started);
        let (talk, exited) = self.relay(&mut machine);
        if self.signals.abandoned.load(SeqCst) {
            return Err(DosError::Stopped);
        }
        let ending = machine.end(&scratch);
        let verdict = match plan.mode {
            Mode::Local if ending.connected => Verdict::Closed,
            _ if exited && !ending.answered => Verdict::DosboxFailed,
            _ => talk.verdict(exited),
        };
        Ok(Report { verdict, output: ending.output, written: scratch.written()?, notes })
    }

    /// Carries bytes both ways until DOSBox exits, which gives `true`, or is to be stopped.
    fn relay(&self, machine: &mut Machine) -> (Talk, bool) {
        let mut talk = Talk::default();
        let mut unsent = Vec::new();
        loop {
            let exited = machine.has_exited();
            let output = machine.com1.read();
            if !output.is_empty() {
                talk = Talk { spoke: true, answered: talk.typed, unanswered_since: None, ..talk };
                (self.tell)(Event::Output(output));
            }
            if exited || self.signals.stop.load(SeqCst) {
                return (talk, exited);
            }
            match self.inputs.recv_timeout(POLL) {
                Ok(Input::Typed(bytes)) if !bytes.is_empty() => {
                    talk.typed = true;
                    talk.unanswered_since.get_or_insert_with(Instant::now);
                    unsent.extend(bytes);
                }
                Ok(Input::Typed(bytes) | Input::Reply(bytes)) => unsent.extend(bytes),
                Err(_) => {}
            }
            if !unsent.is_empty() {
                unsent.drain(..machine.com1.write(&unsent));
            }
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
