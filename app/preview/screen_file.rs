//! An .ANS or .ASC file of the board, as a caller would receive it.

use super::screen::{Art, Screen};
use super::simulation::{Assumption, Key, Simulation, Stage, Started, Time, Unavailable};
use crate::board::BoardPath;

struct ScreenFile {
    name: String,
    art: Art,
    size: (usize, usize),
}

pub fn start(path: &BoardPath, stage: &Stage<'_>) -> Started {
    let board = stage.board;
    // A screen is read only once it is asked for, so for a moment it is blank.
    let is_unread = board.kind(path).is_none() && board.exists(path);
    let art = Art::parse(if is_unread { &[] } else { board.read(path)? });
    let whole = art.whole().map_err(|reason| Unavailable(format!("{path} is not shown. {reason}")))?;
    Ok(Box::new(ScreenFile { name: path.dos_name(), size: (whole.width(), whole.height()), art }))
}

impl Simulation for ScreenFile {
    fn screen(&self) -> Screen {
        let mut terminal = self.art.terminal();
        terminal.feed(self.art.bytes());
        terminal.screen()
    }

    fn key(&mut self, _key: Key, _now: Time) {}

    fn art(&self) -> Option<&Art> {
        Some(&self.art)
    }

    fn note(&self) -> Option<String> {
        let mut note = format!("{}, {} by {}.", self.name, self.size.0, self.size.1);
        if let Some(sauce) = &self.art.sauce {
            let credits =
                [&sauce.title, &sauce.author, &sauce.group].into_iter().filter(|text| !text.is_empty());
            let credits = credits.map(String::as_str).collect::<Vec<_>>().join(", ");
            note += &format!(" SAUCE: {}.", if credits.is_empty() { "untitled" } else { &credits });
        }
        if self.art.has_unix_lines {
            note += " Its lines end in LF alone. They are shown as if in CR LF; under DOS they would slant.";
        }
        Some(note)
    }

    fn assumptions(&self) -> Vec<Assumption> {
        vec![Assumption::fixed(
            "A board's own display codes, such as one for the caller's name, are shown as typed.",
        )]
    }
}
