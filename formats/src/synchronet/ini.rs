//! Synchronet's .ini files: groups of keys, edited a line at a time.

use std::ops::Range;

use crate::{DosText, Invalid, Problem, Severity};

const INCLUDE: &str = "!include";

/// One `key=value` or `key: value` line.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Key {
    name: String,
    value: String,
    line: usize,
}

/// A `[name]` line with the keys below it. The keys above the first are a group without a name.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Group {
    /// What stands between the brackets.
    pub name: String,
    /// From the heading to the last key and the indented comments that touch it, counted from 0.
    pub lines: Range<usize>,
    keys: Vec<Key>,
}

impl Group {
    /// A key's value, or nothing. Of two keys with one name, Synchronet reads the first.
    pub fn get(&self, key: &str) -> &str {
        self.key(key).map_or("", |key| &key.value)
    }

    /// A key's value as Synchronet reads a number; `None` if it is missing or no number.
    pub fn number(&self, key: &str) -> Option<u32> {
        let text = self.get(key).to_ascii_lowercase();
        let text = text.split([' ', '\t', ';']).next().unwrap_or_default();
        match text {
            "true" | "yes" | "on" => Some(1),
            "false" | "no" | "off" => Some(0),
            _ if text.starts_with("0x") => u32::from_str_radix(&text[2..], 16).ok(),
            _ if text.starts_with('0') => u32::from_str_radix(text, 8).ok(),
            _ => text.parse().ok().or_else(|| text.parse().ok().map(i32::cast_unsigned)),
        }
    }

    /// Every key with its value.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.keys.iter().map(|key| (key.name.as_str(), key.value.as_str()))
    }

    /// A key's line, or else the heading's, counted from 1.
    pub fn line_of(&self, key: &str) -> usize {
        self.key(key).map_or(self.lines.start, |key| key.line) + 1
    }

    /// The rest of the name, if it starts with `kind` and a colon, as `event:NIGHTLY` does.
    pub fn named(&self, kind: &str) -> Option<&str> {
        self.name.split_once(':').filter(|(start, _)| start.eq_ignore_ascii_case(kind)).map(|(_, rest)| rest)
    }

    fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name.eq_ignore_ascii_case(name))
    }
}

/// An .ini file. Groups are addressed by their place in [`groups`](Self::groups).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ini {
    text: DosText,
    groups: Vec<Group>,
    misfit: Option<Problem>,
}

impl Ini {
    /// Reads any bytes.
    pub fn parse(bytes: &[u8]) -> Self {
        Self::of_text(DosText::parse(bytes))
    }

    fn of_text(text: DosText) -> Self {
        let (mut groups, mut misfit) = (vec![Group::default()], None);
        for (index, line) in text.lines().enumerate() {
            let mut does_not_fit = |why: &str| {
                misfit.get_or_insert_with(|| Problem::new(Severity::Error, "list-layout", index + 1, why));
            };
            let group =
                |name: &str| Group { name: name.to_owned(), lines: index..index + 1, keys: Vec::new() };
            let is_indented = line.starts_with([' ', '\t']);
            let line = line.trim_matches([' ', '\t']);
            let starts_with =
                |word: &str| line.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
            if line.contains('\0') {
                does_not_fit("This is not plain text. It may have been saved as UTF-16 (\"Unicode\").");
            } else if starts_with("!eof") {
                break;
            } else if starts_with("!include ") {
                // A group of its own, so that no edit moves it or takes it away.
                groups.push(group(INCLUDE));
            } else if let Some(heading) = line.strip_prefix('[') {
                let name = heading.rsplit_once(']').map(|(name, _)| name).unwrap_or_else(|| {
                    does_not_fit("This heading has no closing bracket.");
                    heading
                });
                groups.push(group(name.trim()));
            } else if is_indented && line.starts_with(';') {
                if let Some(group) = groups.last_mut().filter(|group| group.lines.end == index) {
                    group.lines.end += 1;
                }
            } else if let (Some(key), Some(group)) = (read_key(line, index), groups.last_mut()) {
                if group.name == INCLUDE {
                    does_not_fit("This key follows an !include line, so the other file decides whose it is.");
                }
                group.keys.push(key);
                group.lines.end = index + 1;
            }
        }
        Self { text, groups, misfit }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    /// Every group in order. The first has the keys above the first heading.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The first group of this name, in any case. The keys above the first heading have the name `""`.
    pub fn group(&self, name: &str) -> Option<&Group> {
        self.groups.iter().find(|group| group.name.eq_ignore_ascii_case(name))
    }

    /// A key's value, or nothing.
    pub fn get(&self, group: &str, key: &str) -> &str {
        self.group(group).map_or("", |group| group.get(key))
    }

    /// The first line that brings in another file, counted from 1. That file is not read.
    pub fn include_line(&self) -> Option<usize> {
        self.group(INCLUDE).map(|group| group.line_of(""))
    }

    /// Why the file cannot be edited safely.
    pub fn misfit(&self) -> Option<&Problem> {
        self.misfit.as_ref()
    }

    /// Sets a key, keeping the spacing of its line. A new key goes last in its group.
    pub fn set(&mut self, group: usize, key: &str, value: &str) -> Result<(), Invalid> {
        let group = self.editable(group)?;
        let (lines, line) = match group.key(key) {
            Some(old) if old.value == value => return Ok(()),
            Some(old) => {
                let line = self.text.line(old.line).unwrap_or_default();
                let (name, rest) = line.split_at(line.find(['=', ':']).unwrap_or(line.len()));
                let rest = rest.get(1..).unwrap_or_default();
                let spacing = rest.strip_suffix(rest.trim_start_matches([' ', '\t'])).unwrap_or_default();
                (old.line..old.line + 1, format!("{name}={spacing}{value}"))
            }
            None => (group.lines.end..group.lines.end, format!("{}{key}={value}", self.indent())),
        };
        self.edit(|text| text.splice(lines, [line]))
    }

    /// Gives a group another name.
    pub fn rename(&mut self, group: usize, name: &str) -> Result<(), Invalid> {
        let group = self.editable(group)?;
        let line = self.text.line(group.lines.start).unwrap_or_default().replacen(&group.name, name, 1);
        self.edit(|text| text.set_line(group.lines.start, &line))
    }

    /// Adds a group behind the group `after`, with the file's own indent and blank lines.
    pub fn insert(&mut self, after: usize, name: &str, keys: &[(&str, String)]) -> Result<(), Invalid> {
        let at = self.editable(after)?.lines.end;
        let indent = self.indent();
        let blank = self.groups.last().is_some_and(|last| self.is_blank_above(last.lines.start));
        let mut lines = Vec::from_iter(blank.then(String::new));
        lines.push(format!("[{name}]"));
        lines.extend(keys.iter().map(|(key, value)| format!("{indent}{key}={value}")));
        self.edit(|text| text.splice(at..at, lines))
    }

    /// Removes a group with its indented comments, and a blank line above it. The comment that touches its heading goes
    /// too, if `is_own` says so of that text.
    pub fn remove(&mut self, group: usize, is_own: impl Fn(&str) -> bool) -> Result<(), Invalid> {
        let lines = self.editable(group)?.lines;
        let text = |index: usize| self.text.line(index).unwrap_or_default();

        let top = (0..lines.start).rfind(|index| !text(*index).starts_with(';')).map_or(0, |index| index + 1);
        let comment: Vec<_> = (top..lines.start).map(text).collect();
        let start = if is_own(&comment.join("\n")) { top } else { lines.start };
        let start = start - usize::from(self.is_blank_above(start));
        self.edit(|text| text.splice(start..lines.end, [""; 0]))
    }

    /// Moves a group, with the comments and blank lines above it, to stand behind the group `after`.
    pub fn move_after(&mut self, group: usize, after: usize) -> Result<(), Invalid> {
        let start = self.editable(group.saturating_sub(1))?.lines.end;
        let (lines, to) = (start..self.editable(group)?.lines.end, self.editable(after)?.lines.end);
        let to = if to > lines.start { to.saturating_sub(lines.len()) } else { to };
        self.edit(|text| {
            text.move_lines(lines, to);
            Ok(())
        })
    }

    fn editable(&self, group: usize) -> Result<Group, Invalid> {
        self.misfit.as_ref().map_or(Ok(()), |misfit| Err(misfit.read_only()))?;
        self.groups.get(group).cloned().ok_or_else(|| Invalid::new("The file has no such group."))
    }

    fn edit(&mut self, edit: impl FnOnce(&mut DosText) -> Result<(), Invalid>) -> Result<(), Invalid> {
        edit(&mut self.text)?;
        *self = Self::of_text(std::mem::take(&mut self.text));
        Ok(())
    }

    fn is_blank_above(&self, line: usize) -> bool {
        line.checked_sub(1).and_then(|above| self.text.raw_line(above)).is_some_and(<[u8]>::is_empty)
    }

    /// What stands before the file's last key.
    fn indent(&self) -> String {
        let last = self.groups.iter().rev().find_map(|group| self.text.line(group.keys.last()?.line));
        last.map_or("\t".to_owned(), |line| {
            line.chars().take_while(|one| matches!(one, ' ' | '\t')).collect()
        })
    }
}

fn read_key(line: &str, index: usize) -> Option<Key> {
    let (name, rest) = line.split_at(line.find(['=', ':']).filter(|_| !line.starts_with(';'))?);
    let value = rest.get(1..)?.trim_start_matches([' ', '\t']);
    // After a colon, the value is written as a string in C is.
    let value = match (rest.starts_with(':'), value.strip_prefix('"')) {
        (true, Some(quoted)) => unescape(quoted.rsplit_once('"').map_or(quoted, |(inside, _)| inside)),
        (true, None) => unescape(value),
        (false, _) => value.to_owned(),
    };
    Some(Key { name: name.trim_end().to_owned(), value, line: index })
}

fn unescape(text: &str) -> String {
    text.replace("\\\"", "\"").replace("\\\\", "\\")
}
