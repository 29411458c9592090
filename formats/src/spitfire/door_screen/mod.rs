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

mod beside;
mod canvas;
mod cell;
mod column;
mod correct;
mod description;
mod entries;
mod entry_cells;
mod evidence;
mod kept;
mod layout;
mod macros;
mod patch;
mod prose;
mod recognise;
mod redraw;
#[cfg(test)]
mod tests;
mod titles;

pub use evidence::Purpose;
pub use kept::{KeptEntries, KeptEntry};
pub use macros::expand_macros;
pub(crate) use macros::{Macro, macro_at};

use crate::Invalid;
use crate::spitfire::menu::{LevelRule, Menu, MenuLine, SecurityLevel};
use canvas::Canvas;
use entries::Entry;
use prose::KeyMention;
use recognise::Audience;
use titles::Likeness;

pub struct DoorScreen {
    canvas: Canvas,
    menu: Menu,
    /// In order of letter.
    entries: Vec<Entry>,
    /// Quit, Goodbye and the like.
    others: Vec<Entry>,
    audience: Audience,
    purpose: Purpose,
    kept: KeptEntries,
}

#[derive(Debug, Clone)]
pub struct Correction {
    /// A clause for each entry that is wrong or missing. There is none if the screen is right.
    pub wrong: Vec<String>,
    /// The whole corrected file, or why it cannot be redrawn cleanly.
    pub bytes: Result<Vec<u8>, Invalid>,
    /// Sentences about choices that the artist may want to look at.
    pub remarks: Vec<String>,
    /// The entries of doors that are not on the corrected screen. Give them to [`DoorScreen::remembering`] next time.
    pub kept: KeptEntries,
}

impl DoorScreen {
    /// Reads a file with this name, if it lists the doors of `menu` or of an earlier form of it, and does not
    /// say that it is something else.
    pub fn read(name: &str, bytes: &[u8], menu: &Menu) -> Option<Self> {
        Self::read_as(None, name, bytes, menu).filter(|screen| screen.purpose != Purpose::SomethingElse)
    }

    /// Reads a file that the sysop has called the door menu.
    pub fn read_confirmed(name: &str, bytes: &[u8], menu: &Menu) -> Option<Self> {
        Self::read_as(Some(Purpose::DoorMenu), name, bytes, menu)
    }

    fn read_as(purpose: Option<Purpose>, name: &str, bytes: &[u8], menu: &Menu) -> Option<Self> {
        let canvas = Canvas::draw(bytes)?;
        let all = entries::find(&canvas.rows, menu);
        let purpose = purpose.unwrap_or_else(|| Purpose::of(name, &canvas.rows, &all));
        let is_called_doors = purpose == Purpose::DoorMenu || name.to_ascii_uppercase().contains("DOOR");
        let (entries, others) = recognise::doors_among(is_called_doors, all, menu)?;
        let audience = Audience::of(name, &entries, menu);
        let (menu, kept) = (menu.clone(), KeptEntries::new());
        Some(Self { canvas, menu, entries, others, audience, purpose, kept })
    }

    /// Whether there is good evidence that it is the door menu. If not, ask before redrawing it.
    pub fn is_certain(&self) -> bool {
        self.purpose == Purpose::DoorMenu
    }

    /// Lets the doors that left it come back as they were.
    pub fn remembering(self, kept: KeptEntries) -> Self {
        Self { kept, ..self }
    }

    /// A remark for each sentence on it that names a door beside the wrong letter.
    pub fn wrong_sentences(&self) -> Vec<String> {
        let remark = |mention: KeyMention| {
            let door = self.menu.doors().get(mention.named?).filter(|door| door.letter != mention.letter)?;
            Some(format!("It says “{}”, but {} is door {}.", mention.sentence, door.title, door.letter))
        };
        self.mentions().into_iter().filter_map(remark).collect()
    }

    fn mentions(&self) -> Vec<KeyMention> {
        let is_listed = |other: &&Entry| other.is_no_door() && other.key_span.len() > 1;
        let entries: Vec<_> = self.entries.iter().chain(self.others.iter().filter(is_listed)).collect();
        let mut mentions = prose::mentions(&self.canvas.rows, &entries, &self.menu);
        mentions.retain(|mention| mention.has_cue || mention.named.is_some());
        mentions
    }

    /// The security level that its name gives, if what it lists bears that out.
    pub fn level(&self) -> Option<SecurityLevel> {
        if let Audience::Named(level) = self.audience { Some(level) } else { None }
    }

    /// Whether it has an entry for this door of the menu that it was read with.
    pub fn shows(&self, door: &MenuLine) -> bool {
        self.entry_of(door).is_some()
    }

    /// Follows an edit that turned the menu into `after`. Only a door that is new or has another
    /// access rule joins the screen or leaves it.
    pub fn follow(&self, after: &Menu) -> Correction {
        let earlier = earlier_versions(&self.menu, after);
        let wanted = after.doors().iter().zip(&earlier).filter_map(|(door, &old)| {
            let entry = old.and_then(|old| self.entry_of(old));
            let kept = old.and_then(|old| self.kept.get(&old.title)).filter(|_| entry.is_none());
            let was_listed = old.and_then(|old| self.audience.lists(old));
            let belongs = self.audience.lists(door).filter(|now| was_listed != Some(*now));
            // Whatever the screen is for, a door leaves it when it closes, and is back when it reopens.
            let was_closed = old.is_some_and(is_closed);
            let reopens = kept.is_some() && was_closed && self.level().is_none();
            let belongs =
                if is_closed(door) == was_closed { belongs } else { reopens.then_some(true).or(belongs) };
            let keeps_words = entry.is_some() && old.is_some_and(|old| old.title == door.title);
            let stays = entry.is_some() && (was_closed || !is_closed(door));
            belongs.unwrap_or(stays).then(|| self.wanted(door, entry, keeps_words, kept))
        });
        let wanted: Vec<_> = wanted.collect();
        let mut correction = self.correct(&wanted, after, &earlier);
        correction.remarks.extend(prose::outdated(&self.mentions(), (&self.menu, after), &earlier));
        let is_left_out = |door: &&MenuLine| wanted.iter().all(|one| one.letter != door.letter);
        let doubts = after.doors().iter().filter(is_left_out).filter(|door| self.may_be_for(door));
        correction.remarks.extend(doubts.map(|MenuLine { letter, title, .. }| {
format!("Doorwright cannot tell whether door {letter}, {title}, belongs on this screen, so it has not added it.")
}));
        correction
    }

    /// Whether a door's new rule lies between those of the doors that it shows and those that it leaves out.
    fn may_be_for(&self, door: &MenuLine) -> bool {
        let (Audience::Guessed(lowest), Some(LevelRule::AtLeast(level))) = (self.audience, door.access)
        else {
            return false;
        };
        let settles_it = |old: &MenuLine| match self.shows(old) {
            true => old.title == door.title,
            false => matches!(old.access, Some(LevelRule::AtLeast(its)) if its <= level),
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
            let kept = self.kept.get(&door.title).filter(|_| entry.is_none());
            belongs.unwrap_or(entry.is_some()).then(|| self.wanted(door, entry, keeps_words, kept))
        });
        self.correct(&wanted.collect::<Vec<_>>(), &self.menu, &earlier_versions(&self.menu, &self.menu))
    }

    fn entry_of(&self, door: &MenuLine) -> Option<usize> {
        self.entries.iter().position(|entry| entry.door == Some(door.letter.index()))
    }
}

/// What a file is, to judge by its name and headings, whether or not a list can be read in it.
pub fn purpose(name: &str, bytes: &[u8], menu: &Menu) -> Purpose {
    let of = |canvas: Canvas| Purpose::of(name, &canvas.rows, &entries::find(&canvas.rows, menu));
    Canvas::draw(bytes).map_or(Purpose::Unsure, of)
}

/// For a screen that is no door menu: a remark for each sentence that gives a letter which a door had `before`.
pub fn outdated_sentences(bytes: &[u8], before: &Menu, after: &Menu) -> Vec<String> {
    let rows = Canvas::draw(bytes).map(|canvas| canvas.rows).unwrap_or_default();
    let mut mentions = prose::mentions(&rows, &[], before);
    mentions.retain(|one| one.is_called_door || one.has_cue && one.named == Some(one.letter.index()));
    prose::outdated(&mentions, (before, after), &earlier_versions(before, after))
}

fn is_closed(door: &MenuLine) -> bool {
    door.access == Some(LevelRule::AtLeast(SecurityLevel::MAX))
}

/// What each door of `after` was in `before`: the door with its title, or else one that was renamed in its place.
fn earlier_versions<'a>(before: &'a Menu, after: &Menu) -> Vec<Option<&'a MenuLine>> {
    let tests: [fn(&MenuLine, &MenuLine) -> bool; 4] = [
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
