//! Taking over what the board has handed down, with no buffer or terminal driver in the way.

#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Read, Write};

type Ends = (Box<dyn Read + Send>, Box<dyn Write + Send>);

fn not_handed_down(socket: u64) -> io::Error {
    io::Error::other(format!("The board has not handed down a socket with the number {socket}"))
}

#[cfg(unix)]
pub(super) fn open(socket: Option<u64>) -> io::Result<Ends> {
    use std::os::fd::{AsFd, BorrowedFd};
    use std::os::unix::fs::FileTypeExt;
    let own = |handle: BorrowedFd<'_>| handle.try_clone_to_owned().map(File::from);
    let Some(socket) = socket else {
        return Ok((Box::new(own(io::stdin().as_fd())?), Box::new(own(io::stdout().as_fd())?)));
    };
    let number = i32::try_from(socket).map_err(|_| not_handed_down(socket))?;
    // SAFETY: `fcntl` takes any number, and succeeds only for an open one, which nothing here ever closes.
    // The flag keeps DOSBox from inheriting the caller's connection.
    let handle = unsafe {
        (libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) == 0).then(|| BorrowedFd::borrow_raw(number))
    };
    let file = own(handle.ok_or_else(|| not_handed_down(socket))?)?;
    if !file.metadata()?.file_type().is_socket() {
        return Err(not_handed_down(socket));
    }
    Ok((Box::new(file.try_clone()?), Box::new(file)))
}

#[cfg(windows)]
pub(super) fn open(socket: Option<u64>) -> io::Result<Ends> {
    use std::mem::ManuallyDrop;
    use std::net::{Ipv4Addr, TcpListener, TcpStream};
    use std::os::windows::io::{AsHandle, FromRawSocket};
    let Some(socket) = socket else {
        let input = File::from(io::stdin().as_handle().try_clone_to_owned()?);
        return Ok((Box::new(input), Box::new(File::from(io::stdout().as_handle().try_clone_to_owned()?))));
    };
    // Rust starts Winsock when it makes its first socket.
    drop(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?);
    // SAFETY: the stream is never dropped, so a wrong number only makes the calls on it fail.
    let inherited = ManuallyDrop::new(unsafe { TcpStream::from_raw_socket(socket as _) });
    // Wine does not send on an inherited socket, but does on a duplicate of it.
    let stream = inherited.try_clone().map_err(|_| not_handed_down(socket))?;
    stream.peer_addr().map_err(|_| not_handed_down(socket))?;
    Ok((Box::new(stream.try_clone()?), Box::new(stream)))
}

/// Most boards give a door a terminal device, which would echo, wait for Enter and add CRs. Dropping this puts
/// its settings back.
#[cfg(unix)]
pub(super) struct RawTerminal(Vec<(i32, libc::termios)>);

#[cfg(unix)]
impl RawTerminal {
    pub fn new(is_used: bool) -> Self {
        // SAFETY: all zeros is a valid `termios`, and each call gets a pointer to a whole one.
        let make_raw = |number: i32| unsafe {
            let mut before: libc::termios = std::mem::zeroed();
            (libc::tcgetattr(number, &mut before) == 0).then(|| {
                let mut raw = before;
                libc::cfmakeraw(&mut raw);
                libc::tcsetattr(number, libc::TCSANOW, &raw);
                (number, before)
            })
        };
        Self(
            [libc::STDIN_FILENO, libc::STDOUT_FILENO]
                .into_iter()
                .filter(|_| is_used)
                .filter_map(make_raw)
                .collect(),
        )
    }
}

#[cfg(unix)]
impl Drop for RawTerminal {
    fn drop(&mut self) {
        for (number, before) in self.0.iter().rev() {
            // SAFETY: `before` is what `tcgetattr` gave.
            unsafe { libc::tcsetattr(*number, libc::TCSANOW, before) };
        }
    }
}

/// Boards on Windows use pipes and sockets, which pass bytes as they are.
#[cfg(windows)]
pub(super) struct RawTerminal;

#[cfg(windows)]
impl RawTerminal {
    pub fn new(_is_used: bool) -> Self {
        Self
    }
}
