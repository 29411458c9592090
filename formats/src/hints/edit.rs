//! Edits to the outline. Each rewrites only the lines it must, and on a refusal changes nothing.

use std::ops::Range;

use super::source::Item;
use super::syntax::{indent, reads_as_item};
use super::{HintPosition, HintSource, Level, LineKind, walkthrough, wrap};
use crate::dos::cp437;
use crate::{DosText, Invalid};

impl HintSource {
    /// Replaces an item's text. Only an answer may have several lines; they are indented to its column.
    pub fn set_text(&mut self, place: HintPosition, text: &str) -> Result<(), Invalid> {
        let item = self.found(place)?;
        let rows = rows_of(place.level(), text)?;
        let old: Vec<_> = self.rows(item).map(|line| (line, self.row_text(item, line))).collect();
        let start =
            cp437::decode(self.raw(item.lines.start)).chars().take(item.head.column).collect::<String>();
        let start =
            if old.first().is_some_and(|(_, text)| text.is_empty()) { start.trim_end() } else { &start };
        let mut lines = written(start, item.head.column, &rows);
        // A row that still says the same keeps its bytes, whether counted from the top or the bottom.
        for (index, (line, row)) in lines.iter_mut().zip(&rows).enumerate() {
            let from_bottom = (old.len() + index).checked_sub(rows.len()).filter(|at| index > 0 && *at > 0);
            let mut candidates =
                [Some(index), from_bottom].into_iter().flatten().filter_map(|at| old.get(at));
            if let Some((kept, _)) = candidates.find(|(_, text)| text == row) {
                *line = cp437::decode(self.raw(*kept));
            }
        }
        for comment in item.lines.clone().filter(|line| self.kind(*line) == LineKind::Comment) {
            lines.insert((comment - item.lines.start).min(lines.len()), cp437::decode(self.raw(comment)));
        }
        self.replace_lines(item.lines.clone(), &lines)
    }

    /// Adds an item for each text, the first at `place`, and renumbers those that follow.
    pub fn insert<S: AsRef<str>>(&mut self, place: HintPosition, texts: &[S]) -> Result<(), Invalid> {
        let at = self.slot(place)?;
        let (margin, numbering) = (self.margin(place), self.numbering(place));
        // A new topic has a blank line above it where the file's second has one.
        let above_second =
            self.topics.get(1).map(|second| self.lead(HintPosition::Topic(1), second)..second.lines.start);
        let is_parted = matches!(place, HintPosition::Topic(1..))
            && above_second.into_iter().flatten().any(|line| self.kind(line) == LineKind::Blank);
        let mut lines = Vec::new();
        for (number, text) in (place.index() + 1..).zip(texts) {
            lines.extend(is_parted.then(String::new));
            lines.extend(item_lines(&margin, place.level(), number, text.as_ref())?);
        }
        self.replace_lines(at..at, &lines)?;
        self.renumber(&[place.parent()])?;
        self.show_numbers(place, numbering)
    }

    /// Adds an answer for each line, bullet or wrapped paragraph of `text`, without its bullet and wrapped to
    /// the popup, the first at `place`. Returns how many there were.
    pub fn paste_answers(&mut self, place: HintPosition, text: &str) -> Result<usize, Invalid> {
        let answers = walkthrough::answers(text);
        if place.level() != Level::Answer || answers.is_empty() {
            return Err(Invalid::new("Choose a question, and paste at least one line of text."));
        }
        self.insert(place, &answers).map(|()| answers.len())
    }

    /// Removes an item with its children. Comments among them stay.
    pub fn remove(&mut self, place: HintPosition) -> Result<(), Invalid> {
        let item = self.found(place)?;
        let range = item.lines.start..item.end();
        let comments = range.clone().filter(|line| self.kind(*line) == LineKind::Comment);
        // None may come to stand under the text of the answer above, and so become part of it.
        let comments: Vec<_> = comments.map(|line| self.as_comment_at(line, range.start)).collect();
        let numbering = self.numbering(place);
        self.replace_lines(range, &comments)?;
        self.renumber(&[place.parent()])?;
        self.show_numbers(place, numbering)
    }

    fn as_comment_at(&self, line: usize, new_line: usize) -> String {
        let above = (0..new_line).rev().map(|line| self.kind(line)).find_map(|kind| match kind {
            LineKind::Item { column, .. } => Some(column),
            _ => None,
        });
        let raw = self.raw(line);
        cp437::decode(if above.is_some_and(|column| indent(raw) >= column) {
            raw.trim_ascii_start()
        } else {
            raw
        })
    }

    /// Moves an item, with its children and the comments above it, in front of the one now at `to`; an
    /// index one past the last sibling means the end. Returns where it then stands.
    pub fn move_item(&mut self, from: HintPosition, to: HintPosition) -> Result<HintPosition, Invalid> {
        if from.level() != to.level() {
            return Err(Invalid::new(format!("This {} can only go among other {0}s.", from.level())));
        }
        let item = self.found(from)?;
        let block = self.lead(from, item)..item.end();
        let at = self.slot(to)?;
        let passes_itself = from.parent() == to.parent() && from.index() < to.index();
        let landed = to.sibling(to.index() - usize::from(passes_itself));
        if landed != from {
            let (left, is_first) = (self.numbering(from), self.count(to.parent()) == 0);
            let joined = if is_first { left } else { self.numbering(to) };
            let mut text = std::mem::take(&mut self.text);
            text.move_lines(block.clone(), if at >= block.end { at - block.len() } else { at });
            *self = Self::from_text(text);
            self.renumber(&[from.parent()])?;
            self.renumber(&[to.parent()])?;
            if left.is_some() && joined.is_none() {
                self.set_shown_number(landed, "")?;
            }
            self.show_numbers(from, left)?;
            self.show_numbers(landed, joined)?;
        }
        Ok(landed)
    }

    /// Fills the lines of every answer at or under `place` (for `None`, of all) to the popup's width.
    /// Blank lines, lists and drawings keep their shape.
    pub fn rewrap(&mut self, place: Option<HintPosition>) -> Result<(), Invalid> {
        let top = match place {
            Some(place) => std::slice::from_ref(self.found(place)?),
            None => self.topics.as_slice(),
        };
        let mut answers = Vec::new();
        collect_answers(top, &mut answers);
        let mut edits = Vec::new();
        for answer in answers {
            edits.push((answer.lines.clone(), self.rewrapped(answer)?));
        }
        self.apply(edits)
    }

    /// An answer's lines once rewrapped, with its comments after them.
    pub(super) fn rewrapped(&self, answer: &Item) -> Result<Vec<String>, Invalid> {
        let (old, line) = (self.text_of(answer), |line| cp437::decode(self.raw(line)));
        let new = wrap::rewrapped(&old);
        let is_cut = |line: usize| line != answer.lines.start && indent(self.raw(line)) < answer.head.column;
        if new == old && !self.rows(answer).any(|line| self.kind(line) != LineKind::Blank && is_cut(line)) {
            return Ok(answer.lines.clone().map(line).collect());
        }
        let start: String = line(answer.lines.start).chars().take(answer.head.column).collect();
        let mut lines = written(&start, answer.head.column, &rows_of(Level::Answer, &new)?);
        lines.extend(answer.lines.clone().filter(|line| self.kind(*line) == LineKind::Comment).map(line));
        Ok(lines)
    }

    /// Replaces lines as typed, with no renumbering. Lines at either end that are the same keep their ends.
    pub fn replace_lines(&mut self, range: Range<usize>, lines: &[String]) -> Result<(), Invalid> {
        let shapes = |source: &Self| range.clone().map(|line| source.shape(line)).collect::<Vec<_>>();
        // Typing within a line seldom changes the outline, and one topic may hold every answer.
        let before = (range.len() == lines.len() && range.end <= self.text.len()).then(|| shapes(self));
        splice_changed(&mut self.text, range.clone(), lines)?;
        if before.is_none_or(|before| before != shapes(self)) {
            self.reread(range);
        }
        Ok(())
    }

    /// Numbers the children of each parent from 1, moving continued lines with their answer's column.
    pub(super) fn renumber(&mut self, parents: &[Option<HintPosition>]) -> Result<(), Invalid> {
        let mut edits = Vec::new();
        for parent in parents {
            let numbered = (1..).zip(self.children(*parent));
            let wrong = numbered.filter(|(number, item)| item.head.number != Some(*number));
            edits.extend(wrong.map(|(number, item)| (item.lines.clone(), self.numbered(item, number))));
        }
        self.apply(edits)
    }

    fn numbered(&self, item: &Item, number: u64) -> Vec<String> {
        let digits = if item.head.digits.is_empty() { format!(" {number}") } else { number.to_string() };
        let (old, new) = (item.head.digits.len(), digits.len());
        let shifted = |line| {
            let mut raw = self.raw(line).to_vec();
            let indent = indent(&raw);
            if line == item.lines.start {
                raw.splice(item.head.digits.clone(), digits.bytes());
            } else if matches!(self.kind(line), LineKind::Continued { .. }) {
                let (fewer, more) = (old.saturating_sub(new).min(indent), new.saturating_sub(old));
                raw.splice(indent - fewer..indent, std::iter::repeat_n(b' ', more));
            }
            cp437::decode(&raw)
        };
        item.lines.clone().map(shifted).collect()
    }

    /// Makes many replacements, which do not overlap, in one pass over the file.
    pub(super) fn apply(&mut self, mut edits: Vec<(Range<usize>, Vec<String>)>) -> Result<(), Invalid> {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let Some(start) = edits.first().map(|(range, _)| range.start) else { return Ok(()) };
        let (mut lines, mut next) = (Vec::new(), start);
        for (range, new) in edits {
            lines.extend((next..range.start).map(|line| cp437::decode(self.raw(line))));
            lines.extend(new);
            next = range.end;
        }
        self.replace_lines(start..next, &lines)
    }

    fn found(&self, place: HintPosition) -> Result<&Item, Invalid> {
        self.item(place)
            .ok_or_else(|| Invalid::new(format!("That {} is no longer in the file.", place.level())))
    }

    /// Where the comments that introduce an item begin. Those that head the file belong to no topic.
    fn lead(&self, place: HintPosition, item: &Item) -> usize {
        let above = (0..item.lines.start).rev();
        if place == HintPosition::Topic(0) {
            let parted = above.into_iter().find(|line| self.kind(*line) != LineKind::Comment);
            return parted.filter(|line| self.kind(*line) == LineKind::Blank).unwrap_or(item.lines.start);
        }
        let is_aside = |line: &usize| matches!(self.kind(*line), LineKind::Comment | LineKind::Blank);
        above.take_while(is_aside).last().unwrap_or(item.lines.start)
    }

    /// The line at which a new item must start to stand at `place`.
    fn slot(&self, place: HintPosition) -> Result<usize, Invalid> {
        if let Some(item) = self.item(place) {
            return Ok(self.lead(place, item));
        }
        let end = match (place.index().checked_sub(1), place.parent()) {
            (Some(before), _) => self.found(place.sibling(before))?.end(),
            (None, Some(parent)) => self.found(parent)?.end(),
            (None, None) => self.text.len(),
        };
        // Stray text stays with the item above it, or it would become part of a new answer.
        let below =
            (end..self.text.len()).take_while(|line| !matches!(self.kind(*line), LineKind::Item { .. }));
        Ok(below.filter(|line| self.kind(*line) == LineKind::Stray).last().map_or(end, |line| line + 1))
    }

    /// The indentation of a sibling, or else of the file's first item at that level.
    pub(super) fn margin(&self, place: HintPosition) -> String {
        let sibling = self.item(place.sibling(place.index().saturating_sub(1))).map(|item| item.lines.start);
        let is_peer =
            |kind: &LineKind| matches!(kind, LineKind::Item { level, .. } if *level == place.level());
        match sibling.or_else(|| self.kinds.iter().position(is_peer)).map(|line| self.raw(line)) {
            Some(raw) => cp437::decode(raw.split_at(indent(raw)).0),
            None => usual_margin(place.level()).to_owned(),
        }
    }
}

pub(super) fn usual_margin(level: Level) -> &'static str {
    match level {
        Level::Topic => "",
        Level::Question => "  ",
        Level::Answer => "    ",
    }
}

/// The lines of a new item.
pub(super) fn item_lines(
    margin: &str,
    level: Level,
    number: usize,
    text: &str,
) -> Result<Vec<String>, Invalid> {
    let start = format!("{margin}{} {number} ", level.keyword());
    Ok(written(&start, start.len(), &rows_of(level, text)?))
}

fn rows_of(level: Level, text: &str) -> Result<Vec<&str>, Invalid> {
    let text = text.trim_start_matches([' ', '\t']).trim_ascii_end();
    let rows: Vec<_> = text.split('\n').map(str::trim_ascii_end).collect();
    if level != Level::Answer && rows.len() > 1 {
        return Err(Invalid::new(format!("A {level} has one line. Only an answer can have more.")));
    }
    match rows.iter().skip(1).find(|row| reads_as_item(row)) {
        Some(row) => Err(Invalid::new(format!(
            "The line \"{}\" would be read as the start of a new item. Break the line elsewhere, or use small letters.",
            row.trim()
        ))),
        None => Ok(rows),
    }
}

/// The first row after `start`, and the rest under it. Tabs in `start` are repeated so that they line up.
fn written(start: &str, column: usize, rows: &[&str]) -> Vec<String> {
    let start = format!("{start:column$}");
    let under: String = start.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    let margins = std::iter::once(&start).chain(std::iter::repeat(&under));
    margins.zip(rows).map(|(margin, row)| format!("{margin}{row}").trim_ascii_end().to_owned()).collect()
}

fn collect_answers<'a>(items: &'a [Item], answers: &mut Vec<&'a Item>) {
    for item in items {
        match item.head.level {
            Level::Answer => answers.push(item),
            _ => collect_answers(&item.children, answers),
        }
    }
}

fn splice_changed(text: &mut DosText, mut range: Range<usize>, mut lines: &[String]) -> Result<(), Invalid> {
    while let [first, rest @ ..] = lines
        && !range.is_empty()
        && text.line(range.start).as_ref() == Some(first)
    {
        (range.start, lines) = (range.start + 1, rest);
    }
    while let [rest @ .., last] = lines
        && !range.is_empty()
        && text.line(range.end - 1).as_ref() == Some(last)
    {
        (range.end, lines) = (range.end - 1, rest);
    }
    if range.is_empty() && lines.is_empty() { Ok(()) } else { text.splice(range, lines) }
}
