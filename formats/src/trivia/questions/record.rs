//! One record's bytes to a question.

use std::borrow::Cow;
use std::ops::Range;

use super::field::{trim, unquote};
use super::line_ends::{LineEnds, ends_of_dos_lines};
use super::{Field, Layout, Role, Shape, Storage};
use crate::dos::cp437;
use crate::trivia::question::Gist;
use crate::{Category, Question};

/// A record cut into its fields.
pub(super) struct Record<'a> {
    layout: &'a Layout,
    bytes: &'a [u8],
    pub(super) spans: Cow<'a, [Range<usize>]>,
}

impl<'a> Record<'a> {
    pub(super) fn new(layout: &'a Layout, bytes: &'a [u8]) -> Self {
        if layout.shape() == Shape::Fixed {
            return Self { layout, bytes, spans: Cow::Borrowed(layout.fixed_spans()) };
        }
        let mut spans = Vec::with_capacity(layout.fields().len());
        match layout.shape() {
            Shape::Quoted => spans.extend(comma_spans(bytes)),
            _ => spans.extend(line_spans(bytes)),
        }
        if layout.shape() == Shape::Lines && spans.len() > layout.fields().len() {
            // A caller has typed an LF.
            spans = spans_up_to(bytes, ends_of_dos_lines(bytes)).collect();
        }
        Self { layout, bytes, spans: Cow::Owned(spans) }
    }

    /// A field's bytes; none if the record is too short to have it.
    pub(super) fn raw(&self, index: usize) -> &'a [u8] {
        self.spans.get(index).and_then(|span| self.bytes.get(span.clone())).unwrap_or_default()
    }

    pub(super) fn text(&self, (index, field): (usize, &Field)) -> String {
        show(field, trim(field.content(self.raw(index))))
    }

    fn place(&self, role: Role) -> Option<usize> {
        self.layout.with_role(role).next().and_then(|(index, field)| field.place(self.raw(index)))
    }

    fn category(&self) -> Option<Category> {
        let (index, field) = self.layout.category_field()?;
        Category::new(self.layout.place_in(field, self.raw(index))?.checked_add(1)?)
    }

    fn question_text(&self) -> String {
        let mut text = String::new();
        for (index, field) in self.layout.with_role(Role::Question) {
            let content = field.content(self.raw(index));
            if self.layout.description().hard_split {
                text += &show(field, content);
                // A line that falls short has lost a space at its end.
                text += if content.len() < field.capacity() && !content.ends_with(b" ") { " " } else { "" };
            } else if let line @ [_, ..] = trim(content) {
                text += if text.is_empty() { "" } else { " " };
                text += &show(field, line);
            }
        }
        text.trim_matches([' ', '\0']).to_owned()
    }

    /// A field's text, borrowed where it is plain.
    fn lent_text(&self, (index, field): (usize, &Field)) -> Cow<'a, str> {
        let content = trim(field.content(self.raw(index)));
        match str::from_utf8(content) {
            Ok(ascii) if content.is_ascii() && field.storage != Storage::Quoted => ascii.into(),
            _ => show(field, content).into(),
        }
    }

    fn gist(&self) -> Gist<'a> {
        let layout = self.layout;
        let mut lines = layout.with_role(Role::Question);
        let text = match (lines.next(), lines.next()) {
            (Some(only), None) => self.lent_text(only),
            _ => self.question_text().into(),
        };
        let answer = layout.with_role(Role::Answer).next();
        let answer = answer.or_else(|| layout.choice_fields().nth(self.place(Role::Right)?));
        Gist {
            category: self.category(),
            text,
            answer: answer.map(|field| self.lent_text(field)).unwrap_or_default(),
        }
    }

    pub(super) fn question(&self) -> Question {
        let layout = self.layout;
        let text_of = |role| layout.with_role(role).next().map(|field| self.text(field));
        let mut choices: Vec<_> = layout.choice_fields().map(|field| self.text(field)).collect();
        let own_place = layout.choice_fields().position(|(_, field)| field.role == Role::Answer);
        let right = own_place.or_else(|| match text_of(Role::Answer) {
            Some(answer) if answer.is_empty() => None,
            Some(answer) => (choices.iter().position(|choice| *choice == answer))
                .or_else(|| choices.iter().position(|choice| choice.eq_ignore_ascii_case(&answer))),
            None => self.place(Role::Right).filter(|right| *right < choices.len()),
        });
        let used = choices.iter().rposition(|choice| !choice.is_empty()).max(right);
        choices.truncate(used.map_or(0, |last| last + 1));
        Question {
            category: self.category(),
            text: self.question_text(),
            choices,
            right,
            second_answers: (layout.with_role(Role::SecondAnswer).map(|field| self.text(field)))
                .filter(|answer| !answer.is_empty())
                .collect(),
            author: text_of(Role::Alias).unwrap_or_default(),
        }
    }
}

impl Layout {
    /// The question in a record. Blank choices at the end are left out.
    pub fn decode(&self, record: &[u8]) -> Question {
        Record::new(self, record).question()
    }

    /// What a record asks and answers. It is several times quicker than decoding.
    pub fn gist<'a>(&'a self, record: &'a [u8]) -> Gist<'a> {
        Record::new(self, record).gist()
    }

    /// A record's category, without reading the rest.
    pub fn category(&self, record: &[u8]) -> Option<Category> {
        Record::new(self, record).category()
    }

    /// Whether the question in a record [has control codes](Question::has_control_codes). It is quicker than decoding.
    pub fn has_control_codes(&self, record: &[u8]) -> bool {
        let record = Record::new(self, record);
        let is_suspect = |(index, field): (usize, &Field)| {
            !field.role.is_number()
                && field.role != Role::Unknown
                && field
                    .content(record.raw(index))
                    .iter()
                    .fold(false, |any, byte| any | byte.is_ascii_control())
        };
        self.fields().iter().enumerate().any(is_suspect) && record.question().has_control_codes()
    }

    /// Where each field lies in a record. Commas and line ends belong to no field.
    pub fn spans(&self, record: &[u8]) -> Vec<Range<usize>> {
        let inside = |span: &&Range<usize>| span.end <= record.len();
        Record::new(self, record).spans.iter().filter(inside).take(self.fields().len()).cloned().collect()
    }
}

fn show(field: &Field, content: &[u8]) -> String {
    let text = match str::from_utf8(content) {
        Ok(ascii) if content.is_ascii() => ascii.to_owned(),
        _ => cp437::decode(content),
    };
    if field.storage == Storage::Quoted && content.contains(&b'"') {
        text.replace("\"\"", "\"")
    } else {
        text
    }
}

pub(super) fn unquote_trimmed(raw: &[u8]) -> &[u8] {
    trim(unquote(raw))
}

/// Each line of `bytes` without its end.
pub(super) fn line_spans(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> + '_ {
    spans_up_to(bytes, LineEnds::new(bytes))
}

fn spans_up_to(bytes: &[u8], line_ends: impl Iterator<Item = usize>) -> impl Iterator<Item = Range<usize>> {
    let unended = bytes.last().is_some_and(|last| *last != b'\n').then_some(bytes.len());
    let mut next = 0;
    line_ends.map(|after| after - 1).chain(unended).map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        start..end - usize::from(bytes[start..end].ends_with(b"\r"))
    })
}

/// Each comma-separated field of a line, with its quotes. Blank lines before it are passed over.
pub(super) fn comma_spans(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut lines = line_spans(bytes).filter(|line| !bytes[line.clone()].trim_ascii().is_empty());
    let first = lines.next();
    let mut next = first.as_ref().map(|line| line.start);
    // There is more than one line where a caller has typed an LF.
    let end = lines.last().or(first).map_or(0, |line| line.end);
    std::iter::from_fn(move || {
        let start = next?;
        let length = field_length(&bytes[start..end]);
        next = (start + length < end).then_some(start + length + 1);
        Some(start..start + length)
    })
}

/// BASIC does not escape a quote inside a string, so a comma ends a quoted field only straight after
/// a quote, and not when that closes an inner quotation and the sentence goes on.
fn field_length(rest: &[u8]) -> usize {
    let quoted = rest.trim_ascii_start().starts_with(b"\"");
    let ends_field = |comma: &usize| {
        let (before, after) = (rest[..*comma].trim_ascii(), &rest[comma + 1..]);
        let runs_on = || {
            matches!(after, [b' ', next, ..] if next.is_ascii_alphabetic())
                && memchr::memchr_iter(b'"', before).count() % 2 == 1
        };
        !quoted || before.len() > 1 && before.ends_with(b"\"") && !runs_on()
    };
    let mut commas = memchr::memchr_iter(b',', rest).take(256);
    commas.find(ends_field).unwrap_or(rest.len())
}
