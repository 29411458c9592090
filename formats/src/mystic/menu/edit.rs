//! Changing a menu's items.

use super::{
    ACCESS, BAR_TEXTS, COMMAND_COUNT, HEADER_LINES, ID, ITEM_FLAGS, ITEM_LINES, JUMPS, KEY, LAST_ID,
    LONGEST_TEXT, MOST_ITEMS, MenuItem, MysticMenu, TEXTS, item_text,
};
use crate::{DosText, Invalid};

const LONGEST_ACCESS: usize = 30;

impl MysticMenu {
    /// A key that no item has and that starts no other key: a digit, or else a letter.
    pub fn free_key(&self) -> Option<String> {
        let is_free = |key: &char| {
            let starts =
                |item: &MenuItem| !item.is_automatic() && item.key.to_ascii_uppercase().starts_with(*key);
            !self.items.iter().any(starts)
        };
        let uses_letters = |door: &MenuItem| door.key.starts_with(|first: char| first.is_ascii_alphabetic());
        let digits = ('1'..='9').filter(|_| !self.last_door().is_some_and(uses_letters));
        // Q and G leave the menu or the board, even where a global menu says so.
        let letters = ('A'..='Z').filter(|letter| !matches!(letter, 'G' | 'Q'));
        digits.chain(letters).chain('1'..='9').find(is_free).map(String::from)
    }

    fn last_door(&self) -> Option<&MenuItem> {
        self.items.iter().rfind(|item| item.door_command().is_some() && !item.is_automatic())
    }

    fn new_text(&self, key: &str, title: &str) -> String {
        let like = |item: &MenuItem| item_text::like(&self.line(item.lines.start), &item.key, key, title);
        let mut neighbours = self.last_door().into_iter().chain(&self.items);
        neighbours.find_map(like).unwrap_or_else(|| format!("({key}) {title}"))
    }

    /// How many characters of a title fit in a column, where `text` shows that title.
    fn room_for(&self, text: &str, title: &str) -> Option<usize> {
        let around =
            item_text::without_codes(text).trim_end().chars().count().saturating_sub(title.chars().count());
        Some(self.column_width()?.saturating_sub(around))
    }

    /// The longest title that a new door can have, where the menu's columns limit that.
    pub fn longest_title(&self) -> Option<usize> {
        let title = "X".repeat(LONGEST_TEXT);
        self.room_for(&self.new_text(&self.free_key()?, &title), &title)
    }

    fn check_shown_whole(&self, text: &str, title: &str) -> Result<(), Invalid> {
        match self.room_for(text, title).filter(|room| title.chars().count() > *room) {
            Some(room) => Err(Invalid::new(format!(
                "Mystic would cut this title, because the menu's columns have room for {room} characters. Shorten it, \
                 or give the menu fewer columns in Mystic's editor."
            ))),
            None => Ok(()),
        }
    }

    /// Adds a door below the last one, in the colours of its neighbours. It gets no bar, since nothing says where one
    /// would be clear of the art and the prompt.
    pub fn add(
        &mut self,
        key: &str,
        title: &str,
        access: &str,
        code: &str,
        data: &str,
    ) -> Result<(), Invalid> {
        check_title(title)?;
        check(access, LONGEST_ACCESS, "access rule")?;
        check(data, LONGEST_TEXT, "command")?;
        let mut lines = vec![String::new(); ITEM_LINES];
        lines[0] = self.new_text(key, title);
        check(&lines[0], LONGEST_TEXT, "title with its colours")?;
        self.check_shown_whole(&lines[0], title)?;
        for number in (ITEM_FLAGS + 1..ID).chain(JUMPS) {
            lines[number] = "0".to_owned();
        }
        (lines[KEY], lines[ACCESS]) = (key.to_owned(), access.to_owned());
        (lines[ITEM_FLAGS], lines[COMMAND_COUNT]) = (format!("{:0<20}", 1), "1".to_owned());
        lines.extend([code, "", data, "0", "", ""].map(str::to_owned));
        self.insert(key, lines)
    }

    /// Adds a copy of another menu's item below the last door.
    pub fn add_copy(&mut self, from: &Self, item: usize) -> Result<(), Invalid> {
        let item = from.editable(item)?;
        let mut lines: Vec<_> = item.lines.clone().map(|line| from.line(line)).collect();
        lines.iter_mut().take(JUMPS.end).skip(JUMPS.start).for_each(|jump| *jump = "0".to_owned());
        // Its bar's place belongs to the other menu's screen.
        lines.iter_mut().take(BAR_TEXTS.end).skip(BAR_TEXTS.start).for_each(String::clear);
        if let Some(text) = lines.first_mut() {
            if text.is_empty() && !item.title.is_empty() {
                *text = self.new_text(&item.key, &item.title);
            }
            self.check_shown_whole(text, &item.title)?;
        }
        self.insert(&item.key, lines)
    }

    fn insert(&mut self, key: &str, mut lines: Vec<String>) -> Result<(), Invalid> {
        self.fits()?;
        if self.items.len() >= MOST_ITEMS {
            return Err(Invalid::new(format!("The menu is full: Mystic takes {MOST_ITEMS} items in one.")));
        } else if self.items.iter().any(|item| item.key.eq_ignore_ascii_case(key) && !item.is_automatic()) {
            return Err(Invalid::new(format!("Another item of this menu has the key {key}.")));
        }
        self.check_items_have_ids()?;
        let ids = self.items.iter().filter_map(|item| self.number(item.lines.start + ID));
        let id = self.number(LAST_ID).map(|last| ids.fold(last, usize::max).saturating_add(1).to_string());
        if let Some(line) = lines.get_mut(ID) {
            *line = id.clone().unwrap_or_default();
        }
        let at = self.last_door().map_or(HEADER_LINES, |door| door.lines.end);
        self.edit(|text| {
            // The last item's two spare lines may be missing, and would now be read from the new item.
            let blanks = std::iter::repeat_n(String::new(), at.saturating_sub(text.len()));
            text.splice(at..at, blanks.chain(lines))?;
            id.map_or(Ok(()), |id| text.set_line(LAST_ID, &id))
        })
    }

    /// Changes an item's title in each of its texts, keeping the key and the colours around it.
    pub fn set_title(&mut self, item: usize, title: &str) -> Result<(), Invalid> {
        let item = self.editable(item)?;
        if item.title == title {
            return Ok(());
        }
        check_title(title)?;
        let retitled = |line| Some((line, item_text::with_title(&self.line(line), &item.key, title)?));
        let texts: Vec<_> = TEXTS.filter_map(|text| retitled(item.lines.start + text)).collect();
        if texts.is_empty() {
            return Err(Invalid::new("This item has no text, so callers know it only from a drawn screen."));
        }
        texts.iter().try_for_each(|(_, text)| check(text, LONGEST_TEXT, "title with its colours"))?;
        let mut plain = texts.iter().filter(|(line, _)| *line == item.lines.start);
        plain.try_for_each(|(_, text)| self.check_shown_whole(text, title))?;
        self.edit(|file| texts.iter().try_for_each(|(line, text)| file.set_line(*line, text)))
    }

    /// Sets who may choose an item.
    pub fn set_access(&mut self, item: usize, rule: &str) -> Result<(), Invalid> {
        let line = self.editable(item)?.lines.start + ACCESS;
        check(rule, LONGEST_ACCESS, "access rule")?;
        self.edit(|text| text.set_line(line, rule))
    }

    /// Replaces an item's [door command](MenuItem::door_command).
    pub fn set_command(&mut self, item: usize, code: &str, data: &str) -> Result<(), Invalid> {
        let item = self.editable(item)?;
        let old = item.door_command().ok_or_else(|| Invalid::new("This item runs no door."))?;
        check(data, LONGEST_TEXT, "command")?;
        self.edit(|text| {
            if old.code != code {
                text.set_line(old.line - 3, code)?;
            }
            text.set_line(old.line - 1, data)
        })
    }

    /// Removes an item. An arrow key that led to it leads on to the next item in that direction.
    pub fn remove(&mut self, item: usize) -> Result<(), Invalid> {
        let gone = self.editable(item)?;
        self.check_items_have_ids()?;
        let id = self.number(gone.lines.start + ID).filter(|id| *id > 0);
        let mut jumps = Vec::new();
        for (other, jump) in
            self.items.iter().flat_map(|other| JUMPS.map(move |jump| (other.lines.start, jump)))
        {
            if id.is_some() && self.number(other + jump) == id {
                let onward = self.number(gone.lines.start + jump);
                let onward = onward.filter(|_| onward != id && onward != self.number(other + ID));
                jumps.push((other + jump, onward.unwrap_or(0).to_string()));
            }
        }
        self.edit(|text| {
            jumps.iter().try_for_each(|(line, id)| text.set_line(*line, id))?;
            text.splice(gone.lines, [""; 0])
        })
    }

    /// Moves an item to the place that the item `to` has now. Keys stay with their items.
    pub fn move_item(&mut self, item: usize, to: usize) -> Result<(), Invalid> {
        let (lines, target) = (self.editable(item)?.lines, self.editable(to)?.lines);
        self.check_items_have_ids()?;
        let start = if to > item { target.end - lines.len() } else { target.start };
        self.edit(|text| {
            let missing = lines.end.max(target.end).saturating_sub(text.len());
            text.splice(text.len()..text.len(), std::iter::repeat_n("", missing))?;
            text.move_lines(lines, start);
            Ok(())
        })
    }

    /// Before 1.12, arrow keys led to an item by its place, so that no item can change place.
    fn check_items_have_ids(&self) -> Result<(), Invalid> {
        let starts = || self.items.iter().map(|item| item.lines.start);
        let has_jumps =
            starts().any(|start| JUMPS.into_iter().any(|jump| self.number(start + jump) != Some(0)));
        match has_jumps && starts().any(|start| self.number(start + ID).is_none_or(|id| id == 0)) {
            true => Err(Invalid::new(
                "This menu is from before Mystic 1.12, and its items refer to each other by their places. Open \
                 and save it in Mystic's menu editor first.",
            )),
            false => Ok(()),
        }
    }

    fn editable(&self, item: usize) -> Result<MenuItem, Invalid> {
        self.fits()?;
        self.items.get(item).cloned().ok_or_else(|| Invalid::new("The menu has no such item."))
    }

    /// The result is read again, and kept only if it still fits the layout.
    fn edit(&mut self, edit: impl FnOnce(&mut DosText) -> Result<(), Invalid>) -> Result<(), Invalid> {
        let mut text = self.text.clone();
        edit(&mut text)?;
        let edited = Self::of_text(text);
        edited.fits()?;
        *self = edited;
        Ok(())
    }
}

fn check(value: &str, limit: usize, what: &str) -> Result<(), Invalid> {
    Invalid::if_longer(value, limit, what, "Mystic")
}

fn check_title(title: &str) -> Result<(), Invalid> {
    if !title.contains(char::is_alphanumeric) {
        Err(Invalid::new("The door needs a title."))
    } else if title.contains(|one: char| one == '|' || one.is_control()) {
        Err(Invalid::new("A title cannot hold | or a control character, which Mystic takes for a code."))
    } else {
        Ok(())
    }
}
