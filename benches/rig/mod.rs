//! Set-up that the benchmarks share: files, a process's memory, bare DOSBox and the window.

#![allow(dead_code, reason = "each benchmark uses only part of it")]

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use doorwright::dosbox::DosboxSettings;
use doorwright::gui::{Destination, Window};
use egui::{Event, Key, Modifiers};
use egui_kittest::Harness;

pub fn write(root: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    std::fs::write(root.join(path), bytes).unwrap();
}

/// One of Linux's figures for a process: `VmRSS:` is its memory now, and `VmHWM:` the most that it has had.
pub fn megabytes(process: u32, figure: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(figure)).unwrap();
    kilobytes.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
}

/// DOSBox as a sysop's own script would start it, at the same speed as ours and without sound. Gives the process,
/// the other end of its COM1, and when it was started.
pub fn bare_dosbox(root: &Path, commands: &str) -> (Child, TcpStream, Instant) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    let config = format!(
        "[sdl]\noutput=surface\n[dosbox]\nworking directory option=noprompt\n[cpu]\ncycles=fixed 20000\n\
         [mixer]\nnosound=true\n[midi]\nmididevice=none\n\
         [serial]\nserial1=nullmodem server:127.0.0.1 port:{port} transparent:1\n[autoexec]\n{commands}\n"
    );
    write(root, "bare.conf", config);
    let mut command = Command::new(DosboxSettings::load().find().unwrap());
    command.args(["-conf", "bare.conf"]).current_dir(root).stdout(Stdio::null()).stderr(Stdio::null());
    let started = Instant::now();
    let process = command.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy").spawn().unwrap();
    (process, listener.accept().unwrap().0, started)
}

/// The window without the GPU, once it has opened `board`.
pub fn open_window(board: &Path, home: &Path) -> Harness<'static, Window> {
    let (home, start) = (home.to_owned(), Destination::Board(board.to_owned()));
    let builder = Harness::builder().with_size([1440.0, 900.0]);
    let mut harness = builder.build_eframe(|created| Window::new(&created.egui_ctx, home, start, None));
    settle(&mut harness);
    harness
}

pub fn settle(harness: &mut Harness<'_, Window>) {
    for _ in 0..5 {
        harness.step();
        while harness.state().is_busy() {
            std::thread::sleep(Duration::from_millis(5));
            harness.step();
        }
    }
}

pub fn key_down(key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }
}
