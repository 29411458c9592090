//! POPHINT's popup, over a text adventure or by itself.

mod adventure;
mod draw;
mod keys;
mod reread;
#[cfg(test)]
mod tests;

use doorwright_formats::hints::{HintPosition, HintSource, POPUP_WIDTH};

use crate::board::{BoardPath, Bytes};
use crate::screen::{Screen, wrap};
use crate::simulation::{
    Assumption, Control, Key, KeyCode, PopupOptions, PreviewContext, PreviewTarget, Simulation, Started, Time,
};
use adventure::Adventure;

/// The lines inside the popup's frame.
const PAGE: usize = 8;
/// How far back the answers can be scrolled, so that a question with thousands stays quick.
const MOST_ANSWERS_ABOVE: usize = 200;
const LONGEST_TRAIL: usize = 100;
const PRESS_HOT_KEY: Control = Control::Named("Press the hot key");

pub struct Popup {
    source: HintSource,
    /// The board's bytes that the source was read from.
    bytes: Bytes,
    options: PopupOptions,
    /// The game underneath, unless the popup stands alone.
    adventure: Option<Adventure>,
    is_open: bool,
    /// The highlighted topic or question, or the last answer revealed.
    place: HintPosition,
    /// The first line in view.
    top: usize,
    /// Where each earlier selection was made, for Alt-F1.
    trail: Vec<HintPosition>,
    /// What the page last asked to see.
    asked: Option<HintPosition>,
}

/// A line inside the frame, and the item it is part of.
struct Row {
    text: String,
    index: usize,
    starts_item: bool,
}

pub fn start(
    path: &BoardPath,
    selection: Option<HintPosition>,
    options: PopupOptions,
    context: &PreviewContext<'_>,
) -> Started {
    let bytes = context.board.read(path)?;
    let mut popup = Popup::over_a_game(HintSource::parse(bytes), for_caller(options, context));
    popup.bytes = bytes.clone();
    popup.follow(selection);
    Ok(Box::new(popup))
}

fn for_caller(options: PopupOptions, context: &PreviewContext<'_>) -> PopupOptions {
    PopupOptions { black_and_white: options.black_and_white || !context.caller.ansi, ..options }
}

impl Popup {
    /// Always open, with nothing behind it.
    pub fn alone(source: HintSource, options: PopupOptions) -> Self {
        let (place, trail) = (HintPosition::Topic(0), Vec::new());
        Self {
            source,
            bytes: Bytes::default(),
            options,
            adventure: None,
            is_open: true,
            place,
            top: 0,
            trail,
            asked: None,
        }
    }

    /// Closed until its hot key is pressed.
    pub fn over_a_game(source: HintSource, options: PopupOptions) -> Self {
        Self { adventure: Some(Adventure::default()), is_open: false, ..Self::alone(source, options) }
    }

    fn follow(&mut self, selection: Option<HintPosition>) {
        let is_news = std::mem::replace(&mut self.asked, selection) != selection;
        match selection {
            Some(place) if is_news && (place != self.place || !self.is_open) => {
                self.is_open = true;
                self.go(place);
            }
            None if is_news => (self.is_open, self.place) = (false, self.nearest(self.place)),
            _ => self.place = self.nearest(self.place),
        }
        self.top = self.top.min(self.rows().len().saturating_sub(PAGE));
    }

    /// `place`, or what is left nearest to it after an edit.
    fn nearest(&self, place: HintPosition) -> HintPosition {
        match (self.source.count(place.parent()).checked_sub(1), place.parent()) {
            (Some(last), _) => place.sibling(place.index().min(last)),
            (None, Some(parent)) => self.nearest(parent),
            (None, None) => HintPosition::Topic(0),
        }
    }

    /// Shows `place`, scrolling no more than it takes.
    fn go(&mut self, place: HintPosition) {
        let place = self.nearest(place);
        if std::mem::replace(&mut self.place, place).parent() != place.parent() {
            self.top = 0;
        }
        let (first, last) = match place {
            HintPosition::Answer(..) => {
                let rows = self.rows();
                (rows.partition_point(|row| row.index < place.index()), rows.len().saturating_sub(1))
            }
            _ => (place.index(), place.index()),
        };
        self.top = self.top.max((last + 1).saturating_sub(PAGE)).min(first);
    }

    /// The whole menu, with text only where it is in view, or the answers revealed so far.
    fn rows(&self) -> Vec<Row> {
        let text =
            |index| self.source.shown_text(self.place.sibling(index)).unwrap_or_default().replace('\t', " ");
        if !matches!(self.place, HintPosition::Answer(..)) {
            let entries = 0..self.source.count(self.place.parent());
            let in_view = self.top..self.top + PAGE;
            let text = |index| if in_view.contains(&index) { text(index) } else { String::new() };
            return entries.map(|index| Row { text: text(index), index, starts_item: true }).collect();
        }
        let mut rows = Vec::new();
        for index in self.place.index().saturating_sub(MOST_ANSWERS_ABOVE)..=self.place.index() {
            let answer = text(index);
            let lines = answer.split('\n').flat_map(|line| match line.chars().count() {
                ..=POPUP_WIDTH => vec![line.to_owned()],
                _ => wrap(line, POPUP_WIDTH),
            });
            rows.extend(lines.enumerate().map(|(line, text)| Row { text, index, starts_item: line == 0 }));
        }
        rows
    }

    fn select(&mut self, place: HintPosition) {
        if self.trail.len() == LONGEST_TRAIL {
            self.trail.remove(0);
        }
        self.trail.push(self.place);
        self.go(place);
    }

    fn show_topics(&mut self) {
        if let HintPosition::Question(topic, _) | HintPosition::Answer(topic, ..) = self.place {
            self.select(HintPosition::Topic(topic));
        }
    }

    fn press_hot_key(&mut self) {
        self.is_open = true;
        self.show_topics();
    }

    fn key_in_popup(&mut self, key: Key) {
        match (key.code, self.place) {
            (KeyCode::F(1), _) if key.modifiers.alt => {
                if let Some(previous) = self.trail.pop().or(self.place.parent()) {
                    self.go(previous);
                }
            }
            (KeyCode::F(1), _) => self.show_topics(),
            (KeyCode::Escape, _) if self.adventure.is_some() => self.is_open = false,
            (KeyCode::Escape | KeyCode::Left | KeyCode::Backspace, place) => {
                if let Some(parent) = place.parent() {
                    self.select(parent);
                }
            }
            (code, HintPosition::Answer(..)) => self.key_in_answers(code),
            (code, _) => self.key_in_menu(code),
        }
    }

    fn key_in_menu(&mut self, code: KeyCode) {
        let index = self.place.index();
        let moved = match code {
            KeyCode::Up => index.saturating_sub(1),
            KeyCode::Down => index + 1,
            KeyCode::PageUp => index.saturating_sub(PAGE),
            KeyCode::PageDown => index + PAGE,
            KeyCode::Home => 0,
            KeyCode::End => usize::MAX,
            KeyCode::Enter | KeyCode::Right => {
                if let Some(first) = self.place.child(0).filter(|_| self.source.count(Some(self.place)) > 0) {
                    self.select(first);
                }
                return;
            }
            _ => return,
        };
        self.go(self.place.sibling(moved));
    }

    fn key_in_answers(&mut self, code: KeyCode) {
        let lowest = self.rows().len().saturating_sub(PAGE);
        let next = self.place.index() + 1;
        let top = match code {
            // The rest of a long answer comes first, so that PgDn never skips a line.
            KeyCode::PageDown if self.top >= lowest && next < self.source.count(self.place.parent()) => {
                return self.go(self.place.sibling(next));
            }
            KeyCode::PageDown => self.top + PAGE,
            KeyCode::PageUp => self.top.saturating_sub(PAGE),
            KeyCode::Down => self.top + 1,
            KeyCode::Up => self.top.saturating_sub(1),
            KeyCode::Home => 0,
            KeyCode::End => lowest,
            _ => return,
        };
        self.top = top.min(lowest);
    }
}

impl Simulation for Popup {
    fn screen(&self) -> Screen {
        let mut screen = self.adventure.as_ref().map(|game| game.screen(self.options)).unwrap_or_default();
        if self.is_open {
            screen.hide_cursor();
            self.draw(&mut screen);
        }
        screen
    }

    fn key(&mut self, key: Key, _now: Time) {
        if keys::is_hot_key(key, self.options.hot_key) && !(self.is_open && key.code == KeyCode::F(1)) {
            self.press_hot_key();
        } else if self.is_open {
            self.key_in_popup(key);
        } else if let Some(game) = &mut self.adventure {
            game.key(key);
        }
    }

    fn update(&mut self, preview_target: &PreviewTarget, context: &PreviewContext<'_>) -> bool {
        let PreviewTarget::Hints { source, selection, options } = preview_target else { return false };
        let Some(bytes) = context.board.bytes(source) else { return false };
        let old = std::mem::replace(&mut self.bytes, bytes.clone());
        if !Bytes::ptr_eq(&old, bytes) {
            reread::reread(&mut self.source, &old, bytes);
            // The selected item may only now be in the source, or have grown past the popup's foot.
            selection.filter(|_| self.is_open).into_iter().for_each(|place| self.go(place));
        }
        // A new hot key is there to be tried.
        self.is_open &= options.hot_key == self.options.hot_key;
        self.options = for_caller(*options, context);
        self.follow(*selection);
        true
    }

    fn hint_place(&self) -> Option<HintPosition> {
        self.is_open.then_some(self.place)
    }

    fn note(&self) -> Option<String> {
        let is_cut = self.source.shown_text(self.place) != self.source.text(self.place);
        match (self.is_open, is_cut) {
            (false, _) => Some(format!("{} opens the hints.", self.options.hot_key)),
            (true, true) => Some("POPHINT cuts this answer: a line of it is not indented enough.".to_owned()),
            (true, false) => None,
        }
    }

    fn assumptions(&self) -> Vec<Assumption> {
        [
            "The size and colours are those of POPHELP, which the manual mentions. The frame and the game behind it are our own.",
            "Enter or Right chooses, Left goes back and Esc closes. Choosing a question shows its first answer.",
            "A line wider than the popup is wrapped.",
        ]
        .map(Assumption::fixed)
        .into()
    }

    fn controls(&self) -> Vec<Control> {
        if self.is_open { Vec::new() } else { vec![PRESS_HOT_KEY] }
    }

    fn control(&mut self, _control: Control, _now: Time) {
        self.press_hot_key();
    }
}
