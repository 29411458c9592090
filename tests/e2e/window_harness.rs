//! The real window on a scratch board, driven by accessible labels as a sysop would drive it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use doorwright::board::{Board, BoardPath};
use doorwright::gui::{Destination, Window};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use tempfile::TempDir;

use crate::scratch::Scratch;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct WindowHarness {
    pub harness: Harness<'static, Window>,
    pub disk: Scratch,
    pub home: TempDir,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl WindowHarness {
    pub fn open(disk: Scratch) -> Self {
        let start = Destination::Board(disk.root().to_owned());
        Self::start(disk, TempDir::new().unwrap(), start)
    }

    pub fn sample() -> Self {
        Self::open(Scratch::sample())
    }

    pub fn start(disk: Scratch, home: TempDir, start: Destination) -> Self {
        let folder = home.path().to_owned();
        let builder = Harness::builder().with_size([1440.0, 900.0]).with_step_dt(0.02);
        let harness = builder.build_eframe(|created| Window::new(&created.egui_ctx, folder, start, None));
        let mut window = Self { harness, disk, home };
        window.settle();
        window
    }

    /// Draws frames until every other thread has finished and its results are on screen.
    pub fn settle(&mut self) {
        let (start, mut calm) = (Instant::now(), 0);
        while calm < 5 {
            let was_busy = self.harness.state().is_busy();
            self.harness.step();
            calm = if was_busy || self.harness.state().is_busy() { 0 } else { calm + 1 };
            assert!(start.elapsed() < PATIENCE, "the window stays busy");
            std::thread::sleep(Duration::from_millis(if calm == 0 { 5 } else { 0 }));
        }
    }

    /// Waits for something that the disk or a clock brings about.
    #[track_caller]
    pub fn wait_until(&mut self, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(
                start.elapsed() < PATIENCE,
                "waited in vain; the window shows:\n{}",
                self.texts().join("\n")
            );
            std::thread::sleep(Duration::from_millis(20));
            self.harness.step();
        }
        self.settle();
    }

    /// Goes to a page by its name in the list, or through the palette if the board lacks what it edits.
    #[track_caller]
    pub fn go(&mut self, page: &str) {
        let button = format!("{page} page");
        match self.texts().contains(&button) {
            true => self.click(&button),
            false => self.pick_from_palette(&format!("go to {page}")),
        }
    }

    #[track_caller]
    pub fn on(mut self, page: &str) -> Self {
        self.go(page);
        self
    }

    /// The control, rather than the plain text, with this label.
    #[track_caller]
    pub fn control(&self, label: &str) -> Node<'_> {
        let wanted = |node: &Node<'_>| {
            node.accesskit_node().role() != Role::Label
                && node.accesskit_node().label().as_deref() == Some(label)
        };
        let found = self.harness.query_all_by(|_| true).rfind(wanted);
        found.unwrap_or_else(|| panic!("no control called {label:?} among:\n{}", self.texts().join("\n")))
    }

    /// Works on a control that is scrolled out of sight, too.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.control(label).click_accesskit();
        self.settle();
    }

    #[track_caller]
    pub fn click_each(&mut self, labels: &[&str]) {
        for label in labels {
            self.click(label);
        }
    }

    #[track_caller]
    pub fn focus(&mut self, label: &str) {
        self.control(label).focus();
        self.settle();
    }

    /// Clicks as a mouse does, on whatever is on top at the control's place.
    #[track_caller]
    pub fn click_with_pointer(&mut self, label: &str) {
        let place = self.control(label).rect().center();
        self.drag(place, place);
    }

    /// Presses the mouse's button at one place and lets go at another, with a frame for each event.
    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = [from.lerp(to, 0.5), to].map(Event::PointerMoved);
        for event in [Event::PointerMoved(from), button(from, true)]
            .into_iter()
            .chain(moves)
            .chain([button(to, false)])
        {
            self.harness.event(event);
            self.harness.step();
        }
        self.settle();
    }

    /// Replaces the text of a box.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.control(label).focus();
        self.harness.step();
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.key_press(Key::Backspace);
        self.control(label).type_text(text);
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_each(&mut self, keys: &[Key]) {
        keys.iter().for_each(|key| self.press(*key));
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn type_text(&mut self, text: &str) {
        self.send(Event::Text(text.to_owned()));
    }

    pub fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.settle();
    }

    /// Presses and lets go of each key, all within the next frame.
    pub fn type_ahead(&mut self, keys: impl IntoIterator<Item = (Key, Modifiers)>) {
        for (key, modifiers) in keys {
            let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
            self.harness.input_mut().events.extend([event(true), event(false)]);
        }
    }

    /// Drops a file or folder on the window.
    pub fn drop_on_window(&mut self, path: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
        self.settle();
    }

    /// Writes a file that is no part of the board.
    pub fn outside_file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let file = self.home.path().join(name);
        std::fs::write(&file, bytes).unwrap();
        file
    }

    pub fn pick_from_palette(&mut self, words: &str) {
        self.press_with(Modifiers::COMMAND, Key::K);
        self.type_text(words);
        self.press(Key::Enter);
    }

    pub fn undo(&mut self) {
        self.press_with(Modifiers::COMMAND, Key::Z);
    }

    #[track_caller]
    pub fn save(&mut self) {
        self.press_with(Modifiers::COMMAND, Key::S);
        assert_eq!(self.board().unsaved().count(), 0, "{}", self.texts().join("\n"));
    }

    /// The board in the window, unsaved edits included.
    pub fn board(&self) -> &Board {
        self.harness.state().board().unwrap()
    }

    /// A file in the window, as DOS would show it.
    #[track_caller]
    pub fn text(&self, path: &str) -> String {
        doorwright_formats::dos::cp437::decode(self.board().read(&BoardPath::new(path)).unwrap())
    }

    pub fn shows(&self, text: &str) -> bool {
        self.texts().iter().any(|shown| shown.contains(text))
    }

    #[track_caller]
    pub fn assert_shows(&self, text: &str) {
        assert!(self.shows(text), "{text:?} is not among:\n{}", self.texts().join("\n"));
    }

    /// Every label and value that a screen reader would find.
    pub fn texts(&self) -> Vec<String> {
        let nodes = self.harness.query_all_by(|node| node.role() != Role::TextRun);
        nodes.flat_map(|node| [node.accesskit_node().label(), node.value()]).flatten().collect()
    }
}
