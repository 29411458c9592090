//! The host's end of one of DOSBox's serial ports.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

/// A null-modem cable. Only this machine can reach it, and one peer at a time.
pub(super) struct SerialPort {
    /// The TCP port that DOSBox connects to.
    pub number: u16,
    /// `None` once the port is closed for good.
    listener: Option<TcpListener>,
    stream: Option<TcpStream>,
    is_open: bool,
    unsent: Vec<u8>,
}

impl SerialPort {
    pub fn open() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let number = listener.local_addr()?.port();
        Ok(Self { number, listener: Some(listener), stream: None, is_open: false, unsent: Vec::new() })
    }

    pub fn was_connected(&self) -> bool {
        self.stream.is_some()
    }

    /// Cuts the cable, so that DOSBox cannot connect again either.
    pub fn close(&mut self) {
        (self.listener, self.stream, self.is_open) = (None, None, false);
    }

    /// Whatever has arrived.
    pub fn read(&mut self) -> Vec<u8> {
        // Some DOSBoxes hang up when a driver drops DTR, and call again when it is raised.
        if !self.is_open
            && let Some(Ok((stream, _))) = self.listener.as_ref().map(TcpListener::accept)
        {
            self.is_open = stream.set_nonblocking(true).and(stream.set_nodelay(true)).is_ok();
            self.stream = Some(stream);
        }
        self.write(&[]);
        let mut bytes = Vec::new();
        if let Some(stream) = self.stream.as_mut().filter(|_| self.is_open) {
            let end = stream.read_to_end(&mut bytes);
            self.is_open = end.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
        }
        bytes
    }

    /// Sends what the line will take now, and keeps the rest for later.
    pub fn write(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        if let Some(stream) = self.stream.as_mut().filter(|_| !self.unsent.is_empty()) {
            let sent = stream.write(&self.unsent).unwrap_or(0);
            self.unsent.drain(..sent);
        }
    }
}
