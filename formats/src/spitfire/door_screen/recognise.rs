//! Telling a list of the doors from other lists with letters, and which callers it is for.

use super::entries::Entry;
use super::titles::Likeness;
use crate::spitfire::menu::{Letter, LevelRule, Menu, MenuLine, SecurityLevel};

/// Which doors a screen is meant to list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    /// Those of the level in its name.
    Named(SecurityLevel),
    /// Those of a level, to judge by what it lists. This is the lowest that fits.
    Guessed(SecurityLevel),
    /// Every door that is not closed.
    Everyone,
    /// The artist's own choice, such as one page of several.
    Unknown,
}

impl Audience {
    pub fn of(name: &str, entries: &[Entry], menu: &Menu) -> Self {
        let is_shown = |door: &MenuLine| entries.iter().any(|entry| entry.door == Some(door.letter.index()));
        let shown: Vec<_> = menu.doors().iter().filter(|door| is_shown(door)).collect();
        let missing = |audience: Self| -> Vec<_> {
            menu.doors().iter().filter(|door| audience.lists(door) == Some(true) && !is_shown(door)).collect()
        };
        let stem = name.split('.').next().unwrap_or_default();
        let number = &stem[stem.trim_end_matches(|one: char| one.is_ascii_digit()).len()..];
        if let Ok(named) = number.parse().map(Self::Named) {
            // The number in DOORS2 may be a page's.
            let barred = shown.iter().filter(|door| named.lists(door) == Some(false)).count();
            if barred * 2 < shown.len() && missing(named).len() <= (shown.len() / 2).max(1) {
                return named;
            }
        }
        let least = |door: &&MenuLine| {
            door.access.filter(|access| !matches!(access, LevelRule::AtMost(_))).map(LevelRule::level)
        };
        let guesses =
            [Self::Everyone, Self::Guessed(shown.iter().filter_map(least).max().unwrap_or_default())];
        let best = guesses.into_iter().min_by_key(|guess| missing(*guess).len()).unwrap_or(Self::Everyone);
        // A door or two may have been added since the screen was drawn.
        let last = shown.last().map(|door| door.letter);
        let missing = missing(best);
        let are_new =
            missing.len() <= (shown.len() / 2).min(2) && missing.iter().all(|door| Some(door.letter) > last);
        if are_new { best } else { Self::Unknown }
    }

    /// Whether the door belongs on the screen, if that can be told.
    pub fn lists(self, door: &MenuLine) -> Option<bool> {
        let access = door.access?;
        match self {
            Self::Named(level) | Self::Guessed(level) => Some(access.admits(level)),
            Self::Everyone => Some(access != LevelRule::AtLeast(SecurityLevel::MAX)),
            Self::Unknown => None,
        }
    }
}

/// Splits a screen's entries into doors and the rest; `None` if they are no list of the doors.
pub(super) fn doors_among(
    is_called_doors: bool,
    mut all: Vec<Entry>,
    menu: &Menu,
) -> Option<(Vec<Entry>, Vec<Entry>)> {
    let named: Vec<_> = all.iter().filter(|entry| entry.door.is_some()).cloned().collect();
    let last_letter = named.iter().filter_map(Entry::letter).max()?;
    // A line of prose may start with a key, but it stands apart from the list.
    let is_near = |entry: &Entry| {
        let is_beside = |other: &Entry| other.row == entry.row;
        let is_under =
            |other: &Entry| other.key_column == entry.key_column && other.row.abs_diff(entry.row) <= 4;
        entry.door.is_some() || named.iter().any(|other| is_beside(other) || is_under(other))
    };
    let has_quit = all.iter().any(Entry::is_no_door);
    let lettered = all.iter().filter(|entry| !entry.is_no_door()).count();
    let repeats_a_key =
        |entry: &Entry| entry.door.is_none() && named.iter().any(|other| other.key == entry.key);
    all.retain(|entry| entry.is_no_door() || !repeats_a_key(entry));
    let is_door = |entry: &Entry| {
        let letter = entry.letter().map_or(usize::MAX, Letter::index);
        !entry.is_no_door()
            && (letter < menu.doors().len() || is_near(entry) && letter <= last_letter.index() + 3)
    };
    let (mut doors, others): (Vec<_>, Vec<_>) = all.into_iter().partition(is_door);
    doors.sort_by_key(|entry| entry.key);

    let agreeing = named.iter().filter(|entry| entry.letter().map(Letter::index) == entry.door).count();
    let is_list = match named.as_slice() {
        [only] => {
            agreeing == 1
                && only.likeness == Some(Likeness::Same)
                && lettered <= 2
                && (is_called_doors || has_quit && lettered == 1)
        }
        _ => named.len() * 2 > lettered || agreeing >= 3 && agreeing * 3 >= lettered,
    };
    let is_believable = agreeing * 2 > named.len() || is_out_of_date(&doors, menu, is_called_doors);
    (is_list && is_believable).then(|| (placed_by_letter(doors, menu), others))
}

/// Whether wrong letters look like those of an earlier menu, and not like initials or a list of its own.
fn is_out_of_date(doors: &[Entry], menu: &Menu, is_called_doors: bool) -> bool {
    let places: Vec<_> = doors.iter().filter_map(|entry| entry.door).collect();
    let initials = doors.iter().filter(|entry| entry.text.to_uppercase().starts_with(entry.key)).count();
    let in_order = places.windows(2).filter(|pair| pair[0] < pair[1]).count();
    let is_whole_menu = places.len() * 2 > menu.doors().len() && (in_order + 1) * 3 >= places.len() * 2;
    initials * 2 <= doors.len() && (is_called_doors || is_whole_menu)
}

/// Matches an entry whose title is unknown with the door that lies between its neighbours' doors.
fn placed_by_letter(mut doors: Vec<Entry>, menu: &Menu) -> Vec<Entry> {
    let shift =
        |entry: &Entry| entry.likeness.and(Some(entry.door? as isize - entry.letter()?.index() as isize));
    for index in 0..doors.len() {
        let above = doors[..index].iter().rev().find_map(shift).unwrap_or(0);
        let below = doors[index..].iter().find_map(shift).unwrap_or(above);
        let place = doors[index].letter().and_then(|letter| letter.index().checked_add_signed(above));
        let is_free = place.is_some_and(|place| place < menu.doors().len())
            && doors.iter().all(|entry| entry.door != place);
        if doors[index].door.is_none() && above == below && is_free {
            doors[index].door = place;
        }
    }
    doors
}
