//! A screen file of the board, as a caller would receive it.

use crate::board::{BoardPath, FileKind, Refusal};
use crate::screen::{Art, Screen};
use crate::simulation::{Assumption, Caller, Key, PreviewContext, Simulation, Started, Time};

struct ScreenFile {
    name: String,
    art: Art,
    size: (usize, usize),
}

pub fn start(path: &BoardPath, context: &PreviewContext<'_>) -> Started {
    let board = context.board;
    // A screen is read only once it is asked for, so for a moment it is blank.
    let is_unread = board.kind(path).is_none() && board.exists(path);
    let art = as_sent(&path.dos_name(), if is_unread { &[] } else { board.read(path)? }, context.caller);
    let art = art.with_codes(board.display_codes(path));
    let whole = art.whole().map_err(|reason| Refusal::new(format!("{path} is not shown. {reason}")))?;
    Ok(Box::new(ScreenFile { name: path.dos_name(), size: (whole.width(), whole.height()), art }))
}

/// What `caller` receives of a file with this name. In a .BBS or .CLR file SPITFIRE fills in its macros.
pub fn as_sent(name: &str, file: &[u8], caller: &Caller) -> Art {
    let value = |name: &str| match name {
        "NAME" => caller.name.clone(),
        "FNAME" => caller.name.split(' ').next().unwrap_or_default().to_owned(),
        "SLEVEL" => caller.security.to_string(),
        "CITYSTATE" => "Anytown, USA".to_owned(),
        "PHONENUM" => "555-555-0100".to_owned(),
        "PASSWORD" => "********".to_owned(),
        "LOGTIME" => "60".to_owned(),
        "SUBDATE" | "ORGLOG" | "LASTCALL" | "BIRTHDATE" => "01-01-94".to_owned(),
        _ => "0".to_owned(),
    };
    let art = Art::parse(file);
    if FileKind::is_display_screen(&name.to_ascii_uppercase()) { art.with_macros(value) } else { art }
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
            note += " Its lines end in LF instead of CR LF. Under DOS, each would start where the last one ended.";
        }
        Some(note)
    }

    fn assumptions(&self) -> Vec<Assumption> {
        vec![Assumption::fixed(match FileKind::is_display_screen(&self.name) {
            true => {
                "SPITFIRE's macros show this caller's name and level, and made-up values for the rest. Its pauses are skipped."
            }
            false => {
                "The board's colour codes are obeyed. Its other codes, such as the caller's name, are shown as typed."
            }
        })]
    }
}
