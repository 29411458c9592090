//! Typing in a source of 10,000 answers: the whole window's frame, from the key to its triangles.

#![allow(clippy::unwrap_used)]

mod rig;

use std::time::{Duration, Instant};

use doorwright::gui::{Destination, Window};
use eframe::App;
use egui::{Context, Event, Key, Modifiers, RawInput, Rect};

const KEYSTROKES: usize = 300;
const FRAME_BUDGET: Duration = Duration::from_millis(8);

struct TimedWindow {
    ctx: Context,
    window: Window,
    frame: eframe::Frame,
}

impl TimedWindow {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1440.0, 900.0)));
        let input = RawInput { screen_rect, events, ..RawInput::default() };
        let started = Instant::now();
        let mut output = self.ctx.run_ui(input, |ui| {
            self.window.logic(ui.ctx(), &mut self.frame);
            self.window.ui(ui, &mut self.frame);
        });
        std::hint::black_box(
            self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point),
        );
        let taken = started.elapsed();
        output.drop_without_applying_deltas();
        taken
    }

    fn settle(&mut self, events: Vec<Event>) {
        self.frame(events);
        let mut calm = 0;
        while calm < 4 {
            self.frame(Vec::new());
            calm = if self.window.is_busy() { 0 } else { calm + 1 };
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.settle(vec![event(true), event(false)]);
    }

    fn palette(&mut self, words: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.settle(vec![Event::Text(words.to_owned())]);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// The median and the 95th percentile of the frames that take a keystroke and of those that follow one.
    fn typing(&mut self, keystroke: &Event) -> [Duration; 2] {
        let size = |timed: &Self| {
            let board = timed.window.board().unwrap();
            board.files().filter_map(|(path, _)| board.bytes(path)).map(|bytes| bytes.len()).sum::<usize>()
        };
        let (before, mut times) = (size(self), Vec::new());
        for _ in 0..KEYSTROKES {
            let typed = self.frame(vec![keystroke.clone()]);
            times.push(typed.max(self.frame(Vec::new())));
            std::thread::sleep(Duration::from_millis(30));
        }
        match keystroke {
            Event::Text(_) => {
                assert_eq!(size(self), before + KEYSTROKES, "the typing did not reach the file")
            }
            // A line break is CR LF, and may bring an indent.
            _ => assert!(size(self) >= before + 2 * KEYSTROKES, "the line breaks did not reach the file"),
        }
        times.sort();
        [times[KEYSTROKES / 2], times[KEYSTROKES * 95 / 100]]
    }
}

fn source(topics: usize) -> String {
    let mut text = String::new();
    for topic in 1..=topics {
        text += &format!("; A note\r\nTOPIC {topic} Room {topic}\r\n");
        for question in 1..=20 {
            text += &format!("  QUESTION {question} What is behind door {topic}x{question}z?\r\n");
            for answer in 1..=5 {
                text += &format!(
                    "    ANSWER {answer} Look at the thing that you have been carrying all along,\r\n"
                );
                text += if answer % 2 == 0 { "             and then look under it.\r\n" } else { "" };
            }
        }
    }
    text
}

/// Typing in the form and in the source view, then breaking lines there.
fn measure(topics: usize) -> [[Duration; 2]; 3] {
    let (board, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(board.path().join("BIG.TXT"), source(topics)).unwrap();
    let ctx = Context::default();
    let window = Window::new(&ctx, home.path().to_owned(), Destination::Board(board.path().to_owned()), None);
    let mut timed = TimedWindow { ctx, window, frame: eframe::Frame::_new_kittest() };
    timed.settle(Vec::new());
    timed.palette(&format!("door {}x7z", topics.div_ceil(2)));
    let letter = Event::Text("x".to_owned());
    let form = timed.typing(&letter);
    timed.press(Modifiers::COMMAND, Key::F);
    timed.press(Modifiers::NONE, Key::Escape);

    [form, timed.typing(&letter), timed.typing(&rig::key_down(Key::Enter))]
}

fn main() {
    let (small, large) = (measure(1), measure(100));
    for (view, ([small, _], [median, slow])) in
        ["form", "source", "Enter in the source"].into_iter().zip(small.into_iter().zip(large))
    {
        println!(
            "{view}: 10,000 answers {median:.2?} a frame (95th percentile {slow:.2?}), {:.2} of the budget and {:.1} times 100 answers ({small:.2?})",
            median.div_duration_f32(FRAME_BUDGET),
            median.div_duration_f32(small),
        );
    }
}
