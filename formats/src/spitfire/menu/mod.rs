//! SFDOOR.MNU, SPITFIRE's door menu: one door a line, as in `Guess A Number,SEC>=10`.
//!
//! A door's letter is its position. Whether a blank line takes a letter is not documented: here it
//! takes none, and one that stands above a door is a problem.
//!
//! ```
//! use doorwright_formats::spitfire::menu::Menu;
//!
//! let mut menu = Menu::parse(b"Chess,SEC>=10\r\n");
//! let letter = menu.add("Darts", "<=50".parse()?)?;
//! assert_eq!(letter.to_char(), 'B');
//! assert_eq!(menu.to_bytes(), b"Chess,SEC>=10\r\nDarts,SEC<=50\r\n");
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod letter;
mod level_rule;
#[cfg(test)]
mod tests;

pub use letter::Letter;
pub use level_rule::{LevelRule, SecurityLevel};

use crate::dos::cp437;
use crate::{DosText, Invalid, Problem, Severity};

/// SPITFIRE's own limit is not documented. No title longer than this fits on a screen.
const LONGEST_TITLE: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MenuLine {
    pub letter: Letter,
    /// What stands before the comma, without spaces around it.
    pub title: String,
    /// Who may enter; `None` when the rule is missing or cannot be read.
    pub access: Option<LevelRule>,
    /// Its line in the file, from 1.
    pub line: usize,
}

/// A door menu. An empty one is the `Default`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Menu {
    text: DosText,
    doors: Vec<MenuLine>,
}

impl Menu {
    /// Reads any bytes. What is wrong with them is in [`problems`](Self::problems).
    pub fn parse(bytes: &[u8]) -> Self {
        let mut menu = Self { text: DosText::parse(bytes), doors: Vec::new() };
        menu.read_doors();
        menu
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    /// The doors in order of letter: at most 24.
    pub fn doors(&self) -> &[MenuLine] {
        &self.doors
    }

    pub fn door(&self, letter: Letter) -> Option<&MenuLine> {
        self.doors.get(letter.index())
    }

    /// Whether it differs from `other` only in titles and rules: no door has come, gone or moved.
    pub fn has_letters_of(&self, other: &Self) -> bool {
        let has = |menu: &Self, door: &MenuLine| menu.doors().iter().any(|one| one.title == door.title);
        let stays = |(own, theirs): (&MenuLine, &MenuLine)| {
            own.title == theirs.title || !has(other, own) && !has(self, theirs)
        };
        self.doors().len() == other.doors().len() && self.doors().iter().zip(other.doors()).all(stays)
    }

    /// What SPITFIRE would misread, or might.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems: Vec<_> = self.doors.iter().flat_map(|door| self.door_problems(door)).collect();
        let last_door = self.doors.last().map_or(0, |door| door.line);
        if let Some(blank) = self.text.lines().take(last_door).position(|line| is_blank(&line)) {
            let message = "There is a blank line above a door. If SPITFIRE gives it a letter, each door \
                           below runs the wrong game. Remove the blank line.";
            problems.push(Problem::new(Severity::Warning, "menu-blank-line", blank + 1, message));
        }
        if let Some((index, _)) = self.listings().nth(Letter::COUNT) {
            let message = "SPITFIRE has letters for 24 doors, so no caller can open this one or any below it. \
                           Remove some doors.";
            problems.push(Problem::new(Severity::Error, "menu-too-many-doors", index + 1, message));
        }
        problems.sort_by_key(|problem| problem.line);
        problems
    }

    pub fn add(&mut self, title: &str, access: LevelRule) -> Result<Letter, Invalid> {
        let letter = Letter::from_index(self.doors.len()).ok_or_else(|| {
            Invalid::new("The menu already has 24 doors, the most that SPITFIRE allows. Remove one first.")
        })?;
        let line = format!("{},{}", checked_title(title)?, self.spell(access));
        let end = self.doors.last().map_or(0, |door| door.line);
        self.text.splice(end..end, [line])?;
        self.read_doors();
        Ok(letter)
    }

    /// Changes a door's title and keeps the rest of its line.
    pub fn set_title(&mut self, letter: Letter, title: &str) -> Result<(), Invalid> {
        let title = checked_title(title)?;
        self.edit_line(letter, |line| match line.split_once(',') {
            Some((old, rule)) => format!("{},{rule}", replace_trimmed(old, title)),
            None => replace_trimmed(line, title),
        })
    }

    /// Changes a door's access rule, in the spelling that its line or the file already uses.
    pub fn set_access(&mut self, letter: Letter, access: LevelRule) -> Result<(), Invalid> {
        if self.existing(letter)?.access == Some(access) {
            return Ok(());
        }
        let usual = self.spell(access);
        self.edit_line(letter, |line| {
            let (title, old) = line.split_once(',').unwrap_or((line, ""));
            format!("{title},{}", replace_trimmed(old, &spell_like(old, access).unwrap_or(usual)))
        })
    }

    /// Removes a door. Those below it move up a letter.
    pub fn remove(&mut self, letter: Letter) -> Result<(), Invalid> {
        let line = self.existing(letter)?.line;
        self.text.remove_lines(line - 1..line);
        self.read_doors();
        Ok(())
    }

    /// Moves a door so that its letter is `to`. Those in between shift by one.
    pub fn move_door(&mut self, letter: Letter, to: Letter) -> Result<(), Invalid> {
        let (line, target) = (self.existing(letter)?.line, self.existing(to)?.line);
        self.text.move_lines(line - 1..line, target - 1);
        self.read_doors();
        Ok(())
    }

    /// Removes the blank lines that stand above a door.
    pub fn remove_blank_lines(&mut self) {
        for index in (0..self.doors.last().map_or(0, |door| door.line)).rev() {
            if self.text.line(index).is_some_and(|line| is_blank(&line)) {
                self.text.remove_lines(index..index + 1);
            }
        }
        self.read_doors();
    }

    /// The door with this letter, or a refusal that says which letters there are.
    pub fn existing(&self, letter: Letter) -> Result<&MenuLine, Invalid> {
        self.door(letter).ok_or_else(|| match self.doors.last() {
            Some(last) => {
                Invalid::new(format!("There is no door {letter}. The last door is {}.", last.letter))
            }
            None => Invalid::new(format!("There is no door {letter}. The menu is empty.")),
        })
    }

    fn listings(&self) -> impl Iterator<Item = (usize, String)> + '_ {
        self.text.lines().enumerate().filter(|(_, line)| !is_blank(line))
    }

    fn read_doors(&mut self) {
        let read = |(letter, (index, line)): (Letter, (usize, String))| {
            let (title, rule) = line.split_once(',').unwrap_or((&line, ""));
            MenuLine { letter, title: title.trim().to_owned(), access: rule.parse().ok(), line: index + 1 }
        };
        self.doors = Letter::all().zip(self.listings()).map(read).collect();
    }

    fn edit_line(&mut self, letter: Letter, edit: impl FnOnce(&str) -> String) -> Result<(), Invalid> {
        let index = self.existing(letter)?.line - 1;
        self.text.set_line(index, &edit(&self.text.line(index).unwrap_or_default()))?;
        self.read_doors();
        Ok(())
    }

    fn rule_of(&self, door: &MenuLine) -> Option<String> {
        self.text.line(door.line - 1)?.split_once(',').map(|(_, rule)| rule.to_owned())
    }

    /// The file's commonest spelling of this kind of rule. SFDOOR's own wins a tie, and stands in for none.
    fn spell(&self, access: LevelRule) -> String {
        let seen: Vec<_> =
            self.doors.iter().filter_map(|door| spell_like(&self.rule_of(door)?, access)).collect();
        let usual = format!("SEC{access}");
        let count = |one: &&String| seen.iter().filter(|other| other == one).count();
        seen.iter().chain([&usual]).max_by_key(count).unwrap_or(&usual).clone()
    }

    fn door_problems(&self, door: &MenuLine) -> Vec<Problem> {
        let MenuLine { letter, line, .. } = *door;
        let mut problems = Vec::new();
        if door.title.is_empty() {
            let message =
                format!("Door {letter} has no title, so callers cannot tell what it is. Give it one.");
            problems.push(Problem::new(Severity::Warning, "menu-title", line, message));
        }
        let fault = match self.rule_of(door) {
            None => Some("Add a comma and a rule, as in Guess A Number,SEC>=10.".to_owned()),
            Some(rule) if rule.contains(',') => {
                Some("The first comma ends the title. Take the comma out of the title.".to_owned())
            }
            Some(rule) => rule.parse::<LevelRule>().err().map(|invalid| invalid.to_string()),
        };
        if let Some(fault) = fault {
            let message = format!(
                "Door {letter} has no readable access rule, so the wrong callers may be let in or kept \
                 out. {fault}"
            );
            problems.push(Problem::new(Severity::Error, "menu-access", line, message));
        }
        problems
    }
}

/// A title as SFDOOR stores what is typed: each word starts with a capital, where DOS has one.
pub fn capitalise(title: &str) -> String {
    let capital = |small: char| {
        let mut capitals = small.to_uppercase();
        capitals
            .next()
            .filter(|&one| capitals.len() == 0 && cp437::encode_char(one).is_some())
            .unwrap_or(small)
    };
    let before = std::iter::once(' ').chain(title.chars());
    title.chars().zip(before).map(|(this, before)| if before == ' ' { capital(this) } else { this }).collect()
}

fn checked_title(title: &str) -> Result<&str, Invalid> {
    let title = title.trim_matches(' ');
    let fault = if is_blank(title) {
        "A door needs a title."
    } else if title.contains(',') {
        "A title cannot hold a comma, because the comma ends the title in SFDOOR.MNU."
    } else if title.contains(char::is_control) {
        "A title is one line of text, without tabs or control characters."
    } else if title.chars().count() > LONGEST_TITLE {
        "A title of more than 80 characters does not fit on a caller's screen."
    } else {
        return cp437::encode(title).map(|_| title);
    };
    Err(Invalid::new(fault))
}

/// `access` in the spelling of `model`, if that is a rule of the same kind.
fn spell_like(model: &str, access: LevelRule) -> Option<String> {
    model.parse::<LevelRule>().ok().filter(|model| model.sign() == access.sign())?;
    let (start, level) = (model.trim().trim_end_matches(|c: char| c.is_ascii_digit()), access.level().get());
    // A rule without "=" names the level next to the first that may enter.
    let levels = [level, level + 1, level.saturating_sub(1)];
    levels.into_iter().map(|level| format!("{start}{level}")).find(|rule| rule.parse() == Ok(access))
}

/// Puts `new` in place of what stands between the leading and trailing spaces of `old`.
fn replace_trimmed(old: &str, new: &str) -> String {
    match old.trim() {
        "" => new.to_owned(),
        trimmed => old.replacen(trimmed, new, 1),
    }
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || c == '\0')
}
