//! The window against an empty eframe window, a frame of each list, a crowded board's first page, and `check`.
//!
//! Run with `xvfb-run -s '-screen 0 1440x900x24 -noreset' cargo bench --bench window`, or on a Linux desktop.
//! Without `-noreset`, Xvfb restarts each time a window closes, and the next one can fail to open.
//! The benchmark starts itself once for each window, so both sides are the same build.

#![allow(clippy::unwrap_used)]

mod rig;
mod timing;

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use doorwright::board::FileKind;
use doorwright::board::disk::write_sample;
use doorwright::gui::{Destination, Window};
use egui_kittest::kittest::Queryable;
use timing::{median, median_of, timed};

const ROUNDS: usize = 15;
const SETTLING: Duration = Duration::from_secs(2);
const IDLE: Duration = Duration::from_secs(3);

fn main() {
    if let [_, flag, what, home] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--window"
    {
        return window(what, home.into());
    }
    let scratch = tempfile::tempdir().unwrap();
    let (board, home) = (scratch.path().join("board"), scratch.path().join("home"));
    write_sample(&board).unwrap();

    lists(&scratch.path().join("lists"), &home);

    let rounds: Vec<_> = (0..ROUNDS)
        .map(|_| ["empty", "sample"].map(|what| Running::start(what, &home).first_frame))
        .collect();
    let [empty, sample] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side]).collect()));
    let ratio = sample.as_secs_f64() / empty.as_secs_f64();
    println!(
        "first frame: {sample:.0?} with the sample board, {empty:.0?} empty: {ratio:.2} times (target: 1.2)"
    );

    let [(empty, _), (sample, repaints)] = ["empty", "sample"].map(|what| Running::start(what, &home).idle());
    println!("memory: {sample:.0} MB, {empty:.0} MB empty: {:.1} MB more (target: 20)", sample - empty);
    println!("repaints in {IDLE:?} of idleness: {repaints} (target: 0)");

    let mut check = Command::new(env!("CARGO_BIN_EXE_doorwright"));
    check.arg("check").arg(&board);
    let checking = median_of(100, || assert!(check.output().unwrap().status.success()));
    println!("check, as a whole process: {checking:.1?} (target: 20 ms)");

    for (folders, files) in [(100, 1000), (1, 100_000)] {
        let downloads = board.join("ARCHIVE");
        for folder in (0..folders).map(|number| downloads.join(format!("AREA{number}"))) {
            std::fs::create_dir_all(&folder).unwrap();
            (0..files).for_each(|number| std::fs::write(folder.join(format!("F{number}.TXT")), "").unwrap());
        }
        let first_page =
            median((0..5).map(|_| Running::start(board.to_str().unwrap(), &home).first_frame).collect());
        println!(
            "first page with the door menu found, beside {folders} x {files} files: {first_page:.0?} (target: 1 s)"
        );
        std::fs::remove_dir_all(downloads).unwrap();
    }
    uploading(&board, &home);
}

/// The idle window's share of a core while one upload after another arrives in a large download area.
fn uploading(board: &Path, home: &Path) {
    /// Long enough for the area to be listed again.
    const MEASURED: Duration = Duration::from_secs(120);
    const WRITES_PER_FILE: usize = 100;
    let area = board.join("UPLOADS");
    std::fs::create_dir(&area).unwrap();
    (0..200_000).for_each(|number| std::fs::write(area.join(format!("F{number}.ZIP")), "").unwrap());
    let window = Running::start(board.to_str().unwrap(), home);
    std::thread::sleep(5 * SETTLING);
    let (start, before) = (Instant::now(), window.processor_time());
    for write in (0..).take_while(|_| start.elapsed() < MEASURED) {
        let name = area.join(format!("NEW{}.ZIP", write / WRITES_PER_FILE));
        let mut file = std::fs::File::options().create(true).append(true).open(name).unwrap();
        file.write_all(&[0; 1024]).unwrap();
        std::thread::sleep(Duration::from_millis(50));
    }
    let share = 100.0 * (window.processor_time() - before).as_secs_f64() / start.elapsed().as_secs_f64();
    println!("idle while uploads arrive among 200,000 files: {share:.1}% of a core (target: 2%)");
}

/// The sample board, grown until every list has more rows than fit.
fn write_long_lists(board: &Path, home: &Path) {
    write_sample(board).unwrap();
    let repeat =
        |file: &str, times| rig::write(board, file, std::fs::read(board.join(file)).unwrap().repeat(times));
    repeat("DOORS/TRIVIA/BSDATA.DAT", 100);
    repeat("DOORS/TRIVIA/UPLOAD.DAT", 40);
    repeat("NIBBLES/LEVELS.ASM", 5);
    let menu: String = (1..=24).map(|number| format!("Door Number {number},SEC>=10\r\n")).collect();
    std::fs::write(board.join("SF/SFDOOR.MNU"), menu).unwrap();
    for number in 0..200 {
        std::fs::write(board.join(format!("BULLETIN/NEWS{number}.ASC")), "News\r\n").unwrap();
        std::fs::write(board.join(format!("SF/EVENT{number}.BAT")), "REM\r\n").unwrap();
    }
    for flag in ["--silence", "--unsilence"].repeat(25) {
        let mut save = Command::new(env!("CARGO_BIN_EXE_doorwright"));
        save.arg("check").arg(board).args([flag, "line-ends"]).env("DOORWRIGHT_HOME", home).output().unwrap();
    }
}

/// Whole frames of the window without the GPU, while Down and Up move through each list.
fn lists(board: &Path, home: &Path) {
    write_long_lists(board, home);
    let mut harness = rig::open_window(board, home);
    for page in
        ["Overview", "Doors", "Screens", "Problems", "Backups", "Uploads", "Questions", "Hints", "Nibbles"]
    {
        harness.get_by_label(&format!("{page} page")).click_accesskit();
        rig::settle(&mut harness);
        let frames = [[egui::Key::ArrowDown; 50], [egui::Key::ArrowUp; 50]].concat().into_iter().map(|key| {
            harness.event(rig::key_down(key));
            timed(|| harness.step())
        });
        println!("a frame of {page}: {:.2?} (target: 4 ms)", median(frames.collect()));
    }
}

/// A window in a process of its own, which prints a line for each frame that shows what it was asked to.
struct Running {
    child: std::process::Child,
    frames: std::sync::mpsc::Receiver<Instant>,
    first_frame: Duration,
}

impl Running {
    fn start(what: &str, home: &Path) -> Self {
        let start = Instant::now();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--window", what]).arg(home).env("TMPDIR", home.parent().unwrap());
        command.env("DOORWRIGHT_HOME", home);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, frames)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), std::sync::mpsc::channel());
        std::thread::spawn(move || lines.for_each(|_| sender.send(Instant::now()).unwrap_or_default()));
        let first_frame = frames.recv().expect("the window needs a display") - start;
        Self { child, frames, first_frame }
    }

    /// In the program and in the kernel, which Linux counts in hundredths of a second.
    fn processor_time(&self) -> Duration {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        let times = stat.rsplit(')').next().unwrap().split_whitespace().skip(11).take(2);
        Duration::from_millis(10 * times.map(|time| time.parse::<u64>().unwrap()).sum::<u64>())
    }

    /// The resident megabytes once it has settled, and the frames drawn after that.
    fn idle(self) -> (f64, usize) {
        std::thread::sleep(SETTLING);
        self.frames.try_iter().count();
        std::thread::sleep(IDLE);
        (rig::megabytes(self.child.id(), "VmRSS:"), self.frames.try_iter().count())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// The window under test, or none. A frame is reported as the next begins, once it has been painted.
struct Reporting {
    window: Option<Window>,
    has_drawn: bool,
}

impl eframe::App for Reporting {
    fn logic(&mut self, ctx: &egui::Context, frame: &mut eframe::Frame) {
        // A frame can take several passes, and nothing is painted between them.
        if self.has_drawn && ctx.current_pass_index() == 0 {
            println!("frame");
        }
        self.window.iter_mut().for_each(|window| window.logic(ctx, frame));
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        match &mut self.window {
            Some(window) => window.ui(ui, frame),
            None => drop(egui::CentralPanel::default().show(ui, |_| {})),
        }
        let has_menu = |window: &Window| {
            window.board().is_some_and(|board| board.files_of(FileKind::DoorMenu).count() > 0)
        };
        if !self.has_drawn && self.window.as_ref().is_none_or(has_menu) {
            self.has_drawn = true;
            ui.ctx().request_repaint();
        }
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.window.as_ref().map_or([0.0, 0.0, 0.0, 1.0], |window| window.clear_color(visuals))
    }
}

fn window(what: &str, home: PathBuf) {
    let start = match what {
        "empty" => None,
        "sample" => Some(Destination::Sample(Default::default())),
        board => Some(Destination::Board(board.into())),
    };
    let viewport = egui::ViewportBuilder::default().with_inner_size([1440.0, 900.0]);
    let Some(start) = start else {
        let options = eframe::NativeOptions { viewport, persist_window: false, ..Default::default() };
        let empty = Reporting { window: None, has_drawn: false };
        return eframe::run_native("Empty", options, Box::new(|_| Ok(Box::new(empty)))).unwrap();
    };
    let app = |ctx: &egui::Context| -> Box<dyn eframe::App> {
        Box::new(Reporting { window: Some(Window::new(ctx, home, start, None)), has_drawn: false })
    };
    doorwright::gui::run_native(viewport, None, app).unwrap();
}
