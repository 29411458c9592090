//! The popup's window.

use doorwright_formats::hints::{HintPosition, POPUP_WIDTH};

use super::{PAGE, Popup};
use crate::screen::{Area, Border, Colour, Screen};

impl Popup {
    /// Where the popup stands on the screen.
    pub const AREA: Area = Area::new(1, 7, POPUP_WIDTH + 2, PAGE + 2);

    pub(super) fn draw(&self, screen: &mut Screen) {
        let (plain, chosen) = match self.options.black_and_white {
            true => (Colour::Grey.on(Colour::Black), Colour::Black.on(Colour::Grey)),
            false => (Colour::Black.on(Colour::Cyan), Colour::Yellow.on(Colour::Magenta)),
        };
        let Area { column: left, row: top, width, height } = Self::AREA;
        let (right, bottom) = (left + width - 1, top + height - 1);
        screen.frame(Self::AREA, Border::Double, plain);
        let rows = self.rows();
        let in_answers = matches!(self.place, HintPosition::Answer(..));
        let margin = if in_answers && rows.iter().any(|row| row.text.chars().count() >= POPUP_WIDTH) {
            ""
        } else {
            " "
        };
        for (line, row) in (top + 1..bottom).zip(rows.iter().skip(self.top)) {
            let is_chosen = row.index == self.place.index();
            let text = cut(&format!("{margin}{}", row.text), POPUP_WIDTH);
            screen.put(
                left + 1,
                line,
                &format!("{text:POPUP_WIDTH$}"),
                if is_chosen { chosen } else { plain },
            );
            if row.starts_item && (is_chosen || in_answers) {
                screen.put(left, line, if is_chosen { "►" } else { "╟" }, plain);
            }
        }
        if rows.is_empty() {
            screen.put(left + 2, top + 1, "This file has no topics yet.", plain);
        } else {
            screen.put_right(right - 1, top, &self.counter(), plain);
        }
        if self.top > 0 {
            screen.put(right, top + 1, "▲", plain);
        }
        if self.top + PAGE < rows.len() {
            screen.put(right, bottom - 1, "▼", plain);
        }
        let room = POPUP_WIDTH - 6 - self.counter().len();
        screen.put(left + 2, top, &format!(" {} ", cut(&self.heading(), room)), plain);
        screen.centre(bottom, &self.key_line(self.top + PAGE < rows.len()), plain);
    }

    fn heading(&self) -> String {
        let title = || self.source.title().unwrap_or_else(|| "Topics".to_owned());
        self.place.parent().and_then(|parent| self.source.text(parent)).unwrap_or_else(title)
    }

    fn counter(&self) -> String {
        let name = match self.place {
            HintPosition::Topic(..) => "Topic",
            HintPosition::Question(..) => "Question",
            HintPosition::Answer(..) => "Hint",
        };
        format!(" {name} {} of {} ", self.place.index() + 1, self.source.count(self.place.parent()))
    }

    fn key_line(&self, has_more_below: bool) -> String {
        let has_next = self.place.index() + 1 < self.source.count(self.place.parent());
        let first = match self.place {
            HintPosition::Answer(..) if has_more_below => "PgDn more",
            HintPosition::Answer(..) if has_next => "PgDn next hint",
            HintPosition::Answer(..) => "No more hints",
            _ => "↑↓ move ∙ Enter choose",
        };
        let escape = if self.adventure.is_some() { "close" } else { "back" };
        format!(" {first} ∙ F1 topics ∙ Alt-F1 previous ∙ Esc {escape} ")
    }
}

fn cut(text: &str, width: usize) -> String {
    if text.chars().count() <= width {
        text.to_owned()
    } else {
        text.chars().take(width - 1).chain(['»']).collect()
    }
}
