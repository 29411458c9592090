//! The .BBS and .CLR screens that SPITFIRE shows in place of its own door menu.
//!
//! Such a screen is a drawing, so it is known by what it shows: the menu's titles beside letters.
//!
//! ```
//! use doorwright_formats::spitfire::door_screen::DoorScreen;
//! use doorwright_formats::spitfire::menu::Menu;
//!
//! let before = Menu::parse(b"Darts,10\r\nWord Hunt,10\r\n");
//! let after = Menu::parse(b"Word Hunt,10\r\nDarts,10\r\n");
//! let file = b"| [A] Darts      |\r\n| [B] Word Hunt  |\r\n";
//! let screen = DoorScreen::read("DOOR10.BBS", file, &before).unwrap();
//! assert_eq!(screen.follow(&after).bytes.unwrap(), b"| [A] Word Hunt  |\r\n| [B] Darts      |\r\n");
//! ```

mod canvas;
mod cell;
mod entries;
mod entry_cells;
mod layout;
mod macros;
mod patch;
mod recognise;
mod redraw;
#[cfg(test)]
mod tests;
mod titles;

pub use macros::expand_macros;

use crate::Invalid;
use crate::dos::cp437;
use crate::spitfire::menu::{Access, Door, Menu, SecurityLevel};
use canvas::Canvas;
use entries::Entry;
use recognise::Audience;
use redraw::WantedEntry;
use titles::Likeness;

/// A screen that lists the doors of a menu.
pub struct DoorScreen {
    canvas: Canvas,
    menu: Menu,
    /// In order of letter.
    entries: Vec<Entry>,
    /// Quit, Goodbye and the like.
    others: Vec<Entry>,
    audience: Audience,
}

/// What it takes to make a screen right.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Correction {
    /// A clause for each entry that is wrong or missing. There is none if the screen is right.
    pub wrong: Vec<String>,
    /// The whole corrected file, or why it cannot be redrawn cleanly.
    pub bytes: Result<Vec<u8>, Invalid>,
    /// Sentences about choices that the artist may want to look at.
    pub remarks: Vec<String>,
}

impl DoorScreen {
    /// Reads a file with this name, if it lists the doors of `menu` or of an earlier form of it.
    pub fn read(name: &str, bytes: &[u8], menu: &Menu) -> Option<Self> {
        let canvas = Canvas::draw(bytes)?;
        let (entries, others) =
            recognise::doors_among(name, &canvas.rows, entries::find(&canvas.rows, menu), menu)?;
        let audience = Audience::of(name, &entries, menu);
        Some(Self { canvas, menu: menu.clone(), entries, others, audience })
    }

    /// The security level that its name gives, if what it lists bears that out.
    pub fn level(&self) -> Option<SecurityLevel> {
        if let Audience::Named(level) = self.audience { Some(level) } else { None }
    }

    /// Whether it has an entry for this door of the menu that it was read with.
    pub fn shows(&self, door: &Door) -> bool {
        self.entry_of(door).is_some()
    }

    /// Follows an edit that turned the menu into `after`. Only a door that is new or has another
    /// access rule joins the screen or leaves it.
    pub fn follow(&self, after: &Menu) -> Correction {
        let wanted =
            after.doors().iter().zip(earlier_versions(&self.menu, after)).filter_map(|(door, old)| {
                let entry = old.and_then(|old| self.entry_of(old));
                let belongs = self
                    .audience
                    .lists(door)
                    .filter(|now| old.is_none_or(|old| self.audience.lists(old) != Some(*now)));
                let keeps_words = entry.is_some() && old.is_some_and(|old| old.title == door.title);
                belongs.unwrap_or(entry.is_some()).then(|| self.wanted(door, entry, keeps_words))
            });
        let mut correction = self.correct(&wanted.collect::<Vec<_>>(), after);
        let doubts = after.doors().iter().filter(|door| self.may_be_for(door));
        correction.remarks.extend(doubts.map(|door| {
            format!(
                "Doorwright cannot tell whether door {}, {}, belongs on this screen, so it has not added \
                 it.",
                door.letter, door.title
            )
        }));
        correction
    }

    /// Whether a door's new rule lies between those of the doors that it shows and those that it leaves out.
    fn may_be_for(&self, door: &Door) -> bool {
        let (Audience::Guessed(lowest), Some(Access::AtLeast(level))) = (self.audience, door.access) else {
            return false;
        };
        let settles_it = |old: &Door| match self.shows(old) {
            true => old.title == door.title,
            false => matches!(old.access, Some(Access::AtLeast(its)) if its <= level),
        };
        lowest < level && level < SecurityLevel::MAX && !self.menu.doors().iter().any(settles_it)
    }

    /// Makes it agree with the menu that it was read with.
    pub fn mend(&self) -> Correction {
        // Among titles that are all written in full, a strange one is out of date. Elsewhere it is a nickname.
        let uses_full_titles =
            self.entries.iter().all(|entry| entry.likeness.is_none_or(|likeness| likeness == Likeness::Same));
        let wanted = self.menu.doors().iter().filter_map(|door| {
            let entry = self.entry_of(door);
            let belongs = self.audience.lists(door).filter(|belongs| *belongs || self.level().is_some());
            let keeps_words =
                entry.is_some_and(|entry| self.entries[entry].likeness.is_some() || !uses_full_titles);
            belongs.unwrap_or(entry.is_some()).then(|| self.wanted(door, entry, keeps_words))
        });
        self.correct(&wanted.collect::<Vec<_>>(), &self.menu)
    }

    fn entry_of(&self, door: &Door) -> Option<usize> {
        self.entries.iter().position(|entry| entry.door == Some(door.letter.index()))
    }

    fn wanted(&self, door: &Door, entry: Option<usize>, keeps_words: bool) -> WantedEntry {
        let none_has = |case: fn(char) -> bool| {
            let is_word = |entry: &Entry| entry.text.chars().filter(|one| one.is_alphabetic()).count() > 4;
            self.entries.iter().any(is_word)
                && !self.entries.iter().any(|entry| entry.text.chars().any(|one| one.is_ascii() && case(one)))
        };
        let menu_has_small = self.menu.doors().iter().any(|door| door.title.contains(char::is_lowercase));
        let title = match &door.title {
            title if none_has(char::is_lowercase) && menu_has_small => title.to_ascii_uppercase(),
            title if none_has(char::is_uppercase) => title.to_ascii_lowercase(),
            title => title.clone(),
        };
        let is_as_shown = entry.is_some_and(|entry| self.entries[entry].text == title);
        WantedEntry { letter: door.letter, entry, title: (!keeps_words && !is_as_shown).then_some(title) }
    }

    fn correct(&self, wanted: &[WantedEntry], menu: &Menu) -> Correction {
        let wrong = self.differences(wanted, menu);
        if wrong.is_empty() {
            return Correction { wrong, bytes: Ok(self.canvas.bytes.clone()), remarks: Vec::new() };
        }
        match self.redrawn(wanted, menu) {
            Ok(redrawn) => Correction { wrong, bytes: Ok(redrawn.canvas.bytes), remarks: redrawn.remarks },
            Err(why) => Correction { wrong, bytes: Err(why), remarks: Vec::new() },
        }
    }

    fn differences(&self, wanted: &[WantedEntry], menu: &Menu) -> Vec<String> {
        let title = |one: &WantedEntry| menu.door(one.letter).map_or("", |door| door.title.as_str());
        let shown = self.entries.iter().enumerate().filter_map(|(index, Entry { key, text, .. })| {
            Some(match wanted.iter().find(|one| one.entry == Some(index)) {
                None => format!("{key} {text} should not be listed"),
                Some(one) if one.title.is_some() => {
                    format!("{key} {text} should be {} {}", one.letter, title(one))
                }
                Some(one) if one.letter.to_char() != *key => format!("{key} {text} should be {}", one.letter),
                Some(_) => return None,
            })
        });
        let missing = wanted.iter().filter(|one| one.entry.is_none());
        shown.chain(missing.map(|one| format!("{} {} is missing", one.letter, title(one)))).collect()
    }

    fn redrawn(&self, wanted: &[WantedEntry], menu: &Menu) -> Result<redraw::Redrawn, Invalid> {
        if std::str::from_utf8(&self.canvas.bytes)
            .is_ok_and(|text| text.contains(|one: char| one > '\u{7FF}'))
        {
            return Err(Invalid::new("It was saved as UTF-8, which callers' terminals cannot show."));
        }
        if let Some(other) =
            self.others.iter().find(|other| wanted.iter().any(|one| one.letter.to_char() == other.key))
        {
            return Err(Invalid::new(format!("It uses {} for {}.", other.key, other.text)));
        }
        if wanted.iter().filter_map(|one| one.title.as_deref()).any(|title| !is_inert(title)) {
            return Err(Invalid::new("SPITFIRE would mistake part of the title for a display macro."));
        }
        let redrawn = redraw::redraw(&self.canvas, &self.entries, &self.others, wanted)?;
        // The result is read like any other screen, and each letter must stand beside its own door.
        let found = entries::find(&redrawn.canvas.rows, menu);
        let is_there = |one: &WantedEntry| {
            let is_own = |entry: &Entry| entry.door.is_none_or(|door| door == one.letter.index());
            found.iter().any(|entry| entry.letter() == Some(one.letter) && is_own(entry))
        };
        match wanted.iter().find(|one| !is_there(one)) {
            Some(one) => Err(Invalid::new(format!(
                "The entry for door {} would be hard to tell from the text around it.",
                one.letter
            ))),
            None => Ok(redrawn),
        }
    }
}

/// Whether SPITFIRE would send a title as it stands.
fn is_inert(title: &str) -> bool {
    cp437::encode(title).is_ok_and(|bytes| expand_macros(&bytes, |_| String::new()) == bytes)
}

/// What each door of `after` was in `before`: the door with its title, or else one that was renamed in its place.
fn earlier_versions<'a>(before: &'a Menu, after: &Menu) -> Vec<Option<&'a Door>> {
    let tests: [fn(&Door, &Door) -> bool; 4] = [
        |old, new| old.title == new.title && old.access == new.access && old.letter == new.letter,
        |old, new| old.title == new.title && old.access == new.access,
        |old, new| old.title == new.title,
        |old, new| old.letter == new.letter,
    ];
    let mut left: Vec<_> = before.doors().iter().collect();
    let mut versions = vec![None; after.doors().len()];
    for is_same in tests {
        for (door, earlier) in
            after.doors().iter().zip(&mut versions).filter(|(_, earlier)| earlier.is_none())
        {
            *earlier = left.iter().position(|old| is_same(old, door)).map(|index| left.remove(index));
        }
    }
    versions
}
