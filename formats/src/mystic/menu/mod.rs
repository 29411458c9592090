//! A .mnu file: 14 lines for the menu, 23 for each item, and 6 for each of an item's commands.

use std::ops::Range;

use super::item_text;
use crate::{DosText, Invalid, Problem, Severity};

mod edit;

const HEADER_LINES: usize = 14;
const ITEM_LINES: usize = 23;
const COMMAND_LINES: usize = 6;
const MOST_ITEMS: usize = 99;
const MOST_COMMANDS: usize = 25;
const LONGEST_TEXT: usize = 160;

// Lines of the header, from 0.
const MENU_FLAGS: usize = 3;
const LAST_ID: usize = 4;
const DISPLAY_FILE: usize = 8;

// Lines of an item, from 0.
const TEXTS: Range<usize> = 0..3;
const BAR_TEXTS: Range<usize> = 1..3;
const KEY: usize = 3;
const ACCESS: usize = 4;
const ITEM_FLAGS: usize = 5;
const ID: usize = 9;
const JUMPS: Range<usize> = 12..22;
const COMMAND_COUNT: usize = 22;

/// One thing that an item does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ItemCommand {
    /// Two characters in capitals, such as `DD`.
    pub code: String,

    /// What it is given: for a door, the command line.
    pub data: String,
    /// The line of the data, from 1.
    pub line: usize,
}

impl ItemCommand {
    /// Whether it runs a program outside Mystic.
    pub fn runs_program(&self) -> bool {
        ["DD", "D3", "DX", "DG", "DC", "D-"].contains(&self.code.as_str())
    }

    /// Whether it runs a script inside Mystic, or connects the caller to another computer.
    pub fn runs_script(&self) -> bool {
        ["GX", "GY", "GZ", "IT", "IR", "IS"].contains(&self.code.as_str())
    }
}

/// One entry of a menu.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MenuItem {
    /// What the caller types.
    pub key: String,
    /// Its text without the key and the colours; empty if it shows none.
    pub title: String,
    /// Who may choose it.
    pub access: String,
    /// What it does, in order.
    pub commands: Vec<ItemCommand>,
    /// Its lines, from 0.
    pub lines: Range<usize>,
}

impl MenuItem {
    /// The command that makes it a door: its first program, or else its first script.
    pub fn door_command(&self) -> Option<&ItemCommand> {
        let first = |test: fn(&ItemCommand) -> bool| self.commands.iter().find(|command| test(command));
        first(ItemCommand::runs_program).or_else(|| first(ItemCommand::runs_script))
    }

    /// Whether Mystic runs it unasked, at the moment that its key names.
    pub fn is_automatic(&self) -> bool {
        ["AFTER", "EVERY", "FIRSTCMD", "LINEFEED", "TIMER"]
            .iter()
            .any(|key| self.key.eq_ignore_ascii_case(key))
    }
}

/// A menu. An item is addressed by its place in [`items`](Self::items).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MysticMenu {
    text: DosText,
    items: Vec<MenuItem>,
    misfit: Option<Problem>,
}

impl MysticMenu {
    /// Reads any bytes. Of a file that does not fit the layout, the items above the fault are read.
    pub fn parse(bytes: &[u8]) -> Self {
        Self::of_text(DosText::parse(bytes))
    }

    fn of_text(text: DosText) -> Self {
        let mut menu = Self { text, ..Self::default() };
        menu.misfit = menu.read_items().err();
        menu
    }

    fn read_items(&mut self) -> Result<(), Problem> {
        self.expect_digits(MENU_FLAGS, 5, "the menu's row of flag digits")?;
        self.expect_line(HEADER_LINES - 1)?;
        let last_text = (0..self.text.len()).rfind(|&line| !self.line(line).trim().is_empty()).unwrap_or(0);
        let mut start = HEADER_LINES;
        while start <= last_text {
            let item = self.read_item(start)?;
            start = item.lines.end;
            self.items.push(item);
        }
        Ok(())
    }

    fn read_item(&self, start: usize) -> Result<MenuItem, Problem> {
        if self.items.len() == MOST_ITEMS {
            let why = format!("Mystic takes {MOST_ITEMS} items in a menu, and this is one more.");
            return Err(misfit(start, why));
        }
        self.expect_digits(start + ITEM_FLAGS, 3, "an item's row of flag digits")?;
        JUMPS.into_iter().try_for_each(|jump| self.expect_digits(start + jump, 1, "a number"))?;
        self.expect_digits(start + COMMAND_COUNT, 1, "the number of an item's commands")?;
        let count = self.number(start + COMMAND_COUNT).filter(|count| *count <= MOST_COMMANDS);
        let too_many = || format!("An item can have at most {MOST_COMMANDS} commands.");
        let count = count.ok_or_else(|| misfit(start + COMMAND_COUNT, too_many()))?;
        let end = start + ITEM_LINES + count * COMMAND_LINES;
        let command = |at: usize| {
            self.expect_digits(at + 3, 1, "a number")?;
            let code = self.line(at).trim().to_ascii_uppercase();
            Ok(ItemCommand { code, data: self.line(at + 2), line: at + 3 })
        };
        let key = self.line(start + KEY).trim().to_owned();
        let commands =
            (start + ITEM_LINES..end).step_by(COMMAND_LINES).map(command).collect::<Result<_, _>>()?;
        let title = TEXTS.into_iter().find_map(|text| item_text::title(&self.line(start + text), &key));
        let (title, access) = (title.unwrap_or_default(), self.line(start + ACCESS));
        Ok(MenuItem { key, title, access, commands, lines: start..end })
    }

    fn expect_line(&self, index: usize) -> Result<String, Problem> {
        let last = self.text.len().saturating_sub(1);
        self.text.line(index).ok_or_else(|| misfit(last, "The file ends too early: lines are missing."))
    }

    fn expect_digits(&self, index: usize, fewest: usize, what: &str) -> Result<(), Problem> {
        let line = self.expect_line(index)?;
        let is_right = line.trim().len() >= fewest && line.trim().bytes().all(|byte| byte.is_ascii_digit());
        let why = || format!("Mystic expects {what} here. A line above may be missing, or one too many.");
        if is_right { Ok(()) } else { Err(misfit(index, why())) }
    }

    fn line(&self, index: usize) -> String {
        self.text.line(index).unwrap_or_default()
    }

    fn number(&self, index: usize) -> Option<usize> {
        self.line(index).trim().parse().ok()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    /// What the sysop called the menu.
    pub fn description(&self) -> String {
        item_text::without_codes(&self.line(0)).trim().to_owned()
    }

    /// The hand-drawn screen that callers see in place of the items' texts, without its ending.
    pub fn display_file(&self) -> Option<String> {
        Some(self.line(DISPLAY_FILE).trim().to_owned()).filter(|name| !name.is_empty())
    }

    /// Whether callers choose with the arrow keys, among bars that each have their place on the screen.
    pub fn has_bars(&self) -> bool {
        matches!(self.line(MENU_FLAGS).trim().as_bytes(), [_, b'1' | b'2', ..])
    }

    /// Whether an item of such a menu has no bar, so that it is reached only by its key.
    pub fn lacks_bar(&self, item: &MenuItem) -> bool {
        self.has_bars() && BAR_TEXTS.into_iter().any(|text| self.line(item.lines.start + text).is_empty())
    }

    /// Where Mystic cuts an item's text, in a menu that it lays out in columns.
    fn column_width(&self) -> Option<usize> {
        let width = match self.line(MENU_FLAGS).trim().as_bytes().get(3)? {
            b'2' => 39,
            b'3' => 26,
            b'4' => 19,
            _ => return None,
        };
        (!self.has_bars() && self.display_file().is_none()).then_some(width)
    }

    pub fn items(&self) -> &[MenuItem] {
        &self.items
    }

    /// Why the file cannot be edited safely.
    pub fn misfit(&self) -> Option<&Problem> {
        self.misfit.as_ref()
    }

    /// What Mystic would misread.
    pub fn problems(&self) -> Vec<Problem> {
        let commands =
            self.items.iter().flat_map(|item| &item.commands).filter(|command| command.runs_program());
        let too_long =
            commands.filter(|command| command.data.chars().count() > LONGEST_TEXT).map(|command| {
                let message =
                    format!("Mystic reads only {LONGEST_TEXT} characters of this command. Shorten it.");
                Problem::new(Severity::Error, "list-too-long", command.line, message)
            });
        self.misfit.iter().cloned().chain(too_long).collect()
    }

    fn fits(&self) -> Result<(), Invalid> {
        self.misfit.as_ref().map_or(Ok(()), |misfit| Err(misfit.read_only()))
    }
}

fn misfit(index: usize, why: impl Into<String>) -> Problem {
    Problem::new(Severity::Error, "list-layout", index + 1, why)
}
