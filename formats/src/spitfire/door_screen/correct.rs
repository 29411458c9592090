//! From the entries that a screen should have to its new bytes, or the reason why it cannot have them.

use super::entries::{self, Entry};
use super::redraw::{self, WantedEntry};
use super::{Correction, DoorScreen, KeptEntry, expand_macros};
use crate::Invalid;
use crate::dos::cp437;
use crate::spitfire::menu::{Menu, MenuLine};

impl DoorScreen {
    pub(super) fn wanted(
        &self,
        door: &MenuLine,
        entry: Option<usize>,
        keeps_words: bool,
        kept: Option<&KeptEntry>,
    ) -> WantedEntry {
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
        WantedEntry {
            letter: door.letter,
            entry,
            title: (!keeps_words && !is_as_shown).then_some(title),
            kept: kept.map(|kept| (kept.clone(), kept.door == door.title)),
        }
    }

    /// `earlier` is what each door of `menu` was in the menu that the screen was read with.
    pub(super) fn correct(
        &self,
        wanted: &[WantedEntry],
        menu: &Menu,
        earlier: &[Option<&MenuLine>],
    ) -> Correction {
        let wrong = self.differences(wanted, menu);
        let (bytes, remarks, entries) = match (!wrong.is_empty()).then(|| self.redrawn(wanted, menu)) {
            None => (Ok(self.canvas.bytes.clone()), Vec::new(), Vec::new()),
            Some(Ok(redrawn)) => (Ok(redrawn.canvas.bytes), redrawn.remarks, redrawn.old_entries),
            Some(Err(why)) => (Err(why), Vec::new(), Vec::new()),
        };
        let keep = |(door, old): (&MenuLine, &Option<&MenuLine>)| {
            let is_drawn = bytes.is_ok() && wanted.iter().any(|one| one.letter == door.letter);
            let old = old.filter(|_| !is_drawn)?;
            let leaving = self.entry_of(old).and_then(|entry| entries.get(entry));
            let leaving = leaving.map(|entry| KeptEntry { door: old.title.clone(), ..entry.clone() });
            Some((door.title.clone(), leaving.or_else(|| self.kept.get(&old.title).cloned())?))
        };
        let kept = menu.doors().iter().zip(earlier).filter_map(keep).collect();
        Correction { wrong, bytes, remarks, kept }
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
pub(super) fn is_inert(title: &str) -> bool {
    cp437::encode(title).is_ok_and(|bytes| expand_macros(&bytes, |_| String::new()) == bytes)
}
