//! A hint source, read into an outline that points back at its lines.

use std::ops::Range;

use super::syntax::{ItemHeading, indent};
use super::{HintPosition, HintQuestion, Hints, Level, Topic, recognise};
use crate::DosText;
use crate::dos::cp437;

/// What a line is to MAKEHINT. Columns count characters from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// Nothing but spaces.
    Blank,
    /// Ignored.
    Comment,
    /// A keyword, a number and text.
    Item {
        /// Which keyword.
        level: Level,
        /// Where the text begins.
        column: usize,
    },
    /// More of the answer above.
    Continued {
        /// Where that answer's text began. POPHINT cuts off whatever stands left of it.
        column: usize,
    },
    /// Text that belongs to no answer.
    Stray,
}

#[derive(Debug, Clone)]
pub(super) struct Item {
    pub head: ItemHeading,
    /// From its keyword to its last continued line, with any comments between.
    pub lines: Range<usize>,
    pub children: Vec<Item>,
}

impl Item {
    /// The line after the last one of it and its children.
    pub fn end(&self) -> usize {
        self.children.last().map_or(self.lines.end, Item::end)
    }

    fn shift(&mut self, by: isize) {
        self.lines = self.lines.start.saturating_add_signed(by)..self.lines.end.saturating_add_signed(by);
        self.children.iter_mut().for_each(|child| child.shift(by));
    }
}

/// A hint source. Lines are indexed from 0.
#[derive(Debug, Clone, Default)]
pub struct HintSource {
    pub(super) text: DosText,
    pub(super) kinds: Vec<LineKind>,
    pub(super) topics: Vec<Item>,
    /// Questions above every topic, and answers with no question.
    pub(super) orphans: Vec<Item>,
}

impl HintSource {
    /// Reads any bytes. See [`faults`](Self::faults) for what is wrong with them.
    pub fn parse(bytes: &[u8]) -> Self {
        Self::from_text(DosText::parse(bytes))
    }

    pub(super) fn from_text(text: DosText) -> Self {
        let mut source = Self { text, ..Self::default() };
        source.read(0..source.text.len());
        source
    }

    /// Catches up with an edit of the lines that were at `edited`, reading only the topics around them.
    pub(super) fn reread(&mut self, edited: Range<usize>) {
        let grown = self.text.len().cast_signed() - self.kinds.len().cast_signed();
        // Such a line starts a topic whatever stands above it.
        let is_firm = |topic: &Item| topic.head.is_exact();
        let above = self.topics.iter().rfind(|topic| is_firm(topic) && topic.lines.start < edited.start);
        let below = self.topics.iter().find(|topic| is_firm(topic) && topic.lines.start >= edited.end);
        let start = above.map_or(0, |topic| topic.lines.start);
        let end = below.map_or(self.kinds.len(), |topic| topic.lines.start);
        let cut = |items: &mut Vec<Item>| {
            let mut later = items.split_off(items.partition_point(|item| item.lines.start < end));
            items.truncate(items.partition_point(|item| item.lines.start < start));
            later.iter_mut().for_each(|item| item.shift(grown));
            later
        };
        let (topics, orphans, kinds) =
            (cut(&mut self.topics), cut(&mut self.orphans), self.kinds.split_off(end));
        self.kinds.truncate(start);
        self.read(start..end.saturating_add_signed(grown));
        self.topics.extend(topics);
        self.orphans.extend(orphans);
        self.kinds.extend(kinds);
    }

    /// Adds the next lines to the outline.
    fn read(&mut self, lines: Range<usize>) {
        let mut open: Option<Item> = None;
        for index in lines {
            let answer = open.as_ref().filter(|item| item.head.level == Level::Answer);
            let (kind, head) = classify(self.raw(index), answer.map(|answer| answer.head.column));
            self.kinds.push(kind);
            if let Some(head) = head {
                let closed = open.replace(Item { head, lines: index..index + 1, children: Vec::new() });
                self.attach(closed);
            } else if let (LineKind::Continued { .. }, Some(answer)) = (kind, &mut open) {
                answer.lines.end = index + 1;
            }
        }
        self.attach(open);
    }

    fn attach(&mut self, item: Option<Item>) {
        let Some(item) = item else { return };
        let siblings = match item.head.level {
            Level::Topic => Some(&mut self.topics),
            Level::Question => self.topics.last_mut().map(|topic| &mut topic.children),
            Level::Answer => {
                let questions = self.topics.last_mut().map_or(&mut self.orphans, |topic| &mut topic.children);
                let question = questions.last_mut().filter(|last| last.head.level == Level::Question);
                question.map(|question| &mut question.children)
            }
        };
        match siblings {
            Some(siblings) => siblings.push(item),
            None => self.orphans.push(item),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    pub fn lines(&self) -> &DosText {
        &self.text
    }

    /// What a line is. Past the end, blank.
    pub fn kind(&self, line: usize) -> LineKind {
        self.kinds.get(line).copied().unwrap_or(LineKind::Blank)
    }

    /// How many children an item has or, for `None`, how many topics there are.
    pub fn count(&self, parent: Option<HintPosition>) -> usize {
        self.children(parent).len()
    }

    /// The lines that hold an item's own text.
    pub fn lines_of(&self, place: HintPosition) -> Option<Range<usize>> {
        self.item(place).map(|item| item.lines.clone())
    }

    /// The item that a line is part of, or else the nearest above it.
    pub fn place_at(&self, line: usize) -> Option<HintPosition> {
        let last_started =
            |items: &[Item]| items.partition_point(|item| item.lines.start <= line).checked_sub(1);
        let mut place = HintPosition::Topic(last_started(&self.topics)?);
        while let Some(child) = last_started(self.children(Some(place))).and_then(|index| place.child(index))
        {
            place = child;
        }
        Some(place)
    }

    /// An item's text as its author meant it: whole, even where a line is not indented enough.
    pub fn text(&self, place: HintPosition) -> Option<String> {
        self.item(place).map(|item| self.text_of(item))
    }

    /// An item's text as POPHINT would show it, without what stands left of an answer's column.
    pub fn shown_text(&self, place: HintPosition) -> Option<String> {
        let item = self.item(place)?;
        let rows: Vec<_> = self.rows(item).map(|line| self.text_from(line, item.head.column)).collect();
        Some(rows.join("\n"))
    }

    /// The first comment with words in it, if it stands above the first topic.
    pub fn title(&self) -> Option<String> {
        let above = self.topics.first().map_or(self.text.len(), |topic| topic.lines.start);
        let comments = (0..above).filter(|line| self.kind(*line) == LineKind::Comment);
        let comments =
            comments.filter_map(|line| self.text.line(line)).filter(|line| line != recognise::MARK);
        let words = |line: String| line.trim_matches([';', '*', '=', '-', ' ', '\t']).to_owned();
        comments.map(words).find(|title| title.contains(char::is_alphanumeric))
    }

    /// What the outline says, without numbers or comments.
    pub fn hints(&self) -> Hints {
        let question = |item: &Item| HintQuestion {
            text: self.text_of(item),
            answers: item.children.iter().map(|answer| self.text_of(answer)).collect(),
        };
        let topic = |item: &Item| Topic {
            title: self.text_of(item),
            questions: item.children.iter().map(question).collect(),
        };
        let topics = self.topics.iter().map(topic).collect();
        Hints { title: self.title().unwrap_or_default(), topics, credits: Vec::new() }
    }

    /// All that the outline takes from a line.
    pub(super) fn shape(&self, line: usize) -> (usize, LineKind, Option<ItemHeading>) {
        let (kind, head) = classify(self.raw(line), None);
        (indent(self.raw(line)), kind, head)
    }

    pub(super) fn raw(&self, line: usize) -> &[u8] {
        self.text.raw_line(line).unwrap_or_default()
    }

    pub(super) fn item(&self, place: HintPosition) -> Option<&Item> {
        self.children(place.parent()).get(place.index())
    }

    pub(super) fn children(&self, parent: Option<HintPosition>) -> &[Item] {
        match parent {
            None => &self.topics,
            Some(parent) => self.item(parent).map_or(&[], |item| &item.children),
        }
    }

    /// The lines of an item that are not comments.
    pub(super) fn rows(&self, item: &Item) -> impl Iterator<Item = usize> {
        item.lines.clone().filter(|line| self.kind(*line) != LineKind::Comment)
    }

    pub(super) fn row_text(&self, item: &Item, line: usize) -> String {
        let is_first = line == item.lines.start;
        self.text_from(
            line,
            if is_first { item.head.column } else { item.head.column.min(indent(self.raw(line))) },
        )
    }

    pub(super) fn text_of(&self, item: &Item) -> String {
        self.rows(item).map(|line| self.row_text(item, line)).collect::<Vec<_>>().join("\n")
    }

    fn text_from(&self, line: usize, column: usize) -> String {
        cp437::decode(self.raw(line).get(column..).unwrap_or_default().trim_ascii_end())
    }
}

/// `answer` is the column of the answer that this line could continue.
fn classify(line: &[u8], answer: Option<usize>) -> (LineKind, Option<ItemHeading>) {
    let indent = indent(line);
    // Under an answer's text, "ANSWER THE PHONE" and ";-)" are more of that text.
    let under_text = answer.is_some_and(|column| indent >= column);
    if let Some(head) = ItemHeading::parse(line).filter(|head| head.is_exact() || !under_text) {
        return (LineKind::Item { level: head.level, column: head.column }, Some(head));
    }
    let kind = match (line.get(indent), answer) {
        (None, _) => LineKind::Blank,
        (Some(b';'), _) if !under_text => LineKind::Comment,
        (_, Some(column)) => LineKind::Continued { column },
        (_, None) => LineKind::Stray,
    };
    (kind, None)
}
