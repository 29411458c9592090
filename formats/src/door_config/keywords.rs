//! Finding, adding and switching off the lines that start with a keyword.

use std::ops::Range;

use super::{DoorConfig, Style, ValuePosition, no_such_place};
use crate::Invalid;

impl DoorConfig {
    /// Puts a keyword into the file or takes it out. Where the file has comments, its line becomes one.
    pub fn switch(&mut self, place: &ValuePosition, on: bool) -> Result<(), Invalid> {
        let ValuePosition::Keyword { keyword, section } = place else { return Err(no_such_place()) };
        let section = section.as_deref();
        if on {
            return match self.keyword_line(keyword, section) {
                Some(_) => Ok(()),
                None => self.add_keyword(keyword, section),
            };
        }
        let mark = self.comments.iter().find(|mark| !mark.trim().is_empty()).cloned();
        for index in self.section_lines(section).unwrap_or_default().rev() {
            let line = self.text.line(index).filter(|line| self.after_keyword(line, keyword).is_some());
            match (line, &mark) {
                (Some(line), Some(mark)) => self.text.set_line(index, &format!("{mark}{line}"))?,
                (Some(_), None) => self.text.remove_lines(index..index + 1),
                (None, _) => {}
            }
        }
        Ok(())
    }

    pub(super) fn keyword_line(&self, keyword: &str, section: Option<&str>) -> Option<usize> {
        let holds_it = |line: String| self.after_keyword(&line, keyword).is_some();
        self.section_lines(section)?.rev().find(|&index| self.text.line(index).is_some_and(holds_it))
    }

    /// Where the rest of a line begins, if it starts with `keyword`.
    pub(super) fn after_keyword(&self, line: &str, keyword: &str) -> Option<usize> {
        let (start, rest) = line.trim_start().split_at_checked(keyword.len())?;
        let rest = match self.style {
            _ if !start.eq_ignore_ascii_case(keyword) => return None,
            Style::KeyValue => rest.trim_start().strip_prefix('=')?,
            _ if rest.is_empty() || rest.starts_with([' ', '\t']) || self.uncommented(rest).is_some() => rest,
            _ => return None,
        };
        Some(line.len() - rest.len())
    }

    /// A line that was commented out comes back in its place: some setup programs count on the order.
    pub(super) fn add_keyword(&mut self, keyword: &str, section: Option<&str>) -> Result<(), Invalid> {
        let new_line = format!("{keyword}{}", if self.style == Style::KeyValue { "=" } else { "" });
        let Some(lines) = self.section_lines(section) else {
            let (heading, end) = (format!("[{}]", section.unwrap_or_default()), self.text.len());
            return self.text.splice(end..end, [heading, new_line]);
        };
        let switched_off = lines.clone().rev().find_map(|index| {
            let line = self.text.line(index)?;
            let line = self.uncommented(&line)?;
            let value = line.get(self.value_after(line, self.after_keyword(line, keyword)?))?;
            // More than a word is a sentence about the keyword.
            (!value.contains(' ')).then(|| (index, line.to_owned()))
        });
        if let Some((index, line)) = switched_off {
            return self.text.set_line(index, &line);
        }
        let has_text = |index: &usize| self.text.line(*index).is_some_and(|line| !line.trim().is_empty());
        let end = lines.clone().rev().find(has_text).map_or(lines.start, |last| last + 1);
        self.text.splice(end..end, [new_line])
    }

    fn uncommented<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.comments.iter().find_map(|mark| text.strip_prefix(mark))
    }

    /// The lines under a `[section]`, or with `None` all lines.
    fn section_lines(&self, section: Option<&str>) -> Option<Range<usize>> {
        let Some(section) = section else { return Some(0..self.text.len()) };
        let mut headings = self.text.lines().enumerate().filter_map(|(index, line)| {
            let (name, _) = line.trim_start().strip_prefix('[')?.split_once(']')?;
            Some((index, name.trim().eq_ignore_ascii_case(section)))
        });
        let (heading, _) = headings.find(|(_, is_ours)| *is_ours)?;
        Some(heading + 1..headings.next().map_or(self.text.len(), |(next, _)| next))
    }
}
