//! The line to a live caller: standard input and output, or a telnet socket that the board has handed down.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

mod handles;
mod telnet;

/// DOS's serial port takes a byte in this time, so a caller who sends faster is made to wait.
const TIME_FOR_A_BYTE: Duration = Duration::from_micros(87);
/// How long the door's last screen may take to go out.
const LONGEST_FAREWELL: Duration = Duration::from_secs(10);

/// Neither direction ever blocks its user, whatever the caller does.
pub struct CallerLine {
    keys: Receiver<Vec<u8>>,
    output: Sender<Vec<u8>>,
    /// Closes when all output has gone.
    output_done: Receiver<()>,
    has_hung_up: Arc<AtomicBool>,
    is_telnet: bool,
    _terminal: handles::RawTerminal,
}

impl CallerLine {
    /// A socket that `is_raw` leads to the board, which speaks telnet with the caller itself.
    pub fn open(socket: Option<u64>, is_raw: bool) -> io::Result<Self> {
        let is_telnet = socket.is_some() && !is_raw;
        let (mut reader, mut writer) = handles::open(socket)?;
        let terminal = handles::RawTerminal::new(socket.is_none());
        let ((typed, keys), (output, to_send)) = (mpsc::sync_channel(16), mpsc::channel::<Vec<u8>>());
        let (is_sending, output_done) = mpsc::channel();
        let has_hung_up = Arc::new(AtomicBool::new(false));
        let cannot_send = Arc::clone(&has_hung_up);
        thread::spawn(move || {
            let (mut buffer, mut telnet) = ([0; 1024], is_telnet.then(telnet::Decoder::default));
            while let Ok(count @ 1..) = patiently(|| reader.read(&mut buffer)) {
                let bytes = buffer.get(..count).unwrap_or_default();
                if typed.send(telnet.as_mut().map_or(bytes.to_vec(), |telnet| telnet.data(bytes))).is_err() {
                    return;
                }
                thread::sleep(TIME_FOR_A_BYTE * count as u32);
            }
        });
        thread::spawn(move || {
            let _is_sending: Sender<()> = is_sending;
            for mut bytes in to_send {
                while !bytes.is_empty() {
                    let Ok(count @ 1..) = patiently(|| writer.write(&bytes)) else {
                        return cannot_send.store(true, SeqCst);
                    };
                    bytes.drain(..count);
                }
            }
        });
        Ok(Self { keys, output, output_done, has_hung_up, is_telnet, _terminal: terminal })
    }

    /// What the caller types within `wait`. It returns as soon as there is something.
    pub(super) fn receive(&mut self, wait: Duration) -> Vec<u8> {
        self.keys.recv_timeout(wait).unwrap_or_else(|why| {
            if why == RecvTimeoutError::Disconnected {
                self.has_hung_up.store(true, SeqCst);
                thread::sleep(wait);
            }
            Vec::new()
        })
    }

    pub(super) fn send(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            // It fails once the caller has gone.
            let _ = self.output.send(if self.is_telnet { telnet::encode(bytes) } else { bytes.to_vec() });
        }
    }

    pub(super) fn has_hung_up(&self) -> bool {
        self.has_hung_up.load(SeqCst)
    }

    /// Waits for what is still to be sent. The connection stays open, since the board goes on using it.
    pub(super) fn close(self) {
        drop(self.output);
        let _ = self.output_done.recv_timeout(LONGEST_FAREWELL);
    }
}

/// The board may have made its socket non-blocking or given it a timeout, and that setting is shared with us.
fn patiently(mut operation: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match operation().map_err(|error| (error.kind(), error)) {
            Err((ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted, _)) => {
                thread::sleep(Duration::from_millis(8));
            }
            result => return result.map_err(|(_, error)| error),
        }
    }
}
